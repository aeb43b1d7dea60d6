//! What every command shares: `prsmith.toml`, errors, and reading a dataset from someone else.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::generate::{SOURCE, cases, with_demo};
use crate::support::Fixture;

#[test]
fn a_flag_beats_its_commands_table_which_beats_a_top_level_key() {
    let fixture = with_demo();
    let settings = "\u{feff}seed = 1\r\nmin_files = 2\r\ncases = 9\r\ncommits = true\r\n\
                    since = 2020-01-02\r\n[generate]\r\ncases = 2\r\noutput = 'out'\r\n";
    fs::write(fixture.path("prsmith.toml"), settings).unwrap();
    fixture.stdout(&["generate", SOURCE, "--seed", "5"]);
    let manifest: Value = serde_json::from_str(&fixture.read("out/dataset.json")).unwrap();
    let used = ["seed", "min_files", "cases", "commits", "since"].map(|k| &manifest["settings"][k]);
    assert_eq!(json!(used), json!([5, 2, 2, true, "2020-01-02T00:00:00Z"]));
}

#[test]
fn a_wrong_setting_gets_its_line_and_the_next_step() {
    let fixture = Fixture::new();
    for (settings, expected) in [
        ("seed = 1\nmin-file = 2", ":2: unknown key `min-file`\n  hint: did you mean `min-files`?"),
        ("[generat]", ":1: unknown table `generat`\n  hint: did you mean `generate`?"),
        ("[prs]\ncases = 3", ":2: unknown [prs] key `cases`"),
        ("\nclean = 7", ":2: bad value for `clean`: expected a number from 0 to 1"),
        ("seed = [1, 2]", ":1: bad value for `seed`: it takes a single value"),
        ("bugs = 1..3", "prsmith.toml:1: "),
    ] {
        fs::write(fixture.path("prsmith.toml"), settings).unwrap();
        let error = fixture.stderr(&["generate", "shop"], 2);
        assert!(error.contains(expected), "{error}");
    }
    assert!(fixture.stderr(&["prs", "shop", "--config", "other.toml"], 2).contains("other.toml"));
    assert!(fixture.stdout(&["generate", "--help"]).contains("Examples:"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let fixture = with_demo();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut show = fixture.process(&["show", "demo"]);
    let output = show.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn show_marks_each_issue_and_prints_no_control_characters() {
    let fixture = with_demo();
    let mut case = cases(&fixture, "demo").into_iter().find(|it| it["kind"] == "injected").unwrap();
    case["pr"]["title"] = json!("\u{1b}[2Jcleared");
    fs::write(fixture.path("demo/cases.jsonl"), format!("\u{feff}{case:#}\r\n\r\n")).unwrap();
    let shown = fixture.stdout(&["show", "demo", &case["id"].as_str().unwrap()[..4]]);
    assert!(!shown.contains('\u{1b}') && !fixture.stdout(&["show", "demo"]).contains('\u{1b}'));
    for issue in case["issues"].as_array().unwrap() {
        assert!(shown.contains(&format!("): {}", issue["title"].as_str().unwrap())), "{shown}");
        let mark = issue["start_line"].as_u64().map(|line| format!("▶{line:>5} "));
        assert!(mark.is_none_or(|mark| shown.contains(&mark)), "{shown}");
    }
}

#[test]
fn a_dataset_cannot_lead_outside_its_folder() {
    let fixture = with_demo();
    let sound = cases(&fixture, "demo").remove(0);
    for (field, value, expected) in [
        ("diff", "../secret", "leads outside"),
        ("diff", "/secret", "leads outside"),
        ("id", "../id", "no file name"),
        ("repo", "..", "no source `..`"),
    ] {
        let mut case = sound.clone();
        case[field] = json!(value);
        fs::write(fixture.path("demo/cases.jsonl"), case.to_string()).unwrap();
        let error = fixture.stderr(&["show", "demo"], 1);
        assert!(error.contains(expected), "{error}");
    }
    #[cfg(unix)]
    {
        fs::write(fixture.path("demo/cases.jsonl"), sound.to_string()).unwrap();
        fs::rename(fixture.path("demo/diffs"), fixture.path("outside")).unwrap();
        std::os::unix::fs::symlink("../outside", fixture.path("demo/diffs")).unwrap();
        assert!(fixture.stderr(&["merge", "demo", "-o", "copy"], 1).contains("is a link"));
    }
}

#[test]
fn a_newer_format_and_a_folder_that_is_no_dataset_are_named() {
    let fixture = Fixture::new();
    assert!(fixture.stderr(&["show", "shop"], 1).contains("shop is not a dataset"));
    fixture.write("dataset.json", r#"{"format_version": 3}"#);
    assert!(fixture.stderr(&["show", "shop"], 1).contains("format_version 3"));
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let script = Fixture::new().stdout(&["completions", "bash"]);
    assert!(script.contains("generate") && script.contains("--min-files"));
}

/// The fixture was written by the first release, and must never be regenerated.
#[test]
fn a_format_1_dataset_still_opens_whole() {
    let fixture = Fixture::new();
    let dataset = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");
    fixture.stdout(&["merge", dataset, "-o", "copy"]);
    let stored = std::fs::read_to_string(format!("{dataset}/cases.jsonl")).unwrap();
    let mut stored = crate::support::json_lines(&stored);
    stored.iter_mut().for_each(|case| case["withheld_tests"] = serde_json::Value::Null);
    assert_eq!(crate::generate::cases(&fixture, "copy"), stored);
    let id = stored[0]["id"].as_str().unwrap();
    assert!(
        fixture
            .stdout(&["show", dataset, id])
            .contains(stored[0]["issues"][0]["title"].as_str().unwrap())
    );
    fixture.stdout(&["checkout", dataset, id, "case"]);

    let applied = fixture.stdout(&["annotate", "copy", "--apply", "-o", "validated"]);
    assert!(applied.contains("1 issue corrected") && applied.contains("1 issue removed"));

    let (source, rules) = ("copy/repos/shop/source.git", "copy/repos/shop/rules.json");
    fixture.stdout(&["rules", source, "--rules", rules, "-o", "rules"]);
    let rewritten = fixture.read("rules/rules.json");
    let is_new =
        |line: &str| line.contains("\"lintable\":") || line.contains("\"enforced_in_ci\":");
    let kept: String = rewritten.split_inclusive('\n').filter(|line| !is_new(line)).collect();
    assert_eq!(kept, fixture.read(rules));
}
