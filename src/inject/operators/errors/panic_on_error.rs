//! Panics on an error that should be returned: `read_to_string(path)?` becomes `read_to_string(path).unwrap()`.
//!
//! Fires on a library call that outside input makes fail, in a function that returns its failures. The
//! return type is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "panic-on-error",
    family: Family::ErrorHandling,
    class: (Category::Structural, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::Uncaught],
    weight: 2.0,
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
    let is_dropped = returns.text().starts_with("Option");
    let is_wrapped = ["ok", "map_err", "context", "with_context", "ok_or", "ok_or_else"]
        .contains(&attempt.last_name());
    let call = if is_wrapped { attempt.receiver()? } else { attempt };
    call.as_a(Role::Call).filter(|_| {
        (is_dropped || returns.text().contains("Result")) && propagation.lines().count() == 1
    })?;
    let is_fixed =
        call.arguments().iter().chain(&call.receiver()).all(|it| it.core().resolved().is_literal());
    // A program's own output is well formed, and a file that was just seen is there.
    let is_seen = |branch: Node<'a>| {
        let test = branch.part(Part::Condition);
        test.is_some_and(|it| {
            words::has_any(it.text(), &["exists"]) || it.text().contains("is_file")
        })
    };
    let is_sure = is_fixed
        || call.arguments().iter().any(|it| words::has_any(it.text(), &["stdout"]))
        || call.callee_text().contains("read") && function.own(Role::If).any(is_seen);
    let known =
        cx.tables.errors.iter().find(|it| it.raised_by.matches(call.callee_text()) && !is_sure)?;
    let case = &known.when;
    let instead = if is_dropped { "`None`" } else { "the error" };
    let description = format!(
        "When {case}, {} fails, and `unwrap` makes {} panic instead of returning {instead}, so its caller cannot report or recover from that input. Use `?`.",
        code(call),
        owner(call),
    );
    let splices = vec![Splice::new(call.range().end..propagation.range().end, ".unwrap()")];
    let bug = Bug::new(
        splices,
        format!("{} panics when `{}` fails", owner(call), call.last_name()),
        description,
    );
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
    (
        "rs",
        r#"fn load(path: &Path) -> Result<Config> {
    if path.exists() {
        return Ok(Config::new(fs::read_to_string(path)?));
    }
    Ok(Config::default())
}"#,
    ),
];
