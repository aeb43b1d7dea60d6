//! Pairs a case's findings with its issues, one to one.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use pathfinding::prelude::{Matrix, kuhn_munkres};

use super::code::VisibleCode;
use super::guesses::Guesses;
use super::key::{Key, KeyCase, KeyIssue};
use super::offline::{Comment, ENOUGH, Expected, Reading};
use super::queue::{FindingKey, Ruling};
use super::verdict::{Judge, Outcome, Verdict};
use crate::dataset::{Role, diff_lines};
use crate::edit::LineSpan;
use crate::review::Finding;

/// Between these strengths, a person should have a look.
const DOUBTFUL: std::ops::Range<f64> = 0.7..1.15;
/// By text alone, a comment describes only the issues that fit it nearly as well as its best.
const NEARLY_AS_WELL: f64 = 0.8;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// How many lines from an issue a finding may be.
    pub tolerance: u32,
    /// By how many lines a finding may be longer than the issue and still be located.
    pub max_span: u32,
    pub min_likeness: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { tolerance: 3, max_span: 30, min_likeness: 0.24 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Elsewhere,
    /// It covers the issue, among too many other lines.
    TooWide,
    /// The issue has no lines, so any place will do.
    Anywhere,
    Near,
    On,
}

impl Settings {
    pub fn place(&self, finding: &Finding, issue: &KeyIssue) -> Place {
        if issue.lines.is_none() {
            return Place::Anywhere;
        }
        let Some((start, end)) = finding.start_line.zip(finding.end_line) else {
            return Place::Elsewhere;
        };
        let said = LineSpan::new(start, end);
        let in_file = issue.places().filter(|(file, _)| Some(*file) == finding.file.as_deref());
        let places = in_file.map(|(_, lines)| {
            if !lines.widened(self.tolerance).overlaps(said) {
                Place::Elsewhere
            } else if (end - start).saturating_sub(lines.end - lines.start) > self.max_span {
                Place::TooWide
            } else if lines.overlaps(said) {
                Place::On
            } else {
                Place::Near
            }
        });
        places.max().unwrap_or(Place::Elsewhere)
    }
}

/// A ruling that overrides the offline judge.
#[derive(Clone, Debug)]
pub struct Override {
    pub ruling: Ruling,
    pub judge: Judge,
    pub reason: String,
}

pub type Overrides = HashMap<FindingKey, Override>;

/// A finding's claim to an issue.
struct Claim {
    issue: usize,
    strength: f64,
    reason: String,
}

struct Matcher<'a, 'd> {
    case: &'a KeyCase,
    case_index: usize,
    settings: Settings,
    overrides: &'d Overrides,
    guesses: &'d Guesses<'a>,
    diff: &'d str,
    shown: OnceCell<VisibleCode<'d>>,
    expected: Vec<OnceCell<Expected<'a>>>,
}

/// The verdicts on one case's findings, which come sorted by reviewer and repeat.
pub fn judge<'a>(
    key: &'a Key<'_>,
    case_index: usize,
    findings: &[&'a Finding],
    settings: Settings,
    overrides: &Overrides,
    guesses: &Guesses<'a>,
) -> Result<Vec<Verdict<'a>>> {
    let (case, diff) = (&key.cases[case_index], key.diff(case_index)?);
    let expected = case.issues.iter().map(|_| OnceCell::new()).collect();
    let matcher = Matcher {
        case,
        case_index,
        settings,
        overrides,
        guesses,
        diff: &diff,
        shown: OnceCell::new(),
        expected,
    };
    let attempts = findings.chunk_by(|a, b| a.reviewer == b.reviewer && a.repeat == b.repeat);
    Ok(attempts.flat_map(|attempt| matcher.attempt(attempt)).collect())
}

