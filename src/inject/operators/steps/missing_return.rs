//! Computes an early result and forgets to return it: `return cached()` becomes `cached()`.
//!
//! Fires in a branch that returns a call's result, where the function has another result further down.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "missing-return",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::LostResult],
    weight: 0.5,
    tier: Tier::Retired,
    on: &[Role::Return],
    propose,
};

fn propose<'a>(cx: Context<'a>, exit: Node<'a>) -> Option<Bug> {
    let value = exit.part(Part::Value).filter(|value| {
        !cx.tables.tail_is_value
            && value.core().is(Role::Call)
            && value.text().starts_with(char::is_alphabetic)
    })?;
    let guard = exit
        .within(Role::If)
        .filter(|guard| guard.guard_exit(cx.tables) == Some(exit) && !cx.tables.is_failure(exit))?;
    let condition = guard.part(Part::Condition)?;
    let last = guard.as_statement()?.following().last()?.as_a(Role::Return)?;
    let other = last
        .part(Part::Value)
        .filter(|other| other.last_name() != value.last_name() && !cx.narrows(condition))?;
    let title = format!("Result of `{}` is not returned in {}", value.last_name(), owner(exit));
    let description = format!(
        "When {} holds, {} is evaluated but not returned. Its result is dropped, and {} falls through to the code for the other cases, which ends in {}.",
        code(condition),
        code(value),
        owner(exit),
        code(other),
    );
    Some(
        Bug::new(
            vec![Splice::new(exit.range().start..value.range().start, "")],
            title,
            description,
        )
        .because(last, "the function answers by returning a value"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"function respond(size: number) {
  if (size > LIMIT) {
    «return →»tooLarge()
  }
  return accept(size)
}",
    ),
    (
        "ts",
        r"function name(user?: User) {
  if (!user) {
    return guest()
  }
  return user.name
}",
    ),
];
