//! Sends a request with the wrong method: `delete_order` calls `client.get`.
//!
//! Fires where the function is named after what the right method does.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-verb",
    family: Family::Contract,
    class: (Category::Interface, Impact::FunctionalSuitability, Severity::High),
    mechanisms: &[Mechanism::WrongName],
    weight: 1.2,
    tier: Tier::Retired,
    on: &[Role::Call],
    propose,
};

/// The method, the one that it is mistaken for, and the words of a function that needs it.
const VERBS: &[(&str, &str, &[&str])] = &[
    ("delete", "get", &["delete", "remove"]),
    ("patch", "post", &["update", "patch"]),
    ("post", "put", &["create"]),
];

fn propose<'a>(_: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let arguments = call.arguments();
    let (verb, path) = match arguments[..] {
        [verb, path, ..] if call.last_name() == "request" => (verb, path),
        [path, ..] => (call.callee_token()?, path),
        [] => return None,
    };
    let written = verb.string_value().unwrap_or(verb.text());
    let function = call.function()?.part(Part::Name)?;
    let (_, wrong, _) = VERBS.iter().find(|(right, _, names)| {
        let is_verb =
            if verb.is(Role::String) { written == right.to_uppercase() } else { written == *right };
        is_verb && words::has_any(function.text(), names)
    })?;
    let has_body = *wrong == "get" && arguments.len() > 1 && !verb.is(Role::String);
    if path.route().is_none() || has_body || words::has_any(call.callee_text(), &["app", "router"])
    {
        return None;
    }
    let (method, right) = (wrong.to_uppercase(), written.to_uppercase());
    let description = format!(
        "{} sends a {method} request to {} where it needs {right}, so the server does not do what the function is named for.",
        code(function),
        code(path)
    );
    let splices = rewrite::replace(
        verb,
        verb.text().replace(written, if verb.is(Role::String) { &method } else { wrong }),
    );
    Some(
        Bug::new(
            splices,
            format!("{} sends {method} instead of {right}", code(function)),
            description,
        )
        .because(function, "the name says what the request is for"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def delete_order(client, id):
    client.«delete→get»(f"/orders/{id}")"#,
    ),
    (
        "py",
        r"def delete_order(orders, id):
    orders.delete(id)",
    ),
];
