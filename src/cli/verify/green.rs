//! `prsmith verify --green` and `--prepare`

use std::time::Instant;

use anyhow::Result;
use indicatif::HumanDuration;
use strum::VariantArray;

use crate::cli::source::{MovedArgs, open_repos};
use crate::dataset::{Case, CaseKind, Dataset, IssueKind, Loss, Step, pr_name};
use crate::llm::Model;
use crate::support::error::problem;
use crate::support::terminal;
use crate::support::wording::counted;
use crate::verify::green::{self, Greened};
use crate::verify::{self, Settings};

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Green cases")]
pub struct GreenArgs {
    /// Prove each bug by a test that leaves the PR, and keep only the cases that pass every check
    #[arg(long)]
    pub green: bool,
    /// How many bugs one case may try
    #[arg(long, value_name = "N", default_value_t = 30)]
    pub tries: usize,
    /// Keep a case whose clean PR fails this too, if its issues add nothing: build, lint or tests
    #[arg(long, value_name = "STEP", value_delimiter = ',', value_parser = parse_step)]
    tolerate: Vec<Step>,
}

fn parse_step(text: &str) -> Result<Step, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "test" => Ok(Step::Tests),
        name => name.parse().map_err(|_| "expected build, lint or tests"),
    }
}

impl GreenArgs {
    pub fn tolerated(&self) -> Vec<Step> {
        Step::VARIANTS.iter().copied().filter(|step| self.tolerate.contains(step)).collect()
    }
}

fn name(case: &Case) -> String {
    format!("case {} ({})", case.id, pr_name(case.pr.number, &case.merged_sha))
}

pub fn prepare(dataset: &Dataset, moved: &MovedArgs, settings: &Settings) -> Result<()> {
    let left_out = dataset.left_out()?;
    let cases = settings.shard.share_of(&dataset.cases).chain(left_out.iter().map(|it| &it.case));
    let cases: Vec<_> = cases.collect();
    let (repos, mut ready) = (open_repos(dataset, cases.iter().copied(), moved)?, 0);
    for case in terminal::progress("Preparing", cases.len()).wrap_iter(cases.iter()) {
        match verify::prepare(dataset, case, &repos[&case.repo], settings)? {
            Some(fault) => terminal::warn(format!("{}: {fault}", name(case))),
            None => ready += 1,
        }
    }
    terminal::print(format!("Cases with an environment: {ready} of {}", cases.len()))?;
    let hint = format!("the logs are in {}", settings.logs.display());
    if ready == 0 && !cases.is_empty() { Err(problem("every setup failed", hint)) } else { Ok(()) }
}

pub fn run(
    dataset: &Dataset,
    moved: &MovedArgs,
    settings: &Settings,
    model: Option<&Model>,
) -> Result<()> {
    let cases = green::pending(dataset, settings)?;
    let cases: Vec<_> = cases.iter().collect();
    let repos = open_repos(dataset, cases.iter().copied(), moved)?;
    let (bar, started, mut errors) =
        (terminal::progress("Verifying", cases.len()), Instant::now(), 0);
    green::run(dataset, &cases, &repos, settings, model, |case, result| {
        match result {
            Ok(Greened::Kept(green)) => {
                terminal::note(format!(
                    "{} is green, with {}",
                    name(case),
                    counted(green.issues.len(), "issue")
                ));
            }
            Ok(Greened::LeftOut(loss, why)) => {
                terminal::note(format!("{} is left out, {loss}: {why}", name(case)));
            }
            Ok(Greened::Waiting) => {}
            Err(error) => {
                errors += 1;
                terminal::warn(format!("{} was not verified: {error:#}", name(case)));
            }
        }
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    let kept = print_funnel(&Dataset::open(dataset.root())?)?;
    let (time, logs) = (HumanDuration(started.elapsed()), settings.logs.display());
    terminal::print(format!("\nCases tried: {}, in {time}. Logs: {logs}", cases.len()))?;
    model.map_or(Ok(()), |model| model.session().finish())?;
    if errors > 0 {
        let hint = "mend what the warnings name; the same call then does only those cases";
        return Err(problem(format!("{errors} of {} cases were not verified", cases.len()), hint));
    } else if kept == 0 {
        let hint =
            "see the logs; the cases wait in left-out.jsonl, and other commands try them again";
        return Err(problem("no case is green", hint));
    }
    Ok(())
}

/// Returns how many cases are green.
fn print_funnel(dataset: &Dataset) -> Result<usize> {
    let left_out = dataset.left_out()?;
    let row = |name: &str, count: usize, meaning: &str| {
        terminal::print(format!("{name:<20}{count:>6}  {meaning}").trim_end())
    };
    row("cases", dataset.cases.len() + left_out.len(), "")?;
    for &loss in Loss::VARIANTS {
        let meaning = match loss {
            Loss::NoOwnTests => "the PR adds or changes no test",
            Loss::SetupFails => "the setup fails, or a tool is missing; a rerun tries again",
            Loss::RedAsMerged => "the PR fails a check as it was merged; see --tolerate",
            Loss::NoProvenBug => "no bug fails only a few of the PR's own tests",
            Loss::NoQuietViolation => "no violation gets past the checks",
        };
        row(&loss.to_string(), left_out.iter().filter(|it| it.loss == loss).count(), meaning)?;
    }
    let green: Vec<_> = dataset.cases.iter().filter(|case| case.green_with.is_some()).collect();
    if green.len() < dataset.cases.len() {
        row("not verified", dataset.cases.len() - green.len(), "historical, or not finished")?;
    }
    let planted = || green.iter().flat_map(|case| &case.issues).filter(|it| it.edit.is_some());
    let count = |kind| planted().filter(|issue| issue.label.kind == kind).count();
    let clean = green.iter().filter(|case| case.kind == CaseKind::Clean).count();
    let (bugs, violations) = (count(IssueKind::Bug), count(IssueKind::Violation));
    let (bugs, violations) = (counted(bugs, "proven bug"), counted(violations, "violation"));
    row("green", green.len(), &format!("{bugs}, {violations}, {}", counted(clean, "clean case")))?;
    Ok(green.len())
}
