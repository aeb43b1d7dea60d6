//! Cuts the rules that a repository keeps to a list that a maintainer would commit.

use std::collections::BTreeMap;

use super::rule::{Basis, Kind, Rule};
use super::template::Template;

const MAX_RULES: usize = 25;
/// Lint needs some room too, for the PRs in which none of the project's own rules can be broken.
const MAX_OWN: usize = 15;

/// The ids of the rules to list, in order.
pub struct Shortlist(Vec<String>);

impl Shortlist {
    pub fn of(rules: &[Rule]) -> Self {
        let mut sites: BTreeMap<&str, f64> = BTreeMap::new();
        for rule in rules {
            let most = sites.entry(family(rule)).or_default();
            *most = most.max(complying(rule));
        }
        let listed = rules.iter().filter(|rule| !is_slight(rule) && twin_of(rule, rules).is_none());
        let (mut own, mut rest): (Vec<&Rule>, Vec<&Rule>) =
            listed.partition(|it| it.needs_a_reviewer());
        own.sort_by(|a, b| {
            standing(a).cmp(&standing(b)).then(complying(b).total_cmp(&complying(a)))
        });
        rest.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        // The languages take turns, each as often as the root of its size says.
        let mut taken: BTreeMap<&str, f64> = BTreeMap::new();
        let mut turns: Vec<(f64, &Rule)> = Vec::new();
        for rule in rest {
            let count = taken.entry(family(rule)).or_default();
            *count += 1.0;
            turns.push((*count / sites[family(rule)].sqrt(), rule));
        }
        turns.sort_by(|a, b| {
            b.1.cites(Basis::Prose).cmp(&a.1.cites(Basis::Prose)).then(a.0.total_cmp(&b.0))
        });
        let spare = own.split_off(own.len().min(MAX_OWN));
        let mut chosen: Vec<&Rule> = turns.into_iter().map(|(_, rule)| rule).chain(spare).collect();
        chosen.truncate(MAX_RULES - own.len());
        chosen.sort_by_key(|rule| {
            (rule.is_lintable(), !rule.needs_a_reviewer(), family(rule), rule.kind)
        });
        Self(own.into_iter().chain(chosen).map(|rule| rule.id.clone()).collect())
    }

    /// Keeps the listed rules and those that the user names, and joins the twins among them.
    pub fn apply(&self, rules: &mut Vec<Rule>, is_named: &dyn Fn(&str) -> bool) {
        let unnamed = rules.iter().filter(|rule| !is_named(&rule.id));
        let twins: Vec<_> =
            unnamed.filter_map(|it| Some((twin_of(it, rules)?, it.clone()))).collect();
        for (index, twin) in twins {
            let rule = &mut rules[index];
            let measured = [rule.evidence.measured, twin.evidence.measured];
            rule.evidence.measured = measured.into_iter().sum();
            rule.other_checkers.extend(twin.language.zip(twin.checker));
        }
        let position = |rule: &Rule| self.0.iter().position(|id| *id == rule.id);
        rules.retain(|rule| position(rule).is_some() || is_named(&rule.id));
        rules.sort_by_key(|rule| position(rule).unwrap_or(usize::MAX));
    }
}

fn family(rule: &Rule) -> &str {
    rule.id.split('/').next().unwrap_or_default()
}

fn complying(rule: &Rule) -> f64 {
    rule.evidence.measured.map_or(0, |tally| tally.complying).into()
}

fn is_slight(rule: &Rule) -> bool {
    Template::of(rule).is_some_and(|template| template.slight)
        && !rule.cites(Basis::Prose)
        && !rule.cites(Basis::Configuration)
}

/// What is written down and checked comes first, and what nothing checks last.
fn standing(rule: &Rule) -> u8 {
    match (rule.checker.is_some(), rule.cites(Basis::Prose)) {
        (true, true) => 0,
        (true, false) if rule.is_companion() => 1,
        (true, false) if rule.can_be_planted() => 2,
        (false, _) => 3,
        (true, false) => 4,
    }
}

/// How much a rule of style adds: it matters, many PRs meet it, and it can be planted.
fn merit(rule: &Rule) -> f64 {
    let plantable = if rule.can_be_planted() { 1.0 } else { 0.3 };
    rule.gravity().max(0.5) * plantable * complying(rule).ln_1p()
}

/// The place of the TypeScript rule that says the same as this JavaScript one.
fn twin_of(rule: &Rule, rules: &[Rule]) -> Option<usize> {
    let name = rule.id.strip_prefix("javascript/")?;
    let wording =
        |rule: &Rule| rule.checker.as_ref().map(|it| (it.finding.clone(), it.learned.clone()));
    rules.iter().position(|other| {
        other.id.strip_prefix("typescript/") == Some(name)
            && (&other.title, &other.success_criteria) == (&rule.title, &rule.success_criteria)
            && other.scope == rule.scope
            && wording(other) == wording(rule)
    })
}

impl Rule {
    /// How much a reviewer would care about a violation. 1 is ordinary.
    pub(super) fn gravity(&self) -> f64 {
        match self.kind {
            _ if self.needs_a_reviewer() => 8.0,
            Kind::Formatting => 0.05,
            _ if Template::of(self).is_some_and(|template| template.weighty) => 4.0,
            Kind::DocComment if self.checker.as_ref().is_some_and(|it| it.convention.is_some()) => {
                4.0
            }
            _ if !self.is_lintable() => 1.5,
            Kind::Annotation | Kind::BannedConstruct => 1.0,
            _ => 0.4,
        }
    }
}
