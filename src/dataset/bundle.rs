//! Puts a source's trees inside a dataset, which then needs no repository.

use std::collections::BTreeSet;
use std::fs;

use anyhow::Result;

use super::{Case, Dataset, Draft, SourceInfo};
use crate::git::Repo;
use crate::git::write::Bundle;
use crate::support::error::problem;

/// What these cases need of their source: their own trees, and the tests of real defects' fixes.
pub fn bundle_of<'a>(repo: &Repo, cases: impl IntoIterator<Item = &'a Case>) -> Result<Bundle> {
    let mut bundle = Bundle::of(repo)?;
    for case in cases {
        for commit in [&case.merged_sha, &case.base_sha] {
            bundle.add_commit(commit.parse()?).map_err(|error| {
                let message = format!("cannot take case {} from its source: {error:#}", case.id);
                problem(message, "give --source a complete clone")
            })?;
        }
        for fix in case.issues.iter().chain(&case.candidates).flat_map(|issue| &issue.fixed_by) {
            if !fix.test_files.is_empty() {
                bundle.add_change(fix.commit.parse()?, &fix.test_files)?;
            }
        }
    }
    Ok(bundle)
}

impl Draft {
    /// Writes the source's repository, and returns the source as it then is.
    pub fn add_bundle(&self, source: &SourceInfo, bundle: &Bundle) -> Result<SourceInfo> {
        let place = source.file("source.git");
        bundle.write(&self.staging.path().join(&place), None)?;
        Ok(SourceInfo { location: format!("./{place}"), ..source.clone() })
    }

    /// In the draft of an update, adds to the repository that the dataset carries at `place`.
    pub fn extend_bundle(&self, place: &str, earlier: &Repo, bundle: &Bundle) -> Result<()> {
        bundle.write(&self.staging.path().join(place), Some(earlier))
    }

    /// The draft's source `name` is also `part`'s. A repository that it carries may lack the trees
    /// of that part's cases, and gains them.
    pub(super) fn join_bundle(
        &mut self,
        name: &str,
        existing: Option<&Dataset>,
        part: &Dataset,
        source: &SourceInfo,
    ) -> Result<()> {
        let Some(own) = self.manifest.sources.iter_mut().find(|it| it.name == name) else {
            return Ok(());
        };
        let Some(place) = own.bundled() else { return Ok(()) };
        let Some(other) = source.bundled() else {
            own.location.clone_from(&source.location);
            return Ok(());
        };
        part.location(source)?;
        for file in part.files_under(other)? {
            let (path, mut content) =
                (format!("{place}/{file}"), part.read(&format!("{other}/{file}"))?);
            let staged = fs::read(self.staging.path().join(&path)).ok();
            match staged.or_else(|| existing?.read(&path).ok()) {
                Some(held) if file == "shallow" => {
                    let lines =
                        [&held, &content].map(|it| it.split_inclusive(|&byte| byte == b'\n'));
                    content = BTreeSet::from_iter(lines.into_iter().flatten())
                        .into_iter()
                        .flatten()
                        .copied()
                        .collect();
                }
                Some(_) => continue,
                None => {}
            }
            self.staging.write(&path, content)?;
        }
        Ok(())
    }
}
