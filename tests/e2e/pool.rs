//! `prsmith pool`

use std::fs;

use serde_json::{Value, json};

use crate::model::server::ModelServer;
use crate::support::{Fixture, json_lines};

const SUMS: &str = "\
def mean(prices):
    amount = sum(prices)
    return amount / len(prices)


def label(name):
    return name.upper()
";
const GUARD: &str = "    if not prices:\n        return 0\n    return amount";
const EMPTY: &str = "An empty basket makes `mean` raise ZeroDivisionError. Guard against it.";
const ROUNDING: &str = "The division truncates, so cents are lost from every mean.";
/// The tests of these fixtures are shell scripts.
const RUN_TEST: &str = r#"test -z "$PRSMITH_TEST_FILE" || sh "$PRSMITH_TEST_FILE""#;

/// With a function in which an operator finds a site.
fn cart() -> String {
    format!("{SUMS}\n\n{}", crate::historical::CART)
}

fn guarded() -> String {
    cart().replacen("    return amount", GUARD, 1)
}

/// The dataset `out`, whose one case is a clean control, made before any fix.
fn control() -> Fixture {
    let fixture = Fixture::new();
    fixture.write("README.md", "A shop\n").commit("Start");
    fixture.write("shop/cart.py", cart()).commit("Add carts (#1)");
    let floors = ["--min-files", "1", "--min-lines", "1", "--min-source-lines", "1"];
    let call = ["generate", "shop", "--clean", "1", "--settle", "0", "-o", "out"];
    let loose = ["--bugs", "1", "--violations", "0", "--obvious", "1"];
    fixture.stdout(&[&call[..], &floors, &loose].concat());
    fixture
}

fn case(fixture: &Fixture, dataset: &str) -> Value {
    json_lines(&fixture.read(&format!("{dataset}/cases.jsonl"))).remove(0)
}

/// Pools findings, each a reviewer, a line and a message, from `from` into `to`.
fn pool_into(
    fixture: &Fixture,
    [from, to]: [&str; 2],
    findings: &[(&str, u32, &str)],
    flags: &[&str],
) -> String {
    let id = &case(fixture, from)["id"];
    let lines = findings.iter().map(|(reviewer, line, message)| {
        let at = json!({"case": id, "reviewer": reviewer, "file": "shop/cart.py",
            "start_line": line, "end_line": line, "message": message});
        format!("{at}\n")
    });
    fs::write(fixture.path("found.jsonl"), lines.collect::<String>()).unwrap();
    fixture.stdout(&[&["pool", from, "found.jsonl", "-o", to], flags].concat())
}

fn pool(fixture: &Fixture, findings: &[(&str, u32, &str)], flags: &[&str]) -> Value {
    pool_into(fixture, ["out", "pooled"], findings, flags);
    case(fixture, "pooled")
}

fn count(list: &Value) -> usize {
    list.as_array().map_or(0, Vec::len)
}

#[test]
fn a_later_commit_admits_the_finding_that_it_answers_and_no_other() {
    let fixture = control();
    fixture.wait_days(900);
    fixture.git(&["mv", "shop/cart.py", "shop/sums.py"]);
    fixture.commit("Give sums a name");
    let title = "Give an empty basket a mean, not a ZeroDivisionError";
    let fix = fixture.write("shop/sums.py", guarded()).commit(title);
    let again = "`mean` raises ZeroDivisionError for an empty basket.";
    let findings = [("b", 3, EMPTY), ("a", 2, again), ("c", 3, ROUNDING), ("c", 90, "Odd.")];
    let printed = pool_into(&fixture, ["out", "pooled"], &findings, &[]);
    for line in ["4 findings outside the key, in 2 groups", "no longer clean: 1", "unjudged: 1"] {
        assert!(printed.contains(line), "{printed}");
    }

    let case = case(&fixture, "pooled");
    let (issue, waiting) = (&case["issues"][0], &case["candidates"][0]);
    assert_eq!([count(&case["issues"]), count(&case["candidates"])], [1, 1]);
    let fields = ["origin", "grade", "found_by", "description", "problematic_code_snippet"];
    assert_eq!(
        json!(fields.map(|name| &issue[name])),
        json!(["natural", "signed", ["a", "b"], EMPTY, "    return amount / len(prices)"])
    );
    assert_eq!(json!([case["kind"], issue["fixed_by"]["commit"]]), json!(["historical", fix]));
    assert_eq!(json!([waiting["grade"], waiting["fixed_by"]]), json!(["candidate", null]));
    assert!(waiting["later_change"]["diff"].as_str().unwrap().contains("+    if not prices:"));

    let diff = |dataset| fixture.read(&format!("{dataset}/{}", case["diff"].as_str().unwrap()));
    assert_eq!(diff("pooled"), diff("out"));
    fixture.stdout(&["checkout", "pooled", case["id"].as_str().unwrap(), "tree"]);
    fs::write(fixture.path("fix"), issue["fix"].as_str().unwrap()).unwrap();
    fixture.git_in(&fixture.path("tree"), &["apply", "../fix"]);
    assert_eq!(fixture.read("tree/shop/cart.py"), guarded());
}

