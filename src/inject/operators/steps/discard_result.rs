//! Forgets that a method returns a new value: `text = text.strip()` becomes `text.strip()`.
//!
//! Fires where the method or function leaves its subject as it is, keeps the type, and the variable is read later.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "discard-result",
    family: Family::Logic,
    class: (Category::Coding, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::LostResult],
    weight: 1.5,
    tier: Tier::Obvious,
    on: &[Role::Assign],
    propose,
};

fn propose<'a>(cx: Context<'a>, assignment: Node<'a>) -> Option<Bug> {
    let (target, call) = (assignment.part(Part::Target)?, assignment.part(Part::Value)?);
    // Where unused results are reported, the compiler would give this away.
    let is_method = call.receiver().is_some() && cx.tables.refiners.has(call.last_name());
    let source = if is_method { cx.refined(call) } else { transformed_text(cx, call) };
    source.filter(|source| {
        source.text() == target.text()
            && !cx.tables.has_ownership
            && assignment.part(Part::Type).is_none()
    })?;
    let statement = assignment.as_statement()?;
    let is_later_read = |read: &Node<'a>| statement.precedes(*read) && !cx.is_quiet(*read);
    // A `let` that is never assigned again draws a lint, and a loop may depend on the step to end.
    let variable = Variable::of(target).filter(|_| assignment.within(Role::Loop).is_none())?;
    if variable.parameter().is_none()
        && variable.bindings().count() == 1
        && cx.changes_to(variable.name, variable.scope).count() == 1
    {
        return None;
    }
    let read = variable.reads().find(is_later_read)?;
    let title = format!("Result of `{}` is discarded in {}", call.last_name(), owner(assignment));
    let description = format!(
        "When {0} would change {1}, the code after it in {2} still works on the old value: the call returns a new one, which is not assigned to {1}.",
        code(call),
        code(target),
        owner(assignment)
    );
    Some(
        Bug::new(
            vec![Splice::new(assignment.range().start..call.range().start, "")],
            title,
            description,
        )
        .because(read, "the changed value is expected here"),
    )
}

/// The string that one of the project's own functions takes and returns in another form.
fn transformed_text<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Node<'a>> {
    let verbs = [
        "normalize",
        "normalise",
        "strip",
        "trim",
        "encode",
        "decode",
        "escape",
        "sanitize",
        "expand",
        "replace",
    ];
    let text = call
        .only_argument()
        .filter(|_| words::has_any(call.last_name(), &verbs) && !cx.tables.block_scoped)?;
    let callee = cx.callee(call)?.item;
    let is_text = |declared: &Option<String>| declared.as_ref() == Some(&cx.tables.text_type);
    (is_text(&callee.returns) && is_text(&callee.slots.first()?.declared)).then_some(text)
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def slug(title):
    «title = →»title.replace(" ", "-")
    return title"#,
    ),
    (
        "py",
        r"def strip_tags(text: str) -> str:
    return TAG.sub('', text)

def show(title: str):
    «title = →»strip_tags(title)
    return title",
    ),
    (
        "py",
        r"def slug(title):
    title = title.split()
    return title",
    ),
    (
        "ts",
        r"function slug(title: string) {
  let text = title
  text = text.trim()
  return text
}",
    ),
];
