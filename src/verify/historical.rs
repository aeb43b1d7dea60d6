//! Real defects: the code with their fix applied, and the fix's own tests as their oracle.

use std::collections::BTreeSet;
use std::slice;

use anyhow::Result;
use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

use super::command::Run;
use super::prove::Proved;
use super::runner::Runner;
use super::tree::{self, Changes};
use crate::dataset::{AttachedTest, FailingTests, FixedBy, Grade, Issue, Origin, Step, TestFile};
use crate::git::{ObjectId, Repo};
use crate::support::process::Ending;

/// The code with an issue and without it, as changes to the PR as it was merged.
pub(super) struct Sides {
    pub with: Changes,
    pub without: Changes,
}

/// Whether the issue is a real defect whose fix came with tests.
pub fn has_fix_tests(issue: &Issue) -> bool {
    issue.fix.is_some() && issue.fixed_by.as_ref().is_some_and(|it| !it.test_files.is_empty())
}

/// Attaches to each real defect the first of its fix's test files that tells the two sides apart.
/// That proves a defect from history, and admits a candidate unless the fault may be older.
pub(super) fn prove(runner: &mut Runner<'_>, proved: &mut Proved) -> Result<()> {
    let case = &mut proved.case;
    let mut obstacle = runner.setup_fault.clone();
    let has_tests = runner.settings.commands.test.is_some();
    for issue in case
        .issues
        .iter_mut()
        .chain(&mut case.candidates)
        .filter(|it| has_tests && has_fix_tests(it))
    {
        let found = match &obstacle {
            Some(fault) => Err(fault.clone()),
            None => runner.find_fix_test(issue, &mut obstacle)?,
        };
        // A missing tool is soon installed, and the same call should then try again.
        issue.proof.verified_with = obstacle.is_none().then(|| runner.settings.digest());
        issue.proof.check_notes.remove(&Step::Tests);
        match found {
            Ok(test) => _ = issue.proof.attached_test.get_or_insert(test),
            Err(why) => {
                let note = format!("the fix's tests were not attached: {why}");
                issue.proof.check_notes.insert(Step::Tests, note);
            }
        }
    }
    let is_proven = |issue: &Issue| {
        let Issue { label, proof, grounds, .. } = issue;
        label.origin == Origin::History && proof.attached_test.is_some() && !grounds.may_be_older
    };
    for issue in case.issues.iter_mut().filter(|issue| is_proven(issue)) {
        issue.grounds.grade = Some(Grade::Proven);
    }
    for candidate in Vec::from_iter(case.candidates.iter().filter(|it| is_proven(it)).cloned()) {
        case.admit(candidate, Grade::Proven);
    }
    if proved.obstacles.iter().all(|(step, _)| *step != Step::Tests) {
        proved.obstacles.extend(obstacle.map(|why| (Step::Tests, why)));
    }
    Ok(())
}

