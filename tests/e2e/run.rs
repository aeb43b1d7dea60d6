//! `run`, and `merge` on its shards.

mod tools;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Fixture, json_lines};

/// The demo dataset at `bench`, and its cases.
pub fn demo() -> (Fixture, Vec<Value>) {
    let fixture = Fixture::new();
    fixture.add_demo("bench");
    let cases = json_lines(&fixture.read("bench/cases.jsonl"));
    (fixture, cases)
}

/// The arguments that run a shell line as the reviewer `r`.
fn reviewer<'a>(output: &'a str, flags: &[&'a str], line: &'a str) -> Vec<&'a str> {
    [&["run", "bench", "--name", "r", "-o", output], flags, &["--", "sh", "-c", line]].concat()
}

#[test]
fn a_reviewer_gets_a_checkout_and_the_pr_without_its_number() {
    let (fixture, cases) = demo();
    let script = r#"git diff main pr | git patch-id | cut -c-40 > ../own
        git patch-id < "$PRSMITH_DIFF" | cut -c-40 | cmp - ../own && test -f "$PRSMITH_BODY" &&
        echo "$PWD/AGENTS.md:3: $(cat "$PRSMITH_TITLE")" > "$PRSMITH_OUTPUT"; echo chatter"#;
    fs::write(fixture.path("review.sh"), script).unwrap();
    fixture.stdout(&["run", "bench", "--name", "r", "-o", "out.jsonl", "--", "sh", "review.sh"]);
    let findings = json_lines(&fixture.read("out.jsonl"));
    assert_eq!(findings.len(), cases.len());
    for (finding, case) in findings.iter().zip(&cases) {
        let title = case["pr"]["title"].as_str().unwrap().split(" (#").next();
        let expected = json!({"case": case["id"], "reviewer": "r", "file": "AGENTS.md",
            "start_line": 3, "end_line": 3, "message": title});
        assert_eq!(*finding, expected);
    }
    let raw = format!("out.jsonl.raw/{}-1/stdout", cases[0]["id"].as_str().unwrap());
    assert_eq!(fixture.read(&raw), "chatter\n");
}

#[test]
fn failures_are_recorded_and_only_they_are_tried_again() {
    let (fixture, cases) = demo();
    let actions = [
        "echo boom >&2; exit 1",
        "sleep 60",
        "echo 'I cannot help with that'",
        "echo 'a.py:1: half done'; exit 3",
        "echo 'a.py:1: as a linter'; exit 1",
    ];
    let arms =
        cases.iter().zip(actions).map(|(case, action)| format!("{}) {action};;", case["id"]));
    let line = format!(
        r#"echo >> "$HOME/calls"; test -e "$HOME/mended" || case $PRSMITH_CASE in {} esac"#,
        String::from_iter(arms)
    );
    let call = reviewer("out.jsonl", &["--timeout", "3"], &line);
    assert!(fixture.stdout(&call).contains("4 failed"));
    let lines = json_lines(&fixture.read("out.jsonl"));
    let causes = ["exited with 1: boom", "time limit", "cannot be read", "exited with 3"];
    for (line, cause) in lines.iter().zip(causes) {
        assert!(line["status"] == "failed" && line["error"].to_string().contains(cause), "{line}");
    }
    assert_eq!(lines[4]["message"], "as a linter");

    fs::write(fixture.path("mended"), "").unwrap();
    assert!(fixture.stdout(&call).contains("0 failed"));
    assert_eq!(fixture.read("calls").len(), cases.len() + 4);
    let lines = json_lines(&fixture.read("out.jsonl"));
    assert_eq!([&lines[0]["status"], &lines[4]["message"]], ["no-findings", "as a linter"]);
}

#[test]
fn a_wrong_call_loses_nothing() {
    let (fixture, _) = demo();
    fs::write(fixture.path("notes.jsonl"), "mine").unwrap();
    assert!(fixture.stderr(&reviewer("notes.jsonl", &[], ":"), 1).contains("already holds"));
    assert_eq!(fixture.read("notes.jsonl"), "mine");

    fixture.stdout(&["run", "bench", "--baseline", "spray", "-o", "out.jsonl"]);
    let sprayed = fixture.read("out.jsonl");
    assert!(fixture.stderr(&reviewer("out.jsonl", &[], ":"), 1).contains("another name, command"));
    assert_eq!(fixture.read("out.jsonl"), sprayed);
    fixture.stdout(&["run", "bench", "--baseline", "silent", "-o", "out.jsonl", "--fresh"]);
    assert!(json_lines(&fixture.read("out.jsonl")).iter().all(|it| it["status"] == "no-findings"));

    assert!(fixture.stderr(&["run", "bench", "-o", "x", "--", "absent"], 2).contains("no program"));
    assert!(fixture.stderr(&["run", "bench", "-o", "x"], 2).contains("no reviewer"));
    assert!(fixture.stderr(&reviewer("x", &[], "exit 2"), 1).contains("failed on every case"));
}

