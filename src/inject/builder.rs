//! One PR on its way to being a case: proposers add to it, and then issues are chosen.

use anyhow::Result;

use super::gate::{Gate, Refusal};
use super::place::Plan;
use super::{Injector, key};
use crate::analysis::Change;
use crate::dataset::Proposal;
use crate::dataset::{CaseId, Issue, Outcome, Rejection};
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
        let gate = Gate::new(change, injector.rules, project, Some(injector.repo));
        let mut existing = injector.rules.existing(change);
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
        let proposals = self.proposals();
        if let Err(shortage) = self.plan.draw(proposals, self.injector.settings, seed) {
            return Ok(Err(Rejection::new(Outcome::NoSite, shortage)));
        }
        let planted = if clean { &[] } else { &self.plan.chosen[..] };
        key::write(self.injector.repo, self.change, case, planted, &self.plan.existing).map(Ok)
    }

    pub(super) fn proposals(&mut self) -> Vec<Proposal> {
        for source in &self.change.sources {
            let changed = self.change.files.iter().find(|file| file.path == source.file.path());
            if let Some(blob) = changed.and_then(|changed| changed.new_blob) {
                self.injector.summaries.offer(blob, &source.file);
            }
        }
        let project = self.injector.project(self.change.merged);
        let mut proposals = self.injector.rules.propose(self.change);
        proposals.extend(
            self.change.sources.iter().flat_map(|source| self.injector.bugs_in(source, &project)),
        );
        proposals.append(&mut self.offered);
        proposals
    }

    pub(super) fn plan(&mut self) -> &mut Plan<'a> {
        &mut self.plan
    }
}
