//! Settings that every published package of a repository has in its manifest.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::checker::Checker;
use super::facts::{self, Fact};
use super::rule::{Basis, Citation, Evidence, Kind, Rule, Scope, Tally, file_name, folder_of};
use super::rule_set::{ExistingViolation, Read};
use super::scoping::CITED;
use super::tree::Tree;
use super::{label, own};
use crate::analysis::Change;
use crate::dataset::{Label, Origin, Proposal};
use crate::edit::{Edit, LineSpan, Splice, Text};

/// Each kind of manifest, with its keys that only describe a package, so that none changes what runs.
const MANIFESTS: [(&str, &[&str]); 3] = [
    ("Cargo.toml", &["license", "authors", "repository", "homepage", "rust-version"]),
    ("package.json", &["license", "author", "homepage", "bugs", "funding", "engines"]),
    ("pyproject.toml", &["license", "requires-python"]),
];
const UNPUBLISHED: [&str; 2] = ["private=true", "package.publish=false"];
const MAX_SETTING_CHARS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SharedSettings {
    manifest: String,
    /// Each as `table.key=value`.
    settings: Vec<String>,
}

struct Manifest<'a> {
    path: &'a str,
    text: Text,
    facts: Vec<Fact>,
}

impl<'a> Manifest<'a> {
    /// `None` if it cannot be read, or its package is not published and so needs no description.
    fn of(path: &'a str, text: String) -> Option<Self> {
        let facts = facts::read(path, &text, None).ok()?;
        let is_published = facts.iter().all(|fact| !UNPUBLISHED.contains(&fact.text.as_str()));
        is_published.then(|| Self { path, text: Text::new(text), facts })
    }

    fn has(&self, setting: &str) -> bool {
        self.facts.iter().any(|fact| fact.text == setting)
    }

    /// Deletes the line of a setting, if that holds all of its key and nothing else.
    fn removal(&self, setting: &str) -> Option<Splice> {
        let line = self.facts.iter().find(|fact| fact.text == setting)?.line;
        // The last entry of a JSON object would leave a comma behind.
        (!self.path.ends_with(".json") || self.text.line(line).ends_with(',')).then_some(())?;
        let splice = Splice::new(self.text.bytes_of(LineSpan::line(line)), "");
        let rest = Self::of(self.path, crate::edit::apply(self.text.as_str(), [&splice])?)?;
        (rest.facts.len() + 1 == self.facts.len() && rest.lacks(setting)).then_some(splice)
    }

    /// Another value is no breach, since all packages may have had that one at the time.
    fn lacks(&self, setting: &str) -> bool {
        self.facts.iter().all(|fact| key(&fact.text) != key(setting))
    }
}

/// `license`, of `package.license.workspace=true`.
fn key(setting: &str) -> &str {
    let rest = ["package.", "project."].iter().find_map(|table| setting.strip_prefix(table));
    rest.unwrap_or(setting).split(['.', '=']).next().unwrap_or_default()
}

pub fn learn(tree: &Tree<'_>) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for (name, keys) in MANIFESTS {
        let mut manifests = Vec::new();
        for file in tree.files.iter().filter(|file| file_name(&file.path) == name) {
            if file.path != name && tree.has_source_in(folder_of(&file.path)) {
                let text = tree.repo.text(file.blob)?;
                manifests.extend(text.and_then(|text| Manifest::of(&file.path, text)));
            }
        }
        rules.extend(rule(name, keys, &manifests));
    }
    Ok(rules)
}

fn rule(name: &str, keys: &[&str], manifests: &[Manifest<'_>]) -> Option<Rule> {
    let tally = |complying: usize| Tally {
        complying: complying as u32,
        violating: manifests.len().saturating_sub(complying) as u32,
    };
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for Fact { text, .. } in manifests.iter().flat_map(|it| &it.facts) {
        let is_quotable = text.len() <= MAX_SETTING_CHARS && !text.contains(['`', '\n']);
        if keys.contains(&key(text)) && is_quotable {
            *counts.entry(text).or_default() += 1;
        }
    }
    counts.retain(|_, count| CITED.is_met(tally(*count)));
    let settings: Vec<String> = counts.into_keys().map(str::to_owned).collect();
    let complying: Vec<_> =
        manifests.iter().filter(|it| settings.iter().all(|setting| it.has(setting))).collect();
    let (example, measured) = (complying.first()?, tally(complying.len()));
    let fact = example.facts.iter().find(|fact| settings.contains(&fact.text))?;
    let source = Citation {
        basis: Basis::Code,
        file_path: example.path.to_owned(),
        line: fact.line,
        quote: example.text.line(fact.line).trim().to_owned(),
    };
    CITED.is_met(measured).then(|| Rule {
        id: format!("packages/{name}"),
        title: format!("Give a new package's `{name}` the settings that all the others have"),
        objective: "Packages that are released together describe themselves alike.".to_owned(),
        success_criteria: format!("A new published package has {}.", own::listed(&settings, "and")),
        failure_criteria: format!("Its `{name}` leaves out one of these keys."),
        kind: Kind::Configuration,
        language: None,
        scope: Scope::default(),
        evidence: Evidence {
            measured: Some(measured),
            sources: vec![source],
            ..Evidence::default()
        },
        checker: Some(Checker {
            packages: Some(SharedSettings { manifest: name.to_owned(), settings }),
            ..Checker::default()
        }),
        other_checkers: BTreeMap::new(),
    })
}

/// Whatever `see` makes of each of the rule's settings, in each package that the PR adds.
fn in_new_packages<T>(
    rule: &Rule,
    change: &Change,
    read: Read<'_>,
    see: impl Fn(&Manifest<'_>, &str) -> Option<T>,
) -> Vec<T> {
    let Some(shared) = rule.checker.as_ref().and_then(|it| it.packages.as_ref()) else {
        return Vec::new();
    };
    let new = change.files.iter().filter(|file| {
        let folder = folder_of(&file.path);
        file.old_blob.is_none()
            && !folder.is_empty()
            && file_name(&file.path) == shared.manifest
            && rule.scope.contains(&file.path)
            && change.sources.iter().any(|source| source.file.path().starts_with(folder))
    });
    let mut seen = Vec::new();
    for manifest in new.filter_map(|file| Manifest::of(&file.path, read(file.new_blob?)?)) {
        seen.extend(shared.settings.iter().filter_map(|setting| see(&manifest, setting)));
    }
    seen
}

fn absence(rule: &Rule, origin: Origin, manifest: &Manifest<'_>, setting: &str) -> Label {
    let title = format!("The new package does not set `{}`", key(setting));
    label::label(rule, origin, title, &format!("In {}", manifest.path))
}

pub fn missing(rule: &Rule, change: &Change, read: Read<'_>) -> Vec<ExistingViolation> {
    in_new_packages(rule, change, read, |manifest, setting| {
        manifest.lacks(setting).then(|| ExistingViolation {
            label: absence(rule, Origin::Natural, manifest, setting),
            path: manifest.path.to_owned(),
            lines: None,
        })
    })
}

pub fn leave_out(rule: &Rule, change: &Change, read: Read<'_>) -> Vec<Proposal> {
    in_new_packages(rule, change, read, |manifest, setting| {
        let edit = Edit::rewrite(manifest.path, vec![manifest.removal(setting)?]);
        Some(Proposal::new(absence(rule, Origin::Operator, manifest, setting), edit))
    })
}
