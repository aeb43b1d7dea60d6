//! Finds where each of a forge's PRs lies in the clone.
//!
//! A forge names only the last commit that a PR put on the branch. Its first parent is the base
//! of a merge or a squash, but a rebase or a fast-forward puts several commits there.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use jiff::Timestamp;

use super::mirror::Mirror;
use crate::dataset::PrInfo;
use crate::forge::Pull;
use crate::git::{Commit, ObjectId, Repo};
use crate::source::MergedPr;
use crate::source::message::Message;

/// The commits of one rebase are made within this many seconds of each other.
const REBASE_SECONDS: u64 = 120;

/// The default branch.
pub struct Mainline<'a> {
    repo: &'a Repo,
    name: &'a str,
    tip: ObjectId,
    first_parents: HashSet<ObjectId>,
}

impl<'a> Mainline<'a> {
    pub fn new(repo: &'a Repo, name: &'a str, tip: ObjectId) -> Result<Self> {
        let first_parents = repo.first_parents(tip).map(|commit| Ok(commit?.id));
        Ok(Self { repo, name, tip, first_parents: first_parents.collect::<Result<_>>()? })
    }

    /// Goes by the commit too, since the branch may have had another name at the time.
    pub fn received(&self, pull: &Pull) -> bool {
        pull.base_branch == self.name
            || id(&pull.merge_commit).is_some_and(|id| self.first_parents.contains(&id))
    }

    /// `known` is every merged PR that was read, since a PR's neighbours tell where it starts.
    pub fn place(&self, pulls: &[&Pull], known: &[Pull], mirror: &Mirror) -> Result<Vec<MergedPr>> {
        let mut ends = Ends::new();
        for pull in known.iter().filter(|pull| self.received(pull)) {
            if let Some(end) = id(&pull.merge_commit) {
                ends.entry(end).or_default().push(id(&pull.head));
            }
        }
        let landed: Vec<_> =
            pulls.iter().map(|pull| self.landing(pull, &ends)).collect::<Result<_>>()?;
        let mut lacking = Vec::new();
        for (pull, landing) in pulls.iter().zip(&landed) {
            if matches!(landing, Landing::SquashOrRebase(_)) && self.head(pull)?.is_none() {
                lacking.push(pull.number);
            }
        }
        mirror.fetch_pull_heads(&lacking)?;
        let place = |(pull, landing)| {
            let base = match landing {
                Landing::From(base) => Some(base),
                Landing::Stacked { base, head } => {
                    return Ok(MergedPr { merged: head, ..merged_pr(pull, Some(base))? });
                }
                Landing::SquashOrRebase(last) => self.rewritten_base(pull, &last, &ends)?,
                Landing::Unknown => None,
            };
            merged_pr(pull, base)
        };
        pulls.iter().copied().zip(landed).map(place).collect()
    }

    fn landing(&self, pull: &Pull, ends: &Ends) -> Result<Landing> {
        let Some(end) = id(&pull.merge_commit) else { return Ok(Landing::Unknown) };
        // The cache may still hold a commit that a forced push dropped; a fresh clone would not.
        let Some(last) = self.repo.commit(end)? else { return Ok(Landing::Unknown) };
        if !self.first_parents.contains(&end) && !self.repo.reaches(self.tip, end)? {
            return Ok(Landing::Unknown);
        }
        let head = id(&pull.head);
        let heads = ends.get(&end).map_or(&[][..], Vec::as_slice);
        let is_shared = heads.len() > 1;
        Ok(match last.parents[..] {
            _ if head == Some(end) => self.fast_forward(pull, end, ends)?,
            [trunk, top] if is_shared => self.in_stack(head, heads, trunk, top)?,
            [base, merged] if head == Some(merged) => Landing::From(base),
            // A PR counts as merged when another PR, or an octopus merge, brings its commits in.
            _ if is_shared => Landing::Unknown,
            [base, merged] if !self.continues(merged, head)? => Landing::From(base),
            [base] if ends.contains_key(&base) => Landing::From(base),
            [_] => Landing::SquashOrRebase(last),
            _ => Landing::Unknown,
        })
    }

