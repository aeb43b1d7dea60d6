//! Takes a branch for everything but the case that it is written for:
//! `if kind == "zip" { unzip() }` gets `!=`.
//!
//! Fires where the condition looks for a string or constant, and the code for that case speaks of
//! it while the other branch does not, or the function is named after it.

use super::clause::Clause;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "invert-case",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 0.5,
    tier: Tier::Obvious,
    on: &[Role::If, Role::Ternary],
    propose,
};

/// Strings that give away code for Windows.
const WINDOWS: &[&str] = &["exe", "cmd", "bat", "powershell", "dll"];

fn propose<'a>(cx: Context<'a>, branch: Node<'a>) -> Option<Bug> {
    branch.guard_failure(cx.tables).is_none().then_some(())?;
    Clause::all(cx, branch).find_map(|clause| {
        let (wanted, holds) = looked_for(cx, clause.test)?;
        let mut topics = cx.tables.topics(wanted.string_value().unwrap_or(wanted.last_name()));
        if words::has_any(wanted.text(), &["windows", "win32", "nt"]) {
            topics.extend(WINDOWS.iter().map(|&word| word.to_owned()));
        }
        // The subject's own name says nothing about the case.
        let is_subject = |echo: &Node<'a>| {
            clause.test.find(Role::Name).any(|it| it.text() == echo.text() && !wanted.contains(it))
        };
        let echo_in = |region: Node<'a>| cx.echoes(region, &topics).find(|echo| !is_subject(echo));
        let then = echo_in(branch.part(Part::Then)?);
        let rest = match clause.bare_exit() {
            Some(_) if then.is_none() => branch.following().take(3).find_map(echo_in),
            _ => branch
                .parts(Part::Else)
                .take(1)
                .find_map(|other| echo_in(other.part(Part::Then).unwrap_or(other))),
        };
        let function = branch.function().and_then(|it| it.part(Part::Name));
        let echo = match (then, rest) {
            (Some(echo), None) if holds => echo,
            (None, Some(echo)) if !holds || clause.bare_exit().is_some() => echo,
            (None, None) => function.and_then(echo_in)?,
            _ => return None,
        };
        // A message's kind decides what is done with it, though its wording is a matter of taste.
        let subject = clause.test.text().replace("message", "");
        (!cx.tables.tuning_words.occur_in(&subject)).then_some(())?;
        let bug = clause.misleading()?;
        Some(bug.because(echo, format!("this is the code for {}", code(wanted))))
    })
}

/// The string or constant that a test looks for, and whether finding it makes the test true.
fn looked_for<'a>(cx: Context<'a>, test: Node<'a>) -> Option<(Node<'a>, bool)> {
    let (inner, positive) = test.unnegated();
    let is_word = |node: &Node<'a>| node.string_value().is_some() || node.is_constant();
    let (wanted, holds) = match inner.sides() {
        Some((_, "==" | "===" | "is", right)) => (right.only_argument().unwrap_or(right), true),
        Some((_, "!=" | "!==" | "is not", right)) => {
            (right.only_argument().unwrap_or(right), false)
        }
        Some((left, "in", _)) => (left, true),
        None if inner.callee_text() == "cfg" => {
            return Some((*inner.arguments().last()?, positive));
        }
        None if inner.is(Role::Call) => {
            let asks = !cx.tables.has_truthiness || cx.kind_of(inner) == Some(Kind::Bool);
            (inner.only_argument().filter(|_| asks)?, true)
        }
        _ => return None,
    };
    Some((wanted.core(), holds == positive)).filter(|(wanted, _)| is_word(wanted))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r#"fn unpack(kind: &str, file: &Path) {
    if kind «==→!=» "zip" {
        extract_zip(file);
    }
}"#,
    ),
    (
        "rs",
        r#"fn program(name: &str) -> String {
    if «→!»cfg!(windows) { format!("{name}.exe") } else { name.to_owned() }
}"#,
    ),
    (
        "py",
        r"def names(sections):
    for section in sections:
        if section.kind «!=→==» Kind.PARAMETERS:
            continue
        yield from parameter_names(section)",
    ),
    (
        "py",
        r#"def unpack(kind, file):
    if kind == "zip":
        extract(file)"#,
    ),
];
