//! Makes a yes-or-no function give the opposite answer, or a filter keep only the empty items.
//!
//! Fires where a function or variable named `is_…`, `has_…` or the like gets a test of what its
//! name says, where such a function says no from an error handler, and where a filter drops empty
//! items.

use super::clause::negated;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "invert-predicate",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 0.8,
    tier: Tier::Obvious,
    on: &[Role::Return, Role::Function, Role::Declare],
    propose,
};

const ASKS: &[&str] = &[
    "is", "has", "can", "should", "verify", "matches", "contains", "exists", "needs", "use", "skip",
];

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    if node.is(Role::Declare) {
        let variable =
            node.part(Part::Target).filter(|&it| asks(it) && node.unit().is(Role::Function))?;
        let is_used = Variable::of(variable)?.reads().any(|read| !cx.is_off_limits(read));
        return opposite_answer(cx, variable, node.part(Part::Value).filter(|_| is_used)?);
    }
    let answer = node.part(if node.is(Role::Return) { Part::Value } else { Part::Body })?;
    let answer =
        match answer.as_a(Role::Block).map(|block| block.children().collect::<Vec<_>>()).as_deref()
        {
            Some(&[.., tail]) if cx.tables.tail_is_value && !tail.is(Role::Effect) => tail,
            Some(&[only]) if cx.tables.implicit_return && !only.is(Role::Return) => only,
            Some(_) => return None,
            None => answer.bare(),
        };
    if node.passed_to().is_some_and(|call| call.last_name() == "filter") {
        let Test::HasItems { collection, holds: true } = cx.test(answer)? else { return None };
        let consequence = format!(
            "When an item's {} has content, the filter in {} drops it, so only the empty ones are left.",
            code(collection),
            owner(node),
        );
        return Some(
            negated(cx, answer, &consequence)?
                .because(node.statement()?, "the result is used for its content"),
        );
    }
    let name = answer
        .enclosing(Role::Function)?
        .part(Part::Name)
        .filter(|&name| asks(name) && !name.text().starts_with("use"))?;
    if !answer.is(Role::False) {
        return opposite_answer(cx, name, answer);
    }
    answer.within(Role::Catch)?;
    let description = format!(
        "{} returns true from its error handler, so a check that failed counts as a yes.",
        code(name)
    );
    Some(bug(name, rewrite::replace(answer, flipped(answer)), description))
}

fn asks(name: Node<'_>) -> bool {
    words::split(name.text()).first().is_some_and(|verb| ASKS.contains(&verb.as_str()))
}

/// Inverts the part of an answer that tests what the name asks.
fn opposite_answer<'a>(cx: Context<'a>, name: Node<'a>, answer: Node<'a>) -> Option<Bug> {
    let topics = cx.tables.topics(name.text());
    let is_variable =
        name.is(Role::Binding) && !name.parent()?.children().any(|it| it.is(Role::Function));
    // `matches` may name a list, and `verify` return an error.
    let is_boolean = match name.parent()?.part(Part::Returns) {
        Some(returns) => returns.text() == cx.tables.bool_type,
        None => answer.clauses().len() > 1 || words::has_any(name.text(), &["is", "has", "should"]),
    };
    answer.clauses().into_iter().rev().find_map(|test| {
        let is_test = test.is_comparison()
            || test.is(Role::Not)
            || is_boolean && !cx.tables.has_truthiness && test.is_any(&[Role::Call, Role::Macro])
            || test.callee_text() == "isinstance"
            || cx.kind_of(test) == Some(Kind::Bool);
        // Without its `!`, another kind of value is no boolean.
        let (inner, positive) = test.unnegated();
        let stays_boolean = positive || !cx.tables.has_truthiness || inner.is(Role::Call);
        let is_relied_on = (is_variable || test != answer.bare()) && cx.narrows(test);
        let fits = is_test
            && stays_boolean
            && !is_relied_on
            && test.atoms().len() == 1
            && !(is_variable && cx.tables.tuning_words.occur_in(name.text()))
            && cx.tables.speaks_of(test.text(), &topics);
        let consequence = fits.then(|| format!(
            "When {}, {} gives the answer that is meant for the opposite case, so the code that relies on it takes the wrong path.",
            when(cx, test, true),
            code(name),
        ))?;
        Some(negated(cx, test, &consequence)?.because(name, "the name says what is asked"))
    })
}

fn bug(name: Node<'_>, splices: Vec<Splice>, description: String) -> Bug {
    Bug::new(splices, format!("{} gives the opposite answer", code(name)), description)
        .because(name, "the name says what is asked")
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def has_buffer(stream):
    return stream.buffer «is not→is» None",
    ),
    (
        "rs",
        r"fn names(text: &str) -> Vec<&str> {
    text.lines().filter(|line| «!→»line.is_empty()).collect()
}",
    ),
    (
        "ts",
        r"function isJson(text: string) {
  try {
    JSON.parse(text)
    return true
  } catch {
    return «false→true»
  }
}",
    ),
    (
        "py",
        r"def compare(a, b):
    return a == b",
    ),
    (
        "rs",
        r"fn grant(scope: Option<Scope>) {
    let has_scope = scope.«is_some→is_none»();
    register(has_scope);
}",
    ),
    (
        "go",
        r"package search

func export(code Code) []string {
	matches := make([]string, 0, len(code.TextMatches))
	return matches
}",
    ),
];
