//! Reads an answer key in Qodo's format.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::key::{BrokenRule, Facet, Key, KeyCase, KeyIssue, language};
use crate::dataset::IssueKind;
use crate::edit::LineSpan;
use crate::review::Cases;
use crate::support::error::problem;
use crate::support::text_file;

const HINT: &str = "name a dataset's folder, or a file with a JSON line \
    {repo, pr_url_to_review, issues} for each PR";

#[derive(Deserialize)]
struct Row {
    repo: Option<String>,
    pr_url_to_review: String,
    issues: Vec<RowIssue>,
    /// Written by `export`.
    case_id: Option<String>,
}

#[derive(Deserialize)]
struct RowIssue {
    title: Option<String>,
    description: Option<String>,
    file_path: Option<String>,
    #[serde(default)]
    start_line: Value,
    #[serde(default)]
    end_line: Value,
    problematic_code_snippet: Option<String>,
    rule_name: Option<String>,
}

pub fn read(path: &Path) -> Result<Key<'static>> {
    let text = text_file::read(path)?;
    let unusable =
        |why: String| problem(format!("{} is not an answer key: {why}", path.display()), HINT);
    let rows: serde_json::Result<Vec<Row>> = if text.trim_start().starts_with('[') {
        serde_json::from_str(&text)
    } else {
        serde_json::Deserializer::from_str(&text).into_iter().collect()
    };
    let mut key = Key { cases: Vec::new(), names: Cases::default(), dataset: None, only: None };
    let mut ids = HashSet::new();
    for row in rows.map_err(|error| unusable(error.to_string()))? {
        let id = row.pr_url_to_review.trim().to_owned();
        if !ids.insert(id.clone()) {
            return Err(unusable(format!("it has two rows for {id}")));
        }
        let repo = given(row.repo).unwrap_or_else(|| "unnamed".to_owned());
        let issues = row.issues.into_iter().zip(1..).map(|(issue, number)| {
            let id = format!("{id}-{number}");
            issue.read(&id, &repo).map_err(|why| unusable(format!("issue {id} {why}")))
        });
        let issues: Vec<KeyIssue> = issues.collect::<Result<_>>()?;
        key.names.add(&id, issues.iter().filter_map(|issue| issue.file.clone()));
        if let Some(alias) = given(row.case_id) {
            key.names.alias(&id, &alias);
        }
        key.cases.push(KeyCase {
            title: id.clone(),
            id,
            repo,
            is_clean: issues.is_empty(),
            issues,
        });
    }
    if key.cases.is_empty() {
        return Err(unusable("it is empty".to_owned()));
    }
    Ok(key)
}

impl RowIssue {
    fn read(self, id: &str, repo: &str) -> Result<KeyIssue, String> {
        let file = given(self.file_path)
            .map(|path| path.replace('\\', "/").trim_start_matches("./").to_owned());
        let (start, end) = (line(&self.start_line)?, line(&self.end_line)?);
        let span = start.or(end).zip(end.or(start)).filter(|_| file.is_some());
        let rule = given(self.rule_name).map(|name| broken_rule(&name));
        let kind = if rule.is_some() { IssueKind::Violation } else { IssueKind::Bug };
        let facets = [(Facet::Kind, kind.to_string()), (Facet::Repository, repo.to_owned())];
        let language = file.as_deref().map(|path| (Facet::Language, language(path)));
        let issue = KeyIssue {
            id: id.to_owned(),
            title: given(self.title).unwrap_or_default(),
            description: given(self.description).unwrap_or_default(),
            file,
            lines: span.map(|(start, end)| LineSpan::new(start.min(end), start.max(end))),
            snippet: self.problematic_code_snippet.unwrap_or_default(),
            is_violation: rule.is_some(),
            rule,
            facets: facets.into_iter().chain(language).collect(),
            ..KeyIssue::default()
        };
        if issue.headline().is_empty() {
            return Err("has neither a title nor a description".to_owned());
        }
        Ok(issue)
    }
}

fn given(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// Null, an empty text and 0 all mean that there is no line.
fn line(value: &Value) -> Result<Option<u32>, String> {
    let number = match value {
        Value::Null => Some(0.0),
        Value::String(text) if text.trim().is_empty() => Some(0.0),
        Value::String(text) => text.trim().parse().ok(),
        _ => value.as_f64(),
    };
    let whole = number.filter(|it| it.fract() == 0.0 && (0.0..f64::from(u32::MAX)).contains(it));
    let line = whole.ok_or_else(|| format!("has {value} for a line number"))? as u32;
    Ok((line > 0).then_some(line))
}

/// Some names start with `Rule N: `.
fn broken_rule(name: &str) -> BrokenRule {
    let numbered = name.strip_prefix("Rule ").and_then(|rest| rest.split_once(':'));
    match numbered.and_then(|(number, title)| Some((number.parse().ok()?, title))) {
        Some((number, title)) => {
            BrokenRule { title: title.trim().to_owned(), number: Some(number) }
        }
        None => BrokenRule { title: name.to_owned(), number: None },
    }
}
