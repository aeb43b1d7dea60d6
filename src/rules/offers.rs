//! The violations that could be planted in a PR, and how readily each is to be drawn.
//!
//! Shares are kept by hashing within each PR, since a case may not depend on the others.

use std::cell::OnceCell;

use super::breaking::Break;
use super::checker::{Checked, Checker};
use super::own::{Departure, Target};
use super::rule::{Kind, Rule, any_covers};
use super::rule_set::{Check, FOCUS_REACH};
use super::{RuleSet, companion, label, packages};
use crate::analysis::{Change, ChangedSource, Context, Project};
use crate::dataset::Proposal;
use crate::edit::{Edit, Splice};
use crate::support::seed::Seed;
use crate::syntax::SourceFile;
use crate::syntax::pattern::Match;

/// A rule about quotes can be broken on hundreds of a PR's lines; the gate needs only a few.
const PROPOSALS_PER_RULE: usize = 6;
/// The share of PRs that are offered a formatting violation although they have better.
const FORMATTING_SHARE: f64 = 0.3;
/// Nearly every PR can break a rule with many more sites than this, so a rarer one goes before it.
const COMMON_SITES: f64 = 100.0;

impl RuleSet {
    /// Ways to break a rule in a PR. Lint and small matters of style compete with the project's own
    /// rules in a share `lintable` of PRs. Elsewhere they are a last resort, and at 0 lint is left out.
    pub fn propose(
        &self,
        change: &Change,
        project: &Project<'_>,
        lintable: f64,
        seed: Seed,
    ) -> Vec<Proposal> {
        let has_better = self.rules().iter().any(|it| it.needs_a_reviewer() && it.can_be_planted());
        let is_free = !has_better || seed.with("lintable").fraction() < lintable;
        let (mut weighty, mut trivial) = (Vec::new(), Vec::new());
        for (rule, mut proposals) in self.rules().iter().zip(self.by_rule(change, project)) {
            let is_spare = seed.with(&rule.id).fraction() >= companion::share(rule);
            let sites = rule.evidence.measured.map_or(0, |tally| tally.complying);
            let rarity = (COMMON_SITES / (COMMON_SITES + f64::from(sites))).sqrt();
            for proposal in &mut proposals {
                proposal.weight = if is_spare { 0.05 } else { rule.gravity() * rarity };
                proposal.is_last_resort = is_spare || !is_free && !rule.needs_a_reviewer();
            }
            if !proposals.is_empty() && (lintable > 0.0 || !rule.is_lintable()) {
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

    fn by_rule(&self, change: &Change, project: &Project<'_>) -> Vec<Vec<Proposal>> {
        let mut openings: Vec<Vec<Opening<'_>>> = self.rules().iter().map(|_| Vec::new()).collect();
        let other_files = &OnceCell::new();
        for source in &change.sources {
            let file = Checked::new(&source.file);
            let target =
                Target { cx: Context::new(&source.file, project), source, change, other_files };
            for (check, _, checker) in self.checks_for(&source.file) {
                if any_covers(&checker.fatal_in, source.file.path()) {
                    continue;
                }
                let departures = checker.convention.iter().flat_map(|it| it.departures(&target));
                let binding = departures.filter(|it| !file.is_exempt(&it.found.range));
                let learned =
                    binding.map(|departure| Opening { file: &source.file, way: None, departure });
                openings[check.rule].extend(learned.chain(check.openings(checker, source, &file)));
            }
        }
        let proposals = self.rules().iter().zip(openings).map(|(rule, mut openings)| {
            openings.sort_by_cached_key(|it| {
                Seed::new(it.departure.found.range.start as u64)
                    .with(it.file.path())
                    .with(&rule.id)
                    .hex()
            });
            let suitable = openings.into_iter().filter(Opening::suits);
            let located = suitable.take(PROPOSALS_PER_RULE).map(|it| it.proposal(rule));
            let read = |blob| project.text(blob);
            let withheld = companion::withhold(rule, change, &read);
            located.chain(withheld).chain(packages::leave_out(rule, change, &read)).collect()
        });
        proposals.collect()
    }
}

/// A place where a rule can be broken.
struct Opening<'a> {
    file: &'a SourceFile,
    /// `None` for a learned convention.
    way: Option<&'a Break>,
    departure: Departure,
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
                    let departure = Departure::new(splices, found);
                    openings.push(Opening { file: &source.file, way: Some(way), departure });
                }
            }
        }
        openings
    }
}

impl Opening<'_> {
    fn suits(&self) -> bool {
        self.way.is_none_or(|way| way.suits(self.file, &self.departure.found))
    }

    fn proposal(self, rule: &Rule) -> Proposal {
        let Departure { splices, other_edits, found, evidence } = self.departure;
        let edited: Option<Match> = self.way.map(|way| way.after_edit(&found, &splices));
        let label = label::planted(rule, self.file, edited.as_ref().unwrap_or(&found));
        let at = if self.way.is_some() { found.range_of("AT") } else { Some(found.range.clone()) };
        let is_beside = |at: &std::ops::Range<usize>| {
            let is_apart = |it: &Splice| it.end <= at.start || at.end <= it.start;
            if self.way.is_some() {
                splices.first().is_some_and(is_apart)
            } else {
                splices.iter().all(is_apart)
            }
        };
        let focus = at.filter(|at| !at.is_empty() && is_beside(at));
        let edit = Edit::rewrite(self.file.path(), splices);
        Proposal { focus, other_edits, evidence, ..Proposal::new(label, edit) }
    }
}
