//! A subset of a dataset, or its split into a public and a held-back side.
//!
//! A case is kept whole or left out: without one of its issues, its key would punish a right finding.

mod criteria;
mod missed;
mod split;

use std::collections::HashSet;

use anyhow::Result;
use serde_json::Value;

pub use self::criteria::Criteria;
pub use self::missed::missed_by;
pub use self::split::{Split, SplitBy};
use crate::annotate;
use crate::dataset::{Case, Dataset, Draft, Manifest, Outcome, Side, Staging, bundle_of};
use crate::source;

/// Writes a dataset of these cases. `filters` say how they were chosen, for its card.
pub fn write(
    dataset: &Dataset,
    cases: &[&Case],
    filters: &[String],
    side: Option<Side>,
    staging: Staging,
) -> Result<()> {
    let old = dataset.manifest.clone();
    let side = side.or(old.side);
    let mut manifest = Manifest { shard: None, verifying: None, sources: Vec::new(), side, ..old };
    let earlier = manifest.settings.get("filters").and_then(Value::as_array).cloned();
    let all = earlier.into_iter().flatten().chain(filters.iter().map(|it| it.as_str().into()));
    manifest.settings.insert("filters".to_owned(), all.collect());
    let is_public = manifest.is_public_side();
    if is_public {
        // With them, anyone could make the other side again.
        manifest.settings.retain(|key, _| !["seed", "manual_bugs"].contains(&key.as_str()));
    }

    let mut draft = Draft::new(staging, manifest);
    for source in &dataset.manifest.sources {
        let own = Vec::from_iter(cases.iter().copied().filter(|case| case.repo == source.name));
        if own.is_empty() {
            continue;
        } else if side.is_some() && source.bundled().is_some() {
            // The repository that the dataset carries holds the other side's trees too.
            let repo = source::reopen(&dataset.location(source)?)?;
            let info = draft.add_bundle(source, &bundle_of(&repo, own.iter().copied())?)?;
            draft.add_source(info, &dataset.agents_md(source)?, &dataset.rules_json(source)?)?;
        } else {
            draft.copy_source(dataset, source, &source.name)?;
        }
        own.iter().try_for_each(|&case| draft.add_case(case.clone(), &dataset.diff(case)?))?;
    }
    let repos: HashSet<_> = cases.iter().map(|case| &case.repo).collect();
    let kept: HashSet<_> = cases.iter().map(|case| (&case.repo, &case.merged_sha)).collect();
    draft.funnel = dataset.funnel()?;
    draft.funnel.retain(|line| match line.outcome {
        Outcome::Kept => kept.contains(&(&line.repo, &line.merged_sha)),
        _ => repos.contains(&line.repo),
    });
    for (path, log) in annotate::logs_about(dataset, cases, is_public)? {
        draft.add_file(&path, log.as_bytes())?;
    }
    draft.finish()
}
