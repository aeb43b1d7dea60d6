//! A PR in its place in the history, and the names by which later commits may know it.

use anyhow::Result;

use super::history::{Diff, History, Step};
use super::ids;
use super::intent::Mention;
use crate::git::{Commit, ObjectId, Repo};
use crate::source::MergedPr;
use crate::source::message::{Forge, Message};

pub struct Candidate<'a> {
    pub repo: &'a Repo,
    pub pr: &'a MergedPr,
    pub diff: &'a Diff,
    /// The merged commit's message, with the title and body that the source gives.
    pub message: Message,
    /// Every commit of the PR, the merged one too.
    pub commits: Vec<Commit>,
    ids: Vec<String>,
    change_ids: Vec<Box<str>>,
    pub earlier: &'a [Step],
    pub later: &'a [Step],
    /// How many of the `later` steps fall in the window for follow-up fixes.
    pub settling: usize,
}

impl<'a> Candidate<'a> {
    pub fn new(
        repo: &'a Repo,
        history: &'a History,
        pr: &'a MergedPr,
        (base, diff): (ObjectId, &'a Diff),
        settle_seconds: i64,
    ) -> Result<Self> {
        let commits = repo.commits_between(base, pr.merged)?;
        let merged = commits.iter().find(|commit| commit.id == pr.merged);
        let message = Message {
            title: pr.info.title.clone(),
            body: pr.info.body.clone(),
            ..Message::parse(merged.map_or("", |commit| &commit.message))
        };
        let (earlier, later) = history.around(repo, pr)?;
        // One commit with a wrong date must not close the window early.
        let last = later.iter().rposition(|step| {
            (0..=settle_seconds).contains(&step.time.saturating_sub(pr.merged_time))
        });
        let settling = last.filter(|_| settle_seconds > 0).map_or(0, |at| at + 1);
        let messages = || commits.iter().map(|commit| commit.message.as_str());
        let originals = messages().flat_map(ids::original_commits).map(str::to_owned);
        let change_ids = messages().flat_map(ids::own).collect();
        let ids = commits.iter().map(|commit| commit.id.to_string()).chain(originals).collect();
        Ok(Self { repo, pr, diff, message, commits, ids, change_ids, earlier, later, settling })
    }

    /// Whether the mention is of this PR's number, or of one of its commits.
    pub fn answers_to(&self, mention: &Mention) -> bool {
        match mention {
            Mention::Pr { number, project } => self.has_number(*number, project.as_deref()),
            Mention::Number { number, project } => {
                // These forges count issues and PRs apart, and keep `#` for issues.
                !matches!(self.message.forge, Some(Forge::GitLab | Forge::Azure | Forge::Gerrit))
                    && self.has_number(*number, project.as_deref())
            }
            Mention::Commit(prefix) => self.ids.iter().any(|id| id.starts_with(&**prefix)),
            Mention::Change(id) => self.change_ids.contains(id),
            Mention::Title { .. } => false,
        }
    }

    fn has_number(&self, number: u64, project: Option<&str>) -> bool {
        let is_here = |(url, project): (&str, &str)| {
            // Only the name is compared, since a fork or a transfer changes the owner.
            let name = project.rsplit('/').next().unwrap_or(project);
            url.to_lowercase().contains(&format!("/{name}/"))
        };
        self.pr.info.number == Some(number)
            && self.pr.info.url.as_deref().zip(project).is_none_or(is_here)
    }
}
