//! Counts in the wrong direction: `deadline = now + wait` becomes `now - wait`, and `end - start`
//! becomes `start - end`.
//!
//! Fires where the names on both sides, or the name that receives the result, give the direction.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "flip-sign",
    family: Family::Logic,
    class: (Category::Coding, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Sign],
    weight: 1.5,
    tier: Tier::Obvious,
    on: &[Role::Binary],
    propose,
};

const FUTURE: &[&str] =
    &["deadline", "expires", "expiry", "expiration", "until", "end", "scheduled", "next"];
const PAST: &[&str] = &["cutoff", "since", "ago"];

fn propose<'a>(_: Context<'a>, sum: Node<'a>) -> Option<Bug> {
    let (left, operator, right) = sum.sides().filter(|(left, ..)| left.sides().is_none())?;
    let is_now = words::has_any(left.last_name(), &["now", "monotonic", "utcnow"])
        || left.callee_text() == "time.time";
    let target = sum
        .destination()
        .filter(|target| target.parent().and_then(|holder| holder.part(Part::Value)) == Some(sum));
    let is_named = |names: &[&str]| {
        is_now && target.is_some_and(|target| words::has_any(target.last_name(), names))
    };
    let is_span = words::has_any(left.last_name(), &["end", "stop"])
        && words::has_any(right.last_name(), &["start", "begin"])
        && right.is_place();
    // How long something took is a metric.
    let is_stopwatch =
        words::has_any(sum.statement()?.text(), &["duration", "elapsed", "latency", "took"]);
    let (splices, consequence) = match operator {
        "+" if is_named(FUTURE) => (
            rewrite::set_operator(sum, "-")?,
            format!("{} lies in the past, so it has run out from the start", code(target?)),
        ),
        "-" if is_named(PAST) => (
            rewrite::set_operator(sum, "+")?,
            format!("{} lies in the future instead of the past", code(target?)),
        ),
        "-" if is_span && !is_stopwatch && !sum.statement()?.text().contains("abs") => (
            rewrite::swap(left, right),
            format!(
                "the difference has the wrong sign whenever {} is past {}",
                code(left),
                code(right)
            ),
        ),
        _ => return None,
    };
    let wrong = quote(&rewrite::preview(sum, &splices));
    let description =
        format!("{wrong} counts the wrong way and should be {}: {consequence}.", code(sum));
    Some(
        Bug::new(splices, format!("Wrong direction in {wrong}"), description)
            .because(target.unwrap_or(sum), "the names give the direction"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def lease(duration):
    expires_at = now() «+→-» duration
    return Lease(expires_at)",
    ),
    (
        "rs",
        r"fn width(span: Span) -> usize {
    «span.end - span.start→span.start - span.end»
}",
    ),
    (
        "py",
        r"def move(x, step):
    return x + step",
    ),
];
