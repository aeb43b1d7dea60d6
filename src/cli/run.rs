//! `prsmith run`

pub mod fixer;

use std::ffi::OsString;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::model::ModelArgs;
use crate::dataset::{Case, Dataset, Shard};
use crate::git::Repos;
use crate::review::run::{Reviewer, Settings, Summary};
use crate::review::{self, MAX_REPEATS, ReviewCommand, Sandbox, Workspaces};
use crate::support::error::{problem, usage};
use crate::support::process::Limits;
use crate::support::terminal;
use crate::support::wording::counted;

/// Failures are named up to this many.
const MAX_NAMED: usize = 10;

const AFTER_HELP: &str = "\
The command runs in a fresh checkout, with the branches `main` and `pr`. The files $PRSMITH_DIFF,
$PRSMITH_TITLE and $PRSMITH_BODY describe the PR. It prints its findings, or writes them to the
file $PRSMITH_OUTPUT. To go on with a run that was stopped, repeat it.

Examples:
  prsmith run bench --name ruff -o ruff.jsonl -- ruff check --output-format sarif
  prsmith run bench --name mine -o mine.jsonl -- sh -c 'my-reviewer < \"$PRSMITH_DIFF\"'
  prsmith run bench --baseline spray -o spray.jsonl";

#[derive(clap::Args, Debug)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The dataset's folder
    dataset: PathBuf,
    /// The reviewer's program and its arguments
    #[arg(last = true, value_name = "CMD")]
    command: Vec<OsString>,
    /// The reviewer's name in reports [default: the program's, baseline's or model's]
    #[arg(long, value_name = "N")]
    name: Option<String>,
    /// The file for the findings; raw output goes to the folder FILE.raw
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Run a built-in reviewer in place of a command
    #[arg(long, value_name = "KIND", conflicts_with = "command")]
    baseline: Option<Baseline>,
    /// The model for --baseline model
    #[arg(long, value_name = "NAME", conflicts_with = "command")]
    model: Option<String>,
    /// The time limit for one case
    #[arg(long, value_name = "SECONDS", default_value = "600")]
    timeout: NonZeroU32,
    /// Further exit codes with which the command has done its work
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    ok_exit: Vec<i32>,
    /// Cases to review at once [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// How many times to review each case
    #[arg(long, value_name = "N", default_value_t = 1,
        value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_REPEATS)))]
    repeats: u32,
    /// Review only one part of the cases; `merge` joins the parts' files
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Start again, rather than go on with an earlier run to this file
    #[arg(long)]
    fresh: bool,
    /// Where the repository is now, if it has moved
    #[arg(long, value_name = "SOURCE")]
    source: Option<String>,
    #[command(flatten)]
    sandbox: SandboxArgs,
    #[command(flatten)]
    reach: ModelArgs,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Baseline {
    /// No comment at all
    Silent,
    /// A vague comment on every hunk
    Spray,
    /// The floor: a stock linter's rules, and common claims about every line that they could fit
    Patterns,
    /// One prompt to --model, with the rules and the diff
    Model,
}

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Hiding the answer")]
struct SandboxArgs {
    /// Whether bubblewrap hides the dataset and its sources from the command
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    sandbox: When,
    /// Hide this file or folder too, such as another clone; may be repeated
    #[arg(long, value_name = "PATH")]
    hide: Vec<PathBuf>,
    /// Let the command read this, though it is in a hidden folder; may be repeated
    #[arg(long, value_name = "PATH")]
    expose: Vec<PathBuf>,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
enum When {
    /// If it works here, and otherwise warn
    Auto,
    /// Or refuse to run
    Always,
    Never,
}

impl SandboxArgs {
    /// `who` is the command's role, for the warning that nothing is hidden from it.
    fn open(&self, who: &str) -> Result<Option<Sandbox>> {
        if let Some(path) = self.hide.iter().chain(&self.expose).find(|path| !path.exists()) {
            let message = format!("{} does not exist", path.display());
            return Err(usage(message, "check the paths after --hide and --expose"));
        }
        let probed = match self.sandbox {
            When::Never => Err("the sandbox is off".to_owned()),
            _ => Sandbox::probe(),
        };
        match probed {
            Ok(mut sandbox) => {
                self.hide.iter().for_each(|path| sandbox.hide(path));
                self.expose.iter().for_each(|path| sandbox.expose(path));
                Ok(Some(sandbox))
            }
            Err(why) if self.sandbox == When::Always => Err(problem(
                why,
                "install bubblewrap and allow user namespaces, or pass --sandbox auto",
            )),
            Err(why) => {
                terminal::warn(format!(
                    "{why}, so the {who} could read the answer key and the source"
                ));
                Ok(None)
            }
        }
    }
}

/// Opens the source of each of these cases once.
pub fn open_repos<'a>(
    dataset: &Dataset,
    cases: impl IntoIterator<Item = &'a Case>,
    moved: Option<&str>,
) -> Result<Repos> {
    let mut repos = Repos::new();
    for case in cases {
        if !repos.contains_key(&case.repo) {
            repos.insert(case.repo.clone(), super::source::open_for(dataset, case, moved)?);
        }
    }
    Ok(repos)
}