#[test]
fn shared_words_admit_nothing_without_the_remedy_or_the_failure() {
    let fixture = control();
    fixture.write("shop/cart.py", guarded()).commit("Fix the mean of an empty basket");
    let wrong = "The mean of an empty basket comes out negative, and is then charged.";
    let remedy = "Nothing guards `len(prices)`; add `if not prices:` for a basket that is empty.";
    let case = pool(&fixture, &[("a", 3, wrong), ("b", 3, remedy)], &[]);
    let (issue, waiting) = (&case["issues"][0], &case["candidates"][0]);
    assert_eq!(json!([issue["found_by"], waiting["found_by"]]), json!([["b"], ["a"]]));
    assert!(issue["reasons"].to_string().contains("writes `if not prices:`"), "{issue:#}");
}

#[test]
fn an_answer_that_was_reverted_admits_nothing() {
    let fixture = control();
    let title = "Fix ZeroDivisionError for an empty basket";
    fixture.write("shop/cart.py", guarded()).commit(title);
    fixture.write("shop/cart.py", cart()).commit(&format!("Revert \"{title}\""));
    assert_eq!(count(&pool(&fixture, &[("a", 3, EMPTY)], &[])["issues"]), 0);
}

#[test]
fn agreement_orders_the_queue_and_a_second_run_takes_it_up() {
    let fixture = control();
    let first = pool(&fixture, &[("a", 3, ROUNDING), ("a", 3, EMPTY)], &[]);
    assert_eq!(json!([first["kind"], first["issues"]]), json!(["clean", []]));
    pool_into(&fixture, ["pooled", "again"], &[("b", 3, EMPTY)], &[]);
    let second = case(&fixture, "again");
    let [agreed, lone] = [0, 1].map(|at| &second["candidates"][at]);
    assert_eq!(count(&second["candidates"]), 2);
    assert_eq!(agreed["id"], first["candidates"][0]["id"]);
    assert_eq!(json!([agreed["found_by"], lone["found_by"]]), json!([["a", "b"], ["a"]]));
    assert!(agreed["priority"].as_u64() > lone["priority"].as_u64());
}

#[test]
fn a_models_word_admits_only_if_the_user_trusts_it() {
    let fixture = control();
    let server = ModelServer::start(|asked, _| {
        json!({"reason": "So.", "agrees": asked.prompt().contains("ZeroDivisionError")}).into()
    });
    let (findings, judge) = ([("a", 3, EMPTY), ("a", 3, ROUNDING)], "--judge-model=m");
    let judged = pool(&fixture, &findings, &[judge, "--model-url", &server.url]);
    let [real, doubted] = [0, 1].map(|at| judged["candidates"][at]["priority"].as_u64());
    assert!(count(&judged["issues"]) == 0 && real > doubted);

    let flags = [judge, "--model-url", &server.url, "--trust-model"];
    pool_into(&fixture, ["out", "trusted"], &findings, &flags);
    let trusted = case(&fixture, "trusted");
    assert_eq!([count(&trusted["issues"]), count(&trusted["candidates"])], [1, 1]);
    let issue = &trusted["issues"][0];
    assert_eq!([&issue["grade"], &issue["second_opinion"]["model"]], ["model-opinion", "m"]);
}

