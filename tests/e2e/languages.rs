//! `languages`, and a PR that spans several of them.

use std::collections::BTreeSet;

use crate::support::{Fixture, json_lines};

/// A file of each language, with one place for a bug.
const FILES: [(&str, &str); 6] = [
    (
        "src/sum.c",
        "int sum(int *prices, int count) {\n    int total = 0;\n    for (int i = 0; i < count; i++) {\n        total += prices[i];\n    }\n    return total;\n}\n",
    ),
    (
        "src/Sum.cs",
        "class Cart\n{\n    int Sum(int[] prices)\n    {\n        var total = 0;\n        foreach (var price in prices)\n        {\n            total += price;\n        }\n        return total;\n    }\n}\n",
    ),
    (
        "src/sum.go",
        "package cart\n\nfunc Sum(prices []int) int {\n\ttotal := 0\n\tfor _, price := range prices {\n\t\ttotal += price\n\t}\n\treturn total\n}\n",
    ),
    (
        "src/Sum.java",
        "class Sum {\n  int of(int[] prices) {\n    int total = 0;\n    for (int price : prices) {\n      total += price;\n    }\n    return total;\n  }\n}\n",
    ),
    (
        "src/sum.js",
        "export function sum(prices) {\n  let total = 0\n  for (const price of prices) {\n    total += price\n  }\n  return total\n}\n",
    ),
    (
        "src/Sum.swift",
        "func sum(prices: [Int]) -> Int {\n    var total = 0\n    for price in prices {\n        total += price\n    }\n    return total\n}\n",
    ),
];

#[test]
fn each_language_is_listed_with_its_extensions_templates_and_operators() {
    let fixture = Fixture::new();
    let listed = json_lines(&fixture.stdout(&["languages", "--json"]));
    for (path, _) in FILES {
        let extension = path.rsplit('.').next().unwrap().into();
        let language =
            listed.iter().find(|it| it["extensions"].as_array().unwrap().contains(&extension));
        assert!(language.unwrap()["rule_templates"].as_u64().unwrap() > 0, "{path}");
    }
    let table = fixture.stdout(&["languages"]);
    let go = table.lines().find(|line| line.starts_with("go ")).unwrap();
    assert!(go.contains("drop-defer") && !go.contains("wrong-sizeof"), "{table}");
}

#[test]
fn a_pr_in_six_languages_takes_a_bug_in_each_and_none_in_vendored_code() {
    let fixture = Fixture::new();
    fixture.write("README.md", "A shop.\n").commit("Start");
    for (path, text) in FILES {
        fixture.write(path, text);
    }
    fixture.write("deps/sum/sum.c", FILES[0].1).commit("Add up a cart (#1)");
    fixture.wait_days(400);
    fixture.write("README.md", "A small shop.\n").commit("Describe the shop");

    let flags = "generate shop -o out --clean 0 --bugs 6..6 --violations 0..0 --operators lose-*";
    fixture.stdout(&flags.split(' ').collect::<Vec<_>>());
    let cases = json_lines(&fixture.read("out/cases.jsonl"));
    let issues = cases[0]["issues"].as_array().unwrap();
    let planted: BTreeSet<_> = issues.iter().map(|it| it["file_path"].as_str().unwrap()).collect();
    assert_eq!(planted, FILES.iter().map(|(path, _)| *path).collect());
    assert!(!fixture.stdout(&["sites", "shop"]).contains("deps/"));
}
