//! `prsmith prs`

use anyhow::Result;

use super::pipeline::{self, PipelineArgs};
use super::report;
use crate::dataset::count_outcomes;
use crate::dataset::pr_name;
use crate::generate::{self, Considered, MeasuredSource};
use crate::support::terminal;

#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  prsmith prs ./shop --max-prs 200")]
pub struct Args {
    /// A local path, a git URL, or owner/name on GitHub
    #[arg(value_name = "SOURCE")]
    spec: String,
    /// Print a line of JSON for each PR, as in funnel.jsonl
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pipeline: PipelineArgs,
}

pub fn run(args: Args) -> Result<()> {
    let mut settings = args.pipeline.resolve()?;
    let source = generate::open_sources(&[args.spec], &mut settings)?.remove(0);
    let measured = [MeasuredSource::new(source, &settings)?];
    let lines = generate::run(&measured, &settings, |Considered { pr, line, made, .. }| {
        if args.json {
            return terminal::print_json(&line);
        }
        let name = pr_name(line.number, &line.merged_sha);
        let title = terminal::fit(&pr.info.title, 50);
        let detail = if made.is_some() { "" } else { &line.detail };
        let row = format!("{name:<8} {:<15} {title}  {}", line.outcome, terminal::plain(detail));
        terminal::print(row.trim_end())
    })?;
    if !args.json {
        terminal::print("")?;
        report::funnel_table(&count_outcomes(&lines))?;
        report::comment_table(&lines)?;
    }
    pipeline::advise(&measured, &settings, &lines)
}
