//! `prsmith run`

pub mod fixer;

use std::ffi::OsString;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::model::ModelArgs;
use super::source::{MovedArgs, open_repos};
use crate::dataset::{Dataset, Shard};
use crate::review::run::{Reviewer, Settings, Summary};
use crate::review::{self, MAX_REPEATS, ReviewCommand, Sandbox, Tool, Workspaces};
use crate::support::error::{problem, usage};
use crate::support::process::Limits;
use crate::support::terminal;
use crate::support::wording::{counted, shell_word};

/// Failures are named up to this many.
const MAX_NAMED: usize = 10;

const AFTER_HELP: &str = "\
The command runs in a fresh checkout, with the branches `main` and `pr`. The files $PRSMITH_DIFF,
$PRSMITH_TITLE and $PRSMITH_BODY describe the PR. It prints its findings, or writes them to the
file $PRSMITH_OUTPUT. To go on with a run that was stopped, repeat it.

Examples:
  prsmith run bench --reviewer claude,codex -o reviews
  prsmith run bench --reviewer claude --name opus -o opus.jsonl -- --model opus
  prsmith run bench --name ruff -o ruff.jsonl -- ruff check --output-format sarif
  prsmith run bench --name mine -o mine.jsonl -- sh -c 'my-reviewer < \"$PRSMITH_DIFF\"'
  prsmith run bench --baseline spray -o spray.jsonl";

#[derive(clap::Args, Debug)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The dataset's folder
    dataset: PathBuf,
    /// The reviewer's program and its arguments, or further arguments for --reviewer
    #[arg(last = true, value_name = "CMD")]
    command: Vec<OsString>,
    /// Run known tools: claude, codex, gemini, opencode, coderabbit, pr-agent or copilot
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    #[arg(conflicts_with_all = ["baseline", "model"])]
    reviewer: Vec<String>,
    /// A TOML file that adds tools to those of --reviewer; may be repeated
    #[arg(long, value_name = "FILE")]
    reviewer_file: Vec<PathBuf>,
    /// Do not ask first whether the tool is signed in
    #[arg(long)]
    no_check: bool,
    /// The reviewer's name in reports [default: the program's, baseline's or model's]
    #[arg(long, value_name = "N")]
    name: Option<String>,
    /// The file for the findings, or a folder for those of several --reviewer; raw output goes to
    /// the folder FILE.raw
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
    #[command(flatten)]
    source: MovedArgs,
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

pub fn run(args: Args) -> Result<()> {
    let outputs = if args.reviewer.is_empty() { run_one(&args)? } else { run_tools(&args)? };
    let has_answers = !Dataset::open_for_review(&args.dataset)?.manifest.without_answers;
    if args.shard != Shard::WHOLE || outputs.is_empty() || !has_answers {
        return Ok(());
    }
    let paths = [&args.dataset].into_iter().chain(&outputs);
    let words: Vec<_> = paths.map(|path| shell_word(&path.to_string_lossy())).collect();
    terminal::print(format!("Next: prsmith score {} --html report.html", words.join(" ")))
}

/// Returns the file, if it was written.
fn run_one(args: &Args) -> Result<Vec<PathBuf>> {
    // A command outranks a baseline or a model that the settings file names.
    let model_name = args.reach.name(args.model.as_deref());
    let implied = model_name.as_ref().map(|_| Baseline::Model);
    let baseline = args.baseline.or(implied).filter(|_| args.command.is_empty());
    let model_name = model_name.as_deref().filter(|_| baseline == Some(Baseline::Model));
    let name = name(args, baseline, model_name)?;
    let dataset = Dataset::open_for_review(&args.dataset)?;
    let model = args.reach.open("--model", model_name)?;
    let reviewer = match (baseline, &model) {
        (Some(Baseline::Silent), _) => Reviewer::Silent,
        (Some(Baseline::Spray), _) => Reviewer::Spray,
        (Some(Baseline::Patterns), _) => Reviewer::Patterns(review::Patterns::new(&dataset)?),
        (Some(Baseline::Model), Some(model)) => Reviewer::Model(model),
        (Some(Baseline::Model), None) => {
            return Err(usage("--baseline model needs a model", "name one with --model"));
        }
        (None, _) => {
            let command =
                ReviewCommand::new(args.command.clone(), args.limits(), args.ok_exit.clone())?;
            in_checkouts(command, args, &dataset, args.sandbox.open("reviewer")?)?
        }
    };
    let usual_jobs = model.as_ref().map(|model| model.session().settings().jobs);
    let settings = args.settings(name, args.output.clone(), usual_jobs);
    let summary = review(&dataset, reviewer, &settings)?;
    model.map(|model| model.session().finish()).transpose()?;
    report(&summary, &settings)?;
    Ok(Vec::from_iter((summary.pending == 0).then_some(settings.output)))
}

