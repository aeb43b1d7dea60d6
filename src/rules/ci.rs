//! Which tools a repository's CI runs, directly or through a task runner.

use anyhow::Result;

use super::breaking::words;
use super::tree::{Tree, names};
use crate::support::text_file;

const PIPELINES: [&str; 3] = [
    ".github/{workflows,actions}/**/*.{yml,yaml}",
    "{.gitlab-ci,.travis,azure-pipelines,.circleci/config,.buildkite/pipeline}.{yml,yaml}",
    "jenkinsfile",
];
/// Words that start a runner, and the file that says what it runs. One may start a later one.
const RUNNERS: [(&[&str], &str); 6] = [
    (&["make"], "makefile"),
    (&["just"], "justfile"),
    (&["tox"], "tox.ini"),
    (&["nox"], "noxfile.py"),
    (&["npm", "pnpm", "yarn", "bun"], "package.json"),
    (&["pre-commit", "prek"], ".pre-commit-config.yaml"),
];

/// The text of the pipelines and of what they call.
pub struct Ci(String);

impl Ci {
    pub fn read(tree: &Tree<'_>) -> Result<Self> {
        let read = |globs: &[&str]| -> Result<String> {
            let globs = names(globs);
            let files = tree.files.iter().filter(|file| globs.is_match(&file.path));
            files
                .map(|it| {
                    Ok(text_file::decode_lossy(&tree.repo.blob(it.blob)?.unwrap_or_default())
                        .to_string())
                })
                .collect()
        };
        let mut ci = Self(read(&PIPELINES)?);
        for (starters, file) in RUNNERS {
            let text = read(&[file])?;
            // pre-commit's own service needs no pipeline, only this key.
            if starters.iter().any(|word| ci.names(word)) || text.lines().any(|line| line == "ci:")
            {
                let called = if file == "package.json" { ci.scripts_called(&text) } else { text };
                ci.0 += &called;
            }
        }
        Ok(ci)
    }

    pub fn runs(&self, tool: &str) -> bool {
        // The compiler always runs, but its lints stop nothing unless warnings do.
        self.names(if tool == "rustc" { "warnings" } else { tool })
    }

    fn names(&self, word: &str) -> bool {
        let mut lines = self.0.lines().filter(|line| !line.trim_start().starts_with('#'));
        lines.any(|line| words(line, word).next().is_some())
    }

    fn scripts_called(&self, manifest: &str) -> String {
        let manifest: serde_json::Value = serde_json::from_str(manifest).unwrap_or_default();
        let scripts = manifest["scripts"].as_object().into_iter().flatten();
        scripts
            .filter(|(name, _)| self.names(name))
            .map(|(_, command)| format!("{command}\n"))
            .collect()
    }
}
