//! `prsmith pool`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::model::ModelArgs;
use super::source::{self, MovedArgs};
use super::verify::LimitArgs;
use crate::dataset::{Dataset, Grade, Staging, unused_folder};
use crate::git::Repos;
use crate::pool::{self, Settings, Summary};
use crate::score::{self, Key};
use crate::support::error::usage;
use crate::support::terminal;
use crate::support::wording::{counted, shell_word};
use crate::verify::Commands;
use crate::{annotate, generate};

const EXAMPLES: &str = "\
Examples:
  prsmith pool bench ours.jsonl theirs.jsonl -o pooled
  prsmith pool bench ours.jsonl --model-command 'claude -p' -o pooled
  prsmith pool bench ours.jsonl --witness-model qwen3-coder --test 'pytest $PRSMITH_TEST_FILE' -o pooled";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The dataset that was reviewed; it is left as it is
    #[arg(value_name = "DATASET")]
    dataset: PathBuf,
    /// Files or folders of findings, in any format
    #[arg(required = true)]
    findings: Vec<PathBuf>,
    /// A new or empty folder for the dataset with the larger key [default: a new folder under output/]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    source: MovedArgs,
    /// Cases to work on at once [default: all cores; with --test, 1]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Let this model judge what history does not confirm; it is sent the PRs' code
    #[arg(long, value_name = "NAME", help_heading = "Using a model")]
    judge_model: Option<String>,
    /// Have this model judge it, and write a test and a repair; its code runs on this machine
    #[arg(
        long,
        value_name = "NAME",
        conflicts_with = "judge_model",
        help_heading = "Using a model"
    )]
    witness_model: Option<String>,
    /// Admit what the model holds to be real, with the grade model-opinion
    #[arg(long, help_heading = "Using a model")]
    trust_model: bool,
    /// Runs the model's test, whose path is in $PRSMITH_TEST_FILE
    #[arg(long, value_name = "CMD", help_heading = "Running tests")]
    test: Option<String>,
    /// Installs what a case's tests need
    #[arg(long, value_name = "CMD", help_heading = "Running tests")]
    setup: Option<String>,
    #[command(flatten, next_help_heading = "Running tests")]
    limits: LimitArgs,
    #[command(flatten)]
    access: ModelArgs,
}

pub fn run(args: Args) -> Result<()> {
    let dataset = Dataset::open(&args.dataset)?;
    let name = args.judge_model.as_deref().or(args.witness_model.as_deref());
    let model = args.access.open("--judge-model or --witness-model", name)?;
    // An empty value switches off a command from prsmith.toml.
    let [setup, test] =
        [&args.setup, &args.test].map(|it| it.clone().filter(|it| !it.trim().is_empty()));
    if args.trust_model && model.is_none() {
        return Err(usage("--trust-model needs a model", "give --judge-model or --model-command"));
    } else if args.witness_model.is_some() && test.is_none() {
        return Err(usage("--witness-model needs --test", "give the command that runs the tests"));
    }
    let writes_tests = test.is_some() && model.is_some() && args.judge_model.is_none();
    if test.is_some() && !writes_tests {
        terminal::warn("no test is run, since --witness-model does not name a model to write one");
    }
    let commands = writes_tests.then(|| Commands { setup, test, ..Commands::default() });
    let tests = commands.map(|it| args.limits.settings(it, dataset.root())).transpose()?;
    let output = args.output.unwrap_or_else(|| unused_folder("pooled"));
    let staging = Staging::new(&output)?;

    let cores = || {
        std::thread::available_parallelism()
            .ok()
            .max(model.as_ref().map(|it| it.session().settings().jobs))
    };
    let jobs =
        args.jobs.or_else(|| cores().filter(|_| tests.is_none())).map_or(1, NonZeroUsize::get);
    let threads = rayon::ThreadPoolBuilder::new().stack_size(generate::STACK_BYTES);
    threads.num_threads(jobs.min(generate::MOST_THREADS)).build_global()?;

    let found = score::read_findings(&Key::of(&dataset)?, &args.findings)?;
    let mut repos = Repos::new();
    for case in &dataset.cases {
        if !repos.contains_key(&case.repo) && found.findings.iter().any(|it| it.case == case.id.0) {
            repos.insert(case.repo.clone(), source::open_for(&dataset, case, &args.source)?);
        }
    }
    let people = annotate::rulings(&dataset)?;
    let settings =
        Settings { model: model.as_ref(), tests, trusts_model: args.trust_model, people };
    let summary = pool::run(&dataset, &found, &repos, &settings, staging)?;
    summary.warnings.iter().for_each(terminal::warn);
    if let Some(first) = summary.failed_trials.first() {
        let groups = counted(summary.failed_trials.len(), "group");
        terminal::warn(format!("the model gave nothing of use on {groups}; on the first, {first}"));
    }
    let finished = model.as_ref().map_or(Ok(()), |model| model.session().finish());
    print(&summary, &output, &args.findings)?;
    finished
}

fn print(summary: &Summary, output: &Path, findings: &[PathBuf]) -> Result<()> {
    let count = |grade| summary.groups.get(&grade).copied().unwrap_or(0);
    let groups = summary.groups.values().sum::<usize>() + summary.known;
    let outside = counted(summary.findings, "finding");
    terminal::print(format!("{outside} outside the key, in {}", counted(groups, "group")))?;
    for (count, fate, is_always_shown) in [
        (count(Grade::Signed), "joined the key: a later commit answers them", true),
        (count(Grade::Proven), "joined the key: a test shows them", false),
        (count(Grade::ModelOpinion), "joined the key on a model's word alone", false),
        (summary.known, "turned out to be issues of the key", false),
        (count(Grade::Candidate), "wait for a person", true),
    ] {
        if count > 0 || is_always_shown {
            terminal::print(format!("{count:>6}  {fate}"))?;
        }
    }
    if summary.unplaced > 0 {
        let unplaced = summary.unplaced;
        terminal::print(format!(
            "Findings with no lines in the diff, which stay unjudged: {unplaced}"
        ))?;
    }
    if summary.no_longer_clean > 0 {
        terminal::print(format!("Controls that are no longer clean: {}", summary.no_longer_clean))?;
    }
    let word = |path: &Path| shell_word(&path.to_string_lossy());
    let (folder, files) = (word(output), Vec::from_iter(findings.iter().map(|it| word(it))));
    let annotate =
        if count(Grade::Candidate) > 0 { &format!("prsmith annotate {folder}, or ") } else { "" };
    let (output, files) = (output.display(), files.join(" "));
    terminal::print(format!("\nWrote {output}\nNext: {annotate}prsmith score {folder} {files}"))
}
