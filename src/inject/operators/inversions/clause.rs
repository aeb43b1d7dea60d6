//! One test of a branch's condition, as the operators that invert such tests see it.

use crate::inject::operators::prelude::*;

#[derive(Clone, Copy)]
pub struct Clause<'a> {
    cx: Context<'a>,
    pub branch: Node<'a>,
    /// With its negation, if it has one.
    pub test: Node<'a>,
}

impl<'a> Clause<'a> {
    /// The single tests of a branch that does more than log. The last comes first, as the earlier
    /// ones often only protect it.
    pub fn all(cx: Context<'a>, branch: Node<'a>) -> impl Iterator<Item = Self> {
        let is_report = |later: Node<'a>| {
            let mut calls = later.having(&[Role::Call, Role::Macro]).peekable();
            calls.peek().is_some()
                && calls.all(|it| {
                    cx.is_quiet(it) || cx.tables.incidental_words.occur_in(it.last_name())
                })
        };
        let guards_report = branch.guard_exit(cx.tables).is_some_and(|exit| {
            exit.text().trim_end_matches(';') == "return" && branch.body(Part::Then).len() == 1
        }) && branch.following().next().is_some()
            && branch.following().all(is_report);
        let is_idle = branch.is(Role::If) && (cx.only_logs(branch) || guards_report);
        let condition = branch.part(Part::Condition).filter(|_| !is_idle);
        let tests = condition.map(Node::clauses).unwrap_or_default();
        let subjects: Vec<_> = tests.iter().map(|test| test.unnegated().0).collect();
        let stands_alone = move |test: &Node<'a>| {
            let own = test.unnegated().0;
            // Inverting `a` in `a && a.b` only contradicts the rest.
            let protects = |other: &Node<'a>| own.precedes(*other) && other.mentions(own.text());
            // In `!a || !a.b`, `b` is often a method, which a checker knows to be there.
            let is_probe = |other: &Node<'a>| {
                cx.tables.narrows_by_literal
                    && own != *test
                    && own.part(Part::Object).is_some_and(|it| it.text() == other.text())
            };
            test.atoms().len() == 1
                && !subjects.iter().any(|other| protects(other) || is_probe(other))
        };
        tests.into_iter().rev().filter(stands_alone).map(move |test| Self { cx, branch, test })
    }

    /// The statement by which the branch leaves, if leaving is all that it does.
    pub fn bare_exit(self) -> Option<Node<'a>> {
        self.branch.guard_exit(self.cx.tables).filter(|&exit| self.action() == Some(exit))
    }

    /// The first thing that the branch does, logs aside.
    pub fn action(self) -> Option<Node<'a>> {
        self.branch.body(Part::Then).into_iter().find(|it| !self.cx.is_log(it.effect().core()))
    }

    /// The inverted test, with a description that ends in what now happens.
    pub fn inverted(self, consequence: &str) -> Option<Bug> {
        inverted(self.cx, self.test, consequence)
    }

    /// The inverted test, described by when `action`, in the branch, now runs.
    pub fn misleading(self, action: Node<'a>) -> Option<Bug> {
        let is_alternative = self.branch.part(Part::Condition)?.bare().is_or();
        let when = if is_alternative { "also" } else { "only" };
        self.inverted(&format!(
            "{} is now reached {when} when {} does not hold, the opposite of the case that it is written for.",
            code(action),
            code(self.test)
        ))
    }
}

/// The bug of one inverted test, unless a type checker relies on that test.
pub fn inverted<'a>(cx: Context<'a>, test: Node<'a>, consequence: &str) -> Option<Bug> {
    let is_cast = test.bare().text().starts_with("!!");
    let splices = rewrite::negate(test, cx.tables).filter(|_| !is_cast && !cx.narrows(test))?;
    let wrong = quote(&rewrite::preview(test, &splices));
    let title = format!("Inverted condition {wrong} in {}", owner(test));
    let description =
        format!("The condition {wrong} is inverted; it should be {}. {consequence}", code(test));
    Some(Bug::new(splices, title, description))
}
