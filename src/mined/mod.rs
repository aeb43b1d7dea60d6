//! Real defects from history: a later fix shows what was wrong with the lines that a PR added.
//!
//! A false label costs more than a missing case, so a defect that is in doubt is only a candidate.

mod account;
mod beside;
mod blame;
mod claim;
mod comments;
mod elsewhere;
mod evidence;
mod fix;
mod key;
mod label;
mod later;
mod purpose;
mod remedy;
mod removed;
mod repair;
mod search;
mod title;
mod trees;

use anyhow::Result;

pub use self::beside::{Beside, ships};
pub use self::blame::overlap;
pub use self::comments::CommentMiner;
use self::key::{add_breaches, add_issue};
pub use self::label::classified;
pub use self::later::{Later, days_after};
use self::search::{Found, Search};
pub use self::trees::{FileFix, Remedy, Trees};
use crate::dataset::{Case, CaseKind, FixedBy, Grade, Issue, LaterChange, Outcome, Rejection};
use crate::git::Repo;
use crate::rules::RuleSet;
use crate::select::Funnel;
use crate::source::MergedPr;

/// How long after a PR its fix may come, unless the user says otherwise.
pub const USUAL_DAYS: u32 = 730;
/// The priority of a candidate whose signs and doubts are even.
const EVEN_PRIORITY: u32 = 40;

pub struct Miner<'a> {
    repo: &'a Repo,
    rules: &'a RuleSet,
    search: Search<'a>,
}

impl<'a> Miner<'a> {
    pub fn new(repo: &'a Repo, rules: &'a RuleSet, within_days: u32) -> Self {
        Self { repo, rules, search: Search::new(repo, within_days) }
    }

    /// Makes `case` the PR's historical case, or says why it has none.
    ///
    /// With `takes_candidates`, a PR that has nothing but candidates makes a case too.
    pub fn fill(
        &self,
        case: &mut Case,
        pr: &MergedPr,
        funnel: &Funnel<'_>,
        takes_candidates: bool,
    ) -> Result<Result<(), Rejection>> {
        let Some(found) = self.search.defects(pr, funnel.history())? else {
            let detail = "the clone lacks its base or its trees";
            return Ok(Err(Rejection::new(Outcome::MissingObjects, detail)));
        };
        if !found.iter().any(|it| takes_candidates || it.weighed.objection.is_none()) {
            let doubt =
                found.first().and_then(|it| Some((it.defect.fix.commit, it.weighed.objection?)));
            let detail = doubt.map_or(
                "no small fix of behaviour changed its lines".into(),
                |(commit, why)| {
                    format!("what {:.12} fixed is only a candidate: {why}", commit.to_string())
                },
            );
            return Ok(Err(Rejection::new(Outcome::NoSite, detail)));
        }
        let change = match funnel.screen_flawed(pr)? {
            Ok(change) => change,
            Err(rejection) => return Ok(Err(rejection)),
        };
        case.kind = CaseKind::Historical;
        self.list(case, found)?;
        add_breaches(case, &change, self.rules, self.repo)?;
        Ok(Ok(()))
    }

    /// Adds what history shows of the PR to a case that is planted, or was meant as a control.
    pub fn add_known(&self, case: &mut Case, pr: &MergedPr, funnel: &Funnel<'_>) -> Result<()> {
        self.list(case, self.search.defects(pr, funnel.history())?.unwrap_or_default())
    }

    fn list(&self, case: &mut Case, found: Vec<Found>) -> Result<()> {
        if found.is_empty() {
            return Ok(());
        }
        let trees = Trees::of(self.repo, case)?;
        for found in found {
            let Some(issue) = self.issue(&found, &trees)? else { continue };
            match found.weighed.objection {
                None => _ = case.admit(issue, Grade::Signed),
                Some(_) => case.add_candidate(
                    issue,
                    EVEN_PRIORITY.saturating_add_signed(5 * found.weighed.balance),
                ),
            }
        }
        Ok(())
    }

    /// `None` if an edit was planted on the faulty lines.
    fn issue(&self, found: &Found, trees: &Trees) -> Result<Option<Issue>> {
        let Found { defect, weighed, days } = found;
        let (fix, seat) = (&defect.fix, &defect.places[0]);
        let Some(place) = trees.as_reviewed(seat)? else { return Ok(None) };
        let mut issue = Issue::new(label::of(defect), &place.file_path);
        trees.locate(&mut issue, &place)?;
        for other in &defect.places[1..] {
            issue.also_at.extend(trees.as_reviewed(other)?);
        }
        let files = fix.files.iter().zip(&defect.paths);
        let files = Vec::from_iter(files.map(|(it, path)| FileFix {
            path,
            before: it.before,
            after: it.after,
        }));
        let remedy = trees.backport(self.repo, &files)?;
        issue.fix = remedy.map(|remedy| trees.patch(&remedy)).transpose()?.flatten();
        let (commit, test_files) = (fix.commit.to_string(), fix.beside.test_files.clone());
        issue.fixed_by = Some(FixedBy { commit: commit.clone(), test_files });
        issue.grounds.reasons.clone_from(&weighed.reasons);
        issue.grounds.may_be_older = weighed.may_be_older();
        let diff = files.iter().map(|file| file.diff(self.repo)).collect::<Result<_>>()?;
        let title = fix.claim.title.clone();
        issue.grounds.later_change = Some(LaterChange { commit, title, days_later: *days, diff });
        Ok(Some(issue))
    }
}
