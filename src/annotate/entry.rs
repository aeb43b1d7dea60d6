//! A line of an annotator's log.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::item_id::{ItemId, Queue};
use crate::dataset::{CaseId, Family, Issue, Location, Origin, Severity, vocabulary};
use crate::inject::Classes;
use crate::score::queue::{FindingKey, Wanted};

const MAX_NAME_CHARS: usize = 50;

/// A person's name in lower case, so that `Kim` and `kim` never count as two people.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Annotator(String);

impl Annotator {
    pub fn file_name(&self) -> String {
        let stem = self.0.replace(|it: char| !it.is_alphanumeric() && it != '_', "-");
        format!("{stem}.jsonl")
    }
}

impl FromStr for Annotator {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.trim().to_lowercase();
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control)
        {
            return Err(format!("a name has 1 to {MAX_NAME_CHARS} printable characters"));
        }
        Ok(Self(name))
    }
}

impl TryFrom<String> for Annotator {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl fmt::Display for Annotator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Random, so that a decision found in two copies of a log counts once.
    pub id: String,
    /// Milliseconds since 1970, and later than every entry that its writer could see.
    pub at: u64,
    pub annotator: Annotator,
    #[serde(flatten)]
    pub action: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<About>,
}

/// What a decision needs in order to be understood, and the dataset does not or may not hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum About {
    Finding(Box<Finding>),
    /// The pooled findings for each of which the decision counts.
    Group(Vec<FindingKey>),
}

/// A reviewer's finding, without its reviewer or a judge's view of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub key: FindingKey,
    pub case: CaseId,
    pub file: Option<String>,
    pub start_line: Option<u32>,
    pub end_line: Option<u32>,
    pub message: String,
}

impl From<Wanted> for Finding {
    fn from(Wanted { key, case, file, start_line, end_line, message, .. }: Wanted) -> Self {
        Self { key, case, file, start_line, end_line, message }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Action {
    Vote(Vote),
    /// The last word on a disagreement.
    Settle(Vote),
    /// Raises an issue that was already in the PR, and accepts it.
    Add(Addition),
    /// Takes back an entry of the same annotator.
    Undo {
        entry: String,
    },
}

vocabulary! {
    Verdict { Accept, Reject, Unsure }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vote {
    pub subject: ItemId,
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// An issue is accepted with these corrections.
    #[serde(default, skip_serializing_if = "Changes::is_empty")]
    pub changes: Changes,
    /// A finding or a candidate is accepted as a description of this issue.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same_as: Option<ItemId>,
}

impl Vote {
    pub fn new(subject: ItemId, verdict: Verdict) -> Self {
        Self { subject, verdict, reason: String::new(), changes: Changes::default(), same_as: None }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// These, and the other's for the fields that these leave alone.
    pub fn or(self, other: Self) -> Self {
        Self {
            title: self.title.or(other.title),
            description: self.description.or(other.description),
            severity: self.severity.or(other.severity),
            place: self.place.or(other.place),
        }
    }

    /// Both people's corrections; `None` if they give one field different values.
    pub fn with(self, other: &Self) -> Option<Self> {
        let theirs_first = other.clone().or(self.clone());
        Some(self.or(other.clone())).filter(|ours_first| *ours_first == theirs_first)
    }

    /// The fields for which all who give a value give the same one.
    pub fn undisputed(all: &[&Self]) -> Self {
        fn sole<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
            values.next().filter(|first| values.all(|value| value == *first))
        }
        Self {
            title: sole(all.iter().filter_map(|it| it.title.clone())),
            description: sole(all.iter().filter_map(|it| it.description.clone())),
            severity: sole(all.iter().filter_map(|it| it.severity)),
            place: sole(all.iter().filter_map(|it| it.place.clone())),
        }
    }
}

/// Lines on the reviewed side. The snippet finds them again if the case is revised around them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    #[serde(flatten)]
    pub at: Location,
    #[serde(default)]
    pub snippet: String,
}

impl Place {
    pub fn of(issue: &Issue) -> Option<Self> {
        let at = Location::new(&issue.file_path, issue.lines()?);
        Some(Self { at, snippet: issue.problematic_code_snippet.clone()? })
    }

    pub fn put_on(self, issue: &mut Issue) {
        (issue.start_line, issue.end_line) = (Some(self.at.start_line), Some(self.at.end_line));
        (issue.file_path, issue.problematic_code_snippet) = (self.at.file_path, Some(self.snippet));
    }
}

/// A real issue that the key lacks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Addition {
    pub case: CaseId,
    pub place: Place,
    pub title: String,
    pub description: String,
    pub family: Family,
    pub severity: Severity,
    /// The reviewer's finding that it was made from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<FindingKey>,
    /// Where its author reworded the finding. If another had added it, this corrects their text.
    #[serde(default, skip_serializing_if = "Changes::is_empty")]
    pub changes: Changes,
    /// It takes the place of its author's earlier wording.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub replaces: bool,
}

impl Addition {
    pub fn subject(&self) -> ItemId {
        match &self.finding {
            Some(key) => Self::subject_for(key),
            None => {
                let content = json!([self.case, self.place, self.title, self.description]);
                ItemId::hashed(Queue::Issue, &content)
            }
        }
    }

    /// People who add the same finding add one issue.
    pub fn subject_for(finding: &FindingKey) -> ItemId {
        ItemId::hashed(Queue::Issue, &json!(finding))
    }

    /// As an issue that has no id yet.
    pub fn issue(&self) -> Issue {
        let (family, severity) = (self.family, Some(self.severity));
        let classes = Classes { family, category: None, impact: None, severity };
        let (title, description) = (self.title.clone(), self.description.clone());
        Issue {
            start_line: Some(self.place.at.start_line),
            end_line: Some(self.place.at.end_line),
            problematic_code_snippet: Some(self.place.snippet.clone()),
            ..Issue::new(
                classes.label(Origin::Natural, None, title, description),
                &self.place.at.file_path,
            )
        }
    }
}
