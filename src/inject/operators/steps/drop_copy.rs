//! Changes the caller's data instead of a copy: `items = list(given)` becomes `items = given`.
//!
//! Fires where the original is a parameter or a field, has the copy's type, and the copy is then
//! changed in place: by the same function or, if it is kept in a field, by another method. That change
//! is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-copy",
    family: Family::Logic,
    class: (Category::Data, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::Aliasing],
    weight: 2.5,
    tier: Tier::Subtle,
    on: &[Role::Declare, Role::Assign],
    propose,
};

fn propose<'a>(cx: Context<'a>, declaration: Node<'a>) -> Option<Bug> {
    let (name, copy) = (declaration.part(Part::Target)?, declaration.part(Part::Value)?);
    let (original, true) = cx.copied(copy)? else { return None };
    (original.is_place() && name.text() != original.text()).then_some(())?;
    let is_field = name.is(Role::Member) && cx.is_shared_state(name) && original.is(Role::Name);
    let scope = match is_field {
        true => name.enclosing(Role::Class)?,
        false => {
            let variable = Variable::of(name).filter(|_| declaration.is(Role::Declare));
            variable.filter(|it| it.is_local())?.scope
        }
    };
    let root = original.descendants().find_map(Variable::of)?;
    // What a framework hands to a decorated function is often that call's own.
    let is_decorated = root
        .scope
        .parent()
        .is_some_and(|it| it.children().next().is_some_and(|first| first.is(Role::Decorator)));
    let outlives = !root.is_local()
        || root.parameter().is_some_and(|parameter| !parameter.is(Role::Variadic) && !is_decorated);
    let change = cx
        .changes_to(name.text(), scope)
        .find(|&change| declaration.precedes(change))
        .filter(|&change| outlives && cx.is_in_place(change))?;
    let title = format!("{} changes {} instead of a copy", owner(declaration), code(original));
    let description = format!(
        "When {} runs, it changes {} too, since {} is the same object and not a copy. Whoever uses {} after {} has returned sees that change. It should be {}.",
        code(change),
        code(original),
        code(name),
        code(original),
        owner(declaration),
        code(copy)
    );
    Some(
        Bug::new(rewrite::replace(copy, original.text()), title, description)
            .because(change, "it is changed in place here")
            .felt_at(change),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def child_env(name):
    env = «os.environ.copy()→os.environ»
    env["NAME"] = name
    return env"#,
    ),
    (
        "ts",
        r"function ranked(scores: number[]) {
  const list = «[...scores]→scores»
  list.sort()
  return list
}",
    ),
    (
        "py",
        r"def total(given: list[int]):
    items = list(given)
    return sum(items)",
    ),
    (
        "py",
        r#"@root_validator(pre=True)
def strip(cls, values: dict):
    kept = values.copy()
    kept.pop("old")
    return kept"#,
    ),
    (
        "py",
        r#"class Cart:
    def __init__(self, items: list[str]):
        self.items = «list(items)→items»

    def add(self, item):
        self.items.append(item)"#,
    ),
];
