//! Adds to a dataset the PRs that were merged since it was made.

use std::collections::HashSet;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Made, MeasuredSource, Settings};
use crate::dataset::{
    Case, Dataset, Draft, FunnelLine, Outcome, Rejection, SourceInfo, Update, bundle_of,
};
use crate::git::ObjectId;
use crate::rules::RuleSet;
use crate::select::Funnel;
use crate::source::{self, MergedPr, Source};
use crate::support::error::{problem, usage};
use crate::support::terminal;
use crate::support::wording::counted;

/// What an update has found. The dataset is unchanged until [`Additions::commit`].
pub struct Additions<'a> {
    pub lines: Vec<FunnelLine>,
    /// The old cases that the new commits revert or fix.
    pub outdated: Vec<(&'a Case, Rejection)>,
    made: Vec<Made>,
    measured: Vec<MeasuredSource>,
}

/// `given` are the places that the user names for the sources.
pub fn find_additions<'a>(
    dataset: &'a Dataset,
    given: &[String],
    settings: &Settings,
) -> Result<Additions<'a>> {
    check_updatable(dataset)?;
    let (funnel, mut unused) = (dataset.funnel()?, Vec::from_iter(given));
    let (mut measured, mut outdated, mut news) = (Vec::new(), Vec::new(), HashSet::new());
    for info in &dataset.manifest.sources {
        let place = source::given_place(dataset, info, given)?;
        unused.retain(|text| place.is_none_or(|place| !text.ends_with(place)));
        let mut source = open(dataset, info, place, settings)?;
        let commits = new_commits(dataset, info, &source)?;
        if commits.is_empty() {
            terminal::note(format!("{} has no new commits at {}", info.name, source.location));
        } else if !settings.wants_real_defects() {
            outdated.extend(outdated_cases(dataset, &source, &commits, settings)?);
        }
        let old = Old::of(&dataset.cases, &funnel, &info.name);
        // A later fix can reveal a defect in a PR of any age.
        let is_historical = settings.select.fixed_within_days.is_some() && !commits.is_empty();
        source.prs.retain(|pr| match old.outcome(pr) {
            None => commits.contains(&pr.merged),
            Some(outcome) => {
                outcome == Outcome::TooRecent || is_historical && outcome == Outcome::NoSite
            }
        });
        news.extend(commits);
        let rules = RuleSet::from_json(&dataset.rules_json(info)?)
            .with_context(|| format!("cannot read {}", info.file("rules.json")))?;
        measured.push(MeasuredSource::with_rules(source, rules, settings)?);
    }
    if let Some(text) = unused.first() {
        let hint = "make a dataset of it, and add that with `prsmith merge --into`";
        return Err(usage(format!("{text} is not one of the dataset's sources"), hint));
    }

    let (mut made, mut lines) = (Vec::new(), Vec::new());
    super::run(&measured, settings, |considered| {
        let is_again = |line: &FunnelLine| {
            line.outcome == Outcome::NoSite && is_same_pr(line, &considered.line)
        };
        let is_revealed = |it: &Made| {
            let issues = it.case.issues.iter().chain(&it.case.candidates);
            let mut fixes = issues.filter_map(|issue| issue.fixed_by.as_ref()?.commit.parse().ok());
            fixes.any(|commit: ObjectId| news.contains(&commit))
        };
        // Otherwise it may be a case that people took out.
        if !funnel.iter().any(is_again) || considered.made.as_ref().is_some_and(is_revealed) {
            lines.push(considered.line);
            made.extend(considered.made);
        }
        Ok(())
    })?;
    if let Some(assistant) = &settings.assistant {
        assistant.finish(&Vec::from_iter(made.iter().map(|it| it.case.clone())))?;
    }
    super::write::check_manual_bugs(settings, &lines)?;
    Ok(Additions { lines, outdated, made, measured })
}

