//! Agents' streams of events, of which only some are the review.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use crate::support::pattern;

/// The values that make the review, if the events are a known tool's. A stream that reports an
/// error or stops short gives a report of that.
pub fn review(events: &[&Value]) -> Option<Vec<Value>> {
    let has = |kinds: &[&str]| events.iter().any(|event| kinds.contains(&kind(event)));
    let is_coderabbits = |event: &&Value| {
        event.get("codegenInstructions").is_some()
            || kind(event) == "complete" && event["findings"].is_number()
    };
    if has(&["review_context", "heartbeat"]) || events.iter().any(is_coderabbits) {
        Some(coderabbit(events))
    } else if has(&["step_start", "step_finish"]) {
        Some(vec![opencode(events)])
    } else {
        last_answer(events).map(|answer| vec![answer])
    }
}

fn kind(event: &Value) -> &str {
    event["type"].as_str().unwrap_or_default()
}

fn failure(reason: &str) -> Value {
    json!({"error": reason})
}

fn error_of(event: &Value) -> Value {
    let places = ["/error/data/message", "/error/message", "/message", "/error/name", "/errorType"];
    let reason = places.iter().find_map(|place| event.pointer(place)?.as_str());
    failure(reason.filter(|reason| !reason.trim().is_empty()).unwrap_or("no reason is given"))
}

/// Claude Code's and Codex's.
fn last_answer(events: &[&Value]) -> Option<Value> {
    let answer = events.iter().rev().find_map(|&event| match kind(event) {
        "result" if event.get("case").is_none() => Some(event.clone()),
        "item.completed" if event["item"]["type"] == "agent_message" => {
            event["item"].get("text").cloned()
        }
        "turn.failed" => Some(error_of(event)),
        _ => None,
    });
    let has_begun = || events.iter().any(|event| kind(event) == "thread.started");
    answer.or_else(|| has_begun().then(|| failure("its events end without an answer")))
}

/// The words of the last step. Those of earlier ones only say what it is going to look at.
fn opencode(events: &[&Value]) -> Value {
    let start = events.iter().rposition(|event| kind(event) == "step_start").unwrap_or(0);
    let step = &events[start..];
    if let Some(error) = step.iter().find(|event| kind(event) == "error") {
        return error_of(error);
    }
    let texts = step.iter().filter(|event| kind(event) == "text");
    let answer =
        Vec::from_iter(texts.filter_map(|event| event["part"]["text"].as_str())).join("\n");
    if answer.trim().is_empty() {
        failure("its events end without an answer")
    } else {
        answer.into()
    }
}

/// CodeRabbit may exit with 0 whatever happens, so only the events tell.
fn coderabbit(events: &[&Value]) -> Vec<Value> {
    let of = |wanted| events.iter().filter(move |event| kind(event) == wanted);
    if let Some(error) = of("error").next() {
        return vec![error_of(error)];
    }
    let findings: Vec<Value> = of("finding").map(|event| coderabbit_finding(event)).collect();
    let fault = match of("complete").next_back() {
        // Someone has picked the findings out of the stream.
        None if findings.len() == events.len() => return findings,
        None => "its events end before the review is complete".to_owned(),
        Some(end) if end["status"].as_str().is_some_and(|it| !it.ends_with("completed")) => {
            format!("its review ended as {}", end["status"])
        }
        // Its status says `review_completed` for these too.
        Some(end) if end["outcome"] == "failed" => return vec![error_of(end)],
        Some(end) if let Some(count @ 1..) = end["unreviewedFileCount"].as_u64() => {
            format!("it left {count} of the files unreviewed")
        }
        Some(end) => match end["findings"].as_u64() {
            Some(count) if count > findings.len() as u64 => {
                format!("it counts {count} findings, and printed {}", findings.len())
            }
            _ => return findings,
        },
    };
    vec![failure(&fault)]
}

/// The lines stand only in the prose, after a preamble that is the same in every finding.
fn coderabbit_finding(event: &Value) -> Value {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        let lines = r"(?:around|at|on|near) lines? ([0-9]+)(?: ?(?:[-–]|to) ?([0-9]+))?";
        pattern(&format!(r"(?s)^(?:.*?\s)??In (?:@[^\n]+?|\S+) {lines}[,:]?\s*(\S.*)$"))
    });
    let texts = [&event["codegenInstructions"], &event["comment"]].into_iter();
    let text = texts.filter_map(Value::as_str).find(|text| !text.trim().is_empty());
    let mut finding = event.clone();
    finding["message"] = text.into();
    if let Some(found) = text.and_then(|text| PLACE.captures(text)) {
        let group = |number| found.get(number).map(|it| it.as_str());
        (finding["start_line"], finding["end_line"]) = (group(1).into(), group(2).into());
        finding["message"] = group(3).into();
    }
    finding
}
