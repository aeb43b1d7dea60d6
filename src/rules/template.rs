//! Rule templates: a file each under `rules/`, compiled in.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::json;

use super::checker::{Checker, Learned};
use super::profile::{self, DATA, PROFILE_FILE, Profile};
use super::rule::{Evidence, Kind, Rule, Scope};
use super::site::used_by;
use crate::syntax::Language;
use crate::syntax::pattern::{Captured, Match};

static TEMPLATES: LazyLock<Vec<Template>> = LazyLock::new(|| {
    let files = DATA.dirs().flat_map(|folder| folder.files());
    let mut templates: Vec<Template> =
        files.filter(|file| !file.path().ends_with(PROFILE_FILE)).map(Template::load).collect();
    templates.sort_by(|a, b| a.id.cmp(&b.id));
    templates
});

/// Codes by tool.
pub type Lints = BTreeMap<String, Vec<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Template {
    /// `<folder>/<file name>`.
    #[serde(skip)]
    pub id: String,
    pub title: String,
    pub kind: Kind,
    /// Narrows it to one dialect of its folder's language.
    dialect: Option<String>,
    pub objective: String,
    pub success: String,
    pub failure: String,
    /// By tool, the settings that ask for this rule, as the profile's `linters` read them.
    #[serde(default)]
    pub lints: Lints,
    /// Settings that do not ask for the rule, but may keep a violation from compiling.
    #[serde(default)]
    pub compile_errors: Lints,
    /// A regular expression for a sentence that states this rule. Case is ignored.
    pub prose: Option<String>,
    /// Code that merely happens to comply is no evidence: the repository must ask for the rule.
    #[serde(default)]
    pub only_if_cited: bool,
    /// Whether some stock linter or formatter has the rule, be it one of `lints` or not.
    #[serde(default = "yes")]
    pub lintable: bool,
    /// Too small a matter to be listed, unless the repository or the user asks for it.
    #[serde(default)]
    pub slight: bool,
    /// A reviewer would raise it although a linter could, so it is planted before other lint.
    #[serde(default)]
    pub weighty: bool,
    pub learn: Option<Learn>,
    pub checker: Checker,
    /// The tests read these from the file.
    #[serde(default, rename = "examples")]
    _examples: serde::de::IgnoredAny,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Learn {
    /// The captures whose values the repository supplies. The first names the rule.
    pub captures: Vec<String>,
    /// How many rules one repository may get from the template.
    #[serde(default = "one")]
    pub at_most: usize,
}

fn one() -> usize {
    1
}

fn yes() -> bool {
    true
}

impl Template {
    pub fn all() -> &'static [Self] {
        &TEMPLATES
    }

    /// The template that a rule was made from.
    pub fn of(rule: &Rule) -> Option<&'static Self> {
        let rest = |it: &Self| rule.id.strip_prefix(&it.id);
        TEMPLATES
            .iter()
            .find(|it| rest(it).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')))
    }

    fn load(file: &include_dir::File<'_>) -> Self {
        let mut template: Self = profile::read(file);
        template.id = file.path().with_extension("").to_string_lossy().replace('\\', "/");
        if let Some(profile) = Profile::of(template.family()) {
            let mut utils = profile.utils.clone();
            utils.extend(template.checker.utils.clone());
            template.checker.utils = used_by(&json!(template.checker), &utils);
        }
        template
    }

    /// The name of its folder.
    pub fn family(&self) -> &str {
        self.id.split('/').next().unwrap_or_default()
    }

    /// `None` for a rule about whole PRs.
    pub fn language(&self) -> Option<&str> {
        self.dialect
            .as_deref()
            .or(Some(self.family()))
            .filter(|_| self.checker.companion.is_empty())
    }

    pub fn applies_to(&self, language: &Language) -> bool {
        self.language().is_some_and(|name| includes(name, language))
    }

    pub fn rule(&self, learned: &Learned, scope: Scope, evidence: Evidence) -> Rule {
        let subject = self.learn.as_ref().filter(|learn| learn.at_most > 1);
        let subject = subject.and_then(|learn| learned.get(learn.captures.first()?));
        Rule {
            id: subject.map_or_else(|| self.id.clone(), |name| format!("{}/{name}", self.id)),
            title: fill(&self.title, learned),
            objective: fill(&self.objective, learned),
            success_criteria: fill(&self.success, learned),
            failure_criteria: fill(&self.failure, learned),
            kind: self.kind,
            language: self.language().map(str::to_owned),
            scope,
            evidence: Evidence { lintable: Some(self.lintable), ..evidence },
            other_checkers: BTreeMap::new(),
            checker: Some(Checker { learned: learned.clone(), ..self.checker.clone() }),
        }
    }
}

/// Whether `name` is this language or the one that it is a dialect of.
pub fn includes(name: &str, language: &Language) -> bool {
    name == language.name() || name == language.family()
}

/// Puts learned values in place of their `$NAME`s.
pub fn fill(text: &str, learned: &Learned) -> String {
    let captures = learned
        .iter()
        .map(|(name, text)| (name.clone(), Captured { text: text.clone(), range: None }));
    Match { range: 0..0, captures: captures.collect() }
        .fill(text)
        .unwrap_or_else(|| text.to_owned())
}
