//! Finds merged PRs in a clone's first-parent history, with no network.

use std::path::Path;

use anyhow::{Context, Result};
use jiff::Timestamp;

use super::message::Message;
use super::origin::Origin;
use super::{MergedPr, Options, Source};
use crate::dataset::PrInfo;
use crate::git::{Commit, ObjectId, Repo};
use crate::support::terminal;
use crate::support::wording::shell_word;

/// A history passes for rebased if it has fewer PRs than this, and more commits than this for each.
const ENOUGH_PRS: usize = 200;
const COMMITS_FOR_EACH_PR: usize = 5;

pub(super) fn open(path: &Path, options: &Options) -> Result<Source> {
    let repo = Repo::open(path)?;
    let tip = repo.tip()?;
    let root = repo.root()?;
    let location = root.to_str().context("the repository's path is not UTF-8")?.to_owned();
    warn_if_incomplete(&repo, &location)?;
    let prs = merged_prs(&repo, tip, options)?;
    Ok(Source { name: name_of(&root), location, repo, tip, prs, forge: None })
}

fn warn_if_incomplete(repo: &Repo, location: &str) -> Result<()> {
    let word = shell_word(location);
    if repo.is_shallow()? {
        terminal::warn(format!(
            "`{location}` is a shallow clone, so its older PRs are out of sight"
        ));
        terminal::hint(format!("run `git -C {word} fetch --unshallow`"));
    }
    if repo.is_partial()? {
        terminal::warn(format!(
            "`{location}` is a partial clone, so PRs whose files it lacks are left out"
        ));
        terminal::hint(format!(
            "run `git -C {word} fetch --refetch --no-filter`, or clone it without --filter"
        ));
    }
    Ok(())
}

/// The folder's name, made safe for a folder of the dataset.
fn name_of(root: &Path) -> String {
    let mut names = root.iter().rev().map(|name| name.to_string_lossy());
    let name = names.find(|name| !name.starts_with('.')).unwrap_or_default();
    let is_safe = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    let name = name.trim_end_matches(".git").replace(|letter| !is_safe(letter), "-");
    match name.trim_matches(['-', '.']) {
        "" => "repo".to_owned(),
        name => name.to_owned(),
    }
}

/// The PRs that the first-parent history of `tip` names, newest first.
pub fn merged_prs(repo: &Repo, tip: ObjectId, options: &Options) -> Result<Vec<MergedPr>> {
    let origin = repo.origin()?.as_deref().and_then(Origin::parse);
    let (mut prs, mut commits) = (Vec::new(), 0);
    for commit in repo.first_parents(tip) {
        if options.max_prs.is_some_and(|most| prs.len() >= most) {
            break;
        }
        let commit = commit?;
        // Dates need not fall along the history, so an old one does not end the walk.
        if commit.parents.is_empty() || options.since.is_some_and(|since| commit.time < since) {
            continue;
        }
        commits += 1;
        let message = Message::parse(&commit.message);
        if options.commits || message.number.is_some() {
            prs.push(merged_pr(repo, &commit, message, origin.as_ref())?);
        }
    }
    if prs.len() < ENOUGH_PRS && prs.len() * COMMITS_FOR_EACH_PR < commits {
        terminal::warn(format!(
            "few PRs found: {} among {commits} first-parent commits",
            prs.len()
        ));
        terminal::hint("if this history is rebased, pass --commits to treat each commit as a PR");
    }
    Ok(prs)
}

fn merged_pr(
    repo: &Repo,
    commit: &Commit,
    message: Message,
    origin: Option<&Origin>,
) -> Result<MergedPr> {
    // A merge's author is whoever pressed the button, and the branch's last commit may be a
    // formatter's. Its first commit tells whose work it is.
    let first = match commit.parents[..] {
        [base, head, ..] => repo.commits_between(base, head)?.pop(),
        _ => None,
    };
    let first = first.as_ref().unwrap_or(commit);
    let Message { number, forge, mut title, body, .. } = message;
    if title.is_empty() {
        title = first.subject().to_owned();
    }
    let url = origin.zip(number).and_then(|(origin, number)| origin.pr_url(forge, number));
    let merged_at = Timestamp::from_second(commit.time).unwrap_or_default().to_string();
    let base = commit.parents[0];
    Ok(MergedPr {
        info: PrInfo { number, url, title, body, merged_at },
        author: first.author.clone(),
        by_app: false,
        merged_time: commit.time,
        base: repo.has(base)?.then_some(base),
        merged: commit.id,
    })
}
