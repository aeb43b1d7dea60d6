//! Searches the rest of the tree for signs that a fault is older, or younger, than its PR.

use anyhow::Result;

use super::blame::Defect;
use super::repair::has_word;
use crate::git::{ObjectId, Repo};
use crate::syntax::Language;

/// Shorter lines stand in many files by chance.
const MIN_LINE_BYTES: usize = 25;
/// Shorter names are mostly the language's own, which a project may start to use at any time.
const MIN_NAME_BYTES: usize = 8;

/// Whether one file of the PR's base had the faulty lines already.
pub fn was_copied(repo: &Repo, defect: &Defect, base: ObjectId) -> Result<bool> {
    let lines = defect.repairs.iter().take(1).flat_map(|repair| repair.old.lines()).map(str::trim);
    let lines = Vec::from_iter(lines.filter(|line| line.len() >= MIN_LINE_BYTES));
    let has_all = |text: &str| lines.iter().all(|line| text.contains(line));
    Ok(!lines.is_empty() && any_source(repo, base, defect, has_all)?)
}

/// Whether the fix uses a name that came into the project between the PR and itself.
pub fn needs_later_name(repo: &Repo, defect: &Defect, merged: ObjectId) -> Result<bool> {
    let has = |text: &str, name: &str| text.contains(name) && has_word(text, name);
    let names = defect.repairs.iter().flat_map(|repair| &repair.foreign);
    let mut unseen = Vec::from_iter(names.filter(|name| name.len() >= MIN_NAME_BYTES));
    let all_were_there = unseen.is_empty()
        || any_source(repo, merged, defect, |text| {
            unseen.retain(|name| !has(text, name));
            unseen.is_empty()
        })?;
    let has_any = |text: &str| unseen.iter().any(|name| has(text, name));
    Ok(!all_were_there && any_source(repo, defect.fix.parent, defect, has_any)?)
}

/// Whether any runtime file of the commit, in a language like the fix's, passes the test.
fn any_source(
    repo: &Repo,
    commit: ObjectId,
    defect: &Defect,
    mut test: impl FnMut(&str) -> bool,
) -> Result<bool> {
    let family = |path: &str| Language::of_runtime_path(path).map(Language::family);
    let wanted = defect.places.first().and_then(|at| family(&at.file_path));
    for file in repo.files(commit)?.iter().filter(|file| family(&file.path) == wanted) {
        if repo.text(file.blob)?.is_some_and(|text| test(&text)) {
            return Ok(true);
        }
    }
    Ok(false)
}
