//! The user's rule file: drops, rewords and adds rules, and takes in ast-grep rules as they are.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use globset::Glob;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::breaking::words;
use super::checker::Checker;
use super::extract::Extracted;
use super::rule::{Evidence, Kind, Rule, Scope};
use super::site::{Site, Utils};
use super::template::includes;
use crate::edit::Text;
use crate::support::error::problem;
use crate::support::text_file;
use crate::syntax::Language;

const HINT: &str = "mend the rule file; docs/finding-rules.md describes it";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuleFile {
    /// Whether to start from the rules found in the repository, or from none.
    pub extract: bool,
    drop: Vec<String>,
    rules: Vec<Entry>,
    /// Files and folders of ast-grep rules. They are read into `rules`, so no path is recorded.
    #[serde(skip_serializing)]
    ast_grep: Vec<PathBuf>,
    /// `rules.json` reports these.
    #[serde(skip_serializing, rename = "ignored")]
    _ignored: IgnoredAny,
}

impl Default for RuleFile {
    fn default() -> Self {
        Self {
            extract: true,
            drop: Vec::new(),
            rules: Vec::new(),
            ast_grep: Vec::new(),
            _ignored: IgnoredAny,
        }
    }
}

/// A new rule, or the fields to change in the rule with this id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    id: String,
    title: Option<String>,
    objective: Option<String>,
    success_criteria: Option<String>,
    failure_criteria: Option<String>,
    kind: Option<Kind>,
    language: Option<String>,
    scope: Option<Scope>,
    evidence: Option<Evidence>,
    checker: Option<Checker>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    other_checkers: BTreeMap<String, Checker>,
}

/// A rule in ast-grep's own format. Its other keys, such as `fix`, have no use here.
#[derive(Deserialize)]
struct AstGrepRule {
    id: String,
    language: String,
    rule: Map<String, Value>,
    constraints: Option<Value>,
    transform: Option<Value>,
    #[serde(default)]
    utils: Utils,
    message: Option<String>,
    note: Option<String>,
    severity: Option<String>,
    #[serde(default)]
    files: Vec<String>,
    #[serde(default)]
    ignores: Vec<String>,
}

impl RuleFile {
    /// Reads a rule file, a file of ast-grep rules, or a folder of those.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path).map_err(|error| problem(format!("{error:#}"), HINT))
    }

    fn parse(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Ok(Self { rules: ast_grep_rules(path)?, ..Self::default() });
        }
        let text = text_file::read_settings(path)?;
        ensure!(!text.trim().is_empty(), "{} is empty", path.display());
        if let Some((_, line)) = text.lines().zip(1..).find(|(line, _)| line.starts_with("//")) {
            bail!("{}:{line}: a comment starts with `#` here, not with `//`", path.display());
        }
        let documents: Vec<Value> =
            serde_saphyr::from_multiple(&text).map_err(|it| located(path, &it))?;
        if documents.iter().any(|document| document.get("rule").is_some()) {
            return Ok(Self { rules: ast_grep_rules(path)?, ..Self::default() });
        }
        let file: Option<Self> = serde_saphyr::from_str(&text).map_err(|it| located(path, &it))?;
        let mut file = file.unwrap_or_default();
        check(&mut file.rules, path, text)?;
        for other in std::mem::take(&mut file.ast_grep) {
            file.rules.extend(ast_grep_rules(&path.parent().unwrap_or(path).join(other))?);
        }
        Ok(file)
    }

    /// Whether the file adds or changes the rule with this id.
    pub(super) fn names(&self, id: &str) -> bool {
        self.rules.iter().any(|entry| entry.id == id)
    }

    pub(super) fn apply(&self, found: &mut Extracted) -> Result<()> {
        for id in &self.drop {
            let count = found.rules.len();
            found.rules.retain(|rule| rule.id != *id);
            if found.rules.len() == count {
                found
                    .warnings
                    .push(format!("the rule file drops `{id}`, but there is no such rule"));
            }
        }
        for entry in &self.rules {
            match (found.rules.iter_mut().find(|rule| rule.id == entry.id), &entry.title) {
                (Some(rule), _) => entry.change(rule),
                (None, Some(title)) => found.rules.push(entry.new_rule(title)),
                (None, None) => {
                    return Err(problem(
                        format!("the rule file changes `{}`, but there is no such rule", entry.id),
                        "`prsmith rules` prints the ids; to add a rule, give it a `title`",
                    ));
                }
            }
        }
        Ok(())
    }
}

impl Entry {
    fn new_rule(&self, title: &str) -> Rule {
        let mut rule = Rule {
            id: self.id.clone(),
            title: String::new(),
            objective: title.to_owned(),
            success_criteria: "New code keeps this rule.".to_owned(),
            failure_criteria: "New code goes against this rule.".to_owned(),
            kind: Kind::Custom,
            language: None,
            scope: Scope::default(),
            evidence: Evidence::default(),
            checker: None,
            other_checkers: BTreeMap::new(),
        };
        self.change(&mut rule);
        rule
    }

