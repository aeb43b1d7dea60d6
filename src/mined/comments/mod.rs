//! Real defects from review: a person pointed at a fault in a PR, and its author then mended it.
//!
//! The case is the commit that was reviewed, so the mending is never in it.

mod answer;
mod wording;

use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, PoisonError};

use anyhow::{Error, Result, anyhow};

use self::answer::Answer;
use self::wording::Complaint;
use super::{add_breaches, add_issue, label};
use crate::analysis::Change;
use crate::dataset::{
    Case, CaseKind, CommentOutcome, CommentTally, Grade, MAX_SPAN, Outcome, Rejection,
};
use crate::edit::LineSpan;
use crate::forge::InlineComment;
use crate::git::{ObjectId, Repo};
use crate::rules::RuleSet;
use crate::select::{Funnel, is_bot};
use crate::source::{Forge, MergedPr, Source};
use crate::support::error::usage;

pub struct CommentMiner<'a> {
    repo: &'a Repo,
    forge: &'a Forge,
    rules: &'a RuleSet,
    /// Why the forge cannot be reached. Unlike one PR's trouble, that must end the run.
    outage: Mutex<Option<Error>>,
}

/// One commit of a PR as it was reviewed, with the faults that were found in it.
struct Round<'a> {
    base: ObjectId,
    change: Change,
    defects: Vec<Defect<'a>>,
}

struct Defect<'a> {
    comment: &'a InlineComment,
    complaint: Complaint,
    lines: LineSpan,
    answer: Answer,
}

impl<'a> CommentMiner<'a> {
    pub fn new(source: &'a Source, rules: &'a RuleSet) -> Result<Self> {
        let forge = source.forge.as_ref().ok_or_else(|| {
            usage(
                format!(
                    "--review-comments needs a forge's API, and {} is read with git alone",
                    source.name
                ),
                "give the source as owner/name, with --api-url if it is not on github.com",
            )
        })?;
        Ok(Self { repo: &source.repo, forge, rules, outage: Mutex::new(None) })
    }

    /// Fails if the forge has stopped answering.
    pub fn check(&self) -> Result<()> {
        self.outage.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }

    /// Makes `case` the PR's most faulted commit, or says why it has none.
    pub fn fill(
        &self,
        case: &mut Case,
        pr: &MergedPr,
        funnel: &Funnel<'_>,
        tally: &mut CommentTally,
    ) -> Result<Result<(), Rejection>> {
        // First, as it costs no request.
        if let Err(rejection) = funnel.screen_flawed(pr)? {
            return Ok(Err(rejection));
        }
        let number = pr.info.number.unwrap_or_default();
        let comments = self.ask(|forge| forge.comments(number))?;
        let mut count = |outcome| *tally.entry(outcome).or_default() += 1;
        let mut by_commit: Vec<(ObjectId, Vec<_>)> = Vec::new();
        let mut threads = HashSet::new();
        for comment in &comments {
            let opens_thread = threads.insert((&comment.path, comment.lines, comment.old_line));
            let commit = comment.commit.as_ref().and_then(|id| id.parse().ok());
            match (complaint(comment, pr, opens_thread), commit) {
                (Err(outcome), _) => count(outcome),
                (Ok(_), None) => count(CommentOutcome::CommitGone),
                (Ok(found), Some(commit)) => match by_commit.iter_mut().find(|it| it.0 == commit) {
                    Some((_, others)) => others.push((comment, found)),
                    None => by_commit.push((commit, vec![(comment, found)])),
                },
            }
        }

        let head = self.forge.head(number);
        if !by_commit.is_empty() {
            let commits: Vec<_> = by_commit.iter().map(|(id, _)| *id).chain(head).collect();
            self.ask(|forge| forge.fetch(number, &commits))?;
        }
        let mut rounds = BTreeMap::new();
        for (order, (commit, complaints)) in by_commit.into_iter().enumerate() {
            let Some((mut round, head)) = self.round(pr, commit, head)? else {
                complaints.iter().for_each(|_| count(CommentOutcome::CommitGone));
                continue;
            };
            for (comment, complaint) in complaints {
                match self.defect(&round, head, comment, complaint)? {
                    Ok(defect) => round.defects.push(defect),
                    Err(outcome) => count(outcome),
                }
            }
            rounds.insert((std::cmp::Reverse(round.defects.len()), order), round);
        }
        let mut rounds = rounds.into_values().filter(|round| !round.defects.is_empty());
        let Some(best) = rounds.next() else {
            let detail = format!("none of its {} inline comments led to a repair", comments.len());
            return Ok(Err(Rejection::new(Outcome::NoSite, detail)));
        };
        rounds.flat_map(|round| round.defects).for_each(|_| count(CommentOutcome::OtherCommit));
        best.defects.iter().for_each(|_| count(CommentOutcome::Kept));
        self.write_key(case, best)?;
        Ok(Ok(()))
    }

