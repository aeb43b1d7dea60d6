//! The files of one commit, and what they define.
//!
//! A file is parsed only when an operator asks for a name that it holds, so a run over many PRs
//! parses little more than the tip.

use std::sync::{Arc, OnceLock};

use super::file_words::FileWords;
use super::summary::{KeyUse, Signature, Summary, hash};
use super::versions::{SummaryCache, Version};
use crate::git::{ObjectId, Repo, TreeFile};
use crate::syntax::{Language, SourceFile};

/// Something found in another file, or in this one.
pub struct Found<'a, T> {
    pub path: &'a str,
    pub item: &'a T,
}

struct Index {
    files: Vec<File>,
    /// A name's hash and a file that defines or uses it, sorted.
    names: Vec<(u64, u32)>,
    /// The files that had no summary when `names` was made.
    unread: Vec<u32>,
}

struct File {
    entry: TreeFile,
    version: Arc<Version>,
    parsed: OnceLock<Option<Arc<SourceFile>>>,
}

type Loader<'a> = Box<dyn Fn(&str) -> Vec<File> + Send + Sync + 'a>;

pub struct Project<'a> {
    /// Holds the files that are not parsed yet.
    store: Option<(&'a Repo, &'a SummaryCache)>,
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
            let files = repo.files(commit).unwrap_or_default().into_iter().filter_map(kin);
            let file = |(entry, version)| File { entry, version, parsed: OnceLock::new() };
            cache.versions(files.collect()).into_iter().map(file).collect()
        };
        Self::new(Some((repo, cache)), Box::new(load))
    }

    #[cfg(test)]
    pub fn of_files(files: &'a [SourceFile]) -> Self {
        let file = |file: &SourceFile| File {
            entry: TreeFile { path: file.path().to_owned(), blob: "0".repeat(40).parse().unwrap() },
            version: Arc::new(Version::of(file)),
            parsed: file.edited(&[]).map(Arc::new).into(),
        };
        Self::new(None, Box::new(move |_| files.iter().map(file).collect()))
    }

    fn new(store: Option<(&'a Repo, &'a SummaryCache)>, load: Loader<'a>) -> Self {
        let families = Language::all().iter().map(|language| (language.name(), OnceLock::new()));
        Self { store, load, families: families.collect() }
    }

    /// A runtime source file of this commit.
    pub fn source(&self, path: &str) -> Option<&SourceFile> {
        let files = &self.index(Language::of_path(path)?)?.files;
        self.parsed(files.iter().find(|file| file.entry.path == path)?)
    }

    /// The text of any file.
    pub fn text(&self, blob: ObjectId) -> Option<String> {
        self.store?.0.text(blob).ok()?
    }

    /// The paths of the files that may hold a word. Nothing is parsed for it.
    pub fn paths_holding(&self, language: &Language, word: &str) -> Vec<&str> {
        let files = self.index(language).into_iter().flat_map(|index| &index.files);
        files.filter(|file| self.words(file).may_hold(word)).map(|file| &*file.entry.path).collect()
    }

    fn words<'f>(&self, file: &'f File) -> &'f FileWords {
        file.version.words(self.store.map(|(repo, _)| repo), &file.entry)
    }

    fn parsed<'f>(&self, file: &'f File) -> Option<&'f SourceFile> {
        let parse = || {
            let (repo, cache) = self.store?;
            cache.parsed(&file.version, repo, &file.entry)
        };
        file.parsed.get_or_init(parse).as_deref()
    }

    fn index(&self, language: &Language) -> Option<&Index> {
        let (family, index) = self.families.iter().find(|(it, _)| *it == language.family())?;
        Some(index.get_or_init(|| Index::new((self.load)(family))))
    }

    pub fn functions(&self, language: &Language, name: &str) -> Vec<Found<'_, Signature>> {
        self.functions_beside(language, name, name)
    }

    /// At least those of the functions whose files also hold `word`, for which fewer are parsed.
    pub fn functions_beside(
        &self,
        language: &Language,
        name: &str,
        word: &str,
    ) -> Vec<Found<'_, Signature>> {
        let may_have = |words: &FileWords| words.may_define(name) && words.may_hold(word);
        self.lookup(language, name, &may_have, |summary| &summary.functions, |it| &it.name)
    }

    pub fn paths(&self, language: &Language) -> impl Iterator<Item = &str> {
        let files = self.index(language).into_iter().flat_map(|index| &index.files);
        files.map(|file| &*file.entry.path)
    }

    pub fn records(&self, language: &Language, name: &str) -> Vec<Found<'_, Signature>> {
        let may_have = |words: &FileWords| words.may_define(name);
        self.lookup(language, name, &may_have, |summary| &summary.records, |record| &record.name)
    }

    pub fn keys(&self, language: &Language, key: &str) -> Vec<Found<'_, KeyUse>> {
        self.lookup(
            language,
            key,
            &|words| words.may_hold(key),
            |summary| &summary.keys,
            |used| &used.key,
        )
    }

    pub(super) fn has_private(&self, language: &Language, name: &str) -> bool {
        let may_have = |words: &FileWords| words.may_hold(name);
        !self.lookup(language, name, &may_have, |summary| &summary.private, |name| name).is_empty()
    }

    fn lookup<T>(
        &self,
        language: &Language,
        name: &str,
        may_have: &dyn Fn(&FileWords) -> bool,
        items: fn(&Summary) -> &Vec<T>,
        name_of: fn(&T) -> &String,
    ) -> Vec<Found<'_, T>> {
        let Some(index) = self.index(language) else { return Vec::new() };
        let hash = hash(name);
        let holders = index.names[index.names.partition_point(|entry| entry.0 < hash)..]
            .iter()
            .take_while(|entry| entry.0 == hash);
        let mut holders: Vec<u32> = holders.map(|&(_, file)| file).collect();
        for &at in &index.unread {
            let file = &index.files[at as usize];
            if file.version.summary.get().is_none() && may_have(self.words(file)) {
                let summarise = || self.parsed(file).map(Summary::of).unwrap_or_default();
                file.version.summary.get_or_init(summarise);
            }
            holders.push(at);
        }
        holders.sort_unstable();
        (holders.into_iter().map(|at| &index.files[at as usize]))
            .filter_map(|file| Some((&file.entry.path, file.version.summary.get()?)))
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
    fn new(files: Vec<File>) -> Self {
        let (mut names, mut unread) = (Vec::new(), Vec::new());
        for (file, File { version, .. }) in files.iter().enumerate() {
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
