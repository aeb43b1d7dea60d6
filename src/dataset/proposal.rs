//! What operators, rule templates and users hand to the gate.

use std::ops::Range;

use super::{Evidence, Label, Location};
use crate::edit::Edit;

/// An issue that could be planted. Every position refers to the PR as it was merged.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub label: Label,
    pub edit: Edit,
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
            focus: None,
            also_at: Vec::new(),
            evidence: Vec::new(),
            weight: 1.0,
            is_last_resort: false,
            may_orphan: false,
        }
    }
}
