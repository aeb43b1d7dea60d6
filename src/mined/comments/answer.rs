//! What a PR's author did about a comment.

use anyhow::Result;

use crate::analysis::{ChangedSource, load_source};
use crate::dataset::{CommentOutcome, FixedBy};
use crate::edit::{LineSpan, Text, whole_file_patch};
use crate::git::{Commit, Hunk, LineDiff, ObjectId, Repo};
use crate::mined::beside::is_test;
use crate::mined::repair::{Repair, has_word};
use crate::syntax::SourceFile;

pub struct Answer {
    /// Never empty.
    pub repairs: Vec<Repair>,
    /// Applies to the reviewed commit.
    pub patch: String,
    /// `None` where a forced push left only the outcome.
    pub commit: Option<FixedBy>,
}

/// A later version of the reviewed file, in which the lines commented on have changed.
struct Revision {
    file: SourceFile,
    /// The hunks at those lines.
    touching: Vec<Hunk>,
    elsewhere: Vec<Hunk>,
}

impl Answer {
    /// `time` is when the comment on `lines` was written.
    pub fn find(
        repo: &Repo,
        source: &ChangedSource,
        [reviewed, head]: [ObjectId; 2],
        lines: LineSpan,
        time: i64,
    ) -> Result<Result<Self, CommentOutcome>> {
        let old = &source.file;
        let revised = |commit| Revision::at(repo, old, [reviewed, commit], lines);
        // A change that did not last until the merge was no repair.
        let Some(mut revision) = revised(head)? else { return Ok(Err(CommentOutcome::NotActedOn)) };
        let (mut by, mut is_own_commit) = (repo.commit(head)?, false);
        for commit in successors(repo, reviewed, head)? {
            if let Some(first) = revised(commit.id)? {
                (revision, by, is_own_commit) = (first, Some(commit), true);
                break;
            }
        }
        // A merge brings in other people's work, and an earlier commit cannot be a response.
        let is_response =
            |it: &Commit| it.time >= time && (!is_own_commit || it.parents.len() == 1);
        let Some(by) = by.filter(is_response) else { return Ok(Err(CommentOutcome::NotActedOn)) };

        let repairs = Repair::all(old, &revision.file, &revision.touching);
        let is_of_pr = |all: &Vec<Repair>| all.iter().all(|it| source.added.overlaps(it.lines));
        let Some((repairs, mended)) = repairs.filter(is_of_pr).zip(revision.mended(old)) else {
            return Ok(Err(CommentOutcome::NoRepair));
        };
        let patch = whole_file_patch(old.path(), Some(old.source()), &mended);
        let commit = is_own_commit.then(|| fixed_by(repo, &by)).transpose()?;
        Ok(Ok(Self { repairs, patch, commit }))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.repairs.iter().any(|own| other.repairs.iter().any(|it| it.lines.overlaps(own.lines)))
    }
}

/// The commits from just after `reviewed` to `head`. None, if a forced push lies between them.
fn successors(repo: &Repo, reviewed: ObjectId, head: ObjectId) -> Result<Vec<Commit>> {
    let most = repo.commits_between(reviewed, head)?.len();
    let mut chain = Vec::new();
    for commit in repo.first_parents(head).take(most) {
        let commit = commit?;
        let is_first = commit.parents.first() == Some(&reviewed);
        chain.push(commit);
        if is_first {
            chain.reverse();
            return Ok(chain);
        }
    }
    Ok(Vec::new())
}

fn fixed_by(repo: &Repo, commit: &Commit) -> Result<FixedBy> {
    let deltas = repo.deltas(commit.parents[0], commit.id)?.unwrap_or_default();
    let tests = deltas.iter().filter(|delta| delta.new.is_some() && is_test(&delta.path));
    let test_files = tests.map(|delta| delta.path.to_string()).collect();
    Ok(FixedBy { commit: commit.id.to_string(), test_files })
}

impl Revision {
    fn at(
        repo: &Repo,
        old: &SourceFile,
        [reviewed, commit]: [ObjectId; 2],
        lines: LineSpan,
    ) -> Result<Option<Self>> {
        let deltas = repo.deltas(reviewed, commit)?.unwrap_or_default();
        let delta = deltas.iter().find(|delta| delta.old_path() == old.path());
        let Some(blob) = delta.and_then(|delta| delta.new_content()) else { return Ok(None) };
        let Some(file) = load_source(repo, old.path(), blob)? else { return Ok(None) };
        let diff = LineDiff::between(old.source().as_bytes(), file.source().as_bytes())?;
        let (touching, elsewhere): (Vec<_>, _) =
            diff.hunks.into_iter().partition(|hunk| match hunk.old.is_empty() {
                true => (lines.start..=lines.end + 1).contains(&hunk.old.start),
                false => lines.overlaps(LineSpan::new(hunk.old.start, hunk.old.end - 1)),
            });
        Ok((!touching.is_empty()).then_some(Self { file, touching, elsewhere }))
    }

    /// The old text with the hunks at the comment, and those that bring a name which they need,
    /// such as an import. `None` if they do not parse without the rest.
    fn mended(&self, old: &SourceFile) -> Option<String> {
        let added = |hunk: &Hunk| slice(self.file.text(), hunk.new.start, hunk.new.end);
        let words = self.touching.iter().map(added);
        let words = words.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let fresh: Vec<_> = words.filter(|word| !has_word(old.source(), word)).collect();
        // Only what stands outside any function can be what another function needs.
        let supplies = |hunk: &&Hunk| {
            let mut outer = added(hunk).lines().filter(|line| !line.starts_with([' ', '\t']));
            outer.any(|line| fresh.iter().any(|word| has_word(line, word)))
        };
        let mut hunks: Vec<_> =
            self.elsewhere.iter().filter(supplies).chain(&self.touching).collect();
        hunks.sort_by_key(|hunk| hunk.old.start);
        let (mut text, mut next) = (String::new(), 1);
        for hunk in hunks {
            text.extend([slice(old.text(), next, hunk.old.start), added(hunk)]);
            next = hunk.old.end;
        }
        text += slice(old.text(), next, old.text().line_count() + 1);
        let parsed = SourceFile::parse(old.language(), old.path(), text.clone())?;
        (parsed.error_count() <= old.error_count()).then_some(text)
    }
}

/// The lines from `start` up to `end`, with their line ends.
fn slice(text: &Text, start: u32, end: u32) -> &str {
    &text.as_str()[text.bytes_of(LineSpan::new(start, end - 1))]
}
