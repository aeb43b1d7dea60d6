//! The offline judge: does this comment describe this issue?
//!
//! A comment on the issue's lines collects points for saying what is wrong, in words that it did
//! not copy from the code. Where the issue has no lines, the likeness of the two texts decides.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use super::code::{Fix, VisibleCode};
use super::key::KeyIssue;
use super::lexicon::{LEXICON, Mechanism, Phrase, Sense, Topic};
use super::likeness::Terms;
use super::words::{self, Token};

/// The strength at which a comment describes an issue.
pub const ENOUGH: f64 = 1.0;

const VERBATIM: f64 = 3.0;
const CORRECTED_CODE: f64 = 1.0;
const NAMED_FAULT: f64 = 0.75;
const KEY_WORD: f64 = 0.5;
const SUPPORT: f64 = 0.25;
const EXPLAINING_WORD: f64 = 0.25;
/// More words than these say no more about one issue.
const MAX_EXPLAINING_WORDS: usize = 5;
/// A claim has at least this many telling words that are not from the faulty lines.
const MIN_CLAIM_WORDS: usize = 3;
/// A comment with more telling words than this shares some by chance, so each counts for less.
const USUAL_WORDS: f64 = 30.0;

/// How well a comment describes an issue, and why.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub strength: f64,
    pub grounds: Vec<String>,
}

impl Reading {
    fn add(&mut self, points: f64, ground: impl Into<String>) {
        self.strength += points;
        self.grounds.push(ground.into());
    }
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
    /// Those, and the names that the description quotes.
    subjects: HashSet<&'a str>,
    mechanisms: Vec<Mechanism>,
}

impl<'a> Expected<'a> {
    pub fn new(issue: &'a KeyIssue) -> Self {
        let (title, description) = (words::tokens(&issue.title), words::tokens(&issue.description));
        let fix = issue.fix.as_deref().map(Fix::new).unwrap_or_default();
        let mut code: HashSet<&str> = words::split(&issue.snippet).collect();
        code.extend(&fix.faulty);
        let told = || title.iter().chain(&description);
        let is_name = |it: &&Token<'_>| it.in_backticks || words::parts(it.text).len() > 1;
        let subjects =
            told().filter(is_name).map(|it| it.text).chain(code.iter().copied()).collect();
        let mut mechanisms =
            LEXICON.mechanisms_of(issue.operator.as_deref().unwrap_or_default()).to_vec();
        if mechanisms.is_empty() && issue.rule.is_none() {
            let prose = told().filter(|token| !token.in_backticks);
            mechanisms.extend(LEXICON.phrases(prose).iter().flat_map(|phrase| phrase.named()));
        }
        Self { issue, title, description, terms: OnceCell::new(), fix, code, subjects, mechanisms }
    }

