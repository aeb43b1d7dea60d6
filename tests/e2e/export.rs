//! `export` to SARIF, CSV and Harbor tasks.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::run::demo;

fn issues(case: &Value) -> &[Value] {
    case["issues"].as_array().unwrap()
}

#[test]
fn sarif_has_a_run_for_each_case_and_a_result_for_each_issue() {
    let (fixture, cases) = demo();
    let call = ["export", "bench", "--format", "sarif", "-o", "key.sarif"];
    fixture.stdout(&call);
    let log: Value = serde_json::from_str(&fixture.read("key.sarif")).unwrap();
    for (at, case) in cases.iter().enumerate() {
        let run = &log["runs"][at];
        assert_eq!(run["properties"]["case"], case["id"]);
        for (number, issue) in issues(case).iter().enumerate() {
            let place = &run["results"][number]["locations"][0]["physicalLocation"];
            assert_eq!(place["artifactLocation"]["uri"], issue["file_path"]);
            assert_eq!(place["region"]["startLine"], issue["start_line"]);
        }
    }
    assert!(fixture.stderr(&call, 1).contains("already exists"));
}

#[test]
fn a_folder_under_a_files_name_is_pointed_out() {
    let (fixture, _) = demo();
    let export = |name| fixture.stderr(&["export", "bench", "--format", "qodo", "-o", name], 0);
    assert!(export("bench.jsonl").contains("bench.jsonl is a folder"));
    assert!(!export("qodo").contains("is a folder"));
}

#[test]
fn csv_has_a_row_for_each_issue_and_no_formula() {
    let (fixture, mut cases) = demo();
    cases[0]["issues"][0]["title"] = json!("=1+1, \"quoted\"\nand more");
    let key: String = cases.iter().map(|case| format!("{case}\n")).collect();
    fs::write(fixture.path("bench/cases.jsonl"), key).unwrap();
    fixture.stdout(&["export", "bench", "--format", "csv", "-o", "key.csv"]);
    let mut table = csv::Reader::from_path(fixture.path("key.csv")).unwrap();
    let title = table.headers().unwrap().iter().position(|name| name == "title").unwrap();
    let rows: Vec<_> = table.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), cases.iter().flat_map(issues).count());
    assert_eq!(&rows[0][title], "'=1+1, \"quoted\"\nand more");
}

#[test]
fn a_harbor_task_stands_alone_and_rewards_only_a_real_review() {
    let (fixture, cases) = demo();
    fixture.stdout(&["export", "bench", "--format", "harbor", "-o", "tasks"]);
    let (case, id) = (&cases[0], cases[0]["id"].as_str().unwrap());
    let task = fixture.path(&format!("tasks/{id}"));
    let diff = fixture.read(&format!("bench/diffs/{id}.diff"));
    fs::remove_dir_all(fixture.path("bench")).unwrap();
    assert!(fixture.read(&format!("tasks/{id}/task.toml")).parse::<toml::Table>().is_ok());
    let instruction = fixture.read(&format!("tasks/{id}/instruction.md"));
    assert!(!instruction.contains(issues(case)[0]["title"].as_str().unwrap()));
    assert!(!instruction.contains(&format!("#{}", case["pr"]["number"])));

    // What the Dockerfile does.
    let repo = fixture.path("app");
    fs::create_dir(&repo).unwrap();
    fs::rename(task.join("environment/git"), repo.join(".git")).unwrap();
    fixture.git_in(&repo, &["reset", "-q", "--hard"]);
    assert_eq!(fs::read_dir(task.join("environment")).unwrap().count(), 1);
    assert_eq!(fixture.git_in(&repo, &["rev-list", "--all", "--count"]), "2");
    fs::write(fixture.path("pr.diff"), diff).unwrap();
    fixture.git_in(&repo, &["apply", "--reverse", "--check", "../pr.diff"]);

    let reward = |findings: String| {
        fs::write(fixture.path("findings.json"), findings).unwrap();
        let paths =
            [task.join("tests/grade.py"), fixture.path("findings.json"), fixture.path("logs")];
        assert!(Command::new("python3").args(paths).output().unwrap().status.success());
        fixture.read("logs/reward.txt").trim().parse::<f64>().unwrap()
    };
    let saying = |message: fn(&Value) -> Value| {
        let finding = |it: &Value| json!({"file": it["file_path"], "start_line": it["start_line"], "message": message(it)});
        json!(Vec::from_iter(issues(case).iter().map(finding))).to_string()
    };
    assert_eq!(reward(fixture.read(&format!("tasks/{id}/solution/findings.json"))), 1.0);
    assert_eq!(reward(saying(|_| json!("This line may have a problem."))), 0.0);
    assert_eq!(reward(saying(|issue| issue["problematic_code_snippet"].clone())), 0.0);
    assert_eq!(reward("{".to_owned()), 0.0);
}

#[test]
fn text_stays_text_in_each_format() {
    let (fixture, mut cases) = demo();
    cases.truncate(1);
    let (id, text) = (cases[0]["id"].as_str().unwrap().to_owned(), "\x1b[31mf'{0}'\x1b[0m\x07");
    (cases[0]["pr"]["title"], cases[0]["issues"][0]["title"]) = (json!(text), json!(text));
    fs::write(fixture.path("bench/cases.jsonl"), format!("{}\n", cases[0])).unwrap();
    for format in ["csv", "sarif", "harbor"] {
        fixture.stdout(&["export", "bench", "--format", format, "-o", format, "--owner", "acme"]);
    }
    for file in ["csv", &format!("harbor/{id}/instruction.md")] {
        let written = fixture.read(file);
        assert!(
            written.contains(r"f'{0}'\u{7}") && !written.contains(['\x1b', '\x07']),
            "{written}"
        );
    }
    assert!(fixture.read("sarif").contains("f'{{0}}'"));
    assert!(fixture.stdout(&["score", "bench", "sarif", "--json"]).contains("f'{0}'"));
    let task: toml::Table = fixture.read(&format!("harbor/{id}/task.toml")).parse().unwrap();
    assert_eq!(task["task"]["name"].as_str().unwrap(), format!("acme/shop-{id}"));
}
