//! Where the lines that a fix mends stand in the PR that wrote them.

use std::collections::HashSet;

use anyhow::Result;

use super::MAX_SPAN;
use super::fix::Fix;
use super::repair::{Repair, has_word};
use crate::edit::{LineSet, LineSpan, Text, whole_file_patch};
use crate::git::{FileDelta, ObjectId, Repo};
use crate::select::carry;
use crate::syntax::Language;

/// A later change this near to a repair may be what made the PR's lines wrong.
const STEADY_LINES: u32 = 3;

pub struct Defect<'a> {
    pub fix: &'a Fix,
    /// The file's name in the PR, which may have changed by the time of the fix.
    pub path: String,
    /// Lines of the PR's version of the file. The first is the issue's own place.
    pub places: Vec<LineSpan>,
    /// The fix as a patch for that version. `None` where changes made in between are in its way.
    pub patch: Option<String>,
    /// Whether the lines around each repair were still as the PR left them.
    pub is_steady: bool,
    /// Whether all of each repaired function was.
    pub is_in_untouched_functions: bool,
    /// Whether the PR wrote all of each.
    pub is_in_own_functions: bool,
}

/// A source file as a PR left it.
pub struct Written {
    path: String,
    blob: ObjectId,
    text: String,
    added: LineSet,
    /// The added lines' text, by which most fixes are ruled out without a diff.
    lines: HashSet<String>,
}

impl Written {
    /// `None` for a file that is gone, missing from the clone, or generated.
    pub fn read(repo: &Repo, delta: &FileDelta) -> Result<Option<Self>> {
        let Some(blob) = delta.new_content() else { return Ok(None) };
        let own = repo.line_diff(delta.old_content(), Some(blob))?;
        let Some((own, text)) = own.zip(repo.text(blob)?) else { return Ok(None) };
        if !Language::of_path(&delta.path).is_some_and(|language| language.is_hand_written(&text)) {
            return Ok(None);
        }
        let added = own.added();
        let lines = text.lines().zip(1..).filter(|&(_, at)| added.covers(LineSpan::line(at)));
        let lines = lines.map(|(line, _)| line.to_owned()).collect();
        Ok(Some(Self { path: delta.path.to_string(), blob, text, added, lines }))
    }
}

impl<'a> Defect<'a> {
    /// `None` unless all that the fix repaired came, unchanged, from what the PR added to `file`.
    pub fn trace(repo: &Repo, fix: &'a Fix, file: &Written) -> Result<Option<Self>> {
        let Written { path, blob, text: then, added, lines } = file;
        if !fix.repairs.iter().flat_map(|it| it.old.lines()).all(|line| lines.contains(line)) {
            return Ok(None);
        }
        let back = repo.line_diff(Some(fix.before), Some(*blob))?;
        let Some((back, later)) = back.zip(repo.text(fix.before)?) else { return Ok(None) };
        let last_line = Text::new(later.clone()).line_count();
        let carried = |span: LineSpan| {
            let span = LineSpan::new(span.start, span.end.min(last_line));
            let mut lines = LineSet::default();
            lines.push(span);
            let &[carried] = carry(&lines, &back.hunks).spans() else { return None };
            (carried.count() == span.count()).then_some(carried)
        };
        let place = |repair: &Repair| {
            // A repair that needs a name which came later serves a later feature.
            let was_possible = repair.borrowed.iter().all(|name| has_word(then, name));
            carried(repair.lines).filter(|&place| added.covers(place) && was_possible)
        };
        let Some(places) = fix.repairs.iter().map(place).collect() else { return Ok(None) };
        let mended =
            repo.text(fix.after)?.and_then(|after| diffy::merge(&later, then, &after).ok());
        let functions = || fix.repairs.iter().filter_map(|it| it.surroundings.as_deref());
        Ok(Some(Self {
            fix,
            path: path.clone(),
            places: joined(places),
            patch: mended.map(|mended| whole_file_patch(path, Some(then), &mended)),
            is_steady: fix
                .repairs
                .iter()
                .all(|it| carried(it.lines.widened(STEADY_LINES)).is_some()),
            is_in_untouched_functions: functions().all(|it| has_lines(then, it)),
            is_in_own_functions: functions().flat_map(str::lines).all(|it| lines.contains(it)),
        }))
    }

    /// Whether the fix's file is the PR's, under the same name or moved, rather than a copy of it.
    pub fn is_in_same_file(&self, repo: &Repo, merged: ObjectId) -> Result<bool> {
        let holds = |commit, path: &str| -> Result<bool> {
            Ok(repo.files(commit)?.iter().any(|file| file.path == path))
        };
        let Fix { path, parent, .. } = self.fix;
        Ok(*path == self.path || !(holds(merged, path)? || holds(*parent, &self.path)?))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.path == other.path
            && self.places.iter().any(|own| other.places.iter().any(|it| it.overlaps(*own)))
    }
}

/// Whether `text` has these lines in a row, whatever its line ends.
fn has_lines(text: &str, lines: &str) -> bool {
    let (all, wanted) = (Vec::from_iter(text.lines()), Vec::from_iter(lines.lines()));
    !wanted.is_empty() && all.windows(wanted.len()).any(|run| run == wanted)
}

/// Runs places together that are close enough to read as one.
fn joined(places: Vec<LineSpan>) -> Vec<LineSpan> {
    let mut runs: Vec<LineSpan> = Vec::new();
    for place in places {
        let both =
            |run: LineSpan| LineSpan::new(run.start.min(place.start), run.end.max(place.end));
        let is_near = |run: LineSpan| run.widened(STEADY_LINES).overlaps(place);
        match runs.iter_mut().find(|run| is_near(**run) && both(**run).count() <= MAX_SPAN) {
            Some(run) => *run = both(*run),
            None => runs.push(place),
        }
    }
    runs
}
