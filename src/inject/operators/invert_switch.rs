//! Reads a flag the wrong way round: `if force { push("--force") }` gains a `!`.
//!
//! Fires where the code that a boolean switches on speaks of it, in a name, string or comment, and the
//! other branch does not; and on a flag that is named "enabled" or "disabled".

use super::clause::Clause;
use super::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "invert-switch",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::High),
    weight: 0.5,
    on: &[Role::If, Role::Ternary],
    propose,
};

fn propose<'a>(cx: Context<'a>, branch: Node<'a>) -> Option<Bug> {
    branch.guard_failure(cx.tables).is_none().then_some(())?;
    Clause::all(cx, branch).find_map(|clause| {
        let flag = clause.test.unnegated().0;
        let name = flag_name(cx, flag)?;
        let (action, witness) = spoken_of(cx, clause, name).or_else(|| {
            let is_switch = words::has_any(name, &["enabled", "enable", "disabled", "disable"]);
            Some((clause.action()?, flag)).filter(|_| is_switch)
        })?;
        Some(
            clause.misleading(action)?.because(witness, format!("this shows what `{name}` is for")),
        )
    })
}

/// The name of a boolean variable, field or call.
fn flag_name<'a>(cx: Context<'a>, flag: Node<'a>) -> Option<&'a str> {
    // A setting is often read through a method such as `value()`.
    let holder = flag.receiver().filter(|_| ["value", "get", "load"].contains(&flag.last_name()));
    let name = holder.unwrap_or(flag).last_name();
    let is_boolean = !cx.tables.has_truthiness
        || cx.type_of(flag).is_some_and(|declared| cx.tables.kind(&declared) == Kind::Bool)
        || cx.tables.flag_words.occur_in(name);
    let is_named = flag.is_place() || flag.core().is(Role::Call);
    (is_named && is_boolean && !cx.tables.tuning_words.occur_in(name)).then_some(name)
}

/// What the branch does, and the code that speaks of the flag.
fn spoken_of<'a>(cx: Context<'a>, clause: Clause<'a>, name: &str) -> Option<(Node<'a>, Node<'a>)> {
    let (topics, branch) = (cx.tables.topics(name), clause.branch);
    let is_more_than_flag = |echo: &Node<'a>| {
        echo.text() != name
            || echo.parent().is_some_and(|it| {
                it.is(Role::String) || it.held_as(Role::Call, Part::Callee).is_some()
            })
    };
    let echo_in = |region: Node<'a>| cx.echoes(region, &topics).find(is_more_than_flag);
    if let Some(exit) = clause.bare_exit() {
        let function = branch.function().and_then(|it| it.part(Part::Name));
        let mut around = [exit].into_iter().chain(branch.following().take(3)).chain(function);
        return Some((exit, around.find_map(echo_in)?));
    }
    let echo = match (echo_in(branch.part(Part::Then)?), branch.parts(Part::Else).find_map(echo_in))
    {
        (Some(echo), None) | (None, Some(echo)) => echo,
        _ => return None,
    };
    let is_work = |it: &Node<'a>| it.contains(echo) && !cx.is_log(it.effect().core());
    Some((branch.body(Part::Then).into_iter().find(is_work).or(clause.action())?, echo))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def command(force: bool):
    args = ["push"]
    if «→not »force:
        args.append("--force")
    return args"#,
    ),
    (
        "py",
        r"def start(settings):
    if «not →»settings.enabled:
        return
    observe(settings)",
    ),
    (
        "rs",
        r"fn ship(ready: bool, skip_upload: bool) {
    if ready && «!→»skip_upload {
        upload_all();
    }
}",
    ),
    (
        "py",
        r#"def command(fast: bool):
    if fast:
        run("a")"#,
    ),
    (
        "py",
        r#"def command(force: bool):
    if force:
        logger.info("forcing")"#,
    ),
];
