//! Joins alternatives with "and", or the parts of a conflict with "or".
//!
//! Fires where both sides test one value against different literals, so that "and" can never hold,
//! where the code goes on to handle either side alone, and in a failing guard whose message shows
//! which is meant.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "and-or",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Connective],
    weight: 1.2,
    tier: Tier::Obvious,
    on: &[Role::Binary],
    propose,
};

fn propose<'a>(cx: Context<'a>, joined: Node<'a>) -> Option<Bug> {
    let (left, operator, right) = joined.sides().filter(|_| joined.is_and() || joined.is_or())?;
    let is_chain = |node: Node<'a>| node.is_and() || node.is_or();
    if is_chain(left) || is_chain(right) || joined.parent().is_some_and(is_chain) {
        return None;
    }
    let failure = joined.tested_by().and_then(|guard| guard.guard_failure(cx.tables));
    let (witness, consequence) = if joined.is_or() && are_exclusive(cx, left, right) {
        (
            joined,
            format!(
                "{} and {} cannot both hold, so the test is never true and neither case is recognised",
                code(left),
                code(right)
            ),
        )
    } else if joined.is_and() && is_range(left, right) {
        (joined, "every value is above the lower bound or below the upper one, so the test is always true".to_owned())
    } else if let Some(single) = handled_alone(cx, joined, left, right) {
        let consequence = format!(
            "When only one of the two is given, it is ignored: the code that handles {} on its own is never reached",
            code(single.part(Part::Condition)?)
        );
        (single, consequence)
    } else if joined.is_or() {
        let failure = failure.filter(|failure| failure.find(Role::String).next().is_some())?;
        (
            failure,
            format!(
                "When just one of the two holds, {} carries on instead of failing with {}",
                owner(joined),
                error(failure)
            ),
        )
    } else {
        let failure = failure.filter(|failure| {
            words::has_any(failure.text(), &["both", "together", "mutually", "either", "neither"])
        })?;
        (
            failure,
            format!(
                "When just one of the two holds, which is valid, {} fails with {}",
                owner(joined),
                error(failure)
            ),
        )
    };
    // Demanding both, or rejecting either, leaves a checker knowing no less than before.
    let is_conflict = failure.is_some()
        && joined.is_and()
        && !right.mentions(left.atoms()[0].tokens().next()?.text());
    let is_safe = (witness.is(Role::If) || is_conflict) && !cx.tables.narrows_by_literal
        || !cx.narrows(joined);
    let wrong = crate::analysis::opposite(operator).filter(|_| is_safe)?;
    let splices = rewrite::set_operator(joined, wrong)?;
    let title = format!("`{wrong}` instead of `{operator}` in {}", owner(joined));
    let description = format!(
        "{consequence}. {} has `{wrong}` where it needs `{operator}`.",
        quote(&rewrite::preview(joined, &splices))
    );
    Some(
        Bug::new(splices, title, description)
            .because(witness, format!("this shows that `{operator}` is meant")),
    )
}

/// In `if a or b: …`, or after `if not a and not b: return`, a branch for one of the two alone.
fn handled_alone<'a>(
    cx: Context<'a>,
    joined: Node<'a>,
    left: Node<'a>,
    right: Node<'a>,
) -> Option<Node<'a>> {
    let branch = joined.tested_by()?;
    let given = |test: Node<'a>| match cx.test(test)? {
        Test::IsSet { value, holds } | Test::HasItems { collection: value, holds } => {
            Some((value.text(), holds))
        }
        Test::Contains { .. } => None,
    };
    let (a, b) = (given(left)?, given(right)?);
    let governed: Vec<_> = match (joined.is_or(), a.1, b.1) {
        (true, true, true) => branch.body(Part::Then),
        (false, false, false) => {
            branch.guard_exit(cx.tables).map(|_| branch.following().collect())?
        }
        _ => return None,
    };
    let is_single = |it: &Node<'a>| {
        it.part(Part::Condition).and_then(given).is_some_and(|(name, _)| name == a.0 || name == b.0)
    };
    governed.into_iter().flat_map(|it| it.find(Role::If)).find(is_single)
}

/// `n >= 200 && n < 300`
fn is_range(left: Node<'_>, right: Node<'_>) -> bool {
    matches!((left.sides(), right.sides()), (Some((a, ">" | ">=", _)), Some((b, "<" | "<=", _))) if a.text() == b.text())
}

fn are_exclusive<'a>(cx: Context<'a>, left: Node<'a>, right: Node<'a>) -> bool {
    let parts = |test: Node<'a>| match test.sides() {
        // A checker that narrows by literals would itself report the impossible test.
        Some((subject, "==", value))
            if !cx.tables.narrows_by_literal && !cx.tables.lints_impossible_tests =>
        {
            Some((subject.text(), value.string_value()?))
        }
        None if words::has_any(test.last_name(), &["starts", "ends", "startswith", "endswith"]) => {
            Some((test.callee_text(), test.only_argument()?.string_value()?))
        }
        _ => None,
    };
    matches!((parts(left), parts(right)), (Some((a, x)), Some((b, y))) if a == b && !x.contains(y) && !y.contains(x))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r#"fn is_web(url: &str) -> bool {
    url.starts_with("http:") «||→&&» url.starts_with("https:")
}"#,
    ),
    (
        "py",
        r#"def pick(daily: bool, weekly: bool):
    if daily «and→or» weekly:
        raise ValueError("cannot be both daily and weekly")"#,
    ),
    (
        "py",
        r"def ready(a: bool, b: bool):
    return a or b",
    ),
    ("ts", r"const isOk = (status: number) => status >= 200 «&&→||» status < 300"),
    (
        "py",
        r"def narrow(query, name: str | None, tag: str | None):
    if name «or→and» tag:
        query = query.join(Labels)
        if tag:
            query = query.tagged(tag)
    return query",
    ),
    (
        "py",
        r#"def start(delay: str | None, moment: str | None):
    if delay «and→or» moment:
        raise ValueError("Give a delay or a moment, not both")
    return schedule(delay, moment)"#,
    ),
];
