//! Adds to the key the findings that lie outside it and are shown to be real.
//!
//! Later history or a failing test admits a finding. A model's opinion and reviewers' agreement only
//! order the rest for people, unless the user chooses to trust the model. No diff changes.

mod answer;
mod case;
mod group;
mod history;
mod place;
mod reading;
mod terms;

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;

use self::case::CasePool;
use self::terms::Rarity;
use crate::analysis::SummaryCache;
use crate::dataset::{Case, Dataset, Draft, Grade, Manifest, Staging};
use crate::git::{Repo, Repos};
use crate::llm::Model;
use crate::review::Findings;
use crate::score::queue::Rulings;
use crate::score::{self, Judges, Key};
use crate::select::History;
use crate::support::terminal;
use crate::verify;

pub struct Settings<'a> {
    pub model: Option<&'a Model>,
    /// How to run the model's tests. Without it, the model only judges.
    pub tests: Option<verify::Settings>,
    /// Admit what the model holds to be real, with no other evidence.
    pub trusts_model: bool,
    pub people: Rulings,
}

/// What became of the findings that the key did not have.
#[derive(Default)]
pub struct Summary {
    pub findings: usize,
    /// Those that have no lines in the diff, so that they could not be an issue.
    pub unplaced: usize,
    /// Groups, by the grade that they got.
    pub groups: BTreeMap<Grade, usize>,
    /// Groups that turned out to be an issue of the key.
    pub known: usize,
    pub no_longer_clean: usize,
    /// For each group on which the model gave nothing of use, why.
    pub failed_trials: Vec<String>,
    pub warnings: Vec<String>,
}

impl Summary {
    fn add(&mut self, other: Self) {
        self.findings += other.findings;
        self.unplaced += other.unplaced;
        self.known += other.known;
        self.no_longer_clean += other.no_longer_clean;
        self.failed_trials.extend(other.failed_trials);
        self.warnings.extend(other.warnings);
        for (grade, count) in other.groups {
            *self.groups.entry(grade).or_default() += count;
        }
    }
}

/// A repository with its history up to now, which may be later than the dataset.
struct Source<'a> {
    repo: &'a Repo,
    history: History,
    rarity: Rarity,
    summaries: SummaryCache,
}

/// Writes `dataset` with the larger key. `repos` has the source of each case with findings.
pub fn run(
    dataset: &Dataset,
    found: &Findings,
    repos: &Repos,
    settings: &Settings<'_>,
    staging: Staging,
) -> Result<Summary> {
    let key = Key::of(dataset)?;
    let judges = Judges { people: settings.people.clone(), ..Judges::default() };
    let score = score::score(&key, found, &judges)?;
    let mut summary = Summary { warnings: found.problems.clone(), ..Summary::default() };
    let mut sources = BTreeMap::new();
    for (name, repo) in repos {
        let history = History::read(repo, repo.tip()?)?;
        // A bundle holds the cases' trees, and no history.
        if history.steps().len() < 2 || repo.is_shallow()? {
            summary.warnings.push(format!(
                "{name} may lack the later history that confirms findings; give a full clone with --source"
            ));
        }
        let (rarity, summaries) = (Rarity::of(repo, &history)?, SummaryCache::default());
        sources.insert(name, Source { repo, history, rarity, summaries });
    }

    let bar = terminal::progress("Looking for evidence", dataset.cases.len());
    let pool = |(index, case): (usize, &Case)| {
        let verdicts = Vec::from_iter(score.verdicts.iter().filter(|it| it.case_index == index));
        let source = sources.get(&case.repo).filter(|_| !verdicts.is_empty());
        let pooled = source.map(|source| CasePool::run(dataset, case, &verdicts, source, settings));
        bar.inc(1);
        // One case's trouble must not cost the user the rest.
        pooled.unwrap_or_else(|| Ok((case.clone(), Summary::default()))).unwrap_or_else(|error| {
            let warnings = vec![format!("left case {} as it was: {error:#}", case.id)];
            (case.clone(), Summary { warnings, ..Summary::default() })
        })
    };
    let pooled: Vec<_> = dataset.cases.par_iter().enumerate().map(pool).collect();

    let mut draft =
        Draft::new(staging, Manifest { sources: Vec::new(), ..dataset.manifest.clone() });
    draft.copy_annotations([dataset], None)?;
    draft.funnel = dataset.funnel()?;
    for source in &dataset.manifest.sources {
        draft.copy_source(dataset, source, &source.name)?;
    }
    for (case, own) in pooled {
        let diff = dataset.diff(&case)?;
        draft.add_case(case, &diff)?;
        summary.add(own);
    }
    draft.finish()?;
    Ok(summary)
}
