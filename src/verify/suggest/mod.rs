//! Likely commands for a repository, from its manifests, CI workflows and hooks. Nothing is run.

mod cargo;
mod go;
mod node;
mod project;
mod python;

use anyhow::Result;

use super::Commands;
use crate::git::{ObjectId, Repo};
pub use project::Project;

/// How many of a dataset's PRs are read, to learn how its tools changed over time.
const SAMPLES: usize = 40;

/// Each ecosystem found, with commands that fit all of these commits. The newest comes first.
pub fn suggest(repo: &Repo, commits: &[ObjectId]) -> Result<Vec<(&'static str, Commands)>> {
    let sampled = commits.iter().step_by(commits.len().div_ceil(SAMPLES).max(1));
    let projects = sampled.map(|&commit| Project::at(repo, commit)).collect::<Result<Vec<_>>>()?;
    let projects: Vec<_> = projects.iter().collect();
    let Some(Project { files, .. }) = projects.first() else { return Ok(Vec::new()) };
    let found = [
        ("Rust", cargo::commands(&projects)),
        ("Python", python::commands(&projects)),
        ("Node", node::commands(&projects)),
        ("Go", go::commands(&projects)),
    ];
    let is_there = |mark: &&str| {
        files.iter().any(|file| match mark.strip_prefix('*') {
            Some(ending) => file.path.ends_with(ending) && !file.path.contains('/'),
            None => file.path == *mark,
        })
    };
    let plain = PLAIN.iter().filter(|(_, marks, ..)| marks.iter().any(is_there)).map(
        |&(name, _, build, test)| {
            let (build, test) = (Some(build.to_owned()), Some(test.to_owned()));
            (name, Commands { build, test, ..Commands::default() })
        },
    );
    let found = found.into_iter().filter_map(|(name, commands)| Some((name, commands?)));
    let mut found: Vec<_> = found.chain(plain).collect();
    // Many projects of other ecosystems keep a Makefile for shortcuts.
    if found.len() > 1 && !files.iter().any(|file| file.path.ends_with(".c")) {
        found.retain(|(name, _)| *name != "Make");
    }
    Ok(found)
}

/// Ecosystems whose commands hardly vary: a name, the files that show it, a build and a test.
const PLAIN: &[(&str, &[&str], &str, &str)] = &[
    ("Maven", &["pom.xml"], "mvn -B -q compile", "mvn -B test"),
    ("Gradle", &["gradlew"], "./gradlew classes", "./gradlew test --continue"),
    (".NET", &["*.sln", "*.slnx", "*.csproj"], "dotnet build", "dotnet test"),
    ("Swift", &["Package.swift"], "swift build", "swift test"),
    (
        "CMake",
        &["CMakeLists.txt"],
        "cmake -B build && cmake --build build",
        r#"cmake --build build && ctest --test-dir build --output-junit "$PRSMITH_JUNIT""#,
    ),
    ("Make", &["Makefile"], "make", "make test"),
];

/// The line that installs by whichever of these lockfiles a PR has.
fn by_lockfile(projects: &[&Project<'_>], managers: &[(&str, String)], otherwise: &str) -> String {
    let chosen = |project: &&Project<'_>| managers.iter().position(|(lock, _)| project.has(lock));
    let used: std::collections::BTreeSet<_> = projects.iter().map(chosen).collect();
    let mut lines: Vec<_> =
        used.iter().flatten().map(|&at| (managers[at].0, &*managers[at].1)).collect();
    let last =
        if used.contains(&None) { otherwise } else { lines.pop().map_or(otherwise, |it| it.1) };
    let tests: Vec<_> =
        lines.iter().map(|(lock, line)| format!("if [ -e {lock} ]; then {line}; el")).collect();
    if tests.is_empty() { last.to_owned() } else { format!("{}se {last}; fi", tests.concat()) }
}
