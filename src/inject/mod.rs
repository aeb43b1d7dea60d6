//! Proposes issues, passes them through one gate, and places them in a PR.

mod bug_pool;
mod builder;
mod candidate;
mod classify;
mod custom;
mod exemptions;
mod gate;
mod key;
mod layout;
mod location;
mod manual;
mod names;
mod operators;
mod place;
mod planting;
mod pr_files;
mod refusal;
mod rekey;
mod revise;
mod settings;
mod sites;
mod spacing;

use anyhow::Result;

pub use bug_pool::ONLY_OBVIOUS;
pub use builder::CaseBuilder;
pub use classify::Classes;
pub use custom::CustomOperator;
pub use gate::Refusal;
pub use manual::ManualBug;
#[cfg(test)]
pub use operators::harness::operator_examples;
pub use operators::{Mechanism, mechanisms_of};
pub use planting::Planting;
pub use rekey::{revised, with_key, withholding};
pub use settings::{CountRange, FamilyWeight, Settings, Share};
pub use sites::Site;

use crate::analysis::{Change, ChangedSource};
use crate::analysis::{Context, Project, PullRequest, SummaryCache};
use crate::dataset::Proposal;
use crate::dataset::{Outcome, Rejection};
use crate::git::{ObjectId, Repo};
use crate::rules::RuleSet;

/// Plants issues in the PRs of one repository.
pub struct Injector<'a> {
    repo: &'a Repo,
    rules: &'a RuleSet,
    settings: &'a Settings,
    custom: Vec<custom::Compiled<'a>>,
    summaries: SummaryCache,
}

impl<'a> Injector<'a> {
    pub fn new(repo: &'a Repo, rules: &'a RuleSet, settings: &'a Settings) -> Result<Self> {
        let chosen = settings
            .custom_operators
            .iter()
            .filter(|operator| settings.allows(&operator.name, operator.family));
        let custom = chosen.map(CustomOperator::compile).collect::<Result<_>>()?;
        Ok(Self { repo, rules, settings, custom, summaries: SummaryCache::default() })
    }

    /// Starts from the files that were summarised while the rules were measured.
    pub fn knowing(self, summaries: &SummaryCache) -> Self {
        Self { summaries: summaries.clone(), ..self }
    }

    /// Everything that could be planted in a PR, or why it cannot be a case.
    pub fn builder<'c>(
        &'c self,
        change: &'c Change,
        number: Option<u64>,
    ) -> Result<CaseBuilder<'c>, Rejection> {
        let mut builder = CaseBuilder::new(self, change);
        if let Some(first) = builder.existing().first().filter(|_| !self.settings.keep_noncompliant)
        {
            let line = first.lines.map(|lines| format!(":{}", lines.start)).unwrap_or_default();
            let rule = first.label.rule_id.as_deref().unwrap_or_default();
            return Err(Rejection::new(
                Outcome::ViolatesRule,
                format!("{rule} at {}{line}", first.path),
            ));
        }
        for bug in self.settings.manual_bugs.iter().filter(|bug| bug.is_for(number, change.merged))
        {
            let refused = |why| {
                Rejection::new(
                    Outcome::NoSite,
                    format!("the bug \"{}\" is refused: {why}", bug.label().title),
                )
            };
            let proposal = bug.propose(builder.plan().gate.files());
            proposal.and_then(|proposal| builder.insist(proposal)).map_err(refused)?;
        }
        Ok(builder)
    }

    fn project(&self, commit: ObjectId) -> Project<'_> {
        Project::at(self.repo, commit, &self.summaries)
    }

    fn bugs_in(
        &self,
        source: &ChangedSource,
        project: &Project<'_>,
        pr: Option<&PullRequest<'_>>,
    ) -> Vec<Proposal> {
        let mut chosen = operators::ALL.clone();
        chosen.retain(|operator| self.settings.uses(operator));
        let cx = Context { pr, ..Context::new(&source.file, project) };
        let mut bugs = operators::search(cx, &source.added, &chosen, None);
        bugs.extend(self.custom_bugs(source, project));
        bugs
    }

    fn custom_bugs(&self, source: &ChangedSource, project: &Project<'_>) -> Vec<Proposal> {
        self.custom.iter().flat_map(|operator| operator.propose(source, project)).collect()
    }
}
