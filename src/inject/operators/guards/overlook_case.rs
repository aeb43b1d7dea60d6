//! Overlooks a case that the author knew of: a test, one of several values, or a small branch is missing.
//!
//! Fires where the missing code has a string or a name of several words that the function has nowhere else,
//! and a comment on that code or the function, or a line that the PR adds to a test, has it too. That is
//! the evidence.

use crate::inject::operators::omission::{self, Omission};
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "overlook-case",
    family: Family::EdgeCase,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[],
    weight: 1.5,
    tier: Tier::Subtle,
    on: &[Role::If, Role::Binary, Role::List, Role::Arm],
    propose,
};

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    let function = node.function()?;
    Omission::all_at(cx, node).into_iter().find_map(|omission| {
        let word = omission::specific_word(cx, omission.part)
            .filter(|_| omission.part != omission.context)?;
        let code_lines =
            |line: &u32| !cx.file.text().line(*line).trim_start().starts_with(['#', '/', '*']);
        let body = function.body(Part::Body).into_iter().filter(|it| !it.effect().is_docstring());
        let lines = body.flat_map(|it| it.lines().start..=it.lines().end).filter(code_lines);
        (lines.filter(|&line| cx.file.text().line(line).contains(word)).count() == 1)
            .then_some(())?;
        let remedy = format!("Add {}.", omission.missing);
        let (path, line, source) = match explained(cx, node, &omission, word) {
            Some(line) => (cx.file.path(), LineSpan::line(line), "A comment there"),
            // A common word may be in a test for any reason.
            None if words::split(word).len() < 2 => return None,
            None => cx.pr?.test_using(word).map(|(path, line)| (path, line, "A new test"))?,
        };
        let bug = omission.into_bug(
            cx,
            &format!("{source} shows that the case is meant to be handled. {remedy}"),
        );
        Some(bug.because_at(path, line, format!("this names `{word}`")))
    })
}

/// A line of prose that has the word, and that stays.
fn explained<'a>(
    cx: Context<'a>,
    node: Node<'a>,
    omission: &Omission<'a>,
    word: &str,
) -> Option<u32> {
    let text = cx.file.text();
    let prose = [node.statement()?.comment_above(), node.function()?.documentation()];
    let is_kept = |line: &u32| {
        let start = text.bytes_of(LineSpan::line(*line)).start;
        omission.splices.iter().all(|splice| !splice.range().contains(&start))
    };
    let mut lines = prose.into_iter().flatten().flat_map(|it| it.start..=it.end).filter(is_kept);
    lines.find(|&line| words::echoes(text.line(line), word))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def visible(pages):
    for page in pages:
        # Leave out a draft, and a page that is under legal hold.
        if page.is_draft« or page.status == 'legal-hold'→»:
            continue
        yield page",
    ),
    (
        "py",
        r"def visible(pages):
    for page in pages:
        if page.is_draft or page.status == 'legal-hold':
            continue
        yield page",
    ),
];
