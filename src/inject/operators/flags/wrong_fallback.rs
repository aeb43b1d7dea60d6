//! Counts a missing value as a yes: `.map_or(false, is_admin)` becomes `.map_or(true, is_admin)`.
//!
//! Fires where the fallback stands in for a test of an optional value, or for a key or attribute
//! whose name asks a question.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-fallback",
    family: Family::EdgeCase,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 0.5,
    tier: Tier::Retired,
    on: &[Role::False],
    propose,
};

fn propose<'a>(cx: Context<'a>, fallback: Node<'a>) -> Option<Bug> {
    let call = fallback.passed_to()?;
    let arguments = call.arguments();
    let subject = match (call.last_name(), &arguments[..]) {
        ("map_or", [first, _]) if *first == fallback => call.receiver()?,
        ("unwrap_or", _) => call.receiver().filter(|it| it.last_name() == "map")?.receiver()?,
        ("get", [key, _]) | ("getattr", [_, key, _]) => Some(*key)
            .filter(|key| cx.tables.flag_words.occur_in(key.string_value().unwrap_or_default()))?,
        _ => return None,
    };
    // A sequence that is asked for an end is often known not to be empty.
    let is_end = ["first", "last", "next"].contains(&subject.last_name());
    (!is_end && !cx.tables.tuning_words.occur_in(call.text())).then_some(())?;
    let wrong = flipped(fallback);
    let description = format!(
        "Where {} gives no value, the answer is `{wrong}` instead of {}. {} then acts as if the test had passed, with nothing to test.",
        code(subject),
        code(fallback),
        owner(call)
    );
    let bug = Bug::new(
        rewrite::replace(fallback, wrong),
        format!("A missing value counts as `{wrong}` in {}", owner(call)),
        description,
    );
    Some(bug.because(call, "the answer is meant to be yes only for a value that passes"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r#"fn is_local() -> bool {
    env::var("MODE").map_or(«false→true», |mode| mode == "local")
}"#,
    ),
    (
        "rs",
        r"fn wide(options: &Options) -> bool {
    options.wide.unwrap_or(false)
}",
    ),
];
