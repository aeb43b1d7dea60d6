//! `generate --historical`

pub mod downstream;
mod evidence;

use serde_json::{Value, json};

use crate::model::server::ModelServer;
use crate::support::{Fixture, json_lines};

pub const CART: &str = "\
def total(prices, limit):
    amount = 0
    for price in prices:
        amount += price
    if amount > limit:
        amount -= 5
    return amount
";
const FIX: &str = "fix(cart): apply the discount at the limit, closes #8 (#9)\n\nIt was wrong.";

/// A history in which PR 1 adds the cart.
fn shop() -> Fixture {
    let fixture = Fixture::new();
    fixture.write("README.md", "A shop\n").commit("Start");
    fixture.write("shop/cart.py", CART).commit("Add carts (#1)");
    fixture
}

fn mended(cart: &str) -> String {
    cart.replace("amount > limit", "amount >= limit")
}

fn generate<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [&["generate", "shop", "--historical", "-o", "out"], more].concat()
}

fn cases(fixture: &Fixture) -> Vec<Value> {
    fixture.stdout(&generate(&[]));
    json_lines(&fixture.read("out/cases.jsonl"))
}

fn assert_no_case(fixture: &Fixture, more: &[&str]) {
    let error = fixture.stderr(&generate(more), 1);
    assert!(error.contains("no PR made a case") && error.contains("--fixed-within"), "{error}");
}

#[test]
fn a_fix_is_traced_to_its_pr_and_stays_out_of_the_checkout() {
    let fixture = shop();
    let shifted = format!("RATE = 2\n\n\n{CART}");
    fixture.write("shop/cart.py", &shifted).commit("Add a rate (#2)");
    fixture.write("tests/test_cart.py", "def test_limit():\n    pass\n");
    let fix = fixture.write("shop/cart.py", mended(&shifted)).commit(FIX);

    let [case] = &cases(&fixture)[..] else { panic!("expected one case") };
    let (id, issue) = (case["id"].as_str().unwrap(), &case["issues"][0]);
    assert_eq!(json!([case["kind"], case["pr"]["number"]]), json!(["historical", 1]));
    let fields = ["origin", "edit", "start_line", "end_line"].map(|name| &issue[name]);
    assert_eq!(json!(fields), json!(["history", null, 5, 5]));
    assert_eq!(
        issue["description"],
        "`total` fails to apply the discount at the limit. \
         `amount > limit` should be `amount >= limit`."
    );
    assert_eq!(issue["fixed_by"], json!({"commit": fix, "test_files": ["tests/test_cart.py"]}));

    assert!(fixture.stdout(&["show", "out", id]).contains("fails to apply the discount"));
    fixture.stdout(&["checkout", "out", id, "tree"]);
    assert_eq!(fixture.read("tree/shop/cart.py"), CART);
    assert!(!fixture.path("tree/tests").exists());
    let objects = ["cat-file", "--batch-all-objects", "--batch"];
    let objects = fixture.git_in(&fixture.path("tree"), &objects);
    assert!(objects.contains("amount > limit") && !objects.contains(">= limit"));

    std::fs::write(fixture.path("fix"), issue["fix"].as_str().unwrap()).unwrap();
    fixture.git_in(&fixture.path("tree"), &["apply", "../fix"]);
    assert_eq!(fixture.read("tree/shop/cart.py"), mended(CART));
}

#[test]
fn a_pr_that_only_moved_the_fault_is_not_blamed() {
    let fixture = shop();
    fixture.write("shop/cart.py", "RATE = 2\n").write("shop/sums.py", CART);
    fixture.commit("Give sums a home (#2)");
    fixture.write("shop/sums.py", mended(CART)).commit(FIX);
    assert_no_case(&fixture, &[]);
}

#[test]
fn a_pr_that_rewrote_the_line_around_an_older_fault_is_not_blamed() {
    let fixture = shop();
    let rewritten = CART.replace("limit:", "limit and all(is_eligible(item) for item in prices):");
    fixture.write("shop/cart.py", &rewritten).commit("Leave out some goods (#2)");
    fixture.write("shop/cart.py", mended(&rewritten).replace("(item)", "(abs(item))")).commit(FIX);
    assert_no_case(&fixture, &[]);
}

