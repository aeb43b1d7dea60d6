//! The reply cache: a file for each request, named by its id.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::wire::Reply;
use crate::support::cache;
use crate::support::error::problem;

pub struct Store(PathBuf);

impl Store {
    pub fn open(folder: Option<&Path>) -> Result<Self> {
        let Some(folder) = folder else {
            let entry = cache::entry("replies", "reply", "", "json")?;
            return Ok(Self(entry.with_file_name("")));
        };
        fs::create_dir_all(folder).map_err(|error| {
            let hint = "give --model-cache a folder that you can write to";
            problem(format!("cannot create {}: {error}", folder.display()), hint)
        })?;
        Ok(Self(folder.to_owned()))
    }

    /// A damaged entry counts as none.
    pub fn get(&self, id: &str) -> Option<Reply> {
        serde_json::from_slice(&fs::read(self.path(id)).ok()?).ok()
    }

    pub fn put(&self, id: &str, reply: &Reply) -> Result<()> {
        replace(&self.path(id), &serde_json::to_vec(reply)?)
    }

    fn path(&self, id: &str) -> PathBuf {
        self.0.join(format!("{id}.json"))
    }
}

/// Writes a file whole or not at all.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let write = || {
        let mut file = tempfile::NamedTempFile::new_in(path.with_file_name("."))?;
        file.write_all(content)?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| {
        let hint = "check that the folder exists and that you can write to it";
        problem(format!("cannot write {}: {}", path.display(), error.kind()), hint)
    })
}
