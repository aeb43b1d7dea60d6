//! The later commits that changed the lines of a finding, or lines beside them.

use anyhow::Result;

use crate::dataset::{LaterChange, Location};
use crate::edit::{LineSpan, Text};
use crate::git::{Hunk, ObjectId, Repo};
use crate::mined::{Beside, FileFix, Later, days_after};
use crate::select::{Diff, FileDiff, History, Step};
use crate::source::MergedPr;
use crate::source::message::Message;

/// A guard or a cleanup often goes in a few lines from the code that needed it.
const NEAR_LINES: u32 = 6;
/// Lines that later changes have spread wider than this are no longer the finding's.
const WIDEST_LINES: u32 = 60;
/// The commits of a branch this short share their tests, their note and their purpose.
const SHORT_BRANCH: usize = 5;
const SMALL_LINES: usize = 80;
const SHOWN_CONTEXT: u32 = 3;

/// One commit's change at a finding's lines.
pub struct Touch<'a> {
    pub commit: &'a Step,
    /// The first-parent commit that brought it, and that one's place among those after the PR.
    pub landing: (&'a Step, usize),
    pub file: &'a FileDiff,
    pub days: u32,
    pub title: String,
    pub body: String,
    pub beside: Beside,
    /// The lines that it deleted and added there.
    pub removed: String,
    pub added: String,
    /// The finding's lines as the commit found them.
    pub found: String,
    /// Whether it changed those very lines, or inserted next to them.
    pub is_on_lines: bool,
    /// Lines deleted plus lines added in all files that ship.
    pub size: usize,
    diff: String,
}

impl Touch<'_> {
    /// Whether its whole change can stand for the repair of one fault.
    pub fn is_small(&self) -> bool {
        self.size <= SMALL_LINES
    }

    pub fn shown(&self) -> LaterChange {
        let (commit, title) = (self.commit.id.to_string(), self.title.clone());
        LaterChange { commit, title, days_later: self.days, diff: self.diff.clone() }
    }

    /// Its whole change to the file that the PR has at `path`.
    pub fn file_fix<'p>(&self, path: &'p str) -> Option<FileFix<'p>> {
        let delta = &self.file.delta;
        Some(FileFix { path, before: delta.old_content(), after: delta.new_content()? })
    }
}

/// A PR's place in a history.
pub struct Aftermath<'a> {
    repo: &'a Repo,
    pr: &'a MergedPr,
    own: &'a Diff,
    later: Later<'a>,
}

impl<'a> Aftermath<'a> {
    /// `own` is the PR's change.
    pub fn new(
        repo: &'a Repo,
        history: &'a History,
        pr: &'a MergedPr,
        own: &'a Diff,
    ) -> Result<Self> {
        Ok(Self { repo, pr, own, later: Later::new(repo, history, pr, None)? })
    }

    /// Oldest first. `at` are lines of the merged PR.
    pub fn touches(&self, at: &Location) -> Result<Vec<Touch<'a>>> {
        let mut touches = Vec::new();
        let file = self.own.files.iter().find(|file| *file.delta.path == at.file_path);
        let Some((file, blob)) = file.and_then(|it| Some((it, it.delta.new_content()?))) else {
            return Ok(touches);
        };
        let mut followed = Followed { blob, lines: at.lines() };
        for change in self.later.changes_to(&file.delta.path) {
            let change = change?;
            let Some(diff) = change.file.lines(self.repo)? else { continue };
            let Some(before) = followed.at(self.repo, change.file.delta.old_content())? else {
                continue;
            };
            if diff.hunks.iter().any(|hunk| is_within(hunk, before.lines, NEAR_LINES)) {
                let landing = (change.step, change.position);
                for (commit, file) in self.commits_in(change.step, change.file)? {
                    touches.extend(self.touch(commit, landing, file, before)?);
                }
            }
            let after = change.file.delta.new_content().zip(moved(before.lines, &diff.hunks));
            let Some((blob, lines)) = after else { break };
            followed = Followed { blob, lines };
        }
        Ok(touches)
    }

    /// Whether the commit builds on the PR, and no later one says that it reverts it.
    pub fn lasts(&self, touch: &Touch<'_>) -> Result<bool> {
        let (step, position) = touch.landing;
        Ok(self.repo.reaches(touch.commit.id, self.pr.merged)?
            && !self.later.is_undone(step, position)?
            && !self.later.is_undone(touch.commit, position)?)
    }

    /// The commits of a merged branch that change the file, or else the commit itself.
    fn commits_in(
        &self,
        step: &'a Step,
        file: &'a FileDiff,
    ) -> Result<Vec<(&'a Step, &'a FileDiff)>> {
        let mut commits = Vec::new();
        for commit in step.inner(self.repo)? {
            let own = commit.diff(self.repo)?.and_then(|it| it.change_to(file.delta.old_path()));
            commits.extend(own.map(|own| (commit, own)));
        }
        Ok(if commits.is_empty() { vec![(step, file)] } else { commits })
    }

    fn touch(
        &self,
        commit: &'a Step,
        landing: (&'a Step, usize),
        file: &'a FileDiff,
        followed: Followed,
    ) -> Result<Option<Touch<'a>>> {
        let repo = self.repo;
        let text = |blob: Option<ObjectId>| -> Result<_> {
            Ok(blob.map(|blob| repo.text(blob)).transpose()?.flatten().map(Text::new))
        };
        let followed = followed.at(repo, file.delta.old_content())?;
        let Some((Followed { lines, .. }, diff)) = followed.zip(file.lines(repo)?) else {
            return Ok(None);
        };
        let hunks = Vec::from_iter(diff.hunks.iter().filter(|it| is_within(it, lines, NEAR_LINES)));
        let texts = text(file.delta.old_content())?.zip(text(file.delta.new_content())?);
        let Some((old, new)) = texts.filter(|_| !hunks.is_empty()) else { return Ok(None) };

        let whole = if landing.0.inner(repo)?.len() <= SHORT_BRANCH { landing.0 } else { commit };
        let message = |step: &Step| -> Result<_> {
            Ok(Message::parse(&repo.commit(step.id)?.map(|it| it.message).unwrap_or_default()))
        };
        let Message { title, mut body, .. } = message(commit)?;
        if whole.id != commit.id {
            body = format!("{}\n\n{body}", message(whole)?.title);
        }
        let beside = whole.diff(repo)?.map(|diff| Beside::read(repo, diff)).transpose()?;
        let mut size = 0;
        for file in commit.diff(repo)?.iter().flat_map(|diff| &diff.files) {
            if crate::mined::ships(&file.delta.path) {
                size += file.lines(repo)?.map_or(0, |lines| lines.size());
            }
        }
        Ok(Some(Touch {
            commit,
            landing,
            file,
            days: days_after(self.pr, landing.0),
            title,
            body,
            beside: beside.unwrap_or_default(),
            removed: hunks.iter().map(|it| marked("", &old, it.old.clone())).collect(),
            added: hunks.iter().map(|it| marked("", &new, it.new.clone())).collect(),
            found: old.snippet(lines),
            is_on_lines: hunks.iter().any(|hunk| is_within(hunk, lines, 0)),
            size,
            diff: unified(&file.delta.path, &hunks, &old, &new),
        }))
    }
}

