//! Writes results into the dataset, a case at a time, so that a kill loses only work in progress.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::dataset::{
    AttachedTest, Case, Dataset, Draft, Issue, LeftOutCase, Manifest, Shard, Staging, Step,
    StructuralOracle, Tier, Update, Verifying,
};
use crate::support::error::problem;

/// Copies the dataset to `output`, unless an earlier run has.
pub fn copy_once(dataset: &Dataset, output: &Path) -> Result<()> {
    let ids = |it: &Dataset| {
        let left_out = it.left_out().unwrap_or_default().into_iter().map(|line| line.case.id);
        it.cases.iter().map(|case| case.id.clone()).chain(left_out).collect::<BTreeSet<_>>()
    };
    let own: BTreeSet<_> = dataset.cases.iter().map(|case| case.id.clone()).collect();
    let is_copy =
        |it: Dataset| ids(&it) == own && it.manifest.settings == dataset.manifest.settings;
    if Dataset::open(output).is_ok_and(is_copy) {
        return Ok(());
    }
    let manifest = Manifest { sources: Vec::new(), verifying: None, ..dataset.manifest.clone() };
    let mut draft = Draft::new(Staging::new(output)?, manifest);
    draft.copy_all(dataset, |_| dataset)?;
    draft.copy_annotations([dataset], None)?;
    draft.finish()
}

/// Replaces `before` with `after`, and keeps what others have meanwhile said about it.
///
/// `steps` are those that `after` has results for.
pub(super) fn save_case(
    root: &Path,
    before: &Case,
    after: &Case,
    diff: &[u8],
    steps: &[Step],
) -> Result<()> {
    let update = Update::begin(root)?;
    let (_, mut draft) = update.draft()?;
    let position = draft.cases.iter().position(|case| case.id == before.id);
    let position = position.context("it was removed from the dataset meanwhile")?;
    let mut current = draft.cases[position].clone();
    let edits =
        |case: &Case| Vec::from_iter(case.issues.iter().map(|it| (it.id.clone(), it.edit.clone())));
    if current == *before {
        current = after.clone();
    } else if edits(&current) == edits(after) && current.withheld_edits == after.withheld_edits {
        for (issue, proved) in current.issues.iter_mut().zip(&after.issues) {
            take_results(issue, proved, steps);
        }
    } else {
        bail!("another command changed its issues meanwhile");
    }
    draft.add_case(current, diff)?;
    draft.cases.swap_remove(position);
    update.commit(draft)
}

fn take_results(issue: &mut Issue, proved: &Issue, steps: &[Step]) {
    let (proof, new) = (&mut issue.proof, &proved.proof);
    for &step in steps {
        issue.checks.set(step, proved.checks.get(step));
        proof.check_notes.remove(&step);
        proof.check_notes.extend(new.check_notes.get(&step).map(|note| (step, note.clone())));
        proof.checks_together.extend(new.checks_together.get(&step).map(|&check| (step, check)));
    }
    if steps.contains(&Step::Tests) {
        proof.behavioural_oracle.clone_from(&new.behavioural_oracle);
    }
    proof.attached_test = proof.attached_test.take().or(new.attached_test.clone());
    proof.tier = Tier::of(&issue.checks).filter(|_| issue.edit.is_some());
    proof.structural_oracle = new.structural_oracle;
    proof.verified_with.clone_from(&new.verified_with);
}

/// Puts `after` in the place of `before`, which may have been left out.
pub(super) fn replace_case(root: &Path, before: &Case, after: &Case, diff: &[u8]) -> Result<()> {
    let update = Update::begin(root)?;
    let (dataset, mut draft) = update.draft()?;
    check_unchanged(&dataset, before)?;
    match draft.cases.iter().position(|case| case.id == before.id) {
        Some(position) => {
            draft.add_case(after.clone(), diff)?;
            draft.cases.swap_remove(position);
        }
        None => draft.take_back(&dataset, after.clone(), diff)?,
    }
    update.commit(draft)
}

pub(super) fn leave_out(root: &Path, line: LeftOutCase) -> Result<()> {
    let update = Update::begin(root)?;
    let (dataset, mut draft) = update.draft()?;
    check_unchanged(&dataset, &line.case)?;
    draft.leave_out(&dataset, line)?;
    update.commit(draft)
}

fn check_unchanged(dataset: &Dataset, case: &Case) -> Result<()> {
    if dataset.cases.iter().any(|now| now.id == case.id && now != case) {
        bail!("another command changed it meanwhile");
    }
    Ok(())
}

/// Stores a test that [`super::Runner::try_test`] has accepted for `issue`.
pub fn save_test(root: &Path, issue: &Issue, test: AttachedTest) -> Result<()> {
    let update = Update::begin(root)?;
    let (_, mut draft) = update.draft()?;
    let mut issues = draft.cases.iter_mut().flat_map(|case| &mut case.issues);
    let stored = issues.find(|it| it.id == issue.id && it.edit == issue.edit).ok_or_else(|| {
        problem(format!("issue {} was changed meanwhile", issue.id), "attach the test again")
    })?;
    stored.proof.attached_test = Some(test);
    stored.proof.structural_oracle = StructuralOracle::of(issue);
    update.commit(draft)
}

/// Notes how far a sharded run has come, for `merge`. A dataset that has all its shards is whole.
pub(super) fn mark(root: &Path, shard: Shard, with: &str, is_finished: bool) -> Result<()> {
    let update = Update::begin(root)?;
    let (dataset, mut draft) = update.draft()?;
    let earlier = draft.manifest.verifying.take();
    let earlier = earlier.filter(|it| it.with == with && it.shards == shard.count);
    let mut finished = earlier.map(|it| it.finished).unwrap_or_default();
    finished.extend(is_finished.then_some(shard.index));
    if shard != Shard::WHOLE && finished.len() < shard.count {
        let verifying = Verifying { with: with.to_owned(), shards: shard.count, finished };
        draft.manifest.verifying = Some(verifying);
    }
    if draft.manifest == dataset.manifest { Ok(()) } else { update.commit(draft) }
}
