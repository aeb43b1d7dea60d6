//! Finds the findings in JSON: in lists, under a tool's own key, or in an agent's answer.

use serde_json::Value;

use super::record::Record;
use super::scan::Scanned;
use super::{About, Parsed, Said, events, excerpt, parse_wrapped, place, sarif};

/// The keys under which tools list their findings.
const LISTS: &[&str] = &[
    "structuredoutput",
    "findings",
    "diagnostics",
    "comments",
    "reviewcomments",
    "issues",
    "keyissuestoreview",
    "codesuggestions",
    "results",
    "messages",
    "review",
];

/// The keys under which coding agents put their answer.
const ANSWERS: &[&str] = &["result", "response", "output"];

pub fn read(scanned: Scanned, wrappings: usize) -> Result<Parsed, String> {
    let Scanned { mut values, damage, mut asides, .. } = scanned;
    let among_prose = !asides.is_empty();
    values.iter_mut().for_each(|(_, value)| remove_colours(value));
    if let Some(review) = events::review(&Vec::from_iter(values.iter().map(|(_, value)| value))) {
        values = review.into_iter().map(|value| (1, value)).collect();
    }
    let mut walk = Walk { parsed: Parsed { damage, ..Parsed::default() }, wrappings, line: 1 };
    let (mut understood, mut strangers) = (0, Vec::new());
    for (line, value) in &values {
        walk.line = *line;
        match walk.value(value, &About::default()) {
            Ok(()) => understood += 1,
            Err(why) if names_lines(value) => {
                walk.parsed.damage.push(format!("line {line}: {why}"));
            }
            Err(why) => strangers.push(format!("line {line}: {why}")),
        }
    }
    let mut parsed = walk.parsed;
    // Prose may quote JSON that has nothing to do with findings.
    if among_prose && understood > 0 { &mut asides } else { &mut parsed.damage }.extend(strangers);
    if parsed.entries.is_empty() && !parsed.damage.is_empty() {
        return Err(parsed.damage.swap_remove(0));
    }
    // An agent's words around its fenced answer are expected.
    if !scanned.is_announced {
        parsed.asides.extend(asides);
    }
    Ok(parsed)
}

/// Colour codes are escapes inside JSON, so they show only once it is decoded.
fn remove_colours(value: &mut Value) {
    match value {
        Value::String(text) if text.contains(['\x1b', '\u{9b}']) => {
            *text = console::strip_ansi_codes(text).into_owned();
        }
        Value::Array(items) => items.iter_mut().for_each(remove_colours),
        Value::Object(fields) => fields.values_mut().for_each(remove_colours),
        _ => {}
    }
}

/// Whether it points at code, and so is meant as a finding or a list of them.
fn names_lines(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(names_lines),
        Value::Object(fields) => {
            let record = Record::new(fields);
            let has_lines = record.has(place::START) || record.has(place::LINE);
            record.file().is_some() && has_lines || record.get(LISTS).is_some_and(names_lines)
        }
        _ => false,
    }
}

/// Its model may write `No`, or nothing, in place of an empty list.
fn is_clean_pr_agent_review(record: &Record<'_>) -> bool {
    const ISSUES: &[&str] = &["keyissuestoreview"];
    let is_no = |text: String| ["no", "none", "false"].contains(&text.to_lowercase().as_str());
    record.has(ISSUES) && record.text(ISSUES).is_none_or(is_no)
}

struct Walk {
    parsed: Parsed,
    wrappings: usize,
    /// Where the value at hand starts.
    line: usize,
}

impl Walk {
    fn value(&mut self, value: &Value, about: &About) -> Result<(), String> {
        match value {
            Value::Array(items) => self.list(items, about),
            Value::Object(_) if value["runs"].is_array() => {
                self.parsed.extend(sarif::read(value, about));
                Ok(())
            }
            Value::Object(fields) => self.object(&Record::new(fields), about),
            Value::String(text) => self.wrapped(text, about),
            other => Err(format!("`{other}` is no finding")),
        }
    }

    fn list(&mut self, items: &[Value], about: &About) -> Result<(), String> {
        match events::review(&Vec::from_iter(items)) {
            Some(review) => self.items(&review, about),
            None => self.items(items, about),
        }
    }

    fn items(&mut self, items: &[Value], about: &About) -> Result<(), String> {
        let mut faults = Vec::new();
        for (item, number) in items.iter().zip(1..) {
            if let Err(why) = self.value(item, about) {
                faults.push(format!("item {number}: {why}"));
            }
        }
        if !faults.is_empty() && faults.len() == items.len() {
            return Err(faults.swap_remove(0));
        }
        self.parsed.damage.extend(faults);
        Ok(())
    }

    fn object(&mut self, record: &Record<'_>, outer: &About) -> Result<(), String> {
        if record.get(&["prsmithshard"]).is_some() {
            let note = "it is one shard of a run; `prsmith merge` joins it with the others";
            self.parsed.asides.push(note.to_owned());
            return Ok(());
        }
        let mut about = record.about(outer)?;
        let is_nested = |value: &&Value| value.is_array() || value.is_object();
        let mut lists = LISTS.iter().filter_map(|key| record.get(&[key]).filter(is_nested));
        let list = lists.next();
        let before = self.parsed.entries.len();
        match (record.failure(), list, record.get(ANSWERS)) {
            (Some(reason), ..) => self.parsed.push(&about, Said::Failed(reason)),
            (None, Some(list), _) if !record.is_located_comment() => {
                // ESLint names the file once, above its messages.
                let file = record.file();
                self.value(list, &about)?;
                // A structured answer may stand beside a copy of itself.
                for other in lists.filter(|&it| names_lines(it) && *it != *list) {
                    self.value(other, &about)?;
                }
                for entry in &mut self.parsed.entries[before..] {
                    if let Said::Comment(comment) = &mut entry.said {
                        comment.file = comment.file.take().or_else(|| file.clone());
                    }
                }
            }
            (None, None, Some(answer)) if record.message().is_none() => {
                self.value(answer, &about)?
            }
            // Protocol buffers leave an empty list out, so this is rdjson with no diagnostics.
            _ if record.has_only(&["source", "severity"]) => {}
            _ if is_clean_pr_agent_review(record) => {}
            _ => record.add_to(&mut self.parsed, &mut about, self.line)?,
        }
        if self.parsed.entries.len() == before && about.case != outer.case {
            self.parsed.push(&about, Said::Nothing);
        }
        Ok(())
    }

    fn wrapped(&mut self, text: &str, about: &About) -> Result<(), String> {
        let mut inner = parse_wrapped(text, self.wrappings + 1)
            .map_err(|why| format!("in the string `{}`, {why}", excerpt(text)))?;
        for entry in &mut inner.entries {
            entry.about = entry.about.clone().or(about);
        }
        self.parsed.extend(inner);
        Ok(())
    }
}
