//! Chooses the issues with which a case passes every check, and records that it does.

use std::collections::BTreeSet;

use super::Stop;
use super::search::{Contender, NO_TRACELESS_WAY, OLDER_TEST, Search, red};
use crate::dataset::{Case, Check, Checks, IssueKind, Loss, Step, StructuralOracle, Tier};
use crate::edit::Edit;
use crate::inject::with_key;
use crate::verify::compare::{has_more_diagnostics, is_worse, unusable};
use crate::verify::tree::Changes;

/// The quickest first, as the first failure settles it.
const STEPS: [Step; 3] = [Step::Lint, Step::Build, Step::Tests];

/// A case that passes, and the steps that fail as they do on the clean PR.
type Green = (Case, Vec<Step>);

/// A choice of issues, by their first edits, and what came of running it.
type Trial = (Vec<Option<Edit>>, Result<Green, String>);

struct Chooser<'a> {
    search: Search<'a>,
    tried: Vec<Trial>,
}

pub fn assemble(mut search: Search<'_>) -> Result<Case, Stop> {
    let least = &search.recipe.settings;
    let own = search.planted(IssueKind::Bug)?;
    let wanted = own.len();
    let (mut bugs, mut first) = (search.start(own)?, Vec::new());
    while first.len() < wanted
        && let Some(bug) = search.next_bug(&mut bugs, &first)?
    {
        first.push(bug);
    }
    let violations: Vec<_> =
        search.planted(IssueKind::Violation)?.into_iter().map(Contender::new).collect();
    let mut chooser = Chooser { search, tried: Vec::new() };
    let least_bugs = least.bugs.min.min(wanted);
    if first.len() < least_bugs {
        return Err(chooser.short_of(IssueKind::Bug));
    }

    // Most often the first choice passes, and one run of each command is all that it takes.
    let mut chosen: Vec<_> = first.iter().chain(&violations).cloned().collect();
    if chosen.len() > 1 && chooser.check(&chosen)?.is_err() || chosen.len() == 1 {
        chosen.clear();
        for bug in first {
            chooser.try_adding(&mut chosen, bug)?;
        }
        while chosen.len() < wanted
            && let Some(bug) = chooser.search.next_bug(&mut bugs, &chosen)?
        {
            chooser.try_adding(&mut chosen, bug)?;
        }
        if chosen.len() < least_bugs {
            return Err(chooser.short_of(IssueKind::Bug));
        }
        let (bugs, wanted) = (chosen.len(), violations.len());
        for violation in violations {
            chooser.try_adding(&mut chosen, violation)?;
        }
        if chosen.len() < bugs + wanted {
            let attempts = chooser.search.runner.settings.attempts;
            for issue in chooser.search.alternatives(IssueKind::Violation, attempts)? {
                if chosen.len() < bugs + wanted {
                    chooser.try_adding(&mut chosen, Contender::new(issue))?;
                }
            }
        }
        if chosen.len() - bugs < least.violations.min.min(wanted) {
            return Err(chooser.short_of(IssueKind::Violation));
        }
    }
    if chosen.is_empty()
        && chooser.search.bare.issues.len() < chooser.search.runner.case.issues.len()
    {
        return Err(chooser.short_of(if wanted > 0 {
            IssueKind::Bug
        } else {
            IssueKind::Violation
        }));
    }
    let green = chooser.check(&chosen)?.map_err(|why| Stop::Lost(Loss::RedAsMerged, why))?;
    Ok(chooser.record(green))
}

