//! The words of a text that could tie a finding to a commit, and how much each one tells.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use anyhow::Result;

use crate::git::Repo;
use crate::score::{parts, stem};
use crate::select::History;

/// Enough messages to tell a project's everyday words.
const MOST_MESSAGES: usize = 3000;
const OPENING_BYTES: usize = 300;
/// In a short history, a word that was used once is still rare.
const UNSEEN_MESSAGES: f64 = 100.0;
/// The logarithm of the number of messages in which a word occurs once to count as wholly rare.
const WHOLLY_RARE: f64 = 5.0;

/// What any comment, any commit message or any code may say.
const EMPTY_WORDS: &str = "\
about add added adds after again all already also although always an and another any anything \
are as assert at authored be because been before being both bug but by call called caller calls \
can cannot case check co code com const could def did do does doesn don each eg either else end \
ends even ever every expect feat fix fixed fixes fn for from func function get gets github give \
gives go goes had has have here how however http https if in instead into is isn issue it its \
itself just let like line make makes may mean means might more most much must mut need needs \
never new no nor not nothing now of off on once one only or other others otherwise our out over \
own pub pull rather result same see self should since so some still such test testing tests than \
that the their them then there therefore these they this those though through to too two under \
unless unlike until up us use used user uses using value values var very via was way we were \
what whatever when whenever where whereas whether which while who whose why will with within \
without won would www yet you your";

/// The stems of a text's words and of the parts of its names, each with one spelling.
#[derive(Default)]
pub struct Terms(BTreeMap<String, String>);

impl Terms {
    pub fn of(text: &str) -> Self {
        static EMPTY: LazyLock<HashSet<&str>> = LazyLock::new(|| EMPTY_WORDS.split(' ').collect());
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let words = words.flat_map(parts).map(str::to_lowercase);
        let telling =
            words.filter(|it| (it.len() > 1 || it == "0") && !EMPTY.contains(it.as_str()));
        Self(telling.map(|word| (stem(&word), word)).collect())
    }

    pub fn has(&self, stem: &str) -> bool {
        self.0.contains_key(stem)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Each stem with its spelling.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(stem, word)| (stem.as_str(), word.as_str()))
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.retain(|stem, _| !other.has(stem));
        self
    }

    pub fn with(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// The share of all their terms that both have.
    pub fn overlap(&self, other: &Self) -> f64 {
        let both = self.iter().filter(|(stem, _)| other.has(stem)).count();
        both as f64 / (self.count() + other.count() - both).max(1) as f64
    }
}

/// How unusual each term is in one project's commit messages.
#[derive(Default)]
pub struct Rarity {
    messages: usize,
    uses: HashMap<String, usize>,
}

impl Rarity {
    pub fn of(repo: &Repo, history: &History) -> Result<Self> {
        let mut rarity = Self::default();
        for step in history.steps().iter().rev().take(MOST_MESSAGES) {
            let message = repo.commit(step.id)?.map(|commit| commit.message).unwrap_or_default();
            for stem in
                Terms::of(&message[..message.floor_char_boundary(OPENING_BYTES)]).0.into_keys()
            {
                *rarity.uses.entry(stem).or_default() += 1;
            }
            rarity.messages += 1;
        }
        Ok(rarity)
    }

    /// From 0, for a term of every message, to 1.
    pub fn of_term(&self, stem: &str) -> f64 {
        let uses = self.uses.get(stem).copied().unwrap_or(0) + 1;
        (((self.messages as f64 + UNSEEN_MESSAGES) / uses as f64).ln() / WHOLLY_RARE)
            .clamp(0.0, 1.0)
    }
}
