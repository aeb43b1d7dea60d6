//! `verify`: with rustc on a small crate, and with shell lines that stand in for other tools.
#![cfg(unix)]

mod commands;
mod green;

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::generate::{cases, snapshot, with_demo};
use crate::support::Fixture;

const CRATE: &str = "\
pub fn is_adult(age: u32) -> bool {
    let limit = 18;
    let years = age;
    years >= limit
}

pub fn is_bulk(count: u32) -> bool {
    let least = 10;
    let units = count;
    units >= least
}

#[cfg(target_os = \"none\")]
pub fn is_hot(degrees: u32) -> bool {
    let top = 30;
    degrees >= top
}

pub fn is_late(hour: u32) -> bool {
    let close = 22;
    let now = hour;
    now >= close
}

#[test]
fn adults() {
    assert!(is_adult(18));
}

#[test]
fn bulk() {
    assert!(is_bulk(50));
}
";

const RUSTC_TEST: &str = "rustc -A warnings --test src/lib.rs -o unit && ./unit";
/// A linter that reads every file, and objects only to probes.
const READER: &str = "! grep -E 'prsmith-|\\) = ;' $PRSMITH_FILES /dev/null";

/// The dataset `data`, of one case in which `>=` became `>` after each of these words.
fn with_bugs(sites: &[&str]) -> Fixture {
    let fixture = Fixture::new();
    fixture.write("Cargo.toml", "").commit("Start");
    fixture.write("src/lib.rs", CRATE).commit("Add limits (#7)");
    let mut call = format!("generate shop -o data --clean 0 --violations 0 --bugs {}", sites.len());
    call += " --min-files 1 --min-lines 1 --min-source-lines 1 --settle 0";
    for site in sites {
        fixture.write("src/lib.rs", CRATE.replace(&format!("{site} >="), &format!("{site} >")));
        let bug = format!(
            "PR: 7\nTitle: {site}\n\nThe limit is left out.\n\n{}\n",
            fixture.git(&["diff"])
        );
        fs::write(fixture.path(site), bug).unwrap();
        call += &format!(" --bug-file {site}");
    }
    fixture.stdout(&call.split(' ').collect::<Vec<_>>());
    fixture
}

fn issues(fixture: &Fixture, dataset: &str) -> Vec<Value> {
    let cases = cases(fixture, dataset);
    cases.iter().flat_map(|case| case["issues"].as_array().unwrap().clone()).collect()
}

/// The one issue of `data`, once these tests have run.
fn tested(fixture: &Fixture, line: &str, flags: &[&str]) -> Value {
    fixture.stdout(&[&["verify", "data", "--test", line], flags].concat());
    issues(fixture, "data").remove(0)
}

fn wait_until(is_done: impl Fn() -> bool) {
    let is_done = |_| {
        std::thread::sleep(Duration::from_millis(20));
        is_done()
    };
    assert!((0..3000).any(is_done), "it never happened");
}

fn wait_for_end_of(pids: &str) {
    assert!(!pids.trim().is_empty());
    for pid in pids.split_whitespace() {
        wait_until(|| {
            let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output();
            matches!(state.unwrap().stdout.trim_ascii().first(), None | Some(b'Z'))
        });
    }
}

#[test]
fn a_green_check_counts_only_where_the_command_reaches_the_code() {
    let fixture = with_bugs(&["years", "units", "degrees", "now"]);
    let check = "rustc -A warnings --crate-type lib --emit metadata src/lib.rs";
    let mut verify = fixture.prsmith(&["verify", "data", "--build", check, "--lint", check]);
    // The fixture's home has no toolchain.
    let home = std::env::home_dir().unwrap().join(".rustup").into_os_string();
    verify.env("RUSTUP_HOME", std::env::var_os("RUSTUP_HOME").unwrap_or(home));
    verify.envs(std::env::vars().filter(|(name, _)| name == "RUSTUP_TOOLCHAIN"));
    verify.args(["--test", RUSTC_TEST]).assert().success();

    let issues = issues(&fixture, "data");
    let results =
        issues.iter().map(|it| json!([it["checks"]["build"], it["checks"]["tests"], it["tier"]]));
    let expected = json!([
        ["passed", "failed", "caught-by-tests"],
        ["passed", "passed", "survives-both"],
        ["inconclusive", "inconclusive", null],
        ["passed", "inconclusive", null],
    ]);
    assert_eq!(Value::from_iter(results), expected);
    assert_eq!(issues[0]["behavioural_oracle"], json!({"tests": ["adults"], "shared": false}));
    assert_eq!(issues[1]["structural_oracle"], "weak-syntax-tree");
    assert_eq!(issues[1]["checks_together"]["tests"], "failed");
    let id = issues[0]["id"].as_str().unwrap();
    let log = fixture.read(&format!("data.logs/{}/{id}.tests.log", &id[..12]));
    assert!(log.contains("test adults ... FAILED"), "{log}");
}

