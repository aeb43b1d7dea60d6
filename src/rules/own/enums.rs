//! Name an enum's members, not their values: `node.type === 1` for `Kind.Text`.
//!
//! A small number means nothing alone, so the rule learns the slots that hold members: the names that
//! are compared with them, the keys that are given them, and the arguments that they are passed as.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Convention, Corpus, Departure, MAX_SITES, Target, Text, imports, listed, tokens};
use crate::analysis::words;
use crate::edit::Splice;
use crate::rules::checker::Side;
use crate::rules::rule::{Kind, Rule, Scope, Tally};
use crate::rules::scoping::LEARNED;
use crate::syntax::pattern::Match;
use crate::syntax::{Node, Part, Role, SourceFile};

const MAX_ENUMS: usize = 10;
/// An enum with this many sites has a rule to itself.
const PROMINENT: u32 = 100;
const SITES_PER_SLOT: u32 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Enums(Vec<Enum>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Enum {
    name: String,
    home: String,
    /// By member.
    values: BTreeMap<String, String>,
    slots: Vec<String>,
}

/// What holds this value: `kind` in `a.kind == X`, a `case` or `{kind: X}`, and `f(_)` in `f(X)`.
fn slot_of(node: Node<'_>) -> Option<String> {
    let parent = node.parent()?;
    if let Some(call) = node.passed_to() {
        let is_first = call.part(Part::Arguments)?.children().next() == Some(node);
        return is_first.then(|| format!("{}(_)", call.callee_text()));
    }
    let holder = match parent.sides() {
        Some((left, "==" | "!=" | "===" | "!==", right)) => {
            if left == node {
                right
            } else {
                left
            }
        }
        _ if parent.is(Role::Pair) => parent.part(Part::Key).filter(|key| *key != node)?,
        _ => {
            node.held_as(Role::Arm, Part::Pattern)?.enclosing(Role::Switch)?.part(Part::Subject)?
        }
    };
    Some(holder.last_name().to_owned())
}

impl Enum {
    /// The enums whose members equal their values. A plain Python `Enum`'s do not, and the compiler
    /// tells the strings of a TypeScript enum from others.
    fn all_in(file: &SourceFile) -> Vec<(Node<'_>, Self)> {
        let blocks = file.root().children().filter(|it| it.kind() == "const_declaration");
        let declared =
            file.root().find(Role::Enum).filter_map(|it| Some((it, Self::declared(it)?)));
        let all = declared.chain(blocks.filter_map(|it| Some((it, Self::of_constants(it)?))));
        all.filter(|(_, it)| it.values.len() > 1).collect()
    }

    fn new(name: &str, file: &SourceFile, values: BTreeMap<String, String>) -> Self {
        Self { name: name.to_owned(), home: file.path().to_owned(), values, slots: Vec::new() }
    }

    fn declared(definition: Node<'_>) -> Option<Self> {
        let header = definition.file().text().line(definition.lines().start);
        let counts_up = definition.file().language().family() == "typescript";
        (counts_up || words::has_any(header.split('(').nth(1)?, &["int", "str"])).then_some(())?;
        let (mut values, mut next) = (BTreeMap::new(), Some(0i64));
        for member in definition.parts(Part::Variant) {
            let assignment = member.parent().filter(|it| it.range().start == member.range().start);
            let value = match assignment.and_then(|it| it.children().last()) {
                Some(value)
                    if value.is(Role::Number) || !counts_up && value.string_value().is_some() =>
                {
                    Some(value.text().to_owned())
                }
                Some(_) => None,
                None => next.map(|number| number.to_string()),
            };
            next = value.as_ref().and_then(|it| it.parse::<i64>().ok()?.checked_add(1));
            values.extend(value.map(|value| (member.text().to_owned(), value)));
        }
        Some(Self::new(definition.name()?, definition.file(), values))
    }

    /// Go's block of constants of one type, numbered by `iota` or one by one.
    fn of_constants(block: Node<'_>) -> Option<Self> {
        let (mut values, mut kind, mut counts_up) = (BTreeMap::new(), None, false);
        for (index, constant) in block.children().enumerate() {
            let (member, value) = match constant.text().split_whitespace().collect::<Vec<_>>()[..] {
                [member] if counts_up => (member, index.to_string()),
                [member, own, "=", value] if *kind.get_or_insert(own) == own => {
                    counts_up = value == "iota";
                    (member, if counts_up { index } else { value.parse().ok()? }.to_string())
                }
                _ => return None,
            };
            values.insert(member.to_owned(), value);
        }
        Some(Self::new(kind?, block.file(), values))
    }

    fn is_qualified_by_its_name(&self) -> bool {
        !self.home.ends_with(".go")
    }

    /// The members that stand in some slot, and that slot.
    fn uses<'a>(&self, file: &'a SourceFile) -> Vec<(Node<'a>, String)> {
        let members: Vec<Node<'a>> = if self.is_qualified_by_its_name() {
            let members = tokens(file, &self.name)
                .into_iter()
                .filter_map(|it| it.held_as(Role::Member, Part::Object));
            members.filter(|member| self.values.contains_key(member.last_name())).collect()
        } else {
            let package = self.home.rsplit('/').nth(1).unwrap_or_default();
            let is_beside = file.path().rsplit('/').nth(1).unwrap_or_default() == package;
            let qualified = |token: Node<'a>| match token.held_as(Role::Member, Part::Property) {
                Some(member) => (member.part(Part::Object)?.text() == package).then_some(member),
                None => is_beside.then_some(token),
            };
            let may_use = is_beside || file.source().contains(&format!("{package}."));
            self.values
                .keys()
                .filter(|_| may_use)
                .flat_map(|it| tokens(file, it))
                .filter_map(qualified)
                .collect()
        };
        members.into_iter().filter_map(|member| Some((member, slot_of(member)?))).collect()
    }

    fn site(&self, node: Node<'_>, value: &str, member: &str) -> Match {
        let name = if self.is_qualified_by_its_name() {
            format!("{}.{member}", self.name)
        } else {
            member.to_owned()
        };
        Match::at(node.range()).with("VALUE", value).with("NAME", &name)
    }

    fn departure(&self, member: Node<'_>, target: &Target<'_>) -> Option<Departure> {
        let (file, value) = (target.cx.file, self.values.get(member.last_name())?);
        let then = Self::all_in(target.cx.project.source(&self.home)?);
        let is_same =
            |it: &Self| it.name == self.name && it.values.get(member.last_name()) == Some(value);
        let (definition, _) = then.into_iter().find(|(_, it)| is_same(it))?;
        let mut splices = vec![Splice::new(member.range(), value)];
        // Python would pass the bare value on, to code that may ask it for its name.
        let is_passed_on = member.parent()?.is(Role::Pair) || member.passed_to().is_some();
        (!is_passed_on || !target.cx.tables.types_are_opt_in).then_some(())?;
        if let Some(qualifier) = member.part(Part::Object).map(Node::text)
            && tokens(file, qualifier)
                .iter()
                .filter(|it| it.enclosing(Role::Import).is_none())
                .count()
                == 1
        {
            splices.extend(imports::removal(file, qualifier).filter(|it| !it.is_empty())?);
        }
        let departure = Departure::new(splices, self.site(member, value, member.last_name()));
        Some(departure.citing(definition, format!("`{}` is defined here", self.name)))
    }
}

