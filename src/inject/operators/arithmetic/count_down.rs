//! Counts the wrong way: `attempts += 1` becomes `attempts -= 1`.
//!
//! Fires on a counter that starts at 0 or 1, only ever goes up, and decides something or is returned.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "count-down",
    family: Family::Logic,
    class: (Category::Coding, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Sign],
    weight: 0.6,
    tier: Tier::Retired,
    on: &[Role::Update],
    propose,
};

fn propose<'a>(cx: Context<'a>, step: Node<'a>) -> Option<Bug> {
    let operator = step.part(Part::Operator).filter(|it| it.text() == "+=")?;
    step.part(Part::Value).filter(|it| it.text() == "1")?;
    let counter = step.part(Part::Target)?;
    let variable = Variable::of(counter).filter(|it| it.is_local())?;
    let start = variable
        .origin()
        .filter(|it| it.part(Part::Value).is_some_and(|it| ["0", "1"].contains(&it.text())))?;
    let matters = |read: &Node<'a>| {
        let is_ordered = read
            .parent()
            .and_then(Node::sides)
            .is_some_and(|(_, operator, _)| operator.starts_with(['<', '>']));
        let is_used = is_ordered
            || read.held_as(Role::Return, Part::Value).is_some()
            || read.held_as(Role::Index, Part::Index).is_some();
        is_used
            && !cx.is_off_limits(*read)
            && read.parent().and_then(Node::tested_by).is_none_or(|it| !cx.only_logs(it))
    };
    let read = variable
        .reads()
        .find(matters)
        .filter(|_| !variable.scope.text().contains(&format!("{} -= ", variable.name)))?;
    let description = format!(
        "{0} is decreased with `-= 1` where it needs `+= 1`. It moves down from its start, so {1} never sees the real count.",
        code(counter),
        code(read.parent()?)
    );
    let bug = Bug::new(
        rewrite::replace(operator, "-="),
        format!("{} counts down in {}", code(counter), owner(step)),
        description,
    );
    Some(
        bug.because(start, "it is meant to count up from here")
            .because(read, "the count is used here"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def connect(dial):
    attempts = 0
    while attempts < 3:
        attempts «+=→-=» 1
        dial()",
    ),
    (
        "py",
        r"def connect(dial):
    attempts = 0
    while dial():
        attempts += 1
    print(attempts)",
    ),
];
