//! Finds a repository and its merged PRs.

pub mod demo;
mod listing;
pub mod local;
mod mainline;
pub mod message;
mod origin;
mod recorded;
mod remote;

use std::path::Path;

use anyhow::Result;

pub use self::mainline::mainline;
pub use self::recorded::{given_place, open_for, recorded_place, upstream};
pub use self::remote::Forge;
use crate::dataset::PrInfo;
use crate::forge::{Host, Slug};
use crate::git::{ObjectId, Repo};
use crate::support::error::problem;
use crate::support::terminal;

/// A repository on disk, with its merged PRs from newest to oldest.
pub struct Source {
    /// Short, and safe as a folder name.
    pub name: String,
    /// What opens it again: an absolute path, a URL without credentials, or `owner/name`.
    pub location: String,
    pub repo: Repo,
    pub tip: ObjectId,
    pub prs: Vec<MergedPr>,
    /// Present if the PRs came from a forge's API.
    pub forge: Option<Forge>,
}

#[derive(Clone, Debug)]
pub struct MergedPr {
    pub info: PrInfo,
    /// A login or `Name <email>`; empty for a deleted account.
    pub author: String,
    /// The forge says that the author is an app.
    pub by_app: bool,
    /// Seconds since the epoch.
    pub merged_time: i64,
    /// The PR's change is `base..merged`. `None` where the clone lacks the commits to tell.
    pub base: Option<ObjectId>,
    pub merged: ObjectId,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Treat each first-parent commit as a PR.
    pub commits: bool,
    /// The branch into which PRs are merged, if it is not the one at `HEAD`.
    pub branch: Option<String>,
    /// The REST root of a forge other than github.com.
    pub api_url: Option<String>,
    /// Consider only this many of the newest PRs.
    pub max_prs: Option<usize>,
    /// Consider only PRs merged at or after this time, in seconds since the epoch.
    pub since: Option<i64>,
}

/// Opens a local path, a git URL or `owner/name`. A path that exists wins.
pub fn open(spec: &str, options: &Options) -> Result<Source> {
    if is_remote(spec) {
        remote::open(spec, options)
    } else {
        if let Some((root, inside)) = subfolder(spec) {
            terminal::note(format!("{inside} is a folder of {root}, which is read as a whole"));
        }
        local::open(Path::new(spec), options)
    }
}

/// Opens the repository that a dataset records as `location`.
pub fn reopen(location: &str) -> Result<Repo> {
    if is_remote(location) {
        return remote::reopen(location);
    }
    let path = Path::new(location);
    // An emptied folder must not stand in for the repository that happens to be around it.
    match Repo::open(path) {
        Ok(repo) if repo.root()? == path.canonicalize()? => Ok(repo),
        Err(error) if path.exists() => Err(error),
        _ => Err(problem(
            format!("the dataset's source is no longer at `{location}`"),
            "put the clone back, or set its `location` in dataset.json to the new absolute path",
        )),
    }
}

/// The repository's root and the path from there, if `spec` is a folder inside a work tree.
pub fn subfolder(spec: &str) -> Option<(String, String)> {
    let path = Path::new(spec).canonicalize().ok()?;
    let root = Repo::open(&path).ok()?.root().ok().filter(|root| root.join(".git").exists())?;
    let inside = path.strip_prefix(&root).ok().filter(|it| !it.starts_with(".git"))?.to_str()?;
    Some((root.to_str()?.to_owned(), inside.to_owned())).filter(|_| !inside.is_empty())
}

/// The repository on `host` that a git URL, a page's URL or a dataset's `location` names.
pub fn slug_on(host: &Host, place: &str) -> Option<Slug> {
    host.slug_in(&remote::located(place).ok()?.parsed)
}

fn is_remote(spec: &str) -> bool {
    let path = Path::new(spec);
    let is_path = path.exists() || path.is_absolute() || spec.starts_with(['.', '~']);
    !is_path && (spec.contains(':') || Slug::parse(spec).is_some())
}