/// The literals that stand in some slot, and that slot.
fn literals(file: &SourceFile) -> Vec<(Node<'_>, String)> {
    let all = file.root().having(&[Role::Number, Role::String]);
    all.filter_map(|literal| Some((literal, slot_of(literal)?))).collect()
}

impl Enums {
    fn uses<'a>(&self, file: &'a SourceFile) -> impl Iterator<Item = (&Enum, Node<'a>)> {
        self.0.iter().flat_map(move |it| {
            let known = it.uses(file).into_iter().filter(|(_, slot)| it.slots.contains(slot));
            known.map(move |(member, _)| (it, member))
        })
    }

    pub fn find(&self, side: Side, file: &SourceFile) -> Vec<Match> {
        if side == Side::Complies {
            return self.uses(file).map(|(_, member)| Match::at(member.range())).collect();
        }
        let site = |(literal, slot): (Node<'_>, String)| {
            self.0.iter().filter(|it| it.slots.contains(&slot)).find_map(|it| {
                let (member, value) =
                    it.values.iter().find(|(_, value)| *value == literal.text())?;
                Some(it.site(literal, value, member).doubtful_if(it.uses(file).is_empty()))
            })
        };
        literals(file).into_iter().filter_map(site).collect()
    }

    pub fn departures(&self, target: &Target<'_>) -> Vec<Departure> {
        let added = self.uses(target.cx.file).filter(|(_, member)| target.adds(*member));
        added.take(MAX_SITES).filter_map(|(it, member)| it.departure(member, target)).collect()
    }
}

