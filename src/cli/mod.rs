//! Parses arguments and prints results. The stages take plain settings and return values.

mod annotate;
mod checkout;
mod collect;
mod config;
mod demo;
mod export;
mod filter;
mod generate;
mod languages;
mod merge;
mod model;
mod pipeline;
mod pool;
mod prs;
mod publish;
mod report;
mod rules;
mod run;
mod score;
mod show;
mod sites;
mod source;
mod target;
mod verify;

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::support::error::{MAKE_ROOM, Problem};
use crate::support::terminal;
pub use source::SourceArgs;

const EXAMPLES: &str = "\
Examples:
  prsmith demo
  prsmith generate ./shop -o bench
  prsmith run bench -o mine.jsonl -- ./review.sh
  prsmith score bench mine.jsonl";

/// Turns a repository's merged pull requests into a code-review benchmark with a true answer key.
#[derive(Parser)]
#[command(name = "prsmith", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    /// Take default flags from this file [default: prsmith.toml, if there is one]
    #[arg(long, global = true, value_name = "FILE", display_order = 900)]
    config: Option<PathBuf>,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Make a dataset from a small built-in repository, with no network, token or model
    Demo(demo::Args),
    /// Make a dataset from the merged PRs of one or more repositories
    Generate(generate::Args),
    /// List which merged PRs qualify, and why each other one does not
    Prs(prs::Args),
    /// Write a repository's measured rules as AGENTS.md and rules.json
    Rules(rules::Args),
    /// List every place at the tip where a bug could go
    Sites(sites::Args),
    /// List the supported languages, with their rule templates and own operators
    Languages(languages::Args),
    /// Summarise a dataset, or print one case's diff with its issues marked
    Show(show::Args),
    /// Make a git repository that holds one case and no trace of the answer
    Checkout(checkout::Args),
    /// Prove a dataset's issues with the repository's own compiler, linter and tests
    Verify(verify::Args),
    /// Validate a dataset's ground truth in the browser
    Annotate(annotate::Args),
    /// Run a command-line reviewer on every case
    Run(run::Args),
    /// Open the cases as pull requests on a forge, for bots to review
    Publish(publish::Args),
    /// Gather the bots' comments on published cases as findings
    Collect(collect::Args),
    /// Add the findings that are shown to be real defects to the answer key
    Pool(pool::Args),
    /// Score reviewers' findings against an answer key
    Score(score::Args),
    /// Make a subset of a dataset, or split it into a public and a held-back side
    Filter(filter::Args),
    /// Write a dataset for others to run or load, or in another tool's format
    Export(export::Args),
    /// Join the shards of a run, or whole datasets
    Merge(merge::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(prsmith completions bash)")]
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    terminal::heed_no_color();
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.chain().any(is_closed_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            let problem = error.chain().find_map(|cause| cause.downcast_ref::<Problem>());
            let hint = problem.map(|problem| problem.hint.as_str());
            let no_room = error.chain().any(is_full_disk).then_some(MAKE_ROOM);
            terminal::error(&format!("{error:#}"), hint.or(no_room));
            ExitCode::from(if problem.is_some_and(|problem| problem.is_usage) { 2 } else { 1 })
        }
    }
}

fn run() -> Result<()> {
    let matches = config::apply(Cli::command())?.get_matches();
    match Cli::from_arg_matches(&matches)?.command {
        Command::Demo(args) => demo::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Prs(args) => prs::run(args),
        Command::Rules(args) => rules::run(args),
        Command::Sites(args) => sites::run(args),
        Command::Languages(args) => languages::run(args),
        Command::Show(args) => show::run(args),
        Command::Checkout(args) => checkout::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Annotate(args) => annotate::run(args),
        Command::Run(args) => run::run(args),
        Command::Publish(args) => publish::run(args),
        Command::Collect(args) => collect::run(args),
        Command::Pool(args) => pool::run(args),
        Command::Score(args) => score::run(args),
        Command::Filter(args) => filter::run(args),
        Command::Export(args) => export::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Completions { shell } => {
            // The generator panics on a closed pipe, so it writes to memory first.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "prsmith", &mut script);
            terminal::print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

fn is_full_disk(cause: &(dyn std::error::Error + 'static)) -> bool {
    use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let kind = cause.downcast_ref::<std::io::Error>().map(std::io::Error::kind);
    // libgit2 passes on only the system's words.
    matches!(kind, Some(StorageFull | QuotaExceeded | FileTooLarge))
        || cause.to_string().contains("No space left on device")
}

fn is_closed_pipe(cause: &(dyn std::error::Error + 'static)) -> bool {
    let from_json = || cause.downcast_ref::<serde_json::Error>()?.io_error_kind();
    let kind = cause.downcast_ref::<std::io::Error>().map(std::io::Error::kind).or_else(from_json);
    kind == Some(ErrorKind::BrokenPipe)
}
