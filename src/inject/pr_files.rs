//! Any text file of a merged PR, read once it is asked for.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::analysis::Change;
use crate::edit::{Edit, EditedFile, LineSet, Text};
use crate::git::Repo;

pub struct PrFile {
    pub text: Text,
    /// `None` for a file that the PR added.
    pub before: Option<String>,
    pub added: LineSet,
}

impl PrFile {
    pub fn is_changed(&self) -> bool {
        self.before.as_deref() != Some(self.text.as_str())
    }

    pub fn with(&self, edits: &[&Edit]) -> Option<EditedFile> {
        EditedFile::new(self.text.clone(), self.before.as_deref(), edits)
    }
}

pub struct PrFiles<'a> {
    change: &'a Change,
    /// Without it, only the change's sources can be read.
    repo: Option<&'a Repo>,
    read: RefCell<HashMap<String, Option<Rc<PrFile>>>>,
}

impl<'a> PrFiles<'a> {
    pub fn new(change: &'a Change, repo: Option<&'a Repo>) -> Self {
        Self { change, repo, read: RefCell::default() }
    }

    /// `None` if the merged PR has no such file, or it is not text.
    pub fn get(&self, path: &str) -> Option<Rc<PrFile>> {
        let mut read = self.read.borrow_mut();
        read.entry(path.to_owned()).or_insert_with(|| self.load(path).map(Rc::new)).clone()
    }

    fn load(&self, path: &str) -> Option<PrFile> {
        if let Some(source) = self.change.source(path) {
            let before = source.before.as_deref().map(|it| String::from_utf8_lossy(it).into());
            let (text, added) = (source.file.text().clone(), source.added.clone());
            return Some(PrFile { text, before, added });
        }
        let repo = self.repo?;
        let text = |blob| repo.text(blob).ok().flatten();
        let (merged, before, added) = match self.change.files.iter().find(|it| it.path == path) {
            Some(file) => {
                let before = match file.old_blob {
                    Some(blob) => Some(text(blob)?),
                    None => None,
                };
                (text(file.new_blob?)?, before, file.added.clone())
            }
            None => {
                let files = repo.files(self.change.merged).ok()?;
                let merged = text(files.iter().find(|file| file.path == path)?.blob)?;
                (merged.clone(), Some(merged), LineSet::default())
            }
        };
        Some(PrFile { text: Text::new(merged), before, added })
    }
}
