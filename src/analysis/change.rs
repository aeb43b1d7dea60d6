//! A PR's change with its runtime source parsed, as rules and operators read it.

use anyhow::{Context, Result};

use super::Declared;
use crate::edit::LineSet;
use crate::git::{ChangedFile, FileDelta, ObjectId, Repo};
use crate::support::skipped;
use crate::syntax::{Language, SourceFile};

pub struct Change {
    pub merged: ObjectId,
    /// Every changed file, source or not.
    pub files: Vec<ChangedFile>,
    /// The runtime source files to which the PR added lines.
    pub sources: Vec<ChangedSource>,
}

pub struct ChangedSource {
    pub file: SourceFile,
    pub added: LineSet,
    /// The text before the PR; `None` for a new file.
    pub before: Option<Vec<u8>>,
}

impl Change {
    pub fn load(repo: &Repo, merged: ObjectId, files: Vec<ChangedFile>) -> Result<Self> {
        let (mut sources, mut declared) = (Vec::new(), Declared::at(repo, merged));
        for changed in files.iter().filter(|changed| changed.added.count() > 0) {
            let Some(blob) = changed.new_blob else { continue };
            if !declared.is_runtime(&changed.path)? {
                continue;
            }
            let Some(file) = load_source(repo, &changed.path, blob)? else { continue };
            let before = changed.old_blob.map(|blob| repo.blob(blob)).transpose()?.flatten();
            sources.push(ChangedSource { file, added: changed.added.clone(), before });
        }
        Ok(Self { merged, files, sources })
    }

    /// The change of a PR that the funnel has already let through.
    pub fn between(repo: &Repo, base: ObjectId, merged: ObjectId) -> Result<Self> {
        let lacking = || format!("the clone lacks part of {base}..{merged}");
        let file = |delta: &FileDelta| {
            Ok(ChangedFile::new(
                delta,
                &repo.line_diff(delta.old_content(), delta.new_content())?.with_context(lacking)?,
            ))
        };
        let deltas = repo.deltas(base, merged)?.with_context(lacking)?;
        Self::load(repo, merged, deltas.iter().map(file).collect::<Result<_>>()?)
    }

    pub fn source(&self, path: &str) -> Option<&ChangedSource> {
        self.sources.iter().find(|source| source.file.path() == path)
    }

    /// Added lines of runtime code, without blank lines, comments, types and inline tests.
    pub fn source_lines(&self) -> usize {
        self.sources.iter().map(|source| source.file.code_lines_in(&source.added)).sum()
    }
}

/// Parses a file if it is hand-written runtime source in a supported language.
pub fn load_source(repo: &Repo, path: &str, blob: ObjectId) -> Result<Option<SourceFile>> {
    // A path that was not UTF-8 has lost bytes, and no patch or answer key could name the file.
    let is_exact = !path.contains(char::REPLACEMENT_CHARACTER);
    let Some(language) = Language::of_runtime_path(path).filter(|_| is_exact) else {
        return Ok(None);
    };
    let Some(text) = repo.text(blob)?.filter(|text| !language.is_generated(text)) else {
        return Ok(None);
    };
    let parsed = match Language::exceeded_limit(&text) {
        Some(why) => Err(why),
        None => SourceFile::parse(language, path, text).ok_or_else(|| "it nests too deeply".into()),
    };
    Ok(parsed.inspect_err(|why| skipped::file(path, why)).ok())
}
