//! c-CRAB's pass rate: how many issues are gone once a fixer has acted on a reviewer's findings.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::run::in_parallel;
use super::workspace::Workspace;
use super::{Attempt, Failure, Finding, Workspaces};
use crate::dataset::{Case, Check, Dataset, Issue, StructuralOracle, json_lines};
use crate::git::Repo;
use crate::rules::RuleSet;
use crate::support::process::{Job, Limits};
use crate::support::wording::shell_word;
use crate::syntax::Language;
use crate::verify::{ShellCommand, oracle};

pub struct Settings {
    /// A shell line that edits the checkout.
    pub fixer: String,
    pub limits: Limits,
    /// Runs after the fixer, and before the tests.
    pub setup: Option<ShellCommand>,
    /// Without it there are no behavioural oracles.
    pub test: Option<ShellCommand>,
    pub jobs: NonZeroUsize,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub reviewers: BTreeMap<String, PassRates>,
    /// An oracle counts if it passes for any reviewer.
    pub union: PassRates,
    /// Behavioural oracles that are in no rate, because there is no test command.
    pub not_run: usize,
    /// Where the fixer or the setup failed. What was fixed by then still counts.
    pub failures: Vec<Failure>,
    pub oracles: Vec<OracleResult>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct PassRates {
    pub all: PassRate,
    pub behavioural: PassRate,
    pub structural: PassRate,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct PassRate {
    pub passed: usize,
    pub oracles: usize,
    /// From 0 to 1. Null where there is no oracle.
    pub rate: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OracleKind {
    Behavioural,
    Structural,
}

#[derive(Debug, Serialize)]
pub struct OracleResult {
    pub reviewer: String,
    pub case: String,
    pub issue: String,
    pub kind: OracleKind,
    /// `not_run` where the reviewer gave the fixer nothing to act on. Only `passed` is a pass.
    pub result: Check,
}

/// Gives the fixer each reviewer's findings on each case, from the reviewer's first try.
///
/// `on_progress` is called once for each reviewer and case.
pub fn run(
    dataset: &Dataset,
    workspaces: &Workspaces<'_>,
    reviewers: &BTreeSet<String>,
    findings: &[Finding],
    settings: &Settings,
    on_progress: impl Fn() + Sync,
) -> Result<Report> {
    let mut said: BTreeMap<(&str, &str), Vec<&Finding>> = BTreeMap::new();
    for finding in findings.iter().filter(|finding| finding.repeat == 1) {
        said.entry((&finding.reviewer, &finding.case)).or_default().push(finding);
    }
    let mut books = BTreeMap::new();
    for source in &dataset.manifest.sources {
        books.insert(&source.name, RuleSet::from_json(&dataset.rules_json(source)?)?);
    }
    let tasks =
        reviewers.iter().flat_map(|name| dataset.cases.iter().map(move |case| (name, case)));
    let tasks: Vec<_> = tasks.collect();
    let tried = in_parallel(&tasks, settings.jobs, on_progress, |&(reviewer, case)| {
        let mut trial = Trial::new(reviewer, case, settings);
        let findings = said.get(&(reviewer.as_str(), case.id.0.as_str()));
        // With no findings, whatever the fixer mended would be its own merit.
        if let Some(findings) = findings.filter(|_| !trial.results.is_empty()) {
            let workspace = workspaces.open(case)?;
            trial.fix(&workspace, findings)?;
            trial.check(&workspace.checkout(), workspaces.repo(case)?, &books[&case.repo])?;
        }
        Ok(trial)
    })?;

    let (mut oracles, mut failures) = (Vec::new(), Vec::new());
    for Trial { attempt, results, faults, .. } in tried {
        oracles.extend(results.into_iter().map(|(issue, kind, result)| OracleResult {
            reviewer: attempt.reviewer.clone(),
            case: attempt.case.clone(),
            issue: issue.id.clone(),
            kind,
            result,
        }));
        failures
            .extend(faults.into_iter().map(|reason| Failure { attempt: attempt.clone(), reason }));
    }
    let own = |name: &String| PassRates::of(oracles.iter().filter(|it| it.reviewer == *name));
    let with_tests = dataset.cases.iter().flat_map(|case| &case.issues).filter(|it| has_tests(it));
    Ok(Report {
        reviewers: reviewers.iter().map(|name| (name.clone(), own(name))).collect(),
        union: PassRates::of(oracles.iter()),
        not_run: if settings.test.is_none() { with_tests.count() } else { 0 },
        failures,
        oracles,
    })
}

fn has_tests(issue: &Issue) -> bool {
    issue.proof.behavioural_oracle.is_some() || issue.proof.attached_test.is_some()
}

/// One reviewer's findings on one case, put to the oracles.
struct Trial<'a> {
    attempt: Attempt,
    case: &'a Case,
    settings: &'a Settings,
    results: Vec<(&'a Issue, OracleKind, Check)>,
    faults: Vec<String>,
}

impl<'a> Trial<'a> {
    fn new(reviewer: &str, case: &'a Case, settings: &'a Settings) -> Self {
        let results = case.issues.iter().flat_map(|issue| {
            let structural = StructuralOracle::of(issue).map(|_| OracleKind::Structural);
            let can_test = settings.test.is_some() && has_tests(issue);
            let kinds = structural.into_iter().chain(can_test.then_some(OracleKind::Behavioural));
            kinds.map(move |kind| (issue, kind, Check::NotRun))
        });
        let attempt = Attempt { case: case.id.0.clone(), reviewer: reviewer.to_owned(), repeat: 1 };
        Self { attempt, case, settings, results: results.collect(), faults: Vec::new() }
    }

    fn fix(&mut self, workspace: &Workspace<'_>, findings: &[&Finding]) -> Result<()> {
        let file = workspace.path("findings.jsonl");
        fs::write(&file, json_lines(findings)?)?;
        // A script is the first or second word, as in `./fix.sh` or `python fix.py`.
        let words = self.settings.fixer.splitn(3, ' ').enumerate().map(|(at, word)| {
            let script = workspace.users_file(word.as_ref()).filter(|_| at < 2);
            script.map_or(word.to_owned(), |path| shell_word(&path.to_string_lossy()))
        });
        let shell = ["/bin/sh", "-c", &Vec::from_iter(words).join(" ")].map(Into::into);
        let variables = [("PRSMITH_FINDINGS", file.into())];
        let finished = workspace.run(shell.into(), &variables, self.settings.limits)?;
        if !finished.ending.is_success() {
            self.faults.push(format!("the fixer {}", workspace.ending(&finished)));
        }
        Ok(())
    }

    fn check(&mut self, checkout: &Path, repo: &Repo, rules: &RuleSet) -> Result<()> {
        let (structural, behavioural): (Vec<_>, Vec<_>) =
            self.results.iter_mut().partition(|(_, kind, _)| *kind == OracleKind::Structural);
        for (issue, _, result) in structural {
            *result = oracle::structural(repo, rules, self.case, issue, checkout)?;
        }
        let Some(test) = self.settings.test.as_ref().filter(|_| !behavioural.is_empty()) else {
            return Ok(());
        };
        let ready = restore_tests(self.case, repo, checkout)
            .and_then(|()| oracle::restore_withheld(repo, self.case, checkout))
            .and_then(|()| self.settings.setup.iter().try_for_each(|it| set_up(it, checkout)));
        self.faults.extend(ready.as_ref().err().map(|error| format!("{error:#}")));
        for (issue, _, result) in behavioural {
            *result = match ready {
                Ok(()) => oracle::behavioural(issue, checkout, test)?,
                Err(_) => Check::Inconclusive,
            };
        }
        Ok(())
    }
}

fn set_up(command: &ShellCommand, checkout: &Path) -> Result<()> {
    let job = Job::shell(&command.line).environment(command.environment.clone());
    let ending = job.limits(command.limits).run_in(checkout)?.ending;
    anyhow::ensure!(ending.is_success(), "the setup command {ending}");
    Ok(())
}

/// Undoes the fixer's edits to test files: a test that it has weakened proves nothing.
fn restore_tests(case: &Case, repo: &Repo, checkout: &Path) -> Result<()> {
    let reviewed = case.with_issues(repo, &case.issues, "")?;
    for file in repo.files(case.merged_sha.parse()?)? {
        let name = file.path.as_str();
        let is_test =
            Language::of_path(name).is_some() && Language::of_runtime_path(name).is_none();
        if !is_test || case.issues.iter().any(|issue| issue.file_path == name) {
            continue;
        }
        // A test that is gone cannot pass, so only those that are there matter.
        let path = checkout.join(name);
        let (Ok(real), Some(original)) = (path.canonicalize(), reviewed.file(name)?) else {
            continue;
        };
        anyhow::ensure!(real == path && real.is_file(), "the fixer replaced the test {name}");
        if fs::read(&path)? != original {
            fs::write(&path, original)?;
        }
    }
    Ok(())
}

impl Report {
    /// Leaves out the oracles of the issues whose ids do not count.
    pub fn narrow(&mut self, counts: impl Fn(&str) -> bool) {
        self.oracles.retain(|it| counts(&it.issue));
        for (name, rates) in &mut self.reviewers {
            *rates = PassRates::of(self.oracles.iter().filter(|it| it.reviewer == *name));
        }
        self.union = PassRates::of(self.oracles.iter());
    }
}

impl PassRates {
    fn of<'a>(results: impl Iterator<Item = &'a OracleResult>) -> Self {
        let mut passes: BTreeMap<(OracleKind, &str, &str), bool> = BTreeMap::new();
        for it in results {
            *passes.entry((it.kind, &it.case, &it.issue)).or_default() |=
                it.result == Check::Passed;
        }
        let rate = |wanted: Option<OracleKind>| {
            let own = passes.iter().filter(|((kind, ..), _)| wanted.is_none_or(|it| it == *kind));
            let (oracles, passed) =
                (own.clone().count(), own.filter(|(_, passed)| **passed).count());
            PassRate {
                passed,
                oracles,
                rate: (oracles > 0).then(|| passed as f64 / oracles as f64),
            }
        };
        Self {
            all: rate(None),
            behavioural: rate(Some(OracleKind::Behavioural)),
            structural: rate(Some(OracleKind::Structural)),
        }
    }
}
