//! What all members of a family share: the subtypes of one base a suffix or an attribute, and the
//! functions that return one type an attribute.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::shorthand::between;
use super::{Convention, Corpus, Departure, MAX_SITES, Target, Text, decorators, listed};
use crate::analysis::Tables;
use crate::edit::{Edit, Splice};
use crate::rules::breaking;
use crate::rules::checker::Side;
use crate::rules::rule::{Kind, Rule, Scope, Tally};
use crate::rules::scoping::LEARNED;
use crate::syntax::pattern::Match;
use crate::syntax::{Node, Part, Role, SourceFile};

/// How many types one rule lists, and how many rules each habit gives.
const MAX_TYPES: usize = 10;
const MAX_RULES: usize = 2;
/// Attributes that only inform a compiler or a reader.
const INERT_MARKERS: [&str; 4] = ["must_use", "inline", "non_exhaustive", "final"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Relation {
    SubtypesOf,
    Returning,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Habit {
    Suffix(String),
    Marker(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    members: Relation,
    types: Vec<String>,
    habit: Habit,
}

struct Member<'a> {
    node: Node<'a>,
    name: Node<'a>,
    relation: Relation,
    of: &'a str,
}

impl<'a> Member<'a> {
    fn all_in(file: &'a SourceFile) -> Vec<Self> {
        let tables = Tables::of(file.language());
        let mut members = Vec::new();
        for node in file.root().having(&[Role::Class, Role::Function]) {
            let Some(name) = node.part(Part::Name) else { continue };
            if node.enclosing(Role::Function).is_some() {
                continue;
            }
            let member = |relation, of| Self { node, name, relation, of };
            if node.is(Role::Class) {
                members.extend(
                    bases(node, name).into_iter().map(|base| member(Relation::SubtypesOf, base)),
                );
            } else if tables.exported.matches(file.text().line(name.lines().start)) {
                members.extend(
                    node.part(Part::Returns).map(|it| member(Relation::Returning, it.text())),
                );
            }
        }
        members
    }

    fn habits(&self) -> Vec<Habit> {
        let markers = decorators(self.node).into_iter().map(Node::text);
        let inert =
            markers.filter(|it| INERT_MARKERS.contains(&it.trim_matches(['#', '[', ']', '@'])));
        let name = self.name.text();
        let last_hump = name
            .rfind(char::is_uppercase)
            .filter(|&at| at > 0 && self.relation == Relation::SubtypesOf);
        let suffix = last_hump.map(|at| &name[at..]).filter(|it| it.len() > 2);
        inert
            .map(|it| Habit::Marker(it.to_owned()))
            .chain(suffix.map(|it| Habit::Suffix(it.to_owned())))
            .collect()
    }

    fn side(&self, habit: &Habit) -> Side {
        let has_it = match habit {
            Habit::Suffix(suffix) => self.name.text().ends_with(suffix),
            _ => self.habits().contains(habit),
        };
        if has_it { Side::Complies } else { Side::Violates }
    }

    fn site(&self, name: &str) -> Match {
        Match::at(self.name.range()).with("NAME", name).with("TYPE", self.of)
    }
}

/// What a class extends or implements, or the trait of an `impl` block.
fn bases<'a>(class: Node<'a>, name: Node<'a>) -> Vec<&'a str> {
    let Some(body) = class.part(Part::Body) else { return Vec::new() };
    let written = match class.text().starts_with("impl") {
        true => class
            .text()
            .get(..name.range().start - class.range().start)
            .and_then(|it| it.strip_suffix(" for ")),
        false => Some(between(name, body)).filter(|it| !it.contains('#')),
    };
    let mut depth = 0;
    let pieces =
        written.unwrap_or_default().split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    let outermost = pieces.filter(|piece| {
        let was_outermost = depth == 0;
        depth += i32::from(piece.ends_with(['<', '['])) - i32::from(piece.ends_with(['>', ']']));
        was_outermost
    });
    let names = outermost.map(|piece| piece.trim_end_matches(|c: char| !c.is_alphanumeric()));
    names.filter(|name| name.starts_with(char::is_uppercase)).collect()
}

impl Family {
    fn members<'a>(&self, side: Side, file: &'a SourceFile) -> Vec<Member<'a>> {
        if !self.types.iter().any(|name| file.source().contains(name)) {
            return Vec::new();
        }
        let mut members = Member::all_in(file);
        members.retain(|it| {
            it.relation == self.members
                && self.types.iter().any(|name| name == it.of)
                && it.side(&self.habit) == side
        });
        members.dedup_by_key(|it| it.node);
        members
    }

    pub fn find(&self, side: Side, file: &SourceFile) -> Vec<Match> {
        self.members(side, file).iter().map(|it| it.site(it.name.text())).collect()
    }

    pub fn departures(&self, target: &Target<'_>) -> Vec<Departure> {
        let members = self.members(Side::Complies, target.cx.file);
        let added = members.iter().filter(|member| target.adds(member.name)).take(MAX_SITES);
        let departure = |member: &Member<'_>| match &self.habit {
            Habit::Suffix(suffix) => renamed(member, suffix, target),
            Habit::Marker(marker) => {
                let marker = decorators(member.node).into_iter().find(|it| it.text() == marker)?;
                // `@final` has an import to keep in use.
                (target.cx.file.source().matches(marker.text()).count() > 1).then_some(())?;
                let line = target.cx.file.text().bytes_of(marker.lines());
                Some(Departure::new(vec![Splice::new(line, "")], member.site(member.name.text())))
            }
        };
        added.filter_map(departure).collect()
    }
}

