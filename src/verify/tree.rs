//! A folder in which one case after another is built, so that each finds the last one's build.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};

use crate::dataset::TestFile;
use crate::git::write::Reviewed;

/// Files that differ from the clean PR. `None` for one that is absent.
pub type Changes = BTreeMap<PathBuf, Option<Vec<u8>>>;

pub struct Tree {
    slot: PathBuf,
    /// The files that we wrote, as we left them. `None` for one that is not the clean PR's.
    ours: BTreeMap<PathBuf, Option<Stamp>>,
    _lock: File,
}

/// What shows that a command has changed a file.
#[derive(Clone, Copy, PartialEq)]
struct Stamp(i64, i64, u64);

fn stamp(path: &Path) -> Option<Stamp> {
    fs::symlink_metadata(path).ok().map(|file| Stamp(file.ctime(), file.ctime_nsec(), file.len()))
}

impl Tree {
    /// Takes the first slot under `folder` that no one else holds, and puts `clean` in it.
    pub fn claim(folder: &Path, clean: &Reviewed) -> Result<Self> {
        let (slot, lock) = free_slot(folder)
            .with_context(|| format!("cannot write to the work folder {}", folder.display()))?;
        let listed = fs::read(slot.join("files")).unwrap_or_default();
        let earlier = listed.split(|&byte| byte == 0).filter(|name| !name.is_empty());
        let ours = earlier.map(|name| (OsStr::from_bytes(name).into(), None)).collect();
        let mut tree = Self { slot, ours, _lock: lock };

        let (root, pristine) = (tree.root(), tree.pristine());
        remove(&pristine)?;
        fs::create_dir_all(&pristine)?;
        fs::create_dir_all(&root)?;
        clean.check_out(&pristine, "Change")?;
        remove(&root.join(".git"))?;
        fs::rename(pristine.join(".git"), root.join(".git"))?;
        tree.adopt(files_under(&pristine)?)?;
        tree.show(&Changes::new())?;
        Ok(tree)
    }

    pub fn root(&self) -> PathBuf {
        self.slot.join("tree")
    }

    fn pristine(&self) -> PathBuf {
        self.slot.join("clean")
    }

    pub fn holds(&self, name: &Path) -> bool {
        let pristine = self.pristine();
        let is_file = |folder: &Path| !is_folder_or_absent(&pristine.join(folder));
        name.ancestors().any(is_file) || pristine.join(name).exists()
    }

    /// The outermost files and folders that commands have left in it.
    pub fn strangers(&self) -> Result<BTreeSet<PathBuf>> {
        let folders: BTreeSet<_> =
            self.ours.keys().flat_map(|name| name.ancestors().skip(1)).collect();
        let mut found = BTreeSet::new();
        for folder in &folders {
            for entry in fs::read_dir(self.root().join(folder))? {
                let name = folder.join(entry?.file_name());
                let is_ours = self.ours.contains_key(&name) || folders.contains(name.as_path());
                found.extend((!is_ours && name != Path::new(".git")).then_some(name));
            }
        }
        Ok(found)
    }

    /// Makes what the last command changed in the PR's files a part of the clean PR.
    pub fn keep_changes(&mut self) -> Result<()> {
        let (root, pristine) = (self.root(), self.pristine());
        for (name, left_as) in &self.ours {
            let path = root.join(name);
            if *left_as != stamp(&path) && !is_folder_or_absent(&path) {
                copy(&path, &pristine, name)?;
            }
        }
        Ok(())
    }

    /// Makes it the clean PR with `changes`, whatever the last command did to the PR's files.
    pub fn show(&mut self, changes: &Changes) -> Result<()> {
        self.adopt(changes.keys().cloned())?;
        let (root, pristine) = (self.root(), self.pristine());
        for (name, left_as) in &mut self.ours {
            let (path, change) = (root.join(name), changes.get(name));
            if change.is_none() && left_as.is_some() && *left_as == stamp(&path) {
                continue;
            }
            let original = pristine.join(name);
            let result = match change {
                Some(Some(content)) => write(&root, name, content),
                None if !has_linked_folder(&pristine, name) && !is_folder_or_absent(&original) => {
                    copy(&original, &root, name)
                }
                _ => discard(&root, name),
            };
            result.with_context(|| format!("cannot write {}", path.display()))?;
            *left_as = stamp(&path).filter(|_| change.is_none());
        }
        let count = self.ours.len();
        self.ours
            .retain(|name, _| changes.contains_key(name) || stamp(&pristine.join(name)).is_some());
        if self.ours.len() < count { self.list() } else { Ok(()) }
    }

    /// Lists files before they are written, so that the run after a kill can remove them.
    fn adopt(&mut self, names: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let count = self.ours.len();
        for name in names {
            self.ours.entry(name).or_default();
        }
        if self.ours.len() > count { self.list() } else { Ok(()) }
    }

    fn list(&self) -> Result<()> {
        let names: Vec<_> = self.ours.keys().map(|name| name.as_os_str().as_bytes()).collect();
        fs::write(self.slot.join("files.new"), names.join(&0))?;
        Ok(fs::rename(self.slot.join("files.new"), self.slot.join("files"))?)
    }
}

