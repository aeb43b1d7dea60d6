//! Weighs whether what a fix changed in a PR's lines was a defect, and that PR's own.
//!
//! That a commit calls itself a fix proves little, and no one sign proves much more. So some doubts
//! keep a defect out of the key whatever speaks for it, and the signs must outweigh the others.

use anyhow::Result;

use super::blame::Defect;
use super::elsewhere::{needs_later_name, was_copied};
use super::purpose::Purpose;
use super::removed::{Likeness, Removed};
use super::repair::Shape;
use crate::dataset::ONLY_A_CANDIDATE;
use crate::git::Repo;
use crate::source::MergedPr;

/// So soon after a feature, a fix answers its first use. After a rework, it often just carries on.
const AT_ONCE_DAYS: u32 = 3;
/// A fault that is found within these days is seldom older than the PR, or due to a later change.
const PROMPT_DAYS: u32 = 30;
/// After these, it is likelier that the code's surroundings or its users' needs changed.
const LATE_DAYS: u32 = 365;
/// An exchange of this few tokens corrects a slip of the pen.
const SLIP_TOKENS: usize = 4;
/// A change of more tokens than this is as often a new design.
const REWRITE_TOKENS: usize = 60;
/// By how much the signs must outweigh the doubts.
const MARGIN: i32 = 2;

const OLDER: &str = "the fault may be older than the PR";
const YOUNGER: &str = "the fault may be due to a later change";
const ELSEWHERE: &str = "the fault may lie in the other lines that were fixed";
const UNSURE: &str = "the fix came late or does more than mend these lines";
const WEAK: &str = "it shows too few signs of a defect";

/// Whether it holds, what it counts for or against the defect, and the same in words.
type Fact = (bool, i32, &'static str);

pub struct Evidence<'a> {
    pub pr: &'a MergedPr,
    pub defect: &'a Defect,
    /// From the PR to the fix.
    pub days: u32,
    pub purpose: Purpose,
    pub removed: &'a Removed,
}

pub struct Weighed {
    /// The signs less the doubts.
    pub balance: i32,
    /// Why it stays out of the key, if it does.
    pub objection: Option<&'static str>,
    pub reasons: Vec<String>,
}

impl Weighed {
    pub fn may_be_older(&self) -> bool {
        matches!(self.objection, Some(OLDER | ELSEWHERE))
    }
}

