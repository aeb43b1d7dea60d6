//! `verify --green`, with rustc on a crate whose tests stand inside its source.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{RUSTC_TEST, issues, wait_until};
use crate::generate::cases;
use crate::support::{Fixture, json_lines};

const OLD: &str = "\
pub fn is_bulk(count: u32) -> bool {
    count == 10
}
";

const NEW: &str = "\
pub fn is_bulk(count: u32) -> bool {
    let least = 10;
    count >= least
}

pub fn is_adult(age: u32) -> bool {
    let limit = 18;
    age >= limit
}

pub fn is_late(hour: u32) -> bool {
    let close = 22;
    hour >= close
}
";

const OLD_TESTS: &str = "
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bulk() {
        assert!(is_bulk(10));
    }
";

const GROWN_UPS: &str = "
    #[test]
    fn grown_ups() {
        assert!(is_adult(40));
    }
";

const BIRTHDAY: &str = "
    fn just_of_age() -> u32 {
        18
    }

    #[test]
    fn birthday() {
        let age = just_of_age();
        assert_eq!(is_adult(age), true);
    }
";

/// The dataset `data`, of one case in which `>=` became `>` after this word.
fn with_bug(site: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture
        .write("Cargo.toml", "")
        .write("src/lib.rs", format!("{OLD}{OLD_TESTS}}}\n"))
        .commit("Start");
    let merged = format!("{NEW}{OLD_TESTS}{BIRTHDAY}{GROWN_UPS}}}\n");
    fixture.write("src/lib.rs", &merged).commit("Add limits (#7)");
    fixture.write("src/lib.rs", merged.replace(&format!("{site} >="), &format!("{site} >")));
    let bug =
        format!("PR: 7\nTitle: {site}\n\nThe limit is left out.\n\n{}\n", fixture.git(&["diff"]));
    fs::write(fixture.path("bug"), bug).unwrap();
    fs::write(fixture.path("op.yml"), OPERATOR).unwrap();
    let call = "generate shop -o data --clean 0 --violations 0 --bugs 1 --min-files 1 --min-lines 1 \
                --min-source-lines 1 --settle 0 --bug-file bug --operator-file op.yml --operators strict";
    fixture.stdout(&call.split_whitespace().collect::<Vec<_>>());
    fixture
}

const OPERATOR: &str = "name: strict\nlanguage: rust\npattern: $A >= $B\nrewrite: $A > $B\n\
                        family: edge-case\ntitle: The limit is left out\ndescription: It is off by one.\n";

/// The fixture's home has no toolchain.
fn rustc(line: &str) -> String {
    let home = std::env::home_dir().unwrap().join(".rustup").display().to_string();
    let home = std::env::var("RUSTUP_HOME").unwrap_or(home);
    let toolchain = std::env::var("RUSTUP_TOOLCHAIN").map(|it| format!("RUSTUP_TOOLCHAIN={it}"));
    format!("export RUSTUP_HOME='{home}' {}; {line}", toolchain.unwrap_or_default())
}

#[test]
fn the_test_that_catches_a_bug_leaves_the_pr_and_proves_it() {
    // An older test catches the planted bug, so another takes its place.
    let (fixture, test) = (with_bug("count"), rustc(RUSTC_TEST));
    let call = ["verify", "data", "--green", "--test", &test, "-o", "green"];
    assert!(fixture.stdout(&call).contains("1 proven bug"));
    let (case, bug) = (cases(&fixture, "green").remove(0), issues(&fixture, "green").remove(0));
    assert_eq!(bug["problematic_code_snippet"], "    age > limit");
    assert_eq!(bug["behavioural_oracle"], json!({"tests": ["tests::birthday"], "shared": false}));
    assert_eq!(
        bug["description"],
        "It is off by one. A test shows it: `let age = just_of_age(); assert_eq!(is_adult(age), true)` \
         fails with \"assertion `left == right` failed left: false right: true\"."
    );
    assert!(fixture.read("green/dataset.json").contains("\"format_version\": 2"));
    assert!(fixture.stdout(&call).contains("Cases tried: 0"));

    let id = case["id"].as_str().unwrap();
    fixture.stdout(&["checkout", "green", id, "case"]);
    let planted = NEW.replace("age >=", "age >");
    assert_eq!(fixture.read("case/src/lib.rs"), format!("{planted}{OLD_TESTS}{GROWN_UPS}}}\n"));
    let passes_after = |patch: &Value| {
        fs::write(fixture.path("patch"), patch.as_str().unwrap()).unwrap();
        fixture.git_in(&fixture.path("case"), &["apply", "../patch"]);
        let mut shell = fixture.isolated("sh");
        shell
            .current_dir(fixture.path("case"))
            .args(["-c", &test])
            .output()
            .unwrap()
            .status
            .success()
    };
    assert_eq!([passes_after(&case["withheld_tests"]), passes_after(&bug["fix"])], [false, true]);
    assert_eq!(
        fixture.read("case/src/lib.rs").trim_end(),
        fixture.git(&["show", "HEAD:src/lib.rs"])
    );

    let finding =
        json!({"case_id": id, "file_path": "src/lib.rs", "start_line": 8, "message": "Off by one"});
    fs::write(fixture.path("found.jsonl"), finding.to_string()).unwrap();
    for (mend, passed) in [("s/age >/age >=/", 1), ("s/close = 22/close = 23/", 0)] {
        let fixer =
            format!("! grep -r birthday . && sed '{mend}' src/lib.rs > new && mv new src/lib.rs");
        let score = ["score", "green", "found.jsonl", "--json", "--fixer", &fixer, "--test", &test];
        let report: Value = serde_json::from_str(&fixture.stdout(&score)).unwrap();
        assert_eq!(report["pass_rate"]["failures"], json!([]), "{report}");
        assert_eq!(report["pass_rate"]["union"]["behavioural"]["passed"], passed);
    }
}

