//! Does not handle an error at all: the whole `try` around a call is missing, or one of its handlers.
//!
//! Fires where the body has a library call that is known to raise what is caught, or a call of one of the
//! project's functions that raises it, or where another function handles that error for the same call. That
//! call, `raise` or handler is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-handler",
    family: Family::ErrorHandling,
    class: (Category::Structural, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::Uncaught],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Catch],
    propose,
};

const GENERAL: &[&str] = &["Exception", "BaseException", "Throwable"];

fn propose<'a>(cx: Context<'a>, handler: Node<'a>) -> Option<Bug> {
    let attempt = handler.parent()?.as_a(Role::Try).filter(|it| it.within(Role::Try).is_none())?;
    // Where the compiler knows what a call throws, it insists on a handler.
    let body = attempt
        .part(Part::Body)
        .filter(|it| it.lines().count() <= 10 && !cx.tables.block_scoped)?;
    let splices = match attempt.parts(Part::Catch).count() {
        1 => without_try(cx, attempt, body)?,
        _ => without_handler(cx, attempt, handler)?,
    };
    // A handler for anything, around many calls, may be there for any of them.
    let is_general = handler.part(Part::Type).is_none_or(|it| GENERAL.contains(&it.text()));
    (!is_general || body.own(Role::Call).count() <= 3).then_some(())?;
    let known = body.own(Role::Call).find_map(|call| raising(cx, call, handler));
    let (call, raised, trigger, witness) =
        known.or_else(|| handled_elsewhere(cx, attempt, handler))?;
    let last = handler.body(Part::Body).last().map(|it| it.effect());
    let first_step = handler.body(Part::Body).into_iter().find(|it| !cx.is_log(it.effect().core()));
    let instead = match last.filter(|it| it.is(Role::Throw)) {
        Some(throw) if throw.part(Part::Value).is_some_and(|it| it.is(Role::Call)) => {
            format!("Its caller gets that raw error instead of {}", error(throw))
        }
        Some(throw) => format!(
            "It leaves without running {}",
            code(first_step.filter(|&it| it.effect() != throw)?)
        ),
        None => match first_step.filter(|it| it.text() != "pass") {
            Some(step) if step.is(Role::Continue) => {
                "One such item aborts the whole loop, where it should be skipped".to_owned()
            }
            Some(step) => format!("It fails, where it should recover with {}", code(step)),
            None => "It fails, where it should carry on".to_owned(),
        },
    };
    let function = owner(handler);
    let title = format!("{function} does not handle {raised} from `{}`", call.last_name());
    let description = format!("When {trigger}, and {function} does not catch it. {instead}.");
    let bug = Bug::new(splices, title, description)
        .because(witness, format!("this shows that the call can raise {raised}"));
    Some(if call.lines().start <= body.lines().start + 1 {
        bug.at(call)
    } else {
        bug.felt_at(call)
    })
}

/// A call that raises what the handler catches, the error, its trigger, and the code that shows it.
fn raising<'a>(
    cx: Context<'a>,
    call: Node<'a>,
    handler: Node<'a>,
) -> Option<(Node<'a>, String, String, Node<'a>)> {
    let is_caught = |name: &str, parents: &[String]| {
        let Some(written) = handler.part(Part::Type) else { return true };
        let mut caught = written.descendants().filter(|it| it.is_place()).map(Node::last_name);
        caught.any(|it| {
            it == name || GENERAL.contains(&it) || parents.iter().any(|parent| parent == it)
        })
    };
    let is_fixed =
        !call.arguments().is_empty() && call.arguments().iter().all(|it| it.is_literal());
    let known = cx.tables.errors.iter().find(|error| {
        error.raised_by.matches(call.callee_text())
            && is_caught(&error.name, &error.parents.0)
            && !cx.tables.routine_errors.has(&error.name)
    });
    if let Some(error) = known.filter(|_| !is_fixed && !cx.is_quiet(call)) {
        let trigger = format!("{}, {} raises `{}`", error.when, code(call), error.name);
        return Some((call, format!("`{}`", error.name), trigger, call));
    }
    // A call that is not awaited fails later, elsewhere.
    let callee =
        cx.definition(call).filter(|it| !it.is(Role::Async) || call.wrapped().is(Role::Await))?;
    // A function that only catches its callee's error has no other purpose.
    handler.parent().filter(|attempt| {
        attempt
            .parent()
            .is_some_and(|it| it.children().filter(|it| !it.effect().is_docstring()).count() > 1)
    })?;
    callee.own(Role::If).filter(|it| it.within(Role::Try).is_none()).find_map(|guard| {
        let throw = guard.guard_failure(cx.tables)?;
        let name = throw.as_a(Role::Throw)?.part(Part::Value)?.last_name();
        let case = when(cx.at(guard), guard.part(Part::Condition)?, true);
        is_caught(name, &[]).then(|| {
            (
                call,
                format!("`{name}`"),
                format!("its own test finds that {case}, {} raises `{name}`", code(call)),
                throw,
            )
        })
    })
}

