//! What a reviewer that understands nothing scores, and who is above it.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::kinds::KindScore;
use super::matching::{Overrides, Settings};
use super::metrics::Tally;
use super::resample::Draws;
use super::{Key, Score, judge_all};
use crate::dataset::{IssueKind, vocabulary};
use crate::review::{Finding, Patterns};

/// It comments on most added lines, so on a larger dataset it reviews this many, evenly spaced.
const MAX_CASES: usize = 300;

vocabulary! {
    /// A reviewer's F1 against the floor's, on the same cases.
    Standing { Above, WithinChance, NotAbove }
}

#[derive(Debug, Serialize)]
pub struct Floor<'a> {
    pub name: &'static str,
    pub cases: usize,
    /// Its guesses on the bugs and its linter on the violations, so neither drags the other down.
    pub by_kind: BTreeMap<IssueKind, KindScore<'a>>,
}

impl Score<'_> {
    /// Adds the floor, if the key has diffs.
    pub fn add_floor(&mut self, key: &Key<'_>, settings: Settings) -> Result<()> {
        let Some(dataset) = key.dataset else { return Ok(()) };
        let (name, patterns) = ("patterns", Patterns::new(dataset)?);
        let step = key.cases.len().div_ceil(MAX_CASES).max(1);
        let sampled = |by_case: &[Tally]| Vec::from_iter(by_case.iter().step_by(step).copied());
        let review = |(at, case)| match at % step {
            0 => Ok(patterns.findings(case, &key.diff(at)?, name)),
            _ => Ok(Default::default()),
        };
        let said: Vec<[Vec<Finding>; 2]> =
            dataset.cases.par_iter().enumerate().map(review).collect::<Result<_>>()?;
        let mut by_kind = BTreeMap::new();
        for &kind in &self.kinds {
            let half = usize::from(kind == IssueKind::Violation);
            let by_case = Vec::from_iter(said.iter().map(|it| Vec::from_iter(&it[half])));
            let verdicts = judge_all(key, &by_case, settings, &Overrides::new())?;
            let by_case = Tally::by_case(key, Some(kind), &Vec::from_iter(&verdicts), 1);
            let mut floor = KindScore::new(sampled(&by_case));

            let mut rows = vec![floor.by_case.clone()];
            rows.extend(self.reviewers.iter().map(|it| sampled(&it.by_kind[&kind].by_case)));
            let draws = Draws::new(&Vec::from_iter(rows.iter().map(Vec::as_slice)));
            floor.intervals = draws.as_ref().map(|draws| draws.intervals(0));
            for (reviewer, row) in self.reviewers.iter_mut().zip(1..) {
                let standing = match &draws {
                    _ if Tally::sum(&rows[row]).rates().f1 <= floor.rates.f1 => Standing::NotAbove,
                    Some(draws) if draws.difference(row, 0).low <= 0.0 => Standing::WithinChance,
                    _ => Standing::Above,
                };
                reviewer.by_kind.entry(kind).and_modify(|it| it.against_floor = Some(standing));
            }
            by_kind.insert(kind, floor);
        }
        self.floor = Some(Floor { name, cases: key.cases.len().div_ceil(step), by_kind });
        Ok(())
    }
}
