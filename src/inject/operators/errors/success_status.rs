//! Answers a failure with the status of a success: `text("Not Found", 404)` gets `200`.
//!
//! Fires where the same call holds a message that names the failure.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "success-status",
    family: Family::ErrorHandling,
    class: (Category::Interface, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Status],
    weight: 1.0,
    tier: Tier::Obvious,
    on: &[Role::Number],
    propose,
};

const FAILURES: &[&str] = &[
    "error",
    "unauthorized",
    "forbidden",
    "invalid",
    "found",
    "bad",
    "malformed",
    "failed",
    "denied",
];

fn propose<'a>(_: Context<'a>, status: Node<'a>) -> Option<Bug> {
    status.text().parse::<u16>().ok().filter(|code| matches!(code, 400..=431 | 500..=504))?;
    let pair = status.parent().filter(|pair| {
        pair.part(Part::Key).is_some_and(|key| words::has_any(key.text(), &["status"]))
    });
    let call = match pair {
        Some(pair) => pair.passed_to().or_else(|| pair.parent()?.passed_to())?,
        None => status.passed_to().filter(|call| call.arguments().len() == 2)?,
    };
    words::has_any(call.last_name(), &["response", "text", "json", "html", "body"]).then_some(())?;
    let names_failure = |node: &Node<'a>| words::has_any(node.text(), FAILURES);
    let message = call
        .arguments()
        .into_iter()
        .flat_map(|argument| argument.resolved().find(Role::String))
        .find(names_failure)?;
    let title = format!("A failure is answered with status 200 in {}", owner(status));
    let description = format!(
        "The response carries {}, but has the status 200 instead of {}. Clients that check the status take the failure for a success.",
        code(message),
        code(status)
    );
    Some(
        Bug::new(rewrite::replace(status, "200"), title, description)
            .because(message, "the message reports a failure"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"function missing(c: Context) {
  const message = 'Not Found'
  return c.text(message, «404→200»)
}",
    ),
    (
        "ts",
        r"function shorten(text: string) {
  return clip('Not Found', 404)
}",
    ),
];
