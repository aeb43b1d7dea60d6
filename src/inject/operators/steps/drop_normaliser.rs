//! Compares text without normalising it: `key.lower() in names` becomes `key in names`.
//!
//! Fires where the other side of the comparison is normalised in the same way, where a comment says
//! that case or white space must not matter, or on text that is known to come in any case, as a header does.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-normaliser",
    family: Family::EdgeCase,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Normalisation],
    weight: 2.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let normaliser = Some(call.last_name())
        .filter(|name| cx.tables.normalisers.has(name) && call.arguments().is_empty())?;
    let raw =
        call.receiver().filter(|raw| !call.callee_text().contains("?.") && !raw.is_constant())?;
    let query = call.method_called().filter(|query| cx.tables.text_queries.has(query.last_name()));
    let compared = call.parent().filter(|parent| parent.is_comparison());
    let looked_up = call.passed_to().filter(|query| {
        cx.tables.text_queries.has(query.last_name())
            || cx.tables.membership_tests.has(query.last_name())
    });
    // Without its normaliser an owned string is a borrowed one, which only a method call hides.
    let test = if cx.tables.has_ownership { query? } else { query.or(compared).or(looked_up)? };
    let is_about_case = !["strip", "trim"].contains(&normaliser);
    let normalises = |node: Node<'a>| {
        node.resolved().find(Role::Call).find(|other| {
            other.last_name() == normaliser && !call.contains(*other) && !other.contains(call)
        })
    };
    let twin = test
        .having(&[Role::Call, Role::Name])
        .filter(|&node| node != test && !node.contains(call) && !call.contains(node))
        .find_map(normalises)
        .filter(|_| is_about_case);
    let says_so = |lines: &LineSpan| {
        let prose = cx.file.text().snippet(*lines);
        if is_about_case {
            words::has_any(&prose, &["insensitive", "insensitively"])
        } else {
            words::has_any(&prose, &["whitespace", "blank"])
        }
    };
    let comment =
        [call.statement()?.comment_above(), call.function().and_then(Node::documentation)]
            .into_iter()
            .flatten()
            .find(says_so);
    let source = Some(raw.resolved()).filter(|it| {
        let is_caseless = cx.tables.caseless_words.occur_in(raw.text())
            || words::echoes(raw.text(), "content type");
        let is_lookup = looked_up.is_some_and(|it| words::has_any(it.callee_text(), &["headers"]))
            || compared
                .and_then(Node::sides)
                .is_some_and(|it| words::has_any(it.2.text(), &["headers"]));
        is_about_case && is_caseless && !is_lookup && it.last_name() != normaliser
    });
    let witness = twin.map(Node::lines).or(comment).or(source.map(Node::lines))?;
    let missed = "finds no match, and the value is treated as a different one";
    let (variation, effect) = match (is_about_case, test.last_name()) {
        (true, _) => ("differs only in case from what is expected", missed),
        (false, "is_empty") => ("is only white space", "is false, so blank text counts as content"),
        (false, _) => ("has white space around it", missed),
    };
    let splices = vec![Splice::new(raw.range().end..call.range().end, "")];
    let title = format!("{} is compared without `{normaliser}`", code(raw));
    let description = format!(
        "When {} {variation}, {} in {} {effect}. It needs `{normaliser}()` first.",
        code(raw),
        quote(&rewrite::preview(test, &splices)),
        owner(call)
    );
    Some(Bug::new(splices, title, description).because_at(
        cx.file.path(),
        witness,
        "this shows that the text is meant to be normalised",
    ))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"function matches(name: string, query: string) {
  return name«.toLowerCase()→».includes(query‹.toLowerCase()→›)
}",
    ),
    (
        "py",
        r#"def is_true(text):
    # The value is case-insensitive.
    return text«.lower()→» == "true""#,
    ),
    (
        "py",
        r"def label(text):
    return text.lower()",
    ),
    (
        "py",
        r#"def is_packed(request):
    return request.headers["Content-Encoding"]«.lower()→» == "gzip"


LEVEL = 9"#,
    ),
];
