//! Documentation that is complete stays complete: where every field of a type, every function beside
//! a new one, or every other parameter has its words, the new one has them too.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{Convention, Corpus, Departure, MAX_SITES, Target, Text, decorators, listed};
use crate::analysis::{Tables, words};
use crate::edit::{LineSpan, Splice};
use crate::rules::checker::Side;
use crate::rules::rule::{Kind, Rule, Scope, Tally};
use crate::rules::scoping::{Bar, UNCITED};
use crate::support::pattern;
use crate::syntax::pattern::Match;
use crate::syntax::{Node, Part, Role, SourceFile};

const BAR: Bar = Bar { complying: UNCITED.complying, percent: 95 };
/// How many documented neighbours bind a member. The fewest that the code bears out are taken.
const NEIGHBOURS: [usize; 5] = [1, 2, 3, 5, 8];
/// Words of a derive or a base that shows doc comments to users, and so makes them behaviour.
const READ_DOCS: [&str; 7] =
    ["parser", "args", "subcommand", "schema", "value", "model", "display"];
/// A comment with one of these is a test, or an order to some tool.
const ORDERS: [&str; 8] =
    ["```", ">>>", "@internal", "@deprecated", "Deprecated:", "@ts-", "lint", "__"];

static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[\s*/]*(?::param (?:\S+ )?|@param (?:\{.*?\} )?\[?|<param name=.)(\w+)|^\s+(\w+)(?: \(.*\))?: \S|^\s*/// [*-] `(\w+)`",
    )
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
enum Item {
    Field,
    PublicFunction,
    PrivateFunction,
    Parameter,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Documented {
    each: Item,
    /// The least number of neighbours, all documented, that binds one.
    among: usize,
}

struct Member<'a> {
    node: Node<'a>,
    name: Node<'a>,
    item: Item,
    /// The name of its type, function or file.
    owner: &'a str,
    words: Option<LineSpan>,
}

/// The members of a file, by the node and the name that they share.
fn groups(file: &SourceFile, of: Item) -> Vec<Vec<Member<'_>>> {
    let mut groups: BTreeMap<(usize, &str), Vec<Member<'_>>> = BTreeMap::new();
    let role = if of == Item::Field { Role::Field } else { Role::Function };
    for node in file.root().find(role).filter(|it| it.enclosing(Role::Function).is_none()) {
        let Some(name) = node.part(Part::Name) else { continue };
        let class = node.enclosing(Role::Class);
        let owner = class.and_then(Node::name);
        if node.enclosing(Role::Inert).is_some()
            || node.is(Role::Inert)
            || role == Role::Function && is_variant(node)
        {
            continue;
        }
        if of == Item::Parameter {
            groups.insert((node.range().start, ""), parameters(node, name));
            continue;
        }
        let line = file.text().line(name.lines().start);
        let is_public = Tables::of(file.language()).exported.matches(line)
            && !words::has_any(line, &["private"]);
        let (item, holder) = match (of, is_public) {
            (Item::Field, _) => {
                (Item::Field, node.and_ancestors().skip(1).find(|it| !it.is(Role::Effect)))
            }
            (_, true) => (Item::PublicFunction, class),
            (_, false) => (Item::PrivateFunction, class),
        };
        let owner = owner.unwrap_or(file.path());
        let group = groups.entry((holder.map_or(0, |it| it.range().start), owner)).or_default();
        group.push(Member { node, name, item, owner, words: documentation(node) });
    }
    groups.into_values().collect()
}

/// A constructor, an overload, a setter or an override, which has its words elsewhere.
fn is_variant(function: Node<'_>) -> bool {
    let line = function.file().text().line(function.lines().start);
    let mut head = decorators(function).into_iter().map(Node::text).chain([line]);
    function.is_in_constructor()
        || function.name().is_some_and(|name| name.ends_with("__"))
        || function.part(Part::Body).is_none() && function.enclosing(Role::Class).is_none()
        || head.any(|line| words::has_any(line, &["overload", "override", "setter", "deleter"]))
}

