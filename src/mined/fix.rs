//! A commit that is small, and plainly mends how one file behaves.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::claim::Claim;
use super::repair::{Limits, Repair, Shape};
use crate::analysis::load_source;
use crate::git::{Commit, FileStatus, ObjectId, Repo};
use crate::support::pattern;
use crate::syntax::{Language, Role};

/// Lines added plus lines deleted in the file, comments and inline tests included.
const MAX_LINES: usize = 200;
const LIMITS: Limits = Limits { repairs: 6, code_lines: 40 };

static PROSE_PATH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\.(?:mdx?|rst|adoc)$|(?:^|/)(?:change|news|authors)[^/.]*$"));
static NOTE_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:^|/)(?:\.?changes|\.changeset|changelog\.d|newsfragments)/[^/]+\.(?:md|rst)$")
});
static TEST_PATH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|[/._-])(?i:tests?|specs?|e2e)[/._-]|[a-z]Tests?[./]"));

pub struct Fix {
    pub commit: ObjectId,
    pub parent: ObjectId,
    pub claim: Claim,
    pub path: String,
    /// The file as the fix found it.
    pub before: ObjectId,
    pub after: ObjectId,
    /// Never empty. The first is the likeliest seat of the fault.
    pub repairs: Vec<Repair>,
    pub test_files: Vec<String>,
    /// Whether it brings a test, in a file of tests or beside the code.
    pub is_tested: bool,
    /// Whether it tells users of itself in a release note of its own.
    pub is_announced: bool,
}

impl Fix {
    /// `None` for any other commit, and where the clone lacks part of it.
    pub fn read(repo: &Repo, commit: &Commit) -> Result<Option<Self>> {
        let Some((claim, &base)) = Claim::of(&commit.message).zip(commit.parents.first()) else {
            return Ok(None);
        };
        let deltas = repo.deltas(base, commit.id)?.unwrap_or_default();
        let (shipped, aside): (Vec<_>, Vec<_>) = deltas.iter().partition(|it| ships(&it.path));
        // With a second file, be it code or a manifest, the fault may lie in either.
        let [delta] = shipped[..] else { return Ok(None) };
        let blobs = delta.old_content().zip(delta.new_content());
        let Some((before, after)) = blobs.filter(|_| delta.status() == FileStatus::Modified) else {
            return Ok(None);
        };
        let lines = repo.line_diff(Some(before), Some(after))?;
        let Some(lines) = lines.filter(|it| it.size() <= MAX_LINES) else { return Ok(None) };
        let load = |blob| load_source(repo, &delta.path, blob);
        let Some((old, new)) = load(before)?.zip(load(after)?) else { return Ok(None) };
        let Some(repairs) = Repair::within(LIMITS, &old, &new, &lines.hunks) else {
            return Ok(None);
        };

        let note = aside.iter().find(|it| it.old.is_none() && NOTE_PATH.is_match(&it.path));
        let note = note.and_then(|it| it.new_content()).map(|blob| repo.text(blob));
        let note = note.transpose()?.flatten();
        let Some(claim) = claim.with_note(note.as_deref().unwrap_or_default()) else {
            return Ok(None);
        };
        let tests = aside.iter().filter(|it| it.new.is_some() && is_test(&it.path));
        let test_files = Vec::from_iter(tests.map(|it| it.path.to_string()));
        let added = lines.added();
        let mut inline = new.root().find(Role::Inert).filter(|it| added.overlaps(it.lines()));
        Ok(Some(Self {
            commit: commit.id,
            parent: base,
            claim,
            path: delta.path.to_string(),
            before,
            after,
            repairs,
            is_tested: !test_files.is_empty() || inline.any(|it| it.text().contains("assert")),
            is_announced: note.is_some(),
            test_files,
        }))
    }

    /// Whether it only adds lines, and brings no test.
    pub fn is_bare_addition(&self) -> bool {
        !self.is_tested && self.repairs.iter().all(|repair| repair.is_insertion)
    }

    /// Whether each of its repairs has one of these shapes.
    pub fn only(&self, shapes: &[Shape]) -> bool {
        self.repairs.iter().all(|repair| shapes.contains(&repair.shape))
    }
}

pub fn is_test(path: &str) -> bool {
    TEST_PATH.is_match(path) && Language::of_path(path).is_some()
}

/// Whether a file may bear on how the program runs, unlike tests, examples and prose.
fn ships(path: &str) -> bool {
    // Folders of tests look alike in every language, so a known one can judge their data too.
    let judged = if Language::of_path(path).is_some() { path } else { &format!("{path}.ts") };
    !PROSE_PATH.is_match(path) && Language::of_runtime_path(judged).is_some()
}
