//! Assumes that an optional value is there: `table.get(key)` becomes `table[key]`, and
//! `.unwrap_or(x)` becomes `.unwrap()`.
//!
//! Fires where the code goes on to test for the missing value, or where the value is declared optional.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "assume-present",
    family: Family::EdgeCase,
    class: (Category::Data, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::AbsentValue],
    weight: 1.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let unchecked =
        cx.tables.unchecked.iter().find(|unchecked| unchecked.call == call.last_name())?;
    let receiver = call.receiver().filter(|_| call.lines().count() == 1)?;
    let (written, witness, missing) = if unchecked.write.contains("{}") {
        let key = call.only_argument().filter(|&key| {
            key.is(Role::String)
                || cx.kind_of(receiver) == Some(Kind::Map) && !cx.is_shared_state(receiver)
        })?;
        let is_client = words::has_any(
            receiver.last_name(),
            &["client", "session", "requests", "httpx", "router", "app"],
        );
        let witness = absence_test(call).filter(|_| {
            receiver.is_place() && !is_client && cx.kind_of(receiver) != Some(Kind::Other)
        })?;
        (
            unchecked.write.replace("{}", key.text()),
            witness,
            format!("{} has no entry for {}", code(receiver), code(key)),
        )
    } else {
        (
            unchecked.write.clone(),
            optional_declaration(cx, receiver)?,
            format!("{} has no value", code(receiver)),
        )
    };
    let splices = vec![Splice::new(receiver.range().end..call.range().end, written)];
    let wrong = quote(&rewrite::preview(call, &splices));
    let title = format!("{wrong} {} on a missing value", unchecked.effect);
    let description = format!(
        "When {missing}, which is an expected case, {wrong} {} and {} aborts. It should be {}.",
        unchecked.effect,
        owner(call),
        code(call)
    );
    // A value with a default is often left out by everyone.
    let is_obvious = !unchecked.write.contains("{}");
    Some(Bug { is_obvious, ..Bug::new(splices, title, description) }.because_at(
        &witness.0,
        witness.1,
        "the value is expected to be missing at times",
    ))
}

/// Where the code tests the looked-up value for being absent.
fn absence_test(lookup: Node<'_>) -> Option<(String, LineSpan)> {
    let variable = lookup.held_as(Role::Declare, Part::Value)?.part(Part::Target)?;
    let condition = lookup.following().next()?.as_a(Role::If)?.part(Part::Condition)?;
    let is_null_test = |atom: &Node<'_>| {
        atom.sides()
            .is_some_and(|(left, _, right)| left.text() == variable.text() && right.is(Role::Null))
    };
    let is_falsy_test =
        condition.is(Role::Not) && condition.unnegated().0.text() == variable.text();
    (is_falsy_test || condition.atoms().iter().any(is_null_test))
        .then(|| (lookup.file().path().to_owned(), condition.lines()))
}

fn optional_declaration<'a>(cx: Context<'a>, receiver: Node<'a>) -> Option<(String, LineSpan)> {
    let is_view =
        ["as_ref", "as_deref", "clone", "cloned", "copied"].contains(&receiver.last_name());
    let value = receiver.receiver().filter(|_| is_view).unwrap_or(receiver);
    cx.type_of(value).filter(|declared| cx.tables.is_optional(declared))?;
    // Another function that tests the same field may be what guards this one.
    let tests_it = |call: Node<'a>| {
        call.function() != value.function()
            && call.receiver().is_some_and(|tested| {
                tested.is(Role::Member) && tested.last_name() == value.last_name()
            })
            && cx.kind_of(call) == Some(Kind::Bool)
            || call.last_name() == "map_or" && call.callee_text().contains(value.last_name())
    };
    if cx.file.root().find(Role::Call).any(tests_it) {
        return None;
    }
    let field = cx.field(value).map(|field| (field.path.to_owned(), field.item.lines));
    field.or_else(|| Some((cx.file.path().to_owned(), Variable::of(value)?.parameter()?.lines())))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def owner(labels: dict[str, str]):
    name = labels«.get("owner")→["owner"]»
    if name is None:
        return "nobody"
    return name"#,
    ),
    (
        "rs",
        r"fn port(port: Option<u16>) -> u16 {
    port.«unwrap_or(80)→unwrap()»
}",
    ),
    (
        "py",
        r#"def owner(client):
    reply = client.get("/owner")
    if not reply:
        return None"#,
    ),
    (
        "rs",
        r"fn port(port: Option<u16>) -> u16 {
    let port =
        port.unwrap_or(DEFAULT_PORT_FOR_PLAIN_CONNECTIONS);
    port
}",
    ),
];
