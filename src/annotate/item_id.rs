//! What a decision is about. A subject is a hash of content, so changed content asks again.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::dataset::{Case, Issue, Suspect, vocabulary};
use crate::score::queue::FindingKey;
use crate::support::seed::Seed;

vocabulary! {
    Queue { Issue, Clean, Rule, Finding }
}

/// A queue's name, a colon and a hash.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemId(pub String);

impl ItemId {
    pub fn hashed(queue: Queue, content: &Value) -> Self {
        Self(format!("{queue}:{}", Seed::new(0).with(content.to_string()).hex()))
    }

    /// An issue that `apply` wrote keeps the subject on which people voted, until it changes.
    pub fn of_issue(case: &Case, issue: &Issue) -> Self {
        let digest = digest(case, issue);
        match &issue.validation.record {
            Some(record) if record.digest == digest => Self(record.subject.clone()),
            _ => Self(format!("{}:{digest}", Queue::Issue)),
        }
    }

    pub fn of_suspect(case: &Case, suspect: &Suspect) -> Self {
        Self::hashed(Queue::Issue, &json!([case.id, suspect]))
    }

    /// It holds no line number, since a candidate moves when the case is revised around it.
    pub fn of_candidate(case: &Case, issue: &Issue) -> Self {
        let words = [&issue.file_path, &issue.label.title, &issue.label.description];
        Self::hashed(Queue::Issue, &json!([case.id, words, issue.problematic_code_snippet]))
    }

    pub fn of_clean(case: &Case) -> Self {
        Self::hashed(Queue::Clean, &json!([case.id, case.base_sha, case.merged_sha]))
    }

    pub fn of_finding(key: &FindingKey) -> Self {
        Self(format!("{}:{key}", Queue::Finding))
    }

    pub fn queue(&self) -> Option<Queue> {
        self.0.split_once(':')?.0.parse().ok()
    }

    pub fn finding(&self) -> Option<FindingKey> {
        let (_, key) = self.0.split_once(':').filter(|_| self.queue() == Some(Queue::Finding))?;
        Some(FindingKey(key.to_owned()))
    }
}

/// What a person judges. An edit says where it is, so its lines may move with its neighbours.
pub fn digest(case: &Case, issue: &Issue) -> String {
    let label = &issue.label;
    let place = match &issue.edits().collect::<Vec<_>>()[..] {
        [] => json!(issue.start_line),
        [edit] => json!(edit),
        edits => json!(edits),
    };
    let content = json!([
        [&case.id.0, &case.merged_sha, &issue.file_path, &label.title, &label.description],
        [&issue.problematic_code_snippet, &label.rule_id],
        [label.kind.to_string(), label.severity.to_string()],
        place,
    ]);
    Seed::new(0).with(content.to_string()).hex()
}
