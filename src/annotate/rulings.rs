//! People's verdicts on findings, for `score`.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::ballots::{Ballots, Standing};
use super::entry::Addition;
use super::item_id::ItemId;
use super::log::Logs;
use super::tally::Tally;
use crate::dataset::Dataset;
use crate::score::queue::{FindingKey, Ruling, Rulings};

/// The rulings that nobody disputes. One about an issue that has left the key or changed lapses.
pub fn rulings(dataset: &Dataset) -> Result<Rulings> {
    let logs = Logs::read(dataset.root())?;
    let tally = Tally::new(&logs.entries);
    let in_key: HashMap<_, _> = (dataset.cases.iter())
        .flat_map(|case| case.issues.iter().map(move |it| (ItemId::of_issue(case, it), &it.id)))
        .collect();
    let hit = |subject: &ItemId| in_key.get(subject).map(|&id| Ruling::Hit { issue: id.clone() });
    let added: HashSet<_> = tally.additions().into_iter().map(Addition::subject).collect();
    let candidates: HashSet<_> = (dataset.cases.iter())
        .flat_map(|case| case.candidates.iter().map(move |it| ItemId::of_candidate(case, it)))
        .collect();
    let ruling = |(key, subject, ballots): (FindingKey, &ItemId, &Ballots)| {
        let ruling = match ballots.standing() {
            Standing::Open | Standing::Disputed => return None,
            Standing::Rejected => Ruling::Noise,
            Standing::Accepted { same_as: None, .. } => {
                let joined = || hit(added.get(&Addition::subject_for(&key))?);
                hit(subject).or_else(joined).unwrap_or(Ruling::Valid)
            }
            Standing::Accepted { same_as: Some(issue), .. } => hit(&issue).or_else(|| {
                let is_waiting = (added.contains(&issue) || candidates.contains(&issue))
                    && tally.on(&issue).standing() != Standing::Rejected;
                is_waiting.then_some(Ruling::Valid)
            })?,
        };
        Some((key, ruling))
    };
    Ok(tally.rulings().filter_map(ruling).collect())
}
