//! Issues that span files, from a user's patch to a rejection.

use std::fs;

use serde_json::{Value, json};

use super::{Served, list, text};
use crate::support::{Fixture, json_lines};

const PRICES: &str = "def total(items):\n    return sum(items) * 100\n";
const REPORT: &str =
    "from prices import total\n\n\ndef line(items):\n    return total(items) // 100\n";
const CHECKOUT: &str =
    "from prices import total\n\n\ndef charge(card, items):\n    card.take_cents(total(items))\n";
const STOCK: &str = "\n\ndef weight(boxes):\n    grams = 0\n    for box in boxes:\n        grams += box.grams\n    return grams\n";

/// A PR on an unchanged caller, and a bug file that holds whatever `plant` changes in it.
fn shop(headers: &str, plant: impl Fn(&Fixture)) -> Fixture {
    let fixture = Fixture::new();
    fixture.write("checkout.py", CHECKOUT).write("prices.py", "def total(_):\n    return 0\n");
    fixture.write("NEWS.md", "# News\n").commit("Start");
    fixture.write("prices.py", format!("{PRICES}{STOCK}")).write("report.py", REPORT);
    fixture.write("NEWS.md", "# News\n\nTotals are in cents.\n").commit("Add totals (#7)");
    plant(&fixture);
    let patch = fixture.git(&["diff"]);
    let bug = format!(
        "PR: 7\nTitle: Totals change unit\n{headers}\n\n`charge` still takes `total` for cents.\n\n{patch}\n"
    );
    fs::write(fixture.path("mine.patch"), bug).unwrap();
    fixture
}

fn generate(bugs: &str) -> Vec<&str> {
    let call = "generate shop -o bench --min-files 1 --min-lines 1 --min-source-lines 1 --settle 0 \
                --obvious 1 --violations 0 --bug-file mine.patch --bugs";
    call.split_whitespace().chain([bugs]).collect()
}

fn only_case(fixture: &Fixture, dataset: &str) -> Value {
    json_lines(&fixture.read(&format!("{dataset}/cases.jsonl"))).remove(0)
}

fn places(issue: &Value) -> Vec<String> {
    let place =
        |at: &Value| format!("{}:{}-{}", text(&at["file_path"]), at["start_line"], at["end_line"]);
    [issue].into_iter().chain(list(&issue["also_at"])).map(place).collect()
}

fn assert_reversible(fixture: &Fixture, dataset: &str) {
    let (case, folder) = (only_case(fixture, dataset), format!("{dataset}-checkout"));
    fixture.stdout(&["checkout", dataset, text(&case["id"]), &folder]);
    let git = |args: &[&str]| fixture.git_in(&fixture.path(&folder), args);
    for issue in list(&case["issues"]) {
        fs::write(fixture.path("fix"), text(&issue["fix"])).unwrap();
        git(&["apply", "--index", "../fix"]);
    }
    git(&["rm", "-q", "AGENTS.md"]);
    assert_eq!(git(&["write-tree"]), fixture.git(&["rev-parse", "HEAD^{tree}"]));
}

fn version(fixture: &Fixture, dataset: &str) -> Value {
    let manifest = fixture.read(&format!("{dataset}/dataset.json"));
    serde_json::from_str::<Value>(&manifest).unwrap()["format_version"].take()
}

#[test]
fn a_bug_in_two_files_is_planted_scored_and_rejected() {
    let fixture = shop("Fault: prices.py:3\nAlso-At: checkout.py:5", |fixture| {
        let prices = "def total(items):\n    ordered = sorted(items)\n    return sum(ordered)\n";
        fixture.write("prices.py", format!("{prices}{STOCK}"));
        fixture.write("report.py", REPORT.replace(" // 100", ""));
    });
    fixture.stdout(&generate("2"));
    let case = only_case(&fixture, "bench");
    let [mine, other] = list(&case["issues"]) else { panic!("{case}") };
    assert_eq!(places(mine), ["prices.py:3-3", "checkout.py:5-5"]);
    assert_eq!((&other["start_line"], version(&fixture, "bench")), (&9.into(), 2.into()));
    assert_reversible(&fixture, "bench");

    for (file, line, hits) in [("prices.py", 3, 1), ("checkout.py", 5, 1), ("report.py", 5, 0)] {
        let finding = json!({"case_id": case["id"], "file_path": file, "start_line": line,
            "message": "Totals change unit: `charge` still takes `total` for cents."});
        fs::write(fixture.path("found.jsonl"), finding.to_string()).unwrap();
        let report = fixture.stdout(&["score", "bench", "found.jsonl", "--json"]);
        let report: Value = serde_json::from_str(&report).unwrap();
        assert_eq!(report["reviewers"][0]["true_positives"], hits, "{file}");
    }

    Served::start(&fixture, "bench", "first", &[]).reject("issue", &mine["id"]);
    fixture.stdout(&["annotate", "bench", "--apply", "-o", "out"]);
    let after = only_case(&fixture, "out");
    let [left] = list(&after["issues"]) else { panic!("{after}") };
    assert_eq!((&left["start_line"], version(&fixture, "out")), (&8.into(), 1.into()));
    assert_reversible(&fixture, "out");
}

#[test]
fn a_forgotten_place_is_reported_at_the_change_that_needed_it() {
    let fixture = shop("Fault: prices.py:2", |fixture| {
        fixture.write("NEWS.md", "# News\n");
        fs::remove_file(fixture.repo().join("report.py")).unwrap();
    });
    fixture.stdout(&generate("1"));
    let case = only_case(&fixture, "bench");
    assert_eq!(places(&case["issues"][0]), ["prices.py:2-2", "NEWS.md:1-1", "report.py:1-1"]);
    assert_reversible(&fixture, "bench");
}

#[test]
fn a_long_rewrite_must_name_its_fault_and_may_import_and_define_names() {
    let rewrite = |fixture: &Fixture| {
        let steps = "    amount = half(amount)\n".repeat(16);
        let total = format!(
            "import math\n\n\ndef half(amount):\n    return amount / 2\n\n\n\
             def total(items):\n    amount = math.fsum(items)\n{steps}    return amount\n"
        );
        fixture.write("prices.py", total + STOCK);
    };
    for (header, refusal) in [
        ("Severity: low", "names no shorter place"),
        ("Fault: prices.py:90", "it names prices.py:90, and there are no such lines"),
        ("Fault: checkout.py:5", "not in a runtime source file to which the PR adds lines"),
        ("Fault: prices.py", "is not a place such as"),
    ] {
        let error = shop(header, rewrite).stderr(&generate("1"), 1);
        assert!(error.contains(refusal), "{error}");
    }
    let fixture = shop("Fault: prices.py:25-26", rewrite);
    fixture.stdout(&generate("1"));
    assert_eq!(places(&only_case(&fixture, "bench")["issues"][0]), ["prices.py:25-26"]);
    assert_eq!(version(&fixture, "bench"), 1);
    assert_reversible(&fixture, "bench");
}

#[test]
fn a_variable_may_become_a_function_but_an_import_must_be_used() {
    let plant = |code: &'static str| {
        shop("Severity: low", move |fixture| {
            let stock =
                STOCK.replace("grams = 0\n    for box in boxes:\n        grams += box.grams", code);
            fixture.write("prices.py", format!("{PRICES}{stock}"));
        })
    };
    plant("def grams():\n        return len(boxes)").stdout(&generate("1"));
    let error = plant("import os\n    grams = len(boxes)").stderr(&generate("1"), 1);
    assert!(error.contains("it leaves `os` unused"), "{error}");
}
