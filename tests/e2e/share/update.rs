//! `generate --update`: new PRs join a dataset, and nothing in it is lost or repeated.

use std::fs;

use serde_json::{Value, json};

use super::{SMALL, merge, source, text, words, write_cases};
use crate::annotate::Served;
use crate::generate::{cases, snapshot};
use crate::support::{Fixture, json_lines};

fn numbers(lines: &[Value], pointer: &str) -> Value {
    lines.iter().map(|line| line.pointer(pointer).unwrap().clone()).collect()
}

/// The dataset `bench` of PRs 1 to 3, made when PR 4 was too recent. Then a month passes, in which
/// PR 1 is reverted, PR 2 is fixed, and PRs 5 and 6 are merged.
fn a_month_later() -> Fixture {
    let fixture = Fixture::new();
    fixture.write("README.md", "A shop.\n").commit("Start");
    let commits = [1, 2, 3].map(|number| merge(&fixture, "app", &format!("part_{number}"), number));
    fixture.wait_days(20);
    merge(&fixture, "app", "part_4", 4);
    fixture.stdout(&words(&format!("generate shop -o bench --seed 7 {SMALL}")));

    fixture.git(&["revert", "--no-edit", &commits[0]]);
    fixture
        .write("app/part_2.py", source("part_2").replace("< 3", "<= 3"))
        .commit("Fix the last try");
    (5..=6).for_each(|number| drop(merge(&fixture, "app", &format!("part_{number}"), number)));
    fixture.wait_days(30);
    fixture.commit("Release");
    fixture
}

#[test]
fn an_update_keeps_every_decision_and_repeats_no_pr_even_after_a_kill() {
    let fixture = a_month_later();
    let mut old = cases(&fixture, "bench");
    old[0]["issues"][0]["behavioural_oracle"] = json!({"tests": ["a"], "shared": false});
    old[0]["withheld_tests"] = json!("A hidden test");
    write_cases(&fixture, "bench", &old);
    let served = Served::start(&fixture, "bench", "first", &[]);
    old.iter().for_each(|case| served.accept("issue", &case["issues"][0]["id"]));
    let visible = || {
        let mut files = snapshot(&fixture.path("bench"));
        files.retain(|path, _| !path.to_string_lossy().starts_with('.'));
        files
    };
    let before = visible();

    // The limit on a file's size kills it in the middle of the key.
    let mut killed = fixture.isolated("sh");
    killed.args([
        "-c",
        r#"ulimit -c 0; ulimit -f 2; exec "$0" generate --update bench"#,
        env!("CARGO_BIN_EXE_prsmith"),
    ]);
    assert_eq!(killed.output().unwrap().status.code(), None);
    assert!(visible() == before);

    let said = fixture.stderr(&words("generate --update bench"), 0);
    assert!(
        said.contains("#1) has since been reverted")
            && said.contains("#2) may have been fixed since"),
        "{said}"
    );
    assert!(!said.contains("#3)"), "{said}");
    let (all, after) = (cases(&fixture, "bench"), visible());
    assert_eq!(numbers(&all, "/pr/number"), json!([6, 5, 4, 3, 2, 1]));
    assert_eq!(all[3..], old);
    let funnel = json_lines(&fixture.read("bench/funnel.jsonl"));
    assert_eq!(numbers(&funnel, "/number"), json!([6, 5, 4, 3, 2, 1]));
    for (path, content) in before.iter().filter(|(path, _)| path.components().count() > 1) {
        assert!(after[path] == *content, "{}", path.display());
    }
    let applied = fixture.stdout(&words("annotate bench --apply -o validated"));
    assert!(applied.contains("3 issues validated"), "{applied}");
    fixture.stdout(&["checkout", "bench", text(&all[0]["id"]), "case"]);

    // The first command again, with --update.
    let again = fixture.stdout(&words(&format!("generate shop --update bench --seed 7 {SMALL}")));
    assert!(again.contains("Added 0 cases") && visible() == after, "{again}");
    fixture.stdout(&words(&format!("generate shop -o fresh --seed 7 {SMALL}")));
    assert_eq!(cases(&fixture, "fresh")[..3], all[..3]);
}

#[test]
fn a_bundle_gains_the_trees_of_its_new_cases() {
    let fixture = a_month_later();
    fixture.stdout(&words("export bench --format bundle -o packed"));
    assert!(fixture.stderr(&words("generate --update packed"), 2).contains("shop=PATH"));
    fs::rename(fixture.repo(), fixture.path("clone")).unwrap();
    assert!(
        fixture.stdout(&words("generate shop=clone --update packed")).contains("Added 3 cases")
    );
    fs::remove_dir_all(fixture.path("clone")).unwrap();
    for number in ["#1", "#6"] {
        fixture.stdout(&["checkout", "packed", number, number]);
    }
    fixture.git_in(&fixture.path("packed/repos/shop/source.git"), &["fsck"]);
}

#[test]
fn other_settings_and_other_repositories_are_refused() {
    let fixture = a_month_later();
    fixture.git_in(&fixture.path(""), &["init", "-q", "other"]);
    fixture.git_in(&fixture.path("other"), &["commit", "--allow-empty", "-m", "Start"]);
    let before = fixture.read("bench/cases.jsonl");
    for (flags, code, said) in [
        ("--seed 8", 2, "the dataset's `seed` is 7"),
        ("--historical", 2, "`fixed_within_days` is null"),
        ("other", 1, "the same repository"),
    ] {
        let error = fixture.stderr(&words(&format!("generate --update bench {flags}")), code);
        assert!(error.contains(said), "{error}");
    }
    assert_eq!(fixture.read("bench/cases.jsonl"), before);
}
