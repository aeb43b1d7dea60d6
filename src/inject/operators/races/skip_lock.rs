//! Uses shared state without the `Lock` and `Unlock` that the type's other methods put around it.
//!
//! Fires where another method uses the same field under the same lock, and one of the two changes it. That
//! method is the evidence.

use super::locked::{Contested, Locked};
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "skip-lock",
    family: Family::Race,
    class: (Category::Concurrency, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::Race],
    weight: 4.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, take: Node<'a>) -> Option<Bug> {
    let locked = Locked::by(cx, take).filter(|it| !it.body.is_empty())?;
    let Contested { field, change, rival } = locked.contested(cx)?;
    let [first, last] = locked.ends;
    let splices = if last.lines().start == first.lines().end + 1 {
        rewrite::delete_run(first, last)?
    } else {
        [rewrite::delete_statement(first)?, rewrite::delete_statement(last)?].concat()
    };
    let (function, other) = (owner(take), elsewhere(rival, take));
    let (verb, consequence) = match change {
        Some(_) => ("changes", "an update can be lost, or be seen half done"),
        None => ("reads", "it can see a stale or half-written value"),
    };
    let description = format!(
        "When {function} and {other} run at the same time, they race on {}: {function} {verb} it without holding {}, so {consequence}. Take the lock, as {other} does.",
        code(field),
        code(locked.lock),
    );
    let title = format!("{function} {verb} {} without holding {}", code(field), code(locked.lock));
    Some(
        Bug::new(splices, title, description)
            .because(rival, "the lock guards the same field here")
            .felt_at(field),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "go",
        r"package shop

func (s *Stock) Count(sku string) int {
‹	s.mu.RLock()
	defer s.mu.RUnlock()
→›	return s.units[sku]
}

func (s *Stock) Put(sku string, units int) {
«	s.mu.Lock()
	defer s.mu.Unlock()
→»	s.units[sku] += units
}",
    ),
    (
        "go",
        r"package shop

func (s *Stock) Count(sku string) int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.units[sku]
}

func (s *Stock) Kinds() int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.units)
}",
    ),
];
