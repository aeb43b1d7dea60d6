//! The flags that say how to read a repository, and opening a dataset's again.

use anyhow::Result;

use crate::dataset::{Case, Dataset};
use crate::git::{Repo, Repos};
use crate::source;

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Source")]
pub struct SourceArgs {
    /// Treat each first-parent commit as a PR, for histories that are rebased
    #[arg(long)]
    pub commits: bool,

    /// The branch into which PRs are merged, such as develop [default: the one at HEAD]
    #[arg(long, value_name = "NAME")]
    pub branch: Option<String>,

    /// The API of a GitHub Enterprise server, such as https://HOST/api/v3
    #[arg(long, value_name = "URL")]
    pub api_url: Option<String>,
}

#[derive(clap::Args, Clone, Debug)]
pub struct MovedArgs {
    /// Where a repository of the dataset is now, as a path or URL; may be repeated
    #[arg(long, value_name = "[NAME=]SOURCE")]
    source: Vec<String>,
}

/// The repository behind a case.
pub fn open_for(dataset: &Dataset, case: &Case, moved: &MovedArgs) -> Result<Repo> {
    source::open_for(dataset, case, &moved.source)
}

/// Opens the source of each of these cases once.
pub fn open_repos<'a>(
    dataset: &Dataset,
    cases: impl IntoIterator<Item = &'a Case>,
    moved: &MovedArgs,
) -> Result<Repos> {
    let mut repos = Repos::new();
    for case in cases {
        if !repos.contains_key(&case.repo) {
            repos.insert(case.repo.clone(), open_for(dataset, case, moved)?);
        }
    }
    Ok(repos)
}
