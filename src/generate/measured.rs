//! A source with its rules, which are measured once for all of its PRs.

use anyhow::Result;

use super::Settings;
use crate::analysis::SummaryCache;
use crate::assist::Assistant;
use crate::dataset::SourceInfo;
use crate::rules::{self, OnParse, RuleSet};
use crate::source::{self, Source};
use crate::support::terminal;

pub struct MeasuredSource {
    pub source: Source,
    pub rules: RuleSet,
    pub(super) summaries: SummaryCache,
}

impl MeasuredSource {
    pub fn new(source: Source, settings: &Settings) -> Result<Self> {
        let spinner = terminal::spinner(&format!("Measuring the rules of {}", source.name));
        let summaries = SummaryCache::default();
        let offer = |blob, file: &_| summaries.offer(blob, file);
        let rules = rules_of(&source, &settings.rules, settings.assistant.as_ref(), &offer)?;
        drop(spinner);
        rules.warnings().iter().for_each(terminal::warn);
        Ok(Self { summaries, ..Self::with_rules(source, rules, settings)? })
    }

    /// With rules that were measured before.
    pub(super) fn with_rules(
        mut source: Source,
        rules: RuleSet,
        settings: &Settings,
    ) -> Result<Self> {
        super::part::narrow(&mut source, &settings.inject.paths)?;
        Ok(Self { source, rules, summaries: SummaryCache::default() })
    }

    pub fn info(&self) -> Result<SourceInfo> {
        let Source { name, location, repo, tip, prs, .. } = &self.source;
        Ok(SourceInfo {
            name: name.clone(),
            location: location.clone(),
            upstream: source::upstream(repo)?,
            tip: tip.to_string(),
            updated_to: None,
            merged_prs: prs.len(),
        })
    }
}

/// The rules at the source's tip, with a model's if there is one.
pub fn rules_of(
    source: &Source,
    settings: &rules::Settings,
    assistant: Option<&Assistant>,
    on_parse: OnParse<'_>,
) -> Result<RuleSet> {
    let mut rules = RuleSet::for_repo(&source.repo, source.tip, settings, on_parse)?;
    let extracts = settings.file.as_ref().is_none_or(|file| file.extract);
    if let Some(assistant) = assistant.filter(|_| extracts) {
        assistant.add_rules(&mut rules, &source.repo, source.tip)?;
    }
    Ok(rules)
}
