//! `annotate --apply`

use std::fs;

use serde_json::{Value, json};

use super::{Served, bench, list, place, text, write_cases};
use crate::support::{Fixture, json_lines};

pub fn apply(fixture: &Fixture, dataset: &str, output: &str, flags: &[&str]) -> Vec<Value> {
    fixture.stdout(&[&["annotate", dataset, "--apply", "-o", output], flags].concat());
    json_lines(&fixture.read(&format!("{output}/cases.jsonl")))
}

fn issues(cases: &[Value]) -> impl Iterator<Item = &Value> {
    cases.iter().flat_map(|case| list(&case["issues"]))
}

/// `checkout` holds each snippet and the diff against the code; the fixes must then give the PR.
pub fn assert_located_and_reversible(fixture: &Fixture, case: &Value) {
    let (id, source) = (text(&case["id"]), fixture.path("out/repos/shop/source.git"));
    fixture.stdout(&["checkout", "out", id, id]);
    let git = |args: &[&str]| fixture.git_in(&fixture.path(id), args);
    let fixes = list(&case["issues"]).iter().map(|issue| &issue["fix"]);
    for fix in fixes.chain([&case["withheld_tests"]]).filter_map(Value::as_str) {
        fs::write(fixture.path("fix"), fix).unwrap();
        git(&["apply", "--index", "../fix"]);
    }
    git(&["rm", "-q", "AGENTS.md"]);
    let merged = format!("{}^{{tree}}", text(&case["merged_sha"]));
    assert_eq!(git(&["write-tree"]), fixture.git_in(&source, &["rev-parse", &merged]));
}

#[test]
fn a_rejected_rule_takes_its_violations_with_it() {
    let (fixture, cases) = bench();
    let violation = issues(&cases).find(|it| it["kind"] == "violation").unwrap();
    let served = Served::start(&fixture, "bench", "first", &[]);
    served.accept("issue", &violation["id"]);
    served.reject("rule", &violation["rule_id"]);
    let after = apply(&fixture, "bench", "out", &[]);
    let others = issues(&cases).filter(|it| it["rule_id"] != violation["rule_id"]);
    assert!(others.map(|it| &it["id"]).eq(issues(&after).map(|it| &it["id"])));
    for file in ["AGENTS.md", "rules.json"] {
        let has_it = |it| {
            fixture.read(&format!("{it}/repos/shop/{file}")).contains(text(&violation["rule_name"]))
        };
        assert_eq!([has_it("bench"), has_it("out")], [true, false]);
    }
    after.iter().for_each(|case| assert_located_and_reversible(&fixture, case));
}

#[test]
fn a_case_that_loses_every_issue_is_a_control_until_someone_says_otherwise() {
    let (fixture, cases) = bench();
    let served = Served::start(&fixture, "bench", "first", &[]);
    issues(&cases[..1]).for_each(|issue| served.reject("issue", &issue["id"]));
    let after = apply(&fixture, "bench", "out", &[]);
    assert_eq!((&after[0]["kind"], &after[0]["issues"]), (&json!("clean"), &json!([])));
    assert_eq!(after[0]["validation"]["validated"], false);
    assert_located_and_reversible(&fixture, &after[0]);

    Served::start(&fixture, "out", "first", &[]).reject("clean", &cases[0]["pr"]["title"]);
    assert_eq!(apply(&fixture, "out", "again", &[]), after[1..]);
    assert_eq!(fixture.read("again/funnel.jsonl").matches("\"kept\"").count(), after.len() - 1);
}

