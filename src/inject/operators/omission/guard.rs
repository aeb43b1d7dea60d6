//! A whole early exit: `if closed: raise …`, `if hidden: continue`.

use super::{
    Omission, is_about_security, is_tested_apart, purpose, specific_word, tests_for_state,
};
use crate::inject::operators::prelude::*;

/// An error with one of these words is for a state that no input brings about.
const PRECAUTIONS: &[&str] = &[
    "panic",
    "unreachable",
    "internal",
    "unexpected",
    "unexpectedly",
    "bug",
    "invariant",
    "assertion",
    "impossible",
    "never",
    "implemented",
    "nil",
    "null",
];

pub fn at<'a>(cx: Context<'a>, guard: Node<'a>) -> Option<Omission<'a>> {
    let exit = guard.guard_exit(cx.tables).filter(|_| guard.part(Part::Setup).is_none())?;
    let condition = guard.part(Part::Condition)?.bare();
    let only_leaves =
        guard.body(Part::Then).iter().all(|&it| it == exit || cx.is_log(it.effect().core()));
    let passes_error_on = condition.atoms().iter().any(|it| {
        it.find(Role::Name).any(|name| words::has_any(name.text(), &["err", "error", "ok"]))
    });
    if !only_leaves || passes_error_on || condition.atoms().len() > 2 {
        return None;
    }
    let work = guarded_work(cx, guard)?;
    let fails = cx.tables.is_failure(exit.effect());
    let matters =
        if fails { is_only_check(cx, guard, exit) } else { changes_the_result(cx, guard, exit) };
    let splices = rewrite::delete_with_comment(guard.as_statement()?)
        .filter(|_| matters && !cx.narrows(condition))?;
    let (case, function) = (when(cx, condition, true), owner(guard));
    let (title, consequence) = if fails {
        let consequence = format!(
            "{} instead of failing with {}, so that input gets through without the caller being told",
            if work.effect().is(Role::Return) || work.callee_text() == "Ok" {
                "returns normally".to_owned()
            } else if work.effect().is(Role::If) || work.find(Role::Call).next().is_none() {
                "carries on".to_owned()
            } else {
                format!("goes on to {}", code(work))
            },
            error(exit)
        );
        (format!("{function} does not reject the case that {case}"), consequence)
    } else if exit.effect().is(Role::Continue) {
        let consequence = format!(
            "handles that item like the others instead of skipping it, so it wrongly gets to {}",
            code(work)
        );
        (format!("{function} does not skip an item when {case}"), consequence)
    } else {
        let consequence = format!("still runs {}, where it should do nothing", code(work));
        (format!("{function} does not stop when {case}"), consequence)
    };
    let is_state = tests_for_state(cx, condition, true);
    Some(Omission {
        part: condition,
        context: if fails { exit } else { work },
        splices,
        title,
        effect: format!("When {case}, {function} {consequence}."),
        missing: format!("the check for {}", code(condition)),
        severity: Severity::Medium,
        is_obvious: !fails && !is_state && purpose(guard).is_none(),
        is_safeguard: is_about_security(guard),
        serves_alike: Box::new(move |twin| {
            let other = twin.tested_by().and_then(|it| Some((it, it.guard_exit(cx.tables)?)));
            is_state && is_tested_apart(twin, condition)
                || other.is_some_and(|(other, its_exit)| {
                    // A guard that the PR itself adds to several functions is for the same new case in each.
                    let is_new = cx.pr.is_some_and(|pr| pr.adds(twin))
                        && twin.unit() != guard.unit()
                        && specific_word(cx, condition).is_some();
                    cx.tables.is_failure(its_exit.effect()) == fails
                        && (is_new
                            || fails && its_exit.is_alike(exit)
                            || guard_the_same(cx, guard, other))
                })
        }),
    })
}

