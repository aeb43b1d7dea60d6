//! An optional argument or field that passes a setting on: `verify=self.verify`.

use super::Omission;
use crate::inject::operators::prelude::*;

/// A callee that is given none of these finds its own.
const AMBIENT: &[&str] =
    &["client", "session", "connection", "db", "executor", "context", "ctx", "loop"];

pub fn at<'a>(cx: Context<'a>, holder: Node<'a>) -> Vec<Omission<'a>> {
    let items =
        if holder.is(Role::Record) { holder.children().collect() } else { holder.arguments() };
    if items.iter().any(|item| item.is(Role::Spread)) {
        return Vec::new();
    }
    let last = without_last(cx, holder, &items);
    items.into_iter().rev().filter_map(|item| without(cx, holder, item)).chain(last).collect()
}

fn is_worth_passing(cx: Context<'_>, name: &str) -> bool {
    !words::has_any(name, AMBIENT) && !cx.tables.tuning_words.occur_in(name)
}

/// An optional parameter that is handed on by position, to one of the same name.
fn without_last<'a>(cx: Context<'a>, call: Node<'a>, items: &[Node<'a>]) -> Option<Omission<'a>> {
    let (&value, earlier) = items.split_last()?;
    let (receiver, position) = (call.callee_token()?, earlier.len());
    Variable::of(value)?
        .declaration()?
        .as_a(Role::Parameter)
        .filter(|it| it.is(Role::Optional) || it.part(Part::Default).is_some())?;
    let splices = rewrite::delete_item(value).filter(|_| is_worth_passing(cx, value.text()))?;
    let slot = cx.callee(call)?.item.slots.get(position)?;
    (slot.may_be_left_out && words::same(&slot.name, value.text())).then_some(())?;
    Some(Omission {
        serves_alike: Box::new(move |twin| {
            twin.passed_to().is_some_and(|other| {
                other.last_name() == receiver.text()
                    && other.arguments().get(position) == Some(&twin)
            })
        }),
        ..not_passed(value, value, receiver, splices)
    })
}

fn without<'a>(cx: Context<'a>, holder: Node<'a>, item: Node<'a>) -> Option<Omission<'a>> {
    let value = item.part(Part::Value).filter(|_| item.is_any(&[Role::Keyword, Role::Pair]))?;
    let key = item.part(Part::Key)?;
    let name = key.text();
    let is_setting =
        value.is(Role::Member) || Variable::of(value).and_then(Variable::parameter).is_some();
    if !value.is_place()
        || !is_setting
        || !words::same(value.last_name(), name)
        || !is_worth_passing(cx, name)
    {
        return None;
    }
    let call = if holder.is(Role::Call) { Some(holder) } else { holder.passed_to() };
    let receiver = holder.part(Part::Type).or(call.and_then(Node::callee_token))?;
    let is_set_later = item.unit().find(Role::Assign).any(|it| {
        item.precedes(it) && it.part(Part::Target).is_some_and(|it| it.last_name() == name)
    });
    let mut calls = item.unit().find(Role::Call);
    let has_setter = calls.any(|it| item.precedes(it) && words::echoes(it.last_name(), name));
    let splices = rewrite::delete_item(item).filter(|_| !is_set_later && !has_setter)?;
    let slot = cx.slot_filled_by(item).filter(|slot| slot.item.may_be_left_out)?;
    // Where any field may be left out, only a plain option does without its value.
    let kind = slot.item.declared.as_ref().map(|declared| cx.tables.kind(declared));
    let is_option = matches!(kind, Some(Kind::Bool | Kind::List)) && slot.path != cx.file.path();
    (is_option || !cx.tables.optional_fields || item.is(Role::Keyword)).then_some(())?;
    Some(Omission {
        serves_alike: Box::new(move |twin| {
            let pair = if twin.is(Role::Pair) { Some(twin) } else { twin.parent() };
            let pair = pair.filter(|it| it.part(Part::Key) == Some(twin));
            let its_receiver = pair.and_then(|pair| {
                let list = pair.parent()?;
                list.part(Part::Type)
                    .or_else(|| pair.passed_to().or(list.passed_to())?.callee_token())
            });
            its_receiver.is_some_and(|it| it.text() == receiver.text())
                && pair.and_then(|it| it.part(Part::Value)).is_some_and(Node::is_place)
        }),
        ..not_passed(key, value, receiver, splices)
    })
}

fn not_passed<'a>(
    key: Node<'a>,
    value: Node<'a>,
    receiver: Node<'a>,
    splices: Vec<Splice>,
) -> Omission<'a> {
    let name = key.text();
    Omission {
        part: key,
        context: receiver,
        splices,
        title: format!("{} does not pass `{name}` on to {}", owner(key), code(receiver)),
        effect: format!(
            "When {} is set to anything but the default, that has no effect here: {} does not pass it on, so {} works with its default `{name}`.",
            code(value),
            owner(key),
            code(receiver),
        ),
        missing: format!("the argument `{name}` for {}", code(receiver)),
        severity: Severity::Medium,
        is_obvious: false,
        is_safeguard: false,
        serves_alike: Box::new(|_| false),
    }
}
