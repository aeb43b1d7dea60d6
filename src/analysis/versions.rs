//! The versions of source files that a run has met, each summarised at most once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::summary::Summary;
use crate::analysis::load_source;
use crate::git::{ObjectId, Repo, TreeFile};
use crate::syntax::{Language, SourceFile};

/// Versions to keep beyond those that a commit is using, before the unused ones are dropped.
const SPARE_VERSIONS: usize = 4_000;

type Versions = HashMap<(ObjectId, &'static str), Arc<Version>>;

/// Clones share their contents.
#[derive(Clone, Default)]
pub struct SummaryCache(Arc<Mutex<Versions>>);

#[derive(Default)]
pub(super) struct Version {
    pub summary: OnceLock<Summary>,
    /// The hashes of its words, sorted. They cost far less than a parse, and often spare one.
    words: OnceLock<Box<[u32]>>,
}

impl SummaryCache {
    /// Summarises a file that was parsed for another purpose, to save parsing it again.
    pub fn offer(&self, blob: ObjectId, file: &SourceFile) {
        let version = self.lock().entry((blob, file.language().name())).or_default().clone();
        version.summary.get_or_init(|| Summary::of(file));
    }

    /// The versions of these files, which are all of one language family.
    pub(super) fn versions(
        &self,
        files: Vec<(TreeFile, &'static Language)>,
    ) -> Vec<(TreeFile, Arc<Version>)> {
        let family = files.first().map(|(_, language)| language.family());
        let mut cache = self.lock();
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

    fn lock(&self) -> MutexGuard<'_, Versions> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Version {
    /// Summarises the file unless it cannot hold `name`. One that cannot be read only makes guards
    /// skip more sites.
    pub fn prepare_for(&self, name: &str, repo: &Repo, file: &TreeFile) {
        if self.summary.get().is_some() {
            return;
        }
        let own = self.words.get_or_init(|| {
            let text = repo.blob(file.blob).ok().flatten().unwrap_or_default();
            let mut hashes: Vec<u32> = words(&text).collect();
            hashes.sort_unstable();
            hashes.dedup();
            hashes.into()
        });
        if words(name.as_bytes()).all(|word| own.binary_search(&word).is_ok()) {
            let parse = || load_source(repo, &file.path, file.blob).ok().flatten();
            self.summary.get_or_init(|| parse().as_ref().map(Summary::of).unwrap_or_default());
        }
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = u32> {
    let pieces = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    let hash = |word: &[u8]| {
        word.iter().fold(0u32, |hash, &byte| hash.wrapping_mul(131).wrapping_add(byte.into()))
    };
    pieces.filter(|word| !word.is_empty()).map(hash)
}
