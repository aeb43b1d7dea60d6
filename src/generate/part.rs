//! Keeps a run to one part of a monorepo.

use anyhow::Result;

use crate::analysis::Change;
use crate::dataset::{Case, Folders, Outcome, Rejection};
use crate::source::Source;
use crate::support::error::usage;
use crate::support::terminal;
use crate::support::wording::counted;

/// Refuses a folder that no source has.
pub fn check_exist(sources: &[Source], folders: &Folders) -> Result<()> {
    for folder in &folders.0 {
        let has =
            |source: &Source| source.repo.id_at(source.tip, folder).is_ok_and(|it| it.is_some());
        if !sources.iter().any(has) {
            let hint = "give --path a folder as it lies from the repository's root";
            return Err(usage(format!("no source has `{folder}` at its tip"), hint));
        }
    }
    Ok(())
}

/// Drops the PRs that change nothing in the folders.
pub(super) fn narrow(source: &mut Source, folders: &Folders) -> Result<()> {
    if folders.is_whole() {
        return Ok(());
    }
    let all = std::mem::take(&mut source.prs);
    let prs = counted(all.len(), "PR");
    for pr in all {
        // The funnel says why a PR without a base is left out.
        let mut is_inside = pr.base.is_none();
        for (folder, base) in folders.0.iter().filter_map(|folder| Some((folder, pr.base?))) {
            is_inside |=
                source.repo.id_at(base, folder)? != source.repo.id_at(pr.merged, folder)?;
        }
        source.prs.extend(is_inside.then_some(pr));
    }
    let (kept, name) = (source.prs.len(), &source.name);
    terminal::note(format!("keeping to {folders}: {kept} of the {prs} of {name}"));
    Ok(())
}

/// Why a PR has too little runtime code in the folders, if it has.
pub(super) fn shortage(change: &Change, folders: &Folders, least: usize) -> Option<Rejection> {
    if folders.is_whole() {
        return None;
    }
    let inside = change.sources.iter().filter(|source| folders.hold(source.file.path()));
    let lines: usize = inside.map(|source| source.file.code_lines_in(&source.added)).sum();
    let detail =
        format!("adds {} of runtime code in {folders}, under {least}", counted(lines, "line"));
    (lines < least).then(|| Rejection::new(Outcome::NoSource, detail))
}

/// Why a case of real defects is not one of these folders. Its other defects stay in its key.
pub(super) fn elsewhere(case: &Case, folders: &Folders) -> Option<Rejection> {
    let mut defects = case.issues.iter().chain(&case.candidates);
    let is_inside = folders.is_whole() || defects.any(|issue| folders.hold(&issue.file_path));
    (!is_inside).then(|| Rejection::new(Outcome::NoSite, format!("it has no defect in {folders}")))
}
