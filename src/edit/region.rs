//! Splices seen line by line: which lines they replace, and where other lines end up.

use std::ops::Range;

use super::{LineSpan, Splice, Text};

/// Whole lines that an edit replaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// The replaced lines, counted from 0. Empty for an insertion before that line.
    pub old: Range<u32>,
    /// What replaces them, with line ends. Empty for a deletion.
    pub new: Vec<String>,
}

impl Region {
    /// The lines that these splices, which must be in order and fit the text, really change.
    pub fn of(text: &Text, splices: &[Splice]) -> Vec<Self> {
        let lines_under =
            |splice: &Splice| LineSpan::new(text.line_of(splice.start), text.line_of(splice.end));
        splices
            .chunk_by(|a, b| lines_under(a).overlaps(lines_under(b)))
            .map(|group| {
                let lines = LineSpan::new(
                    lines_under(&group[0]).start,
                    lines_under(&group[group.len() - 1]).end,
                );
                Self::trimmed(text, lines, group)
            })
            .filter(|region| !region.old.is_empty() || !region.new.is_empty())
            .collect()
    }

    /// The lines in which two texts differ.
    pub fn between(old: &str, new: &str) -> Vec<Self> {
        let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let operations = similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new);
        let changes =
            operations.iter().filter(|operation| operation.tag() != similar::DiffTag::Equal);
        changes
            .map(|change| Self {
                old: change.old_range().start as u32..change.old_range().end as u32,
                new: new[change.new_range()].iter().map(|&line| line.to_owned()).collect(),
            })
            .collect()
    }

    /// The replaced lines; for an insertion, the lines on either side.
    pub fn old_lines(&self) -> LineSpan {
        if self.old.is_empty() {
            LineSpan::new(self.old.start.max(1), self.old.start + 1)
        } else {
            LineSpan::new(self.old.start + 1, self.old.end)
        }
    }

    pub(super) fn growth(&self) -> i32 {
        self.new.len() as i32 - self.old.len() as i32
    }

    fn trimmed(text: &Text, lines: LineSpan, splices: &[Splice]) -> Self {
        let bytes = text.bytes_of(lines);
        let mut edited = text.as_str()[bytes.clone()].to_owned();
        for splice in splices.iter().rev() {
            edited
                .replace_range(splice.start - bytes.start..splice.end - bytes.start, &splice.text);
        }
        let mut old: Vec<&str> = text.as_str()[bytes].split_inclusive('\n').collect();
        let mut new: Vec<&str> = edited.split_inclusive('\n').collect();
        while !old.is_empty() && old.last() == new.last() {
            old.pop();
            new.pop();
        }
        let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let first = lines.start - 1;
        Self {
            old: first + same as u32..first + old.len() as u32,
            new: new[same..].iter().map(|&line| line.to_owned()).collect(),
        }
    }
}

/// Follows lines through all the regions of one file.
pub struct LineMap<'a>(Vec<&'a Region>);

impl<'a> LineMap<'a> {
    pub fn new(regions: impl IntoIterator<Item = &'a Region>) -> Self {
        let mut regions: Vec<_> = regions.into_iter().collect();
        regions.sort_by_key(|region| (region.old.start, region.old.end));
        Self(regions)
    }

    /// Where a region's new lines stand in the edited text, counted from 0.
    pub fn new_lines(&self, region: &Region) -> Range<u32> {
        let earlier = self.0.iter().take_while(|other| other.old != region.old);
        let start =
            region.old.start.saturating_add_signed(earlier.map(|other| other.growth()).sum());
        start..start + region.new.len() as u32
    }

    /// Where these lines stand in the edited text; `None` if they were all deleted.
    pub fn forward(&self, lines: LineSpan) -> Option<LineSpan> {
        let (start, end) = (self.image(lines.start - 1).start, self.image(lines.end - 1).end);
        (start < end).then(|| LineSpan::new(start + 1, end))
    }

    /// Where these lines of the edited text stood before. A line that a region wrote stood on all
    /// that it replaced.
    pub fn backward(&self, lines: LineSpan) -> LineSpan {
        let origin = |line: u32| match self.writer_of(line) {
            Some(region) => region.old_lines(),
            None => {
                let earlier = self.0.iter().filter(|region| self.new_lines(region).end < line);
                LineSpan::line(line.saturating_add_signed(earlier.map(|it| -it.growth()).sum()))
            }
        };
        LineSpan::new(origin(lines.start).start, origin(lines.end).end)
    }

    /// Where lines of the text that holds only `own`, which are among these regions, stand here.
    pub fn carry(&self, own: &[Region], lines: LineSpan) -> Option<LineSpan> {
        let alone = LineMap::new(own);
        let image = |line: u32| match alone.writer_of(line) {
            Some(region) => {
                let offset = line - alone.new_lines(region).start;
                Some(LineSpan::line(self.new_lines(region).start + offset))
            }
            None => self.forward(alone.backward(LineSpan::line(line))),
        };
        Some(LineSpan::new(image(lines.start)?.start, image(lines.end)?.end))
    }

    fn writer_of(&self, line: u32) -> Option<&'a Region> {
        self.0.iter().copied().find(|region| self.new_lines(region).contains(&(line - 1)))
    }

    fn image(&self, line: u32) -> Range<u32> {
        if let Some(region) = self.0.iter().find(|region| region.old.contains(&line)) {
            return self.new_lines(region);
        }
        let earlier = self.0.iter().take_while(|region| region.old.end <= line);
        let start = line.saturating_add_signed(earlier.map(|region| region.growth()).sum());
        start..start + 1
    }
}
