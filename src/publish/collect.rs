//! Turns what bots said on the published PRs into findings.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::thread::{Standing, Thread, is_same_login};
use super::{Place, Targets};
use crate::dataset::{Case, json_lines};
use crate::forge::{Client, Opened};
use crate::review::{Cases, bots, run_file};
use crate::support::error::problem;
use crate::support::wording::counted;

/// What has been said on each case's PR.
pub struct Collection<'a> {
    /// A case that is not published has no thread.
    threads: Vec<(&'a Case, Option<Thread<'a>>)>,
}

/// One bot's work on all the cases.
pub struct Reviews<'a> {
    pub bot: String,
    /// With a standing for each case that is published.
    cases: Vec<(&'a Case, Option<(&'a Thread<'a>, Standing)>)>,
}

impl<'a> Collection<'a> {
    pub fn read(
        targets: &'a Targets<'_>,
        places: &[Place<'a>],
        on_progress: impl Fn(),
    ) -> Result<Self> {
        let read = |place: &Place<'a>| Ok((place.case, Thread::read(targets, place)?));
        let threads = places.iter().inspect(|_| on_progress()).map(read).collect::<Result<_>>()?;
        Ok(Self { threads })
    }

    pub fn published(&self) -> impl Iterator<Item = &Thread<'a>> {
        self.threads.iter().filter_map(|(_, thread)| thread.as_ref())
    }

    /// Of the bots that are `named`, or else of all that spoke. `done_when` are phrases with which
    /// a bot ends a review in the conversation.
    pub fn reviews(
        &self,
        named: &[String],
        done_when: &[String],
        files: &Cases,
    ) -> Result<Vec<Reviews<'_>>> {
        let seen: BTreeSet<_> = self.published().flat_map(Thread::voices).collect();
        let named = named.iter().map(|name| bots::usual_login(name.trim_start_matches('@')));
        // Under its login where that is known, so that a bot has one name in every file.
        let login = |name| seen.iter().copied().find(|it| is_same_login(it, name)).unwrap_or(name);
        let named: BTreeSet<_> = named.map(login).collect();
        let bots = if named.is_empty() { seen } else { named };
        if bots.is_empty() {
            return Err(problem(
                format!("nobody has reviewed the {} yet", counted(self.published().count(), "PR")),
                "check that the bot may see them, or ask it with --bot LOGIN --retrigger TEXT",
            ));
        }
        let reviews = bots.into_iter().map(|bot| {
            let cases = self.threads.iter().map(|(case, thread)| {
                (*case, thread.as_ref().map(|it| (it, it.standing(bot, done_when, files))))
            });
            Reviews { bot: bot.to_owned(), cases: cases.collect() }
        });
        Ok(reviews.collect())
    }
}

impl<'a> Reviews<'a> {
    fn standings(&self) -> impl Iterator<Item = (&'a Thread<'a>, &Standing)> {
        self.cases.iter().filter_map(|(_, seen)| seen.as_ref().map(|(thread, it)| (*thread, it)))
    }

    pub fn findings(&self) -> usize {
        let count = |(_, standing): (_, &Standing)| match standing {
            Standing::Reviewed(findings) => findings.len(),
            _ => 0,
        };
        self.standings().map(count).sum()
    }

    pub fn unreviewed(&self) -> impl Iterator<Item = (&'a Thread<'a>, &Standing)> {
        self.standings().filter(|(_, standing)| !matches!(standing, Standing::Reviewed(_)))
    }

    /// Posts `text` where a review is lacking, and says on how many PRs.
    pub fn retrigger(&self, client: &Client, text: &str) -> Result<usize> {
        self.unreviewed().map(|(thread, _)| thread.retrigger(client, text).map(usize::from)).sum()
    }
}

/// Fails unless nothing would be lost by writing the findings to `path`.
pub fn check_replaceable(path: &Path) -> Result<()> {
    let is_own =
        |line: Value| ["case", "reviewer", "pr_url"].iter().all(|it| line.get(it).is_some());
    let is_collected =
        |text: String| text.lines().all(|it| serde_json::from_str(it).is_ok_and(is_own));
    if path.exists() && !(path.is_file() && fs::read_to_string(path).is_ok_and(is_collected)) {
        return Err(problem(
            format!("{} exists, and `collect` did not write it", path.display()),
            "name a new file, or move this one away; nothing was changed",
        ));
    }
    Ok(())
}

pub fn write(all: &[Reviews<'_>], path: &Path) -> Result<()> {
    let lines = all.iter().flat_map(|Reviews { bot, cases }| {
        cases.iter().flat_map(move |(case, seen)| {
            lines(case, bot, seen.as_ref().map(|(thread, standing)| (thread.pull, standing)))
        })
    });
    run_file::replace(path, &json_lines(lines)?)
}

/// One bot's lines for one case. A review that is lacking is a failure, never a clean result.
fn lines(case: &Case, bot: &str, seen: Option<(&Opened, &Standing)>) -> Vec<Value> {
    let status = |status: &str| json!({"case": case.id, "reviewer": bot, "status": status});
    let failed = |error: &str| {
        let mut line = status("failed");
        line["error"] = error.into();
        vec![line]
    };
    let mut lines = match seen.map(|(_, standing)| standing) {
        Some(Standing::Reviewed(findings)) if findings.is_empty() => vec![status("no-findings")],
        Some(Standing::Reviewed(findings)) => findings.iter().map(|it| json!(it)).collect(),
        Some(Standing::Declined(notice)) => failed(&format!("it did not review: {notice}")),
        Some(Standing::OnlyRemarked | Standing::Absent) => failed("it has not reviewed the PR"),
        None => failed("the case is not published"),
    };
    for line in &mut lines {
        line["pr_url"] = json!(seen.map(|(pull, _)| &pull.html_url));
    }
    lines
}
