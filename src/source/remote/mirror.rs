//! A bare clone in the cache folder, kept up to date by the `git` program.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use super::address::GitUrl;
use crate::forge::Login;
use crate::forge::git_program::{git, git_to};
use crate::git::{ObjectId, Repo};
use crate::support::cache;
use crate::support::error::problem;
use crate::support::seed::Seed;
use crate::support::terminal;
use crate::support::wording::excerpt;

/// Holds the remote's default branch, whatever its name there is today.
const BRANCH: &str = "refs/heads/default";

/// How git reports a commit that the server lacks or will not give by its id.
const NOT_SERVED: [&str; 2] = ["not our ref", "unadvertised object"];

pub struct Mirror {
    pub url: GitUrl,
    folder: PathBuf,
    login: Option<Login>,
}

impl Mirror {
    pub fn of(url: GitUrl) -> Result<Self> {
        let folder = cache::entry("clones", &url.name(), url.identity(), "git")?;
        Ok(Self { url, folder, login: None })
    }

    /// The login is offered to the URL's host alone, and only if that host asks for one.
    pub fn with_login(self, login: Option<Login>) -> Self {
        Self { login, ..self }
    }

    /// The time since the last fetch, or `None` if there is no clone.
    pub fn age(&self) -> Option<Duration> {
        let fetched = fs::metadata(self.folder.join("FETCH_HEAD")).ok()?.modified().ok()?;
        Some(fetched.elapsed().unwrap_or_default())
    }

    pub fn repo(&self) -> Result<Repo> {
        Repo::open(&self.folder).map_err(|error| {
            problem(
                format!("cannot open the cached clone of {}: {error}", self.url.as_str()),
                format!("delete {} and run again", self.folder.display()),
            )
        })
    }

    /// Clones the default branch, or fetches what is new on it.
    pub fn update(&self) -> Result<()> {
        let lock = self.lock()?;
        let refspec = [format!("+HEAD:{BRANCH}")];
        if self.folder.exists() {
            return self.fetch(&self.folder, &refspec, &lock);
        }
        let partial = self.folder.with_extension("partial");
        if partial.exists() {
            fs::remove_dir_all(&partial)?;
        }
        self.run(git(&partial).args(["init", "--quiet", "--bare", "--template="]), &lock)?;
        // For the PRs' links.
        self.run(git(&partial).args(["config", "remote.origin.url", self.url.as_str()]), &lock)?;
        fs::write(partial.join("HEAD"), format!("ref: {BRANCH}\n"))?;
        if let Err(error) = self.fetch(&partial, &refspec, &lock) {
            fs::remove_dir_all(&partial).ok();
            return Err(error);
        }
        Ok(fs::rename(&partial, &self.folder)?)
    }

    /// Fetches another branch than the default, and gives its name in the clone.
    pub fn fetch_branch(&self, name: &str) -> Result<String> {
        // Named by a hash, since `a` may one day give way to `a/b`.
        let own = format!("other-{}", Seed::new(0).with(name).hex());
        let refspec = [format!("+refs/heads/{name}:refs/heads/{own}")];
        let failure = || format!("cannot fetch the branch `{name}`");
        self.fetch(&self.folder, &refspec, &self.lock()?).with_context(failure)?;
        Ok(own)
    }

    /// Fetches the commits of these PRs as their authors pushed them, where the forge has them.
    pub fn fetch_pull_heads(&self, numbers: &[u64]) -> Result<()> {
        let lock = self.lock()?;
        // In batches, as command lines have a limit.
        numbers.chunks(400).try_for_each(|numbers| {
            // A pattern may match nothing, whereas one missing name would fail the whole fetch.
            let pattern = |number| format!("+refs/pull/{number}/head*:refs/pull/{number}/head*");
            self.fetch(&self.folder, &numbers.iter().map(pattern).collect::<Vec<_>>(), &lock)
        })
    }

    /// Fetches commits of these PRs that are on no branch. One that the server has lost is skipped.
    pub fn fetch_commits(&self, pulls: &[u64], commits: &[ObjectId]) -> Result<()> {
        if self.lacking(commits)?.is_empty() {
            return Ok(());
        }
        self.fetch_pull_heads(pulls)?;
        let lock = self.lock()?;
        // A forced push replaced the rest, so only their ids name them.
        for commit in self.lacking(commits)? {
            let refspec = [format!("+{commit}:refs/reviewed/{commit}")];
            match self.fetch(&self.folder, &refspec, &lock) {
                Err(error) if NOT_SERVED.iter().any(|it| error.to_string().contains(it)) => {}
                fetched => fetched?,
            }
        }
        Ok(())
    }

    pub fn lacking(&self, commits: &[ObjectId]) -> Result<Vec<ObjectId>> {
        let repo = self.repo()?;
        let lacks = |&id: &ObjectId| repo.has(id).map(|has| (!has).then_some(id)).transpose();
        commits.iter().filter_map(lacks).collect()
    }

    fn lock(&self) -> Result<File> {
        let lock = cache::lock(&self.folder.with_extension("lock"))?;
        if self.folder.exists() {
            remove_stale_locks(&self.folder)
                .with_context(|| format!("cannot tidy {}", self.folder.display()))?;
        }
        Ok(lock)
    }

    fn fetch(&self, folder: &Path, refspecs: &[String], lock: &File) -> Result<()> {
        let mut git = git_to(folder, &self.url.parsed, self.login.as_ref());
        git.args(["fetch", "--quiet", "--no-tags", "--update-shallow", "--", self.url.as_str()]);
        let _spinner = terminal::spinner(&format!("Fetching {}", self.url.as_str()));
        self.run(git.args(refspecs), lock)
    }

    fn run(&self, git: &mut Command, lock: &File) -> Result<()> {
        // As its input, git shares the lock, and so keeps it if it outlives a killed prsmith.
        let output =
            git.stdin(lock.try_clone()?).stdout(Stdio::null()).output().map_err(|error| {
                problem(
                    format!("cannot run `git`, which fetches remote sources: {error}"),
                    "install git, or give the path of a local clone",
                )
            })?;
        if output.status.success() {
            return Ok(());
        }
        let mut said = String::from_utf8_lossy(&output.stderr).into_owned();
        if let Some(login) = &self.login {
            said = login.redact(&said);
        }
        Err(self.explain(&said))
    }

    fn explain(&self, said: &str) -> anyhow::Error {
        let url = self.url.as_str();
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
        if mentions(&["couldn't find remote ref HEAD"]) {
            return problem(
                format!("{url} is empty, or has no default branch"),
                "give a repository with merged PRs, or clone the branch that has them and give its path",
            );
        }
        let hint = if mentions(&["mismatched algorithms", "object format"]) {
            "prsmith reads only SHA-1 repositories".to_owned()
        } else if mentions(&["Authentication failed", "could not read", "denied", "error: 403"]) {
            "check the name, and that your token or git's own credentials may read its contents"
                .to_owned()
        } else if mentions(&["error: 30"]) {
            "the server redirects, and credentials do not follow: give the final URL, with its .git"
                .to_owned()
        } else if mentions(&["not a git repository", "corrupt", "bad object"]) {
            format!("delete {} and run again", self.folder.display())
        } else {
            "check the URL and the network, or give the path of a local clone".to_owned()
        };
        problem(format!("cannot fetch {url}: {}", excerpt(said)), hint)
    }
}

/// Under our own lock, any lock file of git's was left by a killed fetch.
fn remove_stale_locks(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            remove_stale_locks(&entry.path())?;
        } else if entry.path().extension().is_some_and(|extension| extension == "lock") {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
