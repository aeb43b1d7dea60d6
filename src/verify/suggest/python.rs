//! Commands for a Python project.

use std::path::Path;

use super::project::{Part, Project, all_of, for_all, is_unnamed, on_files};
use crate::verify::Commands;

const MANIFESTS: [&str; 4] = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"];
const REQUIREMENTS: [&str; 7] = [
    "requirements.txt",
    "requirements-dev.txt",
    "requirements-test.txt",
    "dev-requirements.txt",
    "test-requirements.txt",
    "requirements/tests.txt",
    "requirements/test.txt",
];
const POETRY: &str = "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install";
const PYTEST: &str = r#".venv/bin/python -m pytest -q --maxfail=0 --junitxml="$PRSMITH_JUNIT""#;

pub fn commands(projects: &[&Project<'_>]) -> Option<Commands> {
    let newest = projects.first().filter(|it| MANIFESTS.iter().any(|path| it.has(path)))?;
    let format = [("black", "black -q"), ("ruff-format", "ruff format"), ("ruff", "ruff format")];
    let format = format.into_iter().find(|(check, _)| checks(newest).contains(check));
    Some(Commands {
        setup: Some(setup(projects)),
        format: format.map(|(_, call)| on_sources(call)),
        build: Some(on_sources("python -m py_compile")),
        lint: all_of(for_all(projects, |project| linters(project, projects))),
        test: Some(PYTEST.to_owned()),
        quick_test: Some(on_files("PRSMITH_TEST_LIST", "py", PYTEST)),
    })
}

fn on_sources(call: &str) -> String {
    on_files("PRSMITH_FILE_LIST", "py", &format!(".venv/bin/{call}"))
}

fn settings(project: &Project<'_>) -> String {
    MANIFESTS.iter().chain(&["tox.ini", "mypy.ini"]).filter_map(|path| project.read(path)).collect()
}

/// The checks that its hooks or its CI run or, if they run none, those that it has settings for.
fn checks(project: &Project<'_>) -> Vec<&'static str> {
    let (hooks, ci, settings) = (project.hooks(), project.ci(), settings(project));
    let is_run = |check: &&str| {
        let call = check.replace("ruff-format", "ruff format");
        let call = if call == "ruff" { "ruff check".to_owned() } else { call };
        let calls = |line: &String| {
            !line.contains("install") && format!(" {line} ").contains(&format!(" {call} "))
        };
        hooks.iter().any(|hook| hook.id == *check || hook.id == format!("{check}-check"))
            || ci.iter().any(calls)
    };
    let is_set_up = |tool: &&str| {
        let files = [
            format!("{tool}.toml"),
            format!(".{tool}.toml"),
            format!("{tool}.ini"),
            format!(".{tool}"),
        ];
        [format!("[tool.{tool}"), format!("[{tool}]")].iter().any(|table| settings.contains(table))
            || files.iter().any(|file| project.has(file))
    };
    let known = ["ruff", "ruff-format", "black", "isort", "flake8", "mypy"].into_iter();
    let run: Vec<_> = known.clone().filter(is_run).collect();
    if run.is_empty() { known.filter(is_set_up).collect() } else { run }
}

fn tool(check: &str) -> &str {
    check.trim_end_matches("-format")
}

/// The tools that it needs, and for which no hook gives a version.
fn unpinned(project: &Project<'_>) -> Vec<&'static str> {
    let (pinned, tools) = (project.pinned_tools(), checks(project).into_iter().map(tool));
    let mut tools: Vec<_> = tools.filter(|it| !pinned.contains(it)).collect();
    tools.dedup();
    tools
}

fn linters(project: &Project<'_>, all: &[&Project<'_>]) -> Vec<Part> {
    // Where CI names what a tool checks, the rest of the repository may never have passed it.
    let paths = |call: &str| {
        let named = |(project, line): (&&Project<'_>, &String)| {
            let is_there = |word: &&str| {
                let path = word.trim_end_matches('/');
                project.files.iter().any(|file| Path::new(&file.path).starts_with(path))
            };
            let words = line.split_once(call).filter(|_| !line.contains("install"))?.1.split(' ');
            let paths: Vec<_> = words.filter(|word| !word.is_empty()).filter(is_there).collect();
            (!paths.is_empty()).then(|| paths.join(" "))
        };
        let mut lines = all.iter().flat_map(|it| it.ci().iter().map(move |line| (it, line)));
        lines.find_map(named).unwrap_or_else(|| ".".to_owned())
    };
    let part = |check: &str| {
        let line = match check {
            "ruff" => format!(".venv/bin/ruff check --no-fix {}", paths("ruff check ")),
            "ruff-format" => format!(".venv/bin/ruff format --check {}", paths("ruff format ")),
            "black" => format!(".venv/bin/black --check {}", paths("black ")),
            "isort" => format!(".venv/bin/isort --check-only {}", paths("isort ")),
            "flake8" => format!(".venv/bin/flake8 --extend-exclude .venv {}", paths("flake8 ")),
            _ => on_sources("mypy --ignore-missing-imports"),
        };
        // What the setup installs for every PR shows nothing by being there.
        let (tool, newest) = (tool(check), all[0]);
        let unless = match unpinned(newest).contains(&tool) && newest.names(tool) {
            true => is_unnamed(tool),
            false => format!("[ ! -e .venv/bin/{tool} ]"),
        };
        Part { line, unless }
    };
    checks(project).into_iter().map(part).collect()
}

fn setup(projects: &[&Project<'_>]) -> String {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let has_uv = std::env::split_paths(&path).any(|folder| folder.join("uv").is_file());
    let uses_uv = has_uv || projects.iter().any(|it| it.has("uv.lock"));
    // Left to themselves, uv and Poetry install into whichever environment the user has active.
    let (create, install) = match uses_uv {
        true => ("uv venv -q --allow-existing", "uv pip install -q -p .venv"),
        false => ("python3 -m venv .venv", ".venv/bin/pip install -q"),
    };
    // Hooks pin their own versions, which differ from PR to PR. One too old to have a wheel for this
    // Python would not compile either. A pytest before 7 installs, but does not start.
    let newest = projects[0];
    let tools: String = unpinned(newest).iter().map(|tool| format!(" {tool}")).collect();
    let tools = format!("{install} --only-binary :all: 'pytest>=7'{tools} $PRSMITH_TOOLS");

    let requirements = for_all(projects, |project| {
        let own = REQUIREMENTS.iter().filter(|path| project.has(path));
        own.map(|path| Part {
            line: format!("{install} -r {path}"),
            unless: format!("[ ! -e {path} ]"),
        })
        .collect()
    });
    let text = settings(newest);
    let declared = |table: &str| {
        let rest =
            text.split_once(table).map_or("", |(_, rest)| rest.split("\n[").next().unwrap_or(rest));
        let has = |name: &&str| {
            [format!("{name} ="), format!("\"{name}\":"), format!("'{name}':")]
                .iter()
                .any(|it| rest.contains(it))
        };
        ["tests", "testing", "test", "dev"].into_iter().find(has)
    };
    let extra = declared("optional-dependencies]").or_else(|| declared("extras_require"));
    let own = match (extra, declared("[dependency-groups]").filter(|_| uses_uv)) {
        (Some(extra), _) => format!("{install} -e '.[{extra}]'"),
        (None, Some(group)) => format!(
            "{install} -e . && {{ ! grep -qs dependency-groups pyproject.toml || {install} --group {group}; }}"
        ),
        (None, None) => format!("{install} -e ."),
    };
    let own = MANIFESTS[..3].iter().any(|path| newest.has(path)).then_some(own);
    let braced = |line: String| if line.starts_with('[') { format!("{{ {line}; }}") } else { line };
    let plain = [create.to_owned()].into_iter().chain(requirements).chain(own).map(braced);
    let managers = [
        ("uv.lock", "uv sync -q --frozen --all-extras".to_owned()),
        ("poetry.lock", format!("env -u VIRTUAL_ENV -u CONDA_PREFIX {POETRY}")),
    ];
    let installed =
        super::by_lockfile(projects, &managers, &plain.collect::<Vec<_>>().join(" && "));
    format!("{installed} && {tools}")
}
