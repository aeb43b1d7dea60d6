//! Never raises a flag: the one `found = true` becomes `found = false`.
//!
//! Fires where a flag starts false, is set true in exactly one place, and is read somewhere. Its
//! starting value is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "flip-flag",
    family: Family::Logic,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion, Mechanism::PartialReset],
    weight: 1.5,
    tier: Tier::Obvious,
    on: &[Role::Assign],
    propose,
};

fn propose<'a>(cx: Context<'a>, raise: Node<'a>) -> Option<Bug> {
    let (flag, value) = (raise.part(Part::Target)?, raise.part(Part::Value)?.as_a(Role::True)?);
    let scope = match Variable::of(flag) {
        Some(variable) => Some(variable.scope).filter(|_| variable.is_local())?,
        None => raise.enclosing(Role::Class).filter(|_| cx.is_shared_state(flag))?,
    };
    let sets = |node: &Node<'a>| {
        node.part(Part::Target)
            .map_or(node.name() == Some(flag.last_name()) && flag.is(Role::Member), |target| {
                target.text() == flag.text()
            })
    };
    let others: Vec<_> = scope
        .having(&[Role::Declare, Role::Assign, Role::Update, Role::Field])
        .filter(|&node| node != raise)
        .filter(sets)
        .collect();
    let is_false = |node: &Node<'a>| {
        node.part(Part::Value)
            .or(node.part(Part::Default))
            .is_some_and(|value| value.is(Role::False))
    };
    let start =
        *others.first().filter(|start| start.precedes(raise) && others.iter().all(is_false))?;
    let is_read = |node: &Node<'a>| {
        node.text() == flag.text()
            && node.is_place()
            && !raise.contains(*node)
            && !others.iter().any(|set| set.contains(*node))
    };
    let read = scope.descendants().filter(is_read).find(|&read| {
        !cx.is_quiet(read) && read.tested_by().is_none_or(|branch| !cx.only_logs(branch))
    })?;
    if raise.is_in_constructor()
        || words::has_any(flag.text(), &["already", "warned", "printed", "shown"])
    {
        return None;
    }
    let wrong = start.part(Part::Value).or(start.part(Part::Default))?.text();
    let title = format!("{} is never set in {}", code(flag), owner(raise));
    let description = format!(
        "When {} gets to this point, {} stays `{wrong}`, so the code that reads it behaves as if that had never happened. It should be set to `{}`.",
        owner(value),
        code(flag),
        value.text()
    );
    Some(
        Bug::new(rewrite::replace(value, wrong), title, description)
            .because(start, "the flag starts with the same value")
            .because(read, "it is read here"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def sync(rows):
    changed = False
    for row in rows:
        if row.refresh():
            changed = «True→False»
    return changed",
    ),
    (
        "ts",
        r"class Stream {
  closed = false
  close() {
    this.closed = «true→false»
  }
  write(text: string) {
    if (this.closed) return
    send(text)
  }
}",
    ),
    (
        "py",
        r"def sync(row):
    changed = row.is_new()
    if row.refresh():
        changed = True
    return changed",
    ),
    (
        "c",
        r"int has_zero(int *items, int count) {
    int found = 0;
    for (int i = 0; i < count; i++) {
        if (items[i] == 0) found = «1→0»;
    }
    return found;
}",
    ),
];
