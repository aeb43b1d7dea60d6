//! A line of `cases.jsonl`: one PR and its answer key.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    CaseOpinion, CaseValidation, Category, Family, Grounds, Impact, IssueOpinion, IssueValidation,
    Proof, Severity, vocabulary,
};
use crate::edit::{Edit, LineSpan};

/// Opaque and stable: it says nothing about the case's content.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct CaseId(pub String);

impl CaseId {
    /// Where a dataset keeps this case's diff.
    pub fn diff_path(&self) -> String {
        format!("diffs/{self}.diff")
    }
}

impl fmt::Display for CaseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

vocabulary! {
    CaseKind { Injected, Clean, Historical }
}

vocabulary! {
    IssueKind { Bug, Violation }
}

vocabulary! {
    Origin { Operator, Model, Manual, History, Natural }
}

/// The result of one check. For a bug, failed tests mean that the repository's tests catch it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Check {
    Passed,
    Failed,
    Inconclusive,
    #[default]
    NotRun,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Checks {
    pub syntax: Check,
    pub build: Check,
    pub lint: Check,
    pub tests: Check,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Case {
    pub id: CaseId,
    /// The name of one of the dataset's sources.
    pub repo: String,
    pub kind: CaseKind,
    pub pr: PrInfo,
    /// The PR's change is `base_sha..merged_sha`. In a case from review comments, it is the
    /// change as it was reviewed.
    pub base_sha: String,
    pub merged_sha: String,
    /// What the reviewer sees, as a path inside the dataset.
    pub diff: String,
    pub issues: Vec<Issue>,
    /// Possible real defects that wait for a test, a model or a person. They are not in the key.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Issue>,
    /// `git apply` on the reviewed tree restores the PR's tests that were left out of it.
    pub withheld_tests: Option<String>,
    /// What was done to the merged PR to leave them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub withheld_edits: Vec<Edit>,
    /// A digest of the commands and options with which `verify --green` found it green.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub green_with: Option<String>,
    #[serde(flatten)]
    pub opinion: CaseOpinion,
    #[serde(flatten)]
    pub validation: CaseValidation,
}

impl Case {
    /// A clean case, of which nothing more is known yet.
    pub fn new(id: CaseId, repo: &str, pr: PrInfo, base_sha: String, merged_sha: String) -> Self {
        Self {
            diff: id.diff_path(),
            id,
            repo: repo.to_owned(),
            kind: CaseKind::Clean,
            pr,
            base_sha,
            merged_sha,
            issues: Vec::new(),
            candidates: Vec::new(),
            withheld_tests: None,
            withheld_edits: Vec::new(),
            green_with: None,
            opinion: Default::default(),
            validation: Default::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PrInfo {
    /// Null for a commit that names no PR.
    pub number: Option<u64>,
    pub url: Option<String>,
    pub title: String,
    pub body: String,
    /// RFC 3339, in UTC.
    pub merged_at: String,
}

impl PrInfo {
    /// Seconds since the epoch.
    pub fn merged_time(&self) -> Option<i64> {
        self.merged_at.parse().ok().map(jiff::Timestamp::as_second)
    }
}

/// What an issue is, apart from where it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Label {
    pub kind: IssueKind,
    pub origin: Origin,
    pub operator: Option<String>,
    pub rule_id: Option<String>,
    /// The rule's title in AGENTS.md.
    pub rule_name: Option<String>,
    pub family: Family,
    pub category: Category,
    pub impact: Impact,
    pub severity: Severity,
    pub title: String,
    /// What is wrong, what triggers it and what follows.
    pub description: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Issue {
    pub id: String,
    #[serde(flatten)]
    pub label: Label,
    pub file_path: String,
    /// On the reviewed side, from 1, both ends included. Null only for a violation with no line.
    pub start_line: Option<u32>,
    pub end_line: Option<u32>,
    /// Exactly those lines, joined by `\n`, without line ends.
    pub problematic_code_snippet: Option<String>,
    /// Other places where a comment on this issue is right.
    pub also_at: Vec<Location>,
    /// Where the reviewed tree shows what the code should do.
    pub evidence: Vec<Evidence>,
    /// `git apply` on the reviewed tree removes this issue alone. May be null unless it was planted.
    pub fix: Option<String>,
    /// What was done to the merged PR to plant it. Null unless it was planted.
    pub edit: Option<Edit>,
    /// What was done to further files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_edits: Vec<Edit>,
    /// The later commit that revealed a real defect.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixed_by: Option<FixedBy>,
    /// The review comment that pointed out a real defect.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment_url: Option<String>,
    #[serde(flatten)]
    pub grounds: Grounds,
    pub checks: Checks,
    #[serde(flatten)]
    pub proof: Proof,
    #[serde(flatten)]
    pub opinion: IssueOpinion,
    #[serde(flatten)]
    pub validation: IssueValidation,
}

impl Issue {
    /// An issue with no id, lines or results yet.
    pub fn new(label: Label, path: &str) -> Self {
        Self {
            id: String::new(),
            label,
            file_path: path.to_owned(),
            start_line: None,
            end_line: None,
            problematic_code_snippet: None,
            also_at: Vec::new(),
            evidence: Vec::new(),
            fix: None,
            edit: None,
            other_edits: Vec::new(),
            checks: Checks::default(),
            fixed_by: None,
            comment_url: None,
            grounds: Default::default(),
            proof: Default::default(),
            opinion: Default::default(),
            validation: Default::default(),
        }
    }

    pub fn lines(&self) -> Option<LineSpan> {
        Some(LineSpan::new(self.start_line?, self.end_line?))
    }

    /// Whether a test fails with it and passes without it.
    pub fn is_proven(&self) -> bool {
        let Proof { behavioural_oracle, attached_test, hidden_test, .. } = &self.proof;
        behavioural_oracle.is_some() || attached_test.is_some() || hidden_test.is_some()
    }

    pub fn is_validated(&self) -> bool {
        self.validation.record.as_ref().is_some_and(|record| record.votes.validated)
    }

    /// All that was done to plant it.
    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.edit.iter().chain(&self.other_edits)
    }

    /// Whether it was planted by editing any file but the one in which it is reported.
    pub fn spans_files(&self) -> bool {
        self.edits().any(|edit| edit.path() != self.file_path)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FixedBy {
    /// The fix is this commit's change to its first parent.
    pub commit: String,
    /// The test files that it added or changed. `verify` tries them as the issue's oracle.
    #[serde(default)]
    pub test_files: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    pub file_path: String,
    pub start_line: u32,
    pub end_line: u32,
}

impl Location {
    pub fn new(path: &str, lines: LineSpan) -> Self {
        Self { file_path: path.to_owned(), start_line: lines.start, end_line: lines.end }
    }

    pub fn lines(&self) -> LineSpan {
        LineSpan::new(self.start_line, self.end_line)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file_path, self.start_line)?;
        if self.end_line == self.start_line { Ok(()) } else { write!(f, "-{}", self.end_line) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    #[serde(flatten)]
    pub at: Location,
    pub note: String,
}
