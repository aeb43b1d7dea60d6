//! What a repository says of its own checks at one commit: its files, CI workflows and hooks.

use std::cell::OnceCell;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use serde_json::Value;

use crate::git::{ObjectId, Repo, TreeFile};

/// The Python tools for which there is a known call, by their hooks' names.
const HOOKS: [(&str, &str); 7] = [
    ("ruff", "ruff"),
    ("ruff-check", "ruff"),
    ("ruff-format", "ruff"),
    ("black", "black"),
    ("isort", "isort"),
    ("flake8", "flake8"),
    ("mypy", "mypy"),
];

const WORKFLOWS: &str = ".github/workflows/";
/// Other services' settings, whose commands are the lines of a list.
const OTHER_CI: [&str; 2] = [".gitlab-ci.yml", ".travis.yml"];
/// What CI may call to run its checks.
const TASKS: [&str; 4] = [".pre-commit-config.yaml", "tox.ini", "Makefile", "justfile"];

pub struct Project<'a> {
    repo: &'a Repo,
    pub files: Vec<TreeFile>,
    ci: OnceCell<Vec<String>>,
}

/// One of pre-commit's checks.
pub struct Hook {
    pub id: String,
    /// What pip installs for it, in the pinned version. Empty for a hook that is not known.
    pub requirements: Vec<String>,
}

impl<'a> Project<'a> {
    pub fn at(repo: &'a Repo, commit: ObjectId) -> Result<Self> {
        Ok(Self { repo, files: repo.files(commit)?, ci: OnceCell::new() })
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.iter().any(|file| file.path == path)
    }

    pub fn read(&self, path: &str) -> Option<String> {
        let file = self.files.iter().find(|file| file.path == path)?;
        Some(self.repo.text(file.blob).ok().flatten().unwrap_or_default())
    }

    fn yaml(&self, path: &str) -> Value {
        self.read(path).and_then(|text| serde_saphyr::from_str(&text).ok()).unwrap_or_default()
    }

    /// The commands that CI runs on a PR, and the actions that it uses. Only those of plain words
    /// are given, so that one can stand in a shell line and mean no more than it says.
    pub fn ci(&self) -> &[String] {
        self.ci.get_or_init(|| self.read_ci())
    }

    pub fn has_ci(&self) -> bool {
        self.files.iter().any(|file| is_ci(&file.path))
    }

    /// Whether the settings of its CI, or of what that may call, hold this word.
    pub fn names(&self, tool: &str) -> bool {
        let paths = self.files.iter().map(|file| file.path.as_str());
        let mut paths = paths.filter(|path| is_ci(path) || TASKS.contains(path));
        paths.any(|path| self.read(path).is_some_and(|text| text.contains(tool)))
    }

    fn read_ci(&self) -> Vec<String> {
        let is_workflow = |it: &&TreeFile| it.path.starts_with(WORKFLOWS);
        let mut lines = Vec::new();
        for file in self.files.iter().filter(is_workflow) {
            let text = self.read(&file.path).unwrap_or_default();
            // A workflow that mends the code is no check.
            if !(text.contains("pull_request") || text.contains("push"))
                || text.contains("autofix-ci/")
            {
                continue;
            }
            let workflow = self.yaml(&file.path);
            let jobs = workflow["jobs"].as_object().into_iter().flat_map(|jobs| jobs.values());
            let steps = jobs.flat_map(|job| list(&job["steps"]));
            for step in steps.filter(|step| step["working-directory"].is_null()) {
                let script = step["run"].as_str().or(step["uses"].as_str()).unwrap_or_default();
                lines.extend(commands(script));
                if let Some(command) = step["with"]["command"].as_str()
                    && script.starts_with("actions-rs/cargo@")
                {
                    let flags = step["with"]["args"].as_str().unwrap_or_default();
                    lines.extend(commands(&format!("cargo {command} {flags}")));
                }
            }
        }
        let tasks = ["tox.ini"].into_iter().chain(OTHER_CI).filter_map(|path| self.read(path));
        lines.extend(
            tasks.flat_map(|text| commands(&text.replace("commands =", "").replace("  - ", ""))),
        );
        lines
    }

