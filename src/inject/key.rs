//! Writes the answer key. Lines, snippets and fixes are computed from the edits, never described.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::candidate::{Candidate, shown_span};
use super::pr_files::PrFiles;
use crate::analysis::Change;
use crate::dataset::{CaseId, Check, Evidence, Issue, Label, Location, MAX_SPAN};
use crate::edit::{CONTEXT, Edit, EditedFile, LineSpan};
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
    let reviewed = Reviewed::new(&PrFiles::new(change, Some(repo)), planted, existing)?;
    let mut issues = planted.iter().map(|it| reviewed.planted(it)).collect::<Result<Vec<_>>>()?;
    issues.extend(existing.iter().map(|existing| reviewed.existing(existing)));
    issues.sort_by(|a, b| (&a.file_path, a.start_line).cmp(&(&b.file_path, b.start_line)));
    for (index, issue) in issues.iter_mut().enumerate() {
        issue.id = format!("{case}-{}", index + 1);
    }
    Ok(issues)
}

/// The files that hold issues, as the reviewer will see them.
struct Reviewed<'a>(BTreeMap<&'a str, EditedFile>);

impl<'a> Reviewed<'a> {
    fn new(
        files: &PrFiles<'_>,
        planted: &'a [Candidate],
        existing: &'a [ExistingViolation],
    ) -> Result<Self> {
        let located = existing.iter().filter(|it| it.lines.is_some()).map(|it| it.path.as_str());
        let files = planted.iter().flat_map(Candidate::paths).chain(located).map(|path| {
            let edits: Vec<_> = planted.iter().filter_map(|it| it.edit_of(path)).collect();
            let file = files.get(path).with_context(|| format!("{path} is not text"))?;
            Ok((path, file.with(&edits).context("two edits overlap")?))
        });
        files.collect::<Result<_>>().map(Self)
    }

    fn planted(&self, candidate: &Candidate) -> Result<Issue> {
        let (proposal, path) = (&candidate.proposal, candidate.fault_path());
        let file = &self.0[path];
        let span = match proposal.edit.is_withholding() && proposal.fault.is_none() {
            true => None,
            false => {
                let span = candidate.span(&file.merged, &file.text, &file.map());
                Some(span.context("an edit has no place")?)
            }
        };
        let mut issue = self.issue(&proposal.label, path, span);
        if let Some(span) = span {
            issue.also_at = self.rest_of_edit(candidate, span);
            issue.checks.syntax = Check::Passed;
        }
        issue.also_at.extend(proposal.also_at.iter().filter_map(|at| self.moved(at)));
        issue.also_at.extend(proposal.affected.iter().filter_map(|at| self.carried(candidate, at)));
        let moved = |evidence: &Evidence| {
            Some(Evidence { at: self.moved(&evidence.at)?, note: evidence.note.clone() })
        };
        issue.evidence = proposal.evidence.iter().filter_map(moved).collect();
        issue.fix = Some(proposal.edits().map(|edit| self.0[edit.path()].undoing(edit)).collect());
        issue.edit = Some(proposal.edit.clone());
        issue.other_edits.clone_from(&proposal.other_edits);
        Ok(issue)
    }

    /// The edited places other than `span` at which a comment is right.
    ///
    /// There are none if the proposal has named one of them as its fault: in a long rewrite, almost
    /// any line would be a hit.
    fn rest_of_edit(&self, candidate: &Candidate, span: LineSpan) -> Vec<Location> {
        let spans = |edit: &Edit| {
            let file = &self.0[edit.path()];
            let (map, regions) = (file.map(), file.regions_of(edit));
            let regions = regions.iter().filter(|region| !candidate.imports.contains(region));
            regions.map(|region| shown_span(region, &file.text, &map)).collect::<Vec<_>>()
        };
        let (path, is_named) = (candidate.fault_path(), candidate.proposal.fault.is_some());
        let mut own = candidate.edit_of(path).into_iter().flat_map(spans);
        if is_named && own.any(|edited| edited.widened(1).overlaps(span)) {
            return Vec::new();
        }
        let mut places = Vec::new();
        for edit in candidate.proposal.edits().filter(|edit| is_named || !edit.is_withholding()) {
            let is_apart = |other: &LineSpan| {
                edit.path() != path || is_named || !other.overlaps(span.widened(CONTEXT))
            };
            let apart = joined(spans(edit).into_iter().filter(is_apart));
            places.extend(apart.map(|lines| Location::new(edit.path(), capped(lines))));
        }
        places
    }

    fn existing(&self, existing: &ExistingViolation) -> Issue {
        let at = existing.lines.and_then(|lines| self.moved(&Location::new(&existing.path, lines)));
        self.issue(&existing.label, &existing.path, at.map(|at| capped(at.lines())))
    }

    fn issue(&self, label: &Label, path: &str, span: Option<LineSpan>) -> Issue {
        let located = span.zip(self.0.get(path));
        Issue {
            start_line: located.map(|(span, _)| span.start),
            end_line: located.map(|(span, _)| span.end),
            problematic_code_snippet: located.map(|(span, file)| file.text.snippet(span)),
            ..Issue::new(label.clone(), path)
        }
    }

    /// Where a place of the merged PR is now.
    fn moved(&self, at: &Location) -> Option<Location> {
        let Some(file) = self.0.get(at.file_path.as_str()) else { return Some(at.clone()) };
        Some(Location::new(&at.file_path, file.map().forward(at.lines())?))
    }

    /// Where a place of the PR with only this candidate in it is now.
    fn carried(&self, candidate: &Candidate, at: &Location) -> Option<Location> {
        let path = at.file_path.as_str();
        let Some(file) = self.0.get(path) else { return Some(at.clone()) };
        let own = candidate.edit_of(path).map(|edit| file.regions_of(edit)).unwrap_or_default();
        Some(Location::new(path, file.map().carry(&own, at.lines())?))
    }
}

/// The start of these lines, as far as a place may reach.
pub fn capped(lines: LineSpan) -> LineSpan {
    LineSpan::new(lines.start, lines.end.min(lines.start + MAX_SPAN - 1))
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
