//! Weighs whether what a fix changed in a PR's lines was a defect, and that PR's own.
//!
//! That a commit calls itself a fix proves little, and no one sign proves much more. So some doubts
//! rule a defect out, and the signs for it must outweigh the others.

use anyhow::Result;

use super::blame::Defect;
use super::elsewhere::{needs_later_name, was_copied};
use super::purpose::Purpose;
use super::removed::Likeness;
use super::repair::Shape;
use crate::git::Repo;
use crate::select::SECONDS_A_DAY;
use crate::source::MergedPr;

/// So soon after a feature, a fix answers its first use. After a rework, it often just carries on.
const AT_ONCE_DAYS: i64 = 3;
/// A fault that is found within these days is seldom older than the PR, or due to a later change.
const PROMPT_DAYS: i64 = 14;
/// Code that is added later than this, with no test of a fault, is as often a new ability.
const RECENT_DAYS: i64 = 30;
/// Past each of these, it is likelier that the code's surroundings or its users' needs changed.
const LATE_DAYS: [i64; 2] = [90, 270];
/// An exchange of this few tokens corrects a slip of the pen.
const SLIP_TOKENS: usize = 4;
/// By how many the signs must outnumber the doubts.
const MARGIN: usize = 2;

pub struct Evidence<'a> {
    pub pr: &'a MergedPr,
    pub defect: &'a Defect<'a>,
    /// Seconds from the PR to the fix.
    pub delay: i64,
    pub purpose: Purpose,
    pub likeness: Likeness,
}

impl Evidence<'_> {
    /// Why the defect does not count, worded to follow "what the commit fixed".
    pub fn objection(&self, repo: &Repo) -> Result<Option<&'static str>> {
        const OLDER: &str = "may be older than it";
        let fix = self.defect.fix;
        if self.may_be_inherited() {
            return Ok(Some(OLDER));
        }
        if (self.is_after(RECENT_DAYS) && fix.is_bare_addition())
            || self.signs() < self.doubts() + MARGIN
        {
            return Ok(Some("shows too few signs of a defect"));
        }
        // These read whole trees, so they come last.
        let may_be_copy =
            self.needs_proof() || (self.purpose >= Purpose::Reshape && !self.is_singled_out());
        if may_be_copy && self.pr.base.map_or(Ok(false), |base| was_copied(repo, fix, base))? {
            return Ok(Some(OLDER));
        }
        let serves_later_code = self.needs_proof() && needs_later_name(repo, fix, self.pr.merged)?;
        Ok(serves_later_code.then_some("may be due to a later change"))
    }

    fn is_after(&self, days: i64) -> bool {
        self.delay > days * SECONDS_A_DAY
    }

    /// Whether the fix's words or its code point to the PR.
    fn is_singled_out(&self) -> bool {
        let claim = &self.defect.fix.claim;
        claim.cites(self.pr) || claim.is_regression || self.likeness == Likeness::Restored
    }

    fn needs_proof(&self) -> bool {
        self.is_after(PROMPT_DAYS) && !self.is_singled_out()
    }

    fn may_be_inherited(&self) -> bool {
        let keeps_faults = match self.purpose {
            Purpose::Create => false,
            Purpose::Mend | Purpose::Reshape => !self.defect.is_in_own_functions,
            Purpose::Import => true,
        };
        let has_forerunner = self.likeness == Likeness::Close
            || (self.likeness == Likeness::Faint && self.purpose >= Purpose::Reshape);
        // If the code worked until this PR, its earlier version did not have the fault.
        let claim = &self.defect.fix.claim;
        let regressed =
            claim.is_regression && (claim.cites(self.pr) || !self.is_after(PROMPT_DAYS));
        (has_forerunner && !regressed) || (keeps_faults && self.needs_proof())
    }

    fn signs(&self) -> usize {
        let Self { pr, defect, purpose, likeness, .. } = *self;
        let (fix, claim) = (defect.fix, &defect.fix.claim);
        let is_fresh_feature = purpose == Purpose::Create
            && defect.is_in_untouched_functions
            && !self.is_after(RECENT_DAYS);
        let tokens: usize = fix.repairs.iter().map(|repair| repair.weight).sum();
        let signs = [
            fix.is_tested || fix.is_announced,
            claim.names_failure,
            claim.is_regression,
            purpose == Purpose::Create && !self.is_after(AT_ONCE_DAYS),
            !self.is_after(PROMPT_DAYS),
            defect.is_in_own_functions || is_fresh_feature,
            likeness == Likeness::Restored,
            tokens <= SLIP_TOKENS && fix.only(&[Shape::Replaces]),
        ];
        count(signs) + if claim.cites(pr) { MARGIN } else { 0 }
    }

    fn doubts(&self) -> usize {
        let Self { defect, purpose, likeness, .. } = *self;
        let fix = defect.fix;
        // A fix that an earlier one left to be done shows a fault that was older than both.
        let completes_rework =
            purpose != Purpose::Create && !defect.is_in_own_functions && fix.only(&[Shape::Adds]);
        let doubts = [
            fix.claim.is_ambiguous,
            // A change of mind looks like this, and most of all a choice made the other way.
            fix.only(&[Shape::Chooses, Shape::Removes]),
            fix.only(&[Shape::Chooses]),
            completes_rework,
            purpose == Purpose::Import && likeness != Likeness::Restored,
            likeness == Likeness::Faint,
            !defect.is_steady,
        ];
        count(doubts) + count(LATE_DAYS.map(|days| self.is_after(days)))
    }
}

fn count(facts: impl IntoIterator<Item = bool>) -> usize {
    facts.into_iter().filter(|&holds| holds).count()
}
