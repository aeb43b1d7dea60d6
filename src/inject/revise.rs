//! Changes the issues of a finished case, and computes its key again.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::builder::CaseBuilder;
use super::gate::shown_span;
use super::{Injector, key};
use crate::analysis::Change;
use crate::dataset::Proposal;
use crate::dataset::{Case, Issue, IssueKind, Location, MAX_SPAN};
use crate::edit::{self, Edit, LineMap, LineSpan, Patch, Region, Text};
use crate::git::Repo;
use crate::support::seed::Seed;

/// The key for `issues`, whose lines refer to `case` as it stands.
///
/// A planted issue that is left out leaves the code too, and one whose `edit` differs is planted
/// in its new form. Lines, snippets and fixes follow; ids and everything else are kept.
pub fn rekey(repo: &Repo, case: &Case, mut issues: Vec<Issue>) -> Result<Vec<Issue>> {
    let files = Files::new(repo, case)?;
    let moves = files.moves(&case.issues, &issues)?;
    let regions: Vec<_> = issues.iter().map(|issue| files.regions(issue)).collect::<Result<_>>()?;
    let paths: Vec<_> = issues.iter().map(|issue| issue.file_path.clone()).collect();
    let texts: Vec<_> = issues
        .iter()
        .map(|issue| issue.lines().map(|_| files.reviewed(&issue.file_path, &issues)).transpose())
        .collect::<Result<_>>()?;
    for ((issue, own), text) in issues.iter_mut().zip(&regions).zip(texts) {
        let moved = move_issue(issue, &moves);
        let Some(text) = text else { continue };
        let neighbours = regions.iter().zip(&paths).filter(|(_, path)| **path == issue.file_path);
        let map = LineMap::new(neighbours.flat_map(|(regions, _)| regions));
        let shown: Vec<_> = own.iter().map(|region| shown_span(region, &text, &map)).collect();
        let is_at_edit = |lines: &LineSpan| shown.iter().any(|it| it.widened(1).overlaps(*lines));
        let is_changed =
            !case.issues.iter().any(|old| old.id == issue.id && old.edit == issue.edit);
        match shown.first() {
            // A changed edit may have left the old lines, or removed them.
            Some(&first)
                if moved.is_err() || (is_changed && issue.lines().filter(is_at_edit).is_none()) =>
            {
                set_lines(issue, first)
            }
            _ => moved?,
        }
        let lines = issue.lines().filter(|lines| lines.end <= text.line_count());
        let lines =
            lines.with_context(|| format!("issue {} lies past its file's end", issue.id))?;
        issue.problematic_code_snippet = Some(text.snippet(lines));
        if !own.is_empty() {
            let merged = files.merged(&issue.file_path)?;
            issue.fix = Some(Patch::undoing(&merged, &text, own, &map).render(&issue.file_path));
        }
    }
    Ok(issues)
}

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
        let mut builder = self.plot_around(&files, case, change, &kept)?;
        let mut proposals = builder.proposals();
        proposals.retain(|proposal| !banned.contains(&proposal.edit));
        let reserved = builder.plan().chosen.len();
        builder.plan().top_up(proposals, wanted, seed);

        // New issues are keyed alone, and then everything is moved into one text.
        let fresh =
            key::write(self.repo, change, &case.id, &builder.plan().chosen[reserved..], &[])?;
        let all: Vec<_> = kept.iter().chain(&fresh).cloned().collect();
        let last_id = case
            .issues
            .iter()
            .filter_map(|issue| issue.id.rsplit('-').next()?.parse::<usize>().ok())
            .max()
            .unwrap_or(0);
        let (from_old, from_fresh) = (files.moves(&case.issues, &all)?, files.moves(&fresh, &all)?);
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
        let mut builder = self.plot_around(&files, case, change, &others)?;
        if builder.insist(files.proposal(case, issue, edit.clone())?).is_err() {
            return Ok(None);
        }
        let mut issues = case.issues.clone();
        issues
            .iter_mut()
            .filter(|it| it.id == issue.id)
            .for_each(|it| it.edit = Some(edit.clone()));
        rekey(self.repo, case, issues).map(Some)
    }

    /// A plot in which `kept` already have their places.
    fn plot_around<'c>(
        &'c self,
        files: &Files<'_>,
        case: &Case,
        change: &'c Change,
        kept: &[Issue],
    ) -> Result<CaseBuilder<'c>> {
        let mut builder = CaseBuilder::new(self, change);
        for issue in kept {
            let Some(edit) = issue.edit.clone() else { continue };
            builder.plan().reserve(files.proposal(case, issue, edit)?, files.regions(issue)?);
        }
        Ok(builder)
    }
}

