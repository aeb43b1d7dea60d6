//! `prsmith export`

use std::path::PathBuf;

use anyhow::Result;

use super::report;
use crate::dataset::Dataset;
use crate::export;
use crate::review::run_file;
use crate::support::terminal;

const PLACEHOLDER_OWNER: &str = "unpublished";

const EXAMPLES: &str = "\
Examples:
  prsmith export bench --format qodo -o bench-qodo
  prsmith export bench --format csv -o issues.csv
  prsmith export bench --format harbor -o tasks";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The dataset's folder
    dataset: PathBuf,
    /// The format to write
    #[arg(long, value_name = "F")]
    format: Format,
    /// A new file for sarif and csv, and a new or empty folder for the others
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// The GitHub account whose forks will hold the cases as PRs (qodo), or that names the tasks
    /// (harbor)
    #[arg(long, visible_alias = "owner", value_name = "OWNER", value_parser = parse_owner)]
    fork_owner: Option<String>,
    /// Where the repository is now, if it has moved (harbor)
    #[arg(long, value_name = "SOURCE")]
    source: Option<String>,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum Format {
    /// bench.jsonl and rules_for_repo.jsonl, as in Qodo's benchmark
    Qodo,
    /// One SARIF 2.1.0 log, with a run for each case
    Sarif,
    /// A row for each issue
    Csv,
    /// A Harbor task for each case
    Harbor,
}

fn parse_owner(text: &str) -> Result<String, &'static str> {
    let is_name =
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    is_name.then(|| text.to_owned()).ok_or("expected an account's name alone, such as my-team")
}

pub fn run(args: Args) -> Result<()> {
    let dataset = Dataset::open(&args.dataset)?;
    let owner = args.fork_owner.as_deref().unwrap_or(PLACEHOLDER_OWNER);
    match args.format {
        Format::Qodo => {
            export::qodo::write(&dataset, owner, &args.output)?;
            terminal::note(format!(
                "pr_url_to_review numbers each repository's cases from 1 under the owner `{owner}`; \
                 it is a placeholder until you open those PRs (see --fork-owner)"
            ));
        }
        Format::Sarif => {
            run_file::create(&args.output, &export::sarif::render(&dataset)?)?;
            let most = export::sarif::MAX_UPLOADED_RUNS;
            if dataset.cases.len() > most {
                terminal::note(format!(
                    "GitHub's code scanning takes at most {most} cases in a file"
                ));
            }
        }
        Format::Csv => run_file::create(&args.output, &export::csv::render(&dataset)?)?,
        Format::Harbor => {
            let repos = super::run::open_repos(&dataset, &dataset.cases, args.source.as_deref())?;
            let bar = terminal::progress("Writing tasks", dataset.cases.len());
            export::harbor::write(&dataset, &repos, owner, &args.output, || bar.inc(1))?;
        }
    }
    terminal::print(format!(
        "Wrote {}: {}",
        args.output.display(),
        report::contents(&dataset.cases)
    ))
}
