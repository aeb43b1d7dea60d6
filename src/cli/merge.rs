//! `prsmith merge`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::report;
use crate::dataset::{self, Dataset, unused_folder};
use crate::review::run_file;
use crate::support::error::usage;
use crate::support::terminal;
use crate::support::wording::counted;

const EXAMPLES: &str = "\
Examples:
  prsmith merge shards/* -o bench
  prsmith merge shards/*.jsonl -o findings.jsonl
  prsmith merge output/billing --into bench";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// All the shards of one `generate`, `verify` or `run`, in any order, or whole datasets
    #[arg(value_name = "DATASET", required = true)]
    parts: Vec<PathBuf>,
    /// A new or empty folder for the result, or a new file for findings [default: a new folder under output/]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Add the cases to this dataset, in place
    #[arg(long, value_name = "DATASET", conflicts_with = "output")]
    into: Option<PathBuf>,
}

pub fn run(mut args: Args) -> Result<()> {
    args.parts.retain(|part| !is_beside_a_shard(part));
    if args.parts.iter().any(|part| part.is_file()) {
        return merge_findings(args);
    }
    let parts = args.parts.iter().map(|part| Dataset::open(part)).collect::<Result<Vec<_>>>()?;
    let output = if let Some(root) = args.into {
        dataset::merge_into(&parts, &root)?;
        root
    } else {
        let output = args.output.unwrap_or_else(|| unused_folder("merged"));
        dataset::merge(&parts, &output)?;
        output
    };
    let summary = report::contents(&Dataset::open(&output)?.cases);
    terminal::print(format!("Wrote {}: {summary}", output.display()))
}

/// `shards/*` also names the folders that `run` and `verify` keep beside each shard.
fn is_beside_a_shard(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "raw" || it == "logs")
        && path.is_dir()
        && Dataset::root_above(path) != Some(path)
}

fn merge_findings(Args { parts, output, .. }: Args) -> Result<()> {
    let Some(output) = output else {
        let hint = "name it with -o FILE; to merge datasets, name their folders instead";
        return Err(usage("the shards of a `run` are merged into a new file", hint));
    };
    let run = run_file::merge(&parts, &output)?;
    let (name, cases) = (terminal::plain(&run.reviewer), counted(run.cases, "case"));
    terminal::print(format!("Wrote {}: {name} on {cases}", output.display()))
}
