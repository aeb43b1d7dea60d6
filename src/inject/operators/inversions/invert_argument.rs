//! Passes a flag on with the wrong sign: `color=not no_color` loses its `not`.
//!
//! Fires where a boolean goes to a parameter, field or setter that is named after it or after its
//! opposite, and where a setter stores its one boolean parameter.

use super::clause::negated;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "invert-argument",
    family: Family::Logic,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 0.2,
    tier: Tier::Retired,
    on: &[Role::Keyword, Role::Pair, Role::Assign, Role::Call],
    propose,
};

const NEGATIONS: &[&str] = &["no", "skip", "disable", "disabled", "without", "hide"];

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    let (receiver, value) = match node.is(Role::Call) {
        true => (node.callee_token().filter(|_| node.receiver().is_some())?, node.only_argument()?),
        false => (
            node.part(Part::Key).or(node.part(Part::Target).filter(|it| it.is(Role::Member)))?,
            node.part(Part::Value)?,
        ),
    };
    let (flag, holds) = value.unnegated();
    let (name, given) = (receiver.last_name(), flag.last_name());
    // Markup has an operator of its own, and shorthand has no place for a sign.
    let is_markup = node.is(Role::Keyword) && node.passed_to().is_none();
    if is_markup || receiver == value || cx.tables.tuning_words.occur_in(node.text()) {
        return None;
    }
    let meaning = |name: &str| {
        let mut words = words::split(name);
        let is_negative = words.iter().any(|word| NEGATIONS.contains(&word.as_str()));
        words.retain(|word| {
            !NEGATIONS.contains(&word.as_str()) && !["set", "with", "is"].contains(&word.as_str())
        });
        (words, is_negative)
    };
    let is_setter = node.is(Role::Assign)
        && Variable::of(flag).is_some_and(|it| it.parameter().is_some())
        && meaning(node.function_name()).0 == meaning(name).0;
    let (own, other) =
        (meaning(name), meaning(if is_setter { node.function_name() } else { given }));
    (own.0 == other.0 && (own.1 == other.1) == holds && (flag.is_place() || flag.is(Role::Call)))
        .then_some(())?;
    // Types cost the most to find, so they are asked for last.
    let is_boolean = cx.kind_of(flag) == Some(Kind::Bool) || !holds && !cx.tables.has_truthiness;
    let consequence =
        format!("When `{name}` is asked to be off, {} turns it on, and the reverse.", owner(node));
    Some(
        negated(cx, value, &consequence)
            .filter(|_| is_boolean)?
            .because(receiver, "the names show how the two belong together"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def deploy(image, no_build: bool):
    publish(image, build=«not →»no_build)",
    ),
    (
        "rs",
        r"impl Builder {
    fn follow(&mut self, yes: bool) {
        self.follow = «→!»yes;
    }
}",
    ),
    (
        "py",
        r"def deploy(image, fresh: bool):
    publish(image, build=fresh)",
    ),
];
