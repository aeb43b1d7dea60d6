//! The funnel as a table, and advice when its yield is poor.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::dataset::{
    Case, CaseKind, CommentOutcome, CommentTally, FunnelLine, IssueKind, Outcome, count_outcomes,
};
use crate::generate::{MeasuredSource, Settings};
use crate::inject::ONLY_OBVIOUS;
use crate::select;
use crate::support::terminal;
use crate::support::wording::counted;

/// A yield below one in this many PRs is poor.
const POOR_YIELD: usize = 10;

/// How many cases and issues there are, as a phrase.
pub fn contents(cases: &[Case]) -> String {
    let is_clean = |case: &&Case| case.kind == CaseKind::Clean && case.issues.is_empty();
    let clean = cases.iter().filter(is_clean).count();
    let issues =
        |kind| cases.iter().flat_map(|c| &c.issues).filter(|i| i.label.kind == kind).count();
    let waiting = match cases.iter().map(|case| case.candidates.len()).sum() {
        0 => String::new(),
        count => format!("; {} outside the key", counted(count, "candidate")),
    };
    format!(
        "{} ({clean} clean) with {} and {}{waiting}",
        counted(cases.len(), "case"),
        counted(issues(IssueKind::Bug), "bug"),
        counted(issues(IssueKind::Violation), "violation"),
    )
}

pub fn funnel_table(counts: &BTreeMap<Outcome, usize>) -> Result<()> {
    let total = counts.values().fold(0, |total: usize, &count| total.saturating_add(count));
    terminal::print(format!("{} considered", counted(total, "PR")))?;
    for (&outcome, &count) in counts {
        let share = 100.0 * count as f64 / total.max(1) as f64;
        terminal::print(format!("  {outcome:<15} {count:>6} {share:>4.0}%  {}", meaning(outcome)))?;
    }
    Ok(())
}

fn meaning(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::TooRecent => "a follow-up fix could still come",
        Outcome::MissingObjects => "its commits or files cannot be found",
        Outcome::TooSmall => "below --min-files or --min-lines",
        Outcome::TooLarge => "above --max-lines, or a roll-up of other PRs",
        Outcome::Bot => "written by a bot",
        Outcome::IsRevert => "undoes another change",
        Outcome::Reverted => "undone later",
        Outcome::FollowUpFix => "fixed soon after, so it held a bug of its own",
        Outcome::NoSource => "too little runtime code in a supported language",
        Outcome::ViolatesRule => "already breaks a rule",
        Outcome::NoSite => "no sound place for the issues asked for",
        Outcome::Kept => "makes a case",
    }
}

/// The stages at which review comments were dropped, if any were read.
pub fn comment_table(lines: &[FunnelLine]) -> Result<()> {
    let mut counts = CommentTally::new();
    for (&outcome, count) in lines.iter().flat_map(|line| &line.comments) {
        *counts.entry(outcome).or_default() += count;
    }
    let mut left = counts.values().sum();
    if left > 0 {
        terminal::print(format!("\n{} read", counted(left, "inline comment")))?;
    }
    for (outcome, count) in counts {
        let meaning = match outcome {
            CommentOutcome::Bot => "written by a bot",
            CommentOutcome::Reply => "answers another",
            CommentOutcome::ByAuthor => "written by the PR's author",
            CommentOutcome::Praise => "praises or thanks",
            CommentOutcome::Question => "only asks",
            CommentOutcome::NoFault => "states no fault",
            CommentOutcome::CommitGone => "the forge no longer has its commit",
            CommentOutcome::NotOnNewCode => "not on runtime code that the PR added",
            CommentOutcome::NotActedOn => "its lines were not changed in response",
            CommentOutcome::NoRepair => "led to a change of form, or a large one",
            CommentOutcome::Duplicate => "led to the same change as another",
            CommentOutcome::OtherCommit => "another commit of the PR is the case",
            CommentOutcome::Kept => "makes an issue",
        };
        left -= if outcome == CommentOutcome::Kept { 0 } else { count };
        terminal::print(format!("  {outcome:<15} {count:>6} {left:>6} left  {meaning}"))?;
    }
    Ok(())
}

