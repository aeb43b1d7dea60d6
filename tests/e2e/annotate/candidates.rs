//! Pooled groups and historical candidates, which wait beside the key.

use std::fs;

use serde_json::{Value, json};

use super::apply::{apply, assert_located_and_reversible};
use super::{Served, bench, list, text, write_cases};
use crate::support::Fixture;

const LINE: &str = "        total += line.amount()";

/// A candidate on line 38 of the ledger case, below a docstring that an issue has removed.
fn candidate(case: &Value, number: u32, title: &str) -> Value {
    let mut issue = case["issues"][1].clone();
    let fields = json!({
        "id": format!("{}-c{number}", text(&case["id"])), "title": title, "grade": "candidate",
        "origin": "natural", "operator": null, "edit": null, "fix": null, "evidence": [],
        "start_line": 38, "end_line": 38, "problematic_code_snippet": LINE,
    });
    issue.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    issue
}

fn verdicts(fixture: &Fixture, dataset: &str) -> Vec<Value> {
    let score = fixture.stdout(&["score", dataset, "found.jsonl", "--json"]);
    list(&serde_json::from_str::<Value>(&score).unwrap()["verdicts"]).to_vec()
}

#[test]
fn a_vote_on_a_group_counts_for_its_findings_and_the_undecided_move_with_the_code() {
    let (fixture, cases) = bench();
    let mut case = cases[2].clone();
    let names = ["Numbat", "Quokka", "Wallaby", "Wombat"];
    let finding = |message| {
        let (id, file) = (&case["id"], "billing/ledger.py");
        let finding = json!({"case": id, "reviewer": "bot", "file": file, "start_line": 1, "message": message});
        format!("{finding}\n")
    };
    fs::write(fixture.path("found.jsonl"), names.map(finding).concat()).unwrap();
    let groups = verdicts(&fixture, "bench").into_iter().zip(1..).map(|(verdict, number)| {
        let mut group = candidate(&case, number, text(&verdict["message"]));
        group["findings"] = json!([{"key": verdict["key"], "message": verdict["message"]}]);
        group
    });
    case["candidates"] = groups.collect();
    write_cases(&fixture, std::slice::from_ref(&case));

    let served = Served::start(&fixture, "bench", "first", &["--findings", "found.jsonl"]);
    assert!(list(&served.get("api/state")["items"]).iter().all(|it| it["queue"] != "finding"));
    served.accept("candidate", &json!("Numbat"));
    served.reject("candidate", &json!("Quokka"));
    let same_as = served.item("issue", &case["issues"][1]["id"])["subject"].take();
    let vote = json!({"verdict": "accept", "same_as": same_as});
    served.vote("candidate", &json!("Wallaby"), vote).unwrap();
    served.vote("candidate", &json!("Wombat"), json!({"verdict": "unsure"})).unwrap();
    served.reject("issue", &case["issues"][0]["id"]);

    let after = apply(&fixture, "bench", "out", &[]);
    let place = |issue: &Value| json!([issue["title"], issue["grade"], issue["start_line"]]);
    assert_eq!(place(&after[0]["issues"][3]), json!(["Numbat", "confirmed", 39]));
    let left: Vec<_> = list(&after[0]["candidates"]).iter().map(place).collect();
    assert_eq!(left, [json!(["Wombat", "candidate", 39])]);
    assert_located_and_reversible(&fixture, &after[0]);
    let words = |dataset| {
        Value::from_iter(verdicts(&fixture, dataset).iter().map(|it| it["verdict"].clone()))
    };
    assert_eq!(words("bench"), json!(["valid", "noise", "hit", "unmatched"]));
    assert_eq!(words("out"), json!(["hit", "noise", "hit", "unmatched"]));

    assert_eq!(apply(&fixture, "out", "again", &[]), after);
    let served = Served::start(&fixture, "out", "first", &[]);
    assert_eq!(served.item("candidate", &json!("Wombat"))["mine"]["verdict"], "unsure");
}

#[test]
fn a_case_with_only_candidates_is_no_control_and_leaves_with_the_last() {
    let (fixture, cases) = bench();
    let mut case = cases[2].clone();
    case["candidates"] = json!([candidate(&case, 1, "One"), candidate(&case, 2, "Two")]);
    (case["kind"], case["issues"]) = ("historical".into(), json!([]));
    write_cases(&fixture, &[case, cases[0].clone()]);
    let served = Served::start(&fixture, "bench", "first", &[]);
    assert!(list(&served.get("api/state")["items"]).iter().all(|it| it["queue"] != "clean"));
    served.reject("candidate", &json!("One"));
    assert_eq!(list(&apply(&fixture, "bench", "out", &[])[0]["candidates"]).len(), 1);
    served.reject("candidate", &json!("Two"));
    assert_eq!(apply(&fixture, "bench", "none", &[]).len(), 1);
}