fn documentation(member: Node<'_>) -> Option<LineSpan> {
    let next = member
        .as_a(Role::Field)
        .and_then(|it| it.parent()?.as_a(Role::Effect)?.later_siblings().next());
    let docstring = next.filter(|it| it.effect().is_docstring()).map(Node::lines);
    // A comment after a field explains it as well as one before it.
    let line = member.file().text().line(member.lines().end);
    let is_trailed = member.is(Role::Field) && (line.contains(" // ") || line.contains("  # "));
    docstring.or(member.documentation()).or(is_trailed.then(|| member.lines()))
}

fn parameters<'a>(function: Node<'a>, name: Node<'a>) -> Vec<Member<'a>> {
    let Some(docs) = function.documentation() else { return Vec::new() };
    let text = function.file().text();
    let entry = |line: u32| {
        let named = PARAMETER.captures(text.line(line))?.iter().skip(1).flatten().next()?;
        let margin =
            |line: u32| text.line(line).find(|c: char| !c.is_whitespace() && !"*/".contains(c));
        let continues = |next: &u32| margin(*next) > margin(line);
        let end = (line + 1..=docs.end).take_while(continues).last().unwrap_or(line);
        Some((named.as_str(), LineSpan::new(line, end)))
    };
    let entries: BTreeMap<&str, LineSpan> = (docs.start..=docs.end).filter_map(entry).collect();
    let all = function.part(Part::Parameters).into_iter().flat_map(Node::children);
    let named = all.filter(|it| !it.is_any(&[Role::Receiver, Role::Variadic]));
    let member = |node: Node<'a>| {
        let own =
            node.part(Part::Name).filter(|it| it.is(Role::Name) && !it.text().starts_with('_'))?;
        let words = entries.get(own.text()).copied();
        Some(Member { node, name: own, item: Item::Parameter, owner: name.text(), words })
    };
    named.filter_map(member).collect()
}

impl Member<'_> {
    fn site(&self) -> Match {
        Match::at(self.name.range()).with("NAME", self.name.text()).with("OWNER", self.owner)
    }

    /// The lines to delete, if nothing but people reads them and no part of them would be left.
    fn removable_words(&self) -> Option<LineSpan> {
        let (mut lines, text) = (self.words?, self.node.file().text());
        let function = self.node.and_ancestors().find(|it| it.is(Role::Function));
        let has_docstring = function.is_some_and(|it| it.part(Part::Doc).is_some());
        let class = self.node.enclosing(Role::Class);
        let header = class.map(|it| text.line(it.lines().start));
        let derives = class.into_iter().flat_map(decorators).map(Node::text);
        let is_shown = derives.chain(header).any(|it| words::has_any(it, &READ_DOCS))
            || has_docstring
                && function.into_iter().flat_map(decorators).any(|it| it.text() != "@property");
        let snippet = text.snippet(lines);
        let is_partial = if self.item == Item::Parameter {
            let next = text.line(lines.end + 1).trim_start_matches([' ', '\t', '*', '/']);
            let ends_entry = next.is_empty()
                || next.starts_with([':', '@', '"', '<'])
                || PARAMETER.is_match(text.line(lines.end + 1));
            !ends_entry
                || snippet.contains("\"\"\"")
                || snippet.contains("*/")
                || snippet.contains("/**")
        } else {
            lines.overlaps(self.name.lines())
                || has_docstring && self.node.body(Part::Body).len() < 2
        };
        if has_docstring
            && self.item != Item::Parameter
            && text.line(lines.end + 1).trim().is_empty()
        {
            lines.end += 1;
        }
        (!is_shown && !is_partial && !ORDERS.iter().any(|it| snippet.contains(it))).then_some(lines)
    }
}

