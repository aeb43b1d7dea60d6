//! Takes Git LFS pointers out of a checkout. A forge refuses a push that lacks their objects.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::Result;
use git2::{ObjectType, Oid, Repository};

use super::checkout::set_branch;

const POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";
/// The largest pointer that Git LFS reads.
const MAX_POINTER_BYTES: usize = 1024;

/// Puts a note in place of each pointer on the branches `main` and `pr`, and returns their paths.
/// The same checkout always gives the same commits.
pub fn replace_lfs_pointers(checkout: &Path) -> Result<BTreeSet<String>> {
    let git = Repository::open(checkout)?;
    let mut rewrite = Rewrite { git: &git, done: HashMap::new(), paths: BTreeSet::new() };
    let mut parents = Vec::new();
    for branch in ["main", "pr"] {
        let old = git.find_reference(&format!("refs/heads/{branch}"))?.peel_to_commit()?;
        let tree = git.find_tree(rewrite.tree(old.tree_id(), "")?)?;
        let new = if rewrite.paths.is_empty() {
            old.id()
        } else {
            let (who, message) = (old.author(), String::from_utf8_lossy(old.message_raw_bytes()));
            git.commit(None, &who, &who, &message, &tree, &Vec::from_iter(&parents))?
        };
        set_branch(&git, branch, new)?;
        parents = vec![git.find_commit(new)?];
    }
    Ok(rewrite.paths)
}

struct Rewrite<'a> {
    git: &'a Repository,
    /// What became of each tree.
    done: HashMap<Oid, Oid>,
    paths: BTreeSet<String>,
}

impl Rewrite<'_> {
    fn tree(&mut self, id: Oid, folder: &str) -> Result<Oid> {
        if let Some(&done) = self.done.get(&id) {
            return Ok(done);
        }
        let git = self.git;
        let tree = git.find_tree(id)?;
        let (mut builder, mut is_changed) = (git.treebuilder(Some(&tree))?, false);
        for entry in &tree {
            let path = format!("{folder}{}", String::from_utf8_lossy(entry.name_bytes()));
            let new = match entry.kind() {
                Some(ObjectType::Tree) => self.tree(entry.id(), &format!("{path}/"))?,
                Some(ObjectType::Blob) => self.blob(entry.id(), path)?,
                _ => entry.id(),
            };
            if new != entry.id() {
                builder.insert(entry.name_bytes(), new, entry.filemode())?;
                is_changed = true;
            }
        }
        let new = if is_changed { builder.write()? } else { id };
        self.done.insert(id, new);
        Ok(new)
    }

    fn blob(&mut self, id: Oid, path: String) -> Result<Oid> {
        let (size, _) = self.git.odb()?.read_header(id)?;
        if size > MAX_POINTER_BYTES || !self.git.find_blob(id)?.content().starts_with(POINTER) {
            return Ok(id);
        }
        self.paths.insert(path);
        // With the id, so that a file that the PR changes still shows as changed.
        Ok(self.git.blob(format!("A large file, kept elsewhere: {id}\n").as_bytes())?)
    }
}
