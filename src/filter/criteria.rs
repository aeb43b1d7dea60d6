//! What a case must be like to stay.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::dataset::{Case, CaseKind, Dataset, Issue, IssueKind, Role, diff_lines};
use crate::support::error::usage;
use crate::syntax::Language;

/// An empty list, or `None`, asks for nothing.
pub struct Criteria {
    pub repos: Vec<String>,
    pub languages: Vec<String>,
    pub kinds: Vec<CaseKind>,
    /// Seconds since the epoch: from this time on, and before that.
    pub since: Option<i64>,
    pub before: Option<i64>,
    /// Lines added plus lines deleted, in the reviewed diff.
    pub min_lines: Option<usize>,
    pub max_lines: Option<usize>,
    pub min_files: Option<usize>,
    pub max_files: Option<usize>,
    pub proven: bool,
    pub validated: bool,
    /// Cases, as a user names them.
    pub only: Vec<String>,
    pub except: Vec<String>,
}

impl Criteria {
    pub fn select<'a>(&self, dataset: &'a Dataset) -> Result<Vec<&'a Case>> {
        let repos = dataset.manifest.sources.iter().map(|source| source.name.as_str());
        check_known("source", &self.repos, repos.collect())?;
        check_known(
            "language",
            &self.languages,
            Language::all().iter().map(Language::family).collect(),
        )?;
        let ids = |names: &[String]| -> Result<BTreeSet<_>> {
            names.iter().map(|name| Ok(&dataset.case(name)?.id)).collect()
        };
        let (only, except) = (ids(&self.only)?, ids(&self.except)?);
        let mut cases = Vec::new();
        for case in &dataset.cases {
            let is_named =
                (only.is_empty() || only.contains(&case.id)) && !except.contains(&case.id);
            if is_named
                && self.fits(case)
                && self.fits_diff(&String::from_utf8_lossy(&dataset.diff(case)?))
            {
                cases.push(case);
            }
        }
        Ok(cases)
    }

    /// Each criterion in words.
    pub fn described(&self) -> Vec<String> {
        let list = |names: &[String]| (!names.is_empty()).then(|| names.join(", "));
        let date = |time: Option<i64>| Some(jiff::Timestamp::from_second(time?).ok()?.to_string());
        let number = |count: Option<usize>| count.map(|count| count.to_string());
        let count = |names: &[String]| number(Some(names.len()).filter(|&count| count > 0));
        let all = [
            ("sources", list(&self.repos)),
            ("languages", list(&self.languages)),
            ("kinds", list(&Vec::from_iter(self.kinds.iter().map(CaseKind::to_string)))),
            ("merged since", date(self.since)),
            ("merged before", date(self.before)),
            ("fewest lines", number(self.min_lines)),
            ("most lines", number(self.max_lines)),
            ("fewest files", number(self.min_files)),
            ("most files", number(self.max_files)),
            ("bugs", self.proven.then(|| "proven".to_owned())),
            ("issues", self.validated.then(|| "validated".to_owned())),
            ("cases picked by name", count(&self.only)),
            ("cases left out by name", count(&self.except)),
        ];
        all.into_iter().filter_map(|(what, value)| Some(format!("{what}: {}", value?))).collect()
    }

    /// A clean control has no bug to prove, and so stays with the proven cases.
    fn fits(&self, case: &Case) -> bool {
        let time = case.pr.merged_time();
        let mut bugs = case.issues.iter().filter(|it| it.label.kind == IssueKind::Bug).peekable();
        let is_proven =
            case.kind == CaseKind::Clean || bugs.peek().is_some() && bugs.all(Issue::is_proven);
        let is_validated = match case.issues[..] {
            [] => case.validation.clean.as_ref().is_some_and(|votes| votes.validated),
            _ => case.issues.iter().all(Issue::is_validated),
        };
        is_among(Some(&case.repo), &self.repos)
            && (self.kinds.is_empty() || self.kinds.contains(&case.kind))
            && self.since.is_none_or(|since| time.is_some_and(|time| time >= since))
            && self.before.is_none_or(|before| time.is_some_and(|time| time < before))
            && (is_proven || !self.proven)
            && (is_validated || !self.validated)
    }

    /// A case's language is the one in which it adds most lines, whatever its issues.
    fn fits_diff(&self, diff: &str) -> bool {
        let (mut files, mut size, mut added) = (0, 0, BTreeMap::<&str, usize>::new());
        for line in diff_lines(diff) {
            files += usize::from(line.role == Role::Header && line.text.starts_with("diff --git "));
            size += usize::from(matches!(line.role, Role::Added | Role::Removed));
            if line.role == Role::Added
                && let Some(language) = Language::of_runtime_path(&line.path)
            {
                *added.entry(language.family()).or_default() += 1;
            }
        }
        let within = |count, least: Option<usize>, most: Option<usize>| {
            (least.unwrap_or(0)..=most.unwrap_or(usize::MAX)).contains(&count)
        };
        within(size, self.min_lines, self.max_lines)
            && within(files, self.min_files, self.max_files)
            && is_among(added.into_iter().max_by_key(|it| it.1).map(|it| it.0), &self.languages)
    }
}

fn is_among(name: Option<&str>, wanted: &[String]) -> bool {
    wanted.is_empty()
        || name.is_some_and(|name| wanted.iter().any(|it| it.trim().eq_ignore_ascii_case(name)))
}

fn check_known(what: &str, named: &[String], known: BTreeSet<&str>) -> Result<()> {
    match named.iter().find(|name| !known.iter().any(|it| it.eq_ignore_ascii_case(name.trim()))) {
        Some(name) => {
            let hint = format!("name one of {}", Vec::from_iter(known).join(", "));
            Err(usage(format!("there is no {what} `{name}`"), hint))
        }
        None => Ok(()),
    }
}
