//! Recognises the formats in which reviewers report.

pub mod bots;
mod codex;
mod events;
#[cfg(test)]
mod fuzz;
mod github;
mod json;
mod place;
mod record;
mod sarif;
mod scan;
mod table;
#[cfg(test)]
mod tests;
mod text;

use crate::edit::LineSpan;
pub use github::in_hunk;
pub use place::span;
pub use record::key;

/// How often findings may be wrapped in a string of other JSON.
const MAX_WRAPPINGS: usize = 4;

#[derive(Debug, Default, PartialEq)]
pub struct Parsed {
    pub entries: Vec<Entry>,
    /// What looks like a finding, but could not be read in full.
    pub damage: Vec<String>,
    /// What stands between the findings and is none, such as a linter's summary.
    pub asides: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub about: About,
    pub said: Said,
}

/// As much of an attempt as the text states.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct About {
    pub case: Option<String>,
    pub reviewer: Option<String>,
    pub repeat: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Said {
    Comment(Comment),
    /// A forge's conversation comment, or a review's summary. Beside findings, it is none.
    Remark(String),
    /// The reviewer looked at the case and had no comment.
    Nothing,
    Failed(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comment {
    pub file: Option<String>,
    pub lines: Option<LineSpan>,
    pub message: String,
}

impl Parsed {
    fn push(&mut self, about: &About, said: Said) {
        self.entries.push(Entry { about: about.clone(), said });
    }

    fn extend(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.damage.extend(other.damage);
        self.asides.extend(other.asides);
    }
}

/// The error says why the text is in no known format.
pub fn parse(text: &str) -> Result<Parsed, String> {
    parse_wrapped(text, 0)
}

/// The JSON values that start a line of the text.
pub fn values(text: &str) -> Vec<serde_json::Value> {
    scan::at_line_starts(&tidy(text)).values.into_iter().map(|(_, value)| value).collect()
}

fn tidy(text: &str) -> String {
    // Files joined with `cat` keep their BOMs, and old Macs end lines with CR alone.
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace("\n\u{feff}", "\n");
    console::strip_ansi_codes(&text).into_owned()
}

fn parse_wrapped(text: &str, wrappings: usize) -> Result<Parsed, String> {
    if wrappings > MAX_WRAPPINGS {
        return Err(format!("its JSON is wrapped in strings more than {MAX_WRAPPINGS} times"));
    }
    let text = &tidy(text);
    if text::says_nothing(text) {
        return Ok(Parsed::default());
    }
    if scan::opens_json(text.trim_start()) {
        return json::read(scan::at_line_starts(text), wrappings);
    }
    if let Some(review) = codex::read(text) {
        return Ok(review);
    }
    if let Some(table) = table::read(text) {
        return table;
    }
    if let Some(document) = scan::yaml(text) {
        return json::read(document, wrappings);
    }
    let mut scanned = scan::at_line_starts(text);
    // Then even an empty list is the answer, whatever places the words around it name.
    scanned.is_announced |= text.contains(r#""findings":"#);
    let is_announced = scanned.is_announced;
    let embedded = (!scanned.is_empty()).then(|| json::read(scanned, wrappings));
    // Quoted code may hold brackets too, so only JSON that has findings outranks plain lines.
    let has_findings = matches!(&embedded, Some(Ok(parsed)) if !parsed.entries.is_empty());
    let lines = (!has_findings && !is_announced).then(|| text::read(text)).flatten();
    let inline = || scan::within_a_line(text).map(|scanned| json::read(scanned, wrappings));
    lines.map(Ok).or(embedded).or_else(inline).unwrap_or_else(|| {
        Err(format!(
            "it is not JSON, a table with a `message` column, or `path:line: message` lines; \
             it starts `{}`",
            excerpt(text)
        ))
    })
}

/// The start of a text, for a message.
pub fn excerpt(text: &str) -> String {
    let line = text.trim().lines().next().unwrap_or_default();
    match line.char_indices().nth(100) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}
