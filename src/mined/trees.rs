//! Carries lines and repairs between a PR as it was merged and the same PR with issues planted.

use anyhow::Result;

use crate::dataset::{Case, Issue, Location, MAX_SPAN};
use crate::edit::{LineMap, LineSpan, Region, Text, whole_file_patch};
use crate::git::write::Reviewed;
use crate::git::{ObjectId, Repo};

pub struct Trees {
    merged: Reviewed,
    reviewed: Reviewed,
}

/// The files that a repair changes in the PR as merged, each with its text afterwards.
pub type Remedy = Vec<(String, String)>;

/// A later commit's change to one file.
pub struct FileFix<'a> {
    /// The file's name in the PR.
    pub path: &'a str,
    pub before: Option<ObjectId>,
    pub after: ObjectId,
}

impl FileFix<'_> {
    /// The change as the commit made it.
    pub fn diff(&self, repo: &Repo) -> Result<String> {
        let before = self.before.map(|blob| repo.text(blob)).transpose()?.flatten();
        let after = repo.text(self.after)?.unwrap_or_default();
        Ok(whole_file_patch(self.path, before.as_deref(), &after))
    }
}

impl Trees {
    pub fn of(repo: &Repo, case: &Case) -> Result<Self> {
        Ok(Self {
            merged: case.with_issues(repo, &[], "")?,
            reviewed: case.with_issues(repo, &case.issues, "")?,
        })
    }

    pub fn merged(&self) -> &Reviewed {
        &self.merged
    }

    /// `None` for a file that is absent or is not UTF-8.
    pub fn merged_text(&self, path: &str) -> Result<Option<String>> {
        text(&self.merged, path)
    }

    /// Where lines of the merged PR stand for a reviewer. `None` if a planted edit changed any.
    pub fn as_reviewed(&self, at: &Location) -> Result<Option<Location>> {
        carry(at, &self.merged, &self.reviewed)
    }

    /// The inverse of [`Self::as_reviewed`].
    pub fn as_merged(&self, at: &Location) -> Result<Option<Location>> {
        carry(at, &self.reviewed, &self.merged)
    }

    /// Puts the issue at these lines of the reviewed tree, or at as many as an issue may span.
    pub fn locate(&self, issue: &mut Issue, at: &Location) -> Result<()> {
        let text = Text::new(text(&self.reviewed, &at.file_path)?.unwrap_or_default());
        let end = at.end_line.min(at.start_line.saturating_add(MAX_SPAN - 1));
        issue.file_path.clone_from(&at.file_path);
        (issue.start_line, issue.end_line) = (Some(at.start_line), Some(end));
        issue.problematic_code_snippet = Some(text.snippet(LineSpan::new(at.start_line, end)));
        Ok(())
    }

    /// A later commit's changes, made to the PR. `None` if those in between are in their way.
    pub fn backport(&self, repo: &Repo, files: &[FileFix<'_>]) -> Result<Option<Remedy>> {
        let mut remedy = Remedy::new();
        for file in files {
            let before = file.before.map(|blob| repo.text(blob)).transpose()?.flatten();
            let mended = match (before, self.merged_text(file.path)?, repo.text(file.after)?) {
                (None, None, added) => added,
                (Some(before), Some(own), Some(after)) => diffy::merge(&before, &own, &after).ok(),
                _ => None,
            };
            let Some(mended) = mended else { return Ok(None) };
            remedy.push((file.path.to_owned(), mended));
        }
        Ok(Some(remedy))
    }

    /// The remedy as a patch on the merged PR.
    pub fn merged_patch(&self, remedy: &Remedy) -> Result<String> {
        let patch = |(path, mended): &(String, String)| {
            Ok(whole_file_patch(path, self.merged_text(path)?.as_deref(), mended))
        };
        remedy.iter().map(patch).collect()
    }

    /// The remedy as a patch on the reviewed tree. `None` if a planted edit is in its way.
    pub fn patch(&self, remedy: &Remedy) -> Result<Option<String>> {
        let mut patch = String::new();
        for (path, mended) in remedy {
            let (merged, reviewed) = (self.merged_text(path)?, text(&self.reviewed, path)?);
            let mended = match (&merged, &reviewed) {
                _ if merged == reviewed => Some(mended.clone()),
                (Some(merged), Some(reviewed)) => diffy::merge(merged, reviewed, mended).ok(),
                _ => None,
            };
            match mended {
                None => return Ok(None),
                Some(mended) if reviewed.as_ref() == Some(&mended) => {}
                Some(mended) => patch += &whole_file_patch(path, reviewed.as_deref(), &mended),
            }
        }
        Ok((!patch.is_empty()).then_some(patch))
    }
}

fn text(tree: &Reviewed, path: &str) -> Result<Option<String>> {
    Ok(tree.file(path)?.and_then(|bytes| String::from_utf8(bytes).ok()))
}

fn carry(at: &Location, from: &Reviewed, to: &Reviewed) -> Result<Option<Location>> {
    let path = &at.file_path;
    let Some((from, to)) = text(from, path)?.zip(text(to, path)?) else { return Ok(None) };
    let regions = if from == to { Vec::new() } else { Region::between(&from, &to) };
    let (from, to) = (Text::new(from), Text::new(to));
    if at.start_line == 0 || at.end_line > from.line_count() {
        return Ok(None);
    }
    let moved = LineMap::new(&regions).forward(at.lines());
    let same = moved.filter(|&lines| to.snippet(lines) == from.snippet(at.lines()));
    Ok(same.map(|lines| Location::new(path, lines)))
}
