//! Which bugs are a last resort, because edits like them most often turn out to change nothing.
//!
//! No guard can see that a branch is never taken or a result never read. An edit of a condition changes
//! both outcomes, so it shows wherever the function runs; other edits need their own line to matter.

use super::Operator;
use super::bug::Bug;
use crate::dataset::Family;
use crate::syntax::{Part, SourceFile};

/// The operators with the largest share of harmless edits in blind audits.
pub const OPERATORS: &[&str] = &[
    "chain-branches",
    "compare-with-itself",
    "default-on-error",
    "drop-argument",
    "drop-exit",
    "drop-interpolation",
    "half-update",
    "invert-limit",
    "missing-return",
    "overwrite-default",
    "rename-field",
    "sibling-api",
    "unpaired-name",
    "value-drift",
    "wrong-case",
    "wrong-fallback",
    "wrong-option",
];

pub fn attaches_to(operator: &Operator, bug: &Bug, file: &SourceFile) -> bool {
    let site = file.node_at(&bug.splices.first().map(|it| it.range()).unwrap_or_default());
    let mut conditions = site.and_ancestors().filter_map(|it| it.part(Part::Condition));
    let is_condition = conditions.any(|it| it.contains(site));
    // Private code serves only the callers in sight, which may never need the line.
    let is_private = |name: &str| name.starts_with('_') && !name.starts_with("__");
    let is_hidden = is_private(site.function_name()) || file.path().split('/').any(is_private);
    let is_rare = matches!(operator.family, Family::Race | Family::ResourceLeak | Family::Security);
    bug.is_doubtful || OPERATORS.contains(&operator.name) || is_hidden && !is_condition && !is_rare
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_listed_operator_exists() {
        let exists = |name: &&str| super::super::ALL.iter().any(|it| it.name == *name);
        assert!(super::OPERATORS.iter().all(exists));
    }
}
