//! A bare repository with some commits' trees and none of their history, in one pack.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use git2::Oid;

use super::Reviewed;
use super::checkout::{Commit, init, set_branch};
use super::overlay::{Mode, Overlay};
use super::work_tree::NEUTRAL_TIME;
use crate::git::{ObjectId, Repo};

pub struct Bundle {
    overlay: Overlay,
    /// Each with a name, by which the pack finds the versions of one file to store as deltas.
    objects: Vec<(Oid, String)>,
    added: HashSet<Oid>,
    /// The trees of which every file is added.
    complete: HashSet<Oid>,
    /// The commits of which that is true, in the order added.
    whole: Vec<Oid>,
    commits: Vec<Oid>,
}

impl Bundle {
    pub fn of(repo: &Repo) -> Result<Self> {
        let (objects, added, complete, whole, commits) = Default::default();
        Ok(Self { overlay: Overlay::on(repo)?, objects, added, complete, whole, commits })
    }

    /// With every file that the source has of it.
    pub fn add_commit(&mut self, id: ObjectId) -> Result<()> {
        let commit = self.overlay.git.find_commit(id.0).ok().map(|commit| commit.tree_id());
        self.add_tree(commit.with_context(|| format!("it lacks the commit {id}"))?, true, None)?;
        self.add(id.0, b"");
        self.commits.push(id.0);
        self.whole.push(id.0);
        Ok(())
    }

    /// A commit and its parent, with the content of only these files. The source may lack them.
    pub fn add_change(&mut self, id: ObjectId, paths: &[String]) -> Result<()> {
        let parent = self.overlay.git.find_commit(id.0).and_then(|it| it.parent_id(0)).ok();
        for commit in parent.into_iter().chain([id.0]) {
            let Ok(tree) = self.overlay.git.find_commit(commit).map(|it| it.tree_id()) else {
                continue;
            };
            self.add_tree(tree, false, None)?;
            for path in paths {
                let entry = self.overlay.get(tree, path.as_bytes()).ok().flatten();
                if let Some(entry) = entry.filter(|entry| entry.mode.is_regular())
                    && self.overlay.has(entry.id)?
                {
                    self.add(entry.id, path.as_bytes());
                }
            }
            self.add(commit, b"");
            self.commits.push(commit);
        }
        Ok(())
    }

    /// Two new commits: the base, and the PR as it is reviewed. Nothing as it was merged is added.
    pub fn add_reviewed(&mut self, reviewed: &Reviewed) -> Result<[ObjectId; 2]> {
        let [base, head] = reviewed.without_rules;
        self.add_tree(base, true, None)?;
        self.add_tree(head, true, Some(&reviewed.overlay))?;
        let (git, commit) = (&self.overlay.git, Commit { time: NEUTRAL_TIME, message: "Base" });
        let base = commit.write(git, base, None)?;
        let head = Commit { message: "Change", ..commit }.write(git, head, Some(base))?;
        [head, base].into_iter().try_for_each(|id| self.add_commit(ObjectId(id)))?;
        Ok([base, head].map(ObjectId))
    }

    fn add(&mut self, id: Oid, name: &[u8]) {
        if self.added.insert(id) {
            self.objects.push((id, String::from_utf8_lossy(name).replace('\0', "")));
        }
    }

    /// `edited` has the objects that the source lacks because an edit made them.
    fn add_tree(&mut self, root: Oid, with_files: bool, edited: Option<&Overlay>) -> Result<()> {
        let mut ahead = vec![(root, Mode::Folder, Vec::new())];
        while let Some((id, mode, name)) = ahead.pop() {
            let is_done = match mode {
                Mode::Submodule => true,
                Mode::Folder if with_files => !self.complete.insert(id),
                Mode::Folder => self.added.contains(&id),
                _ => !with_files || self.added.contains(&id),
            };
            if is_done || !self.take(id, edited)? {
                continue;
            }
            self.add(id, &name);
            if mode == Mode::Folder {
                let entries = self.overlay.list(id)?.into_iter();
                ahead.extend(entries.map(|(name, entry)| (entry.id, entry.mode, name)));
            }
        }
        Ok(())
    }

    /// Whether the object can be had. A partial clone lacks some.
    fn take(&self, id: Oid, edited: Option<&Overlay>) -> Result<bool> {
        if self.overlay.has(id)? {
            return Ok(true);
        }
        let Some(edited) = edited.filter(|it| it.has(id).unwrap_or(false)) else {
            return Ok(false);
        };
        let from = edited.git.odb()?;
        let object = from.read(id)?;
        self.overlay.git.odb()?.write(object.kind(), object.data())?;
        Ok(true)
    }

    /// Makes `folder` the repository. Given an `earlier` bundle, it holds only the files to add to
    /// that one or to replace in it.
    pub fn write(&self, folder: &Path, earlier: Option<&Repo>) -> Result<()> {
        let is_held = |id| earlier.map_or(Ok(false), |repo| repo.has(ObjectId(id)));
        let mut pack = self.overlay.git.packbuilder()?;
        for (id, name) in &self.objects {
            if !is_held(*id)? {
                pack.insert_object(*id, Some(name))?;
            }
        }
        let git = init(folder, true)?;
        if pack.object_count() > 0 {
            pack.write(&git.path().join("objects/pack"), 0)?;
        }

        let listed = earlier.map(|repo| repo.with(|git| Ok(git.path().join("shallow"))));
        let listed = listed.transpose()?.and_then(|path| fs::read_to_string(path).ok());
        let mut shallow =
            BTreeSet::from_iter(listed.iter().flat_map(|it| it.lines()).map(String::from));
        for &id in &self.commits {
            // libgit2 hides the parents of a commit that is shallow in the source.
            let commit = self.overlay.git.find_commit(id)?;
            let header = String::from_utf8_lossy(commit.raw_header_bytes());
            for parent in header.lines().filter_map(|line| line.strip_prefix("parent ")) {
                let parent = parent.parse()?;
                if !self.added.contains(&parent) && !is_held(parent)? {
                    shallow.insert(id.to_string());
                }
            }
        }
        if !shallow.is_empty() {
            fs::write(git.path().join("shallow"), Vec::from_iter(shallow).join("\n") + "\n")?;
        }
        // Without a ref, `git gc` would take a commit for garbage.
        self.whole.iter().try_for_each(|&id| set_branch(&git, &format!("at-{id}"), id))?;
        self.whole.first().map_or(Ok(()), |&newest| set_branch(&git, "main", newest))
    }
}
