//! Gives a named boolean the value that its surroundings deny: `pause()` sets `paused` to false.
//!
//! Fires where the function is named after the state that it sets, and where a result that carries an
//! error reports success.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "flip-named-boolean",
    family: Family::Logic,
    class: (Category::Requirements, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 1.5,
    tier: Tier::Obvious,
    on: &[Role::Pair, Role::Keyword],
    propose,
};

fn propose<'a>(cx: Context<'a>, setting: Node<'a>) -> Option<Bug> {
    let value =
        setting.part(Part::Value).filter(|value| value.is_any(&[Role::True, Role::False]))?;
    let key = setting.part(Part::Key)?;
    let name = key.string_value().unwrap_or(key.last_name());
    let state = words::split(name).join("_").trim_start_matches("is_").to_owned();
    let (witness, reason) = if value.is(Role::True) {
        let function = setting.function()?.part(Part::Name)?;
        let verb =
            words::split(function.text()).into_iter().next().filter(|verb| verb.len() > 3)?;
        (state.ends_with("ed")
            && state.trim_end_matches("ed").trim_end_matches('l')
                == verb.trim_end_matches(['e', 'l']))
        .then_some(())?;
        (
            function,
            format!(
                "{} is meant to {verb}, yet it leaves `{name}` false, so the call does not have its effect",
                code(function)
            ),
        )
    } else {
        let is_error = |other: &Node<'a>| {
            other
                .part(Part::Key)
                .is_some_and(|key| words::has_any(key.text(), &["error", "errors"]))
                && other.part(Part::Value).is_some_and(|value| !value.is(Role::Null))
        };
        let error = setting.parent()?.children().find(is_error).filter(|_| {
            ["success", "ok", "valid"].contains(&state.as_str()) && !cx.tables.narrows_by_literal
        })?;
        (
            error,
            format!(
                "This result carries {}, yet it reports `{name}` as true, so callers take the failure for a success",
                code(error)
            ),
        )
    };
    let wrong = flipped(value);
    let title = format!("`{name}` is set to `{wrong}` in {}", owner(setting));
    let description = format!("{reason}. It should be {}.", code(value));
    Some(
        Bug::new(rewrite::replace(value, wrong), title, description)
            .because(witness, format!("this shows what `{name}` must be")),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def pause_schedule(client, id):
    client.update(id, paused=«True→False»)",
    ),
    (
        "py",
        r#"def check(text):
    return {"valid": «False→True», "error": explain(text)}"#,
    ),
    (
        "py",
        r"def fetch(client):
    client.get(cached=True)",
    ),
];