/// For each edited file, what turns one reviewed version into another.
type Moves = BTreeMap<String, Vec<Region>>;

fn move_location(at: &mut Location, moves: &Moves) -> bool {
    let Some(regions) = moves.get(&at.file_path) else { return true };
    LineMap::new(regions)
        .forward(at.lines())
        .map(|lines| *at = Location::new(&at.file_path, lines))
        .is_some()
}

fn move_issue(issue: &mut Issue, moves: &Moves) -> Result<()> {
    issue.also_at.retain_mut(|at| move_location(at, moves));
    issue.evidence.retain_mut(|evidence| move_location(&mut evidence.at, moves));
    let Some(lines) = issue.lines() else { return Ok(()) };
    let mut at = Location::new(&issue.file_path, lines);
    let is_left = move_location(&mut at, moves);
    anyhow::ensure!(is_left, "the lines of issue {} are no longer in the code", issue.id);
    if at.lines() != lines {
        set_lines(issue, at.lines());
    }
    Ok(())
}

fn set_lines(issue: &mut Issue, LineSpan { start, end }: LineSpan) {
    (issue.start_line, issue.end_line) = (Some(start), Some(end.min(start + MAX_SPAN - 1)));
}

/// The files of a case's merged commit.
struct Files<'a> {
    repo: &'a Repo,
    tree: Vec<crate::git::TreeFile>,
}

impl<'a> Files<'a> {
    fn new(repo: &'a Repo, case: &Case) -> Result<Self> {
        Ok(Self { repo, tree: repo.files(case.merged_sha.parse()?)? })
    }

    fn merged(&self, path: &str) -> Result<Text> {
        let file = self
            .tree
            .iter()
            .find(|file| file.path == path)
            .with_context(|| format!("the PR has no file {path}"))?;
        let bytes =
            self.repo.blob(file.blob)?.with_context(|| format!("the clone lacks {path}"))?;
        Ok(Text::new(String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn reviewed(&self, path: &str, issues: &[Issue]) -> Result<Text> {
        let edits = issues
            .iter()
            .filter_map(|issue| issue.edit.as_ref())
            .filter(|edit| edit.path() == path);
        let edited = edit::apply(self.merged(path)?.as_str(), edits.flat_map(Edit::splices));
        edited
            .map(Text::new)
            .with_context(|| format!("the edits to {path} overlap or do not fit it"))
    }

    /// An issue of `case` as it would be proposed, with its evidence on the merged PR's lines.
    fn proposal(&self, case: &Case, issue: &Issue, edit: Edit) -> Result<Proposal> {
        let as_merged = self.moves(&case.issues, &[])?;
        let mut evidence = issue.evidence.clone();
        evidence.retain_mut(|evidence| move_location(&mut evidence.at, &as_merged));
        // The key does not say which rules are broken by leaving a name unused.
        let may_orphan = issue.label.kind == IssueKind::Violation;
        Ok(Proposal { evidence, may_orphan, ..Proposal::new(issue.label.clone(), edit) })
    }

    fn regions(&self, issue: &Issue) -> Result<Vec<Region>> {
        let Some(Edit::Rewrite { path, splices }) = &issue.edit else { return Ok(Vec::new()) };
        self.reviewed(path, std::slice::from_ref(issue))?;
        anyhow::ensure!(
            splices.is_sorted_by_key(|splice| splice.start),
            "the edit of issue {} is out of order",
            issue.id
        );
        Ok(Region::of(&self.merged(path)?, splices))
    }

    fn moves(&self, from: &[Issue], to: &[Issue]) -> Result<Moves> {
        let mut moves = Moves::new();
        for edit in from
            .iter()
            .chain(to)
            .filter_map(|issue| issue.edit.as_ref())
            .filter(|edit| !edit.splices().is_empty())
        {
            let (old, new) = (self.reviewed(edit.path(), from)?, self.reviewed(edit.path(), to)?);
            moves.insert(edit.path().to_owned(), Region::between(old.as_str(), new.as_str()));
        }
        Ok(moves)
    }
}