/// The same, for a `try` around one call that another function wraps in the same way.
fn handled_elsewhere<'a>(
    cx: Context<'a>,
    attempt: Node<'a>,
    handler: Node<'a>,
) -> Option<(Node<'a>, String, String, Node<'a>)> {
    let [only] = attempt.body(Part::Body)[..] else { return None };
    let step = only.effect();
    let call = step
        .part(Part::Value)
        .filter(|_| step.is_any(&[Role::Return, Role::Declare, Role::Assign]));
    let call = call.unwrap_or(step).core().as_a(Role::Call).filter(|&it| !cx.is_quiet(it))?;
    let caught = handler.part(Part::Type);
    let is_routine = |it: Node<'a>| {
        it.descendants().any(|it| cx.tables.routine_errors.has(it.text()))
            || it.mentions("AttributeError")
    };
    (!cx.tables.topics(call.last_name()).is_empty() && !caught.is_some_and(is_routine))
        .then_some(())?;
    let twin = cx.twins_nearby(call.callee_token()?).into_iter().find_map(|token| {
        let other = token.within(Role::Try).filter(|it| it.unit() != attempt.unit())?;
        other.part(Part::Body).filter(|it| it.contains(token) && !token.calls_into(call))?;
        other
            .parts(Part::Catch)
            .find(|it| it.part(Part::Type).map(Node::text) == caught.map(Node::text))
    })?;
    let raised = caught.map_or("an error".to_owned(), code);
    let trigger = format!(
        "{} fails, as {} expects that it can, it raises {raised}",
        code(call),
        elsewhere(twin, call)
    );
    Some((call, raised, trigger, twin))
}

fn without_try<'a>(cx: Context<'a>, attempt: Node<'a>, body: Node<'a>) -> Option<Vec<Splice>> {
    let statements = attempt.body(Part::Body);
    let leaves =
        statements.last()?.is_any(&[Role::Return, Role::Break, Role::Continue, Role::Throw]);
    if attempt.children().count() > 2 || leaves && attempt.following().next().is_some() {
        return None;
    }
    let mut splices = rewrite::unwrap(attempt, std::slice::from_ref(&statements))?;
    let assigned =
        body.own(Role::Assign).filter_map(|it| Variable::of(it.part(Part::Target)?)?.origin());
    let mut blank = assigned.filter(|it| it.is(Role::Declare) && it.part(Part::Value).is_none());
    // `let value` and its one assignment would have been written as one statement.
    if let Some(declaration) = blank.next().filter(|_| cx.tables.eager_async) {
        let (statement, name) = (declaration.statement()?, declaration.part(Part::Target)?);
        let target =
            statements[0].effect().part(Part::Target).filter(|it| it.text() == name.text())?;
        let is_set_later =
            attempt.following().any(|it| cx.changes_to(name.text(), it).next().is_some());
        (blank.next().is_none() && !is_set_later && attempt.previous_sibling() == Some(statement))
            .then_some(())?;
        splices.retain(|it| it.start >= target.range().end);
        splices.push(Splice::new(
            statement.range().start..target.range().end,
            format!("const {}", declaration.text()),
        ));
    }
    Some(splices)
}

fn without_handler<'a>(
    cx: Context<'a>,
    attempt: Node<'a>,
    handler: Node<'a>,
) -> Option<Vec<Splice>> {
    let is_last = attempt.parts(Part::Catch).last() == Some(handler);
    let lines = cx.file.text().bytes_of(handler.lines());
    let is_indented = !handler.part(Part::Body)?.text().starts_with('{');
    // A later handler might catch it too, and a general one would stand in for whichever comes before.
    let is_special = !words::has_any(handler.part(Part::Type)?.text(), &["exception"]);
    (is_last && is_indented && is_special).then(|| vec![Splice::new(lines, "")])
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def port_of(text):
«    try:
        return int(text)
    except ValueError:
        return None→    return int(text)»",
    ),
    (
        "ts",
        r"export function read(text: string) {
  «let data
  try {
    data = JSON.parse(text)
  } catch {
    return undefined
  }→const data = JSON.parse(text)»
  return data.items
}",
    ),
    (
        "py",
        r"from other0 import find_user


def greet(name):
«    try:
        user = find_user(name)
    except UnknownUser:
        user = guest()→    user = find_user(name)»
    return user.greeting
---
def find_user(name):
    if name not in USERS:
        raise UnknownUser(name)
    return USERS[name]",
    ),
    (
        "py",
        r"def greet(name):
    try:
        return render(name)
    except ValueError:
        return None",
    ),
    (
        "py",
        r#"def rate(bank, code):
«    try:
        return bank.lookup_rate(code)
    except Offline:
        return None→    return bank.lookup_rate(code)»


def rates(bank, codes):
    for code in codes:
        try:
            found = bank.lookup_rate(code)
            yield found
        except Offline:
            break"#,
    ),
];
