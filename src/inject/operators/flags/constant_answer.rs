//! Leaves a yes-or-no function with one answer: its only `return true` becomes `return false`.
//!
//! Fires where every answer is a plain `true` or `false`. The other answer is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "constant-answer",
    family: Family::Logic,
    class: (Category::Coding, Impact::FunctionalSuitability, Severity::High),
    mechanisms: &[Mechanism::ConstantAnswer, Mechanism::Inversion],
    weight: 0.8,
    tier: Tier::Retired,
    on: &[Role::True, Role::False],
    propose,
};

fn propose<'a>(cx: Context<'a>, answer: Node<'a>) -> Option<Bug> {
    let exit = answer.held_as(Role::Return, Part::Value)?;
    let function = exit.enclosing(Role::Function).filter(|function| {
        function.name().is_some() && function.own(Role::Yield).next().is_none()
    })?;
    let last = *function.body(Part::Body).last()?;
    let tail = if last.effect().is(Role::Return) { None } else { Some(last) };
    let given = function
        .own(Role::Return)
        .filter(|&other| other != exit)
        .map(|other| other.part(Part::Value));
    let others: Vec<_> = given.chain(tail.map(Some)).collect::<Option<_>>()?;
    let wrong = flipped(answer);
    // A result that no caller tests, such as whether anything was done, may be only a courtesy.
    let asks = words::has_any(
        function.function_name(),
        &[
            "is", "has", "can", "should", "verify", "check", "matches", "contains", "equal",
            "equals", "valid", "allowed",
        ],
    );
    if !asks
        || others.is_empty()
        || others.iter().any(|other| other.text() != wrong)
        || exit.within(Role::Catch).is_some()
        || cx.tables.tuning_words.occur_in(function.function_name())
    {
        return None;
    }
    let title = format!("{} always returns `{wrong}`", owner(exit));
    let description = format!(
        "This is the one place where {} should return {}, but it returns `{wrong}` like all the others. Its tests no longer matter, and callers get `{wrong}` for every input.",
        owner(exit),
        code(answer),
    );
    Some(
        Bug::new(rewrite::replace(answer, wrong), title, description)
            .because(others[0], "the other outcome gives the same answer"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"fn is_open(doors: &[Door]) -> bool {
    for door in doors {
        if door.is_locked() {
            return «false→true»;
        }
    }
    true
}",
    ),
    (
        "py",
        r"def is_open(door):
    if door.locked:
        return False
    return door.unlatched",
    ),
];
