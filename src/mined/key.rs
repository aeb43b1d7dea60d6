//! The answer key of a case in which nothing is planted.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::Result;

use crate::analysis::Change;
use crate::dataset::{Case, Issue, Label, MAX_SPAN};
use crate::edit::LineSpan;
use crate::git::Repo;
use crate::rules::RuleSet;

/// Adds an issue at these lines of the PR as it stands, and returns it for the caller to complete.
pub fn add_issue<'a>(
    case: &'a mut Case,
    change: &Change,
    label: Label,
    path: &str,
    lines: Option<LineSpan>,
) -> &'a mut Issue {
    let cut = |at: LineSpan| LineSpan::new(at.start, at.end.min(at.start + MAX_SPAN - 1));
    let (located, position) = (lines.map(cut).zip(change.source(path)), case.issues.len());
    case.issues.push(Issue {
        id: format!("{}-{}", case.id, position + 1),
        start_line: located.map(|(lines, _)| lines.start),
        end_line: located.map(|(lines, _)| lines.end),
        problematic_code_snippet: located.map(|(lines, it)| it.file.text().snippet(lines)),
        ..Issue::new(label, path)
    });
    &mut case.issues[position]
}

/// Lists the PR's breaches of the rules that the project kept at its base, which may be far fewer
/// than today's. Real defects are too scarce to drop a PR for a breach.
pub fn add_breaches(case: &mut Case, change: &Change, rules: &RuleSet, repo: &Repo) -> Result<()> {
    let (base, mut kept) = (case.base_sha.parse()?, HashMap::new());
    for breach in rules.existing(change, repo) {
        let was_kept = match kept.entry(breach.label.rule_id.clone().unwrap_or_default()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(rule) => {
                let was_kept = rules.kept_at(repo, base, rule.key())?;
                *rule.insert(was_kept)
            }
        };
        if was_kept {
            add_issue(case, change, breach.label, &breach.path, breach.lines);
        }
    }
    Ok(())
}
