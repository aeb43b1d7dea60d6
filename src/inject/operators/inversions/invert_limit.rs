//! Turns a comparison with a limit or deadline round: `if expires_at < now` becomes
//! `if expires_at >= now`.
//!
//! Fires where the name on one side says that it is a limit, or the present time is compared with
//! an expiry or another moment.

use super::clause::Clause;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "invert-limit",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 0.6,
    tier: Tier::Retired,
    on: &[Role::If, Role::Ternary],
    propose,
};

const LIMITS: &[&str] =
    &["max", "maximum", "min", "minimum", "limit", "threshold", "deadline", "horizon", "cutoff"];
const EXPIRIES: &[&str] = &[
    "expiration",
    "expires",
    "expiry",
    "expire",
    "exp",
    "until",
    "created",
    "scheduled",
    "timeout",
];

fn propose<'a>(cx: Context<'a>, branch: Node<'a>) -> Option<Bug> {
    // An alternative often says that there is no limit.
    branch.part(Part::Condition).filter(|condition| !condition.bare().is_or())?;
    Clause::all(cx, branch).find_map(|clause| {
        let (left, _, right) = clause
            .test
            .bare()
            .sides()
            .filter(|(_, operator, _)| operator.starts_with(['<', '>']))?;
        let is_limit = |side: Node<'a>, other: Node<'a>| {
            side.is_place() && words::has_any(side.last_name(), LIMITS) && !other.is_literal()
                || words::has_any(side.text(), EXPIRIES) && words::has_any(other.text(), &["now"])
        };
        let (limit, _) =
            [(right, left), (left, right)].into_iter().find(|&(a, b)| is_limit(a, b))?;
        // On either side of such a limit the result is the same, only slower.
        (!cx.tables.tuning_words.occur_in(clause.test.text())).then_some(())?;
        Some(clause.misleading()?.because(limit, "the name says which side is within the limit"))
    })
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def admit(queue, job, max_jobs):
    if len(queue) «>=→<» max_jobs:
        return False
    queue.append(job)
    return True",
    ),
    (
        "py",
        r"def larger(a, b):
    if a > b:
        return a
    return b",
    ),
];
