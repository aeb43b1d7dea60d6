//! Use the project's constants, helpers and type aliases, rather than writing out what they stand for.
//!
//! Those that other files share are listed by name. Those that a file defines for itself come and
//! go with each PR, so one rule covers them all, and they are read from the file under check.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::shorthand::{Definition, Shorthand, Sort};
use super::{Convention, Corpus, Departure, Target, Text, inlining, listed};
use crate::analysis::words;
use crate::rules::checker::{Checked, Side};
use crate::rules::rule::{Kind, Rule, Scope, Tally};
use crate::rules::scoping::LEARNED;
use crate::syntax::pattern::Match;
use crate::syntax::{Node, Part, Role, SourceFile};

/// How many names one rule holds, and how many of them its text gives.
const MAX_NAMES: usize = 200;
const MAX_SHOWN: usize = 10;
/// How many of the most used names are sought written out, which is the dear side.
const MAX_MEASURED: usize = 1_000;
/// How many files get a rule of their own, for each sort. The others share one.
const MAX_HOMES: usize = 2;
/// How many names and uses make a file worth that.
const HOME_NAMES: usize = 3;
const HOME_USES: u32 = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Reuse {
    Shared(Vec<Shorthand>),
    InTheSameFile(Sort),
}

impl Reuse {
    pub fn find(&self, side: Side, file: &SourceFile) -> Vec<Match> {
        let sites = |it: &Shorthand| sites(it, side, file);
        match self {
            Self::Shared(all) => mentioned(all, side, file).flat_map(sites).collect(),
            Self::InTheSameFile(sort) => {
                own_definitions(file, *sort).iter().flat_map(|it| sites(&it.shorthand)).collect()
            }
        }
    }

    pub fn departures(&self, target: &Target<'_>) -> Vec<Departure> {
        let file = target.cx.file;
        match self {
            Self::Shared(all) => {
                mentioned(all, Side::Complies, file).flat_map(|it| departures(it, target)).collect()
            }
            Self::InTheSameFile(sort) => (own_definitions(file, *sort).iter())
                .flat_map(|it| inlining::departures(target, it))
                .collect(),
        }
    }
}

/// The shorthands of other files that this one may use, or may spell out.
fn mentioned<'a>(
    all: &'a [Shorthand],
    side: Side,
    file: &'a SourceFile,
) -> impl Iterator<Item = &'a Shorthand> {
    all.iter().filter(move |it| {
        it.home != file.path() && file.places_of(telltale(it, side)).next().is_some()
    })
}

/// A word that every site on that side holds.
fn telltale(shorthand: &Shorthand, side: Side) -> &str {
    if side == Side::Complies { &shorthand.name } else { shorthand.anchor() }
}

/// Writes out a shorthand of another file, if the PR's commit defines it as the rule has it.
pub fn departures(shorthand: &Shorthand, target: &Target<'_>) -> Vec<Departure> {
    let is_used = shorthand.uses(target.cx.file).into_iter().any(|token| target.adds(token));
    let home = is_used.then(|| target.cx.project.source(&shorthand.home)).flatten();
    let definitions = home.map(Definition::all_in).unwrap_or_default();
    let same = definitions.iter().filter(|it| it.shorthand == *shorthand);
    same.flat_map(|definition| inlining::departures(target, definition)).collect()
}

fn own_definitions(file: &SourceFile, sort: Sort) -> Vec<Definition<'_>> {
    let mut definitions = Definition::all_in(file);
    definitions.retain(|it| it.shorthand.sort == sort);
    definitions
}

fn sites(shorthand: &Shorthand, side: Side, file: &SourceFile) -> Vec<Match> {
    let nodes = match side {
        Side::Complies => shorthand.uses(file),
        Side::Violates => shorthand.spellings(file),
    };
    // A file that does not know the name may be older than it.
    let is_doubtful = || shorthand.is_commonplace() || !file.source().contains(&shorthand.name);
    let site = |node: Node<'_>| {
        // A definition by the same name may be the first, which has moved since.
        let may_be_original = || is_a_twin(shorthand, node) || shorthand.is_copy(node);
        shorthand
            .site(node.range(), node.text())
            .doubtful_if(is_doubtful() || side == Side::Violates && may_be_original())
    };
    nodes.into_iter().map(site).collect()
}

