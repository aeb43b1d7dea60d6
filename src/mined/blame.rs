//! Where the lines that a fix mends stand in the PR that wrote them.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::fix::{Fix, FixedFile};
use super::repair::{Repair, Shape, has_word};
use crate::dataset::{Location, MAX_SPAN};
use crate::edit::{LineSet, LineSpan, Text};
use crate::git::{ObjectId, Repo};
use crate::select::{FileDiff, carry};
use crate::syntax::Language;

/// A later change this near to a repair may be what made the PR's lines wrong.
const STEADY_LINES: u32 = 3;
/// A shorter line, such as `} else {`, says nothing of who wrote a function.
const MIN_TELLING_BYTES: usize = 12;

pub struct Defect {
    pub fix: Arc<Fix>,
    /// The fix's repairs of the PR's lines. The first is the likeliest seat of the fault.
    pub repairs: Vec<Repair>,
    /// Those lines in the merged PR. The first is the issue's own place.
    pub places: Vec<Location>,
    /// For each of the fix's files, its name in the PR.
    pub paths: Vec<String>,
    /// Whether the fix also repairs functions at lines that the PR did not add.
    pub is_partial: bool,
    /// Whether a repair needs a name that came into its file after the PR.
    pub borrows_later_name: bool,
    /// Whether the lines around each repair were still as the PR left them.
    pub is_steady: bool,
    /// Whether all of each repaired function was.
    pub is_in_untouched_functions: bool,
    /// Whether no line of those functions is older than the PR.
    pub is_in_own_functions: bool,
}

/// A source file as a PR left it.
pub struct Written {
    path: String,
    blob: ObjectId,
    text: String,
    added: LineSet,
}

/// A repair of lines that a PR added.
struct Traced<'a> {
    repair: &'a Repair,
    file: &'a Written,
    lines: LineSpan,
    is_steady: bool,
}

impl Written {
    /// `None` for a file that is gone, missing from the clone, or generated.
    pub fn read(repo: &Repo, file: &FileDiff) -> Result<Option<Self>> {
        let Some(blob) = file.delta.new_content() else { return Ok(None) };
        let Some((own, text)) = file.lines(repo)?.zip(repo.text(blob)?) else { return Ok(None) };
        let path = file.delta.path.to_string();
        let is_source = Language::of_path(&path).is_some_and(|it| it.is_hand_written(&text));
        Ok(is_source.then(|| Self { path, blob, text, added: own.added() }))
    }

    /// The repairs whose lines came, unchanged, from what the PR added here.
    fn trace<'a>(&'a self, repo: &Repo, fixed: &'a FixedFile) -> Result<Vec<Traced<'a>>> {
        let Some(before) = fixed.before else { return Ok(Vec::new()) };
        let back = repo.line_diff(Some(before), Some(self.blob))?;
        let Some((back, later)) = back.zip(repo.text(before)?) else { return Ok(Vec::new()) };
        let last_line = Text::new(later).line_count();
        let carried = |span: LineSpan| {
            let span = LineSpan::new(span.start, span.end.min(last_line));
            let mut lines = LineSet::default();
            lines.push(span);
            let &[carried] = carry(&lines, &back.hunks).spans() else { return None };
            (carried.count() == span.count()).then_some(carried)
        };
        let traced = |repair: &'a Repair| {
            let lines = carried(repair.lines).filter(|&lines| self.added.covers(lines))?;
            let is_steady = carried(repair.lines.widened(STEADY_LINES)).is_some();
            Some(Traced { repair, file: self, lines, is_steady })
        };
        Ok(fixed.repairs.iter().filter_map(traced).collect())
    }

    /// Whether none of these lines stood in the file before the PR.
    fn is_author_of(&self, function: &str) -> bool {
        let numbered = || self.text.lines().zip((1..).map(LineSpan::line));
        let own: HashSet<_> =
            numbered().filter(|it| self.added.covers(it.1)).map(|it| it.0).collect();
        let all: HashSet<_> = self.text.lines().collect();
        let mut telling = function.lines().filter(|line| line.trim().len() >= MIN_TELLING_BYTES);
        telling.all(|line| own.contains(line) || !all.contains(line))
    }
}

