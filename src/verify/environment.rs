//! Keeps what the setup command installs, once for each set of lockfiles.
//!
//! An environment is whatever the setup adds to the tree, such as `.venv` or `node_modules`. It is
//! moved aside and back, so it always runs at the path where it was made. Each step can be repeated
//! after a kill.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::tree::{Tree, remove};
use crate::git::TreeFile;
use crate::support::seed::Seed;

/// Each manifest, and the lockfiles that speak for it.
const MANIFESTS: &[(&str, &[&str])] = &[
    (
        "package.json",
        &["pnpm-lock.yaml", "yarn.lock", "package-lock.json", "bun.lock", "bun.lockb"],
    ),
    ("pyproject.toml", &["uv.lock", "poetry.lock", "pdm.lock"]),
    ("Pipfile", &["Pipfile.lock"]),
    ("Cargo.toml", &["Cargo.lock"]),
    ("setup.py", &[]),
    ("setup.cfg", &[]),
    ("go.mod", &[]),
    ("pom.xml", &[]),
    ("build.gradle", &[]),
    ("build.gradle.kts", &[]),
    ("Package.swift", &["Package.resolved"]),
];

/// Stands for the setup command and all that decides what it installs.
pub fn digest(setup: &str, tools: &str, files: &[TreeFile]) -> String {
    let name = |file: &TreeFile| file.path.rsplit('/').next().unwrap_or_default().to_owned();
    let is_at_root = |lock: &&str| files.iter().any(|file| file.path == *lock);
    let counts = |file: &&TreeFile| {
        let name = name(file);
        (file.path.contains("requirements") && name.ends_with(".txt"))
            || name.ends_with(".csproj")
            || MANIFESTS.iter().any(|(manifest, locks)| {
                locks.contains(&&*name) || (name == *manifest && !locks.iter().any(is_at_root))
            })
    };
    let start = Seed::new(0).with(setup).with(tools);
    files
        .iter()
        .filter(counts)
        .fold(start, |seed, it| seed.with(&it.path).with(it.blob.to_string()))
        .hex()
}

/// The environments of one tree.
pub struct Environments {
    root: PathBuf,
    store: PathBuf,
}

impl Environments {
    pub fn of(tree: &Tree) -> Self {
        Self { root: tree.root(), store: tree.root().with_file_name("environments") }
    }

    /// Puts this environment in the tree, and says whether there is one. If not, the caller runs
    /// the setup and calls [`Self::keep`].
    pub fn enter(&self, tree: &Tree, digest: &str) -> Result<bool> {
        fs::create_dir_all(&self.store)?;
        let current = fs::read_to_string(self.store.join("current")).unwrap_or_default();
        // A setup that failed or was killed left half an environment.
        if let Some(before) = self.list("unfinished") {
            tree.strangers()?.difference(&before).try_for_each(|it| remove(&self.root.join(it)))?;
            remove(&self.store.join(format!("{current}.json")))?;
            remove(&self.store.join("unfinished"))?;
        }
        if current != digest {
            self.carry(&current, &self.root, &self.store.join(&current))?;
            self.write("current", digest)?;
        }
        if self.list(&format!("{digest}.json")).is_none() {
            self.write("unfinished", &serde_json::to_string(&tree.strangers()?)?)?;
            return Ok(false);
        }
        self.carry(digest, &self.store.join(digest), &self.root)?;
        Ok(true)
    }

    pub fn keep(&self, tree: &Tree, digest: &str) -> Result<()> {
        let added = &tree.strangers()? - &self.list("unfinished").unwrap_or_default();
        self.write(&format!("{digest}.json"), &serde_json::to_string(&added)?)?;
        Ok(remove(&self.store.join("unfinished"))?)
    }

    fn carry(&self, digest: &str, from: &Path, to: &Path) -> Result<()> {
        for name in self.list(&format!("{digest}.json")).unwrap_or_default() {
            let (from, to) = (from.join(&name), to.join(&name));
            if from.symlink_metadata().is_ok() {
                remove(&to)?;
                fs::create_dir_all(to.parent().unwrap_or(&self.store))?;
                fs::rename(from, to)?;
            }
        }
        Ok(())
    }

    fn list(&self, name: &str) -> Option<BTreeSet<PathBuf>> {
        serde_json::from_slice(&fs::read(self.store.join(name)).ok()?).ok()
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        fs::write(self.store.join("new"), text)?;
        Ok(fs::rename(self.store.join("new"), self.store.join(name))?)
    }
}
