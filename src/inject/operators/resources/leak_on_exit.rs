//! Leaves early without releasing what the function took: a missing `free` on an error path.
//!
//! Fires on a release just before an early `return`, where a later path releases the same thing. That
//! later release is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "leak-on-exit",
    family: Family::ResourceLeak,
    class: (Category::Memory, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::Leak],
    weight: 4.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, release: Node<'a>) -> Option<Bug> {
    let statement = release.as_statement()?;
    let exit = statement.following().last()?.as_a(Role::Return)?;
    let guard = statement.parent()?.held_as(Role::If, Part::Then)?;
    let condition = guard.part(Part::Condition)?;
    let held = cx.held(release, statement).filter(|held| !exit.mentions(held.place.text()))?;
    // Freeing what failed to be allocated does nothing, and a deferred release would still run.
    let is_absent = |test| matches!(cx.test(test), Some(Test::IsSet { value, .. }) if value.text() == held.place.text());
    let still_runs = |other: &Node<'a>| {
        guard.contains(*other)
            || other.enclosing(Role::Defer).is_some()
            || other.enclosing(Role::Finally).is_some()
    };
    if condition.atoms().into_iter().any(is_absent)
        || held.other_releases.iter().any(still_runs)
        || release.function_name() == "main"
    {
        return None;
    }
    let later = *held.other_releases.iter().rfind(|&&other| guard.precedes(other))?;
    let title = format!("{} leaks on an early return from {}", code(held.place), owner(release));
    let description = format!(
        "When {}, {} returns without {} after {}, so {}. Its later paths do release it.",
        when(cx, condition, true),
        owner(release),
        code(release),
        code(held.acquisition),
        held.effect
    );
    Some(
        Bug::new(rewrite::delete_statement(statement)?, title, description)
            .because(held.acquisition, "it is acquired here")
            .because(later, "another path releases it"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "c",
        r"int send_line(int fd, size_t size) {
    char *line = malloc(size);
    if (fill(line) < 0) {
«        free(line);
→»        return -1;
    }
    put(fd, line);
    free(line);
    return 0;
}",
    ),
    (
        "go",
        r"func (p *Pool) take() int {
	p.mu.Lock()
	if p.closed {
«		p.mu.Unlock()
→»		return 0
	}
	p.mu.Unlock()
	return 1
}",
    ),
    (
        "c",
        r"int start(size_t size) {
    char *line = malloc(size);
    if (!line) {
        free(line);
        return -1;
    }
    free(line);
    return 0;
}",
    ),
];
