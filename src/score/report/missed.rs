//! Which reviewer missed which issue.

use std::collections::HashMap;

use super::tables::Table;
use crate::score::key::KeyIssue;
use crate::score::verdict::Outcome;
use crate::score::{Key, Score};

pub struct Missed<'k> {
    pub case_index: usize,
    pub issue: &'k KeyIssue,
    /// For each reviewer by rank: `hit`, `missed`, or in how many of its repeats it was hit.
    pub cells: Vec<String>,
}

/// The issues that someone missed: bugs first, and among them those that most reviewers missed.
pub fn missed<'k>(key: &'k Key<'_>, score: &Score<'_>) -> Vec<Missed<'k>> {
    let mut hits: HashMap<_, usize> = HashMap::new();
    for it in score.verdicts.iter().filter(|it| it.outcome == Outcome::Hit) {
        *hits.entry((it.case_index, it.issue_index, it.finding.reviewer.as_str())).or_default() +=
            1;
    }
    let (ranked, mut rows) = (score.ranked(), Vec::new());
    for (case_index, case) in key.cases.iter().enumerate() {
        for (at, issue) in case.issues.iter().enumerate().filter(|it| it.1.is_of(key.only)) {
            let cells = ranked.iter().map(|it| match hits.get(&(case_index, Some(at), it.name)) {
                None => "missed".to_owned(),
                Some(&count) if count < it.repeats => format!("{count}/{}", it.repeats),
                Some(_) => "hit".to_owned(),
            });
            rows.push(Missed { case_index, issue, cells: cells.collect() });
        }
    }
    let hit_by = |row: &Missed<'_>| row.cells.iter().filter(|cell| *cell == "hit").count();
    rows.retain(|row| hit_by(row) < ranked.len());
    rows.sort_by_cached_key(|row| (row.issue.kind(), hit_by(row)));
    rows
}

pub fn table(key: &Key<'_>, score: &Score<'_>) -> Table {
    let mut header = vec!["Issue", "Kind"];
    header.extend(score.ranked().iter().map(|it| it.name));
    let rows = missed(key, score).into_iter().map(|Missed { issue, cells, .. }| {
        let name = format!("{} {}", issue.id, issue.headline());
        [name, issue.kind().to_string()].into_iter().chain(cells).collect()
    });
    let table = Table::new("Issues that a reviewer missed", &header, rows);
    let is_empty = table.rows.is_empty();
    table.noting(is_empty, "Every reviewer hit every issue.")
}
