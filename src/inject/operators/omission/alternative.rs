//! One of several values that are handled alike: `kind in (A, B)`, `case A, B:`, `A | B =>`.

use super::Omission;
use super::clause::only_narrows_further;
use crate::inject::operators::prelude::*;

pub fn at<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Omission<'a>> {
    let list = if node.is(Role::Arm) { alternatives_of(node)? } else { node.as_a(Role::List)? };
    let values: Vec<_> = list.children().flat_map(flattened).collect();
    let (&last, &first) = values.last().zip(values.first()).filter(|_| values.len() > 1)?;
    let is_value = |it: &Node<'a>| it.is_literal() || it.is_place() || it.text().ends_with("(_)");
    values.iter().all(is_value).then_some(())?;
    let (splices, case, consequence) = match node.is(Role::Arm) {
        true => in_switch(cx, node, &values)?,
        false => in_test(cx, list, &values)?,
    };
    Some(Omission {
        part: last,
        context: first,
        splices,
        title: format!("{} does not handle {}", owner(node), code(last)),
        effect: format!("When {case}, {} {consequence}.", owner(node)),
        missing: format!("{} together with {}", code(last), code(first)),
        severity: Severity::Medium,
        is_obvious: false,
        is_safeguard: false,
        serves_alike: Box::new(move |twin| {
            let holders = twin.and_ancestors().skip(1).take(3);
            let mut groups = holders.filter(|it| it.kind() == list.kind() || it.is_or());
            groups.any(|group| {
                group != list
                    && group.mentions(first.text())
                    && group.children().count() <= list.children().count() + 1
            })
        }),
    })
}

/// `A | B | C` nests to the left.
fn flattened(value: Node<'_>) -> Vec<Node<'_>> {
    match value.parent().is_some_and(|list| list.kind() == value.kind()) {
        true => value.children().flat_map(flattened).collect(),
        false => vec![value],
    }
}

fn alternatives_of(arm: Node<'_>) -> Option<Node<'_>> {
    let pattern = arm.part(Part::Pattern)?;
    let list = pattern.descendants().take_while(|it| it.range() == pattern.range()).last()?;
    let first = list.children().next().filter(|it| it.range().start == list.range().start)?;
    let separator = list.file().source()[first.range().end..list.range().end].trim_start();
    (separator.starts_with([',', '|']) && list.lines().count() == 1).then_some(list)
}

type Change = (Vec<Splice>, String, String);

fn in_switch<'a>(cx: Context<'a>, arm: Node<'a>, values: &[Node<'a>]) -> Option<Change> {
    let [.., before, last] = *values else { return None };
    let subject = arm.enclosing(Role::Switch)?.part(Part::Subject)?;
    let is_default = |it: &Node<'a>| it.part(Part::Pattern).is_none_or(|it| it.text() == "_");
    let default = arm.later_siblings().filter(|it| it.is(Role::Arm)).find(is_default)?;
    let action = *arm.body(Part::Body).iter().find(|it| !cx.is_log(it.effect().core()))?;
    let is_named_later = arm.later_siblings().any(|it| it.mentions(last.text()));
    (!is_named_later && !default.text().contains(action.text())).then(|| {
        (
            vec![Splice::new(before.range().end..last.range().end, "")],
            format!("{} is {}", code(subject), code(last)),
            format!("falls into the default case instead of {}", code(action)),
        )
    })
}

fn in_test<'a>(cx: Context<'a>, list: Node<'a>, values: &[Node<'a>]) -> Option<Change> {
    let (first, last) = (values[0], *values.last()?);
    let is_pair = values.len() == 2;
    let (test, subject, verb, holds, lone) = match list.held_as(Role::Binary, Part::Right) {
        Some(test) => {
            let (subject, operator, _) = test.sides().filter(|it| it.1.ends_with("in"))?;
            let sign = if operator == "in" { "==" } else { "!=" };
            let lone =
                rewrite::replace(test, format!("{} {sign} {}", subject.text(), first.text()));
            (
                test,
                subject,
                "is",
                operator == "in",
                (!first.is_any(&[Role::Null, Role::True, Role::False])).then_some(lone),
            )
        }
        None => {
            let lone = Some(rewrite::replace(list, first.text()));
            let call = list.passed_to().or(list.method_called())?;
            match call.last_name() {
                "isinstance" => (call, call.arguments()[0], "is an instance of", true, lone),
                "startswith" => (call, call.receiver()?, "starts with", true, lone),
                "endswith" => (call, call.receiver()?, "ends with", true, lone),
                "includes" => (call, call.only_argument()?, "is", true, None),
                _ => return None,
            }
        }
    };
    let negation = test.held_as(Role::Not, Part::Value);
    let whole = negation.unwrap_or(test);
    let consequence = outcome(cx, whole, holds == negation.is_some())?;
    let narrows = test.last_name() == "isinstance" && cx.narrows(test);
    (!narrows || negation.is_none() && only_narrows_further(cx, test, last)).then_some(())?;
    let splices = if is_pair { lone? } else { rewrite::delete_item(last)? };
    Some((splices, format!("{} {verb} {}", code(subject), code(last)), consequence))
}
