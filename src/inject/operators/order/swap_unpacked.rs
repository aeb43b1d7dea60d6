//! Unpacks two parts in the wrong order: `name, value = pair.split("=")` becomes `value, name`.
//!
//! Fires where text is split in two and the names have a customary order, and where a function
//! returns two values of one type under the very names that receive them.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "swap-unpacked",
    family: Family::Contract,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::High),
    mechanisms: &[Mechanism::Swap],
    weight: 2.0,
    tier: Tier::Obvious,
    on: &[Role::Declare],
    propose,
};

const FIRST: &[&str] = &[
    "key",
    "name",
    "host",
    "module",
    "prefix",
    "scheme",
    "user",
    "username",
    "owner",
    "path",
    "namespace",
    "major",
    "width",
];
const SPLITS: &[&str] =
    &["split", "rsplit", "partition", "rpartition", "split_once", "rsplit_once", "splitext"];

fn propose<'a>(cx: Context<'a>, unpack: Node<'a>) -> Option<Bug> {
    let (target, value) = (unpack.part(Part::Target)?, unpack.part(Part::Value)?.core());
    let names: Vec<_> = target
        .find(Role::Binding)
        .filter(|it| !it.text().starts_with('_') && !it.is_constant())
        .collect();
    let [first, second] = names[..] else { return None };
    if target.text().contains(['{', '*', '.', '=']) || target.mentions("mut") {
        return None;
    }
    let description = format!(
        "{} gives {1} first and {2} second, but they are unpacked as {2} and then {1}. Each name holds the other's value.",
        code(value),
        code(first),
        code(second)
    );
    let bug = Bug::new(
        rewrite::swap(first, second),
        format!("{} and {} are swapped in {}", code(first), code(second), owner(unpack)),
        description,
    );
    if SPLITS.contains(&value.as_a(Role::Call)?.last_name()) {
        let is_customary =
            words::has_any(first.text(), FIRST) && !words::same(first.text(), second.text());
        return is_customary.then(|| bug.because(value, "the names give the order of the parts"));
    }
    let callee = cx.callee(value)?;
    let parts =
        cx.tables.unwrapped(callee.item.returns.as_ref()?).trim_start_matches(char::is_alphabetic);
    let (a, b) = parts.get(1..parts.len().checked_sub(1)?)?.split_once(", ")?;
    let function =
        cx.file.root().find(Role::Function).find(|it| it.name() == Some(&callee.item.name))?;
    let is_result = |it: &Node<'a>| {
        it.children().map(Node::text).eq([first.text(), second.text()]) && *it != target
    };
    let result = function.descendants().rfind(is_result).filter(|_| a == b)?;
    Some(bug.because(result, "the function returns them in this order"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def parse(pair):
    «name→value», «value→name» = pair.split("=", 1)
    return {name: value}"#,
    ),
    (
        "py",
        r#"def parse(pair):
    a, b = pair.split("=", 1)
    return {a: b}"#,
    ),
];
