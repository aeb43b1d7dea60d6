//! Stops passing a value on: `fetch(url, headers=headers)` becomes `fetch(url)`.
//!
//! Fires where the callee is found and the parameter or field is optional, and where the value is
//! plainly meant to travel: another call passes it, or its neighbours are all copied from one object.
//! Time-outs, cache sizes and the like are left alone.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-argument",
    family: Family::Contract,
    class: (Category::Interface, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::NotPassed],
    weight: 1.0,
    tier: Tier::Retired,
    on: &[Role::Keyword, Role::Pair],
    propose,
};

fn propose<'a>(cx: Context<'a>, argument: Node<'a>) -> Option<Bug> {
    let (name, value) =
        forwarded(argument).filter(|(name, _)| !cx.tables.tuning_words.occur_in(name))?;
    // A callee that is given no client, session or context finds its own.
    (!words::has_any(name, &["client", "session", "connection", "db", "executor", "context"]))
        .then_some(())?;
    let list = argument.parent()?;
    let call = argument.passed_to().or(list.passed_to());
    let has_spread = list.children().any(|other| other.is(Role::Spread));
    let slot =
        cx.slot_filled_by(argument).filter(|slot| slot.item.may_be_left_out && !has_spread)?;
    let (witness, reason) = call
        .and_then(|call| passed_elsewhere(call, argument, name))
        .or_else(|| copied_with_others(list, argument, value))
        .or_else(|| own_parameter(value))?;
    if cx.tables.optional_fields
        && argument.is(Role::Pair)
        && !is_needed(cx, argument, name, slot.path)
    {
        return None;
    }
    let receiver =
        call.map_or("the new object".to_owned(), |call| format!("`{}`", call.last_name()));
    let stand_in = if cx.tables.optional_fields && argument.is(Role::Pair) {
        "The field stays unset"
    } else {
        "The default is used instead"
    };
    let title = format!("`{name}` is not passed on to {receiver}");
    let description = format!(
        "{} does not pass {} as `{name}` to {receiver}, although {reason}. {stand_in}, so the given `{name}` never arrives there.",
        owner(argument),
        code(value),
    );
    let mut bug = Bug::new(rewrite::delete_item(argument)?, title, description)
        .because(witness, format!("`{name}` is meant to be passed on"));
    if list.lines().count() <= 12 {
        bug = bug.at(list);
    }
    Some(bug.because_at(slot.path, slot.item.lines, "it is optional, so leaving it out is silent"))
}

/// Where any field may be left out, one that is set again, or that its own file never reads, is no loss.
fn is_needed<'a>(cx: Context<'a>, pair: Node<'a>, name: &str, declared_in: &str) -> bool {
    let uses: Vec<_> = cx
        .file
        .root()
        .find(Role::Member)
        .filter(|member| member.last_name() == name && !pair.contains(*member))
        .collect();
    let is_set_again = uses.iter().any(|&member| {
        pair.precedes(member)
            && pair.unit().contains(member)
            && member.held_as(Role::Assign, Part::Target).is_some()
    });
    !is_set_again && (declared_in != cx.file.path() || !uses.is_empty())
}

/// The name and value of `name=name` or `name=source.name`.
fn forwarded(argument: Node<'_>) -> Option<(&str, Node<'_>)> {
    let (name, value) = (argument.part(Part::Key)?.text(), argument.part(Part::Value)?);
    (value.is_place() && words::same(value.last_name(), name)).then_some((name, value))
}

fn passed_elsewhere<'a>(
    call: Node<'a>,
    argument: Node<'a>,
    name: &str,
) -> Option<(Node<'a>, String)> {
    let mut calls = call
        .file()
        .root()
        .find(Role::Call)
        .filter(|other| *other != call && other.last_name() == call.last_name());
    let twin = calls.find_map(|other| {
        other.having(&[Role::Keyword, Role::Pair]).find(|twin| twin.text() == argument.text())
    })?;
    Some((twin, format!("another call to it in {} does pass `{name}`", owner(twin))))
}

fn copied_with_others<'a>(
    list: Node<'a>,
    argument: Node<'a>,
    value: Node<'a>,
) -> Option<(Node<'a>, String)> {
    let source = value.part(Part::Object)?;
    let is_copy = |other: &Node<'a>| {
        *other != argument
            && forwarded(*other).and_then(|(_, value)| value.part(Part::Object)).map(Node::text)
                == Some(source.text())
    };
    let copies: Vec<_> = list.children().filter(is_copy).collect();
    (copies.len() >= 3)
        .then(|| (copies[0], format!("it copies the other fields of {}", code(source))))
}

/// A parameter that the function's documentation offers, and that it only checks or logs otherwise.
fn own_parameter(value: Node<'_>) -> Option<(Node<'_>, String)> {
    let variable = Variable::of(value)?;
    let parameter = variable.parameter()?;
    let is_passed = |read: &Node<'_>| {
        *read != value
            && (read.passed_to().is_some()
                || read.parent().is_some_and(|holder| {
                    holder.is_any(&[Role::Keyword, Role::Pair, Role::Assign])
                }))
    };
    (!variable.reads().any(|read| is_passed(&read)))
        .then(|| (parameter, "it accepts that parameter and passes it nowhere else".to_owned()))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def search(text, tags=None): ...

def find(text, tags):
    check(tags)
    return search(text«, tags=tags→»)

def find_first(text, tags):
    return search(text, tags=tags)[0]",
    ),
    (
        "ts",
        r"interface Cookie {
  name: string
  value: string
  path: string
  domain?: string
}
function copy(from: Stored): Cookie {
  return {
    name: from.name,
    value: from.value,
    path: from.path,
«    domain: from.domain,
→»  }
}",
    ),
    (
        "py",
        r"def search(text, tags): ...

def find(text, tags):
    check(tags)
    return search(text, tags=tags)

def find_first(text, tags):
    return search(text, tags=tags)[0]",
    ),
    (
        "py",
        r"def update_work_queue(queue_id=None):
    models.update_work_queue(session, queue_id=queue_id)

def poll(queue_id):
    log(queue_id)
    models.update_work_queue(session, queue_id=queue_id)",
    ),
];
