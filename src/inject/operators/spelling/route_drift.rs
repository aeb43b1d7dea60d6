//! Calls a route that does not exist: `client.get(f"/orders/{id}")` becomes `f"/order/{id}"`.
//!
//! Fires on the first segment of a request's path, where another request in the file starts with
//! the same segment. That request is the evidence.

use super::misspelt::misspelt;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "route-drift",
    family: Family::Contract,
    class: (Category::Interface, Impact::FunctionalSuitability, Severity::High),
    mechanisms: &[Mechanism::WrongName],
    weight: 1.5,
    tier: Tier::Retired,
    on: &[Role::String],
    propose,
};

const REQUESTS: &[&str] = &["get", "post", "put", "patch", "delete", "request", "fetch"];

fn propose<'a>(cx: Context<'a>, path: Node<'a>) -> Option<Bug> {
    let segment = requested(cx, path)?;
    let call = path.passed_to()?;
    // A client's own method may list the routes that it takes in its parameter's type.
    let is_own = call.receiver().is_none_or(|it| cx.tables.self_names.has(it.text()));
    if is_own && path.string_value().is_some() && call.last_name() != "fetch" {
        return None;
    }
    let wrong = words::other_number(segment)?;
    let others: Vec<_> = cx.file.root().find(Role::String).filter(|&it| it != path).collect();
    let starting = |wanted: &str| others.iter().find(|&&it| requested(cx, it) == Some(wanted));
    let twin = *starting(segment).filter(|_| starting(&wrong).is_none())?;
    let consequence =
        "sends its request to a route that does not exist, so it never reaches its handler";
    Some(
        misspelt(path, &format!("/{segment}"), &format!("/{wrong}"), consequence)
            .because(twin, format!("the route is `/{segment}` here")),
    )
}

/// The first segment of a path that is sent in a request, rather than served.
fn requested<'a>(cx: Context<'a>, path: Node<'a>) -> Option<&'a str> {
    let call = path.passed_to().filter(|call| REQUESTS.contains(&call.last_name()))?;
    let is_served = words::has_any(call.callee_text(), &["app", "router", "server"])
        || call.arguments().iter().any(|it| it.is(Role::Function));
    let segment = path.route()?.split(['/', '"', '\'', '`', '?']).next()?;
    let is_word =
        segment.len() > 2 && segment.chars().all(|c| c.is_ascii_lowercase() || "_-".contains(c));
    (is_word && !is_served && !cx.is_quiet(path)).then_some(segment)
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def read(client, id):
    return client.get(f"/«orders→order»/{id}")


def count(client):
    return client.post("/‹orders→order›/count")"#,
    ),
    (
        "py",
        r#"def read(client, id):
    return client.get(f"/orders/{id}")"#,
    ),
];