    pub fn hooks(&self) -> Vec<Hook> {
        static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^[A-Za-z][\w.-]*(==\d[\w.]*)?$").expect("the pattern is valid")
        });
        let (settings, mut found) = (self.yaml(".pre-commit-config.yaml"), Vec::new());
        for source in list(&settings["repos"]) {
            for hook in list(&source["hooks"]) {
                let id = hook["id"].as_str().unwrap_or_default();
                let tool = HOOKS.iter().find(|(known, _)| *known == id).map(|(_, tool)| *tool);
                let version = source["rev"].as_str().map(|rev| rev.trim_start_matches('v'));
                let pinned = tool.map(|tool| match version.filter(|it| it.contains('.')) {
                    Some(version) => format!("{tool}=={version}"),
                    None => tool.to_owned(),
                });
                let more = list(&hook["additional_dependencies"]).iter().filter(|_| tool.is_some());
                let more = more.filter_map(|it| Some(it.as_str()?.to_owned()));
                let requirements = pinned.into_iter().chain(more).filter(|it| PLAIN.is_match(it));
                found.push(Hook { id: id.to_owned(), requirements: requirements.collect() });
            }
        }
        found
    }

    /// What `$PRSMITH_TOOLS` holds.
    pub fn pinned_tools(&self) -> String {
        let mut all: Vec<_> = self.hooks().into_iter().flat_map(|hook| hook.requirements).collect();
        // pip refuses two versions of one package.
        let name = |it: &String| it.split('=').next().unwrap_or_default().to_owned();
        all.sort_by_key(name);
        all.dedup_by_key(|it| name(it));
        all.join(" ")
    }
}

/// Succeeds in a checkout for which [`Project::names`] is false.
pub fn is_unnamed(tool: &str) -> String {
    format!("! grep -rqs {tool} {WORKFLOWS} {} {}", OTHER_CI.join(" "), TASKS.join(" "))
}

fn is_ci(path: &str) -> bool {
    path.starts_with(WORKFLOWS) || OTHER_CI.contains(&path)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn commands(script: &str) -> Vec<String> {
    let is_plain =
        |line: &&str| line.chars().all(|c| c.is_ascii_alphanumeric() || " ./=:,@_-".contains(c));
    let joined = script.replace("\\\n", " ");
    let lines = joined.lines().flat_map(|line| line.split("&&")).filter(is_plain);
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// A part of a command that some of a dataset's PRs call for.
pub struct Part {
    pub line: String,
    /// A command that succeeds for the others, once they are set up.
    pub unless: String,
}

/// The parts that any project calls for, the first of each name. One that not all of them call for
/// gets its condition.
pub fn for_all(
    projects: &[&Project<'_>],
    parts: impl Fn(&Project<'_>) -> Vec<Part>,
) -> Vec<String> {
    let each: Vec<_> = projects.iter().map(|project| parts(project)).collect();
    let mut lines = Vec::new();
    for Part { line, unless } in each.iter().flatten() {
        let is_everywhere = each.iter().all(|parts| parts.iter().any(|it| it.line == *line));
        let line = if is_everywhere { line.clone() } else { format!("{unless} || {line}") };
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines
}

/// Every check runs, even if an earlier one has always complained.
pub fn all_of(checks: Vec<String>) -> Option<String> {
    match &checks[..] {
        [] | [_] => checks.into_iter().next(),
        all => Some(format!("s=0; {} || s=$?; exit $s", all.join(" || s=$?; "))),
    }
}

/// Hands a command the files of a list whose names end so, however many and however they are spelled.
pub fn on_files(list: &str, ending: &str, command: &str) -> String {
    format!(r#"grep -zE '\.{ending}$' "${list}" | xargs -0r {command}"#)
}
