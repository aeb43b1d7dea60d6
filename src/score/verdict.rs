//! What became of a finding.

use serde::Serialize;

use super::queue::FindingKey;
use crate::dataset::{IssueKind, vocabulary};
use crate::review::Finding;

vocabulary! {
    Outcome { Hit, Duplicate, Valid, Noise, Unmatched }
}

vocabulary! {
    /// Each overrides the one before it.
    Judge { Offline, Model, Person }
}

#[derive(Debug, Serialize)]
pub struct Verdict<'a> {
    #[serde(flatten)]
    pub finding: &'a Finding,
    pub key: FindingKey,
    #[serde(rename = "verdict")]
    pub outcome: Outcome,
    /// The issue that it hits or repeats, from 0 among the case's issues.
    pub issue_index: Option<usize>,
    pub issue_id: Option<&'a str>,
    pub issue_kind: Option<IssueKind>,
    pub judge: Judge,
    pub reason: String,
    /// The id of an issue about which the offline judge was unsure.
    pub doubt: Option<&'a str>,
    /// The case's index in the key.
    #[serde(skip)]
    pub case_index: usize,
}

impl Verdict<'_> {
    /// Whether it counts for or against this kind's figures. `None` stands for both kinds.
    pub fn bears_on(&self, kind: Option<IssueKind>) -> bool {
        kind.zip(self.issue_kind).is_none_or(|(kind, own)| kind == own)
    }
}
