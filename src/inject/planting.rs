//! Plants one PR's issues.

use anyhow::Result;

use super::{Injector, Settings};
use crate::analysis::Change;
use crate::dataset::{Case, Issue, Proposal, Rejection};
use crate::git::Repo;
use crate::rules::RuleSet;
use crate::support::seed::Seed;

/// A PR that has passed the funnel, and the means to plant issues in it.
pub struct Planting<'a> {
    pub repo: &'a Repo,
    pub change: &'a Change,
    pub rules: &'a RuleSet,
    pub injector: &'a Injector<'a>,
    pub settings: &'a Settings,
    pub seed: Seed,
    pub is_clean: bool,
}

impl Planting<'_> {
    /// `offers` compete with the operators' and the rules' own proposals.
    pub fn plant(&self, case: &Case, offers: &[Proposal]) -> Result<Result<Vec<Issue>, Rejection>> {
        let mut builder = match self.injector.builder(self.change, case.pr.number) {
            Ok(builder) => builder,
            Err(rejection) => return Ok(Err(rejection)),
        };
        for proposal in offers {
            let refused = |why| anyhow::anyhow!("the gate went back on a proposal: {why}");
            builder.offer(proposal.clone()).map_err(refused)?;
        }
        builder.plant(self.seed, &case.id, self.is_clean)
    }
}
