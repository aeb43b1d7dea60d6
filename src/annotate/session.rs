//! One annotator at work: answers the page's questions, and checks and records its decisions.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::agreement::agreements;
use super::diff_view::{DiffView, shows_edit};
use super::entry::{Action, Addition, Annotator, Verdict, Vote};
use super::item_id::ItemId;
use super::items::{Claim, Item, Matter, Stored};
use super::log::Logs;
use super::rules::{Rule, rules_of};
use super::tally::Tally;
use super::{Sources, view};
use crate::dataset::{Case, CaseId, Dataset};
use crate::score::queue::Wanted;

pub struct Session<'a> {
    dataset: &'a Dataset,
    cases: Vec<Stored<'a>>,
    sources: Sources<'a>,
    annotator: Annotator,
    findings: Vec<Wanted>,
    /// By the name of their source.
    rules: HashMap<&'a str, Vec<Rule>>,
    writing: Mutex<()>,
}

impl<'a> Session<'a> {
    pub fn new(
        dataset: &'a Dataset,
        sources: Sources<'a>,
        annotator: Annotator,
        findings: Vec<Wanted>,
    ) -> Result<Self> {
        let rules = (dataset.manifest.sources.iter())
            .map(|source| Ok((source.name.as_str(), rules_of(dataset, source)?)))
            .collect::<Result<_>>()?;
        let cases = dataset.cases.iter().map(Stored::new).collect();
        Ok(Self { dataset, cases, sources, annotator, findings, rules, writing: Mutex::new(()) })
    }

    pub fn warnings(&self) -> Result<Vec<String>> {
        Ok(self.logs()?.warnings)
    }

    /// Read for each request, so that a log which is copied in counts at once.
    fn logs(&self) -> Result<Logs> {
        Logs::read(self.dataset.root())
    }

