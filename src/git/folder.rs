//! One folder of a commit.

use std::path::Path;

use anyhow::Result;

use super::repo::found;
use super::{ObjectId, Repo};

impl Repo {
    /// The id of what the commit has at `path`, which changes with anything under it. `None` if
    /// there is nothing, or the clone lacks the way there.
    pub fn id_at(&self, commit: ObjectId, path: &str) -> Result<Option<ObjectId>> {
        self.with(|git| {
            let entry =
                git.find_commit(commit.0).and_then(|it| it.tree()?.get_path(Path::new(path)));
            Ok(found(entry)?.map(|entry| ObjectId(entry.id())))
        })
    }
}
