//! Rules that a PR keeps by changing other files too: its tests, its docs, a changelog.

mod history;

use std::sync::LazyLock;

use globset::GlobSet;
use regex::Regex;

pub use history::{History, learn};

use super::label;
use super::profile::Profile;
use super::rule::{Rule, Scope, any_covers, file_name};
use super::rule_set::{ExistingViolation, Read};
use super::template::Template;
use super::tree::names;
use crate::analysis::Change;
use crate::dataset::{Label, Origin, Proposal};
use crate::edit::Edit;
use crate::git::ChangedFile;
use crate::support::pattern;
use crate::syntax::Language;

/// What a rule has learned: the file or folder to add to, or else where most tests are; and by how
/// many lines a PR must make the source grow to be bound.
const COMPANION: &str = "COMPANION";
const TESTS: &str = "TESTS";
const GROWTH: &str = "GROWTH";
/// A rule without a growth binds the PRs that add this many lines, whatever they remove.
const ADDED_LINES: i64 = 20;
/// Nobody forgets more files than this.
const MAX_WITHHELD: usize = 5;

/// Most PRs have a changelog entry or a page to forget, which would make half of a dataset. Tests
/// can be withheld from fewer.
const SHARE_OF_PRS: f64 = 0.22;
const SHARE_OF_PRS_FOR_TESTS: f64 = 0.35;

const TESTS_TEMPLATE: &str = "shared/tests";
static TEST_PATHS: LazyLock<GlobSet> = LazyLock::new(|| {
    let template = Template::all().iter().filter(|template| template.id == TESTS_TEMPLATE);
    names(template.flat_map(|template| &template.checker.companion))
});
static NEW_TEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"\b(def test|func (\(.*\) )?[Tt]est|(it|test|describe|t\.Run)(\.\w+)*\(|name: +")|#\[(\w+::)*(rs)?test|@Test|\[(Fact|Theory|Test)"#,
    )
});
static IMPORT_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(import|from|use|using) "));

/// What one commit or PR did to one file.
struct Touch {
    path: String,
    role: FileRole,
    added: i64,
    removed: i64,
}

#[derive(Clone, Copy, PartialEq)]
enum FileRole {
    Source,
    Test,
    Other,
}

impl Touch {
    /// Two, for a source file whose own tests grow.
    fn of(file: &ChangedFile, is_runtime: bool, read: Read<'_>) -> Vec<Self> {
        let text = || read(file.new_blob?);
        let touch = |role, added: u32, removed: u32| Self {
            path: file.path.clone(),
            role,
            added: added.into(),
            removed: removed.into(),
        };
        let by_path = Language::of_runtime_path(&file.path);
        let Some(language) = by_path.filter(|_| is_runtime) else {
            let is_test = TEST_PATHS.is_match(&file.path)
                || by_path.and_then(|_| text()).is_some_and(|text| NEW_TEST.is_match(&text));
            let role = if is_test { FileRole::Test } else { FileRole::Other };
            return vec![touch(role, file.added.count(), file.removed)];
        };
        let marker = Profile::of(language.family()).and_then(|it| it.inline_tests.as_ref());
        let start = marker.and_then(|marker| {
            let text = text()?.replace('\r', "");
            Some(text[..text.rfind(marker)?].lines().count() as u32)
        });
        let lines = file.added.spans().iter().flat_map(|span| span.start..=span.end);
        let in_tests = start.map_or(0, |start| lines.filter(|line| *line > start).count() as u32);
        let source = touch(FileRole::Source, file.added.count() - in_tests, file.removed);
        [source]
            .into_iter()
            .chain((in_tests > 0).then(|| touch(FileRole::Test, in_tests, 0)))
            .collect()
    }

    fn all_of(change: &Change, read: Read<'_>) -> Vec<Self> {
        // A file that only shrinks is not among the change's sources.
        let is_runtime =
            |it: &ChangedFile| it.added.count() == 0 || change.source(&it.path).is_some();
        change.files.iter().flat_map(|file| Self::of(file, is_runtime(file), read)).collect()
    }
}

/// What a rule asks of which PRs.
#[derive(Clone)]
struct Duty {
    /// `None` for any test.
    place: Option<String>,
    scope: Scope,
    growth: Option<i64>,
}

impl Duty {
    fn of(rule: &Rule) -> Option<Self> {
        let learned = &rule.checker.as_ref()?.learned;
        learned.get(COMPANION).or(learned.get(TESTS))?;
        let growth = learned.get(GROWTH).and_then(|lines| lines.parse().ok());
        Some(Self { place: learned.get(COMPANION).cloned(), scope: rule.scope.clone(), growth })
    }

