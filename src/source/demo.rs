//! A small shop's repository, built from the scripts in `demo/`.
//!
//! In a script, `=== day N: TITLE` starts a commit. Under it, the lines after `+++ PATH` go at the
//! end of that file, and the two after `~~~ PATH` are a line and its replacement. They are scripts
//! and not folders, as `cargo package` would leave out a folder that holds a Cargo.toml.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use crate::git::write::History;

const SCRIPTS: [&str; 5] = [
    include_str!("demo/start.txt"),
    include_str!("demo/billing.txt"),
    include_str!("demo/web.txt"),
    include_str!("demo/stock.txt"),
    include_str!("demo/rejected.txt"),
];

/// Noon on 6 January 2025.
const FIRST_DAY: u64 = 1_736_164_800;

/// Writes the shop as a bare repository.
pub fn build(folder: &Path) -> Result<()> {
    let mut commits = BTreeMap::new();
    for commit in SCRIPTS.iter().flat_map(|script| script.split("=== day ").skip(1)) {
        let (day, rest) = commit.split_once(": ").context("a commit has no title")?;
        commits.insert(day.parse::<u64>()?, rest.split_once('\n').context("a commit is empty")?);
    }
    let mut history = History::new(folder)?;
    let mut files = BTreeMap::new();
    for (day, (title, changes)) in commits {
        apply(changes, &mut files).with_context(|| format!("`{title}` does not apply"))?;
        history.commit(&files, FIRST_DAY + day * 86_400, title)?;
    }
    Ok(())
}

fn apply<'a>(changes: &'a str, files: &mut BTreeMap<&'a str, String>) -> Option<()> {
    let mut lines = changes.trim_end().lines();
    let mut path = "";
    while let Some(line) = lines.next() {
        match line.split_once(' ') {
            Some(("+++", named)) => path = named,
            Some(("~~~", named)) => {
                let text = files.get_mut(named)?;
                let (old, new) = (lines.next()?, lines.next()?);
                *text = text.replace(old, new);
            }
            _ => files.entry(path).or_default().extend([line, "\n"]),
        }
    }
    Some(())
}
