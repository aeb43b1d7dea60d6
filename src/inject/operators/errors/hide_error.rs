//! Returns `nil` in place of the error that has just been detected.
//!
//! Fires where the branch does nothing but return that error, in a named function that does the same for
//! another call. That other check is the evidence.

use super::lost_error::lost_error;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "hide-error",
    family: Family::ErrorHandling,
    class: (Category::Structural, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::SwallowedError],
    weight: 2.0,
    tier: Tier::Subtle,
    on: &[Role::If],
    propose,
};

fn propose<'a>(cx: Context<'a>, check: Node<'a>) -> Option<Bug> {
    let (error, null) = passed_on(cx, check)?;
    let function = check.enclosing(Role::Function).filter(|function| function.name().is_some())?;
    let twin =
        function.own(Role::If).find(|&other| other != check && passed_on(cx, other).is_some())?;
    let source = check.part(Part::Setup).or_else(|| check.previous_sibling())?;
    source.part(Part::Target).filter(|target| target.mentions(error.text()))?;
    let call = source
        .part(Part::Value)?
        .as_a(Role::Call)
        .filter(|&call| cx.tables.can_really_fail(call))?;
    let instead = format!("stops, but returns {} in place of {}", code(null), code(error));
    cx.callee(call).is_none_or(|callee| callee.item.can_fail).then(|| {
        lost_error(rewrite::replace(error, null.text()), call, &instead)
            .because(twin, "this check passes its error on")
    })
}

/// For `if err != nil { return err }`: the returned error, and the null that it is compared with.
fn passed_on<'a>(cx: Context<'a>, check: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
    let (tested, "!=", null) = check.part(Part::Condition)?.sides()? else { return None };
    let exit = check
        .guard_failure(cx.tables)
        .filter(|_| null.is(Role::Null) && check.body(Part::Then).len() == 1)?;
    let value = exit.as_a(Role::Return)?.part(Part::Value)?;
    let error = if value.is(Role::Call) { value } else { value.children().last().unwrap_or(value) };
    (error.text() == tested.text()).then_some((error, null))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "go",
        r"func move(from, to string) error {
	if err := clone(from, to); err != nil {
		return «err→nil»
	}
	if err := erase(from); err != nil {
		return err
	}
	return nil
}",
    ),
    (
        "go",
        r"func start(opts *Options) error {
	if err := opts.Config(); err != nil {
		return err
	}
	if err := opts.Client(); err != nil {
		return err
	}
	return nil
}",
    ),
    (
        "go",
        r"func tidy(path string) error {
	if err := erase(path); err != nil {
		return err
	}
	return nil
}",
    ),
];
