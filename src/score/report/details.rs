//! The tables that follow the leaderboard in every report.

use super::leaders;
use super::tables::{NOT_GIVEN, Table, noun, percent, range};
use crate::dataset::IssueKind;
use crate::review::fixer::PassRate;
use crate::score::Score;
use crate::score::kinds::Fairness;
use crate::score::metrics::{Reviewer, Split};
use crate::score::spending::Spending;

pub fn all(score: &Score<'_>) -> Vec<Table> {
    let tables = [
        comparisons(score),
        real_bugs(score),
        Some(findings(score)),
        spending(score),
        pass_rates(score),
        leaders::overall(score),
    ];
    tables.into_iter().flatten().collect()
}

/// A table with a row for each reviewer. A column that says nothing about anyone is left out.
struct Columns<'s> {
    reviewers: Vec<&'s Reviewer<'s>>,
    table: Table,
}

impl<'s> Columns<'s> {
    fn new(title: &str, score: &'s Score<'s>) -> Self {
        let reviewers = score.ranked();
        let names = reviewers.iter().map(|it| vec![it.name.to_owned()]);
        Self { table: Table::new(title, &["Reviewer"], names), reviewers }
    }

    fn add(&mut self, name: &str, cell: impl Fn(&'s Reviewer<'s>) -> Option<String>) {
        let cells = Vec::from_iter(self.reviewers.iter().map(|it| cell(it)));
        if cells.iter().any(Option::is_some) {
            self.table.header.push(name.to_owned());
            for (row, cell) in self.table.rows.iter_mut().zip(cells) {
                row.push(cell.unwrap_or_else(|| NOT_GIVEN.to_owned()));
            }
        }
    }

    /// Shown if anyone's is above 0.
    fn count(&mut self, name: &str, count: impl Fn(&Reviewer<'_>) -> usize) {
        let is_shown = self.reviewers.iter().any(|it| count(it) > 0);
        self.add(name, |it| is_shown.then(|| count(it).to_string()));
    }

    fn has(&self, name: &str) -> bool {
        self.table.header.iter().any(|it| it == name)
    }

    /// With the notes whose columns are shown.
    fn finish(mut self, notes: &[(&str, &str)]) -> Table {
        let notes = notes.iter().filter(|(column, _)| self.has(column));
        self.table.notes = notes.map(|(column, note)| format!("{column}: {note}")).collect();
        self.table
    }
}

fn fairness<'s>(reviewer: &'s Reviewer<'s>, kind: Option<IssueKind>) -> Option<&'s Fairness<'s>> {
    reviewer.by_kind.get(&kind?)?.fairness.as_ref()
}

fn findings(score: &Score<'_>) -> Table {
    let mut columns = Columns::new("Findings", score);
    let is_judged = score.reviewers.iter().any(|it| it.valid + it.noise > 0);
    let is_open = score.reviewers.iter().any(|it| it.unmatched + it.valid > 0);
    let is_repeated = score.reviewers.iter().any(|it| it.repeats > 1);
    columns.add("Repeats", |it| is_repeated.then(|| it.repeats.to_string()));
    columns.add("Findings", |it| Some(it.findings.to_string()));
    columns.add("Hits", |it| Some(it.true_positives.to_string()));
    columns.count("Duplicates", |it| it.duplicates);
    columns.count("Valid", |it| it.valid);
    columns.count("Noise", |it| it.noise);
    columns.count("Unmatched", |it| it.unmatched);
    let may_be = if score.lead() == Some(IssueKind::Bug) { "Bug precision" } else { "Precision" };
    columns.add(may_be, |it| {
        let bounds = fairness(it, score.lead())?.precision_range.filter(|_| is_open)?;
        let is_exact = bounds.low == bounds.high;
        Some(if is_exact { percent(bounds.low) } else { format!("{}%", range(bounds)) })
    });
    columns.add("Useful", |it| it.usefulness.filter(|_| is_judged).map(percent));
    columns.add("Signal/noise", |it| it.signal_to_noise.map(|it| format!("{it:.2}")));
    columns.add("False alarms", |it| it.false_alarms.map(|it| format!("{it:.2}")));
    columns.count("Failed", |it| it.failures.len());
    columns.count("No record", |it| it.cases_without_record);
    columns.finish(&[
        ("Valid", "judged right, but not in the key, so it earns nothing until it is added."),
        (
            "Unmatched",
            "not in the key and not judged. `pool`, `annotate` or `--judge-model` can tell.",
        ),
        (may_be, "the share that is right, if no unmatched finding is and if all are."),
        ("False alarms", "findings for each clean case."),
        ("No record", "cases that its files never mention, counted as reviewed with no findings."),
    ])
}

