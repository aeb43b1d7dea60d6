//! Leaves out or reverses an option that a library call needs: `mkdir(exist_ok=True)` becomes
//! `mkdir()`.
//!
//! The calls and options are in each language's `tables.toml`. Each has a cue, in the call or its
//! function, that shows why the option is there.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-option",
    family: Family::EdgeCase,
    class: (Category::Interface, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::NotPassed],
    weight: 1.2,
    tier: Tier::Retired,
    on: &[Role::Keyword],
    propose,
};

fn propose<'a>(cx: Context<'a>, option: Node<'a>) -> Option<Bug> {
    let list = option.parent()?;
    let call = option.passed_to()?;
    let needed = cx.tables.options.iter().find(|needed| {
        needed.option == option.text()
            && needed.call.matches(call.callee_text())
            && needed.cue.matches(call.unit().text())
    })?;
    let is_alone = list.children().count() == 1 && list.lines().count() == 1;
    let splices = match &needed.instead {
        Some(wrong) => rewrite::replace(option, wrong),
        None if is_alone => rewrite::replace(option, ""),
        None => rewrite::delete_item(option)?,
    };
    let given = needed
        .instead
        .as_ref()
        .map_or("without".to_owned(), |wrong| format!("with `{wrong}` instead of"));
    let description = format!(
        "{} calls `{}` {given} {}, so {}.",
        owner(call),
        call.last_name(),
        code(option),
        needed.effect
    );
    let bug = Bug::new(
        splices,
        format!("`{}` needs {} in {}", call.last_name(), code(option), owner(call)),
        description,
    );
    Some(bug.because(call.unit(), "the function needs the option"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def save(path, text):
    path.parent.mkdir(parents=True«, exist_ok=True→»)
    path.write_text(text)",
    ),
    (
        "py",
        r"def make(path):
    path.mkdir(parents=True, exist_ok=True)",
    ),
];
