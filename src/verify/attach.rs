//! Tries a test from outside the repository: it must fail with an issue and pass without it.

use anyhow::Result;

use super::command::Run;
use super::compare::{is_worse, new_failures};
use super::failure::Failure;
use super::historical::Sides;
use super::judge::obstacle;
use super::runner::Runner;
use super::tree::{self, Changes};
use crate::assist::Unfit;
use crate::dataset::{AttachedTest, FailingTests, Issue, Step, TestFile};

fn unfit<T>(reason: impl Into<String>, run: Option<&Run>) -> Result<Result<T, Unfit>> {
    let output = run.map(|run| run.output.clone()).unwrap_or_default();
    Ok(Err(Unfit { reason: reason.into(), output }))
}

impl Runner<'_> {
    /// Runs the test command, which finds the file's path in `$PRSMITH_TEST_FILE`.
    ///
    /// A test that is fit belongs in the issue's `proof.attached_test`; see [`super::save_test`].
    pub fn try_test(
        &mut self,
        issue: &Issue,
        file: TestFile,
    ) -> Result<Result<AttachedTest, Unfit>> {
        let Some(Sides { with, without }) = self.sides(issue)? else {
            return unfit(
                "the issue has no fix that applies, so there is no code without it",
                None,
            );
        };
        if let Err(error) = tree::check_path(&file.path) {
            return unfit(error.to_string(), None);
        } else if self.holds(&file.path) {
            return unfit(format!("the repository already has {}", file.path), None);
        } else if let Some(obstacle) = obstacle(self, Step::Tests)? {
            return unfit(obstacle, None);
        }
        let name = |what: &str| format!("{}-attached-{what}", issue.id);
        let baseline = self.baseline(Step::Tests)?;
        // What fails without the new test is not to its credit.
        let unaided = self.run(Step::Tests, &with, &name("absent"))?;

        let (mut failures, mut failure) = (Vec::new(), None);
        for round in ["1", "2"] {
            let clean = self.run_with_test(&without, &file, &name(&format!("clean-{round}")))?;
            if is_worse(Step::Tests, &baseline, &clean) || clean.tests.is_empty() {
                return unfit("it does not pass without the issue", Some(&clean));
            }
            let run = self.run_with_test(&with, &file, &name(&format!("planted-{round}")))?;
            let own = &new_failures(&clean, &run) - &unaided.tests.failed;
            let names_none = clean.tests.passes.is_none() && clean.is_green() && unaided.is_green();
            if own.is_empty() && !(names_none && run.has_exited() && !run.is_green()) {
                return unfit("it does not fail with the issue", Some(&run));
            }
            failure = own.first().map(|test| Failure::of(&run, test).message());
            failures.push(own);
        }
        let tests = &failures[0] & &failures[1];
        if tests.is_empty() && failures.iter().any(|named| !named.is_empty()) {
            return unfit("it is flaky: a rerun did not agree", None);
        }

        let others: Vec<_> =
            self.case.issues.iter().filter(|it| it.id != issue.id).cloned().collect();
        let others = self.planting(&others)?;
        let shared = !others.is_empty() && {
            let run = self.run_with_test(&others, &file, &name("others"))?;
            if tests.is_empty() {
                !run.is_green()
            } else {
                !tests.iter().all(|it| run.tests.has_passed(it))
            }
        };
        Ok(Ok(AttachedTest { file, failing: FailingTests { tests, shared }, model: None, failure }))
    }

    pub(super) fn run_with_test(
        &mut self,
        changes: &Changes,
        test: &TestFile,
        name: &str,
    ) -> Result<Run> {
        let mut changes = changes.clone();
        changes.insert(test.path.clone().into(), Some(test.content.clone().into_bytes()));
        self.test_file.clone_from(&test.path);
        let run = self.run(Step::Tests, &changes, name);
        self.test_file.clear();
        run
    }
}
