//! Opens a clone on this machine, with no network.

use std::path::Path;

use anyhow::{Context, Result};

use super::listing::merged_prs;
use super::{Options, Source};
use crate::git::Repo;
use crate::support::terminal;
use crate::support::wording::shell_word;

pub(super) fn open(path: &Path, options: &Options) -> Result<Source> {
    let repo = Repo::open(path)?;
    let tip = options.branch.as_ref().map_or_else(|| repo.tip(), |name| repo.branch(name))?;
    let root = repo.root()?;
    let location = root.to_str().context("the repository's path is not UTF-8")?.to_owned();
    warn_if_incomplete(&repo, &location)?;
    let prs = merged_prs(&repo, tip, options)?;
    Ok(Source { name: name_of(&root), location, repo, tip, prs, forge: None })
}

fn warn_if_incomplete(repo: &Repo, location: &str) -> Result<()> {
    let word = shell_word(location);
    if repo.is_shallow()? {
        terminal::warn(format!(
            "`{location}` is a shallow clone, so its older PRs are out of sight"
        ));
        terminal::hint(format!("run `git -C {word} fetch --unshallow`"));
    }
    if repo.is_partial()? {
        terminal::warn(format!(
            "`{location}` is a partial clone, so PRs whose files it lacks are left out"
        ));
        terminal::hint(format!(
            "run `git -C {word} fetch --refetch --no-filter`, or clone it without --filter"
        ));
    }
    Ok(())
}

/// The folder's name, made safe for a folder of the dataset.
fn name_of(root: &Path) -> String {
    let mut names = root.iter().rev().map(|name| name.to_string_lossy());
    let name = names.find(|name| !name.starts_with('.')).unwrap_or_default();
    let is_safe = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    let name = name.trim_end_matches(".git").replace(|letter| !is_safe(letter), "-");
    match name.trim_matches(['-', '.']) {
        "" => "repo".to_owned(),
        name => name.to_owned(),
    }
}
