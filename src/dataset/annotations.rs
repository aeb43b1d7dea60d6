//! Carries people's decisions along wherever a dataset is copied or merged.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{Dataset, Draft};
use crate::support::seed::Seed;

/// The folder of annotators' logs.
pub const ANNOTATIONS: &str = "annotations";

impl Draft {
    /// Adds the logs of `parts` that say something new. `existing` is the dataset that this draft
    /// updates, if it does.
    ///
    /// Logs are never joined: `annotate` may be appending to one, and it counts a decision once
    /// however many files hold it.
    pub fn copy_annotations<'a>(
        &mut self,
        parts: impl IntoIterator<Item = &'a Dataset>,
        existing: Option<&Dataset>,
    ) -> Result<()> {
        let mut held = BTreeMap::from_iter(existing.map(logs).transpose()?.unwrap_or_default());
        let mut offered = parts.into_iter().map(logs).collect::<Result<Vec<_>>>()?.concat();
        // Of two copies of a log, the one that went on holds the other.
        offered.sort_by(|a, b| (b.1.len(), a).cmp(&(a.1.len(), b)));
        for (name, log) in offered {
            if held.values().any(|other| other.starts_with(&log)) {
                continue;
            }
            // In place, an annotator could start a log of this name at any moment.
            let is_free =
                existing.is_none() && !held.keys().any(|it| it.eq_ignore_ascii_case(&name));
            let name = if is_free { name } else { with_digest(&name, &log) };
            self.staging.write(&format!("{ANNOTATIONS}/{name}"), &log)?;
            held.insert(name, log);
        }
        Ok(())
    }
}

/// Each file's name and content.
fn logs(dataset: &Dataset) -> Result<Vec<(String, Vec<u8>)>> {
    let names = dataset.files_under(ANNOTATIONS)?.into_iter();
    // Editors and file managers leave hidden files.
    let shown = names.filter(|name| !name.starts_with('.'));
    shown.map(|name| Ok((name.clone(), dataset.read(&format!("{ANNOTATIONS}/{name}"))?))).collect()
}

/// `kim.jsonl` becomes `kim.DIGEST.jsonl`, which is no annotator's own file.
fn with_digest(name: &str, log: &[u8]) -> String {
    let digest = Seed::new(0).with(log).hex();
    match name.strip_suffix(".jsonl") {
        Some(stem) => format!("{stem}.{digest}.jsonl"),
        None => format!("{name}.{digest}"),
    }
}
