//! What a reviewer's run took, and which version of each case it saw, as far as `run` recorded it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Key, Score};
use crate::review::{self, Attempt, Usage};

/// What `run` keeps of one review, beside the file of findings.
#[derive(Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub attempt: Attempt,
    #[serde(flatten)]
    usage: Usage,
}

#[derive(Debug, Serialize)]
pub struct Spending {
    /// The reviews that were timed. Failed ones are among them.
    pub reviews: usize,
    pub seconds: f64,
    pub median_seconds: f64,
    /// Sums over the reviews for which the tool gave them. Null if it gave none.
    pub cost_usd: Option<f64>,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub reviews_with_cost: usize,
}

/// The records of a file of findings, or of the files in a folder. Other findings have none.
pub fn records(findings: &Path) -> Vec<Record> {
    let entries = |folder: &Path| -> BTreeSet<PathBuf> {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect()
    };
    let files = entries(findings).into_iter().chain([findings.to_owned()]);
    let reviews = files.flat_map(|file| entries(&review::raw_folder(&file)));
    let read =
        |folder: PathBuf| serde_json::from_slice(&fs::read(folder.join("outcome.json")).ok()?).ok();
    reviews.filter_map(read).collect()
}

impl Spending {
    fn of(mut records: Vec<&Usage>) -> Option<Self> {
        records.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let costs = records.iter().filter_map(|it| it.cost_usd);
        let tokens = |of: fn(&Usage) -> Option<u64>| {
            records.iter().filter_map(|it| of(it)).reduce(u64::saturating_add)
        };
        Some(Self {
            reviews: records.len(),
            seconds: records.iter().map(|it| it.seconds).sum(),
            median_seconds: records.get(records.len() / 2)?.seconds,
            cost_usd: costs.clone().reduce(|a, b| a + b),
            input_tokens: tokens(|it| it.input_tokens),
            output_tokens: tokens(|it| it.output_tokens),
            reviews_with_cost: costs.count(),
        })
    }
}

impl Score<'_> {
    /// Adds each reviewer's time and cost, and warns of cases that have changed since its review.
    pub fn add_records(&mut self, key: &Key<'_>, records: &[Record]) -> Result<()> {
        for reviewer in &mut self.reviewers {
            let own = records.iter().filter(|it| it.attempt.reviewer == reviewer.name);
            reviewer.usage = Spending::of(own.map(|it| &it.usage).collect());
        }
        let Some(dataset) = key.dataset.filter(|_| !records.is_empty()) else { return Ok(()) };
        let inputs = dataset.cases.iter().map(|it| Ok((&it.id.0, dataset.fingerprint(it)?)));
        let inputs: HashMap<&String, String> = inputs.collect::<Result<_>>()?;
        let mut outdated: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for Record { attempt, usage } in records {
            if inputs.get(&attempt.case).is_some_and(|now| *now != usage.input) {
                outdated.entry(&attempt.reviewer).or_default().insert(&attempt.case);
            }
        }
        self.warnings.extend(outdated.into_iter().map(|(reviewer, cases)| {
            format!(
                "`{reviewer}` reviewed another version of {} of the cases, such as {}, so its findings may not fit; repeat its `prsmith run` on this dataset, which redoes only those",
                cases.len(),
                cases.first().copied().unwrap_or_default(),
            )
        }));
        Ok(())
    }
}
