//! Stops at the first item that should only be skipped: `continue` becomes `break`.
//!
//! Fires in a loop over a collection, where the skip depends on the item and more work follows it.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "stop-early",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::EarlyStop],
    weight: 1.3,
    tier: Tier::Subtle,
    on: &[Role::Continue],
    propose,
};

fn propose<'a>(cx: Context<'a>, skip: Node<'a>) -> Option<Bug> {
    let repeat = skip.within(Role::Loop).filter(|_| skip.children().next().is_none())?;
    let (item, items) = (repeat.part(Part::Target)?, repeat.part(Part::Iterable)?);
    let step = *repeat.body(Part::Body).iter().find(|statement| statement.contains(skip))?;
    let is_work = |later: &Node<'a>| {
        let action = later.effect();
        !(cx.is_log(action)
            || action.is(Role::Declare)
            || action.is(Role::If) && cx.only_logs(action))
    };
    let work = step.following().filter(is_work).last()?;
    let is_in_switch = cx.tables.break_leaves_switch
        && skip.within(Role::Arm).is_some_and(|arm| repeat.contains(arm));
    let is_counting = items.is(Role::Range) || items.last_name() == "range";
    let is_used = item
        .find(Role::Binding)
        .any(|name| repeat.part(Part::Body).is_some_and(|body| body.mentions(name.text())));
    if is_in_switch
        || is_counting
        || !is_used
        || words::has_any(items.resolved().text(), &["sorted", "sort", "reversed", "rev"])
    {
        return None;
    }
    let branch = skip.within(Role::If).filter(|&branch| {
        repeat.contains(branch)
            && branch.body(Part::Then).iter().any(|statement| statement.effect() == skip)
    });
    let test = branch.and_then(|it| it.part(Part::Condition));
    // In ordered items, all that follow one out of range may be out of range too.
    let is_range =
        |it: &Node<'a>| it.sides().is_some_and(|(_, operator, _)| operator.starts_with(['<', '>']));
    test.is_none_or(|test| !test.atoms().iter().any(is_range)).then_some(())?;
    // A test that picks out the wanted items passes over most.
    let picks = |it: &Node<'a>| {
        !it.unnegated().1 || it.text().contains("!=") || it.text().contains(" not in ")
    };
    let is_obvious = test.is_some_and(|it| match it.bare().is_and() {
        true => it.clauses().iter().all(picks),
        false => it.clauses().iter().any(picks),
    });
    let has_weak_evidence = match test {
        Some(test) => matches!(
            cx.test(test),
            Some(Test::IsSet { holds: false, .. } | Test::HasItems { holds: false, .. })
        ),
        None => skip.within(Role::Catch).is_none(),
    };
    let which = branch
        .and_then(|branch| branch.part(Part::Condition))
        .map_or("that is to be skipped".to_owned(), |test| {
            format!("for which {}", when(cx, test, true))
        });
    let title = format!("Loop in {} stops instead of skipping one item", owner(skip));
    let description = format!(
        "When {} has an item {which}, {} stops there, and every later item is silently left out of its result or never handled. The loop has `break` where it needs `continue`.",
        code(items),
        owner(skip)
    );
    let splices = rewrite::replace(skip, skip.text().replacen("continue", "break", 1));
    let bug = Bug { is_obvious, has_weak_evidence, ..Bug::new(splices, title, description) };
    Some(bug.because(work, "each of the other items needs this work"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def load(paths):
    for path in paths:
        if path.is_dir():
            «continue→break»
        read(path)",
    ),
    (
        "rs",
        r"fn load(lines: &[&str]) {
    for line in lines {
        let Some(entry) = parse(line) else { «continue→break» };
        store(entry);
    }
}",
    ),
    (
        "py",
        r"def fetch():
    for attempt in range(3):
        if busy():
            continue
        return get(attempt)",
    ),
];
