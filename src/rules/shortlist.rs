//! Cuts the rules that a repository keeps to a list that a maintainer would commit.

use std::collections::BTreeMap;

use super::rule::{Basis, Kind, Rule};
use super::template::Template;

const MAX_RULES: usize = 25;
/// Lint needs some room too, for the PRs in which none of the project's own rules can be broken.
const MAX_OWN: usize = 15;
/// A language with less than this share of the main one's sites is a few scripts, with no style to keep.
const STRAY_SHARE: f64 = 0.03;

/// The ids of the rules to list, in order.
pub struct Shortlist(Vec<String>);

impl Shortlist {
    pub fn of(rules: &[Rule]) -> Self {
        let mut sites: BTreeMap<&str, f64> = BTreeMap::new();
        for rule in rules {
            let most = sites.entry(family(rule)).or_default();
            *most = most.max(complying(rule));
        }
        let most = sites.values().copied().fold(0.0, f64::max);
        let is_stray = |rule: &Rule| {
            rule.is_lintable() && !is_asked_for(rule) && sites[family(rule)] < most * STRAY_SHARE
        };
        let listed = rules.iter().filter(|rule| {
            !is_slight(rule, rules) && !is_stray(rule) && twin_of(rule, rules).is_none()
        });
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

fn is_asked_for(rule: &Rule) -> bool {
    rule.cites(Basis::Prose) || rule.cites(Basis::Configuration)
}

/// A slight template gives one rule if the repository asks for it, and otherwise none.
fn is_slight(rule: &Rule, rules: &[Rule]) -> bool {
    Template::of(rule).filter(|template| template.slight).is_some_and(|template| {
        let mut own = rules.iter().filter(|it| it.id.starts_with(&template.id));
        own.find(|it| is_asked_for(it)).is_none_or(|first| first.id != rule.id)
    })
}

/// Puts a rule after the project's others of its rank. In a full list, the rarest lint gives way.
pub fn admit(rules: &mut Vec<Rule>, rule: Rule) {
    if rules.len() == MAX_RULES {
        let is_filler = |it: &Rule| {
            it.is_lintable()
                && !it.cites(Basis::Prose)
                && Template::of(it).is_some_and(|it| !it.weighty)
        };
        let fillers = rules.iter().enumerate().filter(|(_, it)| is_filler(it));
        if let Some((at, _)) = fillers.min_by(|a, b| complying(a.1).total_cmp(&complying(b.1))) {
            rules.remove(at);
        }
    }
    let is_later = |it: &Rule| rule.needs_a_reviewer() && !it.needs_a_reviewer();
    rules.insert(rules.iter().position(is_later).unwrap_or(rules.len()), rule);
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
            && other.title == rule.title
            && other.success_criteria.starts_with(&rule.success_criteria)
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
