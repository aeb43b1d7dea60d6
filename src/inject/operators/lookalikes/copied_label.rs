//! Copies a call and keeps its label: `insert("title", title)` becomes `insert("author", title)`.
//!
//! Fires where two calls of one function each start with a string that is named after their own other
//! arguments, condition or variable. The first call is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "copied-label",
    family: Family::Contract,
    class: (Category::Interface, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 1.5,
    tier: Tier::Obvious,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let (label, topic) = labelled(cx, call)?;
    let earlier = call
        .unit()
        .find(Role::Call)
        .filter(|other| other.precedes(call) && other.last_name() == call.last_name());
    let (twin, twin_label) = earlier.rev().take(6).find_map(|twin| {
        let (twin_label, twin_topic) = labelled(cx, twin)?;
        let is_alike = twin.arguments().len() == call.arguments().len()
            && root(twin) == root(call)
            && twin_label.kind() == label.kind();
        let are_apart = !names(topic, twin_label) && !names(twin_topic, label);
        (is_alike && are_apart).then_some((twin, twin_label))
    })?;
    takes_any_text(cx, call).then_some(())?;
    let title =
        format!("{} is used where {} belongs in {}", code(twin_label), code(label), owner(call));
    let description = format!(
        "The `{}` call for {} passes {}, the label of an earlier call, instead of {}. It now stands for the wrong thing, and {} is not handled here.",
        call.last_name(),
        code(topic),
        code(twin_label),
        code(label),
        code(label),
    );
    Some(
        Bug::new(rewrite::replace(label, twin_label.text()), title, description)
            .because(twin, "the call that this label belongs to"),
    )
}

/// A call's opening string, and the code that it is named after.
fn labelled<'a>(cx: Context<'a>, call: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
    let arguments = call.arguments();
    let label = *arguments.first()?;
    let text = label.string_value().filter(|text| {
        text.len() > 2 && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    })?;
    let is_vague = words::split(text).iter().all(|word| cx.tables.vague_words.has(word));
    let is_prose = words::has_any(
        call.last_name(),
        &["expect", "context", "err", "error", "format", "struct"],
    );
    if is_vague
        || is_prose
        || cx.tables.tuning_words.occur_in(text)
        || label.text().starts_with('b')
    {
        return None;
    }
    let values = arguments[1..]
        .iter()
        .copied()
        .filter(|value| value.lines().count() == 1 && !value.is_literal());
    let condition = call
        .statement()
        .and_then(|it| it.parent()?.held_as(Role::If, Part::Then)?.part(Part::Condition));
    let mut topics = values
        .chain(call.destination())
        .chain(condition.filter(|it| it.find(Role::String).next().is_none()));
    Some((label, topics.find(|&topic| names(topic, label))?))
}

fn names(code: Node<'_>, label: Node<'_>) -> bool {
    words::echoes(code.text(), label.string_value().unwrap_or_default())
}

/// The first name of a call or chain of calls.
fn root(call: Node<'_>) -> &str {
    call.tokens().next().map_or("", Node::text)
}

/// Whether the string's value cannot decide the types of the call.
fn takes_any_text<'a>(cx: Context<'a>, call: Node<'a>) -> bool {
    let declared = || cx.callee(call)?.item.slots.first()?.declared.clone();
    let is_untyped_store =
        call.callee_text().contains("env") || cx.tables.key_writers.matches(call.callee_text());
    !(cx.tables.narrows_by_literal || cx.tables.types_are_opt_in)
        || is_untyped_store
        || declared().is_some_and(|declared| declared == cx.tables.text_type)
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r#"fn fill(data: &mut Map, book: &Book) {
    data.insert("author", book.author());
    data.insert(«"title"→"author"», book.title());
}"#,
    ),
    (
        "py",
        r#"def connect():
    host = os.getenv("HOST")
    user = os.getenv(«"USER"→"HOST"»)
    return host, user"#,
    ),
    (
        "ts",
        r"function listen(socket: Socket) {
  socket.on('close', onClose)
  socket.on('message', onMessage)
}",
    ),
    (
        "rs",
        r#"fn fill(data: &mut Map, book: &Book) {
    data.insert("by", book.author());
    data.insert("heading", book.title());
}"#,
    ),
];
