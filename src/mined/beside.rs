//! What a commit says beside its code: in its release note and in its tests.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use crate::edit::Text;
use crate::git::Repo;
use crate::select::{Diff, FileDiff};
use crate::support::pattern;
use crate::syntax::Language;

/// A longer addition to a changelog tells of a release, and not of one change.
const MAX_NOTE_LINES: usize = 12;

static PROSE_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\.(?:mdx?|rst|adoc|snap)$|(?:^|/)(?:change|news|authors|contributors)[^/.]*(?:\.txt)?$",
    )
});
/// A file that holds one release note.
static NOTE_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:^|/)(?:\.?changes|\.changeset|changelog(?:\.d)?|news|newsfragments)/[^/]+$")
});
static CHANGELOG_PATH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(?:^|/)(?:change(?:s|log)|news|history)(?:\.(?:md|rst|txt))?$"));
/// Headings, rules and a changeset's front matter.
static NOTE_FRAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^(?:#|[-=~^]{3}|(?:Version \S+|Unreleased|Released \S+)$|\.\. |\S+: *['"]?(?:major|minor|patch))"#,
    )
});
static FILED_AS_FEATURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?mx) ^\S+:\ *['"]?(?:major|minor|patch:(?:feat|enhance|perf))
        | \.(?:feature|improvement|breaking|deprecation|removal|doc)(?:\.\w+)*\z"#,
    )
});
static TEST_PATH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|[/._-])(?i:tests?|testing|specs?|e2e)[/._-]|[a-z]Tests?[./]"));
static TEST_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) \b (?:it|test|t\.Run) \( (?: '(?<a>[^'\n]+)' | "(?<b>[^"\n]+)" | `(?<c>[^`$\n]+)` )
        | \b (?:def|fn) \ test_ (?<d>\w+) | \#\[(?:\w+::)?test\] \s+ (?:async\ )? fn \ (?:test_)? (?<e>\w+)"#,
    )
});

static TEST_SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"\bdef test_\w+\([^)]*\)[^:\n]*:\s+"""\s*([^"\n]+?)\.?(?:"""|\n\n)"#)
});

#[derive(Clone, Default)]
pub struct Beside {
    /// The words of its release note, on one line.
    pub note: Option<String>,
    /// The note's file or front matter says that this is no fix.
    pub is_filed_as_feature: bool,
    pub is_filed_as_bug: bool,
    pub test_files: Vec<String>,
    /// The lines that it adds to them.
    pub test_code: String,
}

impl Beside {
    pub fn read(repo: &Repo, diff: &Diff) -> Result<Self> {
        let mut beside = Self::default();
        for file in diff.files.iter().filter(|file| file.delta.new.is_some()) {
            let path = &*file.delta.path;
            let is_own_note = file.delta.old.is_none() && NOTE_PATH.is_match(path);
            if is_own_note || CHANGELOG_PATH.is_match(path) {
                let added = added_text(repo, file)?;
                beside.is_filed_as_feature |= is_own_note
                    && (FILED_AS_FEATURE.is_match(&added) || FILED_AS_FEATURE.is_match(path));
                beside.is_filed_as_bug |= path.contains(".bug");
                beside.note = beside.note.or_else(|| words_of_note(&added));
            } else if is_test(path) {
                beside.test_files.push(path.to_owned());
                beside.test_code += &added_text(repo, file)?;
            }
        }
        Ok(beside)
    }

    /// The one-line summaries in the docstrings of the tests that it adds.
    pub fn test_summaries(&self) -> impl Iterator<Item = String> {
        TEST_SUMMARY.captures_iter(&self.test_code).map(|found| found[1].to_owned())
    }

    /// The names of the tests that it adds, as words.
    pub fn test_names(&self) -> impl Iterator<Item = String> {
        TEST_NAME.captures_iter(&self.test_code).filter_map(|found| {
            let name = found.iter().skip(1).flatten().next()?.as_str();
            Some(if name.contains(' ') { name.to_owned() } else { name.replace('_', " ") })
        })
    }
}

fn added_text(repo: &Repo, file: &FileDiff) -> Result<String> {
    let text = file.delta.new_content().map(|blob| repo.text(blob)).transpose()?.flatten();
    let Some((text, lines)) = text.map(Text::new).zip(file.lines(repo)?) else {
        return Ok(String::new());
    };
    let added = lines.hunks.iter().flat_map(|hunk| hunk.new.clone());
    Ok(added.flat_map(|line| [text.line(line), "\n"]).collect())
}

fn words_of_note(added: &str) -> Option<String> {
    let lines =
        added.lines().map(str::trim).filter(|it| !it.is_empty() && !NOTE_FRAME.is_match(it));
    let lines = Vec::from_iter(lines);
    let words = Vec::from_iter(lines.iter().flat_map(|line| line.split_whitespace())).join(" ");
    let words = words.trim_start_matches(['-', '*', ' ']);
    (lines.len() <= MAX_NOTE_LINES && words.contains(' ')).then(|| words.to_owned())
}

pub fn is_test(path: &str) -> bool {
    TEST_PATH.is_match(path)
        && Language::of_path(path).is_some()
        && Language::of_runtime_path(path).is_none()
}

/// Whether a file may bear on how the program runs, unlike tests, examples and prose.
pub fn ships(path: &str) -> bool {
    // Folders of tests look alike in every language, so a known one can judge their data too.
    let judged = if Language::of_path(path).is_some() { path } else { &format!("{path}.ts") };
    !PROSE_PATH.is_match(path)
        && !NOTE_PATH.is_match(path)
        && Language::of_runtime_path(judged).is_some()
}
