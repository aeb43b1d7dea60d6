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
    tier: Tier::Subtle,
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
        "Whenever {} gets past {}, it returns without releasing {}, so {}. It needs {}.",
        owner(deferral),
        code(held.acquisition),
        code(held.place),
        held.effect,
        code(deferral)
    );
    let bug = Bug::new(rewrite::delete_statement(deferral)?, title, description);
    // The second call already hangs.
    let is_lock = words::has_any(release.last_name(), &["unlock"]);
    let bug = Bug { is_obvious: is_lock, severity: is_lock.then_some(Severity::High), ..bug };
    Some(bug.because(held.acquisition, "it is acquired here").felt_at(held.acquisition))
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
