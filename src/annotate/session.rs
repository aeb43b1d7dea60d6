//! One annotator at work: answers the page's questions, and records its decisions.

use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Sources;
use super::check::Check;
use super::diff_view::DiffView;
use super::entry::{Action, Annotator, Finding};
use super::inventory::Inventory;
use super::item_id::ItemId;
use super::log::Logs;
use super::tally::Tally;
use super::view::View;
use crate::dataset::Dataset;
use crate::score::queue::Wanted;

pub struct Session<'a> {
    dataset: &'a Dataset,
    inventory: Inventory<'a>,
    sources: Sources<'a>,
    annotator: Annotator,
    writing: Mutex<()>,
}

impl<'a> Session<'a> {
    pub fn new(
        dataset: &'a Dataset,
        sources: Sources<'a>,
        annotator: Annotator,
        findings: Vec<Wanted>,
    ) -> Result<Self> {
        let inventory = Inventory::new(dataset, findings.into_iter().map(Finding::from).collect())?;
        Ok(Self { dataset, inventory, sources, annotator, writing: Mutex::new(()) })
    }

    pub fn warnings(&self) -> Result<Vec<String>> {
        Ok(self.logs()?.warnings)
    }

    /// Read for each request, so that a log which is copied in counts at once.
    fn logs(&self) -> Result<Logs> {
        Logs::read(self.dataset.root())
    }

    fn view<'s>(&'s self, tally: &'s Tally<'s>) -> View<'s> {
        View { inventory: &self.inventory, tally, annotator: &self.annotator }
    }

    pub(super) fn state(&self) -> Result<Value> {
        let logs = self.logs()?;
        Ok(self.view(&Tally::new(&logs.entries)).state(&logs.warnings))
    }

    pub(super) fn detail(&self, subject: &ItemId) -> Result<Value> {
        let logs = self.logs()?;
        self.view(&Tally::new(&logs.entries)).detail(subject)
    }

    pub(super) fn diff(&self, case: &str) -> Result<DiffView> {
        DiffView::of(self.dataset, self.dataset.case(case)?)
    }

    /// A whole file as the reviewer sees it.
    pub(super) fn file(&self, case: &str, path: &str) -> Result<Vec<String>> {
        let case = self.dataset.case(case)?;
        let agents_md = self.dataset.agents_md(self.dataset.source_of(case)?)?;
        let reviewed = case.with_issues(self.sources.repo(case)?, &case.issues, &agents_md);
        let reviewed = reviewed.context("cannot rebuild the PR from its repository")?;
        let file = reviewed.file(path)?.with_context(|| format!("the PR leaves no {path}"))?;
        ensure!(!file.contains(&0), "{path} is not text");
        Ok(String::from_utf8_lossy(&file).lines().map(str::to_owned).collect())
    }

    /// Returns the new state once the decision is on disk.
    pub(super) fn record(&self, mut action: Action) -> Result<Value> {
        let _turn = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let mut logs = self.logs()?;
        let (tally, annotator) = (Tally::new(&logs.entries), &self.annotator);
        let check = Check { inventory: &self.inventory, tally: &tally, annotator };
        let about = check.action(&mut action)?;
        let notes = self.view(&tally).side_effects(&action);
        logs.append(self.dataset.root(), annotator, action, about)?;
        let mut state = self.view(&Tally::new(&logs.entries)).state(&logs.warnings);
        state["notes"] = json!(notes);
        Ok(state)
    }
}
