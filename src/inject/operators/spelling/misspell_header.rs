//! Misspells a standard HTTP header: `"Content-Type"` becomes `"Content-Types"`.
//!
//! Fires where such a name is the key of a literal, or the first argument of a call that reads or
//! sets a header.

use super::misspelt::misspelt;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "misspell-header",
    family: Family::Contract,
    class: (Category::Interface, Impact::Compatibility, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 0.8,
    tier: Tier::Retired,
    on: &[Role::String],
    propose,
};

/// Headers without which a request or response changes its meaning.
const HEADERS: &[&str] = &[
    "content-type",
    "content-encoding",
    "content-disposition",
    "set-cookie",
    "www-authenticate",
    "if-none-match",
    "access-control-allow-origin",
    "access-control-allow-headers",
    "access-control-allow-methods",
    "authorization",
];

fn propose<'a>(_: Context<'a>, string: Node<'a>) -> Option<Bug> {
    let name = string.string_value().filter(|it| HEADERS.contains(&it.to_lowercase().as_str()))?;
    let is_header = |it: Node<'a>| words::has_any(it.text(), &["header", "headers"]);
    let holder = match string.held_as(Role::Pair, Part::Key) {
        Some(pair) => pair.parent()?.destination()?,
        None => string.passed_to().filter(|it| it.arguments()[0] == string)?.part(Part::Callee)?,
    };
    // Clients that encode JSON themselves also name its type.
    let is_implied = string.parent()?.text().contains("application/json");
    if !is_header(holder) || is_implied {
        return None;
    }
    let wrong =
        if name.contains('-') { words::other_number(name)? } else { name.replace('z', "s") };
    let bug =
        misspelt(string, name, &wrong, "uses a header that the other side neither sends nor reads");
    Some(bug.because(holder, "the string is the name of an HTTP header"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"function stream(c: Context) {
  c.header('«Content-Type→Content-Types»', 'text/event-stream')
}",
    ),
    (
        "ts",
        r"function label(names: Names) {
  return names.get('Content-Type')
}",
    ),
];
