//! Finds follow-up fixes: signs that a PR had a real bug, which the answer key would not list.

use anyhow::Result;

use super::candidate::Candidate;
use super::history::{FileDiff, Step};
use super::ids;
use super::intent::Mention;
use super::tracking::{Effect, Tracked};
use crate::dataset::{Outcome, Rejection};
use crate::git::Repo;
use crate::source::message::Message;
use crate::syntax::Language;

/// Code that prsmith cannot parse. Reviewers read it all the same, so its bugs count.
const OTHER_CODE: &[&str] = &[
    "c", "cc", "cjs", "cpp", "cs", "go", "h", "hpp", "java", "js", "jsx", "kt", "mjs", "php", "rb",
    "scala", "sh", "sql", "svelte", "swift", "vue",
];

pub fn follow_up(pr: &Candidate<'_>) -> Result<Option<Rejection>> {
    follow_up_among(pr, |_| true)
}

/// The first that is in a step that `counts`.
pub fn follow_up_among(
    pr: &Candidate<'_>,
    counts: impl Fn(&Step) -> bool,
) -> Result<Option<Rejection>> {
    let repo = pr.repo;
    let mut trails = Vec::new();
    for file in pr.diff.files.iter().filter(|file| judge_of(&file.delta.path).is_some()) {
        let trail = |lines| Trail { path: &file.delta.path, lines, unread: Vec::new() };
        trails.extend(Tracked::added_by(repo, file)?.map(trail));
    }

    let mut doubt = None;
    for step in &pr.later[..pr.settling] {
        let mut fixes = Vec::new();
        for commit in step.inner(repo)?.iter().chain([step]).filter(|_| counts(step)) {
            let intent = commit.intent(repo)?;
            if intent.blames.iter().any(|named| pr.answers_to(named)) {
                let detail = format!("cited by {}", commit.describe(repo)?);
                return Ok(Some(Rejection::new(Outcome::FollowUpFix, detail)));
            }
            // A revert that does not say what it undoes is judged by its lines too.
            if intent.is_fix || intent.is_revert {
                fixes.push(commit);
            }
        }
        let Some(diff) = step.diff(repo)? else {
            doubt = doubt.or(fixes.first().map(|&fix| (fix, "the files")));
            continue;
        };
        for trail in &mut trails {
            let Some(file) = diff.change_to(trail.path) else { continue };
            match trail.first_to_touch(repo, file, &fixes)? {
                Some(_) if is_generated(repo, file)? => {}
                Some((fix, Effect::Touches(line))) => {
                    let detail =
                        format!("{}:{line} changed by {}", trail.path, fix.describe(repo)?);
                    return Ok(Some(Rejection::new(Outcome::FollowUpFix, detail)));
                }
                Some((fix, _)) => doubt = doubt.or(Some((fix, trail.path))),
                None => {}
            }
            trail.unread.push(file);
            trail.path = &file.delta.path;
        }
    }
    let Some((fix, path)) = doubt else { return Ok(None) };
    let detail = format!("the clone lacks {path} at the later fix {}", fix.describe(repo)?);
    Ok(Some(Rejection::new(Outcome::MissingObjects, detail)))
}

/// Whether one of the `later` commits claims to undo this one.
pub fn is_undone(repo: &Repo, step: &Step, later: &[Step]) -> Result<bool> {
    let message = repo.commit(step.id)?.map(|commit| commit.message).unwrap_or_default();
    let (id, own) = (step.id.to_string(), Message::parse(&message).number);
    let title = &step.intent(repo)?.title;
    let is_named = |mention: &Mention| match mention {
        Mention::Pr { number, .. } | Mention::Number { number, .. } => own == Some(*number),
        Mention::Commit(prefix) => id.starts_with(&**prefix),
        Mention::Change(id) => ids::own(&message).any(|own| own == *id),
        Mention::Title { text, is_cut_off: true } => title.starts_with(&**text),
        Mention::Title { text, .. } => title == text,
    };
    for step in later {
        if step.intent(repo)?.undoes.iter().any(is_named) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The language whose habits apply to a file of runtime code; `None` for any other file.
fn judge_of(path: &str) -> Option<&'static Language> {
    // Test, vendored and generated files look alike in every language, so a known one can judge.
    match path.rsplit_once('.') {
        Some((stem, extension)) if OTHER_CODE.contains(&extension) => {
            Language::of_runtime_path(&format!("{stem}.ts"))
        }
        _ => Language::of_runtime_path(path),
    }
}

/// A generated or minified file changes with every fix to its inputs, whoever was at fault.
fn is_generated(repo: &Repo, file: &FileDiff) -> Result<bool> {
    let text = file.delta.old_content().map(|blob| repo.text(blob)).transpose()?.flatten();
    let both = judge_of(file.delta.old_path()).zip(text);
    Ok(both.is_some_and(|(language, text)| !language.is_hand_written(&text)))
}

/// The lines that the PR added to one file, on their way through the history.
struct Trail<'a> {
    path: &'a str,
    lines: Tracked,
    /// Changes to the file that need no diff unless a fix comes after them.
    unread: Vec<&'a FileDiff>,
}

impl Trail<'_> {
    /// The first of a step's fixes that touches the lines, or may. `file` is the whole step's change.
    fn first_to_touch<'s>(
        &mut self,
        repo: &Repo,
        file: &FileDiff,
        fixes: &[&'s Step],
    ) -> Result<Option<(&'s Step, Effect)>> {
        if fixes.is_empty() {
            return Ok(None);
        }
        for earlier in self.unread.drain(..) {
            self.lines.pass(repo, earlier)?;
        }
        if matches!(self.lines.effect_of(repo, file)?, Effect::Untouched) {
            return Ok(None);
        }
        let mut unknown = None;
        for &fix in fixes {
            let own = fix.diff(repo)?.and_then(|diff| diff.change_to(self.path));
            match own.map(|own| self.lines.effect_of(repo, own)).transpose()? {
                Some(touch @ Effect::Touches(_)) => return Ok(Some((fix, touch))),
                Some(Effect::Unknown) => unknown = Some((fix, Effect::Unknown)),
                _ => {}
            }
        }
        Ok(unknown)
    }
}
