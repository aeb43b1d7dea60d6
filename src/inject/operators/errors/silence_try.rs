//! Writes `try?` for `try`, so that an error is thrown away.
//!
//! Fires on a statement that calls one of the project's own functions, which returns nothing, can throw
//! and does necessary work, in a function that passes other errors on.

use super::lost_error::lost_error;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "silence-try",
    family: Family::ErrorHandling,
    class: (Category::Structural, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::SwallowedError],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Propagate],
    propose,
};

fn propose<'a>(cx: Context<'a>, attempt: Node<'a>) -> Option<Bug> {
    attempt.as_statement().filter(|statement| {
        statement.text().starts_with("try ")
            && statement.parent().is_some_and(|block| {
                // A function that does nothing else would be left without a purpose.
                block.children().count() > 1 || block.held_as(Role::If, Part::Then).is_some()
            })
    })?;
    let call = attempt.part(Part::Value)?.as_a(Role::Call).filter(|call| {
        cx.tables.critical_verbs.occur_in(call.last_name()) && attempt.within(Role::Try).is_none()
    })?;
    // Where overloads hide which one is meant, all of them must fit.
    let candidates = match cx.callee(call) {
        None if call.receiver().is_none() => {
            cx.project.functions(cx.file.language(), call.last_name())
        }
        known => known.into_iter().collect(),
    };
    let is_void = candidates.iter().all(|callee| callee.item.returns.is_none());
    let callee = candidates.into_iter().find(|callee| is_void && callee.item.can_fail)?;
    let function =
        attempt.enclosing(Role::Function).filter(|function| function.name().is_some())?;
    let twin = function
        .own(Role::Propagate)
        .chain(function.own(Role::Throw))
        .find(|&other| !attempt.contains(other))?;
    let at = attempt.range().start + "try".len();
    Some(
        lost_error(
            vec![Splice::new(at..at, "?")],
            call,
            "carries on as if it had worked, because of `try?`",
        )
        .because(twin, "other errors are passed on")
        .because_at(callee.path, callee.item.header, "this can throw"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "swift",
        r"func verify(_ name: String) throws {
    if name.isEmpty { throw Failure.noName }
}

func send(name: String) throws {
    try«→?» verify(name)
    try post(name)
}",
    ),
    (
        "swift",
        r"func send(name: String) throws {
    try verify(name)
    try post(name)
}",
    ),
];
