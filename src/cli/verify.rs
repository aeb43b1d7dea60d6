//! `prsmith verify`

mod green;
mod suggest;
mod summary;
mod witness;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::source::{self, MovedArgs, open_repos};
use crate::dataset::{Dataset, Shard, Step, TestFile, Tier};
use crate::support::error::{problem, usage};
use crate::support::process::{Environment, Limits};
use crate::support::terminal;
use crate::support::text_file;
use crate::verify::{self, Commands, Runner, Settings};

const EXAMPLES: &str = "\
Commands run at the root of a checkout, with the variables that docs/verify.md lists. They run the
repository's code on this machine.

Examples:
  prsmith verify bench --suggest >> prsmith.toml && prsmith verify bench --green -o green
  prsmith verify bench --build 'cargo check' --test 'cargo test --no-fail-fast' --repair
  prsmith verify bench --lint 'ruff check' --test pytest --drop caught-by-tests -o hard
  prsmith verify bench --test pytest --attach test_total.py --to c41f09ab27de-1";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The dataset, which is updated in place as each case ends
    #[arg(value_name = "DATASET")]
    dataset: PathBuf,
    /// Leave DATASET alone, and work on a copy in this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    source: MovedArgs,
    /// Print likely commands as lines for prsmith.toml, and run nothing
    #[arg(long)]
    suggest: bool,
    #[command(flatten)]
    commands: CommandArgs,
    #[command(flatten)]
    green: green::GreenArgs,
    #[command(flatten)]
    repairs: RepairArgs,
    #[command(flatten)]
    attach: AttachArgs,
    #[command(flatten)]
    running: RunningArgs,
    #[command(flatten)]
    witness: witness::WitnessArgs,
}

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Commands")]
struct CommandArgs {
    /// Installs what a case needs; runs once a case, on the clean PR
    #[arg(long, value_name = "CMD")]
    setup: Option<String>,
    /// Formats files in place; used by --repair
    #[arg(long, value_name = "CMD")]
    format: Option<String>,
    /// Compiles or type-checks
    #[arg(long, value_name = "CMD")]
    build: Option<String>,
    /// Runs the linters
    #[arg(long, value_name = "CMD")]
    lint: Option<String>,
    /// Runs the tests
    #[arg(long, value_name = "CMD")]
    test: Option<String>,
    /// Runs only the test files in $PRSMITH_TEST_LIST; used by --green [default: --test]
    #[arg(long, value_name = "CMD")]
    quick_test: Option<String>,
    /// Run --setup once for each set of lockfiles, and keep what it installs
    #[arg(long)]
    keep_environments: bool,
    /// Only build those environments, so that the rest can run without a network
    #[arg(long)]
    prepare: bool,
}

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Replacing issues")]
struct RepairArgs {
    /// Replace issues that break the build and violations that change test results
    #[arg(long)]
    repair: bool,
    /// Replace the issues of a tier: caught-by-linter, caught-by-tests or survives-both
    #[arg(long, value_name = "TIER", value_delimiter = ',', value_parser = parse_tier)]
    drop: Vec<Tier>,
    /// How many replacements one case may try
    #[arg(long, value_name = "N", default_value_t = 10)]
    attempts: usize,
}

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Attaching a test")]
struct AttachArgs {
    /// A test of your own, kept only if it fails with the issue and passes without it
    #[arg(long, value_name = "FILE", requires = "to")]
    attach: Option<PathBuf>,
    /// The id of its issue
    #[arg(long, value_name = "ISSUE", requires = "attach")]
    to: Option<String>,
    /// Its path in the repository [default: tests/ and the file's name]
    #[arg(long = "as", value_name = "PATH", requires = "attach")]
    place: Option<String>,
}

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Running")]
struct RunningArgs {
    /// Cases to verify at once, each in a tree of its own
    #[arg(short, long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// Verify only part I of N; `merge` joins the parts
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Also verify the cases that already have results from these commands
    #[arg(long)]
    again: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

/// Within what limits, and where, the user's commands run.
#[derive(clap::Args, Debug)]
pub struct LimitArgs {
    /// The time limit of each command
    #[arg(long, value_name = "SECONDS", default_value = "1800")]
    timeout: NonZeroUsize,
    /// The memory limit of each command with all its processes
    #[arg(long, value_name = "MB", default_value = "8192")]
    memory: NonZeroUsize,
    /// Let the commands see this variable, although it looks like a secret
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pass_env: Vec<String>,
    /// Where trees and their builds are kept [default: prsmith/verify in the user's cache]
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    /// Where the commands' output is kept [default: the dataset's path and .logs]
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
}

fn parse_tier(text: &str) -> Result<Tier, &'static str> {
    let tier = text.trim().to_lowercase().replace('_', "-").parse();
    tier.map_err(|_| "expected caught-by-linter, caught-by-tests or survives-both")
}

pub fn run(args: Args) -> Result<()> {
    let mut dataset = Dataset::open(&args.dataset)?;
    if args.suggest {
        return suggest::run(&dataset, &args.source);
    }
    args.check()?;
    if let Some(output) = &args.output {
        verify::copy_once(&dataset, output)?;
        dataset = Dataset::open(output)?;
    }
    let settings = args.settings(dataset.root())?;
    if let (Some(file), Some(issue)) = (&args.attach.attach, &args.attach.to) {
        return attach(&dataset, file, issue, &args, &settings);
    }

    let moved = &args.source;
    if args.commands.prepare {
        return green::prepare(&dataset, moved, &settings);
    }
    let model = args.witness.open(&settings.commands)?;
    if settings.green {
        let witness_model = model.as_ref().map(|model| model.name().to_owned());
        return green::run(
            &dataset,
            moved,
            &Settings { witness_model, ..settings },
            model.as_ref(),
        );
    }
    let cases = settings.pending(&dataset);
    let repos = open_repos(&dataset, cases.iter().copied(), moved)?;
    let mut progress = summary::Progress::start(&dataset, &settings, cases.len());
    verify::run(&dataset, &cases, &repos, &settings, |case, result| progress.add(case, result))?;
    progress.finish(&Dataset::open(dataset.root())?)?;
    model.map_or(Ok(()), |model| witness::run(dataset.root(), &args.source, &settings, &model))
}