    /// For an issue that has no lines.
    pub fn by_text(&self, comment: &Comment<'_>, min_likeness: f64) -> Reading {
        if let Some(verbatim) = self.repeated_in(comment) {
            return verbatim;
        }
        let mut reading = Reading::default();
        if comment.own().any(|token| LEXICON.is_telling(token)) {
            let likeness = self.likeness(comment);
            reading
                .add(likeness / min_likeness, format!("its text has a likeness of {likeness:.2}"));
        }
        // A rule about a whole file or PR is told in few words, which are the rule's own.
        if self.issue.rule.is_some() && self.issue.file.is_some() {
            let by_rule = self.by_points(comment, &VisibleCode::default(), false, min_likeness);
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
        let is_code = |it: &Token<'_>| it.in_backticks && self.code.contains(it.text);
        let phrases = LEXICON.phrases(comment.own().filter(|it| !is_code(it)));
        let mut reading = Reading::default();
        let mut used = self.corrects(comment, shown, &phrases, &mut reading);
        let subject = comment.tokens.iter().find(|it| {
            let is_name =
                it.is_word() && (it.in_backticks || it.is_quoted || LEXICON.is_telling(it));
            is_name && self.subjects.contains(it.text) && !used.contains(it.stem.as_str())
        });
        if self.is_a_checklist(comment, &phrases, subject.is_some()) {
            return reading;
        }
        match &self.issue.rule {
            Some(_) => self.cites_rule(comment, &phrases, &mut reading),
            None => self.names_fault(&phrases, &mut used, &mut reading),
        }
        let explained = self.explains(comment, &phrases, &used, &mut reading);
        // Without an operator or a rule, the description is all that there is to go by.
        let is_free_text =
            self.issue.operator.is_none() && (self.issue.fix.is_none() || self.issue.is_real);
        if is_free_text && explained >= 2 && self.likeness(comment) >= min_likeness {
            reading.add(KEY_WORD, "its text is like the description");
        }
        if reading.strength == 0.0 {
            return reading;
        }
        let is_claim = self.issue.rule.is_none() && self.is_a_claim(comment, &phrases);
        if is_claim {
            reading.add(SUPPORT, "states an effect");
        }
        if let Some(subject) = subject {
            reading.add(SUPPORT, format!("names `{}`", subject.text));
        }
        if on_its_lines && (is_claim || subject.is_none()) {
            reading.add(SUPPORT, "is on the very lines");
        }
        reading
    }

    /// Whether it says something definite about what the code does, and names no other fault.
    /// On the lines of a bug, such a comment is seldom about anything else.
    fn is_a_claim(&self, comment: &Comment<'_>, phrases: &[&Phrase]) -> bool {
        let own = comment.own().filter(|it| LEXICON.is_telling(it) && !self.code.contains(it.text));
        let names_ours =
            phrases.iter().any(|it| it.named().any(|it| self.mechanisms.contains(&it)));
        own.count() >= MIN_CLAIM_WORDS
            && has(phrases, Sense::Asserts)
            && !has(phrases, Sense::Aside)
            && (names_ours || self.other_faults(phrases) == 0)
    }

    fn other_faults(&self, phrases: &[&Phrase]) -> usize {
        let others =
            phrases.iter().filter(|it| !it.named().any(|it| self.mechanisms.contains(&it)));
        others.filter_map(|phrase| phrase.named().next()).collect::<BTreeSet<_>>().len()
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

    /// Credits code from the fix. Returns the stems that earned something.
    fn corrects<'c>(
        &self,
        comment: &'c Comment<'_>,
        shown: &VisibleCode<'_>,
        phrases: &[&Phrase],
        reading: &mut Reading,
    ) -> HashSet<&'c str> {
        let proposes = has(phrases, Sense::Proposes);
        let texts: Vec<&str> = comment.tokens.iter().map(|token| token.text).collect();
        let offers: Vec<&[&str]> = self.fix.offered(&texts).collect();
        let is_prose = |offer: &[&str]| offer.iter().all(|it| LEXICON.is_stop(it) || *it == ",");
        let brought = comment.own().find(|it| {
            let is_code = it.in_backticks || (it.text.len() > 1 && words::is_operator(it.text));
            // What a deleted comment or message said is ordinary English.
            let is_rare = self.fix.brings.len() <= MAX_EXPLAINING_WORDS
                && LEXICON.is_telling(it)
                && it.text.len() > 1;
            self.fix.brings.contains(it.text) && (is_code || is_rare)
        });
        if offers.iter().any(|offer| !shown.has(offer) && !is_prose(offer)) {
            reading.add(CORRECTED_CODE, "gives the corrected code");
        } else if let Some(token) = brought {
            let points = if proposes { NAMED_FAULT } else { KEY_WORD };
            reading.add(points, format!("brings up `{}`, as the fix does", token.text));
        } else if proposes && !offers.is_empty() {
            // The diff holds that code as well, so this may be only a quotation.
            reading.add(SUPPORT, "holds the corrected code");
        }
        brought.into_iter().map(|token| token.stem.as_str()).collect()
    }

    /// Whether it lists faults in the hope that one of them is here.
    fn is_a_checklist(
        &self,
        comment: &Comment<'_>,
        phrases: &[&Phrase],
        has_subject: bool,
    ) -> bool {
        let foreign = self.other_faults(phrases);
        let words = comment.own().filter(|token| token.is_word()).count();
        foreign >= if has_subject { 3 } else { 2 } && words < 15 * foreign
    }

