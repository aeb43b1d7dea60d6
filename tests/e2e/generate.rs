//! `demo`, `generate`, `merge` and `export`, on the demo's repository.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Fixture, json_lines};

pub const SOURCE: &str = "demo/repos/shop/source.git";

/// A scratch folder with the demo's dataset in `demo`.
pub fn with_demo() -> Fixture {
    let fixture = Fixture::new();
    fixture.add_demo("demo");
    fixture
}

pub fn cases(fixture: &Fixture, dataset: &str) -> Vec<Value> {
    json_lines(&fixture.read(&format!("{dataset}/cases.jsonl")))
}

/// Every file under a folder, with its content.
pub fn snapshot(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                files.insert(path.strip_prefix(root).unwrap().into(), fs::read(&path).unwrap());
            }
        }
    }
    files
}

/// Runs `generate` on two clones of the demo's repository.
fn generate_two(fixture: &Fixture, output: &str, flags: &[&str]) {
    for clone in ["east", "west"].into_iter().filter(|clone| !fixture.path(clone).exists()) {
        fixture.git_in(&fixture.path(""), &["clone", "-q", SOURCE, clone]);
    }
    fixture.stdout(&[&["generate", "east", "west", "-o", output], flags].concat());
}

#[test]
fn the_demo_gives_several_cases_and_the_same_bytes_every_time() {
    let fixture = with_demo();
    let printed = fixture.stdout(&["demo"]);
    for expected in ["too-recent", "too-small", "follow-up-fix", "Wrote output/demo"] {
        assert!(printed.contains(expected), "{printed}");
    }
    assert!(snapshot(&fixture.path("demo")) == snapshot(&fixture.path("output/demo")));
    let cases = cases(&fixture, "demo");
    assert!(cases.iter().filter(|case| case["kind"] == "injected").count() >= 3);
}

#[test]
fn threads_do_not_change_the_bytes_and_the_source_is_not_written_to() {
    let fixture = with_demo();
    let state = || {
        let files = snapshot(&fixture.path(SOURCE)).into_keys();
        let time = |file: &PathBuf| fixture.path(SOURCE).join(file).metadata().unwrap().modified();
        files.map(|file| (time(&file).unwrap(), file)).collect::<Vec<_>>()
    };
    let before = state();
    fixture.stdout(&["generate", SOURCE, "-o", "one", "--jobs", "1"]);
    fixture.stdout(&["generate", SOURCE, "-o", "five", "--jobs", "5"]);
    assert!(snapshot(&fixture.path("one")) == snapshot(&fixture.path("five")));
    fixture.stdout(&["checkout", "one", cases(&fixture, "one")[0]["id"].as_str().unwrap(), "case"]);
    assert_eq!(state(), before);
    assert_eq!(fixture.stdout(&["prs", SOURCE, "--json"]), fixture.read("one/funnel.jsonl"));
}

#[test]
fn sources_share_the_cases_and_a_case_does_not_depend_on_the_others() {
    let fixture = with_demo();
    generate_two(&fixture, "few", &["--cases", "3"]);
    generate_two(&fixture, "all", &["--cases", "all"]);
    let (few, all) = (cases(&fixture, "few"), cases(&fixture, "all"));
    assert!(few.iter().map(|case| &case["repo"]).eq(["east", "east", "west"].iter()));
    assert!(few.iter().all(|case| all.contains(case)));
    assert_eq!(json_lines(&fixture.read("few/funnel.jsonl")).last().unwrap()["outcome"], "kept");
}

#[test]
fn clean_cases_are_drawn_from_the_same_prs() {
    let fixture = with_demo();
    let [injected, clean] = ["0", "1"].map(|share| {
        fixture.stdout(&["generate", SOURCE, "--clean", share, "-o", share]);
        cases(&fixture, share)
    });
    assert!(injected.iter().map(|case| &case["id"]).eq(clean.iter().map(|case| &case["id"])));
    assert!(injected.iter().all(|case| case["kind"] == "injected"));
    assert!(clean.iter().all(|case| case["kind"] == "clean" && case["issues"][0].is_null()));
}

