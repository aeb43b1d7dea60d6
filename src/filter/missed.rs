//! The cases that reviewers found hard.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use anyhow::Result;

use crate::annotate;
use crate::dataset::{CaseId, Dataset, Issue};
use crate::score::{self, Judges, Key};
use crate::support::error::{problem, usage};
use crate::support::terminal;

/// The cases with a proven issue that at least `least` of these files' reviewers missed on every
/// try, or all of them; and their names.
///
/// An issue that is not proven does not count: what reviewers miss is too often no defect. Nor does
/// a review that failed or was never made.
pub fn missed_by(
    dataset: &Dataset,
    files: &[PathBuf],
    least: Option<usize>,
) -> Result<(BTreeSet<CaseId>, BTreeSet<String>)> {
    if !dataset.cases.iter().flat_map(|case| &case.issues).any(Issue::is_proven) {
        let message =
            "no issue of the dataset is proven, and an unproven one that is missed may be false";
        return Err(problem(message, "prove them with `prsmith verify --test CMD`"));
    }
    let key = Key::of(dataset)?;
    let found = score::read_findings(&key, files)?;
    found.problems.iter().for_each(terminal::warn);
    let least = least.unwrap_or(found.reviewers.len());
    if least > found.reviewers.len() {
        let message = format!("the files hold the findings of only {}", found.reviewers.len());
        return Err(usage(message, "name more files, or lower --missed-by-at-least"));
    }
    let judges = Judges { people: annotate::rulings(dataset)?, ..Judges::default() };
    let score = score::score(&key, &found, &judges)?;
    let hits: HashSet<_> = score
        .verdicts
        .iter()
        .filter_map(|it| Some((it.finding.reviewer.as_str(), it.issue_id?)))
        .collect();
    let failed: HashSet<_> = found.failures.iter().map(|failure| &failure.attempt).collect();
    let made = found.attempts.iter().filter(|attempt| !failed.contains(attempt));
    let reviewed: HashSet<_> = made.map(|it| (it.reviewer.as_str(), it.case.as_str())).collect();

    let hard = dataset.cases.iter().filter(|case| {
        case.issues.iter().filter(|issue| issue.is_proven()).any(|issue| {
            let has_missed = |name: &&String| {
                reviewed.contains(&(name.as_str(), case.id.0.as_str()))
                    && !hits.contains(&(name.as_str(), issue.id.as_str()))
            };
            found.reviewers.iter().filter(has_missed).count() >= least
        })
    });
    Ok((hard.map(|case| case.id.clone()).collect(), found.reviewers.clone()))
}
