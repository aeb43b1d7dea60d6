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
            "import os\nfrom shop.keys import TOKEN\ndef go():\n    one()\n    two()\n    os.get(TOKEN)\n",
        ),
        "python/constants/shared",
        "+from shop.keys import TOKEN\n-    os.get(\"X-Shop-Token\")\n+    os.get(TOKEN)",
    );
}

#[test]
fn a_violation_is_reported_where_it_is_and_not_at_the_import_that_goes() {
    let users = format!("from shop.keys import TOKEN\n{}", "send(TOKEN)\n".repeat(12));
    let fixture = shop(&[("shop/keys.py", "TOKEN = \"X-Shop-Token\"\n"), ("shop/a.py", &users)]);
    let new = "import os\nfrom shop.keys import TOKEN\none()\ntwo()\nthree()\nos.get(TOKEN)\n";
    fixture.write("shop/b.py", new).commit("Add more");
    let issues = planted(&fixture, "--lintable 0");
    assert_eq!(issues[0]["problematic_code_snippet"], "os.get(\"X-Shop-Token\")");
}

#[test]
fn a_shared_helper_is_defined_again_in_place_of_its_import() {
    let helper = "def slug(text):\n    \"For a URL.\"\n    return text.strip().lower() + \"-x\"\n";
    let users = format!("from shop.text import slug\n{}", "send(slug(name))\n".repeat(12));
    let fixture = shop(&[("shop/text.py", helper), ("shop/a.py", &users)]);
    let new =
        "import os\nfrom shop.text import slug\n\n\ndef go(names):\n    return map(slug, names)\n";
    fixture.write("shop/b.py", new).commit("Add more");
    let issues = planted(&fixture, "--lintable 0");
    assert_eq!(issues[0]["title"], "A second definition repeats the body of the helper `slug`");
    let snippet = issues[0]["problematic_code_snippet"].as_str().unwrap();
    assert_eq!(snippet.trim(), "def slug(text):\n    return text.strip().lower() + \"-x\"");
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
fn a_method_that_a_subclass_could_replace_is_not_written_out() {
    let class = |name: &str| {
        format!(
            "class Cart:\n    def {name}(self):\n        return self.count * 1000 > self.room\n\n    \
             def go(self):\n{}",
            format!("        show(self.{name}())\n").repeat(12)
        )
    };
    let limit = format!("LIMIT = 65536\n{}", "send(LIMIT)\n".repeat(12));
    for (name, expected) in [("is_full", 1), ("_is_full", 2)] {
        let older = format!("{limit}{}", class(name));
        let new = format!("{older}        log(self.{name}())\n\n\n\n\n\n\ntake(LIMIT)\n");
        let fixture = shop(&[("a.py", &older)]);
        fixture.write("a.py", new).commit("Add more");
        assert_eq!(planted(&fixture, "--violations 1..50 --lintable 0").len(), expected, "{name}");
    }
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
            "interface Options {{\n{}}}\n",
            repeated(count, |n| format!("  /** {n}. */\n  a{n}: number\n"))
        )
    };
    plants(
        &[("src/a.ts", &fields(24))],
        ("src/a.ts", &(fields(25) + "go()\n")),
        "typescript/documented/fields",
        "+  /** 24. */",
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
            .write(
                "a.py",
                format!("{older}take(LIMIT)\n\n\n\n\n\ncart: str\nif cart is None:\n    go()\n"),
            )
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

#[test]
fn a_table_is_written_out_only_where_it_is_searched() {
    let older = format!("SAFE = {{\"GET\", \"HEAD\"}}\n{}", "check(verb in SAFE)\n".repeat(12));
    plants(
        &[("a.py", &older)],
        ("a.py", &format!("{older}keep(SAFE)\n\n\n\n\n\nok = verb not in SAFE\n")),
        "python/constants/same-file",
        "-ok = verb not in {\"GET\", \"HEAD\"}\n+ok = verb not in SAFE",
    );
    let grown = format!("{older}SAFE.add(\"PUT\")\n");
    let book = extract(&shop(&[("a.py", &grown)]), "out", &[]);
    assert!(rule(&book, "python/constants/same-file").is_none());
}

#[test]
fn a_wrapper_without_arguments_is_written_out() {
    let older = format!(
        "import time\n\n\ndef now():\n    return int(time.monotonic())\n\n\n{}",
        "log(now())\n".repeat(12)
    );
    plants(
        &[("a.py", &older)],
        ("a.py", &format!("{older}show(now())\n")),
        "python/helpers/same-file",
        "-show(int(time.monotonic()))\n+show(now())",
    );
}

#[test]
fn a_new_package_loses_a_setting_that_all_the_others_have() {
    let manifest = |name: &str, licence: &str| {
        format!("{{\n  \"name\": \"{name}\",\n{licence}  \"main\": \"a.js\"\n}}\n")
    };
    let licence = "  \"license\": \"MIT\",\n";
    for (own, origin) in [(licence, "operator"), ("", "natural")] {
        let fixture = shop(&[("site/package.json", "{\"private\": true}"), ("site/a.js", "a()\n")]);
        for n in 0..20 {
            fixture.write(&format!("p{n}/package.json"), manifest(&format!("p{n}"), licence));
            fixture.write(&format!("p{n}/a.js"), "a()\n");
        }
        fixture.commit("Add packages");
        fixture.write("new/package.json", manifest("new", own));
        fixture.write("new/a.js", "a(\"b\")\n".repeat(20)).commit("Add a package");
        let issues = planted(&fixture, "--keep-noncompliant");
        let issue = issues.iter().find(|it| it["rule_id"] == "packages/package.json").unwrap();
        assert_eq!(issue["title"], "The new package does not set `license`");
        assert_eq!(
            (&issue["file_path"], &issue["origin"]),
            (&"new/package.json".into(), &origin.into())
        );
        let book = extract(&fixture, "out", &[]);
        assert_eq!(extract(&fixture, "again", &["--rules", "out/rules.json"]), book);
    }
}

#[test]
fn declared_files_count_for_no_rule() {
    let fixture = shop(&[
        (".gitattributes", "made/** linguist-generated\n"),
        ("CONTRIBUTING.md", "Add tests for your change.\n"),
        ("cart.py", "eval(a)\n"),
    ]);
    for n in 0..7 {
        let code = repeated(12, |line| format!("a{line} = {n}\n"));
        fixture.write(&format!("m{n}.py"), &code);
        fixture.write(&format!("tests/test_{n}.py"), "def test_it(): ...\n").commit("Add a module");
        fixture.write(&format!("made/m{n}.py"), code + "eval(a)\n").commit("Generate a client");
    }
    let ast_grep = "id: no-eval\nlanguage: python\nrule: {pattern: eval($A)}\n";
    fs::write(fixture.path("sg.yml"), ast_grep).unwrap();
    let book = extract(&fixture, "out", &["--rules", "sg.yml"]);
    let violating = |id| rule(&book, id).unwrap()["evidence"]["measured"]["violating"].clone();
    assert_eq!((violating("no-eval"), violating("shared/tests")), (1.into(), 0.into()));
}
