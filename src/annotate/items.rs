//! Everything that wants a decision.

use std::borrow::Cow;
use std::collections::HashSet;

use super::diff_view::reviewed_line;
use super::entry::{Addition, Place};
use super::item_id::ItemId;
use super::rules::Rule;
use crate::dataset::{Case, Issue, Location, MAX_SPAN, Raiser, Severity, SourceInfo, Suspect};
use crate::edit::LineSpan;
use crate::score::queue::Wanted;

pub struct Item<'a> {
    pub subject: ItemId,
    pub matter: Matter<'a>,
}

pub enum Matter<'a> {
    Issue(&'a Case, Box<Claim<'a>>),
    Clean(&'a Case),
    Rule(&'a SourceInfo, &'a Rule),
    Finding(&'a Case, &'a Wanted),
}

/// An issue of the key, or one that waits to join it.
#[derive(Clone)]
pub struct Claim<'a> {
    pub subject: ItemId,
    pub issue: Cow<'a, Issue>,
    /// `None` if it is in the key.
    pub raised_by: Option<Raiser>,
}

impl<'a> Item<'a> {
    pub fn case(&self) -> Option<&'a Case> {
        match self.matter {
            Matter::Issue(case, _) | Matter::Clean(case) | Matter::Finding(case, _) => Some(case),
            Matter::Rule(..) => None,
        }
    }
}

/// What the dataset itself says of a case. Hashing it is most of a request's work, so it is kept.
pub struct Stored<'a> {
    pub case: &'a Case,
    claims: Vec<Claim<'a>>,
}

impl<'a> Stored<'a> {
    pub fn new(case: &'a Case) -> Self {
        let keyed = |issue| Claim {
            subject: ItemId::of_issue(case, issue),
            issue: Cow::Borrowed(issue),
            raised_by: None,
        };
        let suspects = case.opinion.suspects.iter().map(|suspect| suspected(case, suspect));
        Self { case, claims: case.issues.iter().map(keyed).chain(suspects).collect() }
    }

    /// The case's issues, and then those that were raised for it and have not joined them.
    pub fn claims(&self, additions: &[&Addition]) -> Vec<Claim<'a>> {
        let added = additions.iter().filter(|it| it.case == self.case.id).map(|it| Claim {
            subject: it.subject(),
            issue: Cow::Owned(it.issue()),
            raised_by: Some(if it.finding.is_some() {
                Raiser::Reviewer
            } else {
                Raiser::Annotator
            }),
        });
        let records = self.case.issues.iter().filter_map(|it| it.validation.record.as_ref());
        let mut taken: HashSet<_> = records.map(|record| record.subject.clone()).collect();
        let claims = self.claims.iter().cloned().chain(added);
        claims.filter(|it| it.raised_by.is_none() || taken.insert(it.subject.0.clone())).collect()
    }

    /// Its claims, and its cleanness if the key says that it has no issue.
    pub fn items(&self, additions: &[&Addition]) -> Vec<Item<'a>> {
        let case = self.case;
        let issues = self.claims(additions).into_iter().map(|claim| Item {
            subject: claim.subject.clone(),
            matter: Matter::Issue(case, Box::new(claim)),
        });
        let clean = || Item { subject: ItemId::of_clean(case), matter: Matter::Clean(case) };
        issues.chain(case.issues.is_empty().then(clean)).collect()
    }
}

fn suspected<'a>(case: &Case, suspect: &Suspect) -> Claim<'a> {
    let path = &suspect.as_merged.file_path;
    let lines: Vec<_> = suspect.snippet.split('\n').take(MAX_SPAN as usize).collect();
    let start = reviewed_line(case, path, suspect.as_merged.start_line);
    let span = LineSpan::new(start, start.saturating_add(lines.len() as u32 - 1));
    let addition = Addition {
        case: case.id.clone(),
        place: Place { at: Location::new(path, span), snippet: lines.join("\n") },
        title: suspect.title.clone(),
        description: suspect.description.clone(),
        family: suspect.family,
        severity: Severity::Medium,
        finding: None,
    };
    let mut issue = addition.issue();
    issue.opinion.model = Some(suspect.model.clone());
    let subject = ItemId::of_suspect(case, suspect);
    Claim { subject, issue: Cow::Owned(issue), raised_by: Some(Raiser::Model) }
}