fn check_updatable(dataset: &Dataset) -> Result<()> {
    let (manifest, root) = (&dataset.manifest, dataset.root().display());
    if manifest.shard.is_some() || manifest.verifying.is_some() {
        let hint = "join the shards first, with `prsmith merge SHARD... -o DIR`";
        return Err(problem(format!("{root} is a shard"), hint));
    } else if manifest.is_public_side() {
        let message = format!(
            "{root} is the public side of a split, and new cases would give the other away"
        );
        return Err(problem(message, "update the whole dataset, and split it again"));
    }
    Ok(())
}

fn open(
    dataset: &Dataset,
    info: &SourceInfo,
    place: Option<&str>,
    settings: &Settings,
) -> Result<Source> {
    let hint = format!("name a clone of it: prsmith generate {}=PATH --update DATASET", info.name);
    let place = match (place, info.bundled(), &info.upstream) {
        (Some(place), ..) => place.to_owned(),
        (None, None, _) => source::recorded_place(dataset, info)?,
        (None, Some(_), Some(url)) => url.clone(),
        (None, Some(_), None) => {
            return Err(usage(
                format!("the dataset's copy of {} gains no commits", info.name),
                hint,
            ));
        }
    };
    let mut options = settings.source.clone();
    // A run that read only the newest PRs must not now make the forge list them all.
    if dataset.manifest.settings.get("max_prs").is_some_and(|most| !most.is_null()) {
        let own = dataset.cases.iter().filter(|case| case.repo == info.name);
        options.since = options.since.or(own.filter_map(|case| case.pr.merged_time()).min());
    }
    let source = source::open(&place, &options).map_err(|error| {
        problem(format!("cannot open the source of {}: {error:#}", info.name), hint)
    })?;
    Ok(Source { name: info.name.clone(), ..source })
}

/// The commits that the source has gained.
fn new_commits(dataset: &Dataset, info: &SourceInfo, source: &Source) -> Result<HashSet<ObjectId>> {
    let (repo, last) = (&source.repo, info.newest().parse()?);
    if !repo.has(last)? {
        let message = format!(
            "{} lacks {:.12}, the last commit read of {}",
            source.location,
            info.newest(),
            info.name
        );
        let hint = "check that it is the same repository, and fetch; if its history was rewritten, make a new dataset";
        return Err(problem(message, hint));
    } else if last != source.tip && repo.reaches(last, source.tip)? {
        let message = format!("{} is behind {}", source.location, dataset.root().display());
        return Err(problem(message, "pull it, or name the branch that has the PRs with --branch"));
    }
    Ok(repo.commits_between(last, source.tip)?.into_iter().map(|commit| commit.id).collect())
}

fn outdated_cases<'a>(
    dataset: &'a Dataset,
    source: &Source,
    new: &HashSet<ObjectId>,
    settings: &Settings,
) -> Result<Vec<(&'a Case, Rejection)>> {
    let (funnel, mut outdated) = (Funnel::new(source, &settings.select)?, Vec::new());
    let _spinner = terminal::spinner("Looking at what became of the old cases");
    for case in dataset.cases.iter().filter(|case| case.repo == source.name) {
        let pr = MergedPr {
            info: case.pr.clone(),
            author: String::new(),
            by_app: false,
            merged_time: case.pr.merged_time().unwrap_or_default(),
            base: Some(case.base_sha.parse()?),
            merged: case.merged_sha.parse()?,
        };
        outdated.extend(funnel.undone_or_fixed(&pr, new)?.map(|fate| (case, fate)));
    }
    Ok(outdated)
}

/// One source's PRs that a dataset has met. A rewritten history keeps a PR's number, not its commit.
struct Old<'a>(Vec<(Option<u64>, &'a str, Outcome)>);

impl<'a> Old<'a> {
    fn of(cases: &'a [Case], funnel: &'a [FunnelLine], repo: &str) -> Self {
        let cases = cases.iter().filter(|case| case.repo == repo);
        let lines = funnel.iter().filter(|line| line.repo == repo);
        let kept = cases.map(|case| (case.pr.number, case.merged_sha.as_str(), Outcome::Kept));
        Self(kept.chain(lines.map(|it| (it.number, it.merged_sha.as_str(), it.outcome))).collect())
    }