/// Whether the code is all of another function, as two types may well have alike methods.
fn is_a_twin(helper: &Shorthand, last: Node<'_>) -> bool {
    let statements = last.function().map(|it| it.body(Part::Body)).unwrap_or_default();
    let count = statements.iter().filter(|it| !it.effect().is_docstring()).count();
    helper.sort == Sort::Helper && count == helper.steps.len() + 1
}

/// The shorthands that other files can use, and whose names nothing else has.
pub fn unique_shorthands(corpus: &Corpus<'_>) -> Vec<Shorthand> {
    let mut definers: HashMap<&str, usize> = HashMap::new();
    let names = corpus.gather(|file| {
        let items = file.root().having(&[Role::Declare, Role::Alias, Role::Function, Role::Class]);
        let outer = items.filter(|it| it.enclosing(Role::Function).is_none());
        let names = outer.filter_map(|it| it.part(Part::Name).or(it.part(Part::Target)));
        let mut names: Vec<Node<'_>> = names.collect();
        names.dedup();
        names.into_iter().map(Node::text).collect()
    });
    names.into_iter().for_each(|name| *definers.entry(name).or_default() += 1);
    corpus.gather(|file| {
        let free = Definition::all_in(file).into_iter();
        // A method's short name may well be some library's too.
        let free = free.filter(|it| !it.is_method() || words::split(&it.shorthand.name).len() > 1);
        free.filter(Definition::is_offered)
            .map(|it| it.shorthand)
            .filter(|it| definers.get(it.name.as_str()) == Some(&1))
            .collect()
    })
}

pub fn learn(corpus: &Corpus<'_>, shorthands: &[&Shorthand]) -> Vec<Rule> {
    let mut kept = Vec::from_iter(shorthands.iter().map(|it| (*it, Tally::default())));
    add_sites(corpus, &mut kept, Side::Complies);
    kept.retain(|(_, tally)| tally.complying > 0);
    kept.sort_by_key(|(_, tally)| Reverse(tally.complying));
    kept.truncate(MAX_MEASURED);
    add_sites(corpus, &mut kept, Side::Violates);
    kept.retain(|(_, tally)| tally.reaches(LEARNED.percent));
    let mut spelled = BTreeSet::new();
    kept.retain(|(it, _)| spelled.insert((&it.spelled, &it.steps)));
    let mut rules = Vec::new();
    for sort in [Sort::Helper, Sort::Constant, Sort::Alias] {
        let of_sort: Vec<_> = kept.iter().copied().filter(|(it, _)| it.sort == sort).collect();
        let homes = main_homes(&of_sort);
        for home in homes.iter().copied().map(Some).chain([None]) {
            let belongs = |it: &&Shorthand| homes.iter().copied().find(|at| *at == it.home) == home;
            let members = of_sort.iter().map(|(it, _)| *it).filter(belongs).take(MAX_NAMES);
            let members: Vec<Shorthand> = members.cloned().collect();
            if !members.is_empty() {
                let name = home.map_or("shared".to_owned(), |home| home.replace('/', "."));
                let text = shared_text(sort, &members);
                rules.extend(measured(corpus, sort, &name, text, Reuse::Shared(members)));
            }
        }
        rules.extend(measured(
            corpus,
            sort,
            "same-file",
            own_text(sort),
            Reuse::InTheSameFile(sort),
        ));
    }
    rules
}

fn measured(corpus: &Corpus<'_>, sort: Sort, name: &str, text: Text, reuse: Reuse) -> Option<Rule> {
    let convention = Convention::Reuse(reuse);
    let seen = corpus.measure(&convention, &Scope::default());
    let name = format!("{}/{name}", Words::of(sort).many.trim_start_matches("type "));
    LEARNED.is_met(seen.tally).then(|| corpus.rule(&name, Kind::Reuse, text, convention, seen))
}

