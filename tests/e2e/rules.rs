//! `prsmith rules`: what is found, what is not, and the user's rule file.

mod own;

use std::fs;

use serde_json::Value;

use crate::support::{Fixture, json_lines};

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn tests_for_none(count: usize) -> String {
    repeated(count, |n| format!("ok{n} = cart is None\n"))
}

/// A repository of one commit.
fn shop(files: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new();
    for (path, content) in files {
        fixture.write(path, content);
    }
    fixture.commit("Start");
    fixture
}

/// Runs `rules` into the folder `out`, and returns rules.json.
fn extract(fixture: &Fixture, out: &str, flags: &[&str]) -> Value {
    fixture.stdout(&[&["rules", "shop", "-o", out], flags].concat());
    serde_json::from_str(&fixture.read(&format!("{out}/rules.json"))).unwrap()
}

fn rule<'a>(book: &'a Value, id: &str) -> Option<&'a Value> {
    book["rules"].as_array().unwrap().iter().find(|rule| rule["id"] == id)
}

#[test]
fn configuration_is_cited_and_a_nested_one_can_waive_a_rule() {
    let fixture = shop(&[
        ("pyproject.toml", "[tool.ruff.lint]\nselect = [\n  \"E7\",\n]\n"),
        ("cart.py", &tests_for_none(6)),
        ("legacy/ruff.toml", "[lint]\nignore = [\"E711\"]\n"),
        ("legacy/old.py", "ok = cart == None\n"),
    ]);
    let book = extract(&fixture, "out", &[]);
    let found = rule(&book, "python/none-identity").unwrap();
    assert_eq!(found["scope"]["except"][0], "legacy/");
    assert_eq!(found["evidence"]["enforced_by"], "ruff");
    assert_eq!(found["evidence"]["measured"]["complying"], 6);
    assert_eq!(found["evidence"]["sources"][0]["line"], 3);
    let agents = fixture.read("out/AGENTS.md");
    assert!(agents.contains("## 1. Compare with `None` by identity\n"), "{agents}");
    assert!(agents.contains("Python source, except `legacy/`"), "{agents}");
}

#[test]
fn a_habit_needs_many_sites_and_few_exceptions() {
    for (complying, violating, is_kept) in
        [(6, 0, false), (40, 1, true), (40, 4, false), (400, 10, false)]
    {
        let code = tests_for_none(complying) + &"bad = cart == None\n".repeat(violating);
        let book = extract(&shop(&[("cart.py", &code)]), "out", &[]);
        assert_eq!(
            rule(&book, "python/none-identity").is_some(),
            is_kept,
            "{complying} {violating}"
        );
    }
}

#[test]
fn a_written_rule_is_enforced_reported_or_quoted() {
    let guide = "- Use f-strings.\n- Avoid ternary expressions.\n- Never call `eval()` on input.\n\
                 - Never amend commits.\n";
    let code = repeated(6, |n| format!("a{n} = f'{{b}}' if c else d\n"));
    let fixture = shop(&[("CONTRIBUTING.md", guide), ("cart.py", &code)]);
    let book = extract(&fixture, "out", &[]);
    assert_eq!(
        rule(&book, "python/f-strings").unwrap()["evidence"]["sources"][0]["basis"],
        "prose"
    );
    assert_eq!(book["ignored"][0]["source"]["line"], 2);
    let agents = fixture.read("out/AGENTS.md");
    assert!(agents.contains("\"Never call `eval()` on input.\"") && agents.contains("*Unchecked"));
    assert!(!agents.contains("amend") && !agents.contains("conditional"), "{agents}");
}

#[test]
fn aliases_and_layers_are_learned() {
    let fixture = Fixture::new();
    for n in 0..10 {
        fixture.write(&format!("shop/core/m{n}.py"), "import numpy as num\n");
        fixture.write(&format!("shop/web/m{n}.py"), "from shop.core.m0 import num\n");
    }
    fixture.commit("Start");
    let book = extract(&fixture, "out", &[]);
    assert_eq!(
        rule(&book, "python/import-alias/numpy").unwrap()["title"],
        "Import `numpy` as `num`"
    );
    assert_eq!(
        rule(&book, "python/layer-boundary/web").unwrap()["scope"]["paths"][0],
        "shop/core/"
    );
    assert!(rule(&book, "python/layer-boundary/core").is_none());
}

/// The issues planted in the newest commit, with these flags.
fn planted(fixture: &Fixture, flags: &str) -> Vec<Value> {
    let call = format!(
        "generate shop -o data --commits --max-prs 1 --settle 0 --min-files 1 --min-lines 1 \
         --min-source-lines 1 --clean 0 --bugs 0..0 {flags}"
    );
    fixture.stdout(&call.split_whitespace().collect::<Vec<_>>());
    json_lines(&fixture.read("data/cases.jsonl"))[0]["issues"].as_array().unwrap().clone()
}

