//! Likely commands for a repository, from its manifests, CI workflows and hooks. Nothing is run.

mod node;
mod project;
mod python;

use anyhow::Result;

use super::Commands;
use crate::git::{ObjectId, Repo};
pub use project::Project;
use project::all_of;

/// How many of a dataset's PRs are read, to learn how its tools changed over time.
const SAMPLES: usize = 40;

/// Each ecosystem found, with commands that fit all of these commits. The newest comes first.
pub fn suggest(repo: &Repo, commits: &[ObjectId]) -> Result<Vec<(&'static str, Commands)>> {
    let sampled = commits.iter().step_by(commits.len().div_ceil(SAMPLES).max(1));
    let projects = sampled.map(|&commit| Project::at(repo, commit)).collect::<Result<Vec<_>>>()?;
    let projects: Vec<_> = projects.iter().collect();
    let Some(Project { files, .. }) = projects.first() else { return Ok(Vec::new()) };
    let found = [
        ("Rust", cargo(projects[0])),
        ("Python", python::commands(&projects)),
        ("Node", node::commands(&projects)),
        ("Go", go(&projects)),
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

fn cargo(project: &Project<'_>) -> Option<Commands> {
    project.has("Cargo.toml").then_some(())?;
    let (ci, hooks) = (project.ci(), project.hooks());
    let in_ci =
        |start: &str| ci.iter().find(|line| line.starts_with(start) && !line.contains("--fix"));
    let is_hooked = |name: &str| hooks.iter().any(|hook| hook.id.contains(name));
    let usual = "cargo clippy --workspace -- -D warnings";
    let clippy = in_ci("cargo clippy").map(String::as_str).or(is_hooked("clippy").then_some(usual));
    let has_fmt = in_ci("cargo fmt").is_some() || is_hooked("fmt");
    let clippy = clippy.or((!has_fmt).then_some(usual));
    let clippy = clippy.map(|line| match line.contains("--message-format") {
        true => line.to_owned(),
        false => line.replacen("clippy", "clippy --message-format short", 1),
    });
    let fmt =
        (has_fmt || in_ci("cargo clippy").is_none()).then(|| "cargo fmt --all --check".to_owned());
    let features = in_ci("cargo test").filter(|line| line.contains("--all-features"));
    let test = format!(
        "cargo test --workspace{} --no-fail-fast",
        features.map_or("", |_| " --all-features")
    );
    Some(Commands {
        setup: Some("cargo fetch".into()),
        format: Some("cargo fmt --all".into()),
        build: Some("cargo check --workspace --all-targets".into()),
        lint: all_of(fmt.into_iter().chain(clippy).collect()),
        quick_test: Some(format!("{test} --tests")),
        test: Some(test),
    })
}

fn go(projects: &[&Project<'_>]) -> Option<Commands> {
    let manifest = projects[0].read("go.mod")?;
    let is_plain =
        |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || "./_-".contains(c));
    let module = manifest.lines().find_map(|line| line.strip_prefix("module ")).map(str::trim);
    // A PR from before modules gets one, under the rules of the language at that time.
    let create = module.filter(is_plain).filter(|_| projects.iter().any(|it| !it.has("go.mod"))).map(|name| {
        format!("[ -e go.mod ] || {{ go mod init {name} && go mod edit -go=1.16 && go mod tidy; }}; ")
    });
    let mut linters =
        vec![format!("! {} | grep .", project::on_files("PRSMITH_FILE_LIST", "go", "gofmt -l"))];
    if projects[0].ci().iter().any(|line| line.starts_with("go vet")) {
        linters.push("go vet ./...".to_owned());
    }
    // Today's golangci-lint refuses the settings of version 1, and finds more in old code than CI did.
    if projects[0].files.iter().any(|file| file.path.starts_with(".golangci.y")) {
        linters.push(
            "! grep -qs '^version' .golangci.y*ml || golangci-lint run --new-from-rev=main"
                .to_owned(),
        );
    }
    let packages =
        r#"grep -zE '\.go$' "$PRSMITH_TEST_LIST" | xargs -0rn1 dirname | sort -u | tr '\n' '\0'"#;
    Some(Commands {
        setup: Some(create.unwrap_or_default() + "go mod download"),
        format: Some(project::on_files("PRSMITH_FILE_LIST", "go", "gofmt -w")),
        build: Some("go build ./...".into()),
        lint: all_of(linters),
        test: Some("go test -v ./...".into()),
        quick_test: Some(format!("{packages} | xargs -0r go test -v -vet=off")),
    })
}
