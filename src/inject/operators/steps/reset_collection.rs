//! Starts a collection afresh each time: `seen ??= []` becomes `seen = []`.
//!
//! Fires where the collection outlives the statement and the next one adds to it.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "reset-collection",
    family: Family::Logic,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Accumulation],
    weight: 1.5,
    tier: Tier::Obvious,
    on: &[Role::Update],
    propose,
};

fn propose<'a>(cx: Context<'a>, update: Node<'a>) -> Option<Bug> {
    let operator =
        update.part(Part::Operator).filter(|operator| ["??=", "||="].contains(&operator.text()))?;
    let (target, value) = (update.part(Part::Target)?, update.part(Part::Value)?);
    let is_empty = ["[]", "{}"].contains(&value.text())
        || value.text().starts_with("new ") && value.arguments().is_empty();
    let is_lasting = !target.is(Role::Name)
        || update.within(Role::Loop).is_some_and(|outer| {
            Variable::of(target)
                .and_then(Variable::origin)
                .is_some_and(|origin| !outer.contains(origin))
        });
    let next =
        update.as_statement()?.following().next().filter(|_| {
            is_empty && is_lasting && !cx.tables.tuning_words.occur_in(target.text())
        })?;
    let addition = cx.changes_to(target.text(), next).find(|&change| cx.is_in_place(change))?;
    let title = format!("{} is emptied before each addition in {}", code(target), owner(update));
    let description = format!(
        "When {0} has entries already, {3} throws them away, so {2} leaves only the newest. The assignment needs {1}.",
        code(target),
        code(operator),
        code(addition),
        owner(update)
    );
    Some(
        Bug::new(rewrite::replace(operator, "="), title, description)
            .because(addition, "entries are added one at a time"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"function group(groups: Groups, item: Item) {
  groups[item.kind] «??=→=» []
  groups[item.kind].push(item)
}",
    ),
    (
        "ts",
        r"function names(list?: string[]) {
  list ??= []
  return list
}",
    ),
];
