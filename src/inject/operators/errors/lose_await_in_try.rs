//! Returns a promise from inside `try`: `return await f()` becomes `return f()`.
//!
//! Fires where the `try` has a `catch` or `finally`, which then no longer waits for the call.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "lose-await-in-try",
    family: Family::ErrorHandling,
    class: (Category::Concurrency, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::NotAwaited, Mechanism::Uncaught],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Await],
    propose,
};

fn propose<'a>(cx: Context<'a>, wait: Node<'a>) -> Option<Bug> {
    let call = wait
        .part(Part::Value)
        .filter(|_| cx.tables.eager_async && wait.held_as(Role::Return, Part::Value).is_some())?;
    let attempt = wait
        .within(Role::Try)
        .filter(|attempt| attempt.part(Part::Body).is_some_and(|body| body.contains(wait)))?;
    let (clause, trigger) = match attempt.part(Part::Catch) {
        Some(handler) => (
            handler,
            "When the call rejects, the `catch` block does not run, and the caller gets the raw error",
        ),
        None => (
            attempt.part(Part::Finally)?,
            "When the call takes any time, the `finally` block cleans up while it is still at work",
        ),
    };
    let title = format!("Promise is returned without `await` inside `try` in {}", owner(wait));
    let description = format!(
        "{trigger}. {} is returned without `await`, so it settles after the `try` has been left.",
        code(call)
    );
    Some(
        Bug::new(vec![Splice::new(wait.range().start..call.range().start, "")], title, description)
            .because(clause, "this is meant to cover the call"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"async function body(request: Request) {
  try {
    return «await →»request.json()
  } catch {
    return {}
  }
}",
    ),
    (
        "ts",
        r"async function body(request: Request) {
  return await request.json()
}",
    ),
];
