//! The forge behind a source, kept open to ask how its PRs were reviewed.

use std::collections::HashMap;
use std::fs;

use anyhow::Result;

use super::mirror::Mirror;
use crate::forge::{Client, InlineComment, Repository};
use crate::git::ObjectId;
use crate::support::cache;

pub struct Forge {
    pub(super) client: Client,
    pub(super) repository: Repository,
    pub(super) mirror: Mirror,
    /// The last commit of each PR, as its author pushed it.
    pub(super) heads: HashMap<u64, ObjectId>,
}

impl Forge {
    pub fn head(&self, number: u64) -> Option<ObjectId> {
        self.heads.get(&number).copied()
    }

    /// Those of a merged PR, oldest first. They are kept, so that a rerun asks for none again.
    pub fn comments(&self, number: u64) -> Result<Vec<InlineComment>> {
        let Repository { id, slug, .. } = &self.repository;
        let key = format!("{} {id} {number}", self.mirror.url.identity());
        let path = cache::entry("comments", &self.mirror.url.name(), &key, "json")?;
        // A file that a kill cut short does not parse, and is written again.
        if let Some(kept) = fs::read(&path).ok().and_then(|it| serde_json::from_slice(&it).ok()) {
            return Ok(kept);
        }
        let comments = self.client.inline_comments(slug, number)?;
        fs::write(&path, serde_json::to_vec(&comments)?)?;
        Ok(comments)
    }

    /// Fetches those of a PR's commits that the clone lacks and the forge still has.
    pub fn fetch(&self, number: u64, commits: &[ObjectId]) -> Result<()> {
        self.mirror.fetch_commits(&[number], commits)
    }
}
