//! Holds a fix against the lines that a PR deleted, to tell a moved fault from a new one.

use std::ops::Range;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::repair::Repair;
use crate::edit::Text;
use crate::git::Repo;
use crate::select::FileDiff;
use crate::support::pattern;
use crate::syntax::Language;

/// Tokens on each side of a changed one that identify it.
const NEARBY_TOKENS: usize = 2;
/// Lines this alike are versions of one line.
const ALIKE: f64 = 0.7;
/// Shorter lines, such as `} else {`, are alike by chance.
const MIN_TELLING_BYTES: usize = 12;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\w+|[^\s\w,;'"]"#));

/// How the deleted lines compare with the fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// The fix brings them back, which proves a regression.
    Restored,
    None,
    /// They share a name and its punctuation with the faulty code, as they may by chance.
    Faint,
    /// They are a version of the faulty code.
    Close,
}

/// The source lines that a PR deleted, in any file.
pub struct Removed(String);

impl Removed {
    pub fn by(repo: &Repo, files: &[FileDiff]) -> Result<Self> {
        let mut removed = String::new();
        for file in
            files.iter().filter(|it| Language::of_runtime_path(it.delta.old_path()).is_some())
        {
            let Some(blob) = file.delta.old_content() else { continue };
            let lines = file.lines(repo)?;
            let Some((lines, text)) = lines.zip(repo.text(blob)?.map(Text::new)) else { continue };
            for line in lines.hunks.iter().flat_map(|hunk| hunk.old.clone()) {
                removed.extend([text.line(line), "\n"]);
            }
        }
        Ok(Self(removed))
    }

    pub fn likeness(&self, repairs: &[Repair]) -> Likeness {
        let removed = tokens(&self.0);
        let holds =
            |run: &[&str]| !run.is_empty() && removed.windows(run.len()).any(|it| it == run);
        let is_undone = |repair: &Repair| {
            let new = tokens(&repair.new);
            new.len() > 2 * NEARBY_TOKENS && holds(&new) && !holds(&tokens(&repair.old))
        };
        if repairs.iter().all(is_undone) {
            return Likeness::Restored;
        }
        let likeness = |repair: &Repair| {
            let (old, new) = (tokens(&repair.old), tokens(&repair.new));
            let shared = faulty(&old, &new).into_iter().filter(|run| holds(run));
            match shared.map(names).max().unwrap_or(0) {
                _ if repair.old.lines().any(|line| self.has_version_of(line)) => Likeness::Close,
                0 => Likeness::None,
                1 => Likeness::Faint,
                _ => Likeness::Close,
            }
        };
        repairs.iter().map(likeness).fold(Likeness::None, Likeness::max)
    }

    /// Whether they hold the head of a function of this name.
    pub fn defines(&self, function: &str) -> bool {
        let is_head = |pair: &[&str]| {
            pair[1] == function && matches!(pair[0], "def" | "fn" | "func" | "function" | "const")
        };
        tokens(&self.0).windows(2).any(is_head)
    }

    fn has_version_of(&self, line: &str) -> bool {
        line.trim().len() >= MIN_TELLING_BYTES
            && self.0.lines().any(|gone| strsim::sorensen_dice(line, gone) >= ALIKE)
    }
}

fn tokens(text: &str) -> Vec<&str> {
    TOKEN.find_iter(text).map(|token| token.as_str()).collect()
}

fn names(run: &[&str]) -> usize {
    run.iter().filter(|it| it.starts_with(|c: char| c.is_alphanumeric() || c == '_')).count()
}

/// Each run of old tokens that a repair changed, with its neighbours: more of those before
/// it, and again with more of those after, since the PR may have rewritten either side.
fn faulty<'a>(old: &'a [&'a str], new: &[&'a str]) -> Vec<&'a [&'a str]> {
    let changes = capture_diff_slices(Algorithm::Myers, old, new);
    let runs = changes.iter().filter(|it| it.tag() != DiffTag::Equal).map(|it| it.old_range());
    let widened = |run: Range<usize>| {
        [(NEARBY_TOKENS, 1), (1, NEARBY_TOKENS)].map(|(left, right)| {
            &old[run.start.saturating_sub(left)..old.len().min(run.end + right)]
        })
    };
    runs.flat_map(widened).collect()
}
