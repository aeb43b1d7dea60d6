//! Scores reviewers' findings against an answer key.

mod code;
mod fix;
mod floor;
mod guesses;
mod key;
mod kinds;
mod lexicon;
mod likeness;
mod matching;
mod metrics;
mod model;
mod offline;
pub mod qodo;
pub mod queue;
pub mod report;
mod resample;
mod runs;
mod spending;
mod verdict;
mod warnings;
mod words;

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use strum::VariantArray;

pub use key::{Facet, Key};
pub use likeness::likeness;
pub use matching::Settings;
pub use runs::{read_findings, read_runs};
pub use verdict::{Outcome, Verdict};
pub use words::{parts, stem};

use crate::dataset::IssueKind;
use crate::llm::Model;
use crate::review::{Finding, Findings, fixer};
use floor::Floor;
use matching::{Override, Overrides};
use metrics::Reviewer;
use queue::{FindingKey, Ruling, Rulings};
use resample::Comparison;
use verdict::Judge;

#[derive(Default)]
pub struct Judges<'a> {
    pub settings: Settings,
    pub model: Option<&'a Model>,
    pub people: Rulings,
}

/// What `score --json` prints.
#[derive(Serialize)]
pub struct Score<'a> {
    pub cases: usize,
    pub clean_cases: usize,
    pub issues: usize,
    /// The kind to which every figure is narrowed.
    pub only: Option<IssueKind>,
    /// The kinds of which issues count, bugs first. The reports rank by the first.
    #[serde(skip)]
    pub kinds: Vec<IssueKind>,
    pub judge_model: Option<&'a str>,
    /// Distinct findings on which the model was asked and gave no verdict.
    pub unanswered: usize,
    /// The best F1 first.
    pub reviewers: Vec<Reviewer<'a>>,
    pub floor: Option<Floor<'a>>,
    pub comparisons: Vec<Comparison<'a>>,
    pub comparisons_by_kind: BTreeMap<IssueKind, Vec<Comparison<'a>>>,
    pub pass_rate: Option<fixer::Report>,
    /// What a reader of the figures should know: findings left out, questions unanswered.
    pub warnings: Vec<String>,
    /// By case, reviewer, repeat and place.
    pub verdicts: Vec<Verdict<'a>>,
}

pub fn score<'a>(key: &'a Key<'_>, found: &'a Findings, judges: &Judges<'a>) -> Result<Score<'a>> {
    let by_case = by_case(key, found);
    let mut overrides = settled(key, judges);
    let unanswered = match judges.model {
        Some(model) => model::rule(model, key, &by_case, judges.settings, &mut overrides)?,
        None => Vec::new(),
    };
    let mut verdicts = judge_all(key, &by_case, judges.settings, &overrides)?;
    verdicts.retain(|verdict| verdict.bears_on(key.only));

    let mut own: BTreeMap<&str, Vec<&Verdict<'_>>> =
        found.reviewers.iter().map(|name| (name.as_str(), Vec::new())).collect();
    for verdict in &verdicts {
        own.entry(&verdict.finding.reviewer).or_default().push(verdict);
    }
    let mut reviewers: Vec<_> =
        own.into_par_iter().map(|(name, own)| Reviewer::new(name, key, found, &own)).collect();
    reviewers.sort_by(|a, b| b.rates.f1.total_cmp(&a.rates.f1));
    let comparisons = resample::resample(&mut reviewers, None);
    let mut kinds = IssueKind::VARIANTS.to_vec();
    kinds.retain(|kind| key.issues().any(|issue| issue.kind() == *kind));
    let by_kind = kinds.iter().map(|&kind| (kind, resample::resample(&mut reviewers, Some(kind))));
    Ok(Score {
        cases: key.cases.len(),
        clean_cases: key.cases.iter().filter(|case| case.is_clean).count(),
        issues: key.issues().count(),
        only: key.only,
        judge_model: judges.model.map(Model::name),
        unanswered: unanswered.len(),
        comparisons_by_kind: by_kind.collect(),
        warnings: warnings::all(key, found, &reviewers, &unanswered),
        kinds,
        reviewers,
        floor: None,
        comparisons,
        pass_rate: None,
        verdicts,
    })
}

impl Score<'_> {
    /// Puts people's own words under the verdicts that are theirs.
    pub fn add_reasons(&mut self, reasons: &BTreeMap<FindingKey, String>) {
        for verdict in self.verdicts.iter_mut().filter(|it| it.judge == Judge::Person) {
            if let Some(reason) = reasons.get(&verdict.key) {
                verdict.reason = format!("{}: {reason}", verdict.reason);
            }
        }
    }
}

/// The findings that need no judge: people ruled on them, or `pool` made an issue of them.
fn settled(key: &Key<'_>, judges: &Judges<'_>) -> Overrides {
    let mut overrides = Overrides::new();
    for issue in key.cases.iter().flat_map(|case| &case.issues) {
        let hit = Override {
            ruling: Ruling::Hit { issue: issue.id.clone() },
            judge: Judge::Offline,
            reason: "`pool` made the issue from this finding".to_owned(),
        };
        overrides.extend(issue.pooled.iter().map(|finding| (finding.clone(), hit.clone())));
    }
    for (finding, ruling) in &judges.people {
        // "Right, but not in the key" was said before the key had it.
        if *ruling == Ruling::Valid && overrides.contains_key(finding) {
            continue;
        }
        let (ruling, reason) = (ruling.clone(), "people ruled so in `annotate`".to_owned());
        overrides.insert(finding.clone(), Override { ruling, judge: Judge::Person, reason });
    }
    overrides
}

fn judge_all<'a>(
    key: &'a Key<'_>,
    by_case: &[Vec<&'a Finding>],
    settings: Settings,
    overrides: &Overrides,
) -> Result<Vec<Verdict<'a>>> {
    let guesses = guesses::find(key, by_case, settings);
    let reviewed = by_case.par_iter().enumerate().filter(|(_, findings)| !findings.is_empty());
    let judged = reviewed.map(|(case, findings)| {
        matching::judge(key, case, findings, settings, overrides, &guesses)
    });
    Ok(judged.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Each case's findings, in an order that does not depend on how they came.
fn by_case<'a>(key: &Key<'_>, found: &'a Findings) -> Vec<Vec<&'a Finding>> {
    let mut grouped: HashMap<&str, Vec<&Finding>> = HashMap::new();
    for finding in &found.findings {
        grouped.entry(&finding.case).or_default().push(finding);
    }
    let sorted = |mut findings: Vec<&'a Finding>| {
        findings.sort_by_key(|it| (&it.reviewer, it.repeat, *it));
        findings
    };
    key.cases.iter().map(|it| sorted(grouped.remove(it.id.as_str()).unwrap_or_default())).collect()
}
