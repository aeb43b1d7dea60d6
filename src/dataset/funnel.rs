//! A line of `funnel.jsonl`: what became of one PR.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::vocabulary;
use crate::support::terminal;

vocabulary! {
    /// `kept`, or the first reason in this order that applies.
    Outcome {
        TooRecent, MissingObjects, TooSmall, TooLarge, Bot, IsRevert, Reverted,
        FollowUpFix, NoSource, ViolatesRule, NoSite, Kept,
    }
}

vocabulary! {
    /// What became of a review comment: `kept`, or the first reason in this order that applies.
    CommentOutcome {
        Bot, Reply, ByAuthor, Praise, Question, NoFault, CommitGone, NotOnNewCode,
        NotActedOn, NoRepair, Duplicate, OtherCommit, Kept,
    }
}

pub type CommentTally = BTreeMap<CommentOutcome, usize>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct FunnelLine {
    pub repo: String,
    /// Null for a commit that names no PR.
    pub number: Option<u64>,
    pub merged_sha: String,
    pub outcome: Outcome,
    /// The commit, rule or file behind the outcome.
    pub detail: String,
    /// With `--review-comments`, how many of the PR's inline comments had each outcome.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub comments: CommentTally,
}

pub fn count_outcomes(lines: &[FunnelLine]) -> BTreeMap<Outcome, usize> {
    let mut counts = BTreeMap::new();
    for line in lines {
        *counts.entry(line.outcome).or_default() += 1;
    }
    counts
}

/// Why a PR left the funnel.
#[derive(Clone, Debug, PartialEq)]
pub struct Rejection {
    pub outcome: Outcome,
    pub detail: String,
}

impl Rejection {
    pub fn new(outcome: Outcome, detail: impl Into<String>) -> Self {
        Self { outcome, detail: detail.into() }
    }
}

/// `#412`, or the start of the commit's id where it names no PR.
pub fn pr_name(number: Option<u64>, merged_sha: &str) -> String {
    number.map_or_else(|| terminal::plain(&format!("{merged_sha:.7}")), |n| format!("#{n}"))
}
