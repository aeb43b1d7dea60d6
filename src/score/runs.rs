//! Brings several files of findings together, and tells two runs of one reviewer apart.

use std::collections::{BTreeSet, HashSet};
use std::mem::take;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Key;
use super::spending::{self, Record};
use crate::review::{self, Attempt, Findings};

/// One file or folder.
struct Part<'p> {
    path: &'p Path,
    read: Findings,
    records: Vec<Record>,
}

/// The findings of all these files and folders, each under its reviewer's own name.
pub fn read_findings(key: &Key<'_>, paths: &[PathBuf]) -> Result<Findings> {
    Ok(joined(read_each(key, paths)?).0)
}

/// As [`read_findings`], but where two files have one reviewer on one case, they are two runs, and
/// each is named after its file. Files with no case in common are parts of one run.
pub fn read_runs(key: &Key<'_>, paths: &[PathBuf]) -> Result<(Findings, Vec<Record>)> {
    let mut files = read_each(key, paths)?;
    let names: BTreeSet<String> = files.iter().flat_map(|it| it.read.reviewers.clone()).collect();
    for name in names {
        let runs = runs_of(&name, &files);
        if runs.len() < 2 {
            continue;
        }
        let labels = labels(runs.iter().map(|run| files[run[0]].path).collect());
        for (run, label) in runs.iter().zip(&labels) {
            run.iter().for_each(|&at| rename(&mut files[at], &name, &format!("{name} ({label})")));
        }
        files[0].read.problems.push(format!(
            "{} hold findings of `{name}` on the same case, so each is scored as a run of its own; if they are one review, join them into one file",
            labels.join(" and ")
        ));
    }
    Ok(joined(files))
}

/// Whether `run` is this reviewer's name, or that of one of its runs.
pub fn is_by(run: &str, reviewer: &str) -> bool {
    run.strip_prefix(reviewer).is_some_and(|rest| rest.is_empty() || rest.starts_with(" ("))
}

fn read_each<'p>(key: &Key<'_>, paths: &'p [PathBuf]) -> Result<Vec<Part<'p>>> {
    let mut seen = HashSet::new();
    // A file that is named twice would make each of its findings a duplicate.
    let paths =
        paths.iter().filter(|it| seen.insert(it.canonicalize().unwrap_or(it.to_path_buf())));
    let part = |path: &'p PathBuf| {
        let (read, mut records) = (review::read(path, &key.names)?, spending::records(path));
        records.retain(|record| read.attempts.contains(&record.attempt));
        Ok(Part { path, read, records })
    };
    paths.map(part).collect()
}

fn joined(files: Vec<Part<'_>>) -> (Findings, Vec<Record>) {
    let (mut all, mut all_records) = (Findings::default(), Vec::new());
    for Part { read, records, .. } in files {
        all.findings.extend(read.findings);
        all.failures.extend(read.failures);
        all.attempts.extend(read.attempts);
        all.reviewers.extend(read.reviewers);
        all_records.extend(records);
        all.problems.extend(read.problems);
    }
    (all, all_records)
}

/// The files of each of a reviewer's runs.
fn runs_of(name: &str, files: &[Part<'_>]) -> Vec<Vec<usize>> {
    let mut runs: Vec<(BTreeSet<&Attempt>, Vec<usize>)> = Vec::new();
    for (at, Part { read, .. }) in
        files.iter().enumerate().filter(|it| it.1.read.reviewers.contains(name))
    {
        let own: BTreeSet<_> = read.attempts.iter().filter(|it| it.reviewer == name).collect();
        match runs.iter_mut().find(|(attempts, _)| attempts.is_disjoint(&own)) {
            Some((attempts, parts)) => {
                attempts.extend(own);
                parts.push(at);
            }
            None => runs.push((own, vec![at])),
        }
    }
    runs.into_iter().map(|(_, parts)| parts).collect()
}

/// The files' names if they differ, and else their paths.
fn labels(paths: Vec<&Path>) -> Vec<String> {
    let names = Vec::from_iter(paths.iter().map(|it| it.file_name().map_or(*it, Path::new)));
    let are_distinct = names.iter().collect::<HashSet<_>>().len() == names.len();
    if are_distinct { names } else { paths }.iter().map(|it| it.display().to_string()).collect()
}

fn rename(Part { read, records, .. }: &mut Part<'_>, old: &str, new: &str) {
    let rename = |name: &mut String| {
        if name == old {
            new.clone_into(name);
        }
    };
    let renamed = |mut attempt: Attempt| {
        rename(&mut attempt.reviewer);
        attempt
    };
    read.findings.iter_mut().for_each(|it| rename(&mut it.reviewer));
    read.failures.iter_mut().for_each(|it| rename(&mut it.attempt.reviewer));
    read.attempts = take(&mut read.attempts).into_iter().map(renamed).collect();
    records.iter_mut().for_each(|it| rename(&mut it.attempt.reviewer));
    read.reviewers.remove(old);
    read.reviewers.insert(new.to_owned());
}
