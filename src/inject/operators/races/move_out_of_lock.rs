//! Changes shared state just after the lock is released.
//!
//! Fires on a locked block whose last statement changes a field or global that the block has read
//! before. That read is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "move-out-of-lock",
    family: Family::Race,
    class: (Category::Concurrency, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::Race, Mechanism::Sequence],
    weight: 5.0,
    tier: Tier::Subtle,
    on: &[Role::With],
    propose,
};

fn propose<'a>(cx: Context<'a>, locked: Node<'a>) -> Option<Bug> {
    let lock = locked.part(Part::Subject).filter(|lock| cx.tables.locks.matches(lock.text()))?;
    let statements = locked.body(Part::Body);
    let (last, earlier) = statements.split_last().filter(|(last, _)| {
        last.is(Role::Effect)
            && last.comment_above().is_none()
            && last.lines().end == locked.lines().end
    })?;
    let state = cx.changed_by(last.effect().core()).filter(|&state| cx.is_shared_state(state))?;
    let read = earlier.iter().find(|statement| statement.mentions(state.text()))?;
    let title = format!("{} is changed outside {}", code(state), code(lock));
    let description = format!(
        "When another thread takes {1} just after {3} has released it, it sees the old {2} and acts on that, because {0} runs outside the lock. It belongs inside.",
        code(*last),
        code(lock),
        code(state),
        owner(locked)
    );
    Some(
        Bug::new(rewrite::dedent(locked, last.lines())?, title, description)
            .because(*read, "the state is used under the lock here"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"class Pool:
    def claim(self, name):
        with self._lock:
            if name in self._taken:
                raise Busy(name)
«    →»        self._taken.add(name)",
    ),
    (
        "py",
        r"class Pool:
    def size(self):
        with self._lock:
            count = len(self._taken)
            report(count)",
    ),
];