    fn binds(&self, touches: &[Touch]) -> bool {
        let sources = touches
            .iter()
            .filter(|it| it.role == FileRole::Source && self.scope.contains(&it.path));
        match self.growth {
            Some(lines) => sources.map(|it| it.added - it.removed).sum::<i64>() >= lines,
            None => sources.map(|it| it.added).sum::<i64>() >= ADDED_LINES,
        }
    }

    fn is_place(&self, touch: &Touch) -> bool {
        match &self.place {
            None => touch.role == FileRole::Test,
            Some(place) if place.ends_with('/') => {
                any_covers(std::slice::from_ref(place), &touch.path)
            }
            Some(place) => {
                // A changelog that changes its format stays the same file.
                let (place, path) = (stem(place), stem(&touch.path));
                path == place || place.strip_prefix("**/") == Some(file_name(path))
            }
        }
    }

    fn is_met(&self, touches: &[Touch]) -> bool {
        touches.iter().any(|touch| self.is_place(touch) && touch.added > 0)
    }

    /// `file` is what the place was called in that PR, if it is known.
    fn absence(&self, rule: &Rule, origin: Origin, file: Option<&str>) -> Label {
        let title = match self.place.as_deref() {
            Some(place) => {
                let place = file.filter(|_| !place.ends_with('/')).unwrap_or(place);
                format!("Nothing is added to `{place}`")
            }
            None => "The new code comes without a test".to_owned(),
        };
        label::label(rule, origin, title, "In the pull request as a whole")
    }
}

fn stem(path: &str) -> &str {
    [".md", ".rst", ".txt"].iter().find_map(|it| path.strip_suffix(it)).unwrap_or(path)
}

/// The share of PRs in which the rule competes with the project's other own rules.
pub fn share(rule: &Rule) -> f64 {
    let Some(duty) = Duty::of(rule) else { return 1.0 };
    let share = if duty.place.is_some() { SHARE_OF_PRS } else { SHARE_OF_PRS_FOR_TESTS };
    // The more growth a rule asks for, the fewer PRs it binds.
    share * (duty.growth.unwrap_or(ADDED_LINES) as f64 / 10.0).sqrt()
}

pub fn missing(rule: &Rule, change: &Change, read: Read<'_>) -> Option<ExistingViolation> {
    let (duty, touches) = (Duty::of(rule)?, Touch::all_of(change, read));
    let learned = &rule.checker.as_ref()?.learned;
    let place = learned.get(COMPANION).or(learned.get(TESTS))?.trim_start_matches("**/");
    (duty.binds(&touches) && !duty.is_met(&touches)).then(|| ExistingViolation {
        label: duty.absence(rule, Origin::Natural, None),
        path: place.to_owned(),
        lines: None,
    })
}

pub fn withhold(rule: &Rule, change: &Change, read: Read<'_>) -> Option<Proposal> {
    let (duty, touches) = (Duty::of(rule)?, Touch::all_of(change, read));
    (duty.binds(&touches) && duty.is_met(&touches)).then_some(())?;
    let is_place =
        |file: &&ChangedFile| touches.iter().any(|it| it.path == file.path && duty.is_place(it));
    let files: Vec<&ChangedFile> = change.files.iter().filter(is_place).collect();
    let can_go = |file: &&ChangedFile| {
        change.source(&file.path).is_none() && (duty.place.is_some() || only_adds_tests(file, read))
    };
    (files.len() <= MAX_WITHHELD && files.iter().all(can_go)).then_some(())?;
    let edits = files.iter().map(|file| Edit::Withhold { path: file.path.clone() });
    let label = duty.absence(rule, Origin::Operator, Some(&files.first()?.path));
    Proposal::spanning(label, edits)
}

/// Whether the older tests still pass without this file's change: it changes none of their lines,
/// and what it adds are tests.
fn only_adds_tests(file: &ChangedFile, read: Read<'_>) -> bool {
    let Some(old) = file.old_blob else { return true };
    let Some((old, new)) = read(old).zip(file.new_blob.and_then(read)) else {
        return false;
    };
    let new: Vec<&str> = new.lines().collect();
    let added = |span: &crate::edit::LineSpan| {
        new.get(span.start as usize - 1..span.end as usize).unwrap_or_default()
    };
    let is_harmless = |lines: &[&str]| {
        let is_name = |line: &str| {
            line.trim().trim_end_matches(',').chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        lines.iter().any(|line| NEW_TEST.is_match(line) || IMPORT_LINE.is_match(line))
            || lines.iter().all(|line| is_name(line))
    };
    let lost = old.lines().filter(|line| IMPORT_LINE.is_match(line) && !new.contains(line));
    lost.count() >= file.removed as usize
        && file.added.spans().iter().map(added).all(is_harmless)
        && file.added.spans().iter().flat_map(added).any(|line| NEW_TEST.is_match(line))
}