pub fn learn(corpus: &Corpus<'_>) -> Vec<Rule> {
    let enums = corpus.gather(|file| Enum::all_in(file).into_iter().map(|(_, it)| it).collect());
    let literals = if enums.is_empty() { Vec::new() } else { corpus.gather(literals) };
    let mut kept: Vec<(u32, Enum)> = Vec::new();
    for it in &enums {
        let is_namesake = |other: &&Enum| other.name == it.name && it.is_qualified_by_its_name();
        let mut slots: BTreeMap<String, Tally> = BTreeMap::new();
        for (_, slot) in corpus.gather(|file| it.uses(file)) {
            slots.entry(slot).or_default().complying += 1;
        }
        for (_, slot) in &literals {
            slots.get_mut(slot).into_iter().for_each(|tally| tally.violating += 1);
        }
        slots
            .retain(|_, tally| tally.complying >= SITES_PER_SLOT && tally.reaches(LEARNED.percent));
        if !slots.is_empty() && enums.iter().filter(is_namesake).count() < 2 {
            let sites = slots.values().map(|tally| tally.complying).sum();
            kept.push((sites, Enum { slots: slots.into_keys().collect(), ..it.clone() }));
        }
    }
    kept.sort_by_key(|(sites, _)| Reverse(*sites));
    kept.truncate(MAX_ENUMS);
    let rest =
        kept.split_off(usize::from(kept.first().is_some_and(|(sites, _)| *sites >= PROMINENT)));
    [kept, rest]
        .into_iter()
        .filter_map(|group| rule(corpus, group.into_iter().map(|(_, it)| it).collect()))
        .collect()
}

fn rule(corpus: &Corpus<'_>, enums: Vec<Enum>) -> Option<Rule> {
    let (name, subject) = match &enums[..] {
        [] => return None,
        [only] => (only.name.clone(), format!("`{}`", only.name)),
        _ => ("shared".to_owned(), "the project's enums".to_owned()),
    };
    let homes: Vec<String> =
        enums.iter().map(|it| format!("`{}` (`{}`)", it.name, it.home)).collect();
    let text = Text {
        title: format!("Name the members of {subject}, not their values"),
        objective:
            "A bare value says nothing to the reader, and breaks silently when the enum changes."
                .to_owned(),
        success: format!("Where a value of {} is meant, code names the member.", homes.join(", ")),
        failure: format!(
            "A member's value is written as a literal, as for {}.",
            listed(enums[0].slots.iter().take(3), "or")
        ),
        finding: "The bare value `$VALUE` stands in place of `$NAME`".to_owned(),
    };
    let convention = Convention::Enums(Enums(enums));
    let seen = corpus.measure(&convention, &Scope::default());
    LEARNED
        .is_met(seen.tally)
        .then(|| corpus.rule(&format!("enums/{name}"), Kind::Reuse, text, convention, seen))
}
