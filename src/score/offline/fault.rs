//! Points for telling what is wrong, and what follows.

use std::collections::HashSet;

use super::{Expected, FAIR, Pair, SLIGHT, STRONG, listed};
use crate::score::lexicon::{LEXICON, Mechanism, Phrase, Sense};
use crate::score::words::{self, Token};

/// More shared words than these say no more about one issue.
const MAX_EXPLAINING_WORDS: f64 = 5.0;
/// Two texts that share less prose than this are alike only in the code that they name.
const MIN_ALIKE_WORDS: f64 = 1.5;
/// A claim has at least this many telling words that are not from the faulty lines.
const MIN_CLAIM_WORDS: usize = 3;
/// A comment with more telling words than this shares some by chance, so each counts for less.
const USUAL_WORDS: f64 = 30.0;
/// The code's own words come up in any comment on it, so they count for this much of a word.
const FROM_THE_LINES: f64 = 0.25;
const FROM_THE_DIFF: f64 = 0.5;
/// What a hint at the mechanism is worth in words, and what all of them are.
const HINT: f64 = 0.5;
const MAX_HINTS: f64 = 1.0;
/// Mechanisms whose names fit most lines.
const BROAD: [Mechanism; 4] = [
    Mechanism::MissingGuard,
    Mechanism::Normalisation,
    Mechanism::NotPassed,
    Mechanism::LostResult,
];

impl<'p> Pair<'p> {
    pub(super) fn names_fault(&mut self) {
        let named = self.phrases.iter().copied().filter(|it| self.is_ours(it));
        if let Some(phrase) = named.min_by_key(|it| !self.is_pointed(it)) {
            let points = if self.is_pointed(phrase) { STRONG } else { SLIGHT };
            self.add(points, format!("names the fault (\"{}\")", phrase.text));
            self.used.extend(phrase.stems.iter().map(String::as_str));
        } else if self.tells_the_order() {
            self.add(STRONG, "says which step comes first");
        }
        if let Some(name) = self.names_the_exception().filter(|_| self.reading.strength < FAIR) {
            self.add(FAIR, format!("names `{name}`, as the description does"));
        }
    }

    /// The one that the description says is raised, where the faulty lines do not show it.
    fn names_the_exception(&self) -> Option<&'p str> {
        let is_exception = |it: &&Token<'_>| {
            matches!(words::parts(it.text)[..], [_, .., "Error" | "Exception"])
                && !self.expected.code.contains(it.text)
                && self.expected.told().any(|told| told.text == it.text)
        };
        self.comment.own().find(is_exception).map(|it| it.text)
    }

    /// A line can lack many checks or steps, so a comment that misses one must say which.
    fn is_pointed(&self, phrase: &Phrase) -> bool {
        let Expected { fix, mechanisms, .. } = self.expected;
        let is_broad = |it: Mechanism| !mechanisms.contains(&it) || BROAD.contains(&it);
        if !phrase.named().all(is_broad) {
            return true;
        }
        // It may name the case only to ask for a test of it.
        if self.says(Sense::Untested) {
            return false;
        }
        if fix.put.is_empty() && self.subject().is_some() {
            return true;
        }
        let put = words::stems(fix.put.iter().copied());
        let told: HashSet<&str> = self.expected.told().map(|it| it.stem.as_str()).collect();
        let is_plain = |it: &&Token<'_>| LEXICON.is_telling(it) || it.in_backticks && it.is_word();
        self.comment.tokens.iter().filter(is_plain).any(|it| {
            let is_prose = !it.in_backticks && !self.expected.code_stems.contains(&it.stem);
            // Code shortens its words: `len`, `err`.
            let is_put = put.iter().any(|stem| stem.len() > 2 && it.stem.starts_with(stem));
            fix.put.contains(&it.text)
                || is_put
                || is_prose && words::stems([it.text]).iter().any(|stem| told.contains(&**stem))
        })
    }

    /// Where two steps are in the wrong order, it says when, and names more than one of them.
    fn tells_the_order(&self) -> bool {
        let fix = &self.expected.fix;
        if !self.says(Sense::Orders) || fix.mechanisms() != [Mechanism::Sequence] {
            return false;
        }
        let said = self.comment.tokens.iter().filter(|it| LEXICON.is_telling(it));
        let moved = words::stems(fix.faulty.iter().chain(&fix.around).copied());
        words::stems(said.map(|it| it.text)).intersection(&moved).count() >= 2
    }

    /// Whether it says something definite about what the code does, and names no other fault.
    pub(super) fn is_a_claim(&self) -> bool {
        let code = &self.expected.code;
        let own = self.comment.own().filter(|it| LEXICON.is_telling(it) && !code.contains(it.text));
        own.count() >= MIN_CLAIM_WORDS
            && self.says(Sense::Asserts)
            && !self.is_aside()
            && (self.other_faults() == 0 || self.phrases.iter().any(|it| self.is_ours(it)))
    }

    /// Credits words that belong to an explanation of the issue.
    pub(super) fn explains(&mut self, min_likeness: f64) {
        let expected = self.expected;
        let is_news = |it: &&Token<'_>| LEXICON.is_telling(it) && !expected.code.contains(it.text);
        // A violation's title and rule have been counted, and its description repeats them.
        let is_counted = |it: &Token<'_>| {
            let titles =
                expected.issue.rule.iter().flat_map(|it| [&it.title, &expected.issue.title]);
            titles.into_iter().any(|title| title.contains(it.text))
        };
        let told = expected.told().filter(is_news).filter(|it| !is_counted(it));
        let mut told: HashSet<&str> = told.map(|it| it.stem.as_str()).collect();
        let remarks = words::stems(expected.fix.remarks.iter().copied());
        told.extend(remarks.iter().map(String::as_str).filter(|_| expected.issue.rule.is_none()));
        let own = self.comment.own().filter(is_news);
        let dilution = (USUAL_WORDS / own.clone().count() as f64).sqrt().min(1.0);

        let (mut stems, mut shared, mut weight) = (self.used.clone(), Vec::new(), 0.0);
        for token in own.filter(|it| told.contains(it.stem.as_str()) && stems.insert(&it.stem)) {
            shared.push(token.text);
            weight += match &token.stem {
                stem if expected.code_stems.contains(stem)
                    || expected.subjects.contains(token.text) =>
                {
                    FROM_THE_LINES
                }
                stem if self.shown.has_stem(stem) => FROM_THE_DIFF,
                _ => 1.0,
            };
        }
        let is_alike = weight >= MIN_ALIKE_WORDS && expected.likeness(self.comment) >= min_likeness;
        let mut hints = 0.0;
        for phrase in &self.phrases {
            let is_hint = |it: &Mechanism| phrase.senses.contains(&Sense::Hints(*it));
            if expected.mechanisms.iter().any(is_hint) && stems.insert(&phrase.stems[0]) {
                shared.push(&phrase.text);
                hints += HINT;
            }
        }
        weight += MAX_HINTS.min(hints);
        if shared.is_empty() {
            return;
        }
        let focus = if self.is_aside() { 0.5 } else { 1.0 };
        let points = SLIGHT * (weight * dilution).min(MAX_EXPLAINING_WORDS) * focus;
        self.add(points, format!("explains it ({})", listed(shared)));
        if is_alike && expected.issue.rule.is_none() && expected.issue.operator.is_none() {
            self.add(SLIGHT, "its text is like the description");
        }
    }
}
