//! Commands for a JavaScript or TypeScript project.

use serde_json::Value;

use super::project::{Project, all_of, on_files};
use crate::verify::Commands;

const MANAGERS: [(&str, &str); 5] = [
    ("pnpm-lock.yaml", "pnpm install --frozen-lockfile"),
    ("yarn.lock", "yarn install --frozen-lockfile"),
    ("bun.lock", "bun install --frozen-lockfile"),
    ("bun.lockb", "bun install --frozen-lockfile"),
    ("package-lock.json", "npm ci"),
];
const ENDING: &str = "[cm]?[jt]sx?";

pub fn commands(projects: &[&Project<'_>]) -> Option<Commands> {
    let newest = projects.first()?;
    let package: Value = serde_json::from_str(&newest.read("package.json")?).unwrap_or_default();
    // Yarn's later versions keep no node_modules.
    let (exec, run) = match newest.has(".yarnrc.yml") {
        true => ("yarn ", "yarn run"),
        false => ("node_modules/.bin/", "npm run -s --if-present"),
    };
    let tool = |name: &str, call: &str| {
        let is_listed =
            ["devDependencies", "dependencies"].iter().any(|it| package[it][name].is_string());
        is_listed.then(|| format!("{exec}{call}"))
    };
    let script = |name: &str| {
        let body = package["scripts"][name].as_str()?;
        let mends = body.split_whitespace().any(|word| ["--fix", "--write", "-w"].contains(&word));
        (!mends).then(|| format!("{run} {name}"))
    };
    let mut in_ci: Vec<String> = Vec::new();
    for line in newest.ci() {
        let mut words = line.split(' ').filter(|word| *word != "run");
        let is_script = words.next().is_some_and(|it| ["npm", "pnpm", "yarn", "bun"].contains(&it));
        in_ci.extend(
            words
                .next()
                .filter(|it| is_script && !in_ci.iter().any(|known| known == it))
                .map(str::to_owned),
        );
    }
    let called = |marks: &[&str]| -> Vec<String> {
        let own = in_ci.iter().filter(|name| marks.iter().any(|mark| name.contains(mark)));
        own.filter_map(|name| script(name)).collect()
    };
    let project = if newest.has("tsconfig.build.json") { " -p tsconfig.build.json" } else { "" };
    let vitest = r#"vitest run --coverage.enabled=false --reporter=default --reporter=junit --outputFile="$PRSMITH_JUNIT""#;
    let runner = tool("vitest", vitest).or_else(|| tool("jest", "jest --ci --coverage=false"));
    let by_path =
        if package.to_string().contains("\"vitest\":") { "" } else { " --runTestsByPath" };
    let format = tool("prettier", "prettier --write")
        .or_else(|| tool("@biomejs/biome", "biome format --write"));
    let managers = MANAGERS.map(|(lock, line)| (lock, line.to_owned()));
    Some(Commands {
        setup: Some(super::by_lockfile(projects, &managers, "npm install")),
        format: format.map(|call| on_files("PRSMITH_FILE_LIST", ENDING, &call)),
        build: all_of(called(&["typecheck", "type-check", "types", "tsc"]))
            .or_else(|| script("typecheck"))
            .or_else(|| tool("typescript", &format!("tsc --noEmit --skipLibCheck{project}")))
            .or_else(|| script("build")),
        lint: all_of(called(&["lint", "format", "fmt", "prettier", "style"]))
            .or_else(|| script("lint"))
            .or_else(|| tool("eslint", "eslint .")),
        quick_test: runner
            .as_ref()
            .map(|call| on_files("PRSMITH_TEST_LIST", ENDING, &format!("{call}{by_path}"))),
        test: runner.or_else(|| script("test")),
    })
}
