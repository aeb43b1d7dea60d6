//! Lets a validation match too much: a pattern loses its `$`, or `fullmatch` becomes `match`.
//!
//! Fires where the pattern or its function is named for validating, or where a mismatch leads straight
//! to an error.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "loosen-match",
    family: Family::Security,
    class: (Category::Security, Impact::Security, Severity::High),
    mechanisms: &[Mechanism::LooseMatch],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Regex, Role::String, Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    let (splices, pattern, change) = if node.is(Role::Call) {
        let token = node.callee_token().filter(|token| token.text() == "fullmatch")?;
        let written = node
            .receiver()
            .filter(|module| module.text() != "re")
            .or(node.arguments().first().copied())?
            .resolved();
        let text = written
            .find(Role::String)
            .next()?
            .string_value()
            .filter(|text| !text.ends_with('$') && !text.ends_with("\\Z"))?;
        is_bounded(text).then(|| {
            (rewrite::replace(token, "match"), node, "uses `match` instead of `fullmatch`")
        })?
    } else {
        let is_pattern = node.is(Role::Regex)
            || node
                .passed_to()
                .is_some_and(|call| cx.tables.regex_makers.matches(call.callee_text()));
        let text = node
            .string_value()
            .or(node.text().strip_prefix('/').and_then(|rest| Some(rest.rsplit_once('/')?.0)))
            .filter(|_| is_pattern)?;
        text.strip_prefix('^')?
            .strip_suffix('$')
            .filter(|inner| is_bounded(inner) && !inner.ends_with('\\'))?;
        let end = node.range().start + node.text().rfind('$')?;
        (vec![Splice::new(end..end + 1, "")], node, "has no closing `$`")
    };
    let named = node
        .destination()
        .into_iter()
        .chain(node.function().and_then(|function| function.part(Part::Name)));
    let mut named =
        named.filter(|name| words::has_any(name.text(), &["valid", "validate", "safe", "allowed"]));
    let witness = named.next().or_else(|| {
        node.within(Role::If)
            .filter(|guard| {
                guard
                    .part(Part::Condition)
                    .is_some_and(|test| test.contains(node) && !test.unnegated().1)
            })?
            .guard_failure(cx.tables)
    })?;
    let title = format!("Validation in {} only checks how the text starts", owner(node));
    let description = format!(
        "When a value starts validly and has anything at all after that, it passes for valid, and is used where it should have been refused: {} {change}.",
        quote(&rewrite::preview(pattern, &splices))
    );
    Some(
        Bug::new(splices, title, description)
            .because(witness, "the pattern validates the whole value"),
    )
}

/// Whether the pattern limits what may come last, and has no alternatives that anchor separately.
fn is_bounded(pattern: &str) -> bool {
    !pattern.contains('|') && !pattern.contains(".*") && !pattern.contains(".+")
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    ("ts", r"const validName = /^[a-z0-9-]+«$→»/"),
    (
        "py",
        r#"def check(name):
    if not re.«fullmatch→match»(r"[a-z]+", name):
        raise ValueError("bad name")"#,
    ),
    ("ts", r"const heading = /^#+ \w+$/"),
];
