//! Has a model write tests for the bugs that no test singles out.

use anyhow::Result;

use super::judge::obstacle;
use super::{Runner, Settings, save_test};
use crate::assist::Witness;
use crate::dataset::{AttachedTest, Case, Check, Dataset, Issue, IssueKind, Step};
use crate::git::Repo;
use crate::llm::{Model, Unanswered};

pub fn wants_witness(issue: &Issue) -> bool {
    issue.label.kind == IssueKind::Bug
        && issue.fix.is_some()
        && issue.checks.build != Check::Failed
        && issue.proof.attached_test.is_none()
        && issue.proof.behavioural_oracle.as_ref().is_none_or(|failing| failing.shared)
}

/// Saves each test that is fit. For each bug that wanted one, says why it has none, if so.
pub fn add_witnesses<'a>(
    dataset: &Dataset,
    case: &'a Case,
    repo: &Repo,
    settings: &Settings,
    model: &Model,
) -> Result<Vec<(&'a Issue, Option<Unanswered>)>> {
    let mut runner = Runner::open(dataset, case, repo, settings)?;
    // No test could be judged, so none is paid for.
    let obstacle = obstacle(&mut runner, Step::Tests)?;
    let mut outcomes = Vec::new();
    for issue in case.issues.iter().filter(|issue| wants_witness(issue)) {
        let witness = Witness { model, repo, merged: case.merged_sha.parse()?, issue };
        let found = match &obstacle {
            Some(obstacle) => Err(Unanswered::Failed(obstacle.clone())),
            None => witness.find(|file| runner.try_test(issue, file))?,
        };
        if let Ok(test) = &found {
            let model = Some(model.name().to_owned());
            save_test(dataset.root(), issue, AttachedTest { model, ..test.clone() })?;
        }
        outcomes.push((issue, found.err()));
    }
    Ok(outcomes)
}
