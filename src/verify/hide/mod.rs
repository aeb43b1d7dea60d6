//! Takes tests out of a PR, as if its author had never written them.
//!
//! Which test a runner's name means is a guess, which the caller checks by running what is left.

mod find;
mod orphans;
mod remove;
mod style;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use anyhow::Result;

use crate::analysis::Change;
use crate::edit::{Edit, LineSpan, Region, Splice, Text};
use crate::git::Repo;
use crate::syntax::{Language, Node, Role, SourceFile};
use find::Test;
use remove::removal;
pub use style::{is_statement, statement};

/// The files in which a PR has changed tests, or what tests need.
pub struct PrTests {
    files: Vec<TestFile>,
    /// The path and text of each other file that it changed, and whether it added it.
    data: Vec<(String, String, bool)>,
}

struct TestFile {
    merged: SourceFile,
    before: Option<SourceFile>,
}

/// A test, or one of its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    file: usize,
    test: usize,
    /// Where the row starts.
    row: Option<usize>,
}

impl Target {
    pub fn whole(self) -> Self {
        Self { row: None, ..self }
    }
}

impl PrTests {
    pub fn load(repo: &Repo, change: &Change) -> Result<Self> {
        let (mut files, mut data) = (Vec::new(), Vec::new());
        for changed in change.files.iter().filter(|file| file.added.count() > 0) {
            let text = |blob: Option<_>| blob.map_or(Ok(None), |blob| repo.text(blob));
            let (path, Some(merged)) = (&changed.path, text(changed.new_blob)?) else { continue };
            match Language::of_path(path) {
                Some(_) => files.extend(TestFile::new(path, text(changed.old_blob)?, merged)),
                None => data.push((path.clone(), merged, changed.old_blob.is_none())),
            }
        }
        Ok(Self { files, data })
    }

    /// The files that hold a test or a row that the PR added or changed.
    pub fn paths(&self) -> Vec<String> {
        let has_own = |file: &&TestFile| {
            let (all, old) = (find::tests(&file.merged), file.old_tests());
            all.iter().any(|test| !is_among(test, &old))
                || all.iter().any(|test| !file.new_rows(test, &all).is_empty())
        };
        self.files.iter().filter(has_own).map(|file| file.merged.path().to_owned()).collect()
    }

    /// What the PR added or changed that failed under this name. `None` for an older test.
    pub fn target(&self, name: &str, message: &str) -> Option<Target> {
        let all: Vec<_> = self.files.iter().map(|file| find::tests(&file.merged)).collect();
        let numbered = all.iter().enumerate().flat_map(|(file, tests)| {
            tests.iter().enumerate().map(move |(number, test)| (file, number, test))
        });
        let fits = numbered.filter_map(|(file, number, test)| {
            let own = &self.files[file];
            let likeness = test.likeness(name)?;
            let rows = find::rows(test, &all[file]);
            let row = find::row_of(&rows, name, message).filter(|row| own.is_new(*row));
            let is_changed = !is_among(test, &own.old_tests());
            let is_own = row.is_some() || is_changed || !own.new_rows(test, &all[file]).is_empty();
            let target = Target { file, test: number, row: row.map(|row| row.range().start) };
            Some(((likeness, row.is_some(), is_own), is_own.then_some(target)))
        });
        fits.max_by_key(|(rank, _)| *rank)?.1
    }

    pub fn path(&self, target: Target) -> &str {
        self.files[target.file].merged.path()
    }

    /// The test's source, and its row's.
    pub fn code(&self, target: Target) -> (String, Option<String>) {
        let all = find::tests(&self.files[target.file].merged);
        let test = &all[target.test];
        let row =
            find::rows(test, &all).into_iter().find(|it| Some(it.range().start) == target.row);
        let indent = test.node.file().text().indent(test.node.lines().start);
        let lines = test.text().lines().map(|line| line.strip_prefix(indent).unwrap_or(line));
        (lines.collect::<Vec<_>>().join("\n"), row.map(|row| row.text().to_owned()))
    }

    /// The edits that leave these out. `None` if that would show.
    pub fn without(&self, targets: &BTreeSet<Target>) -> Option<Vec<Edit>> {
        let mut now = Vec::new();
        for (number, file) in self.files.iter().enumerate() {
            now.push(file.without(targets.iter().filter(|it| it.file == number))?);
        }
        while let Some((number, splice)) = self.next_orphan(&now) {
            let file = now[number].as_ref()?;
            now[number] = Some(file.edited(&[splice?])?);
        }
        let mut edits = Vec::new();
        for (file, now) in self.files.iter().zip(&now) {
            let path = file.merged.path();
            match now {
                Some(now) if now.source() == file.merged.source() => {}
                Some(now) if file.before.is_some() || has_code(now) => {
                    edits.push(file.edit_to(now)?)
                }
                _ => edits.push(Edit::Withhold { path: path.to_owned() }),
            }
        }
        edits.extend(self.orphaned_data(targets, &now)?);
        Some(edits)
    }
}

