//! Finds the claims that a reviewer makes wherever they could fit.
//!
//! "This condition is inverted" is right about some `if` if it is said of them all. Nothing in the
//! one comment shows that, so this looks at all that the reviewer said.

use std::collections::{BTreeSet, HashMap, HashSet};

use rayon::prelude::*;

use super::key::Key;
use super::lexicon::{LEXICON, Mechanism, Phrase};
use super::matching::{Place, Settings};
use super::words::{self, Token};
use crate::review::Finding;

/// A claim is a guess if it is made of at least this many places without a bug...
const MIN_SOUND_PLACES: usize = 4;
/// ...and of this many times as many such places as places with one.
const SOUND_TO_FAULTY: usize = 2;
/// A comment with no more telling words than these says only what kind of fault it is.
const MAX_BARE_WORDS: usize = 5;

/// For each guess, the number of sound places of which it is made too.
pub type Guesses<'a> = HashMap<&'a Finding, usize>;

/// What is left of a comment without the code that it names.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Claim {
    Wording(BTreeSet<String>),
    /// In a few words, whichever they are.
    Bare(Mechanism),
}

fn claims(message: &str) -> Vec<Claim> {
    let is_code = |it: &Token<'_>| {
        it.in_backticks || words::parts(it.text).len() > 1 || it.text.contains(char::is_numeric)
    };
    let mut prose = words::tokens(message);
    prose.retain(|it| it.is_word() && !is_code(it));
    let is_bare = prose.iter().filter(|it| LEXICON.is_telling(it)).count() <= MAX_BARE_WORDS;
    let named = LEXICON.phrases(&prose).into_iter().flat_map(Phrase::named).filter(|_| is_bare);
    let mut claims: Vec<Claim> = named.map(Claim::Bare).collect();
    claims.push(Claim::Wording(prose.into_iter().map(|it| it.stem).collect()));
    claims
}

pub fn find<'a>(key: &Key<'_>, by_case: &[Vec<&'a Finding>], settings: Settings) -> Guesses<'a> {
    let placed = by_case.iter().enumerate().flat_map(|(case, findings)| {
        findings.iter().filter(|it| it.start_line.is_some()).map(move |it| (case, *it))
    });
    let placed: Vec<(usize, &Finding)> = placed.collect();
    let messages: HashSet<&str> = placed.iter().map(|it| it.1.message.as_str()).collect();
    let claims: HashMap<&str, _> = messages.into_par_iter().map(|it| (it, claims(it))).collect();

    let mut places: HashMap<_, [HashSet<_>; 2]> = HashMap::new();
    let mut at_bugs = Vec::new();
    for (case, finding) in placed {
        let bugs = key.cases[case].issues.iter().filter(|it| !it.is_violation);
        let place = bugs.map(|bug| settings.place(finding, bug)).max();
        // A bug without lines may be anywhere, so no place in its case is known to be sound.
        let is_at_bug = place >= Some(Place::Anywhere);
        at_bugs.extend(is_at_bug.then_some(finding));
        for claim in &claims[finding.message.as_str()] {
            let sides = places.entry((&finding.reviewer, claim)).or_default();
            sides[usize::from(is_at_bug)].insert((case, &finding.file, finding.start_line));
        }
    }
    let guess = |finding: &'a Finding| {
        let counts = claims[finding.message.as_str()].iter().filter_map(|claim| {
            let [sound, faulty] = places[&(&finding.reviewer, claim)].each_ref().map(HashSet::len);
            (sound >= MIN_SOUND_PLACES.max(SOUND_TO_FAULTY * faulty)).then_some(sound)
        });
        Some((finding, counts.max()?))
    };
    at_bugs.into_iter().filter_map(guess).collect()
}
