//! Treats a match as a mismatch: `if order.user_id == user_id` gets `!=`.
//!
//! Fires where a branch compares two values that are named for the same thing, such as two ids.

use super::clause::Clause;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "invert-match",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 0.4,
    tier: Tier::Obvious,
    on: &[Role::If],
    propose,
};

fn propose<'a>(cx: Context<'a>, branch: Node<'a>) -> Option<Bug> {
    Clause::all(cx, branch).find_map(|clause| {
        let (left, _, right) = clause
            .test
            .bare()
            .sides()
            .filter(|(_, operator, _)| operator.starts_with(['=', '!']))?;
        let noun = |side: Node<'a>| {
            let is_value = !side.is_literal() && !side.is_constant() && side.sides().is_none();
            words::split(side.last_name()).pop().filter(|_| is_value)
        };
        let (own, other) = (noun(left)?, noun(right)?);
        let is_measure = cx.tables.length_of(left).is_some()
            || cx.tables.tuning_words.occur_in(clause.test.text());
        (own == other && !is_measure).then_some(())?;
        Some(
            clause.misleading()?.because(clause.action()?, "this is written for the other outcome"),
        )
    })
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def cancel(order, user_id):
    if order.user_id «==→!=» user_id:
        order.cancel()",
    ),
    (
        "py",
        r"def cancel(order, limit):
    if order.total == limit:
        order.cancel()",
    ),
    (
        "py",
        r#"def refresh(self, matched_queues):
    if matched_queues != self.work_queues:
        added = matched_queues - self.work_queues
        if added:
            logger.info("New queues: %s", added)
    self.work_queues = matched_queues"#,
    ),
];
