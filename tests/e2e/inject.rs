//! What is planted: the key's invariants, users' own bugs and operators, and `sites`.

mod mix;

use std::fs;

use serde_json::Value;

use crate::generate::{SOURCE, cases, with_demo};
use crate::support::{Fixture, json_lines};

const CART: &str = "\
def total(items, tenant):
    found = 0
    for item in items:
        found += item.price
    return found


def orders(query, tenant):
    check(tenant)
    return query.scoped(tenant).all()


def label(name):
    return name.title()
";

/// The least that makes a case of a one-file PR.
const LOOSE: [&str; 12] = [
    "--min-files",
    "1",
    "--min-lines",
    "1",
    "--min-source-lines",
    "1",
    "--settle",
    "0",
    "--violations",
    "0",
    "--clean",
    "0",
];

const OPERATOR: &str = "\
name: drop-tenant
language: python
pattern: $QUERY.scoped($TENANT)
rewrite: $QUERY
family: security
title: Query is not limited to one tenant
description: '`$QUERY` is not limited to `$TENANT`, so it returns every row.'
";

const BUG: &str = "\
PR: 7
Title: Labels are shouted
Severity: Low

`label` upper-cases the whole name.

diff --git a/cart.py b/cart.py
index 1111111..2222222 100644
--- a/cart.py
+++ b/cart.py
@@ -13,2 +13,2 @@
 def label(name):
-    return name.title()
+    return name.upper()
";

fn shop(cart: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.write("README.md", "shop\n").commit("Start");
    fixture.write("cart.py", cart).commit("Add carts (#7)");
    fixture
}

fn generate<'a>(flags: &[&'a str]) -> Vec<&'a str> {
    [&["generate", "shop", "-o", "out"], &LOOSE[..], &["--obvious=1"], flags].concat()
}

fn only_issue(fixture: &Fixture, flags: &[&str]) -> Value {
    fixture.stdout(&generate(&[&["--bugs", "1"], flags].concat()));
    let issues = cases(fixture, "out")[0]["issues"].clone();
    assert_eq!(issues.as_array().unwrap().len(), 1);
    issues[0].clone()
}

#[test]
fn every_issue_is_located_and_the_fixes_give_the_merged_pr() {
    let fixture = with_demo();
    for seed in ["1", "2", "3"] {
        fixture.stdout(&["generate", SOURCE, "-o", seed, "--seed", seed, "--clean", "0"]);
        for case in cases(&fixture, seed) {
            let name = format!("{seed}-{}", case["id"].as_str().unwrap());
            fixture.stdout(&["checkout", seed, case["id"].as_str().unwrap(), &name]);
            let issues = case["issues"].as_array().unwrap();
            for kind in ["bug", "violation"] {
                assert!(
                    (1..=3).contains(&issues.iter().filter(|issue| issue["kind"] == kind).count())
                );
            }
            let file = |issue: &Value| {
                fixture.read(&format!("{name}/{}", issue["file_path"].as_str().unwrap()))
            };
            for issue in issues.iter().filter(|issue| !issue["start_line"].is_null()) {
                let [start, end] =
                    ["start_line", "end_line"].map(|key| issue[key].as_u64().unwrap() as usize);
                let text = file(issue);
                assert_eq!(
                    issue["problematic_code_snippet"],
                    text.lines().collect::<Vec<_>>()[start - 1..end].join("\n")
                );
            }
            for issue in issues.iter().rev() {
                fs::write(fixture.path("fix.patch"), issue["fix"].as_str().unwrap()).unwrap();
                fixture.git_in(&fixture.path(&name), &["apply", "../fix.patch"]);
            }
            for issue in issues {
                let merged = format!(
                    "{}:{}",
                    case["merged_sha"].as_str().unwrap(),
                    issue["file_path"].as_str().unwrap()
                );
                assert_eq!(
                    file(issue).trim_end(),
                    fixture.git_in(&fixture.path(SOURCE), &["show", &merged])
                );
            }
        }
    }
}

#[test]
fn a_bug_names_its_identifiers_and_cites_its_evidence() {
    let issue = only_issue(&shop(CART), &["--operators", "lose-accumulation"]);
    assert_eq!(issue["problematic_code_snippet"], "        found = item.price");
    assert_eq!((&issue["start_line"], &issue["family"]), (&4.into(), &"logic".into()));
    assert!(issue["description"].as_str().unwrap().contains("`found`"));
    assert_eq!(issue["evidence"][1]["start_line"], 5);
    assert_eq!(issue["checks"]["build"], "not_run");
}

