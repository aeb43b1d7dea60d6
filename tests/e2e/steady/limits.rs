//! Input past the limits of docs/limits.md gets a skip or a refusal that names its cause.

use std::fs::{self, File};

use super::{annotated, said, words};
use crate::model::server::{ModelServer, Scripted};
use crate::support::Fixture;

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("{}1{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn a_repositorys_oversized_files_are_named_once_and_skipped() {
    let fixture = Fixture::new();
    fixture.commit("Start");
    let files = [
        ("bundle.js", "var a = 1;\n".repeat(200_000), "larger than 2 MB"),
        ("wide.js", "var a = 1;".repeat(600), "line of over 5000 bytes"),
        ("deep.py", nested("[\n", "]\n", 500), "nests too deeply"),
        ("deeper.py", nested("[\n", "]\n", 10_000), "open brackets"),
        ("Open.cs", "a<b,\n".repeat(10_000), "open brackets"),
        ("CONTRIBUTING.md", "Always use tabs. ".repeat(60_000), "larger than 1 MB"),
        (".eslintrc.json", nested("{\"a\":", "}", 10_000), "recursion limit"),
        (".eslintrc.yml", "a: b\n".repeat(60_000), "larger than 250 kB"),
        ("ruff.toml", format!("a = {}", nested("[", "]", 10_000)), "cannot be read"),
    ];
    for (name, text, _) in &files {
        fixture.write(name, text);
    }
    fixture.write("app.py", "def f(a):\n    return a\n").commit("Add (#1)");
    let call = "generate shop --max-lines 999999 --min-source-lines 1 --settle 0";
    let said = said(&fixture.process(&words(call)).output().unwrap());
    for (name, _, why) in files {
        let lines: Vec<_> = said.lines().filter(|it| it.contains(&format!(" {name}"))).collect();
        assert!(matches!(lines[..], [line] if line.contains(why)), "{name}: {said}");
    }
}

#[test]
fn deep_nesting_in_a_users_file_is_refused_in_few_words() {
    let fixture = annotated();
    fixture.write("a.py", "a = -1\n").commit("Start");
    let (list, brackets) = (nested("[", "]", 10_000), nested("(", ")", 10_000));
    let operator = "name: a\nlanguage: python\nrewrite: b\nfamily: logic\ntitle: c\ndescription: d";
    for (call, text, why) in [
        ("show demo --config", format!("a = {list}"), "nests more than 80 deep"),
        ("rules shop -o out --rules", format!("rules: {list}"), "nests more than 64 deep"),
        ("rules shop -o out --rules", "- ".repeat(10_000), "nests more than 64 deep"),
        ("sites shop --operator-file", format!("{operator}\npattern: f{brackets}"), "2000 bytes"),
        (
            "sites shop --operator-file",
            format!("{operator}\nrule: {{regex: {brackets}}}"),
            "nested",
        ),
        ("score demo", list.clone(), "nests more than 127 deep"),
        ("score demo", format!("key_issues_to_review: {list}"), "nests more than 64 deep"),
        ("run demo -o out --model m --model-replies", list.clone(), "nests more than 127 deep"),
    ] {
        fs::write(fixture.path("deep"), text).unwrap();
        let output = fixture.process(&words(call)).arg("deep").output().unwrap();
        let error = said(&output);
        assert!(matches!(output.status.code(), Some(1 | 2)), "{call}: {error}");
        assert!(error.contains(why) && error.len() < 5000, "{call}: {error}");
    }
    let deepest = format!("{operator}\npattern: '{}1'", "-".repeat(1999));
    fs::write(fixture.path("deep"), deepest).unwrap();
    fixture.stdout(&words("sites shop --operator-file deep"));
}

#[test]
fn a_file_that_is_too_large_is_refused_unread() {
    let fixture = annotated();
    for name in ["huge", "demo/funnel.jsonl"] {
        File::create(fixture.path(name)).unwrap().set_len(2 << 30).unwrap();
    }
    for (call, why) in [
        ("show demo --config huge", "larger than 8 MB"),
        ("rules shop -o out --rules huge", "larger than 8 MB"),
        ("sites shop --operator-file /dev/zero", "larger than 8 MB"),
        ("generate shop --bug-file huge", "larger than 8 MB"),
        ("score demo huge", "larger than 256 MB"),
        ("score huge found.jsonl", "larger than 256 MB"),
        ("merge demo", "larger than 1 GB"),
    ] {
        let error = said(&fixture.process(&words(call)).output().unwrap());
        assert!(error.contains(why), "{call}: {error}");
    }
}

#[test]
fn a_reply_that_is_too_long_or_too_deep_fails_its_case_alone() {
    for (reply, why) in [
        ("a".repeat(11 << 20), "over the limit of 10 MB"),
        (nested("{\"findings\":", "}", 10_000), "recursion limit"),
    ] {
        let fixture = annotated();
        let server = ModelServer::start(move |_, _| Scripted::Text(reply.clone()));
        fixture
            .stderr(&["run", "demo", "-o", "out", "--model", "m", "--model-url", &server.url], 1);
        assert!(fixture.read("out").contains(why), "{}", fixture.read("out"));
        assert!(server.asked().len() <= 2);
    }
}
