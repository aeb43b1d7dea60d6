//! What operators, rule templates and users hand to the gate.

use std::ops::Range;

use super::{Evidence, Label, Location};
use crate::edit::Edit;

/// An issue that could be planted. Positions refer to the PR as it was merged, but for `fault`
/// and `affected`, which refer to the PR with this proposal alone in it.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub label: Label,
    pub edit: Edit,
    /// The edits of further files, one for each.
    pub other_edits: Vec<Edit>,
    /// The lines to report, in any file of the PR. If they are at an edit, the rest of the edits
    /// is no place to report it.
    pub fault: Option<Location>,
    /// More of `also_at`, for places that are easier to name after the edits.
    pub affected: Vec<Location>,
    /// The bytes to report, where they are not simply the first splice: the signature under a
    /// deleted doc comment, say. They must lie within three lines of a splice.
    pub focus: Option<Range<usize>>,
    pub also_at: Vec<Location>,
    pub evidence: Vec<Evidence>,
    /// How strongly to prefer it. 1 is ordinary.
    pub weight: f64,
    /// Whether to plant it only in a case that would otherwise fall short of its minimum.
    pub is_last_resort: bool,
    /// Whether leaving a name unused is the very point, as for a rule against unused imports.
    pub may_orphan: bool,
}

impl Proposal {
    pub fn new(label: Label, edit: Edit) -> Self {
        Self {
            label,
            edit,
            other_edits: Vec::new(),
            fault: None,
            affected: Vec::new(),
            focus: None,
            also_at: Vec::new(),
            evidence: Vec::new(),
            weight: 1.0,
            is_last_resort: false,
            may_orphan: false,
        }
    }

    /// `None` without any edit.
    pub fn spanning(label: Label, edits: impl IntoIterator<Item = Edit>) -> Option<Self> {
        let mut edits = edits.into_iter();
        let first = edits.next()?;
        Some(Self { other_edits: edits.collect(), ..Self::new(label, first) })
    }

    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        [&self.edit].into_iter().chain(&self.other_edits)
    }
}