/// Lines of one version of a file. Unlike blame, they pass to whatever replaces them.
#[derive(Clone, Copy)]
struct Followed {
    blob: ObjectId,
    lines: LineSpan,
}

impl Followed {
    /// The same lines in another version, if it has them and the clone has it.
    fn at(self, repo: &Repo, blob: Option<ObjectId>) -> Result<Option<Self>> {
        let gap = repo.line_diff(Some(self.blob), blob)?;
        let lines = gap.and_then(|gap| moved(self.lines, &gap.hunks));
        Ok(blob.zip(lines).map(|(blob, lines)| Self { blob, lines }))
    }
}

fn moved(lines: LineSpan, hunks: &[Hunk]) -> Option<LineSpan> {
    let image = |line: u32| match hunks.iter().rfind(|hunk| hunk.old.start <= line) {
        None => line..line + 1,
        Some(hunk) if line < hunk.old.end => hunk.new.clone(),
        Some(hunk) => line - hunk.old.end + hunk.new.end..line - hunk.old.end + hunk.new.end + 1,
    };
    let (start, end) = (image(lines.start).start, image(lines.end).end);
    (start < end && end - start <= WIDEST_LINES).then(|| LineSpan::new(start, end - 1))
}

fn is_within(hunk: &Hunk, lines: LineSpan, distance: u32) -> bool {
    let Hunk { old, .. } = hunk;
    let touched = match old.is_empty() {
        true => LineSpan::new(old.start.saturating_sub(1), old.start),
        false => LineSpan::new(old.start, old.end - 1),
    };
    touched.overlaps(lines.widened(distance))
}

fn marked(mark: &str, text: &Text, lines: std::ops::Range<u32>) -> String {
    lines.flat_map(|line| [mark, text.line(line), "\n"]).collect()
}

/// Neighbouring hunks as one hunk of a unified diff.
fn unified(path: &str, hunks: &[&Hunk], old: &Text, new: &Text) -> String {
    let Some(first) = hunks.first() else { return String::new() };
    let above = SHOWN_CONTEXT.min(first.old.start - 1);
    let (old_start, new_start) = (first.old.start - above, first.new.start.saturating_sub(above));
    let (mut body, mut next, mut new_end) = (String::new(), old_start, new_start);
    for hunk in hunks {
        body += &marked(" ", old, next..hunk.old.start);
        body += &(marked("-", old, hunk.old.clone()) + &marked("+", new, hunk.new.clone()));
        (next, new_end) = (hunk.old.end, hunk.new.end);
    }
    let below = SHOWN_CONTEXT.min((old.line_count() + 1).saturating_sub(next));
    let (old_count, new_count) = (next + below - old_start, new_end + below - new_start);
    format!(
        "--- a/{path}\n+++ b/{path}\n@@ -{old_start},{old_count} +{new_start},{new_count} @@\n{body}{}",
        marked(" ", old, next..next + below)
    )
}
