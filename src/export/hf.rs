//! A folder that Hugging Face's `datasets.load_dataset` reads, with a row for each case.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::card;
use super::release::Release;
use crate::dataset::{Case, Issue, Staging, json_lines};
use crate::support::terminal;

const DATA: &str = "data/test.jsonl";

/// The columns' types, for the card. Left to guess, the loader fails on a column that starts empty.
const FEATURES: &str = include_str!("hf/features.yaml");
const ANSWER_FEATURES: &str = include_str!("hf/answer_features.yaml");

pub fn write(release: &Release<'_>, output: &Path) -> Result<()> {
    let (staging, dataset, mut rows) = (Staging::new(output)?, release.dataset, Vec::new());
    for source in &release.sources {
        let rules = dataset.agents_md(&source.info)?;
        for &case in &source.cases {
            let diff = String::from_utf8(dataset.diff(case)?).unwrap_or_else(|error| {
                terminal::warn(format!("the diff of {} is not UTF-8, and will not apply", case.id));
                String::from_utf8_lossy(error.as_bytes()).into_owned()
            });
            let [title, body] = case.pr.for_reviewer();
            let question = json!({
                "id": case.id,
                "repo": case.repo,
                "upstream": source.info.upstream,
                "title": title,
                "body": body,
                "diff": diff,
                "rules": rules,
                "canary": release.canary,
            });
            let parts = [question].into_iter().chain(release.has_answers.then(|| answers(case)));
            let fields = parts.filter_map(|part| part.as_object().cloned()).flatten();
            rows.push(Value::from_iter(fields));
        }
    }
    staging.write(DATA, json_lines(rows)?)?;
    release.licence_files().try_for_each(|(path, content)| staging.write(&path, content))?;
    let features = [FEATURES, if release.has_answers { ANSWER_FEATURES } else { "" }].concat();
    staging.write("README.md", card::for_hub(release, DATA, &features)?)?;
    staging.finish()
}

fn answers(case: &Case) -> Value {
    json!({
        "kind": case.kind,
        "pr_number": case.pr.number,
        "pr_url": case.pr.url,
        "merged_at": case.pr.merged_time(),
        "base_sha": case.base_sha,
        "merged_sha": case.merged_sha,
        "issues": Vec::from_iter(case.issues.iter().map(issue)),
        "withheld_tests": case.withheld_tests,
        "case_json": json!(case).to_string(),
    })
}

fn issue(issue: &Issue) -> Value {
    let label = &issue.label;
    json!({
        "id": issue.id,
        "kind": label.kind,
        "origin": label.origin,
        "family": label.family,
        "severity": label.severity,
        "rule_name": label.rule_name,
        "title": label.title,
        "description": label.description,
        "file_path": issue.file_path,
        "start_line": issue.start_line,
        "end_line": issue.end_line,
        "problematic_code_snippet": issue.problematic_code_snippet,
        "also_at": issue.also_at,
        "fix": issue.fix,
        "proven": issue.is_proven(),
        "validated": issue.is_validated(),
    })
}