#[test]
fn an_added_issue_needs_its_accepts_and_cannot_rest_on_a_removed_edit() {
    let (fixture, cases) = bench();
    let planted = &cases[0]["issues"][0];
    let [start, end] = ["start_line", "end_line"].map(|it| planted[it].as_u64().unwrap());
    let [first, second] = ["first", "second"].map(|it| Served::start(&fixture, "bench", it, &[]));
    first.reject("issue", &planted["id"]);
    first.add(&cases[0], "On the edit", place(planted, start, end)).unwrap();
    first.add(&cases[0], "Below it", place(planted, end + 1, end + 2)).unwrap();
    first.add(&cases[0], "Alone", place(planted, 1, 1)).unwrap();
    second.accept("issue", &json!("On the edit"));
    second.accept("issue", &json!("Below it"));
    let after = apply(&fixture, "bench", "out", &["--accepts", "2"]);
    let added: Vec<_> = issues(&after).filter(|it| it["origin"] == "natural").collect();
    assert_eq!(added.iter().map(|it| text(&it["title"])).collect::<Vec<_>>(), ["Below it"]);
    assert_eq!(added[0]["validation"]["raised_by"], "annotator");
    assert_located_and_reversible(&fixture, &after[0]);
}

#[test]
fn applying_again_changes_nothing_and_asks_nothing_again() {
    let (fixture, cases) = bench();
    let [rejected, edited] = [0, 1].map(|index| &cases[0]["issues"][index]);
    let line = edited["start_line"].as_u64().unwrap();
    let served = Served::start(&fixture, "bench", "first", &[]);
    served.reject("issue", &rejected["id"]);
    let changes = json!({"title": "Better", "place": place(edited, line - 1, line + 1)});
    served.vote("issue", &edited["id"], json!({"verdict": "accept", "changes": changes})).unwrap();
    served.add(&cases[0], "Real", place(edited, 1, 2)).unwrap();
    let after = apply(&fixture, "bench", "out", &[]);
    assert_eq!(after[0]["issues"][0]["validation"]["edited"], true);
    assert_eq!(apply(&fixture, "out", "again", &[]), after);
    let served = Served::start(&fixture, "out", "first", &[]);
    for title in ["Better", "Real"] {
        assert_eq!(served.item("issue", &json!(title))["mine"]["verdict"], "accept");
    }
}

#[test]
fn only_validated_takes_everything_else_out_of_the_code() {
    let (fixture, cases) = bench();
    let [agreed, disputed] = [1, 0].map(|index| &cases[0]["issues"][index]["id"]);
    let [first, second] = ["first", "second"].map(|it| Served::start(&fixture, "bench", it, &[]));
    first.accept("issue", agreed);
    first.accept("issue", disputed);
    second.reject("issue", disputed);
    let after = apply(&fixture, "bench", "out", &["--only-validated"]);
    assert_eq!(after.len(), 1);
    assert!(issues(&after).map(|it| &it["id"]).eq([agreed]));
    assert_located_and_reversible(&fixture, &after[0]);
}

#[test]
fn the_repository_is_needed_only_to_change_code() {
    let (fixture, cases) = bench();
    let args = ["annotate", "bench", "--apply", "-o", "failed"];
    assert!(fixture.stderr(&args, 1).contains("no decisions to apply"));
    let manifest = fixture.read("bench/dataset.json").replace("./repos/shop/source.git", "../gone");
    fs::write(fixture.path("bench/dataset.json"), manifest).unwrap();
    let id = &cases[0]["issues"][0]["id"];
    let served = Served::start(&fixture, "bench", "first", &[]);
    served.accept("issue", id);
    assert_eq!(
        apply(&fixture, "bench", "out", &[])[0]["issues"][0]["validation"]["validated"],
        true
    );
    served.reject("issue", id);
    assert!(fixture.stderr(&args, 1).contains("--source"));
    assert!(!fixture.path("failed").exists());
    let after = apply(&fixture, "bench", "moved", &["--source", "bench/repos/shop/source.git"]);
    assert!(issues(&after).all(|it| it["id"] != *id));
}

