//! Opens a resource outside `with`, so that nothing closes it.
//!
//! Fires on the sockets, clients and pools that each language's `tables.toml` lists, and on a file
//! that is written and then used again by its path.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "lose-with",
    family: Family::ResourceLeak,
    class: (Category::Memory, Impact::Reliability, Severity::Low),
    mechanisms: &[Mechanism::Leak],
    weight: 1.5,
    tier: Tier::Subtle,
    on: &[Role::With],
    propose,
};

fn propose<'a>(cx: Context<'a>, scope: Node<'a>) -> Option<Bug> {
    let (resource, name) = (scope.part(Part::Subject)?, scope.part(Part::Target)?);
    let body = scope.part(Part::Body).filter(|body| {
        body.lines().count() <= 12 && body.lines().start == scope.lines().start + 1
    })?;
    if scope.is(Role::Async)
        || scope.parts(Part::Subject).count() > 1
        || !cx.tables.scoped_resources.matches(resource.callee_text())
    {
        return None;
    }
    // A file object is closed when its last reference goes, so only an unflushed write can show.
    let later_use = match resource.arguments()[..] {
        [path, mode, ..] if mode.string_value().is_some_and(|mode| mode.contains(['w', 'a'])) => {
            scope
                .following()
                .find(|later| later.mentions(path.text()) && !cx.is_log(later.effect().core()))
        }
        _ => None,
    };
    let consequence = match later_use {
        Some(later) => format!("What was written may still be buffered when {} runs", code(later)),
        None if ["open", "ZipFile"].contains(&resource.last_name()) => return None,
        None => {
            "Its connections or threads are not released after use, nor after an error".to_owned()
        }
    };
    let header = scope.range().start
        ..cx.file.text().bytes_of(LineSpan::line(scope.lines().start)).start
            + cx.file.text().line(scope.lines().start).len();
    let mut splices = vec![Splice::new(header, format!("{} = {}", name.text(), resource.text()))];
    splices.extend(rewrite::dedent(scope, body.lines())?);
    let title = format!("{} is never closed in {}", code(name), owner(scope));
    let description = format!(
        "{} is opened without `with`, and nothing closes {}. {consequence}.",
        code(resource),
        code(name),
    );
    Some(Bug::new(splices, title, description).because(resource, "this must be closed"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def save(path, text):
«    with open(path, "w") as out:
        out.write(text)→    out = open(path, "w")
    out.write(text)»
    upload(path)"#,
    ),
    (
        "py",
        r"def save(text):
    with transaction() as tx:
        tx.write(text)",
    ),
    (
        "py",
        r"def load(path):
    with open(path) as source:
        text = source.read()
    return text",
    ),
];
