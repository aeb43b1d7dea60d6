//! What a diff shows. An issue's lines must be among it, or no reviewer could comment there.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::entry::Place;
use crate::dataset::{Case, Dataset, Issue, Location, MAX_SPAN, Role, diff_lines};
use crate::edit::LineSpan;
use crate::support::text_file;

#[derive(Serialize)]
pub struct DiffView(Vec<DiffFile>);

#[derive(Serialize)]
struct DiffFile {
    path: String,
    rows: Vec<Row>,
}

/// A row with no line number is a hunk's header, or a note such as `rename from`.
#[derive(Serialize)]
struct Row {
    #[serde(skip_serializing_if = "Option::is_none")]
    old: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<u32>,
    text: String,
}

impl DiffView {
    pub fn of(dataset: &Dataset, case: &Case) -> Result<Self> {
        Ok(Self::new(&String::from_utf8_lossy(&dataset.diff(case)?)))
    }

    /// A diff that may lack the header of its first file, which is then `path`.
    pub fn of_hunks(path: &str, diff: &str) -> Self {
        match diff.starts_with("diff --git ") {
            true => Self::new(diff),
            false => Self::new(&format!("diff --git a/{path} b/{path}\n{diff}")),
        }
    }

    pub fn new(diff: &str) -> Self {
        let (mut files, mut old) = (Vec::<DiffFile>::new(), 0u32);
        for line in diff_lines(diff) {
            if let Some(names) = line.text.strip_prefix("diff --git ") {
                // A deleted, binary or merely renamed file is named nowhere else.
                let path = names.rsplit_once(" b/").map_or(names, |(_, path)| path);
                files.push(DiffFile { path: path.to_owned(), rows: Vec::new() });
                continue;
            }
            let Some(file) = files.last_mut() else { continue };
            let mut row = Row { old: None, new: line.number, text: line.text.to_owned() };
            match line.role {
                Role::Header => {
                    if line.text.starts_with("+++ ") && &*line.path != "/dev/null" {
                        file.path = line.path.to_string();
                    }
                    if ["+++ ", "--- ", "index "].iter().any(|it| line.text.starts_with(it)) {
                        continue;
                    }
                }
                Role::Hunk => {
                    let first = line.text.split(['-', ',', ' ']).nth(2);
                    old = first.and_then(|number| number.parse().ok()).unwrap_or_default();
                }
                role => {
                    row.text = line.text.get(1..).unwrap_or_default().to_owned();
                    if role != Role::Added {
                        (row.old, old) = (Some(old), old.saturating_add(1));
                    }
                }
            }
            file.rows.push(row);
        }
        Self(files)
    }

    fn lines<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (u32, &'a str)> {
        let rows = self.0.iter().filter(move |file| file.path == path).flat_map(|file| &file.rows);
        rows.filter_map(|row| Some((row.new?, row.text.as_str())))
    }

    /// These lines with their text, if an issue may stand on them.
    pub fn place(&self, at: &Location) -> Result<Place> {
        let Location { file_path, start_line: start, end_line: end } = at;
        ensure!(0 < *start && start <= end, "lines {start}–{end} are out of order");
        ensure!(end - start < MAX_SPAN, "an issue spans at most {MAX_SPAN} lines");
        let lines: Vec<_> = self.lines(file_path).collect();
        let first = lines.iter().position(|(number, _)| number == start);
        let run = first.and_then(|first| lines.get(first..=first + (end - start) as usize));
        let place = run.and_then(|run| place(file_path, run));
        place.with_context(|| {
            format!(
                "the diff does not show lines {start}–{end} of {file_path}: choose some it does"
            )
        })
    }

    /// Where that text is now: on the same lines, or the nearest that read the same.
    pub fn find(&self, wanted: &Place) -> Option<Place> {
        let lines: Vec<_> = self.lines(&wanted.at.file_path).collect();
        (lines.windows(wanted.snippet.split('\n').count()))
            .filter_map(|run| place(&wanted.at.file_path, run))
            .filter(|place| place.snippet == wanted.snippet)
            .min_by_key(|place| place.at.start_line.abs_diff(wanted.at.start_line))
    }

    pub fn meets(&self, path: &str, span: LineSpan) -> bool {
        self.lines(path).any(|(number, _)| span.overlaps(LineSpan::line(number)))
    }
}

fn place(path: &str, run: &[(u32, &str)]) -> Option<Place> {
    let (start, end) = (run.first()?.0, run.last()?.0);
    (end.checked_sub(start)? as usize + 1 == run.len()).then(|| {
        let text: Vec<_> = run.iter().map(|&(_, text)| text).collect();
        let snippet = text_file::without_bom(&text.join("\n")).to_owned();
        Place { at: Location::new(path, LineSpan::new(start, end)), snippet }
    })
}

