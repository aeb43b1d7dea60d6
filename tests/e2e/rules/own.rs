//! The rules that are a project's own: each is learned, and broken in the newest commit.

use super::*;

/// The rule and the `fix`'s changed lines of each violation that a new file can take.
fn violations(older: &[(&str, &str)], path: &str, new: &str) -> Vec<(String, String)> {
    let fixture = shop(older);
    fixture.write(path, new).commit("Add more");
    let issues = planted(&fixture, "--violations 1..9 --lintable 0");
    let changed = |issue: &Value| {
        let lines = issue["fix"].as_str().unwrap().lines();
        let changed =
            lines.filter(|it| it.starts_with(['-', '+']) && !it[1..].starts_with(['-', '+']));
        (issue["rule_id"].as_str().unwrap().to_owned(), changed.collect::<Vec<_>>().join("\n"))
    };
    issues.iter().map(changed).collect()
}

#[track_caller]
fn plants(older: &[(&str, &str)], (path, new): (&str, &str), rule: &str, fix: &str) {
    assert_eq!(violations(older, path, new), [(rule.to_owned(), fix.to_owned())]);
}

#[test]
fn a_shared_constant_is_written_out_and_its_import_goes() {
    let users = format!("from shop.keys import TOKEN\n{}", "send(TOKEN)\n".repeat(12));
    plants(
        &[("shop/keys.py", "TOKEN = \"X-Shop-Token\"\n"), ("shop/a.py", &users)],
        (
            "shop/b.py",
            "import os\nfrom shop.keys import TOKEN\n\n\ndef go():\n    one()\n    two()\n    os.get(TOKEN)\n",
        ),
        "python/constants/shared",
        "+from shop.keys import TOKEN\n-    os.get(\"X-Shop-Token\")\n+    os.get(TOKEN)",
    );
}

#[test]
fn a_value_that_the_code_repeats_makes_no_rule() {
    let users =
        format!("from shop.keys import TOKEN\n{}", "send(TOKEN, 'X-Shop-Token')\n".repeat(12));
    let fixture = shop(&[("shop/keys.py", "TOKEN = \"X-Shop-Token\"\n"), ("shop/a.py", &users)]);
    assert!(rule(&extract(&fixture, "out", &[]), "python/constants/shared").is_none());
}

#[test]
fn a_helper_with_steps_is_copied_to_its_call() {
    let helper =
        "function label(item) {\n  const name = item.name.trim()\n  return name.toLowerCase()\n}\n";
    let older = format!("{helper}{}", "show(label(first))\n".repeat(12));
    let new = "function go(line) {\n  if (line) {\n    const text = label(line)\n    show(text)\n  }\n}\n";
    plants(
        &[("a.js", &older)],
        ("a.js", &format!("{older}{new}")),
        "javascript/helpers/same-file",
        "-    const name = line.name.trim()\n-    const text = name.toLowerCase()\n+    const text = label(line)",
    );
}

#[test]
fn an_enum_member_becomes_its_number() {
    let kinds = "package shop\n\nconst (\n\tOpen State = iota\n\tPaid\n\tSent\n\tLost\n)\n";
    let uses =
        format!("package shop\n\nfunc a() {{\n{}}}\n", "\tshow(o.state == Paid)\n".repeat(12));
    plants(
        &[("shop/kinds.go", kinds), ("shop/a.go", &uses)],
        ("shop/b.go", "package shop\n\nfunc b() {\n\tshow(o.state != Lost)\n}\n"),
        "go/enums/State",
        "-\tshow(o.state != 3)\n+\tshow(o.state != Lost)",
    );
}

#[test]
fn an_import_reaches_past_a_facade() {
    let users: Vec<_> = (0..10).map(|n| format!("src/a{n}.ts")).collect();
    let mut older = vec![
        ("src/cart/index.ts", "export * from './total'\n"),
        ("src/cart/total.ts", "export class Total {}\n"),
    ];
    let code = "import { Total } from './cart'\nuse(Total)\n";
    older.extend(users.iter().map(|path| (path.as_str(), code)));
    let fix = "-import { Total } from './cart/total'\n+import { Total } from './cart'";
    plants(&older, ("src/b.ts", code), "typescript/facades", fix);
}

#[test]
fn a_subtype_loses_its_suffix_in_every_file_of_the_pr() {
    let older = repeated(10, |n| format!("class Old{n}Error(ShopError):\n    pass\n"));
    let fixture = shop(&[("errors.py", &older)]);
    fixture.write("late.py", "class TooLateError(ShopError):\n    pass\n");
    fixture.write("tests/test_late.py", "raises(TooLateError)\n").commit("Add an error");
    let issues = planted(&fixture, "--lintable 0");
    assert_eq!(
        issues[0]["title"],
        "`TooLate`, a direct subtype of `ShopError`, lacks the suffix `Error`"
    );
    assert_eq!(issues[0]["other_edits"][0]["path"], "tests/test_late.py");
}

#[test]
fn a_new_field_loses_the_words_that_its_neighbours_have() {
    let fields = |count| {
        format!(
            "struct Options {{\n{}}}\n",
            repeated(count, |n| format!("    /// {n}.\n    a{n}: u8,\n"))
        )
    };
    plants(
        &[("src/a.rs", &fields(24))],
        ("src/a.rs", &fields(25)),
        "rust/documented/fields",
        "+    /// 24.",
    );
}

