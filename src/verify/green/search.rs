//! Tries a PR's candidate bugs on its own tests, for those that few of them catch.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::Result;

use super::{Stop, trigger};
use crate::analysis::Change;
use crate::assist::Witness;
use crate::dataset::{AttachedTest, Case, FailingTests, Issue, IssueKind, Loss, Origin, Step};
use crate::edit::Edit;
use crate::inject::{Injector, revised};
use crate::llm::{Model, Unanswered};
use crate::support::process::Ending;
use crate::verify::command::Run;
use crate::verify::compare::{is_worse, new_failures, unusable};
use crate::verify::failure::Failure;
use crate::verify::hide::{PrTests, Target};
use crate::verify::repair::Recipe;
use crate::verify::runner::Runner;
use crate::verify::tree::Changes;

/// A bug that more tests catch breaks the common path, and no author would have missed it.
const MOST_TESTS: usize = 3;
const MOST_ROWS: usize = 10;
/// A candidate has made a test hang once it takes this many times as long as the clean PR.
const HANG_FACTOR: u32 = 5;
const SHORTEST_HANG: Duration = Duration::from_secs(30);

pub struct Search<'a> {
    pub runner: Runner<'a>,
    pub recipe: &'a Recipe,
    pub injector: &'a Injector<'a>,
    pub change: &'a Change,
    pub tests: &'a PrTests,
    /// The case with nothing planted.
    pub bare: Case,
    pub model: Option<&'a Model>,
    /// How many candidates were passed over for each reason.
    pub refusals: BTreeMap<(IssueKind, String), usize>,
}

/// An issue that may join the case.
#[derive(Clone)]
pub struct Contender {
    /// On the lines of the PR with nothing else planted.
    pub issue: Issue,
    /// What must be withheld for it.
    pub targets: BTreeSet<Target>,
}

impl Contender {
    pub fn failing(&self) -> impl Iterator<Item = &String> {
        self.issue.proof.hidden_test.iter().flat_map(|hidden| &hidden.tests)
    }
}

