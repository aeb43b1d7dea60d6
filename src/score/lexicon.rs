//! `lexicon.toml`, ready for looking words and phrases up.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::words::{self, Token};
pub use crate::inject::Mechanism;

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::load);

/// Stems that a phrase may skip, so that "not being closed" is "not closed".
const FILLERS: [&str; 9] = ["a", "an", "the", "be", "being", "been", "get", "proper", "ever"];

/// The most words for which `…` in a phrase stands.
const MAX_GAP: usize = 5;

/// Words for one thing that rules are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Topic(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    Names(Mechanism),
    Hints(Mechanism),
    Topic(Topic),
    Proposes,
    Cites,
    Asserts,
    Aside,
    Untested,
    Contrasts,
    Lacks,
    IsGone,
    Fails,
    Orders,
}

#[derive(Debug)]
pub struct Phrase {
    pub text: String,
    pub stems: Vec<String>,
    pub senses: Vec<Sense>,
}

impl Phrase {
    pub fn named(&self) -> impl Iterator<Item = Mechanism> {
        self.senses.iter().filter_map(|sense| match sense {
            Sense::Names(mechanism) => Some(*mechanism),
            _ => None,
        })
    }

    pub fn topics(&self) -> impl Iterator<Item = Topic> {
        self.senses.iter().filter_map(|sense| match sense {
            Sense::Topic(topic) => Some(*topic),
            _ => None,
        })
    }
}

#[derive(Default)]
pub struct Lexicon {
    stop: HashSet<String>,
    generic: HashSet<String>,
    /// By their first stem.
    phrases: HashMap<String, Vec<Phrase>>,
    /// By the stem of a word that their fixes add.
    mended_by: HashMap<String, Vec<Mechanism>>,
}

#[derive(Deserialize)]
struct File {
    stop: String,
    generic: String,
    proposing: String,
    citing: String,
    asserting: String,
    asides: String,
    untested: String,
    contrasting: String,
    lacking: String,
    gone: String,
    failing: String,
    ordering: String,
    mechanisms: BTreeMap<Mechanism, MechanismEntry>,
    rules: RulesEntry,
}

#[derive(Deserialize)]
struct MechanismEntry {
    names: String,
    hints: String,
    #[serde(default)]
    code: String,
}

#[derive(Deserialize)]
struct RulesEntry {
    synonyms: Vec<String>,
}

impl Lexicon {
    fn load() -> Self {
        let file: File =
            toml::from_str(include_str!("lexicon.toml")).expect("the lexicon is valid");
        let mut lexicon = Self {
            stop: file.stop.split_whitespace().map(str::to_owned).collect(),
            generic: file.generic.split_whitespace().map(words::stem).collect(),
            ..Self::default()
        };
        lexicon.add(&file.proposing, Sense::Proposes);
        lexicon.add(&file.citing, Sense::Cites);
        lexicon.add(&file.asserting, Sense::Asserts);
        lexicon.add(&file.asides, Sense::Aside);
        lexicon.add(&file.untested, Sense::Aside);
        lexicon.add(&file.untested, Sense::Untested);
        lexicon.add(&file.contrasting, Sense::Contrasts);
        lexicon.add(&file.lacking, Sense::Lacks);
        lexicon.add(&file.gone, Sense::IsGone);
        lexicon.add(&file.failing, Sense::Fails);
        lexicon.add(&file.ordering, Sense::Orders);
        for (&mechanism, entry) in &file.mechanisms {
            for stem in entry.code.split_whitespace().map(words::stem) {
                lexicon.mended_by.entry(stem).or_default().push(mechanism);
            }
            lexicon.add(&entry.names, Sense::Names(mechanism));
            lexicon.add(&entry.hints, Sense::Hints(mechanism));
        }
        for (synonyms, topic) in file.rules.synonyms.iter().zip((0..).map(Topic)) {
            lexicon.add(synonyms, Sense::Topic(topic));
        }
        lexicon
    }

    fn add(&mut self, phrases: &str, sense: Sense) {
        for text in phrases.split(',').map(str::trim) {
            let stems = text.split_whitespace().map(words::stem);
            let stems: Vec<String> = stems.filter(|it| !FILLERS.contains(&it.as_str())).collect();
            let alike = self.phrases.entry(stems[0].clone()).or_default();
            match alike.iter_mut().find(|phrase| phrase.stems == stems) {
                Some(phrase) => phrase.senses.push(sense),
                None => alike.push(Phrase { text: text.to_owned(), stems, senses: vec![sense] }),
            }
        }
    }

    pub fn is_stop(&self, word: &str) -> bool {
        self.stop.contains(word) || self.stop.contains(&word.to_lowercase())
    }

    pub fn is_generic(&self, stem: &str) -> bool {
        self.generic.contains(stem)
    }

    /// Whether the token is a word that could tell one comment from another.
    pub fn is_telling(&self, token: &Token<'_>) -> bool {
        token.is_word() && !self.is_generic(&token.stem) && !self.is_stop(token.text)
    }

    /// The ways of going wrong that are mended by adding code with this word.
    pub fn mended_by(&self, stem: &str) -> &[Mechanism] {
        self.mended_by.get(stem).map_or(&[], Vec::as_slice)
    }

    /// The known phrases among these tokens, each once.
    pub fn phrases<'t>(&self, tokens: impl IntoIterator<Item = &'t Token<'t>>) -> Vec<&Phrase> {
        let stems = tokens.into_iter().map(|token| token.stem.as_str());
        let stems: Vec<&str> = stems.filter(|it| !it.is_empty() && !FILLERS.contains(it)).collect();
        let mut found: Vec<&Phrase> = Vec::new();
        for (at, first) in stems.iter().enumerate() {
            for phrase in self.phrases.get(*first).into_iter().flatten() {
                let is_here = starts_with(&stems[at..], &phrase.stems);
                if is_here && !found.iter().any(|known| std::ptr::eq(*known, phrase)) {
                    found.push(phrase);
                }
            }
        }
        found
    }
}

fn starts_with(stems: &[&str], phrase: &[String]) -> bool {
    match phrase {
        [] => true,
        [gap, rest @ ..] if gap == "…" => {
            (0..=stems.len().min(MAX_GAP)).any(|skipped| starts_with(&stems[skipped..], rest))
        }
        [first, rest @ ..] => {
            stems.first() == Some(&first.as_str()) && starts_with(&stems[1..], rest)
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_mechanism_has_words() {
        let phrases = LEXICON.phrases.values().flatten();
        let named: BTreeSet<Mechanism> = phrases.flat_map(Phrase::named).collect();
        assert_eq!(Vec::from_iter(named), <Mechanism as strum::VariantArray>::VARIANTS);
    }

    #[test]
    fn no_word_that_fits_any_comment_is_evidence() {
        let is_evidence =
            |it: &Sense| matches!(it, Sense::Names(_) | Sense::Hints(_) | Sense::Topic(_));
        for phrase in
            LEXICON.phrases.values().flatten().filter(|it| it.senses.iter().any(is_evidence))
        {
            assert!(!matches!(&phrase.stems[..], [only] if LEXICON.is_generic(only)), "{phrase:?}");
        }
    }

    #[test]
    fn phrases_match_across_inflections_and_fillers() {
        let tokens = words::tokens("The handle isn't being closed");
        assert!(LEXICON.phrases(&tokens).iter().any(|phrase| phrase.text == "not closed"));
    }
}
