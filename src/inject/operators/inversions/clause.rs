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

    /// The inverted test, with a description that starts with what happens.
    pub fn inverted(self, consequence: &str) -> Option<Bug> {
        inverted(self.cx, self.test, consequence)
    }

    /// The inverted test, described by a case in which the branch goes the wrong way.
    pub fn misleading(self) -> Option<Bug> {
        let (cx, condition) = (self.cx, self.branch.part(Part::Condition)?.bare());
        let is_lone_check =
            condition.clauses().len() == 1 && self.branch.guard_failure(cx.tables).is_some();
        let is_taken = condition.is_or() || is_lone_check;
        let rest = if condition.is_and() { " and the other tests pass" } else { "" };
        self.inverted(&format!(
            "When {}{rest}, {} {}.",
            when(cx, self.test, !is_taken),
            owner(self.test),
            outcome(cx, condition, is_taken)?,
        ))
    }
}

/// The bug of one inverted test, unless a type checker relies on that test.
pub fn inverted<'a>(cx: Context<'a>, test: Node<'a>, consequence: &str) -> Option<Bug> {
    negated(cx, test, consequence).filter(|_| !cx.narrows(test))
}

/// The edit of every operator in this group.
pub fn negated<'a>(cx: Context<'a>, test: Node<'a>, consequence: &str) -> Option<Bug> {
    let splices =
        rewrite::negate(test, cx.tables).filter(|_| !test.bare().text().starts_with("!!"))?;
    let wrong = quote(&rewrite::preview(test, &splices));
    let title = format!("Inverted condition {wrong} in {}", owner(test));
    let description =
        format!("{consequence} The test {wrong} is inverted, and should be {}.", code(test));
    Some(Bug::new(splices, title, description))
}
