//! Cleans up on success and not on failure: a `close`, `cancel` or `remove` is missing from a path that
//! reports an error.
//!
//! Fires where the function makes the value, and another of its paths releases it in the same way. That
//! path is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "skip-cleanup",
    family: Family::ResourceLeak,
    class: (Category::Memory, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::Leak],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

const RELEASES: &[&str] = &[
    "close",
    "aclose",
    "stop",
    "dispose",
    "destroy",
    "kill",
    "terminate",
    "release",
    "unlink",
    "rmtree",
    "rollback",
    "disconnect",
    "unsubscribe",
];

fn propose<'a>(cx: Context<'a>, release: Node<'a>) -> Option<Bug> {
    let statement =
        release.as_statement().filter(|_| words::has_any(release.last_name(), RELEASES))?;
    let exit = statement.following().last().filter(|it| cx.tables.is_failure(it.effect()))?;
    let branch = statement.parent()?.parent()?;
    let case = match branch.part(Part::Condition) {
        Some(test) if branch.part(Part::Then)?.contains(statement) => failed_step(cx, branch, test),
        None if branch.is(Role::Catch)
            && exit.part(Part::Value).is_some_and(|it| it.is(Role::Call)) =>
        {
            format!("{} fails", code(*branch.parent()?.body(Part::Body).first()?))
        }
        _ => return None,
    };
    let held = release.only_argument().or(release.receiver()).filter(|it| it.is_place())?;
    let variable = held
        .descendants()
        .find_map(Variable::of)
        .filter(|it| it.is_local() && it.parameter().is_none())?;
    let origin = variable.bindings().next()?.statement().filter(|it| it.precedes(branch))?;
    let mut others =
        release.unit().find(Role::Call).filter(|it| *it != release && it.text() == release.text());
    let is_certain =
        |it: Node<'a>| it.enclosing(Role::Defer).or(it.enclosing(Role::Finally)).is_some();
    let other = others.next().filter(|&it| !is_certain(it) && !branch.contains(it))?;
    (!others.any(is_certain) && !exit.mentions(variable.name)).then_some(())?;
    let description = format!(
        "When {case}, {} leaves without {}, so what {} took is never given back, and each such failure leaks it. Another of its paths does release it.",
        owner(release),
        code(release),
        code(origin),
    );
    let title = format!("{} leaks when {} fails", code(held), owner(release));
    let bug = Bug::new(rewrite::delete_with_comment(statement)?, title, description);
    Some(bug.because(origin, "it is made here").because(other, "this path releases it"))
}

/// `err != nil` says less than the call that gave the error.
fn failed_step<'a>(cx: Context<'a>, branch: Node<'a>, test: Node<'a>) -> String {
    let source =
        branch.part(Part::Setup).or(branch.previous_sibling()).and_then(|it| it.part(Part::Value));
    match source.filter(|it| it.is(Role::Call) && test.mentions("err")) {
        Some(call) => format!("{} fails", code(call)),
        None => when(cx, test, true),
    }
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def greet(address):
    link = connect(address)
    if not link.handshake():
«        link.close()
→»        raise OSError("no handshake")
    link.send(b"hello")
    link.close()"#,
    ),
    (
        "py",
        r#"def greet(address):
    link = connect(address)
    try:
        if not link.handshake():
            link.close()
            raise OSError("no handshake")
    finally:
        link.close()"#,
    ),
];