#[test]
fn a_run_that_is_killed_in_the_search_or_the_check_ends_as_if_it_never_was() {
    let fixture = with_bug("age");
    // The search's one bug is the second run. After a new start, the fifth is the whole suite.
    let stall =
        "echo >> ~/runs; case $(($(wc -l < ~/runs))) in 2 | 5) touch ~/stalled; sleep 300; esac";
    let test = rustc(&format!("{stall}; {RUSTC_TEST}"));
    let call = |output| ["verify", "data", "--green", "--test", &test, "-o", output];
    for _ in 0..2 {
        let mut run = fixture.process(&call("killed")).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| fixture.path("stalled").exists());
        run.kill().unwrap();
        run.wait().unwrap();
        fs::remove_file(fixture.path("stalled")).unwrap();
        assert_eq!(cases(&fixture, "killed"), cases(&fixture, "data"));
    }
    assert!(fixture.stdout(&call("killed")).contains("1 proven bug"));
    let runs = || fixture.read("runs").lines().count();
    let before = runs();
    fixture.stdout(&call("whole"));
    assert_eq!(cases(&fixture, "killed"), cases(&fixture, "whole"));
    // The PR's tests without and with the bug, the suite as reviewed and as merged, and the proof.
    assert_eq!(runs() - before, 5);
}

#[test]
fn a_case_that_is_left_out_comes_back_with_better_commands() {
    let (fixture, test) = (with_bug("age"), rustc(RUSTC_TEST));
    let green = ["verify", "data", "--green", "--test", &test];
    for (flags, loss) in [
        (["--setup", "false"], "setup-fails"),
        (["--lint", "echo src/lib.rs:1: old; false"], "red-as-merged"),
        (["--lint", "grep -q 'age >=' src/lib.rs"], "no-proven-bug"),
    ] {
        assert!(fixture.stderr(&[&green[..], &flags].concat(), 1).contains("no case is green"));
        assert_eq!(json_lines(&fixture.read("data/left-out.jsonl"))[0]["loss"], loss);
        assert!(
            cases(&fixture, "data").is_empty() && fixture.read("data/funnel.jsonl").contains(loss)
        );
    }
    let tolerant = ["--lint", "echo src/lib.rs:1: old; false", "--tolerate", "lint"];
    fixture.stdout(&[&green[..], &tolerant].concat());
    let checks = &issues(&fixture, "data")[0]["checks"];
    assert_eq!([&checks["lint"], &checks["tests"]], ["inconclusive", "passed"]);
    assert_eq!(fixture.read("data/left-out.jsonl"), "");
    assert_eq!(json_lines(&fixture.read("data/funnel.jsonl"))[0]["outcome"], "kept");
}

#[test]
fn a_bug_that_no_test_catches_stays_only_with_a_witness() {
    let fixture = with_bug("hour");
    let test = rustc(
        "cat src/lib.rs $PRSMITH_TEST_FILE > all.rs && rustc -A warnings --test all.rs && ./all",
    );
    let green =
        |output| ["verify", "data", "--green", "--tries", "1", "--test", &test, "-o", output];
    assert!(fixture.stderr(&green("without"), 1).contains("fails no test of the PR (1)"));

    fs::write(fixture.path("late.rs"), "#[test]\nfn closing() {\n    assert!(is_late(22));\n}\n")
        .unwrap();
    let id = issues(&fixture, "data")[0]["id"].as_str().unwrap().to_owned();
    fixture.stdout(&["verify", "data", "--test", &test, "--attach", "late.rs", "--to", &id]);
    fixture.stdout(&green("with"));
    let bug = issues(&fixture, "with").remove(0);
    assert_eq!(
        (&bug["id"], &cases(&fixture, "with")[0]["withheld_tests"]),
        (&id.into(), &Value::Null)
    );
    assert!(bug["description"].as_str().unwrap().contains("assertion failed: is_late(22)"));
}