#[test]
fn a_models_suspicion_joins_the_key_only_when_a_person_accepts_it() {
    let (fixture, mut cases) = bench();
    let path = cases[0]["issues"][0]["file_path"].clone();
    let blob = format!("{}:{}", text(&cases[0]["merged_sha"]), text(&path));
    let merged = fixture.git_in(&fixture.path("bench/repos/shop/source.git"), &["show", &blob]);
    let (last, snippet) = (merged.lines().count(), merged.lines().last().unwrap());
    let suspect = |title| {
        json!({
            "model": "m", "family": "logic", "title": title, "description": "D", "snippet": snippet,
            "as_merged": {"file_path": path, "start_line": last, "end_line": last},
        })
    };
    cases[0]["suspects"] = ["Right", "Wrong", "Unread"].map(suspect).into_iter().collect();
    cases[0]["issues"][0]["second_opinion"] = json!({"model": "m", "agrees": true, "reason": "R"});
    write_cases(&fixture, &cases);
    let served = Served::start(&fixture, "bench", "first", &[]);
    served.accept("issue", &json!("Right"));
    served.reject("issue", &json!("Wrong"));
    let after = apply(&fixture, "bench", "out", &[]);
    let validated: Vec<_> =
        issues(&after).filter(|it| it["validation"]["validated"] == true).collect();
    assert_eq!((validated.len(), text(&validated[0]["title"])), (1, "Right"));
    assert_eq!(validated[0]["validation"]["raised_by"], "model");
    assert_eq!(after[0]["suspects"], json!([suspect("Unread")]));
    assert_located_and_reversible(&fixture, &after[0]);
}

#[test]
fn rulings_on_findings_reach_the_score() {
    let (fixture, cases) = bench();
    let issue = &cases[0]["issues"][0];
    let finding = |message: &str| {
        let mut finding = json!({"case": cases[0]["id"], "reviewer": "bot", "message": message});
        (finding["file"], finding["start_line"]) = (issue["file_path"].clone(), 1.into());
        format!("{finding}\n")
    };
    fs::write(fixture.path("found.jsonl"), ["Numbat", "Quokka", "Wombat"].map(finding).concat())
        .unwrap();
    let served = Served::start(&fixture, "bench", "first", &["--findings", "found.jsonl"]);
    let vote = json!({"verdict": "reject", "reason": "the caller checks"});
    served.vote("finding", &json!("Numbat"), vote).unwrap();
    let same_as = served.item("issue", &issue["id"])["subject"].take();
    let vote = json!({"verdict": "accept", "same_as": same_as});
    served.vote("finding", &json!("Quokka"), vote).unwrap();
    let subject = served.item("finding", &json!("Wombat"))["subject"].take();
    let detail = served.get(&format!("api/item?subject={}", text(&subject)));
    let add = json!({
        "action": "add", "case": cases[0]["id"], "place": place(issue, 1, 1), "title": "T",
        "description": "D", "family": "race", "severity": "low", "finding": detail["finding"]["key"],
    });
    served.record(&add).unwrap();
    apply(&fixture, "bench", "out", &[]);
    let verdicts = |dataset| {
        let score = fixture.stdout(&["score", dataset, "found.jsonl", "--json"]);
        let score: Value = serde_json::from_str(&score).unwrap();
        list(&score["verdicts"])
            .iter()
            .map(|it| text(&it["verdict"]).to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(verdicts("bench"), ["noise", "hit", "valid"]);
    assert_eq!(verdicts("out"), ["noise", "hit", "hit"]);
    let [before, after] =
        ["bench", "out"].map(|it| fixture.stdout(&["score", it, "found.jsonl", "--json"]));
    assert!(before.contains(r#"first said \"the caller checks\""#), "{before}");
    assert!(before.contains("are not applied: 1;") && !after.contains("are not applied"));
}

#[test]
fn a_real_defect_is_confirmed_with_its_fix_or_takes_its_case_with_it() {
    let fixture = crate::historical::downstream::mined();
    let before = json_lines(&fixture.read("out/cases.jsonl"));
    let issue = &before[0]["issues"][0];
    let served = Served::start(&fixture, "out", "first", &[]);
    served.accept("issue", &issue["id"]);
    let after = apply(&fixture, "out", "confirmed", &[]);
    assert_eq!(after[0]["kind"], "historical");
    for field in ["fix", "fixed_by", "start_line"] {
        assert_eq!(after[0]["issues"][0][field], issue[field]);
    }
    served.reject("issue", &issue["id"]);
    assert_eq!(apply(&fixture, "out", "rejected", &[]).len(), before.len() - 1);
}
