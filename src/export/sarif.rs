//! The answer key as a SARIF 2.1.0 log, with a run for each case.

use anyhow::Result;
use serde_json::{Value, json};

use crate::dataset::{Case, Dataset, Issue, Label, Severity};
use crate::edit::LineSpan;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// The most runs that GitHub's code scanning takes in one file.
pub const MAX_UPLOADED_RUNS: usize = 20;

pub fn render(dataset: &Dataset) -> Result<String> {
    let runs: Vec<Value> = dataset.cases.iter().map(|case| run(dataset, case)).collect();
    let log = json!({"$schema": SCHEMA, "version": "2.1.0", "runs": runs});
    Ok(serde_json::to_string_pretty(&log)? + "\n")
}

fn run(dataset: &Dataset, case: &Case) -> Value {
    let mut rules = Vec::new();
    for Issue { label, .. } in &case.issues {
        let id = rule_id(label);
        if !rules.iter().any(|rule: &Value| rule["id"] == id) {
            rules.push(json!({"id": id, "shortDescription": message(label.rule_name.as_ref().unwrap_or(&id))}));
        }
    }
    json!({
        "tool": {"driver": {"name": "prsmith", "version": dataset.manifest.tool_version, "rules": rules}},
        "automationDetails": {"id": format!("{}/{}/", case.repo, case.id)},
        "properties": {"case": case.id, "repo": case.repo, "kind": case.kind},
        "results": Vec::from_iter(case.issues.iter().map(result)),
    })
}

fn rule_id(label: &Label) -> String {
    label.rule_id.clone().or(label.operator.clone()).unwrap_or_else(|| label.family.to_string())
}

fn result(issue: &Issue) -> Value {
    let label = &issue.label;
    let mut place = location(&issue.file_path, issue.lines());
    if let (Some(_), Some(snippet)) = (issue.lines(), &issue.problematic_code_snippet) {
        place["physicalLocation"]["region"]["snippet"] = json!({"text": snippet});
    }
    let also = issue.also_at.iter().map(|at| (at, "The issue shows here too."));
    let evidence = issue.evidence.iter().map(|evidence| (&evidence.at, evidence.note.as_str()));
    let related = also.chain(evidence).zip(1..).map(|((at, note), id)| {
        let mut related = location(&at.file_path, Some(at.lines()));
        (related["id"], related["message"]) = (json!(id), message(note));
        related
    });
    json!({
        "ruleId": rule_id(label),
        "level": match label.severity {
            Severity::Low => "note",
            Severity::Medium => "warning",
            Severity::High | Severity::Critical => "error",
        },
        "message": message(&format!("{}\n\n{}", label.title, label.description)),
        "locations": [place],
        "relatedLocations": Vec::from_iter(related),
        "partialFingerprints": {"prsmithIssue/v1": issue.id},
        "properties": {
            "kind": label.kind,
            "family": label.family,
            "category": label.category,
            "impact": label.impact,
            "severity": label.severity,
        },
    })
}

/// A single brace would open a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn location(path: &str, lines: Option<LineSpan>) -> Value {
    let encode = |part: &str| url::form_urlencoded::byte_serialize(part.as_bytes()).collect();
    // A form's encoding has `+` for a space, and has escaped every true plus sign.
    let uri = path.split('/').map(encode).collect::<Vec<String>>().join("/").replace('+', "%20");
    let mut physical = json!({"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}});
    if let Some(lines) = lines {
        physical["region"] = json!({"startLine": lines.start, "endLine": lines.end});
    }
    json!({"physicalLocation": physical})
}
