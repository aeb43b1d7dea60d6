//! Converts text to the wrong case before comparing it: `kind.lower() == "json"` gets `upper()`.
//!
//! Fires where the other side is written in the case that the original gives, so that nothing can
//! match.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-case",
    family: Family::Logic,
    class: (Category::Coding, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Normalisation],
    weight: 1.2,
    tier: Tier::Retired,
    on: &[Role::Call],
    propose,
};

const QUERIES: &[&str] = &["starts", "ends", "startswith", "endswith", "contains", "includes"];

fn propose<'a>(_: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let method =
        call.callee_token().filter(|_| call.receiver().is_some() && call.arguments().is_empty())?;
    let wrong = match method.text() {
        "lower" => "upper",
        "toLowerCase" => "toUpperCase",
        "to_lowercase" => "to_uppercase",
        "to_ascii_lowercase" => "to_ascii_uppercase",
        _ => return None,
    };
    let text = call
        .method_called()
        .filter(|it| ["as_str", "strip", "trim"].contains(&it.last_name()))
        .unwrap_or(call);
    let wanted = match text.parent()?.sides() {
        Some((left, "==" | "===" | "!=" | "!==" | "in" | "not in", right)) if left == text => right,
        Some((left, "in" | "not in", _)) => left,
        _ => text
            .method_called()
            .filter(|it| words::has_any(it.last_name(), QUERIES))?
            .only_argument()?,
    };
    let is_lower =
        |it: Node<'a>| it.string_value().is_some_and(|it| it.contains(char::is_lowercase));
    (is_lower(wanted) || wanted.children().next().is_some() && wanted.children().all(is_lower))
        .then_some(())?;
    let splices = rewrite::replace(method, wrong);
    let description = format!(
        "{} is in upper case, but is compared with {}, which is in lower case. They never match, whatever the input. It should be {}.",
        quote(&rewrite::preview(call, &splices)),
        code(wanted),
        code(call)
    );
    Some(
        Bug::new(
            splices,
            format!("Upper-case text is compared with lower case in {}", owner(call)),
            description,
        )
        .because(wanted, "this is in lower case"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def wants_json(kind):
    return kind.«lower→upper»() == "json" or is_piped()"#,
    ),
    (
        "py",
        r"def same(a, b):
    return a.lower() == b",
    ),
    (
        "rs",
        r#"fn is_json(kind: &str) -> bool {
    match kind.to_lowercase().as_str() {
        "json" => true,
        _ => false,
    }
}"#,
    ),
];
