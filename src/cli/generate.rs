//! `prsmith generate`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::model::AssistArgs;
use super::pipeline::{self, PipelineArgs};
use super::report;
use crate::dataset::{Dataset, Outcome, Shard, Staging, count_outcomes, pr_name, unused_folder};
use crate::generate::{self, Settings, USUAL_CLEAN, Written};
use crate::source::Source;
use crate::support::error::{problem, usage};
use crate::support::terminal;
use crate::support::wording::{counted, shell_word};

const USUAL_CASES: usize = 100;

const EXAMPLES: &str = "\
Examples:
  prsmith generate pallets/click
  prsmith generate ./shop ./billing --cases 50 -o bench
  prsmith generate ./shop --historical
  prsmith generate ./monorepo --path services/billing --branch develop
  prsmith generate --update bench
  prsmith generate ./shop --cases all --shard 2/8 -o shards/2
  prsmith generate ./shop --model qwen3-coder --model-url http://localhost:8080/v1";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Local paths, git URLs, or owner/name on GitHub
    #[arg(value_name = "SOURCE", required_unless_present = "update")]
    specs: Vec<String>,
    /// Add the PRs merged since to this dataset, in place and with its own settings and rules. A
    /// SOURCE is then needed only if it has moved, as PATH or NAME=PATH
    #[arg(long, value_name = "DATASET", conflicts_with_all = ["output", "shard", "rules"])]
    update: Option<PathBuf>,
    /// A new or empty folder for the dataset [default: a new folder under output/]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// How many cases to make from all sources together, newest first, or `all` [default: 100; with
    /// --update, all]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    cases: Option<Limit>,
    /// The share of cases left untouched, as controls
    #[arg(long, value_name = "SHARE", default_value_t = USUAL_CLEAN, value_parser = parse_share)]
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
    let cases = args.cases.map_or(args.update.is_none().then_some(USUAL_CASES), |limit| limit.0);
    let (clean, shard) = (args.clean, args.shard);
    let assistant = args.models.open()?;
    let mut settings = Settings { cases, clean, shard, assistant, ..args.pipeline.resolve()? };
    if settings.wants_real_defects() && !settings.inject.manual_bugs.is_empty() {
        let hint = "make the planted cases in a run of their own, and join both with `merge`";
        return Err(usage("--historical and --review-comments plant no bug", hint));
    }
    if let Some(root) = &args.update {
        return update(root, &args.specs, settings, args.models.writes_requests());
    }
    // A folder that is in use is refused before any slow fetch.
    let named = args.output.map(|path| Staging::new(&path).map(|it| (it, path))).transpose()?;
    let sources = generate::open_sources(&args.specs, &mut settings)?;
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

/// While a model's replies are `awaited`, the new PRs must stay new for the call that brings them.
fn update(root: &Path, places: &[String], settings: Settings, awaited: bool) -> Result<()> {
    let dataset = Dataset::open(root)?;
    let usual = Settings { clean: USUAL_CLEAN, ..PipelineArgs::usual()?.settings()? };
    let settings = Settings { shard: Shard::WHOLE, ..settings }.adopted_from(&dataset, &usual)?;
    let additions = generate::find_additions(&dataset, places, &settings)?;
    if awaited {
        return terminal::print("Nothing is added until this is repeated without --model-requests");
    }
    // Before the change, since a later update no longer takes these commits for new.
    for (case, fate) in &additions.outdated {
        let pr = pr_name(case.pr.number, &case.merged_sha);
        let (id, repo, detail) = (&case.id, &case.repo, &fate.detail);
        terminal::warn(match fate.outcome {
            Outcome::Reverted => {
                format!("case {id} ({repo} {pr}) has since been reverted {detail}")
            }
            _ => format!("case {id} ({repo} {pr}) may have been fixed since: {detail}"),
        });
    }
    let shown = shell_word(&root.to_string_lossy());
    if !additions.outdated.is_empty() {
        let ids = Vec::from_iter(additions.outdated.iter().map(|(case, _)| case.id.0.as_str()));
        terminal::hint(format!(
            "they stay, and may hold real defects that their keys lack; `prsmith filter {shown} --except {} -o DIR` leaves them out",
            ids.join(",")
        ));
    }
    let outcomes = count_outcomes(&additions.lines);
    let added = additions.commit(&dataset)?;
    report::funnel_table(&outcomes)?;
    let (added, all) =
        (report::contents(&added), counted(Dataset::open(root)?.cases.len(), "case"));
    terminal::print(format!("\nAdded {added}; {shown} now has {all}"))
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
