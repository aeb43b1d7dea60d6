//! Reaches a dataset's files. It may come from anyone, so no path leads outside its folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};

use crate::support::error::problem;

/// The largest file of a dataset. The key of 10,000 cases takes about a twentieth of it.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// The files with which one git folder borrows from another.
const GIT_POINTERS: [&str; 4] = [".git", "commondir", "gitdir", "objects/info/alternates"];

pub fn is_name(name: &str) -> bool {
    let forbidden: &[char] = if cfg!(windows) { &['/', '\0', '\\', ':'] } else { &['/', '\0'] };
    !matches!(name, "" | "." | "..") && !name.contains(forbidden)
}

pub fn is_relative(path: &str) -> bool {
    path.split('/').all(is_name)
}

/// The path of `name`, if that is inside the dataset, passes through no link, and is not a pipe
/// or a device, which might never finish opening.
pub fn inside(root: &Path, name: &str) -> Result<PathBuf> {
    let mut path = root.to_owned();
    for part in name.split('/') {
        path.push(part);
        if !is_name(part) || path.is_symlink() {
            return Err(damaged(root, format!("`{name}` is a link or leads outside the folder")));
        }
    }
    if path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
        return Err(damaged(root, format!("`{name}` is a pipe or a device")));
    }
    Ok(path)
}

/// The path of a bare repository that the dataset carries, if git would read nothing outside it.
pub fn repository(root: &Path, name: &str) -> Result<PathBuf> {
    let folder = inside(root, name)?;
    for file in files_under(&folder)? {
        inside(root, &format!("{name}/{file}"))?;
        let lower = file.to_lowercase();
        if GIT_POINTERS.contains(&lower.as_str()) || lower.starts_with(".git/") {
            return Err(damaged(root, format!("`{name}/{file}` leads git to another repository")));
        }
    }
    Ok(folder)
}

/// The files under a folder, relative to it and sorted. Links count as files.
pub fn files_under(root: &Path) -> Result<Vec<String>> {
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        let path = root.join(&folder);
        let unreadable = || format!("cannot read the folder {}", path.display());
        for entry in fs::read_dir(&path).with_context(unreadable)? {
            let entry = entry?;
            let name = format!("{folder}{}", entry.file_name().to_string_lossy());
            if entry.file_type()?.is_dir() { folders.push(name + "/") } else { files.push(name) }
        }
    }
    files.sort();
    Ok(files)
}

pub fn read(root: &Path, name: &str) -> Result<Vec<u8>> {
    let path = inside(root, name)?;
    let Some(file) = path.metadata().ok().filter(fs::Metadata::is_file) else {
        return Err(damaged(root, format!("it has no file {name}")));
    };
    if file.len() > MAX_FILE_BYTES {
        let limit = format!("{} GB, the limit for a file of a dataset", MAX_FILE_BYTES >> 30);
        let hint = "make several smaller datasets, with fewer sources or --cases";
        return Err(problem(format!("{} is larger than {limit}", path.display()), hint));
    }
    fs::read(&path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn damaged(root: &Path, fault: String) -> Error {
    let hint = "undo any change made to it by hand, or copy or generate it again";
    problem(format!("the dataset {} is damaged: {fault}", root.display()), hint)
}
