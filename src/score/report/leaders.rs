//! The leaderboard: bugs first, rules beside them, and the floor below.

use super::tables::{Table, noun, percent, range};
use crate::dataset::IssueKind;
use crate::score::Score;
use crate::score::floor::Standing;
use crate::score::metrics::Rates;
use crate::score::resample::Intervals;

/// A reviewer, or the floor, with its figures on each of the leaderboard's kinds.
pub struct Leader {
    pub name: String,
    pub is_floor: bool,
    pub figures: Vec<(Rates, Option<Intervals>)>,
}

/// A key with no issues has no kind to rank by.
fn kinds(score: &Score<'_>) -> Vec<Option<IssueKind>> {
    [score.lead()].into_iter().chain(score.kinds.iter().skip(1).copied().map(Some)).collect()
}

pub fn leaders(score: &Score<'_>) -> Vec<Leader> {
    let reviewers = score.ranked().into_iter().map(|it| {
        let figures = kinds(score).into_iter().map(|kind| (it.on(kind).0, it.on(kind).1));
        Leader { name: it.name.to_owned(), is_floor: false, figures: figures.collect() }
    });
    let floor = score.floor.iter().filter(|it| !it.by_kind.is_empty()).map(|floor| Leader {
        name: format!("floor: {}", floor.name),
        is_floor: true,
        figures: floor.by_kind.values().map(|it| (it.rates, it.intervals)).collect(),
    });
    reviewers.chain(floor).collect()
}

pub fn leaderboard(score: &Score<'_>) -> Table {
    let mut header = vec!["Reviewer"];
    for kind in kinds(score) {
        let f1 = match kind {
            Some(IssueKind::Bug) => "Bug F1",
            Some(IssueKind::Violation) => "Rule F1",
            None => "F1",
        };
        header.extend([f1, "Precision", "Recall"]);
    }
    let has_both = score.kinds.len() > 1;
    let mut table = rates_table("Leaderboard", &header, &leaders(score))
        .noting(score.cases > 1, "With each rate: its 95% interval, from resampling the cases.")
        .noting(has_both, "A finding that hits one kind is neither for nor against the other.");
    if let Some(floor) = score.floor.as_ref().filter(|it| !it.by_kind.is_empty()) {
        let sample = format!(" It reviewed {} of the cases.", floor.cases);
        table.notes.push(format!(
            "The floor understands nothing: it guesses at bugs, and lints for rules.{}",
            if floor.cases < score.cases { &sample } else { "" }
        ));
        let is_a_reviewer = score.reviewers.iter().any(|it| it.name == floor.name);
        table = table.noting(
            is_a_reviewer,
            "As a reviewer it scores less: there its guesses count against its rule figures too.",
        );
    }
    table.notes.extend(standings(score));
    table
}

/// Who is not clearly above the floor.
pub fn standings(score: &Score<'_>) -> Vec<String> {
    let mut sentences = Vec::new();
    for kind in &score.kinds {
        for (standing, words) in [
            (Standing::NotAbove, "Not above the floor"),
            (Standing::WithinChance, "Within chance of the floor"),
        ] {
            let mut own = score.ranked();
            own.retain(|it| it.by_kind[kind].against_floor == Some(standing));
            let names = Vec::from_iter(own.iter().map(|it| it.name)).join(", ");
            sentences.extend(own.first().map(|_| format!("{words} on {}s: {names}.", noun(*kind))));
        }
    }
    sentences
}

/// Qodo's figures, which do not tell bugs from violations.
pub fn overall(score: &Score<'_>) -> Option<Table> {
    let ranked = score.ranked();
    let rows = Vec::from_iter(ranked.iter().map(|it| Leader {
        name: it.name.to_owned(),
        is_floor: false,
        figures: vec![(it.rates, it.intervals)],
    }));
    let header = ["Reviewer", "F1", "Precision", "Recall", "Macro F1"];
    let mut table = rates_table("Bugs and rules together, as Qodo scores them", &header, &rows);
    for (row, reviewer) in table.rows.iter_mut().zip(ranked) {
        row.push(percent(reviewer.macro_rates.f1));
    }
    table.ranges.iter_mut().for_each(|row| row.push(String::new()));
    (score.kinds.len() > 1).then_some(table)
}

fn rates_table(title: &str, header: &[&str], leaders: &[Leader]) -> Table {
    let rows = leaders.iter().map(|it| {
        let rates = it.figures.iter().flat_map(|(it, _)| [it.f1, it.precision, it.recall]);
        [it.name.clone()].into_iter().chain(rates.map(percent)).collect()
    });
    let ranges = leaders.iter().map(|it| {
        let ranges = it.figures.iter().flat_map(|(_, intervals)| {
            intervals.map(|it| [it.f1, it.precision, it.recall].map(range)).unwrap_or_default()
        });
        [String::new()].into_iter().chain(ranges).collect()
    });
    Table { ranges: ranges.collect(), ..Table::new(title, header, rows) }
}
