//! Writes the answer key. Lines, snippets and fixes are computed from the edits, never described.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::gate::{Candidate, shown_span};
use crate::analysis::Change;
use crate::dataset::{CaseId, Check, Evidence, Issue, Label, Location, MAX_SPAN};
use crate::edit::{self, CONTEXT, Edit, LineMap, LineSpan, Patch, Text};
use crate::git::Repo;
use crate::rules::ExistingViolation;

/// The case's issues in the order in which a reader meets them.
pub fn write(
    repo: &Repo,
    change: &Change,
    case: &CaseId,
    planted: &[Candidate],
    existing: &[ExistingViolation],
) -> Result<Vec<Issue>> {
    let reviewed = Reviewed::new(change, planted)?;
    let mut issues = planted
        .iter()
        .map(|candidate| reviewed.planted(repo, change, candidate))
        .collect::<Result<Vec<_>>>()?;
    issues.extend(existing.iter().map(|existing| reviewed.existing(existing)));
    issues.sort_by(|a, b| (&a.file_path, a.start_line).cmp(&(&b.file_path, b.start_line)));
    for (index, issue) in issues.iter_mut().enumerate() {
        issue.id = format!("{case}-{}", index + 1);
    }
    Ok(issues)
}

struct ReviewedFile<'a> {
    merged: &'a Text,
    edited: Text,
    map: LineMap<'a>,
}

/// The PR's source files as the reviewer will see them.
struct Reviewed<'a>(BTreeMap<&'a str, ReviewedFile<'a>>);

impl<'a> Reviewed<'a> {
    fn new(change: &'a Change, planted: &'a [Candidate]) -> Result<Self> {
        let files = change.sources.iter().map(|source| {
            let (path, merged) = (source.file.path(), source.file.text());
            let own = || planted.iter().filter(move |candidate| candidate.path() == path);
            let edited = edit::apply(
                merged.as_str(),
                own().flat_map(|candidate| candidate.proposal.edit.splices()),
            )
            .context("two edits overlap")?;
            Ok((
                path,
                ReviewedFile {
                    merged,
                    edited: Text::new(edited),
                    map: LineMap::new(own().flat_map(|candidate| &candidate.regions)),
                },
            ))
        });
        files.collect::<Result<_>>().map(Self)
    }

    fn planted(&self, repo: &Repo, change: &Change, candidate: &Candidate) -> Result<Issue> {
        let (proposal, path) = (&candidate.proposal, candidate.path());
        let mut issue = match (&proposal.edit, self.0.get(path)) {
            (Edit::Rewrite { .. }, Some(file)) => {
                let span = candidate
                    .span(file.merged, &file.edited, &file.map)
                    .context("an edit has no place")?;
                let mut issue = self.issue(&proposal.label, path, Some(span));
                let others = candidate
                    .regions
                    .iter()
                    .map(|region| shown_span(region, &file.edited, &file.map));
                issue.also_at =
                    joined(others.filter(|other| !other.overlaps(span.widened(CONTEXT))))
                        .map(|other| Location::new(path, other))
                        .collect();
                issue.fix = Some(
                    Patch::undoing(file.merged, &file.edited, &candidate.regions, &file.map)
                        .render(path),
                );
                issue.checks.syntax = Check::Passed;
                issue
            }
            _ => Issue {
                fix: Some(restoring_patch(repo, change, path)?),
                ..self.issue(&proposal.label, path, None)
            },
        };
        issue.also_at.extend(proposal.also_at.iter().filter_map(|at| self.moved(at)));
        let moved = |evidence: &Evidence| {
            Some(Evidence { at: self.moved(&evidence.at)?, note: evidence.note.clone() })
        };
        issue.evidence = proposal.evidence.iter().filter_map(moved).collect();
        issue.edit = Some(proposal.edit.clone());
        Ok(issue)
    }

    fn existing(&self, existing: &ExistingViolation) -> Issue {
        let at = existing.lines.and_then(|lines| self.moved(&Location::new(&existing.path, lines)));
        let span = at
            .map(|at| LineSpan::new(at.start_line, at.end_line.min(at.start_line + MAX_SPAN - 1)));
        self.issue(&existing.label, &existing.path, span)
    }

    fn issue(&self, label: &Label, path: &str, span: Option<LineSpan>) -> Issue {
        let located = span.zip(self.0.get(path));
        Issue {
            start_line: located.map(|(span, _)| span.start),
            end_line: located.map(|(span, _)| span.end),
            problematic_code_snippet: located.map(|(span, file)| file.edited.snippet(span)),
            ..Issue::new(label.clone(), path)
        }
    }

    fn moved(&self, at: &Location) -> Option<Location> {
        let Some(file) = self.0.get(at.file_path.as_str()) else { return Some(at.clone()) };
        Some(Location::new(&at.file_path, file.map.forward(at.lines())?))
    }
}

/// Runs neighbouring spans together, up to the longest span that may be reported.
fn joined(spans: impl Iterator<Item = LineSpan>) -> impl Iterator<Item = LineSpan> {
    let mut runs: Vec<LineSpan> = Vec::new();
    for span in spans {
        match runs.last_mut() {
            Some(run) if run.widened(2).overlaps(span) && span.end - run.start < MAX_SPAN => {
                run.end = run.end.max(span.end)
            }
            _ => runs.push(span),
        }
    }
    runs.into_iter()
}

/// The patch that brings back the PR's change to a withheld file.
fn restoring_patch(repo: &Repo, change: &Change, path: &str) -> Result<String> {
    let file = change
        .files
        .iter()
        .find(|file| file.path == path)
        .context("a withheld file is not in the PR")?;
    let text = |blob| repo.text(blob)?.with_context(|| format!("{path} is not text"));
    let after = text(file.new_blob.context("a withheld file was deleted")?)?;
    Ok(edit::whole_file_patch(path, file.old_blob.map(text).transpose()?.as_deref(), &after))
}
