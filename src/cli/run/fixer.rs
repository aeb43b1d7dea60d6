//! The flags with which `score` measures the pass rate.

use std::collections::BTreeSet;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::{MAX_NAMED, SandboxArgs};
use crate::cli::source::{MovedArgs, open_repos};
use crate::dataset::Dataset;
use crate::review::fixer::{self, Report, Settings};
use crate::review::{Failure, Finding, Workspaces};
use crate::support::error::usage;
use crate::support::process::{Environment, Limits};
use crate::support::terminal;
use crate::support::wording::counted;
use crate::verify::ShellCommand;

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Pass rate")]
pub struct FixerArgs {
    /// A shell line that edits a checkout as the findings in $PRSMITH_FINDINGS ask
    #[arg(long, value_name = "CMD")]
    fixer: Option<String>,
    /// Installs what the tests need, after the fixer
    #[arg(long, value_name = "CMD")]
    setup: Option<String>,
    /// Runs the tests, as for `verify`; without it only the structural oracles run
    #[arg(long, value_name = "CMD")]
    test: Option<String>,
    /// Let the setup and the tests see this variable, although it looks like a secret
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pass_env: Vec<String>,
    /// The time limit of each of these commands
    #[arg(long, value_name = "SECONDS", default_value = "1800")]
    fixer_timeout: NonZeroU32,
    /// Checkouts to fix at once
    #[arg(long, value_name = "N", default_value = "1")]
    fixer_jobs: NonZeroUsize,
    #[command(flatten)]
    source: MovedArgs,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

impl FixerArgs {
    /// Runs the fixer, if there is one, and warns of its failures. `dataset` is `None` for an
    /// answer key in Qodo's format. The fixer does not see `hidden`.
    pub fn run(
        &self,
        dataset: Option<&Dataset>,
        reviewers: &BTreeSet<String>,
        findings: &[Finding],
        hidden: &[PathBuf],
    ) -> Result<Option<Report>> {
        let Some(line) = &self.fixer else { return Ok(None) };
        let Some(dataset) = dataset else {
            let hint = "score against the dataset's folder, which has the code and the oracles";
            return Err(usage("--fixer needs a dataset", hint));
        };
        let time = Duration::from_secs(self.fixer_timeout.get().into());
        let limits = Limits { time, ..Limits::default() };
        let environment = Environment::WithoutSecrets { except: self.pass_env.clone() };
        let [setup, test] = [&self.setup, &self.test].map(|line| {
            line.clone().map(|line| ShellCommand { line, limits, environment: environment.clone() })
        });
        let settings = Settings { fixer: line.clone(), limits, setup, test, jobs: self.fixer_jobs };
        let repos = open_repos(dataset, &dataset.cases, &self.source)?;
        let mut workspaces = Workspaces::new(dataset, repos, self.sandbox.open("fixer")?)?;
        hidden.iter().for_each(|path| workspaces.hide(path));
        let bar = terminal::progress("Fixing", reviewers.len() * dataset.cases.len());
        let report =
            fixer::run(dataset, &workspaces, reviewers, findings, &settings, || bar.inc(1))?;
        for Failure { attempt, reason } in report.failures.iter().take(MAX_NAMED) {
            terminal::warn(format!("case {} of {}: {reason}", attempt.case, attempt.reviewer));
        }
        if report.not_run > 0 {
            let left_out = counted(report.not_run, "behavioural oracle");
            terminal::warn(format!("the pass rate leaves out {left_out}; --test runs them"));
        }
        Ok(Some(report))
    }
}