#[test]
fn an_empty_run_or_a_broken_baseline_is_inconclusive() {
    let fixture = with_bugs(&["years"]);
    for (line, why) in [
        ("echo 'no tests ran in 0.01s'; git diff --quiet", "no test ran"),
        ("true", "reaches the site"),
        ("exit 3", "on the clean PR, the command exited with 3"),
        ("git diff --quiet && echo ok 1 - a", "names no failed test"),
    ] {
        let issue = tested(&fixture, line, &[]);
        assert_eq!(issue["checks"]["tests"], "inconclusive", "{line}");
        assert!(issue["check_notes"]["tests"].as_str().unwrap().contains(why), "{issue}");
    }
    let issue = tested(&fixture, "git diff --quiet", &["--setup", "false"]);
    assert_eq!(issue["check_notes"]["tests"], "the setup exited with 1");
}

#[test]
fn on_a_red_baseline_only_new_complaints_count() {
    let fixture = with_bugs(&["years", "units"]);
    let line = "grep -Hn -e 'let limit' -e 'years > ' -e prsmith- src/lib.rs; exit 1";
    for (flag, step, quiet) in [("--lint", "lint", "passed"), ("--build", "build", "inconclusive")]
    {
        fixture.stdout(&["verify", "data", flag, line]);
        let checks = issues(&fixture, "data").into_iter().map(|it| it["checks"][step].clone());
        assert_eq!(Value::from_iter(checks), json!(["failed", quiet]));
    }
    assert_eq!(issues(&fixture, "data")[1]["checks"]["lint"], "passed");
}

#[test]
fn neither_a_flaky_test_nor_one_that_always_fails_catches_a_bug() {
    let fixture = with_bugs(&["years"]);
    let flaky = "echo >> ~/runs; echo ok 1 - steady; echo not ok 2 - broken
        [ $(wc -l < ~/runs) -eq 2 ] && echo not ok 3 - flaky || echo ok 3 - flaky";
    let issue = tested(&fixture, &format!("{flaky}; exit 1"), &[]);
    assert_eq!(issue["checks"]["tests"], "inconclusive");
    assert!(issue["behavioural_oracle"].is_null());

    fs::remove_file(fixture.path("runs")).unwrap();
    let line = format!("{flaky}; git diff --quiet || echo not ok 4 - real; exit 1");
    assert_eq!(tested(&fixture, &line, &[])["behavioural_oracle"]["tests"], json!(["real"]));
}

#[test]
fn test_names_come_from_a_junit_report() {
    let fixture = with_bugs(&["years"]);
    let line = r#"git diff --quiet || result='<failure/>'
        echo "<testsuite><testcase classname='$PWD/t.py' name='é'>$result</testcase></testsuite>" \
        > "$PRSMITH_JUNIT""#;
    assert_eq!(tested(&fixture, line, &[])["behavioural_oracle"]["tests"], json!(["t.py::é"]));
}

#[test]
fn a_hanging_command_is_ended_with_its_grandchildren() {
    let fixture = with_bugs(&["years"]);
    let line = "git diff --quiet || { (sleep 300 & echo $! >> ~/pids; wait) & wait; }";
    fixture.stdout(&["verify", "data", "--build", line, "--timeout", "2"]);
    let issue = &issues(&fixture, "data")[0];
    assert_eq!(issue["checks"]["build"], "inconclusive");
    assert_eq!(issue["check_notes"]["build"], "the command ran past its time limit");
    wait_for_end_of(&fixture.read("pids"));
}

