//! Ignores a returned error: its check is gone, and `_` takes its place.
//!
//! Fires where the check does nothing but pass the error on, and either the call's other result is used
//! or its name says that it does necessary work. No variable is left unused or undeclared.

use super::lost_error::lost_error;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "ignore-error",
    family: Family::ErrorHandling,
    class: (Category::Structural, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::MissingGuard, Mechanism::SwallowedError],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::If],
    propose,
};

fn propose<'a>(cx: Context<'a>, check: Node<'a>) -> Option<Bug> {
    let Test::IsSet { value: error, holds: true } = cx.test(check.part(Part::Condition)?)? else {
        return None;
    };
    check
        .guard_failure(cx.tables)
        .filter(|exit| exit.mentions(error.text()) && check.body(Part::Then).len() == 1)?;
    let statement = check.as_statement()?;
    let setup = check.part(Part::Setup);
    let source = setup.or_else(|| check.previous_sibling())?;
    let target = source.part(Part::Target)?;
    let call = source
        .part(Part::Value)?
        .as_a(Role::Call)
        .filter(|&call| cx.tables.can_really_fail(call))?;
    let next = check.following().next()?;
    // A later read would see an earlier call's error, which is another bug.
    let reads_stale = check
        .following()
        .flat_map(|later| later.find(Role::Name))
        .find(|name| name.text() == error.text())
        .is_some_and(|name| name.destination().is_some() || name.within(Role::Return).is_some());
    let never_fails = cx.callee(call).is_some_and(|callee| !callee.item.can_fail);
    // If the next step reports the bad result anyway, or this one only tidies up, nobody is worse off.
    let is_checked = |later: Node<'a>| later.guard_failure(cx.tables).is_some();
    let is_noticed = check.following().take(2).any(is_checked)
        && target.children().next().is_some_and(|result| next.mentions(result.text()));
    let tidies = words::has_any(call.last_name(), &["remove", "close"]);
    if never_fails || is_noticed || tidies || (reads_stale && setup.is_none()) {
        return None;
    }
    let (splices, consequence) = if target.text() == error.text() {
        (cx.tables.critical_verbs.occur_in(call.last_name())
            || call.last_name().contains("Unmarshal"))
        .then_some(())?;
        let mut splices = vec![Splice::new(
            setup.map_or(source, |_| check).range().start..call.range().start,
            "_ = ",
        )];
        match setup {
            Some(_) if call.lines().count() == 1 => {
                splices.push(Splice::new(call.range().end..check.range().end, ""))
            }
            Some(_) => return None,
            None => splices.extend(rewrite::delete_statement(statement)?),
        }
        (splices, "as if it had worked".to_owned())
    } else {
        let names: Vec<_> = target.children().collect();
        let [result, last] = names[..] else { return None };
        (setup.is_none() && last.text() == error.text() && result.text() != "_").then_some(())?;
        (
            [rewrite::replace(last, "_"), rewrite::delete_statement(statement)?].concat(),
            format!("although {} is nil or empty", code(result)),
        )
    };
    Some(
        lost_error(splices, call, &format!("carries on {consequence}"))
            .because(next, "this relies on the call having worked"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "go",
        r"func port(text string) (int, error) {
	number, «err := strconv.Atoi(text)
	if err != nil {
		return 0, err
	}→_ := strconv.Atoi(text)»
	return number, nil
}",
    ),
    (
        "go",
        r"func store(path string, text []byte) error {
	«if err := os.WriteFile(path, text, 0600); err != nil {
		return err
	}→_ = os.WriteFile(path, text, 0600)»
	return nil
}",
    ),
    (
        "go",
        r"func store(text string) error {
	number, err := strconv.Atoi(text)
	if err != nil {
		return err
	}
	err = keep(number)
	return err
}
--- left to the gate",
    ),
    (
        "go",
        r#"import "fmt"

func port(text string) (int, error) {
	number, err := parse(text)
	if err != nil {
		return 0, fmt.Errorf("bad port: %w", err)
	}
	return number, nil
}
--- left to the gate"#,
    ),
];
