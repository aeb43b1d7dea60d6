//! Writes a new dataset.

use anyhow::Result;
use serde::Serialize;

use super::manifest::{CASES, FUNNEL, MANIFEST};
use super::{Case, Dataset, FunnelLine, Manifest, SourceInfo, Staging, count_outcomes};

/// A dataset that appears at its place when it is finished, and otherwise never.
pub struct Draft {
    pub(super) staging: Staging,
    pub manifest: Manifest,
    pub cases: Vec<Case>,
    pub funnel: Vec<FunnelLine>,
}

/// A line of `cases.jsonl`.
#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    case: &'a Case,
    #[serde(skip_serializing_if = "Option::is_none")]
    canary: Option<&'a str>,
}

impl Draft {
    pub fn new(staging: Staging, manifest: Manifest) -> Self {
        Self { staging, manifest, cases: Vec::new(), funnel: Vec::new() }
    }

    pub fn add_source(&mut self, source: SourceInfo, agents_md: &str, rules: &str) -> Result<()> {
        self.staging.write(&source.file("AGENTS.md"), agents_md)?;
        self.staging.write(&source.file("rules.json"), rules)?;
        self.manifest.sources.push(source);
        Ok(())
    }

    /// Adds a source of another dataset as `name`, with its repository if that is bundled.
    pub fn copy_source(&mut self, from: &Dataset, source: &SourceInfo, name: &str) -> Result<()> {
        let mut copy = SourceInfo { name: name.to_owned(), ..source.clone() };
        if let Some(bundled) = source.bundled() {
            let place = copy.file("source.git");
            for file in from.files_under(bundled)? {
                let content = from.read(&format!("{bundled}/{file}"))?;
                self.staging.write(&format!("{place}/{file}"), content)?;
            }
            copy.location = format!("./{place}");
        }
        self.add_source(copy, &from.agents_md(source)?, &from.rules_json(source)?)
    }

    /// A file that no command reads, or an annotator's log.
    pub fn add_file(&self, path: &str, content: &[u8]) -> Result<()> {
        self.staging.write(path, content)
    }

    pub fn add_case(&mut self, mut case: Case, diff: &[u8]) -> Result<()> {
        case.diff = case.id.diff_path();
        self.staging.write(&case.diff, diff)?;
        self.cases.push(case);
        Ok(())
    }

    /// Moves the dataset into place. Lines are grouped by source and otherwise keep their order.
    pub fn finish(self) -> Result<()> {
        self.staged()?.finish()
    }

    /// As [`Self::finish`], for files that are to replace the only copy of something.
    pub(super) fn finish_on_disk(self) -> Result<()> {
        let staging = self.staged()?;
        staging.sync()?;
        staging.finish()
    }

    fn staged(mut self) -> Result<Staging> {
        let sources = &self.manifest.sources;
        let position = |repo: &str| sources.iter().position(|source| source.name == repo);
        self.cases.sort_by_cached_key(|case| position(&case.repo));
        self.funnel.sort_by_cached_key(|line| position(&line.repo));
        // A reader of format 1 would take a case without its answers for a clean one.
        let least = if self.manifest.without_answers { 2 } else { 1 };
        self.manifest.format_version = super::format_version(&self.cases).max(least);
        self.manifest.funnel = count_outcomes(&self.funnel);
        let canary = self.manifest.canary.as_deref();
        self.staging
            .write(CASES, json_lines(self.cases.iter().map(|case| Line { case, canary }))?)?;
        self.staging.write(FUNNEL, json_lines(&self.funnel)?)?;
        self.staging.write(MANIFEST, serde_json::to_string_pretty(&self.manifest)? + "\n")?;
        Ok(self.staging)
    }
}

pub fn json_lines<T: Serialize>(items: impl IntoIterator<Item = T>) -> Result<String> {
    items.into_iter().map(|item| Ok(serde_json::to_string(&item)? + "\n")).collect()
}
