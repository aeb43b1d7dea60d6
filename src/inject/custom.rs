//! A user's own operators: an ast-grep pattern and what to write in its place.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::classify::Classes;
use crate::analysis::ChangedSource;
use crate::analysis::{Context, Project};
use crate::dataset::Proposal;
use crate::dataset::{Category, Evidence, Family, Impact, Location, Origin, Severity};
use crate::edit::{Edit, Splice};
use crate::support::error::problem;
use crate::support::text_file;
use crate::syntax::Language;
use crate::syntax::pattern::{Document, Match, Pattern, PatternSource};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CustomOperator {
    pub name: String,
    language: String,
    /// Short for a `rule` that is only a pattern.
    pattern: Option<String>,
    rule: Option<Value>,
    constraints: Option<Value>,
    utils: Option<Value>,
    rewrite: String,
    #[serde(deserialize_with = "text_or_nothing")]
    #[schemars(with = "String")]
    title: String,
    #[serde(deserialize_with = "text_or_nothing")]
    #[schemars(with = "String")]
    description: String,
    /// The metavariable that shows the intent, such as `$DOC`.
    evidence: Option<String>,
    pub family: Family,
    category: Option<Category>,
    impact: Option<Impact>,
    severity: Option<Severity>,
    weight: Option<f64>,
}

/// YAML reads a key without a value as null, and its own message would not name the key.
fn text_or_nothing<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// An operator with its pattern compiled for each dialect of its language.
pub struct Compiled<'a> {
    operator: &'a CustomOperator,
    patterns: Vec<Pattern>,
}

impl CustomOperator {
    /// Reads a YAML file that holds one operator, or several with `---` between them.
    pub fn read(path: &Path) -> Result<Vec<Self>> {
        let text = text_file::read_settings(path)?;
        let fault = |line: u64, cause: String| {
            problem(
                format!("{}:{line}: {cause}", path.display()),
                "docs/bugs.md describes operator files",
            )
        };
        let operators: Vec<Self> = serde_saphyr::from_multiple(&text).map_err(|error| {
            let (line, cause) = text_file::yaml_fault(&error);
            fault(line, cause)
        })?;
        for operator in &operators {
            let line = text
                .lines()
                .position(|line| line.contains("name") && line.contains(&operator.name))
                .unwrap_or(0);
            operator.compile().map_err(|error| {
                fault(line as u64 + 1, format!("operator `{}`: {error:#}", operator.name))
            })?;
        }
        if operators.is_empty() {
            Err(fault(1, "it holds no operator".to_owned()))
        } else {
            Ok(operators)
        }
    }

    pub fn compile(&self) -> Result<Compiled<'_>> {
        ensure!(self.family != Family::Compliance, "`compliance` is for rules, not bugs");
        ensure!(
            self.weight.is_none_or(|weight| weight.is_finite() && weight > 0.0),
            "`weight` must be above 0"
        );
        for (key, text) in
            [("name", &self.name), ("title", &self.title), ("description", &self.description)]
        {
            ensure!(!text.trim().is_empty(), "`{key}` must not be empty");
        }
        let rule = match (&self.pattern, &self.rule) {
            (Some(pattern), None) => serde_json::json!({ "pattern": pattern.trim() }),
            (None, Some(rule)) => rule.clone(),
            _ => anyhow::bail!("give either `pattern` or `rule`"),
        };
        let source = PatternSource {
            rule,
            constraints: self.constraints.clone(),
            utils: self.utils.clone(),
            transform: None,
        };
        let matched = serde_json::to_string(&source)?;
        let metavariable = Regex::new(r"\$+[A-Z_][A-Z0-9_]*")?;
        let captured: Vec<_> = metavariable.find_iter(&matched).map(|name| name.as_str()).collect();
        for text in
            [&self.rewrite, &self.title, &self.description].into_iter().chain(&self.evidence)
        {
            if let Some(unknown) =
                metavariable.find_iter(text).find(|name| !captured.contains(&name.as_str()))
            {
                anyhow::bail!("the pattern does not capture `{}`", unknown.as_str());
            }
        }
        let wanted = self.language.to_lowercase();
        let languages: Vec<_> = Language::all()
            .iter()
            .filter(|language| language.name() == wanted || language.family() == wanted)
            .collect();
        languages.first().with_context(|| {
            let known: Vec<_> = Language::all().iter().map(Language::name).collect();
            format!("`{}` is not one of the languages {}", self.language, known.join(", "))
        })?;
        let patterns = languages
            .into_iter()
            .map(|language| Pattern::compile(language, &source))
            .collect::<Result<_>>()?;
        Ok(Compiled { operator: self, patterns })
    }
}

impl Compiled<'_> {
    pub fn propose(&self, source: &ChangedSource, project: &Project<'_>) -> Vec<Proposal> {
        let (document, cx) = (Document::new(&source.file), Context::new(&source.file, project));
        let matches = self.patterns.iter().flat_map(|pattern| document.matches(pattern));
        let is_open = |found: &Match| {
            source.added.overlaps(source.file.text().lines_of(&found.range))
                && !cx.is_quiet(source.file.node_at(&found.range))
        };
        matches.filter(is_open).filter_map(|found| self.proposal(source, &found)).collect()
    }

    fn proposal(&self, source: &ChangedSource, found: &Match) -> Option<Proposal> {
        let (operator, path, text) = (self.operator, source.file.path(), source.file.text());
        let lines = text.lines_of(&found.range);
        let newline = format!("{}{}", text.newline(), text.indent(lines.start));
        let written = found.fill(&operator.rewrite.trim_end().replace('\n', &newline))?;
        let statement =
            source.file.node_at(&found.range).as_statement().filter(|_| written.is_empty());
        let splices = match statement {
            Some(statement) => crate::analysis::rewrite::delete_statement(statement)?,
            None => vec![Splice::new(found.range.clone(), written)],
        };
        let shown = operator
            .evidence
            .as_ref()
            .and_then(|name| found.range_of(name.trim_start_matches('$')));
        let evidence = shown.map(|bytes| Evidence {
            at: Location::new(path, text.lines_of(&bytes)),
            note: "this shows the intent".to_owned(),
        });
        let classes = Classes {
            family: operator.family,
            category: operator.category,
            impact: operator.impact,
            severity: operator.severity,
        };
        let label = classes.label(
            Origin::Operator,
            Some(&operator.name),
            found.fill(operator.title.trim())?,
            found.fill(operator.description.trim())?,
        );
        Some(Proposal {
            evidence: evidence.into_iter().collect(),
            weight: operator.weight.unwrap_or(2.0),
            ..Proposal::new(label, Edit::rewrite(path, splices))
        })
    }
}
