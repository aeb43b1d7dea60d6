//! Runs the work for a success only after a failure: `onSuccess` becomes `onError`.
//!
//! Fires on a handler without parameters that refreshes, closes or moves on, where no `onError`
//! stands beside it.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-hook",
    family: Family::ErrorHandling,
    class: (Category::Interface, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 1.0,
    tier: Tier::Obvious,
    on: &[Role::Pair],
    propose,
};

const AFTER_SUCCESS: &[&str] = &["invalidate", "refetch", "navigate", "close", "reset"];

fn propose<'a>(_: Context<'a>, hook: Node<'a>) -> Option<Bug> {
    let key =
        hook.part(Part::Key).filter(|key| ["onSuccess", "onSettled"].contains(&key.text()))?;
    let handler = hook.part(Part::Value)?.as_a(Role::Function)?;
    let options = hook.parent()?;
    let has = |name: &str| {
        options.children().any(|it| it.part(Part::Key).is_some_and(|key| key.text() == name))
    };
    // Only the options of a mutation are known to take both.
    let takes_both =
        has("mutationFn") || words::has_any(options.passed_to()?.last_name(), &["mutate"]);
    if !takes_both
        || has("onError")
        || has("onSettled") && has("onSuccess")
        || handler.part(Part::Parameters)?.children().next().is_some()
    {
        return None;
    }
    let work =
        handler.find(Role::Call).find(|call| words::has_any(call.last_name(), AFTER_SUCCESS))?;
    let description = format!(
        "The handler that calls `{0}` is registered as `onError` instead of {1}, so `{0}` does not run after a change that succeeds.",
        work.last_name(),
        code(key)
    );
    let bug = Bug::new(
        rewrite::replace(key, "onError"),
        format!("`{}` runs only on failure in {}", work.last_name(), owner(hook)),
        description,
    );
    Some(bug.because(work, "this is needed when the change succeeds"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"function useDelete() {
  return useMutation({
    mutationFn: remove,
    «onSuccess→onError»: () => {
      client.invalidateQueries()
    },
  })
}",
    ),
    (
        "ts",
        r"function useDelete() {
  return start({ onSuccess: () => client.invalidateQueries() })
}",
    ),
];