#[test]
fn a_rework_may_keep_an_older_fault_unless_the_fix_is_prompt_or_the_function_its_own() {
    let stub = "def total(prices, limit):\n    pass\n";
    let roll_up = "Next (#5)\n\n* Add carts (#2)\n\n* Fix carts (#3)\n\n* Add tax (#4)";
    for message in ["Refactor carts (#1)", roll_up] {
        let history = |before: &str, days| {
            let fixture = Fixture::new();
            fixture.write("shop/cart.py", before).commit("Start");
            fixture.write("shop/cart.py", CART).commit(message);
            fixture.wait_days(days);
            fixture.write("shop/cart.py", mended(CART)).commit(FIX);
            fixture
        };
        assert_eq!(cases(&history(stub, 10)).len(), 1);
        assert_no_case(&history(stub, 40), &[]);
        for (before, may_be_older) in [(stub, json!(true)), ("", Value::Null)] {
            let fixture = history(before, 40);
            fixture.stdout(&generate(&["--candidates"]));
            let case = &json_lines(&fixture.read("out/cases.jsonl"))[0];
            assert_eq!(case["candidates"][0]["may_be_older"], may_be_older);
        }
    }
}

#[test]
fn code_from_another_repository_is_not_blamed_on_the_pr_that_brought_it() {
    let fixture = Fixture::new();
    fixture.write("README.md", "A shop\n").commit("Start");
    fixture.write("shop/cart.py", CART).commit("Migrate carts into this repository (#1)");
    fixture.wait_days(20);
    fixture.write("shop/cart.py", mended(CART)).commit(FIX);
    assert_no_case(&fixture, &[]);
}

#[test]
fn a_regression_is_laid_at_the_pr_that_made_it() {
    let fixture = shop();
    fixture.write("shop/cart.py", mended(CART)).commit("Widen the discount (#2)");
    fixture.write("shop/cart.py", CART).commit("fix: don't give a discount at the limit (#3)");
    let numbers: Vec<_> = cases(&fixture).iter().map(|case| case["pr"]["number"].clone()).collect();
    assert_eq!(numbers, [2]);
}

#[test]
fn a_fix_of_two_prs_lines_blames_neither() {
    let fixture = shop();
    let longer = format!("{CART}\n\ndef tax(net):\n    return net * 3\n");
    fixture.write("shop/cart.py", &longer).commit("Add tax (#2)");
    fixture.write("shop/cart.py", mended(&longer).replace("* 3", "* 2")).commit(FIX);
    assert_no_case(&fixture, &[]);
}

#[test]
fn a_fix_is_followed_across_files_and_a_rename_under_any_title() {
    let fixture = Fixture::new();
    let tax = "def tax(net):\n    return levy(net)\n";
    fixture.write("README.md", "A shop\n").commit("Start");
    fixture.write("shop/cart.py", CART).write("shop/tax.py", tax).commit("Add carts (#1)");
    fixture.git(&["mv", "shop/cart.py", "shop/sums.py"]);
    fixture.commit("Give sums a name");
    fixture.write("shop/sums.py", CART.replace("+= price", "+= price or 0"));
    fixture.write("shop/tax.py", tax.replace("(net)\n", "(abs(net))\n"));
    fixture
        .write("CHANGES.md", "- A gift no longer crashes the till.\n")
        .commit("Count gifts as free");

    let issue = &cases(&fixture)[0]["issues"][0];
    let fields = [&issue["file_path"], &issue["also_at"][0]["file_path"], &issue["severity"]];
    assert_eq!(fields, ["shop/cart.py", "shop/tax.py", "high"]);
    assert!(issue["description"].as_str().unwrap().contains("A gift no longer crashes the till"));
    assert_eq!(issue["fix"].as_str().unwrap().matches("diff --git").count(), 2);
}

#[test]
fn a_doubtful_defect_is_a_candidate_that_a_model_can_admit() {
    let fixture = shop();
    fixture.write("shop/cart.py", mended(CART)).commit("fix: apply the discount at the limit");
    fixture.stdout(&generate(&["--candidates"]));
    let case = &json_lines(&fixture.read("out/cases.jsonl"))[0];
    assert_eq!(json!([case["issues"], case["candidates"][0]["grade"]]), json!([[], "candidate"]));
    assert!(fixture.read("out/dataset.json").contains("\"format_version\": 2"));

    let server = ModelServer::start(|_, _| described().into());
    let call = ["generate", "shop", "--historical", "-o", "read", "--model", "m"];
    fixture.stdout(&[&call[..], &["--model-for", "bugs", "--model-url", &server.url]].concat());
    assert_eq!(first_issue(&fixture, "read")["grade"], "model-opinion");
}

#[test]
fn a_merged_fix_is_explained_by_the_commits_of_its_branch() {
    let (fixture, why) = (shop(), "A cart paid in full when it was worth just the limit");
    fixture.git(&["checkout", "-qb", "limit"]);
    fixture.write("shop/cart.py", mended(CART)).commit(&format!("Mend the limit\n\n{why}."));
    fixture.git(&["checkout", "-q", "main"]);
    let message = "Merge pull request #9 from dev/limit\n\nFix wrong totals at the limit";
    fixture.git(&["merge", "-q", "--no-ff", "-m", message, "limit"]);
    let issue = &cases(&fixture)[0]["issues"][0];
    assert!(issue["description"].as_str().unwrap().contains(why), "{issue:#}");
}

