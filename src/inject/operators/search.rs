//! Offers a file's nodes to operators, and turns their bugs into proposals.

use std::collections::BTreeMap;

use super::{Bug, Mechanism, Operator, Tier};
use crate::analysis::{Context, words};
use crate::dataset::{Location, Origin, Proposal};
use crate::edit::{self, Edit, LineSet, LineSpan, Splice};
use crate::git;
use crate::inject::Classes;
use crate::syntax::{Node, Part, Role};

/// A PR's file gives one operator no more sites than this, as a case takes only a few.
const MAX_SITES: usize = 40;

/// A function or file of up to this many lines is searched whole.
const WHOLE_FUNCTION: usize = 300;
const WHOLE_FILE: usize = 2_000;

/// How soon a bug would show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exposure {
    /// It takes a particular input, order, platform or failure.
    Rare,
    Obvious,
}

/// The bugs that these operators could plant in these lines: all, or those of one exposure.
/// An obvious one among all is marked as a last resort.
pub fn search(
    cx: Context<'_>,
    lines: &LineSet,
    operators: &[&Operator],
    wanted: Option<Exposure>,
) -> Vec<Proposal> {
    let suited = operators.iter().filter(|operator| cx.tables.allows(operator.name));
    let mut operators: Vec<(&Operator, usize)> = suited.map(|&operator| (operator, 0)).collect();
    let roles: Vec<Role> = operators.iter().flat_map(|(it, _)| it.on).copied().collect();
    let mut proposals: Vec<Proposal> = Vec::new();
    let mut is_in_reach = reach();
    let nodes = cx.file.root().having(&roles).filter(|node| lines.overlaps(node.lines()));
    for node in nodes.filter(|&node| cx.pr.is_none() || is_in_reach(node)) {
        let (mut is_off_limits, mut is_rare) = (None, None);
        for (operator, sites) in operators.iter_mut().filter(|(it, _)| node.is_any(it.on)) {
            // Whoever writes a handler's test tries it, and no one inverts it by accident.
            let is_obvious = operator.tier != Tier::Subtle
                && (operator.mechanisms.contains(&Mechanism::Inversion)
                    || !*is_rare.get_or_insert_with(|| is_on_rare_path(cx, node)));
            if is_obvious && wanted == Some(Exposure::Rare)
                || cx.pr.is_some() && *sites == MAX_SITES
            {
                continue;
            }
            let Some(bug) = (operator.propose)(cx, node) else { continue };
            let is_obvious = is_obvious || bug.is_obvious || fails_a_test(cx, node, &bug);
            // Two operators may find two reasons for one edit.
            if wanted.is_none_or(|wanted| is_obvious == (wanted == Exposure::Obvious))
                && !is_incidental(cx, &bug)
                && proposals.iter().rev().take(8).all(|it| it.edit.splices() != bug.splices)
                && !*is_off_limits.get_or_insert_with(|| cx.is_off_limits(node))
            {
                let mut proposal = operator.proposal(cx, bug);
                proposal.is_last_resort |= is_obvious && wanted.is_none();
                proposals.push(proposal);
                *sites += 1;
            }
        }
    }
    proposals
}

/// How many parts of something to search. A guard may read all of it for each part, so past `whole`
/// they get fewer as it grows.
pub fn searched(parts: usize, whole: usize) -> usize {
    (whole * whole / parts.max(1)).max(20)
}

/// Counts the lines of the nodes that it is given in order, and says whether each is to be searched.
fn reach<'a>() -> impl FnMut(Node<'a>) -> bool {
    let (mut last_line, mut in_file, mut in_functions) = (0, 0, BTreeMap::new());
    move |node| {
        let is_new = std::mem::replace(&mut last_line, node.lines().start) != last_line;
        let is_within = |seen: &mut usize, holder: Node<'_>, whole| {
            *seen += usize::from(is_new);
            *seen <= searched(holder.lines().count() as usize, whole)
        };
        node.function().is_none_or(|it| {
            is_within(in_functions.entry(it.range().start).or_default(), it, WHOLE_FUNCTION)
        }) && is_within(&mut in_file, node.file().root(), WHOLE_FILE)
    }
}

