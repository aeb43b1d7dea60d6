//! Forgets to convert between seconds and milliseconds: `seconds * 1000` becomes `seconds`.
//!
//! Fires where a name on either side, or a clock that counts milliseconds, gives the units.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-unit",
    family: Family::Contract,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::High),
    mechanisms: &[Mechanism::Unit],
    weight: 2.0,
    tier: Tier::Obvious,
    on: &[Role::Binary],
    propose,
};

fn propose<'a>(_: Context<'a>, conversion: Node<'a>) -> Option<Bug> {
    let (value, operator, factor) = conversion.sides().filter(|(value, _, factor)| {
        ["1000", "1_000", "1e3"].contains(&factor.text())
            && value.sides().is_none()
            && !value.is_literal()
    })?;
    let target = conversion.destination();
    let in_seconds = |node: Node<'a>| words::has_any(node.text(), &["seconds", "secs", "sec"]);
    let in_millis = |node: Node<'a>| {
        words::has_any(node.text(), &["ms", "millis", "milliseconds"])
            || node.text().ends_with("Date.now()")
            || node.last_name() == "getTime"
    };
    let (from, to, size) = match operator {
        "*" if target.is_some_and(in_millis) && !in_millis(value) => {
            ("seconds", "milliseconds", "small")
        }
        "/" if in_millis(value) && (target.is_some_and(in_seconds) || value.is(Role::Call)) => {
            ("milliseconds", "seconds", "large")
        }
        _ => return None,
    };
    let title = format!("{} is not converted to {to}", code(value));
    let description = format!(
        "{} is in {from}, but {} uses it as {to} without {}. The result is a thousand times too {size}.",
        code(value),
        owner(conversion),
        quote(&format!("{operator} {}", factor.text()))
    );
    Some(
        Bug::new(rewrite::replace(conversion, value.bare().text()), title, description)
            .because(target.unwrap_or(value), "the names give the units"),
    )
    .filter(|_| !value.is(Role::Paren))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"function isExpired(token: Token) {
  const nowSeconds = Math.floor(Date.now()« / 1000→»)
  return token.exp < nowSeconds
}",
    ),
    (
        "py",
        r"def grams(kilos):
    return kilos * 1000",
    ),
];
