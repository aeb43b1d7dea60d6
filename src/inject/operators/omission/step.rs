//! A statement that checks a value, forgets stale state or gives something back.

use super::{Omission, is_about_security};
use crate::inject::operators::prelude::*;

const CHECKS: &[&str] = &["validate", "verify", "check", "assert", "authorize", "require"];
const FORGETS: &[&str] = &["invalidate", "clear", "evict", "purge"];
const RELEASES: &[&str] = &[
    "close",
    "aclose",
    "cancel",
    "stop",
    "abort",
    "dispose",
    "unsubscribe",
    "destroy",
    "kill",
    "terminate",
    "disconnect",
    "unregister",
    "rollback",
];

pub fn at<'a>(cx: Context<'a>, step: Node<'a>) -> Option<Omission<'a>> {
    let statement = step.as_statement().filter(|_| step.is(Role::Call))?;
    // The last expression of a block may be its value.
    (!cx.tables.tail_is_value || statement.text().ends_with(';')).then_some(())?;
    let neighbours = [statement.previous_sibling(), statement.following().next()];
    let anchor = neighbours.into_iter().flatten().find(|&it| subject(cx, it).is_some());
    let verb = words::split(step.last_name()).into_iter().next();
    let is_check = verb.as_ref().is_some_and(|verb| CHECKS.contains(&verb.as_str()));
    let (effect, severity) = match is_check {
        true => (unchecked(cx, step)?, Severity::Medium),
        false => left_behind(cx, step, verb.as_deref(), anchor?)?,
    };
    Some(Omission {
        part: step,
        context: anchor.unwrap_or(step),
        splices: rewrite::delete_with_comment(statement)?,
        title: format!("{} lacks {}", owner(step), code(step)),
        effect,
        missing: match anchor.filter(|_| !is_check) {
            Some(anchor) => format!("{} beside {}", code(step), code(anchor)),
            None => format!("the call of `{}`", step.last_name()),
        },
        severity,
        is_obvious: false,
        is_safeguard: is_check && is_about_security(step),
        serves_alike: Box::new(move |twin| {
            let Some(other) = twin.as_statement() else { return false };
            let mut beside =
                [other.previous_sibling(), other.following().next()].into_iter().flatten();
            let own = anchor.and_then(|it| subject(cx, it));
            is_check || beside.any(|it| subject(cx, it) == own)
        }),
    })
}

/// What a statement calls or sets.
fn subject<'a>(cx: Context<'a>, statement: Node<'a>) -> Option<&'a str> {
    let step = statement.effect().core();
    let field = cx.changed_by(step).filter(|it| it.is(Role::Member));
    let name = field.or(step.as_a(Role::Call).filter(|&it| !cx.is_log(it)))?.last_name();
    (!cx.tables.topics(name).is_empty()).then_some(name)
}

fn unchecked<'a>(cx: Context<'a>, check: Node<'a>) -> Option<String> {
    check.following().next()?;
    let definition = cx.definition(check)?;
    let is_assertion =
        definition.part(Part::Returns).is_some_and(|it| it.text().contains("asserts"));
    // Where errors are values, a check whose result is not passed on stops nothing.
    let stops = definition.own(Role::Throw).next().is_some() || check.wrapped().is(Role::Propagate);
    let guard = definition.own(Role::If).find(|it| it.guard_failure(cx.tables).is_some());
    let guard = guard.filter(|_| stops && !is_assertion)?;
    Some(format!(
        "When given what `{}` rejects, such as the case that {}, {} carries on instead of failing with {}.",
        check.last_name(),
        when(cx.at(guard), guard.part(Part::Condition)?, true),
        owner(check),
        error(guard.guard_failure(cx.tables)?),
    ))
}

fn left_behind<'a>(
    cx: Context<'a>,
    step: Node<'a>,
    verb: Option<&str>,
    anchor: Node<'a>,
) -> Option<(String, Severity)> {
    let is_one_of = |verbs: &[&str]| verb.is_some_and(|verb| verbs.contains(&verb));
    let receiver = step.receiver().filter(|it| !cx.tables.self_names.has(it.text()));
    let held = receiver.or(step.only_argument()).filter(|it| it.is_place());
    let (consequence, severity) = if is_one_of(RELEASES) {
        (format!("{} stays open or running, and leaks", code(held?)), Severity::Low)
    } else if step.last_name().starts_with("clear") && step.receiver().is_none() {
        (
            format!("the timer {} stays pending, and still fires later", code(held?)),
            Severity::Medium,
        )
    } else if is_one_of(FORGETS) {
        let stale = receiver.map_or("what was worked out before".to_owned(), |it| {
            format!("the old content of {}", code(it))
        });
        (format!("later code still sees {stale}"), Severity::Medium)
    } else {
        let table = receiver
            .filter(|it| it.is(Role::Member) && cx.tables.removers.has(step.last_name()))?;
        let key = *step.arguments().first().filter(|it| it.core().is_place())?;
        (
            format!(
                "the stale entry for {} stays in {}, where later lookups find it",
                code(key.core()),
                code(table)
            ),
            Severity::Medium,
        )
    };
    // It would be done anyway, a little later.
    let is_repeated = |other: Node<'a>| {
        other != step
            && other.last_name() == step.last_name()
            && (other.within(Role::Finally).is_some() || other.enclosing(Role::Defer).is_some())
    };
    (!step.unit().find(Role::Call).any(is_repeated)).then_some(())?;
    let effect = format!(
        "Whenever {} runs {}, it does so without {}, so {consequence}.",
        owner(step),
        code(anchor),
        code(step)
    );
    Some((effect, severity))
}