/// Adds to each shorthand's tally its uses, or its spellings, outside its own file.
fn add_sites(corpus: &Corpus<'_>, tallies: &mut [(&Shorthand, Tally)], side: Side) {
    let mut by_word: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, (it, _)) in tallies.iter().enumerate() {
        by_word.entry(telltale(it, side)).or_default().push(index);
    }
    let counts = corpus.gather(|file| {
        let checked = Checked::new(file);
        let count = |&index: &usize| {
            let found = checked.binding(sites(tallies[index].0, side, file));
            (index, Tally::of(side, found.len() as u32))
        };
        let asked =
            BTreeSet::from_iter(file.words().filter_map(|(it, _)| by_word.get(it)).flatten());
        asked.into_iter().filter(|&&it| tallies[it].0.home != file.path()).map(count).collect()
    });
    for (index, tally) in counts {
        tallies[index].1 = [tallies[index].1, tally].into_iter().sum();
    }
}

fn main_homes<'a>(kept: &[(&'a Shorthand, Tally)]) -> Vec<&'a str> {
    let mut homes: BTreeMap<&str, (usize, u32)> = BTreeMap::new();
    for (shorthand, tally) in kept {
        let (names, uses) = homes.entry(&shorthand.home).or_default();
        (*names, *uses) = (*names + 1, *uses + tally.complying);
    }
    homes.retain(|_, (names, uses)| *names >= HOME_NAMES && *uses >= HOME_USES);
    let mut ranked: Vec<_> = homes.into_iter().collect();
    ranked.sort_by_key(|(_, (_, uses))| Reverse(*uses));
    ranked.into_iter().take(MAX_HOMES).map(|(home, _)| home).collect()
}

struct Words {
    one: &'static str,
    many: &'static str,
    content: &'static str,
    reason: &'static str,
}

impl Words {
    fn of(sort: Sort) -> Self {
        let (one, many, content, reason) = match sort {
            Sort::Helper => (
                "helper",
                "helpers",
                "body",
                "A copy of a helper's logic misses every later fix to it.",
            ),
            Sort::Constant => (
                "constant",
                "constants",
                "value",
                "A repeated value hides what it means, and drifts when the constant changes.",
            ),
            Sort::Alias => (
                "type alias",
                "type aliases",
                "type",
                "A type that is spelled out drifts when its alias changes.",
            ),
        };
        Self { one, many, content, reason }
    }

    fn finding(&self) -> String {
        format!("$CODE repeats the {} of the {} `$NAME`", self.content, self.one)
    }
}

fn shared_text(sort: Sort, members: &[Shorthand]) -> Text {
    let words = Words::of(sort);
    let Words { many, content, reason, .. } = words;
    let mut homes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    members.iter().take(MAX_SHOWN).for_each(|it| homes.entry(&it.home).or_default().push(&it.name));
    let places = homes.iter().map(|(home, names)| format!("{} in `{home}`", listed(names, "and")));
    let places = places.collect::<Vec<_>>().join("; ");
    let title = match members {
        [only] => format!("Use `{}` rather than its {content}", only.name),
        _ if members.iter().all(|it| it.home == members[0].home) => {
            format!("Use the {many} of `{}`", members[0].home)
        }
        _ => format!("Use the project's shared {many}"),
    };
    Text {
        title,
        objective: reason.to_owned(),
        success: match members.len() > MAX_SHOWN {
            true => format!("Code uses them by name. The most used are {places}."),
            false => format!("Code uses these by name: {places}."),
        },
        failure: format!(
            "Another file defines one again, or writes out its {content}, although all other code \
             uses it by name."
        ),
        finding: words.finding(),
    }
}

fn own_text(sort: Sort) -> Text {
    let words = Words::of(sort);
    let Words { one, many, content, reason } = words;
    let short = if sort == Sort::Helper { "short " } else { "" };
    Text {
        title: format!("Use the {many} that a file already defines"),
        objective: reason.to_owned(),
        success: format!(
            "Where a file defines a {short}{one}, the rest of the file uses it by name."
        ),
        failure: format!(
            "The {content} of such a {one} is written out again, with the same meaning."
        ),
        finding: words.finding(),
    }
}