impl Runner<'_> {
    /// `None` for an issue that was not planted and has no fix that applies.
    pub(super) fn sides(&self, issue: &Issue) -> Result<Option<Sides>> {
        if issue.edit.is_some() {
            let with = self.planting(slice::from_ref(issue))?;
            return Ok(Some(Sides { with, without: Changes::new() }));
        }
        let mut without = Changes::new();
        for file in PatchSet::parse(issue.fix.as_deref().unwrap_or(""), ParseOptions::gitdiff()) {
            let Ok(file) = file else { return Ok(None) };
            let (path, is_kept) = match file.operation().strip_prefix(1) {
                FileOperation::Modify { modified: path, .. } | FileOperation::Create(path) => {
                    (path.into_owned(), true)
                }
                FileOperation::Delete(path) => (path.into_owned(), false),
                _ => return Ok(None),
            };
            tree::check_path(&path)?;
            let old = self.merged_text(&path)?.unwrap_or_default();
            let new = file.patch().as_text().and_then(|patch| diffy::apply(&old, patch).ok());
            let Some(new) = new else { return Ok(None) };
            without.insert(path.into(), is_kept.then(|| new.into_bytes()));
        }
        Ok((!without.is_empty()).then(|| Sides { with: Changes::new(), without }))
    }

    /// Sets `obstacle` if the test command cannot be run at all.
    fn find_fix_test(
        &mut self,
        issue: &Issue,
        obstacle: &mut Option<String>,
    ) -> Result<Result<AttachedTest, String>> {
        let Some((sides, fixed_by)) = self.sides(issue)?.zip(issue.fixed_by.as_ref()) else {
            return Ok(Err("the fix does not apply".to_owned()));
        };
        // The first file is the nearest to the PR, so its fault says most.
        let mut why = None;
        'files: for (number, file) in self.fix_tests(fixed_by)?.into_iter().enumerate() {
            let mut rounds = Vec::new();
            for round in 1..=2 {
                let name = |side: &str| format!("{}-fix-test-{number}-{side}-{round}", issue.id);
                let before = self.run_with_test(&sides.with, &file, &name("before"))?;
                if matches!(before.ending, Ending::Exited(126 | 127)) {
                    return Ok(Err(obstacle
                        .insert(format!("the command {}", before.ending))
                        .clone()));
                } else if before.is_green() {
                    why.get_or_insert("they do not fail twice before the fix");
                    continue 'files;
                }
                let after = self.run_with_test(&sides.without, &file, &name("after"))?;
                let Some(tests) = turned_green(&before, &after, &file.path) else {
                    why.get_or_insert("none that fails before the fix passes twice after it");
                    continue 'files;
                };
                rounds.push(tests);
            }
            let tests = &rounds[0] & &rounds[1];
            if !tests.is_empty() || rounds.iter().all(BTreeSet::is_empty) {
                let failing = FailingTests { tests, shared: false };
                return Ok(Ok(AttachedTest { file, failing, model: None, failure: None }));
            }
            why.get_or_insert("they are flaky: a rerun did not agree");
        }
        Ok(Err(why.unwrap_or("the source lacks them").to_owned()))
    }

    /// Each test file as the PR has it with the fix's change merged in, and as the fix left it.
    /// The latter may need code that came after the PR.
    fn fix_tests(&self, fixed_by: &FixedBy) -> Result<Vec<TestFile>> {
        let repo = self.repo;
        let Some(commit) = repo.commit(fixed_by.commit.parse()?)? else { return Ok(Vec::new()) };
        let deltas = commit.parents.first().map(|&base| repo.deltas(base, commit.id));
        let mut files = Vec::new();
        for delta in deltas.transpose()?.flatten().unwrap_or_default() {
            let path = delta.path.to_string();
            if !fixed_by.test_files.contains(&path) || tree::check_path(&path).is_err() {
                continue;
            }
            let Some(after) = text(repo, delta.new_content())? else { continue };
            let earlier = text(repo, delta.old_content())?.zip(self.merged_text(&path)?);
            let merged = earlier.and_then(|(before, own)| diffy::merge(&before, &own, &after).ok());
            let contents = merged.filter(|merged| *merged != after).into_iter().chain([after]);
            files.extend(contents.map(|content| TestFile { path: path.clone(), content }));
        }
        Ok(files)
    }
}

fn text(repo: &Repo, blob: Option<ObjectId>) -> Result<Option<String>> {
    blob.map_or(Ok(None), |blob| repo.text(blob))
}

/// The tests that the fix makes pass; empty if only the runner's exit status tells.
fn turned_green(before: &Run, after: &Run, path: &str) -> Option<BTreeSet<String>> {
    if !before.has_exited() || !after.has_exited() {
        return None;
    } else if after.tests.passes.is_none() && before.tests.failed.is_empty() {
        return after.is_green().then(BTreeSet::new);
    }
    // A file that only fails to load wants a name that the fix brought, which no fixer could guess.
    let passed = &after.tests.passed;
    let is_test =
        |name: &str| !name.ends_with(path) && (passed.is_empty() || passed.contains(name));
    let tests = before.tests.failed.iter().filter(|it| is_test(it) && after.tests.has_passed(it));
    Some(tests.cloned().collect()).filter(|tests: &BTreeSet<_>| !tests.is_empty())
}
