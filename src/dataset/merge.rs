//! Joins shards into the dataset that one run would have written, and datasets into a larger one.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Error, Result};
use serde_json::{Map, Value};

use super::update::Update;
use super::{
    Case, Dataset, Draft, FunnelLine, Manifest, Outcome, Shard, SourceInfo, Staging, draw,
};
use crate::support::error::problem;
use crate::support::seed::Seed;
use crate::support::terminal;

pub fn merge(parts: &[Dataset], output: &Path) -> Result<()> {
    let first = parts.first().context("there is nothing to merge")?;
    let manifest = Manifest { shard: None, sources: Vec::new(), ..first.manifest.clone() };
    let mut draft = Draft::new(Staging::new(output)?, manifest);
    if parts.iter().any(|part| part.manifest.verifying.is_some()) {
        gather(parts, &mut draft)?;
    } else if parts.iter().any(|part| part.manifest.shard.is_some()) {
        let generated = |part: &Dataset| part.manifest.shard.map(|shard| vec![shard]);
        replay(&in_shard_order(parts, generated)?, &mut draft)?;
    } else {
        join(parts, None, Vec::new(), &mut draft)?;
    }
    draft.copy_annotations(parts, None)?;
    draft.finish()
}

/// Adds the parts to the dataset at `root`.
pub fn merge_into(parts: &[Dataset], root: &Path) -> Result<()> {
    let update = Update::begin(root)?;
    let (existing, mut draft) = update.draft()?;
    let existing = existing.with_answers()?;
    let is_shard = |it: &&Dataset| it.manifest.shard.is_some() || it.manifest.verifying.is_some();
    if let Some(part) = parts.iter().chain([&existing]).find(is_shard) {
        let hint = "join the shards first, with `prsmith merge SHARD... -o DIR`";
        return Err(problem(format!("{} is a shard", part.root().display()), hint));
    }
    let sources = existing.manifest.sources.iter();
    let known = sources.map(|source| Ok((Identity::of(&existing, source)?, source.name.clone())));
    join(parts, Some(&existing), known.collect::<Result<_>>()?, &mut draft)?;
    draft.copy_annotations(parts, Some(&existing))?;
    update.commit(draft)
}

/// Sources with the same identity are one source, wherever each machine kept the repository.
#[derive(PartialEq)]
struct Identity {
    name: String,
    tip: String,
    agents_md: String,
    rules_json: String,
}

impl Identity {
    fn of(dataset: &Dataset, source: &SourceInfo) -> Result<Self> {
        Ok(Self {
            name: source.name.clone(),
            tip: source.tip.clone(),
            agents_md: dataset.agents_md(source)?,
            rules_json: dataset.rules_json(source)?,
        })
    }
}

/// `existing` is the dataset that the draft updates, if it does.
fn join(
    parts: &[Dataset],
    existing: Option<&Dataset>,
    mut known: Vec<(Identity, String)>,
    draft: &mut Draft,
) -> Result<()> {
    let mut cases: HashMap<_, _> = draft.cases.iter().map(|c| (c.id.clone(), c.clone())).collect();
    let mut lines: std::collections::HashSet<FunnelLine> = draft.funnel.iter().cloned().collect();
    for part in parts {
        // Only what is true of every part is true of the whole.
        draft.manifest.settings.retain(|key, value| part.manifest.settings.get(key) == Some(value));
        draft.manifest.side.take_if(|side| part.manifest.side != Some(*side));
        let funnel = part.funnel()?;
        for source in &part.manifest.sources {
            let repo = source_name(part, source, existing, &mut known, draft)?;
            for case in part.cases.iter().filter(|case| case.repo == source.name) {
                let renamed = Case { repo: repo.clone(), ..case.clone() };
                match cases.insert(case.id.clone(), renamed.clone()) {
                    None => draft.add_case(renamed, &part.diff(case)?)?,
                    Some(earlier) if earlier.issues == case.issues => {}
                    Some(_) => return Err(clash(part, case)),
                }
            }
            let own = funnel.iter().filter(|line| line.repo == source.name);
            let renamed = own.map(|line| FunnelLine { repo: repo.clone(), ..line.clone() });
            draft.funnel.extend(renamed.filter(|line| lines.insert(line.clone())));
        }
    }
    Ok(())
}

