//! The bug operators: one file each, written once against the shared vocabulary, in a folder for
//! each kind of edit.
//!
//! A file's opening comment and its examples are its entry in `docs/operators.md`.

#[macro_use]
mod group;

mod bug;
#[cfg(test)]
pub mod harness;
mod mechanism;

mod arithmetic;
mod conditions;
mod errors;
mod flags;
mod guards;
mod inversions;
mod library;
mod lookalikes;
mod order;
mod races;
mod resources;
mod security;
mod spelling;
mod steps;

use std::sync::LazyLock;

use super::Classes;
use crate::analysis::{Context, Project};
use crate::dataset::Proposal;
use crate::dataset::{Category, Family, Impact, Origin, Severity};
use crate::edit::{Edit, LineSet, Splice};
use crate::syntax::{Node, Part, Role, SourceFile};
use bug::Bug;
use group::Group;
pub use mechanism::Mechanism;

/// What every operator's file uses.
mod prelude {
    pub(super) use super::bug::{Bug, code, flipped, owner, quote};
    pub(super) use super::{Mechanism, Operator};
    pub(super) use crate::analysis::{Context, Kind, Test, Variable, rewrite, words};
    pub(super) use crate::dataset::{Category, Family, Impact, Severity};
    pub(super) use crate::edit::{LineSpan, Splice};
    pub(super) use crate::syntax::{Node, Part, Role};
}

pub struct Operator {
    pub name: &'static str,
    pub family: Family,
    class: (Category, Impact, Severity),
    /// What a reviewer would say is wrong. The offline judge goes by it.
    mechanisms: &'static [Mechanism],
    /// Higher for kinds that are common in real fixes, rare as sites, or easy to overlook.
    weight: f64,
    /// Set where blind audits found that its edits often change nothing.
    is_last_resort: bool,
    /// The nodes to offer to `propose`.
    on: &'static [Role],
    propose: for<'a> fn(Context<'a>, Node<'a>) -> Option<Bug>,
}

static GROUPS: &[&Group] = &[
    &arithmetic::GROUP,
    &conditions::GROUP,
    &errors::GROUP,
    &flags::GROUP,
    &guards::GROUP,
    &inversions::GROUP,
    &library::GROUP,
    &lookalikes::GROUP,
    &order::GROUP,
    &races::GROUP,
    &resources::GROUP,
    &security::GROUP,
    &spelling::GROUP,
    &steps::GROUP,
];

/// By name, so that moving an operator to another group changes no proposal.
pub static ALL: LazyLock<Vec<&Operator>> = LazyLock::new(|| {
    let mut all: Vec<_> = GROUPS.iter().flat_map(|group| group.operators).copied().collect();
    all.sort_by_key(|operator| operator.name);
    all
});

/// How the bugs of a built-in operator go wrong. Empty for any other name.
pub fn mechanisms_of(operator: &str) -> &'static [Mechanism] {
    ALL.iter().find(|known| known.name == operator).map_or(&[], |known| known.mechanisms)
}

/// Every bug that the chosen operators could plant in these lines.
pub fn propose(
    file: &SourceFile,
    lines: &LineSet,
    project: &Project<'_>,
    is_chosen: impl Fn(&Operator) -> bool,
) -> Vec<Proposal> {
    let cx = Context::new(file, project);
    let chosen: Vec<&Operator> = ALL
        .iter()
        .copied()
        .filter(|operator| cx.tables.allows(operator.name) && is_chosen(operator))
        .collect();
    let roles: Vec<Role> = chosen.iter().flat_map(|operator| operator.on).copied().collect();
    let mut proposals: Vec<Proposal> = Vec::new();
    for node in file.root().having(&roles).filter(|node| lines.overlaps(node.lines())) {
        let mut is_off_limits = None;
        for operator in chosen.iter().filter(|operator| node.is_any(operator.on)) {
            let bug = (operator.propose)(cx, node).filter(|bug| !is_incidental(cx, bug));
            // Two operators may find two reasons for one edit.
            if let Some(bug) = bug
                && proposals.iter().rev().take(8).all(|it| it.edit.splices() != bug.splices)
                && !*is_off_limits.get_or_insert_with(|| cx.is_off_limits(node))
            {
                proposals.push(operator.proposal(file, bug));
            }
        }
    }
    proposals
}

/// Whether the edited lines are about logs, metrics or looks.
fn is_incidental(cx: Context<'_>, bug: &Bug) -> bool {
    let text = cx.file.text();
    let lines = |splice: &Splice| &text.as_str()[text.bytes_of(text.lines_of(&splice.range()))];
    bug.splices.iter().take(2).any(|splice| cx.tables.incidental_words.occur_in(lines(splice)))
}

impl Operator {
    /// Private code serves only the callers in sight, which may never need the line. An edit of a
    /// condition changes both outcomes, so it shows wherever the function runs.
    fn may_go_unused(&self, bug: &Bug, file: &SourceFile) -> bool {
        let site = file.node_at(&bug.splices.first().map(|it| it.range()).unwrap_or_default());
        let mut conditions = site.and_ancestors().filter_map(|it| it.part(Part::Condition));
        let is_condition = conditions.any(|it| it.contains(site));
        let is_private = |name: &str| name.starts_with('_') && !name.starts_with("__");
        let is_hidden = is_private(site.function_name()) || file.path().split('/').any(is_private);
        let is_rare = matches!(self.family, Family::Race | Family::ResourceLeak | Family::Security);
        is_hidden && !is_condition && !is_rare
    }

    fn proposal(&self, file: &SourceFile, mut bug: Bug) -> Proposal {
        let (category, impact, severity) = self.class;
        let is_last_resort =
            self.is_last_resort || bug.has_weak_evidence || self.may_go_unused(&bug, file);
        for splice in &mut bug.splices {
            splice.text = splice.text.replace("\r\n", "\n").replace('\n', file.text().newline());
        }
        let classes = Classes {
            family: self.family,
            category: Some(category),
            impact: Some(impact),
            severity: Some(severity),
        };
        let label = classes.label(
            Origin::Operator,
            Some(self.name),
            capitalised(bug.title),
            capitalised(bug.description),
        );
        Proposal {
            focus: bug.focus,
            also_at: bug.also_at,
            evidence: bug.evidence,
            weight: self.weight,
            is_last_resort,
            ..Proposal::new(label, Edit::rewrite(file.path(), bug.splices))
        }
    }
}

fn capitalised(mut text: String) -> String {
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}
