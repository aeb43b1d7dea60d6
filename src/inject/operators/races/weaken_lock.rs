//! Changes shared state under a read lock: `Lock` becomes `RLock`.
//!
//! Fires where the lock is taken for reading elsewhere in the file, and another method uses the changed
//! field under it. That method is the evidence.

use super::locked::{Contested, Locked};
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "weaken-lock",
    family: Family::Race,
    class: (Category::Concurrency, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::Race],
    weight: 4.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, take: Node<'a>) -> Option<Bug> {
    let [(exclusive, _), (shared, give_shared)] = &cx.tables.lock_calls[..] else { return None };
    let locked = Locked::by(cx, take).filter(|_| take.last_name() == exclusive)?;
    let Contested { field, change, rival } = locked.contested(cx)?;
    let reads = |it: &Node<'a>| {
        it.last_name() == shared && it.receiver().is_some_and(|it| it.is_alike(locked.lock))
    };
    rival.unit().find(Role::Call).find(reads)?;
    let give = locked.ends[1].find(Role::Call).next()?;
    let splices = [
        rewrite::replace(take.callee_token()?, shared),
        rewrite::replace(give.callee_token()?, give_shared),
    ];
    let description = format!(
        "When {0} runs at the same time as {1} or another call of itself, they race on {2}: {3} runs under `{shared}`, which shuts out no other reader. An update can be lost, or be seen half done. It needs `{exclusive}`.",
        owner(take),
        elsewhere(rival, take),
        code(field),
        code(change?),
    );
    let title = format!("{} changes {} under a read lock", owner(take), code(field));
    Some(
        Bug::new(splices.concat(), title, description)
            .because(rival, "this reads it under the same lock")
            .felt_at(field),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "go",
        r"package shop

func (s *Stock) Count(sku string) int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.units[sku]
}

func (s *Stock) Put(sku string, units int) {
	s.mu.«Lock→RLock»()
	defer s.mu.«Unlock→RUnlock»()
	s.units[sku] += units
}",
    ),
    (
        "go",
        r"package shop

func (s *Stock) Count(sku string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.units[sku]
}

func (s *Stock) Put(sku string, units int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.units[sku] += units
}",
    ),
];
