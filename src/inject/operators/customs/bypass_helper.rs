//! Calls the primitive in place of the project's wrapper, and so loses the one thing that the wrapper adds:
//! a lock, a check, a handler, or a normalised argument.
//!
//! Fires where the wrapper passes its parameters straight on to one call, that call can be written here,
//! and other code uses the wrapper too. The wrapper's body is the evidence.

use crate::inject::operators::omission::cleaner::Cleaning;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "bypass-helper",
    family: Family::Contract,
    class: (Category::Interface, Impact::Reliability, Severity::Medium),
    mechanisms: &[],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let is_own = call.receiver().is_none_or(|it| cx.tables.self_names.has(it.text()));
    let arguments = Some(call.arguments()).filter(|all| is_own && !all.is_empty())?;
    let is_plain = |it: &Node<'a>| {
        it.is_any(&[Role::Name, Role::Member, Role::String, Role::Call, Role::Index])
    };
    arguments.iter().all(is_plain).then_some(())?;
    let helper = cx.definition(call).filter(|it| it.lines().count() <= 20 && !it.contains(call))?;
    let (primitive, case, consequence) = addition(cx.at(helper), helper)?;
    let written = inlined(cx, helper, primitive, &arguments)?;
    let other = cx.callers(helper)?.calls.into_iter().find(|it| it.unit() != call.unit())?;
    let (function, name) = (owner(call), call.last_name());
    let direct = quote(primitive.callee_text());
    let description = format!(
        "When {case}, {function} {consequence}. It calls {direct} directly, where {} goes through `{name}`, which takes care of that. Call `{name}` here too.",
        elsewhere(other, call),
    );
    let bug = Bug::new(
        rewrite::replace(call, written),
        format!("{function} bypasses `{name}`"),
        description,
    );
    Some(
        bug.because(helper, format!("`{name}` does more than call {direct}"))
            .because(other, "it is used here"),
    )
}

/// The call that a helper wraps, the case for which the helper is there, and what happens without it.
fn addition<'a>(cx: Context<'a>, helper: Node<'a>) -> Option<(Node<'a>, String, String)> {
    let mut body = helper.body(Part::Body);
    body.retain(|it| !it.effect().is_docstring());
    let call_in = |statements: &[Node<'a>]| {
        let [only] = statements else { return None };
        let step = only.effect();
        step.as_a(Role::Return).map_or(Some(step), |it| it.part(Part::Value))?.as_a(Role::Call)
    };
    let first = body.first()?.effect();
    if let Some(failure) = first.guard_failure(cx.tables) {
        let condition =
            first.part(Part::Condition).filter(|&it| !cx.narrows(it) && failure.is(Role::Throw))?;
        let consequence = format!("carries on instead of failing with {}", error(failure));
        return Some((call_in(&body[1..])?, when(cx, condition, true), consequence));
    }
    (body.len() == 1).then_some(())?;
    if first.is(Role::With) {
        let lock = first.part(Part::Subject).filter(|it| cx.tables.locks.matches(it.text()))?;
        let consequence = format!(
            "does not hold {}, so they interleave and can corrupt the shared state",
            code(lock)
        );
        return Some((
            call_in(&first.body(Part::Body))?,
            "two threads run at once".to_owned(),
            consequence,
        ));
    }
    if first.is(Role::Try) {
        let primitive = call_in(&first.body(Part::Body))?;
        let caught = first.part(Part::Catch)?.part(Part::Type).map_or("an error".to_owned(), code);
        let case = format!("{} raises {caught}", quote(primitive.callee_text()));
        return Some((primitive, case, "lets that error escape unhandled".to_owned()));
    }
    let primitive = call_in(&body)?;
    let cleaning = primitive.arguments().into_iter().find_map(|it| Cleaning::of(cx, it))?;
    let input = cleaning.cleaner.input.as_ref().filter(|_| !cx.tables.has_ownership)?;
    let consequence = format!(
        "passes it on without `{}`, so it is taken for another value",
        cleaning.call.last_name()
    );
    Some((primitive, format!("the value {input}"), consequence))
}

/// The primitive's call with these arguments, if it takes just the helper's parameters.
fn inlined<'a>(
    cx: Context<'a>,
    helper: Node<'a>,
    primitive: Node<'a>,
    arguments: &[Node<'a>],
) -> Option<String> {
    let list = helper.part(Part::Parameters)?.children().filter(|it| !it.is(Role::Receiver));
    let parameters: Vec<_> = list.map(Node::name).collect::<Option<_>>()?;
    let raw = |it: Node<'a>| Cleaning::of(cx, it).map_or(it, |cleaning| cleaning.raw).text();
    let is_passed_on = primitive.arguments().into_iter().map(raw).eq(parameters.iter().copied());
    let root = primitive
        .part(Part::Callee)
        .filter(|it| it.is_place())?
        .descendants()
        .find_map(Variable::of)?;
    let is_in_reach = helper.file().path() == cx.file.path()
        || cx.file.root().find(Role::Import).any(|import| import.mentions(root.name));
    let given: Vec<_> = arguments.iter().map(|it| it.text()).collect();
    let is_made = primitive.text().starts_with("new ");
    (is_passed_on
        && is_in_reach
        && !is_made
        && given.len() == parameters.len()
        && !parameters.contains(&root.name))
    .then(|| format!("{}({})", primitive.callee_text(), given.join(", ")))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"import os


def _remove(path):
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass


def clean(job):
    «_remove(job.lock_file)→os.unlink(job.lock_file)»


def reset(job):
    ‹_remove→os.unlink›(job.output)",
    ),
    (
        "py",
        r"import os


def _remove(path):
    os.unlink(path)


def clean(job):
    _remove(job.lock_file)


def reset(job):
    _remove(job.output)",
    ),
];
