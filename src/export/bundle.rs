//! A dataset that needs no source, with its answers or without them.

use std::path::Path;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::card;
use super::release::{Credited, Release};
use crate::dataset::{Case, CaseKind, Dataset, Draft, Manifest, PrInfo, Staging, bundle_of};
use crate::git::write::Bundle;

/// What is kept of a rule where its evidence, which quotes the code as merged, must go.
const RULE_WORDING: [&str; 5] =
    ["id", "title", "objective", "success_criteria", "failure_criteria"];

pub fn write(release: &Release<'_>, output: &Path, on_progress: impl Fn()) -> Result<()> {
    let Release { dataset, has_answers, .. } = *release;
    let old = &dataset.manifest;
    // The seed, and the user's own bugs, are among the settings.
    let settings = if has_answers { old.settings.clone() } else { Map::new() };
    let manifest = Manifest {
        tool_version: old.tool_version.clone(),
        canary: Some(release.canary.clone()),
        without_answers: !has_answers,
        ..Manifest::new(settings)
    };
    let mut draft = Draft::new(Staging::new(output)?, manifest);
    for source in &release.sources {
        match has_answers {
            true => add_whole(&mut draft, dataset, source)?,
            false => add_without_answers(&mut draft, dataset, source)?,
        }
        on_progress();
    }
    if has_answers {
        draft.funnel = dataset.funnel()?;
        draft.funnel.retain(|line| release.sources.iter().any(|it| it.info.name == line.repo));
        draft.copy_annotations([dataset], None)?;
    }
    release.licence_files().try_for_each(|(path, content)| draft.add_file(&path, content))?;
    draft.add_file("README.md", card::for_bundle(release)?.as_bytes())?;
    draft.finish()
}

fn add_whole(draft: &mut Draft, dataset: &Dataset, source: &Credited<'_>) -> Result<()> {
    let bundle = bundle_of(source.repo, source.cases.iter().copied())?;
    let info = draft.add_bundle(&source.info, &bundle)?;
    draft.add_source(
        info,
        &dataset.agents_md(&source.info)?,
        &dataset.rules_json(&source.info)?,
    )?;
    source.cases.iter().try_for_each(|&case| draft.add_case(case.clone(), &dataset.diff(case)?))
}

/// Every field is named here, so that a new one cannot slip out.
fn add_without_answers(draft: &mut Draft, dataset: &Dataset, source: &Credited<'_>) -> Result<()> {
    let (mut bundle, agents_md) = (Bundle::of(source.repo)?, dataset.agents_md(&source.info)?);
    let mut cases = source.cases.clone();
    cases.sort_by_key(|case| &case.id);
    for case in cases {
        let reviewed = case.with_issues(source.repo, &case.issues, &agents_md)?;
        let [base_sha, merged_sha] = bundle.add_reviewed(&reviewed)?.map(|id| id.to_string());
        let [title, body] = case.pr.for_reviewer();
        let merged_at = jiff::Timestamp::UNIX_EPOCH.to_string();
        let pr = PrInfo { number: None, url: None, title, body, merged_at };
        let mut blind = Case::new(case.id.clone(), &case.repo, pr, base_sha, merged_sha);
        // A control must look like any other case.
        blind.kind = CaseKind::Injected;
        draft.manifest.fingerprints.insert(case.id.clone(), dataset.fingerprint(case)?);
        draft.add_case(blind, &dataset.diff(case)?)?;
    }
    let info = draft.add_bundle(&source.info, &bundle)?;
    draft.add_source(info, &agents_md, &wording(&dataset.rules_json(&source.info)?)?)
}

fn wording(rules_json: &str) -> Result<String> {
    let file: Value = serde_json::from_str(rules_json)?;
    let worded = |rule: &Value| Value::from_iter(RULE_WORDING.map(|key| (key, rule[key].clone())));
    let rules = Vec::from_iter(file["rules"].as_array().into_iter().flatten().map(worded));
    Ok(format!("{:#}\n", json!({"rules": rules})))
}
