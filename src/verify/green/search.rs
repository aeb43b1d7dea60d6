//! Tries a PR's candidate bugs on its own tests, for those that few of them catch.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;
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

/// The bugs that a case may still take.
#[derive(Default)]
pub struct Bugs {
    /// The PR's own tests with nothing planted. Absent if it has none.
    clean: Option<Run>,
    /// The likeliest first, each with the number of its log.
    untried: VecDeque<(usize, Issue)>,
    /// Those that a few tests catch, and the case's own that none does.
    tried: Vec<Contender>,
}

/// An issue that may join the case.
#[derive(Clone)]
pub struct Contender {
    /// On the lines of the PR with nothing else planted.
    pub issue: Issue,
    /// What must be withheld for it.
    pub targets: BTreeSet<Target>,
    /// Names the logs of a bug that tests catch.
    number: usize,
    /// The code of the row that seems to fail first.
    row: Option<String>,
}

impl Contender {
    pub fn new(issue: Issue) -> Self {
        Self { issue, targets: BTreeSet::new(), number: 0, row: None }
    }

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

    /// Tries the case's own bugs, and lines up the others.
    pub fn start(&mut self, own: Vec<Issue>) -> Result<Bugs, Stop> {
        if own.is_empty() || self.runner.own_tests.is_empty() {
            let tried = own.into_iter().map(Contender::new).collect();
            return Ok(Bugs { tried, ..Bugs::default() });
        }
        let clean = self.runner.run_own_tests(&Changes::new(), "baseline", None)?;
        if let Some(why) = unusable(Step::Tests, &clean) {
            return Err(red(Step::Tests, &clean, why));
        }
        let others = self.runner.settings.tries.saturating_sub(own.len());
        let untried = (own.len() + 1..).zip(self.alternatives(IssueKind::Bug, others)?).collect();
        let mut tried = Vec::new();
        for (number, issue) in (1..).zip(own) {
            match self.try_bug(&issue, &clean, number)? {
                Ok(contender) => tried.push(contender),
                Err(UNCAUGHT) => tried.push(Contender::new(issue)),
                Err(why) => self.refuse(IssueKind::Bug, why),
            }
        }
        Ok(Bugs { clean: Some(clean), untried, tried })
    }

    /// The best bug with a proof that is none of `taken`'s. Tests run only until there is one
    /// that no other could beat.
    pub fn next_bug(
        &mut self,
        bugs: &mut Bugs,
        taken: &[Contender],
    ) -> Result<Option<Contender>, Stop> {
        // A test that two bugs fail would single out neither.
        let taken: BTreeSet<_> = taken.iter().flat_map(Contender::failing).collect();
        let is_free = |it: &Contender| it.failing().all(|test| !taken.contains(test));
        let rank = |it: &Contender| {
            (it.issue.label.origin != Origin::Manual, it.targets.is_empty(), it.failing().count())
        };
        loop {
            let free = bugs.tried.iter().enumerate().filter(|(_, it)| is_free(it));
            let best = free.map(|(at, it)| (rank(it), at)).min();
            let is_unbeatable = best.is_some_and(|(rank, _)| rank <= (true, false, 1));
            if let Some(clean) = bugs.clean.as_ref().filter(|_| !is_unbeatable)
                && let Some((number, issue)) = bugs.untried.pop_front()
            {
                match self.try_bug(&issue, clean, number)? {
                    Ok(contender) => bugs.tried.push(contender),
                    Err(why) => self.refuse(IssueKind::Bug, why),
                }
                continue;
            }
            let Some((_, at)) = best else {
                if !bugs.tried.is_empty() {
                    self.refusals.insert((IssueKind::Bug, SAME_TEST.to_owned()), bugs.tried.len());
                }
                return Ok(None);
            };
            let best = bugs.tried.remove(at);
            let proven = match bugs.clean.as_ref().filter(|_| !best.targets.is_empty()) {
                Some(clean) => self.hidden(best, clean)?,
                None => self.witnessed(best.issue)?.map(Contender::new).ok_or(UNCAUGHT),
            };
            match proven {
                Ok(contender) => return Ok(Some(contender)),
                Err(why) => self.refuse(IssueKind::Bug, why),
            }
        }
    }

