//! A repository's rules with their checkers compiled: what the other stages ask.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::checker::{Checked, Checker, Compiled};
use super::extract::{Extracted, extract};
use super::kept::TallyCache;
use super::rule::{Ignored, Kind, Rule, Tally};
use super::shortlist::Shortlist;
use super::site::Finder;
use super::survey::OnParse;
use super::template::{Template, includes};
use super::{EXEMPTING_BREACHES, Settings, companion, label, packages, render};
use crate::analysis::{Change, ChangedSource, Declared, load_source};
use crate::dataset::Label;
use crate::edit::LineSpan;
use crate::git::{ObjectId, Repo};
use crate::syntax::pattern::Match;
use crate::syntax::{Language, SourceFile};

/// How far a reported line may be from the edit.
pub(super) const FOCUS_REACH: u32 = 3;

/// Gives the text of a blob.
pub(super) type Read<'a> = &'a dyn Fn(ObjectId) -> Option<String>;

/// One violation of one rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach {
    pub rule_id: String,
    pub lines: LineSpan,
}

/// A rule that a PR breaks as it was merged.
#[derive(Clone, Debug)]
pub struct ExistingViolation {
    pub label: Label,
    pub path: String,
    pub lines: Option<LineSpan>,
}

/// `rules.json`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Contents {
    /// Always false: given to `--rules`, the file stands in for extraction.
    extract: bool,
    rules: Vec<Rule>,
    ignored: Vec<Ignored>,
}

#[derive(Default)]
pub struct RuleSet {
    contents: Contents,
    checks: Vec<Check>,
    warnings: Vec<String>,
    pub(super) past_tallies: TallyCache,
}

/// One rule's checker for one language.
pub(super) struct Check {
    pub rule: usize,
    pub language: &'static Language,
    pub compiled: Compiled,
    pub breaks: OnceLock<Vec<Finder>>,
}

impl RuleSet {
    pub fn for_repo(
        repo: &Repo,
        tip: ObjectId,
        settings: &Settings,
        on_parse: OnParse<'_>,
    ) -> Result<Self> {
        let extracts = settings.file.as_ref().is_none_or(|file| file.extract);
        let mut found = if extracts { extract(repo, tip, on_parse)? } else { Extracted::default() };
        let shortlist = Shortlist::of(&found.rules);
        if let Some(file) = &settings.file {
            file.apply(&mut found)?;
        }
        if extracts {
            let is_named = |id: &str| settings.file.as_ref().is_some_and(|file| file.names(id));
            shortlist.apply(&mut found.rules, &is_named);
        }
        distinguish_titles(&mut found.rules);
        let mut rule_set = Self::new(found.rules, found.ignored)?;
        rule_set.measure_the_rest(repo, tip)?;
        for rule in &rule_set.contents.rules {
            if rule.checker.is_some() && rule.language.is_some() && rule.evidence.measured.is_none()
            {
                found
                    .warnings
                    .push(format!("no source file is in the scope of rule `{}`", rule.id));
            }
        }
        Ok(Self { warnings: found.warnings, ..rule_set })
    }

    /// Counts the sites of the rules that the user added or changed.
    pub(super) fn measure_the_rest(&mut self, repo: &Repo, tip: ObjectId) -> Result<()> {
        let is_new = |rule: &Rule| rule.evidence.measured.is_none();
        if !self.checks.iter().any(|check| is_new(&self.contents.rules[check.rule])) {
            return Ok(());
        }
        let files = Declared::at(repo, tip).runtime_files(&repo.files(tip)?)?;
        let by_file = files.par_iter().map(|entry| {
            let Some(file) = load_source(repo, &entry.path, entry.blob)? else {
                return Ok(Vec::new());
            };
            let (checks, checked) = (self.checks_for(&file), Checked::new(&file));
            let new = checks.filter(|(_, rule, _)| is_new(rule));
            Ok(new
                .map(|(check, _, checker)| (check.rule, check.compiled.tally(checker, &checked)))
                .collect())
        });
        for (rule, tally) in by_file.collect::<Result<Vec<Vec<_>>>>()?.concat() {
            let measured = &mut self.contents.rules[rule].evidence.measured;
            *measured = Some(measured.iter().copied().chain([tally]).sum());
        }
        Ok(())
    }

    /// Reads what `rules_json` wrote.
    pub fn from_json(json: &str) -> Result<Self> {
        let contents: Contents = serde_json::from_str(json)?;
        Self::new(contents.rules, contents.ignored)
    }

