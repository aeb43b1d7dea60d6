//! Loses a `defer`, so that a file is never closed or a lock never released.
//!
//! Fires where the deferred call is the function's only release of something that it acquired. The
//! acquisition is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-defer",
    family: Family::ResourceLeak,
    class: (Category::Memory, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::Leak, Mechanism::LeftWaiting],
    weight: 4.0,
    is_last_resort: false,
    on: &[Role::Defer],
    propose,
};

fn propose<'a>(cx: Context<'a>, deferral: Node<'a>) -> Option<Bug> {
    let deferred = deferral.part(Part::Value)?;
    let release = match deferred.body(Part::Body)[..] {
        [only] => only,
        _ => deferred,
    };
    let held = cx
        .held(release.as_a(Role::Call)?, deferral)
        .filter(|held| held.other_releases.is_empty())?;
    let title = format!("{} is never released in {}", code(held.place), owner(deferral));
    let description = format!(
        "{} is not followed by {}, and nothing else in {} does that, so {}.",
        code(held.acquisition),
        code(deferral),
        owner(deferral),
        held.effect
    );
    Some(
        Bug::new(rewrite::delete_statement(deferral)?, title, description)
            .because(held.acquisition, "it is acquired here")
            .felt_at(held.acquisition),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "go",
        r"func size(path string) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
«	defer file.Close()
→»	return measure(file)
}",
    ),
    (
        "swift",
        r"func next() -> Int {
    mutex.lock()
«    defer { mutex.unlock() }
→»    return take()
}",
    ),
    (
        "go",
        r"func save(path string) error {
	file, _ := os.Create(path)
	defer file.Close()
	fill(file)
	return file.Close()
}",
    ),
    (
        "go",
        r"func wait(parent context.Context) {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	run(ctx)
}",
    ),
];
