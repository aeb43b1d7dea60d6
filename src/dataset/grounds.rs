//! Why a defect that nobody planted is believed, and who found it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Case, CaseKind, Issue, vocabulary};

/// Opens the reason that keeps a candidate out of the key.
pub const ONLY_A_CANDIDATE: &str = "It is only a candidate";

vocabulary! {
    /// What a real defect rests on, the strongest first.
    Grade {
        /// A test fails on the PR as merged, and passes with the repair.
        Proven,
        /// People accepted it in `annotate`.
        Confirmed,
        /// A later commit mended these lines, and its words or its change show this fault.
        Signed,
        /// A model holds it to be real, and nothing else shows that.
        ModelOpinion,
        /// Not in the key: it waits for a test, a model or a person.
        Candidate,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Grounds {
    /// Absent for a planted issue and for a violation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grade: Option<Grade>,
    /// What speaks for it and against it, a sentence each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
    /// The reviewers whose findings brought it up, sorted. Empty unless `pool` added it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub found_by: Vec<String>,
    /// Those findings. Each one counts as a hit on the issue.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<PooledFinding>,
    /// A later change to these lines. It is the fix only if `fixed_by` names it too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub later_change: Option<LaterChange>,
    /// The fault may be older than the PR, or lie in other lines, which no test of its fix rules out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_be_older: bool,
    /// Only for a candidate: the higher, the sooner a person should look at it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<u32>,
}

/// It does not name its reviewer, so that a person can judge it blind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PooledFinding {
    /// As in the verdicts of `score --json`.
    pub key: String,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LaterChange {
    pub commit: String,
    pub title: String,
    /// From the PR to this commit.
    pub days_later: u32,
    /// Its hunks at these lines, as a unified diff of the file as it then stood. Only for reading.
    pub diff: String,
}

impl Case {
    /// Puts a real defect into the key, in place of the candidate with its id, if there is one.
    pub fn admit(&mut self, mut issue: Issue, grade: Grade) -> &mut Issue {
        self.candidates.retain(|candidate| candidate.id != issue.id);
        issue.id = format!("{}-{}", self.id, last_number(&self.issues, "-") + 1);
        (issue.grounds.grade, issue.grounds.priority) = (Some(grade), None);
        issue.grounds.may_be_older = false;
        issue.grounds.reasons.retain(|reason| !reason.starts_with(ONLY_A_CANDIDATE));
        if self.kind == CaseKind::Clean {
            self.kind = CaseKind::Historical;
        }
        self.validation.clean = None;
        let position = self.issues.len();
        self.issues.push(issue);
        &mut self.issues[position]
    }

    /// Keeps a possible defect beside the key.
    pub fn add_candidate(&mut self, mut issue: Issue, priority: u32) {
        issue.id = format!("{}-c{}", self.id, last_number(&self.candidates, "-c") + 1);
        (issue.grounds.grade, issue.grounds.priority) = (Some(Grade::Candidate), Some(priority));
        self.candidates.push(issue);
    }
}

fn last_number(issues: &[Issue], separator: &str) -> u64 {
    let number = |issue: &Issue| issue.id.rsplit(separator).next()?.parse::<u32>().ok();
    issues.iter().filter_map(number).max().unwrap_or(0).into()
}
