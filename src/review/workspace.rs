//! What a reviewer or a fixer gets: a fresh checkout, and the PR's diff, title and body beside it.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::Sandbox;
use super::formats::excerpt;
use crate::dataset::{Case, Dataset};
use crate::git::{Repo, Repos};
use crate::support::cache;
use crate::support::process::{Environment, Finished, Job, Limits};

pub struct Workspaces<'a> {
    dataset: &'a Dataset,
    repos: Repos,
    sandbox: Option<Sandbox>,
    scratch: TempDir,
}

/// It is removed when dropped.
pub struct Workspace<'a> {
    folder: TempDir,
    case: &'a Case,
    sandbox: Option<&'a Sandbox>,
}

impl<'a> Workspaces<'a> {
    /// A sandbox is made to hide the dataset, its sources and the other workspaces as well.
    pub fn new(dataset: &'a Dataset, repos: Repos, mut sandbox: Option<Sandbox>) -> Result<Self> {
        let scratch = std::env::temp_dir()
            .canonicalize()
            .and_then(|temporary| TempDir::with_prefix_in("prsmith-", temporary))
            .context("cannot make a temporary folder; set TMPDIR to one that you can write to")?;
        if let Some(sandbox) = &mut sandbox {
            sandbox.hide(dataset.root());
            sandbox.hide(&crate::verify::usual_logs(dataset.root())?);
            // Another case's checkout holds this case's code as it was before the edit.
            sandbox.hide(scratch.path());
            for repo in repos.values() {
                let root = repo.root()?;
                sandbox.hide(&root);
                shared_git_folder(&root).inspect(|folder| sandbox.hide(folder));
            }
            // The cache holds clones, and models' replies about the issues.
            let cached = cache::entry("clones", "any", "", "git").ok();
            cached.as_deref().and_then(|it| it.ancestors().nth(2)).inspect(|it| sandbox.hide(it));
        }
        Ok(Self { dataset, repos, sandbox, scratch })
    }

    pub fn sandbox(&self) -> Option<&Sandbox> {
        self.sandbox.as_ref()
    }

    pub fn hide(&mut self, path: &Path) {
        if let Some(sandbox) = &mut self.sandbox {
            sandbox.hide(path);
        }
    }

    pub(super) fn repo(&self, case: &Case) -> Result<&Repo> {
        self.repos.get(&case.repo).with_context(|| format!("the source {} is not open", case.repo))
    }

    pub(super) fn open<'w>(&'w self, case: &'w Case) -> Result<Workspace<'w>> {
        let folder = TempDir::with_prefix_in("case-", self.scratch.path())?;
        let workspace = Workspace { folder, case, sandbox: self.sandbox() };
        self.dataset.check_out(case, self.repo(case)?, &workspace.checkout())?;
        let [title, body] = case.pr.for_reviewer();
        fs::write(workspace.path("pr.diff"), self.dataset.diff(case)?)?;
        fs::write(workspace.path("title.txt"), title + "\n")?;
        fs::write(workspace.path("body.md"), body + "\n")?;
        Ok(workspace)
    }
}

/// Where a linked work tree or a submodule keeps its history.
fn shared_git_folder(root: &Path) -> Option<PathBuf> {
    let link = fs::read_to_string(root.join(".git")).ok()?;
    let own = root.join(link.strip_prefix("gitdir:")?.trim());
    let common = fs::read_to_string(own.join("commondir")).unwrap_or_default();
    let common = own.join(common.trim()).canonicalize().ok()?;
    // The main work tree holds the merged code too.
    Some(common.parent().filter(|_| common.ends_with(".git")).unwrap_or(&common).to_owned())
}

impl Workspace<'_> {
    pub fn checkout(&self) -> PathBuf {
        self.path("repo")
    }

    /// Holds the checkout and the files beside it.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The PR's title and body, as a reviewer may see them.
    pub fn description(&self) -> String {
        self.case.pr.for_reviewer().join("\n\n")
    }

    /// A file beside the checkout.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs a command in the checkout. It keeps the user's environment, keys included.
    pub fn run(
        &self,
        words: Vec<OsString>,
        variables: &[(&str, OsString)],
        limits: Limits,
    ) -> Result<Finished> {
        let job = self.job(words).limits(limits);
        let job = variables.iter().fold(job, |job, (name, value)| job.env(name, value));
        job.run_in(&self.checkout())
    }

    /// What [`Self::run`] runs, for a caller that has more to add.
    pub(super) fn job(&self, mut words: Vec<OsString>) -> Job {
        if let Some(sandbox) = self.sandbox {
            words = sandbox.wrap(self.folder.path(), &self.checkout(), words);
        }
        Job::argv(words)
            .environment(Environment::Inherited)
            .env("PRSMITH_CASE", &self.case.id.0)
            .env("PRSMITH_DIFF", self.path("pr.diff"))
            .env("PRSMITH_TITLE", self.path("title.txt"))
            .env("PRSMITH_BODY", self.path("body.md"))
    }

    /// The full path of a file that the user has and the checkout lacks, such as their script.
    pub fn users_file(&self, word: &OsStr) -> Option<PathBuf> {
        let is_users = Path::new(word).is_file() && !self.checkout().join(word).exists();
        std::path::absolute(word).ok().filter(|_| is_users)
    }

    /// Completes "the command …", with its last words.
    pub fn ending(&self, finished: &Finished) -> String {
        let stderr = self.relative(&finished.stderr.text());
        let last_words =
            stderr.trim_end().lines().last().map(|line| format!(": {}", excerpt(line)));
        format!("{}{}", finished.ending, last_words.unwrap_or_default())
    }

    /// The text with paths from the checkout's root, so that it is the same in any workspace.
    pub fn relative(&self, text: &str) -> String {
        let checkout = format!("{}/", self.checkout().display());
        text.replace(&checkout, "").replace(&*self.folder.path().to_string_lossy(), "..")
    }
}
