//! Discards an error: `save(x)?;` becomes `let _ = save(x);`.
//!
//! Fires on a statement that writes, creates or checks something, in a function that goes on and
//! reports success. It leaves alone clean-up and notification calls, whose errors may fairly be
//! ignored, and calls whose failure a later step would report.

use super::lost_error::lost_error;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "swallow-error",
    family: Family::ErrorHandling,
    class: (Category::Structural, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::SwallowedError],
    weight: 0.8,
    tier: Tier::Subtle,
    on: &[Role::Propagate],
    propose,
};

fn propose<'a>(cx: Context<'a>, propagation: Node<'a>) -> Option<Bug> {
    let template = cx.tables.discard_error.as_ref()?;
    let statement = propagation
        .as_statement()
        .filter(|statement| statement.effect() == propagation && statement.text().ends_with(';'))?;
    let attempt = propagation.part(Part::Value)?;
    // The formatter would lay out a longer chain of calls anew.
    let is_described = cx.tables.error_wrappers.has(attempt.last_name())
        && attempt.text().len() < 60
        && attempt.lines().count() == 1;
    let action = attempt.receiver().filter(|_| is_described).unwrap_or(attempt);
    let call = action.core().as_a(Role::Call).filter(|call| {
        cx.tables.critical_verbs.occur_in(call.last_name())
            && call.part(Part::Callee).is_some_and(|callee| callee.lines().count() == 1)
    })?;
    let returns = propagation
        .enclosing(Role::Function)?
        .part(Part::Returns)
        .filter(|returns| returns.text().contains("Result"))?;
    let is_output = words::has_any(call.callee_text(), &["stdout", "stderr", "formatter", "f"]);
    let can_fail = cx.callee(call).map_or(call.receiver().is_none(), |callee| callee.item.can_fail);
    // A later step on the same file or folder would fail in its stead.
    let shares_name = |later: Node<'a>| {
        call.find(Role::Name).any(|name| {
            Variable::of(name).is_some_and(Variable::is_local)
                && !cx.tables.self_names.has(name.text())
                && later.mentions(name.text())
        })
    };
    let is_caught_later = words::has_any(call.last_name(), &["dir"])
        || propagation.enclosing(Role::Function)?.own(Role::Propagate).any(|later| {
            statement.precedes(later) && (shares_name(later) || later.text() == propagation.text())
        });
    // A check that is given nothing polls, and will be made again.
    let polls = call.arguments().is_empty() && call.receiver().is_none();
    if is_output
        || polls
        || !can_fail
        || is_caught_later
        || statement.comment_above().is_some_and(|comment| {
            words::has_any(&cx.file.text().snippet(comment), &["best", "optional", "ignore"])
        })
    {
        return None;
    }
    let splices = rewrite::replace(propagation, template.replace("{}", attempt.text()));
    Some(
        lost_error(splices, call, "carries on as if it had worked")
            .because(returns, "the function reports failures to its caller"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"fn save(path: &Path, text: &str) -> io::Result<()> {
    «fs::write(path, text)?→let _ = fs::write(path, text)»;
    Ok(())
}",
    ),
    (
        "rs",
        r"fn tidy(path: &Path) -> io::Result<()> {
    fs::remove_file(path)?;
    Ok(())
}",
    ),
    (
        "rs",
        r"fn update() -> Result<()> {
    Ok(())
}
fn run() -> Result<()> {
    update()?;
    Ok(())
}",
    ),
    (
        "rs",
        r#"fn save(path: &Path) -> io::Result<()> {
    fs::write(path, "")?;
    fs::metadata(path)?;
    Ok(())
}"#,
    ),
];
