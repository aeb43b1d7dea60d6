//! The dataset card: how the cases were made, what stands behind them, and whose code they are.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::{Value, json};

use super::printable;
use super::release::{Credited, Release};
use crate::dataset::{CaseKind, Grade, Issue, IssueKind, Origin};
use crate::support::wording::counted;

/// The settings that say how cases were chosen, and nothing of any one of them.
const HARMLESS_SETTINGS: [&str; 15] = [
    "since",
    "paths",
    "min_files",
    "min_lines",
    "max_lines",
    "min_source_lines",
    "settle_days",
    "fixed_within_days",
    "clean",
    "bugs",
    "violations",
    "obvious",
    "lintable",
    "model",
    "filters",
];

pub fn for_bundle(release: &Release<'_>) -> Result<String> {
    render(release, true)
}

/// With the metadata that tells the loader where the rows are, and their `features`.
pub fn for_hub(release: &Release<'_>, data: &str, features: &str) -> Result<String> {
    let mut kinds = BTreeSet::new();
    for source in &release.sources {
        let own = BTreeSet::from_iter(source.licences.iter().filter_map(|licence| licence.kind));
        kinds.extend(if own.is_empty() { BTreeSet::from(["other"]) } else { own });
    }
    let (name, kinds) = (json!(title(release)), json!(kinds));
    Ok(format!(
        "---\npretty_name: {name}\nlicense: {kinds}\ntags: [code-review, benchmark]\n\
         configs:\n- config_name: default\n  data_files:\n  - split: test\n    path: {data}\n\
         dataset_info:\n  features:\n{features}---\n\n{}",
        render(release, false)?
    ))
}

fn title(release: &Release<'_>) -> String {
    match &release.sources[..] {
        [only] => format!("Code review on {}", cell(&only.info.name)),
        all => format!("Code review on {} repositories", all.len()),
    }
}

fn render(release: &Release<'_>, is_bundle: bool) -> Result<String> {
    let (manifest, cases) = (&release.dataset.manifest, &release.dataset.cases);
    let issues = Vec::from_iter(cases.iter().flat_map(|case| &case.issues));
    let is_shown =
        |key: &str| HARMLESS_SETTINGS.contains(&key) || release.has_answers && key == "seed";
    let settings =
        manifest.settings.iter().filter(|(key, value)| is_shown(key) && !value.is_null());
    let texts = [
        ("title", title(release)),
        ("version", cell(&manifest.tool_version)),
        ("cases", counted(cases.len(), "case")),
        ("canary", cell(&release.canary)),
        ("settings", rows(settings.map(|(key, value)| [key.clone(), setting(value)]))),
        (
            "counts",
            rows(
                counts(release, &issues).into_iter().map(|(what, count)| [what, count.to_string()]),
            ),
        ),
        (
            "funnel",
            rows(manifest.funnel.iter().map(|(what, count)| [what.to_string(), count.to_string()])),
        ),
        ("assurances", rows(assurances(&issues, release.has_answers))),
        ("sources", rows(release.sources.iter().map(credit))),
    ];
    // By the cases, since the settings say nothing of a merge, a proof or a pool.
    let flags = [
        ("has_answers", release.has_answers),
        ("is_bundle", is_bundle),
        ("has_planted", issues.iter().any(|issue| issue.edit.is_some())),
        ("has_real", issues.iter().any(|issue| issue.edit.is_none())),
        ("has_controls", cases.iter().any(|case| case.kind == CaseKind::Clean)),
        ("has_withheld", cases.iter().any(|case| case.withheld_tests.is_some())),
    ];
    let texts = texts.map(|(name, text)| (name, minijinja::Value::from(text)));
    let facts = texts.into_iter().chain(flags.map(|(name, flag)| (name, flag.into())));
    let mut templates = minijinja::Environment::new();
    templates.add_template("card", include_str!("card.md"))?;
    Ok(templates.get_template("card")?.render(minijinja::Value::from_pairs(facts))? + "\n")
}

fn rows<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    rows.into_iter()
        .map(|row| format!("| {} |\n", row.map(|text| cell(&text)).join(" | ")))
        .collect()
}

fn setting(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(setting)).join("; "),
        Value::Object(_) if value["max"].is_u64() => {
            format!("{} to {}", value["min"], value["max"])
        }
        other => other.to_string(),
    }
}

