//! Everything that wants a decision.

use std::borrow::Cow;
use std::collections::HashSet;

use super::diff_view::reviewed_line;
use super::entry::{Addition, Changes, Finding, Place};
use super::item_id::ItemId;
use super::rules::Rule;
use crate::dataset::{
    Case, CaseKind, Issue, Location, MAX_SPAN, Raiser, Severity, SourceInfo, Suspect,
};
use crate::edit::LineSpan;

pub struct Item<'a> {
    pub subject: ItemId,
    pub matter: Matter<'a>,
}

pub enum Matter<'a> {
    Issue(&'a Case, Box<Claim<'a>>),
    Clean(&'a Case),
    Rule(&'a SourceInfo, &'a Rule),
    Finding(&'a Case, &'a Finding),
    /// A disputed finding that was not given, and that the logs do not quote.
    UnknownFinding,
}

/// An issue of the key, or one that waits to join it.
#[derive(Clone)]
pub struct Claim<'a> {
    pub subject: ItemId,
    pub issue: Cow<'a, Issue>,
    /// `None` if it is in the key, or if only history points to it.
    pub raised_by: Option<Raiser>,
    /// It is among the case's `candidates`.
    pub is_candidate: bool,
}

impl Claim<'_> {
    pub fn is_in_key(&self) -> bool {
        self.raised_by.is_none() && !self.is_candidate
    }
}

impl<'a> Item<'a> {
    pub fn case(&self) -> Option<&'a Case> {
        match self.matter {
            Matter::Issue(case, _) | Matter::Clean(case) | Matter::Finding(case, _) => Some(case),
            Matter::Rule(..) | Matter::UnknownFinding => None,
        }
    }

    pub fn claim(&self) -> Option<&Claim<'a>> {
        match &self.matter {
            Matter::Issue(_, claim) => Some(claim),
            _ => None,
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
            is_candidate: false,
        };
        let candidates = case.candidates.iter().map(|issue| Claim {
            subject: ItemId::of_candidate(case, issue),
            issue: Cow::Borrowed(issue),
            raised_by: (!issue.grounds.findings.is_empty()).then_some(Raiser::Reviewer),
            is_candidate: true,
        });
        let suspects = case.opinion.suspects.iter().map(|suspect| suspected(case, suspect));
        Self {
            case,
            claims: case.issues.iter().map(keyed).chain(suspects).chain(candidates).collect(),
        }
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
            is_candidate: false,
        });
        let records = self.case.issues.iter().filter_map(|it| it.validation.record.as_ref());
        let mut taken: HashSet<_> = records.map(|record| record.subject.clone()).collect();
        let claims = self.claims.iter().cloned().chain(added);
        claims.filter(|it| it.is_in_key() || taken.insert(it.subject.0.clone())).collect()
    }

    /// Its claims, and its cleanness if it is a control.
    pub fn items(&self, additions: &[&Addition]) -> Vec<Item<'a>> {
        let case = self.case;
        let issues = self.claims(additions).into_iter().map(|claim| Item {
            subject: claim.subject.clone(),
            matter: Matter::Issue(case, Box::new(claim)),
        });
        let clean = || Item { subject: ItemId::of_clean(case), matter: Matter::Clean(case) };
        let is_control = case.issues.is_empty() && case.kind != CaseKind::Historical;
        issues.chain(is_control.then(clean)).collect()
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
        changes: Changes::default(),
        replaces: false,
    };
    let mut issue = addition.issue();
    issue.opinion.model = Some(suspect.model.clone());
    let subject = ItemId::of_suspect(case, suspect);
    Claim { subject, issue: Cow::Owned(issue), raised_by: Some(Raiser::Model), is_candidate: false }
}
