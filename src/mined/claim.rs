//! What a fix's message says was wrong, if it speaks of behaviour at all.

use std::sync::LazyLock;

use regex::Regex;

use super::title::{Title, states_failure};
use crate::dataset::PrInfo;
use crate::select::{Intent, Mention};
use crate::source::MergedPr;
use crate::source::message::Message;
use crate::support::pattern;

/// A shorter title names no fault.
const MIN_WORDS: usize = 3;
const MAX_ACCOUNT_BYTES: usize = 500;
/// Further down, a message lists commits or tells how the fix was tested.
const OPENING_WORDS: usize = 80;

/// Work that gets called a fix although the code did what its author meant it to.
static NO_DEFECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix-u) ^ (?: feat | feature | chore | refactor | perf | build | revert | enhance\w* ) \b
        | \b (?: typos? | spelling | wording | refactor\w* | clean\ ?up | tidy
          | lint\w* | clippy | eslint | mypy | pyright | ruff | prettier | rustfmt | fmt
          | typing | typings | typescript | return\ type
          | type[\ -] (?: errors? | hint\w* | check\w* | defin\w+ | infer\w+ | issues? | narrow\w+ | annot\w+ )
          | docs? | docstrings? | documentation | readme | changelog
          | tests | flak\w+ | ci | e2e | benchmarks? | compil\w+ | msrv | fix\ coverage
          | build\ (?: errors? | issues? | fail\w+ | on | for | with ) | (?: fix | broken ) \ (?:the\ )? build
          | bump | upgrade | downgrade | pin | deprecat\w+
          | \w*compat\w* | latest | newer | older | unused | unnecessary | redundant
          | (?: dead | unreach\w+ | duplicated? ) \ code
          | support\w* | improve\w* | enhance\w* | better | robust\w* | relax | expose | simplify
          | perf | performance | speed | faster | slow | reduce | increase | tweak | by\ default
          | styl\w+ | layout | spacing | padding | margins? | tooltips?
          | workaround | temporar\w+ ) \b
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
/// A release note that is filed under something other than a bug.
static NOTE_OF_FEATURE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)^\S+: *['"]?(?:major|minor|patch:(?:feat|enhance|perf))"#));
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
    /// The fault in a line, with no number or link that leads to the fix.
    pub fault: String,
    /// The first paragraph of the message, if that is prose.
    pub account: Option<String>,
    pub names_failure: bool,
    pub is_regression: bool,
    /// Whether the title may speak of something other than behaviour.
    pub is_ambiguous: bool,
    mentions: Vec<Mention>,
}

impl Claim {
    pub fn of(message: &str) -> Option<Self> {
        let message = Message::parse(message);
        let mentions = Intent::of_message(&message).blames;
        let Message { title, body, branch, .. } = message;
        let info = PrInfo { number: None, url: None, title, body, merged_at: String::new() };
        let [title, body] = info.for_reviewer();
        if NO_DEFECT.is_match(&title) || branch.is_some_and(|it| HOUSEKEEPING.is_match(&it)) {
            return None;
        }
        let parsed = Title::parse(&title);
        if parsed.subject.split_whitespace().count() < MIN_WORDS {
            return None;
        }
        let mut claim = Self {
            fault: parsed.fault(),
            account: account(&body),
            names_failure: false,
            is_regression: false,
            is_ambiguous: MAYBE_NO_DEFECT.is_match(&title),
            mentions,
        };
        claim.hear(&title);
        claim.hear(&Vec::from_iter(body.split_whitespace().take(OPENING_WORDS)).join(" "));
        Some(claim)
    }

    /// Takes in the fix's release note. `None` if that files the change as no fix.
    pub fn with_note(mut self, note: &str) -> Option<Self> {
        self.hear(note);
        (!NOTE_OF_FEATURE.is_match(note)).then_some(self)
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

/// A squash's list of commits and a template's headings explain nothing.
fn account(body: &str) -> Option<String> {
    let words: Vec<_> = body.split("\n\n").next()?.split_whitespace().collect();
    let text = words.join(" ");
    let is_prose = text.starts_with(char::is_alphabetic) && words.len() >= 2 * MIN_WORDS;
    (is_prose && text.len() <= MAX_ACCOUNT_BYTES).then_some(text)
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
            assert_eq!(Claim::of(message).unwrap().fault, fault);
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
        let noted = |kind| {
            let note = format!("---\n'shop': {kind}\n---\nTotals no longer panic.\n");
            Claim::of("fix: round totals only once").unwrap().with_note(&note)
        };
        assert!(noted("patch").unwrap().names_failure);
        assert!(noted("minor").is_none() && noted("'patch:enhance'").is_none());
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
            "Fix carts (#15)",
            "Merge pull request #15 from dev/fix-trunk\n\nUse the new cart client",
        ] {
            assert!(Claim::of(message).is_none(), "{message}");
        }
    }
}