/// The source's name in the draft, to which it is added unless it is known.
fn source_name(
    part: &Dataset,
    source: &SourceInfo,
    existing: Option<&Dataset>,
    known: &mut Vec<(Identity, String)>,
    draft: &mut Draft,
) -> Result<String> {
    let identity = Identity::of(part, source)?;
    if let Some((_, name)) = known.iter().find(|(known, _)| *known == identity) {
        draft.join_bundle(name, existing, part, source)?;
        return Ok(name.clone());
    }
    let name = draft.manifest.unused_name(&source.name);
    let is_older = |it: &SourceInfo| it.location == source.location && it.tip != source.tip;
    if source.bundled().is_none() && draft.manifest.sources.iter().any(is_older) {
        terminal::warn(format!("{name} is a source that is there already, read at another commit"));
        terminal::hint(
            "`prsmith generate --update DATASET` adds only its newer PRs, under one name",
        );
    }
    draft.copy_source(part, source, &name)?;
    known.push((identity, name.clone()));
    Ok(name)
}

fn clash(part: &Dataset, case: &Case) -> Error {
    problem(
        format!("case {} has other issues in {} than before it", case.id, part.root().display()),
        "generate each with its own --seed, which gives their cases different ids",
    )
}

/// The part that holds each shard. `held` says which shards a part holds.
fn in_shard_order(
    parts: &[Dataset],
    held: impl Fn(&Dataset) -> Option<Vec<Shard>>,
) -> Result<Vec<&Dataset>> {
    let refuse = |message: String| {
        problem(message, "give each shard of one run once; make a bad one again with its --shard")
    };
    let mut shards = Vec::new();
    for part in parts {
        let shown = part.root().display();
        let held = held(part).ok_or_else(|| refuse(format!("{shown} is no shard")))?;
        if held.is_empty() {
            return Err(refuse(format!("the shard in {shown} is not finished")));
        }
        if let Some(difference) = difference(&parts[0], part)? {
            let first = parts[0].root().display();
            return Err(refuse(format!("{shown} does not match {first}: {difference}")));
        }
        shards.extend(held.into_iter().map(|shard| (shard, part)));
    }
    shards.sort_by_key(|(shard, _)| shard.index);
    if let Some([(shard, a), (_, b)]) = shards.array_windows().find(|[a, b]| a.0 == b.0) {
        let (a, b) = (a.root().display(), b.root().display());
        return Err(refuse(format!("shard {shard} is repeated: {a} and {b}")));
    }
    let count = shards[0].0.count;
    let absent = (1..=count).filter(|&index| shards.iter().all(|(shard, _)| shard.index != index));
    let named: Vec<String> = absent.take(20).map(|index| format!("{index}/{count}")).collect();
    match count - shards.len() {
        0 => Ok(shards.into_iter().map(|(_, part)| part).collect()),
        1 => Err(refuse(format!("shard {} is missing", named[0]))),
        missing => Err(refuse(format!("{missing} shards are missing: {}", named.join(", ")))),
    }
}

/// What shows that two shards are not of one run.
fn difference(first: &Dataset, other: &Dataset) -> Result<Option<String>> {
    let (ours, theirs) = (facts(first)?, facts(other)?);
    let key = ours.keys().chain(theirs.keys()).find(|&key| ours.get(key) != theirs.get(key));
    Ok(key.map(|key| {
        let [ours, theirs] = [&ours, &theirs].map(|facts| facts.get(key).unwrap_or(&Value::Null));
        format!("{key} is {theirs}, not {ours}")
    }))
}

