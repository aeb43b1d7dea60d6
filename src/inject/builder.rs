//! One PR on its way to being a case: proposers add to it, and then issues are chosen.

use anyhow::Result;

use super::bug_pool::BugPool;
use super::gate::{Gate, Refusal};
use super::place::Plan;
use super::{Injector, Share, key};
use crate::analysis::{Change, Project, PullRequest};
use crate::dataset::Proposal;
use crate::dataset::{CaseId, Issue, IssueKind, Outcome, Rejection};
use crate::rules::ExistingViolation;
use crate::support::seed::Seed;

pub struct CaseBuilder<'a> {
    injector: &'a Injector<'a>,
    change: &'a Change,
    plan: Plan<'a>,
    offered: Vec<Proposal>,
}

impl<'a> CaseBuilder<'a> {
    pub(super) fn new(injector: &'a Injector<'a>, change: &'a Change) -> Self {
        let project = injector.project(change.merged).into();
        let mut gate = Gate::new(change, injector.rules, project, Some(injector.repo));
        gate.folders = injector.settings.paths.clone();
        let mut existing = injector.rules.existing(change, injector.repo);
        existing.retain(|existing| !gate.exemptions.exempts(&existing.path, &existing.label));
        Self { injector, change, plan: Plan::new(gate, existing), offered: Vec::new() }
    }

    /// The rules that the PR breaks as it was merged.
    pub fn existing(&self) -> &[ExistingViolation] {
        &self.plan.existing
    }

    /// Lets a proposal compete with the operators' and templates' own, if it passes the gate.
    pub fn offer(&mut self, proposal: Proposal) -> Result<(), Refusal> {
        self.offered.push(self.plan.gate.admit(proposal)?.proposal);
        Ok(())
    }

    /// Puts a proposal in the case whatever the draw, if it passes the gate and has room.
    pub fn insist(&mut self, proposal: Proposal) -> Result<(), Refusal> {
        self.plan.insist(proposal)
    }

    /// The case's issues, or why the PR has too little room for them.
    ///
    /// A clean case must be able to take issues too. Otherwise the controls would be a different
    /// sort of PR from the rest. A PR with an issue that was insisted on is never left clean.
    pub fn plant(
        mut self,
        seed: Seed,
        case: &CaseId,
        clean: bool,
    ) -> Result<Result<Vec<Issue>, Rejection>> {
        let clean = clean && self.plan.chosen.is_empty();
        let (injector, project) = (self.injector, self.project());
        let pr = PullRequest::new(self.change, Some(injector.repo));
        let offered = std::mem::take(&mut self.offered).into_iter();
        let (offered_bugs, offered_violations): (Vec<_>, Vec<_>) =
            offered.partition(|proposal| proposal.label.kind == IssueKind::Bug);
        let sources = self.change.sources.iter();
        let custom = sources.flat_map(|source| injector.custom_bugs(source, &project)).collect();
        let mut bugs = BugPool::new(&pr, &project, injector.settings, seed, offered_bugs, custom);
        let mut violations = self.violations(&project, seed);
        violations.extend(offered_violations);
        if let Err(shortage) = self.plan.draw(&mut bugs, violations, injector.settings, seed) {
            return Ok(Err(Rejection::new(Outcome::NoSite, shortage)));
        }
        let planted = if clean { &[] } else { &self.plan.chosen[..] };
        key::write(self.injector.repo, self.change, case, planted, &self.plan.existing).map(Ok)
    }

    /// Every issue that the PR could take. The obvious bugs among them are last resorts.
    pub(super) fn proposals(&mut self, seed: Seed) -> Vec<Proposal> {
        let (project, pr) =
            (self.project(), PullRequest::new(self.change, Some(self.injector.repo)));
        let mut proposals = self.violations(&project, seed);
        let sources = self.change.sources.iter();
        proposals
            .extend(sources.flat_map(|source| self.injector.bugs_in(source, &project, Some(&pr))));
        proposals.append(&mut self.offered);
        proposals
    }

    /// The violations that need no model.
    pub fn violations(&self, project: &Project<'_>, seed: Seed) -> Vec<Proposal> {
        let lintable = self.injector.settings.lintable.unwrap_or(Share::LINTABLE);
        self.injector.rules.propose(self.change, project, lintable.0, seed)
    }

    /// The merged commit's index, which need not parse the PR's own files again.
    pub fn project(&self) -> Project<'a> {
        for source in &self.change.sources {
            let changed = self.change.files.iter().find(|file| file.path == source.file.path());
            if let Some(blob) = changed.and_then(|changed| changed.new_blob) {
                self.injector.summaries.offer(blob, &source.file);
            }
        }
        self.injector.project(self.change.merged)
    }

    pub(super) fn plan(&mut self) -> &mut Plan<'a> {
        &mut self.plan
    }
}
