//! Forces a default on the caller: `options.setdefault("k", v)` becomes `options["k"] = v`.
//!
//! Fires where the collection is a parameter and a neighbouring line sets its default politely, which
//! is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "overwrite-default",
    family: Family::Contract,
    class: (Category::Requirements, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Precedence],
    weight: 1.5,
    tier: Tier::Retired,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let [key, value] = call.arguments()[..] else { return None };
    let options = call
        .receiver()
        .filter(|_| call.last_name() == "setdefault" && call.lines().count() == 1)?;
    Variable::of(options)?.parameter().filter(|_| !cx.tables.tuning_words.occur_in(key.text()))?;
    // All callers of a private function are in sight, and one of them must pass the key.
    let name = call.function_name();
    let passes_key = |it: Node<'a>| {
        it.last_name() == name && it.mentions(key.string_value().unwrap_or_default())
    };
    if words::is_private(name) && !cx.file.root().find(Role::Call).any(passes_key) {
        return None;
    }
    let statement = call.as_statement()?;
    let twin = statement
        .parent()?
        .children()
        .find(|&other| other != statement && other.effect().callee_text() == call.callee_text())?;
    let forced = format!("{}[{}] = {}", options.text(), key.text(), value.text());
    let title = format!("The caller's {} is overwritten in {}", code(key), owner(call));
    let description = format!(
        "{} always sets the entry, where the lines around it only fill in defaults. A {} that the caller passed in {} is silently replaced.",
        quote(&forced),
        code(key),
        code(options)
    );
    Some(
        Bug::new(rewrite::replace(call, forced), title, description)
            .because(twin, "this neighbour leaves the caller's value alone"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def flag(**options):
    options‹.setdefault("is_flag", True)→["is_flag"] = True›
    options«.setdefault("is_eager", True)→["is_eager"] = True»
    return option(**options)"#,
    ),
    (
        "py",
        r#"def flag(**options):
    options.setdefault("is_flag", True)
    return option(**options)"#,
    ),
    (
        "py",
        r#"def _cancel(updates):
    updates.setdefault("name", "Cancelled")
    updates.setdefault("kind", "final")"#,
    ),
];
