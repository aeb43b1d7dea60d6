//! Changes the issues of a finished case.

use anyhow::Result;

use super::builder::CaseBuilder;
use super::candidate::Candidate;
use super::place::Queue;
use super::rekey::{Files, edits_of, move_issue, move_location, rekey};
use super::{Injector, key};
use crate::analysis::Change;
use crate::dataset::{Case, Issue, IssueKind, Location, Proposal};
use crate::edit::Edit;
use crate::support::seed::Seed;

impl Injector<'_> {
    /// `kept`, which are issues of `case`, and up to one new issue for each kind in `wanted`.
    ///
    /// No new issue has an edit in `banned`. The result's lines refer to the revised case.
    pub fn replenish(
        &self,
        case: &Case,
        change: &Change,
        kept: Vec<Issue>,
        wanted: &[IssueKind],
        banned: &[Edit],
        seed: Seed,
    ) -> Result<Vec<Issue>> {
        let files = Files::new(self.repo, case)?;
        let mut builder = self.builder_around(&files, case, change, &kept)?;
        let mut proposals = builder.proposals(seed);
        proposals.retain(|proposal| !banned.contains(&proposal.edit));
        let reserved = builder.plan().chosen.len();
        builder.plan().top_up(proposals, wanted, seed);

        let fresh =
            key::write(self.repo, change, &case.id, &builder.plan().chosen[reserved..], &[])?;
        self.joined(&files, case, kept, &fresh)
    }

    /// Up to `limit` issues that the PR could take besides those of `case`, the likeliest first.
    /// Each is on the lines of the PR with nothing else planted.
    pub fn alternatives(
        &self,
        case: &Case,
        change: &Change,
        kind: IssueKind,
        limit: usize,
        seed: Seed,
    ) -> Result<Vec<Issue>> {
        let mut builder = CaseBuilder::new(self, change);
        let mut proposals = builder.proposals(seed);
        proposals.retain(|proposal| proposal.label.kind == kind);
        let (mut queue, mut found) = (Queue::new(kind, proposals, seed), Vec::<Issue>::new());
        while found.len() < limit {
            let is_new = |edit| case.issues.iter().chain(&found).all(|it| it.edit != edit);
            if !builder.plan().take(&mut queue, |_, proposal| is_new(Some(proposal.edit.clone()))) {
                break;
            }
            let taken = std::mem::take(&mut builder.plan().chosen);
            found.extend(key::write(self.repo, change, &case.id, &taken, &[])?);
        }
        Ok(found)
    }

    /// The issues of `case` and `new`, whose lines are those of the PR with nothing else planted.
    /// `None` if there is no room for it.
    pub fn with_added(
        &self,
        case: &Case,
        change: &Change,
        new: &Issue,
    ) -> Result<Option<Vec<Issue>>> {
        let files = Files::new(self.repo, case)?;
        let mut builder = self.builder_around(&files, case, change, &case.issues)?;
        let alone = Case { issues: vec![new.clone()], withheld_edits: Vec::new(), ..case.clone() };
        let added = candidate(&files, &alone, new)?;
        if added.is_none_or(|added| builder.plan().has_room_for(&added).is_err()) {
            return Ok(None);
        }
        self.joined(&files, case, case.issues.clone(), &alone.issues).map(Some)
    }

    /// Moves `kept`, which are issues of `case`, and `fresh`, which were keyed alone, into one text.
    fn joined(
        &self,
        files: &Files<'_>,
        case: &Case,
        kept: Vec<Issue>,
        fresh: &[Issue],
    ) -> Result<Vec<Issue>> {
        let all: Vec<_> = kept.iter().chain(fresh).cloned().collect();
        let last_id = case
            .issues
            .iter()
            .filter_map(|issue| issue.id.rsplit('-').next()?.parse::<usize>().ok())
            .max()
            .unwrap_or(0);
        let to = edits_of(&all, &case.withheld_edits);
        let from_old = files.moves(&edits_of(&case.issues, &case.withheld_edits), &to)?;
        let from_fresh = files.moves(&edits_of(fresh, &[]), &to)?;
        let mut issues = all;
        for (index, issue) in issues.iter_mut().enumerate() {
            move_issue(issue, if index < kept.len() { &from_old } else { &from_fresh })?;
            if let Some(nth) = index.checked_sub(kept.len()) {
                issue.id = format!("{}-{}", case.id, last_id + nth + 1);
            }
        }
        // In reading order, as everywhere, so that a replacement does not stand out.
        issues.sort_by(|a, b| (&a.file_path, a.start_line).cmp(&(&b.file_path, b.start_line)));
        rekey(self.repo, &Case { issues: issues.clone(), ..case.clone() }, issues)
    }

    /// The issues of `case` with `edit` in place of that of `issue`, unless the gate refuses it.
    pub fn amend(
        &self,
        case: &Case,
        change: &Change,
        issue: &Issue,
        edit: Edit,
    ) -> Result<Option<Vec<Issue>>> {
        let files = Files::new(self.repo, case)?;
        let others: Vec<_> = case.issues.iter().filter(|it| it.id != issue.id).cloned().collect();
        let mut builder = self.builder_around(&files, case, change, &others)?;
        if builder.insist(proposal(&files, case, issue, edit.clone())?).is_err() {
            return Ok(None);
        }
        let mut issues = case.issues.clone();
        issues
            .iter_mut()
            .filter(|it| it.id == issue.id)
            .for_each(|it| it.edit = Some(edit.clone()));
        rekey(self.repo, case, issues).map(Some)
    }

    /// A builder in which `kept` already have their places.
    fn builder_around<'c>(
        &'c self,
        files: &Files<'_>,
        case: &Case,
        change: &'c Change,
        kept: &[Issue],
    ) -> Result<CaseBuilder<'c>> {
        let mut builder = CaseBuilder::new(self, change);
        for issue in kept {
            builder.plan().chosen.extend(candidate(files, case, issue)?);
        }
        Ok(builder)
    }
}

/// An issue of `case` as the gate once admitted it. `None` unless it was planted.
fn candidate(files: &Files<'_>, case: &Case, issue: &Issue) -> Result<Option<Candidate>> {
    let Some(edit) = issue.edit.clone() else { return Ok(None) };
    let all = edits_of(&case.issues, &case.withheld_edits);
    let alone = files.moves(&all, &Vec::from_iter(issue.edits()))?;
    let mut fault = issue.lines().map(|lines| Location::new(&issue.file_path, lines));
    fault.take_if(|fault| !move_location(fault, &alone));
    let regions = |edit: &Edit| match edit.is_withholding() {
        true => Ok(Vec::new()),
        false => Ok(files.edited(edit.path(), &[edit])?.regions_of(edit)),
    };
    let regions = issue.edits().map(regions).collect::<Result<_>>()?;
    Ok(Some(Candidate::new(Proposal { fault, ..proposal(files, case, issue, edit)? }, regions)))
}

/// An issue of `case` as it would be proposed, with its evidence on the merged PR's lines.
fn proposal(files: &Files<'_>, case: &Case, issue: &Issue, edit: Edit) -> Result<Proposal> {
    let as_merged = files.moves(&edits_of(&case.issues, &case.withheld_edits), &[])?;
    let mut evidence = issue.evidence.clone();
    evidence.retain_mut(|evidence| move_location(&mut evidence.at, &as_merged));
    // The key does not say which rules are broken by leaving a name unused.
    let may_orphan = issue.label.kind == IssueKind::Violation;
    let other_edits = issue.other_edits.clone();
    Ok(Proposal { evidence, may_orphan, other_edits, ..Proposal::new(issue.label.clone(), edit) })
}