    fn items(&self, additions: &[&Addition]) -> Vec<Item<'_>> {
        let mut items: Vec<_> = self.cases.iter().flat_map(|it| it.items(additions)).collect();
        for source in &self.dataset.manifest.sources {
            items.extend(self.rules_in(&source.name).iter().map(|rule| Item {
                subject: rule.subject.clone(),
                matter: Matter::Rule(source, rule),
            }));
        }
        items.extend(self.findings.iter().filter_map(|finding| {
            let case = self.stored(&finding.case)?.case;
            let subject = ItemId::of_finding(&finding.key);
            Some(Item { subject, matter: Matter::Finding(case, finding) })
        }));
        items
    }

    fn stored(&self, id: &CaseId) -> Option<&Stored<'a>> {
        self.cases.iter().find(|stored| stored.case.id == *id)
    }

    fn rules_in(&self, source: &str) -> &[Rule] {
        self.rules.get(source).map_or(&[], Vec::as_slice)
    }

    /// The item, and the claims of its case.
    fn item(&self, subject: &ItemId, tally: &Tally<'_>) -> Result<(Item<'_>, Vec<Claim<'_>>)> {
        let additions = tally.additions();
        let item = self.items(&additions).into_iter().find(|item| item.subject == *subject);
        let item = item.context("this is no longer in the dataset: reload the page")?;
        let stored = item.case().and_then(|case| self.stored(&case.id));
        let claims = stored.map(|stored| stored.claims(&additions)).unwrap_or_default();
        Ok((item, claims))
    }

    pub(super) fn state(&self) -> Result<Value> {
        Ok(self.state_of(&self.logs()?))
    }

    fn state_of(&self, logs: &Logs) -> Value {
        let tally = Tally::new(&logs.entries);
        let summary = |item| view::summary(item, tally.on(&item.subject), &self.annotator);
        let items = self.items(&tally.additions());
        let mut state = json!({
            "annotator": self.annotator,
            "agreement": agreements(&tally),
            "last": tally.last_by(&self.annotator),
            "warnings": logs.warnings,
        });
        state["items"] = items.iter().map(summary).collect();
        state
    }

    pub(super) fn detail(&self, subject: &ItemId) -> Result<Value> {
        let (item, mut claims) = self.item(subject, &Tally::new(&self.logs()?.entries))?;
        if let Matter::Finding(_, finding) = item.matter {
            // Offering the issue that was made from it would give another's vote away.
            let own = Addition::subject_for(&finding.key);
            claims.retain(|claim| claim.subject != own);
        }
        let rules = item.case().map_or(&[][..], |case| self.rules_in(&case.repo));
        Ok(view::detail(&item, &claims, rules))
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
        let tally = Tally::new(&logs.entries);
        match &mut action {
            Action::Vote(vote) => self.check_vote(vote, &tally)?,
            Action::Settle(vote) => {
                ensure!(tally.on(&vote.subject).is_contested(), "nobody disagrees about this");
                ensure!(vote.verdict != Verdict::Unsure, "settle it by accepting or rejecting");
                self.check_vote(vote, &tally)?;
            }
            Action::Add(addition) => self.check_addition(addition)?,
            Action::Undo { entry } => ensure!(
                tally.last_by(&self.annotator).is_some_and(|last| last.id == *entry),
                "that is no longer your last decision: reload the page"
            ),
        }
        logs.append(self.dataset.root(), &self.annotator, action)?;
        Ok(self.state_of(&logs))
    }

    fn check_vote(&self, vote: &mut Vote, tally: &Tally<'_>) -> Result<()> {
        let (item, claims) = self.item(&vote.subject, tally)?;
        let is_accept = vote.verdict == Verdict::Accept;
        if vote.verdict == Verdict::Reject {
            check_text("reason", &mut vote.reason)?;
        }
        if let Some(issue) = &vote.same_as {
            let is_finding = matches!(item.matter, Matter::Finding(..));
            ensure!(is_accept && is_finding, "only an accepted finding can describe an issue");
            ensure!(claims.iter().any(|it| it.subject == *issue), "the case has no such issue");
        }
        match &item.matter {
            _ if vote.changes.is_empty() => Ok(()),
            Matter::Issue(case, claim) if is_accept => self.check_changes(vote, case, claim),
            _ => bail!("only an accepted issue can be corrected"),
        }
    }

    fn check_changes(&self, vote: &mut Vote, case: &Case, claim: &Claim<'_>) -> Result<()> {
        let (changes, issue) = (&mut vote.changes, &claim.issue);
        changes.title.iter_mut().try_for_each(|it| check_text("title", it))?;
        changes.description.iter_mut().try_for_each(|it| check_text("description", it))?;
        let Some(place) = &mut changes.place else { return Ok(()) };
        ensure!(issue.lines().is_some(), "this issue is about a missing change, so has no lines");
        ensure!(place.at.file_path == issue.file_path, "the issue is in {}", issue.file_path);
        *place = DiffView::of(self.dataset, case)?.place(&place.at)?;
        ensure!(
            issue.edit.is_none() || shows_edit(issue, &place.at),
            "those lines do not show the planted edit: include a line of it, or reject the issue"
        );
        Ok(())
    }

    fn check_addition(&self, addition: &mut Addition) -> Result<()> {
        let case = self.dataset.case(&addition.case.0)?;
        addition.case = case.id.clone();
        check_text("title", &mut addition.title)?;
        check_text("description", &mut addition.description)?;
        if let Some(key) = &addition.finding {
            let is_queued = self.findings.iter().any(|it| it.key == *key && it.case == case.id);
            ensure!(is_queued, "the case has no such finding");
        }
        addition.place = DiffView::of(self.dataset, case)?.place(&addition.place.at)?;
        Ok(())
    }
}

fn check_text(name: &str, text: &mut String) -> Result<()> {
    *text = text.trim().to_owned();
    ensure!(!text.is_empty(), "give a {name}");
    Ok(())
}
