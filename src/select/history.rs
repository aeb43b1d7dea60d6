//! The first-parent history. What each commit says and changes is read on demand, and kept.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;

use anyhow::Result;

use super::intent::{Intent, Mention};
use crate::git::{Commit, FileDelta, LineDiff, ObjectId, Repo};
use crate::source::{MergedPr, mainline};

pub struct History {
    /// Oldest first.
    steps: Vec<Step>,
    positions: HashMap<ObjectId, usize>,
}

impl History {
    pub fn read(repo: &Repo, tip: ObjectId) -> Result<Self> {
        let steps = mainline(repo, tip).map(|commit| Ok(Step::new(&commit?)));
        let mut steps = steps.collect::<Result<Vec<_>>>()?;
        steps.reverse();
        let positions = steps.iter().enumerate().map(|(at, step)| (step.id, at)).collect();
        Ok(Self { steps, positions })
    }

    /// Oldest first.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn tip_time(&self) -> i64 {
        self.steps.last().map_or(0, |tip| tip.time)
    }

    pub fn step(&self, id: ObjectId) -> Option<&Step> {
        self.positions.get(&id).map(|&at| &self.steps[at])
    }

    /// The steps before and after the one that brought the PR in.
    pub fn around(&self, repo: &Repo, pr: &MergedPr) -> Result<(&[Step], &[Step])> {
        if let Some(&at) = self.positions.get(&pr.merged) {
            return Ok((&self.steps[..at], &self.steps[at + 1..]));
        }
        // A forge also lists PRs that were merged into another branch.
        let (earlier, later) =
            self.steps.split_at(self.steps.partition_point(|step| step.time < pr.merged_time));
        let mut failure = None;
        let landing = later.partition_point(|step| {
            !repo.reaches(step.id, pr.merged).map_err(|error| failure = Some(error)).unwrap_or(true)
        });
        failure.map_or(Ok((earlier, later.get(landing + 1..).unwrap_or(later))), Err)
    }
}

/// A commit, seen as a change to its first parent.
pub struct Step {
    pub id: ObjectId,
    pub base: Option<ObjectId>,
    /// The tip of the branch that it merges.
    head: Option<ObjectId>,
    pub time: i64,
    intent: OnceLock<Intent>,
    diff: OnceLock<Option<Diff>>,
    inner: OnceLock<Box<[Step]>>,
}

impl Step {
    fn new(commit: &Commit) -> Self {
        Self {
            id: commit.id,
            base: commit.parents.first().copied(),
            head: commit.parents.get(1).copied(),
            time: commit.time,
            intent: OnceLock::new(),
            diff: OnceLock::new(),
            inner: OnceLock::new(),
        }
    }

    pub fn intent(&self, repo: &Repo) -> Result<&Intent> {
        once(&self.intent, || {
            let message = repo.commit(self.id)?.map(|commit| commit.message);
            let mut intent = Intent::of(&message.unwrap_or_default());
            // Two commits can share a title, so an id from this history overrules it.
            let mut has_id = false;
            for mention in &intent.undoes {
                if let Mention::Commit(prefix) = mention
                    && let Some(undone) = repo.commit_by_prefix(prefix)?
                {
                    has_id |= repo.reaches(self.id, undone)?;
                }
            }
            intent.undoes.retain(|mention| !(has_id && matches!(mention, Mention::Title { .. })));
            Ok(intent)
        })
    }

    /// `None` for a root commit, and where the clone lacks the trees.
    pub fn diff(&self, repo: &Repo) -> Result<Option<&Diff>> {
        let read = || self.base.map_or(Ok(None), |base| Diff::read(repo, base, self.id));
        Ok(once(&self.diff, read)?.as_ref())
    }

    /// The commits that a merge brings in, oldest first.
    pub fn inner(&self, repo: &Repo) -> Result<&[Step]> {
        let Some((base, head)) = self.base.zip(self.head) else { return Ok(&[]) };
        let read = || Ok(repo.commits_between(base, head)?.iter().rev().map(Step::new).collect());
        Ok(once(&self.inner, read)?)
    }

    /// Names the commit in a funnel line.
    pub fn describe(&self, repo: &Repo) -> Result<String> {
        let commit = repo.commit(self.id)?;
        let subject = commit.as_ref().map_or("", Commit::subject);
        Ok(format!("{:.12} {subject}", self.id.to_string()))
    }
}

/// The files that differ between two commits, sorted by path.
pub struct Diff {
    pub files: Box<[FileDiff]>,
    pub mask: PathMask,
}

impl Diff {
    /// `None` where the clone lacks a commit or a tree.
    pub fn read(repo: &Repo, base: ObjectId, merged: ObjectId) -> Result<Option<Self>> {
        Ok(repo.deltas(base, merged)?.map(|deltas| Self {
            mask: PathMask::of(deltas.iter().flat_map(|delta| [delta.old_path(), &delta.path])),
            files: deltas
                .into_iter()
                .map(|delta| FileDiff { delta, lines: OnceLock::new() })
                .collect(),
        }))
    }

    /// What became of the file that stood at `path`.
    pub fn change_to(&self, path: &str) -> Option<&FileDiff> {
        self.files.iter().find(|file| file.delta.old_path() == path)
    }
}

pub struct FileDiff {
    pub delta: FileDelta,
    lines: OnceLock<Option<LineDiff>>,
}

impl FileDiff {
    /// `None` where the clone lacks a version of the file.
    pub fn lines(&self, repo: &Repo) -> Result<Option<&LineDiff>> {
        let read = || repo.line_diff(self.delta.old_content(), self.delta.new_content());
        Ok(once(&self.lines, read)?.as_ref())
    }
}

/// A Bloom filter of paths. Each PR is held against every later commit, and this settles most.
#[derive(Clone, Copy)]
pub struct PathMask(u64);

impl PathMask {
    pub fn of<'a>(paths: impl Iterator<Item = &'a str>) -> Self {
        Self(paths.fold(0, |mask, path| {
            let mut hasher = DefaultHasher::new();
            path.hash(&mut hasher);
            let hash = hasher.finish();
            mask | 1 << (hash % 64) | 1 << (hash / 64 % 64)
        }))
    }

    pub fn may_hold(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn may_share(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// Threads that race compute the same value, so it does not matter whose is kept.
fn once<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = compute()?;
    Ok(cell.get_or_init(|| value))
}
