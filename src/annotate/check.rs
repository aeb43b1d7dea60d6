//! Refuses a decision that would make the key false or that would not count, and completes the rest.

use anyhow::{Result, bail, ensure};

use super::diff_view::{DiffView, may_move_to};
use super::entry::{About, Action, Addition, Annotator, Changes, Verdict, Vote};
use super::inventory::Inventory;
use super::item_id::ItemId;
use super::items::{Claim, Item, Matter};
use super::tally::Tally;
use crate::dataset::Case;
use crate::score::queue::FindingKey;

pub struct Check<'a> {
    pub inventory: &'a Inventory<'a>,
    pub tally: &'a Tally<'a>,
    pub annotator: &'a Annotator,
}

impl Check<'_> {
    /// Returns what the log must keep beside the action.
    pub fn action(&self, action: &mut Action) -> Result<Option<About>> {
        match action {
            Action::Vote(vote) => {
                let about = self.vote(vote)?;
                self.after_settlement(vote)?;
                Ok(about)
            }
            Action::Settle(vote) => {
                let ballots = self.tally.on(&vote.subject);
                ensure!(ballots.is_contested(), "nobody disagrees about this");
                ensure!(vote.verdict != Verdict::Unsure, "settle it by accepting or rejecting");
                if vote.verdict == Verdict::Accept && vote.same_as.is_none() {
                    vote.changes = vote.changes.clone().or(ballots.agreed());
                }
                self.vote(vote)
            }
            Action::Add(addition) => self.addition(addition),
            Action::Undo { entry } => {
                ensure!(
                    self.tally.last_by(self.annotator).is_some_and(|last| last.id == *entry),
                    "that is no longer your last decision: reload the page"
                );
                Ok(None)
            }
        }
    }

    fn vote(&self, vote: &mut Vote) -> Result<Option<About>> {
        let (item, claims) = self.inventory.item(&vote.subject, self.tally, self.annotator)?;
        let is_accept = vote.verdict == Verdict::Accept;
        if vote.verdict == Verdict::Reject {
            check_text("reason", &mut vote.reason)?;
        }
        if let Some(issue) = &vote.same_as {
            let may_match = matches!(item.matter, Matter::Finding(..))
                || item.claim().is_some_and(|claim| claim.is_candidate);
            ensure!(is_accept && may_match, "only an accepted finding can describe an issue");
            let is_known = *issue != item.subject && claims.iter().any(|it| it.subject == *issue);
            ensure!(is_known, "the case has no such issue");
        }
        match &item.matter {
            Matter::UnknownFinding => bail!("start with --findings FILE to see this finding"),
            Matter::Issue(case, claim) if is_accept && vote.same_as.is_none() => {
                self.changes(&mut vote.changes, case, claim)?
            }
            _ if !vote.changes.is_empty() => bail!("only an accepted issue can be corrected"),
            Matter::Clean(_) if is_accept => {
                let stands = |it: &&Claim<'_>| self.tally.on(&it.subject).binds(self.annotator);
                if let Some(claim) = claims.iter().find(stands) {
                    let title = &claim.issue.label.title;
                    bail!("\"{title}\" was raised for it: reject that issue first, or undo it");
                }
            }
            _ => {}
        }
        Ok(about(&item))
    }

    /// A vote on a settled item must not undo the settlement by accident, or be lost beneath it.
    fn after_settlement(&self, vote: &Vote) -> Result<()> {
        let ballots = self.tally.on(&vote.subject);
        let Some(settlement) = &ballots.settlement else { return Ok(()) };
        let (settler, settled) = (&settlement.annotator, &settlement.vote);
        let is_repeat = ballots.vote_of(self.annotator).is_some_and(|own| {
            (own.verdict, &own.changes, &own.same_as)
                == (vote.verdict, &vote.changes, &vote.same_as)
        });
        if ballots.is_reopened_by(vote) {
            ensure!(
                !is_repeat,
                "that is already your vote, and {settler} has settled it: \
                 to change the outcome, settle it again under Disagreements"
            );
        } else {
            ensure!(
                is_repeat || settled.changes.clone().or(vote.changes.clone()) == settled.changes,
                "{settler} has settled it: make the correction under Disagreements"
            );
        }
        Ok(())
    }

    fn changes(&self, changes: &mut Changes, case: &Case, claim: &Claim<'_>) -> Result<()> {
        let issue = &claim.issue;
        changes.title.iter_mut().try_for_each(|it| check_text("title", it))?;
        changes.description.iter_mut().try_for_each(|it| check_text("description", it))?;
        let Some(place) = &mut changes.place else {
            let is_placed = !claim.is_candidate || issue.lines().is_some();
            ensure!(is_placed, "it has no lines yet: select them, and accept it with Edit");
            return Ok(());
        };
        if !claim.is_candidate {
            let has_lines = issue.lines().is_some();
            ensure!(has_lines, "this issue is about a missing change, so has no lines");
            ensure!(place.at.file_path == issue.file_path, "the issue is in {}", issue.file_path);
        }
        *place = DiffView::of(self.inventory.dataset, case)?.place(&place.at)?;
        ensure!(
            may_move_to(issue, &place.at),
            "those lines do not show the planted edit: include a line of it, or reject the issue"
        );
        Ok(())
    }

    fn addition(&self, addition: &mut Addition) -> Result<Option<About>> {
        let dataset = self.inventory.dataset;
        let case = dataset.case(&addition.case.0)?;
        addition.case = case.id.clone();
        check_text("title", &mut addition.title)?;
        check_text("description", &mut addition.description)?;
        addition.place = DiffView::of(dataset, case)?.place(&addition.place.at)?;
        let Changes { title, description, severity, .. } = &addition.changes;
        addition.changes = Changes {
            title: title.as_ref().map(|_| addition.title.clone()),
            description: description.as_ref().map(|_| addition.description.clone()),
            severity: severity.map(|_| addition.severity),
            place: None,
        };
        let subject = addition.subject();
        addition.replaces = self.tally.addition_by(self.annotator, &subject).is_some();
        let Some(key) = &addition.finding else { return Ok(None) };
        let finding = ItemId::of_finding(key);
        let (item, claims) = self.inventory.item(&finding, self.tally, self.annotator)?;
        ensure!(item.case().is_some_and(|it| it.id == case.id), "the case has no such finding");
        ensure!(
            !claims.iter().any(|claim| claim.subject == subject && claim.is_in_key()),
            "it has joined the key already: correct it under Issues"
        );
        Ok(about(&item))
    }
}

fn about(item: &Item<'_>) -> Option<About> {
    match &item.matter {
        Matter::Finding(_, finding) => Some(About::Finding(Box::new((*finding).clone()))),
        Matter::Issue(_, claim) if !claim.issue.grounds.findings.is_empty() => {
            let keys = claim.issue.grounds.findings.iter().map(|it| FindingKey(it.key.clone()));
            Some(About::Group(keys.collect()))
        }
        _ => None,
    }
}

fn check_text(name: &str, text: &mut String) -> Result<()> {
    *text = text.trim().to_owned();
    ensure!(!text.is_empty(), "give a {name}");
    Ok(())
}
