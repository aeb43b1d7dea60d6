//! Inverts a check that rejects bad input: `if !exists { error }` becomes `if exists { error }`.
//!
//! Fires on an `if` of which one branch fails, with a message or an error that is named for the fault.
//! That failure is the evidence.

use super::clause::{Clause, inverted};
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "invert-guard",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::High),
    mechanisms: &[Mechanism::Inversion],
    weight: 0.25,
    tier: Tier::Obvious,
    on: &[Role::If],
    propose,
};

const FAULTS: &[&str] =
    &["invalid", "missing", "found", "unsupported", "unknown", "already", "denied", "os"];
const CHECKS: &[&str] =
    &["valid", "success", "succeeded", "successful", "ok", "err", "exists", "allowed"];

fn propose<'a>(cx: Context<'a>, guard: Node<'a>) -> Option<Bug> {
    let otherwise = guard.part(Part::Else).filter(|other| !other.is(Role::If));
    let failure = match (failure_in(cx, guard.part(Part::Then)), failure_in(cx, otherwise)) {
        (Some(failure), None) | (None, Some(failure)) => failure,
        _ => return None,
    };
    // If the code below fails too, only the kind of error depends on the test.
    let next = guard.following().next();
    next.is_none_or(|next| !cx.tables.is_failure(next.effect()) && next.callee_text() != "Err")
        .then_some(())?;
    Clause::all(cx, guard).find_map(|Clause { test, .. }| {
        let has_message = failure.find(Role::String).any(|text| text.string_value() != Some(""));
        // Nobody gets the idiom for passing an error on the wrong way round.
        (test.text() != "err != nil").then_some(())?;
        let is_plain = has_message
            || words::has_any(failure.text(), FAULTS)
            || words::has_any(test.unnegated().0.last_name(), CHECKS)
            || test.text().ends_with("== -1")
            || cx.echoes(failure, &cx.tables.topics(test.text())).next().is_some();
        let is_in_then = guard.part(Part::Then)?.contains(failure);
        let consequence = format!(
            "When {}, which is valid, {} can fail with {}, while it carries on in the case that it should reject.",
            when(cx, test, !is_in_then),
            owner(guard),
            error(failure),
        );
        let bug = inverted(cx, test, &consequence).filter(|_| is_plain)?;
        Some(bug.because(failure, "this reports the opposite case"))
    })
}

/// The statement that ends a branch by raising, returning or answering with an error.
fn failure_in<'a>(cx: Context<'a>, branch: Option<Node<'a>>) -> Option<Node<'a>> {
    let body = branch?
        .having(&[Role::Block])
        .next()
        .filter(|_| !branch.is_some_and(|it| it.is_any(&[Role::Throw, Role::Return])));
    let last = body.map_or(branch, |block| block.children().last())?;
    let is_refusal = || last.effect().is(Role::Return) && last.tokens().any(is_error_status);
    let is_error_value = cx.tables.errors_are_values && last.callee_text() == "Err";
    (cx.tables.is_failure(last.effect()) || is_error_value || is_refusal()).then_some(last)
}

fn is_error_status(token: Node<'_>) -> bool {
    token.text().starts_with("HTTP_4") || ["400", "401", "403", "404"].contains(&token.text())
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        "fn open(path: &Path) -> Result<()> {\n    if «!→»path.exists() {\n        bail!(\"no such file\");\n    }\n    read(path)\n}",
    ),
    (
        "py",
        "def take(n: int):\n    if n «<→>=» 0:\n        raise ValueError('n is negative')\n    return n",
    ),
    (
        "py",
        "def name(user: User | None):\n    if user is None:\n        raise ValueError('no user')\n    return user.name",
    ),
    (
        "ts",
        "function name(user?: User) {\n  if (!user) {\n    throw new Error('no user')\n  }\n  return user.name\n}",
    ),
    (
        "swift",
        r"func check() throws {
    let succeeded = run()
    if «!→»succeeded {
        throw Trouble.checkFailed
    }
}",
    ),
    (
        "py",
        r#"def show(output: str | None):
    if output and output.lower() «!=→==» "json":
        raise ValueError("Only JSON is supported")
    render(output)"#,
    ),
    (
        "rs",
        r"fn open(label: &str) -> Result<Window, Error> {
    if «!→»is_label_valid(label) { Err(Error::Label) } else { Ok(Window::new(label)) }
}",
    ),
    (
        "rs",
        r"fn open(wide: bool) -> Result<Window, Error> {
    if wide { Err(Error::Other) } else { Ok(Window::new()) }
}",
    ),
];
