//! The commits that came after a PR, and what they did to one of its files.

use anyhow::Result;

use crate::git::Repo;
use crate::select::{FileDiff, History, PathMask, SECONDS_A_DAY, Step, is_undone};
use crate::source::MergedPr;

pub struct Later<'a> {
    repo: &'a Repo,
    /// Oldest first, up to the tip.
    steps: &'a [Step],
    /// How many of them may hold a fix.
    window: usize,
}

impl<'a> Later<'a> {
    /// Without `within_days`, a fix may come at any time.
    pub fn new(
        repo: &'a Repo,
        history: &'a History,
        pr: &MergedPr,
        within_days: Option<u32>,
    ) -> Result<Self> {
        let (_, steps) = history.around(repo, pr)?;
        let is_within = |step: &Step| {
            let delay = step.time.saturating_sub(pr.merged_time);
            within_days.is_none_or(|days| delay <= i64::from(days) * SECONDS_A_DAY)
        };
        let window = steps.iter().rposition(is_within).map_or(0, |last| last + 1);
        Ok(Self { repo, steps, window })
    }

    /// Each first-parent commit that changes the file, through its renames, until one deletes it.
    pub fn changes_to(&self, path: &'a str) -> impl Iterator<Item = Result<FileStep<'a>>> {
        let mask = |path: &str| PathMask::of([path].into_iter());
        let (repo, mut steps) = (self.repo, self.steps[..self.window].iter().enumerate());
        let mut followed = Some((path, mask(path)));
        std::iter::from_fn(move || {
            let (path, own) = followed?;
            for (position, step) in steps.by_ref() {
                let diff = match step.diff(repo) {
                    Ok(diff) => diff.filter(|diff| diff.mask.may_hold(own)),
                    Err(error) => return Some(Err(error)),
                };
                if let Some(file) = diff.and_then(|diff| diff.change_to(path)) {
                    followed = file.delta.new.map(|_| (&*file.delta.path, mask(&file.delta.path)));
                    return Some(Ok(FileStep { position, step, file }));
                }
            }
            None
        })
    }

    /// Whether any commit after the one at `position` says that it reverts this one.
    pub fn is_undone(&self, commit: &Step, position: usize) -> Result<bool> {
        is_undone(self.repo, commit, &self.steps[position + 1..])
    }
}

/// A first-parent commit, and its change to one file.
#[derive(Clone, Copy)]
pub struct FileStep<'a> {
    /// Among the commits after the PR.
    pub position: usize,
    pub step: &'a Step,
    pub file: &'a FileDiff,
}

/// Whole days from a PR to a later commit.
pub fn days_after(pr: &MergedPr, step: &Step) -> u32 {
    u32::try_from(step.time.saturating_sub(pr.merged_time) / SECONDS_A_DAY).unwrap_or(0)
}
