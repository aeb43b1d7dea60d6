//! Starts work and does not wait for it: `await save(x)` becomes `save(x)`, or a detached task.
//!
//! Fires on a statement that writes, creates or checks something, where a later awaited statement
//! uses the same variable or a `catch` is meant to see the failure.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-await",
    family: Family::Race,
    class: (Category::Concurrency, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::NotAwaited, Mechanism::Race],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Await],
    propose,
};

fn propose<'a>(cx: Context<'a>, wait: Node<'a>) -> Option<Bug> {
    let statement = wait.as_statement().filter(|statement| statement.effect() == wait)?;
    let call = wait.part(Part::Value)?.as_a(Role::Call).filter(|call| {
        cx.tables.critical_verbs.occur_in(call.last_name())
            && call.text().starts_with(char::is_alphabetic)
    })?;
    let detached = if cx.tables.eager_async {
        call.text().to_owned()
    } else {
        let detach = cx.tables.detach_task.as_ref().filter(|detach| {
            cx.file
                .root()
                .children()
                .any(|import| import.text() == format!("import {}", detach.module))
        })?;
        cx.callee(call).filter(|callee| callee.item.is_async && call.lines().count() == 1)?;
        detach.write.replace("{}", call.text())
    };
    wait.enclosing(Role::Function)?.own(Role::Await).find(|&other| other != wait)?;
    let shared = || {
        call.find(Role::Name).filter(|&name| {
            Variable::of(name).is_some_and(Variable::is_local)
                && !cx.tables.self_names.has(name.text())
        })
    };
    let dependent = statement.following().take(2).find(|later| {
        later.own(Role::Await).any(|next| shared().any(|name| next.mentions(name.text())))
    });
    let handler = wait
        .within(Role::Try)
        .filter(|attempt| attempt.part(Part::Body).is_some_and(|body| body.contains(wait)))
        .and_then(|attempt| attempt.part(Part::Catch));
    let consequence = match dependent {
        Some(later) => format!("{} can run before it has finished, and a failure of it goes unnoticed here", code(later.own(Role::Await).next()?)),
        None => "the code after it runs before it has finished, and a failure of it bypasses the error handler".to_owned(),
    };
    let title = format!("`{}` is not awaited in {}", call.last_name(), owner(wait));
    let description =
        format!("When {} is slow or fails, {consequence}. It has to be awaited.", code(call));
    Some(
        Bug::new(rewrite::replace(wait, detached), title, description)
            .because(dependent.or(handler)?, "this relies on the call having finished"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"async function publish(path: string, text: string) {
  «await →»writeFile(path, text)
  await upload(path)
}",
    ),
    (
        "ts",
        r"async function retry(job: Job) {
  await sleep(100)
  await run(job)
}",
    ),
];
