//! Reads a configuration file of any format as a flat list of settings. Nothing is executed.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::{Captures, Regex};
use serde_json::Value;

use super::breaking::words;
use super::rule::file_name;
use crate::edit::Text;
use crate::support::pattern;

/// Each setting's line is sought in the text, which takes too long in a file of data.
const MAX_BYTES: usize = 250_000;

/// One setting: `tool.ruff.lint.select=E` for data, or one statement of a file that is a program.
#[derive(Debug, PartialEq)]
pub struct Fact {
    pub text: String,
    pub line: u32,
}

/// A string, which stays, or a comment, which goes.
static SLASH_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?P<drop>//.*|(?s:/\*.*?\*/))"#)
});
static TRAILING_COMMA: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""(?:[^"\\\n]|\\.)*"|(?P<drop>,)\s*[\]}]"#));
static HASH_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""(?:[^"\\\n]|\\.)*"|(?m:^|\s)(?P<drop>#.*)"#));

/// `statement` says what one setting looks like in a program; by default it is a line.
pub fn read(path: &str, text: &str, statement: Option<&str>) -> Result<Vec<Fact>> {
    let is_program = statement.is_some();
    ensure!(is_program || text.len() <= MAX_BYTES, "it is larger than {} kB", MAX_BYTES / 1000);
    let name = file_name(path);
    let is_json = text.trim_start().starts_with(['{', '/']);
    let (value, bare): (Value, String) = match name.rsplit('.').next().unwrap_or_default() {
        "toml" => (toml::from_str(text)?, blank(&HASH_COMMENT, text)),
        "ini" | "cfg" | "flake8" | "editorconfig" | "pylintrc" => return Ok(ini(text)),
        kind if kind.starts_with("json") || kind.ends_with("rc") && is_json => {
            let bare = blank(&TRAILING_COMMA, &blank(&SLASH_COMMENT, text));
            (serde_json::from_str(&bare)?, bare)
        }
        kind if kind == "yml" || kind == "yaml" || kind.ends_with("rc") => {
            (serde_saphyr::from_str(text)?, blank(&HASH_COMMENT, text))
        }
        _ => return Ok(statements(blank(&SLASH_COMMENT, text), statement.unwrap_or(r"\S.*"))),
    };
    let mut facts = Vec::new();
    flatten(&value, "", 0, &Text::new(bare), &mut facts);
    Ok(facts)
}

/// Overwrites each `drop` group with spaces, so that lines keep their numbers.
fn blank(pattern: &Regex, text: &str) -> String {
    let blanked = pattern.replace_all(text, |found: &Captures<'_>| {
        let Some(drop) = found.name("drop") else { return found[0].to_owned() };
        let spaces = drop.as_str().replace(|c| c != '\n', " ");
        found[0].replacen(drop.as_str(), &spaces, 1)
    });
    blanked.into_owned()
}

/// The parsers give no positions, so a setting's line is found by seeking its keys in turn.
fn flatten(value: &Value, path: &str, from: usize, text: &Text, facts: &mut Vec<Fact>) {
    let seek = |word: &str| from + words(&text.as_str()[from..], word).next().unwrap_or(0);
    match value {
        Value::Object(entries) if !entries.is_empty() => {
            for (key, value) in entries {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                flatten(value, &path, seek(key), text, facts);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| flatten(item, path, from, text, facts)),
        _ => {
            let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let at = if value.contains('\n') { from } else { seek(&value) };
            facts.push(Fact { text: format!("{path}={value}"), line: text.line_of(at) });
        }
    }
}

fn ini(text: &str) -> Vec<Fact> {
    let (mut facts, mut section, mut key) = (Vec::new(), "", "");
    for (line, number) in text.lines().zip(1..) {
        let bare = line.split(['#', ';']).next().unwrap_or_default().trim();
        if let Some(name) = bare.strip_prefix('[') {
            section = name.strip_suffix(']').unwrap_or(name);
            continue;
        }
        let assignment = bare.split_once('=').inspect(|(name, _)| key = name.trim());
        let values = assignment.map_or(bare, |(_, values)| values).split(',').map(str::trim);
        facts.extend(
            values
                .filter(|value| !value.is_empty())
                .map(|value| Fact { text: format!("{section}.{key}={value}"), line: number }),
        );
    }
    facts
}

fn statements(text: String, statement: &str) -> Vec<Fact> {
    let text = Text::new(text);
    let fact = |found: regex::Match<'_>| Fact {
        text: found.as_str().split_whitespace().collect::<Vec<_>>().join(" "),
        line: text.line_of(found.start()),
    };
    pattern(statement).find_iter(text.as_str()).map(fact).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facts(path: &str, text: &str) -> Vec<String> {
        let facts = read(path, text, None).unwrap();
        facts.iter().map(|fact| format!("{} {}", fact.line, fact.text)).collect()
    }

    #[test]
    fn every_format_gives_settings_with_their_lines() {
        let toml = "# select E\r\n[lint]\r\nselect = [\r\n \"B\", # E\r\n \"E\"]\r\n";
        assert_eq!(facts("ruff.toml", toml), ["4 lint.select=B", "5 lint.select=E"]);
        let json = "{ // a\n \"url\": \"http://a\", /* b */\n \"a\": {\"strict\": true,},\n}";
        assert_eq!(facts("tsconfig.json", json), ["2 url=http://a", "3 a.strict=true"]);
        assert_eq!(facts(".prettierrc", "# c\nsemi: false\n"), ["2 semi=false"]);
        let ini = "[flake8]\nignore = E1,\n  E2 # why\n";
        assert_eq!(facts(".flake8", ini), ["2 flake8.ignore=E1", "3 flake8.ignore=E2"]);
        assert_eq!(facts("eslint.config.js", "// curly: 2\n  eqeqeq:  2,"), ["2 eqeqeq: 2,"]);
    }

    #[test]
    fn a_broken_file_is_an_error() {
        assert!(read("ruff.toml", "[lint", None).is_err());
        assert!(read("biome.json", "{\"a\": ", None).is_err());
    }
}
