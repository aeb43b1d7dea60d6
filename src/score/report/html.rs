//! The report as one HTML file, with no script and nothing to fetch.

use anyhow::Result;
use minijinja::Environment;
use serde_json::{Value, json};
use strum::VariantArray;

use super::{cases, plot, tables};
use crate::score::{Facet, Key, Score};
use crate::support::terminal::plain;

/// A browser struggles with more diffs than this.
const MAX_CASES: usize = 500;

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
        "leaders": leaders(score),
        "plot": plot::plot(score),
        "tables": tables::details(score),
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

fn leaders(score: &Score<'_>) -> Vec<Value> {
    let leaders = score.reviewers.iter().map(|it| {
        let rates = [it.rates.f1, it.rates.precision, it.rates.recall];
        let intervals =
            it.intervals.map_or([None; 3], |it| [it.f1, it.precision, it.recall].map(Some));
        let cells = rates.into_iter().zip(intervals).map(|(rate, interval)| {
            json!({ "rate": tables::percent(rate), "range": interval.map(tables::range) })
        });
        json!({
            "name": it.name,
            "rates": cells.collect::<Vec<_>>(),
            "whisker": intervals[0].map(|it| [it.low, it.high - it.low].map(tables::percent)),
        })
    });
    leaders.collect()
}

fn split(score: &Score<'_>, facet: Facet) -> Value {
    let groups = tables::groups(score, facet).into_iter().map(|(name, issues, splits)| {
        let cells = splits.iter().map(|it| json!({ "recall": format!("{:.0}%", it.recall * 100.0), "hits": it.hits, "of": it.issues }));
        json!({ "name": name, "issues": issues, "cells": cells.collect::<Vec<_>>() })
    });
    json!({
        "title": tables::split_title(facet),
        "is_open": matches!(facet, Facet::Origin | Facet::Family),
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