#[test]
fn a_changelog_habit_is_learned_and_broken_by_leaving_the_entry_out() {
    let fixture = shop(&[("CHANGES.md", ""), ("CONTRIBUTING.md", "Add a line to CHANGES.md.\n")]);
    for n in 0..6 {
        fixture.write(&format!("m{n}.py"), repeated(20, |line| format!("a{line} = {n}\n")));
        fixture.write("CHANGES.md", repeated(n + 1, |entry| format!("- {entry}\n")));
        fixture.commit("Add a module");
    }
    let issues = planted(&fixture, "");
    assert_eq!(issues[0]["rule_name"], "Record each change in `CHANGES.md`");
    assert_eq!(issues[0]["start_line"], Value::Null);
}

#[test]
fn a_violation_that_would_not_compile_is_not_planted() {
    for (level, expected) in [("warn", true), ("deny", false)] {
        let functions = repeated(24, |n| format!("\n/// Go.\npub fn f{n}() {{\n    g();\n}}\n"));
        let fixture = shop(&[("src/lib.rs", &format!("#![{level}(missing_docs)]\n"))]);
        fixture.write("src/cart.rs", functions).commit("Add carts");
        fs::write(fixture.path("r.yml"), "drop: [rust/doc-capital, rust/line-doc-comments]")
            .unwrap();
        let issues = planted(&fixture, "--violations 1..20 --lintable 1 --rules r.yml");
        let docs = issues.iter().any(|issue| issue["rule_id"] == "rust/public-docs");
        assert_eq!(docs, expected, "{level}: {issues:?}");
    }
}

#[test]
fn a_broken_configuration_is_a_warning() {
    let fixture = shop(&[("ruff.toml", "[lint"), ("cart.py", &tests_for_none(20))]);
    let warnings = fixture.stderr(&["rules", "shop", "-o", "out"], 0);
    assert!(warnings.contains("warning: ruff.toml cannot be read"), "{warnings}");
    assert!(fixture.read("out/AGENTS.md").contains("by identity"));
}

#[test]
fn rules_json_stands_in_for_extraction_and_is_never_overwritten() {
    let fixture = shop(&[("cart.py", &tests_for_none(20))]);
    let first = extract(&fixture, "out", &[]);
    fixture.write("cart.py", "a = 1\n").commit("Empty it");
    assert_eq!(extract(&fixture, "again", &["--rules", "out/rules.json"]), first);
    assert!(fixture.stderr(&["rules", "shop", "-o", "out"], 1).contains("already exists"));
}

#[test]
fn a_rule_file_drops_rewords_and_adds_rules() {
    let code = tests_for_none(20) + &"a = b is not c\n".repeat(20) + "eval(a)\n";
    let fixture = shop(&[("cart.py", &code)]);
    let ast_grep = "id: no-eval\nlanguage: Python\nmessage: Do not call eval\nrule: {pattern: eval($A)}\nfix: f($A)\n";
    let file = "\u{feff}drop: [python/is-not]\r\nast_grep: [sg.yml]\r\nrules:\r\n\
                - {id: python/none-identity, title: Say is None}\r\n- {id: cents, title: Money is in cents}\r\n";
    fs::write(fixture.path("sg.yml"), ast_grep).unwrap();
    fs::write(fixture.path("r.yml"), file).unwrap();
    let book = extract(&fixture, "out", &["--rules", "r.yml"]);
    assert!(rule(&book, "python/is-not").is_none());
    assert_eq!(rule(&book, "python/none-identity").unwrap()["title"], "Say is None");
    assert_eq!(rule(&book, "cents").unwrap()["checker"], Value::Null);
    assert_eq!(rule(&book, "no-eval").unwrap()["evidence"]["measured"]["violating"], 1);
    let direct = extract(&fixture, "direct", &["--rules", "sg.yml"]);
    assert_eq!(rule(&direct, "no-eval"), rule(&book, "no-eval"));
}

#[test]
fn a_bad_rule_file_gets_path_line_and_cause() {
    let fixture = shop(&[("cart.py", "a = 1\n")]);
    for (file, expected) in [
        ("drop: []\nrulez: []\n", ["r.yml:2", "rulez"]),
        ("rules:\n- {id: a, title: A}\n- {id: a, title: B}\n", ["r.yml:3", "used twice"]),
        ("rules:\n- id: a\n  title: A\n  language: cobol\n", ["r.yml:2", "`cobol` is not"]),
        ("\nid: a\nlanguage: rust\nrule: {kind: nope}\n", ["r.yml:2", "nope"]),
        ("rules: [{id: missing}]\n", ["`missing`", "no such rule"]),
    ] {
        fs::write(fixture.path("r.yml"), file).unwrap();
        let error = fixture.stderr(&["rules", "shop", "-o", "out", "--rules", "r.yml"], 1);
        assert!(expected.iter().all(|part| error.contains(part)), "{error}");
        assert!(!fixture.path("out").exists());
    }
}

#[test]
fn a_lint_that_is_named_like_a_preset_does_not_turn_the_preset_on() {
    let code = repeated(6, |n| format!("const a{n} = go()\n"));
    for (config, is_asked_for) in [
        ("export default [tseslint.configs.strict]", true),
        ("export default {rules: {'@typescript-eslint/strict-boolean-expressions': 'off'}}", false),
    ] {
        let book = extract(&shop(&[("eslint.config.js", config), ("cart.ts", &code)]), "out", &[]);
        assert_eq!(rule(&book, "typescript/no-var").is_some(), is_asked_for, "{config}");
    }
}
