//! Writes the dataset that people's decisions leave.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::agreement::agreements;
use super::ballots::Standing;
use super::inventory::Inventory;
use super::items::Matter;
use super::log::Logs;
use super::revision::Revision;
use super::rules::{self, Rule};
use super::tally::Tally;
use super::{Agreement, Sources};
use crate::dataset::{Dataset, Draft, Manifest, Outcome, SourceInfo, Staging};
use crate::support::error::problem;

#[derive(Clone, Copy)]
pub struct Policy {
    /// How many people must accept an issue to validate it.
    pub accepts: usize,
    /// Leave out whatever they have not validated.
    pub only_validated: bool,
}

#[derive(Debug, Default)]
pub struct Summary {
    pub validated: usize,
    pub edited: usize,
    pub added: usize,
    /// Issues that stay in the key without enough accepts.
    pub unvalidated: usize,
    pub removed: usize,
    /// Raised issues that lack the accepts to join the key.
    pub waiting: usize,
    /// Candidates that were rejected, or that describe another issue.
    pub candidates_removed: usize,
    pub confirmed_clean: usize,
    pub rules_removed: usize,
    /// Cases whose diff is no longer the one that reviewers saw.
    pub cases_changed: usize,
    /// Cases that lost every issue and are now controls.
    pub cases_emptied: usize,
    pub cases_removed: usize,
    pub disputes: usize,
    /// Those among them that are about findings which the logs do not quote.
    pub unquoted_disputes: usize,
    pub agreement: Vec<Agreement>,
    pub warnings: Vec<String>,
}

/// A source's rules without those that people rejected.
pub(super) struct RulesLeft {
    pub rejected: Vec<Rule>,
    pub agents_md: String,
}

pub fn apply(
    dataset: &Dataset,
    sources: &Sources<'_>,
    policy: Policy,
    output: &Path,
) -> Result<Summary> {
    let Logs { entries, warnings } = Logs::read(dataset.root())?;
    let tally = Tally::new(&entries);
    if tally.ballots.is_empty() {
        let root = dataset.root().display();
        let hint = format!("run `prsmith annotate {root}`, or copy logs into its annotations/");
        let lines = [vec![format!("{root} has no decisions to apply")], warnings].concat();
        return Err(problem(lines.join("\n"), hint));
    }
    let mut summary = Summary { agreement: agreements(&tally), warnings, ..Summary::default() };
    let inventory = Inventory::new(dataset, Vec::new())?;
    for item in inventory.items(&tally, None) {
        if tally.on(&item.subject).standing() == Standing::Disputed {
            summary.disputes += 1;
            summary.unquoted_disputes += usize::from(matches!(item.matter, Matter::UnknownFinding));
        }
    }

    let mut draft = start(dataset, output)?;
    let mut rules = HashMap::new();
    for source in &dataset.manifest.sources {
        let left = add_source(&mut draft, dataset, source, &tally)?;
        summary.rules_removed += left.rejected.len();
        rules.insert(&source.name, left);
    }
    let additions = tally.additions();
    for case in &dataset.cases {
        let rules = &rules[&case.repo];
        let revision = Revision { case, tally: &tally, policy, rules, summary: &mut summary };
        let revised = revision.make(dataset.diff(case)?, &additions, sources);
        match revised.with_context(|| format!("cannot revise case {}", case.id))? {
            Some((case, diff)) => draft.add_case(case, &diff)?,
            None => {
                summary.cases_removed += 1;
                let mut lines = draft.funnel.iter_mut().filter(|it| it.outcome == Outcome::Kept);
                let own = lines.find(|it| it.repo == case.repo && it.merged_sha == case.merged_sha);
                if let Some(line) = own {
                    line.outcome = Outcome::NoSite;
                    line.detail =
                        "annotation left no issue, and it is not known to be clean".into();
                }
            }
        }
    }
    draft.finish()?;
    Ok(summary)
}

/// The logs go along: they are the record of the validation, and `score` reads its rulings there.
fn start(dataset: &Dataset, output: &Path) -> Result<Draft> {
    let manifest = Manifest { shard: None, sources: Vec::new(), ..dataset.manifest.clone() };
    let mut draft = Draft::new(Staging::new(output)?, manifest);
    draft.copy_annotations([dataset], None)?;
    draft.funnel = dataset.funnel()?;
    Ok(draft)
}

fn add_source(
    draft: &mut Draft,
    dataset: &Dataset,
    source: &SourceInfo,
    tally: &Tally<'_>,
) -> Result<RulesLeft> {
    draft.copy_source(dataset, source, &source.name)?;
    let mut rejected = rules::rules_of(dataset, source)?;
    rejected.retain(|rule| tally.on(&rule.subject).standing() == Standing::Rejected);
    let mut agents_md = dataset.agents_md(source)?;
    if let Some(copy) = draft.manifest.sources.pop_if(|_| !rejected.is_empty()) {
        let titles: Vec<_> = rejected.iter().map(|rule| rule.title.as_str()).collect();
        agents_md = rules::agents_md_without(&agents_md, &titles)?;
        let json = rules::json_without(&dataset.rules_json(source)?, &rejected)?;
        draft.add_source(copy, &agents_md, &json)?;
    }
    Ok(RulesLeft { rejected, agents_md })
}
