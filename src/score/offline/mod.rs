//! The offline judge: does this comment describe this issue?
//!
//! A comment on the issue's lines collects points for giving the `remedy`, and for telling the
//! `fault` or the `rule`, in words that it did not copy from the code. Where the issue has no
//! lines, the likeness of the two texts decides.

mod fault;
mod remedy;
mod rule;

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use super::code::VisibleCode;
use super::fix::Fix;
use super::key::KeyIssue;
use super::lexicon::{LEXICON, Mechanism, Phrase, Sense};
use super::likeness::Terms;
use super::words::{self, Token};

/// The strength at which a comment describes an issue.
pub const ENOUGH: f64 = 1.0;

const VERBATIM: f64 = 3.0;
const STRONG: f64 = 0.75;
const FAIR: f64 = 0.5;
const SLIGHT: f64 = 0.25;
/// By text alone, what is left of the likeness of a comment that is about no fault.
const ASIDE_LIKENESS: f64 = 0.8;
/// A short comment says so many telling words beside those that earn points.
const MAX_OTHER_WORDS: usize = 2;
/// Mechanisms whose names also say how another fault shows.
const SYMPTOMS: [Mechanism; 2] = [Mechanism::AbsentValue, Mechanism::Boundary];
/// A reason lists no more words than these.
const MAX_LISTED: usize = 5;

/// How well a comment describes an issue, and why.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub strength: f64,
    pub grounds: Vec<String>,
}

pub struct Comment<'a> {
    tokens: Vec<Token<'a>>,
    terms: OnceCell<Terms>,
}

impl<'a> Comment<'a> {
    pub fn new(message: &'a str, shown: &VisibleCode<'_>) -> Self {
        let mut tokens = words::tokens(message);
        shown.mark_quotes(&mut tokens);
        Self { tokens, terms: OnceCell::new() }
    }

    fn own(&self) -> impl Iterator<Item = &Token<'a>> + Clone {
        self.tokens.iter().filter(|token| !token.is_quoted)
    }

    /// What stands between each pair of backticks.
    fn spans(&self) -> impl Iterator<Item = Vec<&'a str>> {
        self.placed_spans().map(|(_, span)| span)
    }

    /// Each span with the index of its first token.
    fn placed_spans(&self) -> impl Iterator<Item = (usize, Vec<&'a str>)> {
        let mut end = 0;
        self.tokens.chunk_by(|a, b| a.in_backticks == b.in_backticks).filter_map(move |run| {
            end += run.len();
            run[0].in_backticks.then(|| (end - run.len(), run.iter().map(|it| it.text).collect()))
        })
    }

    fn terms(&self) -> &Terms {
        self.terms.get_or_init(|| Terms::of(&self.tokens))
    }
}

/// What a comment on one issue could say.
pub struct Expected<'a> {
    issue: &'a KeyIssue,
    title: Vec<Token<'a>>,
    description: Vec<Token<'a>>,
    terms: OnceCell<Terms>,
    fix: Fix<'a>,
    /// The tokens of the faulty lines.
    code: HashSet<&'a str>,
    /// The stems of the words in those lines and beside them.
    code_stems: HashSet<String>,
    /// The faulty lines' tokens, and the names that the description quotes.
    subjects: HashSet<&'a str>,
    mechanisms: Vec<Mechanism>,
    /// The issue is itself about tests, speed or the like.
    is_aside: bool,
    /// It is told as a failure at run time.
    is_a_failure: bool,
}

