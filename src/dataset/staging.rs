//! A folder that appears whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::confine::files_under;
use super::manifest::{MANIFEST, numbered};
use crate::support::error::problem;

const SUFFIX: &str = ".prsmith-partial";

/// Content is written to a hidden folder, and renamed into place by `finish`.
///
/// The hidden folder is removed on a failure, and by the next run after a kill.
pub struct Staging {
    target: PathBuf,
    hidden: PathBuf,
    _lock: File,
}

impl Staging {
    /// Fails at once if `target` already holds something.
    pub fn new(target: &Path) -> Result<Self> {
        let shown = target.display();
        let unwritable = |error| {
            problem(format!("cannot write to {shown}: {error}"), "choose another output folder")
        };
        check_unused(target)?;
        let target = target.canonicalize().or_else(|_| std::path::absolute(target))?;
        let beside = target
            .file_name()
            .filter(|_| is_replaceable(&target))
            .map(|name| target.with_file_name(format!(".{}{SUFFIX}", name.to_string_lossy())));
        let hidden = match beside {
            Some(beside) if !target.exists() || fs::create_dir_all(&beside).is_ok() => beside,
            _ => target.join(SUFFIX),
        };
        let lock = hidden.join("lock");
        // In someone else's dataset, what looks like a killed run's folder may lead anywhere.
        if hidden.is_symlink() || lock.symlink_metadata().is_ok_and(|it| !it.is_file()) {
            let message = format!("{} is a link, or holds one", hidden.display());
            return Err(problem(message, "delete it; prsmith did not make it"));
        }
        fs::create_dir_all(&hidden).map_err(unwritable)?;
        let lock = File::options().append(true).create(true).open(lock);
        let lock = lock.map_err(unwritable)?;
        // Some network file systems have no locks; the final rename still lets only one run win.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let hint = "wait for it, or choose another output folder";
            return Err(problem(format!("another prsmith is writing {shown}"), hint));
        }
        let staging = Self { target, hidden, _lock: lock };
        if staging.path().symlink_metadata().is_ok() {
            fs::remove_dir_all(staging.path())?;
        }
        fs::create_dir(staging.path()).map_err(unwritable)?;
        Ok(staging)
    }

    /// Where to write the content.
    pub fn path(&self) -> PathBuf {
        self.hidden.join("content")
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| fs::write(&path, content))
            .with_context(|| format!("cannot write {}", self.target.join(name).display()))
    }

    /// Waits for the content to reach the disk. A network file system may say only now that it is full.
    pub(super) fn sync(&self) -> Result<()> {
        let sync = |name: &String| File::open(self.path().join(name))?.sync_all();
        let synced = files_under(&self.path())?.iter().try_for_each(sync);
        synced.with_context(|| format!("cannot write {}", self.target.display()))
    }

    pub fn finish(self) -> Result<()> {
        check_unused(&self.target)?;
        let failed = || format!("cannot write {}", self.target.display());
        if !self.hidden.starts_with(&self.target) {
            return fs::rename(self.path(), &self.target).with_context(failed);
        }
        let entries = fs::read_dir(self.path())?.map(|entry| Ok(entry?.file_name()));
        let mut names = entries.collect::<Result<Vec<_>>>()?;
        // Until the last of them is there, nothing takes the folder for a dataset or a repository.
        names.sort_by_key(|name| name == MANIFEST || name == ".git");
        let move_in = |name| fs::rename(self.path().join(name), self.target.join(name));
        names.iter().try_for_each(move_in).with_context(failed)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // Whatever cannot be removed now is removed by the next run.
        let _ = fs::remove_dir_all(&self.hidden);
    }
}

fn check_unused(target: &Path) -> Result<()> {
    let is_used = match fs::read_dir(target) {
        Ok(entries) => entries.flatten().any(|entry| entry.file_name() != SUFFIX),
        Err(error) => error.kind() == ErrorKind::NotADirectory && target.exists(),
    };
    if is_used {
        let hint = "name a new or empty folder, or move this one away; nothing was changed";
        return Err(problem(format!("{} already holds something", target.display()), hint));
    }
    Ok(())
}

/// A mount point cannot be renamed over, and the user's shell would lose its current folder.
fn is_replaceable(target: &Path) -> bool {
    #[cfg(unix)]
    let device =
        |path: &Path| fs::metadata(path).ok().map(|it| std::os::unix::fs::MetadataExt::dev(&it));
    #[cfg(not(unix))]
    let device = |path: &Path| Some(path.to_owned());
    !target.exists()
        || (std::env::current_dir().is_ok_and(|current| current != target)
            && !target.join(SUFFIX).exists()
            && target.parent().is_some_and(|parent| device(parent) == device(target)))
}

/// A new folder under `output/`.
pub fn unused_folder(name: &str) -> PathBuf {
    let output = Path::new("output");
    output.join(numbered(name, |name| output.join(name).exists()))
}
