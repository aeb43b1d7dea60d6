//! The statements between a call that takes a lock and the call that gives it back.

use crate::inject::operators::prelude::*;

const MAX_RIVALS: usize = 30;

pub struct Locked<'a> {
    pub lock: Node<'a>,
    /// The statements that take the lock and give it back.
    pub ends: [Node<'a>; 2],
    pub body: Vec<Node<'a>>,
}

/// A field that two functions use under one lock, and that at least one of them changes.
pub struct Contested<'a> {
    pub field: Node<'a>,
    pub change: Option<Node<'a>>,
    /// The other function's use.
    pub rival: Node<'a>,
}

impl<'a> Locked<'a> {
    pub fn by(cx: Context<'a>, take: Node<'a>) -> Option<Self> {
        let (_, give) = cx.tables.lock_calls.iter().find(|(name, _)| name == take.last_name())?;
        let (lock, statement) =
            (take.receiver().filter(|it| it.is(Role::Member))?, take.as_statement()?);
        let gives = |it: &Node<'a>| {
            it.last_name() == give && it.receiver().map(Node::text) == Some(lock.text())
        };
        let mut releases = statement.following().flat_map(|it| it.find(Role::Call)).filter(gives);
        let end = releases.next()?.statement().filter(|it| it.parent() == statement.parent())?;
        let later = statement.following().filter(|&it| it != end);
        let body = later.take_while(|it| end.is(Role::Defer) || it.precedes(end)).collect();
        releases.next().is_none().then_some(Self { lock, ends: [statement, end], body })
    }

    pub fn contested(&self, cx: Context<'a>) -> Option<Contested<'a>> {
        let waits = self
            .body
            .iter()
            .any(|it| it.mentions(self.lock.text()) || it.text().contains(".Wait("));
        let function = self.lock.function().filter(|_| !waits)?;
        let class =
            |it: Node<'a>| it.function().and_then(|it| it.part(Part::Owner)).map(Node::text);
        let takes_it = |call: &Node<'a>| {
            call.receiver().is_some_and(|it| it.last_name() == self.lock.last_name())
                && call.function() != Some(function)
                && class(*call) == class(self.lock)
        };
        let others =
            cx.file.root().find(Role::Call).filter(takes_it).filter_map(|it| Self::by(cx, it));
        let rivals: Vec<_> = others.take(MAX_RIVALS).flat_map(|other| other.uses(cx)).collect();
        let mut own = self.uses(cx);
        own.sort_by_key(|(_, change)| change.is_none());
        own.into_iter().find_map(|(field, change)| {
            let conflicts = |(other, its_change): &&(Node<'a>, Option<Node<'a>>)| {
                other.last_name() == field.last_name() && change.or(*its_change).is_some()
            };
            Some(Contested { field, change, rival: rivals.iter().find(conflicts)?.0 })
        })
    }

    /// The fields of the lock's owner that the body uses, each with the statement that changes it there.
    fn uses(&self, cx: Context<'a>) -> Vec<(Node<'a>, Option<Node<'a>>)> {
        let owner = self.lock.part(Part::Object).map(Node::text);
        let members = self.body.iter().flat_map(|it| it.own(Role::Member));
        let fields = members.filter(|it| {
            it.part(Part::Object).map(Node::text) == owner
                && it.held_as(Role::Call, Part::Callee).is_none()
                && !cx.is_quiet(*it)
        });
        let change = |field: Node<'a>| {
            let step = field.statement()?.effect();
            let deletes =
                step.callee_text() == "delete" && step.arguments().first() == Some(&field);
            (deletes || !step.is(Role::Call) && cx.changed_by(step) == Some(field)).then_some(step)
        };
        fields.map(|field| (field, change(field))).collect()
    }
}