impl Search<'_> {
    /// The case's own issues of a kind, each on the lines of the PR with nothing else planted.
    pub fn planted(&self, kind: IssueKind) -> Result<Vec<Issue>> {
        let case = self.runner.case;
        let alone = |issue: &Issue| {
            let mut issue =
                revised(self.runner.repo, case, vec![issue.clone()], Vec::new())?.issues.remove(0);
            trigger::forget(&mut issue);
            Ok(issue)
        };
        case.issues
            .iter()
            .filter(|it| it.edit.is_some() && it.label.kind == kind)
            .map(alone)
            .collect()
    }

    /// Up to `limit` issues that could take the place of the case's own.
    pub fn alternatives(&self, kind: IssueKind, limit: usize) -> Result<Vec<Issue>> {
        let case = self.runner.case;
        self.injector.alternatives(case, self.change, kind, limit, self.recipe.seed(case))
    }

    pub fn refuse(&mut self, kind: IssueKind, why: impl Into<String>) {
        *self.refusals.entry((kind, why.into())).or_default() += 1;
    }

    /// The bugs that a test proves, the best first.
    pub fn bugs(&mut self) -> Result<Vec<Contender>, Stop> {
        let own = self.planted(IssueKind::Bug)?;
        let wanted = own.len();
        if wanted == 0 {
            return Ok(Vec::new());
        }
        let (mut found, mut uncaught) = (Vec::<Contender>::new(), Vec::new());
        if self.runner.own_tests.is_empty() {
            uncaught = own;
        } else {
            let clean = self.runner.run_own_tests(&Changes::new(), "baseline", None)?;
            if let Some(why) = unusable(Step::Tests, &clean) {
                return Err(red(Step::Tests, &clean, why));
            }
            let others = self.runner.settings.tries.saturating_sub(wanted);
            let candidates = own.into_iter().chain(self.alternatives(IssueKind::Bug, others)?);
            for (number, issue) in candidates.enumerate() {
                let is_own = number < wanted;
                // One to spare, as the whole suite has yet to see them.
                if !is_own && found.iter().filter(|it| it.failing().count() == 1).count() > wanted {
                    break;
                }
                match self.try_bug(&issue, &clean, &format!("bug-{}", number + 1))? {
                    Ok(contender) => found.push(contender),
                    Err(UNCAUGHT) if is_own => uncaught.push(issue),
                    Err(why) => self.refuse(IssueKind::Bug, why),
                }
            }
        }
        for issue in uncaught {
            match self.witnessed(issue, found.len() < wanted)? {
                Some(issue) => found.push(Contender { issue, targets: BTreeSet::new() }),
                None => self.refuse(IssueKind::Bug, UNCAUGHT),
            }
        }
        found.sort_by_key(|it| {
            (it.issue.label.origin != Origin::Manual, it.targets.is_empty(), it.failing().count())
        });
        Ok(found)
    }

    fn try_bug(
        &mut self,
        issue: &Issue,
        clean: &Run,
        name: &str,
    ) -> Result<Result<Contender, &'static str>> {
        let limit = Some((clean.elapsed * HANG_FACTOR).max(SHORTEST_HANG));
        let alone = Case { issues: vec![issue.clone()], ..self.bare.clone() };
        let planted = self.runner.showing(&alone)?;
        let run = self.runner.run_own_tests(&planted, name, limit)?;
        let failing = innermost(new_failures(clean, &run));
        if !run.has_exited() {
            return Ok(Err("makes a test hang or crash"));
        } else if failing.is_empty() {
            return Ok(Err(if is_worse(Step::Tests, clean, &run) {
                "keeps the tests from running"
            } else {
                UNCAUGHT
            }));
        } else if failing.len() > MOST_ROWS {
            return Ok(Err(TOO_MANY));
        }
        let target = |name: &String| self.tests.target(name, &Failure::of(&run, name).message());
        let Some(targets) = failing.iter().map(target).collect::<Option<Vec<_>>>() else {
            return Ok(Err(OLDER_TEST));
        };
        let rows = BTreeSet::from_iter(targets.iter().copied());
        let whole: BTreeSet<_> = targets.iter().map(|target| target.whole()).collect();
        if whole.len() > MOST_TESTS {
            return Ok(Err(TOO_MANY));
        }
        let mut options = vec![rows, whole];
        options.dedup();
        let mut why = NO_TRACELESS_WAY;
        for (number, withheld) in options.into_iter().enumerate() {
            let Some(case) = self.withholding(&alone, &withheld) else { continue };
            // A test that goes back to its old form must not demand the bug.
            let without_bug = Case { issues: Vec::new(), ..case.clone() };
            let is_rewritten = case
                .withheld_edits
                .iter()
                .flat_map(Edit::splices)
                .any(|it| !it.text.trim().is_empty());
            let name = format!("{name}-withheld-{}", number + 1);
            if !self.is_quiet(&case, clean, &name, limit)? {
                why = OLDER_TEST;
            } else if !is_rewritten
                || self.is_quiet(&without_bug, clean, &format!("{name}-clean"), limit)?
            {
                let mut issue = issue.clone();
                let failures: Vec<_> = failing.iter().cloned().zip(targets).collect();
                trigger::record(&mut issue, &failures, &run, self.tests, |path| {
                    match planted.get(std::path::Path::new(path)) {
                        Some(bytes) => String::from_utf8(bytes.clone()?).ok(),
                        None => self.runner.merged_text(path).ok()?,
                    }
                });
                issue.proof.behavioural_oracle =
                    Some(FailingTests { tests: failing, shared: false });
                return Ok(Ok(Contender { issue, targets: withheld }));
            }
        }
        Ok(Err(why))
    }

    /// Whether what is left of the PR's own test files passes in this case.
    fn is_quiet(
        &mut self,
        case: &Case,
        clean: &Run,
        name: &str,
        limit: Option<Duration>,
    ) -> Result<bool> {
        let changes = self.runner.showing(case)?;
        let is_gone = |path: &String| changes.get(std::path::Path::new(path)) == Some(&None);
        if self.runner.own_tests.iter().all(is_gone) {
            return Ok(true);
        }
        Ok(!is_worse(Step::Tests, clean, &self.runner.run_own_tests(&changes, name, limit)?))
    }

    /// The case without these tests. `None` if they cannot go, or not come back by a patch.
    pub fn withholding(&self, case: &Case, targets: &BTreeSet<Target>) -> Option<Case> {
        crate::inject::withholding(self.runner.repo, case, self.tests.without(targets)?)
    }

    /// The bug, if it has a witness or the model, when `may_ask`, can write one.
    fn witnessed(&mut self, mut issue: Issue, may_ask: bool) -> Result<Option<Issue>, Stop> {
        if let Some(model) = self.model.filter(|_| may_ask && issue.proof.attached_test.is_none()) {
            let witness = Witness {
                model,
                repo: self.runner.repo,
                merged: self.change.merged,
                issue: &issue,
            };
            issue.proof.attached_test =
                match witness.find(|file| self.runner.try_test(&issue, file))? {
                    Ok(test) => Some(AttachedTest { model: Some(model.name().to_owned()), ..test }),
                    Err(Unanswered::Pending) => return Err(Stop::Waiting),
                    Err(_) => None,
                };
        }
        trigger::record_witness(&mut issue);
        Ok(issue.proof.attached_test.is_some().then_some(issue))
    }
}

const UNCAUGHT: &str = "fails no test of the PR";
const TOO_MANY: &str = "fails too many tests";
pub const OLDER_TEST: &str = "fails an older test";
pub const NO_TRACELESS_WAY: &str = "fails tests that cannot go without a trace";

/// The loss of a case whose PR fails this step as it was merged.
pub fn red(step: Step, run: &Run, why: String) -> Stop {
    let is_missing = matches!(run.ending, Ending::Exited(126 | 127));
    Stop::Lost(
        if is_missing { Loss::SetupFails } else { Loss::RedAsMerged },
        format!("{step}: {why}"),
    )
}

/// Without the tests that fail only because a subtest does.
fn innermost(tests: BTreeSet<String>) -> BTreeSet<String> {
    let has_inner = |name: &&String| {
        !name.contains([':', ' ']) && tests.iter().any(|it| it.starts_with(&format!("{name}/")))
    };
    tests.iter().filter(|name| !has_inner(name)).cloned().collect()
}
