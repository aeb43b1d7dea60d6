//! Inverts the condition of a `guard`, so that it leaves in the very case that the code needs.
//!
//! Fires where the guard throws, or the code below uses or sets what it tests. Conditions that bind a value are
//! left alone, as the code below would no longer compile.

use super::clause::negated;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "invert-requirement",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::High),
    mechanisms: &[Mechanism::Inversion],
    weight: 1.5,
    tier: Tier::Obvious,
    on: &[Role::Guard],
    propose,
};

fn propose<'a>(cx: Context<'a>, guard: Node<'a>) -> Option<Bug> {
    let condition = guard.part(Part::Condition).filter(|test| test.atoms().len() == 1)?.bare();
    let exit = *guard.body(Part::Else).last()?;
    let user = || match cx.test(condition)? {
        Test::HasItems { collection: value, holds: true } => {
            guard.following().find(|later| later.mentions(value.text()))
        }
        _ => None,
    };
    let raised_below = || {
        let (flag, false) = condition.unnegated() else { return None };
        let raises = |later: &Node<'a>| {
            later.part(Part::Target).is_some_and(|target| target.text() == flag.text())
                && later.part(Part::Value).is_some_and(|value| value.is(Role::True))
        };
        guard.following().find(raises)
    };
    let added_below = || {
        let (last, "!=", item) = condition.sides()? else { return None };
        let list = last.part(Part::Object).filter(|_| last.last_name() == "last")?;
        guard.following().find(|&later| {
            cx.changes_to(list.text(), later).any(|change| change.mentions(item.text()))
        })
    };
    let witness = Some(exit)
        .filter(|&exit| cx.tables.is_failure(exit))
        .or_else(user)
        .or_else(raised_below)
        .or_else(added_below)?;
    let consequence = format!(
        "When {}, which is the valid case, {} leaves with {}, while it carries on in the case that it should turn away.",
        when(cx, condition, true),
        owner(guard),
        code(exit),
    );
    Some(
        negated(cx, condition, &consequence)?
            .because(witness, "this only makes sense for the opposite condition"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "swift",
        r"func send(names: [String]) throws {
    guard «!→»names.isEmpty else { throw Failure.noNames }
    post(names)
}",
    ),
    (
        "swift",
        r"func finish() {
    guard «!→»state.isDone else { return }
    state.isDone = true
}",
    ),
    (
        "swift",
        r"func send(name: String?) throws {
    guard let name else { throw Failure.noName }
    post(name)
}",
    ),
];
