//! Rules that are one project's own, which no template could spell out beforehand.
//!
//! Each module has one form of [`Convention`]: it learns it from the code, checks a file against
//! it, and departs from it without a change in behaviour. A convention is plain data, and checks a
//! file on its own. Planting asks the project whether the PR's own commit still bears it out.

mod copying;
mod documentation;
mod enums;
mod facade;
mod family;
mod helpers;
mod imports;
mod inlining;
mod messages;
mod reuse;
mod shorthand;
mod written;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::checker::{Checked, Checker, Side};
use super::prose::Sentence;
use super::rule::{Basis, Citation, Evidence, Ignored, Kind, Rule, Scope, Tally};
use super::tree::Tree;
use crate::analysis::{Change, ChangedSource, Context};
use crate::dataset::{self, Location};
use crate::edit::{Edit, Splice};
use crate::syntax::pattern::{Captured, Match};
use crate::syntax::{Node, Role, SourceFile};

/// The capture of a match that may be chance, as a `3` beside `MAX_TRIES = 3` may. It confirms a
/// planted violation, and is never held against a PR.
const DOUBTFUL: &str = "DOUBTFUL";
/// How many of a file's places for one violation are examined, as each may take a search of the file.
const MAX_SITES: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Convention {
    Reuse(reuse::Reuse),
    Enums(enums::Enums),
    Documented(documentation::Documented),
    Facades(facade::Facades),
    Wording(messages::Wording),
    Family(family::Family),
    Ban(written::Ban),
}

/// One of a PR's files, in which to depart from a convention.
pub struct Target<'a> {
    pub cx: Context<'a>,
    pub source: &'a ChangedSource,
    pub change: &'a Change,
    /// Shared by the PR's files.
    pub other_files: &'a OnceCell<Vec<(String, String)>>,
}

/// An edit that breaks a convention.
pub struct Departure {
    pub splices: Vec<Splice>,
    pub other_edits: Vec<Edit>,
    /// The place in the merged file, with the captures that word the violation.
    pub found: Match,
    pub evidence: Vec<dataset::Evidence>,
}

impl Convention {
    pub fn find(&self, side: Side, file: &SourceFile) -> Vec<Match> {
        match self {
            Self::Reuse(it) => it.find(side, file),
            Self::Enums(it) => it.find(side, file),
            Self::Documented(it) => it.find(side, file),
            Self::Facades(it) => it.find(side, file),
            Self::Wording(it) => it.find(side, file),
            Self::Family(it) => it.find(side, file),
            Self::Ban(it) => it.find(side, file),
        }
    }

    pub fn departures(&self, target: &Target<'_>) -> Vec<Departure> {
        match self {
            Self::Reuse(it) => it.departures(target),
            Self::Enums(it) => it.departures(target),
            Self::Documented(it) => it.departures(target),
            Self::Facades(it) => it.departures(target),
            Self::Wording(it) => it.departures(target),
            Self::Family(it) => it.departures(target),
            Self::Ban(it) => it.departures(target),
        }
    }

    pub fn can_be_planted(&self) -> bool {
        !matches!(self, Self::Ban(ban) if !ban.can_be_planted())
    }
}

impl<'a> Target<'a> {
    fn adds(&self, node: Node<'_>) -> bool {
        self.source.added.covers(node.lines())
    }

    /// The path and text of each file that the PR changes and that is no runtime source: its tests,
    /// snapshots and docs.
    fn other_files(&self) -> &'a [(String, String)] {
        self.other_files.get_or_init(|| {
            let others =
                self.change.files.iter().filter(|it| self.change.source(&it.path).is_none());
            others
                .filter_map(|it| Some((it.path.clone(), self.cx.project.text(it.new_blob?)?)))
                .collect()
        })
    }
}

impl Departure {
    pub fn new(splices: Vec<Splice>, found: Match) -> Self {
        Self { splices, other_edits: Vec::new(), found, evidence: Vec::new() }
    }

    fn citing(mut self, node: Node<'_>, note: String) -> Self {
        let at = Location::new(node.file().path(), node.header());
        self.evidence.push(dataset::Evidence { at, note });
        self
    }
}

impl Match {
    fn at(range: Range<usize>) -> Self {
        Self { range, captures: BTreeMap::new() }
    }

    fn with(mut self, name: &str, text: &str) -> Self {
        self.captures.insert(name.to_owned(), Captured { text: text.to_owned(), range: None });
        self
    }

    fn doubtful_if(self, is_doubtful: bool) -> Self {
        if is_doubtful { self.with(DOUBTFUL, "") } else { self }
    }

    pub(super) fn is_doubtful(&self) -> bool {
        self.captures.contains_key(DOUBTFUL)
    }
}

