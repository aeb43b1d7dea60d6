//! The versions of source files that a run has met, each summarised at most once.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use super::file_words::FileWords;
use super::summary::Summary;
use crate::analysis::load_source;
use crate::git::{ObjectId, Repo, TreeFile};
use crate::syntax::{Language, SourceFile};

/// Versions to keep beyond those that a commit is using, before the unused ones are dropped.
const SPARE_VERSIONS: usize = 4_000;
/// How much source stays parsed for later PRs, whose commits share most of their files.
const PARSED_BYTES: usize = 6_000_000;

type Versions = HashMap<(ObjectId, &'static str), Arc<Version>>;

/// Clones share their contents.
#[derive(Clone, Default)]
pub struct SummaryCache {
    versions: Arc<Mutex<Versions>>,
    /// The latest first.
    parsed: Arc<Mutex<VecDeque<Arc<SourceFile>>>>,
}

#[derive(Default)]
pub(super) struct Version {
    pub summary: OnceLock<Summary>,
    words: OnceLock<FileWords>,
    parsed: Mutex<Weak<SourceFile>>,
}

impl SummaryCache {
    /// Summarises a file that was parsed for another purpose, to save parsing it again.
    pub fn offer(&self, blob: ObjectId, file: &SourceFile) {
        let version =
            lock(&self.versions).entry((blob, file.language().name())).or_default().clone();
        version.summary.get_or_init(|| Summary::of(file));
    }

    /// The versions of these files, which are all of one language family.
    pub(super) fn versions(
        &self,
        files: Vec<(TreeFile, &'static Language)>,
    ) -> Vec<(TreeFile, Arc<Version>)> {
        let family = files.first().map(|(_, language)| language.family());
        let mut cache = lock(&self.versions);
        let versions: Vec<_> = (files.into_iter())
            .map(|(file, language)| {
                let version = cache.entry((file.blob, language.name())).or_default().clone();
                (file, version)
            })
            .collect();
        let is_kin = |name: &str| Language::named(name).map(Language::family) == family;
        if cache.keys().filter(|(_, name)| is_kin(name)).count() > versions.len() + SPARE_VERSIONS {
            cache.retain(|(_, name), version| !is_kin(name) || Arc::strong_count(version) > 1);
        }
        versions
    }

    /// The file's tree, which is parsed only if it is not still at hand.
    pub(super) fn parsed(
        &self,
        version: &Version,
        repo: &Repo,
        file: &TreeFile,
    ) -> Option<Arc<SourceFile>> {
        let mut slot = lock(&version.parsed);
        if let Some(known) = slot.upgrade().filter(|known| known.path() == file.path) {
            return Some(known);
        }
        let source = Arc::new(load_source(repo, &file.path, file.blob).ok()??);
        *slot = Arc::downgrade(&source);
        let (mut kept, mut bytes) = (lock(&self.parsed), 0);
        kept.push_front(source.clone());
        kept.retain(|file| {
            bytes += file.source().len();
            bytes <= PARSED_BYTES
        });
        Some(source)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Version {
    #[cfg(test)]
    pub fn of(file: &SourceFile) -> Self {
        let words = FileWords::of(file.source().as_bytes()).into();
        Self { summary: Summary::of(file).into(), words, parsed: Mutex::default() }
    }

    /// A file that cannot be read has none, which only makes guards skip more sites.
    pub fn words(&self, repo: Option<&Repo>, file: &TreeFile) -> &FileWords {
        self.words.get_or_init(|| {
            FileWords::of(&repo.and_then(|repo| repo.blob(file.blob).ok()?).unwrap_or_default())
        })
    }
}
