//! What `verify` suggests, and what it gives the commands.

use std::fs;

use super::issues;
use crate::support::Fixture;

const CODE: &str = "def total(items):\n    total = 0\n    for item in items:\n        total += item\n    return total\n";

/// The dataset `data`, with a PR for each list of further files.
fn with_prs(prs: &[&[(&str, &str)]]) -> Fixture {
    let fixture = Fixture::new();
    fixture.commit("Start");
    for (number, files) in prs.iter().enumerate() {
        files.iter().fold(&fixture, |fixture, (path, text)| fixture.write(path, text));
        fixture
            .write(&format!("-cart {number}*.py"), CODE)
            .commit(&format!("Add a cart (#{})", number + 1));
    }
    let call = "generate shop -o data --clean 0 --violations 0 --min-files 1 --min-lines 1 \
                --min-source-lines 1 --settle 0 --operators lose-accumulation";
    fixture.stdout(&call.split_whitespace().collect::<Vec<_>>());
    fixture
}

fn suggested(fixture: &Fixture, key: &str) -> String {
    let table: toml::Table = fixture.stdout(&["verify", "data", "--suggest"]).parse().unwrap();
    table["verify"][key].as_str().unwrap().to_owned()
}

#[test]
fn hooks_give_the_linters_and_each_prs_own_versions() {
    let hooks = ".pre-commit-config.yaml";
    let fixture = with_prs(&[
        &[
            ("pyproject.toml", ""),
            (hooks, "repos: [{rev: 22.1.0, hooks: [{id: black}]}]"),
            ("web.js", "go()\n"),
        ],
        &[(hooks, "repos: [{rev: v0.6.9, hooks: [{id: ruff}, {id: ruff-format}]}]")],
    ]);
    let lint = suggested(&fixture, "lint");
    assert!(lint.contains("[ ! -e .venv/bin/ruff ] || .venv/bin/ruff format --check ."), "{lint}");
    assert!(lint.contains("[ ! -e .venv/bin/black ] || .venv/bin/black --check ."), "{lint}");

    let build = suggested(&fixture, "build").replace(".venv/bin/python -m py_compile", "cat");
    let seen = fixture.path("seen").display().to_string();
    let build = format!(
        "echo $PRSMITH_TOOLS >> {seen}; {build} > read && ! grep -F -e 'go()' -e ') = ;' read"
    );
    fixture.stdout(&["verify", "data", "--build", &build]);
    assert!(issues(&fixture, "data").iter().all(|it| it["checks"]["build"] == "passed"));
    let seen = fixture.read("seen");
    assert!(seen.starts_with("ruff==0.6.9\n") && seen.ends_with("black==22.1.0\n"), "{seen}");
}

#[test]
fn only_plain_words_of_a_workflow_get_into_a_command() {
    let workflow = "on: pull_request\njobs:\n  a:\n    steps:\n      - run: cargo clippy $(date)\n      \
                    - run: cargo clippy --all-targets -- -D warnings\n      - run: cargo fmt -- --check\n";
    let fixture = with_prs(&[&[("Cargo.toml", ""), (".github/workflows/ci.yml", workflow)]]);
    assert_eq!(
        suggested(&fixture, "lint"),
        "s=0; cargo fmt --all -- --check || s=$?; \
         cargo clippy --message-format short --all-targets -- -D warnings || s=$?; exit $s"
    );
}

#[test]
fn a_rust_linter_runs_only_for_the_prs_whose_ci_has_it() {
    let old = [("Cargo.toml", ""), (".travis.yml", "script:\n  - cargo test\n")];
    let lint =
        |fixture: &Fixture| fixture.stdout(&["verify", "data", "--suggest"]).contains("lint =");
    assert!(!lint(&with_prs(&[&old])));
    let workflow = "on: push\njobs: {a: {steps: [{uses: actions-rs/cargo@v1, with: {command: clippy, args: --tests}}]}}";
    assert_eq!(
        suggested(&with_prs(&[&old, &[(".github/workflows/ci.yml", workflow)]]), "lint"),
        "! grep -rqs clippy .github/workflows/ .gitlab-ci.yml .travis.yml .pre-commit-config.yaml \
         tox.ini Makefile justfile || cargo clippy --message-format short --tests"
    );
}

#[test]
fn a_python_linter_that_no_hook_pins_spares_the_prs_from_before_it() {
    let fixture = with_prs(&[&[("setup.py", "")], &[("tox.ini", "commands = flake8")]]);
    let seen = fixture.path("seen").display().to_string();
    let lint = suggested(&fixture, "lint");
    let lint = lint.replace(".venv/bin/flake8", &format!("echo >> {seen} *"));
    fixture.stdout(&["verify", "data", "--lint", &lint]);
    let count = |name: &str| fixture.read("seen").matches(name).count();
    assert!(count("tox.ini") > 0 && count("tox.ini") == count("setup.py"), "{lint}");
}

#[test]
fn cargo_builds_only_the_targets_that_hold_the_prs_tests() {
    let fixture = with_prs(&[&[("Cargo.toml", ""), ("src/lib.rs", "")]]);
    let quick =
        suggested(&fixture, "quick-test").replace("cargo test --workspace --no-fail-fast", "echo");
    for (files, targets) in [
        ("./src/a.rs\0./src/b c.rs\0./tests/cart.rs\0", "--lib --bins --test=cart\n"),
        ("./tests/a/$(b).rs\0", "--tests\n"),
    ] {
        fs::write(fixture.path("list"), files).unwrap();
        let mut shell = fixture.isolated("sh");
        let output =
            shell.env("PRSMITH_TEST_LIST", fixture.path("list")).args(["-c", &quick]).output();
        assert_eq!(String::from_utf8_lossy(&output.unwrap().stdout), targets);
    }
}

#[test]
fn an_environment_is_built_once_for_each_lockfile() {
    let fixture =
        with_prs(&[&[("uv.lock", "old")], &[("uv.lock", "new")], &[], &[("uv.lock", "old")]]);
    let [online, log] = ["online", "log"].map(|name| fixture.path(name).display().to_string());
    let setup =
        format!("mkdir .venv && [ -e {online} ] && cp uv.lock .venv && echo built >> {log}");
    let verify = ["verify", "data", "--setup", &setup, "--keep-environments"];
    let prepare = [&verify[..], &["--prepare"]].concat();
    assert!(fixture.stderr(&prepare, 1).contains("every setup failed"));
    fs::write(&online, "").unwrap();
    assert!(fixture.stdout(&prepare).contains("4 of 4"));
    fs::remove_file(&online).unwrap();
    let build = "cmp uv.lock .venv/uv.lock && ! xargs -0 grep -F ') = ;' < $PRSMITH_FILE_LIST";
    fixture.stdout(&[&verify[..], &["--build", build]].concat());
    assert!(issues(&fixture, "data").iter().all(|it| it["checks"]["build"] == "passed"));
    assert_eq!(fixture.read("log"), "built\nbuilt\n");
}

#[test]
fn a_call_keeps_the_results_that_another_stored_meanwhile() {
    let fixture = with_prs(&[&[]]);
    let (binary, data) = (env!("CARGO_BIN_EXE_prsmith"), fixture.path("data"));
    let other = format!("'{binary}' verify '{}' --build 'git diff --quiet'", data.display());
    fixture.stdout(&[
        "verify",
        "data",
        "--lint",
        &format!("{other} > /dev/null; git diff --quiet"),
    ]);
    let checks = &issues(&fixture, "data")[0]["checks"];
    assert_eq!([&checks["build"], &checks["lint"]], ["failed", "failed"]);
}
