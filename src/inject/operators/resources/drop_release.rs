//! Never releases a resource: a `close`, `clearTimeout` or `removeEventListener` is gone.
//!
//! The pairs are in each language's `tables.toml`. Fires where the same function or class acquires the
//! resource and this is its only release. The acquisition is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-release",
    family: Family::ResourceLeak,
    class: (Category::Memory, Impact::Reliability, Severity::Low),
    mechanisms: &[Mechanism::Leak],
    weight: 4.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, release: Node<'a>) -> Option<Bug> {
    // A handler is left to `skip-cleanup`, which says that only a failure leaks.
    let statement = release.as_statement().filter(|_| release.within(Role::Catch).is_none())?;
    let (acquisition, effect, held) = cx.acquisition(release)?;
    let scope = release
        .enclosing(Role::Class)
        .filter(|class| !release.unit().contains(acquisition) && class.contains(acquisition))
        .unwrap_or(release.unit());
    let is_release =
        |other: &Node<'a>| other.last_name() == release.last_name() && other.mentions(held.text());
    // Work that is awaited afterwards does not leak: it ends or hangs.
    let is_awaited = |it: Node<'a>| release.precedes(it) && it.mentions(held.text());
    if scope.find(Role::Call).filter(is_release).count() > 1
        || release.unit().find(Role::Await).any(is_awaited)
    {
        return None;
    }
    let branch = release.within(Role::If).filter(|branch| !branch.contains(acquisition));
    let path = branch
        .and_then(|branch| branch.part(Part::Condition))
        .map(|test| format!(" in the branch that tests {}", code(test)))
        .unwrap_or_default();
    let title = format!("{} is not released in {}", code(held), owner(release));
    let description = format!(
        "Each time that {} has run, {} finishes without {}{path}, so {effect}.",
        code(acquisition),
        owner(release),
        code(release)
    );
    let bug = Bug::new(rewrite::delete_statement(statement)?, title, description);
    let bug = Bug {
        is_obvious: words::has_any(release.last_name(), &["unlock"]) && branch.is_none(),
        ..bug
    };
    Some(bug.because(acquisition, "it is acquired here").felt_at(acquisition))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"async function poll(job: Job) {
  const timer = setInterval(job.ping, 1000)
  job.attach(timer)
  await job.finished
«  clearInterval(timer)
→»  return job.result
}",
    ),
    (
        "py",
        r#"def finish(stream):
    stream.write("end")
    stream.close()"#,
    ),
    (
        "c",
        r"void greet(int fd) {
    char *line = strdup(GREETING);
    put(fd, line);
«    free(line);
→»    close_all();
}",
    ),
    (
        "c",
        r"void greet(char *name) {
    put(create_line(name));
    free(name);
}",
    ),
    (
        "py",
        r"async def run():
    task = asyncio.create_task(consume())
    work()
    task.cancel()
    await task",
    ),
];
