//! The cases that findings may be about, and the ways in which people write their names and paths.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use icu_normalizer::ComposingNormalizerBorrowed;
use sha2::{Digest, Sha256};

use super::formats::Comment;
use super::{Attempt, Finding};
use crate::dataset::{Dataset, diff_lines};

#[derive(Default)]
pub struct Cases {
    /// The files that matter in each case, by its id.
    files: HashMap<String, BTreeSet<String>>,
    /// Ids by their other spellings. `None` where a spelling could mean two cases.
    spellings: HashMap<String, Option<String>>,
}

impl Cases {
    pub fn of(dataset: &Dataset) -> Result<Self> {
        let mut cases = Self::default();
        for case in &dataset.cases {
            let diff = dataset.diff(case)?;
            let mut files = changed_files(&String::from_utf8_lossy(&diff));
            for issue in &case.issues {
                files.insert(issue.file_path.clone());
                files.extend(issue.also_at.iter().map(|at| at.file_path.clone()));
            }
            cases.add(&case.id.0, files);
        }
        Ok(cases)
    }

    /// `files` are those that the case changes or has issues in. They tell where an absolute path
    /// enters the repository.
    pub fn add(&mut self, id: &str, files: impl IntoIterator<Item = String>) {
        self.files.entry(id.to_owned()).or_default().extend(files);
        self.alias(id, id);
    }

    /// Lets findings call the case `id` by `name` as well.
    pub fn alias(&mut self, id: &str, name: &str) {
        let known = self.spellings.entry(spelling(name)).or_insert_with(|| Some(id.to_owned()));
        known.take_if(|known| known != id);
    }

    pub(super) fn find(&self, name: &str) -> Option<&str> {
        match self.files.get_key_value(name) {
            Some((id, _)) => Some(id),
            None => self.spellings.get(&spelling(name))?.as_deref(),
        }
    }

    /// The case, if there is just one.
    pub(super) fn only(&self) -> Option<&str> {
        self.files.keys().next().filter(|_| self.files.len() == 1).map(String::as_str)
    }

    pub fn finding(&self, attempt: &Attempt, comment: Comment) -> Finding {
        Finding {
            case: attempt.case.clone(),
            reviewer: attempt.reviewer.clone(),
            file: comment.file.map(|file| self.path(&attempt.case, &file)),
            start_line: comment.lines.map(|lines| lines.start),
            end_line: comment.lines.map(|lines| lines.end),
            message: console::strip_ansi_codes(&comment.message).into_owned(),
            repeat: attempt.repeat,
        }
    }

    /// The path as the case's repository spells it.
    fn path(&self, case: &str, written: &str) -> String {
        let is_known = |path: &str| self.files.get(case).is_some_and(|it| it.contains(path));
        if is_known(written) {
            return written.to_owned();
        }
        if let Some(hash) = written.strip_prefix("diff-")
            && let Some(path) =
                self.files.get(case).into_iter().flatten().find(|it| hex(it) == hash)
        {
            return path.clone();
        }
        // macOS lists `é` as a letter and an accent.
        let composed = ComposingNormalizerBorrowed::new_nfc().normalize(written);
        let slashed = composed.replace('\\', "/");
        let mut parts: Vec<&str> = Vec::new();
        for part in slashed.split('/').filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." && parts.last().is_some_and(|last| *last != "..") {
                parts.pop();
            } else {
                parts.push(part);
            }
        }
        let has_drive = parts.first().is_some_and(|it| it.len() == 2 && it.ends_with(':'));
        // Only a path that starts outside the repository may lose its head: `tests/src/a.py` is
        // not `src/a.py`.
        let droppable = match parts.first() {
            _ if slashed.starts_with('/') || has_drive => parts.len().min(MAX_ROOT_DEPTH),
            Some(&"a" | &"b") => 1,
            _ => 0,
        };
        let mut tails = (0..=droppable).map(|dropped| parts[dropped..].join("/"));
        // A sentence may lead up to the path, as in `Bug in src/a.py:12`.
        let last_word = || Some(slashed.rsplit_once(' ')?.1.to_owned()).filter(|it| is_known(it));
        tails.find(|tail| is_known(tail)).or_else(last_word).unwrap_or_else(|| {
            format!("{}{}", if slashed.starts_with('/') { "/" } else { "" }, parts.join("/"))
        })
    }
}

/// No checkout lies deeper than this, and a longer search would take quadratic time.
const MAX_ROOT_DEPTH: usize = 64;

/// What stands for a path in GitHub's links to a PR's files.
fn hex(path: &str) -> String {
    Sha256::digest(path).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn changed_files(diff: &str) -> BTreeSet<String> {
    let mut paths: Vec<_> = diff_lines(diff).into_iter().map(|line| line.path).collect();
    paths.dedup();
    paths
        .iter()
        .filter(|path| !matches!(&***path, "" | "/dev/null"))
        .map(|it| it.to_string())
        .collect()
}

/// Without what varies between spellings: letter case, and the API's or a comment's form of a
/// PR's address.
fn spelling(name: &str) -> String {
    let name = name.trim().to_lowercase();
    let Some((_, address)) = name.split_once("://") else {
        // A spreadsheet takes an id of digits alone for a number.
        return name.trim_start_matches('0').to_owned();
    };
    let address = address.split(['#', '?']).next().unwrap_or(address);
    let parts: Vec<&str> = address.split('/').collect();
    let pull = parts.windows(4).rfind(|it| matches!(it[2], "pull" | "pulls"));
    match pull {
        Some([owner, repo, _, number]) => format!("{owner}/{repo}#{number}"),
        _ => address.trim_end_matches('/').to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_spelled_as_in_the_repository() {
        let mut cases = Cases::default();
        cases.add("c", ["src/a.py", "a.py", "b/own.py"].map(String::from));
        for written in
            ["./src/a.py", "b/src/a.py", "/ci/x/src/a.py", r"C:\x\src\a.py", "src/x/../a.py"]
        {
            assert_eq!(cases.path("c", written), "src/a.py", "{written}");
        }
        cases.add("c", ["café.py".to_owned()]);
        assert_eq!(cases.path("c", "./cafe\u{301}.py"), "café.py");
        for kept in ["b/own.py", "tests/src/a.py", "/usr/lib/other.py"] {
            assert_eq!(cases.path("c", kept), kept);
        }
    }

    #[test]
    fn a_pr_is_known_by_any_of_its_addresses() {
        let (mut cases, id) = (Cases::default(), "https://github.com/Team/shop/pull/7");
        cases.add(id, []);
        assert_eq!(cases.find("https://api.github.com/repos/team/shop/pulls/7"), Some(id));
        assert_eq!(cases.find("https://github.com/team/shop/pull/7/files#r1"), Some(id));
        assert_eq!(cases.find("https://github.com/team/shop/pull/70"), None);
    }
}
