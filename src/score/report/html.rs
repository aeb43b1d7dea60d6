//! The report as one HTML file, with no script and nothing to fetch.

use anyhow::Result;
use minijinja::Environment;
use serde_json::{Value, json};
use strum::VariantArray;

use super::{cases, details, leaders, missed, plot, tables};
use crate::score::{Facet, Key, Score};
use crate::support::terminal::plain;

/// A browser struggles with more diffs than this.
const MAX_CASES: usize = 500;
const MAX_MISSED: usize = 1000;

pub fn html(key: &Key<'_>, score: &Score<'_>) -> Result<String> {
    let cases = (0..key.cases.len().min(MAX_CASES)).map(|index| {
        let start = score.verdicts.partition_point(|it| it.case_index < index);
        let end = score.verdicts.partition_point(|it| it.case_index <= index);
        cases::case(key, score, index, &score.verdicts[start..end])
    });
    let facets = Facet::VARIANTS.iter().filter(|it| tables::is_informative(score, **it));
    let page = json!({
        "summary": tables::summary(score),
        "warnings": score.warnings,
        "board": leaders::leaderboard(score),
        "standings": leaders::standings(score),
        "lead": score.lead().map(tables::noun),
        "leaders": gauges(score),
        "reviewers": Vec::from_iter(score.ranked().iter().map(|it| it.name)),
        "missed": missed(key, score),
        "plot": plot::plot(score),
        "tables": details::all(score),
        "splits": facets.map(|facet| split(score, *facet)).collect::<Vec<_>>(),
        "cases": cases.collect::<Result<Vec<_>>>()?,
        "cases_left_out": key.cases.len().saturating_sub(MAX_CASES),
    });
    // The name's ending turns escaping on.
    let mut templates = Environment::new();
    templates.add_template("page.html", include_str!("page.html"))?;
    templates.add_template("style.css", include_str!("style.css"))?;
    Ok(templates.get_template("page.html")?.render(for_template(page))?)
}

/// The bar and the whisker of each F1 in the leaderboard.
fn gauges(score: &Score<'_>) -> Vec<Value> {
    let leaders = leaders::leaders(score).into_iter().map(|it| {
        let gauges = it.figures.iter().map(|(rates, intervals)| {
            let whisker = intervals.map(|it| [it.f1.low, it.f1.high - it.f1.low]);
            let whisker = whisker.map(|it| it.map(tables::percent));
            json!({ "width": tables::percent(rates.f1), "whisker": whisker })
        });
        json!({ "is_floor": it.is_floor, "gauges": gauges.collect::<Vec<_>>() })
    });
    leaders.collect()
}

fn missed(key: &Key<'_>, score: &Score<'_>) -> Value {
    let all = missed::missed(key, score);
    let rows = all.iter().take(MAX_MISSED).map(|it| {
        json!({
            "title": cases::cut(it.issue.headline(), 300),
            "kind": it.issue.kind(),
            "anchor": (it.case_index < MAX_CASES).then(|| cases::anchor(it.issue)),
            "cells": it.cells,
        })
    });
    json!({ "rows": rows.collect::<Vec<_>>(), "left_out": all.len().saturating_sub(MAX_MISSED) })
}

fn split(score: &Score<'_>, facet: Facet) -> Value {
    let groups = tables::groups(score, facet).into_iter().map(|(name, issues, splits)| {
        let cells = splits.iter().map(|it| json!({ "recall": format!("{:.0}%", it.recall * 100.0), "hits": it.hits, "of": it.issues }));
        json!({ "name": name, "issues": issues, "cells": cells.collect::<Vec<_>>() })
    });
    json!({
        "title": tables::split_title(facet),
        "is_open": facet == Facet::Family,
        "groups": groups.collect::<Vec<_>>(),
    })
}

/// Also spells out the characters that would hide or reorder text.
fn for_template(value: Value) -> minijinja::Value {
    match value {
        Value::Null => ().into(),
        Value::Bool(it) => it.into(),
        Value::Number(it) => it.as_u64().map_or_else(|| it.as_f64().into(), Into::into),
        Value::String(text) => text.lines().map(plain).collect::<Vec<_>>().join("\n").into(),
        Value::Array(items) => items.into_iter().map(for_template).collect::<Vec<_>>().into(),
        Value::Object(fields) => minijinja::Value::from_pairs(
            fields.into_iter().map(|(name, it)| (name, for_template(it))),
        ),
    }
}
