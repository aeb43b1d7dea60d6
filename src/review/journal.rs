//! The folder beside a run's file: each attempt's raw output, duration and outcome.
//!
//! An outcome is written last and whole, so a run that is killed goes on from those that exist.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::run_file::replace;
use super::{Attempt, Finding, Usage};
use crate::support::error::problem;

/// Holds the lock, and tells the folder from one of the user's own.
const LOCK: &str = "lock";

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub attempt: Attempt,
    /// The reviewer's fingerprint.
    pub command: String,
    #[serde(flatten)]
    pub usage: Usage,
    pub error: Option<String>,
    pub findings: Vec<Finding>,
    /// The parts of its output that were not taken for findings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<String>,
}

pub struct Journal {
    folder: PathBuf,
    _lock: File,
}

pub fn raw_folder(output: &Path) -> PathBuf {
    output.with_added_extension("raw")
}

impl Journal {
    /// Refuses to replace what the reviewer with the fingerprint `command` did not write, unless
    /// the run is `fresh`.
    pub fn open(output: &Path, command: &str, fresh: bool) -> Result<Self> {
        let (folder, shown) = (raw_folder(output), output.display());
        let is_ours = folder.join(LOCK).exists();
        let existing = fs::metadata(output).ok();
        if existing.as_ref().is_some_and(|it| !it.is_file()) || output.file_name().is_none() {
            return Err(problem(
                format!("{shown} is not a file"),
                "name a file, such as findings.jsonl",
            ));
        }
        if !is_ours && fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some()) {
            let message = format!("{}, where the raw output would go, is in use", folder.display());
            return Err(problem(message, "name another output file"));
        }
        let hint = "name another output file, or replace this one with --fresh";
        if existing.is_some_and(|it| it.len() > 0) && !is_ours && !fresh {
            return Err(problem(format!("{shown} already holds something"), hint));
        }
        let lock = fs::create_dir_all(&folder)
            .and_then(|()| File::options().append(true).create(true).open(folder.join(LOCK)))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let hint = "wait for it, or name another output file";
            return Err(problem(format!("another prsmith is writing {shown}"), hint));
        }
        for entry in fs::read_dir(&folder)? {
            let attempt = entry?.path();
            let is_anothers = |it: Outcome| it.command != command && it.error.is_none();
            if fresh && attempt.is_dir() {
                fs::remove_dir_all(&attempt)?;
            } else if read_outcome(&attempt).is_some_and(is_anothers) {
                let message = format!("{shown} was begun under another name, command or script");
                return Err(problem(message, hint));
            }
        }
        Ok(Self { folder, _lock: lock })
    }

    /// The outcomes that are kept beside a run's file, if any are.
    fn outcomes(output: &Path) -> impl Iterator<Item = Outcome> {
        let places = fs::read_dir(raw_folder(output)).into_iter().flatten().flatten();
        places.filter_map(|place| read_outcome(&place.path()))
    }

    /// Gives the file that joins these shards their outcomes, for the costs and times in them.
    pub fn join(shards: &[PathBuf], output: &Path, command: &str) -> Result<()> {
        let outcomes = shards.iter().flat_map(|shard| Self::outcomes(shard));
        let is_own = |it: &Outcome| it.command == command && !it.attempt.case.contains('/');
        let mut outcomes = outcomes.filter(is_own).peekable();
        if outcomes.peek().is_none() {
            return Ok(());
        }
        let journal = Self::open(output, command, true)?;
        outcomes.try_for_each(|outcome| journal.keep(&outcome, &[]))
    }

    fn place(&self, attempt: &Attempt) -> PathBuf {
        self.folder.join(format!("{}-{}", attempt.case, attempt.repeat))
    }

    pub fn recall(&self, attempt: &Attempt) -> Option<Outcome> {
        read_outcome(&self.place(attempt))
    }

    pub fn keep(&self, outcome: &Outcome, raw: &[(&str, Vec<u8>)]) -> Result<()> {
        let place = self.place(&outcome.attempt);
        let write_raw = || {
            if place.exists() {
                fs::remove_dir_all(&place)?;
            }
            fs::create_dir(&place)?;
            raw.iter().try_for_each(|(name, bytes)| fs::write(place.join(name), bytes))
        };
        write_raw().with_context(|| format!("cannot write to {}", place.display()))?;
        replace(&place.join("outcome.json"), &(serde_json::to_string(outcome)? + "\n"))
    }
}

fn read_outcome(place: &Path) -> Option<Outcome> {
    serde_json::from_slice(&fs::read(place.join("outcome.json")).ok()?).ok()
}
