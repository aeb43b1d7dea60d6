//! Catches the wrong errors: `except (OSError, ValueError)` loses the one that the body raises.
//!
//! Fires where a call, lookup or import in the `try` is known to raise the dropped type, and
//! nothing that is still caught covers it. A lone type is exchanged for one that is easily mistaken
//! for it.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "narrow-catch",
    family: Family::ErrorHandling,
    class: (Category::Structural, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::Uncaught],
    weight: 2.0,
    tier: Tier::Subtle,
    on: &[Role::Catch],
    propose,
};

fn propose<'a>(cx: Context<'a>, handler: Node<'a>) -> Option<Bug> {
    let (written, attempt) = (handler.part(Part::Type)?, handler.parent()?);
    let listed = |written: Node<'a>| {
        if written.is(Role::List) { written.children().collect() } else { vec![written] }
    };
    let caught = listed(written);
    let everything: Vec<_> = attempt
        .parts(Part::Catch)
        .map(|other| other.part(Part::Type).map(listed))
        .collect::<Option<Vec<_>>>()?
        .concat();
    let (dropped, error, call) = caught.iter().find_map(|&dropped| {
        let error = cx.tables.errors.iter().find(|error| {
            error.name == dropped.last_name()
                && !everything.iter().any(|other| error.parents.has(other.last_name()))
        })?;
        Some((
            dropped,
            error,
            attempt
                .part(Part::Body)?
                .having(&[Role::Call, Role::Index, Role::Import, Role::Await])
                .filter(|step| step.enclosing(Role::Function) == attempt.enclosing(Role::Function))
                .filter(|step| {
                    step.held_as(Role::Assign, Part::Target).is_none() && !step.is(Role::Type)
                })
                .find(|step| {
                    error.raised_by.matches(step.part(Part::Callee).unwrap_or(*step).text())
                })?,
        ))
    })?;
    // An import behind a test may be sure to succeed.
    (!call.is(Role::Import) || attempt.within(Role::If).is_none()).then_some(())?;
    let splices = match caught[..] {
        [_] => {
            let is_free = |wrong: &&String| everything.iter().all(|other| other.text() != *wrong);
            rewrite::replace(written, error.mistaken_for.as_ref().filter(is_free)?)
        }
        [a, b] => rewrite::replace(written, if a == dropped { b } else { a }.text()),
        _ => rewrite::delete_item(dropped)?,
    };
    let title = format!("`{}` is not caught in {}", error.name, owner(handler));
    let description = format!(
        "When {}, {} raises `{}`, which escapes from {} instead of being handled: the handler catches only {}.",
        error.when,
        code(call),
        error.name,
        owner(handler),
        quote(&rewrite::preview(written, &splices))
    );
    // Whoever writes a handler for one error alone tries it.
    let is_obvious = caught.len() == 1 || cx.tables.routine_errors.has(&error.name);
    let bug = Bug { is_obvious, ..Bug::new(splices, title, description) };
    Some(bug.because(call, format!("this raises `{}`", error.name)))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def port(text):
    try:
        return int(text)
    except «(TypeError, ValueError)→TypeError»:
        return 80",
    ),
    (
        "py",
        r"def load(text):
    try:
        return json.loads(text)
    except (json.JSONDecodeError, ValueError):
        return {}",
    ),
];