fn facts(shard: &Dataset) -> Result<Map<String, Value>> {
    let manifest = &shard.manifest;
    let mut facts = manifest.settings.clone();
    let mut add = |name: &str, value: Value| facts.insert(name.to_owned(), value);
    add("the number of shards", manifest.shard.map(|shard| shard.count).into());
    if let Some(verifying) = &manifest.verifying {
        let ids = shard.cases.iter().fold(Seed::new(0), |digest, case| digest.with(&case.id.0));
        add("the number of shards of verify", verifying.shards.into());
        add("the digest of the commands", verifying.with.as_str().into());
        add("the digest of the cases", ids.hex().into());
    }
    add("the version of prsmith", manifest.tool_version.as_str().into());
    add("the list of sources", manifest.sources.iter().map(|it| it.name.as_str()).collect());
    for source @ SourceInfo { name, .. } in &manifest.sources {
        let rules = Seed::new(0).with(shard.rules_json(source)?).hex();
        add(&format!("the tip of {name}"), source.tip.as_str().into());
        add(&format!("the number of PRs in {name}"), source.merged_prs.into());
        add(&format!("the digest of the rules of {name}"), rules.into());
    }
    Ok(facts)
}

/// Takes each case from the copy of the dataset in which its shard of `verify` ran.
fn gather(parts: &[Dataset], draft: &mut Draft) -> Result<()> {
    let shards = in_shard_order(parts, |part| {
        let verifying = part.manifest.verifying.as_ref()?;
        let shards =
            verifying.finished.iter().map(|&index| Shard { index, count: verifying.shards });
        Some(shards.filter(|shard| shard.is_valid()).collect())
    })?;
    let first = shards[0];
    (draft.manifest.shard, draft.manifest.verifying) = (first.manifest.shard, None);
    draft.copy_all(first, |position| shards[position % shards.len()])
}

impl Draft {
    /// Fills it with all of `from`, but takes each case from the dataset given for its position.
    pub fn copy_all<'a>(
        &mut self,
        from: &Dataset,
        holder: impl Fn(usize) -> &'a Dataset,
    ) -> Result<()> {
        for source in &from.manifest.sources {
            self.copy_source(from, source, &source.name)?;
        }
        self.funnel = from.funnel()?;
        (0..from.cases.len()).try_for_each(|position| {
            let holder = holder(position);
            let case = holder.cases.get(position).context("a shard lacks some of its cases")?;
            self.add_case(case.clone(), &holder.diff(case)?)
        })
    }
}

/// Draws from the shards' results in the order in which one run would have met them.
fn replay(shards: &[&Dataset], draft: &mut Draft) -> Result<()> {
    let first = shards[0];
    let funnels = shards.iter().map(|shard| shard.funnel()).collect::<Result<Vec<_>>>()?;
    let mut streams = Vec::new();
    for source in &first.manifest.sources {
        draft.copy_source(first, source, &source.name)?;
        let mut hands: Vec<_> = std::iter::zip(shards, &funnels)
            .map(|(&shard, funnel)| {
                let lines = funnel.iter().filter(|line| line.repo == source.name);
                lines.map(move |line| (shard, line))
            })
            .collect();
        streams.push((0..source.merged_prs).map(move |at| hands[at % shards.len()].next()));
    }
    let cases: HashMap<_, _> = (shards.iter().flat_map(|shard| &shard.cases))
        .map(|case| ((&case.repo, case.pr.number, &case.merged_sha), case))
        .collect();
    let limit = first.manifest.settings.get("cases").and_then(Value::as_u64);
    draw(streams, limit.map(|limit| limit as usize), |dealt| {
        let edited =
            || problem("a shard lacks some of its lines", "merge shards before editing them");
        let (shard, line) = dealt.ok_or_else(edited)?;
        draft.funnel.push(line.clone());
        if line.outcome == Outcome::Kept {
            let &case =
                cases.get(&(&line.repo, line.number, &line.merged_sha)).ok_or_else(edited)?;
            draft.add_case(case.clone(), &shard.diff(case)?)?;
        }
        Ok(line.outcome == Outcome::Kept)
    })
}
