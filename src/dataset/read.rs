//! Reads a dataset, and checks it as input that may come from anyone.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

use super::confine::{self, damaged, is_name, is_relative, read};
use super::manifest::{CASES, FUNNEL, MANIFEST};
use super::version::LATEST_FORMAT;
use super::{Case, FunnelLine, Manifest, SourceInfo, update};
use crate::support::error::problem;
use crate::support::text_file;

pub struct Dataset {
    root: PathBuf,
    pub manifest: Manifest,
    pub cases: Vec<Case>,
    /// The files that are read only on demand, as they stood when the key was read.
    stamps: HashMap<String, Option<Stamp>>,
}

/// A file's length and time of writing.
type Stamp = (u64, SystemTime);

fn stamp(root: &Path, name: &str) -> Option<Stamp> {
    let file = root.join(name).symlink_metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}

impl Dataset {
    pub fn open(root: &Path) -> Result<Self> {
        Self::open_for_review(root)?.with_answers()
    }

    pub(super) fn with_answers(self) -> Result<Self> {
        if self.manifest.without_answers {
            return Err(problem(
                format!("{} was exported without its answers", self.root.display()),
                "`run` reviewers on it, and send their findings to whoever has the whole dataset",
            ));
        }
        Ok(self)
    }

    /// As [`Self::open`], for a command that can do without the answers.
    pub fn open_for_review(root: &Path) -> Result<Self> {
        check_is_dataset(root)?;
        update::between_updates(root, || {
            let mut dataset = Self::load(root)?;
            let names = dataset.cases.iter().map(|case| case.diff.as_str()).chain([FUNNEL]);
            dataset.stamps = names.map(|name| (name.to_owned(), stamp(root, name))).collect();
            Ok(dataset)
        })
    }

    /// For one who holds the lock.
    pub(super) fn load(root: &Path) -> Result<Self> {
        check_is_dataset(root)?;
        let manifest = serde_json::from_str(&read_text(root, MANIFEST)?)
            .map_err(|error| damaged(root, format!("{MANIFEST}: {error}")))?;
        let (cases, stamps) = (read_lines(root, CASES)?, HashMap::new());
        let dataset = Self { root: root.to_owned(), manifest, cases, stamps };
        dataset.fault().map_or(Ok(dataset), |fault| Err(damaged(root, fault)))
    }

    /// The dataset whose folder is `path` or holds it.
    pub fn root_above(path: &Path) -> Option<&Path> {
        path.ancestors().find(|folder| [MANIFEST, CASES].iter().all(|it| folder.join(it).exists()))
    }

    fn fault(&self) -> Option<String> {
        if let Some(shard) = self.manifest.shard.filter(|shard| !shard.is_valid()) {
            return Some(format!("there is no shard {shard}"));
        }
        let mut names = HashSet::new();
        for SourceInfo { name, .. } in &self.manifest.sources {
            if !is_label(name) || !names.insert(name) {
                return Some(format!("the source name `{name}` is repeated or is no file name"));
            }
        }
        self.fault_in(&self.cases)
    }

