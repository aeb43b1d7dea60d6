//! Which files differ between two commits. Reads trees, and files only to tell renames.

use std::collections::BTreeMap;

use anyhow::Result;
use git2::{Delta, DiffFindOptions, DiffOptions, Oid, Repository, Tree};

use super::repo::found;
use super::{ObjectId, Repo};

const FOLDER: i32 = 0o040000;
const SYMLINK: i32 = 0o120000;
const SUBMODULE: i32 = 0o160000;
/// git's default. It is set so that the user's configuration cannot change an outcome.
const RENAME_LIMIT: usize = 1000;

/// One side of a changed file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    id: Oid,
    mode: i32,
}

impl Version {
    /// The text of a file, or the target of a symlink. A submodule has neither.
    pub fn content(self) -> Option<ObjectId> {
        (self.mode != SUBMODULE).then_some(ObjectId(self.id))
    }

    pub fn regular_blob(self) -> Option<ObjectId> {
        self.content().filter(|_| self.mode != SYMLINK)
    }
}

#[derive(Clone, Debug)]
pub struct FileDelta {
    /// The path after the change, or before it for a deleted file.
    pub path: Box<str>,
    pub renamed_from: Option<Box<str>>,
    pub old: Option<Version>,
    pub new: Option<Version>,
}

impl FileDelta {
    pub fn old_path(&self) -> &str {
        self.renamed_from.as_deref().unwrap_or(&self.path)
    }

    pub fn old_content(&self) -> Option<ObjectId> {
        self.old?.content()
    }

    pub fn new_content(&self) -> Option<ObjectId> {
        self.new?.content()
    }
}

/// The old and the new version of each path.
type Sides = BTreeMap<Vec<u8>, [Option<Version>; 2]>;

impl Repo {
    /// The changed files, sorted by path. `None` where the clone lacks a commit or a tree.
    pub fn deltas(&self, base: ObjectId, merged: ObjectId) -> Result<Option<Vec<FileDelta>>> {
        self.with(|git| found(deltas(git, base.0, merged.0)))
    }
}

fn deltas(git: &Repository, base: Oid, merged: Oid) -> Result<Vec<FileDelta>, git2::Error> {
    let (old, new) = (git.find_commit(base)?.tree()?, git.find_commit(merged)?.tree()?);
    let mut sides = compare(git, old.id(), new.id())?;
    let mut renamed_from = BTreeMap::new();
    for (from, to) in renames(git, &old, &new, &sides)? {
        if let (Some([moved, _]), Some(target)) = (sides.remove(&from), sides.get_mut(&to)) {
            target[0] = moved;
            renamed_from.insert(to, from);
        }
    }
    let text = |path: &[u8]| String::from_utf8_lossy(path).into();
    let delta = |(path, [old, new]): (Vec<u8>, [Option<Version>; 2])| FileDelta {
        path: text(&path),
        renamed_from: renamed_from.get(&path).map(|from| text(from)),
        old,
        new,
    };
    Ok(sides.into_iter().map(delta).collect())
}

/// libgit2's own comparison opens every folder of both commits. This one skips equal folders.
fn compare(git: &Repository, old: Oid, new: Oid) -> Result<Sides, git2::Error> {
    let mut files = Sides::new();
    let mut folders = vec![(Vec::new(), [Some(old), Some(new)])];
    while let Some((folder, ids)) = folders.pop() {
        let [old, new] = ids.map(|id| id.map(|id| git.find_tree(id)).transpose());
        let trees = [old?, new?];
        let mut inner: BTreeMap<Vec<u8>, [Option<Oid>; 2]> = BTreeMap::new();
        for (side, tree) in trees.iter().enumerate() {
            for (index, entry) in tree.iter().flatten().enumerate() {
                let version = Version { id: entry.id(), mode: entry.filemode() };
                let is_same = |other: git2::TreeEntry<'_>| {
                    (other.id(), other.filemode()) == (version.id, version.mode)
                        && other.name_bytes() == entry.name_bytes()
                };
                let is_unchanged = trees[1 - side].as_ref().is_some_and(|other| {
                    other.get(index).is_some_and(is_same)
                        || other.get_name_bytes(entry.name_bytes()).is_some_and(is_same)
                });
                if is_unchanged {
                    continue;
                }
                let mut path = [&folder, entry.name_bytes()].concat();
                if version.mode == FOLDER {
                    path.push(b'/');
                    inner.entry(path).or_default()[side] = Some(version.id);
                } else {
                    files.entry(path).or_default()[side] = Some(version);
                }
            }
        }
        folders.extend(inner);
    }
    Ok(files)
}

type Rename = (Vec<u8>, Vec<u8>);

fn renames(
    git: &Repository,
    old: &Tree<'_>,
    new: &Tree<'_>,
    sides: &Sides,
) -> Result<Vec<Rename>, git2::Error> {
    let lacking = |side: usize| sides.iter().filter(move |(_, versions)| versions[side].is_none());
    if lacking(0).next().is_none() || lacking(1).next().is_none() {
        return Ok(Vec::new());
    }
    let mut options = DiffOptions::new();
    options.disable_pathspec_match(true);
    for (path, _) in lacking(0).chain(lacking(1)) {
        options.pathspec(path.as_slice());
    }
    let mut find = |exact_only: bool| -> Result<_, git2::Error> {
        let mut diff = git.diff_tree_to_tree(Some(old), Some(new), Some(&mut options))?;
        let mut how = DiffFindOptions::new();
        how.renames(true).rename_limit(RENAME_LIMIT).exact_match_only(exact_only);
        diff.find_similar(Some(&mut how))?;
        let renamed = diff.deltas().filter(|delta| delta.status() == Delta::Renamed);
        let path = |file: git2::DiffFile<'_>| file.path_bytes().unwrap_or_default().to_vec();
        Ok(renamed.map(|delta| (path(delta.old_file()), path(delta.new_file()))).collect())
    };
    // Similarity needs the files' text, which a partial clone may lack.
    find(false).or_else(|_| find(true))
}
