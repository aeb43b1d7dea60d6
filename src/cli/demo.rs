//! `prsmith demo`

use std::path::PathBuf;

use anyhow::Result;

use super::generate;
use super::pipeline::PipelineArgs;
use crate::dataset::{Staging, unused_folder};
use crate::generate::{Settings, USUAL_CLEAN};
use crate::source::demo;
use crate::source::{self, Source};

/// The dataset carries its source, so `checkout` works wherever the folder is moved.
const LOCATION: &str = "./repos/shop/source.git";

#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  prsmith demo -o bench && prsmith show bench")]
pub struct Args {
    /// A new or empty folder for the dataset [default: a new folder under output/]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let settings = Settings { clean: USUAL_CLEAN, ..PipelineArgs::usual()?.resolve()? };
    let output = args.output.unwrap_or_else(|| unused_folder("demo"));
    let staging = Staging::new(&output)?;
    let folder = staging.path().join(LOCATION);
    demo::build(&folder)?;
    let source = source::open(&folder.to_string_lossy(), &settings.source)?;
    let source = Source { name: "shop".to_owned(), location: LOCATION.to_owned(), ..source };
    generate::write(vec![source], &settings, staging, &output)
}