    fn names_fault(
        &self,
        phrases: &[&'static Phrase],
        used: &mut HashSet<&str>,
        reading: &mut Reading,
    ) {
        let is_ours = |it: &&&Phrase| it.named().any(|it| self.mechanisms.contains(&it));
        if let Some(phrase) = phrases.iter().find(is_ours) {
            reading.add(NAMED_FAULT, format!("names the fault (\"{}\")", phrase.text));
            used.extend(phrase.stems.iter().map(String::as_str));
        }
    }

    fn cites_rule(&self, comment: &Comment<'_>, phrases: &[&Phrase], reading: &mut Reading) {
        let Some(rule) = &self.issue.rule else { return };
        let own: Vec<&Token<'_>> = comment.own().filter(|token| token.text != "#").collect();
        let number = rule.number.map(|number| number.to_string());
        if own.windows(2).any(|it| it[0].stem == "rul" && Some(it[1].text) == number.as_deref()) {
            reading.add(NAMED_FAULT, "cites the rule's number");
        }
        let title = words::tokens(&rule.title);
        let told = || title.iter().chain(self.title.iter().filter(|it| !it.in_backticks));
        let topics: Vec<Topic> =
            LEXICON.phrases(told()).iter().flat_map(|it| it.topics()).collect();
        let topic = phrases.iter().find(|phrase| phrase.topics().any(|it| topics.contains(&it)));
        let mut said: BTreeSet<&str> = topic.iter().map(|phrase| phrase.text.as_str()).collect();
        // As in "Do not use `any`", which a comment may repeat without the backticks.
        let is_about_one_word = title.iter().filter(|it| it.in_backticks).count() == 1;
        let is_plain = |it: &Token<'_>| it.is_word() && !LEXICON.is_stop(it.text);
        for pair in title.windows(2).filter(|pair| pair.iter().all(is_plain)) {
            let is_same =
                |it: &[&Token<'_>]| it[0].stem == pair[0].stem && it[1].stem == pair[1].stem;
            said.extend(own.windows(2).any(is_same).then_some(pair[1].text));
        }
        for word in told().filter(|it| !topic.is_some_and(|topic| topic.stems.contains(&it.stem))) {
            let is_said = if word.in_backticks {
                let is_token = word.is_word() || words::is_operator(word.text);
                let is_clear = |it: &Token<'_>| {
                    it.in_backticks || !LEXICON.is_stop(it.text) || is_about_one_word
                };
                is_token && own.iter().any(|it| it.text == word.text && is_clear(it))
            } else {
                LEXICON.is_telling(word)
                    && own.iter().any(|it| it.stem == word.stem && !it.in_backticks)
            };
            if is_said && !said.iter().any(|known| words::stem(known) == words::stem(word.text)) {
                said.insert(word.text);
            }
        }
        if said.is_empty() {
            return;
        }
        let points = KEY_WORD + SUPPORT * (said.len().min(3) - 1) as f64;
        let is_more_than_code = said.iter().any(|word| !self.code.contains(word));
        reading.add(points, format!("uses the rule's words ({})", listed(said)));
        let is_advice =
            is_more_than_code && has(phrases, Sense::Proposes) && !has(phrases, Sense::Aside);
        if has(phrases, Sense::Cites) || is_advice {
            reading.add(SUPPORT, "is about how the code is written");
        }
    }

    /// Credits words that belong to an explanation of the issue, and returns how many there are.
    fn explains(
        &self,
        comment: &Comment<'_>,
        phrases: &[&Phrase],
        used: &HashSet<&str>,
        reading: &mut Reading,
    ) -> usize {
        let is_prose = |it: &&Token<'_>| LEXICON.is_telling(it) && !self.subjects.contains(it.text);
        // A planted violation's title and rule have been counted, and its description repeats them.
        let is_counted = |it: &Token<'_>| {
            self.issue.rule.as_ref().is_some_and(|rule| {
                rule.title.contains(it.text) || self.issue.title.contains(it.text)
            })
        };
        let told = self.title.iter().chain(&self.description).filter(is_prose);
        let told: HashSet<&str> =
            told.filter(|it| !is_counted(it)).map(|it| it.stem.as_str()).collect();
        let mut stems = used.clone();
        let mut shared = Vec::new();
        for phrase in phrases {
            let is_hint =
                self.mechanisms.iter().any(|it| phrase.senses.contains(&Sense::Hints(*it)));
            if is_hint && stems.insert(&phrase.stems[0]) {
                shared.push(phrase.text.as_str());
            }
        }
        let own = comment.own().filter(is_prose);
        let dilution = (USUAL_WORDS / own.clone().count() as f64).sqrt().min(1.0);
        shared.extend(
            own.filter(|it| told.contains(it.stem.as_str()) && stems.insert(&it.stem))
                .map(|it| it.text),
        );
        let count = shared.len();
        if count > 0 {
            let focus = if has(phrases, Sense::Aside) { 0.5 } else { 1.0 };
            let counted = (count as f64 * dilution).min(MAX_EXPLAINING_WORDS as f64) * focus;
            reading.add(EXPLAINING_WORD * counted, format!("explains it ({})", listed(shared)));
        }
        count
    }
}

fn listed<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().take(MAX_EXPLAINING_WORDS).collect::<Vec<_>>().join(", ")
}

fn has(phrases: &[&Phrase], sense: Sense) -> bool {
    phrases.iter().any(|phrase| phrase.senses.contains(&sense))
}

#[cfg(test)]
mod tests;
