//! Looks for the evidence of each group of one case's findings, the cheapest first.

use std::slice;

use anyhow::{Context, Result};

use super::group::{self, Group};
use super::history::Aftermath;
use super::place::{self, Shown};
use super::reading::Reading;
use super::{Settings, Source, Summary};
use crate::analysis::{Change, Project};
use crate::assist::{self, Trial, Witness};
use crate::dataset::{Case, CaseKind, Dataset, Grade, Issue, Location};
use crate::llm::{Model, Unanswered};
use crate::mined::{Trees, overlap};
use crate::score::{Outcome, Verdict, likeness};
use crate::select::Diff;
use crate::source::MergedPr;
use crate::verify::Runner;

/// What a candidate's place in the queue is made of.
const USUAL_PRIORITY: u32 = 30;
const FOR_EACH_REVIEWER: u32 = 15;
const FOR_A_MODEL: u32 = 25;
const FOR_A_LATER_CHANGE: f64 = 20.0;
/// Two findings that one change answers are one defect if they are this alike.
const SAME_TOPIC: f64 = 0.24;
/// Two that are shown to be real in other ways are if they are this alike.
const SAME_FAULT: f64 = 0.35;

pub struct CasePool<'a> {
    dataset: &'a Dataset,
    case: &'a Case,
    source: &'a Source<'a>,
    settings: &'a Settings<'a>,
    shown: Shown,
    trees: Trees,
    /// These are costly, and made only once a model needs them.
    change: Option<Change>,
    setting: Option<String>,
    runner: Option<Runner<'a>>,
    pooled: Case,
    summary: Summary,
}

