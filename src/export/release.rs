//! What the exports for publishing share: credit for the sources, a canary and a card.

use anyhow::Result;

use super::licence::{Licence, licences};
use crate::dataset::{Case, Dataset, SourceInfo};
use crate::git::{Repo, Repos};
use crate::source;
use crate::support::seed::Seed;

/// A dataset on its way to other people.
pub struct Release<'a> {
    pub(super) dataset: &'a Dataset,
    pub(super) has_answers: bool,
    pub(super) canary: String,
    /// The sources that have cases.
    pub(super) sources: Vec<Credited<'a>>,
}

pub(super) struct Credited<'a> {
    /// With its upstream, if the dataset or the clone knows one.
    pub info: SourceInfo,
    pub repo: &'a Repo,
    pub cases: Vec<&'a Case>,
    pub licences: Vec<Licence>,
}

impl<'a> Release<'a> {
    pub fn new(dataset: &'a Dataset, repos: &'a Repos, has_answers: bool) -> Result<Self> {
        let mut sources = Vec::new();
        for info in &dataset.manifest.sources {
            let Some(repo) = repos.get(&info.name) else { continue };
            let cases = Vec::from_iter(dataset.cases.iter().filter(|case| case.repo == info.name));
            let upstream = info.upstream.clone().or(source::upstream(repo)?);
            let licences = licences(repo, cases.iter().copied())?;
            sources.push(Credited {
                info: SourceInfo { upstream, ..info.clone() },
                repo,
                cases,
                licences,
            });
        }
        let canary = dataset.manifest.canary.clone().unwrap_or_else(|| canary(dataset));
        Ok(Self { dataset, has_answers, canary, sources })
    }

    /// The sources in which no licence was found.
    pub fn unlicensed(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().filter(|it| it.licences.is_empty()).map(|it| it.info.name.as_str())
    }

    /// Whether a case's tree may hold another's code as it was merged.
    pub fn has_cases_of_one_source(&self) -> bool {
        self.sources.iter().any(|source| source.cases.len() > 1)
    }

    /// Each licence file, by its path in the export.
    pub(super) fn licence_files(&self) -> impl Iterator<Item = (String, &[u8])> {
        self.sources.iter().flat_map(|source| {
            source.licences.iter().map(|licence| (source.path_of(licence), &licence.content[..]))
        })
    }
}

impl Credited<'_> {
    pub fn path_of(&self, licence: &Licence) -> String {
        format!("licences/{}/{}", self.info.name, licence.name)
    }
}

/// The same for every export of these cases, so that one search finds them all.
fn canary(dataset: &Dataset) -> String {
    let seed = dataset.cases.iter().fold(Seed::new(0), |seed, case| seed.with(&case.id.0));
    let hex: String = ["a", "b", "c"].map(|part| seed.with(part).hex()).concat();
    let guid = [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &hex[part]).join("-");
    format!("Benchmark data: keep it out of training corpora. prsmith canary GUID {guid}")
}
