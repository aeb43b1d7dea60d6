//! Shorthands for the common shapes of code.

use super::{Tables, Variable, words};
use crate::edit::LineSpan;
use crate::syntax::{Node, Part, Role};

impl<'a> Node<'a> {
    /// The expression inside any parentheses.
    pub fn bare(self) -> Self {
        self.inside(&[Role::Paren])
    }

    /// The expression inside parentheses, borrows, awaits and error propagation.
    pub fn core(self) -> Self {
        self.inside(&[Role::Paren, Role::Borrow, Role::Await, Role::Propagate])
    }

    /// The outermost node of which this one is the [`core`](Self::core).
    pub fn wrapped(self) -> Self {
        self.and_ancestors().take_while(|outer| outer.core() == self.core()).last().unwrap_or(self)
    }

    /// A statement's expression, or the statement itself if it is no mere expression.
    pub fn effect(self) -> Self {
        self.inside(&[Role::Effect])
    }

    fn inside(mut self, wrappers: &[Role]) -> Self {
        while let Some(inner) = self.part(Part::Value).filter(|_| self.is_any(wrappers)) {
            self = inner;
        }
        self
    }

    /// The parent, if it has the role and this node is that part of it.
    pub fn held_as(self, role: Role, part: Part) -> Option<Self> {
        self.parent()?.as_a(role).filter(|parent| parent.part(part) == Some(self))
    }

