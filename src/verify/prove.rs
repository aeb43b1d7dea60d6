//! One case: each issue alone, probes for what stayed green, and then all issues together.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use anyhow::Result;

use super::judge::{Verdict, judge, obstacle};
use super::probe;
use super::repair::Repairer;
use super::runner::Runner;
use crate::dataset::{
    Case, Check, Checks, FailingTests, Issue, IssueKind, Step, StructuralOracle, Tier,
};
use crate::support::process::Ending;

type Verdicts = BTreeMap<Step, Verdict>;

/// A case with its results.
pub struct Proved {
    pub case: Case,
    pub removed: Vec<Removed>,
    /// How many issues the formatter laid out anew.
    pub tidied: usize,
    /// How the formatter ended, if it failed.
    pub format_fault: Option<Ending>,
    /// Why a step could say nothing about the case.
    pub obstacles: Vec<(Step, String)>,
}

pub struct Removed {
    pub issue: Issue,
    pub reason: String,
}

struct Prover<'a, 'b> {
    runner: &'b mut Runner<'a>,
    case: Case,
    steps: Vec<Step>,
    alone: BTreeMap<String, Verdicts>,
    together: Verdicts,
}

pub fn prove<'a>(runner: &mut Runner<'a>, mut repairer: Option<Repairer<'a>>) -> Result<Proved> {
    let (settings, case) = (runner.settings, runner.case.clone());
    let steps = settings.commands.steps();
    let mut prover =
        Prover { runner, case, steps, alone: BTreeMap::new(), together: Verdicts::new() };
    let (mut removed, mut tidied) = (Vec::new(), 0);
    loop {
        while let Some(mut issue) = prover.next_unexamined() {
            if let Some(repairer) =
                repairer.as_mut().filter(|_| prover.runner.setup_fault.is_none())
                && settings.repair
                && repairer.tidy(prover.runner, &mut prover.case, &issue)?
            {
                tidied += 1;
                // What was proved of the old edit says nothing about the new one.
                if let Some(now) = prover.case.issues.iter_mut().find(|it| it.id == issue.id) {
                    now.proof = Default::default();
                    now.checks = Checks { syntax: now.checks.syntax, ..Checks::default() };
                    issue = now.clone();
                }
            }
            prover.examine(&issue)?;
        }
        // The later stages are dear, and wait until the earlier ones have nothing to replace.
        let mut unfit = prover.unfit();
        if unfit.is_empty() {
            prover.probe()?;
            unfit = prover.unfit();
        }
        if unfit.is_empty() {
            unfit.extend(prover.run_together()?);
        }
        let Some(repairer) = repairer.as_mut().filter(|_| !unfit.is_empty()) else { break };
        let ids: Vec<_> = unfit.iter().map(|it| it.issue.id.clone()).collect();
        repairer.replace(prover.runner, &mut prover.case, &ids)?;
        prover.alone.retain(|id, _| !ids.contains(id));
        removed.append(&mut unfit);
    }

    let (mut obstacles, mut can_run) = (Vec::new(), prover.runner.setup_fault.is_none());
    for step in prover.steps.clone() {
        // A step that never came to its baseline is not worth one now.
        let was_tried = |it: &Verdicts| matches!(it.get(&step), Some(Verdict::Inconclusive(_)));
        if prover.alone.values().any(was_tried) {
            obstacles.extend(obstacle(prover.runner, step)?.map(|why| (step, why)));
            can_run = can_run
                && !matches!(prover.runner.baseline(step)?.ending, Ending::Exited(126 | 127));
        }
    }
    // A missing tool is soon installed, and the same call should then try again.
    let case = prover.record(can_run.then(|| settings.digest()));
    Ok(Proved { case, removed, tidied, format_fault: prover.runner.format_fault, obstacles })
}

impl Prover<'_, '_> {
    fn planted(&self) -> impl Iterator<Item = &Issue> {
        self.case.issues.iter().filter(|issue| issue.edit.is_some())
    }

    fn next_unexamined(&self) -> Option<Issue> {
        self.planted().find(|issue| !self.alone.contains_key(&issue.id)).cloned()
    }

    fn examine(&mut self, issue: &Issue) -> Result<()> {
        let changes = self.runner.planting(slice::from_ref(issue))?;
        let mut verdicts = Verdicts::new();
        for &step in &self.steps {
            let verdict = if is_broken(&verdicts) {
                Verdict::Skipped("the build failed")
            } else if self.fault(issue, &verdicts).is_some() {
                break;
            } else {
                judge(self.runner, step, &changes, &issue.id, &BTreeSet::new())?
            };
            verdicts.insert(step, verdict);
        }
        self.alone.insert(issue.id.clone(), verdicts);
        Ok(())
    }

    /// Why the user does not want this issue.
    fn fault(&self, issue: &Issue, verdicts: &Verdicts) -> Option<String> {
        let settings = self.runner.settings;
        let is_violation = issue.label.kind == IssueKind::Violation;
        match (verdicts.get(&Step::Build), verdicts.get(&Step::Tests)) {
            (Some(Verdict::Failed { complaint, .. }), _) if settings.repair => {
                Some(format!("it breaks the build: {complaint}"))
            }
            (_, Some(Verdict::Failed { complaint: why, .. } | Verdict::Disturbed(why)))
                if settings.repair && is_violation =>
            {
                Some(format!("it is a violation that changes test results: {why}"))
            }
            _ => {
                let mut checks = Checks::default();
                verdicts.iter().for_each(|(&step, verdict)| checks.set(step, verdict.check()));
                let tier = settings.drop.iter().find(|tier| tier.fits(&checks))?;
                Some(format!("it is in the tier {tier}"))
            }
        }
    }

