//! Opens a repository, or says why it cannot be opened and what to do.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;
use std::sync::Once;

use anyhow::Result;
use git2::{BranchType, ErrorCode, Index, Oid, Repository, opts};

use crate::support::error::problem;
use crate::support::wording::shell_word;

const GIVE_A_SOURCE: &str = "give the path of a clone, a git URL, or owner/name on GitHub";

/// Opens the repository that holds `path`.
pub(super) fn repository(path: &Path) -> Result<Repository> {
    static TUNE: Once = Once::new();
    TUNE.call_once(tune);
    if !path.exists() {
        return Err(problem(format!("`{}` does not exist", path.display()), GIVE_A_SOURCE));
    }
    let git = Repository::discover(path).map_err(|error| explain(path, &error))?;
    check_trusted(&git)?;
    without_index(git)
}

/// Only commits are read, but libgit2 looks for attributes in the index, and refuses one that is
/// sparse or split.
pub(super) fn without_index(git: Repository) -> Result<Repository> {
    git.set_index(&mut Index::new()?)?;
    Ok(git)
}

/// Git itself is asked about another user's repository, since libgit2 knows neither the globs of
/// `safe.directory` nor settings in the environment.
fn check_trusted(git: &Repository) -> Result<()> {
    let root = git.workdir().unwrap_or(git.path());
    let is_own = |folder: &Path| {
        fs::metadata(folder).is_ok_and(|it| it.uid() == rustix::process::geteuid().as_raw())
    };
    let git_trusts = || {
        let mut ask = Command::new("git");
        ask.arg("-C").arg(root).args(["rev-parse", "--git-dir"]).env_remove("GIT_DIR");
        ask.output().is_ok_and(|answer| answer.status.success())
    };
    if is_own(root) && is_own(git.path()) || git_trusts() { Ok(()) } else { Err(untrusted(root)) }
}

fn untrusted(root: &Path) -> anyhow::Error {
    let root = root.to_string_lossy();
    let root = root.trim_end_matches('/');
    problem(
        format!("`{root}` belongs to another user, so git does not trust it"),
        format!(
            "if you trust it, run `git config --global --add safe.directory {}`",
            shell_word(root)
        ),
    )
}

#[allow(unsafe_code)]
fn tune() {
    const MIB: usize = 1 << 20;
    // Hashing every object again on each read is over a third of a diff's time.
    opts::strict_hash_verification(false);
    // By default libgit2 keeps whole packs mapped and 256 MiB of trees, so memory grows with the
    // history. A limit that it refuses costs only memory.
    // SAFETY: these write libgit2's global settings, once, before any source is opened.
    unsafe {
        let _ = opts::set_mwindow_size(4 * MIB);
        let _ = opts::set_mwindow_mapped_limit(96 * MIB);
        let _ = opts::set_cache_max_size(16 * MIB as isize);
        // None of these changes how objects are read, and missing ones are expected everywhere.
        let _ = opts::set_extensions(&["partialclone", "preciousobjects", "relativeworktrees"]);
        let _ = opts::set_verify_owner_validation(false);
    }
}

fn explain(path: &Path, error: &git2::Error) -> anyhow::Error {
    let (shown, cause) = (path.display(), error.message());
    let word = shell_word(&shown.to_string());
    let unreadable = fs::read_dir(path).err();
    if cause.contains("sha256") || cause.contains("objectformat") {
        problem(
            format!("`{shown}` uses SHA-256 object ids, which prsmith cannot read"),
            format!(
                "make a SHA-1 copy: `git init --object-format=sha1 copy && \
                 git -C {word} fast-export HEAD | git -C copy fast-import`"
            ),
        )
    } else if cause.contains("refstorage") || cause.contains("reftable") {
        problem(
            format!("`{shown}` keeps its refs in a reftable, which prsmith cannot read"),
            format!("use a copy: `git clone --ref-format=files {word} copy`"),
        )
    } else if let Some(cause) = unreadable {
        problem(format!("cannot read the folder `{shown}`: {cause}"), GIVE_A_SOURCE)
    } else if error.code() == ErrorCode::NotFound {
        problem(format!("`{shown}` is not a git repository"), GIVE_A_SOURCE)
    } else {
        problem(
            format!("cannot open the repository `{shown}`: {cause}"),
            format!("check it with `git -C {word} fsck`, or clone it again"),
        )
    }
}

/// The commit at `HEAD`.
pub(super) fn tip(git: &Repository) -> Result<Oid> {
    let shown = git.workdir().unwrap_or(git.path()).display();
    let word = shell_word(&shown.to_string());
    match git.head().and_then(|head| head.peel_to_commit()) {
        Ok(commit) => Ok(commit.id()),
        Err(error) if error.code() == ErrorCode::UnbornBranch => Err(match some_branch(git) {
            Some(branch) => problem(
                format!("HEAD of `{shown}` names a branch that has no commits"),
                format!(
                    "point it at the branch to read: `git -C {word} {}{}`",
                    if git.is_bare() { "symbolic-ref HEAD refs/heads/" } else { "switch " },
                    shell_word(&branch)
                ),
            ),
            None => problem(
                format!("`{shown}` is empty: it has no commits"),
                "give a repository with merged PRs, or try `prsmith demo`",
            ),
        }),
        Err(error) => Err(problem(
            format!("cannot read HEAD of `{shown}`: {}", error.message()),
            format!("check it with `git -C {word} fsck`, or clone it again"),
        )),
    }
}

/// The commit at a branch. A fresh clone has most branches only under `origin`.
pub(super) fn branch(git: &Repository, name: &str) -> Result<Oid> {
    let places = ["refs/heads/", "refs/remotes/origin/", "refs/remotes/"];
    if let Some(tip) = places.iter().find_map(|it| git.refname_to_id(&format!("{it}{name}")).ok()) {
        return Ok(tip);
    }
    let word = shell_word(&git.workdir().unwrap_or(git.path()).to_string_lossy());
    Err(problem(
        format!("the repository has no branch `{name}`"),
        format!("`git -C {word} branch --all` lists those that it has"),
    ))
}

fn some_branch(git: &Repository) -> Option<String> {
    let branches = git.branches(Some(BranchType::Local)).ok()?.flatten();
    branches
        .filter_map(|(branch, _)| Some(branch.name().ok()??.to_owned()))
        .min_by_key(|name| (name != "main" && name != "master", name.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::error::Problem;

    #[test]
    fn another_users_repository_gets_the_command_that_trusts_it() {
        let problem: Problem = untrusted(Path::new("/srv/it's ours/")).downcast().unwrap();
        assert!(problem.hint.ends_with(r"safe.directory '/srv/it'\''s ours'`"), "{}", problem.hint);
    }
}
