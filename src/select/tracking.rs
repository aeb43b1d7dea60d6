//! Follows a set of lines through later changes to their file.

use anyhow::Result;

use super::history::FileDiff;
use crate::edit::{LineSet, LineSpan};
use crate::git::{Hunk, ObjectId, Repo};

/// Lines of one version of a file.
#[derive(Clone)]
pub struct Tracked {
    blob: ObjectId,
    lines: LineSet,
}

/// What a change does to tracked lines.
pub enum Effect {
    Untouched,
    /// It changes this line of the old version, or inserts lines between it and the one above.
    Touches(u32),
    /// The clone lacks a version of the file.
    Unknown,
}

impl Tracked {
    /// The lines that a change adds. `None` if it adds none.
    pub fn added_by(repo: &Repo, file: &FileDiff) -> Result<Option<Self>> {
        let both = file.delta.new_content().zip(file.lines(repo)?);
        let tracked = both.map(|(blob, lines)| Self { blob, lines: lines.added() });
        Ok(tracked.filter(|tracked| tracked.lines.count() > 0))
    }

    /// Whether later changes have left none of the lines.
    pub fn is_empty(&self) -> bool {
        self.lines.spans().is_empty()
    }

    pub fn effect_of(&self, repo: &Repo, file: &FileDiff) -> Result<Effect> {
        Ok(match self.lines_before(repo, file)?.zip(file.lines(repo)?) {
            Some((lines, diff)) => {
                first_touched(&lines, &diff.hunks).map_or(Effect::Untouched, Effect::Touches)
            }
            None => Effect::Unknown,
        })
    }

    /// Moves on to the version after a change. If the clone lacks it, a later call bridges the gap.
    pub fn pass(&mut self, repo: &Repo, file: &FileDiff) -> Result<()> {
        if let Some((lines, diff)) = self.lines_before(repo, file)?.zip(file.lines(repo)?) {
            self.lines = carry(&lines, &diff.hunks);
            self.blob = file.delta.new_content().unwrap_or(self.blob);
        }
        Ok(())
    }

    /// The lines in the version that a change starts from, which on a branch is not the last seen.
    fn lines_before(&self, repo: &Repo, file: &FileDiff) -> Result<Option<LineSet>> {
        let gap = repo.line_diff(Some(self.blob), file.delta.old_content())?;
        Ok(gap.map(|gap| carry(&self.lines, &gap.hunks)))
    }
}

fn first_touched(lines: &LineSet, hunks: &[Hunk]) -> Option<u32> {
    hunks.iter().find_map(|Hunk { old, .. }| {
        if old.is_empty() {
            lines.covers(LineSpan::new(old.start - 1, old.start)).then_some(old.start)
        } else {
            old.clone().find(|&line| lines.covers(LineSpan::line(line)))
        }
    })
}

/// Where the lines that the hunks leave alone stand afterwards.
pub fn carry(lines: &LineSet, hunks: &[Hunk]) -> LineSet {
    if hunks.is_empty() {
        return lines.clone();
    }
    let mut carried = LineSet::default();
    for line in lines.spans().iter().flat_map(|span| span.start..=span.end) {
        match hunks[..hunks.partition_point(|hunk| hunk.old.start <= line)].last() {
            None => carried.push(LineSpan::line(line)),
            Some(above) if line < above.old.end => {}
            Some(above) => carried.push(LineSpan::line(line - above.old.end + above.new.end)),
        }
    }
    carried
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::git::LineDiff;
    use crate::select::seeded;

    fn hunks(old: &[String], new: &[String]) -> Box<[Hunk]> {
        LineDiff::between(old.concat().as_bytes(), new.concat().as_bytes()).unwrap().hunks
    }

    /// The lines that start with `+`.
    fn marked(text: &[String]) -> LineSet {
        let mut lines = LineSet::default();
        for (number, _) in (1..).zip(text).filter(|(_, line)| line.starts_with('+')) {
            lines.push(LineSpan::line(number));
        }
        lines
    }

    #[test]
    fn a_change_touches_lines_that_it_replaces_or_comes_between() {
        let text =
            |words: &str| words.split(' ').map(|word| format!("{word}\n")).collect::<Vec<_>>();
        let old = text("a +b +c d");
        for (new, touched) in [
            ("a +b x +c d", Some(3)),
            ("x +c d", Some(2)),
            ("a +b x d", Some(3)),
            ("a x +b +c y d", None),
            ("x a +b +c y", None),
        ] {
            assert_eq!(first_touched(&marked(&old), &hunks(&old, &text(new))), touched, "{new}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn carried_lines_keep_their_text(fates in prop::collection::vec(any::<[bool; 3]>(), 0..40)) {
            let (mut old, mut new) = (Vec::new(), Vec::new());
            for (index, [is_tracked, is_kept, follows_insertion]) in fates.into_iter().enumerate() {
                let line = format!("{}{index}\n", if is_tracked { "+" } else { "" });
                new.extend(follows_insertion.then(|| format!("new {index}\n")));
                new.extend(is_kept.then(|| line.clone()));
                old.push(line);
            }
            prop_assert_eq!(carry(&marked(&old), &hunks(&old, &new)), marked(&new));
        }
    }
}