impl Defect {
    /// `None` unless the PR added the lines of most of what the fix repairs inside functions.
    ///
    /// `files` are the PR's, each with the name that it had by the time of the fix.
    pub fn trace(repo: &Repo, fix: &Arc<Fix>, files: &[(&str, &Written)]) -> Result<Option<Self>> {
        let (mut own, mut paths) = (Vec::new(), Vec::new());
        for fixed in &fix.files {
            let file = files.iter().find(|(name, _)| *name == fixed.path).map(|it| it.1);
            paths.push(file.map_or(&fixed.path, |file| &file.path).clone());
            own.extend(file.map(|file| file.trace(repo, fixed)).transpose()?.unwrap_or_default());
        }
        // A new constant or helper beside a function only serves the repair inside it.
        own.retain(|it| it.repair.surroundings.is_some() || !it.repair.is_insertion);
        own.sort_by_key(|it| {
            (it.repair.surroundings.is_none(), Reverse(it.repair.weight), it.file.path.len())
        });
        let all = fix.files.iter().flat_map(|file| &file.repairs);
        let inside = Vec::from_iter(all.filter(|repair| repair.surroundings.is_some()));
        let weight: usize = inside.iter().map(|repair| repair.weight).sum();
        let own_inside = own.iter().filter(|it| it.repair.surroundings.is_some());
        let own_weight: usize = own_inside.map(|it| it.repair.weight).sum();
        let functions =
            || own.iter().filter_map(|it| Some((it.file, it.repair.surroundings.as_deref()?)));
        if 2 * own_weight <= weight {
            return Ok(None);
        }
        Ok(Some(Self {
            fix: Arc::clone(fix),
            repairs: own.iter().map(|it| it.repair.clone()).collect(),
            places: joined(&own),
            paths,
            is_partial: functions().count() < inside.len(),
            borrows_later_name: own
                .iter()
                .any(|it| it.repair.borrowed.iter().any(|name| !has_word(&it.file.text, name))),
            is_steady: own.iter().all(|it| it.is_steady),
            is_in_untouched_functions: functions().all(|(file, it)| has_lines(&file.text, it)),
            is_in_own_functions: functions().all(|(file, it)| file.is_author_of(it)),
        }))
    }

    /// Whether each of its repairs has one of these shapes.
    pub fn only(&self, shapes: &[Shape]) -> bool {
        self.repairs.iter().all(|repair| shapes.contains(&repair.shape))
    }

    /// Whether both are one fault: at the same lines, or mended twice under one title.
    pub fn repeats(&self, other: &Self) -> bool {
        self.fix.claim.title == other.fix.claim.title
            || self.places.iter().any(|own| other.places.iter().any(|it| overlap(own, it)))
    }
}

pub fn overlap(one: &Location, other: &Location) -> bool {
    one.file_path == other.file_path && one.lines().overlaps(other.lines())
}

/// Whether `text` has these lines in a row, whatever its line ends.
fn has_lines(text: &str, lines: &str) -> bool {
    let (all, wanted) = (Vec::from_iter(text.lines()), Vec::from_iter(lines.lines()));
    !wanted.is_empty() && all.windows(wanted.len()).any(|run| run == wanted)
}

/// Runs places together that are close enough to read as one.
fn joined(repairs: &[Traced<'_>]) -> Vec<Location> {
    let mut runs: Vec<Location> = Vec::new();
    for &Traced { file, lines, .. } in repairs {
        let both = |run: &Location| {
            LineSpan::new(run.start_line.min(lines.start), run.end_line.max(lines.end))
        };
        let near = Location::new(&file.path, lines.widened(STEADY_LINES));
        match runs.iter_mut().find(|run| overlap(run, &near) && both(run).count() <= MAX_SPAN) {
            Some(run) => *run = Location::new(&file.path, both(run)),
            None => runs.push(Location::new(&file.path, lines)),
        }
    }
    runs
}
