//! Lists a repository's merged PRs.
//!
//! Neither API sorts by merge time, so pages come by last update, newest first. A PR is not merged
//! after its last update, so each page bounds the merge times of all the PRs still unread.

mod graphql;
mod journal;
mod rest;

use anyhow::{Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::journal::{Journal, Progress};
use super::{Client, Repository};
use crate::support::terminal;

/// A merged PR. Times are seconds since the epoch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pull {
    pub number: u64,
    pub url: Option<String>,
    pub title: String,
    pub body: String,
    /// Empty for a deleted account.
    pub author: String,
    pub by_app: bool,
    pub merged_at: i64,
    pub base_branch: String,
    /// The merge commit, the squashed commit, or the last of the rebased commits.
    pub merge_commit: Option<String>,
    pub head: Option<String>,
    /// The base branch's commit that the forge last compared the PR with.
    pub compared_with: Option<String>,
}

/// Which of the merged PRs are wanted.
pub struct Window<'a> {
    pub newest: Option<usize>,
    pub since: Option<i64>,
    /// Whether a PR takes one of the `newest` places.
    pub counts: &'a dyn Fn(&Pull) -> bool,
}

impl Window<'_> {
    /// The PRs in the window, newest first, with those among them that do not count.
    pub fn select<'p>(&self, pulls: &'p [Pull]) -> impl Iterator<Item = &'p Pull> {
        let is_recent = |pull: &&Pull| self.since.is_none_or(|since| pull.merged_at >= since);
        let mut pulls: Vec<_> = pulls.iter().filter(is_recent).collect();
        pulls.sort_by_key(|pull| std::cmp::Reverse((pull.merged_at, pull.number)));
        let mut places = self.newest.unwrap_or(usize::MAX);
        pulls.into_iter().take_while(move |pull| {
            let has_place = places > 0;
            places -= usize::from(has_place && (self.counts)(pull));
            has_place
        })
    }

    /// Whether no PR that was merged at or before `time` can be wanted, given those in hand.
    fn ends_after(&self, time: i64, journal: &Journal) -> bool {
        let later = || journal.pulls().filter(|pull| pull.merged_at > time && (self.counts)(pull));
        self.since.is_some_and(|since| since > time)
            || self.newest.is_some_and(|newest| later().take(newest).count() == newest)
    }
}

struct Page {
    pulls: Vec<Pull>,
    /// When each PR on the page, merged or not, was last updated.
    updates: Vec<i64>,
    /// What asks for the next page.
    next: Option<String>,
}

impl Page {
    /// No PR on a later page was updated after this. A server that ignores the order gives no bound.
    fn bound(&self) -> i64 {
        let is_sorted = self.updates.is_sorted_by(|a, b| a >= b);
        self.updates.last().copied().filter(|_| is_sorted).unwrap_or(i64::MAX)
    }
}

impl Client {
    /// Merged PRs: all of those in the window, and any others that were read on the way or before.
    pub fn merged_pulls(&self, repository: &Repository, window: &Window) -> Result<Vec<Pull>> {
        if self.has_token() && !self.host.is_gitea() {
            let mut pages = graphql::Pages::new(self, &repository.slug);
            match self.list(repository, window, "graphql", |at| pages.read(at)) {
                Err(error) if error.is::<graphql::Unavailable>() => {}
                listed => return listed,
            }
        }
        self.list(repository, window, "rest", |at| rest::read(self, &repository.slug, at))
    }

    fn list(
        &self,
        repository: &Repository,
        window: &Window,
        api: &str,
        mut read: impl FnMut(Option<&str>) -> Result<Page>,
    ) -> Result<Vec<Pull>> {
        let Repository { id, slug, .. } = repository;
        let mut journal = Journal::open(&slug.name, &format!("{} {id} {slug} {api}", self.host))?;
        let spinner = terminal::spinner(&format!("Listing the merged PRs of {slug}"));
        let mut earlier = journal.progress().cloned();
        let (mut at, mut newest) = (None::<String>, None);
        loop {
            let page = read(at.as_deref())?;
            ensure!(at.is_none() || page.next != at, "{} repeats a page of PRs", self.host);
            let newest = *newest.get_or_insert(page.updates.iter().copied().max().unwrap_or(0));
            let mut here = Progress {
                newest,
                bound: page.bound(),
                // The same page again and not the next, as pages shift when a PR is reopened.
                resume_at: at,
                is_complete: page.next.is_none(),
            };
            at = page.next;
            if let Some(met) =
                earlier.take_if(|earlier| here.is_complete || here.bound < earlier.newest)
                && !here.is_complete
                && (met.is_complete || met.bound < here.bound)
            {
                at.clone_from(&met.resume_at);
                here = Progress { newest, ..met };
            }
            // Until this run meets the earlier one there is a gap, and the earlier progress stands.
            journal.record(page.pulls, earlier.as_ref().unwrap_or(&here))?;
            spinner.set_message(journal.pulls().count().to_string());
            if here.is_complete || window.ends_after(here.bound, &journal) {
                return Ok(journal.into_pulls());
            }
        }
    }
}

pub(super) fn seconds(time: &str) -> Option<i64> {
    time.parse().ok().map(Timestamp::as_second)
}