#[test]
fn shards_merge_into_the_unsharded_bytes_and_a_wrong_set_is_named() {
    let fixture = with_demo();
    for limit in ["3", "all"] {
        generate_two(&fixture, limit, &["--cases", limit]);
        let [a, b, c] = [1, 2, 3].map(|index| {
            let output = format!("{limit}-{index}");
            generate_two(&fixture, &output, &["--cases", limit, "--shard", &format!("{index}/3")]);
            output
        });
        let merged = format!("{limit}-merged");
        fixture.stdout(&["merge", &c, &a, &b, "-o", &merged]);
        assert!(snapshot(&fixture.path(limit)) == snapshot(&fixture.path(&merged)), "{limit}");
    }
    for (parts, expected) in [
        (&["3-1", "3-3"][..], "shard 2/3 is missing"),
        (&["3-1", "3-2", "3-2", "3-3"], "shard 2/3 is repeated"),
        (&["3-1", "all-2", "3-3"], "all-2 does not match 3-1: cases is \"all\", not 3"),
        (&["3-1", "demo"], "demo is no shard"),
    ] {
        let error = fixture.stderr(&[&["merge", "-o", "bad"], parts].concat(), 1);
        assert!(error.contains(expected), "{error}");
        assert!(!fixture.path("bad").exists());
    }
}

#[test]
fn whole_datasets_join_without_repeats_also_in_place() {
    let fixture = with_demo();
    fixture.stdout(&["generate", SOURCE, "-o", "other", "--cases", "2", "--seed", "1"]);
    let total = cases(&fixture, "demo").len() + 2;
    fixture.stdout(&["merge", "other", "demo", "demo", "-o", "joined"]);
    fixture.stdout(&["merge", "demo", "--into", "other"]);
    fs::remove_dir_all(fixture.path("demo")).unwrap();
    let joined = cases(&fixture, "joined");
    assert_eq!(joined.len(), total);
    assert_eq!(cases(&fixture, "other"), joined);
    fixture.stdout(&["checkout", "other", joined[total - 1]["id"].as_str().unwrap(), "case"]);
}

#[test]
fn an_update_cut_short_after_its_rename_is_finished_by_the_next_reader() {
    let fixture = with_demo();
    fs::create_dir(fixture.path("demo/.update")).unwrap();
    let first = cases(&fixture, "demo").remove(0);
    fs::write(fixture.path("demo/.update/cases.jsonl"), first.to_string()).unwrap();
    assert!(fixture.stdout(&["show", "demo"]).starts_with("demo: 1 case "));
    assert!(!fixture.path("demo/.update").exists());
}

#[test]
fn a_folder_in_use_is_refused_and_a_failed_run_leaves_nothing() {
    let fixture = with_demo();
    let before = snapshot(&fixture.path(""));
    let error = fixture.stderr(&["generate", SOURCE, "-o", "demo"], 1);
    assert!(error.contains("error: demo already holds something\n  hint: "), "{error}");
    let error = fixture.stderr(&["generate", SOURCE, "-o", "none", "--min-files", "9"], 1);
    assert!(error.contains("were too-small: try --min-files 1"), "{error}");
    assert!(snapshot(&fixture.path("")) == before && !fixture.path("none").exists());
}

#[test]
fn what_a_killed_run_left_is_cleared_and_an_empty_folder_is_filled() {
    let fixture = Fixture::new();
    fs::create_dir_all(fixture.path(".out.prsmith-partial/content/stale")).unwrap();
    fs::create_dir(fixture.path("out")).unwrap();
    fixture.stdout(&["demo", "-o", "out"]);
    assert!(!fixture.path(".out.prsmith-partial").exists() && !fixture.path("out/stale").exists());

    fs::create_dir(fixture.path("here")).unwrap();
    fixture.prsmith(&["demo", "-o", "."]).current_dir(fixture.path("here")).assert().success();
    assert!(snapshot(&fixture.path("here")) == snapshot(&fixture.path("out")));
}

#[test]
fn the_qodo_export_has_every_issue_and_rule() {
    let fixture = with_demo();
    fixture.stdout(&["export", "demo", "--format", "qodo", "-o", "qodo", "--fork-owner", "team"]);
    let (rows, cases) = (json_lines(&fixture.read("qodo/bench.jsonl")), cases(&fixture, "demo"));
    let rules = json_lines(&fixture.read("qodo/rules_for_repo.jsonl")).remove(0);
    let rules = rules["extracted_rules"].as_array().unwrap();
    assert_eq!(rows.len(), cases.len());
    for (number, (row, case)) in (1..).zip(rows.iter().zip(&cases)) {
        let issues = case["issues"].as_array().unwrap();
        assert_eq!(row["pr_url_to_review"], format!("https://github.com/team/shop/pull/{number}"));
        assert_eq!(row["num_of_issues"], issues.len());
        for (exported, issue) in row["issues"].as_array().unwrap().iter().zip(issues) {
            assert_eq!(exported["start_line"], issue["start_line"]);
            let has_rule = rules.iter().any(|rule| rule["title"] == exported["rule_name"]);
            assert_eq!(has_rule, issue["kind"] == "violation");
        }
    }
}
