//! Copies a neighbouring line and forgets to change it: `end: span.end` becomes `end: span.start`.
//!
//! Fires where two lines each fill a name from a value of the same name, in the same way, and both
//! have one type. The neighbour and the name on the left are the evidence. Where the copy would leave a
//! variable unused, the two values change places instead.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-member",
    family: Family::Logic,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 2.5,
    tier: Tier::Obvious,
    on: &[Role::Pair, Role::Keyword, Role::Assign],
    propose,
};

/// Fields that can hold whatever a `name` holds.
const TEXTS: &[&str] = &["description", "title", "label", "slug", "version"];

fn propose<'a>(cx: Context<'a>, line: Node<'a>) -> Option<Bug> {
    let (key, value) = echo(line)?;
    let item = line.as_statement().unwrap_or(line);
    let earlier: Vec<_> =
        item.parent()?.children().take_while(|&other| other != item).map(Node::effect).collect();
    let (twin, twin_key, twin_value) = earlier.into_iter().rev().take(4).find_map(|twin| {
        let (twin_key, twin_value) = echo(twin)?;
        let is_parallel = twin_key != key
            && twin_value.text().replace(twin_key, "\0") == value.text().replace(key, "\0");
        (is_parallel && fits(cx, (line, key, value), (twin, twin_key, twin_value)))
            .then_some((twin, twin_key, twin_value))
    })?;
    let is_copied = declared(cx, twin, twin_value)
        .is_some_and(|declared| matches!(cx.tables.kind(&declared), Kind::Number | Kind::Bool));
    let is_moved = |place: Node<'a>| {
        place.is_place()
            && place.last_name() == twin_key
            && place.held_as(Role::Call, Part::Callee).is_none()
            && (place.is(Role::Member) || place.held_as(Role::Member, Part::Property).is_none())
            && cx.consumes(place)
    };
    // Which stream a program's output joins is a matter of taste.
    if cx.tables.tuning_words.occur_in(key) && !(TEXTS.contains(&key) && value.is(Role::Member))
        || line.is(Role::Keyword) && key.starts_with("std")
        || (!is_copied && twin_value.descendants().any(is_moved))
    {
        return None;
    }
    // A copy would leave this variable unused, which gives the bug away.
    let is_only_read = |value: Node<'a>| {
        Variable::of(value)
            .is_some_and(|variable| variable.is_local() && variable.reads().count() == 1)
    };
    if is_only_read(value) {
        let description = format!(
            "In {}, `{twin_key}` gets {} and `{key}` gets {}. Whenever the two differ, each has the other's value.",
            owner(line),
            code(value),
            code(twin_value)
        );
        let bug = Bug::new(
            rewrite::swap(twin_value, value),
            format!("`{twin_key}` and `{key}` are swapped"),
            description,
        );
        let origin = Variable::of(value)?.origin()?;
        return Some(bug.because(origin, format!("this is the value for `{key}`")));
    }
    let title = format!("`{key}` is filled from `{twin_key}`");
    let description = format!(
        "In {}, `{key}` gets {}, the same value as `{twin_key}`, instead of {}. Whenever the two differ, `{key}` is wrong and its real value is lost.",
        owner(line),
        code(twin_value),
        code(value),
    );
    Some(
        Bug::new(rewrite::replace(value, twin_value.text()), title, description)
            .because(twin, "the parallel line pairs each name with its own value"),
    )
}

/// The name that a line fills and its value, if the value names it too.
fn echo(line: Node<'_>) -> Option<(&str, Node<'_>)> {
    let key = line
        .part(Part::Key)
        .or(line.part(Part::Target).filter(|target| target.is(Role::Member)))?;
    let value = line
        .part(Part::Value)
        .filter(|&value| value != key && value.lines().count() == 1 && !value.is_literal())?;
    let name = key.string_value().unwrap_or(key.last_name());
    value.tokens().any(|token| token.text() == name).then_some((name, value))
}

fn declared<'a>(cx: Context<'a>, line: Node<'a>, value: Node<'a>) -> Option<String> {
    let target = line
        .part(Part::Target)
        .and_then(|target| cx.field(target))
        .or_else(|| cx.slot_filled_by(line));
    target.and_then(|slot| slot.item.declared.clone()).or_else(|| cx.type_of(value))
}

type Line<'a> = (Node<'a>, &'a str, Node<'a>);

/// Whether the twin's value is sure to pass for this line's.
fn fits<'a>(
    cx: Context<'a>,
    (line, key, value): Line<'a>,
    (twin, twin_key, twin_value): Line<'a>,
) -> bool {
    match (declared(cx, line, value), declared(cx, twin, twin_value)) {
        (Some(own), Some(other)) => own == other && cx.type_of(value) == cx.type_of(twin_value),
        (None, None) => {
            let is_unchecked = cx.tables.loose_keys && !cx.tables.has_ownership;
            let share_noun =
                key.contains('_') && words::split(key).last() == words::split(twin_key).last();
            let is_copy = value.is(Role::Member) && !cx.tables.has_ownership;
            let is_free_key =
                is_unchecked && line.part(Part::Key).is_some_and(|it| it.is(Role::String));
            cx.tables.are_opposites(key, twin_key)
                || (is_unchecked && share_noun)
                || is_copy && (is_free_key || twin_key == "name" && TEXTS.contains(&key))
        }
        _ => false,
    }
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"struct Size {
    pub width: u32,
    pub height: u32,
}
fn copy(size: &Frame) -> Size {
    Size { width: size.width, height: size.«height→width» }
}",
    ),
    (
        "py",
        r#"def row(run):
    return {"start_time": run.start_time, "end_time": run.«end_time→start_time»}"#,
    ),
    (
        "ts",
        r"function box(rect: DOMRect) {
  return { left: rect.left, right: rect.«right→left» }
}",
    ),
    (
        "py",
        r#"def page(limit: int, offset: int):
    return {"limit": «limit→offset», "offset": «offset→limit»}"#,
    ),
    (
        "ts",
        r"function row(user: User) {
  return { name: user.name, age: user.age }
}",
    ),
    (
        "rs",
        r#"fn split(scope: Scope) -> Lists {
    Lists { allow: scope.allow.unwrap_or_default(), deny: scope.deny.unwrap_or_default() }
}"#,
    ),
];
