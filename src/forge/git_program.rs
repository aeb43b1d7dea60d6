//! The `git` program, which does every fetch and push.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;
use url::Url;

use super::{Client, Login, Slug};
use crate::support::error::problem;
use crate::support::wording::excerpt;

pub const PROTOCOLS: [&str; 5] = ["https", "http", "ssh", "git", "file"];

/// Names the variables that hold the login, so that the login itself is in no argument.
const CREDENTIAL_HELPER: &str = r#"!f() { test "$1" != get || printf 'username=%s\npassword=%s\n' "$PRSMITH_GIT_USER" "$PRSMITH_GIT_SECRET"; }; f"#;

const SETTINGS: [&str; 6] = [
    // Datasets may need commits that a forced push dropped, and other runs may be reading the packs.
    "gc.auto=0",
    "maintenance.auto=false",
    // A pack appears whole. Loose objects would leave a commit without its files after a kill.
    "fetch.unpackLimit=1",
    "fetch.recurseSubmodules=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=300",
];

/// Set when a hook or an alias runs us, and would turn git towards the user's own repository.
const REPOSITORY_VARIABLES: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_SHALLOW_FILE",
];

pub fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    for variable in REPOSITORY_VARIABLES {
        git.env_remove(variable);
    }
    git.env("GIT_ALLOW_PROTOCOL", PROTOCOLS.join(":"))
        .env("GIT_TERMINAL_PROMPT", "0")
        .env("LC_ALL", "C")
        // libgit2 opens nothing else, whatever the user prefers for new repositories.
        .env("GIT_DEFAULT_REF_FORMAT", "files")
        .env("GIT_DEFAULT_HASH", "sha1")
        .arg("--git-dir")
        .arg(folder)
        .args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    git
}

/// For a transfer. The login is offered to the URL's host alone, and only if that host asks.
pub fn git_to(folder: &Path, url: &Url, login: Option<&Login>) -> Command {
    let mut git = git(folder);
    if let Some(login) = login {
        let key = format!("credential.{}.helper", url.origin().ascii_serialization());
        // The empty value drops the user's own helpers, which would save the login to a file.
        git.args(["-c", "credential.helper=", "-c", &format!("{key}={CREDENTIAL_HELPER}")])
            .args(["-c", "http.followRedirects=false"])
            .env("PRSMITH_GIT_USER", login.user())
            .env("PRSMITH_GIT_SECRET", login.secret());
    }
    git
}

impl Client {
    /// Pushes a branch of the repository at `git_dir` as `name`. It never forces.
    pub fn push(&self, git_dir: &Path, branch: &str, to: &Slug, name: &str) -> Result<()> {
        // Not the forge's own `clone_url`, which could name any host.
        let url = self.host.web().join(&format!("{to}.git"))?;
        let login = self.token.as_ref().map(|token| &token.login);
        let output = git_to(git_dir, &url, login)
            .args(["push", "--quiet", "--no-verify", "--no-signed", "--recurse-submodules=no"])
            .args(["--", url.as_str(), &format!("refs/heads/{branch}:refs/heads/{name}")])
            .stdin(Stdio::null())
            .output()
            .map_err(|error| problem(format!("cannot run `git`: {error}"), "install git"))?;
        if output.status.success() {
            return Ok(());
        }
        let said = self.redact(&String::from_utf8_lossy(&output.stderr));
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
        let hint = if mentions(&["fetch first", "non-fast-forward"]) {
            format!("{name} holds other commits there: delete that branch, or choose another --to")
        } else if mentions(&["GH008"]) {
            "the forge wants Git LFS objects, which no dataset has: leave this case out with --case"
                .into()
        } else if mentions(&["GH001"]) {
            "the case has a file that is too large for the forge: leave it out with --case".into()
        } else if mentions(&["GH013", "GH009", "GH006"]) {
            format!(
                "push protection or a ruleset of {to} refuses it: allow it there, or choose another --to"
            )
        } else if mentions(&["workflow"]) {
            "the source has workflow files, so the token needs the `workflow` permission".into()
        } else if mentions(&["Authentication failed", "denied", "error: 403"]) {
            format!("check that the token may write the contents of {to}")
        } else {
            "a rerun goes on from here".into()
        };
        Err(problem(format!("cannot push to {url}: {}", excerpt(&said)), hint))
    }
}
