//! Issues that span files, and cases whose tests are hidden.

use std::fs;

use serde_json::{Value, json};

use super::apply::{apply, assert_located_and_reversible};
use super::{Served, bench, list, place, text, write_cases};

const TESTS: &str = "tests/test_ledger.py";

/// Takes a file out of the case's stored diff, as withholding it does.
fn cut_from_diff(fixture: &crate::support::Fixture, case: &Value, path: &str) -> String {
    let name = format!("bench/{}", text(&case["diff"]));
    let diff = fixture.read(&name);
    let start = diff.find(&format!("diff --git a/{path}")).unwrap();
    let end = diff[start..].find("\ndiff --git").map_or(diff.len(), |at| start + at + 1);
    fs::write(fixture.path(&name), [&diff[..start], &diff[end..]].concat()).unwrap();
    diff[start..end].to_owned()
}

#[test]
fn an_issue_in_two_files_stays_or_leaves_whole() {
    let (fixture, mut cases) = bench();
    let forgotten = cut_from_diff(&fixture, &cases[0], "stock/src/lib.rs");
    let issue = &mut cases[0]["issues"][0];
    issue["other_edits"] = json!([{"action": "withhold", "path": "stock/src/lib.rs"}]);
    issue["fix"] = format!("{}{forgotten}", text(&issue["fix"])).into();
    write_cases(&fixture, &cases[..1]);
    let [wide, other] = [0, 1].map(|index| &cases[0]["issues"][index]);

    let served = Served::start(&fixture, "bench", "first", &[]);
    served.reject("issue", &other["id"]);
    let changes = json!({"place": place(wide, 24, 26)});
    served.vote("issue", &wide["id"], json!({"verdict": "accept", "changes": changes})).unwrap();
    let after = apply(&fixture, "bench", "out", &[]);
    assert_eq!(after[0]["issues"][0]["end_line"], 26);
    assert_located_and_reversible(&fixture, &after[0]);

    Served::start(&fixture, "out", "first", &[]).reject("issue", &wide["id"]);
    apply(&fixture, "out", "again", &[]);
    let has_it =
        |it| fixture.read(&format!("{it}/{}", text(&cases[0]["diff"]))).contains("mod holds");
    assert_eq!([has_it("out"), has_it("again")], [false, true]);
}

#[test]
fn hidden_tests_return_with_the_last_bug() {
    let (fixture, mut cases) = bench();
    cases[2]["withheld_tests"] = cut_from_diff(&fixture, &cases[2], TESTS).into();
    cases[2]["withheld_edits"] = json!([{"action": "withhold", "path": TESTS}]);
    write_cases(&fixture, &cases[2..3]);
    let bugs: Vec<_> = list(&cases[2]["issues"]).iter().filter(|it| it["kind"] == "bug").collect();
    let shows_tests =
        |it| fixture.read(&format!("{it}/{}", text(&cases[2]["diff"]))).contains(TESTS);

    Served::start(&fixture, "bench", "first", &[]).reject("issue", &bugs[0]["id"]);
    let after = apply(&fixture, "bench", "out", &[]);
    assert!(!shows_tests("out"));
    assert_located_and_reversible(&fixture, &after[0]);

    Served::start(&fixture, "out", "first", &[]).reject("issue", &bugs[1]["id"]);
    assert_eq!(apply(&fixture, "out", "again", &[])[0]["withheld_tests"], Value::Null);
    assert!(shows_tests("again"));
}