/// If the run fell short, names the flag that would help most.
pub fn advise(
    measured: &[MeasuredSource],
    settings: &Settings,
    lines: &[FunnelLine],
) -> Result<()> {
    let counts = count_outcomes(lines);
    let kept = counts.get(&Outcome::Kept).copied().unwrap_or_default();
    if settings.cases == Some(kept) || (kept > 0 && settings.shard.count > 1) {
        return Ok(());
    }
    let is_limited = |one: &MeasuredSource| {
        settings.source.since.is_some() || settings.source.max_prs == Some(one.source.prs.len())
    };
    if kept * POOR_YIELD > lines.len() {
        return Ok(());
    }
    terminal::warn(format!("only {kept} of {} qualified", counted(lines.len(), "PR")));
    // A clone that we fetched is whole. What it lacks, the forge has lost or never recorded.
    let is_incomplete = |MeasuredSource { source, .. }: &MeasuredSource| {
        source.repo.is_shallow().unwrap_or(false) || source.repo.is_partial().unwrap_or(false)
    };
    let has_forge = measured.iter().any(|it| it.source.forge.is_some());
    let roll_ups = lines.iter().filter(|line| select::is_roll_up(line)).count();
    let held_back = lines.iter().filter(|line| line.detail.ends_with(ONLY_OBVIOUS)).count();
    let inject = &settings.inject;
    let filters = [inject.families.len(), inject.exclude_families.len(), inject.operators.len()];
    let lack_a_bug = lines.iter().filter(|line| line.detail.contains(" for a bug")).count();
    let remedies = counts.iter().filter_map(|(&outcome, &count)| {
        let (flags, share_won) = match outcome {
            Outcome::TooLarge if roll_ups * 2 > count => {
                ("most are roll-ups; name the branch into which their PRs went with --branch", 0.5)
            }
            Outcome::MissingObjects if measured.iter().any(is_incomplete) => {
                ("fetch the full history, without --depth or --filter", 0.2)
            }
            Outcome::MissingObjects if has_forge => {
                ("the forge cannot say which commits are theirs; try --commits", 0.2)
            }
            Outcome::NoSite if held_back * 3 > count => ("some have only obvious bugs; try --obvious 1", 0.6),
            Outcome::NoSite if filters != [0; 3] && lack_a_bug * 2 > count => {
                ("the chosen families or operators are too rare here; choose more, or prefer them with --family-weights", 0.6)
            }
            _ => remedy(outcome, settings)?,
        };
        Some((count as f64 * share_won, format!("{count} were {outcome}: {flags}")))
    });
    if let Some((_, advice)) = remedies.max_by(|a, b| a.0.total_cmp(&b.0)) {
        terminal::hint(advice);
    } else if measured.iter().any(is_limited) {
        terminal::hint("consider more PRs, with a higher --max-prs or an earlier --since");
    }
    Ok(())
}

/// What would let such PRs through, and a guess at the share of them that would become cases.
fn remedy(outcome: Outcome, settings: &Settings) -> Option<(&'static str, f64)> {
    let select = &settings.select;
    Some(match outcome {
        Outcome::TooRecent if settings.source.max_prs.is_some() => ("try a higher --max-prs", 0.2),
        Outcome::TooRecent => ("try --settle 0, which gives up the check for later fixes", 0.2),
        Outcome::TooSmall => match (select.min_files > 1, select.min_lines > 20) {
            (true, true) => ("try --min-files 1 --min-lines 20", 0.1),
            (true, false) => ("try --min-files 1", 0.1),
            (false, true) => ("try --min-lines 20", 0.1),
            (false, false) => return None,
        },
        Outcome::TooLarge => ("try a higher --max-lines", 0.5),
        Outcome::FollowUpFix => ("try a shorter --settle", 0.3),
        Outcome::NoSource if select.min_source_lines > 1 => {
            ("try a lower --min-source-lines, if the language is supported", 0.05)
        }
        Outcome::ViolatesRule => ("drop the rule that `prsmith prs` names most, with --rules", 0.5),
        Outcome::NoSite => match (settings.inject.violations.min > 0, settings.inject.bugs.min > 0)
        {
            (true, true) => ("try --violations 0..3 or --bugs 0..3", 0.6),
            (true, false) => ("try --violations 0..3", 0.6),
            (false, true) => ("try --bugs 0..3", 0.6),
            (false, false) => return None,
        },
        _ => return None,
    })
}
