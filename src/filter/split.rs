//! Splits cases so that no tree on one side gives away an answer on the other.
//!
//! A case's tree holds every earlier PR of its repository as it was merged, and so their answers.
//! Only whole repositories can therefore be dealt out freely. Within one, a cut in time still
//! keeps the held-back answers, which are the later ones, out of every public tree.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use crate::dataset::{Case, Dataset, FunnelLine, SourceInfo, vocabulary};
use crate::support::error::problem;
use crate::support::seed::Seed;

vocabulary! {
    SplitBy { Repository, Time }
}

pub struct Split<'a> {
    pub by: SplitBy,
    pub public: Vec<&'a Case>,
    pub held_back: Vec<&'a Case>,
    /// On neither side, since the fix in their key may show a held-back case's code.
    pub left_out: usize,
}

impl<'a> Split<'a> {
    /// Holds back about `share` of the cases: by repository if there are several, unless told.
    pub fn new(
        dataset: &Dataset,
        cases: &[&'a Case],
        share: f64,
        by: Option<SplitBy>,
        seed: u64,
    ) -> Result<Self> {
        let mut groups = by_repository(dataset, cases)?;
        let by = by.unwrap_or(if groups.len() > 1 { SplitBy::Repository } else { SplitBy::Time });
        let (mut held, mut telling) = (HashSet::new(), HashSet::new());
        if by == SplitBy::Repository {
            groups.sort_by_cached_key(|group| Seed::new(seed).with(&group[0].repo).hex());
            let wanted = share * cases.len() as f64;
            // The first is held back and the last is not, so that both sides have cases.
            for group in &groups[..groups.len().saturating_sub(1)] {
                if held.is_empty() || held.len() as f64 + group.len() as f64 / 2.0 < wanted {
                    held.extend(group.iter().map(|case| &case.id));
                }
            }
        } else {
            for group in &groups {
                let (later, earlier) = cut(group, share);
                telling.extend(
                    earlier.into_iter().filter(|it| reaches_past(it, &later)).map(|it| &it.id),
                );
                held.extend(later.into_iter().map(|case| &case.id));
            }
        }
        let (held_back, mut public): (Vec<&Case>, Vec<_>) =
            cases.iter().partition(|it| held.contains(&it.id));
        public.retain(|case| !telling.contains(&case.id));
        if public.is_empty() || held_back.is_empty() {
            let hint = match by {
                SplitBy::Repository => "that takes cases of two repositories; try --split-by time",
                SplitBy::Time => "that takes more cases, or a share nearer to a half",
            };
            return Err(problem(format!("a split by {by} leaves one side empty"), hint));
        }
        Ok(Self { by, public, held_back, left_out: telling.len() })
    }
}

/// The newest cases and the rest. Those of one PR, or of one moment, stay together.
fn cut<'a>(cases: &[&'a Case], share: f64) -> (Vec<&'a Case>, Vec<&'a Case>) {
    let mut times = Vec::from_iter(cases.iter().map(|case| case.pr.merged_time()));
    times.sort_by(|a, b| b.cmp(a));
    let count = ((share * cases.len() as f64).round() as usize).clamp(1, cases.len());
    cases.iter().partition(|case| case.pr.merged_time() >= times[count - 1])
}

/// Whether the key quotes a later commit that changes a file in which one of `later` has an issue.
fn reaches_past(case: &Case, later: &[&Case]) -> bool {
    let issues = later.iter().flat_map(|case| &case.issues);
    let files: HashSet<_> = issues.map(|issue| issue.file_path.as_str()).collect();
    case.issues.iter().chain(&case.candidates).any(|issue| {
        let fixed = issue.fixed_by.as_ref().map(|fix| &fix.commit);
        let mut commits =
            fixed.into_iter().chain(issue.grounds.later_change.as_ref().map(|it| &it.commit));
        commits.any(|commit| {
            files.contains(issue.file_path.as_str())
                || later.iter().any(|it| it.merged_sha == *commit)
        })
    })
}

/// Sources that are one repository under two names, or forks with PRs in common, are one group.
fn by_repository<'a>(dataset: &Dataset, cases: &[&'a Case]) -> Result<Vec<Vec<&'a Case>>> {
    let (funnel, sources) = (dataset.funnel()?, &dataset.manifest.sources);
    let marks = Vec::from_iter(sources.iter().map(|source| marks(source, &funnel)));
    let mut group_of = Vec::from_iter(0..sources.len());
    for one in 0..sources.len() {
        for other in (0..one).filter(|&other| !marks[one].is_disjoint(&marks[other])) {
            let (from, to) = (group_of[one], group_of[other]);
            group_of.iter_mut().filter(|group| **group == from).for_each(|group| *group = to);
        }
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &case in cases {
        let at = sources.iter().position(|source| source.name == case.repo);
        groups.entry(at.map(|at| group_of[at])).or_default().push(case);
    }
    Ok(groups.into_values().collect())
}

/// What another source shares with this one only if they have a history in common.
fn marks<'a>(source: &'a SourceInfo, funnel: &'a [FunnelLine]) -> HashSet<&'a str> {
    let commits = funnel.iter().filter(|line| line.repo == source.name).map(|it| &it.merged_sha);
    let marks = commits.chain([&source.tip, &source.location]).chain(&source.upstream);
    // All zeros stand for a commit that a forge has no record of.
    marks
        .map(|mark| mark.trim_end_matches(".git"))
        .filter(|it| it.contains(|it| it != '0'))
        .collect()
}