#[test]
fn a_killed_run_leaves_nothing_running_and_resumes() {
    let fixture = with_demo();
    let setup = "echo >> ~/setups
        [ $(wc -l < ~/setups) -ne 3 ] || { sleep 300 & echo $! > ~/p; mv ~/p ~/pid; wait; }";
    let call = ["verify", "demo", "--setup", setup, "--lint", READER];
    let mut first = fixture.process(&call).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| fixture.path("pid").exists());
    first.kill().unwrap();
    first.wait().unwrap();
    wait_for_end_of(&fixture.read("pid"));

    let done = || {
        let is_done = |case: &&Value| case["issues"][0]["verified_with"].is_string();
        cases(&fixture, "demo").iter().filter(is_done).count()
    };
    assert_eq!(done(), 2);
    fixture.stdout(&call);
    assert_eq!(
        done(),
        cases(&fixture, "demo").iter().filter(|it| it["kind"] == "injected").count()
    );
    assert_eq!(fixture.read("setups").lines().count(), done() + 1);
}

#[test]
fn commands_get_no_tokens_and_none_comes_from_the_dataset() {
    let fixture = with_bugs(&["years"]);
    let mut verify = fixture.prsmith(&["verify", "data", "--lint", "env > ~/seen"]);
    verify.args(["--pass-env", "NPM_TOKEN"]).envs([("GH_TOKEN", "hidden"), ("NPM_TOKEN", "shown")]);
    verify.assert().success();
    assert!(fixture.read("seen").contains("=shown") && !fixture.read("seen").contains("=hidden"));

    fs::write(fixture.path("data/prsmith.toml"), "lint = 'touch ~/ran'").unwrap();
    fixture.prsmith(&["verify", "."]).current_dir(fixture.path("data")).assert().code(2);
    assert!(fixture.stderr(&["verify", "data"], 2).contains("--suggest"));
    assert!(fixture.stdout(&["verify", "data", "--suggest"]).contains("test = \"cargo test"));
    assert!(!fixture.path("ran").exists());
}

