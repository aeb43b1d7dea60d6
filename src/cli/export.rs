//! `prsmith export`

use std::path::PathBuf;

use anyhow::Result;

use super::report;
use super::source::{MovedArgs, open_repos};
use crate::dataset::Dataset;
use crate::export::{self, Release};
use crate::review::run_file;
use crate::support::error::usage;
use crate::support::terminal;

const PLACEHOLDER_OWNER: &str = "unpublished";

const EXAMPLES: &str = "\
Examples:
  prsmith export bench --format bundle -o bench-bundle
  prsmith export bench --format hf --without-answers -o bench-hf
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
    /// Leave out the key, and all else that gives it away (bundle and hf)
    #[arg(long, alias = "no-answers")]
    without_answers: bool,
    /// The GitHub account whose forks will hold the cases as PRs (qodo), or that names the tasks
    /// (harbor)
    #[arg(long, visible_alias = "owner", value_name = "OWNER", value_parser = parse_owner)]
    fork_owner: Option<String>,
    #[command(flatten)]
    source: MovedArgs,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum Format {
    /// A dataset that carries its sources' trees, with a card and their licences
    Bundle,
    /// A folder for Hugging Face's `datasets`, with a card and the sources' licences
    Hf,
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
    let is_release = matches!(args.format, Format::Bundle | Format::Hf);
    if args.without_answers && !is_release {
        let hint = "use --format bundle or hf; every other format is the answer key";
        return Err(usage("this format cannot leave out the answers", hint));
    }
    let dataset = Dataset::open(&args.dataset)?;
    let owner = args.fork_owner.as_deref().unwrap_or(PLACEHOLDER_OWNER);
    match args.format {
        Format::Bundle | Format::Hf => release(&args, &dataset)?,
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
            let repos = open_repos(&dataset, &dataset.cases, &args.source)?;
            let bar = terminal::progress("Writing tasks", dataset.cases.len());
            export::harbor::write(&dataset, &repos, owner, &args.output, || bar.inc(1))?;
        }
    }
    if args.output.is_dir()
        && args.output.extension().is_some_and(|it| it == "jsonl" || it == "json")
    {
        let output = args.output.display();
        terminal::note(format!("{output} is a folder, since this format has several files"));
    }
    let (output, contents) = (args.output.display(), report::contents(&dataset.cases));
    let lack = if args.without_answers { ", whose answers are left out" } else { "" };
    terminal::print(format!("Wrote {output}: {contents}{lack}"))
}

fn release(args: &Args, dataset: &Dataset) -> Result<()> {
    let repos = open_repos(dataset, &dataset.cases, &args.source)?;
    let release = Release::new(dataset, &repos, !args.without_answers)?;
    if let Format::Bundle = args.format {
        let bar = terminal::progress("Packing sources", repos.len());
        export::bundle::write(&release, &args.output, || bar.inc(1))?;
    } else {
        export::hf::write(&release, &args.output)?;
    }
    for name in release.unlicensed() {
        terminal::warn(format!("found no licence in {name}, so check that you may share its code"));
    }
    if args.without_answers && release.has_cases_of_one_source() {
        terminal::note(
            "a later case shows an earlier one's code as merged, to whoever compares them",
        );
    }
    Ok(())
}