impl Chooser<'_> {
    fn try_adding(
        &mut self,
        chosen: &mut Vec<Contender>,
        contender: Contender,
    ) -> Result<(), Stop> {
        let kind = contender.issue.label.kind;
        chosen.push(contender);
        if let Err(why) = self.check(chosen)? {
            chosen.pop();
            self.search.refuse(kind, why);
        }
        Ok(())
    }

    fn short_of(&self, kind: IssueKind) -> Stop {
        let own = self.search.refusals.iter().filter(|((other, _), _)| *other == kind);
        let reasons: Vec<_> = own.map(|((_, why), count)| format!("{why} ({count})")).collect();
        let loss = if kind == IssueKind::Bug { Loss::NoProvenBug } else { Loss::NoQuietViolation };
        Stop::Lost(loss, format!("a candidate {}", reasons.join(", or ")))
    }

    /// The case with these issues, or what speaks against the last of them.
    fn check(&mut self, chosen: &[Contender]) -> Result<Result<Green, String>, Stop> {
        let edits: Vec<_> = chosen.iter().map(|it| it.issue.edit.clone()).collect();
        if let Some((_, result)) = self.tried.iter().find(|(known, _)| *known == edits) {
            return Ok(result.clone());
        }
        let result = self.run(chosen, &format!("choice-{}", self.tried.len() + 1))?;
        self.tried.push((edits, result.clone()));
        Ok(result)
    }

    fn run(&mut self, chosen: &[Contender], name: &str) -> Result<Result<Green, String>, Stop> {
        let search = &mut self.search;
        let mut open = search.bare.clone();
        let failing: BTreeSet<_> = chosen.iter().flat_map(Contender::failing).collect();
        for contender in chosen {
            match search.injector.with_added(&open, search.change, &contender.issue)? {
                Some(issues) => open = with_key(search.runner.repo, &open, issues)?,
                None => return Ok(Err("is too close to another issue".to_owned())),
            }
        }
        let targets = chosen.iter().flat_map(|it| it.targets.iter().copied()).collect();
        let Some(case) = search.withholding(&open, &targets) else {
            return Ok(Err(NO_TRACELESS_WAY.to_owned()));
        };
        let (runner, mut tolerated) = (&mut search.runner, Vec::new());
        let (settings, changes) = (runner.settings, runner.showing(&case)?);
        for step in STEPS.into_iter().filter(|&step| settings.commands.get(step).is_some()) {
            let run = match changes == Changes::new() {
                true => runner.baseline(step)?,
                false => runner.run(step, &changes, name)?.into(),
            };
            // The fixes and the withheld tests must lead to a PR that passes, too.
            if run.is_green() && step != Step::Tests {
                continue;
            }
            let clean = runner.baseline(step)?;
            let is_tolerated = settings.tolerate.contains(&step);
            let fails = || format!("on the clean PR, the command {}", clean.ending);
            if let Some(why) =
                unusable(step, &clean).or((!clean.is_green() && !is_tolerated).then(fails))
            {
                return Err(red(step, &clean, why));
            }
            if is_worse(step, &clean, &run)
                || step != Step::Tests && has_more_diagnostics(&clean, &run)
            {
                return Ok(Err(match step {
                    Step::Lint => "fails the linters",
                    Step::Build => "breaks the build",
                    Step::Tests => OLDER_TEST,
                }
                .to_owned()));
            }
            if step == Step::Tests && !failing.iter().all(|test| clean.tests.has_passed(test)) {
                return Ok(Err("fails a test that --test does not run under that name".to_owned()));
            }
            tolerated.extend((!run.is_green()).then_some(step));
        }
        if !failing.is_empty() {
            let restored = runner.showing(&open)?;
            let run = runner.run_own_tests(&restored, &format!("{name}-restored"), None)?;
            if !failing.iter().all(|test| run.tests.failed.contains(*test)) {
                return Ok(Err("does not fail its tests again".to_owned()));
            }
        }
        Ok(Ok((case, tolerated)))
    }

    fn record(&self, (mut case, tolerated): Green) -> Case {
        let (before, settings) = (self.search.runner.case, self.search.runner.settings);
        let numbers = before.issues.iter().filter_map(|it| it.id.rsplit('-').next()?.parse().ok());
        let mut last: usize = numbers.max().unwrap_or(0);
        for issue in case.issues.iter_mut().filter(|issue| issue.edit.is_some()) {
            let known = before.issues.iter().find(|old| old.edit == issue.edit);
            last += usize::from(known.is_none());
            issue.id = known.map_or_else(|| format!("{}-{last}", before.id), |old| old.id.clone());
            issue.checks = Checks { syntax: issue.checks.syntax, ..Checks::default() };
            for step in settings.commands.steps() {
                let check =
                    if tolerated.contains(&step) { Check::Inconclusive } else { Check::Passed };
                issue.checks.set(step, check);
                issue.proof.checks_together.insert(step, check);
            }
            let note = |&step: &Step| {
                (step, "it fails on the clean PR too, and no more with the issues".to_owned())
            };
            issue.proof.check_notes = tolerated.iter().map(note).collect();
            issue.proof.tier = Tier::of(&issue.checks);
            issue.proof.structural_oracle = StructuralOracle::of(issue);
            issue.proof.verified_with = Some(settings.digest());
        }
        Case { green_with: Some(settings.digest()), ..case }
    }
}
