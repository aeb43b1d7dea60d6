//! What `verify` prints as it goes, and at its end.

use std::time::Instant;

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar};
use strum::VariantArray;

use crate::dataset::{Case, CaseKind, Check, Dataset, Issue, IssueKind, Step, Tier};
use crate::support::error::problem;
use crate::support::terminal;
use crate::verify::{Proved, Settings, has_fix_tests};

pub struct Progress<'a> {
    settings: &'a Settings,
    bar: ProgressBar,
    started: Instant,
    total: usize,
    done: usize,
    errors: usize,
    removed: usize,
    tidied: usize,
    emptied: usize,
}

fn planted<'a>(dataset: &'a Dataset, settings: &Settings) -> Vec<&'a Issue> {
    let issues = settings.shard.share_of(&dataset.cases).flat_map(|case| &case.issues);
    issues.filter(|issue| issue.edit.is_some()).collect()
}

impl<'a> Progress<'a> {
    pub fn start(dataset: &Dataset, settings: &'a Settings, total: usize) -> Self {
        let is_covered = |case: &&Case| {
            case.issues.iter().chain(&case.candidates).any(|issue| settings.covers(issue))
        };
        let earlier = settings.shard.share_of(&dataset.cases).filter(is_covered).count() - total;
        if earlier > 0 {
            terminal::note(format!(
                "cases that keep their results: {earlier}; --again redoes them"
            ));
        }
        let (bar, started) = (terminal::progress("Verifying", total), Instant::now());
        Self {
            settings,
            bar,
            started,
            total,
            done: 0,
            errors: 0,
            removed: 0,
            tidied: 0,
            emptied: 0,
        }
    }

    pub fn add(&mut self, case: &Case, result: Result<Proved>) {
        self.done += 1;
        match result {
            Ok(proved) => self.tell(case, &proved),
            Err(error) => {
                self.errors += 1;
                terminal::warn(format!("case {} was not verified: {error:#}", case.id));
            }
        }
        let share_left = (self.total - self.done) as f64 / self.done as f64;
        let left =
            format!("about {} left", HumanDuration(self.started.elapsed().mul_f64(share_left)));
        // A batch job's log has no bar.
        if self.bar.is_hidden() && self.done < self.total {
            terminal::note(format!("{} of {} cases done, {left}", self.done, self.total));
        }
        self.bar.inc(1);
        self.bar.set_message(left);
    }

    fn tell(&mut self, case: &Case, proved: &Proved) {
        for (step, why) in &proved.obstacles {
            terminal::warn(format!("case {}: no verdict on {step}: {why}", case.id));
        }
        if let Some(ending) = proved.format_fault {
            terminal::warn(format!("case {}: not tidied, as the formatter {ending}", case.id));
        }
        for removed in &proved.removed {
            let Issue { id, label, file_path, .. } = &removed.issue;
            let maker = label.operator.as_ref().or(label.rule_id.as_ref()).unwrap_or(&label.title);
            terminal::note(format!("removed {id} ({maker} in {file_path}), as {}", removed.reason));
        }
        if proved.case.kind == CaseKind::Clean && case.kind != CaseKind::Clean {
            self.emptied += 1;
            terminal::note(format!("case {} has too few issues left, and is now clean", case.id));
        }
        self.removed += proved.removed.len();
        self.tidied += proved.tidied;
    }

    pub fn finish(self, dataset: &Dataset) -> Result<()> {
        self.bar.finish_and_clear();
        let issues = planted(dataset, self.settings);
        let all = self.settings.shard.share_of(&dataset.cases).flat_map(|case| &case.issues);
        let real: Vec<_> = all.filter(|issue| issue.fixed_by.is_some()).collect();
        if !issues.is_empty() || real.is_empty() {
            checks_table(&issues)?;
            tiers_table(&issues)?;
        }
        if !real.is_empty() {
            terminal::print(format!(
                "\nReal defects: {}. With tests in their fix: {}. Proven by a test: {}.",
                real.len(),
                real.iter().filter(|issue| has_fix_tests(issue)).count(),
                real.iter().filter(|issue| issue.proof.attached_test.is_some()).count(),
            ))?;
        }
        let Self { removed, tidied, emptied, .. } = self;
        if self.settings.repair || !self.settings.drop.is_empty() {
            terminal::print(format!(
                "\nIssues removed: {removed}. Tidied: {tidied}. Cases now clean: {emptied}."
            ))?;
        } else if issues.iter().any(|issue| issue.checks.build == Check::Failed) {
            terminal::warn("some issues break the build; --repair replaces them");
        }
        let (verified, time) = (self.done - self.errors, HumanDuration(self.started.elapsed()));
        let logs = self.settings.logs.display();
        terminal::print(format!("\nCases verified: {verified}, in {time}. Logs: {logs}"))?;
        if self.errors > 0 {
            let hint = "mend what the warnings name; the same call then does only those cases";
            return Err(problem(
                format!("{} of {} cases were not verified", self.errors, self.total),
                hint,
            ));
        }
        Ok(())
    }
}

fn checks_table(issues: &[&Issue]) -> Result<()> {
    let checks = [Check::Passed, Check::Failed, Check::Inconclusive, Check::NotRun];
    let row = |name: &str, cells: [String; 4]| {
        terminal::print(format!("{name:<6}{}", cells.map(|cell| format!("{cell:>14}")).concat()))
    };
    row("", checks.map(|check| check.to_string()))?;
    Step::VARIANTS.iter().try_for_each(|&step| {
        let count = |check| issues.iter().filter(|issue| issue.checks.get(step) == check).count();
        row(&step.to_string(), checks.map(|check| count(check).to_string()))
    })
}

fn tiers_table(issues: &[&Issue]) -> Result<()> {
    terminal::print(format!("\n{:<18}{:>8}{:>12}{:>8}", "", "bugs", "violations", "share"))?;
    Tier::VARIANTS.iter().copied().map(Some).chain([None]).try_for_each(|tier| {
        let [bugs, violations] = [IssueKind::Bug, IssueKind::Violation].map(|kind| {
            issues.iter().filter(|it| it.proof.tier == tier && it.label.kind == kind).count()
        });
        let share = 100.0 * (bugs + violations) as f64 / issues.len().max(1) as f64;
        let name = tier.map_or("no tier proven".to_owned(), |tier| tier.to_string());
        terminal::print(format!("{name:<18}{bugs:>8}{violations:>12}{share:>7.0}%"))
    })
}
