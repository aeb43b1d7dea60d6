//! People's verdicts on findings, for `score`.

use std::collections::HashMap;

use anyhow::Result;

use super::item_id::ItemId;
use super::log::Logs;
use super::tally::{Standing, Tally};
use crate::dataset::Dataset;
use crate::score::queue::{Ruling, Rulings};

/// The rulings that nobody disputes. One about an issue that has left the key or changed lapses.
pub fn rulings(dataset: &Dataset) -> Result<Rulings> {
    let logs = Logs::read(dataset.root())?;
    let tally = Tally::new(&logs.entries);
    let in_key: HashMap<_, _> = (dataset.cases.iter())
        .flat_map(|case| case.issues.iter().map(move |it| (ItemId::of_issue(case, it), &it.id)))
        .collect();
    let hit = |subject: &ItemId| in_key.get(subject).map(|&id| Ruling::Hit { issue: id.clone() });
    let additions = tally.additions();
    let ruling = |subject: &ItemId| {
        let key = subject.finding()?;
        let ruling = match tally.on(subject).standing() {
            Standing::Open | Standing::Disputed => return None,
            Standing::Rejected => Ruling::Noise,
            Standing::Accepted { same_as: None, .. } => {
                let joined = additions.iter().find(|it| it.finding.as_ref() == Some(&key));
                joined.and_then(|it| hit(&it.subject())).unwrap_or(Ruling::Valid)
            }
            Standing::Accepted { same_as: Some(issue), .. } => hit(&issue).or_else(|| {
                let is_waiting = additions.iter().any(|it| it.subject() == issue)
                    && tally.on(&issue).standing() != Standing::Rejected;
                is_waiting.then_some(Ruling::Valid)
            })?,
        };
        Some((key, ruling))
    };
    Ok(tally.ballots.keys().filter_map(ruling).collect())
}