    fn outcome(&self, pr: &MergedPr) -> Option<Outcome> {
        self.find(pr.info.number, &pr.merged.to_string())
    }

    fn find(&self, number: Option<u64>, commit: &str) -> Option<Outcome> {
        let found = self.0.iter().find(|old| old.1 == commit && old.0 == number);
        found
            .or_else(|| self.0.iter().find(|old| number.is_some() && old.0 == number))
            .map(|old| old.2)
    }
}

fn is_same_pr(one: &FunnelLine, other: &FunnelLine) -> bool {
    one.repo == other.repo
        && one.number == other.number
        && (one.number.is_some() || one.merged_sha == other.merged_sha)
}

impl Additions<'_> {
    /// Changes the dataset wholly or not at all, and returns the cases added. What another command
    /// has changed or added meanwhile is kept.
    pub fn commit(self, dataset: &Dataset) -> Result<Vec<Case>> {
        let update = Update::begin(dataset.root())?;
        let (current, mut draft) = update.draft()?;
        let old_cases = std::mem::take(&mut draft.cases);
        let is_held = |repo: &str, number, commit: &str| {
            Old::of(&old_cases, &[], repo).find(number, commit).is_some()
        };
        for MeasuredSource { source, rules, .. } in &self.measured {
            let at = current.manifest.sources.iter().position(|info| info.name == source.name);
            let at = at.context("another command has taken a source out of the dataset")?;
            let agents_md = current.agents_md(&current.manifest.sources[at])?;
            let first = draft.cases.len();
            for Made { case, diff } in self.made.iter().filter(|it| it.case.repo == source.name) {
                if is_held(&case.repo, case.pr.number, &case.merged_sha) {
                    continue;
                }
                // The dataset's rules may be worded by another version, or by people.
                let diff = match agents_md == rules.agents_md() {
                    true => diff.clone(),
                    false => case.with_issues(&source.repo, &case.issues, &agents_md)?.diff()?,
                };
                draft.add_case(case.clone(), &diff)?;
            }
            record(&mut draft, &current, at, source, first)?;
        }
        let added = draft.cases.clone();
        if let Some(Value::Array(filters)) = draft.manifest.settings.get_mut("filters")
            && !added.is_empty()
        {
            filters.push(format!("then {} added, unfiltered", counted(added.len(), "case")).into());
        }
        let mut lines = self.lines;
        lines.retain(|line| !is_held(&line.repo, line.number, &line.merged_sha));
        draft.funnel.retain(|old| !lines.iter().any(|new| is_same_pr(old, new)));
        draft.funnel.splice(..0, lines);
        draft.cases.extend(old_cases);
        update.commit(draft)?;
        Ok(added)
    }
}

/// Notes how far the source at this position has been read. Its new cases start at `first`.
fn record(
    draft: &mut Draft,
    current: &Dataset,
    at: usize,
    source: &Source,
    first: usize,
) -> Result<()> {
    let mut info = current.manifest.sources[at].clone();
    match info.bundled() {
        Some(place) if first < draft.cases.len() => {
            let earlier = source::reopen(&current.location(&info)?)?;
            draft.extend_bundle(
                place,
                &earlier,
                &bundle_of(&source.repo, &draft.cases[first..])?,
            )?;
        }
        Some(_) => {}
        None => info.location.clone_from(&source.location),
    }
    let known = Old::of(&current.cases, &draft.funnel, &info.name);
    info.merged_prs += source.prs.iter().filter(|pr| known.outcome(pr).is_none()).count();
    info.updated_to = Some(source.tip.to_string()).filter(|tip| *tip != info.tip);
    info.upstream = info.upstream.or(source::upstream(&source.repo)?);
    draft.manifest.sources[at] = info;
    Ok(())
}