impl<'a: 'd, 'd> Matcher<'a, 'd> {
    fn attempt(&self, findings: &[&'a Finding]) -> Vec<Verdict<'a>> {
        let (mut verdicts, claims): (Vec<_>, Vec<_>) =
            findings.iter().map(|it| self.weigh(it)).unzip();
        let assigned = assign(&claims, self.case.issues.len());
        for ((verdict, claims), assigned) in verdicts.iter_mut().zip(claims).zip(assigned) {
            let rank = |claim: &Claim| (Some(claim.issue) == assigned, claim.strength.to_bits());
            let Some(claim) = claims.into_iter().max_by_key(rank) else { continue };
            let id = self.case.issues[claim.issue].id.as_str();
            (verdict.issue_index, verdict.issue_id) = (Some(claim.issue), Some(id));
            verdict.issue_kind = Some(self.case.issues[claim.issue].kind());
            (verdict.outcome, verdict.reason) = match assigned {
                Some(_) => (Outcome::Hit, claim.reason),
                None => (
                    Outcome::Duplicate,
                    format!("another finding hits the issue; {}", claim.reason),
                ),
            };
            verdict.doubt = DOUBTFUL.contains(&claim.strength).then_some(id);
        }
        verdicts
    }

    /// The finding's claims, and its verdict should it have none.
    fn weigh(&self, finding: &'a Finding) -> (Verdict<'a>, Vec<Claim>) {
        let mut verdict = Verdict {
            finding,
            key: FindingKey::of(finding),
            outcome: Outcome::Unmatched,
            issue_index: None,
            issue_id: None,
            issue_kind: None,
            judge: Judge::Offline,
            reason: String::new(),
            doubt: None,
            case_index: self.case_index,
        };
        let ruled = self.overridden(&mut verdict);
        // A model sees one comment at a time, so it cannot tell a guess either.
        let is_settled = ruled.is_some() && verdict.judge != Judge::Model;
        let mut claims = ruled.unwrap_or_else(|| self.offline(&mut verdict));
        if let Some(others) = self.guesses.get(finding).filter(|_| !is_settled) {
            let is_on_bug = |claim: &mut Claim| !self.case.issues[claim.issue].is_violation;
            if claims.extract_if(.., is_on_bug).count() > 0 {
                (verdict.judge, verdict.doubt) = (Judge::Offline, None);
                verdict.reason = format!(
                    "it is a guess: the reviewer says the same of {others} places with no bug"
                );
            }
        }
        (verdict, claims)
    }

    fn overridden(&self, verdict: &mut Verdict<'a>) -> Option<Vec<Claim>> {
        let Override { ruling, judge, reason } = self.overrides.get(&verdict.key)?;
        let mut claims = Vec::new();
        match ruling {
            Ruling::Valid => verdict.outcome = Outcome::Valid,
            Ruling::Noise => verdict.outcome = Outcome::Noise,
            // The issue may have been dropped from the key since the ruling.
            Ruling::Hit { issue } => claims.push(Claim {
                issue: self.case.issues.iter().position(|it| it.id == *issue)?,
                strength: if *judge == Judge::Person { 200.0 } else { 100.0 },
                reason: reason.clone(),
            }),
        }
        (verdict.judge, verdict.reason) = (*judge, reason.clone());
        Some(claims)
    }

    fn offline(&self, verdict: &mut Verdict<'a>) -> Vec<Claim> {
        let (finding, issues) = (verdict.finding, &self.case.issues);
        let comment = OnceCell::new();
        let read = |at: usize, place: Place| {
            let comment = comment.get_or_init(|| Comment::new(&finding.message, self.shown()));
            let expected = self.expected[at].get_or_init(|| Expected::new(&issues[at]));
            match place {
                Place::Anywhere => expected.by_text(comment, self.settings.min_likeness),
                _ => expected.by_points(
                    comment,
                    self.shown(),
                    place == Place::On,
                    self.settings.min_likeness,
                ),
            }
        };
        let mut readings: Vec<(usize, Place, Reading)> = Vec::new();
        for (at, issue) in issues.iter().enumerate() {
            let place = self.settings.place(finding, issue);
            // A comment that has no lines, or too many, cannot hit, but a person may think otherwise.
            let is_unplaced = finding.start_line.is_none()
                && (finding.file.is_none() || finding.file == issue.file);
            if place > Place::Elsewhere || is_unplaced {
                readings.push((at, place, read(at, place)));
            }
        }
        let Some((at, place, best)) = readings.iter().max_by_key(|it| it.2.strength.to_bits())
        else {
            let reason = if issues.is_empty() {
                "the case has no issues"
            } else {
                "no issue is at this place"
            };
            verdict.reason = reason.to_owned();
            return Vec::new();
        };
        let id = issues[*at].id.as_str();
        verdict.doubt = (best.strength >= DOUBTFUL.start).then_some(id);
        verdict.reason = self.shortfall(id, *place, best);
        let by_text = readings.iter().filter(|it| it.1 == Place::Anywhere).map(|it| it.2.strength);
        let needed_by_text = (by_text.fold(0.0, f64::max) * NEARLY_AS_WELL).max(ENOUGH);
        readings.retain(|(_, place, reading)| match place {
            Place::Elsewhere | Place::TooWide => false,
            Place::Anywhere => reading.strength >= needed_by_text,
            Place::Near | Place::On => reading.strength >= ENOUGH,
        });
        let claim = |(issue, _, it): (usize, Place, Reading)| Claim {
            issue,
            strength: it.strength,
            reason: it.grounds.join("; "),
        };
        readings.into_iter().map(claim).collect()
    }

    fn shortfall(&self, id: &str, place: Place, reading: &Reading) -> String {
        let grounds = reading.grounds.join("; ");
        match place {
            Place::TooWide => {
                format!("its range is over {} lines wider than issue {id}", self.settings.max_span)
            }
            Place::Elsewhere if reading.strength >= ENOUGH => {
                format!("it describes issue {id}, but names no line")
            }
            Place::Elsewhere => "it names no line".to_owned(),
            Place::Anywhere if grounds.is_empty() => "it says nothing specific".to_owned(),
            Place::Anywhere => format!("it is too little like any issue; for {id}, {grounds}"),
            _ if grounds.is_empty() => {
                format!("it is at issue {id}, but does not say what is wrong there")
            }
            _ => format!("it is at issue {id}, but says too little of it: {grounds}"),
        }
    }

    /// Both sides of the diff in the files that have issues, and the issues' own lines.
    fn shown(&self) -> &VisibleCode<'d> {
        self.shown.get_or_init(|| {
            let issues = &self.case.issues;
            let files: BTreeSet<&str> = issues
                .iter()
                .flat_map(|it| it.places().map(|at| at.0).chain(it.file.as_deref()))
                .collect();
            let lines = diff_lines(self.diff)
                .into_iter()
                .filter(|line| line.role != Role::Header && files.contains(&*line.path));
            let lines = lines.filter_map(|line| line.text.get(1..));
            VisibleCode::new(lines.chain(issues.iter().flat_map(|issue| issue.snippet.lines())))
        })
    }
}