pub fn run(args: Args) -> Result<()> {
    // A command outranks a baseline or a model that the settings file names.
    let model_name = args.reach.name(args.model.as_deref());
    let implied = model_name.as_ref().map(|_| Baseline::Model);
    let baseline = args.baseline.or(implied).filter(|_| args.command.is_empty());
    let model_name = model_name.as_deref().filter(|_| baseline == Some(Baseline::Model));
    let name = name(&args, baseline, model_name)?;
    let dataset = Dataset::open(&args.dataset)?;
    let model = args.reach.open("--model", model_name)?;
    let reviewer = match (baseline, &model) {
        (Some(Baseline::Silent), _) => Reviewer::Silent,
        (Some(Baseline::Spray), _) => Reviewer::Spray,
        (Some(Baseline::Patterns), _) => Reviewer::Patterns(review::Patterns::new(&dataset)?),
        (Some(Baseline::Model), Some(model)) => Reviewer::Model(model),
        (Some(Baseline::Model), None) => {
            return Err(usage("--baseline model needs a model", "name one with --model"));
        }
        (None, _) => command(&args, &dataset)?,
    };
    let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let usual_jobs = model.as_ref().map_or(cores, |model| model.session().settings().jobs);
    let Args { output, repeats, shard, fresh, .. } = args;
    let settings =
        Settings { name, output, repeats, shard, jobs: args.jobs.unwrap_or(usual_jobs), fresh };

    let cases = shard.share_of(&dataset.cases).len();
    let bar = terminal::progress("Reviewing", cases * repeats as usize);
    let summary = review::run::run(&dataset, reviewer, &settings, || bar.inc(1))?;
    drop(bar);
    model.map(|model| model.session().finish()).transpose()?;
    report(&summary, &settings, &args.dataset)
}

fn name(args: &Args, baseline: Option<Baseline>, model: Option<&str>) -> Result<String> {
    let program = args.command.first().map(|word| Path::new(word).file_stem().unwrap_or(word));
    let program = program.map(|name| name.to_string_lossy().into_owned());
    let Some(own) = model.map(str::to_owned).or(baseline.map(|it| it.to_string())).or(program)
    else {
        return Err(usage(
            "there is no reviewer to run",
            "put its command after `--`, or pass --baseline",
        ));
    };
    let name = args.name.as_ref().unwrap_or(&own).trim();
    if name.is_empty() {
        return Err(usage("the reviewer's name is empty", "give one with --name"));
    }
    Ok(name.to_owned())
}

fn command<'a>(args: &Args, dataset: &'a Dataset) -> Result<Reviewer<'a>> {
    let limits =
        Limits { time: Duration::from_secs(args.timeout.get().into()), ..Limits::default() };
    let command = ReviewCommand::new(args.command.clone(), limits, args.ok_exit.clone())?;
    let repos = open_repos(dataset, args.shard.share_of(&dataset.cases), args.source.as_deref())?;
    let workspaces = Workspaces::new(dataset, repos, args.sandbox.open("reviewer")?)?;
    let is_hidden =
        |path: &&Path| path.is_file() && workspaces.sandbox().is_some_and(|it| it.hides(path));
    for path in args.command.iter().skip(1).map(Path::new).filter(is_hidden) {
        terminal::note(format!("{} is hidden from the reviewer; see --expose", path.display()));
    }
    Ok(Reviewer::Command(command, Box::new(workspaces)))
}

fn report(summary: &Summary, settings: &Settings, dataset: &Path) -> Result<()> {
    let Summary { attempts, failures, resumed, pending, .. } = summary;
    let (output, raw) = (settings.output.display(), summary.raw_folder.display());
    if *resumed > 0 {
        let kept = counted(*resumed, "review");
        terminal::note(format!("kept {kept} from an earlier run; --fresh starts again"));
    }
    for review::Failure { attempt, reason } in failures.iter().take(MAX_NAMED) {
        terminal::warn(format!("the reviewer failed on case {}: {reason}", attempt.case));
    }
    if *pending > 0 {
        let waiting = counted(*pending, "review");
        return terminal::print(format!(
            "Waiting for the replies to {waiting}; {output} is not written yet"
        ));
    }
    let median = summary.seconds.get(summary.seconds.len() / 2).unwrap_or(&0.0);
    terminal::print(format!(
        "Wrote {output}: {} from {}, {} failed, median {median:.1} s",
        counted(summary.findings, "finding"),
        counted(*attempts, "review"),
        failures.len(),
    ))?;
    if !failures.is_empty() {
        let hint =
            format!("its output is in {raw}; repeat this command to try the failed cases again");
        if failures.len() == *attempts {
            return Err(problem("the reviewer failed on every case", hint));
        }
        terminal::hint(hint);
    }
    if settings.shard == Shard::WHOLE {
        terminal::print(format!("Next: prsmith score {} {output}", dataset.display()))?;
    }
    Ok(())
}
