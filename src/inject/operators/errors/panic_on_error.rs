//! Panics on an error that should be returned: `read_to_string(path)?` becomes `read_to_string(path).unwrap()`.
//!
//! Fires on a library call that outside input makes fail, or a call of one of the project's functions that
//! rejects some input, in a function that returns a `Result`. That type is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "panic-on-error",
    family: Family::ErrorHandling,
    class: (Category::Structural, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::Uncaught],
    weight: 1.0,
    tier: Tier::Subtle,
    on: &[Role::Propagate],
    propose,
};

fn propose<'a>(cx: Context<'a>, propagation: Node<'a>) -> Option<Bug> {
    let attempt = propagation.part(Part::Value).filter(|_| cx.tables.errors_are_values)?;
    let function = propagation
        .enclosing(Role::Function)
        .filter(|it| it.name().is_some_and(|it| it != "main"))?;
    let returns = function.part(Part::Returns)?;
    let is_dropped = attempt.last_name() == "ok" && returns.text().starts_with("Option");
    let is_wrapped = ["map_err", "context", "with_context"].contains(&attempt.last_name());
    let call = if is_dropped || is_wrapped { attempt.receiver()? } else { attempt };
    call.as_a(Role::Call).filter(|_| {
        (is_dropped || returns.text().contains("Result")) && propagation.lines().count() == 1
    })?;
    let is_fixed =
        call.arguments().iter().chain(&call.receiver()).all(|it| it.core().resolved().is_literal());
    let known =
        cx.tables.errors.iter().find(|it| it.raised_by.matches(call.callee_text()) && !is_fixed);
    let (case, witness) = match known {
        Some(error) => (error.when.clone(), None),
        None => {
            // `unwrap` needs an error that can be printed, as one that is described already is.
            let callee = cx.definition(call).filter(|_| !is_dropped && !is_wrapped)?;
            let guard = callee.own(Role::If).find(|it| {
                it.guard_failure(cx.tables).is_some_and(|exit| !exit.text().contains("panic"))
                    && it.find(Role::Match).next().is_none()
            })?;
            (
                format!(
                    "{} in `{}`",
                    when(cx.at(guard), guard.part(Part::Condition)?, true),
                    call.last_name()
                ),
                Some(guard),
            )
        }
    };
    let instead = if is_dropped { "`None`" } else { "the error" };
    let description = format!(
        "When {case}, {} fails, and `unwrap` makes {} panic instead of returning {instead}, so the program crashes on input that it should cope with. Use `?`.",
        code(call),
        owner(call),
    );
    let splices = vec![Splice::new(call.range().end..propagation.range().end, ".unwrap()")];
    let bug = Bug::new(
        splices,
        format!("{} panics when `{}` fails", owner(call), call.last_name()),
        description,
    );
    let bug =
        witness.into_iter().fold(bug, |bug, guard| bug.because(guard, "this is where it fails"));
    Some(bug.because(returns, "the function reports failures to its caller"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"fn load(path: &Path) -> Result<Config> {
    let text = fs::read_to_string(path)«?→.unwrap()»;
    Ok(Config::new(text))
}",
    ),
    (
        "rs",
        r"fn show(out: &mut String, name: &str) -> fmt::Result {
    out.write_str(name)?;
    Ok(())
}",
    ),
];