impl Documented {
    /// The members all of whose neighbours are documented.
    fn bound<'a>(&self, side: Side, file: &'a SourceFile) -> Vec<Member<'a>> {
        let gaps = usize::from(side == Side::Violates);
        let mut groups = groups(file, self.each);
        groups.retain(|all| {
            all.len() > self.among && all.iter().filter(|it| it.words.is_none()).count() == gaps
        });
        let members = groups.into_iter().flatten();
        members
            .filter(|it| it.item == self.each && it.words.is_some() == (side == Side::Complies))
            .collect()
    }

    pub fn find(&self, side: Side, file: &SourceFile) -> Vec<Match> {
        self.bound(side, file).iter().map(Member::site).collect()
    }

    pub fn departures(&self, target: &Target<'_>) -> Vec<Departure> {
        let members = self.bound(Side::Complies, target.cx.file);
        let departure = |member: &Member<'_>| {
            let lines = member.removable_words().filter(|it| target.source.added.covers(*it))?;
            let splices = vec![Splice::new(target.cx.file.text().bytes_of(lines), "")];
            // A parameter's entry may be far from its name, and the gap is as good a place.
            let mut found = member.site();
            if member.item == Item::Parameter {
                found.range = splices[0].range();
            }
            Some(Departure::new(splices, found))
        };
        members
            .iter()
            .filter(|it| target.adds(it.name))
            .filter_map(departure)
            .take(MAX_SITES)
            .collect()
    }
}

pub fn learn(corpus: &Corpus<'_>) -> Vec<Rule> {
    let items = [Item::Field, Item::PrivateFunction, Item::PublicFunction, Item::Parameter];
    items.into_iter().filter_map(|each| rule(corpus, each)).collect()
}

fn rule(corpus: &Corpus<'_>, each: Item) -> Option<Rule> {
    // Of each group: its size, its gaps, and how many members would comply or violate.
    let counted = corpus.gather(|file| {
        let count = |all: &Vec<Member<'_>>| {
            let gaps = all.iter().filter(|it| it.words.is_none()).count();
            let bound =
                all.iter().filter(|it| it.item == each && (gaps == 0 || it.words.is_none()));
            (all.len(), gaps, bound.count() as u32, all.first().map(|it| it.owner.to_owned()))
        };
        groups(file, each).iter().map(count).filter(|(_, gaps, ..)| *gaps <= 1).collect()
    });
    let holds = |among: &usize| {
        let side = |gaps: usize| if gaps == 0 { Side::Complies } else { Side::Violates };
        let bound = counted.iter().filter(|(size, ..)| size > among);
        BAR.is_met(bound.map(|(_, gaps, count, _)| Tally::of(side(*gaps), *count)).sum())
    };
    let among = NEIGHBOURS.into_iter().find(holds)?;
    let mut complete: Vec<_> = counted.iter().filter(|(_, gaps, ..)| *gaps == 0).collect();
    complete.sort_by_key(|(size, ..)| std::cmp::Reverse(*size));
    let examples = listed(complete.iter().filter_map(|(.., owner)| owner.as_ref()).take(3), "and");
    let noun = each.to_string().replace('-', " ");
    let (holder, peers) = match each {
        Item::Field => ("type", "fields"),
        Item::Parameter => ("function", "parameters"),
        _ => ("type or file", "functions"),
    };
    let others =
        if among > 1 { format!("{among} or more other {peers}") } else { format!("other {peers}") };
    let text = Text {
        title: format!("Document a new {noun} where all the other {peers} are documented"),
        objective: format!(
            "Readers rely on a {holder} being documented in full, as {examples} are."
        ),
        success: format!(
            "In a {holder} that has {others}, all of them documented, a new {noun} is documented too."
        ),
        failure: format!("A new {noun} is the only one there that is undocumented."),
        finding: format!("`$NAME` is undocumented, unlike the other {peers} of `$OWNER`"),
    };
    let convention = Convention::Documented(Documented { each, among });
    let seen = corpus.measure(&convention, &Scope::default());
    BAR.is_met(seen.tally).then_some(())?;
    let mut rule =
        corpus.rule(&format!("documented/{each}s"), Kind::DocComment, text, convention, seen);
    // clippy can ask for the words of any item.
    let is_lintable =
        matches!(each, Item::PublicFunction | Item::Parameter) || corpus.language == "rust";
    rule.evidence.lintable = Some(is_lintable);
    Some(rule)
}
