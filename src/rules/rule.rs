//! A rule as `rules.json` holds it: its text, where it applies, its checker and its evidence.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::Sum;

use globset::Glob;
use serde::{Deserialize, Serialize};

use super::checker::{Checker, Side};
use super::template::Template;
use crate::dataset::vocabulary;

vocabulary! {
    Kind {
        BannedConstruct, Annotation, Idiom, DocComment, Naming, Import, ImportBoundary,
        LicenceHeader, CompanionFile, Formatting, Custom, Reuse, Message, Configuration,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    pub title: String,
    pub objective: String,
    pub success_criteria: String,
    pub failure_criteria: String,
    pub kind: Kind,
    /// A language, which includes its dialects, or one dialect.
    pub language: Option<String>,
    pub scope: Scope,
    pub evidence: Evidence,
    /// `None` for a rule that only a reader can judge.
    pub checker: Option<Checker>,
    /// By language, the checkers of the further languages that the rule binds.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub other_checkers: BTreeMap<String, Checker>,
}

impl Rule {
    /// Each language that it binds, with its checker there.
    pub fn checkers(&self) -> impl Iterator<Item = (&str, &Checker)> {
        let own = self.language.iter().zip(&self.checker);
        own.chain(&self.other_checkers).map(|(language, checker)| (language.as_str(), checker))
    }

    pub fn is_lintable(&self) -> bool {
        self.evidence.lintable == Some(true)
    }

    pub fn cites(&self, basis: Basis) -> bool {
        self.evidence.sources.iter().any(|source| source.basis == basis)
    }

    pub fn is_companion(&self) -> bool {
        self.checker.as_ref().is_some_and(|checker| !checker.companion.is_empty())
    }

    /// Whether an edit to break it is known, without a model.
    pub fn can_be_planted(&self) -> bool {
        self.is_companion()
            || self.checker.as_ref().is_some_and(|checker| {
                !checker.breaks.is_empty()
                    || checker.packages.is_some()
                    || checker.convention.as_ref().is_some_and(|it| it.can_be_planted())
            })
    }

    /// Whether it is what a team wants a reviewer for: no linter has it, and it is more than style.
    pub fn needs_a_reviewer(&self) -> bool {
        let is_learned = self.checker.as_ref().is_some_and(|it| it.convention.is_some());
        let is_style = match self.kind {
            Kind::Formatting | Kind::Message => true,
            Kind::Idiom | Kind::Import | Kind::DocComment | Kind::Naming => !is_learned,
            _ => false,
        };
        let is_slight = || Template::of(self).is_some_and(|template| template.slight);
        !self.is_lintable() && (!is_style || self.cites(Basis::Prose) && !is_slight())
    }
}

/// Each entry is a folder, a file or a glob.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scope {
    /// Empty for the whole repository.
    pub paths: Vec<String>,
    pub except: Vec<String>,
}

impl Scope {
    pub fn contains(&self, path: &str) -> bool {
        (self.paths.is_empty() || any_covers(&self.paths, path)) && !any_covers(&self.except, path)
    }
}

/// Whether one of these folders or globs holds the path. The empty folder is the repository's root.
pub fn any_covers(entries: &[String], path: &str) -> bool {
    entries.iter().any(|entry| {
        if entry.is_empty() || entry.ends_with('/') {
            path.starts_with(entry)
        } else if let Some(rest) = path.strip_prefix(entry) {
            rest.is_empty() || rest.starts_with('/')
        } else {
            Glob::new(entry).is_ok_and(|glob| glob.compile_matcher().is_match(path))
        }
    })
}

/// The folder that holds a file, with its final `/`; empty at the root.
pub fn folder_of(path: &str) -> &str {
    path.rfind('/').map_or("", |slash| &path[..=slash])
}

pub fn file_name(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Evidence {
    /// Places in scope at the tip; files for a boundary; commits for a companion file.
    /// `None` if not measured.
    pub measured: Option<Tally>,
    /// The repository's own tool that reports a violation.
    pub enforced_by: Option<String>,
    /// Whether the repository's CI runs that tool.
    pub enforced_in_ci: bool,
    /// Whether a stock linter has the rule, in use here or not. `None` until a [`super::RuleSet`]
    /// has looked it up.
    pub lintable: Option<bool>,
    pub sources: Vec<Citation>,
}

vocabulary! {
    Basis { Configuration, Prose, Code, History }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Citation {
    pub basis: Basis,
    pub file_path: String,
    pub line: u32,
    pub quote: String,
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file_path, self.line)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tally {
    pub complying: u32,
    pub violating: u32,
}

impl Tally {
    pub fn of(side: Side, count: u32) -> Self {
        match side {
            Side::Complies => Self { complying: count, violating: 0 },
            Side::Violates => Self { complying: 0, violating: count },
        }
    }

    pub fn sites(self) -> u32 {
        self.complying + self.violating
    }

    pub fn reaches(self, percent: u32) -> bool {
        u64::from(self.complying) * 100 >= u64::from(self.sites()) * u64::from(percent)
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, tally| Self {
            complying: sum.complying + tally.complying,
            violating: sum.violating + tally.violating,
        })
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.complying {
            0 => write!(f, "violations: {}", self.violating),
            complying => write!(f, "{complying} of {} comply", self.sites()),
        }
    }
}

/// A rule that the repository writes down or configures, but that is not enforced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ignored {
    pub title: String,
    pub source: Citation,
    pub measured: Tally,
}

#[cfg(test)]
mod tests {
    use super::any_covers;

    #[test]
    fn a_scope_takes_folders_files_and_globs() {
        let covers = |entry: &str| any_covers(&[entry.to_owned()], "src/[id]/a.py");
        assert!(["", "src", "src/[id]/", "src/[id]/a.py", "src/**/*.py"].into_iter().all(covers));
        assert!(!["sr", "lib/", "**/*.rs"].into_iter().any(covers));
    }
}
