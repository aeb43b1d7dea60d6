//! Joins two independent tests with `else`, so that the second option is ignored when the first is
//! given.
//!
//! Fires on neighbouring `if`s that each test another optional value and add it to the same result,
//! where nothing in the function says that the two exclude each other.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "chain-branches",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Connective],
    weight: 1.0,
    tier: Tier::Retired,
    on: &[Role::If],
    propose,
};

fn propose<'a>(cx: Context<'a>, second: Node<'a>) -> Option<Bug> {
    let statement = second.as_statement().filter(|it| it.comment_above().is_none())?;
    let first = statement.previous_sibling()?.effect();
    let (a, b) = (option(cx, first)?, option(cx, second)?);
    let (step, other_step) = (*first.body(Part::Then).last()?, *second.body(Part::Then).last()?);
    let (result, other_result) = (built(cx, step)?, built(cx, other_step)?);
    let overwrites = |it: Node<'a>| {
        it.effect()
            .part(Part::Target)
            .filter(|target| {
                !it.effect().part(Part::Value).is_some_and(|value| value.mentions(target.text()))
                    && it.effect().is(Role::Assign)
            })
            .map(Node::text)
    };
    let is_either_or = overwrites(step).is_some() && overwrites(step) == overwrites(other_step)
        || second
            .unit()
            .find(Role::Binary)
            .any(|it| it.is_and() && it.mentions(a.text()) && it.mentions(b.text()))
        || words::has_any(second.unit().text(), &["exclusive", "both", "either"]);
    let leaves =
        first.having(&[Role::Return, Role::Throw, Role::Continue, Role::Break]).next().is_some();
    if result.text() != other_result.text()
        || a.last_name() == b.last_name()
        || is_either_or
        || leaves
        || !other_step.mentions(b.last_name()) && !cx.tables.has_ownership
    {
        return None;
    }
    let (end, start) = (first.range().end, second.range().start);
    let gap = Some(&cx.file.source()[end..start]).filter(|gap| gap.trim().is_empty())?;
    let splice = match first.part(Part::Then)?.text().starts_with('{') {
        true => Splice::new(end..start, " else "),
        false if cx.tables.eager_async => return None,
        false => Splice::new(end..start, format!("\n{}el", gap.rsplit('\n').next()?)),
    };
    let description = format!(
        "In {}, the test of {} hangs on the `else` of the test of {}. When both are given, {} is skipped and {} has no effect.",
        owner(second),
        code(b),
        code(a),
        code(other_step),
        code(b)
    );
    let bug = Bug::new(
        vec![splice],
        format!("{} is ignored when {} is given", code(b), code(a)),
        description,
    );
    Some(bug.because(step, format!("each option adds to {} on its own", code(result))))
}

/// The value whose presence a plain `if` tests.
fn option<'a>(cx: Context<'a>, branch: Node<'a>) -> Option<Node<'a>> {
    let condition = branch
        .as_a(Role::If)?
        .part(Part::Condition)
        .filter(|_| branch.part(Part::Else).is_none())?;
    let value = match cx.test(condition) {
        Some(
            Test::IsSet { value, holds: true } | Test::HasItems { collection: value, holds: true },
        ) => value,
        None if condition.text().starts_with("let Some(") => condition.part(Part::Value)?.core(),
        _ => return None,
    };
    (value.is_place() && !cx.tables.tuning_words.occur_in(value.last_name())).then_some(value)
}

/// The collection, object or builder to which a statement adds.
fn built<'a>(cx: Context<'a>, statement: Node<'a>) -> Option<Node<'a>> {
    let step = statement.effect().core();
    let changed = cx.changed_by(step)?;
    let is_field = step.is(Role::Assign)
        && !cx.is_in_place(step)
        && !step.part(Part::Value)?.mentions(changed.text());
    if is_field { changed.part(Part::Object) } else { Some(changed) }
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def conditions(name: str | None, tag: str | None):
    found = []
    if name is not None:
        found.append(has_name(name))
    «→el»if tag is not None:
        found.append(has_tag(tag))
    return found",
    ),
    (
        "rs",
        r"fn build(mut window: Builder, options: &Options) -> Builder {
    if let Some(title) = &options.title {
        window = window.title(title);
    }«
    → else »if let Some(icon) = &options.icon {
        window = window.icon(icon);
    }
    window
}",
    ),
    (
        "py",
        r"def pick(config, name, alias):
    if name:
        config.name = name
    if alias:
        config.name = alias",
    ),
];
