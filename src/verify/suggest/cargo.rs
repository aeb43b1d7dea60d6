//! Commands for a Rust project.

use super::project::{Project, all_of, is_unnamed};
use crate::verify::Commands;

pub fn commands(projects: &[&Project<'_>]) -> Option<Commands> {
    let newest = projects.first()?;
    let manifest = newest.read("Cargo.toml")?;
    let in_ci = |start: &str| {
        newest.ci().iter().find(|line| line.starts_with(start) && !line.contains("--fix"))
    };
    let clippy = in_ci("cargo clippy").map_or("cargo clippy --workspace -- -D warnings", |it| it);
    let clippy = match clippy.contains("--message-format") {
        true => clippy.to_owned(),
        false => clippy.replacen("clippy", "clippy --message-format short", 1),
    };
    let linters = [("fmt", "cargo fmt --all -- --check".to_owned()), ("clippy", clippy)];
    let linters = linters.into_iter().filter_map(|(word, line)| where_run(projects, word, line));
    let features = in_ci("cargo test").filter(|line| line.contains("--all-features"));
    let test = format!(
        "cargo test --workspace{} --no-fail-fast",
        features.map_or("", |_| " --all-features")
    );
    Some(Commands {
        setup: Some("cargo fetch".into()),
        format: Some("cargo fmt --all".into()),
        build: Some("cargo check --workspace --all-targets".into()),
        lint: all_of(linters.collect()),
        quick_test: Some(quick(newest, &manifest, &test)),
        test: Some(test),
    })
}

/// The line, for the PRs whose CI names the tool. Code that it never saw seldom passes it.
fn where_run(projects: &[&Project<'_>], tool: &str, line: String) -> Option<String> {
    let naming = projects.iter().filter(|it| it.names(tool)).count();
    if naming == projects.len() || !projects.iter().any(|it| it.has_ci()) {
        return Some(line);
    }
    (naming > 0).then(|| format!("{} || {line}", is_unnamed(tool)))
}

/// Builds only the targets that hold the PR's tests, as linking the others takes most of the time.
fn quick(project: &Project<'_>, manifest: &str, test: &str) -> String {
    // A manifest that lists its tests may give them any name.
    if manifest.contains("[[test]]") || manifest.contains("[workspace") {
        return format!("{test} --tests");
    }
    let inner = if project.has("src/lib.rs") { "--lib --bins" } else { "--bins" };
    let target = format!(
        r"s#^\./src/.*#{inner}#; s#^\./tests/([A-Za-z0-9_-]+)\.rs$#--test=\1#; s#^\./.*#--tests#"
    );
    format!(r#"{test} $(tr '\0' '\n' < "$PRSMITH_TEST_LIST" | sed -E '{target}' | sort -u)"#)
}
