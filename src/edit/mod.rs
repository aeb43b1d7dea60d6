//! Edits: the one value that every proposer makes, and from which every location is computed.

mod file;
mod lines;
mod patch;
#[cfg(test)]
mod properties;
mod region;

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use file::EditedFile;
pub use lines::{LineSet, LineSpan, Text};
pub use patch::{CONTEXT, Patch, whole_file_patch};
pub use region::{LineMap, Region};

/// Replaces the bytes from `start` up to `end` with `text`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Splice {
    pub start: usize,
    pub end: usize,
    pub text: String,
}

impl Splice {
    pub fn new(bytes: Range<usize>, text: impl Into<String>) -> Self {
        Self { start: bytes.start, end: bytes.end, text: text.into() }
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}

/// A change to one file of the PR as it was merged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Edit {
    /// Changes the file's text. Offsets count bytes of the merged file.
    Rewrite { path: String, splices: Vec<Splice> },
    /// Leaves the PR's change to this file out, as when a changelog entry is forgotten.
    Withhold { path: String },
}

impl Edit {
    pub fn rewrite(path: &str, mut splices: Vec<Splice>) -> Self {
        splices.sort_by_key(|splice| (splice.start, splice.end));
        Self::Rewrite { path: path.to_owned(), splices }
    }

    pub fn path(&self) -> &str {
        match self {
            Self::Rewrite { path, .. } | Self::Withhold { path } => path,
        }
    }

    pub fn is_withholding(&self) -> bool {
        matches!(self, Self::Withhold { .. })
    }

    pub fn splices(&self) -> &[Splice] {
        match self {
            Self::Rewrite { splices, .. } => splices,
            Self::Withhold { .. } => &[],
        }
    }
}

/// Applies splices given in any order. `None` if they overlap or do not fit the text.
pub fn apply<'a>(text: &str, splices: impl IntoIterator<Item = &'a Splice>) -> Option<String> {
    let mut splices: Vec<&Splice> = splices.into_iter().collect();
    splices.sort_by_key(|splice| (splice.start, splice.end));
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    for splice in splices {
        text.get(splice.range())?;
        edited.push_str(text.get(copied..splice.start)?);
        edited.push_str(&splice.text);
        copied = splice.end;
    }
    Some(edited + &text[copied..])
}

/// Where a byte stands once the splices are applied.
pub fn moved(at: usize, splices: &[Splice]) -> usize {
    let earlier = splices.iter().filter(|splice| splice.end <= at && splice.start < at);
    let growth = earlier.map(|splice| splice.text.len() as isize - splice.range().len() as isize);
    at.saturating_add_signed(growth.sum())
}
