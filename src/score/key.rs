//! An answer key as scoring needs it, whether it came from a dataset or from a file in Qodo's format.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::queue::FindingKey;
use crate::dataset::{CaseKind, Dataset, Grade, Issue, IssueKind, Location, Origin, vocabulary};
use crate::edit::LineSpan;
use crate::review::Cases;
use crate::syntax::Language;

vocabulary! {
    /// A way to sort issues into groups.
    Facet { Kind, Origin, Family, Tier, Linter, Category, Severity, Language, Repository, Operator }
}

pub struct Key<'a> {
    pub cases: Vec<KeyCase>,
    /// How findings may name the cases and their files.
    pub names: Cases,
    /// Its cases are in the same order.
    pub dataset: Option<&'a Dataset>,
    /// The one kind of issue that counts. The others are still matched, so that a finding about
    /// one of them is no mistake.
    pub only: Option<IssueKind>,
}

pub struct KeyCase {
    pub id: String,
    pub repo: String,
    pub title: String,
    pub issues: Vec<KeyIssue>,
    /// It is a control: nothing is known or suspected to be wrong with it.
    pub is_clean: bool,
}

#[derive(Default)]
pub struct KeyIssue {
    pub id: String,
    pub title: String,
    pub description: String,
    pub file: Option<String>,
    pub lines: Option<LineSpan>,
    pub also_at: Vec<Location>,
    pub snippet: String,
    pub fix: Option<String>,
    /// Whether the repository itself made it.
    pub is_real: bool,
    pub is_violation: bool,
    /// It is in the key on a model's word alone.
    pub is_opinion: bool,
    /// The reviewers from whose findings `pool` made it, and those findings.
    pub found_by: Vec<String>,
    pub pooled: Vec<FindingKey>,
    pub operator: Option<String>,
    pub rule: Option<BrokenRule>,
    pub facets: BTreeMap<Facet, String>,
}

pub struct BrokenRule {
    pub title: String,
    /// Its place in AGENTS.md.
    pub number: Option<usize>,
}

#[derive(Deserialize)]
struct RulesFile {
    rules: Vec<ListedRule>,
}

#[derive(Deserialize)]
pub struct ListedRule {
    id: String,
    pub title: String,
    #[serde(default)]
    evidence: RuleEvidence,
}

#[derive(Default, Deserialize)]
struct RuleEvidence {
    enforced_by: Option<String>,
}

/// Each source's rules, in the order of its AGENTS.md.
pub fn rules_of(dataset: &Dataset) -> Result<HashMap<&str, Vec<ListedRule>>> {
    let sources = dataset.manifest.sources.iter();
    sources
        .map(|source| {
            let file: RulesFile = serde_json::from_str(&dataset.rules_json(source)?)
                .with_context(|| format!("cannot read {}", source.file("rules.json")))?;
            Ok((source.name.as_str(), file.rules))
        })
        .collect()
}

impl<'a> Key<'a> {
    pub fn of(dataset: &'a Dataset) -> Result<Self> {
        let rules = rules_of(dataset)?;
        let cases = dataset.cases.iter().map(|case| {
            let rules = rules.get(case.repo.as_str()).map_or(&[][..], Vec::as_slice);
            KeyCase {
                id: case.id.0.clone(),
                repo: case.repo.clone(),
                title: case.pr.title.clone(),
                is_clean: case.issues.is_empty() && case.kind != CaseKind::Historical,
                issues: case.issues.iter().map(|it| KeyIssue::new(it, &case.repo, rules)).collect(),
            }
        });
        let (cases, names) = (cases.collect(), Cases::of(dataset)?);
        Ok(Self { cases, names, dataset: Some(dataset), only: None })
    }

    /// The issues that count.
    pub fn issues(&self) -> impl Iterator<Item = &KeyIssue> {
        self.cases.iter().flat_map(|case| &case.issues).filter(|issue| issue.is_of(self.only))
    }

    /// What the reviewer saw of the case at this index. Empty if the key has no diffs.
    pub fn diff(&self, index: usize) -> Result<String> {
        let Some(dataset) = self.dataset else { return Ok(String::new()) };
        Ok(String::from_utf8_lossy(&dataset.diff(&dataset.cases[index])?).into_owned())
    }
}

impl KeyIssue {
    fn new(issue: &Issue, repo: &str, rules: &[ListedRule]) -> Self {
        let label = &issue.label;
        let listed = rules.iter().position(|rule| Some(&rule.id) == label.rule_id.as_ref());
        let is_real = matches!(label.origin, Origin::History | Origin::Natural);
        let enforced = |at: usize| {
            if rules[at].evidence.enforced_by.is_some() { "enforced" } else { "not-enforced" }
        };
        let facets = [
            (Facet::Kind, Some(label.kind.to_string())),
            (
                Facet::Origin,
                Some(format!("{}-{}", if is_real { "real" } else { "planted" }, label.kind)),
            ),
            (Facet::Family, Some(label.family.to_string())),
            (Facet::Tier, issue.proof.tier.map(|tier| tier.to_string())),
            (Facet::Linter, listed.map(|at| enforced(at).to_owned())),
            (Facet::Category, Some(label.category.to_string())),
            (Facet::Severity, Some(label.severity.to_string())),
            (Facet::Language, Some(language(&issue.file_path))),
            (Facet::Repository, Some(repo.to_owned())),
            (Facet::Operator, label.operator.clone()),
        ];
        Self {
            id: issue.id.clone(),
            title: label.title.clone(),
            description: label.description.clone(),
            file: Some(issue.file_path.clone()),
            lines: issue.lines(),
            also_at: issue.also_at.clone(),
            snippet: issue.problematic_code_snippet.clone().unwrap_or_default(),
            fix: issue.fix.clone(),
            is_real,
            is_violation: label.kind == IssueKind::Violation,
            is_opinion: issue.grounds.grade == Some(Grade::ModelOpinion),
            found_by: issue.grounds.found_by.clone(),
            pooled: issue.grounds.findings.iter().map(|it| FindingKey(it.key.clone())).collect(),
            operator: label.operator.clone(),
            rule: label
                .rule_name
                .clone()
                .map(|title| BrokenRule { title, number: listed.map(|at| at + 1) }),
            facets: facets.into_iter().filter_map(|(facet, it)| Some((facet, it?))).collect(),
        }
    }

    pub fn kind(&self) -> IssueKind {
        if self.is_violation { IssueKind::Violation } else { IssueKind::Bug }
    }

    /// `None` stands for both kinds.
    pub fn is_of(&self, kind: Option<IssueKind>) -> bool {
        kind.is_none_or(|kind| kind == self.kind())
    }

    /// Everywhere that a comment on it is right. None, if it has no lines.
    pub fn places(&self) -> impl Iterator<Item = (&str, LineSpan)> {
        let others = self.also_at.iter().map(|at| (at.file_path.as_str(), at.lines()));
        self.file.as_deref().zip(self.lines).into_iter().chain(others)
    }

    /// A short name for it: its title, or else its description.
    pub fn headline(&self) -> &str {
        if self.title.is_empty() { &self.description } else { &self.title }
    }
}

/// The file's language, or else its extension.
pub fn language(path: &str) -> String {
    match Language::of_path(path) {
        Some(language) => language.family().to_owned(),
        None => Path::new(path)
            .extension()
            .map_or("other".into(), |it| it.to_string_lossy())
            .into_owned(),
    }
}
