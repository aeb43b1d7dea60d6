//! A fresh repository that holds one reviewed PR and no trace of where it came from.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use git2::{ObjectType, Oid, Repository, RepositoryInitOptions};
use rayon::prelude::*;

use super::Reviewed;
use super::overlay::{Entry, Listing, Mode};
use super::work_tree::{self, NEUTRAL_TIME};
use crate::support::error::problem;

const MAX_DEPTH: usize = 256;

/// A file that neither branch of a checkout has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LeftOut {
    pub path: String,
    pub reason: &'static str,
    id: Oid,
}

/// What can be checked out of one tree.
#[derive(Default)]
struct Contents {
    /// Every entry, each folder before what it holds.
    entries: Vec<(Vec<u8>, Entry)>,
    left_out: BTreeSet<LeftOut>,
}

impl Reviewed {
    /// Fills the empty `folder`: `main`, and `pr` as one commit on it, checked out.
    pub fn check_out(&self, folder: &Path, message: &str) -> Result<Vec<LeftOut>> {
        let (mut main, mut pr) = (Contents::default(), Contents::default());
        let roots = [self.keep(self.main, b"", &mut main)?, self.keep(self.pr, b"", &mut pr)?];
        if let Some(touched) = main.left_out.symmetric_difference(&pr.left_out).next() {
            return Err(problem(
                format!("the PR changes {}, but {}", touched.path, touched.reason),
                "give --source a complete clone of the repository, or leave this case out",
            ));
        }

        let git = init(folder, false)?;
        let entries = main.entries.iter().chain(&pr.entries).map(|(_, entry)| entry);
        let objects = entries.filter(|entry| entry.mode != Mode::Submodule).map(|entry| entry.id);
        self.copy(objects.chain(roots).collect(), &git)?;

        let commit = Commit { time: NEUTRAL_TIME, message: "Base" };
        let base = commit.write(&git, roots[0], None)?;
        let head = Commit { message, ..commit }.write(&git, roots[1], Some(base))?;
        set_branch(&git, "main", base)?;
        set_branch(&git, "pr", head)?;
        fs::write(git.path().join("HEAD"), "ref: refs/heads/pr\n")?;
        work_tree::write(&git, &self.overlay.git.odb()?, folder, &pr.entries)?;
        Ok(pr.left_out.into_iter().collect())
    }

    /// The tree without the entries that are missing or would be unsafe on disk.
    fn keep(&self, tree: Oid, folder: &[u8], contents: &mut Contents) -> Result<Oid> {
        let depth = memchr::memchr_iter(b'/', folder).count();
        ensure!(depth < MAX_DEPTH, "the repository nests more than {MAX_DEPTH} folders");
        let mut kept = Listing::new();
        for (name, mut entry) in self.overlay.list(tree)? {
            let path = [folder, &name].concat();
            if let Some(reason) = self.obstacle(&name, entry)? {
                let path = String::from_utf8_lossy(&path).into_owned();
                contents.left_out.insert(LeftOut { path, reason, id: entry.id });
                continue;
            }
            let place = contents.entries.len();
            if entry.mode == Mode::Folder {
                let inner = self.keep(entry.id, &[&path[..], b"/"].concat(), contents)?;
                let Some(inner) = self.overlay.folder(inner)? else { continue };
                entry = inner;
            }
            contents.entries.insert(place, (path, entry));
            kept.insert(name, entry);
        }
        self.overlay.write_tree(&kept)
    }

    fn obstacle(&self, name: &[u8], entry: Entry) -> Result<Option<&'static str>> {
        Ok(if !work_tree::is_safe_name(name, entry.mode) {
            Some("its name is not safe to write")
        } else if entry.mode != Mode::Submodule && !self.overlay.has(entry.id)? {
            Some("the source lacks it")
        } else {
            None
        })
    }

    fn copy(&self, objects: HashSet<Oid>, to: &Repository) -> Result<()> {
        let (from, to) = (self.overlay.git.odb()?, to.path());
        // In the order of their ids, so that the order on disk does not single out edited files.
        let objects = Vec::from_iter(BTreeSet::from_iter(objects));
        objects.par_chunks(256).try_for_each(|chunk| {
            // libgit2 writes one object at a time through any one handle.
            let git = Repository::open(to)?;
            let to = git.odb()?;
            for &id in chunk {
                let object = from.read(id)?;
                to.write(object.kind(), object.data())?;
            }
            Ok(())
        })
    }
}

/// A repository with no hooks or other templates, and no branch yet.
pub(super) fn init(folder: &Path, bare: bool) -> Result<Repository> {
    let mut options = RepositoryInitOptions::new();
    options.bare(bare).external_template(false).initial_head("main");
    Ok(Repository::init_opts(folder, &options)?)
}

/// Written as a plain file, which leaves no reflog whatever the user's settings say.
pub(super) fn set_branch(git: &Repository, name: &str, commit: Oid) -> Result<()> {
    Ok(fs::write(git.path().join("refs/heads").join(name), format!("{commit}\n"))?)
}

#[derive(Clone, Copy)]
pub(super) struct Commit<'a> {
    pub time: u64,
    pub message: &'a str,
}

impl Commit<'_> {
    pub fn write(self, git: &Repository, tree: Oid, parent: Option<Oid>) -> Result<Oid> {
        let Self { time, message } = self;
        let parent = parent.map(|parent| format!("parent {parent}\n")).unwrap_or_default();
        let who = format!("Contributor <contributor@example.invalid> {time} +0000");
        let text = format!("tree {tree}\n{parent}author {who}\ncommitter {who}\n\n{message}\n");
        Ok(git.odb()?.write(ObjectType::Commit, text.as_bytes())?)
    }
}
