//! Finds the claims that a reviewer makes wherever they could fit.
//!
//! "This condition is inverted" is right about some `if` if it is said of them all. Nothing in the
//! one comment shows that, so this looks at all that the reviewer said.

use std::collections::{BTreeSet, HashMap, HashSet};

use rayon::prelude::*;

use super::key::{Key, KeyIssue};
use super::lexicon::{LEXICON, Mechanism, Phrase};
use super::matching::{Place, Settings};
use super::words::{self, Token};
use crate::dataset::IssueKind;
use crate::review::Finding;

/// A claim is a guess if it is made of at least this many places without an issue...
const MIN_SOUND_PLACES: usize = 4;
/// ...and of this many times as many such places as places with a bug.
const SOUND_TO_FAULTY: usize = 2;
/// A comment with no more telling words than these says only what kind of fault it is.
const MAX_BARE_WORDS: usize = 5;
/// A word is part of a reviewer's templates if one in so many of its comments has it.
const TEMPLATE_WORD_RARITY: usize = 20;

/// For each guess, the number of sound places of which it is made too.
pub type Guesses<'a> = HashMap<&'a Finding, usize>;

/// What is left of a comment without the code that it names.
#[derive(PartialEq, Eq, Hash)]
enum Claim {
    Wording(BTreeSet<String>),
    /// In the words that the reviewer keeps using, with a few others filled in.
    Template(BTreeSet<String>),
    /// In a few words, whichever they are.
    Bare(Mechanism),
}

/// A comment's prose.
struct Said {
    stems: BTreeSet<String>,
    /// What it names, if it says little else.
    bare: Vec<Mechanism>,
}

fn said(message: &str) -> Said {
    let is_code = |it: &Token<'_>| {
        it.in_backticks || words::parts(it.text).len() > 1 || it.text.contains(char::is_numeric)
    };
    let mut prose = words::tokens(message);
    prose.retain(|it| it.is_word() && !is_code(it));
    let is_bare = prose.iter().filter(|it| LEXICON.is_telling(it)).count() <= MAX_BARE_WORDS;
    let named = LEXICON.phrases(&prose).into_iter().flat_map(Phrase::named).filter(|_| is_bare);
    Said { bare: named.collect(), stems: prose.iter().map(|it| it.stem.clone()).collect() }
}

/// The claims in each of one reviewer's comments.
fn claims(messages: &[&str]) -> Vec<Vec<Claim>> {
    let distinct: HashSet<&str> = messages.iter().copied().collect();
    let said: HashMap<&str, Said> = distinct.into_par_iter().map(|it| (it, said(it))).collect();
    let mut uses: HashMap<&String, usize> = HashMap::new();
    for stem in messages.iter().flat_map(|message| &said[message].stems) {
        *uses.entry(stem).or_default() += 1;
    }
    let often = MIN_SOUND_PLACES.max(messages.len() / TEMPLATE_WORD_RARITY);
    let claims = |Said { stems, bare }: &Said| {
        let usual = BTreeSet::from_iter(stems.iter().filter(|it| uses[it] >= often).cloned());
        let template = (3 * usual.len() >= 2 * stems.len()).then_some(Claim::Template(usual));
        let bare = bare.iter().copied().map(Claim::Bare);
        bare.chain(template).chain([Claim::Wording(stems.clone())]).collect()
    };
    messages.par_iter().map(|message| claims(&said[message])).collect()
}

pub fn find<'a>(key: &Key<'_>, by_case: &[Vec<&'a Finding>], settings: Settings) -> Guesses<'a> {
    let mut by_reviewer: HashMap<&str, Vec<(&Finding, bool)>> = HashMap::new();
    for (case, findings) in key.cases.iter().zip(by_case) {
        for finding in findings.iter().filter(|it| it.start_line.is_some()) {
            // An issue without lines may be anywhere, so no place in its case is known to be sound.
            let is_here = |it: &&KeyIssue| settings.place(finding, it) >= Place::Anywhere;
            let kind = case.issues.iter().filter(is_here).map(KeyIssue::kind).min();
            if kind == Some(IssueKind::Violation) {
                continue;
            }
            let is_at_bug = kind.is_some();
            by_reviewer.entry(&finding.reviewer).or_default().push((finding, is_at_bug));
        }
    }
    by_reviewer.values().flat_map(|own| guesses(own)).collect()
}

/// Among one reviewer's findings, each with whether it is at a bug.
fn guesses<'a>(findings: &[(&'a Finding, bool)]) -> Guesses<'a> {
    let claims = claims(&Vec::from_iter(findings.iter().map(|it| it.0.message.as_str())));
    let mut places: HashMap<&Claim, [HashSet<_>; 2]> = HashMap::new();
    for (&(finding, is_at_bug), claims) in findings.iter().zip(&claims) {
        for claim in claims {
            let place = (&finding.case, &finding.file, finding.start_line);
            places.entry(claim).or_default()[usize::from(is_at_bug)].insert(place);
        }
    }
    let sound_places = |claim| {
        let [sound, faulty] = places[claim].each_ref().map(HashSet::len);
        (sound >= MIN_SOUND_PLACES.max(SOUND_TO_FAULTY * faulty)).then_some(sound)
    };
    let at_bugs = findings.iter().zip(&claims).filter(|((_, is_at_bug), _)| *is_at_bug);
    at_bugs
        .filter_map(|(it, claims)| Some((it.0, claims.iter().filter_map(sound_places).max()?)))
        .collect()
}
