//! Lines as git counts them: 1-based, and ended only by `\n`.

use std::ops::Range;

use crate::support::text_file;

/// A run of lines, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineSpan {
    pub start: u32,
    pub end: u32,
}

impl LineSpan {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub fn line(line: u32) -> Self {
        Self::new(line, line)
    }

    pub fn count(self) -> u32 {
        self.end - self.start + 1
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    pub fn widened(self, lines: u32) -> Self {
        Self::new(self.start.saturating_sub(lines).max(1), self.end.saturating_add(lines))
    }
}

/// A set of lines, such as those that a PR added to a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LineSet(Vec<LineSpan>);

impl LineSet {
    pub fn everything() -> Self {
        Self(vec![LineSpan::new(1, u32::MAX)])
    }

    /// Adds lines that start no earlier than any already here.
    pub fn push(&mut self, span: LineSpan) {
        match self.0.last_mut() {
            Some(last) if span.start <= last.end.saturating_add(1) => {
                last.end = last.end.max(span.end)
            }
            _ => self.0.push(span),
        }
    }

    pub fn spans(&self) -> &[LineSpan] {
        &self.0
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|span| span.count()).sum()
    }

    pub fn covers(&self, span: LineSpan) -> bool {
        self.first_reaching(span.start)
            .is_some_and(|run| run.start <= span.start && span.end <= run.end)
    }

    pub fn overlaps(&self, span: LineSpan) -> bool {
        self.first_reaching(span.start).is_some_and(|run| run.overlaps(span))
    }

    fn first_reaching(&self, line: u32) -> Option<LineSpan> {
        self.0.get(self.0.partition_point(|run| run.end < line)).copied()
    }
}

/// A text that converts between bytes and lines. Line ends and a BOM are kept as they are.
#[derive(Clone, Debug)]
pub struct Text {
    text: String,
    /// Where each line starts, and then the text's length.
    starts: Vec<usize>,
}

impl Text {
    pub fn new(text: String) -> Self {
        let mut starts = vec![0];
        starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1));
        if starts.len() == 1 || !text.ends_with('\n') {
            starts.push(text.len());
        }
        Self { text, starts }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn line_of(&self, byte: usize) -> u32 {
        (self.starts.partition_point(|&start| start <= byte) as u32).min(self.line_count())
    }

    /// The lines that hold these bytes. An empty range is on the line where it stands.
    pub fn lines_of(&self, bytes: &Range<usize>) -> LineSpan {
        LineSpan::new(
            self.line_of(bytes.start),
            self.line_of(bytes.end.saturating_sub(1).max(bytes.start)),
        )
    }

    /// The bytes of these lines, with their line ends. Lines past the end hold none.
    pub fn bytes_of(&self, lines: LineSpan) -> Range<usize> {
        let start_after = |line: u32| self.starts[line.min(self.line_count()) as usize];
        start_after(lines.start.saturating_sub(1))..start_after(lines.end)
    }

    /// One line, without its line end.
    pub fn line(&self, line: u32) -> &str {
        let text = &self.text[self.bytes_of(LineSpan::line(line))];
        let text = text.strip_suffix('\n').unwrap_or(text);
        text.strip_suffix('\r').unwrap_or(text)
    }

    pub fn indent(&self, line: u32) -> &str {
        let text = self.line(line);
        &text[..text.len() - text.trim_start_matches([' ', '\t']).len()]
    }

    /// The lines joined by `\n`, as the answer key quotes them.
    pub fn snippet(&self, lines: LineSpan) -> String {
        let lines: Vec<&str> = (lines.start..=lines.end).map(|line| self.line(line)).collect();
        text_file::without_bom(&lines.join("\n")).to_owned()
    }

    /// The line end that new lines should get.
    pub fn newline(&self) -> &'static str {
        if self.text[..self.starts[1]].ends_with("\r\n") { "\r\n" } else { "\n" }
    }
}
