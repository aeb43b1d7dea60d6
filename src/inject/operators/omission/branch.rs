//! The handling of one special case: a small `if` that does not leave, or an arm beside a default.

use super::guard::may_only_save_work;
use super::{Omission, purpose};
use crate::inject::operators::prelude::*;

const LONGEST: u32 = 6;

pub fn at<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Omission<'a>> {
    (node.lines().count() <= LONGEST).then_some(())?;
    if node.is(Role::Arm) { arm(cx, node) } else { special_case(cx, node.as_a(Role::If)?) }
}

fn special_case<'a>(cx: Context<'a>, branch: Node<'a>) -> Option<Omission<'a>> {
    let statement = branch.as_statement().filter(|_| branch.part(Part::Else).is_none())?;
    let condition =
        branch.part(Part::Condition).filter(|_| branch.part(Part::Setup).is_none())?.bare();
    let [only] = branch.body(Part::Then)[..] else { return None };
    let step = only.effect().core();
    let changed = cx.changed_by(step);
    let is_work =
        changed.is_some() || step.is(Role::Call) && !cx.tables.is_failure(step) && !cx.is_log(step);
    // A value that is given is passed on. Any other test of presence may only spare needless work.
    let passes_on = |test: Node<'a>| match cx.test(test) {
        Some(
            Test::IsSet { value, holds: true } | Test::HasItems { collection: value, holds: true },
        ) => changed.is_some_and(|it| it.text() != value.text()),
        _ => false,
    };
    let is_special =
        passes_on(condition) || !condition.atoms().into_iter().any(|it| may_only_save_work(cx, it));
    // The variable would be left constant, or with a type that the checker did not expect.
    let is_needed =
        changed.and_then(Variable::of).filter(|it| it.is_local()).is_some_and(|variable| {
            let is_rebound = !cx.is_in_place(step);
            let is_only_change =
                cx.changes_to(variable.name, variable.scope).all(|it| branch.contains(it));
            is_rebound && cx.narrows(condition) && condition.mentions(variable.name)
                || is_only_change && (is_rebound || cx.tables.has_ownership)
        });
    // The test may be all that reads an earlier assignment, which the compiler would then report.
    let is_reassigned = |it: Variable<'a>| it.is_local() && it.declaration().is_none();
    let leaves_dead_store = cx.tables.warns_of_dead_code
        && Variable::of(condition.unnegated().0).is_some_and(is_reassigned);
    let is_incidental = cx.tables.tuning_words.occur_in(step.text())
        || cx.tables.incidental_words.occur_in(step.text());
    if !is_work
        || !is_special
        || is_needed
        || leaves_dead_store
        || is_incidental
        || condition.atoms().len() > 2
        || condition.is(Role::Match)
    {
        return None;
    }
    let (case, function) = (when(cx, condition, true), owner(branch));
    Some(Omission {
        part: condition,
        context: step,
        splices: rewrite::delete_with_comment(statement)?,
        title: format!("{function} ignores the case that {case}"),
        effect: format!(
            "When {case}, {function} takes no notice: it never runs {}, and behaves as in the ordinary case.",
            code(step)
        ),
        missing: format!("the handling of {}", code(condition)),
        severity: Severity::Medium,
        is_obvious: purpose(branch).is_none(),
        is_safeguard: false,
        serves_alike: Box::new(move |twin| {
            let other = twin.tested_by().map(|it| it.body(Part::Then)).unwrap_or_default();
            other.iter().any(|it| it.effect().core().is_alike(step))
        }),
    })
}

fn arm<'a>(cx: Context<'a>, arm: Node<'a>) -> Option<Omission<'a>> {
    let written = arm.part(Part::Pattern)?;
    let pattern = written
        .descendants()
        .take_while(|it| it.range() == written.range())
        .find(|it| it.is_constant())?;
    let subject = arm.enclosing(Role::Switch)?.part(Part::Subject)?;
    let is_default = |it: &Node<'a>| it.part(Part::Pattern).is_none_or(|it| it.text() == "_");
    let default = arm.later_siblings().filter(|it| it.is(Role::Arm)).find(is_default)?;
    let action = *arm.body(Part::Body).iter().find(|it| !cx.is_log(it.effect().core()))?;
    let leaves = |it: Node<'a>| {
        it.body(Part::Body).last().is_some_and(|it| it.is_any(&[Role::Break, Role::Return]))
    };
    let previous = arm.previous_sibling().filter(|it| it.is(Role::Arm))?;
    let falls_through = cx.tables.break_leaves_switch
        && !cx.tables.unused_imports_fail
        && !(leaves(previous) && leaves(arm));
    let text = cx.file.text();
    let lines = LineSpan::new(
        arm.comment_above().map_or(arm.lines().start, |it| it.start),
        arm.tokens().filter(|it| !it.text().trim().is_empty()).last()?.lines().end,
    );
    let is_alone = previous.tokens().filter(|it| !it.text().trim().is_empty()).last()?.lines().end
        + 1
        == lines.start
        && arm.later_siblings().next()?.lines().start > lines.end;
    (is_alone && !falls_through && !default.text().contains(action.text())).then_some(())?;
    Some(Omission {
        part: pattern,
        context: action,
        splices: vec![Splice::new(text.bytes_of(lines), "")],
        title: format!("{} does not handle {}", owner(arm), code(pattern)),
        effect: format!(
            "When {} is {}, {} falls into its default case instead of {}, so that value is treated like an unknown one.",
            code(subject),
            code(pattern),
            owner(arm),
            code(action),
        ),
        missing: format!("a case for {}", code(pattern)),
        severity: Severity::Medium,
        is_obvious: true,
        is_safeguard: false,
        serves_alike: Box::new(move |twin| {
            let other = twin
                .enclosing(Role::Arm)
                .filter(|it| it.part(Part::Pattern).is_some_and(|it| it.contains(twin)));
            other.is_some_and(|other| other.parent() != arm.parent())
                && cx.pr.is_some_and(|pr| pr.adds(twin))
        }),
    })
}
