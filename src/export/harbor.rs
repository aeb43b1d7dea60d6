//! A Harbor task for each case. The agent gets `instruction.md` and `environment/`, so the answer
//! stays in `tests/` and `solution/`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::printable;
use crate::dataset::{Case, Dataset, Issue, Staging};
use crate::git::Repos;

/// The files that are the same in every task.
const FIXED: [(&str, &str); 4] = [
    ("environment/Dockerfile", include_str!("harbor/Dockerfile")),
    ("tests/test.sh", include_str!("harbor/test.sh")),
    ("tests/grade.py", include_str!("harbor/grade.py")),
    ("solution/solve.sh", include_str!("harbor/solve.sh")),
];

/// Keeps git from converting files as it writes them, which would make them differ from the diff.
const AS_STORED: &str = "* -text -ident -filter -working-tree-encoding\n";

/// The tasks are named `OWNER/REPO-CASE`.
pub fn write(
    dataset: &Dataset,
    repos: &Repos,
    owner: &str,
    output: &Path,
    on_progress: impl Fn(),
) -> Result<()> {
    let staging = Staging::new(output)?;
    for case in &dataset.cases {
        let task = staging.path().join(&case.id.0);
        let put = |name: &str, text: &str| staging.write(&format!("{}/{name}", case.id), text);
        for (name, text) in FIXED {
            put(name, text)?;
            if name.ends_with(".sh") {
                fs::set_permissions(task.join(name), fs::Permissions::from_mode(0o755))?;
            }
        }
        put("instruction.md", &instruction(case))?;
        put("task.toml", &settings(case, owner)?)?;
        let issues: Vec<Value> = case.issues.iter().map(expected).collect();
        put("tests/key.json", &format!("{:#}\n", json!({"case": case.id, "issues": issues})))?;
        let findings: Vec<Value> = case.issues.iter().map(finding).collect();
        put("solution/findings.json", &format!("{:#}\n", json!({"findings": findings})))?;

        // Under the name `.git`, the history would be lost when the tasks are committed.
        let checkout = task.join("checkout");
        dataset.check_out(case, &repos[&case.repo], &checkout)?;
        fs::remove_file(checkout.join(".git/index"))?;
        fs::rename(checkout.join(".git"), task.join("environment/git"))?;
        fs::remove_dir_all(checkout)?;
        put("environment/git/info/attributes", AS_STORED)?;
        on_progress();
    }
    staging.finish()
}

fn instruction(case: &Case) -> String {
    let description = printable(&case.pr.for_reviewer().join("\n\n"));
    let quoted: String = description.trim_end().lines().map(|line| format!("> {line}\n")).collect();
    format!("{}\n{quoted}", include_str!("harbor/instruction.md"))
}

fn settings(case: &Case, owner: &str) -> Result<String> {
    let (id, repo) = (case.id.0.as_str(), case.repo.as_str());
    let name = format!("{}/{}", as_name(owner), as_name(&format!("{repo}-{id}")));
    let settings = toml::toml! {
        version = "1.0"

        [task]
        name = name
        description = "Review a pull request"

        [metadata]
        category = "code-review"
        case = id
        repo = repo

        [agent]
        timeout_sec = 1800.0

        [verifier]
        timeout_sec = 120.0

        [environment]
        build_timeout_sec = 600.0
    };
    Ok(toml::to_string(&settings)?)
}

/// As Harbor's registry allows.
fn as_name(text: &str) -> String {
    let name = text.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_', "-");
    name.trim_start_matches(['-', '_']).to_owned()
}

fn expected(issue: &Issue) -> Value {
    let own = json!({"file_path": issue.file_path, "start_line": issue.start_line, "end_line": issue.end_line});
    let places = [own].into_iter().chain(issue.also_at.iter().map(|at| json!(at)));
    json!({
        "places": Vec::from_iter(places),
        "text": message(issue),
        "code": issue.problematic_code_snippet.as_deref().unwrap_or_default(),
    })
}

fn finding(issue: &Issue) -> Value {
    json!({
        "file": issue.file_path,
        "start_line": issue.start_line,
        "end_line": issue.end_line,
        "message": message(issue),
    })
}

fn message(issue: &Issue) -> String {
    format!("{}\n\n{}", issue.label.title, issue.label.description)
}