    fn try_bug(
        &mut self,
        issue: &Issue,
        clean: &Run,
        number: usize,
    ) -> Result<Result<Contender, &'static str>> {
        let alone = Case { issues: vec![issue.clone()], ..self.bare.clone() };
        let planted = self.runner.showing(&alone)?;
        let run = self.runner.run_own_tests(&planted, &format!("bug-{number}"), limit(clean))?;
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
        if BTreeSet::from_iter(targets.iter().map(|target| target.whole())).len() > MOST_TESTS {
            return Ok(Err(TOO_MANY));
        }
        let mut issue = issue.clone();
        let failures: Vec<_> = failing.iter().cloned().zip(targets.iter().copied()).collect();
        let row = trigger::record(&mut issue, &failures, &run, self.tests, |path| {
            match planted.get(Path::new(path)) {
                Some(bytes) => String::from_utf8(bytes.clone()?).ok(),
                None => self.runner.merged_text(path).ok()?,
            }
        });
        issue.proof.behavioural_oracle = Some(FailingTests { tests: failing, shared: false });
        Ok(Ok(Contender { issue, targets: targets.into_iter().collect(), number, row }))
    }

    /// The bug with the least that must be withheld for it: its rows, or else their whole tests.
    fn hidden(&mut self, bug: Contender, clean: &Run) -> Result<Result<Contender, &'static str>> {
        let alone = Case { issues: vec![bug.issue.clone()], ..self.bare.clone() };
        let whole = bug.targets.iter().map(|target| target.whole()).collect();
        let mut options = vec![bug.targets, whole];
        options.dedup();
        let (count, mut why) = (options.len(), NO_TRACELESS_WAY);
        for (number, targets) in (1..).zip(options) {
            let Some(case) = self.withholding(&alone, &targets) else { continue };
            let name = format!("bug-{}-withheld-{number}", bug.number);
            // With no other way to fall back on, the whole suite will tell.
            if number < count && !self.is_quiet(&case, clean, &name)? {
                why = OLDER_TEST;
                continue;
            }
            // A test that goes back to its old form must not demand the bug.
            let mut splices = case.withheld_edits.iter().flat_map(Edit::splices);
            let is_rewritten = splices.any(|it| !it.text.trim().is_empty());
            let without_bug = Case { issues: Vec::new(), ..case };
            if !is_rewritten || self.is_quiet(&without_bug, clean, &format!("{name}-clean"))? {
                let mut issue = bug.issue;
                if let Some(row) = bug.row.as_ref().filter(|_| number == 1) {
                    trigger::name_row(&mut issue, row);
                }
                return Ok(Ok(Contender { targets, ..Contender::new(issue) }));
            }
        }
        Ok(Err(why))
    }

    fn is_quiet(&mut self, case: &Case, clean: &Run, name: &str) -> Result<bool> {
        let changes = self.runner.showing(case)?;
        let is_gone = |path: &String| changes.get(Path::new(path)) == Some(&None);
        if self.runner.own_tests.iter().all(is_gone) {
            return Ok(true);
        }
        let run = self.runner.run_own_tests(&changes, name, limit(clean))?;
        Ok(!is_worse(Step::Tests, clean, &run))
    }

    /// The case without these tests. `None` if they cannot go, or not come back by a patch.
    pub fn withholding(&self, case: &Case, targets: &BTreeSet<Target>) -> Option<Case> {
        crate::inject::withholding(self.runner.repo, case, self.tests.without(targets)?)
    }

    /// The bug, if it has a witness or the model can write one.
    fn witnessed(&mut self, mut issue: Issue) -> Result<Option<Issue>, Stop> {
        if let Some(model) = self.model.filter(|_| issue.proof.attached_test.is_none()) {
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
const SAME_TEST: &str = "fails the same test as another bug";
pub const OLDER_TEST: &str = "fails an older test";
pub const NO_TRACELESS_WAY: &str = "fails tests that cannot go without a trace";

fn limit(clean: &Run) -> Option<Duration> {
    Some((clean.elapsed * HANG_FACTOR).max(SHORTEST_HANG))
}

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