    /// One question at a time, as GitHub asks.
    fn ask<T>(&self, question: impl FnOnce(&Forge) -> Result<T>) -> Result<T> {
        let mut outage = self.outage.lock().unwrap_or_else(PoisonError::into_inner);
        if outage.is_none() {
            match question(self.forge) {
                Ok(answer) => return Ok(answer),
                Err(error) => *outage = Some(error),
            }
        }
        Err(anyhow!("the forge does not answer"))
    }

    /// With the PR's last commit. `None` if the clone lacks either.
    fn round<'c>(
        &self,
        pr: &MergedPr,
        commit: ObjectId,
        head: Option<ObjectId>,
    ) -> Result<Option<(Round<'c>, ObjectId)>> {
        let Some((head, branch)) = head.zip(pr.base) else { return Ok(None) };
        if self.repo.commit(commit)?.is_none() || self.repo.commit(head)?.is_none() {
            return Ok(None);
        }
        let Some(base) = self.repo.merge_base(branch, commit)? else { return Ok(None) };
        let change = Change::between(self.repo, base, commit)?;
        Ok(Some((Round { base, change, defects: Vec::new() }, head)))
    }

    fn defect<'c>(
        &self,
        round: &Round<'_>,
        head: ObjectId,
        comment: &'c InlineComment,
        complaint: Complaint,
    ) -> Result<Result<Defect<'c>, CommentOutcome>> {
        let lines = comment.lines.map(|(start, end)| LineSpan::new(start, end));
        let placed = round.change.source(&comment.path).zip(lines).filter(|(source, lines)| {
            let text = source.file.text();
            // The hunk ends at the line commented on, which shows that the number is this commit's.
            let quoted = comment.hunk.lines().rfind(|line| line.starts_with(['+', ' ']));
            lines.end <= text.line_count()
                && source.added.overlaps(*lines)
                && quoted.is_none_or(|line| line[1..].trim() == text.line(lines.end).trim())
        });
        let Some((source, lines)) = placed else { return Ok(Err(CommentOutcome::NotOnNewCode)) };
        let span = [round.change.merged, head];
        let answer = match Answer::find(self.repo, source, span, lines, comment.time)? {
            Ok(answer) => answer,
            Err(outcome) => return Ok(Err(outcome)),
        };
        let is_same =
            |it: &Defect<'_>| it.comment.path == comment.path && it.answer.overlaps(&answer);
        if round.defects.iter().any(is_same) {
            return Ok(Err(CommentOutcome::Duplicate));
        }
        let lines = if lines.count() > MAX_SPAN { answer.repairs[0].lines } else { lines };
        Ok(Ok(Defect { comment, complaint, lines, answer }))
    }

    fn write_key(&self, case: &mut Case, Round { base, change, defects }: Round<'_>) -> Result<()> {
        case.kind = CaseKind::Historical;
        (case.base_sha, case.merged_sha) = (base.to_string(), change.merged.to_string());
        // The forge has only its last version, which may tell of the repairs.
        case.pr.body.clear();
        for Defect { comment, complaint, lines, answer } in defects {
            let label = label::of_comment(&complaint.title, &complaint.text, &answer.repairs);
            let issue = add_issue(case, &change, label, &comment.path, Some(lines));
            (issue.fix, issue.fixed_by) = (Some(answer.patch), answer.commit);
            issue.grounds.grade = Some(Grade::Signed);
            issue.comment_url.clone_from(&comment.url);
        }
        add_breaches(case, &change, self.rules, self.repo)
    }
}

/// The fault that a comment states, as far as its author and its words tell.
fn complaint(
    comment: &InlineComment,
    pr: &MergedPr,
    opens_thread: bool,
) -> Result<Complaint, CommentOutcome> {
    let login = &comment.author.login;
    if comment.author.is_app() || is_bot(login) {
        Err(CommentOutcome::Bot)
    } else if comment.is_reply.unwrap_or(!opens_thread) {
        Err(CommentOutcome::Reply)
    } else if login.eq_ignore_ascii_case(&pr.author) {
        Err(CommentOutcome::ByAuthor)
    } else {
        Complaint::read(&comment.body)
    }
}