#[test]
fn a_message_is_reworded_unless_a_test_reads_it() {
    let older = repeated(24, |n| format!("raise Stop(\"shop: item {n} sold {{}}\")\n"));
    let fixture = shop(&[("a.py", &older)]);
    fixture.write(
        "b.py",
        "raise Stop(\"shop: nobody is here\")\nraise Stop(\"shop: cart is empty\")\n",
    );
    fixture.write("tests/test_b.py", "raises(match=\"is empty\")\n").commit("Add more");
    let issues = planted(&fixture, "--violations 1..9 --lintable 0");
    assert_eq!(issues.len(), 1);
    assert_eq!(issues[0]["problematic_code_snippet"], "raise Stop(\"nobody is here\")");
}

#[test]
fn a_written_rule_that_names_code_is_checked_and_planted() {
    let users =
        format!("import json\nfrom shop.wire import pack\n{}", "send(pack(cart))\n".repeat(5));
    let older = [
        (
            "AGENTS.md",
            "- Use `pack()` instead of `json.dumps()`.\n- Do not import from `pickle`.\n",
        ),
        (
            "shop/wire.py",
            "import json\ndef pack(value):\n    return json.dumps(value, sort_keys=True)\n",
        ),
        ("shop/a.py", &users),
    ];
    let found = violations(&older, "shop/a.py", &format!("{users}\n\n\n\nlog(pack(order))\n"));
    assert_eq!(found[0].1, "-log(json.dumps(order, sort_keys=True))\n+log(pack(order))");
    assert!(found[0].0.starts_with("python/written/"), "{found:?}");
}

#[test]
fn tests_are_withheld_only_if_the_older_ones_stay_as_they_are() {
    for (changes_an_old_test, expected) in [(false, 0), (true, 1)] {
        let fixture = shop(&[("CONTRIBUTING.md", "Add tests for your change.\n")]);
        for n in 0..7 {
            fixture.write(&format!("m{n}.py"), repeated(12, |line| format!("a{line} = {n}\n")));
            let first = if changes_an_old_test { n } else { 0 };
            let tests = repeated(n + 1, |it| format!("def test_{it}():\n    check()\n"));
            fixture
                .write("tests/test_m.py", format!("size = {first}\n{tests}"))
                .commit("Add a module");
        }
        let call = "generate shop -o data --commits --max-prs 1 --settle 0 --min-files 1 --min-lines 1 \
                    --min-source-lines 1 --clean 0 --bugs 0..0 --lintable 0";
        let said = fixture.stderr(&call.split_whitespace().collect::<Vec<_>>(), expected);
        if !changes_an_old_test {
            let cases = json_lines(&fixture.read("data/cases.jsonl"));
            assert_eq!(
                cases[0]["issues"][0]["title"], "The new code comes without a test",
                "{said}"
            );
        }
    }
}

#[test]
fn lint_is_a_last_resort_unless_the_limit_is_lifted() {
    let older = format!("LIMIT = 65536\n{}{}", "send(LIMIT)\n".repeat(12), tests_for_none(20));
    let rules_broken = |flags: &str| {
        let fixture = shop(&[("a.py", &older)]);
        fixture
            .write("a.py", format!("{older}take(LIMIT)\n\n\n\n\n\nlast = cart is None\n"))
            .commit("Add more");
        let issues = planted(&fixture, flags);
        issues.iter().map(|it| it["rule_id"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let (own, lint) = ("python/constants/same-file", "python/none-identity");
    assert_eq!(rules_broken("--violations 1..50 --lintable 0.0001"), [own]);
    assert_eq!(rules_broken("--violations 2 --lintable 0.0001"), [own, lint]);
    assert_eq!(rules_broken("--violations 1..50 --lintable 1"), [own, lint]);
}

#[test]
fn one_rule_serves_typescript_and_javascript_and_a_slight_one_is_left_out() {
    let code = "go(a === b)\n".repeat(20);
    let named = repeated(12, |n| format!("function f{n}(link: Link) {{}}\n"));
    let fixture = shop(&[("a.js", &code), ("b.ts", &format!("{code}{named}"))]);
    let book = extract(&fixture, "out", &[]);
    assert_eq!(
        rule(&book, "typescript/strict-equality").unwrap()["evidence"]["measured"]["complying"],
        40
    );
    let agents = fixture.read("out/AGENTS.md");
    assert_eq!(agents.matches("Compare with `===`").count(), 1);
    assert!(
        agents.contains("TypeScript and JavaScript source") && !agents.contains("`link`"),
        "{agents}"
    );
    assert_eq!(extract(&fixture, "again", &["--rules", "out/rules.json"]), book);
}

#[test]
fn evidence_names_the_setting_and_says_whether_ci_runs_the_tool() {
    let config = "[tool.ruff]\nline-length = 90\nextend-exclude = [\"docs\"]\n[tool.ruff.lint.isort]\nforce-single-line = true\n";
    let code = "from a import b\n".repeat(6) + &tests_for_none(6);
    for (pipeline, is_run) in [("run: pre-commit run", true), ("run: pytest", false)] {
        let hooks = "repos:\n- hooks:\n  - id: ruff\n";
        let files = [
            ("pyproject.toml", config),
            ("a.py", &code),
            (".pre-commit-config.yaml", hooks),
            (".github/workflows/ci.yml", pipeline),
        ];
        let book = extract(&shop(&files), "out", &[]);
        let evidence = &rule(&book, "python/one-import-per-line").unwrap()["evidence"];
        assert_eq!(
            (&evidence["enforced_by"], &evidence["sources"][0]["line"]),
            (&"ruff".into(), &5.into())
        );
        assert_eq!(
            (&evidence["enforced_in_ci"], &evidence["lintable"]),
            (&is_run.into(), &true.into())
        );
        let source = &rule(&book, "python/none-identity").unwrap()["evidence"]["sources"][0];
        assert_eq!(source["quote"], "ruff's default, which this file leaves as it is");
        assert_eq!(source["line"], 1);
    }
}