impl<'a> Expected<'a> {
    pub fn new(issue: &'a KeyIssue) -> Self {
        let (title, description) = (words::tokens(&issue.title), words::tokens(&issue.description));
        // The tests or the notes that a whole PR lacks would share words with any comment on it.
        let fix =
            issue.fix.as_deref().filter(|_| issue.rule.is_none() || !issue.snippet.is_empty());
        let fix = fix.map(Fix::new).unwrap_or_default();
        let code: HashSet<&str> = words::split(&issue.snippet).chain(fix.faulty.clone()).collect();
        let code_stems = words::stems(code.iter().chain(&fix.around).copied());
        let told = || title.iter().chain(&description);
        let is_name = |it: &&Token<'_>| it.in_backticks || words::parts(it.text).len() > 1;
        let subjects =
            told().filter(is_name).map(|it| it.text).chain(code.iter().copied()).collect();
        let phrases = LEXICON.phrases(told().filter(|token| !is_quoted_name(token)));
        let mut mechanisms = Vec::new();
        if issue.rule.is_none() {
            let listed = issue.operator.as_deref().map_or(&[][..], crate::inject::mechanisms_of);
            mechanisms = if listed.is_empty() { fix.mechanisms() } else { listed.to_vec() };
            // "Reversed" names several, and is taken to mean one that is known already.
            let news = phrases.iter().filter(|it| !it.named().any(|it| mechanisms.contains(&it)));
            let mut news = Vec::from_iter(news.flat_map(|phrase| phrase.named()));
            // An operator knows its mechanism. Its description adds at most how that shows.
            news.retain(|it| listed.is_empty() || SYMPTOMS.contains(it));
            mechanisms.extend(news);
        }
        let (terms, is_aside) = (OnceCell::new(), has(&phrases, Sense::Aside));
        Self {
            issue,
            title,
            description,
            terms,
            fix,
            code,
            code_stems,
            subjects,
            mechanisms,
            is_aside,
            is_a_failure: has(&phrases, Sense::Fails),
        }
    }

    /// For an issue that has no lines.
    pub fn by_text(&self, comment: &Comment<'_>, min_likeness: f64) -> Reading {
        if let Some(verbatim) = self.repeated_in(comment) {
            return verbatim;
        }
        let mut reading = Reading::default();
        if comment.own().any(|token| LEXICON.is_telling(token)) {
            let is_aside = !self.is_aside && has(&LEXICON.phrases(comment.own()), Sense::Aside);
            let likeness = self.likeness(comment) * if is_aside { ASIDE_LIKENESS } else { 1.0 };
            reading.strength = likeness / min_likeness;
            reading.grounds.push(format!("its text has a likeness of {likeness:.2}"));
        }
        // A rule about a whole file or PR is told in few words, which are the rule's own.
        if self.issue.rule.is_some() && self.issue.file.is_some() {
            let by_rule = self.by_points(comment, &VisibleCode::default(), true, min_likeness);
            return if by_rule.strength > reading.strength { by_rule } else { reading };
        }
        reading
    }

    /// For a comment at the issue's place. It is `on_its_lines` if it is not merely near them.
    pub fn by_points(
        &self,
        comment: &Comment<'_>,
        shown: &VisibleCode<'_>,
        on_its_lines: bool,
        min_likeness: f64,
    ) -> Reading {
        if let Some(verbatim) = self.repeated_in(comment) {
            return verbatim;
        }
        let is_code = |it: &Token<'_>| is_quoted_name(it) && self.code.contains(it.text);
        let phrases = LEXICON.phrases(comment.own().filter(|it| !is_code(it)));
        let (reading, used) = Default::default();
        let mut pair = Pair { expected: self, comment, shown, phrases, reading, used };
        pair.gives_remedy();
        let has_rival = pair.reading.strength < STRONG && pair.proposes_other_code();
        if pair.reading.strength < STRONG && pair.is_a_checklist() {
            return Reading::default();
        }
        match &self.issue.rule {
            Some(rule) => pair.cites_rule(rule),
            None => pair.names_fault(),
        }
        let has_sign = pair.reading.strength >= FAIR;
        pair.explains(min_likeness);
        // Any comment on these lines has what follows, so it only adds to a real sign.
        if pair.reading.strength >= FAIR && !has_rival && !pair.is_about_other_code() {
            pair.is_in_place(on_its_lines, has_sign);
        }
        pair.reading
    }

    fn told(&self) -> impl Iterator<Item = &Token<'a>> {
        self.title.iter().chain(&self.description)
    }

    fn likeness(&self, comment: &Comment<'_>) -> f64 {
        let terms =
            self.terms.get_or_init(|| Terms::of(&[&self.title[..], &self.description].concat()));
        terms.likeness(comment.terms())
    }

    fn repeated_in(&self, comment: &Comment<'_>) -> Option<Reading> {
        let is_repeated = |told: &[Token<'_>]| {
            let is_same = |said: &[Token<'_>]| said.iter().zip(told).all(|(a, b)| a.text == b.text);
            !told.is_empty() && comment.tokens.windows(told.len()).any(is_same)
        };
        // A short title, such as "Logic error", could be part of any comment.
        let is_all = self.title.len() == comment.tokens.len() || self.description.is_empty();
        let is_verbatim = is_repeated(&self.description) || (is_all && is_repeated(&self.title));
        is_verbatim.then(|| Reading {
            strength: VERBATIM,
            grounds: vec!["repeats the key's own words".to_owned()],
        })
    }
}

