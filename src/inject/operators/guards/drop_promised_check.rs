//! Accepts what the function is meant to reject: a whole `if …: raise …` is missing.
//!
//! Fires where one of the PR's tests expects the guard's message, or the function's documentation says
//! that this case fails. That test or sentence is the evidence.

use crate::inject::operators::omission;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-promised-check",
    family: Family::EdgeCase,
    class: (Category::Structural, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::MissingGuard],
    weight: 1.0,
    tier: Tier::Subtle,
    on: &[Role::If],
    propose,
};

const PROMISES: &[&str] = &[
    "must", "raise", "raises", "raised", "throw", "throws", "error", "errors", "fails", "cannot",
    "rejects",
];

fn propose<'a>(cx: Context<'a>, guard: Node<'a>) -> Option<Bug> {
    let failure = guard.guard_failure(cx.tables)?;
    let message = failure.find(Role::String).find(|it| it.text().contains(' '))?;
    let omission = omission::guard::at(cx, guard)?;
    let remedy = format!("Add {}.", omission.missing);
    if let Some(line) = documented(cx, guard, message) {
        let bug =
            omission.into_bug(cx, &format!("Its documentation rules that case out. {remedy}"));
        return Some(bug.because_at(cx.file.path(), line, "the documentation rules this case out"));
    }
    let (path, line) = cx.pr?.expects(message)?;
    let bug = omission.into_bug(cx, &format!("A test in `{path}` expects that error. {remedy}"));
    Some(bug.because_at(path, line, "this test expects the error"))
}

/// A sentence of the function's documentation that forbids what the message is about.
fn documented<'a>(cx: Context<'a>, guard: Node<'a>, message: Node<'a>) -> Option<LineSpan> {
    let function = guard.function()?;
    let lines = function.documentation().or_else(|| function.statement()?.comment_above())?;
    let mut topics = cx.tables.topics(message.text());
    topics.retain(|topic| topic.len() > 3 && !words::has_any(topic, PROMISES) && topic != "cannot");
    topics.sort();
    topics.dedup();
    let sentences =
        (lines.start..=lines.end).map(|line| LineSpan::new(line, lines.end.min(line + 1)));
    sentences.into_iter().find(|&sentence| {
        let prose = cx.file.text().snippet(sentence);
        let shared = topics.chunks(1).filter(|topic| cx.tables.speaks_of(&prose, topic)).count();
        words::has_any(cx.file.text().line(sentence.start), PROMISES)
            && shared >= 2
            && 2 * shared >= topics.len()
    })
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r#"/// Fails if the discount is above the order's total.
pub fn apply(order: &mut Order, discount: u32) -> Result<()> {
«    if discount > order.total() {
        return Err(Error::new("the discount exceeds the total"));
    }
→»    order.record(discount);
    Ok(())
}"#,
    ),
    (
        "rs",
        r#"pub fn reserve(shelf: &mut Shelf, units: u32) -> Result<(), String> {
«    if units > shelf.limit() {
        return Err("too many units reserved".into());
    }
→»    shelf.hold(units);
    Ok(())
}

#[test]
fn refuses() {
    let error = reserve(&mut shelf(), 99).unwrap_err();
    assert_eq!(error, "too many units reserved");
}
--- before"#,
    ),
    (
        "py",
        r#"def apply(order, discount):
    """Apply a discount."""
    if discount > order.total():
        raise ValueError("the discount exceeds the total")
    order.record(discount)"#,
    ),
];
