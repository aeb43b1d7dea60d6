//! What `score` tells its reader of the logs, beside the rulings.

use std::collections::BTreeMap;

use anyhow::Result;

use super::ballots::{Ballots, Cast, Standing};
use super::entry::{Changes, Place};
use super::items::{Claim, Stored};
use super::log::Logs;
use super::rules;
use super::tally::Tally;
use crate::dataset::{Dataset, Issue};
use crate::score::queue::FindingKey;

#[derive(Default)]
pub struct Remarks {
    /// Why people ruled on a finding as they did, where they said so.
    pub reasons: BTreeMap<FindingKey, String>,
    /// Decisions with which `--apply` would change the key.
    pub unapplied: usize,
}

pub fn remarks(dataset: &Dataset) -> Result<Remarks> {
    let logs = Logs::read(dataset.root())?;
    let tally = Tally::new(&logs.entries);
    if tally.ballots.is_empty() {
        return Ok(Remarks::default());
    }
    let reasons = tally.rulings().filter_map(|(key, _, it)| Some((key, reason(it)?)));
    let additions = tally.additions();
    let claims = dataset.cases.iter().flat_map(|case| Stored::new(case).claims(&additions));
    let mut unapplied = claims.filter(|it| is_unapplied(it, tally.on(&it.subject))).count();
    for source in &dataset.manifest.sources {
        let rules = rules::rules_of(dataset, source)?;
        let standings = rules.iter().map(|rule| tally.on(&rule.subject).standing());
        unapplied += standings.filter(|it| *it == Standing::Rejected).count();
    }
    Ok(Remarks { reasons: reasons.collect(), unapplied })
}

fn reason(ballots: &Ballots) -> Option<String> {
    let casts: Vec<&Cast> = match &ballots.settlement {
        Some(settlement) => vec![settlement],
        None => ballots.current().into_values().collect(),
    };
    let given = casts.into_iter().filter(|cast| !cast.vote.reason.is_empty());
    let given = given.map(|cast| format!("{} said \"{}\"", cast.annotator, cast.vote.reason));
    given.reduce(|all, next| format!("{all}; {next}"))
}

fn is_unapplied(claim: &Claim<'_>, ballots: &Ballots) -> bool {
    match ballots.standing() {
        Standing::Rejected => claim.is_in_key(),
        Standing::Accepted { same_as: Some(_), .. } => false,
        Standing::Accepted { changes, .. } => {
            !claim.is_in_key() || would_change(&changes, &claim.issue)
        }
        Standing::Open | Standing::Disputed => false,
    }
}

fn would_change(changes: &Changes, issue: &Issue) -> bool {
    let label = &issue.label;
    // Lines move when a neighbour is taken out, so a place is told by its code.
    let is_elsewhere = |it: &Place| Some(&it.snippet) != issue.problematic_code_snippet.as_ref();
    changes.title.as_ref().is_some_and(|it| *it != label.title)
        || changes.description.as_ref().is_some_and(|it| *it != label.description)
        || changes.severity.is_some_and(|it| it != label.severity)
        || changes.place.as_ref().is_some_and(is_elsewhere)
}