    /// A stack of PRs gets one merge commit, of `top` into `trunk`. Each PR's own change starts at
    /// the head of the one below it.
    fn in_stack(
        &self,
        head: Option<ObjectId>,
        heads: &[Option<ObjectId>],
        trunk: ObjectId,
        top: ObjectId,
    ) -> Result<Landing> {
        let Some(head) = head.filter(|_| !heads.contains(&None)) else {
            return Ok(Landing::Unknown);
        };
        if !self.continues(top, Some(head))? {
            return Ok(Landing::Unknown);
        }
        let commits = self.repo.commits_between(trunk, head)?;
        let is_other_head = |id: ObjectId| id != head && heads.contains(&Some(id));
        if !commits.iter().any(|commit| is_other_head(commit.id)) {
            let base = self.repo.merge_base(trunk, head)?.filter(|&base| base != head);
            return Ok(base.map_or(Landing::Unknown, |base| Landing::Stacked { base, head }));
        }
        // After a merge into the PR, the range would hold others' work.
        for commit in self.repo.first_parents(head).take(commits.len()) {
            match commit?.parents[..] {
                [base] if is_other_head(base) => return Ok(Landing::Stacked { base, head }),
                [_] => {}
                _ => break,
            }
        }
        Ok(Landing::Unknown)
    }

    /// Whether `merged` is the PR's head with further work on top.
    fn continues(&self, merged: ObjectId, head: Option<ObjectId>) -> Result<bool> {
        head.map_or(Ok(false), |head| Ok(self.repo.has(head)? && self.repo.reaches(merged, head)?))
    }

    /// The branch took the PR's own commits, so only the forge knows where they start.
    fn fast_forward(&self, pull: &Pull, end: ObjectId, ends: &Ends) -> Result<Landing> {
        let Some(base) = id(&pull.compared_with) else { return Ok(Landing::Unknown) };
        let commits = self.repo.commits_between(base, end)?;
        let is_its_own = commits.iter().any(|commit| commit.parents.contains(&base))
            && commits.iter().all(|commit| commit.id == end || !ends.contains_key(&commit.id));
        Ok(if is_its_own { Landing::From(base) } else { Landing::Unknown })
    }

    /// Walks back from `last` over copies of the PR's own commits. A squash has none.
    fn rewritten_base(&self, pull: &Pull, last: &Commit, ends: &Ends) -> Result<Option<ObjectId>> {
        let mut base = last.parents[0];
        let Some(head) = self.head(pull)? else {
            let is_squash = Message::parse(&last.message).number == Some(pull.number);
            return Ok(is_squash.then_some(base));
        };
        let mut originals = self.repo.commits_between(last.id, head)?;
        let mut is_copy = |commit: &Commit| {
            let original = originals.iter().position(|original| {
                original.author == commit.author && original.subject() == commit.subject()
            });
            original.map(|index| originals.swap_remove(index)).is_some()
        };
        if is_copy(last) {
            for commit in self.repo.first_parents(base) {
                let commit = commit?;
                let is_same_rebase = commit.time.abs_diff(last.time) <= REBASE_SECONDS;
                match commit.parents[..] {
                    [parent]
                        if is_same_rebase && !ends.contains_key(&commit.id) && is_copy(&commit) =>
                    {
                        base = parent
                    }
                    _ => break,
                }
            }
        }
        Ok(self.repo.has(base)?.then_some(base))
    }

    fn head(&self, pull: &Pull) -> Result<Option<ObjectId>> {
        let Some(head) = id(&pull.head) else { return Ok(None) };
        // Unlike `has`, this sees packs that were fetched after the clone was opened.
        Ok(self.repo.commit(head)?.map(|head| head.id))
    }
}

/// The heads of the PRs that end at each commit.
type Ends = HashMap<ObjectId, Vec<Option<ObjectId>>>;

enum Landing {
    From(ObjectId),
    /// It shares its merge commit, so its change is `base..head`.
    Stacked {
        base: ObjectId,
        head: ObjectId,
    },
    /// Only the PR's original commits can tell which.
    SquashOrRebase(Commit),
    Unknown,
}

fn id(sha: &Option<String>) -> Option<ObjectId> {
    sha.as_ref()?.parse().ok()
}

fn merged_pr(pull: &Pull, base: Option<ObjectId>) -> Result<MergedPr> {
    Ok(MergedPr {
        info: PrInfo {
            number: Some(pull.number),
            url: pull
                .url
                .clone()
                .filter(|url| url.starts_with("https://") || url.starts_with("http://")),
            title: pull.title.clone(),
            body: pull.body.clone(),
            merged_at: Timestamp::from_second(pull.merged_at)?.to_string(),
        },
        author: pull.author.clone(),
        by_app: pull.by_app,
        merged_time: pull.merged_at,
        base,
        // Old PRs may have no merge commit on record. All zeros is git's own word for none.
        merged: id(&pull.merge_commit).map_or_else(|| "0".repeat(40).parse(), Ok)?,
    })
}
