//! Sends a field under a name that its receiver does not know: `"run_id": run_id` becomes `"runId"`.
//!
//! Fires on a key that is named after its value, in a dictionary that becomes a request's body or
//! parameters, or a call's keyword arguments.

use super::misspelt::misspelt;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "rename-field",
    family: Family::Contract,
    class: (Category::Interface, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 1.2,
    tier: Tier::Retired,
    on: &[Role::String],
    propose,
};

fn propose<'a>(cx: Context<'a>, key: Node<'a>) -> Option<Bug> {
    let name = key
        .string_value()
        .filter(|it| it.trim_matches('_').contains('_') && !cx.tables.tuning_words.occur_in(it))?;
    let (value, table) = match key.held_as(Role::Pair, Part::Key) {
        Some(pair) => (pair.part(Part::Value)?, pair.parent()?),
        None => {
            let entry = key.held_as(Role::Index, Part::Index)?;
            (
                entry.held_as(Role::Assign, Part::Target)?.part(Part::Value)?,
                entry.part(Part::Object)?,
            )
        }
    };
    let holder = table
        .held_as(Role::Declare, Part::Value)
        .and_then(|it| it.part(Part::Target))
        .unwrap_or(table);
    let is_sent = |it: &Node<'a>| {
        it.parent().is_some_and(|it| it.is(Role::Spread) && it.passed_to().is_some())
            || it
                .held_as(Role::Keyword, Part::Value)
                .and_then(|it| it.part(Part::Key))
                .is_some_and(|it| ["json", "params"].contains(&it.text()))
    };
    let sent = match Variable::of(holder) {
        // A declared type may list its keys.
        Some(variable) if cx.kind_of(holder) != Some(Kind::Other) => {
            variable.reads().find(|it| key.precedes(*it) && is_sent(it))?
        }
        _ => Some(holder).filter(is_sent)?,
    };
    value.tokens().any(|token| token.text() == name).then_some(())?;
    let mut words = name.split('_');
    let first = words.next()?.to_owned();
    let wrong = words.fold(first, |all, word| {
        all + &word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or_default()
    });
    let consequence =
        format!("passes {} under a key that the receiver rejects or ignores", code(value));
    let bug = misspelt(key, name, &wrong, &consequence);
    Some(
        bug.because(value, format!("the field is named `{name}`"))
            .because(sent.parent()?.parent()?, "the dictionary is passed on here"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def start(client, run_id):
    return client.post("/runs", json={"«run_id→runId»": run_id})"#,
    ),
    (
        "py",
        r#"def summary(run_id):
    return {"run_id": run_id}"#,
    ),
];