    fn change(&self, rule: &mut Rule) {
        fn set<T: Clone>(field: &mut T, value: &Option<T>) {
            value.iter().for_each(|value| field.clone_from(value));
        }
        if self.scope.is_some() || self.checker.is_some() {
            rule.evidence.measured = None;
        }
        set(&mut rule.title, &self.title);
        set(&mut rule.objective, &self.objective);
        set(&mut rule.success_criteria, &self.success_criteria);
        set(&mut rule.failure_criteria, &self.failure_criteria);
        set(&mut rule.kind, &self.kind);
        set(&mut rule.scope, &self.scope);
        set(&mut rule.evidence, &self.evidence);
        rule.language = self.language.clone().or(rule.language.take());
        rule.checker = self.checker.clone().or(rule.checker.take());
        rule.other_checkers.extend(self.other_checkers.clone());
    }

    /// Finds what is wrong now, while the file's name and lines are at hand.
    fn check(&mut self) -> Result<()> {
        if let Some(title) = &mut self.title {
            *title = title.split_whitespace().collect::<Vec<_>>().join(" ");
            ensure!(!title.is_empty(), "the `title` is empty");
            ensure!(!title.contains(char::is_control), "the `title` holds a control character");
        }
        for path in self.scope.iter_mut().flat_map(|it| it.paths.iter_mut().chain(&mut it.except)) {
            *path = path.trim_start_matches("./").to_owned();
            if !path.ends_with('/') {
                Glob::new(path)?;
            }
        }
        if let Some(name) = &mut self.language {
            *name = language_named(name)?.name().to_owned();
        }
        let reads_code = |it: &&Checker| it.companion.is_empty() && it.packages.is_none();
        let Some(checker) = self.checker.as_ref().filter(reads_code) else {
            return Ok(());
        };
        let name = self.language.as_ref().context("a checker needs a `language`")?;
        for (name, checker) in self.other_checkers.iter().chain([(name, checker)]) {
            language_named(name)?;
            for language in Language::all().iter().filter(|language| includes(name, language)) {
                checker.compile(language)?;
                checker.compile_breaks(language)?;
            }
        }
        Ok(())
    }
}

fn language_named(name: &str) -> Result<&'static Language> {
    let lower = name.to_lowercase();
    Language::named(&lower).or_else(|| Language::of_path(&format!(".{lower}"))).with_context(|| {
        let known: Vec<&str> = Language::all().iter().map(Language::name).collect();
        format!("`{name}` is not one of the languages {}", known.join(", "))
    })
}

fn check(entries: &mut [Entry], path: &Path, text: String) -> Result<()> {
    let text = Text::new(text);
    let mut seen = Vec::new();
    for entry in entries {
        let repeats = seen.iter().filter(|id| **id == entry.id).count();
        let lines = words(text.as_str(), &entry.id).map(|at| text.line_of(at));
        let line = lines.filter(|&line| words(text.line(line), "id").next().is_some()).nth(repeats);
        let place = format!("{}:{}: rule `{}`", path.display(), line.unwrap_or(1), entry.id);
        ensure!(repeats == 0, "{place}: this id is used twice");
        entry.check().context(place)?;
        seen.push(entry.id.clone());
    }
    Ok(())
}

fn ast_grep_rules(path: &Path) -> Result<Vec<Entry>> {
    if path.is_dir() {
        let inside = fs::read_dir(path).with_context(|| path.display().to_string())?;
        let mut paths = inside.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|it| {
            it.is_dir() && !it.is_symlink()
                || it.extension().is_some_and(|it| it == "yml" || it == "yaml")
        });
        paths.sort();
        return Ok(paths
            .iter()
            .map(|path| ast_grep_rules(path))
            .collect::<Result<Vec<_>>>()?
            .concat());
    }
    let text = text_file::read_settings(path)?;
    let rules: Vec<AstGrepRule> =
        serde_saphyr::from_multiple(&text).map_err(|it| located(path, &it))?;
    let active = rules.into_iter().filter(|rule| rule.severity.as_deref() != Some("off"));
    let mut entries: Vec<Entry> = active.map(Entry::from).collect();
    check(&mut entries, path, text)?;
    Ok(entries)
}

impl From<AstGrepRule> for Entry {
    fn from(it: AstGrepRule) -> Self {
        let finding = it.message.unwrap_or_default();
        // A message with metavariables describes one match, so it cannot name the rule.
        let title = if finding.is_empty() || finding.contains('$') { &it.id } else { &finding };
        let pattern = it.rule.get("pattern").and_then(Value::as_str);
        let failure_criteria =
            pattern.map(|pattern| format!("New code has the form `{}`.", pattern.trim()));
        let violation = Site {
            text: None,
            not_elsewhere_as: Vec::new(),
            constraints: it.constraints,
            transform: it.transform,
            rule: it.rule,
        };
        Self {
            title: Some(title.clone()),
            objective: it.note.or_else(|| Some(finding.clone()).filter(|text| !text.is_empty())),
            id: it.id,
            failure_criteria,
            language: Some(it.language),
            scope: Some(Scope { paths: it.files, except: it.ignores }),
            checker: Some(Checker {
                finding,
                violation: Some(violation),
                utils: it.utils,
                ..Checker::default()
            }),
            ..Self::default()
        }
    }
}

fn located(path: &Path, error: &serde_saphyr::Error) -> anyhow::Error {
    let (line, cause) = text_file::yaml_fault(error);
    anyhow!("{}:{line}: {cause}", path.display())
}
