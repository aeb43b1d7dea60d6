//! The exchange with `annotate`: findings that want a person go out, and people's rulings come back.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::verdict::Outcome;
use super::{Judges, Key};
use crate::dataset::{CaseId, Dataset};
use crate::review::Finding;
use crate::support::seed::Seed;
use crate::support::text_file;

/// Names a finding by its case, place and text, so a ruling holds for every reviewer that says it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FindingKey(pub String);

impl FindingKey {
    pub fn of(finding: &Finding) -> Self {
        let words = finding.message.split_whitespace().collect::<Vec<_>>().join(" ");
        let (start, end) = finding.start_line.zip(finding.end_line).unwrap_or_default();
        let (case, file) = (&finding.case, finding.file.as_deref().unwrap_or_default());
        Self(Seed::new(0).with(format!("{case}\0{file}\0{start}\0{end}\0{words}")).hex())
    }
}

impl fmt::Display for FindingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// What a person, or a model judge, says that a finding is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "kebab-case")]
pub enum Ruling {
    /// It describes the issue with this id.
    Hit {
        issue: String,
    },
    /// It is right and useful, but the key does not have it.
    Valid,
    Noise,
}

/// People's settled rulings.
pub type Rulings = BTreeMap<FindingKey, Ruling>;

/// A finding that wants a person. It does not name its reviewer, so that the person is blind to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wanted {
    pub key: FindingKey,
    pub case: CaseId,
    pub file: Option<String>,
    pub start_line: Option<u32>,
    pub end_line: Option<u32>,
    pub message: String,
    /// The id of the issue that it may or may not describe, if the judge was in doubt.
    pub doubt: Option<String>,
    /// What the judge made of it.
    pub reason: String,
}

#[derive(Debug, Default)]
pub struct Queue {
    /// Each finding once, in the order of the dataset's cases.
    pub findings: Vec<Wanted>,
    /// What could not be read, to be shown as warnings.
    pub problems: Vec<String>,
}

#[derive(Deserialize)]
struct SavedScore {
    verdicts: Vec<SavedVerdict>,
}

#[derive(Deserialize)]
struct SavedVerdict {
    verdict: Outcome,
    #[serde(flatten)]
    finding: Wanted,
}

/// The unmatched and doubtful findings in `files`: findings in any format, or `score --json` results.
pub fn wanted(dataset: &Dataset, files: &[PathBuf]) -> Result<Queue> {
    let (mut queue, mut unscored) = (Queue::default(), Vec::new());
    for file in files {
        // A pipe can be read only once, and a folder holds findings.
        let text = file.is_file().then(|| text_file::read(file).ok()).flatten();
        match text.and_then(|text| serde_json::from_str::<SavedScore>(&text).ok()) {
            Some(saved) => queue.findings.extend(saved.open_findings()),
            None => unscored.push(file.clone()),
        }
    }
    if !unscored.is_empty() {
        let key = Key::of(dataset)?;
        let found = super::read_findings(&key, &unscored)?;
        let score = super::score(&key, &found, &Judges::default())?;
        let saved: SavedScore = serde_json::from_slice(&serde_json::to_vec(&score)?)?;
        queue.findings.extend(saved.open_findings());
        queue.problems = score.warnings;
    }
    let order: HashMap<&CaseId, usize> = dataset.cases.iter().map(|it| &it.id).zip(0..).collect();
    let foreign = queue.findings.extract_if(.., |it| !order.contains_key(&it.case)).count();
    if foreign > 0 {
        queue
            .problems
            .push(format!("findings left out, as the dataset lacks their cases: {foreign}"));
    }
    let mut seen = HashSet::new();
    queue.findings.retain(|it| seen.insert(it.key.clone()));
    // By place, since an order by reviewer would give the reviewer away.
    queue
        .findings
        .sort_by_cached_key(|it| (order[&it.case], it.file.clone(), it.start_line, it.key.clone()));
    Ok(queue)
}

impl SavedScore {
    fn open_findings(self) -> impl Iterator<Item = Wanted> {
        let is_open =
            |it: &SavedVerdict| it.verdict == Outcome::Unmatched || it.finding.doubt.is_some();
        self.verdicts.into_iter().filter(is_open).map(|it| it.finding)
    }
}
