//! One published PR, and how far each bot has come with it.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Place, Targets};
use crate::dataset::Case;
use crate::edit::LineSpan;
use crate::forge::{Account, Client, Discussion, InlineComment, Opened, Slug};
use crate::review::{Attempt, Cases, Comment, Finding, bots, in_hunk};

/// A bot gets this many seconds to answer a trigger, so that a rerun does not ask twice.
const PATIENCE: i64 = 600;

/// A published case, and what has been said of it.
pub struct Thread<'a> {
    case: &'a Case,
    pub pull: &'a Opened,
    repo: &'a Slug,
    said: Discussion,
    /// How many comments were left out for being on commits that someone pushed later.
    pub on_later_commits: usize,
}

/// How far one bot has come with one PR.
pub enum Standing {
    Reviewed(Vec<Finding>),
    /// It said, in these words, that it would not review: its quota is spent, say.
    Declined(String),
    /// It wrote only in the conversation, which may as well say that it skipped the PR.
    OnlyRemarked,
    Absent,
}

impl<'a> Thread<'a> {
    /// `None` if the case has no PR.
    pub fn read(targets: &'a Targets<'_>, place: &Place<'a>) -> Result<Option<Self>> {
        let Some((repository, pull)) = targets.repository(place).zip(targets.pull(place)) else {
            return Ok(None);
        };
        let (repo, client) = (&repository.slug, targets.client);
        let mut said = client.discussion(repo, pull.number)?;
        said.inline.retain(|it| it.is_reply != Some(true) && !it.body.trim().is_empty());
        let all = said.inline.len();
        if all > 0 {
            let later = client.later_commits(repo, pull.number)?;
            said.inline.retain(|it| it.commit.as_ref().is_none_or(|id| !later.contains(id)));
        }
        let on_later_commits = all - said.inline.len();
        Ok(Some(Self { case: place.case, pull, repo, said, on_later_commits }))
    }

    /// Whoever reviewed or commented, apart from the account that opened the PR. That one counts
    /// if PR-Agent, which may run under any account, has reviewed in its name.
    pub fn voices(&self) -> impl Iterator<Item = &str> {
        let Discussion { reviews, inline, remarks } = &self.said;
        let apps = remarks.iter().map(|it| &it.author).filter(|author| author.is_app());
        let all = reviews.iter().map(|it| &it.author).chain(inline.iter().map(|it| &it.author));
        let opener = self.pull.user.as_ref().map_or("", |user| &user.login);
        let others = all.chain(apps).filter(move |account| account.login != opener);
        let written = remarks.iter().filter(|it| bots::review_in(&it.body).is_some());
        let logins = others.chain(written.map(|it| &it.author)).map(|it| it.login.as_str());
        logins.filter(|login| !login.is_empty()).map(bots::usual_login)
    }

    pub(super) fn standing(&self, bot: &str, done_when: &[String], files: &Cases) -> Standing {
        let is_bot = |account: &Account| is_same_login(&account.login, bot);
        let Discussion { reviews, inline, remarks } = &self.said;
        let [reviews, remarks] = [reviews, remarks].map(|all| {
            Vec::from_iter(all.iter().filter(|it| is_bot(&it.author)).map(|it| it.body.as_str()))
        });
        let written: Vec<_> = remarks.iter().filter_map(|body| bots::review_in(body)).collect();
        let own = inline.iter().filter(|it| is_bot(&it.author)).map(placed);
        let attempt = Attempt { case: self.case.id.to_string(), reviewer: bot.into(), repeat: 1 };
        // A bot that is asked again may repeat itself.
        let findings: BTreeSet<_> =
            own.chain(written.concat()).map(|comment| files.finding(&attempt, comment)).collect();

        let is_no_notice = |body: &&&str| bots::notice(body).is_none();
        let is_done = |body: &&str| {
            done_when.iter().any(|phrase| body.to_lowercase().contains(&phrase.to_lowercase()))
        };
        if !findings.is_empty()
            || !written.is_empty()
            || reviews.iter().any(|body| is_no_notice(&body))
            || remarks.iter().filter(is_no_notice).any(is_done)
        {
            Standing::Reviewed(findings.into_iter().collect())
        } else if let Some(notice) = reviews.iter().chain(&remarks).find_map(|it| bots::notice(it))
        {
            Standing::Declined(notice)
        } else if remarks.is_empty() {
            Standing::Absent
        } else {
            Standing::OnlyRemarked
        }
    }

    /// Posts `text`, unless the PR is closed or has just had it. Says whether it did.
    pub fn retrigger(&self, client: &Client, text: &str) -> Result<bool> {
        let (remarks, now) = (&self.said.remarks, jiff::Timestamp::now().as_second());
        let is_fresh = remarks.iter().any(|it| it.body.trim() == text && now - it.time < PATIENCE);
        if is_fresh || !self.pull.is_open() {
            return Ok(false);
        }
        client.remark(self.repo, self.pull.number, text, remarks).map(|()| true)
    }
}

fn placed(comment: &InlineComment) -> Comment {
    let on_new_side = comment.lines.map(|(start, end)| LineSpan::new(start, end));
    Comment {
        file: Some(comment.path.clone()).filter(|path| !path.is_empty()),
        lines: on_new_side.or_else(|| in_hunk(&comment.hunk, Some(comment.old_line?))),
        message: comment.body.trim().to_owned(),
    }
}

/// People write an app's name without the `[bot]` of its login.
pub(super) fn is_same_login(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|it| bots::usual_login(it).trim_end_matches("[bot]"));
    one.eq_ignore_ascii_case(other)
}
