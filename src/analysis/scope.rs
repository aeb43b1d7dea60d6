//! Variables: where they are bound, read and written.
//!
//! A variable is a name within the function that binds it. Block scopes are not told apart, so a
//! name that is bound twice there is simply not [`Variable::declaration`]-unique, and guards skip it.

use crate::syntax::{Node, Part, Role};

#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub name: &'a str,
    /// The function that binds it, or the file.
    pub scope: Node<'a>,
}

impl<'a> Variable<'a> {
    pub fn of(name: Node<'a>) -> Option<Self> {
        name.is(Role::Name).then(|| Self::seen_from(name, name.text()))
    }

    /// What `name` would mean at this place.
    pub fn seen_from(place: Node<'a>, name: &'a str) -> Self {
        let functions = place.and_ancestors().filter(|node| node.is(Role::Function));
        let binder = functions
            .map(|scope| Self { name, scope })
            .find(|variable| variable.bindings().next().is_some());
        binder.unwrap_or(Self { name, scope: place.file().root() })
    }

    pub fn is_local(self) -> bool {
        self.scope.is(Role::Function)
    }

    pub fn bindings(self) -> impl Iterator<Item = Node<'a>> {
        let owner = self.scope.as_a(Role::Function);
        self.scope.bindings(self.name).filter(move |name| name.enclosing(Role::Function) == owner)
    }

    pub fn reads(self) -> impl Iterator<Item = Node<'a>> {
        self.occurrences().filter(|name| {
            !name.is(Role::Binding) && name.held_as(Role::Assign, Part::Target).is_none()
        })
    }

    /// The parameter or declaration that introduces it, if that binds this name alone.
    pub fn origin(self) -> Option<Node<'a>> {
        let first = self.bindings().next()?;
        let parameter = first.and_ancestors().take(3).find(|node| {
            node.is(Role::Parameter)
                && (node.is(Role::Variadic) || node.part(Part::Name) == Some(first))
        });
        parameter.or(first.held_as(Role::Declare, Part::Target))
    }

    /// Its origin, if nothing binds or assigns it again.
    pub fn declaration(self) -> Option<Node<'a>> {
        let is_set = |name: &Node<'_>| {
            name.is(Role::Binding)
                || [Role::Assign, Role::Update]
                    .iter()
                    .any(|&role| name.held_as(role, Part::Target).is_some())
        };
        self.origin().filter(|_| self.occurrences().filter(is_set).take(2).count() == 1)
    }

    /// The one value that it ever holds.
    pub fn value(self) -> Option<Node<'a>> {
        self.declaration()?.as_a(Role::Declare)?.part(Part::Value)
    }

    pub fn parameter(self) -> Option<Node<'a>> {
        self.origin()?.as_a(Role::Parameter)
    }

    fn occurrences(self) -> impl Iterator<Item = Node<'a>> {
        self.scope.names(self.name)
    }
}

impl Node<'_> {
    /// The value behind an expression: a variable's one value, or else the expression itself.
    pub fn resolved(self) -> Self {
        Variable::of(self.core()).and_then(Variable::value).unwrap_or(self).core()
    }
}
