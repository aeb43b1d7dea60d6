//! Leaves a string's placeholders unfilled: `f"/runs/{id}"` becomes `"/runs/{id}"`.
//!
//! Fires on a URL, path or key, never on prose, where the placeholders are plain names
//! that are still used elsewhere.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-interpolation",
    family: Family::Logic,
    class: (Category::Coding, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Placeholder],
    weight: 0.5,
    tier: Tier::Retired,
    on: &[Role::String],
    propose,
};

fn propose<'a>(cx: Context<'a>, string: Node<'a>) -> Option<Bug> {
    let first = string.find(Role::Interpolation).next().filter(|_| string.lines().count() == 1)?;
    let is_plain = |slot: Node<'a>| slot.children().all(Node::is_place);
    let is_joined = string.parent()?.children().all(|other| other.is(Role::String))
        && string.passed_to().is_none()
        && string.parent()?.children().count() > 1;
    let is_tagged = string
        .parent()?
        .children()
        .next()
        .is_some_and(|tag| tag.range().end == string.range().start);
    // Prose is read by people, to whom a stray placeholder is a blemish rather than a fault.
    let is_prose = string.text().contains([' ', '\\']);
    if is_prose || !string.find(Role::Interpolation).all(is_plain) || is_joined || is_tagged {
        return None;
    }
    let plain = match string.text().strip_prefix('`') {
        Some(rest) => {
            let mark = cx
                .file
                .root()
                .find(Role::String)
                .filter_map(|other| other.text().chars().next())
                .find(|mark| ['"', '\''].contains(mark))?;
            format!(
                "{mark}{}{mark}",
                rest.strip_suffix('`').filter(|inner| !inner.contains(['"', '\'']))?
            )
        }
        None => {
            string.text().strip_prefix(['f', '$']).filter(|rest| !rest.starts_with('$'))?.to_owned()
        }
    };
    let title = format!("Placeholder {} is not filled in", code(first));
    let description = format!(
        "{} in {} is a plain string, so it holds the literal text {} rather than that value. It should be {}.",
        quote(&plain),
        owner(string),
        code(first),
        code(string)
    );
    Some(
        Bug::new(rewrite::replace(string, plain), title, description)
            .because(string, "the text has a placeholder"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def read(id):
    check(id)
    return get(«f→»"/runs/{id}")"#,
    ),
    (
        "ts",
        r"function read(id: string) {
  check(id, 'run')
  return get(«`/runs/${id}`→'/runs/${id}'»)
}",
    ),
    (
        "py",
        r#"def read(id):
    logger.info(f"reading {id}")
    return get(id)"#,
    ),
    (
        "py",
        r#"def greet(name):
    check(name)
    return f"Hello {name}""#,
    ),
    (
        "ts",
        r"function show(line: string) {
  out.write(`\r${line}`, 'utf8', line)
}",
    ),
];