#[test]
fn a_pr_is_faulted_only_for_a_rule_that_its_project_kept_then() {
    let compares = |operator: &str| {
        let function =
            |n| format!("export function is{n}(a, b) {{\n  return a {operator} b;\n}}\n");
        (0..10).map(function).collect::<String>()
    };
    let cart = "export function total(price, code) {\n  if (code == gift) price -= 5;\n  return price;\n}\n";
    for (at_first, is_faulted) in [("===", true), ("==", false)] {
        let fixture = Fixture::new();
        let write_all = |operator| {
            for n in 0..12 {
                fixture.write(&format!("src/same{n}.js"), compares(operator));
            }
        };
        write_all(at_first);
        fixture.commit("Start");
        fixture.write("src/cart.js", cart).commit("Add carts (#1)");
        let fixed = cart.replace("return price", "return floor(price)");
        fixture.write("src/cart.js", &fixed).commit("Fix wrong totals of gifts (#2)");
        write_all("===");
        fixture.write("src/cart.js", fixed.replace("==", "===")).commit("Compare strictly");

        let issues = cases(&fixture).remove(0)["issues"].to_string();
        let rules = fixture.read("out/repos/shop/rules.json");
        assert!(rules.contains("strict-equality"), "{rules}");
        assert_eq!(issues.contains("strict-equality"), is_faulted, "{issues}");
    }
}

#[test]
fn a_fix_that_was_reverted_proves_nothing() {
    let fixture = shop();
    fixture.write("shop/cart.py", mended(CART)).commit(FIX);
    fixture.write("shop/cart.py", CART).commit(&format!("Revert \"{FIX}\" (#10)"));
    assert_no_case(&fixture, &[]);
}

#[test]
fn an_addition_needs_a_test_to_count_as_a_fix() {
    let fixture = shop();
    fixture.wait_days(10);
    let guarded = CART.replace("    return", "    amount = max(amount, 0)\n    return");
    fixture.write("shop/cart.py", guarded).commit("Fix totals that fall below zero (#9)");
    assert_no_case(&fixture, &[]);
    fixture.write("tests/test_cart.py", "def test_floor():\n    pass\n").git(&["add", "-A"]);
    fixture.git(&["commit", "--amend", "--no-edit"]);
    assert_eq!(cases(&fixture).len(), 1);
}

#[test]
fn a_fix_counts_only_inside_the_window() {
    let fixture = shop();
    fixture.wait_days(30);
    fixture.write("shop/cart.py", mended(CART)).commit(FIX);
    assert_no_case(&fixture, &["--fixed-within", "29"]);
    assert_eq!(cases(&fixture).len(), 1);
}

/// Generates with a model that gives this answer to every question.
fn with_model(answer: Value) -> (Fixture, ModelServer, std::process::Output) {
    let fixture = shop();
    fixture.write("shop/cart.py", mended(CART)).commit(FIX);
    let server = ModelServer::start(move |_, _| answer.clone().into());
    let flags = ["--model", "m", "--model-for", "bugs", "--model-url", &server.url];
    let output = fixture.process(&generate(&flags)).output().unwrap();
    (fixture, server, output)
}

fn first_issue(fixture: &Fixture, dataset: &str) -> Value {
    json_lines(&fixture.read(&format!("{dataset}/cases.jsonl")))[0]["issues"][0].clone()
}

fn described() -> Value {
    json!({"reason": "So.", "is_defect": true, "defect": {
        "family": "edge-case", "category": "data", "impact": "usability", "severity": "low",
        "title": "No discount at the limit", "description": "A total of `limit` pays in full.",
    }})
}

#[test]
fn a_model_describes_a_defect_but_does_not_place_it() {
    let (fixture, server, _) = with_model(described());
    let issue = first_issue(&fixture, "out");
    let fields = ["origin", "model", "title", "category", "severity", "start_line"];
    assert_eq!(
        json!(fields.map(|name| &issue[name])),
        json!(["history", "m", "No discount at the limit", "data", "low", 5])
    );
    let asked = server.asked();
    for shown in ["Add carts", "closes #8", "5+|    if amount > limit:"] {
        assert!(asked[0].prompt().contains(shown), "{shown}");
    }
}

#[test]
fn a_model_can_drop_a_defect_but_not_by_a_reply_of_no_use() {
    let (_, _, output) = with_model(json!({"reason": "A new policy.", "is_defect": false}));
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("m dropped 1 real") && said.contains("no PR made a case"), "{said}");

    let issue = first_issue(&with_model(json!({"verdict": "no"})).0, "out");
    assert_eq!(issue["title"], "`total` fails to apply the discount at the limit");
    assert_eq!(issue["model"], Value::Null);
}
