//! The user's cache folder, which several runs may share.

use std::fs::{DirBuilder, File, TryLockError};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use crate::support::error::problem;
use crate::support::terminal;

const VARIABLE: &str = "PRSMITH_CACHE_DIR";

/// The path for `key` in a section of the cache. `label` is for people, and must be a safe name.
pub fn entry(section: &str, label: &str, key: &str, extension: &str) -> Result<PathBuf> {
    let hint = format!("set {VARIABLE} to a folder that you can write to");
    let root = std::env::var_os(VARIABLE)
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("prsmith")))
        .ok_or_else(|| problem("this account has no cache folder", &hint))?;
    let folder = path::absolute(root)?.join(section);
    let mut builder = DirBuilder::new();
    // It holds private repositories.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(&folder)
        .map_err(|error| problem(format!("cannot create {}: {error}", folder.display()), &hint))?;
    let hash: String = Sha256::digest(key)[..10].iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(folder.join(format!("{label}-{hash}.{extension}")))
}

/// Opens a file for this run alone. The system frees it when the process ends, however it ends.
pub fn lock(path: &Path) -> Result<File> {
    let locked = || {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                terminal::note(format!("waiting for another run to free {}", path.display()));
                file.lock()?;
            }
            Err(TryLockError::Error(error)) => return Err(error),
        }
        Ok(file)
    };
    locked().with_context(|| format!("cannot lock {}", path.display()))
}
