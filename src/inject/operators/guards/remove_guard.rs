//! Removes an early exit that the code below needs: `if not items: return` before `items[0]`.
//!
//! Fires where a lookup or division below depends on the guard, where the function's documentation
//! promises the error, or where a neighbouring function keeps the same failing check.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "remove-guard",
    family: Family::EdgeCase,
    class: (Category::Structural, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::AbsentValue, Mechanism::MissingGuard],
    weight: 1.6,
    tier: Tier::Subtle,
    on: &[Role::If],
    propose,
};

fn propose<'a>(cx: Context<'a>, guard: Node<'a>) -> Option<Bug> {
    let exit = guard.guard_exit(cx.tables)?;
    let condition = guard.part(Part::Condition)?;
    guard.following().next().filter(|_| guard.part(Part::Setup).is_none())?;
    let splices = rewrite::delete_with_comment(guard.as_statement()?)?;
    let title = format!("Missing check for {} in {}", code(condition), owner(guard));
    let opening = format!("When {}, {}", when(cx, condition, true), owner(guard));
    let bug = if let Some((access, danger)) = cx.protected_by(condition, false, guard.following()) {
        Bug::new(
            splices,
            title,
            format!(
                "{opening} gets as far as {}, which {danger}. It has to check for {} first.",
                code(access),
                code(condition)
            ),
        )
        .because(access, "this needs the check")
        .felt_at(access)
    } else if let Some(promise) = promised(guard, exit) {
        let description = format!(
            "{opening} accepts the input and carries on, although its documentation promises to fail with {}. Callers that rely on that error are not told.",
            error(exit)
        );
        Bug::new(splices, title, description).rated(Severity::Medium).because_at(
            cx.file.path(),
            promise,
            "the documentation promises this error",
        )
    } else {
        let twin = kept_elsewhere(cx, guard, condition)?;
        let description = format!(
            "{opening} accepts the input and processes it, where {} rejects it with {}. It needs the same check.",
            owner(twin),
            error(twin.guard_failure(cx.tables)?)
        );
        Bug::new(splices, title, description)
            .rated(Severity::Medium)
            .because(twin, "the neighbouring function makes this check")
    };
    // It may be what ends the loop.
    let is_obvious = exit.effect().is(Role::Break);
    (!cx.narrows(condition)).then_some(Bug { is_obvious, ..bug })
}

/// Documentation that names an error which only this guard raises.
fn promised(guard: Node<'_>, exit: Node<'_>) -> Option<LineSpan> {
    let function = guard.function().filter(|function| function.find(Role::Throw).count() == 1)?;
    let error = exit.as_a(Role::Throw)?.part(Part::Value)?.last_name();
    let lines = function.documentation()?;
    let promise = (lines.start..=lines.end)
        .find(|&line| words::mentions(guard.file().text().line(line), error))?;
    // The same error may be promised for a case that another function checks.
    let prose = words::split(
        &guard.file().text().snippet(LineSpan::new(promise, lines.end.min(promise + 1))),
    );
    let (tested, named) = (words::split(guard.part(Part::Condition)?.text()), words::split(error));
    let is_told = |word: &String| word.len() > 2 && prose.contains(word) && !named.contains(word);
    let is_simple = guard.part(Part::Condition)?.atoms().len() <= 2;
    (is_simple && tested.iter().any(is_told)).then(|| LineSpan::line(promise))
}

/// The same check on a parameter, in a function with the same parameter and a related name.
fn kept_elsewhere<'a>(cx: Context<'a>, guard: Node<'a>, condition: Node<'a>) -> Option<Node<'a>> {
    let function = guard.function().filter(|_| guard.guard_failure(cx.tables).is_some())?;
    let subject = condition.find(Role::Name).filter_map(Variable::of).find(|variable| {
        variable.parameter().is_some_and(|parameter| {
            !function.parts(Part::Returns).any(|result| result.contains(parameter))
        }) && !cx.tables.self_names.has(variable.name)
    })?;
    let is_related = |other: Node<'a>| {
        words::split(other.function_name())
            .iter()
            .any(|word| word.len() > 3 && words::echoes(guard.function_name(), word))
    };
    // A function that hands the value to its twin is still covered by the twin's check.
    let is_twin = |other: &Node<'a>| {
        other.part(Part::Condition).map(Node::text) == Some(condition.text())
            && !function.contains(*other)
            && is_related(*other)
            && !function.text().contains(&format!("{}(", other.function_name()))
    };
    let checks_too = |later: Node<'a>| {
        later.effect().guard_failure(cx.tables).is_some() && later.mentions(subject.name)
    };
    (subject.reads().any(|read| guard.precedes(read)) && !guard.following().any(checks_too))
        .then_some(())?;
    cx.file
        .root()
        .find(Role::If)
        .filter(is_twin)
        .find(|other| other.guard_failure(cx.tables).is_some())
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def mean(values: list[float]):
«    if not values:
        return 0
→»    return sum(values) / len(values)",
    ),
    (
        "rs",
        r"fn head(items: &[u8]) -> Option<u8> {
«    if items.is_empty() {
        return None;
    }
→»    Some(items[0])
}",
    ),
    (
        "py",
        r"def send_all(items: list[str]):
    if not items:
        return
    for item in items:
        send(item)",
    ),
    (
        "ts",
        r"function share(done: number, runs: Run[]) {
  if (runs.length === 0) return null
  return done / runs.length
}",
    ),
];
