//! Which `format_version` a dataset gets: 1, unless a reader of that format would misread it.

use super::{Case, CaseKind, Issue};

/// The newest format that can be read.
pub const LATEST_FORMAT: u64 = 2;

pub fn format_version<'a>(cases: impl IntoIterator<Item = &'a Case>) -> u64 {
    if cases.into_iter().any(Case::needs_format_2) { 2 } else { 1 }
}

impl Case {
    /// Format 1 rebuilds a case from each issue's one `edit`, and takes that for the issue's file.
    fn needs_format_2(&self) -> bool {
        // It would also take a case that has nothing but candidates for a clean control.
        let only_waits = self.kind == CaseKind::Historical && self.issues.is_empty();
        only_waits || !self.withheld_edits.is_empty() || self.issues.iter().any(Issue::spans_files)
    }
}
