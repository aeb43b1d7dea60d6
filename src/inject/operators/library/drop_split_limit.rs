//! Splits at every separator where only the first counts: `key, value = line.split("=")`.
//!
//! Fires where the parts are unpacked into exactly two names, at a separator that values often hold.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-split-limit",
    family: Family::EdgeCase,
    class: (Category::Data, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::SplitLimit],
    weight: 2.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let [separator, limit] = call.arguments()[..] else { return None };
    let is_once = limit.part(Part::Value).unwrap_or(limit).text() == "1";
    let names = call
        .held_as(Role::Declare, Part::Value)?
        .part(Part::Target)
        .filter(|names| names.find(Role::Binding).count() == 2)?;
    if call.last_name() != "split"
        || !is_once
        || !matches!(separator.string_value(), Some("=" | ":" | " "))
        || !cx.tables.empty_is_false
    {
        return None;
    }
    let text = code(call.receiver()?);
    let title = format!("Unlimited split of {text} in {}", owner(call));
    let description = format!(
        "When {text} holds {} more than once, as a value may, {} fails with too many values to unpack into {}. Split only at the first.",
        code(separator),
        owner(call),
        code(names)
    );
    Some(
        Bug::new(rewrite::delete_item(limit)?, title, description)
            .because(names, "exactly two parts are expected"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def parse(line):
    key, value = line.split("="«, 1→»)
    return {key: value}"#,
    ),
    (
        "py",
        r#"def parse(line):
    return line.split("=", 1)"#,
    ),
];
