//! What a reader of the figures should know.

use super::Key;
use super::metrics::Reviewer;
use crate::llm::Unanswered;
use crate::review::Findings;

pub fn all(
    key: &Key<'_>,
    found: &Findings,
    reviewers: &[Reviewer<'_>],
    unanswered: &[Unanswered],
) -> Vec<String> {
    let mut warnings = found.problems.clone();
    for reviewer in reviewers {
        if let Some(first) = reviewer.failures.first() {
            warnings.push(format!(
                "`{}` failed on {} of its reviews, whose issues count as missed; on {}: {}",
                reviewer.name,
                reviewer.failures.len(),
                first.attempt.case,
                first.reason
            ));
        }
    }
    if let Some(why) = unanswered.first() {
        warnings.push(format!(
            "the model gave no verdict on {} of the findings, so the offline judge's stands; for the first, {why}",
            unanswered.len()
        ));
    }
    let opinions = key.issues().filter(|issue| issue.is_opinion).count();
    if opinions > 0 {
        warnings.push(format!("issues that are in the key on a model's word alone: {opinions}"));
    }
    warnings
}
