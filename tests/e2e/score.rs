//! `score` on the demo dataset, and on small keys in Qodo's format.

mod judges;
mod kinds;
mod reports;
mod runs;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Fixture, json_lines};

/// The demo dataset in `bench`, and its issues, each with the id of its `case`.
fn demo() -> (Fixture, Vec<Value>) {
    let fixture = Fixture::new();
    fixture.add_demo("bench");
    let mut issues = Vec::new();
    for case in json_lines(&fixture.read("bench/cases.jsonl")) {
        for issue in case["issues"].as_array().unwrap() {
            issues.push(issue.clone());
            issues.last_mut().unwrap()["case"] = case["id"].clone();
        }
    }
    (fixture, issues)
}

fn save(fixture: &Fixture, name: &str, lines: &[Value]) {
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    fs::write(fixture.path(name), text).unwrap();
}

fn at_issue(issue: &Value, reviewer: &str, message: &str) -> Value {
    json!({"case": issue["case"], "reviewer": reviewer, "message": message,
        "file": issue["file_path"], "start_line": issue["start_line"], "end_line": issue["end_line"]})
}

fn answer_key(issues: &[Value], reviewer: &str) -> Vec<Value> {
    issues.iter().map(|it| at_issue(it, reviewer, it["description"].as_str().unwrap())).collect()
}

fn score(fixture: &Fixture, args: &[&str]) -> Value {
    serde_json::from_str(&fixture.stdout(&[&["score", "--json"], args].concat())).unwrap()
}

