//! `dataset.json`: how a dataset was made.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Outcome, Shard, format_version};

pub const MANIFEST: &str = "dataset.json";
pub const CASES: &str = "cases.jsonl";
pub const FUNNEL: &str = "funnel.jsonl";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Manifest {
    /// 2 if a case has withheld tests or an issue that spans files, and otherwise 1.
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
    pub sources: Vec<SourceInfo>,
    /// How many of the PRs considered had each outcome.
    pub funnel: BTreeMap<Outcome, usize>,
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
            sources: Vec::new(),
            funnel: BTreeMap::new(),
        }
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
    /// The commit on which the rules were measured.
    pub tip: String,
    /// How many merged PRs were found, of which the newest were considered.
    #[serde(default)]
    pub merged_prs: usize,
}

impl SourceInfo {
    /// The path of one of its files inside the dataset.
    pub fn file(&self, name: &str) -> String {
        format!("repos/{}/{name}", self.name)
    }

    /// The repository's path inside the dataset, if the dataset carries it.
    pub fn bundled(&self) -> Option<&str> {
        self.location.strip_prefix("./")
    }
}