fn real_bugs(score: &Score<'_>) -> Option<Table> {
    let bugs = Some(IssueKind::Bug);
    let all = || score.reviewers.iter().filter_map(|it| fairness(it, bugs));
    let is_pooled = all().any(|it| it.real_without_own.issues < it.real.issues);
    let mut columns = Columns::new("Recall on planted and real bugs", score);
    let mut add = |name, is_shown: bool, of: fn(&Fairness<'_>) -> Split| {
        columns.add(name, |it| {
            let split = Some(of(fairness(it, bugs)?)).filter(|it| is_shown && it.issues > 0)?;
            Some(format!("{} ({}/{})", percent(split.recall), split.hits, split.issues))
        });
    };
    add("Planted", true, |it| it.planted);
    add("Real", true, |it| it.real);
    add("Real, less its own", is_pooled, |it| it.real_without_own);
    add("All, less its own", is_pooled, |it| it.without_own);
    let why = "without the bugs that are in the key only because it found them.";
    columns.has("Real").then(|| columns.finish(&[("All, less its own", why)]))
}

fn spending(score: &Score<'_>) -> Option<Table> {
    let mut columns = Columns::new("Time and cost", score);
    let mut add = |name, cell: fn(&Spending) -> Option<String>| {
        columns.add(name, |it| cell(it.usage.as_ref()?));
    };
    add("Median time", |it| Some(duration(it.median_seconds)));
    add("Total time", |it| Some(duration(it.seconds)));
    add("Tokens in", |it| it.input_tokens.map(|it| it.to_string()));
    add("Tokens out", |it| it.output_tokens.map(|it| it.to_string()));
    add("Cost", |it| {
        let is_partial = it.reviews_with_cost < it.reviews;
        Some(format!("{}${:.2}", if is_partial { "at least " } else { "" }, it.cost_usd?))
    });
    add("A review", |it| Some(format!("${:.3}", it.cost_usd? / it.reviews_with_cost as f64)));
    columns.add("A bug found", |it| {
        let usage = it.usage.as_ref().filter(|it| it.reviews_with_cost == it.reviews)?;
        let hits = Some(it.by_kind.get(&IssueKind::Bug)?.true_positives).filter(|it| *it > 0)?;
        Some(format!("${:.3}", usage.cost_usd? / hits as f64))
    });
    columns.table.rows.retain(|row| row[1..].iter().any(|cell| cell != NOT_GIVEN));
    columns.has("Total time").then(|| columns.finish(&[("Cost", "as the tool reports it.")]))
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..120.0 => format!("{seconds:.1} s"),
        ..7200.0 => format!("{:.1} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

fn pass_rates(score: &Score<'_>) -> Option<Table> {
    let report = score.pass_rate.as_ref()?;
    let cell = |it: &PassRate| {
        it.rate.map_or(NOT_GIVEN.to_owned(), |rate| {
            format!("{} ({}/{})", percent(rate), it.passed, it.oracles)
        })
    };
    let ranked = score.ranked().into_iter();
    let own = ranked.filter_map(|it| Some((it.name, report.reviewers.get(it.name)?)));
    let union = (score.reviewers.len() > 1).then_some(("any of them", &report.union));
    let rows = own.chain(union).map(|(name, it)| {
        vec![name.to_owned(), cell(&it.all), cell(&it.behavioural), cell(&it.structural)]
    });
    let header = ["Reviewer", "All oracles", "Behavioural", "Structural"];
    let table = Table::new("Pass rate after the fixer", &header, rows);
    Some(
        table.noting(report.not_run > 0, "The behavioural oracles were not run: they need --test."),
    )
}

/// Each reviewer against the next, and each run against the other runs of its reviewer.
fn comparisons(score: &Score<'_>) -> Option<Table> {
    let lead = score.lead()?;
    let bare = |name: &'_ str| name.split(" (").next().map(str::to_owned);
    let pairs = score.comparisons_by_kind[&lead].chunk_by(|a, b| a.better == b.better);
    let pairs = pairs.flat_map(|rivals| {
        rivals[..1].iter().chain(rivals[1..].iter().filter(|it| bare(it.better) == bare(it.worse)))
    });
    let rows = pairs.map(|it| {
        vec![
            format!("{} over {}", it.better, it.worse),
            format!("{:+.1}", it.f1_difference * 100.0),
            format!("{:+.1} to {:+.1}", it.interval.low * 100.0, it.interval.high * 100.0),
            if it.significant { "yes" } else { "no" }.to_owned(),
        ]
    });
    let header = ["Pair", "F1 points", "95% interval", "Beyond chance"];
    let table = Table::new(&format!("Paired comparisons on {}s", noun(lead)), &header, rows);
    Some(table).filter(|table| !table.rows.is_empty())
}
