//! Tells whether an issue is gone from a checkout that someone has tried to fix.
//!
//! `Passed` means gone and `Failed` still there. `NotRun` means that the issue has no such oracle.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::{ShellCommand, restored, tree};
use crate::dataset::{Case, Check, FailingTests, Issue, StructuralOracle};
use crate::edit::{Edit, LineMap, Region};
use crate::git::Repo;
use crate::rules::RuleSet;
use crate::syntax::{Language, SourceFile};

impl StructuralOracle {
    /// Every planted issue has one, whether or not it was verified.
    pub fn of(issue: &Issue) -> Option<Self> {
        Some(match issue.edit.as_ref()? {
            Edit::Withhold { .. } => Self::WithheldFile,
            Edit::Rewrite { .. } if issue.label.rule_id.is_some() => Self::RuleChecker,
            Edit::Rewrite { .. } => Self::WeakSyntaxTree,
        })
    }
}

/// Reads `checkout`, which began as all of `case`, and runs nothing.
///
/// `rules` is `RuleSet::from_json` of the source's `rules.json`.
pub fn structural(
    repo: &Repo,
    rules: &RuleSet,
    case: &Case,
    issue: &Issue,
    checkout: &Path,
) -> Result<Check> {
    let Some(oracle) = StructuralOracle::of(issue) else { return Ok(Check::NotRun) };
    // The first edit is the one that makes the issue. The others only go with it.
    let path = issue.edit.as_ref().map_or(issue.file_path.as_str(), Edit::path);
    let reviewed = case.with_issues(repo, &case.issues, "")?;
    let now = tree::read(checkout, path);
    if oracle == StructuralOracle::WithheldFile {
        let before = reviewed.file(path)?;
        // Where each change has a file of its own, the fixer cannot know which name it had.
        let folder = path.rsplit_once('/').map(|(folder, _)| folder).filter(|_| before.is_none());
        let is_new_beside = |folder: &str| {
            let mut entries = fs::read_dir(checkout.join(folder)).into_iter().flatten().flatten();
            entries.any(|entry| {
                let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
                entry.path().is_file() && matches!(reviewed.file(&path), Ok(None))
            })
        };
        return Ok(gone_if((now.is_some() && now != before) || folder.is_some_and(is_new_beside)));
    }

    let others: Vec<_> = case.issues.iter().filter(|it| it.id != issue.id).cloned().collect();
    if Language::of_path(path).is_none() {
        let is_untouched = now == reviewed.file(path)?;
        let is_restored = now == case.with_issues(repo, &others, "")?.file(path)?;
        return Ok(if is_untouched || is_restored {
            gone_if(is_restored)
        } else {
            Check::Inconclusive
        });
    }
    let parse = |bytes: Option<Vec<u8>>| {
        SourceFile::parse(Language::of_path(path)?, path, String::from_utf8(bytes?).ok()?)
    };
    let unreadable = || format!("cannot parse {path} of case {}", case.id);
    let with = parse(reviewed.file(path)?).with_context(unreadable)?;
    let without = parse(case.with_issues(repo, &others, "")?.file(path)?);
    let without = without.with_context(unreadable)?;
    // No checker finds anything in a file that is missing or garbled.
    let Some(now) = parse(now).filter(|now| now.error_count() <= with.error_count()) else {
        return Ok(Check::Inconclusive);
    };
    let Some(rule) = &issue.label.rule_id else {
        return Ok(restored::judge(&with, &without, &now));
    };

    let [with_it, without_it, left] = [&with, &without, &now].map(|file| {
        let breaches = rules.breaches(file).into_iter().filter(|breach| breach.rule_id == *rule);
        breaches.map(|breach| breach.lines).collect::<Vec<_>>()
    });
    if with_it.len() <= without_it.len() {
        return Ok(Check::Inconclusive);
    }
    // The count alone would credit this issue with the fix of another breach of the same rule.
    let changes = Region::between(with.source(), now.source());
    let map = LineMap::new(&changes);
    let own = issue
        .lines()
        .filter(|_| issue.file_path == path)
        .into_iter()
        .chain(issue.also_at.iter().filter(|at| at.file_path == path).map(|at| at.lines()));
    let mut own = own.filter_map(|lines| map.forward(lines));
    let is_left = own.any(|lines| left.iter().any(|breach| breach.overlaps(lines)));
    Ok(gone_if(left.len() <= without_it.len() && !is_left))
}

/// Puts the case's withheld tests into `checkout`, around whatever the fixer has changed there.
pub fn restore_withheld(repo: &Repo, case: &Case, checkout: &Path) -> Result<()> {
    let reviewed = case.with_issues(repo, &case.issues, "")?;
    let whole = case.with_all_tests(repo, &case.issues, "")?;
    for path in case.withheld_edits.iter().map(Edit::path) {
        let wanted = whole.file(path)?.with_context(|| format!("the PR has no file {path}"))?;
        let merged = match reviewed.file(path)?.zip(tree::read(checkout, path)) {
            Some((given, now)) => diffy::merge_bytes(&given, &now, &wanted).ok(),
            None => Some(wanted),
        };
        let merged = merged.with_context(|| format!("the fixer changed the tests in {path}"))?;
        tree::put(checkout, path, &merged)?;
    }
    Ok(())
}

/// Runs the issue's stored tests in `checkout` by `command`, after adding its attached test.
///
/// The command finds the tests' names in `$PRSMITH_TESTS`, one a line, but may run more.
pub fn behavioural(issue: &Issue, checkout: &Path, command: &ShellCommand) -> Result<Check> {
    let attached = issue.proof.attached_test.as_ref();
    let stored = issue.proof.behavioural_oracle.iter().chain(attached.map(|test| &test.failing));
    let stored: Vec<&FailingTests> = stored.collect();
    if stored.is_empty() {
        return Ok(Check::NotRun);
    }
    let names: Vec<_> = stored.iter().flat_map(|it| &it.tests).map(String::as_str).collect();
    let names = names.join("\n");
    let test_file = attached.map(|test| test.file.path.clone()).unwrap_or_default();
    let added = attached.map(|test| tree::Added::new(checkout, &test.file)).transpose()?;
    let run =
        command.run(checkout, &[("PRSMITH_TESTS", names), ("PRSMITH_TEST_FILE", test_file)], &[]);
    drop(added);
    let run = run?;

    let verdicts = stored.iter().map(|failing| {
        let FailingTests { tests, shared } = failing;
        let (fails, passes) = if tests.is_empty() {
            (!run.is_green(), run.is_green() && !run.tests.is_empty())
        } else {
            let fails = tests.iter().any(|test| run.tests.failed.contains(test));
            (fails, run.has_exited() && tests.iter().all(|test| run.tests.has_passed(test)))
        };
        match (fails && !shared, passes) {
            (true, _) => Check::Failed,
            (false, true) => Check::Passed,
            (false, false) => Check::Inconclusive,
        }
    });
    let verdicts: Vec<_> = verdicts.collect();
    let worst = [Check::Failed, Check::Inconclusive].into_iter().find(|it| verdicts.contains(it));
    Ok(worst.unwrap_or(Check::Passed))
}

fn gone_if(is_gone: bool) -> Check {
    if is_gone { Check::Passed } else { Check::Failed }
}
