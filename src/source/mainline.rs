//! A branch's own line of commits: its first parents, except where a `git pull` turned them round.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::message::Message;
use crate::git::{Commit, ObjectId, Repo};
use crate::support::pattern;

/// A merge of the shared branch into someone's copy of it, or into their work.
static CATCHING_UP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^Merge\ (?: branch\ '[^']+'\ of\ \S+$ | (?:remote-tracking\ )?branch
            \ '(?:[^'/]+/)?(?:main|master|trunk)' | branch\ '[^']+'\ of\ \S+\ into\ )",
    )
});

/// From `tip` to the root. Each commit's first parent is the next one.
///
/// Someone who catches up with the shared branch and pushes the result makes their own commits the
/// first parents. The PRs that had been merged meanwhile are then on the second side.
pub fn mainline(repo: &Repo, tip: ObjectId) -> impl Iterator<Item = Result<Commit>> {
    let mut next = Some(tip);
    std::iter::from_fn(move || {
        let commit = repo.commit(next.take()?).transpose()?.and_then(|it| righted(repo, it));
        next = commit.as_ref().ok().and_then(|commit| commit.parents.first().copied());
        Some(commit)
    })
}

fn righted(repo: &Repo, mut commit: Commit) -> Result<Commit> {
    if let [own, shared] = commit.parents[..]
        && CATCHING_UP.is_match(commit.subject())
        && Message::heading(&commit.message).is_none()
        && prs_between(repo, own, shared)? > prs_between(repo, shared, own)?
    {
        commit.parents.reverse();
    }
    Ok(commit)
}

/// How many commits that `head` has and `base` lacks name a PR.
pub fn prs_between(repo: &Repo, base: ObjectId, head: ObjectId) -> Result<usize> {
    let commits = repo.commits_between(base, head)?;
    Ok(commits.iter().filter(|commit| Message::heading(&commit.message).is_some()).count())
}
