//! Lists a dataset's items, with those that only the logs or the reviewers' findings bring.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};

use super::entry::{Annotator, Finding};
use super::item_id::ItemId;
use super::items::{Claim, Item, Matter, Stored};
use super::rules::{Rule, rules_of};
use super::tally::Tally;
use crate::dataset::{CaseId, Dataset};

pub struct Inventory<'a> {
    pub dataset: &'a Dataset,
    cases: Vec<Stored<'a>>,
    findings: Vec<Finding>,
    /// By the name of their source.
    rules: HashMap<&'a str, Vec<Rule>>,
}

impl<'a> Inventory<'a> {
    pub fn new(dataset: &'a Dataset, mut findings: Vec<Finding>) -> Result<Self> {
        let rules = (dataset.manifest.sources.iter())
            .map(|source| Ok((source.name.as_str(), rules_of(dataset, source)?)))
            .collect::<Result<_>>()?;
        // A pooled finding is judged once, with its group.
        let issues = dataset.cases.iter().flat_map(|it| it.issues.iter().chain(&it.candidates));
        let pooled: HashSet<_> =
            issues.flat_map(|it| &it.grounds.findings).map(|it| &it.key).collect();
        findings.retain(|finding| !pooled.contains(&finding.key.0));
        let cases = dataset.cases.iter().map(Stored::new).collect();
        Ok(Self { dataset, cases, findings, rules })
    }

    /// Findings that were not given are listed if they are disputed, or if `annotator` judged them.
    pub fn items<'s>(&'s self, tally: &Tally<'s>, annotator: Option<&Annotator>) -> Vec<Item<'s>> {
        let additions = tally.additions();
        let mut items: Vec<_> = self.cases.iter().flat_map(|it| it.items(&additions)).collect();
        items.sort_by_key(|item| Reverse(item.claim().and_then(|it| it.issue.grounds.priority)));
        for source in &self.dataset.manifest.sources {
            items.extend(self.rules_in(&source.name).iter().map(|rule| Item {
                subject: rule.subject.clone(),
                matter: Matter::Rule(source, rule),
            }));
        }
        let logged = tally.logged_findings().filter(|(judge, finding)| {
            Some(*judge) == annotator || tally.on(&ItemId::of_finding(&finding.key)).is_contested()
        });
        let mut listed = HashSet::new();
        for finding in self.findings.iter().chain(logged.map(|(_, finding)| finding)) {
            let subject = ItemId::of_finding(&finding.key);
            if listed.insert(subject.clone())
                && let Some(stored) = self.stored(&finding.case)
            {
                items.push(Item { subject, matter: Matter::Finding(stored.case, finding) });
            }
        }
        for (subject, ballots) in &tally.ballots {
            if subject.finding().is_some() && ballots.is_contested() && !listed.contains(subject) {
                items.push(Item { subject: subject.clone(), matter: Matter::UnknownFinding });
            }
        }
        items
    }

    /// The item, and the claims of its case.
    pub fn item<'s>(
        &'s self,
        subject: &ItemId,
        tally: &Tally<'s>,
        annotator: &Annotator,
    ) -> Result<(Item<'s>, Vec<Claim<'s>>)> {
        let item = self.items(tally, Some(annotator)).into_iter().find(|it| it.subject == *subject);
        let item = item.context("this is no longer in the dataset: reload the page")?;
        let stored = item.case().and_then(|case| self.stored(&case.id));
        let claims = stored.map(|stored| stored.claims(&tally.additions())).unwrap_or_default();
        Ok((item, claims))
    }

    fn stored(&self, id: &CaseId) -> Option<&Stored<'a>> {
        self.cases.iter().find(|stored| stored.case.id == *id)
    }

    fn rules_in(&self, source: &str) -> &[Rule] {
        self.rules.get(source).map_or(&[], Vec::as_slice)
    }

    /// The rule that the item violates.
    pub fn rule_of(&self, item: &Item<'_>) -> Option<&Rule> {
        let id = item.claim()?.issue.label.rule_id.as_ref()?;
        self.rules_in(&item.case()?.repo).iter().find(|rule| rule.id == *id)
    }

    /// How many issues of the key would leave with the rule.
    pub fn violations_of(&self, source: &str, rule: &Rule) -> usize {
        let cases = self.dataset.cases.iter().filter(|case| case.repo == source);
        let issues = cases.flat_map(|case| &case.issues);
        issues.filter(|issue| issue.label.rule_id.as_ref() == Some(&rule.id)).count()
    }
}