/// Drops the suffix from a name that the PR brings, in every file that it changes.
fn renamed(member: &Member<'_>, suffix: &str, target: &Target<'_>) -> Option<Departure> {
    let (old, file) = (member.name.text(), target.cx.file);
    // A framework finds controllers by their names.
    let new = old.strip_suffix(suffix).filter(|it| it.len() > 3 && suffix != "Controller")?;
    let holders = |word| target.cx.project.paths_holding(file.language(), word);
    (holders(new).is_empty()
        && holders(old).iter().all(|path| target.change.source(path).is_some()))
    .then_some(())?;
    let sources = target.change.sources.iter().map(|it| (it.file.path(), it.file.source()));
    let (mut splices, mut other_edits) = (Vec::new(), Vec::new());
    for (path, text) in
        sources.chain(target.other_files().iter().map(|(path, text)| (&**path, &**text)))
    {
        let rename = |at: usize| Splice::new(at..at + old.len(), new);
        let renames: Vec<Splice> = breaking::words(text, old).map(rename).collect();
        (breaking::words(text, new).next().is_none() && !path.contains(old)).then_some(())?;
        if path == file.path() {
            splices = renames;
        } else if !renames.is_empty() {
            other_edits.push(Edit::rewrite(path, renames));
        }
    }
    Some(Departure { other_edits, ..Departure::new(splices, member.site(new)) })
}

pub fn learn(corpus: &Corpus<'_>) -> Vec<Rule> {
    let members = corpus.gather(|file| {
        let mut members = Member::all_in(file);
        members.retain(|it| !it.node.and_ancestors().any(|outer| outer.is(Role::Inert)));
        members.into_iter().map(|it| (it.habits(), it)).collect()
    });
    let mut families: BTreeMap<(Relation, &str), Vec<_>> = BTreeMap::new();
    members.iter().for_each(|it| families.entry((it.1.relation, it.1.of)).or_default().push(it));
    let mut kept: BTreeMap<(Habit, Relation), Vec<(u32, &str)>> = BTreeMap::new();
    for ((relation, name), members) in
        families.iter().filter(|(_, it)| it.len() >= LEARNED.complying as usize)
    {
        for habit in members.iter().flat_map(|(habits, _)| habits).collect::<BTreeSet<_>>() {
            let tally: Tally = members.iter().map(|(_, it)| Tally::of(it.side(habit), 1)).sum();
            if LEARNED.is_met(tally) {
                kept.entry((habit.clone(), *relation)).or_default().push((tally.complying, name));
            }
        }
    }
    let mut kept: Vec<_> = kept.into_iter().collect();
    kept.sort_by_key(|(_, types)| Reverse(types.iter().map(|(count, _)| count).sum::<u32>()));
    let mut chosen: Vec<Family> = Vec::new();
    for ((habit, members), mut types) in kept {
        types.sort_by_key(|(count, _)| Reverse(*count));
        let types = types.into_iter().take(MAX_TYPES).map(|(_, name)| name.to_owned()).collect();
        let alike = chosen
            .iter()
            .filter(|it| std::mem::discriminant(&it.habit) == std::mem::discriminant(&habit));
        if alike.count() < MAX_RULES {
            chosen.push(Family { members, types, habit });
        }
    }
    chosen.into_iter().filter_map(|family| rule(corpus, family)).collect()
}

fn rule(corpus: &Corpus<'_>, family: Family) -> Option<Rule> {
    let (one, noun) = match family.members {
        Relation::SubtypesOf => ("direct subtype of", "subtypes"),
        Relation::Returning => ("public function that returns", "functions"),
    };
    let all = format!("{one} {}", listed(&family.types, "or"));
    let some = match family.types.len() {
        ..=2 => all.clone(),
        _ => format!("{one} `{}` and the like", family.types[0]),
    };
    let (name, kind, title, objective, has, lacks) = match &family.habit {
        Habit::Suffix(suffix) => (
            suffix.as_str(),
            Kind::Naming,
            format!("End the name of each {some} with `{suffix}`"),
            "The name tells a reader which family a type belongs to.",
            format!("has a name that ends with `{suffix}`"),
            format!("lacks the suffix `{suffix}`"),
        ),
        Habit::Marker(marker) => (
            marker.trim_matches(['#', '[', ']', '@']),
            Kind::Annotation,
            format!("Mark each {some} with `{marker}`"),
            "Callers and tools expect the whole family to be marked alike.",
            format!("is marked `{marker}`"),
            format!("is not marked `{marker}`"),
        ),
    };
    let text = Text {
        title,
        objective: objective.to_owned(),
        success: format!("Each {all} {has}."),
        failure: format!("A new one {lacks}."),
        finding: format!("`$NAME`, a {one} `$TYPE`, {lacks}"),
    };
    let name = format!("{noun}/{name}");
    let convention = Convention::Family(family);
    let seen = corpus.measure(&convention, &Scope::default());
    LEARNED.is_met(seen.tally).then(|| corpus.rule(&name, kind, text, convention, seen))
}
