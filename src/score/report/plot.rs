//! The geometry of the precision–recall plot, on a square of 100 units with y pointing down.

use serde_json::{Value, json};

use super::leaders::leaders;
use super::tables::percent;
use crate::score::Score;

/// Markers nearer than this would hide each other's number.
const MARKER_SIZE: f64 = 4.5;

fn x(recall: f64) -> f64 {
    (recall * 1000.0).round() / 10.0
}

fn y(precision: f64) -> f64 {
    x(1.0 - precision)
}

pub fn plot(score: &Score<'_>) -> Value {
    let mut placed: Vec<(f64, f64)> = Vec::new();
    let points = leaders(score).into_iter().map(|it| {
        let (rates, intervals) = it.figures[0];
        let at = (x(rates.recall), y(rates.precision));
        let is_free = |(x, y): &(f64, f64)| placed.iter().all(|it| (it.0 - x).hypot(it.1 - y) >= MARKER_SIZE);
        // A marker that has no room steps towards the middle, on a line to its true place.
        let step = |from: f64, steps: f64| from + steps * 0.72 * MARKER_SIZE * (50.0 - from).signum();
        let mut spots = (0..12).map(f64::from).map(|steps| (step(at.0, steps), step(at.1, steps)));
        let marker = spots.find(is_free).unwrap_or(at);
        placed.push(marker);
        json!({
            "name": it.name,
            "summary": format!("precision {}, recall {}", percent(rates.precision), percent(rates.recall)),
            "at": at,
            "marker": marker,
            "is_floor": it.is_floor,
            "across": intervals.map(|it| [x(it.recall.low), x(it.recall.high)]),
            "down": intervals.map(|it| [y(it.precision.high), y(it.precision.low)]),
        })
    });
    json!({ "points": points.collect::<Vec<_>>(), "curves": ([0.2, 0.4, 0.6, 0.8].map(curve)) })
}

/// The line on which F1 has this value.
fn curve(f1: f64) -> Value {
    let least = f1 / (2.0 - f1);
    let points = (0..=40).map(|step| {
        let recall = least + (1.0 - least) * (f64::from(step) / 40.0).powi(2);
        format!("{},{}", x(recall), y(f1 * recall / (2.0 * recall - f1)))
    });
    json!({ "f1": x(f1).round() as u32, "end": y(least), "points": points.collect::<Vec<_>>().join(" ") })
}