    pub(super) fn new(mut rules: Vec<Rule>, ignored: Vec<Ignored>) -> Result<Self> {
        for rule in rules.iter_mut().filter(|rule| rule.evidence.lintable.is_none()) {
            rule.evidence.lintable = Some(Template::of(rule).is_some_and(|it| it.lintable));
        }
        let mut checks = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            for language in Language::all() {
                let Some(checker) = checker_in(rule, language) else { continue };
                let compiled = checker.compile(language).with_context(|| rule.id.clone())?;
                checks.push(Check { rule: index, language, compiled, breaks: OnceLock::new() });
            }
        }
        let contents = Contents { extract: false, rules, ignored };
        Ok(Self { contents, checks, ..Self::default() })
    }

    /// Whether this is one of the rules, and no checker can see it broken in a file.
    pub fn is_unchecked(&self, id: &str) -> bool {
        self.contents.rules.iter().any(|rule| rule.id == id && rule.checkers().next().is_none())
    }

    pub fn is_about_imports(&self, id: &str) -> bool {
        let mut own = self.contents.rules.iter().filter(|rule| rule.id == id);
        own.any(|rule| matches!(rule.kind, Kind::Import | Kind::ImportBoundary))
    }

    pub fn rules(&self) -> &[Rule] {
        &self.contents.rules
    }

    pub(super) fn replace_rules(&mut self, rules: Vec<Rule>) -> Result<()> {
        let rule_set = Self::new(rules, self.contents.ignored.clone())?;
        *self = Self { warnings: std::mem::take(&mut self.warnings), ..rule_set };
        Ok(())
    }

    pub fn agents_md(&self) -> String {
        render::agents_md(&self.contents.rules)
    }

    pub fn rules_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self.contents))
    }

    /// Each rule with its evidence, for a terminal.
    pub fn report(&self) -> Vec<String> {
        render::report(&self.contents.rules, &self.contents.ignored)
    }

    /// Configuration that could not be read, and entries of the rule file that changed nothing.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every violation of every checked rule in one file.
    pub fn breaches(&self, file: &SourceFile) -> Vec<Breach> {
        let file = Checked::new(file);
        let breach = |(rule, found): (&Rule, Match)| Breach {
            rule_id: rule.id.clone(),
            lines: file.lines(&found),
        };
        self.violations(&file).map(breach).collect()
    }

    /// Whether a file breaks a rule so often that the rule cannot have been in force there.
    pub fn is_ignored_in(&self, rule_id: &str, file: &SourceFile) -> bool {
        let checked = Checked::new(file);
        let mut own = self.checks_for(file).filter(|(_, rule, _)| rule.id == rule_id);
        own.any(|(check, _, checker)| {
            let Tally { complying, violating } = check.compiled.tally(checker, &checked);
            violating as usize >= EXEMPTING_BREACHES
                || checker.complies.is_some() && violating > complying
        })
    }

    /// What a PR breaks on the lines that it adds, or by leaving out a file or a setting.
    pub fn existing(&self, change: &Change, repo: &Repo) -> Vec<ExistingViolation> {
        let mut natural = self.on_added_lines(change);
        let read = |blob| repo.text(blob).ok().flatten();
        for rule in &self.contents.rules {
            natural.extend(companion::missing(rule, change, &read));
            natural.extend(packages::missing(rule, change, &read));
        }
        natural
    }

    pub(super) fn on_added_lines(&self, change: &Change) -> Vec<ExistingViolation> {
        let mut natural: Vec<ExistingViolation> = Vec::new();
        for source in &change.sources {
            let (file, mut seen) = (Checked::new(&source.file), BTreeSet::new());
            for (rule, found) in self.violations(&file).filter(|(_, it)| !it.is_doubtful()) {
                let lines = file.lines(&found);
                let Some(lines) = first_added(source, lines) else { continue };
                if seen.insert((&rule.id, lines)) {
                    let label = label::existing(rule, &source.file, found);
                    natural.push(ExistingViolation {
                        label,
                        path: source.file.path().to_owned(),
                        lines: Some(lines),
                    });
                }
            }
        }
        natural
    }

    pub(super) fn checks_for(
        &self,
        file: &SourceFile,
    ) -> impl Iterator<Item = (&Check, &Rule, &Checker)> {
        self.checks.iter().filter_map(|check| {
            let rule = &self.contents.rules[check.rule];
            let applies =
                check.language.name() == file.language().name() && rule.scope.contains(file.path());
            applies.then(|| Some((check, rule, checker_in(rule, check.language)?)))?
        })
    }

    fn violations(&self, file: &Checked<'_>) -> impl Iterator<Item = (&Rule, Match)> {
        let all = self.checks_for(file.file).flat_map(|(check, rule, checker)| {
            let is_learned = checker.convention.is_some();
            check
                .compiled
                .violations(checker, file)
                .into_iter()
                .map(move |it| (rule, it, is_learned))
        });
        let mut all: Vec<_> = all.collect();
        // A missing doc comment is one fault, though a template and a learned rule both see it.
        let place = |rule: &Rule, found: &Match| (rule.kind, file.lines(found).start);
        let by_template = all.iter().filter(|(.., is_learned)| !is_learned);
        let taken: BTreeSet<_> = by_template.map(|(rule, found, _)| place(rule, found)).collect();
        all.retain(|(rule, found, is_learned)| !is_learned || !taken.contains(&place(rule, found)));
        all.into_iter().map(|(rule, found, _)| (rule, found))
    }
}

fn checker_in<'a>(rule: &'a Rule, language: &Language) -> Option<&'a Checker> {
    rule.checkers().find(|(name, _)| includes(name, language)).map(|(_, checker)| checker)
}

/// The first run of these lines that the PR added, short enough to quote.
fn first_added(source: &ChangedSource, lines: LineSpan) -> Option<LineSpan> {
    let run = source.added.spans().iter().find(|run| run.overlaps(lines))?;
    let start = run.start.max(lines.start);
    Some(LineSpan::new(start, run.end.min(lines.end).min(start + FOCUS_REACH)))
}

/// An issue names its rule by title, so no two rules may share one.
fn distinguish_titles(rules: &mut [Rule]) {
    let titles: Vec<String> = rules.iter().map(|rule| rule.title.clone()).collect();
    let mut taken = BTreeSet::new();
    for rule in
        rules.iter_mut().filter(|rule| titles.iter().filter(|it| **it == rule.title).count() > 1)
    {
        let language = rule.language.as_deref().and_then(Language::named);
        let title = language.map(|language| format!("{} ({})", rule.title, language.title()));
        let title = title.filter(|title| taken.insert(title.clone()));
        rule.title = title.unwrap_or_else(|| format!("{} ({})", rule.title, rule.id));
    }
}
