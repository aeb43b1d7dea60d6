//! What changed in a file, by line.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use anyhow::Result;
use git2::{Blob, DiffOptions, Patch};

use super::delta::Version;
use super::repo::found;
use super::{FileDelta, ObjectId, Repo};
use crate::edit::{LineSet, LineSpan};

#[derive(Clone, Debug)]
pub struct ChangedFile {
    pub path: String,
    /// `None` where that side is absent or is no regular file.
    pub old_blob: Option<ObjectId>,
    pub new_blob: Option<ObjectId>,
    pub added: LineSet,
    /// How many lines it lost.
    pub removed: u32,
}

impl ChangedFile {
    pub fn new(delta: &FileDelta, lines: &LineDiff) -> Self {
        Self {
            path: delta.path.to_string(),
            old_blob: delta.old.and_then(Version::regular_blob),
            new_blob: delta.new.and_then(Version::regular_blob),
            added: lines.added(),
            removed: lines.hunks.iter().map(|hunk| hunk.old.len() as u32).sum(),
        }
    }
}

/// Old lines and the new lines that replace them. An empty range stands before its `start`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<u32>,
    pub new: Range<u32>,
}

/// A diff without its text, small enough to keep for a whole history. A binary file has no hunks.
#[derive(Clone, Debug, Default)]
pub struct LineDiff {
    pub hunks: Box<[Hunk]>,
    /// The hashes of the added lines less those of the deleted ones, wherever they stand.
    balance: u64,
}

impl LineDiff {
    pub fn between(old: &[u8], new: &[u8]) -> Result<Self> {
        if is_binary(old) || is_binary(new) {
            return Ok(Self::default());
        }
        Self::of(&Patch::from_buffers(old, None, new, None, Some(&mut options()))?)
    }

    fn of(patch: &Patch<'_>) -> Result<Self> {
        let range = |start: u32, count: u32| match count {
            0 => start + 1..start + 1,
            _ => start..start + count,
        };
        let (mut hunks, mut balance) = (Vec::new(), 0u64);
        for index in 0..patch.num_hunks() {
            let (hunk, line_count) = patch.hunk(index)?;
            hunks.push(Hunk {
                old: range(hunk.old_start(), hunk.old_lines()),
                new: range(hunk.new_start(), hunk.new_lines()),
            });
            for line in 0..line_count {
                let line = patch.line_in_hunk(index, line)?;
                match line.origin() {
                    '+' => balance = balance.wrapping_add(weight(line.content())),
                    '-' => balance = balance.wrapping_sub(weight(line.content())),
                    _ => {}
                }
            }
        }
        Ok(Self { hunks: hunks.into(), balance })
    }

    pub fn added(&self) -> LineSet {
        let mut added = LineSet::default();
        for hunk in self.hunks.iter().filter(|hunk| !hunk.new.is_empty()) {
            added.push(LineSpan::new(hunk.new.start, hunk.new.end - 1));
        }
        added
    }

    /// Lines added plus lines deleted.
    pub fn size(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.old.len() + hunk.new.len()).sum()
    }

    /// Whether this deletes the lines that `other` adds and adds those it deletes, spacing aside.
    pub fn is_inverse_of(&self, other: &Self) -> bool {
        self.balance != 0 && self.balance == other.balance.wrapping_neg()
    }
}

fn options() -> DiffOptions {
    let mut options = DiffOptions::new();
    // Left to libgit2, what is binary would depend on the attributes in the user's work tree.
    options.context_lines(0).indent_heuristic(true).force_text(true);
    options
}

/// git's own test.
fn is_binary(content: &[u8]) -> bool {
    memchr::memchr(0, &content[..content.len().min(8000)]).is_some()
}

fn weight(line: &[u8]) -> u64 {
    let line = line.trim_ascii();
    let mut hasher = DefaultHasher::new();
    hasher.write(line);
    if line.is_empty() { 0 } else { hasher.finish() }
}

impl Repo {
    /// An absent side counts as empty. `None` where the clone lacks a blob.
    pub fn line_diff(
        &self,
        old: Option<ObjectId>,
        new: Option<ObjectId>,
    ) -> Result<Option<LineDiff>> {
        if old == new {
            return Ok(Some(LineDiff::default()));
        }
        self.with(|git| {
            let read = |id: Option<ObjectId>| found(id.map(|id| git.find_blob(id.0)).transpose());
            let Some((old, new)) = read(old)?.zip(read(new)?) else { return Ok(None) };
            Ok(Some(match (&old, &new) {
                // Given bytes rather than blobs, libgit2 would hash both files first.
                (Some(old), Some(new))
                    if !is_binary(old.content()) && !is_binary(new.content()) =>
                {
                    LineDiff::of(&Patch::from_blobs(old, None, new, None, Some(&mut options()))?)?
                }
                _ => {
                    let [old, new] = [&old, &new].map(|side| side.as_ref().map(Blob::content));
                    LineDiff::between(old.unwrap_or_default(), new.unwrap_or_default())?
                }
            }))
        })
    }
}

/// The lines of `new` that git shows as added.
pub fn added_lines(old: &[u8], new: &[u8]) -> Result<LineSet> {
    Ok(LineDiff::between(old, new)?.added())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(old: &str, new: &str) -> LineDiff {
        LineDiff::between(old.as_bytes(), new.as_bytes()).unwrap()
    }

    #[test]
    fn an_empty_side_stands_before_the_next_line() {
        assert_eq!(*diff("a\nc\n", "a\nb\nc\n").hunks, [Hunk { old: 2..2, new: 2..3 }]);
        assert_eq!(*diff("a\nb\n", "b\n").hunks, [Hunk { old: 1..2, new: 1..1 }]);
    }

    #[test]
    fn an_inverse_is_known_among_other_surroundings() {
        let change = diff("a\nb\n", "a\nB\nc\n");
        assert!(diff("x\na\nB\r\nc", "x\na\n\nb").is_inverse_of(&change));
        assert!(!diff("a\nB\nc\n", "a\nb\nc\n").is_inverse_of(&change));
        assert!(!diff("a\n", " a\n").is_inverse_of(&diff("b\n", "b\n\n")));
    }

    #[test]
    fn a_binary_file_has_no_lines() {
        assert_eq!(diff("\0a\n", "\0b\n").size(), 0);
    }
}
