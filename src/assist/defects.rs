//! Has a model read the defects that were mined from the history, to drop or to describe each.

use std::sync::atomic::Ordering;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::listing::{LEGEND, whole_lines};
use super::{Assistant, Use, check, quote};
use crate::analysis::Change;
use crate::dataset::{
    Case, Category, Family, Grade, Impact, Issue, Label, Origin, Outcome, Rejection, Severity,
};
use crate::git::Repo;
use crate::inject::Classes;
use crate::llm::{Question, schema_of};
use crate::rules::RuleSet;

const TASK: &str = "\
You help to build a benchmark for code reviewers. A later commit fixed lines that a pull request \
added. Decide whether those lines were a defect of that pull request: some reachable input behaved \
wrongly from the day it was merged, the fault lies at the stated lines, and a careful reviewer \
could have caught it then. It is none if the fix adds an ability, changes a choice, follows a later \
change in other code or in a dependency, or mends a fault that the removed lines had too. Be \
sceptical. Then describe it as that reviewer would, with no word of the later fix.";

#[derive(Deserialize, JsonSchema)]
struct Reading {
    /// A sentence or two
    reason: String,
    is_defect: bool,
    /// Null unless it is a defect
    defect: Option<Described>,
}

#[derive(Deserialize, JsonSchema)]
struct Described {
    family: Family,
    category: Category,
    impact: Impact,
    severity: Severity,
    title: String,
    /// What is wrong, what triggers it and what follows, with the real identifiers
    description: String,
}

impl Described {
    fn label(self) -> Option<Label> {
        let Self { family, category, impact, severity, title, description } = self;
        let (title, description) =
            (quote::title(&title).ok()?, quote::prose("description", &description).ok()?);
        let (category, impact, severity) = (Some(category), Some(impact), Some(severity));
        let classes = Classes { family, category, impact, severity };
        (family != Family::Compliance)
            .then(|| classes.label(Origin::History, None, title, description))
    }
}

impl Assistant {
    /// Whether a model reads each defect from the history, and so can confirm a candidate.
    pub fn reads_defects(&self) -> bool {
        self.proposer_of(Use::Bugs).is_some()
    }

    /// Revises a historical case's key, and admits the candidates that the model holds to be real.
    /// An issue on which there is no usable answer stays as it is.
    pub fn sharpen(
        &self,
        case: &mut Case,
        repo: &Repo,
        rules: &RuleSet,
    ) -> Result<Result<(), Rejection>> {
        let change = Change::between(repo, case.base_sha.parse()?, case.merged_sha.parse()?)?;
        if let Some(model) = self.proposer_of(Use::Bugs).map(|proposer| &proposer.model) {
            let reviewed = case.with_issues(repo, &[], "")?;
            let (system, schema) = (format!("{TASK}\n\n{LEGEND}"), schema_of::<Reading>());
            let (mut dropped, mut confirmed) = (Vec::new(), Vec::new());
            let mut last_reason = "it gave no usable answer".to_owned();
            for issue in case.issues.iter_mut().chain(&mut case.candidates) {
                let Some(claim) = self.claim(issue, &case.pr.title, repo)? else { continue };
                let user = claim + &check::surroundings(issue, &change, &reviewed)?;
                let question =
                    Question { name: "defect", system: &system, user: &user, schema: &schema };
                let Ok(Reading { reason, is_defect, defect }) = model.ask(&question) else {
                    continue;
                };
                let reason = crate::support::wording::excerpt(&quote::one_line(&reason));
                if !is_defect {
                    dropped.push(issue.id.clone());
                    last_reason = reason;
                } else if let Some(label) = defect.and_then(Described::label) {
                    (issue.label, issue.opinion.model) = (label, Some(model.name().to_owned()));
                    if issue.grounds.grade == Some(Grade::Candidate) {
                        issue
                            .grounds
                            .reasons
                            .push(format!("{} holds it real: {reason}", model.name()));
                        confirmed.push(issue.clone());
                    }
                }
            }
            self.dropped_defects.fetch_add(dropped.len(), Ordering::Relaxed);
            case.issues.retain(|issue| !dropped.contains(&issue.id));
            case.candidates.retain(|issue| !dropped.contains(&issue.id));
            for issue in confirmed {
                case.admit(issue, Grade::ModelOpinion);
            }
            if case.issues.iter().all(|issue| issue.label.origin == Origin::Natural) {
                let detail = format!("{} sees no defect of it: {last_reason}", model.name());
                return Ok(Err(Rejection::new(Outcome::NoSite, detail)));
            }
        }
        if let Some(checker) = &self.checker {
            self.consult(checker, case, repo, rules, &change)?;
        }
        Ok(Ok(()))
    }

    /// `None` for an issue that is no real defect.
    fn claim(&self, issue: &Issue, pr_title: &str, repo: &Repo) -> Result<Option<String>> {
        if issue.label.origin != Origin::History {
            return Ok(None);
        }
        let commit = issue.fixed_by.as_ref().map(|it| repo.commit(it.commit.parse()?));
        let message = commit.transpose()?.flatten().map(|it| it.message + "\n");
        let patch = issue.fix.as_ref().or(issue.grounds.later_change.as_ref().map(|it| &it.diff));
        let claim = json!({
            "pull_request": pr_title,
            "file_path": issue.file_path,
            "start_line": issue.start_line,
            "end_line": issue.end_line,
            "summary": issue.label.description,
            "message_of_the_fix": message.as_deref().map(|it| whole_lines(it, self.context / 4)),
            "patch_of_the_fix": patch.map(|it| whole_lines(it, self.context / 2)),
        });
        Ok(Some(format!("The claim:\n{claim}\n")))
    }
}
