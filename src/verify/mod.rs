//! Proves issues with the repository's own compiler, linter and tests.
//!
//! Each case gets a [`Runner`], on which `prove` runs the user's commands and `judge` compares them
//! with the clean PR. A green result stands only once a `probe` shows that the command reaches the
//! site. The [`oracle`]s later tell whether someone has fixed an issue.

mod attach;
mod command;
mod compare;
mod environment;
mod failure;
pub mod green;
mod hide;
mod historical;
mod judge;
pub mod oracle;
mod probe;
mod prove;
mod repair;
mod restored;
mod runner;
mod store;
mod suggest;
mod test_report;
#[cfg(test)]
mod tests;
mod tree;
mod witness;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::Result;
use serde::Serialize;

pub use command::ShellCommand;
pub use historical::has_fix_tests;
pub use prove::Proved;
pub use runner::Runner;
pub use store::{copy_once, save_test};
pub use suggest::suggest;
pub use witness::{add_witnesses, wants_witness};

use crate::dataset::{Case, CaseKind, Dataset, Issue, Shard, Step, Tier};
use crate::git::Repo;
use crate::support::process::{Environment, Limits};
use crate::support::seed::Seed;
use repair::{Recipe, Repairer};

/// Shell lines, each run at the root of a checkout.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Commands {
    pub setup: Option<String>,
    pub format: Option<String>,
    pub build: Option<String>,
    pub lint: Option<String>,
    pub test: Option<String>,
    /// Runs only the files in `$PRSMITH_TEST_LIST`.
    #[serde(rename = "quick-test", skip_serializing_if = "Option::is_none")]
    pub quick_test: Option<String>,
}

impl Commands {
    fn get(&self, step: Step) -> Option<&str> {
        match step {
            Step::Build => self.build.as_deref(),
            Step::Lint => self.lint.as_deref(),
            Step::Tests => self.test.as_deref(),
        }
    }

    /// Those that have a command, in the order in which they run.
    pub fn steps(&self) -> Vec<Step> {
        let steps = [Step::Build, Step::Lint, Step::Tests].into_iter();
        steps.filter(|&step| self.get(step).is_some()).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub commands: Commands,
    pub limits: Limits,
    pub environment: Environment,
    /// Where trees and their build folders are kept between cases and runs.
    pub work: PathBuf,
    pub logs: PathBuf,
    /// Whether the setup runs once for each set of lockfiles, rather than once a case.
    pub keep_environments: bool,
    pub green: bool,
    /// How many bugs one case may try, to become green.
    pub tries: usize,
    /// The steps that a green case may fail, as long as its clean PR fails them no less.
    pub tolerate: Vec<Step>,
    /// The name of the model that writes witnesses, if any does.
    pub witness_model: Option<String>,
    pub repair: bool,
    pub drop: Vec<Tier>,
    /// How many replacements one case may try.
    pub attempts: usize,
    /// Also verify the cases that have results from the same commands.
    pub again: bool,
    pub shard: Shard,
    pub jobs: usize,
}

impl Settings {
    /// Stands for everything that shapes a result.
    fn digest(&self) -> String {
        let Limits { time, memory, .. } = self.limits;
        let shape = (&self.commands, time, memory, self.repair, &self.drop, self.attempts);
        let digest = Seed::new(0).with(serde_json::json!(shape).to_string());
        let green = serde_json::json!((self.tries, &self.tolerate, &self.witness_model));
        if self.green { digest.with(green.to_string()) } else { digest }.hex()
    }

    /// Whether these commands have anything to say about the issue.
    pub fn covers(&self, issue: &Issue) -> bool {
        issue.edit.is_some() || (self.commands.test.is_some() && has_fix_tests(issue))
    }

    /// The cases of this shard that have such issues without results from these settings.
    pub fn pending<'a>(&self, dataset: &'a Dataset) -> Vec<&'a Case> {
        let digest = Some(self.digest());
        let is_pending = |case: &&Case| {
            let all = case.issues.iter().chain(&case.candidates);
            let mut covered = all.filter(|issue| self.covers(issue));
            covered.any(|issue| self.again || issue.proof.verified_with != digest)
        };
        self.shard.share_of(&dataset.cases).filter(is_pending).collect()
    }
}

/// Logs hold times and paths, so they stay out of the dataset, which is reproducible.
pub fn usual_logs(dataset: &Path) -> Result<PathBuf> {
    Ok(dataset.canonicalize()?.with_added_extension("logs"))
}

/// Verifies `cases`, saves each as it ends, and tells `report`. `repos` are by source name.
///
/// One case's error does not stop the others.
pub fn run(
    dataset: &Dataset,
    cases: &[&Case],
    repos: &BTreeMap<String, Repo>,
    settings: &Settings,
    mut report: impl FnMut(&Case, Result<Proved>),
) -> Result<()> {
    let mut recipes = BTreeMap::new();
    for case in cases.iter().filter(|_| settings.repair || !settings.drop.is_empty()) {
        if case.kind != CaseKind::Historical && !recipes.contains_key(&case.repo) {
            recipes.insert(&case.repo, Recipe::of(dataset, case)?);
        }
    }
    let verify = |case: &Case| {
        let repo = &repos[&case.repo];
        let mut runner = Runner::open(dataset, case, repo, settings)?;
        let mut proved = if case.issues.iter().all(|issue| issue.edit.is_none()) {
            let (case, removed, obstacles) = (case.clone(), Vec::new(), Vec::new());
            Proved { case, removed, tidied: 0, format_fault: None, obstacles }
        } else {
            let repairer = recipes.get(&case.repo).map(|recipe| Repairer::new(recipe, &runner));
            prove::prove(&mut runner, repairer.transpose()?)?
        };
        historical::prove(&mut runner, &mut proved)?;
        let agents_md = dataset.agents_md(dataset.source_of(case)?)?;
        let diff = case.with_issues(repo, &proved.case.issues, &agents_md)?.diff()?;
        store::save_case(dataset.root(), case, &proved.case, &diff, &settings.commands.steps())?;
        Ok(proved)
    };

    store::mark(dataset.root(), settings.shard, &settings.digest(), false)?;
    let mut is_finished = true;
    in_parallel(cases, settings.jobs, verify, |case, result| {
        is_finished &= result.is_ok();
        report(case, result);
    })?;
    store::mark(dataset.root(), settings.shard, &settings.digest(), is_finished)
}

/// Builds the case's environment in the tree of each job. Returns why the setup failed, if it did.
pub fn prepare(
    dataset: &Dataset,
    case: &Case,
    repo: &Repo,
    settings: &Settings,
) -> Result<Option<String>> {
    // Each runner holds its tree, so that the next takes another.
    let runners = (0..settings.jobs).map(|_| Runner::open(dataset, case, repo, settings));
    Ok(runners.collect::<Result<Vec<_>>>()?.into_iter().find_map(|runner| runner.setup_fault))
}

/// Does `work` on `jobs` cases at once, and tells `report` of each as it ends.
fn in_parallel<T: Send>(
    cases: &[&Case],
    jobs: usize,
    work: impl Fn(&Case) -> T + Sync,
    mut report: impl FnMut(&Case, T),
) -> Result<()> {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..jobs.min(cases.len()) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            let worker = thread::Builder::new().stack_size(crate::generate::STACK_BYTES);
            worker.spawn_scoped(scope, move || {
                while let Some(&case) = cases.get(next.fetch_add(1, Ordering::Relaxed)) {
                    let _ = sender.send((case, work(case)));
                }
            })?;
        }
        drop(sender);
        results.into_iter().for_each(|(case, result)| report(case, result));
        Ok(())
    })
}
