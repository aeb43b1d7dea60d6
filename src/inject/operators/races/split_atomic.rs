//! Splits an atomic addition into a load and a store.
//!
//! Fires on a statement that is the addition alone, or that keeps its result in a variable.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "split-atomic",
    family: Family::Race,
    class: (Category::Concurrency, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::Race],
    weight: 5.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, addition: Node<'a>) -> Option<Bug> {
    let atomic =
        cx.tables.atomic_add.as_ref().filter(|atomic| atomic.add == addition.last_name())?;
    let [step, ordering] = addition.arguments()[..] else { return None };
    let counter = addition.receiver().filter(|counter| {
        counter.is_place() && step.sides().is_none() && atomic.orderings.has(ordering.last_name())
    })?;
    let statement = addition
        .statement()
        .filter(|statement| statement.lines().count() == 1 && statement.text().ends_with(';'))?;
    let load = format!("{}.{}({})", counter.text(), atomic.load, ordering.text());
    let store = |old: &str| {
        format!("{}.{}({old} + {}, {})", counter.text(), atomic.store, step.text(), ordering.text())
    };
    let indent = cx.file.text().indent(statement.lines().start);
    let splices = match addition.held_as(Role::Declare, Part::Value) {
        Some(declaration) => rewrite::replace(
            addition,
            format!(
                "{load};\n{indent}{}",
                store(declaration.part(Part::Target)?.as_a(Role::Name)?.text())
            ),
        ),
        None => rewrite::replace(addition, addition.as_statement().map(|_| store(&load))?),
    };
    let title = format!("{} is not updated atomically in {}", code(counter), owner(addition));
    let description = format!(
        "When two threads run {} at once, both can read the same value of {}, and one update is lost: it is loaded and stored in two steps. Use `{}`.",
        owner(addition),
        code(counter),
        atomic.add
    );
    Some(
        Bug::new(splices, title, description)
            .because(counter, "it is an atomic, so it is shared between threads"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"fn next_id() -> u64 {
    let id = NEXT.«fetch_add(1, Ordering::SeqCst)→load(Ordering::SeqCst);
    NEXT.store(id + 1, Ordering::SeqCst)»;
    id
}",
    ),
    (
        "rs",
        r"fn release() {
    COUNT.fetch_add(1, Ordering::AcqRel);
}",
    ),
];