/// The case after a model has offered these tests, each with a replacement for the faulty line.
fn witnessed(tries: [(&'static str, &'static str); 3]) -> (Value, ModelServer) {
    let server = ModelServer::start(move |_, number| {
        let (content, replace) = tries[number];
        json!({
            "reason": "It divides by zero.", "is_defect": true,
            "test": {"path": "tests/test_mean.py", "content": content},
            "repair": [{"file_path": "shop/cart.py", "search": "    return amount", "line": 3, "replace": replace}],
        })
        .into()
    });
    let flags = ["--witness-model", "w", "--model-url", &server.url, "--test", RUN_TEST];
    (pool(&control(), &[("a", 3, EMPTY)], &flags), server)
}

#[test]
fn a_test_admits_a_finding_once_it_fails_without_the_repair_alone() {
    let fit = "grep -rq 'if not prices' shop";
    let (case, server) = witnessed([("true", GUARD), ("false", GUARD), (fit, GUARD)]);
    let issue = &case["issues"][0];
    assert_eq!([&issue["grade"], &issue["attached_test"]["content"]], ["proven", fit]);
    assert!(issue["fix"].as_str().unwrap().contains("+    if not prices:"));
    for shown in ["Add carts", "def total(prices, limit):", "sh \\\"$PRSMITH_TEST_FILE"] {
        assert!(server.asked()[0].prompt().contains(shown), "{shown}");
    }
    assert!(server.asked()[2].prompt().contains("does not fail with the issue"));
}

#[test]
fn a_test_that_needs_the_repairs_own_names_proves_nothing() {
    let helper = "    def safe_mean(): pass\n    return amount";
    let (case, _) = witnessed([("grep -rq safe_mean shop", helper); 3]);
    assert_eq!(count(&case["issues"]), 0);
    assert!(case["candidates"][0]["reasons"].to_string().contains("only the repair defines"));
}

#[test]
fn a_flag_that_cannot_work_alone_says_what_it_needs() {
    let fixture = control();
    for (flag, need) in [("--trust-model", "needs a model"), ("--witness-model=w", "needs --test")]
    {
        let call = ["pool", "out", "found.jsonl", "--model-url", "http://127.0.0.1:9", flag];
        assert!(fixture.stderr(&call, 2).contains(need), "{flag}");
    }
}

#[test]
fn generate_lists_a_known_defect_beside_the_planted_ones_and_in_a_control() {
    let fixture = control();
    fixture.wait_days(20);
    fixture.write("shop/cart.py", guarded()).commit("Fix a crash on an empty basket (#2)");
    let patch = "PR: 1\nTitle: Labels are in lower case\nFamily: logic\n\n`label` lowers the name.\n\n\
        --- a/shop/cart.py\n+++ b/shop/cart.py\n@@ -6,3 +6,3 @@\n def label(name):\n\
        -    return name.upper()\n+    return name.lower()\n \n";
    fs::write(fixture.path("bug.patch"), patch).unwrap();
    let floors = ["--min-files", "1", "--min-lines", "1", "--min-source-lines", "3"];
    let loose = ["--bugs", "1", "--violations", "0", "--obvious", "1"];
    for (name, flags, kind) in [
        ("control", &["--clean", "1"][..], "historical"),
        ("planted", &["--clean", "0", "--bug-file", "bug.patch"], "injected"),
    ] {
        fixture.stdout(&[&["generate", "shop", "-o", name][..], &floors, &loose, flags].concat());
        let case = case(&fixture, name);
        let issue = case["issues"].as_array().unwrap().last().unwrap();
        let fields = [&case["kind"], &issue["origin"], &issue["grade"]];
        assert_eq!(fields, [kind, "history", "signed"]);
        fixture.stdout(&["checkout", name, "#1", &format!("{name}-tree")]);
    }
}
