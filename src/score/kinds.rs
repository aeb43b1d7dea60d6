//! A reviewer's figures on bugs alone, or on violations alone.

use serde::Serialize;

use super::floor::Standing;
use super::key::{Key, KeyIssue};
use super::metrics::{Rates, Split, Tally, ratio};
use super::resample::{Interval, Intervals};
use super::runs::is_by;
use super::verdict::{Outcome, Verdict};
use crate::dataset::IssueKind;

/// A finding about an issue of the other kind is left out. One about no issue counts against both.
#[derive(Debug, Serialize)]
pub struct KindScore<'a> {
    pub true_positives: usize,
    pub false_positives: usize,
    pub false_negatives: usize,
    #[serde(flatten)]
    pub rates: Rates,
    pub intervals: Option<Intervals>,
    #[serde(flatten)]
    pub fairness: Option<Fairness<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against_floor: Option<Standing>,
    #[serde(skip)]
    pub by_case: Vec<Tally>,
}

/// What the three rates leave unsaid.
#[derive(Debug, Serialize)]
pub struct Fairness<'a> {
    /// Findings outside the key that neither a model nor a person has judged.
    pub unjudged: usize,
    /// The share of findings that are right, if none of the unjudged is and if all are.
    pub precision_range: Option<Interval>,
    pub planted: Split,
    pub real: Split,
    /// Recall without the issues that are in the key only because this reviewer found them.
    pub without_own: Split,
    pub real_without_own: Split,
    /// The ids of the issues that it hit in none of its repeats.
    pub missed: Vec<&'a str>,
}

impl<'a> KindScore<'a> {
    pub fn new(by_case: Vec<Tally>) -> Self {
        let total = Tally::sum(&by_case);
        Self {
            true_positives: total.hits,
            false_positives: total.findings - total.hits,
            false_negatives: total.issues - total.hits,
            rates: total.rates(),
            intervals: None,
            fairness: None,
            against_floor: None,
            by_case,
        }
    }

    /// `verdicts` are those on the findings of the reviewer `name`.
    pub fn of(
        name: &str,
        kind: IssueKind,
        key: &'a Key<'_>,
        verdicts: &[&Verdict<'_>],
        repeats: usize,
    ) -> Self {
        let score = Self::new(Tally::by_case(key, Some(kind), verdicts, repeats));
        let mut hits = Vec::from_iter(key.cases.iter().map(|case| vec![0; case.issues.len()]));
        for verdict in verdicts.iter().filter(|it| it.outcome == Outcome::Hit) {
            verdict.issue_index.into_iter().for_each(|at| hits[verdict.case_index][at] += 1);
        }
        let issues = key.cases.iter().flat_map(|case| &case.issues).zip(hits.concat());
        let issues: Vec<(&KeyIssue, usize)> = issues.filter(|it| it.0.kind() == kind).collect();
        let recall = |counts: &dyn Fn(&KeyIssue) -> bool| {
            let counted = issues.iter().filter(|it| counts(it.0));
            Split::new(counted.clone().map(|it| it.1).sum(), counted.count() * repeats)
        };
        let is_own = |issue: &KeyIssue| matches!(&issue.found_by[..], [only] if is_by(name, only));

        let count = |outcome| verdicts.iter().filter(|it| it.outcome == outcome).count();
        let (right, unjudged) =
            (score.true_positives + count(Outcome::Valid), count(Outcome::Unmatched));
        let share = |part| ratio(part, score.true_positives + score.false_positives);
        let fairness = Fairness {
            unjudged,
            precision_range: (share(right).zip(share(right + unjudged)))
                .map(|(low, high)| Interval { low, high }),
            planted: recall(&|it| !it.is_real),
            real: recall(&|it| it.is_real),
            without_own: recall(&|it| !is_own(it)),
            real_without_own: recall(&|it| it.is_real && !is_own(it)),
            missed: issues.iter().filter(|it| it.1 == 0).map(|it| it.0.id.as_str()).collect(),
        };
        Self { fairness: Some(fairness), ..score }
    }
}
