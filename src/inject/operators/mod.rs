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
mod omission;
mod phrases;
mod search;

mod arithmetic;
mod conditions;
mod customs;
mod errors;
mod flags;
mod guards;
mod identities;
mod inversions;
mod library;
mod lookalikes;
mod moves;
mod order;
mod parallels;
mod races;
mod resources;
mod security;
mod spelling;
mod steps;

use std::sync::LazyLock;

use crate::analysis::Context;
use crate::dataset::{Category, Family, Impact, Severity};
use crate::syntax::{Node, Role};
use bug::Bug;
pub use group::Group;
pub use mechanism::Mechanism;
pub use search::{Exposure, search, searched};

/// What every operator's file uses.
mod prelude {
    pub(super) use super::bug::{Bug, flipped};
    pub(super) use super::phrases::{
        code, elsewhere, error, guarded_work, outcome, owner, quote, when,
    };
    pub(super) use super::{Mechanism, Operator, Tier};
    pub(super) use crate::analysis::{Context, Kind, Test, Variable, rewrite, words};
    pub(super) use crate::dataset::{Category, Family, Impact, Location, Severity};
    pub(super) use crate::edit::{LineSpan, Splice};
    pub(super) use crate::syntax::{Node, Part, Role};
}

pub struct Operator {
    pub name: &'static str,
    pub family: Family,
    class: (Category, Impact, Severity),
    /// What a reviewer would say is wrong. Where empty, the offline judge goes by the description.
    mechanisms: &'static [Mechanism],
    /// Against the other operators of its group.
    weight: f64,
    pub tier: Tier,
    /// The nodes to offer to `propose`.
    on: &'static [Role],
    propose: for<'a> fn(Context<'a>, Node<'a>) -> Option<Bug>,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Tier {
    /// The common path still works.
    Subtle,
    /// The first run would show it, unless it is on a rare path.
    Obvious,
    /// Its edits too often change nothing, or read as sabotage. It is used only if it is named.
    Retired,
}

pub static GROUPS: &[&Group] = &[
    &arithmetic::GROUP,
    &conditions::GROUP,
    &customs::GROUP,
    &errors::GROUP,
    &flags::GROUP,
    &guards::GROUP,
    &identities::GROUP,
    &inversions::GROUP,
    &library::GROUP,
    &lookalikes::GROUP,
    &moves::GROUP,
    &order::GROUP,
    &parallels::GROUP,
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
