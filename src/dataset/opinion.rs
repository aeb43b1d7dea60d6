//! What models contributed to a case. None of it is a person's word.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Family, Location};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct IssueOpinion {
    /// The model that proposed the issue, or that wrote its description.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second_opinion: Option<SecondOpinion>,
}

/// Whether a model that was shown the issue found it real and truly described.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SecondOpinion {
    pub model: String,
    pub agrees: bool,
    pub reason: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CaseOpinion {
    /// Bugs that a model sees in the PR as it was merged. They are not part of the answer key.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<Suspect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Suspect {
    pub model: String,
    pub family: Family,
    pub title: String,
    pub description: String,
    /// Lines at `merged_sha`, which stay true whatever is planted or taken out.
    pub as_merged: Location,
    /// Exactly those lines.
    pub snippet: String,
}