/// Whether only a failure or another platform leads to the node.
fn is_on_rare_path(cx: Context<'_>, node: Node<'_>) -> bool {
    let is_rare_case = |branch: Node<'_>| {
        let test = branch.part(Part::Condition).filter(|it| it.atoms().len() == 1);
        branch.part(Part::Then).is_some_and(|then| then.contains(node))
            && test.is_some_and(|test| {
                let is_windows = words::has_any(test.text(), &["windows", "win32"]);
                test.text() == "err != nil"
                    || test.text().starts_with("let Err(")
                    || is_windows && !test.text().contains('!') && test.unnegated().1
            })
    };
    let is_for_failure = |outer: Node<'_>| {
        let caught = outer.part(Part::Type);
        outer.is(Role::Catch)
            && !caught.is_some_and(|it| cx.tables.routine_errors.has(it.last_name()))
    };
    node.and_ancestors().skip(1).any(|outer| is_for_failure(outer) || is_rare_case(outer))
}

/// Whether the edit takes away an error that one of the PR's tests expects.
fn fails_a_test(cx: Context<'_>, node: Node<'_>, bug: &Bug) -> bool {
    let is_gone =
        |it: &Node<'_>| bug.splices.iter().any(|splice| splice.range().contains(&it.range().start));
    cx.pr.is_some_and(|pr| {
        node.find(Role::String).filter(is_gone).any(|message| pr.expects(message).is_some())
    })
}

/// Whether the edited lines are about logs, metrics or looks. Deleted code may log in passing.
fn is_incidental(cx: Context<'_>, bug: &Bug) -> bool {
    let text = cx.file.text();
    let is_about_it = |splice: &Splice| {
        let lines = text.lines_of(&splice.range());
        let last = if splice.text.is_empty() { lines.start } else { lines.end };
        cx.tables
            .incidental_words
            .occur_in(&text.as_str()[text.bytes_of(LineSpan::new(lines.start, last))])
    };
    bug.splices.iter().take(2).any(is_about_it)
}

impl Operator {
    fn proposal(&self, cx: Context<'_>, mut bug: Bug) -> Proposal {
        let (category, impact, severity) = self.class;
        for splice in &mut bug.splices {
            splice.text = splice.text.replace("\r\n", "\n").replace('\n', cx.file.text().newline());
        }
        let fault = bug.needed_by.take().and_then(|at| forgotten_by(cx, &bug.splices, at));
        // The lines that are reported have the code, so the words must say where it is missing.
        if fault.is_some() {
            let path = cx.file.path();
            bug.title += &format!(" in `{path}`");
            bug.description += &format!(" The missed place is in `{path}`, outside the diff.");
        }
        let classes = Classes {
            family: self.family,
            category: Some(category),
            impact: Some(impact),
            severity: Some(bug.severity.unwrap_or(severity)),
        };
        let label = classes.label(
            Origin::Operator,
            Some(self.name),
            capitalised(bug.title),
            capitalised(bug.description),
        );
        Proposal {
            fault,
            focus: bug.focus,
            also_at: bug.also_at,
            evidence: bug.evidence,
            weight: self.weight,
            is_last_resort: bug.has_weak_evidence,
            ..Proposal::new(label, Edit::rewrite(cx.file.path(), bug.splices))
        }
    }
}

/// `change` on the edited lines, if the edit puts the old code back and so leaves the diff.
fn forgotten_by(cx: Context<'_>, splices: &[Splice], change: Location) -> Option<Location> {
    let ([splice], text) = (splices, cx.file.text()) else { return None };
    let before = cx.pr?.change.source(cx.file.path())?.before.as_ref()?;
    let added = git::added_lines(before, edit::apply(text.as_str(), splices)?.as_bytes()).ok()?;
    let (old, line) = (&text.as_str()[splice.range()], text.line_of(splice.start));
    let first = if old.ends_with('\n') { line.saturating_sub(1) } else { line };
    if added.overlaps(LineSpan::new(first.max(1), line)) {
        return None;
    }
    let lost = old.matches('\n').count().saturating_sub(splice.text.matches('\n').count()) as u32;
    let is_below = change.file_path == cx.file.path() && change.lines().start > line;
    let start = change.lines().start - if is_below { lost } else { 0 };
    Some(Location::new(&change.file_path, LineSpan::line(start)))
}

fn capitalised(mut text: String) -> String {
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}
