//! Rules that a model suggests: what it is shown, and the tests that a suggestion must pass.

use anyhow::Result;

use super::checker::Checker;
use super::rule::{Basis, Citation, Evidence, Kind, Rule, Scope};
use super::scoping::{CITED, UNCITED};
use super::site::Site;
use super::template::includes;
use super::tree::Tree;
use super::{RuleSet, label, prose, shortlist};
use crate::analysis::load_source;
use crate::dataset::{Label, Origin};
use crate::git::{ObjectId, Repo, TreeFile};
use crate::support::seed::Seed;
use crate::syntax::{Language, SourceFile};

const ID_PREFIX: &str = "model/";
const SAMPLES: usize = 6;
/// A shorter file shows few of a project's habits.
const SAMPLE_LINES: u32 = 10;

/// What a repository says and shows of its conventions.
pub struct Guidance<'a> {
    repo: &'a Repo,
    tip: ObjectId,
    sentences: Vec<prose::Sentence>,
    sources: Vec<(TreeFile, &'static Language)>,
    pub samples: Vec<SourceFile>,
}

pub struct Suggestion {
    pub title: String,
    pub objective: String,
    pub success_criteria: String,
    pub failure_criteria: String,
    pub language: String,
    /// Empty for wherever its source applies.
    pub folder: String,
    /// The place in [`Guidance::sentences`] of the sentence that asks for it.
    pub sentence: Option<usize>,
    /// ast-grep patterns for code that breaks it and code that keeps it.
    pub patterns: Option<[String; 2]>,
    pub lintable: bool,
}

impl<'a> Guidance<'a> {
    pub fn read(repo: &'a Repo, tip: ObjectId) -> Result<Self> {
        let mut tree = Tree::read(repo, tip)?;
        let sentences = prose::read(&tree)?;
        tree.sources.sort_by_cached_key(|(file, _)| Seed::new(0).with(&file.path).hex());
        let loaded = tree.sources.iter().map(|(file, _)| load_source(repo, &file.path, file.blob));
        let is_telling = |file: &SourceFile| file.text().line_count() >= SAMPLE_LINES;
        let telling = loaded.filter_map(|file| file.map(|it| it.filter(is_telling)).transpose());
        let samples = telling.take(SAMPLES).collect::<Result<_>>()?;
        Ok(Self { repo, tip, sentences, sources: tree.sources, samples })
    }

    /// Each sentence of the guides, after its file's path.
    pub fn sentences(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sentences.iter().map(|it| (it.citation.file_path.as_str(), it.citation.quote.as_str()))
    }

    /// The rule, measured if it has patterns, or why it cannot be one.
    fn rule(&self, it: Suggestion) -> Result<Rule, String> {
        let language = Language::named(&it.language.to_lowercase());
        let language = language.ok_or("its `language` is not one of the repository's")?;
        let sentence = it.sentence.map(|at| self.sentences.get(at).ok_or("it cites no sentence"));
        let sentence = sentence.transpose()?;
        let governed = sentence.map_or("", |sentence| &sentence.folder);
        let folder = match it.folder.trim_start_matches("./").trim_matches(['/', '.']) {
            "" => governed.to_owned(),
            folder => format!("{folder}/"),
        };
        let is_bound = |(file, own): &(TreeFile, &Language)| {
            file.path.starts_with(&folder) && includes(language.name(), own)
        };
        if !folder.starts_with(governed) || !self.sources.iter().any(is_bound) {
            return Err("no source in its language and folder is bound by it".to_owned());
        }
        let site = |pattern: String| Site {
            rule: [("pattern".to_owned(), pattern.into())].into_iter().collect(),
            text: None,
            constraints: None,
            transform: None,
            not_elsewhere_as: Vec::new(),
        };
        let checker = it.patterns.map(|patterns| patterns.map(site).map(Some));
        let sources: Vec<Citation> = sentence.map(|it| it.citation.clone()).into_iter().collect();
        let rule = Rule {
            id: format!("{ID_PREFIX}{}", &Seed::new(0).with(&it.title).hex()[..6]),
            title: it.title,
            objective: it.objective,
            success_criteria: it.success_criteria,
            failure_criteria: it.failure_criteria,
            kind: Kind::Custom,
            language: Some(language.name().to_owned()),
            scope: Scope {
                paths: Vec::from_iter(Some(folder).filter(|it| !it.is_empty())),
                except: Vec::new(),
            },
            evidence: Evidence { sources, lintable: Some(it.lintable), ..Evidence::default() },
            other_checkers: Default::default(),
            checker: checker.map(|[violation, complies]| Checker {
                violation,
                complies,
                ..Checker::default()
            }),
        };
        match &rule.checker {
            Some(_) => self.measured(rule),
            // Advice that sounds right is often false of a repository.
            None if sentence.is_none() => Err("it has neither patterns nor a sentence".to_owned()),
            None => Ok(rule),
        }
    }

