//! The decisions that go along with some of a dataset's cases.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::entry::Action;
use super::item_id::{ItemId, Queue};
use super::log::Logs;
use crate::dataset::{ANNOTATIONS, Case, Dataset, json_lines};

/// Each annotator's log without what it says of other cases, by its path in a dataset.
///
/// A ruling on a finding does not name its case, so all are kept. With `is_secret`, they lose their
/// reasons, which may speak of another case's answer.
pub fn logs_about(
    dataset: &Dataset,
    cases: &[&Case],
    is_secret: bool,
) -> Result<BTreeMap<String, String>> {
    let mut entries = Logs::read(dataset.root())?.entries;
    let mut own = HashSet::new();
    for &case in cases {
        own.insert(ItemId::of_clean(case));
        own.extend(case.issues.iter().map(|issue| ItemId::of_issue(case, issue)));
        own.extend(case.candidates.iter().map(|issue| ItemId::of_candidate(case, issue)));
        own.extend(case.opinion.suspects.iter().map(|suspect| ItemId::of_suspect(case, suspect)));
    }
    for entry in &entries {
        if let Action::Add(addition) = &entry.action
            && cases.iter().any(|case| case.id == addition.case)
        {
            own.insert(addition.subject());
        }
    }
    entries.retain_mut(|entry| match &mut entry.action {
        Action::Add(addition) => own.contains(&addition.subject()),
        Action::Vote(vote) | Action::Settle(vote) => match vote.subject.queue() {
            Some(Queue::Finding | Queue::Rule) => {
                if is_secret && vote.same_as.is_none() {
                    vote.reason.clear();
                }
                vote.same_as.as_ref().is_none_or(|issue| own.contains(issue))
            }
            _ => own.contains(&vote.subject),
        },
        Action::Undo { .. } => true,
    });
    let mut logs = BTreeMap::<String, String>::new();
    for entry in &entries {
        let path = format!("{ANNOTATIONS}/{}", entry.annotator.file_name());
        *logs.entry(path).or_default() += &json_lines([entry])?;
    }
    Ok(logs)
}
