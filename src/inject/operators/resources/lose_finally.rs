//! Cleans up only on success: `try … finally` becomes the two blocks one after the other.
//!
//! Fires where the body yields, or can fail before a resource is released or shared state restored,
//! and does not return early.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "lose-finally",
    family: Family::ResourceLeak,
    class: (Category::Structural, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::Leak],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Try],
    propose,
};

fn propose<'a>(cx: Context<'a>, attempt: Node<'a>) -> Option<Bug> {
    let cleanup = attempt
        .part(Part::Finally)
        .filter(|_| attempt.part(Part::Catch).is_none() && attempt.children().count() == 2)?
        .body(Part::Body);
    let body = attempt.part(Part::Body).filter(|body| {
        body.lines().count() <= 25
            && [Role::Return, Role::Break, Role::Continue]
                .iter()
                .all(|&exit| body.own(exit).next().is_none())
    })?;
    let risk = body.own(Role::Yield).next().or(body.own(Role::Call).find(|&call| {
        !cx.is_quiet(call)
            && cx.tables.risky_calls.as_ref().is_none_or(|risky| risky.matches(call.callee_text()))
    }))?;
    let step = *cleanup
        .first()
        .filter(|step| step.lines().count() <= 6 && !cx.is_log(step.effect().core()))?;
    // Restoring a local, or a task's own context, matters to nobody once the error has left.
    let releases = |call: Node<'a>| {
        words::has_any(
            call.last_name(),
            &[
                "close",
                "aclose",
                "release",
                "unlink",
                "remove",
                "rmtree",
                "cancel",
                "stop",
                "shutdown",
                "chdir",
                "pop",
                "kill",
                "terminate",
            ],
        )
    };
    let restores =
        |change: Node<'a>| cx.changed_by(change).is_some_and(|place| cx.is_shared_state(place));
    if !risk.is(Role::Yield)
        && !step.find(Role::Call).any(releases)
        && !step.descendants().any(restores)
    {
        return None;
    }
    let title = format!("Clean-up in {} is skipped on failure", owner(attempt));
    let description = format!(
        "When {} raises, {} leaves without running {}, so what was set up before stays in place. That step belongs in a `finally` block.",
        if risk.is(Role::Yield) {
            "the code that runs at the `yield`".to_owned()
        } else {
            code(risk)
        },
        owner(attempt),
        code(step)
    );
    let splices = rewrite::unwrap(attempt, &[attempt.body(Part::Body), cleanup.clone()])?;
    Some(
        Bug::new(splices, title, description).at(step).because(risk, "this can fail").felt_at(risk),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def scoped(value):
    token = current.set(value)
«    try:
        yield
    finally:
        current.reset(token)→    yield
    current.reset(token)»",
    ),
    (
        "ts",
        r"async function read(reader: Reader) {
  try {
    return await reader.read()
  } finally {
    reader.releaseLock()
  }
}",
    ),
    (
        "py",
        r"def run(config):
    try:
        send(config)
    finally:
        config.dry = False",
    ),
];