/// Without the answers, only the totals: a count by family or by rule is a hint.
fn counts(release: &Release<'_>, issues: &[&Issue]) -> Vec<(String, usize)> {
    let cases = &release.dataset.cases;
    let of_kind = |kind| issues.iter().filter(|issue| issue.label.kind == kind).count();
    let mut counts = vec![
        ("Cases".to_owned(), cases.len()),
        ("Clean controls".to_owned(), cases.iter().filter(|it| it.kind == CaseKind::Clean).count()),
        ("Bugs".to_owned(), of_kind(IssueKind::Bug)),
        ("Violations".to_owned(), of_kind(IssueKind::Violation)),
    ];
    let mut further = BTreeMap::<String, usize>::new();
    for label in issues.iter().map(|issue| &issue.label).filter(|_| release.has_answers) {
        let origin = match label.origin {
            Origin::Operator => "planted by a program",
            Origin::Model => "planted by a model",
            Origin::Manual => "planted from a given patch",
            Origin::History | Origin::Natural => "that the pull request really had",
        };
        *further.entry(format!("Issues {origin}")).or_default() += 1;
        if label.kind == IssueKind::Bug {
            *further.entry(format!("Bugs of the family {}", label.family)).or_default() += 1;
        }
    }
    counts.extend(further);
    let waiting = cases.iter().map(|case| case.candidates.len()).sum();
    counts.extend(
        (waiting > 0).then(|| ("Possible defects that wait outside the key".into(), waiting)),
    );
    counts
}

/// A row for each kind of support: how many issues have it, and who gave it.
fn assurances(issues: &[&Issue], has_answers: bool) -> Vec<[String; 3]> {
    let row = |what: &str, has: &dyn Fn(&Issue) -> bool, who: &dyn Fn(&Issue) -> Vec<String>| {
        let own = || issues.iter().filter(|issue| has(issue));
        let names = BTreeSet::from_iter(own().flat_map(|issue| who(issue)));
        [what.to_owned(), own().count().to_string(), Vec::from_iter(names).join(", ")]
    };
    let tester = |issue: &Issue| {
        let own = issue.proof.behavioural_oracle.is_some() || issue.proof.hidden_test.is_some();
        vec![match &issue.proof.attached_test {
            Some(test) if !own && let Some(model) = &test.model => {
                format!("tests by the model {model}")
            }
            Some(_) if !own && issue.fixed_by.is_none() => "added tests".to_owned(),
            _ => "the repository's tests".to_owned(),
        }]
    };
    let people = |it: &Issue| {
        it.validation.record.iter().flat_map(|it| it.votes.accepted_by.clone()).collect()
    };
    let has_opinion = |it: &Issue| {
        it.opinion.second_opinion.as_ref().is_some_and(|opinion| opinion.agrees)
            || it.grounds.grade == Some(Grade::ModelOpinion)
    };
    let models = |it: &Issue| it.opinion.second_opinion.iter().map(|it| it.model.clone()).collect();
    let nobody = |_: &Issue| Vec::new();
    let mut rows = vec![
        row(
            "Proven by a test that fails with the issue and passes without it",
            &Issue::is_proven,
            &tester,
        ),
        row("Validated by annotators", &Issue::is_validated, &people),
        row("Agreed to by a model, which is no proof", &has_opinion, &models),
        row("Neither proven nor validated", &|it| !it.is_proven() && !it.is_validated(), &nobody),
    ];
    if has_answers && issues.iter().any(|issue| issue.grounds.grade == Some(Grade::Signed)) {
        let is_signed = |it: &Issue| it.grounds.grade == Some(Grade::Signed);
        rows.insert(
            2,
            row("Shown by a later fix", &is_signed, &|_| vec!["the repository's history".into()]),
        );
    }
    rows
}

fn credit(source: &Credited<'_>) -> [String; 4] {
    let files = source.licences.iter().map(|licence| {
        let kind = licence.kind.map(|kind| format!(" ({kind})")).unwrap_or_default();
        format!("{}{kind}", source.path_of(licence))
    });
    let files = Some(Vec::from_iter(files).join(", ")).filter(|files| !files.is_empty());
    let upstream = source.info.upstream.clone().unwrap_or("not recorded".into());
    let cases = source.cases.len().to_string();
    [source.info.name.clone(), upstream, cases, files.unwrap_or("none found".into())]
}

/// Anyone's text as one cell of a Markdown table.
fn cell(text: &str) -> String {
    let escape = |it: char| if "\\|<>[]`*".contains(it) { format!("\\{it}") } else { it.into() };
    printable(text).replace('\n', " ").chars().map(escape).collect()
}
