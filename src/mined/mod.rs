//! Real defects from history: a later fix shows what was wrong with the lines that a PR added.
//!
//! Every step gives up when in doubt, since a false label costs more than a missing case.

mod blame;
mod claim;
mod comments;
mod elsewhere;
mod evidence;
mod fix;
mod key;
mod label;
mod purpose;
mod removed;
mod repair;
mod title;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::OnceLock;

use anyhow::Result;

use self::blame::{Defect, Written};
pub use self::comments::CommentMiner;
use self::evidence::Evidence;
use self::fix::Fix;
pub use self::key::{add_breaches, add_issue};
use self::purpose::Purpose;
use self::removed::Removed;
use crate::dataset::{Case, CaseKind, FixedBy, Location, MAX_SPAN, Outcome, Rejection};
use crate::git::{Commit, FileDelta, Repo};
use crate::rules::RuleSet;
use crate::select::{Funnel, SECONDS_A_DAY};
use crate::source::MergedPr;
use crate::syntax::Language;

pub struct Miner<'a> {
    repo: &'a Repo,
    rules: &'a RuleSet,
    /// How long after a PR a fix may come.
    within_days: u32,
    /// Oldest first. What each one changes is read on demand, and kept.
    fixes: Vec<(Commit, OnceLock<Option<Fix>>)>,
}

impl<'a> Miner<'a> {
    pub fn new(
        repo: &'a Repo,
        funnel: &Funnel<'_>,
        rules: &'a RuleSet,
        within_days: u32,
    ) -> Result<Self> {
        let fixes = funnel.lasting_fixes()?.into_iter().map(|it| (it, OnceLock::new())).collect();
        Ok(Self { repo, rules, within_days, fixes })
    }

    /// Makes `case` the PR's historical case, or says why it has none.
    pub fn fill(
        &self,
        case: &mut Case,
        pr: &MergedPr,
        funnel: &Funnel<'_>,
    ) -> Result<Result<(), Rejection>> {
        let defects = match self.defects(pr)? {
            Ok(defects) => defects,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let change = match funnel.screen_flawed(pr)? {
            Ok(change) => change,
            Err(rejection) => return Ok(Err(rejection)),
        };
        case.kind = CaseKind::Historical;
        for Defect { fix, path, places, patch, .. } in defects {
            let issue = add_issue(case, &change, label::of(fix), &path, places.first().copied());
            issue.also_at = places.iter().skip(1).map(|&at| Location::new(&path, at)).collect();
            issue.fix = patch;
            let (commit, test_files) = (fix.commit.to_string(), fix.test_files.clone());
            issue.fixed_by = Some(FixedBy { commit, test_files });
        }
        add_breaches(case, &change, self.rules);
        Ok(Ok(()))
    }

    /// The PR's defects, if it has any.
    fn defects(&self, pr: &MergedPr) -> Result<Result<Vec<Defect<'_>>, Rejection>> {
        let deltas = pr.base.map(|base| self.repo.deltas(base, pr.merged)).transpose()?;
        let Some(deltas) = deltas.flatten() else {
            let detail = "the clone lacks its base or its trees";
            return Ok(Err(Rejection::new(Outcome::MissingObjects, detail)));
        };
        let window = 0..=i64::from(self.within_days) * SECONDS_A_DAY;
        let mut why_none = "no small fix of behaviour changed its lines".to_owned();
        let (mut defects, mut removed) = (Vec::<Defect<'_>>::new(), None);
        let mut files = HashMap::new();
        for (commit, read) in &self.fixes {
            let delay = commit.time.saturating_sub(pr.merged_time);
            if !window.contains(&delay) {
                continue;
            }
            let fix = match read.get() {
                Some(fix) => fix,
                None => {
                    let fix = Fix::read(self.repo, commit)?;
                    read.get_or_init(|| fix)
                }
            };
            let Some(fix) = fix.as_ref().filter(|fix| fix.commit != pr.merged) else { continue };
            for delta in namesakes(&deltas, &fix.path) {
                let file = match files.entry(&delta.path) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(Written::read(self.repo, delta)?),
                };
                let Some(file) = file else { continue };
                let Some(defect) = Defect::trace(self.repo, fix, file)? else { continue };
                if defects.iter().any(|earlier| earlier.overlaps(&defect))
                    || !self.repo.reaches(fix.commit, pr.merged)?
                    || !defect.is_in_same_file(self.repo, pr.merged)?
                {
                    continue;
                }
                let removed = match &mut removed {
                    Some(known) => known,
                    unread => unread.insert(Removed::by(self.repo, &deltas)?),
                };
                let (purpose, likeness) = (Purpose::of(&pr.info, &deltas), removed.likeness(fix));
                let evidence = Evidence { pr, defect: &defect, delay, purpose, likeness };
                match evidence.objection(self.repo)? {
                    Some(doubt) => {
                        why_none = format!("what {:.12} fixed {doubt}", fix.commit.to_string())
                    }
                    None => {
                        defects.push(defect);
                        break;
                    }
                }
            }
        }
        Ok(if defects.is_empty() {
            Err(Rejection::new(Outcome::NoSite, why_none))
        } else {
            Ok(defects)
        })
    }
}

/// The PR's file at `path`. Failing that, its files of that name in other folders.
fn namesakes<'a>(deltas: &'a [FileDelta], path: &str) -> Vec<&'a FileDelta> {
    if let Some(same) = deltas.iter().find(|delta| *delta.path == *path) {
        return vec![same];
    }
    let name = path.rsplit('/').next();
    let named = deltas.iter().filter(|delta| delta.path.rsplit('/').next() == name);
    named.filter(|delta| Language::of_runtime_path(&delta.path).is_some()).collect()
}