    /// For cases that are kept in another file.
    pub(super) fn check_cases<'a>(&self, cases: impl IntoIterator<Item = &'a Case>) -> Result<()> {
        self.fault_in(cases).map_or(Ok(()), |fault| Err(damaged(&self.root, fault)))
    }

    fn fault_in<'a>(&self, cases: impl IntoIterator<Item = &'a Case>) -> Option<String> {
        let mut ids = HashSet::new();
        cases.into_iter().find_map(|case| {
            let fault = if !is_label(&case.id.0) || !ids.insert(&case.id) {
                "its id is repeated or is no file name".to_owned()
            } else if self.source_of(case).is_err() {
                format!("{MANIFEST} has no source `{}`", case.repo)
            } else {
                case_fault(case)?
            };
            Some(format!("case {}: {fault}", case.id))
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The case with this id, with an id that starts so, or for the PR `#N`.
    pub fn case(&self, wanted: &str) -> Result<&Case> {
        let number = wanted.strip_prefix('#').and_then(|number| number.parse().ok());
        let is_close = |case: &&Case| match number {
            Some(_) => case.pr.number == number,
            None => case.id.0.starts_with(wanted),
        };
        let close: Vec<&Case> = self.cases.iter().filter(is_close).collect();
        let root = self.root.display();
        let message = match (close.iter().find(|case| case.id.0 == wanted), close.as_slice()) {
            (Some(case), _) | (None, [case]) => return Ok(case),
            (None, []) => format!("{root} has no case `{wanted}`"),
            (None, _) => format!("`{wanted}` could mean {} cases of {root}", close.len()),
        };
        Err(problem(message, format!("`prsmith show {root}` lists the ids")))
    }

    pub fn source_of(&self, case: &Case) -> Result<&SourceInfo> {
        let source = self.manifest.sources.iter().find(|source| source.name == case.repo);
        source.with_context(|| format!("the dataset has no source `{}`", case.repo))
    }

    /// What opens the source's repository.
    pub fn location(&self, source: &SourceInfo) -> Result<String> {
        let Some(bundled) = source.bundled() else { return Ok(source.location.clone()) };
        let folder = confine::repository(&self.root, bundled)?;
        Ok(std::path::absolute(folder)?.to_string_lossy().into_owned())
    }

    pub fn funnel(&self) -> Result<Vec<FunnelLine>> {
        self.if_unchanged(FUNNEL, read_lines(&self.root, FUNNEL)?)
    }

    pub fn diff(&self, case: &Case) -> Result<Vec<u8>> {
        self.if_unchanged(&case.diff, self.read(&case.diff)?)
    }

    /// A newer diff beside the older key would make that key false.
    fn if_unchanged<T>(&self, name: &str, content: T) -> Result<T> {
        if self.stamps.get(name).is_some_and(|&then| then != stamp(&self.root, name)) {
            let message = format!("another command changed {name} in {}", self.root.display());
            return Err(problem(message, "run this one again, once the other has ended"));
        }
        Ok(content)
    }

    pub fn agents_md(&self, source: &SourceInfo) -> Result<String> {
        read_text(&self.root, &source.file("AGENTS.md"))
    }

    pub fn rules_json(&self, source: &SourceInfo) -> Result<String> {
        read_text(&self.root, &source.file("rules.json"))
    }

    pub(super) fn read(&self, name: &str) -> Result<Vec<u8>> {
        read(&self.root, name)
    }

    /// The files under a folder of the dataset, relative to that folder.
    pub(super) fn files_under(&self, folder: &str) -> Result<Vec<String>> {
        let path = confine::inside(&self.root, folder)?;
        if path.exists() { confine::files_under(&path) } else { Ok(Vec::new()) }
    }
}

/// Ids and names become folders, and are printed as they are.
fn is_label(name: &str) -> bool {
    is_name(name) && !name.contains(char::is_control)
}

fn case_fault(case: &Case) -> Option<String> {
    let mut paths = vec![case.diff.as_str()];
    paths.extend(case.withheld_edits.iter().map(|edit| edit.path()));
    for issue in case.issues.iter().chain(&case.candidates) {
        let others = issue.also_at.iter().chain(issue.evidence.iter().map(|it| &it.at));
        let mut spans = issue.lines().into_iter().chain(others.clone().map(|at| at.lines()));
        if spans.any(|span| span.start == 0 || span.start > span.end) {
            return Some(format!("the lines of issue {} are out of order", issue.id));
        }
        paths.extend([issue.file_path.as_str()]);
        paths.extend(issue.edits().map(|edit| edit.path()));
        paths.extend(others.map(|at| at.file_path.as_str()));
    }
    let path = paths.into_iter().find(|path| !is_relative(path))?;
    Some(format!("the path `{path}` leads outside its folder"))
}

/// Comes before anything else is read or written, since a newer format may keep it otherwise.
pub(super) fn check_is_dataset(root: &Path) -> Result<()> {
    let shown = root.display();
    if !root.join(MANIFEST).exists() {
        let why = if root.exists() { "is not a dataset" } else { "does not exist" };
        let hint = format!("name the folder that `prsmith generate` wrote, which holds {MANIFEST}");
        return Err(problem(format!("{shown} {why}"), hint));
    }
    let loose: serde_json::Value =
        serde_json::from_str(&read_text(root, MANIFEST)?).unwrap_or_default();
    match &loose["format_version"] {
        version if version.is_null() || (1..=LATEST_FORMAT).any(|known| *version == known) => {
            Ok(())
        }
        version => Err(problem(
            format!(
                "{shown} has format_version {version}, and this prsmith reads up to {LATEST_FORMAT}"
            ),
            "install a newer prsmith",
        )),
    }
}

fn read_text(root: &Path, name: &str) -> Result<String> {
    text_file::decode(&read(root, name)?)
        .ok_or_else(|| damaged(root, format!("{name} is not UTF-8")))
}

pub(super) fn read_lines<T: DeserializeOwned>(root: &Path, name: &str) -> Result<Vec<T>> {
    let text = read_text(root, name)?;
    // As a stream, so that blank lines and entries that `jq` has spread over lines are fine.
    let items = serde_json::Deserializer::from_str(&text).into_iter();
    items.collect::<Result<_, _>>().map_err(|error| damaged(root, format!("{name}: {error}")))
}
