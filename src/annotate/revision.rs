//! Carries people's decisions into one case, so that its key stays located and reversible.

use anyhow::Result;

use super::apply::{Policy, RulesLeft, Summary};
use super::ballots::Standing;
use super::diff_view::{DiffView, may_move_to, shows_edit};
use super::entry::{Addition, Changes, Place};
use super::item_id::{ItemId, digest};
use super::items::{Claim, Stored};
use super::sources::Sources;
use super::tally::Tally;
use crate::dataset::{Case, CaseKind, Grade, Issue, IssueKind, IssueRecord, Votes};
use crate::git::Repo;
use crate::inject::revised;

pub struct Revision<'a> {
    pub case: &'a Case,
    pub tally: &'a Tally<'a>,
    pub policy: Policy,
    pub rules: &'a RulesLeft,
    pub summary: &'a mut Summary,
}

impl Revision<'_> {
    /// The case and its diff, or `None` if it must leave the dataset.
    pub fn make(
        mut self,
        mut diff: Vec<u8>,
        additions: &[&Addition],
        sources: &Sources<'_>,
    ) -> Result<Option<(Case, Vec<u8>)>> {
        let case = self.case;
        let shown = DiffView::new(&String::from_utf8_lossy(&diff));
        let claims = Stored::new(case).claims(additions);
        let is_doubted = claims.iter().any(|claim| {
            let standing = self.tally.on(&claim.subject).standing();
            !claim.is_in_key() && !matches!(standing, Standing::Open | Standing::Rejected)
        });
        let claims = claims.into_iter();
        let issues: Vec<_> = claims.filter_map(|claim| self.decide(claim, &shown)).collect();
        let candidates = self.candidates_left(&issues);
        let mut left = Case { issues, candidates, validation: Default::default(), ..case.clone() };

        let is_left = |old: &Issue| left.issues.iter().any(|it| it.id == old.id);
        let gone: Vec<_> =
            case.issues.iter().filter(|old| old.edit.is_some() && !is_left(old)).collect();
        // A PR that touches AGENTS.md shows the rules in its diff.
        if !gone.is_empty() || !self.rules.rejected.is_empty() {
            let repo = sources.repo(case)?;
            left = self.without(left, &gone, repo)?;
            let rebuilt = left.with_issues(repo, &left.issues, &self.rules.agents_md)?.diff()?;
            self.summary.cases_changed += usize::from(rebuilt != diff);
            diff = rebuilt;
            let shown = DiffView::new(&String::from_utf8_lossy(&diff));
            left.issues.retain_mut(|issue| self.is_still_shown(issue, &shown));
            left.candidates.retain_mut(|issue| self.is_still_shown(issue, &shown));
        }
        self.sign(&mut left.issues);
        Ok(self.finish(left, is_doubted).map(|case| (case, diff)))
    }

    /// The candidates that have not joined `issues`, and that nobody has dismissed.
    fn candidates_left(&mut self, issues: &[Issue]) -> Vec<Issue> {
        let mut candidates = self.case.candidates.clone();
        candidates.retain(|candidate| {
            let is_dismissed = self.is_dismissed(&ItemId::of_candidate(self.case, candidate));
            self.summary.candidates_removed += usize::from(is_dismissed);
            !is_dismissed && issues.iter().all(|issue| issue.id != candidate.id)
        });
        candidates
    }

    /// Whether people rejected it, or took it for another issue in other words.
    fn is_dismissed(&self, subject: &ItemId) -> bool {
        let standing = self.tally.on(subject).standing();
        matches!(standing, Standing::Rejected | Standing::Accepted { same_as: Some(_), .. })
    }

    /// Moves what is left of the case onto the code from which the `gone` edits are taken out.
    fn without(&mut self, mut left: Case, gone: &[&Issue], repo: &Repo) -> Result<Case> {
        let case = self.case;
        left.issues.retain(|issue| self.outlives(issue, gone));
        left.candidates.retain(|issue| self.outlives(issue, gone));
        let is_in_edited_file = |issue: &Issue| {
            let mut edits = case.issues.iter().flat_map(Issue::edits).chain(&case.withheld_edits);
            edits.any(|edit| edit.path() == issue.file_path)
        };
        let (moving, still): (Vec<_>, Vec<_>) =
            left.issues.into_iter().partition(|it| !it.id.is_empty() || is_in_edited_file(it));
        // The tests were left out because they catch the bugs, so they return when none is left.
        let has_bug = moving.iter().any(|it| it.edit.is_some() && it.label.kind == IssueKind::Bug);
        let withheld = if has_bug { case.withheld_edits.clone() } else { Vec::new() };
        let before = Case { issues: case.issues.clone(), ..left };
        let mut left = revised(repo, &before, moving, withheld)?;
        left.issues.extend(still);
        if !gone.is_empty() {
            // Those checks ran on code that no longer exists.
            left.issues.iter_mut().for_each(|issue| issue.proof.checks_together.clear());
        }
        Ok(left)
    }

    /// The issue as people want it, on the lines of the case as it stands; `None` to leave it out.
    fn decide(&mut self, claim: Claim<'_>, shown: &DiffView) -> Option<Issue> {
        let ballots = self.tally.on(&claim.subject);
        let (is_in_key, standing) = (claim.is_in_key(), ballots.standing());
        let mut issue = claim.issue.into_owned();
        let votes = ballots.record(self.policy.accepts);
        let is_rejected = self.is_dismissed(&claim.subject)
            || self.rules.rejected.iter().any(|it| Some(&it.id) == issue.label.rule_id.as_ref());
        if !is_in_key {
            if is_rejected || !votes.validated {
                self.summary.waiting += usize::from(!is_rejected);
                return None;
            }
        } else if is_rejected || (self.policy.only_validated && !votes.validated) {
            self.summary.removed += 1;
            return None;
        }
        let earlier = issue.validation.record.take();
        let mut edited = earlier.as_ref().is_some_and(|it| it.edited);
        if let Standing::Accepted { changes, .. } = standing
            && votes.validated
        {
            edited |= self.correct(&mut issue, changes, shown);
            if issue.edit.is_none() && issue.label.kind == IssueKind::Bug {
                let proven = issue.grounds.grade.filter(|&grade| grade == Grade::Proven);
                issue.grounds.grade = proven.or(Some(Grade::Confirmed));
                issue.grounds.priority = None;
            }
        }
        let meets_diff = issue.lines().is_some_and(|lines| shown.meets(&issue.file_path, lines));
        if !(is_in_key || (claim.is_candidate && meets_diff)) {
            let Some(place) = Place::of(&issue).and_then(|place| shown.find(&place)) else {
                self.warn(&issue, "is left out: the diff does not show its lines");
                return None;
            };
            place.put_on(&mut issue);
        }
        issue.validation.record = Some(IssueRecord {
            votes,
            edited,
            raised_by: claim.raised_by.or(earlier.and_then(|it| it.raised_by)),
            subject: claim.subject.0,
            digest: String::new(),
        });
        Some(issue)
    }

    /// Returns whether anything changed.
    fn correct(&mut self, issue: &mut Issue, changes: Changes, shown: &DiffView) -> bool {
        let before = issue.clone();
        issue.label.title = changes.title.unwrap_or(before.label.title.clone());
        issue.label.description = changes.description.unwrap_or(before.label.description.clone());
        issue.label.severity = changes.severity.unwrap_or(before.label.severity);
        if (&issue.label.title, &issue.label.description)
            != (&before.label.title, &before.label.description)
        {
            // The model judged other words.
            issue.opinion.second_opinion = None;
        }
        let is_candidate = self.is_candidate(issue);
        if let Some(wanted) = changes.place.filter(|_| is_candidate || issue.lines().is_some()) {
            let fits = |place: &Place| {
                is_candidate
                    || (place.at.file_path == issue.file_path && may_move_to(issue, &place.at))
            };
            match shown.find(&wanted).filter(fits) {
                Some(place) => place.put_on(issue),
                None => self.warn(issue, "keeps its lines: the chosen ones no longer show it"),
            }
        }
        *issue != before
    }

    fn is_candidate(&self, issue: &Issue) -> bool {
        self.case.candidates.iter().any(|candidate| candidate.id == issue.id)
    }

    /// An issue that was raised on planted code may be about that code, so it cannot outlive it.
    fn outlives(&mut self, issue: &Issue, gone: &[&Issue]) -> bool {
        let was_raised = issue.validation.record.as_ref().is_some_and(|it| it.raised_by.is_some());
        let place = Place::of(issue).filter(|_| was_raised || self.is_candidate(issue));
        let is_lost = place.is_some_and(|it| gone.iter().any(|gone| shows_edit(gone, &it.at)));
        if is_lost {
            self.warn(issue, "is left out: it stands on a planted edit that was removed");
        }
        !is_lost
    }

    /// Removing an edit can shrink a hunk, and removing a rule moves the lines of AGENTS.md.
    fn is_still_shown(&mut self, issue: &mut Issue, shown: &DiffView) -> bool {
        let Some(place) = Place::of(issue).filter(|_| issue.edit.is_none()) else { return true };
        let is_shown = if self.is_candidate(issue)
            || self.case.issues.iter().any(|it| it.file_path == issue.file_path)
        {
            shown.meets(&issue.file_path, place.at.lines())
        } else {
            shown.find(&place).map(|place| place.put_on(issue)).is_some()
        };
        if !is_shown {
            self.warn(issue, "is left out: the revised diff does not show its lines");
        }
        is_shown
    }

    /// Numbers the new issues, ties each record to its final content, and counts them.
    fn sign(&mut self, issues: &mut [Issue]) {
        let ids = self.case.issues.iter().filter_map(|it| it.id.rsplit('-').next()?.parse().ok());
        let mut last: u64 = ids.max().unwrap_or(0);
        for issue in issues {
            if issue.id.is_empty() || self.is_candidate(issue) {
                last = last.saturating_add(1);
                issue.id = format!("{}-{last}", self.case.id);
                self.summary.added += 1;
            }
            let digest = digest(self.case, issue);
            let Some(record) = &mut issue.validation.record else { continue };
            record.digest = digest;
            self.summary.validated += usize::from(record.votes.validated);
            self.summary.unvalidated += usize::from(!record.votes.validated);
            self.summary.edited += usize::from(record.edited);
        }
    }

    /// `is_doubted` if a person stands by an issue that was raised, whether or not it has joined.
    fn finish(self, mut case: Case, is_doubted: bool) -> Option<Case> {
        case.opinion.suspects.retain(|suspect| {
            let subject = ItemId::of_suspect(self.case, suspect);
            let mut records = case.issues.iter().filter_map(|it| it.validation.record.as_ref());
            self.tally.on(&subject).standing() != Standing::Rejected
                && records.all(|record| record.subject != subject.0)
        });
        if case.kind == CaseKind::Injected && case.issues.iter().all(|it| it.edit.is_none()) {
            case.kind = CaseKind::Clean;
        }
        if case.kind == CaseKind::Clean
            && case.issues.iter().any(|it| it.label.kind == IssueKind::Bug)
        {
            case.kind = CaseKind::Historical;
        }
        if !case.issues.is_empty() {
            return Some(case);
        }
        if case.kind == CaseKind::Historical {
            // It needed a fix, so it is no control even if its labels were wrong.
            return (!case.candidates.is_empty() && !self.policy.only_validated).then_some(case);
        }
        let ballots = self.tally.on(&ItemId::of_clean(&case));
        let votes = ballots.record(self.policy.accepts);
        let votes = Votes { validated: votes.validated && !is_doubted, ..votes };
        if ballots.standing() == Standing::Rejected
            || (self.policy.only_validated && !votes.validated)
        {
            return None;
        }
        self.summary.confirmed_clean += usize::from(votes.validated);
        self.summary.cases_emptied += usize::from(!self.case.issues.is_empty());
        case.validation.clean = Some(votes);
        Some(case)
    }

    fn warn(&mut self, issue: &Issue, what: &str) {
        let warning = format!("\"{}\" in case {} {what}", issue.label.title, self.case.id);
        self.summary.warnings.push(warning);
    }
}
