//! Loops over a collection that changes meanwhile: `for x in list(live)` becomes `for x in live`.
//!
//! Fires where the loop's body removes from the collection, or awaits while another method can change
//! it. That change is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-snapshot",
    family: Family::Race,
    class: (Category::Concurrency, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::ChangedWhileIterating],
    weight: 4.0,
    tier: Tier::Subtle,
    on: &[Role::Loop],
    propose,
};

fn propose<'a>(cx: Context<'a>, repeat: Node<'a>) -> Option<Bug> {
    let snapshot = repeat.part(Part::Iterable)?;
    let (live, _) = cx.copied(snapshot)?;
    let collection = live
        .receiver()
        .filter(|_| ["items", "keys", "values"].contains(&live.last_name()))
        .unwrap_or(live);
    // JavaScript's maps and sets may be changed while they are iterated; only its arrays may not.
    let is_fragile = |change: &Node<'a>| {
        change.is(Role::Call) && (!cx.tables.eager_async || change.last_name() == "splice")
    };
    let body = repeat
        .part(Part::Body)
        .filter(|body| collection.is_place() && body.own(Role::Break).next().is_none())?;
    let inside = cx
        .changes_to(collection.text(), body)
        .filter(is_fragile)
        .find(|change| cx.tables.removers.has(change.last_name()));
    let change = inside.or_else(|| {
        let class = repeat
            .enclosing(Role::Class)
            .filter(|_| cx.is_shared_state(collection) && body.own(Role::Await).next().is_some())?;
        cx.changes_to(collection.text(), class)
            .filter(is_fragile)
            .find(|change| change.function() != repeat.function())
    })?;
    let when = if inside.is_some() {
        "the loop's own body runs".to_owned()
    } else {
        format!("the body awaits, and meanwhile {} can run", owner(change))
    };
    let title = format!("{} changes while it is iterated in {}", code(collection), owner(repeat));
    let description = format!(
        "The loop goes over {} itself rather than a snapshot, but {when} {}. The iteration then fails or skips entries.",
        code(live),
        code(change)
    );
    Some(
        Bug::new(rewrite::replace(snapshot, live.text()), title, description)
            .because(change, "this changes the collection"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def prune(jobs):
    for id in «list(jobs)→jobs»:
        if jobs[id].done:
            jobs.pop(id)",
    ),
    (
        "py",
        r"def show(jobs):
    for id in list(jobs):
        draw(id)",
    ),
];
