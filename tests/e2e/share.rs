//! Handing a dataset on: bundles, subsets, updates, and one part of a monorepo.

mod bundle;
mod filter;
mod part;
mod update;

use std::fs;

use serde_json::Value;

use crate::support::Fixture;

/// Lets every PR of these tests make a case with one bug.
const SMALL: &str = "--min-files 1 --min-lines 1 --min-source-lines 1 --clean 0 --bugs 1 \
    --violations 0 --operators count-down";

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn source(name: &str) -> String {
    format!(
        "def {name}(dial):\n    {name}_tries = 0\n    while {name}_tries < 3:\n        {name}_tries += 1\n        dial()\n"
    )
}

/// Merges a PR that adds a function called `name`, in a file of its own.
fn merge(fixture: &Fixture, folder: &str, name: &str, number: u64) -> String {
    fixture.write(&format!("{folder}/{name}.py"), source(name));
    fixture.commit(&format!("Add {name} (#{number})"))
}

/// The repositories `one`, `two` and `three`, with two PRs each, and their dataset `bench`.
fn three_repositories() -> Fixture {
    let fixture = Fixture::new();
    let licence =
        "Permission is hereby granted, free of charge.\nThe above copyright notice stays.\n";
    for name in ["one", "two", "three"] {
        let origin = format!("https://dev:s3cret@localhost:1/acme/{name}.git");
        fixture.git(&["remote", "add", "origin", &origin]);
        fixture.write(if name == "three" { "README" } else { "LICENSE" }, licence);
        fixture.write("app/shared.py", "LIMIT = 3\n").commit("Start");
        (1..=2)
            .for_each(|number| drop(merge(&fixture, "app", &format!("{name}_{number}"), number)));
        fs::rename(fixture.repo(), fixture.path(name)).unwrap();
        fs::create_dir(fixture.repo()).unwrap();
        fixture.git(&["init", "-q", "-b", "main"]);
    }
    fixture
        .stdout(&words(&format!("generate one two three -o bench --seed 4711 --settle 0 {SMALL}")));
    fixture
}

fn write_cases(fixture: &Fixture, dataset: &str, cases: &[Value]) {
    let lines: String = cases.iter().map(|case| format!("{case}\n")).collect();
    fs::write(fixture.path(&format!("{dataset}/cases.jsonl")), lines).unwrap();
}

/// All that can be read in a folder, with the objects of the repositories that it carries.
fn everything_in(fixture: &Fixture, name: &str) -> String {
    let mut all = String::new();
    for (path, bytes) in crate::generate::snapshot(&fixture.path(name)) {
        all += &String::from_utf8_lossy(&bytes);
        if path.ends_with("source.git/HEAD") {
            let repo = fixture.path(name).join(path.parent().unwrap());
            all += &fixture.git_in(&repo, &["cat-file", "--batch-all-objects", "--batch"]);
        }
    }
    all
}