#[test]
fn a_bug_goes_only_into_lines_that_the_pr_added() {
    let fixture = Fixture::new();
    fixture.write("cart.py", CART).commit("Start");
    fixture
        .write("cart.py", format!("{CART}\n\ndef name():\n    return 1\n"))
        .commit("Add a name (#7)");
    let printed = fixture.stdout(&[&["prs", "shop", "--json"], &LOOSE[..10]].concat());
    assert_eq!(json_lines(&printed)[0]["outcome"], "no-site");
}

#[test]
fn a_users_operator_is_planted_with_its_own_words() {
    let fixture = shop(CART);
    fs::write(fixture.path("mine.yml"), OPERATOR).unwrap();
    let issue = only_issue(&fixture, &["--operator-file", "mine.yml", "--families", "security"]);
    assert_eq!(issue["problematic_code_snippet"], "    return query.all()");
    assert_eq!(
        issue["description"],
        "`query` is not limited to `tenant`, so it returns every row."
    );
    assert_eq!(
        (&issue["operator"], &issue["category"]),
        (&"drop-tenant".into(), &"security".into())
    );
}

#[test]
fn a_bad_operator_file_gets_its_path_line_and_cause() {
    let fixture = shop(CART);
    for (old, new, expected) in [
        ("family: security", "family: secure", "mine.yml:5:"),
        ("rewrite:", "rewirte:", "mine.yml:4:"),
        (
            "rewrite: $QUERY",
            "rewrite: $ROWS",
            "mine.yml:1: operator `drop-tenant`: the pattern does not capture `$ROWS`",
        ),
        ("python", "cobol", "`cobol` is not one of the languages"),
    ] {
        fs::write(fixture.path("mine.yml"), OPERATOR.replace(old, new)).unwrap();
        let error = fixture.stderr(&["sites", "shop", "--operator-file", "mine.yml"], 1);
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_users_bug_is_planted_whatever_the_line_ends() {
    for (source_end, patch_end) in [("\n", "\n"), ("\n", "\r\n"), ("\r\n", "\n")] {
        let fixture = shop(&CART.replace('\n', source_end));
        fs::write(fixture.path("mine.patch"), BUG.replace('\n', patch_end)).unwrap();
        let issue = only_issue(&fixture, &["--bug-file", "mine.patch"]);
        assert_eq!(issue["problematic_code_snippet"], "    return name.upper()");
        assert_eq!((&issue["origin"], &issue["severity"]), (&"manual".into(), &"low".into()));
        assert!(
            issue["fix"]
                .as_str()
                .unwrap()
                .contains(&format!("+    return name.title(){source_end}"))
        );
        assert!(!fixture.read("out/dataset.json").contains("mine.patch"));
    }
}

#[test]
fn the_gate_refuses_a_users_bug_with_the_reason() {
    let fixture = shop(CART);
    for (old, new, expected) in [
        ("name.upper()", "name.upper(", "the file no longer parses"),
        ("name.upper()", "name.upper()  # wrong", "it adds a comment"),
        ("name.upper()", "name.title( )", "it changes nothing"),
        ("name.upper()", "'x'", "it leaves `name` unused"),
        ("name.upper()", "shout(name)", "it leaves `shout` undefined"),
        ("-    return name.title()", "-    return name", "it does not apply"),
        ("cart.py", "other.py", "other.py, which is no text file that the PR changed"),
        ("PR: 7", "PR: 8", "mine.patch:7: this bug was not planted, as its PR is not among"),
        ("Severity: Low", "Severity: dire", "mine.patch:3: `dire` is not one of"),
    ] {
        fs::write(fixture.path("mine.patch"), BUG.replace(old, new)).unwrap();
        let error = fixture.stderr(&generate(&["--bug-file", "mine.patch"]), 1);
        assert!(error.contains(expected) && error.contains("mine.patch:"), "{error}");
        assert!(!fixture.path("out").exists());
    }
}

#[test]
fn a_retired_operators_sites_are_listed_and_marked() {
    let fixture = shop("def is_web(url):\n    return url.startswith('http:')\n");
    let sites = json_lines(&fixture.stdout(&["sites", "shop", "--json"]));
    let marks: Vec<_> =
        sites.iter().map(|it| format!("{} {}", it["operator"], it["retired"])).collect();
    assert_eq!(marks, [r#""near-equivalent" false"#, r#""sibling-api" true"#]);
}

#[test]
fn sites_are_counted_and_their_patches_apply() {
    let fixture = shop(CART);
    fixture.write("tests/test_cart.py", CART).commit("Test carts");
    let sites = json_lines(&fixture.stdout(&["sites", "shop", "--json"]));
    assert_eq!(sites.len(), 1);
    assert_eq!((&sites[0]["file_path"], &sites[0]["start_line"]), (&"cart.py".into(), &4.into()));
    fs::write(fixture.path("site.patch"), sites[0]["patch"].as_str().unwrap()).unwrap();
    fixture.git(&["apply", "../site.patch"]);
    assert_eq!(fixture.read("shop/cart.py"), CART.replace("+=", "="));

    let words = |flags: &[&str]| {
        fixture
            .stdout(&[&["sites", "shop"], flags].concat())
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert!(words(&[]).contains("lose-accumulation 1"));
    assert!(words(&["--exclude-families", "logic"]).ends_with("all 0"));
    let error = fixture.stderr(&["sites", "shop", "--operators", "stop-erly"], 2);
    assert!(error.contains("did you mean `stop-early`?"), "{error}");
}

#[test]
fn a_file_that_ignored_a_rule_before_the_pr_is_exempt_from_it() {
    let outcome = |old_prints: usize| {
        let fixture = Fixture::new();
        let old = "print(0)\n".repeat(old_prints) + "ready = 1\n";
        fixture.write("cart.py", &old).commit("Start");
        fixture.write("cart.py", format!("{old}{CART}print(1)\n")).commit("Add carts (#7)");
        let rule =
            "id: no-print\nlanguage: python\nmessage: Do not print\nrule: {pattern: print($A)}\n";
        fs::write(fixture.path("rule.yml"), rule).unwrap();
        let printed = fixture.stdout(
            &[&["prs", "shop", "--json", "--obvious=1", "--rules", "rule.yml"], &LOOSE[..10]]
                .concat(),
        );
        json_lines(&printed)[0]["outcome"].clone()
    };
    assert_eq!((outcome(2), outcome(3)), ("violates-rule".into(), "kept".into()));
}

#[test]
fn a_file_that_broke_a_rule_more_often_than_it_kept_it_is_exempt_too() {
    let outcome = |old: &str| {
        let fixture = Fixture::new();
        fixture.write("cart.py", old).commit("Start");
        fixture.write("cart.py", format!("{old}{CART}print(1)\n")).commit("Add carts (#7)");
        let rule = "rules:\n- {id: log, title: Log, objective: O., success_criteria: S., \
                    failure_criteria: F., language: python, checker: {finding: Prints, \
                    violation: {pattern: print($A)}, complies: {pattern: log($A)}}}\n";
        fs::write(fixture.path("rule.yml"), rule).unwrap();
        let call = [&["prs", "shop", "--json", "--obvious=1", "--rules", "rule.yml"], &LOOSE[..10]]
            .concat();
        json_lines(&fixture.stdout(&call))[0]["outcome"].clone()
    };
    assert_eq!(outcome("print(0)\nlog(0)\n"), "violates-rule");
    assert_eq!(outcome("print(0)\n"), "kept");
}

#[test]
fn a_url_or_model_is_only_taken_from_a_settings_file_that_the_user_names() {
    let fixture = shop(CART);
    fs::write(fixture.path("prsmith.toml"), "api-url = \"http://127.0.0.1:9\"\n").unwrap();
    assert!(fixture.stderr(&["sites", "shop"], 2).contains("pass --config prsmith.toml"));
    fixture.stdout(&["sites", "shop", "--config", "prsmith.toml"]);
    fs::write(fixture.path("prsmith.toml"), "model = \"any\"\n").unwrap();
    let error = fixture.stderr(&generate(&["--model-requests", "asks.jsonl"]), 2);
    assert!(error.contains("`model` is only read from a file that you name"), "{error}");
}

const TWO_FUNCTIONS: &str = "\
def is_blocked(user):
    return user.status == BLOCKED


# Pushing is for users who are in good standing.
# The arguments go to git as they are.
# Nothing here is retried.


def push(user, force: bool):
    args = [is_blocked(user)]
    if force:
        args.append(\"--force\")
    return args
";

fn planted_operators(code: &str, bugs: &str) -> Vec<String> {
    let fixture = shop(code);
    fixture.stdout(&generate(&["--bugs", bugs]));
    let issues = cases(&fixture, "out")[0]["issues"].as_array().unwrap().clone();
    issues.iter().map(|issue| issue["operator"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_function_and_its_caller_never_both_take_a_bug() {
    let apart = TWO_FUNCTIONS.replace("[is_blocked(user)]", "[user]");
    assert_eq!(planted_operators(&apart, "1..50").len(), 2);
    assert_eq!(planted_operators(TWO_FUNCTIONS, "1..50").len(), 1);
}

#[test]
fn a_retired_operator_is_used_only_if_it_is_named() {
    let code = TWO_FUNCTIONS
        .replace("is_blocked(user):", "wants_json(kind):")
        .replace("user.status == BLOCKED", "kind.lower() == \"json\"");
    assert_eq!(planted_operators(&code, "1..50"), ["invert-switch"]);
    assert_eq!(only_issue(&shop(&code), &["--operators", "wrong-*"])["operator"], "wrong-case");
}