/// Every tool is checked before any is run, and one that fails does not stop the others.
fn run_tools(args: &Args) -> Result<Vec<PathBuf>> {
    let tools = Tool::named(&args.reviewer, &args.reviewer_file)?;
    if tools.len() > 1 && (args.name.is_some() || !args.command.is_empty()) {
        let message = "--name and the arguments after `--` are for one tool";
        return Err(usage(message, "run each tool with a command of its own"));
    } else if args.command.first().is_some_and(|it| !it.as_encoded_bytes().starts_with(b"-")) {
        let hint = "with --reviewer, put only the tool's own flags after `--`";
        return Err(usage("there is both --reviewer and a command", hint));
    }
    let is_folder = tools.len() > 1
        || args.output.is_dir()
        || args.output.as_os_str().as_encoded_bytes().ends_with(b"/");
    if is_folder && args.output.is_file() {
        let message = format!("{} is a file", args.output.display());
        return Err(usage(message, "name a folder, in which each tool gets a file"));
    }
    let dataset = Dataset::open_for_review(&args.dataset)?;
    let mut runs = Vec::new();
    for tool in &tools {
        let command =
            ReviewCommand::of_tool(tool.clone(), &args.command, args.limits(), &args.ok_exit)?;
        if !args.no_check {
            tool.check()?;
        }
        let name = given_name(args, &tool.name)?;
        let file = format!("{}.jsonl", name.replace('/', "-"));
        let output = if is_folder { args.output.join(file) } else { args.output.clone() };
        runs.push((command, args.settings(name, output, None)));
    }
    let outputs: Vec<_> = runs.iter().map(|(_, settings)| settings.output.clone()).collect();
    let sandbox = args.sandbox.open("reviewer")?;
    let mut first_failure = Ok(());
    for (command, mut settings) in runs {
        settings.others = if is_folder { findings_in(&args.output) } else { Vec::new() };
        let reviewer = in_checkouts(command, args, &dataset, sandbox.clone())?;
        let summary = review(&dataset, reviewer, &settings)?;
        first_failure = first_failure.and(report(&summary, &settings));
    }
    first_failure.map(|()| outputs)
}

fn findings_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "jsonl")).collect()
}

impl Args {
    fn limits(&self) -> Limits {
        Limits { time: Duration::from_secs(self.timeout.get().into()), ..Limits::default() }
    }

    fn settings(&self, name: String, output: PathBuf, jobs: Option<NonZeroUsize>) -> Settings {
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let Self { repeats, shard, fresh, .. } = *self;
        let jobs = self.jobs.or(jobs).unwrap_or(cores);
        Settings { name, output, others: Vec::new(), repeats, shard, jobs, fresh }
    }
}

fn review(dataset: &Dataset, reviewer: Reviewer<'_>, settings: &Settings) -> Result<Summary> {
    let reviews = settings.shard.share_of(&dataset.cases).len() * settings.repeats as usize;
    let bar = terminal::progress(&format!("Reviewing with {}", settings.name), reviews);
    review::run::run(dataset, reviewer, settings, || bar.inc(1))
}

fn name(args: &Args, baseline: Option<Baseline>, model: Option<&str>) -> Result<String> {
    let program = args.command.first().map(|word| Path::new(word).file_stem().unwrap_or(word));
    let program = program.map(|name| name.to_string_lossy().into_owned());
    let Some(own) = model.map(str::to_owned).or(baseline.map(|it| it.to_string())).or(program)
    else {
        return Err(usage(
            "there is no reviewer to run",
            "put its command after `--`, or pass --reviewer or --baseline",
        ));
    };
    given_name(args, &own)
}

fn given_name(args: &Args, own: &str) -> Result<String> {
    let name = args.name.as_deref().unwrap_or(own).trim();
    if name.is_empty() {
        return Err(usage("the reviewer's name is empty", "give one with --name"));
    }
    Ok(name.to_owned())
}

fn in_checkouts<'a>(
    command: ReviewCommand,
    args: &Args,
    dataset: &'a Dataset,
    sandbox: Option<Sandbox>,
) -> Result<Reviewer<'a>> {
    let repos = open_repos(dataset, args.shard.share_of(&dataset.cases), &args.source)?;
    let workspaces = Workspaces::new(dataset, repos, sandbox)?;
    let is_hidden =
        |path: &&Path| path.is_file() && workspaces.sandbox().is_some_and(|it| it.hides(path));
    for path in args.command.iter().skip(1).map(Path::new).filter(is_hidden) {
        terminal::note(format!("{} is hidden from the reviewer; see --expose", path.display()));
    }
    Ok(Reviewer::Command(Box::new(command), Box::new(workspaces)))
}

fn report(summary: &Summary, settings: &Settings) -> Result<()> {
    let Summary { attempts, failures, resumed, pending, .. } = summary;
    let (output, raw) = (settings.output.display(), summary.raw_folder.display());
    if *resumed > 0 {
        let kept = counted(*resumed, "review");
        terminal::note(format!("kept {kept} from an earlier run; --fresh starts again"));
    }
    for review::Failure { attempt, reason } in failures.iter().take(MAX_NAMED) {
        terminal::warn(format!("the reviewer failed on case {}: {reason}", attempt.case));
    }
    if let Some((case, part)) = summary.unread.first() {
        let reviews = counted(summary.unread.len(), "review");
        terminal::warn(format!("a part of {reviews} was not read as findings; in {case}, {part}"));
    }
    if *pending > 0 {
        let waiting = counted(*pending, "review");
        return terminal::print(format!(
            "Waiting for the replies to {waiting}; {output} is not written yet"
        ));
    }
    let median = summary.seconds.get(summary.seconds.len() / 2).unwrap_or(&0.0);
    let cost = summary.cost_usd.map(|cost| format!(", ${cost:.2} in all")).unwrap_or_default();
    terminal::print(format!(
        "Wrote {output}: {} from {}, {} failed, median {median:.1} s{cost}",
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
    Ok(())
}