fn reviewer<'a>(score: &'a Value, name: &str) -> &'a Value {
    score["reviewers"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

/// One field of every verdict.
fn verdicts(score: &Value, field: &str) -> Vec<Value> {
    score["verdicts"].as_array().unwrap().iter().map(|it| it[field].clone()).collect()
}

const LEAK: &str = "The socket opened by `connect` is never closed when the handshake fails.";
const STALE: &str =
    "The price cache is keyed by sku alone, so another currency gets a stale price.";

/// `key.jsonl`: case `a` has a located and an unlocated issue, and `b` and `c` are clean.
fn small_key() -> Fixture {
    let fixture = Fixture::new();
    let issues = json!([
        {"title": "Socket leak", "description": LEAK, "file_path": "net.py", "start_line": 50,
            "end_line": "51", "problematic_code_snippet": "sock = connect(host)", "rule_name": null},
        {"title": "", "description": STALE, "file_path": "", "start_line": 0, "end_line": 0},
    ]);
    let rows = [("a", issues), ("b", json!([])), ("c", json!([]))];
    let rows =
        rows.map(|(id, issues)| json!({"repo": "shop", "pr_url_to_review": id, "issues": issues}));
    save(&fixture, "key.jsonl", &rows);
    fixture
}

fn comment(case: &str, lines: (u32, u32), message: &str) -> Value {
    json!({"case": case, "file": "net.py", "start_line": lines.0, "end_line": lines.1, "message": message})
}

#[test]
fn the_answer_key_is_perfect_and_reviewers_that_say_nothing_get_nothing() {
    let (fixture, issues) = demo();
    let mut findings = answer_key(&issues, "key");
    for issue in &issues {
        let code = issue["problematic_code_snippet"].as_str().unwrap_or("pass");
        let empty = [
            "This looks wrong; please double-check the logic here.".to_owned(),
            "Possible bug: this may not handle all edge cases.".to_owned(),
            "This violates the project's style rules; follow the convention.".to_owned(),
            "Check for off-by-one errors, inverted conditions, races and leaks.".to_owned(),
            code.to_owned(),
            format!("`{code}` is incorrect and should be fixed."),
        ];
        findings.extend(
            empty.iter().zip(1..).map(|(it, n)| at_issue(issue, &format!("empty {n}"), it)),
        );
    }
    save(&fixture, "all.jsonl", &findings);
    fixture.stdout(&["run", "bench", "--baseline", "spray", "-o", "spray.jsonl"]);
    let scored = score(&fixture, &["bench", "all.jsonl", "spray.jsonl"]);
    let reviewers = scored["reviewers"].as_array().unwrap();
    assert_eq!(reviewers.len(), 8);
    for it in reviewers {
        assert_eq!(it["f1"], if it["name"] == "key" { 1.0 } else { 0.0 }, "{}", it["name"]);
    }
    assert_eq!(reviewer(&scored, "key")["splits"]["origin"]["planted-bug"]["recall"], 1.0);
    assert_eq!(scored["comparisons"][0]["significant"], true);

    findings.reverse();
    save(&fixture, "all.jsonl", &findings);
    assert_eq!(score(&fixture, &["bench", "spray.jsonl", "all.jsonl"]), scored);

    fixture.stdout(&["export", "bench", "--format", "qodo", "-o", "qodo"]);
    let exported = score(&fixture, &["qodo/bench.jsonl", "all.jsonl"]);
    assert_eq!(reviewer(&exported, "key")["f1"], 1.0);
    assert_eq!(exported["reviewers"][1]["f1"], 0.0);
}

#[test]
fn a_hit_needs_the_place_as_well_as_the_words() {
    let fixture = small_key();
    let said = "`sock` leaks if the handshake raises.";
    let outcome = |lines, flags: &[&str]| {
        save(&fixture, "mine.jsonl", &[comment("a", lines, said)]);
        verdicts(&score(&fixture, &[&["key.jsonl", "mine.jsonl"], flags].concat()), "verdict")
    };
    assert_eq!(outcome((54, 54), &[]), ["hit"]);
    assert_eq!(outcome((55, 55), &[]), ["unmatched"]);
    assert_eq!(outcome((55, 55), &["--tolerance", "4"]), ["hit"]);
    assert_eq!(outcome((1, 200), &[]), ["unmatched"]);
}

#[test]
fn duplicates_and_false_alarms_cost_precision() {
    let fixture = small_key();
    let findings = [
        comment("a", (50, 50), LEAK),
        comment("a", (51, 51), "`sock` is left open on failure."),
        comment("a", (90, 90), "Cached prices ignore the currency: the key is only the sku."),
        comment("b", (1, 1), "Rename this."),
        comment("nowhere", (1, 1), "Lost."),
    ];
    save(&fixture, "mine.jsonl", &findings);
    let scored = score(&fixture, &["key.jsonl", "mine.jsonl"]);
    assert_eq!(verdicts(&scored, "verdict"), ["hit", "duplicate", "hit", "unmatched"]);
    assert_eq!(verdicts(&scored, "issue_index"), [json!(0), json!(0), json!(1), Value::Null]);
    let mine = reviewer(&scored, "mine");
    assert_eq!([&mine["precision"], &mine["recall"], &mine["false_alarms"]], [0.5, 1.0, 0.5]);
    assert_eq!(mine["usefulness"], Value::Null);
    assert!(scored["warnings"][0].as_str().unwrap().contains("`nowhere`"));
}

#[test]
fn a_failed_review_misses_its_issues_and_is_no_clean_bill() {
    let fixture = small_key();
    fs::create_dir(fixture.path("mine")).unwrap();
    save(&fixture, "mine/b.jsonl", &[comment("b", (1, 1), "Rename this.")]);
    for case in ["a", "c"] {
        fs::write(fixture.path(&format!("mine/{case}.json")), "{\"findings\": [").unwrap();
    }
    let scored = score(&fixture, &["key.jsonl", "mine"]);
    let mine = reviewer(&scored, "mine");
    assert_eq!(mine["failures"].as_array().unwrap().len(), 2);
    assert_eq!((&mine["false_negatives"], &mine["false_alarms"]), (&json!(2), &json!(1.0)));
}

#[test]
fn each_repeat_is_matched_on_its_own() {
    let fixture = small_key();
    let mut findings = [comment("a", (50, 50), LEAK), comment("a", (50, 50), LEAK)];
    findings[1]["repeat"] = 2.into();
    save(&fixture, "mine.jsonl", &findings);
    let scored = score(&fixture, &["key.jsonl", "mine.jsonl"]);
    assert_eq!(verdicts(&scored, "verdict"), ["hit", "hit"]);
    assert_eq!(reviewer(&scored, "mine")["recall"], 0.5);
}

#[test]
fn fail_under_gates_on_f1() {
    let fixture = small_key();
    save(&fixture, "mine.jsonl", &[comment("a", (50, 50), LEAK)]);
    let args = |least| ["score", "key.jsonl", "mine.jsonl", "--fail-under", least];
    assert!(fixture.stdout(&args("66%")).contains("66.7%"));
    assert!(fixture.stderr(&args("0.7"), 1).contains("`mine` has 0.667"));
    assert!(fixture.stderr(&args("70"), 2).contains("40%"));
    let swapped = fixture.stderr(&["score", "mine.jsonl", "key.jsonl"], 1);
    assert!(swapped.contains("mine.jsonl is not an answer key"), "{swapped}");
}