fn free_slot(folder: &Path) -> io::Result<(PathBuf, File)> {
    let mut number = 0;
    loop {
        number += 1;
        let slot = std::path::absolute(folder.join(number.to_string()))?;
        fs::create_dir_all(&slot)?;
        let lock = File::options().append(true).create(true).open(slot.join("lock"))?;
        match lock.try_lock() {
            Ok(()) => return Ok((slot, lock)),
            Err(TryLockError::WouldBlock) => {}
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
}

fn files_under(root: &Path) -> io::Result<BTreeSet<PathBuf>> {
    let (mut files, mut folders) = (BTreeSet::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder))? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                folders.push(folder.join(entry.file_name()));
            } else {
                files.insert(folder.join(entry.file_name()));
            }
        }
    }
    Ok(files)
}

fn is_folder_or_absent(path: &Path) -> bool {
    fs::symlink_metadata(path).map_or(true, |file| file.is_dir())
}

fn has_linked_folder(root: &Path, name: &Path) -> bool {
    let mut folders = name.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
    folders.any(|folder| root.join(folder).is_symlink())
}

pub fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(file) if file.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(())
        }
        Err(error) => Err(error),
    }
}

/// Removes a file and the folders that this leaves empty, which Python would take for packages.
fn discard(root: &Path, name: &Path) -> io::Result<()> {
    if has_linked_folder(root, name) || is_folder_or_absent(&root.join(name)) {
        return Ok(());
    }
    fs::remove_file(root.join(name))?;
    let folders = name.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
    folders.take_while(|folder| fs::remove_dir(root.join(folder)).is_ok()).for_each(drop);
    Ok(())
}

/// Makes the folders above a file real ones, so that no write passes through a link.
fn make_way(root: &Path, name: &Path) -> io::Result<PathBuf> {
    let mut path = root.to_owned();
    for folder in name.parent().into_iter().flatten() {
        path.push(folder);
        if path.is_symlink() || !path.is_dir() {
            remove(&path)?;
            fs::create_dir(&path)?;
        }
    }
    Ok(root.join(name))
}

fn copy(original: &Path, root: &Path, name: &Path) -> io::Result<()> {
    if let Ok(target) = fs::read_link(original) {
        let path = make_way(root, name)?;
        remove(&path)?;
        return symlink(target, path);
    }
    write(root, name, &fs::read(original)?)?;
    fs::set_permissions(root.join(name), fs::metadata(original)?.permissions())
}

/// Leaves an equal file alone, so that it is not built again.
fn write(root: &Path, name: &Path, content: &[u8]) -> io::Result<()> {
    let path = make_way(root, name)?;
    let old = fs::symlink_metadata(&path).ok().filter(fs::Metadata::is_file);
    if old.is_some() && fs::read(&path)? == content {
        return Ok(());
    }
    remove(&path)?;
    fs::write(&path, content)?;
    let Some(old) = old else { return Ok(()) };
    // Python trusts its bytecode while a file's size and whole second are the same.
    let time = SystemTime::now().max(old.modified()? + Duration::from_secs(1));
    File::open(&path)?.set_modified(time)?;
    fs::set_permissions(path, old.permissions())
}

/// A regular file inside `root`.
pub fn read(root: &Path, name: &str) -> Option<Vec<u8>> {
    let path = root.join(name);
    let is_regular = fs::symlink_metadata(&path).is_ok_and(|file| file.is_file());
    (is_regular && !has_linked_folder(root, name.as_ref())).then(|| fs::read(path).ok())?
}

/// Writes a file of a checkout.
pub fn put(root: &Path, name: &str, content: &[u8]) -> Result<()> {
    check_path(name)?;
    write(root, name.as_ref(), content).with_context(|| format!("cannot write {name}"))
}

/// Refuses a path that would leave a checkout or enter its `.git`.
pub fn check_path(path: &str) -> Result<()> {
    let is_plain = |part: &str| !matches!(&*part.to_lowercase(), "" | "." | ".." | ".git");
    ensure!(path.split('/').all(is_plain), "`{path}` is not a plain path inside the repository");
    Ok(())
}

/// A test that stands in a checkout until this is dropped.
pub struct Added<'a> {
    root: &'a Path,
    name: &'a Path,
    displaced: Option<Vec<u8>>,
}

impl<'a> Added<'a> {
    pub fn new(root: &'a Path, test: &'a TestFile) -> Result<Self> {
        check_path(&test.path)?;
        let name = Path::new(&test.path);
        let is_free = !has_linked_folder(root, name) && !root.join(name).is_dir();
        ensure!(is_free, "a link or a folder stands in the way of the test {}", test.path);
        let displaced = read(root, &test.path);
        write(root, name, test.content.as_bytes())?;
        Ok(Self { root, name, displaced })
    }
}

impl Drop for Added<'_> {
    fn drop(&mut self) {
        // A test that stays behind does no harm to a checkout that is about to be thrown away.
        let _ = match &self.displaced {
            Some(content) => write(self.root, self.name, content),
            None => discard(self.root, self.name),
        };
    }
}
