//! Records an item as seen before asking whether it was seen, so that it always was.
//!
//! Fires on a membership guard that is directly followed by adding the same key to the same collection.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "record-before-check",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::High),
    mechanisms: &[Mechanism::Sequence],
    weight: 3.0,
    tier: Tier::Obvious,
    on: &[Role::If],
    propose,
};

fn propose<'a>(cx: Context<'a>, guard: Node<'a>) -> Option<Bug> {
    let exit = guard.guard_exit(cx.tables)?;
    let condition = guard.part(Part::Condition)?;
    let Test::Contains { collection, key, holds: true } = cx.test(condition)? else { return None };
    let record =
        guard.following().next().filter(|record| record.lines().end - guard.lines().start < 12)?;
    let call = record
        .effect()
        .as_a(Role::Call)
        .filter(|call| cx.tables.inserters.has(call.last_name()))?;
    let added = *call.arguments().first()?;
    let is_same_key = added.text() == key.text() && !cx.consumes(added)
        || added
            .receiver()
            .is_some_and(|copied| copied.text() == key.text() && added.last_name() == "clone");
    if call.receiver()?.text() != collection.text() || !is_same_key {
        return None;
    }
    let title = format!("{} is recorded before it is checked in {}", code(key), owner(guard));
    let description = format!(
        "{} runs before the test {}, so the test is always true. {} is reached even for a new {}, and the code after it never runs.",
        code(call),
        code(condition),
        code(exit),
        code(key),
    );
    Some(
        Bug::new(rewrite::swap_statements(guard.as_statement()?, record)?, title, description)
            .because(condition, "this test is meant to catch repeats only"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def unique(items):
    seen = set()
    for item in items:
«        if item in seen:
            continue
        seen.add(item)→        seen.add(item)
        if item in seen:
            continue»
        yield item",
    ),
    (
        "ts",
        r"function visit(id: string) {
  if (seen.has(id)) {
    return
  }
  order.push(id)
}",
    ),
];
