//! Takes both sides of a comparison from one object: `a.id == b.id` becomes `a.id == a.id`.
//!
//! Fires where the same member of two objects is compared, subtracted or handed to a function named
//! for comparing. The other object is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "compare-with-itself",
    family: Family::Logic,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Comparison, Mechanism::WrongName],
    weight: 0.8,
    tier: Tier::Retired,
    on: &[Role::Binary, Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    let (first, second) = match (node.sides(), &node.arguments()[..]) {
        (Some((left, operator, right)), _) if operator == "-" || node.is_comparison() => {
            (left, right)
        }
        (None, &[first, second, ..])
            if words::has_any(node.last_name(), &["equal", "equals", "compare"]) =>
        {
            (first, second)
        }
        _ => return None,
    };
    let (own, other) = (
        first.as_a(Role::Member)?.part(Part::Object)?,
        second.as_a(Role::Member)?.part(Part::Object)?,
    );
    // Rust's usual linter refuses this outright.
    if cx.tables.lints_self_comparison
        || first.last_name() != second.last_name()
        || !first.is_place()
        || !other.is(Role::Name)
        || own.text() == other.text()
        || node.text().contains("?.")
    {
        return None;
    }
    let splices = rewrite::replace(other, own.text());
    let wrong = quote(&rewrite::preview(node, &splices));
    let title = format!("{} is compared with itself in {}", code(first), owner(node));
    let description = format!(
        "{wrong} takes both sides from {}, so the result never depends on {}. It should be {}.",
        code(own),
        code(second),
        code(node)
    );
    let witness = Variable::of(other)?.bindings().next()?;
    Some(
        Bug::new(splices, title, description)
            .because(witness, format!("{} is the other side", code(other))),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"function login(user: User, given: Credentials) {
  audit(given)
  return safeEqual(user.password, «given→user».password)
}",
    ),
    (
        "py",
        r"def same(a, b):
    return a.id == b.id
--- left to the gate",
    ),
];
