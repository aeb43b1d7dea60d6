//! Runs of one reviewer, what they took, and whether they fit the dataset.

use std::fs;

use serde_json::{Value, json};

use super::{LEAK, comment, demo, reviewer, save, score, small_key};

#[test]
fn two_runs_of_a_reviewer_are_compared_and_two_parts_of_one_are_joined() {
    let fixture = small_key();
    let files = [("old", "a", "Hello."), ("new", "a", LEAK), ("rest", "b", "Hello.")];
    for (name, case, message) in files {
        let mut finding = comment(case, (50, 50), message);
        finding["reviewer"] = "mine".into();
        save(&fixture, name, &[finding]);
    }
    let scored = score(&fixture, &["key.jsonl", "old", "new"]);
    let pair = &scored["comparisons"][0];
    assert_eq!([&pair["better"], &pair["worse"]], ["mine (new)", "mine (old)"]);
    assert_eq!(reviewer(&scored, "mine (new)")["precision"], 1.0);
    let joined = score(&fixture, &["key.jsonl", "new", "rest"]);
    assert_eq!(reviewer(&joined, "mine")["precision"], 0.5);
}

#[test]
fn time_and_cost_are_shown_and_a_changed_case_is_pointed_out() {
    let (fixture, issues) = demo();
    let case = issues[0]["case"].as_str().unwrap();
    fixture.stdout(&["run", "bench", "--baseline", "silent", "-o", "mine.jsonl"]);
    let scored = score(&fixture, &["bench", "mine.jsonl", "--no-floor"]);
    let usage = &reviewer(&scored, "silent")["usage"];
    assert_eq!((&usage["reviews"], &usage["cost_usd"]), (&scored["cases"], &Value::Null));
    assert_eq!(scored["warnings"], json!([]));

    let record = format!("mine.jsonl.raw/{case}-1/outcome.json");
    let mut outcome: Value = serde_json::from_str(&fixture.read(&record)).unwrap();
    (outcome["cost_usd"], outcome["seconds"]) = (1.25.into(), 600.into());
    save(&fixture, &record, &[outcome]);
    let diff = format!("bench/diffs/{case}.diff");
    fs::write(fixture.path(&diff), fixture.read(&diff) + "+more\n").unwrap();
    fixture.stdout(&["score", "bench", "mine.jsonl", "--no-floor", "--markdown", "r.md"]);
    let report = fixture.read("r.md");
    assert!(report.contains(r"at least \$1.25") && report.contains("10.0 min"), "{report}");
    assert!(report.contains(&format!("another version of 1 of the cases, such as {case}")));
}