impl<'a> CasePool<'a> {
    /// The case with its larger key.
    pub fn run(
        dataset: &'a Dataset,
        case: &'a Case,
        verdicts: &[&Verdict<'_>],
        source: &'a Source<'a>,
        settings: &'a Settings<'a>,
    ) -> Result<(Case, Summary)> {
        let repo = source.repo;
        let (base, merged) = (case.base_sha.parse()?, case.merged_sha.parse()?);
        let own = Diff::read(repo, base, merged)?;
        let own = own.with_context(|| format!("the clone lacks the commit {merged}"))?;
        let mut pool = Self {
            dataset,
            case,
            source,
            settings,
            shown: Shown::of(&String::from_utf8_lossy(&dataset.diff(case)?)),
            trees: Trees::of(repo, case)?,
            change: None,
            setting: None,
            runner: None,
            pooled: case.clone(),
            summary: Summary::default(),
        };
        let pr = MergedPr {
            info: case.pr.clone(),
            author: String::new(),
            by_app: false,
            merged_time: case.pr.merged_at.parse::<jiff::Timestamp>()?.as_second(),
            base: Some(base),
            merged,
        };
        let aftermath = Aftermath::new(repo, &source.history, &pr, &own)?;
        for group in pool.groups(verdicts) {
            pool.weigh(&group, &aftermath)?;
        }
        let was_clean = case.kind == CaseKind::Clean;
        pool.summary.no_longer_clean = usize::from(was_clean && pool.pooled.kind != case.kind);
        Ok((pool.pooled, pool.summary))
    }

    fn groups<'v>(&mut self, verdicts: &[&Verdict<'v>]) -> Vec<Group<'v>>
    where
        'a: 'v,
    {
        let mut open = Vec::new();
        for verdict in verdicts {
            let finding = verdict.finding;
            if matches!(verdict.outcome, Outcome::Unmatched | Outcome::Valid) {
                let at = self.shown.place(finding);
                self.summary.findings += 1;
                self.summary.unplaced += usize::from(at.is_none());
                open.extend(at.map(|at| (finding, at)));
            } else if let Some(issue) =
                verdict.issue_index.and_then(|at| self.pooled.issues.get_mut(at))
            {
                credit(issue, slice::from_ref(&finding.reviewer));
            }
        }
        let mut groups = Vec::from_iter(self.case.candidates.iter().filter_map(Group::resume));
        group::gather(&mut groups, open);
        groups
    }

    fn weigh(&mut self, group: &Group<'_>, aftermath: &Aftermath<'_>) -> Result<()> {
        let mut issue = place::issue(group.message(), &group.at.file_path);
        self.trees.locate(&mut issue, &group.at)?;
        issue.grounds.findings.clone_from(&group.findings);
        issue.grounds.found_by = group.reviewers.iter().map(|&name| name.to_owned()).collect();
        if let Some(earlier) = group.earlier {
            (issue.id, issue.opinion) = (earlier.id.clone(), earlier.opinion.clone());
        }
        let others = u32::try_from(group.reviewers.len().saturating_sub(1))?;
        let mut priority = USUAL_PRIORITY + FOR_EACH_REVIEWER * others.min(4);
        if others > 0 {
            issue.grounds.reasons.push(format!("{} reviewers say so.", others + 1));
        }

        let mut grade = None;
        match self.trees.as_merged(&group.at)? {
            None => {
                issue
                    .grounds
                    .reasons
                    .push("It stands on a planted edit, and may mean that.".into());
                priority /= 2;
            }
            Some(at) => {
                // A fault in other lines may be older than the PR, so only a person admits it.
                let is_own = self.shown.changes(&group.at);
                if !is_own {
                    issue.grounds.reasons.push("The PR did not change these lines.".to_owned());
                }
                if let Some(reading) =
                    Reading::best((self.source, &self.trees), group.message(), &at, aftermath)?
                {
                    grade = reading.record(&mut issue, &self.trees, is_own)?;
                    priority += (FOR_A_LATER_CHANGE * reading.fit.share()) as u32;
                }
                if let Some(model) = self.settings.model.filter(|_| grade.is_none() && is_own) {
                    grade = self.ask(model, &mut issue, &at)?;
                }
            }
        }
        match (grade, issue.opinion.second_opinion.as_ref().map(|it| it.agrees)) {
            (Some(grade), _) => self.admit(issue, grade),
            (None, Some(true)) => self.hold(issue, priority + FOR_A_MODEL),
            (None, Some(false)) => self.hold(issue, priority.saturating_sub(FOR_A_MODEL)),
            (None, None) => self.hold(issue, priority),
        }
        Ok(())
    }

    /// `at` are the issue's lines in the merged PR.
    fn ask(&mut self, model: &Model, issue: &mut Issue, at: &Location) -> Result<Option<Grade>> {
        let (case, repo) = (self.case, self.source.repo);
        let merged = case.merged_sha.parse()?;
        let change = match &mut self.change {
            Some(change) => change,
            unread => unread.insert(Change::between(repo, case.base_sha.parse()?, merged)?),
        };
        // With nothing planted, so that neither an opinion nor a test can be about a planted bug.
        let mut as_merged = issue.clone();
        (as_merged.start_line, as_merged.end_line) = (Some(at.start_line), Some(at.end_line));
        as_merged.id = format!("finding-{}", issue.grounds.findings[0].key);
        let trial = match &self.settings.tests {
            None => {
                let asked = assist::opinion(model, &as_merged, None, change, self.trees.merged())?;
                Trial { lack: asked.as_ref().err().cloned(), opinion: asked.ok(), proof: None }
            }
            Some(tests) => {
                let witness = Witness { model, repo, merged, issue: &as_merged };
                let setting = self.setting.get_or_insert_with(|| {
                    let project = Project::at(repo, merged, &self.source.summaries);
                    let command = tests.commands.test.as_deref().unwrap_or_default();
                    assist::setting_of_findings(&case.pr.title, (change, repo), &project, command)
                });
                witness.try_finding((change, setting), |file, repair| {
                    let runner = match &mut self.runner {
                        Some(runner) => runner,
                        closed => closed.insert(Runner::open(self.dataset, case, repo, tests)?),
                    };
                    let fix = Some(self.trees.merged_patch(repair)?);
                    runner.try_test(&Issue { fix, ..as_merged.clone() }, file)
                })?
            }
        };
        if let Some(lack) = trial.lack.filter(|lack| *lack != Unanswered::Pending) {
            issue.grounds.reasons.push(format!("The model gave nothing of use: {lack}."));
            self.summary.failed_trials.push(lack.to_string());
        }
        issue.opinion.second_opinion = trial.opinion.or(issue.opinion.second_opinion.take());
        if let Some((test, repair)) = trial.proof {
            let reason = "A test fails on the PR as merged, and passes with a small repair.";
            issue.grounds.reasons.push(reason.to_owned());
            (issue.fix, issue.proof.attached_test) = (self.trees.patch(&repair)?, Some(test));
            return Ok(Some(Grade::Proven));
        }
        let agrees = issue.opinion.second_opinion.as_ref().is_some_and(|it| it.agrees);
        Ok((agrees && self.settings.trusts_model).then_some(Grade::ModelOpinion))
    }

    fn admit(&mut self, issue: Issue, grade: Grade) {
        let pooled = &mut self.pooled;
        // Of the candidates, only those from history are sure enough to be taken for this one.
        let is_replaced = |it: &Issue| it.fixed_by.is_some() && is_same_defect(it, &issue);
        pooled.candidates.retain(|other| !is_replaced(other) && other.id != issue.id);
        match pooled.issues.iter_mut().find(|known| is_same_defect(known, &issue)) {
            Some(known) => {
                credit(known, &issue.grounds.found_by);
                known.grounds.findings.extend(issue.grounds.findings);
                self.summary.known += 1;
            }
            None => {
                pooled.admit(issue, grade);
                *self.summary.groups.entry(grade).or_default() += 1;
            }
        }
    }

    /// A candidate keeps its id from one run to the next.
    fn hold(&mut self, mut issue: Issue, priority: u32) {
        *self.summary.groups.entry(Grade::Candidate).or_default() += 1;
        match self.pooled.candidates.iter_mut().find(|earlier| earlier.id == issue.id) {
            Some(earlier) => {
                (issue.grounds.grade, issue.grounds.priority) =
                    (Some(Grade::Candidate), Some(priority));
                *earlier = issue;
            }
            None => self.pooled.add_candidate(issue, priority),
        }
    }
}

/// Adds finders to a pooled issue. One that the key had without any reviewer gets none.
fn credit(issue: &mut Issue, reviewers: &[String]) {
    let found_by = &mut issue.grounds.found_by;
    if !found_by.is_empty() {
        found_by.extend_from_slice(reviewers);
        found_by.sort();
        found_by.dedup();
    }
}

/// One commit may mend two faults at one place, so two reviewers' words must also agree.
fn is_same_defect(known: &Issue, new: &Issue) -> bool {
    let commit = |issue: &Issue| issue.fixed_by.as_ref().map(|it| it.commit.clone());
    let place = |issue: &Issue| issue.lines().map(|lines| Location::new(&issue.file_path, lines));
    let is_there = |at: &Location| {
        let near = Location::new(&at.file_path, at.lines().widened(3));
        place(known).iter().chain(&known.also_at).any(|own| overlap(own, &near))
    };
    let least = match commit(new).is_some_and(|own| commit(known) == Some(own)) {
        true if known.grounds.found_by.is_empty() => 0.0,
        true => SAME_TOPIC,
        false => SAME_FAULT,
    };
    known.grounds.grade.is_some()
        && place(new).is_some_and(|at| is_there(&at))
        && likeness(&known.label.description, &new.label.description) >= least
}
