//! Changes a case's issues: replaces those that are unfit, and lets the formatter tidy the rest.

use std::collections::HashMap;
use std::slice;

use anyhow::{Context, Result};
use serde_json::Value;

use super::runner::Runner;
use super::tree::Changes;
use crate::analysis::Change;
use crate::dataset::{Case, CaseKind, Dataset, Issue, IssueKind};
use crate::edit::{self, Edit, LineMap, LineSpan, Region, Splice, Text};
use crate::inject::{self, Injector, revised, with_key};
use crate::rules::RuleSet;
use crate::support::seed::Seed;

/// What a dataset's cases were generated with, and replacements are drawn with.
pub struct Recipe {
    pub rules: RuleSet,
    pub settings: inject::Settings,
    seed: u64,
}

impl Recipe {
    pub fn of(dataset: &Dataset, case: &Case) -> Result<Self> {
        let settings = Value::Object(dataset.manifest.settings.clone());
        let rules = dataset.rules_json(dataset.source_of(case)?)?;
        Ok(Self {
            rules: RuleSet::from_json(&rules).context("cannot read the dataset's rules")?,
            seed: settings["seed"].as_u64().unwrap_or(0),
            settings: serde_json::from_value(settings).context("cannot read its settings")?,
        })
    }

    pub fn seed(&self, case: &Case) -> Seed {
        Seed::new(self.seed).with(&case.merged_sha).with("plant")
    }
}

pub struct Repairer<'a> {
    recipe: &'a Recipe,
    injector: Injector<'a>,
    change: Change,
    /// Edits that were found unfit, in every form that they have had.
    banned: Vec<Edit>,
    attempts_left: usize,
    /// Each file of the clean PR as the formatter leaves it.
    formatted: HashMap<String, Option<String>>,
}

impl<'a> Repairer<'a> {
    pub fn new(recipe: &'a Recipe, runner: &Runner<'a>) -> Result<Self> {
        let (repo, case) = (runner.repo, runner.case);
        Ok(Self {
            recipe,
            injector: Injector::new(repo, &recipe.rules, &recipe.settings)?,
            change: Change::between(repo, case.base_sha.parse()?, case.merged_sha.parse()?)?,
            banned: Vec::new(),
            attempts_left: runner.settings.attempts,
            formatted: HashMap::new(),
        })
    }

    /// Puts the next candidate of its kind in the place of each unfit issue, while there are any.
    ///
    /// A case that is left with fewer issues than the dataset promises becomes a clean one.
    pub fn replace(
        &mut self,
        runner: &Runner<'_>,
        case: &mut Case,
        unfit: &[String],
    ) -> Result<()> {
        let (dropped, kept): (Vec<_>, Vec<_>) =
            case.issues.iter().cloned().partition(|issue| unfit.contains(&issue.id));
        let wanted: Vec<_> =
            dropped.iter().map(|it| it.label.kind).take(self.attempts_left).collect();
        self.attempts_left -= wanted.len();
        self.banned.extend(dropped.into_iter().filter_map(|issue| issue.edit));
        let seed = self.recipe.seed(case);
        let issues =
            self.injector.replenish(case, &self.change, kept, &wanted, &self.banned, seed)?;
        *case = with_key(runner.repo, case, issues)?;

        let count = |kind| {
            case.issues.iter().filter(|it| it.edit.is_some() && it.label.kind == kind).count()
        };
        let (bugs, violations) = (count(IssueKind::Bug), count(IssueKind::Violation));
        let least = &self.recipe.settings;
        if bugs + violations == 0 || bugs < least.bugs.min || violations < least.violations.min {
            let natural = case.issues.iter().filter(|it| it.edit.is_none()).cloned().collect();
            *case = revised(runner.repo, case, natural, Vec::new())?;
            let has_defect = case.issues.iter().any(|issue| issue.label.kind == IssueKind::Bug);
            case.kind = if has_defect { CaseKind::Historical } else { CaseKind::Clean };
        }
        Ok(())
    }

