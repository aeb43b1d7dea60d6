//! Keeps the items that a filter should drop: `[n for n in names if n not in ignored]` loses its `not`.
//!
//! Fires where the test leaves out items that are named as unwanted, where a search or query
//! compares each item with a given value, and where the result or its function is named after the
//! test.

use super::clause::{inverted, negated};
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "invert-filter",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 0.8,
    tier: Tier::Obvious,
    on: &[Role::Call, Role::Comprehension, Role::If, Role::Binary],
    propose,
};

const UNWANTED: &[&str] = &[
    "exclude", "excluded", "excludes", "ignore", "ignored", "skip", "seen", "visited", "existing",
    "reserved", "hidden", "remove", "removed", "delete", "deleted",
];
const CONSEQUENCE: &str =
    "For any input, the result holds the items that should be left out, and lacks the wanted ones.";
const QUERIES: &[&str] = &["where", "filter", "join", "and_"];
const FILTERS: &[&str] = &["filter", "retain"];

fn propose<'a>(cx: Context<'a>, filter: Node<'a>) -> Option<Bug> {
    if filter.is(Role::Binary) {
        return in_query(cx, filter);
    }
    let (condition, keeps) = condition(cx, filter)?;
    let result = filter.destination().or(filter.function().and_then(|it| it.part(Part::Name)));
    condition.clauses().into_iter().rev().filter(|test| test.atoms().len() == 1).find_map(|test| {
        // Checkers infer the type of the items that pass from such a test.
        let is_type_test = |it: Node<'a>| {
            it.is_any(&[Role::Null, Role::Match])
                || cx.tables.narrowing_calls.matches(it.callee_text())
        };
        if cx.tables.narrows
            && (test.unnegated().0.is(Role::Name) || test.descendants().any(is_type_test))
        {
            return None;
        }
        let is_search = cx.tables.finders.has(filter.last_name()) && keeps;
        let is_match = test.bare().sides().is_some_and(|(left, operator, right)| {
            let is_given = |side: Node<'a>| {
                Variable::of(side.core())
                    .and_then(Variable::parameter)
                    .is_some_and(|it| !filter.contains(it))
            };
            ["==", "==="].contains(&operator)
                && keeps
                && (is_search || is_given(left) || is_given(right))
        });
        let is_lookup = keeps
            && test.is(Role::Call)
            && (cx.tables.membership_tests.has(test.last_name())
                || cx.tables.text_queries.has(test.last_name()))
            && test.only_argument().is_some_and(|it| !it.is_literal());
        let is_named = |name: &Node<'a>| {
            let topics = cx.tables.topics(name.last_name());
            words::has_any(name.last_name(), UNWANTED) && test.text().contains("!=")
                || cx.echoes(test, &topics).any(|echo| !echo.is(Role::Name) || echo.is_constant())
        };
        let witness = result
            .filter(is_named)
            .or((is_match || is_lookup || words::has_any(test.text(), UNWANTED)).then_some(test))?;
        Some(inverted(cx, test, CONSEQUENCE)?.because(witness, "this shows which items are wanted"))
    })
}

/// `select(Order).where(Order.id == id)`
fn in_query<'a>(cx: Context<'a>, test: Node<'a>) -> Option<Bug> {
    let (column, _, _) =
        test.sides().filter(|(left, operator, _)| *operator == "==" && left.is(Role::Member))?;
    let query = test
        .passed_to()
        .filter(|call| cx.tables.loose_keys && QUERIES.contains(&call.last_name()))?;
    let consequence = format!(
        "The query in {} leaves out the rows whose {} matches, and returns all the others.",
        owner(test),
        code(column)
    );
    let bug = negated(cx, test, &consequence)?;
    Some(bug.because(query.callee_token()?, "the query is for the rows that match"))
}

/// The test by which items are chosen, and whether those that pass it are kept.
fn condition<'a>(cx: Context<'a>, filter: Node<'a>) -> Option<(Node<'a>, bool)> {
    if filter.is(Role::Comprehension) {
        return Some((filter.part(Part::Condition)?, true));
    }
    if filter.is(Role::If) {
        let repeat = filter.as_statement()?.parent()?.held_as(Role::Loop, Part::Body)?;
        let condition =
            filter.part(Part::Condition).filter(|_| filter.part(Part::Else).is_none())?;
        let mut items = repeat.part(Part::Target)?.find(Role::Name);
        let last = filter.body(Part::Then).last()?.effect();
        let keeps = last.is(Role::Call) && cx.tables.inserters.has(last.last_name());
        let is_about_item = items.any(|item| condition.mentions(item.text()));
        return (is_about_item && (keeps || last.is(Role::Continue))).then_some((condition, keeps));
    }
    let name = filter.last_name();
    let test =
        filter.only_argument()?.as_a(Role::Lambda).filter(|it| it.part(Part::Returns).is_none())?;
    (FILTERS.contains(&name) || cx.tables.finders.has(name))
        .then_some((test.part(Part::Body)?, true))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def wanted(names, ignored):
    return [name for name in names if name «not in→in» ignored]",
    ),
    (
        "rs",
        r"fn end(bytes: &[u8]) -> Option<usize> {
    bytes.iter().position(|&byte| byte «==→!=» 0)
}",
    ),
    (
        "ts",
        r"function removeTag(tags: string[], tag: string) {
  return tags.filter((other) => other «!==→===» tag)
}",
    ),
    (
        "py",
        r"def some(numbers):
    return [n for n in numbers if n > 3]",
    ),
    (
        "py",
        r"def read(session, order_id):
    return session.execute(select(Order).where(Order.id «==→!=» order_id))",
    ),
];
