//! Builds an error and never raises it: `raise ValueError(..)` becomes `ValueError(..)`.
//!
//! Fires in a guard on a parameter with more work below it, where no type checker relies on the guard.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "missing-throw",
    family: Family::ErrorHandling,
    class: (Category::Coding, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::LostResult, Mechanism::NotRaised],
    weight: 0.6,
    tier: Tier::Retired,
    on: &[Role::Throw],
    propose,
};

fn propose<'a>(cx: Context<'a>, throw: Node<'a>) -> Option<Bug> {
    let error = throw.part(Part::Value).filter(|error| {
        error.is(Role::Call)
            && throw.children().count() == 1
            && error.last_name().starts_with(char::is_uppercase)
    })?;
    let guard = throw.within(Role::If).filter(|guard| {
        guard.guard_failure(cx.tables) == Some(throw) && guard.following().next().is_some()
    })?;
    let condition = guard
        .part(Part::Condition)
        .filter(|&condition| !cx.narrows(condition) && guard.within(Role::Catch).is_none())?;
    // A check on the caller's input can be reached; one on inner state may be only a precaution.
    let is_input = |name: Node<'a>| {
        !cx.tables.self_names.has(name.text())
            && Variable::of(name).and_then(Variable::parameter).is_some()
    };
    condition
        .find(Role::Name)
        .find(|&name| is_input(name) && !throw.function_name().ends_with("__"))?;
    let keyword = Splice::new(throw.range().start..error.range().start, "");
    let title = format!("`{}` is created but never raised in {}", error.last_name(), owner(throw));
    let description = format!(
        "When {}, {} carries on with the input that it should reject: it builds the `{}`, but the {} is missing.",
        when(cx, condition, true),
        owner(throw),
        error.last_name(),
        quote(&cx.file.source()[keyword.range()])
    );
    Some(
        Bug::new(vec![keyword], title, description)
            .because(error, "an error is built for this case"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"function take(count: number) {
  if (count < 0) {
    «throw →»new RangeError('count is negative')
  }
  return items.slice(0, count)
}",
    ),
    (
        "py",
        r#"def name(user: User | None):
    if user is None:
        raise ValueError("no user")
    return user.name"#,
    ),
];
