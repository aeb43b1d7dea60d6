//! What newer commits say of a PR that passed the funnel before them.

use std::collections::HashSet;

use anyhow::Result;

use super::candidate::Candidate;
use super::history::Diff;
use super::{Funnel, SECONDS_A_DAY, fixes, reverts};
use crate::dataset::{Outcome, Rejection};
use crate::git::ObjectId;
use crate::source::MergedPr;

impl Funnel<'_> {
    /// The revert of the PR, or else the first of the `new` commits that fixes it, however late.
    pub fn undone_or_fixed(
        &self,
        pr: &MergedPr,
        new: &HashSet<ObjectId>,
    ) -> Result<Option<Rejection>> {
        let Some(base) = pr.base else { return Ok(None) };
        let Some(diff) = Diff::read(self.repo, base, pr.merged)? else { return Ok(None) };
        let settle_seconds = i64::from(self.settings.settle_days) * SECONDS_A_DAY;
        let mut pr = Candidate::new(self.repo, &self.history, pr, (base, &diff), settle_seconds)?;
        if let Some(detail) = reverts::reverted(&pr)? {
            return Ok(Some(Rejection::new(Outcome::Reverted, detail)));
        }
        pr.settling = pr.later.len();
        let fix = fixes::follow_up_among(&pr, |step| new.contains(&step.id))?;
        Ok(fix.filter(|it| it.outcome == Outcome::FollowUpFix))
    }
}
