//! What a fix's message says was wrong, if it speaks of behaviour at all.

use std::sync::LazyLock;

use regex::Regex;

use super::account::{self, plain_prose, without_pointers};
use super::beside::Beside;
use super::title::{Title, states_failure};
use crate::select::{Intent, Mention};
use crate::source::MergedPr;
use crate::source::message::Message;
use crate::support::pattern;

/// A shorter title names no fault.
const MIN_WORDS: usize = 3;
/// Further down, a message lists commits or tells how the fix was tested.
const OPENING_WORDS: usize = 80;

/// Work that gets called a fix although the code did what its author meant it to.
static NO_DEFECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix-u) ^ (?: feat | feature | chore | refactor | perf | build | revert | merge | enhance\w* ) \b
        | \b (?: typos? | spelling | wording | refactor\w* | clean\ ?up | tidy
          | \w*lint\w* | todos? | clippy | eslint | mypy | pyright | ruff | prettier | rustfmt | fmt
          | typing | typings | typescript | return\ type
          | type[\ -] (?: errors? | hint\w* | check\w* | defin\w+ | infer\w+ | issues? | narrow\w+ | annot\w+ )
          | docs? | docstrings? | documentation | readme | changelog
          | tests | test\ fix | flak\w+ | ci | e2e | benchmarks? | compil\w+ | msrv | fix\ coverage
          | build\ (?: errors? | issues? | fail\w+ | on | for | with ) | (?: fix | broken ) \ (?:the\ )? build
          | bump | upgrade | downgrade | pin | deprecat\w+
          | \w*compat\w* | latest | newer | older | unused | unnecessary | redundant
          | (?: dead | unreach\w+ | duplicated? ) \ code
          | support\w* | improve\w* | enhance\w* | better | robust\w* | relax | expose | simplify
          | perf | performance | speed | faster | slow | reduce | increase | tweak | by\ default
          | styl\w+ | layout | spacing | padding | margins? | tooltips?
          | unrelated | drive-?by | workaround | temporar\w+ ) \b
        | \( types? \) | \b v? [0-9]+ \. [0-9]+ \b | !:
        | (?: ^ | :\ ) (?: add | enable | implement | change | move | try ) s? \b",
    )
});
/// Words that as often name the part of the program that failed.
static MAYBE_NO_DEFECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix-u) \b (?: grammar | renam\w+ | types | typed | generics? | annotations? | comments?
          | examples? | test | deps | dependency | dependencies | warnings? | export
          | optimi[sz]\w+ | adjust | css | colou?rs? | overflow\w* | format(?:ting)?
          | logs? | logging | messages? | consisten\w+ | align\w* ) \b
        | (?: ^ | :\ ) (?: allow | update ) s? \b",
    )
});
static WIDENS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)\b(?:accept|allow|permit|recogni[sz]e)s?\b"));
/// A fix, although the title may not say so.
static OWNS_UP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?im)^\W*(?:this (?:\w+ )?)?(?:bug ?)?fix(?:e[sd])?\b|\bno longer\b|\bregress")
});
/// The words with which a fix lays its fault at a PR or a commit.
static CULPRIT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b (?: introduced | caused | regression | regressed | broken? | since | after )
        \s+ (?: (?:in|by|from|with) \s+ )? (?: (?:PR|commit) \s* )?
        (?: \#[0-9]+ | [0-9a-f]{7,40}\b | \S+/(?:pull|commit)/\w+ )",
    )
});
/// A title that could stand over any fix.
static VAGUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b (?: some | various | several | minor | small | misc\w* | more | few | couple | two )
        (?: \ \w+ ){0,2} \ (?: bugs? | issues | fixes | problems | things ) \b
        | \b (?: review | feedback | follow.?up ) \b",
    )
});
/// Words that come up in accounts of a failure, without stating one.
static TRIGGER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix-u) \b (?: bug | error | exception | throw\w* | rais\w+ | drop\w* | twice | escap\w+
          | undefined | null | none | empty | invalid | malformed | recursion
          | correct(?:ly)? | proper(?:ly)? ) \b",
    )
});
static REGRESSION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\bregress(?:ions?|ed)\b(?<of_tests> (?:test|coverage))?"));
/// The branch of a fix that mends a clash between two PRs, or the checks, rather than a behaviour.
static HOUSEKEEPING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)fix[/_-](?:trunk|main|master|build|ci|tests?|lint|merge|conflicts?)$")
});

#[derive(Debug)]
pub struct Claim {
    /// With no number or link that leads to the fix.
    pub title: String,
    /// Its release note, if that is prose.
    pub note: Option<String>,
    /// The most telling paragraph of its message, or of the messages on its branch.
    pub account: Option<String>,
    /// Whether its title, its branch, its body or its note calls it a fix.
    pub is_called_fix: bool,
    pub names_failure: bool,
    pub is_regression: bool,
    /// Whether the title may speak of something other than behaviour.
    pub is_ambiguous: bool,
    /// Whether the title asks for more input to be taken, which is as often a new ability.
    pub widens: bool,
    /// Whether the title is too short or too general to name a fault.
    pub is_vague: bool,
    names_culprit: bool,
    mentions: Vec<Mention>,
}

