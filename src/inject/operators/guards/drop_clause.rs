//! Drops half of a condition: `key in table and table[key]` becomes `table[key]`.
//!
//! Fires where the left side protects a lookup on the right, and where the comment above a condition,
//! or the error below it, names the dropped test.

use crate::inject::operators::omission::{guard::may_only_save_work, is_tried};
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-clause",
    family: Family::EdgeCase,
    class: (Category::Structural, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::AbsentValue, Mechanism::Connective, Mechanism::MissingGuard],
    weight: 1.6,
    tier: Tier::Subtle,
    on: &[Role::Binary],
    propose,
};

fn propose<'a>(cx: Context<'a>, joined: Node<'a>) -> Option<Bug> {
    let (left, _, right) = joined.sides().filter(|_| joined.is_and() || joined.is_or())?;
    // Without semicolons, a statement that opens with a parenthesis continues the one above.
    (joined.as_statement().is_none() || !right.text().starts_with('(')).then_some(())?;
    let title = format!("Missing condition in {}", owner(joined));
    if let Some((access, danger)) =
        cx.protected_by(left, joined.is_and(), [right]).filter(|_| !cx.narrows(left))
    {
        let description = format!(
            "When {}, {} in {} {danger}. The test {} has to come first.",
            when(cx, left, joined.is_or()),
            code(access),
            owner(joined),
            code(left)
        );
        let splices = vec![Splice::new(left.range().start..right.range().start, "")];
        return Some(
            Bug::new(splices, title, description).because(access, "this needs the dropped test"),
        );
    }
    let branch = joined.tested_by().filter(|_| right.atoms().len() == 1)?;
    let (explanation, word) = naming(cx, branch, left, right)?;
    // What "and" adds is an exception only if it rules something out. Without it, a check would
    // refuse the common case.
    let (case, is_sound) = match joined.is_or() {
        true => (when(cx, right, true), !cx.narrows(joined)),
        false => (
            format!("{} but {}", when(cx, left, true), when(cx, right, false)),
            !right.unnegated().1
                && branch.guard_failure(cx.tables).is_none()
                && !may_only_save_work(cx, right)
                && !cx.narrows(right),
        ),
    };
    is_sound.then_some(())?;
    let description = format!(
        "When {case}, {} {}. The text beside the condition names \"{word}\" as a case, but the test {} is missing.",
        owner(joined),
        outcome(cx, joined, joined.is_and())?,
        code(right)
    );
    let splices = rewrite::delete_clause(joined, right, cx.tables)?;
    let bug = Bug { is_obvious: is_tried(cx, right), ..Bug::new(splices, title, description) };
    Some(bug.because_at(
        cx.file.path(),
        explanation,
        format!("this names \"{word}\" as one of the cases"),
    ))
}

/// A comment or message that names both alternatives, and the word that only the second has.
fn naming<'a>(
    cx: Context<'a>,
    branch: Node<'a>,
    kept: Node<'a>,
    dropped: Node<'a>,
) -> Option<(LineSpan, String)> {
    let lines = branch.comment_above().or(branch.guard_failure(cx.tables).map(Node::lines))?;
    let prose = words::split(&cx.file.text().snippet(lines));
    let named_only_in = |own: Node<'a>, other: Node<'a>| {
        let others = words::split(other.text());
        words::split(own.text()).into_iter().find(|word| {
            word.len() > 3
                && prose.contains(word)
                && !others.contains(word)
                && !cx.tables.vague_words.has(word)
        })
    };
    named_only_in(kept, dropped).and(named_only_in(dropped, kept)).map(|word| (lines, word))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def is_on(flags, name):
    return «name in flags and →»flags[name]",
    ),
    (
        "rs",
        r"fn skip(entry: &Entry) -> bool {
    // Hidden files and symlinks are left out.
    if entry.is_hidden()« || entry.has_symlinks()→» {
        return true;
    }
    false
}",
    ),
    (
        "py",
        r"def ready(job):
    return job.built and job.tested",
    ),
    (
        "py",
        r#"def tidy(entry):
    # A stale entry goes, unless it is pinned.
    if entry.is_stale()« and not entry.is_pinned()→»:
        entry.delete()"#,
    ),
    (
        "ts",
        r#"function put(style: Style, parts: string[]) {
  parts.length > 1 && (style.color = parts[1].trim())
}"#,
    ),
];