/// One comment, while it is read against one issue.
struct Pair<'p> {
    expected: &'p Expected<'p>,
    comment: &'p Comment<'p>,
    shown: &'p VisibleCode<'p>,
    /// The comment's, outside what it copied.
    phrases: Vec<&'static Phrase>,
    reading: Reading,
    /// The stems that have earned something, and earn nothing more.
    used: HashSet<&'p str>,
}

impl Pair<'_> {
    fn add(&mut self, points: f64, ground: impl Into<String>) {
        self.reading.strength += points;
        self.reading.grounds.push(ground.into());
    }

    fn says(&self, sense: Sense) -> bool {
        has(&self.phrases, sense)
    }

    /// Whether it is about tests, speed or the like, and the issue is not.
    fn is_aside(&self) -> bool {
        self.says(Sense::Aside) && !self.expected.is_aside
    }

    fn is_ours(&self, phrase: &Phrase) -> bool {
        phrase.named().any(|it| self.expected.mechanisms.contains(&it))
    }

    /// How many faults it names that are not this one.
    fn other_faults(&self) -> usize {
        let others = self.phrases.iter().filter(|it| !self.is_ours(it));
        others.filter_map(|phrase| phrase.named().next()).collect::<BTreeSet<_>>().len()
    }

    /// A name from the faulty lines or the description.
    fn subject(&self) -> Option<&str> {
        let found = self.comment.tokens.iter().find(|it| {
            let is_name =
                it.is_word() && (it.in_backticks || it.is_quoted || LEXICON.is_telling(it));
            is_name && self.expected.subjects.contains(it.text) && !self.used.contains(&*it.stem)
        });
        found.map(|token| token.text)
    }

    /// Whether it lists faults in the hope that one of them is here.
    fn is_a_checklist(&self) -> bool {
        let foreign = self.other_faults();
        let words = self.comment.own().filter(|token| token.is_word()).count();
        foreign >= if self.subject().is_some() { 3 } else { 2 } && words < 10 * foreign
    }

    /// Whether it quotes several names, and none of them from this change or this issue.
    fn is_about_other_code(&self) -> bool {
        let Expected { subjects, fix, .. } = self.expected;
        let names = self
            .comment
            .tokens
            .iter()
            .filter(|it| it.in_backticks && words::parts(it.text).len() > 1);
        let is_known =
            |name| subjects.contains(name) || fix.right.contains(&name) || self.shown.has(&[name]);
        names.clone().count() > 1 && !names.map(|it| it.text).any(is_known)
    }

    fn is_in_place(&mut self, on_its_lines: bool, has_sign: bool) {
        let issue = self.expected.issue;
        if issue.rule.is_some() && self.says(Sense::Fails) && !self.expected.is_a_failure {
            return;
        }
        // An operator's description is in stock words, which a claim of another fault has too.
        let is_claim =
            issue.rule.is_none() && (has_sign || issue.operator.is_none()) && self.is_a_claim();
        match self.subject() {
            Some(subject) if !is_claim => self.add(SLIGHT, format!("names `{subject}`")),
            _ if on_its_lines => self.add(SLIGHT, "is on the very lines"),
            Some(subject) => self.add(SLIGHT, format!("names `{subject}`")),
            None => {}
        }
        if is_claim {
            self.add(SLIGHT, "states an effect");
        } else if has_sign && self.says_little_else() {
            self.add(SLIGHT, "says little else");
        }
    }

    fn says_little_else(&self) -> bool {
        let is_other = |it: &&Token<'_>| {
            LEXICON.is_telling(it)
                && !self.used.contains(&*it.stem)
                && !self.expected.code_stems.contains(&it.stem)
                && !self.expected.subjects.contains(it.text)
        };
        !self.is_aside() && self.comment.own().filter(is_other).count() <= MAX_OTHER_WORDS
    }
}

/// A keyword may be part of a phrase, as in "missing `return`".
fn is_quoted_name(token: &Token<'_>) -> bool {
    token.in_backticks && !["return", "await", "raise", "throw", "continue"].contains(&token.text)
}

fn listed<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().take(MAX_LISTED).collect::<Vec<_>>().join(", ")
}

fn has(phrases: &[&Phrase], sense: Sense) -> bool {
    phrases.iter().any(|phrase| phrase.senses.contains(&sense))
}

#[cfg(test)]
mod tests;