    fn measured(&self, rule: Rule) -> Result<Rule, String> {
        let unusable = |error: anyhow::Error| format!("a pattern is unusable: {error:#}");
        let mut trial = RuleSet::new(vec![rule], Vec::new()).map_err(unusable)?;
        trial.measure_the_rest(self.repo, self.tip).map_err(unusable)?;
        let rule = trial.rules()[0].clone();
        let is_cited = rule.cites(Basis::Prose);
        let bar = if is_cited { CITED } else { UNCITED };
        match rule.evidence.measured.unwrap_or_default() {
            tally if bar.is_met(tally) => Ok(rule),
            tally => Err(format!(
                "the code keeps it in {} places and breaks it in {}, where {} places and {}% are needed",
                tally.complying, tally.violating, bar.complying, bar.percent
            )),
        }
    }
}

impl RuleSet {
    /// Adds the suggested rule if the repository bears it out, or says why not.
    pub fn adopt(&mut self, suggestion: Suggestion, guidance: &Guidance<'_>) -> Result<(), String> {
        let rule = guidance.rule(suggestion)?;
        let shares_source = |other: &Rule| {
            rule.evidence.sources.iter().any(|source| other.evidence.sources.contains(source))
        };
        let violation = |rule: &Rule| rule.checker.as_ref()?.violation.clone();
        // A sentence that was only quoted so far gives way to its measured form.
        let gives_way = |other: &Rule| {
            shares_source(other) && other.checker.is_none() && rule.checker.is_some()
        };
        let mut rules: Vec<Rule> =
            self.rules().iter().filter(|it| !gives_way(it)).cloned().collect();
        let is_same = |other: &&Rule| {
            other.id == rule.id
                || other.title.eq_ignore_ascii_case(&rule.title)
                || shares_source(other) && other.language.is_none()
                || other.language == rule.language
                    && (shares_source(other)
                        || violation(other).is_some() && violation(other) == violation(&rule))
        };
        if let Some(other) = rules.iter().find(is_same) {
            return Err(format!("it repeats the rule {:?}", other.title));
        }
        shortlist::admit(&mut rules, rule);
        self.replace_rules(rules).map_err(|error| format!("{error:#}"))
    }

    /// The repository's own rules for this file that no template knows how to break.
    pub fn left_to_a_model(&self, file: &SourceFile) -> impl Iterator<Item = &Rule> {
        self.rules().iter().filter(|rule| {
            rule.kind == Kind::Custom
                && !rule.can_be_planted()
                && rule.language.as_ref().is_none_or(|name| includes(name, file.language()))
                && rule.scope.contains(file.path())
        })
    }
}

impl Rule {
    pub(super) fn is_suggested(&self) -> bool {
        self.id.starts_with(ID_PREFIX)
    }

    /// The label of a violation that a model wrote.
    pub fn broken_by_model(&self, title: String, path: &str) -> Label {
        label::label(self, Origin::Model, title, &format!("In {path}"))
    }

    /// The rule as a prompt gives it.
    pub fn brief(&self) -> serde_json::Value {
        serde_json::json!({
            "id": self.id,
            "title": self.title,
            "objective": self.objective,
            "failure_criteria": self.failure_criteria,
            "pattern": self.checker.as_ref().and_then(|checker| checker.violation.as_ref()),
        })
    }
}
