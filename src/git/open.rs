//! Opens a repository, or says why it cannot be opened and what to do.

use std::fs;
use std::path::Path;
use std::sync::Once;

use anyhow::Result;
use git2::{BranchType, ErrorCode, Oid, Repository, opts};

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
    Repository::discover(path).map_err(|error| explain(path, &error))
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
        // An older git marks a partial clone so, and missing objects are expected everywhere.
        let _ = opts::set_extensions(&["partialclone"]);
    }
}

fn explain(path: &Path, error: &git2::Error) -> anyhow::Error {
    let (shown, cause) = (path.display(), error.message());
    let word = shell_word(&shown.to_string());
    let unreadable = fs::read_dir(path).err();
    if error.code() == ErrorCode::Owner {
        let root = cause.split_once('\'').and_then(|(_, rest)| rest.rsplit_once('\''));
        let root = root.map_or(word, |(root, _)| shell_word(root.trim_end_matches('/')));
        problem(
            format!("`{shown}` belongs to another user, so git does not trust it"),
            format!("if you trust it, run `git config --global --add safe.directory {root}`"),
        )
    } else if cause.contains("sha256") || cause.contains("objectformat") {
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

fn some_branch(git: &Repository) -> Option<String> {
    let branches = git.branches(Some(BranchType::Local)).ok()?.flatten();
    branches
        .filter_map(|(branch, _)| Some(branch.name().ok()??.to_owned()))
        .min_by_key(|name| (name != "main" && name != "master", name.clone()))
}

#[cfg(test)]
mod tests {
    use git2::ErrorClass;

    use super::*;
    use crate::support::error::Problem;

    #[test]
    fn another_users_repository_gets_the_command_that_trusts_it() {
        let cause = "repository path '/srv/it's ours/' is not owned by current user";
        let error = git2::Error::new(ErrorCode::Owner, ErrorClass::Config, cause);
        let problem: Problem = explain(Path::new("src"), &error).downcast().unwrap();
        assert!(problem.hint.ends_with(r"safe.directory '/srv/it'\''s ours'`"), "{}", problem.hint);
    }
}
