//! What one command says about some changes to the clean PR.

use std::collections::BTreeSet;

use anyhow::Result;

use super::command::Run;
use super::compare::{self, first_complaint, is_worse, new_failures};
use super::runner::Runner;
use super::tree::Changes;
use crate::dataset::{Check, Step};

/// A hang counts as caught only if the clean PR takes at most this share of the time limit.
const HANG_MARGIN: u32 = 3;

#[derive(Clone, Debug)]
pub enum Verdict {
    /// Nothing new, which means nothing until a probe shows that the command reaches the site.
    Quiet,
    Passed,
    Failed {
        note: String,
        /// A line of the output. It stays out of the key, which must not vary from run to run.
        complaint: String,
        /// The tests that failed, if the runner came to its end. Empty if it names none.
        tests: Option<BTreeSet<String>>,
    },
    /// The changes made a difference that gives no verdict, as when the tests no longer start.
    Disturbed(String),
    Inconclusive(String),
    Skipped(&'static str),
}

impl Verdict {
    pub fn check(&self) -> Check {
        match self {
            Self::Passed => Check::Passed,
            Self::Failed { .. } => Check::Failed,
            Self::Quiet | Self::Disturbed(_) | Self::Inconclusive(_) => Check::Inconclusive,
            Self::Skipped(_) => Check::NotRun,
        }
    }

    pub fn note(&self) -> Option<&str> {
        match self {
            Self::Quiet | Self::Passed => None,
            Self::Failed { note, .. } | Self::Disturbed(note) | Self::Inconclusive(note) => {
                Some(note)
            }
            Self::Skipped(note) => Some(note),
        }
    }

    pub fn failing_tests(&self) -> Option<&BTreeSet<String>> {
        match self {
            Self::Failed { tests, .. } => tests.as_ref(),
            _ => None,
        }
    }
}

/// Why the step can say nothing about this case.
pub fn obstacle(runner: &mut Runner<'_>, step: Step) -> Result<Option<String>> {
    match &runner.setup_fault {
        Some(fault) => Ok(Some(fault.clone())),
        None => Ok(compare::unusable(step, &*runner.baseline(step)?)),
    }
}

/// Failures among `confirmed` are known not to be flaky, and need no second run.
pub fn judge(
    runner: &mut Runner<'_>,
    step: Step,
    changes: &Changes,
    name: &str,
    confirmed: &BTreeSet<String>,
) -> Result<Verdict> {
    if let Some(obstacle) = obstacle(runner, step)? {
        return Ok(Verdict::Inconclusive(obstacle));
    }
    let (baseline, run) = (runner.baseline(step)?, runner.run(step, changes, name)?);
    if step != Step::Tests {
        return Ok(of_static_check(step, &baseline, &run));
    }
    if !is_worse(step, &baseline, &run) {
        return Ok(if run.tests.passes < baseline.tests.passes {
            Verdict::Disturbed("fewer tests passed than on the clean PR, yet none failed".into())
        } else {
            Verdict::Quiet
        });
    }
    let failures = new_failures(&baseline, &run);
    if run.has_exited() && !failures.is_disjoint(confirmed) {
        return Ok(caught(failures));
    }
    // The clean PR runs in between, so that a test which has begun to fail for good is no proof.
    let clean_again = runner.repeated_baseline()?;
    let again = runner.run(step, changes, &format!("{name}-again"))?;
    let is_slow =
        baseline.elapsed.max(clean_again.elapsed) * HANG_MARGIN > runner.settings.limits.time;
    Ok(of_failing_tests([&baseline, &clean_again], [&run, &again], is_slow))
}

fn of_static_check(step: Step, baseline: &Run, run: &Run) -> Verdict {
    let note = if !run.has_exited() {
        return Verdict::Inconclusive(format!("the command {}", run.ending));
    } else if !is_worse(step, baseline, run) {
        // A compiler stops at the first stage that has errors, and so hides the later ones.
        if step == Step::Build && !run.ending.is_success() {
            return Verdict::Inconclusive("the clean PR's own errors may hide new ones".into());
        }
        return Verdict::Quiet;
    } else if baseline.ending.is_success() {
        format!("the command {}, but not on the clean PR", run.ending)
    } else if compare::has_more_diagnostics(baseline, run) {
        "the command reports more than on the clean PR".to_owned()
    } else {
        return Verdict::Inconclusive("the command's reports differ, but are no more".into());
    };
    Verdict::Failed { note, complaint: first_complaint(baseline, run), tests: None }
}

fn of_failing_tests(clean: [&Run; 2], changed: [&Run; 2], is_slow: bool) -> Verdict {
    let ([baseline, clean_again], [run, again]) = (clean, changed);
    let flaky = || Verdict::Inconclusive("the tests are flaky: a rerun did not agree".into());
    if compare::unusable(Step::Tests, clean_again).is_some() {
        return flaky();
    }
    let steady = &new_failures(baseline, run) & &new_failures(baseline, again);
    let steady = &steady - &clean_again.tests.failed;
    let ending = run.ending;
    if !steady.is_empty() {
        caught(steady)
    } else if ending != again.ending || !new_failures(baseline, run).is_empty() {
        flaky()
    } else if !run.has_exited() && is_slow {
        Verdict::Inconclusive(format!("the command {ending}, and the clean PR is slow too"))
    } else if !run.has_exited() {
        let note = format!("the command {ending}, twice");
        Verdict::Failed { complaint: note.clone(), note, tests: None }
    } else if !clean_again.is_green() {
        flaky()
    } else if baseline.tests.passes.is_some() {
        Verdict::Disturbed(format!("the command {ending}, but names no failed test"))
    } else {
        let note = format!("the command {ending}, twice, but not on the clean PR");
        Verdict::Failed { note, complaint: first_complaint(baseline, run), tests: Some(steady) }
    }
}

fn caught(tests: BTreeSet<String>) -> Verdict {
    let note = match tests.len() {
        1 => "1 test fails that passes on the clean PR".to_owned(),
        count => format!("{count} tests fail that pass on the clean PR"),
    };
    Verdict::Failed {
        note,
        complaint: tests.first().cloned().unwrap_or_default(),
        tests: Some(tests),
    }
}
