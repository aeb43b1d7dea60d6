//! A model points at code by quoting it. The place is computed from the quote.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::analysis::{Change, ChangedSource};
use crate::edit::Text;

const LONGEST_TITLE: usize = 160;
const LONGEST_TEXT: usize = 1500;

#[derive(Deserialize, JsonSchema)]
pub struct Quote {
    pub file_path: String,
    /// Text copied exactly from the file, without the margin
    pub quote: String,
    /// The line on which the quote starts
    #[serde(default)]
    pub line: u32,
}

impl Quote {
    pub fn locate<'a>(&self, change: &'a Change) -> Result<Found<'a>, String> {
        let source = source_named(change, &self.file_path)?;
        let bytes = find(source.file.text(), self.quote.trim(), self.line)
            .map_err(|fault| format!("its `quote` {fault}"))?;
        Ok(Found { source, bytes })
    }
}

pub struct Found<'a> {
    pub source: &'a ChangedSource,
    pub bytes: Range<usize>,
}

pub fn source_named<'a>(change: &'a Change, path: &str) -> Result<&'a ChangedSource, String> {
    let source = change.source(path.trim_start_matches("./"));
    source.ok_or_else(|| "its `file_path` is not one of the files shown".to_owned())
}

/// Where `quote` stands. `line` only chooses among several places, and must lie in the one chosen.
pub fn find(text: &Text, quote: &str, line: u32) -> Result<Range<usize>, &'static str> {
    if quote.trim().is_empty() {
        return Err("is empty");
    }
    let quote = with_line_ends_of(text, quote);
    let places = text.as_str().match_indices(&quote).map(|(at, _)| at..at + quote.len());
    let mut places: Vec<_> = places.collect();
    if places.is_empty() {
        return Err("is not in the file; copy it exactly, without the margin");
    }
    if places.len() > 1 {
        places.retain(|place| {
            let lines = text.lines_of(place);
            (lines.start..=lines.end).contains(&line)
        });
    }
    match &places[..] {
        [only] => Ok(only.clone()),
        _ => Err("fits in more than one place; quote more"),
    }
}

pub fn with_line_ends_of(text: &Text, piece: &str) -> String {
    piece.replace("\r\n", "\n").replace('\n', text.newline())
}

/// A model's prose as one line without control characters.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn title(text: &str) -> Result<String, String> {
    fitted("title", text, LONGEST_TITLE)
}

/// A field of a proposal as one paragraph, fit for a dataset.
pub fn prose(field: &str, text: &str) -> Result<String, String> {
    fitted(field, text, LONGEST_TEXT)
}

fn fitted(field: &str, text: &str, longest: usize) -> Result<String, String> {
    let text = one_line(text);
    match text.chars().count() {
        0 => Err(format!("its `{field}` is empty")),
        length if length > longest => Err(format!("its `{field}` is over {longest} characters")),
        _ => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_number_only_breaks_a_tie() {
        let text = Text::new("go()\r\nstop()\r\ngo()\r\n".to_owned());
        assert_eq!(find(&text, "stop()\ngo", 99), Ok(6..16));
        assert_eq!(find(&text, "go()", 3), Ok(14..18));
        assert!(find(&text, "go()", 2).unwrap_err().contains("more than one place"));
        assert!(find(&text, "run()", 1).unwrap_err().contains("not in the file"));
    }
}
