//! Definitions across the files of one commit.
//!
//! A file is summarised only when an operator asks for a name that it holds, so a run over many PRs
//! parses little more than the tip.

use std::sync::{Arc, OnceLock};

use super::summary::{KeyUse, Signature, Summary, hash};
use super::versions::{SummaryCache, Version};
use crate::git::{ObjectId, Repo, TreeFile};
use crate::syntax::Language;

/// Something found in another file, or in this one.
pub struct Found<'a, T> {
    pub path: &'a str,
    pub item: &'a T,
}

struct Index {
    files: Vec<(TreeFile, Arc<Version>)>,
    /// A name's hash and a file that defines or uses it, sorted.
    names: Vec<(u64, u32)>,
    /// The files that had no summary when `names` was made.
    unread: Vec<u32>,
}

type Loader<'a> = Box<dyn Fn(&str) -> Vec<(TreeFile, Arc<Version>)> + Sync + 'a>;

pub struct Project<'a> {
    /// Holds the files that have no summary yet.
    repo: Option<&'a Repo>,
    load: Loader<'a>,
    families: Vec<(&'static str, OnceLock<Index>)>,
}

impl<'a> Project<'a> {
    pub fn at(repo: &'a Repo, commit: ObjectId, cache: &'a SummaryCache) -> Self {
        let load = move |family: &str| {
            let kin = |file: TreeFile| {
                Language::of_path(&file.path).filter(|language| language.family() == family)?;
                Language::of_runtime_path(&file.path).map(|language| (file, language))
            };
            cache.versions(
                repo.files(commit).unwrap_or_default().into_iter().filter_map(kin).collect(),
            )
        };
        Self::new(Some(repo), Box::new(load))
    }

    #[cfg(test)]
    pub fn of_files(files: &'a [crate::syntax::SourceFile]) -> Self {
        let version = |file: &crate::syntax::SourceFile| {
            let version = Version::default();
            version.summary.get_or_init(|| Summary::of(file));
            let blob = "0".repeat(40).parse().unwrap();
            (TreeFile { path: file.path().to_owned(), blob }, Arc::new(version))
        };
        Self::new(None, Box::new(move |_| files.iter().map(version).collect()))
    }

    fn new(repo: Option<&'a Repo>, load: Loader<'a>) -> Self {
        let families = Language::all().iter().map(|language| (language.name(), OnceLock::new()));
        Self { repo, load, families: families.collect() }
    }

    pub fn functions(&self, language: &Language, name: &str) -> Vec<Found<'_, Signature>> {
        self.lookup(language, name, |summary| &summary.functions, |function| &function.name)
    }

    pub fn records(&self, language: &Language, name: &str) -> Vec<Found<'_, Signature>> {
        self.lookup(language, name, |summary| &summary.records, |record| &record.name)
    }

    pub fn keys(&self, language: &Language, key: &str) -> Vec<Found<'_, KeyUse>> {
        self.lookup(language, key, |summary| &summary.keys, |used| &used.key)
    }

    pub(super) fn has_private(&self, language: &Language, name: &str) -> bool {
        !self.lookup(language, name, |summary| &summary.private, |name| name).is_empty()
    }

    fn lookup<T>(
        &self,
        language: &Language,
        name: &str,
        items: fn(&Summary) -> &Vec<T>,
        name_of: fn(&T) -> &String,
    ) -> Vec<Found<'_, T>> {
        let Some((family, index)) =
            self.families.iter().find(|(family, _)| *family == language.family())
        else {
            return Vec::new();
        };
        let index = index.get_or_init(|| Index::new((self.load)(family)));
        let hash = hash(name);
        let holders = index.names[index.names.partition_point(|entry| entry.0 < hash)..]
            .iter()
            .take_while(|entry| entry.0 == hash);
        let mut holders: Vec<u32> = holders.map(|&(_, file)| file).collect();
        for &at in &index.unread {
            let (file, version) = &index.files[at as usize];
            self.repo.inspect(|repo| version.prepare_for(name, repo, file));
            holders.push(at);
        }
        holders.sort_unstable();
        (holders.into_iter().map(|at| &index.files[at as usize]))
            .filter_map(|(file, version)| Some((&file.path, version.summary.get()?)))
            .flat_map(|(path, summary)| {
                items(summary)
                    .iter()
                    .filter(|item| name_of(item) == name)
                    .map(|item| Found { path, item })
            })
            .collect()
    }
}

impl Index {
    fn new(files: Vec<(TreeFile, Arc<Version>)>) -> Self {
        let (mut names, mut unread) = (Vec::new(), Vec::new());
        for (file, (_, version)) in files.iter().enumerate() {
            let Some(summary) = version.summary.get() else {
                unread.push(file as u32);
                continue;
            };
            let defined =
                summary.functions.iter().chain(&summary.records).map(|signature| &signature.name);
            names.extend(
                defined
                    .chain(summary.keys.iter().map(|used| &used.key))
                    .chain(&summary.private)
                    .map(|name| (hash(name), file as u32)),
            );
        }
        names.sort_unstable();
        names.dedup();
        Self { files, names, unread }
    }
}
