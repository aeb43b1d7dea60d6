//! How alike two texts are: the cosine of their weighted terms.
//!
//! The weights are fixed rather than learned from the findings at hand, so that a reviewer's score
//! does not depend on who else is scored.

use std::collections::BTreeMap;

use super::lexicon::{LEXICON, Mechanism};
use super::words::{self, Token};

const GENERIC_WORD: f64 = 0.4;
/// Two comments that share a name are about one place, which need not mean one fault.
const NAME: f64 = 0.6;
const PART_OF_A_NAME: f64 = 0.55;
const MECHANISM: f64 = 0.7;

/// How alike two comments read, from 0 to 1.
pub fn likeness(one: &str, other: &str) -> f64 {
    Terms::of(&words::tokens(one)).likeness(&Terms::of(&words::tokens(other)))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Stem(String),
    /// A name of several words, without its case and underscores.
    Name(String),
    Mechanism(Mechanism),
}

pub struct Terms {
    weights: BTreeMap<Term, f64>,
    length: f64,
}

impl Terms {
    pub fn of(tokens: &[Token<'_>]) -> Self {
        let mut weights = BTreeMap::new();
        let mut add = |term, weight: f64| {
            let known = weights.entry(term).or_insert(weight);
            *known = weight.max(*known);
        };
        for token in tokens.iter().filter(|token| token.is_word()) {
            let parts = words::parts(token.text);
            if parts.len() > 1 {
                add(Term::Name(parts.concat().to_lowercase()), NAME);
            }
            let weight = if parts.len() > 1 { PART_OF_A_NAME } else { 1.0 };
            for stem in parts.iter().filter(|it| !LEXICON.is_stop(it)).map(|it| words::stem(it)) {
                let weight = if LEXICON.is_generic(&stem) { GENERIC_WORD } else { weight };
                add(Term::Stem(stem), weight);
            }
        }
        for mechanism in LEXICON.phrases(tokens).iter().flat_map(|phrase| phrase.named()) {
            add(Term::Mechanism(mechanism), MECHANISM);
        }
        let length = weights.values().map(|weight| weight * weight).sum::<f64>().sqrt();
        Self { weights, length }
    }

    /// From 0 to 1. Texts that share only generic words are not alike at all.
    pub fn likeness(&self, other: &Self) -> f64 {
        let (mut product, mut is_specific) = (0.0, false);
        for (term, weight) in &self.weights {
            if let Some(other) = other.weights.get(term) {
                product += weight * other;
                is_specific |= *weight > GENERIC_WORD;
            }
        }
        if is_specific { product / (self.length * other.length) } else { 0.0 }
    }
}
