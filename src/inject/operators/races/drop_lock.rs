//! Changes shared state without the lock that guards it everywhere else.
//!
//! Fires on a locked block that both reads and changes a field, where another function takes the same
//! lock for the same field. That other block is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-lock",
    family: Family::Race,
    class: (Category::Concurrency, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::Race],
    weight: 4.0,
    tier: Tier::Subtle,
    on: &[Role::With],
    propose,
};

fn propose<'a>(cx: Context<'a>, locked: Node<'a>) -> Option<Bug> {
    let lock = locked.part(Part::Subject).filter(|lock| {
        cx.tables.locks.matches(lock.text()) && locked.parts(Part::Subject).count() == 1
    })?;
    let body = locked.part(Part::Body).filter(|body| body.lines().count() <= 12)?;
    // Without an await inside, code under an async lock cannot be interleaved anyway.
    if locked.is(Role::Async) && body.own(Role::Await).next().is_none() {
        return None;
    }
    let (change, state) = cx.compound_change(body)?;
    let guards_it = |other: &Node<'a>| {
        other.function() != locked.function()
            && other.part(Part::Subject).map(Node::text) == Some(lock.text())
            && other.mentions(state.text())
    };
    let twin = cx.file.root().find(Role::With).find(guards_it)?;
    let title = format!("{} is changed without {} in {}", code(state), code(lock), owner(locked));
    let description = format!(
        "When {0} runs at the same time as {4} or as itself, they interleave on {1}, and one acts on stale state or loses an update: {2} runs without {3}, which {4} takes for it.",
        owner(locked),
        code(state),
        code(change),
        code(lock),
        owner(twin)
    );
    Some(
        Bug::new(rewrite::unwrap(locked, &[locked.body(Part::Body)])?, title, description)
            .at(body)
            .because(twin, "the lock guards the same state here"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"class Counter:
    def add(self):
«        with self._lock:
            self._count += 1→        self._count += 1»

    def take(self):
        with self._lock:
            count, self._count = self._count, 0
        return count",
    ),
    (
        "py",
        r"class Counter:
    def add(self):
        with self._lock:
            self._count += 1",
    ),
    (
        "cs",
        r"class Counter {
    int _count;
    void Add() {
«        lock (_gateLock)
        {
            _count++;
        }→        _count++;»
    }
    int Read() {
        lock (_gateLock) { return _count; }
    }
}",
    ),
];