impl Evidence<'_> {
    pub fn weigh(&self, repo: &Repo) -> Result<Weighed> {
        let likeness = self.removed.likeness(&self.defect.repairs);
        let facts = self.signs(likeness).into_iter().chain(self.doubts(likeness));
        let facts = Vec::from_iter(facts.filter(|fact| fact.0));
        let balance = facts.iter().map(|fact| fact.1).sum();
        let objection = self.objection(repo, likeness, balance)?;
        let verdict = objection.map(|why| format!("{ONLY_A_CANDIDATE}, as {why}."));
        let reasons = verdict.into_iter().chain(facts.iter().map(|fact| fact.2.to_owned()));
        Ok(Weighed { balance, objection, reasons: reasons.collect() })
    }

    fn objection(
        &self,
        repo: &Repo,
        likeness: Likeness,
        balance: i32,
    ) -> Result<Option<&'static str>> {
        let Self { pr, defect, purpose, .. } = *self;
        let (fix, claim) = (&defect.fix, &defect.fix.claim);
        let is_prompt = self.days <= PROMPT_DAYS;
        // If the code worked until this PR, its earlier version did not have the fault.
        let regressed = claim.is_regression && (claim.cites(pr) || is_prompt);
        let is_singled_out = regressed || claim.cites(pr) || likeness == Likeness::Restored;
        let has_forerunner = likeness == Likeness::Close
            || (likeness == Likeness::Faint && purpose >= Purpose::Reshape);
        let keeps_faults = match purpose {
            Purpose::Create => false,
            Purpose::Mend | Purpose::Reshape => !defect.is_in_own_functions && !is_prompt,
            Purpose::Import => true,
        };
        // A new ability brings a test too.
        let tests_a_fault = fix.is_tested && claim.is_called_fix && !claim.widens;
        let shows_behaviour = tests_a_fault || claim.names_failure || is_singled_out;

        if (has_forerunner && !regressed) || (keeps_faults && !is_singled_out) {
            return Ok(Some(OLDER));
        } else if defect.is_partial && !is_singled_out && !defect.is_in_own_functions {
            return Ok(Some(ELSEWHERE));
        } else if claim.blames_another(pr) || defect.borrows_later_name {
            return Ok(Some(YOUNGER));
        } else if balance < MARGIN || !shows_behaviour {
            return Ok(Some(WEAK));
        } else if claim.is_vague && claim.account.is_none() && claim.note.is_none() {
            return Ok(Some("the fix does not say what was wrong"));
        } else if is_singled_out {
            return Ok(None);
        }
        // These read whole trees, so they come last.
        let may_be_copy = !is_prompt || purpose >= Purpose::Reshape;
        if may_be_copy && pr.base.map_or(Ok(false), |base| was_copied(repo, defect, base))? {
            return Ok(Some(OLDER));
        }
        if !is_prompt && needs_later_name(repo, defect, pr.merged)? {
            return Ok(Some(YOUNGER));
        }
        // Any other fix is too often a change of mind, or mends a fault that is not the PR's.
        Ok((!is_prompt || !self.is_plain(likeness)).then_some(UNSURE))
    }

    /// Whether the fix mends just what the PR wrote anew, as the PR left it.
    fn is_plain(&self, likeness: Likeness) -> bool {
        let (defect, fix) = (self.defect, &self.defect.fix);
        let does_more = defect.is_partial || fix.changes_contract || fix.changes_other_files;
        let has_past = likeness == Likeness::Faint || self.was_moved();
        defect.is_steady && !does_more && !has_past && self.tokens() <= REWRITE_TOKENS
    }

    fn was_moved(&self) -> bool {
        let function = self.defect.repairs[0].function.as_deref();
        self.defect.is_in_own_functions && function.is_some_and(|it| self.removed.defines(it))
    }

    fn tokens(&self) -> usize {
        self.defect.repairs.iter().map(|repair| repair.weight).sum()
    }

    fn signs(&self, likeness: Likeness) -> [Fact; 10] {
        let Self { pr, defect, days, .. } = *self;
        let (fix, claim) = (&defect.fix, &defect.fix.claim);
        let is_feature = self.purpose == Purpose::Create;
        let is_undisturbed =
            is_feature && defect.is_in_untouched_functions && !defect.is_in_own_functions;
        let is_slip = self.tokens() <= SLIP_TOKENS && defect.only(&[Shape::Replaces]);
        [
            (claim.cites(pr), 3, "The fix cites the PR."),
            (likeness == Likeness::Restored, 2, "The fix restores code that the PR deleted."),
            (defect.is_in_own_functions, 2, "The PR wrote the whole function."),
            (is_undisturbed, 1, "The function stood as the PR left it until the fix."),
            (
                fix.is_tested || fix.beside.note.is_some(),
                1,
                "The fix brings a test or a release note.",
            ),
            (claim.names_failure, 1, "The fix names a failure."),
            (claim.is_regression && days <= LATE_DAYS, 1, "The fix speaks of a regression."),
            (days <= PROMPT_DAYS, 1, "The fix came within a month."),
            (is_feature && days <= AT_ONCE_DAYS, 1, "It came within days of a new feature."),
            (is_slip, 1, "The fix exchanges only a few tokens."),
        ]
    }

    fn doubts(&self, likeness: Likeness) -> [Fact; 14] {
        let Self { defect, days, .. } = *self;
        let (fix, claim) = (&defect.fix, &defect.fix.claim);
        let is_rework = self.purpose != Purpose::Create && !defect.is_in_own_functions;
        [
            (!claim.is_called_fix && !fix.is_tested, -1, "The commit does not call itself a fix."),
            (claim.is_ambiguous, -1, "Its title may be about something other than behaviour."),
            // A change of mind looks like these, and most of all a choice made the other way.
            (defect.only(&[Shape::Chooses, Shape::Removes]), -1, "The fix adds no logic."),
            (defect.only(&[Shape::Chooses]), -1, "The fix only sets a flag or changes markup."),
            (is_rework, -1, "The PR reworked code that was there."),
            (is_rework && defect.only(&[Shape::Adds]), -1, "The fix only adds to that rework."),
            (
                likeness == Likeness::Faint,
                -1,
                "The PR deleted code that is faintly like the fault.",
            ),
            (self.was_moved(), -2, "The PR deleted a function of that name."),
            (!defect.is_steady, -1, "Lines beside the fault changed before the fix."),
            (defect.is_partial, -1, "The fix also mends lines that the PR did not add."),
            (fix.changes_contract, -1, "The fix changes a parameter, a type or an attribute."),
            (fix.changes_other_files, -1, "The fix also changes a manifest or other data."),
            (self.tokens() > REWRITE_TOKENS, -1, "The fix is large."),
            (days > LATE_DAYS, -1, "The fix came after more than a year."),
        ]
    }
}