impl Args {
    fn commands(&self) -> Commands {
        let CommandArgs { setup, format, build, lint, test, quick_test, .. } = &self.commands;
        // An empty value switches off a command from prsmith.toml.
        let [setup, format, build, lint, test, quick_test] =
            [setup, format, build, lint, test, quick_test]
                .map(|line| line.clone().filter(|line| !line.trim().is_empty()));
        Commands { setup, format, build, lint, test, quick_test }
    }

    fn check(&self) -> Result<()> {
        let steps = self.commands().steps();
        let hint =
            format!("`prsmith verify {} --suggest` prints likely commands", self.dataset.display());
        if self.commands.prepare {
            let has_setup = self.commands().setup.is_some() && self.commands.keep_environments;
            let lacking = || usage("--prepare needs --setup and --keep-environments", &hint);
            return has_setup.then_some(()).ok_or_else(lacking);
        }
        if steps.is_empty() {
            return Err(usage("give at least one of --build, --lint and --test", hint));
        }
        let (has_lint, has_test) = (steps.contains(&Step::Lint), steps.contains(&Step::Tests));
        for tier in &self.repairs.drop {
            let lacking = match tier {
                Tier::CaughtByLinter | Tier::SurvivesBoth if !has_lint => "--lint",
                Tier::CaughtByTests | Tier::SurvivesBoth if !has_test => "--test",
                _ => continue,
            };
            return Err(usage(format!("--drop {tier} needs {lacking}"), hint));
        }
        if self.green.green && !has_test {
            return Err(usage("--green needs --test", hint));
        } else if self.green.green && self.running.shard != Shard::WHOLE {
            let hint =
                "give each machine its own part from `prsmith filter`, and `merge` them after";
            return Err(usage("--green takes cases out, so it cannot be split by --shard", hint));
        }
        if self.attach.attach.is_some() && !has_test {
            return Err(usage("--attach needs --test", hint));
        }
        Ok(())
    }

    fn settings(&self, root: &Path) -> Result<Settings> {
        let mut drop = self.repairs.drop.clone();
        drop.sort();
        Ok(Settings {
            keep_environments: self.commands.keep_environments,
            green: self.green.green,
            tries: self.green.tries,
            tolerate: self.green.tolerated(),
            repair: self.repairs.repair,
            drop,
            attempts: self.repairs.attempts,
            again: self.running.again,
            shard: self.running.shard,
            jobs: self.running.jobs.get(),
            ..self.running.limits.settings(self.commands(), root)?
        })
    }
}

impl LimitArgs {
    /// Settings that only run these commands for the dataset at `root`.
    pub fn settings(&self, commands: Commands, root: &Path) -> Result<Settings> {
        let cache = || dirs::cache_dir().map(|cache| cache.join("prsmith/verify"));
        let work = self.work.clone().or_else(cache);
        Ok(Settings {
            commands,
            limits: Limits {
                time: Duration::from_secs(self.timeout.get() as u64),
                memory: Some((self.memory.get() as u64).saturating_mul(1 << 20)),
                ..Limits::default()
            },
            environment: Environment::WithoutSecrets { except: self.pass_env.clone() },
            work: work.ok_or_else(|| usage("there is no cache folder", "name one with --work"))?,
            logs: self.logs.clone().unwrap_or(verify::usual_logs(root)?),
            keep_environments: false,
            green: false,
            tries: 0,
            tolerate: Vec::new(),
            witness_model: None,
            repair: false,
            drop: Vec::new(),
            attempts: 0,
            again: false,
            shard: Shard::WHOLE,
            jobs: 1,
        })
    }
}

fn attach(
    dataset: &Dataset,
    file: &Path,
    id: &str,
    args: &Args,
    settings: &Settings,
) -> Result<()> {
    let mut issues =
        dataset.cases.iter().flat_map(|case| case.issues.iter().map(move |it| (case, it)));
    let (case, issue) = issues.find(|(_, issue)| issue.id == id).ok_or_else(|| {
        let hint = format!("`prsmith show {} CASE` lists a case's issues", args.dataset.display());
        problem(format!("the dataset has no issue `{id}`"), hint)
    })?;
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let path = args.attach.place.clone().unwrap_or_else(|| format!("tests/{name}"));
    let test = TestFile {
        path: path.trim_start_matches("./").to_owned(),
        content: text_file::read_up_to(file, text_file::TYPED)?,
    };
    let repo = source::open_for(dataset, case, &args.source)?;
    let spinner = terminal::spinner("Trying the test");
    let tried = Runner::open(dataset, case, &repo, settings)?.try_test(issue, test)?;
    drop(spinner);
    let test = tried.map_err(|unfit| {
        let lines: Vec<_> = unfit.output.lines().collect();
        let last = lines[lines.len().saturating_sub(10)..].join("\n");
        let logs = settings.logs.join(&case.id.0);
        let hint = format!("--test must run the file at --as; the logs are in {}", logs.display());
        problem(format!("the test was not attached: {}\n{last}", unfit.reason), hint)
    })?;
    let path = terminal::plain(&test.file.path);
    verify::save_test(dataset.root(), issue, test)?;
    terminal::print(format!("Attached {path}: it fails with the issue and passes without it"))
}
