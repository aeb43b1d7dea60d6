//! What an operator returns, and the phrases with which it describes it.

use crate::dataset::{Evidence, Location};
use crate::edit::{LineSpan, Splice};
use crate::syntax::Node;

/// The longest piece of code that a description quotes whole.
const MAX_QUOTE: usize = 80;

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

/// A node's code as a description quotes it.
pub fn code(node: Node<'_>) -> String {
    quote(node.text())
}

/// Code on one line and in backticks, cut short if it is long.
pub fn quote(text: &str) -> String {
    let mut flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.contains('\n') {
        for (spread, joined) in [("( ", "("), (", )", ")"), (" )", ")"), (" .", ".")] {
            flat = flat.replace(spread, joined);
        }
    }
    let mut flat = flat.trim_end_matches(';').to_owned();
    if let Some((cut, _)) = flat.char_indices().nth(MAX_QUOTE) {
        flat.replace_range(cut.., "…");
    }
    if flat.contains('`') { format!("`` {flat} ``") } else { format!("`{flat}`") }
}

/// "`name`" for the function around a node, or a stand-in where it has no name.
pub fn owner(node: Node<'_>) -> String {
    match node.function_name() {
        "" => "this code".to_owned(),
        name => quote(name),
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
