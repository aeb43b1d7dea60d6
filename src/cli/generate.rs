//! `prsmith generate`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::model::AssistArgs;
use super::pipeline::{self, PipelineArgs};
use super::report;
use crate::dataset::{Shard, Staging, count_outcomes, unused_folder};
use crate::generate::{self, Settings, Written};
use crate::source::Source;
use crate::support::error::{problem, usage};
use crate::support::terminal;

const EXAMPLES: &str = "\
Examples:
  prsmith generate pallets/click
  prsmith generate ./shop ./billing --cases 50 -o bench
  prsmith generate ./shop --historical
  prsmith generate ./shop --cases all --shard 2/8 -o shards/2
  prsmith generate ./shop --model qwen3-coder --model-url http://localhost:8080/v1";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Local paths, git URLs, or owner/name on GitHub
    #[arg(value_name = "SOURCE", required = true)]
    specs: Vec<String>,
    /// A new or empty folder for the dataset [default: a new folder under output/]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// How many cases to make from all sources together, newest first, or `all`
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_limit)]
    cases: Limit,
    /// The share of cases left untouched, as controls
    #[arg(long, value_name = "SHARE", default_value_t = 0.1, value_parser = parse_share)]
    clean: f64,
    /// Make only part I of N; `merge` joins the parts
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    pipeline: PipelineArgs,
    #[command(flatten)]
    models: AssistArgs,
}

#[derive(Clone, Copy, Debug)]
struct Limit(Option<usize>);

fn parse_limit(text: &str) -> Result<Limit, &'static str> {
    match text.parse() {
        Ok(count @ 1..) => Ok(Limit(Some(count))),
        _ if text.eq_ignore_ascii_case("all") => Ok(Limit(None)),
        _ => Err("expected a number from 1, or `all`"),
    }
}

fn parse_share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a number from 0 to 1, such as 0.1")
}

pub fn run(args: Args) -> Result<()> {
    let (cases, clean, shard) = (args.cases.0, args.clean, args.shard);
    let assistant = args.models.open()?;
    let settings = Settings { cases, clean, shard, assistant, ..args.pipeline.resolve()? };
    let is_real = settings.select.fixed_within_days.is_some() || settings.select.review_comments;
    if is_real && !settings.inject.manual_bugs.is_empty() {
        let hint = "make the planted cases in a run of their own, and join both with `merge`";
        return Err(usage("--historical and --review-comments plant no bug", hint));
    }
    // A folder that is in use is refused before any slow fetch.
    let named = args.output.map(|path| Staging::new(&path).map(|it| (it, path))).transpose()?;
    let sources = generate::open_sources(&args.specs, &settings.source)?;
    let (staging, output) = match named {
        Some(named) => named,
        None => {
            let name = if let [only] = &sources[..] { &only.name } else { "dataset" };
            let part = if shard == Shard::WHOLE { "" } else { &format!("-shard{}", shard.index) };
            let path = unused_folder(&format!("{name}{part}"));
            (Staging::new(&path)?, path)
        }
    };
    write(sources, &settings, staging, &output)
}

/// Makes the dataset and reports on it.
pub fn write(
    sources: Vec<Source>,
    settings: &Settings,
    staging: Staging,
    output: &Path,
) -> Result<()> {
    let Written { measured, lines, cases } = generate::write(sources, settings, staging)?;
    report::funnel_table(&count_outcomes(&lines))?;
    report::comment_table(&lines)?;
    pipeline::advise(&measured, settings, &lines)?;
    let Some(cases) = cases else {
        let hint = "`prsmith prs` with the same source gives each PR's reason";
        return Err(problem("no PR made a case, so nothing was written", hint));
    };
    let (output, summary) = (output.display(), report::contents(&cases));
    terminal::print(format!("\nWrote {output}: {summary}\nNext: prsmith show {output}"))
}
