//! `prsmith checkout`

use std::path::PathBuf;

use anyhow::Result;

use super::source::MovedArgs;
use crate::dataset::Dataset;
use crate::support::terminal;
use crate::support::wording::counted;

/// Warnings about single files stop after this many.
const MAX_NAMED: usize = 10;

#[derive(clap::Args, Debug)]
#[command(
    after_help = "Example:\n  prsmith checkout bench c41f09ab27de case && git -C case diff main pr"
)]
pub struct Args {
    /// The dataset's folder
    dataset: PathBuf,
    /// A case's id, the start of one, or '#N' for its PR
    case: String,
    /// A new or empty folder for the repository
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    source: MovedArgs,
}

pub fn run(args: Args) -> Result<()> {
    let dataset = Dataset::open_for_review(&args.dataset)?;
    let case = dataset.case(&args.case)?;
    let repo = super::source::open_for(&dataset, case, &args.source)?;
    let spinner = terminal::spinner("Checking out");
    let left_out = dataset.check_out(case, &repo, &args.folder)?;
    drop(spinner);
    for file in left_out.iter().take(MAX_NAMED) {
        terminal::warn(format!("left out {}: {}", terminal::plain(&file.path), file.reason));
    }
    if left_out.len() > MAX_NAMED {
        terminal::warn(format!("left out {} in all", counted(left_out.len(), "file")));
    }
    let folder = args.folder.display();
    terminal::print(format!("Wrote {folder}\nNext: git -C {folder} diff main pr"))
}
