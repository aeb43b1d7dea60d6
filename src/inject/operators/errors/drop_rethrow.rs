//! Cleans up after an error and forgets to raise it again.
//!
//! Fires on the last statement of a handler that does more than log, where nothing after the `try`
//! depends on what its body defines or returns. The clean-up is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-rethrow",
    family: Family::ErrorHandling,
    class: (Category::Structural, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::NotRaised, Mechanism::SwallowedError],
    weight: 2.0,
    tier: Tier::Subtle,
    on: &[Role::Throw],
    propose,
};

fn propose<'a>(cx: Context<'a>, throw: Node<'a>) -> Option<Bug> {
    let handler = throw
        .within(Role::Catch)
        .filter(|handler| handler.body(Part::Body).last() == Some(&throw))?;
    // After a `return`, it is a last resort that may never be reached.
    handler.own(Role::Return).next().is_none().then_some(())?;
    let is_same_error = throw.part(Part::Value).is_none_or(|error| error.is(Role::Name));
    let attempt = handler.parent().filter(|_| is_same_error)?;
    let body = attempt
        .part(Part::Body)
        .filter(|body| body.own(Role::Return).all(|exit| exit.part(Part::Value).is_none()))?;
    let cleanup = handler.body(Part::Body).into_iter().find(|&statement| {
        statement != throw && statement.is(Role::Effect) && !cx.is_log(statement.effect().core())
    })?;
    let is_needed_later = |name: Node<'a>| {
        Variable::of(name)
            .is_some_and(|variable| variable.reads().any(|read| attempt.precedes(read)))
    };
    let assigned = body.own(Role::Assign).filter_map(|assign| assign.part(Part::Target));
    if body.find(Role::Binding).chain(assigned).any(is_needed_later) {
        return None;
    }
    let title = format!("Error is swallowed in {}", owner(throw));
    let description = format!(
        "When {} fails, {} runs {} and then carries on as if it had worked, so its caller never sees the error. The handler has to raise it again.",
        match attempt.body(Part::Body)[..] {
            [only] => code(only),
            _ => "the body of the `try`".to_owned(),
        },
        owner(throw),
        code(cleanup)
    );
    Some(
        Bug::new(rewrite::delete_statement(throw)?, title, description)
            .because(cleanup, "the handler only cleans up"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def save(session, row):
    try:
        session.add(row)
    except Exception:
        session.rollback()«
        raise→»
    notify(row)",
    ),
    (
        "py",
        r"def load(session):
    try:
        row = session.get()
    except Exception:
        session.rollback()
        raise
    return row",
    ),
    (
        "py",
        r#"def save(session, row):
    try:
        session.add(row)
    except Conflict as error:
        session.rollback()
        if error.code:
            return
        raise
    notify(row)"#,
    ),
];
