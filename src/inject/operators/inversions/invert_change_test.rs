//! Saves a value only when it has not changed: `if new != old { write(new) }` gets `==`.
//!
//! Fires where two values are compared, and the code for the case that they differ writes, sets or
//! updates one of them.

use super::clause::Clause;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "invert-change-test",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 1.0,
    tier: Tier::Obvious,
    on: &[Role::If],
    propose,
};

const WRITES: &[&str] = &["write", "update", "set", "save", "store", "rename", "insert", "replace"];

fn propose<'a>(cx: Context<'a>, branch: Node<'a>) -> Option<Bug> {
    Clause::all(cx, branch).find_map(|clause| {
        let (left, operator, right) = clause.test.bare().sides()?;
        let is_value = |side: Node<'a>| !side.is_literal() && !side.is_constant();
        let when_different = match operator {
            "!=" | "!==" => branch.body(Part::Then),
            "==" | "===" => clause.bare_exit().map(|_| branch.following().take(3).collect())?,
            _ => return None,
        };
        let takes_one = |value: Node<'a>| {
            [left, right]
                .iter()
                .any(|side| side.core().is_place() && value.mentions(side.core().text()))
        };
        let is_write = |node: &Node<'a>| match node.part(Part::Arguments) {
            Some(given) => words::has_any(node.last_name(), WRITES) && takes_one(given),
            None => {
                [Part::Target, Part::Value].iter().all(|&it| node.part(it).is_some_and(takes_one))
            }
        };
        let mut steps =
            when_different.into_iter().flat_map(|it| it.having(&[Role::Call, Role::Assign]));
        let write = steps.find(is_write).filter(|_| is_value(left) && is_value(right))?;
        let bug = clause.inverted(&format!(
            "When {} and {} differ, {} does not run, so the change is lost.",
            code(left),
            code(right),
            code(write)
        ))?;
        Some(bug.because(write, "this is only of use when the two differ"))
    })
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"fn save(path: &Path, text: &str, old: &str) -> io::Result<()> {
    if text «!=→==» old {
        fs::write(path, text)?;
    }
    Ok(())
}",
    ),
    (
        "py",
        r"def save(text, old):
    if text != old:
        notify()",
    ),
];
