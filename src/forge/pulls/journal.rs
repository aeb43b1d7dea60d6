//! The PRs read so far, in the cache folder: a line a page, so that a kill loses one page at most.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Pull;
use crate::support::cache;

/// Raised when a line's meaning changes, which leaves older journals unread.
const FORMAT: u32 = 1;

/// Every merged PR last updated after `bound` and before `newest` is in the journal.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub newest: i64,
    pub bound: i64,
    /// The page to go on from; `None` is the first.
    pub resume_at: Option<String>,
    /// There is no older page.
    pub is_complete: bool,
}

#[derive(Serialize, Deserialize)]
struct Line {
    pulls: Vec<Pull>,
    progress: Progress,
}

pub struct Journal {
    file: File,
    pulls: BTreeMap<u64, Pull>,
    progress: Option<Progress>,
}

impl Journal {
    pub fn open(label: &str, key: &str) -> Result<Self> {
        let path = cache::entry("pulls", label, &format!("{FORMAT} {key}"), "jsonl")?;
        Self::load(cache::lock(&path)?).with_context(|| format!("cannot read {}", path.display()))
    }

    /// Keeps the lines before the first damaged one.
    fn load(mut file: File) -> Result<Self> {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let mut journal = Self { file, pulls: BTreeMap::new(), progress: None };
        let mut sound = 0;
        for text in bytes.split_inclusive(|&byte| byte == b'\n') {
            let whole = text.strip_suffix(b"\n").and_then(|text| serde_json::from_slice(text).ok());
            let Some(line) = whole else { break };
            journal.apply(line);
            sound += text.len() as u64;
        }
        journal.file.set_len(sound)?;
        journal.file.seek(SeekFrom::Start(sound))?;
        Ok(journal)
    }

    pub fn pulls(&self) -> impl Iterator<Item = &Pull> {
        self.pulls.values()
    }

    pub fn into_pulls(self) -> Vec<Pull> {
        self.pulls.into_values().collect()
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.progress.as_ref()
    }

    pub fn record(&mut self, mut pulls: Vec<Pull>, progress: &Progress) -> Result<()> {
        pulls.retain(|pull| self.pulls.get(&pull.number) != Some(pull));
        if pulls.is_empty() && self.progress() == Some(progress) {
            return Ok(());
        }
        let line = Line { pulls, progress: progress.clone() };
        let text = serde_json::to_string(&line)? + "\n";
        self.file.write_all(text.as_bytes()).context("cannot write to the cache folder")?;
        self.apply(line);
        Ok(())
    }

    fn apply(&mut self, line: Line) {
        self.pulls.extend(line.pulls.into_iter().map(|pull| (pull.number, pull)));
        self.progress = Some(line.progress);
    }
}
