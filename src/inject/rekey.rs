//! Computes a finished case's key again, after its edits have changed.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};

use super::candidate::shown_span;
use super::key::capped;
use crate::dataset::{Case, Issue, Location};
use crate::edit::{Edit, EditedFile, LineMap, LineSpan, Region, Text};
use crate::git::{Repo, TreeFile};

/// The key for `issues`, whose lines refer to `case` as it stands.
///
/// A planted issue that is left out leaves the code too, and one whose `edit` differs is planted
/// in its new form. Lines, snippets and fixes follow; ids and everything else are kept.
pub fn rekey(repo: &Repo, case: &Case, issues: Vec<Issue>) -> Result<Vec<Issue>> {
    Ok(revised(repo, case, issues, case.withheld_edits.clone())?.issues)
}

/// The case with the key that [`rekey`] gives, and with `withheld` as the edits that hide its tests.
pub fn revised(
    repo: &Repo,
    case: &Case,
    mut issues: Vec<Issue>,
    withheld: Vec<Edit>,
) -> Result<Case> {
    let files = Files::new(repo, case)?;
    let edits: Vec<Edit> = edits_of(&issues, &withheld).into_iter().cloned().collect();
    let edits: Vec<&Edit> = edits.iter().collect();
    let moves = files.moves(&edits_of(&case.issues, &case.withheld_edits), &edits)?;
    let undoing = |edit: &Edit| Ok(files.edited(edit.path(), &edits)?.undoing(edit));
    for issue in &mut issues {
        let moved = move_issue(issue, &moves);
        if issue.edit.is_some() {
            issue.fix = Some(issue.edits().map(undoing).collect::<Result<_>>()?);
        }
        if issue.lines().is_none() {
            continue;
        }
        let file = files.edited(&issue.file_path, &edits)?;
        let own = issue.edits().filter(|edit| edit.path() == issue.file_path);
        let (map, own) = (file.map(), own.flat_map(|edit| file.regions_of(edit)));
        let shown: Vec<_> = own.map(|region| shown_span(&region, &file.text, &map)).collect();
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
        let lines = issue.lines().filter(|lines| lines.end <= file.text.line_count());
        let lines =
            lines.with_context(|| format!("issue {} lies past its file's end", issue.id))?;
        issue.problematic_code_snippet = Some(file.text.snippet(lines));
    }
    let mut candidates = case.candidates.clone();
    candidates.retain_mut(|candidate| move_issue(candidate, &moves).is_ok());
    let patch: String = withheld.iter().map(undoing).collect::<Result<_>>()?;
    let withheld_tests = Some(patch).filter(|patch| !patch.is_empty());
    Ok(Case { issues, candidates, withheld_tests, withheld_edits: withheld, ..case.clone() })
}

/// The case with `issues`, whose lines are already those of the code that they make.
pub fn with_key(repo: &Repo, case: &Case, issues: Vec<Issue>) -> Result<Case> {
    let files = Files::new(repo, case)?;
    let withheld = &case.withheld_edits;
    let moves = files.moves(&edits_of(&case.issues, withheld), &edits_of(&issues, withheld))?;
    let mut moved = Case { issues: issues.clone(), ..case.clone() };
    moved.candidates.retain_mut(|candidate| move_issue(candidate, &moves).is_ok());
    revised(repo, &moved, issues, withheld.clone())
}

