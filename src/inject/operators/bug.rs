//! What an operator returns.

use crate::dataset::{Evidence, Location, Severity};
use crate::edit::{LineSpan, Splice};
use crate::syntax::Node;

pub struct Bug {
    /// New lines end with `\n`; they get the file's own line end later.
    pub splices: Vec<Splice>,
    pub title: String,
    pub description: String,
    pub evidence: Vec<Evidence>,
    pub focus: Option<std::ops::Range<usize>>,
    pub also_at: Vec<Location>,
    /// The guards hold, but on their weakest evidence.
    pub has_weak_evidence: bool,
    /// Here the edit breaks the main path, though the operator's edits seldom do.
    pub is_obvious: bool,
    /// Where the consequence differs from the operator's usual one.
    pub severity: Option<Severity>,
    /// The change that needed the forgotten code. It is reported if the edit leaves the diff.
    pub needed_by: Option<Location>,
}

impl Bug {
    pub fn new(splices: Vec<Splice>, title: String, description: String) -> Self {
        Self {
            splices,
            title,
            description,
            evidence: Vec::new(),
            focus: None,
            also_at: Vec::new(),
            has_weak_evidence: false,
            is_obvious: false,
            severity: None,
            needed_by: None,
        }
    }

    /// Cites code that shows the intent. Of a long statement only the header is cited.
    pub fn because(self, node: Node<'_>, note: impl Into<String>) -> Self {
        let lines = if node.lines().count() > 8 { node.header() } else { node.lines() };
        self.because_at(node.file().path(), lines, note)
    }

    pub fn because_at(mut self, path: &str, lines: LineSpan, note: impl Into<String>) -> Self {
        self.evidence.push(Evidence { at: Location::new(path, lines), note: note.into() });
        self
    }

    pub fn rated(self, severity: Severity) -> Self {
        Self { severity: Some(severity), ..self }
    }

    /// Reports this node rather than the first changed lines.
    pub fn at(mut self, node: Node<'_>) -> Self {
        self.focus = Some(node.range());
        self
    }

    /// Marks where the damage shows: a comment there is right too.
    pub fn felt_at(mut self, node: Node<'_>) -> Self {
        self.also_at.push(Location::new(node.file().path(), LineSpan::line(node.lines().start)));
        self
    }
}

/// The other boolean, spelled as this one is.
pub fn flipped(boolean: Node<'_>) -> &'static str {
    match boolean.text() {
        "True" => "False",
        "False" => "True",
        "true" => "false",
        "1" => "0",
        "0" => "1",
        _ => "true",
    }
}
