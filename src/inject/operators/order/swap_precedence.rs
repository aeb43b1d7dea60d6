//! Lets the default win over the caller's choice: `{...defaults, ...options}` with its two swapped.
//!
//! Fires on two spreads, or two fallbacks that can both be unset, where a name says which of them is
//! the default, where one is a parameter and the other a field, or where one is an argument and the other the
//! same setting of the configuration.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "swap-precedence",
    family: Family::Logic,
    class: (Category::Requirements, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Precedence, Mechanism::Swap],
    weight: 2.0,
    tier: Tier::Subtle,
    on: &[Role::Record, Role::Binary, Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    let (winner, loser) = spreads(node).or_else(|| fallbacks(cx, node))?;
    let is_default = |value: Node<'a>| {
        words::has_any(
            value.text(),
            &["default", "defaults", "base", "fallback", "global", "environ"],
        )
    };
    let is_given = |value: Node<'a>| Variable::of(value).and_then(Variable::parameter).is_some();
    let is_choice = is_given(winner)
        || words::has_any(winner.last_name(), &["options", "overrides", "user", "custom", "env"]);
    let is_of = |value: Node<'a>, owners: &[&str]| {
        value.part(Part::Object).is_some_and(|it| words::has_any(it.last_name(), owners))
    };
    let beats_config = winner.last_name() == loser.last_name()
        && is_of(winner, &["args", "cli", "options", "opts"])
        && is_of(loser, &["config", "conf", "settings"]);
    let is_ranked = beats_config
        || (is_default(loser) && !is_default(winner) && is_choice)
        || (is_given(winner) && loser.is(Role::Member) && cx.is_shared_state(loser));
    if !is_ranked
        || !winner.is_place()
        || !loser.is_place()
        || cx.tables.tuning_words.occur_in(winner.text())
    {
        return None;
    }
    let title = format!("{} overrides {}", code(loser), code(winner));
    let description = format!(
        "When both {0} and {1} give a value, {2} takes the general {1}, and silently ignores the more specific {0}. Their order is reversed.",
        code(winner),
        code(loser),
        owner(node)
    );
    Some(
        Bug::new(rewrite::swap(winner, loser), title, description)
            .because(node, format!("{} is the default", code(loser))),
    )
}

fn spreads(record: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let mut spread = record
        .as_a(Role::Record)?
        .children()
        .map(|item| item.as_a(Role::Spread)?.children().next());
    let (earlier, later) = (spread.next()??, spread.next()??);
    Some((later, earlier))
}

fn fallbacks<'a>(cx: Context<'a>, node: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
    if cx.tables.fallback_methods.has(node.last_name()) {
        return Some((node.receiver()?, node.only_argument()?));
    }
    let is_fallback = |node: &Node<'a>| matches!(node.sides(), Some((_, "??" | "or", _)));
    let (first, _, second) = node.sides().filter(|_| is_fallback(&node))?;
    if node.tested_by().is_some() || node.parent().and_then(Node::tested_by).is_some() {
        return None;
    }
    let may_be_unset =
        |value| cx.type_of(value).is_some_and(|declared| cx.tables.is_optional(&declared));
    // With a third fallback, or two optional values, the result's type stays as it was.
    (node.held_as(Role::Binary, Part::Left).filter(is_fallback).is_some()
        || may_be_unset(first) && may_be_unset(second))
    .then_some((first, second))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"function configure(options: Options) {
  return { ...«defaults, ...options→options, ...defaults» }
}",
    ),
    (
        "py",
        r#"class Client:
    def get(self, region):
        return connect(«region or self.region→self.region or region» or "eu")"#,
    ),
    ("ts", r"const merged = { ...left, ...right }"),
    (
        "rs",
        r"fn any(opts: &Opts) -> bool {
    opts.ignore || opts.global || opts.exclude
}",
    ),
    (
        "rs",
        r#"fn jobs(args: &Args, config: &Config) -> Option<usize> {
    «args.jobs.or(config.jobs)→config.jobs.or(args.jobs)»
}"#,
    ),
];
