//! Tells the places that keep a rule from those that break it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::breaking::Break;
use super::own::Convention;
use super::packages::SharedSettings;
use super::profile::Profile;
use super::rule::Tally;
use super::site::{Finder, Site, Utils};
use crate::edit::LineSpan;
use crate::syntax::pattern::{Document, Match};
use crate::syntax::{Language, Role, SourceFile};

/// Values found in the repository, by the name of the capture that they stand for.
pub type Learned = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Checker {
    /// The title of an issue. It may use captures.
    pub finding: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub violation: Option<Site>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complies: Option<Site>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub utils: Utils,
    /// A match that captures another value than the learned one is none of this rule's business...
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub learned: Learned,
    /// ...unless the capture is this one, where another value is a violation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub breaks: Vec<Break>,
    /// What a planted violation changes at run time, if anything: a sentence for its description.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<String>,
    /// Folders where a violation would not compile, so that none is planted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fatal_in: Vec<String>,
    /// Globs, of which a PR that adds source must change one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub companion: Vec<String>,
    /// A convention learned from the project, which stands in for the patterns and `breaks`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub convention: Option<Convention>,
    /// The settings that a new package must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub packages: Option<SharedSettings>,
}

/// Which of a checker's two patterns matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Complies,
    Violates,
}

impl Checker {
    /// What a match means for the rule that has these values; `None` if it is about something else.
    pub fn verdict<'a>(
        &self,
        learned: &Learned,
        side: Side,
        captured: impl Fn(&str) -> Option<&'a str>,
    ) -> Option<Side> {
        let mut verdict = side;
        for (name, value) in learned {
            if captured(name).is_some_and(|text| text != value) {
                self.choice.as_ref().filter(|choice| *choice == name)?;
                verdict = Side::Violates;
            }
        }
        Some(verdict)
    }

    /// Whether a match of `complies` has the learned values.
    pub fn is_kept_by(&self, found: &Match) -> bool {
        self.verdict(&self.learned, Side::Complies, |name| found.text(name)) == Some(Side::Complies)
    }

    /// The utilities, with each of the two patterns under its own name.
    pub fn all_utils(&self) -> Utils {
        let mut utils = self.utils.clone();
        for (name, site) in [("violation", &self.violation), ("complies", &self.complies)] {
            utils.extend(site.iter().map(|site| (name.to_owned(), json!(site.rule))));
        }
        utils
    }

    pub fn compile(&self, language: &'static Language) -> Result<Compiled> {
        ensure!(
            self.violation.is_some() || self.choice.is_some() || self.convention.is_some(),
            "the checker needs a `violation` pattern"
        );
        let utils = self.all_utils();
        let compile =
            |site: &Option<Site>| site.as_ref().map(|site| site.compile(language, &utils));
        Ok(Compiled {
            violation: compile(&self.violation).transpose().context("in `violation`")?,
            complies: compile(&self.complies).transpose().context("in `complies`")?,
            convention: self.convention.clone(),
        })
    }

    /// One finder for each of `breaks`.
    pub fn compile_breaks(&self, language: &'static Language) -> Result<Vec<Finder>> {
        let utils = self.all_utils();
        let compile = |way: &Break| way.site(self.complies.as_ref())?.compile(language, &utils);
        self.breaks.iter().map(compile).collect::<Result<_>>().context("in `breaks`")
    }
}

/// A checker's patterns, for one language.
pub struct Compiled {
    violation: Option<Finder>,
    complies: Option<Finder>,
    convention: Option<Convention>,
}

impl Compiled {
    pub fn find(&self, side: Side, file: &Checked<'_>) -> Vec<Match> {
        if let Some(convention) = &self.convention {
            return file.sites_of(convention, side);
        }
        let finder = if side == Side::Complies { &self.complies } else { &self.violation };
        finder.as_ref().map(|finder| file.find(finder)).unwrap_or_default()
    }

    pub fn tally(&self, checker: &Checker, file: &Checked<'_>) -> Tally {
        let complying =
            self.find(Side::Complies, file).into_iter().filter(|it| checker.is_kept_by(it));
        let violating = self.violations(checker, file).into_iter();
        Tally {
            complying: complying.filter(|it| !it.is_doubtful()).count() as u32,
            violating: violating.filter(|it| !it.is_doubtful()).count() as u32,
        }
    }

    pub fn violations(&self, checker: &Checker, file: &Checked<'_>) -> Vec<Match> {
        let mut violations = Vec::new();
        let other_choices = checker.choice.as_ref().map(|_| Side::Complies);
        for side in other_choices.into_iter().chain([Side::Violates]) {
            violations.extend(self.find(side, file).into_iter().filter(|found| {
                checker.verdict(&checker.learned, side, |name| found.text(name))
                    == Some(Side::Violates)
            }));
        }
        violations
    }
}

/// A file under check.
pub struct Checked<'a> {
    pub file: &'a SourceFile,
    document: OnceCell<Document>,
}

impl<'a> Checked<'a> {
    pub fn new(file: &'a SourceFile) -> Self {
        Self { file, document: OnceCell::new() }
    }

    /// The matches in code that rules apply to.
    pub fn find(&self, finder: &Finder) -> Vec<Match> {
        let document = self.document.get_or_init(|| Document::new(self.file));
        self.binding(finder.find(self.file, document))
    }

    pub fn sites_of(&self, convention: &Convention, side: Side) -> Vec<Match> {
        self.binding(convention.find(side, self.file))
    }

    /// Those of the matches that are in code that rules apply to.
    pub fn binding(&self, mut found: Vec<Match>) -> Vec<Match> {
        found.retain(|found| !self.is_exempt(&found.reported()));
        found
    }

    pub fn lines(&self, found: &Match) -> LineSpan {
        self.file.text().lines_of(&found.reported())
    }

    pub fn is_exempt(&self, bytes: &Range<usize>) -> bool {
        let (text, node) = (self.file.text(), self.file.node_at(bytes));
        let line = text.line_of(bytes.start);
        let with_previous = text.bytes_of(LineSpan::new(line - 1, line));
        node.and_ancestors().any(|outer| outer.is(Role::Inert) || outer.kind() == "ERROR")
            || node.is_broken() && node != self.file.root()
            || Profile::of(self.file.language().family())
                .is_some_and(|profile| profile.suppresses(&self.file.source()[with_previous]))
    }
}