    /// Lays the issue's lines out as the formatter would, and says whether that changed them.
    ///
    /// The result passes the gate like any edit, so a violation that the formatter undoes stays.
    pub fn tidy(
        &mut self,
        runner: &mut Runner<'_>,
        case: &mut Case,
        issue: &Issue,
    ) -> Result<bool> {
        let Some(edit @ Edit::Rewrite { path, splices }) = &issue.edit else { return Ok(false) };
        if issue.spans_files() {
            return Ok(false);
        }
        let planted = runner.planting(slice::from_ref(issue))?;
        let Some(formatted) = runner.formatted(&planted, path, &issue.id)? else {
            return Ok(false);
        };
        let merged = Text::new(runner.merged_text(path)?.context("an edited file is missing")?);
        let edited =
            Text::new(edit::apply(merged.as_str(), splices).context("an edit does not fit")?);
        if formatted == edited.as_str() {
            return Ok(false);
        }
        if !self.formatted.contains_key(path) {
            let clean = runner.formatted(&Changes::new(), path, "baseline")?;
            self.formatted.insert(path.clone(), clean);
        }
        let Some(clean) = &self.formatted[path] else { return Ok(false) };
        let Some(splices) = tidied(&merged, clean, &edited, &formatted) else { return Ok(false) };
        let amended =
            self.injector.amend(case, &self.change, issue, Edit::rewrite(path, splices))?;
        let Some(issues) = amended else { return Ok(false) };
        self.banned.push(edit.clone());
        *case = with_key(runner.repo, case, issues)?;
        Ok(true)
    }
}

/// The edit with those of the formatter's changes that it would not make to the clean PR too.
fn tidied(merged: &Text, clean: &str, edited: &Text, formatted: &str) -> Option<Vec<Splice>> {
    let planted = Region::between(merged.as_str(), edited.as_str());
    let map = LineMap::new(&planted);
    let untidy = Region::between(merged.as_str(), clean);
    let untidy: Vec<_> = untidy.iter().filter_map(|it| map.forward(it.old_lines())).collect();
    let mut changes = Region::between(edited.as_str(), formatted);
    changes.retain(|change| !untidy.iter().any(|lines| lines.overlaps(change.old_lines())));
    if changes.is_empty() {
        return None;
    }
    let tidy = edit::apply(edited.as_str(), &splices_of(edited, &changes))?;
    Some(splices_of(merged, &Region::between(merged.as_str(), &tidy)))
}

/// Each splice is cut down to what differs, since the gate reads the syntax around it.
fn splices_of(text: &Text, regions: &[Region]) -> Vec<Splice> {
    let offset = |lines: u32| if lines == 0 { 0 } else { text.bytes_of(LineSpan::line(lines)).end };
    let splice = |region: &Region| {
        let (start, end) = (offset(region.old.start), offset(region.old.end));
        let (old, new) = (&text.as_str()[start..end], region.new.concat());
        let head = common_bytes(old.chars(), new.chars());
        let tail = common_bytes(old[head..].chars().rev(), new[head..].chars().rev());
        Splice::new(start + head..end - tail, &new[head..new.len() - tail])
    };
    regions.iter().map(splice).collect()
}

fn common_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_edit_made_untidy_is_tidied() {
        let [merged, edited] =
            ["x=1\n\n\nf(\n  a, b\n)\n", "x=1\n\n\nf(\n  a\n)\n"].map(|it| Text::new(it.into()));
        let clean = "x = 1\n\n\nf(\n  a, b\n)\n";
        let splices = tidied(&merged, clean, &edited, "x = 1\n\n\nf(a)\n").unwrap();
        assert_eq!(edit::apply(merged.as_str(), &splices).unwrap(), "x=1\n\n\nf(a)\n");
        assert_eq!(tidied(&merged, clean, &edited, "x = 1\n\n\nf(\n  a\n)\n"), None);
    }
}
