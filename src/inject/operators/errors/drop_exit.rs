//! Reports a problem and carries on: the `return` or `continue` after the report is gone.
//!
//! Fires in a guard whose message says that it gives up or skips, where more work follows. The
//! message is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-exit",
    family: Family::ErrorHandling,
    class: (Category::Structural, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::CarriesOn, Mechanism::MissingGuard, Mechanism::SwallowedError],
    weight: 0.8,
    tier: Tier::Retired,
    on: &[Role::Return, Role::Continue],
    propose,
};

const GIVES_UP: &[&str] = &[
    "skip",
    "skipping",
    "skipped",
    "ignoring",
    "aborting",
    "cannot",
    "invalid",
    "unable",
    "failed",
    "missing",
    "unsupported",
];

fn propose<'a>(cx: Context<'a>, exit: Node<'a>) -> Option<Bug> {
    let statement = exit.as_statement()?;
    let guard = exit.within(Role::If).filter(|guard| {
        guard.guard_exit(cx.tables) == Some(statement) && !cx.tables.is_failure(exit)
    })?;
    let [report, _] = guard.body(Part::Then)[..] else { return None };
    let message =
        report.find(Role::String).find(|message| words::has_any(message.text(), GIVES_UP))?;
    // Such notes are for developers, about short cuts and cases that should never occur.
    if ["trace", "debug"]
        .contains(&report.effect().last_name().trim_start_matches("Log").to_lowercase().as_str())
        || report.effect().callee_text().starts_with("console.")
    {
        return None;
    }
    let condition = guard.part(Part::Condition).filter(|&condition| !cx.narrows(condition))?;
    let work = guard
        .following()
        .find(|later| !cx.is_log(later.effect().core()) && !later.effect().is(Role::Return))?;
    let title = format!("{} carries on after reporting a problem", owner(exit));
    let description = format!(
        "When {} holds, the code reports {} but has no {} after it. It falls through to {} in the very case that it has just turned down.",
        code(condition),
        code(message),
        code(exit),
        code(work),
    );
    Some(
        Bug::new(rewrite::delete_statement(statement)?, title, description)
            .because(message, "the message says that this case goes no further"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def load(paths):
    for path in paths:
        if not path.exists():
            logger.warning("skipping %s", path)«
            continue→»
        read(path)"#,
    ),
    (
        "ts",
        r"function save(user?: User) {
  if (!user) {
    logger.error('cannot save without a user')
    return
  }
  store(user.id)
}",
    ),
];
