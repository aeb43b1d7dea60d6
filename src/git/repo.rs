//! Reads objects from a repository, and never writes to it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use git2::{ErrorCode, OdbLookupFlags, Oid, Repository};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(super) Oid);

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for ObjectId {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        anyhow::ensure!(text.len() == 40, "`{text}` is not a full commit id");
        Ok(Self(text.parse()?))
    }
}

/// A regular file of a commit.
#[derive(Clone, Debug)]
pub struct TreeFile {
    pub path: String,
    pub blob: ObjectId,
}

/// A repository that threads can share. libgit2's handles cannot be, so it keeps a pool of them.
pub struct Repo {
    git_dir: PathBuf,
    idle: Mutex<Vec<Repository>>,
}

impl Repo {
    pub fn open(path: &Path) -> Result<Self> {
        let git = super::open::repository(path)?;
        Ok(Self { git_dir: git.path().to_owned(), idle: Mutex::new(vec![git]) })
    }

    /// The work tree's root, or the folder of a bare repository.
    pub fn root(&self) -> Result<PathBuf> {
        self.with(|git| {
            // Without a config file, libgit2 takes a bare repository for its parent folder's.
            let work_tree = git.workdir().filter(|folder| folder.join(".git").exists());
            Ok(work_tree.unwrap_or(git.path()).canonicalize()?)
        })
    }

    /// The URL of `origin` as configured, so it may hold credentials.
    pub fn origin(&self) -> Result<Option<String>> {
        self.with(|git| Ok(git.config()?.get_string("remote.origin.url").ok()))
    }

    /// The URL of every remote as configured, so they may hold credentials.
    pub fn remotes(&self) -> Result<Vec<String>> {
        self.with(|git| {
            let mut urls = Vec::new();
            let config = git.config()?;
            let entries = config.entries(Some(r"^remote\..*\.(push)?url$"))?;
            entries
                .for_each(|entry| urls.push(String::from_utf8_lossy(entry.value_bytes()).into()))?;
            Ok(urls)
        })
    }

    pub fn is_shallow(&self) -> Result<bool> {
        // libgit2 looks in a linked work tree's own folder.
        self.with(|git| Ok(git.commondir().join("shallow").metadata().is_ok_and(|it| it.len() > 0)))
    }

    /// Whether it was cloned with `--filter`. libgit2 never fetches what the filter left out.
    pub fn is_partial(&self) -> Result<bool> {
        self.with(|git| {
            Ok(git.config()?.entries(Some(r"\.partialclone(filter)?$"))?.next().is_some())
        })
    }

    pub(super) fn with<T>(&self, work: impl FnOnce(&Repository) -> Result<T>) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let pooled = idle().pop();
        let git = pooled
            .map_or_else(|| super::open::without_index(Repository::open(&self.git_dir)?), Ok)?;
        let result = work(&git);
        idle().push(git);
        result
    }

    pub fn tip(&self) -> Result<ObjectId> {
        self.with(|git| super::open::tip(git).map(ObjectId))
    }

    pub fn branch(&self, name: &str) -> Result<ObjectId> {
        self.with(|git| super::open::branch(git, name).map(ObjectId))
    }

    /// `None` where a partial clone lacks the blob.
    pub fn blob(&self, id: ObjectId) -> Result<Option<Vec<u8>>> {
        self.with(|git| Ok(found(git.find_blob(id.0))?.map(|blob| blob.content().to_vec())))
    }

    /// Whether the clone holds this object, of any kind.
    pub fn has(&self, id: ObjectId) -> Result<bool> {
        self.with(|git| Ok(git.odb()?.exists_ext(id.0, OdbLookupFlags::NO_REFRESH)))
    }

    /// `None` where the blob is missing or is not UTF-8.
    pub fn text(&self, id: ObjectId) -> Result<Option<String>> {
        Ok(self.blob(id)?.and_then(|bytes| String::from_utf8(bytes).ok()))
    }

    /// The regular files that lie directly in `folder`, which is empty or ends in a slash.
    pub fn files_in(&self, commit: ObjectId, folder: &str) -> Result<Vec<TreeFile>> {
        self.with(|git| {
            let mut tree = git.find_commit(commit.0)?.tree()?;
            for name in folder.split_terminator('/') {
                let inner = tree.get_name(name).and_then(|entry| git.find_tree(entry.id()).ok());
                let Some(inner) = inner else { return Ok(Vec::new()) };
                tree = inner;
            }
            let regular = tree.iter().filter(|it| matches!(it.filemode(), 0o100644 | 0o100755));
            let file = |entry: git2::TreeEntry<'_>| {
                Some(TreeFile {
                    path: format!("{folder}{}", entry.name().ok()?),
                    blob: ObjectId(entry.id()),
                })
            };
            Ok(regular.filter_map(file).collect())
        })
    }

    /// The commit's regular files with UTF-8 paths, sorted by path.
    pub fn files(&self, commit: ObjectId) -> Result<Vec<TreeFile>> {
        self.with(|git| {
            let mut files = Vec::new();
            let mut folders = vec![(String::new(), git.find_commit(commit.0)?.tree_id())];
            while let Some((folder, tree)) = folders.pop() {
                for entry in &git.find_tree(tree)? {
                    let Ok(name) = entry.name() else { continue };
                    match entry.filemode() {
                        0o040000 => folders.push((format!("{folder}{name}/"), entry.id())),
                        0o100644 | 0o100755 => files.push(TreeFile {
                            path: format!("{folder}{name}"),
                            blob: ObjectId(entry.id()),
                        }),
                        _ => {}
                    }
                }
            }
            files.sort_by(|a, b| a.path.cmp(&b.path));
            Ok(files)
        })
    }
}

/// Turns "not found", which is ordinary in a shallow or partial clone, into `None`.
pub(super) fn found<T>(result: Result<T, git2::Error>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
        Err(error) => Err(error.into()),
    }
}
