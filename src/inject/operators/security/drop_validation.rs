//! Skips a check on input: a call such as `validate_name(name)` is gone.
//!
//! Fires where the callee is found and can fail, the checked value is used afterwards, and another
//! function in the file makes the same check. That other call is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-validation",
    family: Family::Security,
    class: (Category::Security, Impact::Security, Severity::High),
    mechanisms: &[Mechanism::MissingGuard],
    weight: 2.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, check: Node<'a>) -> Option<Bug> {
    let statement = check.as_statement()?;
    let verb = words::split(check.last_name()).into_iter().next()?;
    let value = Some(check.arguments().first()?.core()).filter(|_| {
        ["validate", "verify", "check", "assert", "ensure", "require", "authorize"]
            .contains(&verb.as_str())
    })?;
    let value = Some(value.part(Part::Value).unwrap_or(value))
        .filter(|value| value.is_place() && !cx.tables.self_names.has(value.text()))?;
    let callee = cx.callee(check).filter(|callee| {
        callee.item.can_fail
            && !callee.item.returns.as_ref().is_some_and(|returns| returns.contains("asserts"))
    })?;
    let used = statement
        .following()
        .find(|later| later.mentions(value.text()) && !cx.is_log(later.effect().core()))?;
    let function = check.function()?;
    let calls: Vec<_> = cx
        .file
        .root()
        .find(Role::Call)
        .filter(|other| {
            *other != check && other.last_name() == check.last_name() && !cx.is_quiet(*other)
        })
        .collect();
    // Another call here, or in a function that this one calls, may still check the value.
    let still_checks = |other: &Node<'a>| {
        function.contains(*other)
            || function.find(Role::Call).any(|call| call.last_name() == other.function_name())
    };
    let twin = *calls.first().filter(|_| !calls.iter().any(still_checks))?;
    let title =
        format!("{} is not checked with `{}` in {}", code(value), check.last_name(), owner(check));
    let description = format!(
        "When {} is a value that `{}` rejects, {} accepts it and passes it to {}. It needs that check, which {} makes.",
        code(value),
        check.last_name(),
        owner(check),
        code(used),
        owner(twin)
    );
    let bug = Bug::new(rewrite::delete_statement(statement)?, title, description)
        .rated(Severity::Medium)
        .because(twin, "the same check is made here");
    Some(bug.because_at(callee.path, callee.item.header, "the check rejects bad values"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def validate_name(name):
    if "/" in name:
        raise ValueError(name)

def read(name):
    ‹validate_name(name)
    →›return open(name).read()

def delete(name):
«    validate_name(name)
→»    os.remove(name)"#,
    ),
    (
        "py",
        r"def delete(name):
    check_in(name)
    os.remove(name)",
    ),
];
