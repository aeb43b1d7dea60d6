//! The two trees that a reviewer compares.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use git2::Oid;

use super::overlay::Overlay;
use super::rules_file::add_rules;
use crate::edit::{self, Edit, Splice};
use crate::git::{ObjectId, Repo};

/// A PR as it is reviewed, held in memory.
pub struct Reviewed {
    pub(super) overlay: Overlay,
    /// The base, with the rules.
    pub(super) main: Oid,
    /// The merged PR, with the edits and the rules.
    pub(super) pr: Oid,
    /// Those two, before the rules were added.
    pub(super) without_rules: [Oid; 2],
}

impl Reviewed {
    /// `edits` may be any subset of a case's edits.
    pub fn build<'a>(
        repo: &Repo,
        base: ObjectId,
        merged: ObjectId,
        edits: impl IntoIterator<Item = &'a Edit>,
        agents_md: &str,
    ) -> Result<Self> {
        let overlay = Overlay::on(repo)?;
        let base = overlay.git.find_commit(base.0)?.tree_id();
        let mut tree = overlay.git.find_commit(merged.0)?.tree_id();
        let mut rewrites: BTreeMap<&str, Vec<&Splice>> = BTreeMap::new();
        for edit in edits {
            match edit {
                Edit::Rewrite { path, splices } => {
                    rewrites.entry(path).or_default().extend(splices)
                }
                Edit::Withhold { path } => {
                    let path = path.as_bytes();
                    tree = overlay.set(tree, path, overlay.get(base, path)?)?;
                }
            }
        }
        for (path, splices) in rewrites {
            let unfit = || format!("the edits of {path} do not fit the merged PR");
            let entry = overlay.get(tree, path.as_bytes())?.filter(|entry| entry.mode.is_regular());
            let entry = entry.with_context(unfit)?;
            let text = String::from_utf8(overlay.blob(entry.id)?).with_context(unfit)?;
            let edited = edit::apply(&text, splices).with_context(unfit)?;
            tree = overlay.write_file(tree, path.as_bytes(), entry.mode, edited.as_bytes())?;
        }
        let [main, pr] =
            add_rules(&overlay, [base, tree], agents_md).context("cannot read AGENTS.md")?;
        Ok(Self { overlay, main, pr, without_rules: [base, tree] })
    }

    /// The patch that `git apply` takes from `main` to `pr`.
    pub fn diff(&self) -> Result<Vec<u8>> {
        super::patch::between(&self.overlay, self.main, self.pr)
    }

    /// A regular file on the reviewed side.
    pub fn file(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let entry = self.overlay.get(self.pr, path.as_bytes())?;
        entry.filter(|entry| entry.mode.is_regular()).map(|it| self.overlay.blob(it.id)).transpose()
    }
}
