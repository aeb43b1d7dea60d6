//! The file that `run` writes, and joining those of shards.
//!
//! It holds no time or path, so shards join to the very bytes of a run without them.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Attempt;
use super::journal::{Journal, Outcome};
use crate::dataset::{Shard, json_lines};
use crate::support::error::problem;
use crate::support::text_file;

/// Missing shards are named up to this many.
const MAX_NAMED: usize = 20;

/// What the shards of one run have in common.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub reviewer: String,
    /// Fingerprints.
    pub command: String,
    pub dataset: String,
    /// In the whole dataset.
    pub cases: usize,
    pub repeats: u32,
}

/// The first line of a shard's file.
#[derive(Serialize, Deserialize)]
struct Header {
    prsmith_shard: Shard,
    #[serde(flatten)]
    run: Identity,
    /// How many lines follow.
    lines: usize,
}

/// The line of an attempt that has no findings.
#[derive(Serialize)]
struct Status<'a> {
    #[serde(flatten)]
    attempt: &'a Attempt,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

pub(super) fn render(outcomes: &[Outcome], shard: Shard, run: Identity) -> Result<String> {
    let mut text = String::new();
    for Outcome { attempt, error, findings, .. } in outcomes {
        let status = if error.is_some() { "failed" } else { "no-findings" };
        let status =
            findings.is_empty().then_some(Status { attempt, status, error: error.as_deref() });
        text += &(json_lines(status)? + &json_lines(findings)?);
    }
    let header = Header { prsmith_shard: shard, run, lines: text.lines().count() };
    Ok(json_lines((shard != Shard::WHOLE).then_some(header))? + &text)
}

/// Writes a file whole or not at all.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    let write = || -> Result<()> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let as_any_file = fs::Permissions::from_mode(0o666);
        let mut file = tempfile::Builder::new().permissions(as_any_file).tempfile_in(folder)?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file.persist(&path).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// As [`replace`], where nothing would be lost.
pub fn create(path: &Path, text: &str) -> Result<()> {
    if fs::metadata(path).is_ok_and(|it| !it.is_file() || it.len() > 0) {
        let hint = "name a new file, or move this one away; nothing was changed";
        return Err(problem(format!("{} already exists", path.display()), hint));
    }
    replace(path, text)
}

struct Part<'a> {
    path: &'a Path,
    header: Header,
    /// The lines of each case.
    cases: Vec<String>,
}

impl<'a> Part<'a> {
    fn read(path: &'a Path) -> Result<Self> {
        let (text, shown) = (text_file::read(path)?, path.display());
        let mut lines = text.lines().filter(|line| !line.trim().is_empty());
        let header = lines.next().and_then(|line| serde_json::from_str::<Header>(line).ok());
        let Some(header) = header.filter(|header| header.prsmith_shard.is_valid()) else {
            return Err(problem(
                format!("{shown} is not a shard of a run"),
                "name the files that `prsmith run --shard` wrote; `score` takes several whole ones",
            ));
        };
        let attempts = lines.map(|line| Some((serde_json::from_str::<Attempt>(line).ok()?, line)));
        let attempts: Option<Vec<_>> = attempts.collect();
        let Shard { index, count } = header.prsmith_shard;
        let cases = attempts.filter(|it| it.len() == header.lines).map(|attempts| {
            let by_case = attempts.chunk_by(|a, b| a.0.case == b.0.case);
            Vec::from_iter(
                by_case.map(|lines| lines.iter().map(|it| format!("{}\n", it.1)).collect()),
            )
        });
        let share = header.run.cases.saturating_sub(index - 1).div_ceil(count);
        match cases.filter(|cases| cases.len() == share) {
            Some(cases) => Ok(Self { path, header, cases }),
            None => Err(problem(
                format!("{shown}, shard {index}/{count}, is cut off or was edited"),
                "repeat that shard's `prsmith run`, which writes the file again",
            )),
        }
    }

    /// What sets it apart from a shard of the same run.
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let (own, others) = (&self.header.run, &other.header.run);
        let differences = [
            (
                self.header.prsmith_shard.count != other.header.prsmith_shard.count,
                "number of shards",
            ),
            (own.reviewer != others.reviewer, "reviewer's name"),
            (own.dataset != others.dataset || own.cases != others.cases, "dataset"),
            (own.command != others.command, "command"),
            (own.repeats != others.repeats, "number of repeats"),
        ];
        differences.into_iter().find(|it| it.0).map(|it| it.1)
    }
}

/// Writes what the run would have written without shards, and says which run that is.
pub fn merge(paths: &[PathBuf], output: &Path) -> Result<Identity> {
    let mut parts = paths.iter().map(|path| Part::read(path)).collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|part| part.header.prsmith_shard.index);
    let first = parts.first().context("there are no shards to merge")?;
    if let Some((part, what)) = parts.iter().find_map(|part| Some((part, part.difference(first)?)))
    {
        let (one, other) = (first.path.display(), part.path.display());
        return Err(problem(
            format!("{one} and {other} are shards of different runs: the {what} differs"),
            "run every shard with the same dataset, flags and command",
        ));
    }
    let shard = |part: &Part<'_>| part.header.prsmith_shard;
    if let Some([one, other]) = parts.windows(2).find(|pair| shard(&pair[0]) == shard(&pair[1])) {
        let (shard, one, other) = (shard(one), one.path.display(), other.path.display());
        let message = format!("shard {shard} is repeated: {one} and {other}");
        return Err(problem(message, "name each shard once"));
    }
    let count = shard(first).count;
    let absent = (1..=count)
        .filter(|&index| parts.binary_search_by_key(&index, |it| shard(it).index).is_err());
    let absent: Vec<_> = absent.take(MAX_NAMED).map(|index| format!("{index}/{count}")).collect();
    if !absent.is_empty() {
        let more = if count - parts.len() > absent.len() { " and more" } else { "" };
        let message = format!("missing: shard {}{more}", absent.join(", "));
        return Err(problem(message, "run what is missing, and name every shard's file"));
    }
    let run = first.header.run.clone();
    let text: String =
        (0..run.cases).map(|at| parts[at % count].cases[at / count].as_str()).collect();
    create(output, &text)?;
    Journal::join(paths, output, &run.command)?;
    Ok(run)
}
