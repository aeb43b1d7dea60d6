//! The funnel: which merged PRs make trustworthy cases, and why each other one does not.

mod candidate;
mod fixes;
#[cfg(test)]
mod fuzz;
mod history;
mod ids;
mod intent;
mod provenance;
mod reverts;
mod since;
mod tracking;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::candidate::Candidate;
pub use self::fixes::is_undone;
pub use self::history::{Diff, FileDiff, History, PathMask, Step};
pub use self::intent::{Intent, Mention};
pub use self::provenance::is_bot;
pub use self::tracking::{Effect, Tracked, carry};
use crate::analysis::Change;
use crate::dataset::{FunnelLine, Outcome, Rejection};
use crate::git::{ChangedFile, Repo};
use crate::source::{MergedPr, Source};
use crate::support::wording::counted;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    pub min_files: usize,
    /// Lines added plus lines deleted.
    pub min_lines: usize,
    pub max_lines: usize,
    /// Added lines of runtime code in a supported language.
    pub min_source_lines: usize,
    /// The window for follow-up fixes.
    pub settle_days: u32,
    /// Present in a historical run, which wants the PRs that were fixed within so many days.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixed_within_days: Option<u32>,
    /// A historical run also wants the PRs whose defects are only candidates.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub candidates: bool,
    /// The run wants the PRs in which a reviewer found a fault.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub review_comments: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            min_files: 3,
            min_lines: 50,
            max_lines: 15_000,
            min_source_lines: 10,
            settle_days: 14,
            fixed_within_days: None,
            candidates: false,
            review_comments: false,
        }
    }
}

pub const SECONDS_A_DAY: i64 = 86_400;

/// Judges each PR against the history alone, so no outcome depends on which others are screened.
pub struct Funnel<'a> {
    repo: &'a Repo,
    history: History,
    settings: Settings,
}

/// A value, or the reason to leave the PR out.
type Verdict<T> = Result<T, Rejection>;

impl<'a> Funnel<'a> {
    pub fn new(source: &'a Source, settings: &Settings) -> Result<Self> {
        let history = History::read(&source.repo, source.tip)?;
        Ok(Self { repo: &source.repo, history, settings: settings.clone() })
    }

    /// The PR's change, or the first reason up to `no-source` to leave it out.
    pub fn screen(&self, pr: &MergedPr) -> Result<Verdict<Change>> {
        let days = self.settings.settle_days;
        let settle_seconds = i64::from(days) * SECONDS_A_DAY;
        if days > 0 && self.history.tip_time().saturating_sub(pr.merged_time) < settle_seconds {
            let detail =
                format!("merged less than {} before the tip", counted(days as usize, "day"));
            return reject(Outcome::TooRecent, detail);
        }
        self.admit(pr, objection)
    }

    /// As [`Self::screen`], for a PR that is wanted for its bugs. What became of it is no objection,
    /// and neither is being a roll-up, which may be the only PR that brought them to this branch.
    pub fn screen_flawed(&self, pr: &MergedPr) -> Result<Verdict<Change>> {
        self.admit(pr, stranger)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    fn admit(
        &self,
        pr: &MergedPr,
        objection: fn(&Candidate<'_>) -> Result<Option<Rejection>>,
    ) -> Result<Verdict<Change>> {
        let settle_seconds = i64::from(self.settings.settle_days) * SECONDS_A_DAY;
        let short = format!("{:.12}", pr.merged.to_string());
        let Some(base) = pr.base else {
            return reject(Outcome::MissingObjects, format!("the clone lacks the base of {short}"));
        };
        // Only a PR that is not one first-parent commit needs a diff of its own.
        let own;
        let diff = match self.history.step(pr.merged).filter(|step| step.base == pr.base) {
            Some(step) => step.diff(self.repo)?,
            None => {
                own = Diff::read(self.repo, base, pr.merged)?;
                own.as_ref()
            }
        };
        let Some(diff) = diff else {
            return reject(
                Outcome::MissingObjects,
                format!("the clone lacks the trees of {short}"),
            );
        };
        let files = match self.measure(diff)? {
            Ok(files) => files,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let candidate = Candidate::new(self.repo, &self.history, pr, (base, diff), settle_seconds)?;
        if let Some(rejection) = objection(&candidate)? {
            return Ok(Err(rejection));
        }

        let change = Change::load(self.repo, pr.merged, files)?;
        let (lines, least) = (change.source_lines(), self.settings.min_source_lines);
        if lines < least {
            let detail = format!("adds {} of runtime code, under {least}", counted(lines, "line"));
            return reject(Outcome::NoSource, detail);
        }
        Ok(Ok(change))
    }

    /// The changed files, if all are there and their size is right. The cheapest tests come first.
    fn measure(&self, diff: &Diff) -> Result<Verdict<Vec<ChangedFile>>> {
        let Settings { min_files, min_lines, max_lines, .. } = self.settings;
        let lacks = |path: &str| reject(Outcome::MissingObjects, format!("the clone lacks {path}"));
        for delta in diff.files.iter().map(|file| &file.delta) {
            for blob in [delta.old_content(), delta.new_content()].into_iter().flatten() {
                if !self.repo.has(blob)? {
                    return lacks(&delta.path);
                }
            }
        }
        if diff.files.len() < min_files.max(1) {
            let files = counted(diff.files.len(), "file");
            return reject(
                Outcome::TooSmall,
                format!("changes {files}, under {}", min_files.max(1)),
            );
        }
        let (mut files, mut size) = (Vec::new(), 0);
        for file in &diff.files {
            let Some(lines) = file.lines(self.repo)? else { return lacks(&file.delta.path) };
            size += lines.size();
            if size > max_lines && size >= min_lines {
                return reject(
                    Outcome::TooLarge,
                    format!("changes over {}", counted(max_lines, "line")),
                );
            }
            files.push(ChangedFile::new(&file.delta, lines));
        }
        if size < min_lines {
            let detail = format!("changes {}, under {min_lines}", counted(size, "line"));
            return reject(Outcome::TooSmall, detail);
        }
        Ok(Ok(files))
    }
}

/// The first reason against a PR that lies in who made it, or in what became of it.
fn objection(pr: &Candidate<'_>) -> Result<Option<Rejection>> {
    if let Some(detail) = provenance::roll_up(pr) {
        return Ok(Some(Rejection::new(Outcome::TooLarge, detail)));
    }
    stranger(pr)?.map_or_else(|| aftermath(pr), |it| Ok(Some(it)))
}

/// The first reason why a PR is not a person's new work.
fn stranger(pr: &Candidate<'_>) -> Result<Option<Rejection>> {
    let (outcome, detail) = if let Some(detail) = provenance::bot(pr) {
        (Outcome::Bot, detail)
    } else if let Some(detail) = reverts::is_revert(pr)? {
        (Outcome::IsRevert, detail)
    } else {
        return Ok(None);
    };
    Ok(Some(Rejection::new(outcome, detail)))
}

/// The first reason against a PR that lies in what became of it.
fn aftermath(pr: &Candidate<'_>) -> Result<Option<Rejection>> {
    match reverts::reverted(pr)? {
        Some(detail) => Ok(Some(Rejection::new(Outcome::Reverted, detail))),
        None => fixes::follow_up(pr),
    }
}

/// Whether a `too-large` PR was that for bundling others, whatever its size.
pub fn is_roll_up(line: &FunnelLine) -> bool {
    line.outcome == Outcome::TooLarge && line.detail.starts_with("a roll-up")
}

fn reject<T>(outcome: Outcome, detail: String) -> Result<Verdict<T>> {
    Ok(Err(Rejection::new(outcome, detail)))
}

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