/// The source of one language, and what the repository's guides say.
pub struct Corpus<'a> {
    pub language: &'a str,
    pub files: Vec<&'a SourceFile>,
    pub sentences: Vec<&'a Sentence>,
    pub tree: &'a Tree<'a>,
}

/// What a rule says to its reader.
struct Text {
    title: String,
    objective: String,
    success: String,
    failure: String,
    /// The title of an issue, which may use captures.
    finding: String,
}

/// How the code keeps a convention, and where it can be seen to.
#[derive(Default)]
struct Measured {
    tally: Tally,
    example: Option<Citation>,
}

impl Corpus<'_> {
    pub fn learn(&self, ignored: &mut Vec<Ignored>) -> Vec<Rule> {
        let shorthands = reuse::unique_shorthands(self);
        let mut rules = written::learn(self, &shorthands, ignored);
        let written: BTreeSet<&str> = rules.iter().filter_map(written::preferred).collect();
        let unwritten = shorthands.iter().filter(|it| !written.contains(it.name.as_str()));
        let reused = reuse::learn(self, &unwritten.collect::<Vec<_>>());
        rules.extend(reused);
        for learn in
            [enums::learn, facade::learn, documentation::learn, family::learn, messages::learn]
        {
            rules.extend(learn(self));
        }
        rules
    }

    /// Whatever `see` finds in each file, in the order of the files.
    fn gather<'s, T: Send>(&'s self, see: impl Fn(&'s SourceFile) -> Vec<T> + Sync) -> Vec<T> {
        self.files.par_iter().flat_map_iter(|file| see(file)).collect()
    }

    fn measure(&self, convention: &Convention, scope: &Scope) -> Measured {
        let sites = self.gather(|file| {
            let checked = Checked::new(file);
            let sides = [Side::Complies, Side::Violates].into_iter();
            let on = |side| {
                let mut found = checked.sites_of(convention, side);
                found.retain(|it| !it.is_doubtful());
                found.into_iter().map(move |it| (side, file, it.range.start))
            };
            sides.filter(|_| scope.contains(file.path())).flat_map(on).collect()
        });
        let complying: Vec<_> = sites.iter().filter(|(side, ..)| *side == Side::Complies).collect();
        let by_file = complying.chunk_by(|a, b| a.1.path() == b.1.path());
        let example = by_file.max_by_key(|sites| sites.len()).map(|sites| sites[0]);
        Measured {
            tally: sites.iter().map(|(side, ..)| Tally::of(*side, 1)).sum(),
            example: example.map(|&(_, file, at)| citation(file, at)),
        }
    }

    fn rule(&self, name: &str, kind: Kind, text: Text, it: Convention, seen: Measured) -> Rule {
        let written = self.sentences.iter().filter(|sentence| {
            let is_named = |code: &&str| text.title.contains(&format!("`{code}`"));
            sentence.is_directive() && sentence.quoted_code().iter().any(is_named)
        });
        let sources = written.take(1).map(|it| it.citation.clone()).chain(seen.example).collect();
        Rule {
            id: format!("{}/{name}", self.language),
            title: text.title,
            objective: text.objective,
            success_criteria: text.success,
            failure_criteria: text.failure,
            kind,
            language: Some(self.language.to_owned()),
            scope: Scope::default(),
            evidence: Evidence { measured: Some(seen.tally), sources, ..Evidence::default() },
            checker: Some(Checker {
                finding: text.finding,
                convention: Some(it),
                ..Checker::default()
            }),
            other_checkers: BTreeMap::new(),
        }
    }
}

fn citation(file: &SourceFile, byte: usize) -> Citation {
    let line = file.text().line_of(byte);
    let quote = file.text().line(line).trim().to_owned();
    Citation { basis: Basis::Code, file_path: file.path().to_owned(), line, quote }
}

/// Names as code, joined for a sentence: "`a`, `b` and `c`".
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>, last_joint: &str) -> String {
    let names: Vec<String> = names.into_iter().map(|it| format!("`{}`", it.as_ref())).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {last_joint} {last}", rest.join(", "))
        }
        _ => names.concat(),
    }
}

/// The tokens of a file that spell a word.
fn tokens<'a>(file: &'a SourceFile, word: &str) -> Vec<Node<'a>> {
    file.spelling(word)
}

/// The decorators or attributes on the lines above an item, the nearest first.
fn decorators(item: Node<'_>) -> Vec<Node<'_>> {
    let above = (1..item.lines().start).rev().map_while(|line| {
        item.file().first_node_on(line)?.and_ancestors().find(|it| it.is(Role::Decorator))
    });
    let mut decorators: Vec<_> = above.collect();
    decorators.dedup();
    decorators
}
