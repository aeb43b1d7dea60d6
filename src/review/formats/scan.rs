//! Finds the JSON in a text: one document, a value a line, or blocks inside prose.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Deserializer, Value};

use super::excerpt;
use crate::support::text_file;

#[derive(Default)]
pub struct Scanned {
    /// Each with the line on which it starts.
    pub values: Vec<(usize, Value)>,
    /// JSON that does not parse.
    pub damage: Vec<String>,
    /// The lines outside the JSON.
    pub asides: Vec<String>,
    /// A code fence says that it holds JSON.
    pub is_announced: bool,
}

impl Scanned {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.damage.is_empty()
    }

    fn of(value: Value) -> Self {
        Self { values: vec![(1, value)], ..Self::default() }
    }
}

/// `[INFO]` and `{name}` open no JSON.
pub fn opens_json(text: &str) -> bool {
    let after =
        |bracket| text.strip_prefix(bracket).map(|rest: &str| rest.trim_start().chars().next());
    matches!(after('{'), Some(None | Some('"' | '\'' | '“' | '}')))
        || matches!(after('['), Some(None | Some('{' | '[' | ']' | '"')))
}

pub fn at_line_starts(text: &str) -> Scanned {
    let (mut scanned, mut rest, mut line) = (Scanned::default(), text, 1);
    while !rest.is_empty() {
        let first_line = rest.split_inclusive('\n').next().unwrap_or(rest);
        let used = if first_line.trim().is_empty() {
            first_line.len()
        } else if opens_json(rest.trim_start()) {
            rest.len() - rest.trim_start().len()
                + take_values(rest.trim_start(), line, &mut scanned)
        } else {
            let words = first_line.trim();
            scanned.is_announced |= words.to_lowercase().starts_with("```json");
            if words != "," && !words.starts_with("```") {
                scanned.asides.push(format!("line {line} is no finding: `{}`", excerpt(words)));
            }
            first_line.len()
        };
        line += rest[..used].matches('\n').count();
        rest = &rest[used..];
    }
    scanned
}

/// Reads the values that follow one another at the start of `text`, and returns the bytes used.
fn take_values(text: &str, first_line: usize, scanned: &mut Scanned) -> usize {
    let (mut used, mut line) = (0, first_line);
    loop {
        let rest = &text[used..];
        let mut stream = Deserializer::from_str(rest).into_iter();
        match stream.next() {
            Some(Ok(value)) => scanned.values.push((line, value)),
            Some(Err(error)) => return used + skip_broken(rest, line, &error, scanned),
            None => return text.len(),
        }
        let next = rest[stream.byte_offset()..].trim_start_matches([' ', '\t', ',']);
        line += rest[..stream.byte_offset()].matches('\n').count();
        used = text.len() - next.len();
        if !opens_json(next) {
            return used;
        }
    }
}

fn skip_broken(text: &str, line: usize, error: &serde_json::Error, scanned: &mut Scanned) -> usize {
    let first_line = text.split_inclusive('\n').next().unwrap_or(text);
    let is_one_line = error.line() <= 1
        || text[first_line.len()..].starts_with("{\"") && first_line.starts_with("{\"");
    let place = if is_one_line { line } else { line + error.line() - 1 };
    let cause = text_file::json_fault(error);
    let fault = if error.is_eof() { "is cut off" } else { "is not valid" };
    scanned.damage.push(format!("the JSON at line {place} {fault}: {cause}"));
    if is_one_line {
        return first_line.len();
    }
    // The rest of a broken document is not read: its later parts would pass for the whole.
    text.find("\n```").unwrap_or(text.len())
}

/// JSON that starts in the middle of a sentence.
pub fn within_a_line(text: &str) -> Option<Scanned> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(\[\s*)?\{\s*"|```(json)? *\["#).expect("the pattern is valid")
    });
    let from = &text[OPENING.find(text)?.start()..];
    let start = text.len() - from.len() + from.find(['[', '{'])?;
    let mut scanned = Scanned::default();
    let line = |at: usize| 1 + text[..at].matches('\n').count();
    let end = start + take_values(&text[start..], line(start), &mut scanned);
    if let Some(further) = OPENING.find_at(text, end) {
        let line = line(further.start());
        scanned.asides.push(format!("more JSON, inside line {line}, is not read"));
    }
    Some(scanned)
}

/// PR-Agent's reply, which is YAML before the tool turns it into comments.
pub fn yaml(text: &str) -> Option<Scanned> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[ -]*(key_issues_to_review|relevant_file):")
            .expect("the pattern is valid")
    });
    KEY.find(text)?;
    let fenced = text.split_once("```yaml\n").and_then(|(_, rest)| rest.split("\n```").next());
    Some(serde_saphyr::from_str(fenced.unwrap_or(text)).map_or_else(
        |error| {
            let (line, cause) = text_file::yaml_fault(&error);
            let damage = vec![format!("line {line} of the YAML is not valid: {}", excerpt(&cause))];
            Scanned { damage, ..Scanned::default() }
        },
        Scanned::of,
    ))
}
