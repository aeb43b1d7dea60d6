//! Looks for everything but the wanted item: `item.id == id` becomes `item.id != id`.
//!
//! Fires in the test of a search, where each item's id, key or name is compared with a value, or another
//! member with a value that is named after it.

use super::clause::negated;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "flip-equality",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::High),
    mechanisms: &[Mechanism::Inversion],
    weight: 1.0,
    tier: Tier::Obvious,
    on: &[Role::Binary],
    propose,
};

fn propose<'a>(cx: Context<'a>, comparison: Node<'a>) -> Option<Bug> {
    let (left, _, right) =
        comparison.sides().filter(|(_, operator, _)| ["==", "==="].contains(operator))?;
    let (member, wanted) = (
        left.core().as_a(Role::Member)?,
        Some(right.core()).filter(|wanted| wanted.is_place() && !wanted.is_constant())?,
    );
    if !words::echoes(wanted.text(), member.last_name())
        && !["id", "key", "name", "label"].contains(&member.last_name())
    {
        return None;
    }
    let body = comparison.parent().filter(|block| {
        cx.tables.implicit_return && block.is(Role::Block) && block.children().count() == 1
    });
    let test = body.unwrap_or(comparison).held_as(Role::Function, Part::Body).or_else(|| {
        comparison
            .within(Role::Comprehension)
            .filter(|items| items.part(Part::Condition) == Some(comparison))
    });
    let by_call = test
        .and_then(|test| {
            test.and_ancestors()
                .take(2)
                .find_map(Node::passed_to)
                .or(test.parent()?.as_a(Role::Call))
        })
        .filter(|call| cx.tables.finders.has(call.last_name()));
    let search = by_call.or_else(|| {
        let exit = comparison.tested_by()?.guard_exit(cx.tables)?.effect().as_a(Role::Return)?;
        let search = comparison.within(Role::Loop)?;
        exit.mentions(search.part(Part::Target)?.text()).then_some(search)
    })?;
    let consequence = format!(
        "When an item's `{}` is {}, the search in {} passes over it, and takes any other item for the match.",
        member.last_name(),
        code(wanted),
        owner(comparison),
    );
    Some(
        negated(cx, comparison, &consequence)?.because(
            search,
            format!("this looks for the item with a given `{}`", member.last_name()),
        ),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    ("ts", r"const byId = (id: string) => users.find((user) => user.id «===→!==» id)"),
    (
        "py",
        r"def by_name(blocks, name):
    for block in blocks:
        if block.name «==→!=» name:
            return block",
    ),
    (
        "swift",
        r"func place(of wanted: String) -> Int? {
    return pairs.firstIndex(where: { $0.key «==→!=» wanted })
}",
    ),
    ("ts", r"const same = (a: Point, b: Point) => a.x === b.x"),
];
