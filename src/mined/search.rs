//! Follows a PR's lines through the later history, and weighs each fix that changes them.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::blame::{Defect, Written};
use super::evidence::{Evidence, Weighed};
use super::fix::Fix;
use super::later::{FileStep, Later, days_after};
use super::purpose::Purpose;
use super::removed::Removed;
use crate::analysis::Declared;
use crate::git::{ObjectId, Repo};
use crate::select::{Diff, Effect, FileDiff, History, Step, Tracked};
use crate::source::MergedPr;
use crate::syntax::Language;

pub struct Search<'a> {
    repo: &'a Repo,
    within_days: u32,
    /// The commits that were read, since one may touch the lines of several PRs.
    fixes: Mutex<HashMap<ObjectId, Option<Arc<Fix>>>>,
}

pub struct Found {
    pub defect: Defect,
    pub weighed: Weighed,
    pub days: u32,
}

impl<'a> Search<'a> {
    pub fn new(repo: &'a Repo, within_days: u32) -> Self {
        Self { repo, within_days, fixes: Mutex::default() }
    }

    /// Each defect once, in the order of the fixes. `None` where the clone lacks the PR's trees.
    pub fn defects(&self, pr: &MergedPr, history: &History) -> Result<Option<Vec<Found>>> {
        let own;
        let repo = self.repo;
        let diff = match history.step(pr.merged).filter(|step| step.base == pr.base) {
            Some(step) => step.diff(repo)?,
            None => {
                own = pr.base.map(|base| Diff::read(repo, base, pr.merged)).transpose()?.flatten();
                own.as_ref()
            }
        };
        let Some(diff) = diff else { return Ok(None) };
        let later = Later::new(repo, history, pr, Some(self.within_days))?;
        let mut declared = Declared::at(repo, pr.merged);
        let (mut written, mut touching) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for file in
            diff.files.iter().filter(|it| Language::of_runtime_path(&it.delta.path).is_some())
        {
            let changes = self.changes_to_lines(file, &later)?;
            if !changes.is_empty()
                && declared.is_runtime(&file.delta.path)?
                && let Some(file) = Written::read(repo, file)?
            {
                for change in changes {
                    touching.entry(change.position).or_default().push((change, written.len()));
                }
                written.push(file);
            }
        }

        let (mut found, mut removed) = (Vec::<Found>::new(), None);
        for (position, changes) in touching {
            let step = changes[0].0.step;
            let names = changes.iter().flat_map(|&(FileStep { file, .. }, index)| {
                [file.delta.old_path(), &*file.delta.path].map(|name| (name, &written[index]))
            });
            let names = Vec::from_iter(names);
            for (commit, fix) in self.fixes_in(step, &names)? {
                let Some(defect) = Defect::trace(repo, &fix, &names)? else { continue };
                if (commit.id != step.id && !repo.reaches(commit.id, pr.merged)?)
                    || later.is_undone(step, position)?
                    || (commit.id != step.id && later.is_undone(commit, position)?)
                {
                    continue;
                }
                let removed = match &mut removed {
                    Some(known) => known,
                    unread => unread.insert(Removed::by(repo, &diff.files)?),
                };
                let (purpose, days) = (Purpose::of(&pr.info, &diff.files), days_after(pr, step));
                let weighed =
                    Evidence { pr, defect: &defect, days, purpose, removed }.weigh(repo)?;
                let new = Found { defect, weighed, days };
                match found.iter_mut().find(|earlier| earlier.defect.repeats(&new.defect)) {
                    None => found.push(new),
                    Some(earlier)
                        if earlier.weighed.objection.is_some()
                            && new.weighed.objection.is_none() =>
                    {
                        *earlier = new
                    }
                    Some(_) => {}
                }
            }
        }
        Ok(Some(found))
    }

    /// The later commits that change lines which the PR added to this file.
    fn changes_to_lines<'h>(
        &self,
        file: &'h FileDiff,
        later: &Later<'h>,
    ) -> Result<Vec<FileStep<'h>>> {
        let mut changes = Vec::new();
        let Some(mut lines) = Tracked::added_by(self.repo, file)? else { return Ok(changes) };
        for change in later.changes_to(&file.delta.path) {
            let change = change?;
            if !matches!(lines.effect_of(self.repo, change.file)?, Effect::Untouched) {
                changes.push(change);
            }
            lines.pass(self.repo, change.file)?;
            if lines.is_empty() {
                break;
            }
        }
        Ok(changes)
    }

    /// The commit as one fix, or else the fixes of these files on the branch that it merges.
    fn fixes_in<'h>(
        &self,
        step: &'h Step,
        files: &[(&str, &Written)],
    ) -> Result<Vec<(&'h Step, Arc<Fix>)>> {
        if let Some(fix) = self.fix(step)? {
            return Ok(vec![(step, fix)]);
        }
        let mut fixes = Vec::new();
        for commit in step.inner(self.repo)? {
            let changes =
                |diff: &Diff| files.iter().any(|(name, _)| diff.change_to(name).is_some());
            if commit.diff(self.repo)?.is_some_and(changes) {
                fixes.extend(self.fix(commit)?.map(|fix| (commit, fix)));
            }
        }
        Ok(fixes)
    }

    fn fix(&self, step: &Step) -> Result<Option<Arc<Fix>>> {
        let fixes = || self.fixes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = fixes().get(&step.id) {
            return Ok(known.clone());
        }
        let fix = Fix::read(self.repo, step)?.map(Arc::new);
        fixes().insert(step.id, fix.clone());
        Ok(fix)
    }
}
