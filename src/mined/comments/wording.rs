//! Tells a comment that states a fault from praise, a question or a matter of taste.

use std::sync::LazyLock;

use regex::Regex;

use crate::dataset::CommentOutcome;
use crate::support::pattern;

const LONGEST_TITLE: usize = 100;
const LONGEST_TEXT: usize = 800;

/// Code blocks, quotations of others, hidden text, and the name that a comment opens with.
static NOT_PROSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s:```.*?(?:```|\z))|(?s:<!--.*?-->)|(?m:^ *>.*)|\A(?:@[\w-]+[,:]?\s+)+")
});
static CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"`[^`]*`"));
static SENTENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)(?:`[^`]*`|\b(?:e\.g|i\.e)\.|.)+?(?:[.!?]+(?:\s+|\z)|\n\s*\n|\z)")
});
static QUESTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\?\W*$|^(?:why|shouldn't|isn't|won't|doesn't)\b|\bwonder|\bnot sure\b|\bcurious\b",
    )
});
static PRAISE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^\W*(?:(?:very|really|so) )?(?:nice|great|good|neat|cool|love|thanks?|lgtm|looks good|well done|awesome)\b|^\W*(?:1\W*)?$",
    )
});
static TASTE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi) \b(?: nit(?:s|pick)? | optional: | non-blocking | cosmetic | readab\w+ | naming | rename
        | docstring | wording | not\ a\ (?:bug|problem|big\ deal) | (?:can|will)\ never\ (?:be|happen|fail)
        | (?:can't|cannot|won't|doesn't|never)\ (?:fail|throw|raise|panic|crash|overflow|leak)s? )",
    )
});
static FAULT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi) \b(?: bug(?:gy)? | broken | crash\w* | panics? | segfault\w* | wrong | incorrect\w*
        | breaks | fails | throws | raises | leak\w* | races? | racy | deadlock\w* | hangs | loses
        | overflow\w* | underflow\w* | corrupt\w* | swallow\w* | overwrites | silently | regress\w+
        | inverted | off.by.one | out.of.(?:bounds|range) | infinite | injection
        | (?:will|would|can|could|may|might)\ (?:\w+\ )?(?:break|fail|throw|raise|hang|lose|skip|miss)
        | (?:can|could|may|might)\ be\ `?(?:none|null|nil|undefined|empty|zero|negative)
        | (?:won't|wouldn't|doesn't|not)\ (?:work|handle) | forg[eo]ts?
        | never\ (?:closed|released|freed|awaited|called|runs?|match\w*|true|ends?|returns?)
        | missing\ (?:an?\ )?`?(?:await|return|check|lock|break) )\b",
    )
});

pub struct Complaint {
    /// The first sentence that states the fault.
    pub title: String,
    pub text: String,
}

impl Complaint {
    pub fn read(body: &str) -> Result<Self, CommentOutcome> {
        let prose = NOT_PROSE.replace_all(body, "").replace('’', "'");
        let sentences: Vec<_> =
            SENTENCE.find_iter(prose.trim()).map(|it| one_line(it.as_str())).collect();
        let is_question = |it: &&String| QUESTION.is_match(&CODE.replace_all(it, "code"));
        let statements: Vec<_> = sentences.iter().filter(|it| !is_question(it)).collect();
        let fault = statements.iter().find(|it| FAULT.is_match(it) && !PRAISE.is_match(it));
        match fault {
            Some(fault) if !TASTE.is_match(&prose) => Ok(Self {
                title: cut(fault.trim_end_matches(['.', '!']), LONGEST_TITLE),
                text: cut(&sentences.join(" "), LONGEST_TEXT),
            }),
            None if statements.len() < sentences.len() => Err(CommentOutcome::Question),
            None if !statements.is_empty() && statements.iter().all(|it| PRAISE.is_match(it)) => {
                Err(CommentOutcome::Praise)
            }
            _ => Err(CommentOutcome::NoFault),
        }
    }
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn cut(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sentence_that_states_the_fault_is_the_title() {
        for (body, title) in [
            (
                "@dev this crashes on an empty list.\n```py\nx?\n```",
                "this crashes on an empty list",
            ),
            ("Nice! But `a?.b` can be `undefined`. Add a check?", "But `a?.b` can be `undefined`"),
            ("The file is\nnever closed, e.g. on error", "The file is never closed, e.g. on error"),
        ] {
            assert_eq!(Complaint::read(body).map(|it| it.title).as_deref(), Ok(title));
        }
    }

    #[test]
    fn anything_else_has_its_reason() {
        use CommentOutcome::*;
        for (body, outcome) in [
            ("Nice, this fixes the crash. Thanks!", Praise),
            ("👍", Praise),
            ("Will this fail on Windows?", Question),
            ("I wonder if this leaks.", Question),
            ("Use a comprehension here.", NoFault),
            ("nit: the name is wrong", NoFault),
            ("This never fails, so drop the check.", NoFault),
            ("> this crashes\n\nAgreed.", NoFault),
            ("```suggestion\ncrash()\n```", NoFault),
        ] {
            assert_eq!(Complaint::read(body).err(), Some(outcome), "{body}");
        }
    }
}
