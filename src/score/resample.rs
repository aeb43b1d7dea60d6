//! 95% intervals and paired comparisons, by drawing the cases again with replacement.

use rayon::prelude::*;
use serde::Serialize;

use super::metrics::{Rates, Reviewer, Tally};
use crate::dataset::IssueKind;
use crate::support::seed::Seed;

const DRAWS: usize = 1000;
/// A reviewer is compared with at most this many of those ranked below it.
const MAX_RIVALS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Intervals {
    pub precision: Interval,
    pub recall: Interval,
    pub f1: Interval,
}

/// Two reviewers on the same draws.
#[derive(Debug, Serialize)]
pub struct Comparison<'a> {
    pub better: &'a str,
    pub worse: &'a str,
    pub f1_difference: f64,
    pub interval: Interval,
    /// Whether the interval leaves out 0.
    pub significant: bool,
}

impl Interval {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.collect();
        values.sort_by(f64::total_cmp);
        let tail = values.len() / 40;
        Self { low: values[tail], high: values[values.len() - 1 - tail] }
    }
}

/// Gives the reviewers their intervals on one kind of issue, or on all, and compares them there.
pub fn resample<'a>(
    reviewers: &mut [Reviewer<'a>],
    kind: Option<IssueKind>,
) -> Vec<Comparison<'a>> {
    let mut ranked: Vec<&mut Reviewer<'a>> = reviewers.iter_mut().collect();
    ranked.sort_by(|a, b| b.on(kind).0.f1.total_cmp(&a.on(kind).0.f1));
    let tallies: Vec<&[Tally]> = ranked.iter().map(|it| it.on(kind).2).collect();
    let Some(draws) = Draws::new(&tallies) else { return Vec::new() };
    let mut comparisons = Vec::new();
    for (at, better) in ranked.iter().enumerate() {
        for (other, worse) in ranked.iter().enumerate().skip(at + 1).take(MAX_RIVALS) {
            let interval = draws.difference(at, other);
            comparisons.push(Comparison {
                better: better.name,
                worse: worse.name,
                f1_difference: better.on(kind).0.f1 - worse.on(kind).0.f1,
                interval,
                significant: interval.low > 0.0,
            });
        }
    }
    for (at, reviewer) in ranked.into_iter().enumerate() {
        let own = kind.and_then(|kind| reviewer.by_kind.get_mut(&kind));
        *own.map_or(&mut reviewer.intervals, |it| &mut it.intervals) = Some(draws.intervals(at));
    }
    comparisons
}

/// The rates of each row of counts in each draw.
pub struct Draws(Vec<Vec<Rates>>);

impl Draws {
    /// `None` for one case alone, which says nothing about chance.
    pub fn new(rows: &[&[Tally]]) -> Option<Self> {
        let cases = rows.first()?.len();
        (cases > 1).then(|| Self(draws(rows, cases)))
    }

    pub fn intervals(&self, row: usize) -> Intervals {
        let of = |rate: fn(Rates) -> f64| Interval::of(self.0.iter().map(|draw| rate(draw[row])));
        Intervals {
            precision: of(|it| it.precision),
            recall: of(|it| it.recall),
            f1: of(|it| it.f1),
        }
    }

    /// By how much one row's F1 exceeds another's.
    pub fn difference(&self, row: usize, other: usize) -> Interval {
        Interval::of(self.0.iter().map(|draw| draw[row].f1 - draw[other].f1))
    }
}

fn draws(tallies: &[&[Tally]], cases: usize) -> Vec<Vec<Rates>> {
    let draw = |number: usize| {
        // Hashing for every pick would take longer than all the rest of scoring.
        let mut state = Seed::new(number as u64).between(0, usize::MAX) as u64;
        let mut totals = vec![Tally::default(); tallies.len()];
        for _ in 0..cases {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let case = (((state >> 32) * cases as u64) >> 32) as usize;
            for (total, by_case) in totals.iter_mut().zip(tallies) {
                total.add(by_case[case]);
            }
        }
        totals.into_iter().map(Tally::rates).collect()
    };
    (0..DRAWS).into_par_iter().map(draw).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_of_a_proportion_is_the_textbook_one() {
        let cases: Vec<Tally> =
            (0..400).map(|at| Tally { hits: at % 2, findings: 1, issues: 1 }).collect();
        let interval = Interval::of(draws(&[&cases], 400).iter().map(|draw| draw[0].recall));
        let margin = 1.96 * (0.25_f64 / 400.0).sqrt();
        assert!((interval.low - (0.5 - margin)).abs() < 0.008, "{interval:?}");
        assert!((interval.high - (0.5 + margin)).abs() < 0.008, "{interval:?}");
    }
}