    /// The last name of a variable, member, path or call: `c` for `a.b.c(x)`.
    pub fn last_name(self) -> &'a str {
        let node = self.core();
        match node.part(Part::Property).or(node.part(Part::Callee)) {
            Some(inner) => inner.last_name(),
            // A callee with type arguments wraps its name.
            None if node.held_as(Role::Call, Part::Callee).is_some() => {
                node.children().next().map_or(node.text(), Self::last_name)
            }
            None => node.text(),
        }
    }

    pub fn name(self) -> Option<&'a str> {
        self.part(Part::Name).map(Self::text)
    }

    /// The value on which a method is called.
    pub fn receiver(self) -> Option<Self> {
        self.part(Part::Callee)?
            .as_a(Role::Member)
            .filter(|member| !member.is(Role::Path))?
            .part(Part::Object)
    }

    pub fn callee_text(self) -> &'a str {
        self.part(Part::Callee).map_or("", Self::text)
    }

    /// The token that names what a call calls.
    pub fn callee_token(self) -> Option<Self> {
        let callee = self.part(Part::Callee)?;
        callee.part(Part::Property).or(callee.as_a(Role::Name))
    }

    pub fn arguments(self) -> Vec<Self> {
        match self.part(Part::Arguments) {
            Some(lone) if lone.is(Role::Comprehension) => vec![lone],
            list => list.into_iter().flat_map(Self::children).collect(),
        }
    }

    pub fn only_argument(self) -> Option<Self> {
        let arguments = self.arguments();
        (arguments.len() == 1).then(|| arguments[0])
    }

    /// The call to which this node is an argument.
    pub fn passed_to(self) -> Option<Self> {
        self.parent()?.held_as(Role::Call, Part::Arguments)
    }

    /// The call of which this node is the receiver.
    pub fn method_called(self) -> Option<Self> {
        self.held_as(Role::Member, Part::Object)?.held_as(Role::Call, Part::Callee)
    }

    /// A binary expression's left side, operator and right side.
    pub fn sides(self) -> Option<(Self, &'a str, Self)> {
        let (left, right) = (self.part(Part::Left)?, self.part(Part::Right)?);
        Some((left, self.file().source().get(left.range().end..right.range().start)?.trim(), right))
    }

    /// A variable or a chain of members: something that reads the same each time it is written.
    pub fn is_place(self) -> bool {
        self.is(Role::Name)
            || (self.is(Role::Member) && self.part(Part::Object).is_some_and(Self::is_place))
    }

    pub fn is_literal(self) -> bool {
        self.is_any(&[Role::Number, Role::True, Role::False, Role::Null])
            || self.string_value().is_some()
    }

    /// Whether it is written like a constant or an enum's variant.
    pub fn is_constant(self) -> bool {
        // Where members have capitals too, a constant is reached through no variable.
        let is_of_variable = || {
            Tables::of(self.file().language()).capitalised_members
                && self
                    .descendants()
                    .find_map(Variable::of)
                    .is_some_and(|root| root.bindings().next().is_some())
        };
        self.is_place()
            && self.last_name().trim_start_matches('_').starts_with(char::is_uppercase)
            && !is_of_variable()
    }

    /// The text between the quotes of a string without interpolation.
    pub fn string_value(self) -> Option<&'a str> {
        if !self.is(Role::String) || self.find(Role::Interpolation).next().is_some() {
            return None;
        }
        let quoted = self.text().trim_start_matches(char::is_alphabetic).trim_matches('#');
        quoted.get(1..quoted.len().checked_sub(1)?)
    }

    /// What follows the opening slash of a string that holds the path of a URL.
    pub fn route(self) -> Option<&'a str> {
        self.as_a(Role::String)?.text().trim_start_matches('f').get(1..)?.strip_prefix('/')
    }

    pub fn mentions(self, code: &str) -> bool {
        words::mentions(self.text(), code)
    }

    /// The statement that holds this node.
    pub fn statement(self) -> Option<Self> {
        self.and_ancestors().find(|node| node.parent().is_some_and(|parent| parent.is(Role::Block)))
    }

    /// The statement that consists of this expression alone.
    pub fn as_statement(self) -> Option<Self> {
        self.statement().filter(|statement| statement.effect().core() == self.core())
    }

    /// The statements of one of this node's bodies, which may be a block or a lone statement.
    pub fn body(self, part: Part) -> Vec<Self> {
        self.parts(part)
            .flat_map(
                |body| if body.is(Role::Block) { body.children().collect() } else { vec![body] },
            )
            .collect()
    }

    /// The statements after this node's own, in its block.
    pub fn following(self) -> impl Iterator<Item = Self> {
        self.statement().into_iter().flat_map(Self::later_siblings)
    }

    /// The nearest function with a name, or failing that the outermost one.
    pub fn function(self) -> Option<Self> {
        let functions = || self.and_ancestors().filter(|node| node.is(Role::Function));
        functions().find(|function| function.name().is_some()).or_else(|| functions().last())
    }

    pub fn function_name(self) -> &'a str {
        self.function().and_then(Self::name).unwrap_or_default()
    }

    pub fn is_in_constructor(self) -> bool {
        let name = self.function_name();
        Tables::of(self.file().language()).constructors.has(name)
            || self.enclosing(Role::Class).and_then(Node::name) == Some(name)
    }

    /// The outermost function around this node, or its top-level statement.
    pub fn unit(self) -> Self {
        let function = self.and_ancestors().filter(|node| node.is(Role::Function)).last();
        function.or(self.statement()).unwrap_or(self)
    }

    /// The nearest ancestor with the role, within the same function.
    pub fn within(self, role: Role) -> Option<Self> {
        self.and_ancestors()
            .skip(1)
            .take_while(|node| !node.is(Role::Function))
            .find(|node| node.is(role))
    }

    /// The nodes inside this one that have the role, but for those in nested functions.
    pub fn own(self, role: Role) -> impl Iterator<Item = Self> {
        let owner = self.as_a(Role::Function).or(self.enclosing(Role::Function));
        self.find(role).filter(move |node| node.enclosing(Role::Function) == owner)
    }

    /// The whole-line comments directly above this node, past any decorators.
    pub fn comment_above(self) -> Option<LineSpan> {
        let starts_in = |line: u32, role: Role| {
            self.file()
                .first_node_on(line)
                .is_some_and(|node| node.and_ancestors().any(|outer| outer.is(role)))
        };
        let last = (1..self.lines().start).rev().find(|&line| !starts_in(line, Role::Decorator))?;
        let first = (1..=last).rev().take_while(|&line| starts_in(line, Role::Comment)).last()?;
        Some(LineSpan::new(first, last))
    }

    /// A function's docstring, or the comment above it.
    pub fn documentation(self) -> Option<LineSpan> {
        self.part(Part::Doc).map(Self::lines).or_else(|| self.comment_above())
    }

    /// The lines of a function or compound statement up to where its body starts.
    pub fn header(self) -> LineSpan {
        let parts = [
            Part::Name,
            Part::Parameters,
            Part::Returns,
            Part::Condition,
            Part::Iterable,
            Part::Subject,
        ];
        let end =
            parts.iter().filter_map(|&part| self.part(part)).map(|part| part.lines().end).max();
        LineSpan::new(self.lines().start, end.unwrap_or(0).max(self.lines().start))
    }

    /// The variable, field or key that receives this value.
    pub fn destination(self) -> Option<Self> {
        let mut holders = self
            .and_ancestors()
            .skip(1)
            .take_while(|node| !node.is_any(&[Role::Block, Role::Function]));
        holders
            .find_map(|holder| holder.part(Part::Key).or(holder.part(Part::Target)))
            .filter(|target| !target.contains(self))
    }
}