/// One run of lines that planting changed.
struct Planting {
    /// On the reviewed side. Empty for a deletion before that line.
    written: Range<u32>,
    /// How many lines of the merged PR gave way.
    replaced: u32,
}

/// They are read from the fix, whose old side is the reviewed code, so no repository is needed.
fn plantings(fix: Option<&str>, path: &str) -> Vec<Planting> {
    let is_change = |row: &Row| row.old.is_some() != row.new.is_some();
    let (mut plantings, mut next) = (Vec::new(), 1u32);
    let fix = DiffView::new(fix.unwrap_or_default());
    let files = fix.0.iter().filter(|file| file.path == path);
    for run in files.flat_map(|file| file.rows.chunk_by(|a, b| is_change(a) == is_change(b))) {
        let start = run.iter().find_map(|row| row.old).unwrap_or(next);
        next = run.iter().rev().find_map(|row| row.old).map_or(next, |last| last.saturating_add(1));
        if is_change(&run[0]) {
            let replaced = run.iter().filter(|row| row.new.is_some()).count() as u32;
            plantings.push(Planting { written: start..next, replaced });
        }
    }
    plantings
}

impl Planting {
    /// For a deletion, the lines on either side.
    fn lines(&self) -> LineSpan {
        let (start, last) = (self.written.start, self.written.end.saturating_sub(1));
        LineSpan::new(start.min(last), start.max(last))
    }
}

/// Whether these reviewed lines hold one that the issue's edit wrote, or border on its deletion.
pub fn shows_edit(issue: &Issue, at: &Location) -> bool {
    plantings(issue.fix.as_deref(), &at.file_path).iter().any(|it| it.lines().overlaps(at.lines()))
}

/// A planted issue stays at its edit or, if its fault lies apart from the edit, at that fault.
pub fn may_move_to(issue: &Issue, at: &Location) -> bool {
    let Some(lines) = issue.lines().filter(|_| issue.edit.is_some()) else { return true };
    let is_apart = !shows_edit(issue, &Location::new(&issue.file_path, lines));
    shows_edit(issue, at) || (is_apart && lines.overlaps(at.lines()))
}

/// Where a line of the merged PR stands once the case's issues are planted.
pub fn reviewed_line(case: &Case, path: &str, as_merged: u32) -> u32 {
    let planted = case.issues.iter().filter(|issue| issue.edit.is_some());
    let patches = planted.map(|issue| &issue.fix).chain([&case.withheld_tests]);
    moved(as_merged, patches.flat_map(|patch| plantings(patch.as_deref(), path)).collect())
}

fn moved(line: u32, mut plantings: Vec<Planting>) -> u32 {
    plantings.sort_by_key(|planting| planting.written.start);
    plantings.iter().fold(line.max(1), |line, Planting { written, replaced }| {
        match line.checked_sub(written.start.saturating_add(*replaced)) {
            Some(below) => written.end.saturating_add(below),
            None => line,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const DIFF: &str = "diff --git a/f b/f\n--- a/f\n+++ b/f\n\
        @@ -4,3 +4,3 @@\n a\r\n-b\n+c\n d\n@@ -20,2 +20,3 @@\n c\n+e\n f\n";

    fn at(start: u32, end: u32) -> Location {
        Location { file_path: "f".into(), start_line: start, end_line: end }
    }

    #[test]
    fn a_place_is_an_unbroken_run_of_shown_lines() {
        let shown = DiffView::new(DIFF);
        assert_eq!(shown.place(&at(4, 6)).unwrap().snippet, "a\nc\nd");
        for (start, end) in [(6, 7), (3, 4), (6, 20), (5, 4), (0, 0), (22, u32::MAX)] {
            assert!(shown.place(&at(start, end)).is_err(), "{start}-{end}");
        }
    }

    #[test]
    fn moved_lines_are_found_at_the_nearest_match() {
        let find = |line, text: &str| {
            let wanted = Place { at: at(line, line), snippet: text.into() };
            DiffView::new(DIFF).find(&wanted).map(|place| place.at.start_line)
        };
        assert_eq!([find(6, "c"), find(18, "c"), find(5, "b")], [Some(5), Some(20), None]);
    }

    #[test]
    fn a_planted_deletion_is_shown_by_the_lines_around_it() {
        let spans: Vec<_> = plantings(Some(DIFF), "f").iter().map(Planting::lines).collect();
        assert_eq!(spans, [LineSpan::line(5), LineSpan::new(20, 21)]);
    }

    #[test]
    fn merged_lines_move_with_what_is_planted_above_them() {
        let lines = [5, 20, 22].map(|line| moved(line, plantings(Some(DIFF), "f")));
        assert_eq!(lines, [5, 20, 21]);
    }
}