impl TestFile {
    /// `None` for runtime code without tests.
    fn new(path: &str, before: Option<String>, merged: String) -> Option<Self> {
        let language =
            Language::of_path(path).filter(|_| Language::exceeded_limit(&merged).is_none())?;
        let merged = SourceFile::parse(language, path, merged)?;
        let has_inner_tests =
            merged.root().find(Role::Inert).next().is_some() && !find::tests(&merged).is_empty();
        let before = match before {
            Some(text) => Some(SourceFile::parse(language, path, text)?),
            None => None,
        };
        (Language::of_runtime_path(path).is_none() || has_inner_tests)
            .then_some(Self { merged, before })
    }

    fn old_tests(&self) -> Vec<Test<'_>> {
        self.before.as_ref().map(find::tests).unwrap_or_default()
    }

    fn is_new(&self, row: Node<'_>) -> bool {
        let count =
            |file: &SourceFile| squeezed(file.source()).matches(&squeezed(row.text())).count();
        self.before.as_ref().is_none_or(|before| count(before) < count(&self.merged))
    }

    fn new_rows<'a>(&self, test: &Test<'a>, all: &[Test<'a>]) -> Vec<Node<'a>> {
        find::rows(test, all).into_iter().filter(|row| self.is_new(*row)).collect()
    }

    /// The file without the targets; inside, `None` if the PR added it for them alone.
    fn without<'t>(&self, targets: impl Iterator<Item = &'t Target>) -> Option<Option<SourceFile>> {
        let (all, old) = (find::tests(&self.merged), self.old_tests());
        let targets: Vec<_> = targets.collect();
        let (mut gone, mut steps) = (Vec::new(), Vec::new());
        for number in BTreeSet::from_iter(targets.iter().map(|it| it.test)) {
            let (test, rows) = (&all[number], find::rows(&all[number], &all));
            let own = targets.iter().filter(|it| it.test == number);
            let named =
                own.map(|it| rows.iter().copied().find(|row| Some(row.range().start) == it.row));
            // A test may have several tables, and none may be left empty.
            let leaves_rows = |named: &Vec<Node<'_>>| {
                let left = || rows.iter().filter(|row| !named.contains(row));
                named.iter().all(|gone| left().any(|row| row.parent() == gone.parent()))
            };
            let named = named.collect::<Option<Vec<_>>>().filter(leaves_rows);
            let (earlier, new_rows) =
                (old.iter().find(|it| it.titles == test.titles), self.new_rows(test, &all));
            match (named, earlier) {
                (Some(rows), _) => steps.extend(rows.into_iter().map(|row| (row, None))),
                (None, Some(earlier)) => {
                    let outside = new_rows
                        .into_iter()
                        .filter(|row| !test.bytes().contains(&row.range().start));
                    steps.extend(outside.map(|row| (row, None)));
                    steps.push((test.node, Some(Splice::new(test.bytes(), earlier.text()))));
                }
                (None, None) => gone.push(test.node),
            }
        }
        let is_emptied = |outer: &Node<'_>| {
            all.iter().all(|test| !outer.contains(test.node) || gone.contains(&test.node))
        };
        let is_runtime = Language::of_runtime_path(self.merged.path()).is_some();
        if !gone.is_empty()
            && is_emptied(&self.merged.root())
            && self.before.is_none()
            && !is_runtime
        {
            return Some(None);
        }
        for test in &gone {
            let around = test.and_ancestors().filter(|it| is_statement(*it)).take_while(is_emptied);
            steps.push((around.last()?, None));
        }
        // From the bottom up, so that what is still to go stays where it was.
        steps.sort_by_key(|(node, _)| (node.range().start, std::cmp::Reverse(node.range().end)));
        steps.dedup_by(|(inner, _), (outer, _)| outer.contains(*inner));
        let mut file = SourceFile::parse(
            self.merged.language(),
            self.merged.path(),
            self.merged.source().to_owned(),
        )?;
        for (node, splice) in steps.into_iter().rev() {
            let is_same = |it: &Node<'_>| it.range() == node.range() && it.kind() == node.kind();
            let splice = splice.or_else(|| file.root().descendants().find(is_same).map(removal))?;
            file = file.edited(&[splice])?;
        }
        Some(Some(file))
    }

    /// `None` if the file is broken now, or its diff would remove more than the PR's did.
    fn edit_to(&self, now: &SourceFile) -> Option<Edit> {
        let removed = |file: &SourceFile| -> usize {
            let before = self.before.as_ref().map_or("", SourceFile::source);
            Region::between(before, file.source()).iter().map(|it| it.old.len()).sum()
        };
        if now.error_count() > self.merged.error_count() || removed(now) > removed(&self.merged) {
            return None;
        }
        let text: &Text = self.merged.text();
        let splice = |region: Region| {
            Splice::new(
                text.bytes_of(LineSpan::new(region.old.start + 1, region.old.end)),
                region.new.concat(),
            )
        };
        let splices = Region::between(text.as_str(), now.source()).into_iter().map(splice);
        Some(Edit::rewrite(self.merged.path(), splices.collect()))
    }
}

/// Whether the test stood before the PR as it does now, apart from its layout.
fn is_among(test: &Test<'_>, old: &[Test<'_>]) -> bool {
    old.iter()
        .any(|it| it.titles[0] == test.titles[0] && squeezed(it.text()) == squeezed(test.text()))
}

fn squeezed(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c == ',', "")
}

fn has_code(file: &SourceFile) -> bool {
    file.root().children().any(|it| !it.is(Role::Import))
}
