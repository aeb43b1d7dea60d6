//! The report's figures, worded and rounded.

use serde::Serialize;

use crate::review::fixer::PassRate;
use crate::score::metrics::{Reviewer, Split};
use crate::score::resample::{Interval, Intervals};
use crate::score::{Facet, Score};
use crate::support::wording::counted;

const NOT_GIVEN: &str = "-";

#[derive(Serialize)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub note: Option<&'static str>,
}

impl Table {
    fn new(title: &str, header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Self {
        let header = header.iter().map(|it| (*it).to_owned()).collect();
        Self { title: title.to_owned(), header, rows: rows.collect(), note: None }
    }
}

pub fn percent(rate: f64) -> String {
    format!("{:.1}%", rate * 100.0)
}

pub fn range(interval: Interval) -> String {
    format!("{:.0}–{:.0}", interval.low * 100.0, interval.high * 100.0)
}

pub fn summary(score: &Score<'_>) -> String {
    format!(
        "{} ({} clean) with {}, judged {}",
        counted(score.cases, "case"),
        score.clean_cases,
        counted(score.issues, "issue"),
        score.judge_model.map_or("offline".to_owned(), |model| format!("by {model}")),
    )
}

pub fn leaderboard(score: &Score<'_>) -> Table {
    let rows = score.reviewers.iter().map(|it| {
        let rate = |rate, of: fn(Intervals) -> Interval| match it.intervals.map(of) {
            Some(interval) => format!("{} ({})", percent(rate), range(interval)),
            None => percent(rate),
        };
        vec![
            it.name.to_owned(),
            rate(it.rates.f1, |it| it.f1),
            rate(it.rates.precision, |it| it.precision),
            rate(it.rates.recall, |it| it.recall),
            percent(it.macro_rates.f1),
        ]
    });
    let note =
        (score.cases > 1).then_some("In brackets: 95% intervals, from resampling the cases.");
    Table {
        note,
        ..Table::new("Leaderboard", &["Reviewer", "F1", "Precision", "Recall", "Macro F1"], rows)
    }
}

/// What became of the findings. A column that would say nothing about anyone is left out.
pub fn findings(score: &Score<'_>) -> Table {
    type Cell = fn(&Reviewer<'_>) -> Option<String>;
    let (mut header, mut columns) = (vec!["Reviewer"], Vec::<Cell>::new());
    let mut add = |name, is_shown: fn(&Reviewer<'_>) -> bool, cell: Cell| {
        if score.reviewers.iter().any(is_shown) {
            header.push(name);
            columns.push(cell);
        }
    };
    let is_judged = |it: &Reviewer<'_>| it.valid + it.noise > 0;
    add("Repeats", |it| it.repeats > 1, |it| Some(it.repeats.to_string()));
    add("Findings", |_| true, |it| Some(it.findings.to_string()));
    add("Hits", |_| true, |it| Some(it.true_positives.to_string()));
    add("Duplicates", |it| it.duplicates > 0, |it| Some(it.duplicates.to_string()));
    add("Valid", is_judged, |it| Some(it.valid.to_string()));
    add("Noise", is_judged, |it| Some(it.noise.to_string()));
    add("Unmatched", |it| it.unmatched > 0, |it| Some(it.unmatched.to_string()));
    add("Useful", is_judged, |it| it.usefulness.map(percent));
    add("Signal/noise", is_judged, |it| it.signal_to_noise.map(|it| format!("{it:.2}")));
    add(
        "False alarms",
        |it| it.false_alarms.is_some(),
        |it| it.false_alarms.map(|it| format!("{it:.2}")),
    );
    add("Failed", |it| !it.failures.is_empty(), |it| Some(it.failures.len().to_string()));
    add(
        "No record",
        |it| it.cases_without_record > 0,
        |it| Some(it.cases_without_record.to_string()),
    );
    let rows = score.reviewers.iter().map(|it| {
        let cells = columns.iter().map(|cell| cell(it).unwrap_or(NOT_GIVEN.to_owned()));
        [it.name.to_owned()].into_iter().chain(cells).collect()
    });
    let note = score.reviewers.iter().any(|it| it.unmatched > 0).then_some(
        "Unmatched findings may still be right: --judge-model or `annotate` sorts them into valid and noise.",
    );
    Table { note, ..Table::new("Findings", &header, rows) }
}

fn pass_rates(score: &Score<'_>) -> Option<Table> {
    let report = score.pass_rate.as_ref()?;
    let cell = |it: &PassRate| {
        it.rate.map_or(NOT_GIVEN.to_owned(), |rate| {
            format!("{} ({}/{})", percent(rate), it.passed, it.oracles)
        })
    };
    let own =
        score.reviewers.iter().filter_map(|it| Some((it.name, report.reviewers.get(it.name)?)));
    let union = (score.reviewers.len() > 1).then_some(("any of them", &report.union));
    let rows = own.chain(union).map(|(name, it)| {
        vec![name.to_owned(), cell(&it.all), cell(&it.behavioural), cell(&it.structural)]
    });
    let note =
        (report.not_run > 0).then_some("The behavioural oracles were not run: they need --test.");
    let header = ["Reviewer", "All oracles", "Behavioural", "Structural"];
    Some(Table { note, ..Table::new("Pass rate after the fixer", &header, rows) })
}

/// Each reviewer against the next.
pub fn comparisons(score: &Score<'_>) -> Option<Table> {
    let firsts = score.comparisons.chunk_by(|a, b| a.better == b.better).map(|rivals| &rivals[0]);
    let rows = firsts.map(|it| {
        vec![
            format!("{} over {}", it.better, it.worse),
            format!("{:+.1}", it.f1_difference * 100.0),
            format!("{:+.1} to {:+.1}", it.interval.low * 100.0, it.interval.high * 100.0),
            if it.significant { "yes" } else { "no" }.to_owned(),
        ]
    });
    let header = ["Pair", "F1 points", "95% interval", "Beyond chance"];
    Some(Table::new("Paired comparisons", &header, rows)).filter(|table| !table.rows.is_empty())
}

/// Each group of a facet, with every reviewer's share of it.
pub fn groups<'s>(score: &'s Score<'_>, facet: Facet) -> Vec<(&'s str, usize, Vec<Split>)> {
    let Some(first) = score.reviewers.first() else { return Vec::new() };
    let groups = first.splits.get(&facet).into_iter().flatten().map(|(group, split)| {
        let splits = score.reviewers.iter().map(|it| it.splits[&facet][group]);
        (*group, split.issues / first.repeats, splits.collect())
    });
    groups.collect()
}

/// Whether splitting by it shows more than the leaderboard and the split by kind do.
pub fn is_informative(score: &Score<'_>, facet: Facet) -> bool {
    let groups = groups(score, facet);
    match facet {
        Facet::Origin => ["real", "planted"]
            .iter()
            .all(|origin| groups.iter().any(|it| it.0.starts_with(origin))),
        _ => groups.len() > 1,
    }
}

pub fn split(score: &Score<'_>, facet: Facet) -> Option<Table> {
    let mut header = vec!["Group", "Issues"];
    header.extend(score.reviewers.iter().map(|it| it.name));
    let rows = groups(score, facet).into_iter().map(|(group, issues, splits)| {
        let recalls = splits.into_iter().map(|split| percent(split.recall));
        [group.to_owned(), issues.to_string()].into_iter().chain(recalls).collect()
    });
    Some(Table::new(&split_title(facet), &header, rows)).filter(|table| !table.rows.is_empty())
}

pub fn split_title(facet: Facet) -> String {
    match facet {
        Facet::Linter => "Recall by whether the repository's linter enforces the rule".to_owned(),
        _ => format!("Recall by {facet}"),
    }
}

/// The tables that follow the leaderboard in every report.
pub fn details(score: &Score<'_>) -> Vec<Table> {
    [Some(findings(score)), pass_rates(score), comparisons(score)].into_iter().flatten().collect()
}

/// Every table. Without `facets`, the splits are the main ones that show something.
pub fn all(score: &Score<'_>, facets: &[Facet]) -> Vec<Table> {
    let main = [Facet::Kind, Facet::Origin, Facet::Family, Facet::Tier, Facet::Linter];
    let main = main.into_iter().filter(|it| facets.is_empty() && is_informative(score, *it));
    let splits = main.chain(facets.iter().copied()).filter_map(|facet| split(score, facet));
    [leaderboard(score)].into_iter().chain(details(score)).chain(splits).collect()
}