    fn unfit(&self) -> Vec<Removed> {
        let removed = |issue: &Issue| {
            Some(Removed {
                reason: self.fault(issue, &self.alone[&issue.id])?,
                issue: issue.clone(),
            })
        };
        self.planted().filter_map(removed).collect()
    }

    fn probe(&mut self) -> Result<()> {
        for &step in &self.steps {
            let is_quiet = |issue: &&Issue| {
                let verdict = self.alone.get(&issue.id).and_then(|verdicts| verdicts.get(&step));
                matches!(verdict, Some(Verdict::Quiet))
            };
            let quiet: Vec<_> = self.case.issues.iter().filter(is_quiet).collect();
            if quiet.is_empty() {
                continue;
            }
            let reached = probe::reached(self.runner, step, &quiet)?;
            for issue in quiet {
                let verdict = if reached.contains(&issue.id) {
                    Verdict::Passed
                } else {
                    Verdict::Inconclusive("nothing shows that the command reaches the site".into())
                };
                self.alone.entry(issue.id.clone()).or_default().insert(step, verdict);
            }
        }
        Ok(())
    }

    /// Returns the issue to replace if they break the build only between them.
    fn run_together(&mut self) -> Result<Option<Removed>> {
        self.together.clear();
        let planted: Vec<_> = self.planted().cloned().collect();
        let [_, .., last] = &planted[..] else { return Ok(None) };
        let changes = self.runner.planting(&planted)?;
        let confirmed = planted.iter().filter_map(|issue| self.failing_tests(issue));
        let confirmed = confirmed.flatten().cloned().collect();
        for &step in &self.steps {
            let is_reached = planted.iter().any(|issue| {
                let check = self.alone[&issue.id].get(&step).map(Verdict::check);
                matches!(check, Some(Check::Passed | Check::Failed))
            });
            let verdict = match is_broken(&self.together) {
                true => Verdict::Skipped("the build failed"),
                false => judge(self.runner, step, &changes, "together", &confirmed)?,
            };
            let is_passed = is_reached && matches!(verdict, Verdict::Quiet);
            self.together.insert(step, if is_passed { Verdict::Passed } else { verdict });
        }
        let reason = "it breaks the build together with the case's other issues".to_owned();
        let is_unfit = self.runner.settings.repair && is_broken(&self.together);
        Ok(is_unfit.then(|| Removed { issue: last.clone(), reason }))
    }

    fn failing_tests(&self, issue: &Issue) -> Option<&BTreeSet<String>> {
        self.alone.get(&issue.id)?.get(&Step::Tests)?.failing_tests()
    }

    /// The tests that tell whether this issue is gone from the whole case.
    fn behavioural_oracle(&self, issue: &Issue) -> Option<FailingTests> {
        let mut tests =
            self.failing_tests(issue).filter(|_| issue.label.kind == IssueKind::Bug)?.clone();
        let is_named = !tests.is_empty();
        // A test that another issue happens to mend would pass with nothing fixed.
        match self.together.get(&Step::Tests) {
            Some(Verdict::Passed) => return None,
            Some(Verdict::Failed { tests: Some(failing), .. }) => tests = &tests & failing,
            _ => {}
        }
        if is_named && tests.is_empty() {
            return None;
        }
        let others = self.planted().filter(|other| other.id != issue.id);
        let others: Vec<_> = others.filter_map(|other| self.failing_tests(other)).collect();
        let own = others.iter().fold(tests.clone(), |own, other| &own - other);
        let shared = own.is_empty() && !others.is_empty();
        Some(FailingTests { tests: if shared { tests } else { own }, shared })
    }

    /// Steps that had no command this time keep their earlier results.
    fn record(&self, verified_with: Option<String>) -> Case {
        let mut case = self.case.clone();
        if !case.issues.iter().map(|it| &it.id).eq(self.runner.case.issues.iter().map(|it| &it.id))
        {
            case.green_with = None;
        }
        for issue in case.issues.iter_mut().filter(|issue| issue.edit.is_some()) {
            for (&step, verdict) in &self.alone[&issue.id] {
                issue.checks.set(step, verdict.check());
                issue.proof.check_notes.remove(&step);
                issue.proof.check_notes.extend(verdict.note().map(|note| (step, note.to_owned())));
            }
            // The tests that prove a green case's bug are not among those that ran.
            if self.steps.contains(&Step::Tests) && issue.proof.hidden_test.is_none() {
                issue.proof.behavioural_oracle = self.behavioural_oracle(issue);
            }
            let is_revised = !(self.case.issues.iter().map(|it| &it.edit)).eq(self
                .runner
                .case
                .issues
                .iter()
                .map(|it| &it.edit));
            if is_revised {
                issue.proof.checks_together.clear();
            }
            let together = self.together.iter().map(|(&step, verdict)| (step, verdict.check()));
            issue.proof.checks_together.extend(together);
            issue.proof.structural_oracle = StructuralOracle::of(issue);
            issue.proof.tier = Tier::of(&issue.checks);
            issue.proof.verified_with.clone_from(&verified_with);
        }
        case
    }
}

fn is_broken(verdicts: &Verdicts) -> bool {
    matches!(verdicts.get(&Step::Build), Some(Verdict::Failed { .. }))
}
