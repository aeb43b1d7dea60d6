//! Swaps two calls that only work in one order: writing a file before making its folder.
//!
//! The orders are in each language's `tables.toml`. Both calls must name the same variable.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "call-order",
    family: Family::Logic,
    class: (Category::Structural, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::Sequence],
    weight: 2.0,
    tier: Tier::Obvious,
    on: &[Role::Effect, Role::If],
    propose,
};

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    let first = node
        .statement()
        .filter(|&statement| statement == node && statement.lines().count() <= 5)?;
    let second = first
        .following()
        .next()
        .filter(|second| second.is(Role::Effect) && second.lines().count() <= 6)?;
    let later = second.effect().core().as_a(Role::Call)?;
    let (sequence, earlier) = cx
        .tables
        .sequences
        .iter()
        .filter(|sequence| sequence.then.has(later.last_name()))
        .find_map(|sequence| {
            Some((
                sequence,
                first.own(Role::Call).find(|call| {
                    sequence.first.has(call.last_name()) && call.as_statement().is_some()
                })?,
            ))
        })?;
    let locals = || {
        second.find(Role::Name).filter(|&name| {
            Variable::of(name).is_some_and(Variable::is_local) && first.mentions(name.text())
        })
    };
    let shared = locals().find(|name| !cx.tables.self_names.has(name.text()))?;
    if locals().any(|name| cx.consumes(name))
        || first.having(&[Role::Return, Role::Throw, Role::Declare]).next().is_some()
    {
        return None;
    }
    let title = format!(
        "`{}` runs before `{}` in {}",
        later.last_name(),
        earlier.last_name(),
        owner(first)
    );
    let description =
        format!("{} now comes before {}, so {}.", code(later), code(earlier), sequence.effect);
    Some(
        Bug::new(rewrite::swap_statements(first, second)?, title, description)
            .because(earlier, format!("both calls work on {}", code(shared))),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def save(path, text):
«    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)→    path.write_text(text)
    path.parent.mkdir(parents=True, exist_ok=True)»",
    ),
    (
        "py",
        r"def save(cache, path, text):
    cache.mkdir()
    path.write_text(text)",
    ),
];
