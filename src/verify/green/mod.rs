//! `verify --green`: the test that catches a bug becomes its proof and leaves the PR, and what
//! stays passes the build, the linters and the tests.

mod choice;
mod search;

mod trigger;

use std::collections::BTreeMap;

use anyhow::Result;

use super::hide::PrTests;
use super::repair::Recipe;
use super::{Runner, Settings, in_parallel, store};
use crate::analysis::Change;
use crate::dataset::{Case, CaseKind, Dataset, IssueKind, LeftOutCase, Loss};
use crate::git::Repo;
use crate::inject::{Injector, revised};
use crate::llm::Model;
use search::Search;

/// What became of a case.
pub enum Greened {
    Kept(Box<Case>),
    LeftOut(Loss, String),
    /// A model has yet to answer, so nothing is decided.
    Waiting,
}

/// Why the work on a case ends early.
enum Stop {
    Lost(Loss, String),
    Waiting,
    Error(anyhow::Error),
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Self {
        Self::Error(error)
    }
}

/// The cases that have no result from these settings, with those that other settings left out.
pub fn pending(dataset: &Dataset, settings: &Settings) -> Result<Vec<Case>> {
    let digest = Some(settings.digest());
    let kept = dataset.cases.iter().map(|case| (case.green_with.clone(), case.clone()));
    let left_out = dataset.left_out()?.into_iter().map(|line| (line.verified_with, line.case));
    let undone = kept.chain(left_out).filter(|(with, _)| settings.again || *with != digest);
    Ok(undone.map(|(_, case)| case).filter(|case| case.kind != CaseKind::Historical).collect())
}

/// Saves each case as it ends, and tells `report`. One case's error does not stop the others.
pub fn run(
    dataset: &Dataset,
    cases: &[&Case],
    repos: &BTreeMap<String, Repo>,
    settings: &Settings,
    model: Option<&Model>,
    report: impl FnMut(&Case, Result<Greened>),
) -> Result<()> {
    let mut recipes = BTreeMap::new();
    for case in cases {
        if !recipes.contains_key(&case.repo) {
            recipes.insert(&case.repo, Recipe::of(dataset, case)?);
        }
    }
    let verify = |case: &Case| {
        let repo = &repos[&case.repo];
        match make_green(dataset, case, repo, &recipes[&case.repo], settings, model) {
            Ok(green) => {
                let agents_md = dataset.agents_md(dataset.source_of(case)?)?;
                let diff = green.with_issues(repo, &green.issues, &agents_md)?.diff()?;
                store::replace_case(dataset.root(), case, &green, &diff)?;
                Ok(Greened::Kept(Box::new(green)))
            }
            Err(Stop::Lost(loss, detail)) => {
                // A tool is soon installed, and a network comes back.
                let verified_with = (loss != Loss::SetupFails).then(|| settings.digest());
                let line =
                    LeftOutCase { loss, detail: detail.clone(), verified_with, case: case.clone() };
                store::leave_out(dataset.root(), line)?;
                Ok(Greened::LeftOut(loss, detail))
            }
            Err(Stop::Waiting) => Ok(Greened::Waiting),
            Err(Stop::Error(error)) => Err(error),
        }
    };
    in_parallel(cases, settings.jobs, verify, report)
}

fn make_green(
    dataset: &Dataset,
    case: &Case,
    repo: &Repo,
    recipe: &Recipe,
    settings: &Settings,
    model: Option<&Model>,
) -> Result<Case, Stop> {
    // What an earlier run withheld is decided anew.
    let case = revised(repo, case, case.issues.clone(), Vec::new())?;
    let change = Change::between(repo, case.base_sha.parse()?, case.merged_sha.parse()?)?;
    let tests = PrTests::load(repo, &change)?;
    let mut bugs =
        case.issues.iter().filter(|it| it.edit.is_some() && it.label.kind == IssueKind::Bug);
    let needs_bug = bugs.clone().next().is_some() && recipe.settings.bugs.min > 0;
    let may_have_witness = model.is_some() || bugs.any(|bug| bug.proof.attached_test.is_some());
    let test_files = tests.paths();
    if needs_bug && test_files.is_empty() && !may_have_witness {
        return Err(Stop::Lost(Loss::NoOwnTests, "the PR adds or changes no test".to_owned()));
    }
    let injector = Injector::new(repo, &recipe.rules, &recipe.settings)?;
    let mut runner = Runner::open(dataset, &case, repo, settings)?;
    if let Some(fault) = &runner.setup_fault {
        return Err(Stop::Lost(Loss::SetupFails, fault.clone()));
    }
    runner.own_tests = test_files;
    let unplanted = case.issues.iter().filter(|it| it.edit.is_none()).cloned().collect();
    let bare = revised(repo, &case, unplanted, Vec::new())?;
    let search = Search {
        runner,
        recipe,
        injector: &injector,
        change: &change,
        tests: &tests,
        bare,
        model,
        refusals: BTreeMap::new(),
    };
    choice::assemble(search)
}
