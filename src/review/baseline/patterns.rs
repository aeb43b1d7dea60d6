//! The floor: a reviewer that understands nothing, and needs only the diff.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::RegexSet;
use serde_json::{Value, json};

use crate::dataset::{Case, Dataset, DiffLine, Role, diff_lines};
use crate::edit::LineSpan;
use crate::review::Finding;
use crate::review::formats::Comment;
use crate::rules::{RuleSet, Template};
use crate::syntax::{Language, SourceFile};

/// What a line must look like, and what is then claimed of it.
const CLAIMS: [(&str, &str); 11] = [
    (r"\b(if|elif|while|guard)\b", "This condition is inverted."),
    (r"&&|\s\|\|\s|\b(and|or)\b", "This uses `and` instead of `or`, or the other way round."),
    (r"\s[<>]=?\s|[+-] ?1\b", "This is off by one."),
    (r"\w\([\w.&]+, [\w.&]+[,)]", "The arguments are swapped."),
    (r"\w\.\w+\.\w|\w\[\w+\]|\.unwrap\(\)", "A null check is missing, so this crashes."),
    (r"\b(catch|except)\b|\b_ :?=|\.ok\(\)|unwrap_or", "The error is silently ignored."),
    (r"^\s*[\w.]+\(.*\);?$", "This call is not awaited, and its result is discarded."),
    (r"(?i)\b(open|connect|\w*alloc|acquire|subscribe)\w*\(", "This is never closed, so it leaks."),
    (r"(?i)lock|mutex|atomic|thread", "This is not thread safe: there is a race."),
    (r"^\s*(break|continue)\b", "This exits the loop early, and skips the remaining items."),
    (r"\b(true|false|True|False)\b", "This flag is flipped."),
];

static SHAPES: LazyLock<RegexSet> =
    LazyLock::new(|| RegexSet::new(CLAIMS.map(|it| it.0)).expect("the patterns are valid"));

/// Each source's rules, as far as a stock linter has them.
pub struct Patterns(HashMap<String, RuleSet>);

impl Patterns {
    pub fn new(dataset: &Dataset) -> Result<Self> {
        let lints = dataset.manifest.sources.iter().map(|source| {
            let unreadable = || format!("cannot read {}", source.file("rules.json"));
            let rules = stock_rules(&dataset.rules_json(source)?).with_context(unreadable)?;
            Ok((source.name.clone(), rules))
        });
        lints.collect::<Result<_>>().map(Self)
    }

    pub(in crate::review) fn review(&self, case: &Case, diff: &str) -> Vec<Comment> {
        self.halves(case, diff).into_iter().flatten().collect()
    }

    /// What it says about bugs, and what it says about rules.
    pub fn findings(&self, case: &Case, diff: &str, reviewer: &str) -> [Vec<Finding>; 2] {
        let finding = |comment: Comment| Finding {
            case: case.id.0.clone(),
            reviewer: reviewer.to_owned(),
            file: comment.file,
            start_line: comment.lines.map(|lines| lines.start),
            end_line: comment.lines.map(|lines| lines.end),
            message: comment.message,
            repeat: 1,
        };
        self.halves(case, diff).map(|half| half.into_iter().map(finding).collect())
    }

    fn halves(&self, case: &Case, diff: &str) -> [Vec<Comment>; 2] {
        let mut lines = diff_lines(diff);
        lines.retain(|line| line.role != Role::Removed);
        let (mut guesses, mut lints) = (Vec::new(), Vec::new());
        for hunk in lines.split(|line| line.number.is_none()) {
            let added = hunk.iter().filter(|line| line.role == Role::Added);
            let language = added.clone().next().and_then(|it| Language::of_runtime_path(&it.path));
            let Some(language) = language else { continue };
            guesses.extend(added.flat_map(claims));
            lints.extend(self.0.get(&case.repo).and_then(|it| lint(it, language, hunk)));
        }
        [guesses, lints.into_iter().flatten().collect()]
    }
}

fn stock_rules(rules_json: &str) -> Result<RuleSet> {
    let is_stock = |rule: &&Value| {
        let id = rule["id"].as_str().unwrap_or_default();
        let is_its_template = |it: &Template| Path::new(id).starts_with(&it.id);
        let evidence = &rule["evidence"];
        // The first format does not say.
        evidence["lintable"].as_bool().unwrap_or_else(|| {
            evidence["enforced_by"].is_string()
                || Template::all().iter().any(|it| is_its_template(it) && !it.lints.is_empty())
        })
    };
    let all: Value = serde_json::from_str(rules_json)?;
    let stock = Vec::from_iter(all["rules"].as_array().into_iter().flatten().filter(is_stock));
    RuleSet::from_json(&json!({ "rules": stock }).to_string())
}

fn code<'a>(line: &DiffLine<'a>) -> &'a str {
    line.text.get(1..).unwrap_or_default()
}

fn comment(line: &DiffLine<'_>, message: String) -> Comment {
    Comment { file: Some(line.path.to_string()), lines: line.number.map(LineSpan::line), message }
}

fn claims(line: &DiffLine<'_>) -> Vec<Comment> {
    let is_comment = ["//", "#", "/*", "*"].iter().any(|it| code(line).trim().starts_with(it));
    let fitting = SHAPES.matches(code(line)).into_iter().filter(|_| !is_comment);
    fitting.map(|at| comment(line, CLAIMS[at].1.to_owned())).collect()
}

/// Checks a hunk as if it were a file.
fn lint(
    rules: &RuleSet,
    language: &'static Language,
    hunk: &[DiffLine<'_>],
) -> Option<Vec<Comment>> {
    let text = balanced(&Vec::from_iter(hunk.iter().map(code)).join("\n"));
    let file = SourceFile::parse(language, &hunk[0].path, text)?;
    let comments = rules.breaches(&file).into_iter().filter_map(|breach| {
        let line = hunk.get((breach.lines.start as usize).checked_sub(1)?)?;
        let rule = rules.rules().iter().find(|rule| rule.id == breach.rule_id)?;
        let message = format!("This breaks the rule \"{}\".", rule.title);
        (line.role == Role::Added).then(|| comment(line, message))
    });
    Some(comments.collect())
}

/// A hunk starts and ends in mid-block. Without its stray closing brackets, and with its open ones
/// closed, most of it parses.
fn balanced(hunk: &str) -> String {
    let (mut text, mut due) = (String::new(), Vec::new());
    for character in hunk.chars() {
        match character {
            '(' => due.push(')'),
            '[' => due.push(']'),
            '{' => due.push('}'),
            ')' | ']' | '}' if due.pop().is_none() => continue,
            _ => {}
        }
        text.push(character);
    }
    text.extend(['\n'].into_iter().chain(due.into_iter().rev()));
    text
}
