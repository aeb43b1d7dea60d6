//! Items as the page gets them. `page/types.d.ts` describes the same shapes.
//!
//! What would bias a vote stays here: others' votes until there is a disagreement to settle, and a
//! finding's reviewers and judge.

use std::collections::HashSet;

use anyhow::Result;
use serde_json::{Value, json};

use super::agreement::agreements;
use super::ballots::Standing;
use super::diff_view::DiffView;
use super::entry::{Action, Addition, Annotator, Verdict, Vote};
use super::inventory::Inventory;
use super::item_id::ItemId;
use super::items::{Claim, Item, Matter};
use super::tally::Tally;
use crate::dataset::{CaseId, Issue};

/// What one annotator may see.
pub struct View<'a> {
    pub inventory: &'a Inventory<'a>,
    pub tally: &'a Tally<'a>,
    pub annotator: &'a Annotator,
}

impl View<'_> {
    pub fn state(&self, warnings: &[String]) -> Value {
        let items = self.inventory.items(self.tally, Some(self.annotator));
        let not_clean: HashSet<_> = (items.iter())
            .filter(|it| it.claim().is_some() && self.tally.on(&it.subject).binds(self.annotator))
            .filter_map(|it| Some(&it.case()?.id))
            .collect();
        let mut state = json!({
            "annotator": self.annotator,
            "agreement": agreements(self.tally),
            "last": self.tally.last_by(self.annotator),
            "warnings": warnings,
        });
        state["items"] = items.iter().map(|item| self.summary(item, &not_clean)).collect();
        state
    }

    /// A line of the page's list.
    fn summary(&self, item: &Item<'_>, not_clean: &HashSet<&CaseId>) -> Value {
        let (title, mut tags) = match &item.matter {
            Matter::Issue(_, claim) => (claim.issue.label.title.as_str(), tags(&claim.issue)),
            Matter::Clean(case) => (case.pr.title.as_str(), Vec::new()),
            Matter::Rule(_, rule) => (rule.title.as_str(), vec![rule.id.clone()]),
            Matter::Finding(_, it) => (it.message.as_str(), it.file.iter().cloned().collect()),
            Matter::UnknownFinding => ("", Vec::new()),
        };
        tags.extend(item.case().and_then(|case| case.pr.number).map(|it| format!("#{it}")));
        let repo = match &item.matter {
            Matter::Rule(source, _) => Some(&source.name),
            _ => item.case().map(|case| &case.repo),
        };
        let ballots = self.tally.on(&item.subject);
        let current = ballots.current();
        let dispute = ballots.is_contested().then(|| {
            let votes: Vec<_> = current.values().collect();
            json!({"votes": votes, "settlement": ballots.settlement, "agreed": ballots.agreed()})
        });
        let is_candidate = item.claim().is_some_and(|claim| claim.is_candidate);
        json!({
            "subject": item.subject,
            "queue": if is_candidate { json!("candidate") } else { json!(item.subject.queue()) },
            "repo": repo,
            "case": item.case().map(|case| &case.id),
            "title": title.chars().take(200).collect::<String>(),
            "tags": tags,
            "mine": current.get(self.annotator),
            "corrections": ballots.corrections_by(self.annotator),
            "moot": self.moot(item, not_clean),
            "dispute": dispute,
        })
    }

    /// Why the item needs no vote from this annotator.
    fn moot(&self, item: &Item<'_>, not_clean: &HashSet<&CaseId>) -> Option<&'static str> {
        if let Matter::Clean(case) = item.matter {
            let why = "An issue was raised for it, so it is not clean unless you reject that.";
            return not_clean.contains(&case.id).then_some(why);
        }
        let rule = self.tally.on(&self.inventory.rule_of(item)?.subject);
        let own = rule.vote_of(self.annotator);
        // Another's reject stays hidden, since this annotator may yet dispute it.
        let is_known =
            rule.settlement.is_some() || own.is_some_and(|it| it.verdict == Verdict::Reject);
        (is_known && rule.standing() == Standing::Rejected)
            .then_some("Its rule is rejected, so it leaves the key whatever the votes on it.")
    }

    /// One screen.
    pub fn detail(&self, subject: &ItemId) -> Result<Value> {
        let (item, mut claims) = self.inventory.item(subject, self.tally, self.annotator)?;
        let mut detail = match &item.matter {
            Matter::Issue(_, claim) => {
                if claim.is_candidate {
                    // Two candidates that were matched with each other would both be lost.
                    let is_own = |it: &Claim<'_>| self.tally.on(&it.subject).binds(self.annotator);
                    claims.retain(|it| it.subject != *subject && (!it.is_candidate || is_own(it)));
                }
                self.claim(&item, claim)
            }
            Matter::Clean(_) | Matter::UnknownFinding => json!({}),
            Matter::Rule(source, rule) => {
                let violations = self.inventory.violations_of(&source.name, rule);
                json!({"rule": rule.stored, "violations": violations})
            }
            Matter::Finding(_, it) => {
                // Offering the issue that was made from it would give another's vote away.
                let own = Addition::subject_for(&it.key);
                let is_added = claims.extract_if(.., |claim| claim.subject == own).count() > 0;
                let added = self.tally.addition_by(self.annotator, &own).filter(|_| is_added);
                json!({
                    "added": added.map(|addition| known(&own, &addition.issue())),
                    "finding": {
                        "key": it.key,
                        "message": it.message,
                        "file_path": it.file,
                        "start_line": it.start_line,
                        "end_line": it.end_line,
                    },
                })
            }
        };
        detail["known"] = claims.iter().map(|it| known(&it.subject, &it.issue)).collect();
        detail["pr"] = json!(item.case().map(|case| &case.pr));
        Ok(detail)
    }

    fn claim(&self, item: &Item<'_>, claim: &Claim<'_>) -> Value {
        let mut issue = claim.issue.clone().into_owned();
        issue.grounds.found_by.clear();
        let later = issue.grounds.later_change.as_ref();
        json!({
            "raised_by": claim.raised_by,
            "fix": issue.fix.as_deref().map(DiffView::new),
            "later_diff": later.map(|later| DiffView::of_hunks(&issue.file_path, &later.diff)),
            "rule": self.inventory.rule_of(item).map(|rule| &rule.stored),
            "issue": issue,
        })
    }

    /// What the action, which is not yet counted, does beyond what its author can see.
    pub fn side_effects(&self, action: &Action) -> Vec<String> {
        let (mut notes, mut votes) = (Vec::new(), Vec::new());
        match action {
            Action::Vote(vote) => votes.push(vote.clone()),
            Action::Add(addition) => {
                let subject = addition.subject();
                if let Some(first) = self.tally.on(&subject).author()
                    && first != self.annotator
                {
                    notes.push(format!(
                        "{first} had added it: their lines and text stand, but for text you changed"
                    ));
                }
                let subjects = addition.finding.iter().map(ItemId::of_finding).chain([subject]);
                votes.extend(subjects.map(|subject| Vote::new(subject, Verdict::Accept)));
            }
            Action::Settle(_) | Action::Undo { .. } => {}
        }
        if votes.iter().any(|vote| self.tally.on(&vote.subject).is_reopened_by(vote)) {
            notes.push("This reopens a settled disagreement".to_owned());
        }
        notes
    }
}

/// The words by which the filter finds an issue.
fn tags(issue: &Issue) -> Vec<String> {
    let label = &issue.label;
    let mut tags = vec![label.kind.to_string(), label.severity.to_string()];
    tags.extend([label.family.to_string(), label.origin.to_string()]);
    tags.extend(label.operator.iter().chain(&label.rule_id).cloned());
    tags.extend(issue.grounds.grade.map(|grade| grade.to_string()));
    tags.extend([issue.file_path.clone(), issue.id.clone()]);
    tags
}

fn known(subject: &ItemId, issue: &Issue) -> Value {
    json!({
        "subject": subject,
        "title": issue.label.title,
        "description": issue.label.description,
        "family": issue.label.family,
        "severity": issue.label.severity,
        "file_path": issue.file_path,
        "start_line": issue.start_line,
        "end_line": issue.end_line,
    })
}
