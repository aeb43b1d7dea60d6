//! One PR's way to its issues, with whatever models the run has.

use std::sync::atomic::Ordering;

use anyhow::Result;

use super::attempts::{Proposer, Task};
use super::listing::{self, LEGEND};
use super::{Assistant, Use, bugs, check, related, reword, violations};
use crate::analysis::{Change, PullRequest};
use crate::dataset::Proposal;
use crate::dataset::{Case, Origin, Rejection};
use crate::git::Repo;
use crate::inject::{CaseBuilder, CountRange, Planting};
use crate::llm::{Model, Unanswered};
use crate::rules::RuleSet;

/// What was paid for is nearly always planted. Operators supply the rest of a case.
const WEIGHT: f64 = 1000.0;
const MOST_PROPOSALS: usize = 5;

const EDITS: &str = "\
An edit is an exact search and replace in one file. It may change only lines marked `+`, and the \
imports that it needs, and must not just bring back the removed lines. Keep the formatter's layout.";

/// The model's proposals that passed the gate.
#[derive(Default)]
struct Offers {
    proposals: Vec<Proposal>,
    /// More may come when a batch is answered, so the case's issues are not final.
    is_waiting: bool,
}

impl Assistant {
    /// Gives `case` its issues, or says why the PR cannot be a case.
    pub fn fill(&self, case: &mut Case, at: &Planting<'_>) -> Result<Result<(), Rejection>> {
        // A control needs a model only to show that it could have taken issues.
        let asks = self.proposer.is_some() && !(at.is_clean && at.plant(case, &[])?.is_ok());
        let mut offers = match asks.then(|| at.injector.builder(at.change, case.pr.number)) {
            Some(Ok(builder)) => self.gather(builder, case, at),
            Some(Err(rejection)) => return Ok(Err(rejection)),
            None => Offers::default(),
        };
        loop {
            case.issues = match at.plant(case, &offers.proposals)? {
                Ok(issues) => issues,
                Err(rejection) => return Ok(Err(rejection)),
            };
            for issue in case.issues.iter_mut().filter(|it| it.label.origin == Origin::Model) {
                issue.opinion.model = self.proposer.as_ref().map(|it| it.model.name().to_owned());
            }
            if !offers.is_waiting {
                self.reword(case, at)?;
            }
            let Some(checker) = self.checker.as_ref().filter(|_| !offers.is_waiting) else {
                return Ok(Ok(()));
            };
            self.consult(checker, case, at.repo, at.rules, at.change)?;
            // One model's word against another's is no ground for a label.
            let is_disputed = |proposal: &mut Proposal| {
                case.issues.iter().any(|issue| {
                    issue.label.origin == Origin::Model
                        && issue.edit.as_ref() == Some(&proposal.edit)
                        && issue.opinion.second_opinion.as_ref().is_some_and(|it| !it.agrees)
                })
            };
            let withdrawn = offers.proposals.extract_if(.., is_disputed).count();
            self.withdrawn.fetch_add(withdrawn, Ordering::Relaxed);
            if withdrawn == 0 {
                let listing = listing::pull_request(&case.pr.title, at.change, self.context);
                let suspects = check::suspects(checker, at.change, &listing);
                case.opinion.suspects = self.usable(suspects).unwrap_or_default();
                return Ok(Ok(()));
            }
        }
    }

    fn gather(&self, mut builder: CaseBuilder<'_>, case: &Case, at: &Planting<'_>) -> Offers {
        let listing = listing::pull_request(&case.pr.title, at.change, self.context);
        let project = builder.project();
        let has_violation_site = !builder.violations(&project, at.seed).is_empty();
        let mut proposals: Vec<Proposal> = Vec::new();
        let mut offer = |proposal: Proposal| {
            if proposals.iter().any(|earlier| earlier.edit == proposal.edit) {
                return Err("it repeats an accepted proposal".to_owned());
            }
            let proposal = Proposal { weight: WEIGHT, ..proposal };
            builder.offer(proposal.clone()).map_err(|refusal| refusal.to_string())?;
            proposals.push(proposal);
            Ok(())
        };
        let share = |count: CountRange| count.max.div_ceil(2).min(MOST_PROPOSALS);
        let (mut is_waiting, mut has_violation) = (false, false);
        let (rules, most) =
            (violations::open_rules(at.rules, at.change), share(at.settings.violations));
        if let Some(proposer) =
            self.proposer_of(Use::Violations).filter(|_| most > 0 && !rules.is_empty())
        {
            let system = format!("{}\n\n{EDITS}\n\n{LEGEND}", violations::TASK);
            let material = format!("{listing}\nThe rules:\n{rules}");
            let task = Task { name: "violations", system: &system, material: &material, most };
            is_waiting = !proposer.solicit(&task, |violation: violations::Violation| {
                offer(violation.proposal(at.change, at.rules)?).inspect(|()| has_violation = true)
            });
        }
        // Bugs would be wasted on a PR that cannot be a case for want of a violation.
        let is_hopeless =
            at.settings.violations.min > 0 && !(has_violation || is_waiting) && !has_violation_site;
        let (families, most) = (bugs::families(at.settings), share(at.settings.bugs));
        if let Some(proposer) = self.proposer_of(Use::Bugs).filter(|_| most > 0 && !is_hopeless) {
            let system = format!("{}\n\n{EDITS}\n\n{LEGEND}", bugs::TASK);
            let names: Vec<String> = families.iter().map(ToString::to_string).collect();
            let pr = PullRequest::new(at.change, Some(at.repo));
            let room = self.context.saturating_sub(listing.len()).max(self.context / 3);
            let related = related::listing(&pr, &project, room);
            let listing =
                listing::whole_lines(&listing, self.context.saturating_sub(related.len()));
            let material = format!("{listing}{related}\nFamilies wanted: {}.\n", names.join(", "));
            let task = Task { name: "bugs", system: &system, material: &material, most };
            let admit = |bug: bugs::Bug| offer(bug.proposal(at.repo, at.change, &families)?);
            is_waiting |= !proposer.solicit(&task, admit);
        }
        Offers { proposals, is_waiting }
    }

    fn reword(&self, case: &mut Case, at: &Planting<'_>) -> Result<()> {
        let Some(Proposer { model, .. }) = self.proposer_of(Use::Descriptions) else {
            return Ok(());
        };
        let reviewed = case.with_issues(at.repo, &case.issues, &at.rules.agents_md())?;
        for issue in case.issues.iter_mut().filter(|it| it.label.origin == Origin::Operator) {
            let code = check::surroundings(issue, at.change, &reviewed)?;
            if let Some(description) = reword::description(model, issue, &code) {
                issue.label.description = description;
                issue.opinion.model = Some(model.name().to_owned());
            }
        }
        Ok(())
    }

    pub(super) fn consult(
        &self,
        checker: &Model,
        case: &mut Case,
        repo: &Repo,
        rules: &RuleSet,
        change: &Change,
    ) -> Result<()> {
        let reviewed = case.with_issues(repo, &case.issues, &rules.agents_md())?;
        for issue in &mut case.issues {
            let rule = rules.rules().iter().find(|it| issue.label.rule_id.as_ref() == Some(&it.id));
            let opinion = check::opinion(checker, issue, rule, change, &reviewed)?;
            issue.opinion.second_opinion = self.usable(opinion);
        }
        Ok(())
    }

    fn usable<T>(&self, answer: Result<T, Unanswered>) -> Option<T> {
        let is_junk = matches!(answer, Err(Unanswered::Malformed(_)));
        self.unusable_checks.fetch_add(is_junk.into(), Ordering::Relaxed);
        answer.ok()
    }
}
