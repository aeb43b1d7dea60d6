//! What the report's tables are made of, and the tables of recall.

use serde::Serialize;

use crate::dataset::IssueKind;
use crate::score::metrics::{Reviewer, Split};
use crate::score::resample::Interval;
use crate::score::{Facet, Score};
use crate::support::wording::counted;

pub const NOT_GIVEN: &str = "-";

#[derive(Default, Serialize)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// If it has any: for each row, the interval of each cell.
    pub ranges: Vec<Vec<String>>,
    pub notes: Vec<String>,
}

impl Table {
    pub fn new(title: &str, header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Self {
        let header = header.iter().map(|it| (*it).to_owned()).collect();
        Self { title: title.to_owned(), header, rows: rows.collect(), ..Self::default() }
    }

    pub fn noting(mut self, applies: bool, note: impl Into<String>) -> Self {
        self.notes.extend(applies.then(|| note.into()));
        self
    }
}

impl<'a> Score<'a> {
    /// The kind by whose F1 the reports rank.
    pub(super) fn lead(&self) -> Option<IssueKind> {
        self.kinds.first().copied()
    }

    pub(super) fn ranked(&self) -> Vec<&Reviewer<'a>> {
        let mut ranked = Vec::from_iter(&self.reviewers);
        ranked.sort_by(|a, b| b.on(self.lead()).0.f1.total_cmp(&a.on(self.lead()).0.f1));
        ranked
    }
}

pub fn percent(rate: f64) -> String {
    format!("{:.1}%", rate * 100.0)
}

pub fn range(interval: Interval) -> String {
    format!("{:.0}–{:.0}", interval.low * 100.0, interval.high * 100.0)
}

/// The kind as the reports call it.
pub fn noun(kind: IssueKind) -> &'static str {
    match kind {
        IssueKind::Bug => "bug",
        IssueKind::Violation => "rule",
    }
}

pub fn summary(score: &Score<'_>) -> String {
    let counts =
        groups(score, Facet::Kind).into_iter().map(|(kind, count, _)| counted(count, kind));
    let counts = counts.reduce(|a, b| format!("{a} and {b}"));
    let judge = match (score.judge_model, score.unanswered) {
        (None, _) => "offline".to_owned(),
        (Some(model), 0) => format!("by {model}"),
        (Some(model), left) => {
            format!("by {model}, but offline on {} that it left", counted(left, "finding"))
        }
    };
    format!(
        "{} ({} clean) with {}, judged {judge}",
        counted(score.cases, "case"),
        score.clean_cases,
        counts.unwrap_or_else(|| counted(score.issues, "issue")),
    )
}

/// Each group of a facet, with every reviewer's share of it.
pub fn groups<'s>(score: &'s Score<'_>, facet: Facet) -> Vec<(&'s str, usize, Vec<Split>)> {
    let ranked = score.ranked();
    let Some(first) = ranked.first() else { return Vec::new() };
    let groups = first.splits.get(&facet).into_iter().flatten().map(|(group, split)| {
        let splits = ranked.iter().map(|it| it.splits[&facet][group]);
        (*group, split.issues / first.repeats, splits.collect())
    });
    groups.collect()
}

/// Whether splitting by it shows more than the leaderboard does.
pub fn is_informative(score: &Score<'_>, facet: Facet) -> bool {
    let groups = groups(score, facet);
    match facet {
        Facet::Kind => false,
        Facet::Origin => ["real", "planted"]
            .iter()
            .all(|origin| groups.iter().any(|it| it.0.starts_with(origin))),
        _ => groups.len() > 1,
    }
}

pub fn split(score: &Score<'_>, facet: Facet) -> Option<Table> {
    let mut header = vec!["Group", "Issues"];
    header.extend(score.ranked().iter().map(|it| it.name));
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
