//! Carries people's decisions into one case, so that its key stays located and reversible.

use anyhow::Result;

use super::apply::{Policy, RulesLeft, Summary};
use super::diff_view::{DiffView, shows_edit};
use super::entry::{Addition, Changes, Place};
use super::item_id::{ItemId, digest};
use super::items::{Claim, Stored};
use super::sources::Sources;
use super::tally::{Standing, Tally};
use crate::dataset::{Case, CaseKind, Issue, IssueRecord, Votes};
use crate::inject::rekey;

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
            claim.raised_by.is_some() && !matches!(standing, Standing::Open | Standing::Rejected)
        });
        let claims = claims.into_iter();
        let mut issues: Vec<_> = claims.filter_map(|claim| self.decide(claim, &shown)).collect();

        let is_gone = |old: &&Issue| old.edit.is_some() && issues.iter().all(|it| it.id != old.id);
        let gone: Vec<_> = case.issues.iter().filter(is_gone).collect();
        // A PR that touches AGENTS.md shows the rules in its diff.
        if !gone.is_empty() || !self.rules.rejected.is_empty() {
            issues.retain(|issue| self.outlives(issue, &gone));
            let repo = sources.repo(case)?;
            let is_in_edited_file = |issue: &Issue| {
                case.issues.iter().any(|it| it.edit.is_some() && it.file_path == issue.file_path)
            };
            let (moving, still): (Vec<_>, Vec<_>) =
                issues.into_iter().partition(|it| !it.id.is_empty() || is_in_edited_file(it));
            issues = [rekey(repo, case, moving)?, still].concat();
            if !gone.is_empty() {
                // Those checks ran on code that no longer exists.
                issues.iter_mut().for_each(|issue| issue.proof.checks_together.clear());
            }
            let rebuilt = case.with_issues(repo, &issues, &self.rules.agents_md)?.diff()?;
            self.summary.cases_changed += usize::from(rebuilt != diff);
            diff = rebuilt;
            let shown = DiffView::new(&String::from_utf8_lossy(&diff));
            issues.retain_mut(|issue| self.is_still_shown(issue, &shown));
        }
        self.sign(&mut issues);
        Ok(self.case_with(issues, is_doubted).map(|case| (case, diff)))
    }

    /// The issue as people want it, on the lines of the case as it stands; `None` to leave it out.
    fn decide(&mut self, claim: Claim<'_>, shown: &DiffView) -> Option<Issue> {
        let ballots = self.tally.on(&claim.subject);
        let (standing, mut issue) = (ballots.standing(), claim.issue.into_owned());
        let votes = ballots.record(self.policy.accepts);
        let is_rejected = standing == Standing::Rejected
            || self.rules.rejected.iter().any(|it| Some(&it.id) == issue.label.rule_id.as_ref());
        if claim.raised_by.is_some() {
            if !votes.validated {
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
        }
        if claim.raised_by.is_some() {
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
        if let Some(wanted) = changes.place.filter(|_| issue.lines().is_some()) {
            let fits = |place: &Place| {
                place.at.file_path == issue.file_path
                    && (issue.edit.is_none() || shows_edit(issue, &place.at))
            };
            match shown.find(&wanted).filter(fits) {
                Some(place) => place.put_on(issue),
                None => self.warn(issue, "keeps its lines: the chosen ones no longer show it"),
            }
        }
        *issue != before
    }

    /// An issue that was raised on planted code may be about that code, so it cannot outlive it.
    fn outlives(&mut self, issue: &Issue, gone: &[&Issue]) -> bool {
        let was_raised = issue.validation.record.as_ref().is_some_and(|it| it.raised_by.is_some());
        let place = Place::of(issue).filter(|_| was_raised);
        let is_lost = place.is_some_and(|it| gone.iter().any(|gone| shows_edit(gone, &it.at)));
        if is_lost {
            self.warn(issue, "is left out: it stands on a planted edit that was removed");
        }
        !is_lost
    }

    /// Removing an edit can shrink a hunk, and removing a rule moves the lines of AGENTS.md.
    fn is_still_shown(&mut self, issue: &mut Issue, shown: &DiffView) -> bool {
        let Some(place) = Place::of(issue).filter(|_| issue.edit.is_none()) else { return true };
        let is_shown = if self.case.issues.iter().any(|it| it.file_path == issue.file_path) {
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
            if issue.id.is_empty() {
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
    fn case_with(self, issues: Vec<Issue>, is_doubted: bool) -> Option<Case> {
        let mut case = Case { issues, validation: Default::default(), ..self.case.clone() };
        case.opinion.suspects.retain(|suspect| {
            let subject = ItemId::of_suspect(self.case, suspect);
            let mut records = case.issues.iter().filter_map(|it| it.validation.record.as_ref());
            self.tally.on(&subject).standing() != Standing::Rejected
                && records.all(|record| record.subject != subject.0)
        });
        if case.kind == CaseKind::Injected && case.issues.iter().all(|it| it.edit.is_none()) {
            case.kind = CaseKind::Clean;
        }
        if !case.issues.is_empty() {
            return Some(case);
        }
        let ballots = self.tally.on(&ItemId::of_clean(&case));
        let votes = ballots.record(self.policy.accepts);
        let votes = Votes { validated: votes.validated && !is_doubted, ..votes };
        // A historical PR needed a fix, so it is no control even if its labels were wrong.
        if case.kind == CaseKind::Historical
            || ballots.standing() == Standing::Rejected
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