/// The case without some tests. `None` if a patch could not bring them back, whichever of the fixes
/// were applied before it, or if an issue's evidence would go with them.
pub fn withholding(repo: &Repo, case: &Case, withheld: Vec<Edit>) -> Option<Case> {
    let files = Files::new(repo, case).ok()?;
    let shown = edits_of(&case.issues, &case.withheld_edits);
    let moves = files.moves(&shown, &edits_of(&case.issues, &withheld)).ok()?;
    let is_touched = |at: &Location| {
        moves.get(&at.file_path).into_iter().flatten().any(|it| it.old_lines().overlaps(at.lines()))
    };
    if case.issues.iter().flat_map(|issue| &issue.evidence).any(|it| is_touched(&it.at)) {
        return None;
    }
    let case = revised(repo, case, case.issues.clone(), withheld).ok()?;
    let all = edits_of(&case.issues, &case.withheld_edits);
    let is_shared = |edit: &&&Edit| {
        let paths = all.iter().filter(|other| other.path() == edit.path());
        paths.count() > 1 && case.withheld_edits.iter().any(|it| it.path() == edit.path())
    };
    let stands_alone =
        |edit: &&Edit| files.edited(edit.path(), &all).is_ok_and(|it| it.stands_alone(edit));
    let can_return = all.iter().filter(is_shared).all(stands_alone);
    can_return.then_some(case)
}

pub(super) fn edits_of<'a>(issues: &'a [Issue], withheld: &'a [Edit]) -> Vec<&'a Edit> {
    issues.iter().flat_map(Issue::edits).chain(withheld).collect()
}

/// For each edited file, what turns one reviewed version into another.
pub(super) type Moves = BTreeMap<String, Vec<Region>>;

pub(super) fn move_location(at: &mut Location, moves: &Moves) -> bool {
    let Some(regions) = moves.get(&at.file_path) else { return true };
    LineMap::new(regions)
        .forward(at.lines())
        .map(|lines| *at = Location::new(&at.file_path, lines))
        .is_some()
}

pub(super) fn move_issue(issue: &mut Issue, moves: &Moves) -> Result<()> {
    issue.also_at.retain_mut(|at| move_location(at, moves));
    issue.evidence.retain_mut(|evidence| move_location(&mut evidence.at, moves));
    let Some(lines) = issue.lines() else { return Ok(()) };
    let mut at = Location::new(&issue.file_path, lines);
    let is_left = move_location(&mut at, moves);
    ensure!(is_left, "the lines of issue {} are no longer in the code", issue.id);
    if at.lines() != lines {
        set_lines(issue, at.lines());
    }
    Ok(())
}

fn set_lines(issue: &mut Issue, lines: LineSpan) {
    let LineSpan { start, end } = capped(lines);
    (issue.start_line, issue.end_line) = (Some(start), Some(end));
}

/// The files of a case's PR.
pub(super) struct Files<'a> {
    repo: &'a Repo,
    case: &'a Case,
    merged: Vec<TreeFile>,
}

impl<'a> Files<'a> {
    pub fn new(repo: &'a Repo, case: &'a Case) -> Result<Self> {
        Ok(Self { repo, case, merged: repo.files(case.merged_sha.parse()?)? })
    }

    fn text(&self, tree: &[TreeFile], path: &str) -> Result<Option<String>> {
        let Some(file) = tree.iter().find(|file| file.path == path) else { return Ok(None) };
        let bytes =
            self.repo.blob(file.blob)?.with_context(|| format!("the clone lacks {path}"))?;
        Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// A file with those of `edits` that are its own.
    pub fn edited(&self, path: &str, edits: &[&Edit]) -> Result<EditedFile> {
        let own: Vec<_> = edits.iter().copied().filter(|edit| edit.path() == path).collect();
        let merged = self.text(&self.merged, path)?;
        let merged = merged.with_context(|| format!("the PR has no file {path}"))?;
        let before = match own.iter().any(|edit| edit.is_withholding()) {
            true => self.text(&self.repo.files(self.case.base_sha.parse()?)?, path)?,
            false => None,
        };
        EditedFile::new(Text::new(merged), before.as_deref(), &own)
            .with_context(|| format!("the edits to {path} overlap or do not fit it"))
    }

    pub fn moves(&self, from: &[&Edit], to: &[&Edit]) -> Result<Moves> {
        let paths: BTreeSet<_> = from.iter().chain(to).map(|edit| edit.path()).collect();
        let between = |path: &str| {
            let (old, new) = (self.edited(path, from)?.text, self.edited(path, to)?.text);
            Ok((path.to_owned(), Region::between(old.as_str(), new.as_str())))
        };
        paths.into_iter().map(between).collect()
    }
}
