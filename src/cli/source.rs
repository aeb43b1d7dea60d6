//! The flags that say how to read a repository, and opening a dataset's again.

use std::path::{Path, absolute};

use anyhow::Result;

use crate::dataset::{Case, CaseKind, Dataset};
use crate::git::Repo;
use crate::source;
use crate::support::error::problem;
use crate::support::terminal;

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

/// The repository behind a case. `moved` is the user's `--source`, if they gave one.
pub fn open_for(dataset: &Dataset, case: &Case, moved: Option<&str>) -> Result<Repo> {
    let open = |location: &str| match Path::new(location) {
        path if path.exists() => source::reopen(&absolute(path)?.to_string_lossy()),
        _ => {
            let repo = source::reopen(location)?;
            let is_historical =
                |it: &&Case| it.repo == case.repo && it.kind == CaseKind::Historical;
            let real: Vec<_> = dataset.cases.iter().filter(is_historical).collect();
            // The other cases need none of them.
            if let Err(error) = source::complete(location, &real) {
                terminal::warn(format!("cannot fetch the commits that were reviewed: {error:#}"));
            }
            Ok(repo)
        }
    };
    match moved {
        Some(spec) => open(spec),
        None => open(&dataset.location(dataset.source_of(case)?)?).map_err(|error| {
            let message = format!("cannot open the source of {}: {error:#}", case.repo);
            problem(message, "if the repository has moved, give its new place with --source")
        }),
    }
}
