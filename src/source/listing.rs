//! Finds merged PRs by what the commits of a branch say.

use std::collections::HashMap;

use anyhow::Result;
use jiff::Timestamp;

use super::mainline::{mainline, prs_between};
use super::message::{Forge, Message};
use super::origin::Origin;
use super::{MergedPr, Options};
use crate::dataset::PrInfo;
use crate::git::{Commit, ObjectId, Repo};
use crate::support::terminal;

/// A history passes for rebased if it has fewer PRs than this, and more commits than this for each.
const ENOUGH_PRS: usize = 200;
const COMMITS_FOR_EACH_PR: usize = 5;
/// Further apart, one number means two PRs: the project has moved, or has taken in another.
const SAME_NUMBER_SECONDS: u64 = 90 * 86_400;

/// Commits in a row that landed together: those that name one PR, or else a single one.
struct Run {
    number: Option<u64>,
    newest: ObjectId,
    oldest: ObjectId,
    time: i64,
    /// The two sides, if it is a merge.
    merges: Option<(ObjectId, ObjectId)>,
    /// Other commits stand between it and more with the same number, so no diff is the whole PR.
    is_scattered: bool,
}

/// The PRs that the history of `tip` names, newest first.
pub fn merged_prs(repo: &Repo, tip: ObjectId, options: &Options) -> Result<Vec<MergedPr>> {
    let origin = repo.origin()?.as_deref().and_then(Origin::parse);
    let (mut prs, mut commits, mut scattered, mut elsewhere) = (Vec::new(), 0, Vec::new(), 0);
    // Dates need not fall along the history, so an old one does not end the walk.
    let is_recent = |run: &&Run| options.since.is_none_or(|since| run.time >= since);
    for run in runs(repo, tip, origin.as_ref(), options)?.iter().filter(is_recent) {
        if options.max_prs.is_some_and(|most| prs.len() >= most) {
            break;
        }
        commits += 1;
        if run.is_scattered {
            scattered.extend(run.number);
        } else if options.commits || run.number.is_some() {
            prs.extend(merged_pr(repo, run, origin.as_ref())?);
        } else if let Some((base, head)) = run.merges {
            elsewhere += prs_between(repo, base, head)?;
        }
    }
    if let Some(example) = scattered.first() {
        terminal::note(format!(
            "commits that lie apart and name one PR are left out: {}, such as those of #{example}",
            scattered.len()
        ));
    }
    if elsewhere > 0 {
        terminal::note(format!(
            "PRs that came in with a merge of another branch are left out: {elsewhere}; \
             --branch NAME reads that branch"
        ));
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

/// The whole history is read, so that no PR depends on how many others are wanted.
fn runs(
    repo: &Repo,
    tip: ObjectId,
    origin: Option<&Origin>,
    options: &Options,
) -> Result<Vec<Run>> {
    let needed = options.max_prs.filter(|_| options.commits && options.since.is_none());
    let (mut runs, mut last_with) = (Vec::<Run>::new(), HashMap::<u64, usize>::new());
    for commit in mainline(repo, tip).take(needed.unwrap_or(usize::MAX)) {
        let Commit { id, parents, message, time, .. } = commit?;
        let Some(&base) = parents.first() else { continue };
        let number =
            Message::heading(&message).filter(|it| is_ours(it, origin)).and_then(|it| it.number);
        let merges = parents.get(1).map(|&head| (base, head));
        let mut run = Run { number, newest: id, oldest: id, time, merges, is_scattered: false };
        if let Some(number) = number.filter(|_| merges.is_none() && !options.commits) {
            let near = |&at: &usize| runs[at].time.abs_diff(time) <= SAME_NUMBER_SECONDS;
            match last_with.get(&number).copied().filter(near) {
                Some(at) if at + 1 == runs.len() => {
                    runs[at].oldest = id;
                    continue;
                }
                Some(at) => (runs[at].is_scattered, run.is_scattered) = (true, true),
                None => {}
            }
            last_with.insert(number, runs.len());
        }
        runs.push(run);
    }
    Ok(runs)
}

/// A commit that was copied from another project still names its PR there.
fn is_ours(message: &Message, origin: Option<&Origin>) -> bool {
    message.forge == Some(Forge::Gerrit)
        || origin.zip(message.url.as_ref()).is_none_or(|(origin, url)| origin.owns(url))
}

fn merged_pr(repo: &Repo, run: &Run, origin: Option<&Origin>) -> Result<Option<MergedPr>> {
    let Some(oldest) = repo.commit(run.oldest)? else { return Ok(None) };
    // A merge's author is whoever pressed the button, and the branch's last commit may be a
    // formatter's. Its first commit tells whose work it is.
    let first = run.merges.map(|(base, head)| repo.commits_between(base, head)).transpose()?;
    let first = first.as_ref().and_then(|commits| commits.last()).unwrap_or(&oldest);
    let Message { forge, mut title, body, url, .. } = Message::parse(&oldest.message);
    if title.is_empty() {
        title = first.subject().to_owned();
    }
    let url = run.number.and_then(|number| url.or_else(|| origin?.pr_url(forge, number)));
    let merged_at = Timestamp::from_second(run.time).unwrap_or_default().to_string();
    let base = run.merges.map_or(oldest.parents[0], |(base, _)| base);
    Ok(Some(MergedPr {
        info: PrInfo { number: run.number, url, title, body, merged_at },
        author: first.author.clone(),
        by_app: false,
        merged_time: run.time,
        base: repo.has(base)?.then_some(base),
        merged: run.newest,
    }))
}
