//! The files of a repository's tip, as extraction reads them.

use std::collections::BTreeSet;

use anyhow::Result;
use globset::{GlobBuilder, GlobSet};

use super::profile::Profile;
use super::rule::{file_name, folder_of};
use crate::analysis::Declared;
use crate::git::{ObjectId, Repo, TreeFile};
use crate::syntax::Language;

pub struct Tree<'a> {
    pub repo: &'a Repo,
    pub files: Vec<TreeFile>,
    /// The runtime source files, sorted by path.
    pub sources: Vec<(TreeFile, &'static Language)>,
}

impl<'a> Tree<'a> {
    pub fn read(repo: &'a Repo, tip: ObjectId) -> Result<Self> {
        let files = repo.files(tip)?;
        let with_language =
            |file: &TreeFile| Language::of_runtime_path(&file.path).map(|it| (file.clone(), it));
        let runtime = Declared::at(repo, tip).runtime_files(&files)?;
        Ok(Self { repo, sources: runtime.iter().filter_map(with_language).collect(), files })
    }

    pub fn has_source_in(&self, folder: &str) -> bool {
        let first = self.sources.partition_point(|(file, _)| file.path.as_str() < folder);
        self.sources.get(first).is_some_and(|(file, _)| file.path.starts_with(folder))
    }

    /// The folders that may have conventions of their own: the root, packages, and the top two levels.
    pub fn parts(&self, profile: &Profile) -> BTreeSet<String> {
        let manifests = names(&profile.manifests);
        let packages = self.files.iter().filter(|file| manifests.is_match(file_name(&file.path)));
        let top_levels = self.sources.iter().flat_map(|(file, _)| {
            file.path.match_indices('/').take(2).map(|(slash, _)| &file.path[..=slash])
        });
        let folders = packages.map(|file| folder_of(&file.path)).chain(top_levels).chain([""]);
        folders.filter(|folder| self.has_source_in(folder)).map(str::to_owned).collect()
    }
}

/// The folder that a file speaks for: `.github/CONTRIBUTING.md` and `docs/style.md` speak for the root.
pub fn governed_folder(path: &str) -> &str {
    let folders = folder_of(path).split_inclusive('/');
    let own =
        folders.take_while(|name| !name.starts_with('.') && !["doc/", "docs/"].contains(name));
    &path[..own.map(str::len).sum()]
}

/// Built-in globs. Case is ignored.
pub fn names(globs: impl IntoIterator<Item = impl AsRef<str>>) -> GlobSet {
    let globs = globs.into_iter().map(|glob| {
        let mut glob = GlobBuilder::new(glob.as_ref());
        glob.literal_separator(true).case_insensitive(true).build().expect("a valid glob")
    });
    GlobSet::new(globs).expect("valid globs")
}
