//! Every command that reads a dataset, on one that someone else has tampered with.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use super::{annotated, said, shell, words};
use crate::generate::{SOURCE, cases, snapshot};
use crate::model::server::{ModelServer, Scripted};
use crate::support::Fixture;

/// Those that need the repository come first.
const READERS: [&str; 14] = [
    "checkout demo #18 out",
    "export demo --format harbor -o out",
    "verify demo --lint true",
    "run demo -o out -- true",
    "score demo found.jsonl --fixer true",
    "show demo #18",
    "export demo --format qodo -o out",
    "export demo --format csv -o out",
    "export demo --format sarif -o out",
    "score demo found.jsonl",
    "annotate demo --apply -o out",
    "annotate demo --no-open",
    "merge demo -o out",
    "merge demo --into demo",
];

fn assert_refused(fixture: &Fixture, calls: &[&str], why: &str) {
    for call in calls {
        let error = fixture.stderr(&words(call), 1);
        assert!(error.contains(why), "{call}: {error}");
        assert!(!fixture.path("out").exists(), "{call}");
    }
}

#[test]
fn a_newer_format_is_named_and_left_untouched() {
    let fixture = annotated();
    fs::write(fixture.path("demo/dataset.json"), r#"{"format_version": 3}"#).unwrap();
    fs::create_dir(fixture.path("demo/.update")).unwrap();
    fs::write(fixture.path("demo/.update/cases.jsonl"), "").unwrap();
    let before = snapshot(&fixture.path("demo"));
    assert_refused(&fixture, &READERS, "format_version 3");
    let forge = ModelServer::start(|_, _| Scripted::Error(500, "it must not be asked", None));
    for call in ["publish demo --to a/b", "collect demo --from a/b -o out"] {
        assert_refused(&fixture, &[&format!("{call} --api-url {}", forge.url)], "format_version 3");
    }
    assert!(snapshot(&fixture.path("demo")) == before);
}

#[test]
fn a_path_in_the_key_cannot_lead_outside() {
    let fixture = annotated();
    let sound = cases(&fixture, "demo").remove(0);
    for (field, value) in [
        ("/diff", "../found.jsonl"),
        ("/id", "\u{1b}[2J"),
        ("/issues/0/file_path", "/a"),
        ("/issues/0/edit/path", "a/../../b"),
    ] {
        let mut case = sound.clone();
        *case.pointer_mut(field).unwrap() = json!(value);
        fs::write(fixture.path("demo/cases.jsonl"), case.to_string()).unwrap();
        assert_refused(&fixture, &READERS, "is damaged");
    }
}

#[test]
fn no_link_is_followed_and_no_pipe_is_opened() {
    let fixture = annotated();
    fs::create_dir_all(fixture.path("private/content")).unwrap();
    fs::write(fixture.path("private/content/kept"), "").unwrap();
    let private = snapshot(&fixture.path("private"));
    let (copiers, updaters) =
        (&READERS[10..], ["verify demo --lint true", "merge demo --into demo"]);
    for (name, calls) in [
        (".lock", &READERS[..]),
        (".update", &READERS),
        ("..update.prsmith-partial", &updaters),
        ("annotations/second.jsonl", copiers),
        ("repos/shop/source.git/packed-refs", &READERS[..5]),
    ] {
        let path = fixture.path("demo").join(name);
        symlink(fixture.path("private"), &path).unwrap();
        assert_refused(&fixture, calls, "is a link");
        fs::remove_file(&path).unwrap();
        if !name.ends_with("partial") {
            assert!(fixture.isolated("mkfifo").arg(&path).status().unwrap().success());
            assert_refused(&fixture, calls, "is a pipe");
            fs::remove_file(&path).unwrap();
        }
        let _ = fs::remove_file(fixture.path("demo/.lock"));
    }
    assert!(snapshot(&fixture.path("private")) == private);
}

#[test]
fn a_carried_repository_cannot_borrow_from_another() {
    let fixture = annotated();
    for pointer in ["objects/info/alternates", "commondir", ".git"] {
        let path = fixture.path(SOURCE).join(pointer);
        fs::write(&path, fixture.path("shop/.git").to_str().unwrap()).unwrap();
        assert_refused(&fixture, &READERS[..5], "leads git to another repository");
        fs::remove_file(path).unwrap();
    }
}

#[test]
fn a_datasets_own_settings_run_nothing_unless_they_are_named() {
    let fixture = annotated();
    let settings = "fixer = 'touch ~/ran'\nlint = 'touch ~/ran'\noutput = '../out'";
    fs::write(fixture.path("demo/diffs/prsmith.toml"), settings).unwrap();
    let run = |call: &str| {
        fixture.process(&words(call)).current_dir(fixture.path("demo/diffs")).output().unwrap()
    };
    for call in ["score .. ../../found.jsonl", "verify ..", "merge .."] {
        assert!(said(&run(call)).contains("is a part of a dataset"), "{call}");
    }
    assert!(run("show ..").status.success() && !fixture.path("ran").exists());
    run("score .. ../../found.jsonl --sandbox never --config prsmith.toml");
    assert!(fixture.path("ran").exists());
}

#[test]
fn a_fixer_sees_none_of_scores_own_files() {
    let fixture = annotated();
    let files = "found.jsonl found.jsonl.raw/a report.html report.md score.txt demo.logs/a";
    let seen = |sandbox: &str| {
        let line = format!(
            "mkdir -p found.jsonl.raw demo.logs; for file in {files}; do echo >> $file; done
             \"$PRSMITH\" score demo found.jsonl --html report.html --markdown report.md \
             --sandbox {sandbox} --fixer 'cd; grep -ls \"\" {files} > seen; :' >> score.txt"
        );
        let output = shell(&fixture, &line).output().unwrap();
        if output.status.success() { Ok(fixture.read("seen")) } else { Err(said(&output)) }
    };
    assert_eq!(seen("never").unwrap().lines().count(), 6);
    match seen("always") {
        Ok(seen) => assert_eq!(seen, ""),
        Err(error) => assert!(error.contains("bubblewrap"), "{error}"),
    }
}
