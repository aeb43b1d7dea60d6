//! What the later history says of one finding.

use anyhow::Result;

use super::Source;
use super::answer::{Claim, Fit};
use super::history::{Aftermath, Touch};
use crate::dataset::{FixedBy, Grade, Issue, Location};
use crate::edit::Text;
use crate::mined::{Remedy, Trees};
use crate::support::wording::counted;

pub struct Reading<'h> {
    touch: Touch<'h>,
    pub fit: Fit,
    /// The commit's change to the file, made to the PR. It is tried only for a likely answer.
    remedy: Option<Remedy>,
}

impl<'h> Reading<'h> {
    /// The first later change that answers the finding, or else the one that comes nearest.
    pub fn best(
        (source, trees): (&Source<'_>, &Trees),
        message: &str,
        at: &Location,
        aftermath: &Aftermath<'h>,
    ) -> Result<Option<Self>> {
        let (repo, path) = (source.repo, at.file_path.as_str());
        let text = Text::new(trees.merged_text(path)?.unwrap_or_default());
        let claim = Claim::new(message, (path, &text), at.lines(), &source.rarity);
        let mut best: Option<Self> = None;
        for touch in aftermath.touches(at)? {
            let fit = claim.fit(&touch);
            let is_nearer = best.as_ref().is_none_or(|best| fit.share() > best.fit.share());
            if !(is_nearer || fit.may_answer()) || !aftermath.lasts(&touch)? {
                continue;
            }
            let file = touch.file_fix(path).filter(|_| fit.may_answer());
            let remedy = file.map(|file| trees.backport(repo, &[file])).transpose()?.flatten();
            let reading = Self { touch, fit, remedy };
            if reading.is_answer() {
                return Ok(Some(reading));
            } else if is_nearer {
                best = Some(reading);
            }
        }
        Ok(best)
    }

    /// `is_own` if the PR changed the finding's lines.
    pub fn record(&self, issue: &mut Issue, trees: &Trees, is_own: bool) -> Result<Option<Grade>> {
        let Self { touch, fit, remedy } = self;
        let when = format!("A commit {} later", counted(touch.days as usize, "day"));
        issue.grounds.later_change = Some(touch.shown());
        if !self.is_answer() {
            let reason = format!("{when} changed code here, but is not shown to be about this.");
            issue.grounds.reasons.push(reason);
            return Ok(None);
        }
        issue.grounds.reasons.push(format!("{when} answers it: {}.", fit.grounds()));
        if !is_own {
            return Ok(None);
        }
        let remedy = remedy.as_ref().filter(|_| touch.is_small());
        issue.fix = remedy.map(|remedy| trees.patch(remedy)).transpose()?.flatten();
        let (commit, test_files) = (touch.commit.id.to_string(), touch.beside.test_files.clone());
        issue.fixed_by = Some(FixedBy { commit, test_files });
        Ok(Some(Grade::Signed))
    }

    fn is_answer(&self) -> bool {
        self.fit.is_answer(self.remedy.is_some())
    }
}