#[test]
fn a_test_is_attached_only_if_it_tells_the_issue_from_its_absence() {
    let fixture = with_bugs(&["years"]);
    let id = issues(&fixture, "data")[0]["id"].as_str().unwrap().to_owned();
    let runner = "git diff --quiet && echo ok 1 - old || echo not ok 1 - old; echo ok 2 - b
        for test in tests/*.sh; do [ ! -f $test ] || sh $test; done";
    let attach = |test: &str, place: &str, code| {
        fs::write(fixture.path("t.sh"), format!("{test} && echo ok 3 - t || echo not ok 3 - t"))
            .unwrap();
        let call =
            ["verify", "data", "--test", runner, "--attach", "t.sh", "--to", &id, "--as", place];
        fixture.stderr(&call, code)
    };
    assert!(attach("true", "tests/t.sh", 1).contains("does not fail with the issue"));
    assert!(attach("false", "tests/t.sh", 1).contains("does not pass without"));
    assert!(attach("true", "src/lib.rs", 1).contains("already has"));
    assert!(attach("true", "../t.sh", 1).contains("not a plain path"));
    assert!(issues(&fixture, "data")[0]["attached_test"].is_null());
    attach("grep -q 'years >=' src/lib.rs", "tests/t.sh", 0);
    assert_eq!(tested(&fixture, runner, &[])["attached_test"]["tests"], json!(["t"]));
}

#[test]
fn the_formatter_tidies_the_edited_lines_and_no_others() {
    let fixture = with_bugs(&["years"]);
    let format =
        "sed 's/years > limit/years>limit/; s/= 22/=22/' src/lib.rs > new; mv new src/lib.rs";
    let broken = ["verify", "data", "--repair", "--format", "false", "--lint", READER];
    assert!(fixture.stderr(&broken, 0).contains("the formatter exited with 1"));
    fixture.stdout(&["verify", "data", "--repair", "--format", format, "--lint", READER]);
    assert_eq!(issues(&fixture, "data")[0]["problematic_code_snippet"], "    years>limit");
    fixture.stdout(&["checkout", "data", "#7", "case"]);
    assert_eq!(fixture.read("case/src/lib.rs"), CRATE.replace("years >= ", "years>"));
}

/// Fails if any of the bugs that the demo now has is in the tree.
fn against_present_bugs(fixture: &Fixture) -> String {
    fs::create_dir(fixture.path("fixes")).unwrap();
    for bug in issues(fixture, "demo").iter().filter(|issue| issue["kind"] == "bug").step_by(2) {
        let name = format!("fixes/{}", bug["id"].as_str().unwrap());
        fs::write(fixture.path(&name), bug["fix"].as_str().unwrap()).unwrap();
    }
    format!("for fix in ~/fixes/*; do git apply --check $fix 2>&- && exit 1; done; {READER}")
}

#[test]
fn repair_and_drop_replace_issues_and_keep_the_key_true() {
    let fixture = with_demo();
    let (line, before) = (against_present_bugs(&fixture), issues(&fixture, "demo"));
    fixture.stdout(&["verify", "demo", "-o", "plain", "--build", &line, "--lint", "true"]);
    let broken =
        issues(&fixture, "plain").into_iter().filter(|it| it["checks"]["build"] == "failed");
    let broken: Vec<_> = broken.collect();
    assert!(!broken.is_empty() && broken.iter().all(|it| it["checks"]["lint"] == "not_run"));

    fixture.stdout(&["verify", "demo", "-o", "repaired", "--build", &line, "--repair"]);
    fixture.stdout(&[
        "verify",
        "demo",
        "-o",
        "hard",
        "--lint",
        &line,
        "--drop",
        "caught-by-linter",
    ]);
    assert_eq!(issues(&fixture, "demo"), before);
    for dataset in ["repaired", "hard"] {
        let after = issues(&fixture, dataset);
        assert!(after.iter().all(|issue| broken.iter().all(|old| old["edit"] != issue["edit"])));
        assert!(after.iter().any(|issue| before.iter().all(|old| old["edit"] != issue["edit"])));
    }
    for case in cases(&fixture, "repaired") {
        let id = case["id"].as_str().unwrap();
        // `checkout` refuses a case whose diff, edits and snippets disagree.
        fixture.stdout(&["checkout", "repaired", id, id]);
        let issues = case["issues"].as_array().unwrap();
        assert_eq!(case["kind"] == "injected", issues.iter().any(|issue| issue["kind"] == "bug"));
    }
}

#[test]
fn a_violation_that_changes_test_results_is_replaced() {
    let fixture = with_demo();
    let is_planted = |it: &Value| it["kind"] == "violation" && it["start_line"].is_number();
    let violation = issues(&fixture, "demo").into_iter().find(is_planted).unwrap();
    fs::write(fixture.path("fix"), violation["fix"].as_str().unwrap()).unwrap();
    let line = "git apply --check ~/fix 2>&- && echo not ok 1 - a || echo ok 1 - a";
    let notes = fixture.stderr(&["verify", "demo", "--test", line, "--repair"], 0);
    assert!(notes.contains("a violation that changes test results"), "{notes}");
    assert!(issues(&fixture, "demo").iter().all(|issue| issue["edit"] != violation["edit"]));
}

#[test]
fn merged_shards_are_the_unsharded_result() {
    let fixture = with_demo();
    let line = against_present_bugs(&fixture);
    let verify = |flags: &str| {
        let call = ["verify", "demo", "--repair", "--build", &line].into_iter();
        fixture.stdout(&call.chain(flags.split(' ')).collect::<Vec<_>>());
    };
    let files = |name: &str| {
        let mut files = snapshot(&fixture.path(name));
        files.retain(|path, _| !path.ends_with(".lock"));
        files
    };
    verify("-o whole --jobs 2");
    verify("-o one --shard 1/2");
    verify("-o two --shard 2/2");
    fixture.stdout(&["merge", "two", "one", "-o", "merged"]);
    assert!(files("merged") == files("whole"));

    fixture.stdout(&["verify", "demo", "-o", "other", "--shard", "2/2", "--lint", "true"]);
    for (second, why) in [("one", "1/2 is repeated"), ("other", "digest of the commands")] {
        assert!(fixture.stderr(&["merge", "one", second, "-o", "bad"], 1).contains(why));
    }
    assert!(fixture.stderr(&["merge", "one", "-o", "bad"], 1).contains("shard 2/2 is missing"));

    // Shards that share one folder need no merge.
    verify("-o one --shard 2/2");
    assert!(files("one") == files("whole"));
}

#[test]
fn an_issue_that_was_not_planted_stays_not_run() {
    let fixture = with_bugs(&["years"]);
    let mut case = cases(&fixture, "data").remove(0);
    case["kind"] = json!("historical");
    (case["issues"][0]["edit"], case["issues"][0]["fix"]) = (Value::Null, Value::Null);
    fs::write(fixture.path("data/cases.jsonl"), case.to_string()).unwrap();
    assert_eq!(tested(&fixture, "false", &["--repair"])["checks"]["tests"], "not_run");
}
