//! A repository's rules with their checkers compiled: what the other stages ask.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::breaking::Break;
use super::checker::{Checked, Checker, Compiled};
use super::extract::{Extracted, extract};
use super::rule::{Ignored, Kind, Rule, Tally, any_covers};
use super::site::Finder;
use super::survey::OnParse;
use super::template::includes;
use super::{EXEMPTING_BREACHES, Settings, companion, label, render};
use crate::analysis::{Change, ChangedSource, load_source};
use crate::dataset::Label;
use crate::dataset::Proposal;
use crate::edit::{Edit, LineSpan, Splice};
use crate::git::{ObjectId, Repo};
use crate::support::seed::Seed;
use crate::syntax::pattern::Match;
use crate::syntax::{Language, SourceFile};

/// A rule about quotes can be broken on hundreds of a PR's lines; the gate needs only a few.
const PROPOSALS_PER_RULE: usize = 6;
/// The share of PRs that are offered a formatting violation although they have better.
const FORMATTING_SHARE: f64 = 0.3;
/// How far a reported line may be from the edit.
const FOCUS_REACH: u32 = 3;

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
}

/// One rule's checker for one language.
struct Check {
    rule: usize,
    language: &'static Language,
    compiled: Compiled,
    breaks: OnceLock<Vec<Finder>>,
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
        if let Some(file) = &settings.file {
            file.apply(&mut found)?;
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
        let files = repo.files(tip)?;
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

    pub(super) fn new(rules: Vec<Rule>, ignored: Vec<Ignored>) -> Result<Self> {
        let mut checks = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            let (Some(checker), Some(name)) = (&rule.checker, &rule.language) else { continue };
            for language in Language::all().iter().filter(|language| includes(name, language)) {
                let compiled = checker.compile(language).with_context(|| rule.id.clone())?;
                checks.push(Check { rule: index, language, compiled, breaks: OnceLock::new() });
            }
        }
        Ok(Self {
            contents: Contents { extract: false, rules, ignored },
            checks,
            warnings: Vec::new(),
        })
    }

    /// Whether this is one of the book's rules and no checker can see it broken.
    pub fn is_unchecked(&self, id: &str) -> bool {
        self.contents.rules.iter().any(|rule| rule.id == id && rule.checker.is_none())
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

    /// What a PR breaks on the lines that it adds, or by leaving a companion file alone.
    pub fn existing(&self, change: &Change) -> Vec<ExistingViolation> {
        let mut natural: Vec<ExistingViolation> = Vec::new();
        for source in &change.sources {
            let (file, mut seen) = (Checked::new(&source.file), BTreeSet::new());
            for (rule, found) in self.violations(&file) {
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
            .extend(self.contents.rules.iter().filter_map(|rule| companion::missing(rule, change)));
        natural
    }

    /// Ways to break a rule on the lines that a PR adds.
    pub fn propose(&self, change: &Change) -> Vec<Proposal> {
        let mut openings: Vec<Vec<Opening<'_>>> =
            self.contents.rules.iter().map(|_| Vec::new()).collect();
        for source in &change.sources {
            let file = Checked::new(&source.file);
            for (check, _, checker) in self.checks_for(&source.file) {
                if !any_covers(&checker.fatal_in, source.file.path()) {
                    openings[check.rule].extend(check.openings(checker, source, &file));
                }
            }
        }
        let (mut weighty, mut trivial) = (Vec::new(), Vec::new());
        for (rule, mut openings) in self.contents.rules.iter().zip(openings) {
            openings.sort_by_cached_key(|it| {
                Seed::new(it.found.range.start as u64).with(it.file.path()).with(&rule.id).hex()
            });
            let suitable = openings.into_iter().filter(|it| it.way.suits(it.file, &it.found));
            let located = suitable.take(PROPOSALS_PER_RULE).map(|it| it.proposal(rule));
            let proposals: Vec<Proposal> =
                located.chain(companion::withhold(rule, change)).collect();
            if !proposals.is_empty() {
                if rule.kind == Kind::Formatting { &mut trivial } else { &mut weighty }
                    .push(proposals);
            }
        }
        // A low weight alone would not keep formatting rare: it would fill every small PR's quota.
        let seed = Seed::new(0).with(change.merged.to_string());
        if !trivial.is_empty() && (weighty.len() < 2 || seed.fraction() < FORMATTING_SHARE) {
            weighty.push(trivial.swap_remove(seed.between(0, trivial.len() - 1)));
        }
        weighty.concat()
    }

    fn checks_for(&self, file: &SourceFile) -> impl Iterator<Item = (&Check, &Rule, &Checker)> {
        self.checks.iter().filter_map(|check| {
            let rule = &self.contents.rules[check.rule];
            let applies =
                check.language.name() == file.language().name() && rule.scope.contains(file.path());
            applies.then_some((check, rule, rule.checker.as_ref()?))
        })
    }

    fn violations(&self, file: &Checked<'_>) -> impl Iterator<Item = (&Rule, Match)> {
        self.checks_for(file.file).flat_map(|(check, rule, checker)| {
            check.compiled.violations(checker, file).into_iter().map(move |found| (rule, found))
        })
    }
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

/// A place where a rule can be broken.
struct Opening<'a> {
    file: &'a SourceFile,
    way: &'a Break,
    found: Match,
    splices: Vec<Splice>,
}

impl Check {
    fn openings<'a>(
        &self,
        checker: &'a Checker,
        source: &'a ChangedSource,
        file: &Checked<'_>,
    ) -> Vec<Opening<'a>> {
        // Built-in ways are compiled by a test, and a user's when the rule file is read.
        let finders =
            self.breaks.get_or_init(|| checker.compile_breaks(self.language).unwrap_or_default());
        let mut openings = Vec::new();
        for (way, finder) in checker.breaks.iter().zip(finders) {
            for found in file.find(finder) {
                let reported = file.lines(&found);
                if !source.added.covers(reported) || !checker.is_kept_by(&found) {
                    continue;
                }
                let found = found.completed(source.file.source(), &checker.learned);
                let Some(splices) = way.splices(&source.file, &found) else { continue };
                let touched = || splices.iter().map(|it| source.file.text().lines_of(&it.range()));
                if touched().all(|lines| source.added.covers(lines))
                    && touched().any(|lines| lines.widened(FOCUS_REACH).overlaps(reported))
                {
                    openings.push(Opening { file: &source.file, way, found, splices });
                }
            }
        }
        openings
    }
}

impl Opening<'_> {
    fn proposal(self, rule: &Rule) -> Proposal {
        let label =
            label::planted(rule, self.file, &self.way.after_edit(&self.found, &self.splices));
        let focus = self.found.range_of("AT");
        let focus = focus.filter(|at| {
            self.splices.first().is_some_and(|it| it.end <= at.start || at.end <= it.start)
        });
        Proposal {
            focus,
            ..label::proposal(rule, label, Edit::rewrite(self.file.path(), self.splices))
        }
    }
}
