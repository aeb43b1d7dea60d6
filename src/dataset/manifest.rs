//! `dataset.json`: how a dataset was made.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseId, Outcome, Shard, format_version, vocabulary};

pub const MANIFEST: &str = "dataset.json";
pub const CASES: &str = "cases.jsonl";
pub const FUNNEL: &str = "funnel.jsonl";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Manifest {
    /// 2 without the answers, or if a case has withheld tests or an issue that spans files.
    /// Otherwise 1.
    pub format_version: u64,
    /// The version of prsmith that made the cases.
    pub tool_version: String,
    /// The flags that shaped the cases.
    pub settings: serde_json::Map<String, serde_json::Value>,
    /// Present only in one shard of a run, which `merge` joins with the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Present only while some shards of a `verify` run have yet to be joined.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verifying: Option<Verifying>,
    /// Present only in one side of a split.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// A text to search for in training data. It also stands in each line of `cases.jsonl`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub canary: Option<String>,
    /// No case has its issues, or says whether it has any. It can be reviewed, but not scored.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub without_answers: bool,
    /// Without the answers, what ties a run on each case to the dataset that has them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fingerprints: BTreeMap<CaseId, String>,
    pub sources: Vec<SourceInfo>,
    /// How many of the PRs considered had each outcome.
    pub funnel: BTreeMap<Outcome, usize>,
}

vocabulary! {
    Side { Public, HeldBack }
}

/// How far a sharded `verify` has come in this copy of a dataset. Cases are dealt in turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verifying {
    /// A digest of the commands and options.
    pub with: String,
    pub shards: usize,
    /// From 1.
    pub finished: BTreeSet<usize>,
}

impl Manifest {
    pub fn new(settings: serde_json::Map<String, serde_json::Value>) -> Self {
        Self {
            format_version: format_version([]),
            tool_version: env!("CARGO_PKG_VERSION").to_owned(),
            settings,
            shard: None,
            verifying: None,
            side: None,
            canary: None,
            without_answers: false,
            fingerprints: BTreeMap::new(),
            sources: Vec::new(),
            funnel: BTreeMap::new(),
        }
    }

    pub fn is_public_side(&self) -> bool {
        self.side == Some(Side::Public)
    }

    /// `name`, with a number after it if a source already has it.
    pub fn unused_name(&self, name: &str) -> String {
        // Names are folders, and some file systems ignore case.
        let is_taken = |name: &str| self.sources.iter().any(|s| s.name.eq_ignore_ascii_case(name));
        numbered(name, is_taken)
    }
}

/// The first of `name`, `name-2`, `name-3` and so on that is not taken.
pub fn numbered(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut candidate, mut number) = (name.to_owned(), 1);
    while is_taken(&candidate) {
        number += 1;
        candidate = format!("{name}-{number}");
    }
    candidate
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceInfo {
    /// The `repo` of its cases, and its folder under `repos/`.
    pub name: String,
    /// An absolute path, a URL, `owner/name`, or `./` and a path inside the dataset.
    pub location: String,
    /// The URL from which others can clone it, without credentials.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upstream: Option<String>,
    /// The commit on which the rules were measured.
    pub tip: String,
    /// The later commit up to which `generate --update` has read it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub updated_to: Option<String>,
    /// How many merged PRs were found, of which the newest were considered.
    #[serde(default)]
    pub merged_prs: usize,
}

impl SourceInfo {
    /// The newest commit that has been read.
    pub fn newest(&self) -> &str {
        self.updated_to.as_ref().unwrap_or(&self.tip)
    }

    /// The path of one of its files inside the dataset.
    pub fn file(&self, name: &str) -> String {
        format!("repos/{}/{name}", self.name)
    }

    /// The repository's path inside the dataset, if the dataset carries it.
    pub fn bundled(&self) -> Option<&str> {
        self.location.strip_prefix("./")
    }
}
