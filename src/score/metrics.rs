//! Counts verdicts into each reviewer's rates.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use strum::VariantArray;

use super::key::{Facet, Key};
use super::kinds::KindScore;
use super::resample::Intervals;
use super::spending::Spending;
use super::verdict::{Outcome, Verdict};
use crate::dataset::IssueKind;
use crate::review::{Failure, Findings};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub hits: usize,
    pub findings: usize,
    pub issues: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Rates {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

pub fn ratio(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Tally {
    /// One reviewer's counts in each case, on one kind of issue or on both.
    pub fn by_case(
        key: &Key<'_>,
        kind: Option<IssueKind>,
        verdicts: &[&Verdict<'_>],
        repeats: usize,
    ) -> Vec<Self> {
        let issues =
            key.cases.iter().map(|it| it.issues.iter().filter(|it| it.is_of(kind)).count());
        let mut by_case: Vec<Self> =
            issues.map(|issues| Self { issues: issues * repeats, ..Self::default() }).collect();
        for verdict in verdicts.iter().filter(|verdict| verdict.bears_on(kind)) {
            let hits = usize::from(verdict.outcome == Outcome::Hit);
            by_case[verdict.case_index].add(Self { hits, findings: 1, issues: 0 });
        }
        by_case
    }

    pub fn sum(tallies: &[Self]) -> Self {
        let mut total = Self::default();
        tallies.iter().for_each(|tally| total.add(*tally));
        total
    }

    pub fn add(&mut self, other: Self) {
        self.hits += other.hits;
        self.findings += other.findings;
        self.issues += other.issues;
    }

    /// A rate of nothing is 0.
    pub fn rates(self) -> Rates {
        Rates {
            precision: ratio(self.hits, self.findings).unwrap_or_default(),
            recall: ratio(self.hits, self.issues).unwrap_or_default(),
            f1: ratio(2 * self.hits, self.findings + self.issues).unwrap_or_default(),
        }
    }
}

/// How many of one group's issues a reviewer hit.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Split {
    pub hits: usize,
    pub issues: usize,
    pub recall: f64,
}

impl Split {
    pub fn new(hits: usize, issues: usize) -> Self {
        Self { hits, issues, recall: ratio(hits, issues).unwrap_or_default() }
    }
}

/// One reviewer's results. Counts are summed over its repeats.
#[derive(Debug, Serialize)]
pub struct Reviewer<'a> {
    pub name: &'a str,
    pub true_positives: usize,
    pub false_positives: usize,
    pub false_negatives: usize,
    #[serde(flatten)]
    pub rates: Rates,
    pub intervals: Option<Intervals>,
    pub by_kind: BTreeMap<IssueKind, KindScore<'a>>,
    #[serde(rename = "macro")]
    pub macro_rates: Rates,
    pub findings: usize,
    pub duplicates: usize,
    pub valid: usize,
    pub noise: usize,
    pub unmatched: usize,
    pub usefulness: Option<f64>,
    pub signal_to_noise: Option<f64>,
    /// Findings for each clean case on which it did not fail.
    pub false_alarms: Option<f64>,
    pub repeats: usize,
    /// Cases on which it left no finding, failure or other record.
    pub cases_without_record: usize,
    pub failures: Vec<&'a Failure>,
    pub usage: Option<Spending>,
    pub splits: BTreeMap<Facet, BTreeMap<&'a str, Split>>,
    #[serde(skip)]
    pub by_case: Vec<Tally>,
}

impl<'a> Reviewer<'a> {
    /// `verdicts` are those on this reviewer's findings.
    pub fn new(
        name: &'a str,
        key: &'a Key<'_>,
        found: &'a Findings,
        verdicts: &[&Verdict<'_>],
    ) -> Self {
        let attempts = || found.attempts.iter().filter(|attempt| attempt.reviewer == name);
        let repeats = attempts().map(|it| it.repeat).collect::<BTreeSet<_>>().len().max(1);
        let recorded = attempts().map(|it| &it.case).collect::<BTreeSet<_>>().len();
        let failures: Vec<_> =
            found.failures.iter().filter(|it| it.attempt.reviewer == name).collect();

        let by_case = Tally::by_case(key, key.only, verdicts, repeats);
        let total = Tally::sum(&by_case);
        let kinds =
            IssueKind::VARIANTS.iter().filter(|it| key.only.is_none_or(|only| only == **it));
        let by_kind = kinds.map(|&kind| (kind, KindScore::of(name, kind, key, verdicts, repeats)));

        let count = |outcome| verdicts.iter().filter(|it| it.outcome == outcome).count();
        let (valid, noise, unmatched) =
            (count(Outcome::Valid), count(Outcome::Noise), count(Outcome::Unmatched));
        let signal = (unmatched == 0).then_some(total.hits + valid);
        Self {
            name,
            true_positives: total.hits,
            false_positives: total.findings - total.hits,
            false_negatives: total.issues - total.hits,
            rates: total.rates(),
            intervals: None,
            by_kind: by_kind.collect(),
            macro_rates: macro_rates(&by_case),
            findings: total.findings,
            duplicates: count(Outcome::Duplicate),
            valid,
            noise,
            unmatched,
            usefulness: signal.and_then(|signal| ratio(signal, total.findings)),
            signal_to_noise: signal.and_then(|signal| ratio(signal, noise)),
            false_alarms: false_alarms(key, &by_case, &failures, repeats),
            repeats,
            cases_without_record: key.cases.len() - recorded,
            failures,
            usage: None,
            splits: splits(key, verdicts, repeats),
            by_case,
        }
    }

    /// Its rates, intervals and counts on one kind of issue, or on all that count.
    pub fn on(&self, kind: Option<IssueKind>) -> (Rates, Option<Intervals>, &[Tally]) {
        match kind.and_then(|kind| self.by_kind.get(&kind)) {
            Some(own) => (own.rates, own.intervals, &own.by_case),
            None => (self.rates, self.intervals, &self.by_case),
        }
    }
}

/// Means over the cases for which each rate is defined.
fn macro_rates(by_case: &[Tally]) -> Rates {
    let mean = |rate: fn(&Tally) -> Option<f64>| {
        let (sum, count) = by_case
            .iter()
            .filter_map(rate)
            .fold((0.0, 0), |(sum, count), it| (sum + it, count + 1));
        sum / f64::from(count.max(1))
    };
    Rates {
        precision: mean(|it| ratio(it.hits, it.findings)),
        recall: mean(|it| ratio(it.hits, it.issues)),
        f1: mean(|it| ratio(2 * it.hits, it.findings + it.issues)),
    }
}

fn false_alarms(
    key: &Key<'_>,
    by_case: &[Tally],
    failures: &[&Failure],
    repeats: usize,
) -> Option<f64> {
    let clean = || key.cases.iter().zip(by_case).filter(|(case, _)| case.is_clean);
    let ids: BTreeSet<&String> = clean().map(|(case, _)| &case.id).collect();
    let failed = failures.iter().map(|it| &it.attempt).filter(|it| ids.contains(&it.case));
    let reviewed = ids.len() * repeats - failed.collect::<BTreeSet<_>>().len();
    ratio(clean().map(|(_, tally)| tally.findings).sum(), reviewed)
}

fn splits<'a>(
    key: &'a Key<'_>,
    verdicts: &[&Verdict<'_>],
    repeats: usize,
) -> BTreeMap<Facet, BTreeMap<&'a str, Split>> {
    let hits = verdicts.iter().filter(|verdict| verdict.outcome == Outcome::Hit);
    let hits =
        hits.filter_map(|it| Some((&key.cases[it.case_index].issues[it.issue_index?], 1, 0)));
    let all = key.issues().map(|issue| (issue, 0, repeats));
    let mut splits: BTreeMap<Facet, BTreeMap<&str, Split>> = BTreeMap::new();
    for (issue, hits, issues) in all.chain(hits) {
        for (facet, group) in &issue.facets {
            let split = splits.entry(*facet).or_default().entry(group).or_default();
            *split = Split::new(split.hits + hits, split.issues + issues);
        }
    }
    splits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macro_rates_skip_the_cases_where_they_mean_nothing() {
        let tally = |hits, findings, issues| Tally { hits, findings, issues };
        let rates = macro_rates(&[tally(1, 1, 1), tally(0, 0, 3), tally(0, 2, 0), tally(0, 0, 0)]);
        assert_eq!(rates, Rates { precision: 0.5, recall: 0.5, f1: 1.0 / 3.0 });
    }
}