/// Each finding's issue in an assignment with the most hits, and among those the strongest.
fn assign(claims: &[Vec<Claim>], issues: usize) -> Vec<Option<usize>> {
    const HIT: i64 = 1 << 40;
    let mut assigned = vec![None; claims.len()];
    let claimants: Vec<usize> = (0..claims.len()).filter(|&at| !claims[at].is_empty()).collect();
    if claimants.is_empty() {
        return assigned;
    }
    // The algorithm wants at least as many columns as rows.
    let mut weights = Matrix::new(issues, claimants.len().max(issues), 0);
    for (column, &finding) in claimants.iter().enumerate() {
        for claim in &claims[finding] {
            weights[(claim.issue, column)] = HIT + (claim.strength.min(1000.0) * 1000.0) as i64;
        }
    }
    for (issue, column) in kuhn_munkres(&weights).1.into_iter().enumerate() {
        if weights[(issue, column)] > 0 {
            assigned[claimants[column]] = Some(issue);
        }
    }
    assigned
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strong_claim_gives_way_if_that_makes_two_hits() {
        let claim = |issue, strength| Claim { issue, strength, reason: String::new() };
        let claims =
            [vec![claim(0, 3.0), claim(1, 1.0)], vec![], vec![claim(0, 1.0)], vec![claim(0, 2.0)]];
        assert_eq!(assign(&claims, 3), [Some(1), None, None, Some(0)]);
    }
}
