//! A proposal with the lines that it changes, and the lines by which it is reported.

use crate::dataset::{IssueKind, Proposal};
use crate::edit::{Edit, LineMap, LineSpan, Region, Text};

#[derive(Clone, Debug)]
pub struct Candidate {
    pub proposal: Proposal,
    /// Those of its first edit. None for a withheld file.
    pub regions: Vec<Region>,
    /// Those of each further edit.
    other_regions: Vec<Vec<Region>>,
    /// The regions in which an edit only mends the imports. They are no place to report it.
    pub(super) imports: Vec<Region>,
}

impl Candidate {
    /// `regions` has an entry for each of the proposal's edits.
    pub(super) fn new(proposal: Proposal, regions: Vec<Vec<Region>>) -> Self {
        let mut regions = regions.into_iter();
        let first = regions.next().unwrap_or_default();
        Self { proposal, regions: first, other_regions: regions.collect(), imports: Vec::new() }
    }

    /// The file of its first edit.
    pub fn path(&self) -> &str {
        self.proposal.edit.path()
    }

    /// The file in which it is reported.
    pub fn fault_path(&self) -> &str {
        self.proposal.fault.as_ref().map_or(self.path(), |fault| &fault.file_path)
    }

    /// The files that it edits or is reported in.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let unedited = Some(self.fault_path()).filter(|path| self.edit_of(path).is_none());
        self.proposal.edits().map(Edit::path).chain(unedited)
    }

    pub fn is_bug(&self) -> bool {
        self.proposal.label.kind == IssueKind::Bug
    }

    pub fn edit_of(&self, path: &str) -> Option<&Edit> {
        self.proposal.edits().find(|edit| edit.path() == path)
    }

    pub fn regions_in(&self, path: &str) -> &[Region] {
        let regions = [&self.regions].into_iter().chain(&self.other_regions);
        let mut edits = self.proposal.edits().zip(regions);
        edits.find(|(edit, _)| edit.path() == path).map_or(&[], |(_, regions)| regions)
    }

    /// The lines to report, in the text of its fault's file that holds every edit of `map`.
    pub fn span(&self, merged: &Text, edited: &Text, map: &LineMap<'_>) -> Option<LineSpan> {
        match (&self.proposal.fault, &self.proposal.focus) {
            (Some(fault), _) => map.carry(self.regions_in(&fault.file_path), fault.lines()),
            (None, Some(focus)) => map.forward(merged.lines_of(focus)),
            (None, None) => {
                let main = self.regions.iter().find(|region| !self.imports.contains(region));
                Some(shown_span(main.or(self.regions.first())?, edited, map))
            }
        }
    }

    /// The lines of a merged file that it changes, or names as its fault.
    pub fn lines_in(&self, path: &str) -> impl Iterator<Item = LineSpan> {
        let regions = self.regions_in(path);
        let fault = self.proposal.fault.iter().filter(move |fault| fault.file_path == path);
        let fault = fault.map(|fault| LineMap::new(regions.iter()).backward(fault.lines()));
        regions.iter().map(Region::old_lines).chain(fault)
    }
}

/// A region's new lines or, for a deletion, the code on both sides of the gap.
pub fn shown_span(region: &Region, edited: &Text, map: &LineMap<'_>) -> LineSpan {
    let lines = map.new_lines(region);
    if !lines.is_empty() {
        return LineSpan::new(lines.start + 1, lines.end);
    }
    let has_code = |line: &u32| {
        (1..=edited.line_count()).contains(line) && !edited.line(*line).trim().is_empty()
    };
    let before = [lines.start, lines.start.saturating_sub(1)].into_iter().find(has_code);
    let after = [lines.start + 1, lines.start + 2].into_iter().find(has_code);
    let fallback = lines.start.max(1);
    LineSpan::new(before.or(after).unwrap_or(fallback), after.or(before).unwrap_or(fallback))
}