#[test]
fn shards_join_to_the_unsharded_file_and_a_wrong_set_is_named() {
    let (fixture, _) = demo();
    let line = r#"git diff --name-only main pr | sed "s|.*|$PWD/&:$PRSMITH_REPEAT: in $PWD/&|""#;
    let run = |output, shard, line| {
        fixture.stdout(&reviewer(output, &["--repeats", "2", "--shard", shard], line));
    };
    run("whole", "1/1", line);
    for (output, shard) in [("a", "1/4"), ("b", "2/4"), ("c", "3/4"), ("d", "4/4")] {
        run(output, shard, line);
    }
    fixture.stdout(&["merge", "c", "a", "a.raw", "d", "b", "-o", "joined"]);
    assert_eq!(fixture.read("joined"), fixture.read("whole"));
    let kept = |name| fs::read_dir(fixture.path(name)).unwrap().count();
    assert_eq!(kept("joined.raw"), kept("whole.raw"));
    assert!(fixture.read("joined").contains(r#""repeat":2"#));

    run("other", "4/4", ":");
    let text = fixture.read("d");
    fs::write(fixture.path("cut"), text.trim_end().rsplit_once('\n').unwrap().0).unwrap();
    for (last, fault) in [
        (&[][..], "missing: shard 4/4"),
        (&["d", "b"], "shard 2/4 is repeated"),
        (&["other"], "the command differs"),
        (&["cut"], "shard 4/4, is cut off"),
        (&["whole"], "whole is not a shard"),
    ] {
        let error = fixture.stderr(&[&["merge", "-o", "no", "a", "b", "c"], last].concat(), 1);
        assert!(error.contains(fault), "{error}");
    }
    assert!(!fixture.path("no").exists());
}

#[test]
fn the_answer_is_hidden_or_the_user_is_told_that_it_is_not() {
    let (fixture, _) = demo();
    let line = r#"test -e "$HOME/bench/cases.jsonl" && echo a.py:1: seen; :"#;
    let warned = fixture.stderr(&reviewer("open", &["--sandbox", "never"], line), 0);
    assert!(warned.contains("could read the answer key") && fixture.read("open").contains("seen"));

    let call = reviewer("shut", &["--sandbox", "always"], line);
    let probe = "--dev-bind / / --unshare-pid --proc /proc true".split(' ');
    if Command::new("bwrap").args(probe).output().is_ok_and(|it| it.status.success()) {
        assert!(fixture.stdout(&call).contains("0 findings"));
    } else {
        assert!(fixture.stderr(&call, 1).contains("bubblewrap"));
    }
}

#[test]
fn the_model_baseline_works_through_batch_files() {
    let (fixture, cases) = demo();
    let call =
        ["run", "bench", "--baseline", "model", "--model", "m", "-o", "out", "--repeats", "2"];
    let call = [&call[..], &["--model-requests", "requests.jsonl"]].concat();
    assert!(fixture.stdout(&call).contains("not written yet") && !fixture.path("out").exists());
    let requests = fixture.read("requests.jsonl");
    assert_eq!(requests.lines().count(), 2 * cases.len());
    assert!(!requests.contains(cases[0]["issues"][0]["description"].as_str().unwrap()));

    let finding =
        json!({"file": "b/a.py", "start_line": 9, "end_line": null, "message": "Off by one"});
    let replies = json_lines(&requests).into_iter().enumerate().map(|(at, request)| {
        let content =
            if at == 0 { "No.".to_owned() } else { json!({"findings": [finding]}).to_string() };
        let body = json!({"choices": [{"message": {"content": content}, "finish_reason": "stop"}]});
        let response = json!({"status_code": 200, "body": body});
        format!("{}\n", json!({"custom_id": request["custom_id"], "response": response}))
    });
    fs::write(fixture.path("replies.jsonl"), String::from_iter(replies)).unwrap();
    let printed = fixture.stdout(&[&call[..], &["--model-replies", "replies.jsonl"]].concat());
    assert!(printed.contains("1 failed"), "{printed}");
    let lines = json_lines(&fixture.read("out"));
    let found = lines.iter().filter(|it| it["end_line"] == 9 && it["reviewer"] == "m");
    assert_eq!(found.count(), 2 * cases.len() - 1);
}

#[test]
fn the_pass_rate_counts_what_a_fixer_mends_from_the_findings() {
    let (fixture, mut cases) = demo();
    cases.truncate(1);
    cases[0]["issues"][0]["behavioural_oracle"] = json!({"tests": ["t.py::a"], "shared": false});
    fs::write(fixture.path("bench/cases.jsonl"), format!("{}\n", cases[0])).unwrap();
    let issues = cases[0]["issues"].as_array().unwrap();
    // Each reviewer's message names a patch, which the fixer applies.
    let mut findings = String::new();
    for (name, issue) in ["first", "second"].into_iter().zip(issues) {
        fs::write(fixture.path(name), issue["fix"].as_str().unwrap()).unwrap();
        findings += &format!("{}\n", json!({"reviewer": name, "message": name}));
    }
    findings += r#"{"reviewer":"idle","message":"absent"}"#;
    fs::write(fixture.path("findings.jsonl"), findings).unwrap();
    let fixer =
        r#"git apply "$HOME/$(sed 's/.*"message":"\([a-z]*\)".*/\1/' "$PRSMITH_FINDINGS")""#;
    fs::write(fixture.path("fix.sh"), fixer).unwrap();
    let test =
        r#"git apply -R --check "$HOME/first" && echo PASSED t.py::a || ! echo FAILED t.py::a"#;

    let call =
        ["score", "bench", "findings.jsonl", "--json", "--fixer", "sh fix.sh", "--test", test];
    let score: Value = serde_json::from_str(&fixture.stdout(&call)).unwrap();
    let report = &score["pass_rate"];
    let passed =
        |rates: &Value| json!([rates["structural"]["passed"], rates["behavioural"]["passed"]]);
    for (name, expected) in [("first", [1, 1]), ("second", [1, 0]), ("idle", [0, 0])] {
        assert_eq!(passed(&report["reviewers"][name]), json!(expected), "{name}");
    }
    assert_eq!(passed(&report["union"]), json!([2, 1]));
    assert_eq!(report["union"]["all"]["oracles"], issues.len() + 1);
    assert_eq!(report["failures"][0]["reviewer"], "idle");
}
