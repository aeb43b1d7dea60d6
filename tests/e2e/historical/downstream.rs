//! Historical cases under the other commands.

use std::fs;

use super::*;

const TESTS: &str = "tests/test_cart.py";
/// The test files of these fixtures are shell scripts that speak TAP.
const RUN_TESTS: &str = "sh tests/test_cart.py";
const OLD_TEST: &str = "echo ok 1 - sums\n:\n:\n";
const LIMIT_TEST: &str =
    "grep -q '>= limit' shop/cart.py && echo ok 2 - limit || ! echo not ok 2 - limit\n";

/// The dataset `out`, of two cases. The older one's fix adds `test` to a file that by then needs
/// code which came after the PR.
fn mined_with(test: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.write("README.md", "A shop\n").commit("Start");
    fixture.write("shop/cart.py", CART).write(TESTS, OLD_TEST).commit("Add carts (#1)");
    let later = format!("test -e shop/tax.py || exit 2\n{OLD_TEST}");
    fixture.write("shop/tax.py", "def tax(net):\n    return net * 3\n").write(TESTS, &later);
    fixture.commit("Add tax (#2)");
    fixture.write("shop/cart.py", mended(CART)).write(TESTS, later + test).commit(FIX);
    fixture.write("shop/tax.py", "def tax(net):\n    return net / 3\n");
    fixture.commit("Fix wrong tax that is nine times too high (#10)");
    assert_eq!(cases(&fixture).len(), 2);
    fixture
}

pub fn mined() -> Fixture {
    mined_with(LIMIT_TEST)
}

fn cart_case(fixture: &Fixture) -> Value {
    json_lines(&fixture.read("out/cases.jsonl")).remove(1)
}

