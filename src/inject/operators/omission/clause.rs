//! One test of several that "and" or "or" join.

use super::guard::may_only_save_work;
use super::{Omission, is_about_security, is_tested_apart, tests_for_state};
use crate::inject::operators::prelude::*;

pub fn at<'a>(cx: Context<'a>, joined: Node<'a>) -> Vec<Omission<'a>> {
    let is_chain = |node: Node<'a>| node.is_and() || node.is_or();
    if !is_chain(joined) || joined.wrapped().parent().is_some_and(is_chain) {
        return Vec::new();
    }
    // The first test is usually the common case, unless it rules something out.
    let mut clauses = joined.clauses();
    let first = clauses.remove(0);
    let is_exception = joined.is_and() && first.is(Role::Not);
    let exceptions = clauses.into_iter().rev().chain(is_exception.then_some(first));
    let omissions = exceptions.filter_map(|clause| without(cx, joined, clause));
    omissions.chain(unprotected(cx, joined, first)).collect()
}

fn without<'a>(cx: Context<'a>, joined: Node<'a>, clause: Node<'a>) -> Option<Omission<'a>> {
    let clauses = joined.clauses();
    let (first, is_and) = (*clauses.iter().find(|&&it| it != clause)?, joined.is_and());
    let protects =
        |later: &Node<'a>| clause.precedes(*later) && later.mentions(clause.unnegated().0.text());
    // A branch that sets what the test reads would only set it again.
    let then = joined.tested_by().and_then(|branch| branch.part(Part::Then));
    let is_repeat =
        then.is_some_and(|then| cx.changes_to(clause.unnegated().0.text(), then).next().is_some());
    // Another block may declare the same name, so the gate's count of its uses is not enough.
    let is_last_use = |name: Node<'a>| {
        let variable = Variable::of(name).filter(|it| it.is_local());
        variable.is_some_and(|it| {
            it.bindings().count() > 1 && it.reads().count() <= it.bindings().count()
        })
    };
    if is_repeat
        || clause.find(Role::Assign).next().is_some()
        || clause.find(Role::Name).any(is_last_use)
        || clause.atoms().len() > 1
        || may_only_save_work(cx, clause)
        || clauses.iter().any(protects)
    {
        return None;
    }
    let consequence = outcome(cx, joined, is_and)?;
    let is_safe = !cx.narrows(clause) || !is_and && only_narrows_further(cx, joined, clause);
    let splices = rewrite::delete_clause(joined, clause, cx.tables).filter(|_| is_safe)?;
    let lost = when(cx, clause, !is_and);
    let case = match is_and {
        true if clauses.len() == 2 => format!("{} but {lost}", when(cx, first, true)),
        true => format!("{lost} and the other tests pass"),
        false => lost.clone(),
    };
    let is_state = tests_for_state(cx, clause, !is_and);
    Some(Omission {
        part: clause,
        context: first,
        splices,
        title: format!("{} overlooks the case that {lost}", owner(joined)),
        effect: format!("When {case}, {} {consequence}.", owner(joined)),
        missing: format!("the test {}", code(clause)),
        severity: Severity::Medium,
        is_obvious: !is_state,
        is_safeguard: is_about_security(clause),
        serves_alike: Box::new(move |twin| {
            let chain = twin.and_ancestors().skip(1).take_while(|it| it.is_and() || it.is_or());
            // A test that the PR itself adds in several places belongs to the same new case in each.
            let is_new = cx.pr.is_some_and(|pr| pr.adds(twin))
                && specific_word(cx, clause).is_some()
                && twin.unit() != clause.unit()
                && (twin.tested_by().is_some()
                    || twin.parent().is_some_and(|it| it.is_and() || it.is_or()));
            is_new
                || is_state && is_tested_apart(twin, clause)
                || chain.last().is_some_and(|other| {
                    other != joined
                        && other.is_and() == is_and
                        && other.clauses().iter().any(|&it| it != twin && it.is_alike(first))
                })
        }),
    })
}

/// With one alternative fewer, a branch that nothing else depends on knows more than before.
pub fn only_narrows_further<'a>(cx: Context<'a>, test: Node<'a>, dropped: Node<'a>) -> bool {
    let wanted =
        dropped.part(Part::Right).or(dropped.arguments().last().copied()).unwrap_or(dropped);
    let is_positive = dropped.unnegated().1 && !dropped.text().contains("!=");
    test.tested_by().is_some_and(|branch| {
        is_positive
            && branch.part(Part::Else).is_none()
            && branch.guard_exit(cx.tables).is_none()
            && branch.part(Part::Then).is_some_and(|then| !then.text().contains(wanted.text()))
    })
}

/// `config != nil && config.Strict`, where no type checker insists on the first test.
fn unprotected<'a>(cx: Context<'a>, joined: Node<'a>, check: Node<'a>) -> Option<Omission<'a>> {
    let Test::IsSet { value, holds } = cx.test(check).filter(|_| check.is_comparison())? else {
        return None;
    };
    let next =
        *joined.clauses().get(1).filter(|_| holds == joined.is_and() && value.is(Role::Member))?;
    let reads_it = |it: &Node<'a>| {
        it.part(Part::Object).is_some_and(|it| it.text() == value.text())
            && it.held_as(Role::Call, Part::Callee).is_none()
            && !it.text().contains("?.")
    };
    let access =
        next.atoms()[0].find(Role::Member).find(reads_it).filter(|_| !cx.narrows(check))?;
    Some(Omission {
        part: value,
        context: value,
        splices: rewrite::delete_clause(joined, check, cx.tables)?,
        title: format!("{} uses {} without a null check", owner(joined), code(value)),
        effect: format!(
            "When {}, {} crashes at {}.",
            when(cx, check, !holds),
            owner(joined),
            code(access)
        ),
        missing: format!("a null check of {}", code(value)),
        severity: Severity::High,
        is_obvious: false,
        is_safeguard: false,
        serves_alike: Box::new(move |twin| {
            twin.unit() != value.unit()
                && twin
                    .parent()
                    .and_then(Node::sides)
                    .is_some_and(|(_, _, other)| other.is(Role::Null))
        }),
    })
}

/// A name of several words that is no local variable's, or a string.
pub fn specific_word<'a>(cx: Context<'a>, test: Node<'a>) -> Option<&'a str> {
    let strings = test.find(Role::String).filter_map(Node::string_value);
    let places = test.descendants().filter(|&it| {
        it.is_place()
            && !Variable::of(it).is_some_and(Variable::is_local)
            && it.held_as(Role::Member, Part::Object).is_none()
    });
    let mut names = places.map(Node::last_name).filter(|name| cx.tables.topics(name).len() > 1);
    strings.rev().find(|it| it.len() > 2).or_else(|| names.next())
}
