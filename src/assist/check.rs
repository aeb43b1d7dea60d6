//! A second model's opinion of each issue, and its search for bugs that the PR really has.

use std::collections::BTreeMap;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::listing::{self, LEGEND};
use super::quote::{self, Quote};
use crate::analysis::Change;
use crate::dataset::{Family, Issue, Location, MAX_SPAN, SecondOpinion, Suspect};
use crate::edit::{LineSpan, Text};
use crate::git::write::Reviewed;
use crate::llm::{Model, Question, Unanswered, schema_of};
use crate::rules::Rule;

const AROUND_ISSUE: u32 = 35;
const AROUND_EVIDENCE: u32 = 10;
const MOST_SUSPECTS: usize = 3;

const JUDGE: &str = "\
You audit the answer key of a benchmark for code reviewers. You get one claimed issue and the code \
that reviewers will see. Be sceptical. Agree only if the code still builds, the description is \
true, a careful reviewer could tell from the code alone, and either some reachable input behaves \
worse (for a bug) or the stated rule is plainly broken (for a violation).";

const SEARCH: &str = "\
You review a merged pull request for real bugs in the lines that it added. Report only a defect \
for which you can name the input and the wrong result: no style, no guesses about code that is not \
shown. Most pull requests have none.";

#[derive(Deserialize, JsonSchema)]
struct Verdict {
    /// A sentence or two
    reason: String,
    agrees: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Findings {
    bugs: Vec<Finding>,
}

#[derive(Deserialize, JsonSchema)]
struct Finding {
    #[serde(flatten)]
    at: Quote,
    family: Family,
    title: String,
    /// What is wrong, what triggers it and what follows
    description: String,
}

/// `rule` is the rule that the issue breaks, if it is a violation.
pub fn opinion(
    model: &Model,
    issue: &Issue,
    rule: Option<&Rule>,
    change: &Change,
    reviewed: &Reviewed,
) -> Result<Result<SecondOpinion, Unanswered>> {
    let mut claim = json!({
        "kind": issue.label.kind,
        "rule": rule.map(Rule::brief),
        "title": issue.label.title,
        "description": issue.label.description,
        "file_path": issue.file_path,
        "start_line": issue.start_line,
        "end_line": issue.end_line,
        "evidence": issue.evidence,
        "patch_that_removes_it": issue.fix,
    });
    if let Some(change) = issue.grounds.later_change.as_ref().filter(|_| issue.fixed_by.is_none()) {
        claim["a_later_change_here_that_may_be_unrelated"] = json!([change.title, change.diff]);
    }
    let user = format!("The claim:\n{claim}\n{}", surroundings(issue, change, reviewed)?);
    let (system, schema) = (format!("{JUDGE}\n\n{LEGEND}"), schema_of::<Verdict>());
    let question = Question { name: "opinion", system: &system, user: &user, schema: &schema };
    Ok(model.ask(&question).map(|Verdict { reason, agrees }| SecondOpinion {
        model: model.name().to_owned(),
        agrees,
        reason: quote::one_line(&reason),
    }))
}

pub fn surroundings(issue: &Issue, change: &Change, reviewed: &Reviewed) -> Result<String> {
    let Some(lines) = issue.lines() else {
        let paths = change.files.iter().map(|file| &file.path);
        let kept = paths.filter(|&path| issue.edit.is_none() || *path != issue.file_path);
        return Ok(format!(
            "The pull request changes only these files: {:?}\n",
            Vec::from_iter(kept)
        ));
    };
    let mut spans: BTreeMap<&str, Vec<LineSpan>> = BTreeMap::new();
    spans.insert(&issue.file_path, vec![lines.widened(AROUND_ISSUE)]);
    for at in issue.evidence.iter().map(|evidence| &evidence.at).chain(&issue.also_at) {
        spans.entry(&at.file_path).or_default().push(at.lines().widened(AROUND_EVIDENCE));
    }
    let mut shown = String::new();
    for (path, spans) in spans {
        let Some(bytes) = reviewed.file(path)? else { continue };
        let text = Text::new(String::from_utf8_lossy(&bytes).into_owned());
        let file = match change.source(path) {
            Some(source) => listing::File::new(path, &text, source.before.as_deref()),
            None => listing::File::unchanged(path, &text),
        };
        shown += &file.show(spans);
    }
    Ok(shown)
}

/// `listing` shows the PR as it was merged. A finding whose quote is not in the PR is dropped.
pub fn suspects(model: &Model, change: &Change, listing: &str) -> Result<Vec<Suspect>, Unanswered> {
    let (system, schema) = (format!("{SEARCH}\n\n{LEGEND}"), schema_of::<Findings>());
    let question = Question { name: "suspects", system: &system, user: listing, schema: &schema };
    let locate = |finding: Finding| {
        let found = finding.at.locate(change).ok()?;
        let (file, added) = (&found.source.file, &found.source.added);
        let lines = file.text().lines_of(&found.bytes);
        let title = quote::title(&finding.title).ok()?;
        let description = quote::prose("description", &finding.description).ok()?;
        (added.overlaps(lines) && lines.count() <= MAX_SPAN).then(|| Suspect {
            model: model.name().to_owned(),
            family: finding.family,
            title,
            description,
            as_merged: Location::new(file.path(), lines),
            snippet: file.text().snippet(lines),
        })
    };
    let findings: Findings = model.ask(&question)?;
    Ok(findings.bugs.into_iter().filter_map(locate).take(MOST_SUSPECTS).collect())
}