impl Claim {
    /// `None` if the message speaks of something other than a fault.
    pub fn of(text: &str) -> Option<Self> {
        let message = Message::parse(text);
        let intent = Intent::of_message(&message);
        let Message { title, body: raw_body, branch, .. } = message;
        let [title, body] = without_pointers(title, raw_body.clone());
        if intent.is_revert
            || NO_DEFECT.is_match(&title)
            || branch.is_some_and(|it| HOUSEKEEPING.is_match(&it))
        {
            return None;
        }
        let words = Title::parse(&title).subject.split_whitespace().count();
        let mut claim = Self {
            note: None,
            account: account::of_messages([&*raw_body]),
            is_called_fix: intent.is_fix
                || (!raw_body.starts_with('*') && OWNS_UP.is_match(&raw_body)),
            names_failure: false,
            is_regression: false,
            is_ambiguous: MAYBE_NO_DEFECT.is_match(&title),
            widens: WIDENS.is_match(&title),
            is_vague: words < MIN_WORDS || VAGUE.is_match(&title),
            names_culprit: CULPRIT.is_match(text),
            mentions: intent.blames,
            title: title.clone(),
        };
        claim.hear(&title);
        claim.hear(&Vec::from_iter(body.split_whitespace().take(OPENING_WORDS)).join(" "));
        Some(claim)
    }

    /// Takes in the fix's release note. `None` if neither it nor the message hints at a fault.
    pub fn with_note(mut self, beside: &Beside) -> Option<Self> {
        if let Some(note) = &beside.note {
            self.hear(note);
            self.is_called_fix |= beside.is_filed_as_bug || OWNS_UP.is_match(note);
            self.note = plain_prose(note);
        }
        let title = Title::parse(&self.title);
        let may_mend = self.is_called_fix || title.is_correction() || states_failure(&self.title);
        (may_mend && !beside.is_filed_as_feature).then_some(self)
    }

    /// Whether it says which change brought the fault, and that is not this PR.
    pub fn blames_another(&self, pr: &MergedPr) -> bool {
        self.names_culprit && !self.cites(pr)
    }

    fn hear(&mut self, text: &str) {
        self.is_regression |=
            REGRESSION.captures_iter(text).any(|it| it.name("of_tests").is_none());
        self.names_failure |= self.is_regression || states_failure(text) || TRIGGER.is_match(text);
    }

    pub fn cites(&self, pr: &MergedPr) -> bool {
        self.mentions.iter().any(|mention| match mention {
            Mention::Pr { number, .. } | Mention::Number { number, .. } => {
                pr.info.number == Some(*number)
            }
            Mention::Commit(prefix) => pr.merged.to_string().starts_with(&**prefix),
            Mention::Title { .. } | Mention::Change(_) => false,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_becomes_a_fault_without_pointers() {
        for (message, fault) in [
            ("fix(cart): skip empty lines, closes #3 (#15)", "Fails to skip empty lines"),
            ("[cart] Fix: Don't round twice (#15)", "Should not round twice"),
            ("Fix crash on empty carts https://h.test/1", "Crash on empty carts"),
        ] {
            assert_eq!(Title::parse(&Claim::of(message).unwrap().title).fault(None), fault);
        }
    }

    #[test]
    fn a_message_may_name_a_failure_or_a_regression() {
        for (message, said) in [
            ("fix: round totals only once", [false, false, false]),
            ("fix: round totals only once\n\nThey came out wrong.", [true, false, false]),
            ("fix: round totals only once\n\nThis regressed.", [true, true, false]),
            ("fix: round totals only once\n\n* Add a regression test", [false, false, false]),
            ("fix: crash in the log of carts", [true, false, true]),
        ] {
            let claim = Claim::of(message).unwrap();
            let heard = [claim.names_failure, claim.is_regression, claim.is_ambiguous];
            assert_eq!(heard, said, "{message}");
        }
    }

    #[test]
    fn a_release_note_tells_a_bug_from_a_feature() {
        let noted = |note: &str, is_filed_as_feature| {
            let beside =
                Beside { note: Some(note.into()), is_filed_as_feature, ..Beside::default() };
            Claim::of("Round totals once").unwrap().with_note(&beside)
        };
        let claim =
            noted("Totals of ``Gift`` no longer panic at zero. :issue:`12`", false).unwrap();
        assert!(claim.names_failure && claim.is_called_fix);
        assert_eq!(claim.note.unwrap(), "Totals of `Gift` no longer panic at zero");
        assert!(noted("Totals no longer panic.", true).is_none());
        assert!(noted("Totals are rounded.", false).is_none());
    }

    #[test]
    fn a_fix_of_no_behaviour_claims_nothing() {
        for message in [
            "fix(types): narrow the cart's total",
            "fix: support gift cards in carts",
            "fix(cart): add a currency option",
            "Fix totals on Python 3.14",
            "chore: fix the nightly job",
            "fix(cart)!: round every total down",
            "fix: remove unreachable code from carts",
            "fix: try to round totals once",
            "Offline cart test fix",
            "Merge pull request #15 from dev/fix-trunk\n\nUse the new cart client",
        ] {
            assert!(Claim::of(message).is_none(), "{message}");
        }
    }
}