/// Whether a failing guard is for real input, and no later one would turn the same value away.
fn is_only_check<'a>(cx: Context<'a>, guard: Node<'a>, exit: Node<'a>) -> bool {
    let Some(condition) = guard.part(Part::Condition) else { return false };
    let is_subject = |it: &Node<'a>| {
        it.is_place()
            && [(Role::Member, Part::Object), (Role::Call, Part::Callee)]
                .iter()
                .all(|&(role, part)| it.held_as(role, part).is_none())
            && !it.is_constant()
    };
    let subjects: Vec<_> = condition.descendants().filter(is_subject).collect();
    let tests_again = |later: Node<'a>| {
        let test = later.part(Part::Condition).filter(|_| later.guard_failure(cx.tables).is_some());
        test.is_some_and(|test| subjects.iter().any(|it| test.mentions(it.text())))
    };
    // Checking a parameter for null is a habit, more often than a need.
    let is_habit = matches!(cx.test(condition), Some(Test::IsSet { value, .. })
        if !cx.tables.has_truthiness && Variable::of(value).and_then(Variable::parameter).is_some());
    !words::has_any(exit.text(), PRECAUTIONS)
        && !is_habit
        && !guard.following().any(|later| tests_again(later.effect()))
}

/// Whether a guard that leaves quietly does more than save time.
fn changes_the_result<'a>(cx: Context<'a>, guard: Node<'a>, exit: Node<'a>) -> bool {
    let Some(condition) = guard.part(Part::Condition) else { return false };
    let gives_nothing = exit.effect().part(Part::Value).is_none_or(|it| it.text() == "Ok(())");
    let has_effect = |later: Node<'a>| {
        later.having(&[Role::Call, Role::Assign, Role::Update, Role::Yield]).any(|step| {
            let is_local = step.is(Role::Declare)
                || step.part(Part::Target).is_some_and(|it| it.is(Role::Name));
            (step.is(Role::Yield) || step.as_statement().is_some())
                && !is_local
                && !cx.is_quiet(step)
        })
    };
    gives_nothing
        && !exit.effect().is(Role::Break)
        && !condition.atoms().into_iter().any(|test| may_only_save_work(cx, test))
        && guard.following().any(has_effect)
}

/// Whether a test asks if there is anything to do, or if it has been done before.
pub fn may_only_save_work<'a>(cx: Context<'a>, test: Node<'a>) -> bool {
    const REPEATS: &[&str] = &[
        "seen",
        "visited",
        "already",
        "dirty",
        "changed",
        "initialized",
        "loaded",
        "same",
        "equal",
        "equals",
        "swap",
    ];
    if tests_for_state(cx, test, test.unnegated().1) {
        return false;
    }
    let is_fixed = |side: Node<'a>| side.is_literal() || side.is_constant();
    let compares_values = test.sides().is_some_and(|(left, operator, right)| {
        !operator.ends_with("in") && !is_fixed(left) && !is_fixed(right)
            || ["0", "1", "\"\"", "''"].contains(&right.text())
            || cx.tables.length_of(left).is_some() && right.text() == "2"
    });
    let is_about_presence = match cx.test(test) {
        Some(Test::IsSet { value, .. }) => {
            value != test.unnegated().0 || !cx.tables.flag_words.occur_in(value.last_name())
        }
        Some(Test::HasItems { .. }) => true,
        Some(Test::Contains { collection, .. }) => {
            !collection.is_constant() && !collection.is(Role::List)
        }
        None => false,
    };
    compares_values
        || is_about_presence
        || words::has_any(test.text(), REPEATS)
        || cx.tables.tuning_words.occur_in(test.text())
}

/// Whether two guards stand before the same call.
fn guard_the_same<'a>(cx: Context<'a>, guard: Node<'a>, other: Node<'a>) -> bool {
    let calls = |guard: Node<'a>| {
        let calls = guard.following().take(4).flat_map(|later| later.find(Role::Call));
        let names = calls.filter(move |&call| !cx.is_quiet(call)).map(Node::last_name);
        names.filter(move |name| !cx.tables.topics(name).is_empty())
    };
    calls(guard).any(|name| calls(other).any(|its| its == name))
}