#[test]
fn the_fixs_tests_become_the_oracle_of_a_fixer() {
    let fixture = mined();
    let verify = ["verify", "out", "--test", RUN_TESTS, "--repair"];
    let printed = fixture.stdout(&verify);
    assert!(printed.contains("Real defects: 2. With tests in their fix: 1. Proven by a test: 1."));
    assert!(fixture.stdout(&verify).contains("Cases verified: 0"));
    let case = cart_case(&fixture);
    let test = &case["issues"][0]["attached_test"];
    assert_eq!(json!([test["path"], test["tests"]]), json!([TESTS, ["limit"]]));
    assert_eq!(test["content"], format!("{OLD_TEST}{LIMIT_TEST}"));
    fixture.stdout(&["checkout", "out", case["id"].as_str().unwrap(), "tree"]);
    assert_eq!(fixture.read(&format!("tree/{TESTS}")), OLD_TEST);

    let finding = json!({"case": case["id"], "reviewer": "r", "message": "The limit is left out."});
    fs::write(fixture.path("found.jsonl"), finding.to_string()).unwrap();
    fs::write(fixture.path("right.py"), mended(CART)).unwrap();
    for (fixer, passed) in [(r#"cp "$HOME/right.py" shop/cart.py"#, 1), ("true", 0)] {
        let call = ["score", "out", "found.jsonl", "--json", "--fixer", fixer, "--test", RUN_TESTS];
        let score: Value = serde_json::from_str(&fixture.stdout(&call)).unwrap();
        let rate = &score["pass_rate"]["union"]["all"];
        assert_eq!([&rate["passed"], &rate["oracles"]], [passed, 1], "{fixer}");
    }
}

#[test]
fn the_fixs_test_admits_a_candidate_unless_the_fault_may_be_older() {
    for (title, grade) in [("Add carts (#1)", json!("proven")), ("Port carts (#1)", Value::Null)] {
        let fixture = Fixture::new();
        fixture.write("README.md", "A shop\n").commit("Start");
        fixture.write("shop/cart.py", CART).write(TESTS, OLD_TEST).commit(title);
        fixture.write("shop/cart.py", mended(CART)).write(TESTS, [OLD_TEST, LIMIT_TEST].concat());
        fixture.commit("Fix some bugs (#9)");
        fixture.stdout(&generate(&["--candidates"]));
        fixture.stdout(&["verify", "out", "--test", RUN_TESTS]);
        assert_eq!(first_issue(&fixture, "out")["grade"], grade, "{title}");
    }
}

#[test]
fn tests_that_do_not_tell_the_fix_apart_are_no_oracle() {
    let loads = "grep -q '>= limit' shop/cart.py || ! echo ERROR tests/test_cart.py\n";
    for (test, why) in [
        ("echo ok 2 - limit\n", "do not fail"),
        ("echo not ok 2 - limit; exit 1\n", "passes twice after"),
        (loads, "passes twice after"),
    ] {
        let fixture = mined_with(test);
        fixture.stdout(&["verify", "out", "--test", RUN_TESTS]);
        let issue = &cart_case(&fixture)["issues"][0];
        assert_eq!(issue["attached_test"], Value::Null, "{test}");
        assert!(issue["check_notes"]["tests"].as_str().unwrap().contains(why), "{issue:#}");
    }
}

#[test]
fn a_users_test_attaches_to_a_real_defect() {
    let fixture = mined();
    fs::write(fixture.path("test_own.py"), LIMIT_TEST).unwrap();
    let case = cart_case(&fixture);
    let test = r#"sh "${PRSMITH_TEST_FILE:-tests/test_cart.py}""#;
    let id = case["issues"][0]["id"].as_str().unwrap();
    fixture.stdout(&["verify", "out", "--test", test, "--attach", "test_own.py", "--to", id]);
    assert_eq!(cart_case(&fixture)["issues"][0]["attached_test"]["tests"], json!(["limit"]));
}

#[test]
fn real_and_planted_cases_are_merged_exported_run_and_scored_side_by_side() {
    let fixture = mined();
    let planted = "generate shop -o planted --min-files 1 --min-lines 1 --min-source-lines 1 \
                   --settle 0 --clean 0 --violations 0 --bugs 1 --obvious 1";
    fixture.stdout(&Vec::from_iter(planted.split(' ')));
    fixture.stdout(&["merge", "planted", "out", "-o", "both"]);
    let real = cart_case(&fixture);
    assert!(json_lines(&fixture.read("both/cases.jsonl")).contains(&real));

    for format in ["qodo", "sarif", "csv", "harbor"] {
        fixture.stdout(&["export", "both", "--format", format, "-o", format]);
    }
    let key = format!("harbor/{}/tests/key.json", real["id"].as_str().unwrap());
    for file in ["qodo/bench.jsonl", "sarif", "csv", &key] {
        assert!(fixture.read(file).contains("fails to apply the discount"), "{file}");
    }

    // Each reviewer comments on the faulty line, in the historical case alone.
    for (name, message) in [
        ("right", "An amount equal to the limit gets no discount: `>` should be `>=`."),
        ("wrong", "Consider a clearer name than `amount`."),
    ] {
        let finding = json!({"file": "shop/cart.py", "start_line": 5, "message": message});
        fs::write(fixture.path("said"), finding.to_string()).unwrap();
        let line = r#"if grep -q 'amount += price' shop/cart.py && grep -q ' amount > limit' \
            shop/cart.py && ! test -e shop/tax.py; then cat "$HOME/said"; else echo []; fi"#;
        fixture.stdout(&["run", "both", "--name", name, "-o", name, "--", "sh", "-c", line]);
    }
    let score = fixture.stdout(&["score", "both", "right", "wrong", "--json"]);
    let score: Value = serde_json::from_str(&score).unwrap();
    let real_hits = |at: usize| &score["reviewers"][at]["splits"]["origin"]["real-bug"]["hits"];
    assert_eq!([real_hits(0), real_hits(1)], [1, 0], "{score:#}");
    let report = fixture.stdout(&["score", "both", "right"]);
    let row = |group| report.lines().find(|line| line.contains(group)).unwrap_or_default();
    assert!(row("real-bug").ends_with("33.3%") && row("planted-bug").ends_with('%'), "{report}");
}
