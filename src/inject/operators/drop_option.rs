//! Leaves out an option that a library call needs: `mkdir(exist_ok=True)` becomes `mkdir()`.
//!
//! The calls and options are in each language's `tables.toml`. Each has a cue, in the call or its function,
//! that shows why the option is there.

use super::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-option",
    family: Family::EdgeCase,
    class: (Category::Interface, Impact::Reliability, Severity::Medium),
    weight: 1.2,
    on: &[Role::Keyword, Role::Pair],
    propose,
};

fn propose<'a>(cx: Context<'a>, option: Node<'a>) -> Option<Bug> {
    let list = option.parent()?;
    let call = option.passed_to().or(list.passed_to())?;
    let needed = cx.tables.options.iter().find(|needed| {
        needed.option == option.text()
            && needed.call.matches(call.callee_text())
            && needed.cue.matches(call.unit().text())
    })?;
    let is_alone = list.children().count() == 1 && list.lines().count() == 1;
    let splices = match option.is(Role::Keyword) && is_alone {
        true => rewrite::replace(option, ""),
        false => rewrite::delete_item(option)?,
    };
    let description = format!(
        "{} calls `{}` without {}, so {}.",
        owner(call),
        call.last_name(),
        code(option),
        needed.effect
    );
    let bug =
        Bug::new(splices, format!("{} is missing in {}", code(option), owner(call)), description);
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
