//! Drops a guard at once: `let _permit = limit.acquire().await` becomes `let _ = …`.
//!
//! Fires on a guard that is bound only to be held, with work after it. The standard library's own
//! locks are left alone, because the compiler rejects that edit.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-guard-early",
    family: Family::Race,
    class: (Category::Concurrency, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::Race],
    weight: 5.0,
    tier: Tier::Subtle,
    on: &[Role::Declare],
    propose,
};

fn propose<'a>(cx: Context<'a>, declaration: Node<'a>) -> Option<Bug> {
    let name = declaration.part(Part::Target).filter(|name| {
        cx.tables.has_ownership
            && name.text().starts_with('_')
            && words::has_any(name.text(), &["guard", "lock", "permit"])
    })?;
    let value = declaration.part(Part::Value).filter(|value| value.core().is(Role::Call))?;
    let is_std_lock = value.find(Role::Await).next().is_none()
        && value.find(Role::Call).any(|call| ["lock", "read", "write"].contains(&call.last_name()));
    let work = declaration
        .following()
        .next()
        .filter(|_| !is_std_lock && !words::has_any(value.text(), &["span", "enter", "entered"]))?;
    Variable::of(name)?.reads().next().is_none().then_some(())?;
    let title = format!("Guard is dropped at once in {}", owner(declaration));
    let description = format!(
        "When two tasks run {} at once, neither is kept out: `let _ =` drops the guard from {} on the same line, so the code after it is unprotected. Bind it to a name.",
        owner(declaration),
        code(value)
    );
    Some(
        Bug::new(rewrite::replace(name, "_"), title, description)
            .because(work, "this is meant to run while the guard is held"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"async fn fetch(limit: &Semaphore) {
    let «_permit→_» = limit.acquire().await;
    download().await;
}",
    ),
    (
        "rs",
        r"fn write(lock: &Mutex<()>) {
    let _guard = lock.lock().unwrap();
    flush();
}",
    ),
];
