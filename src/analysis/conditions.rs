//! What a condition tests.

use super::{Context, Kind, Tables};
use crate::syntax::{Node, Part, Role};

const OPPOSITES: [(&str, &str); 8] = [
    ("==", "!="),
    ("===", "!=="),
    ("is", "is not"),
    ("in", "not in"),
    ("<", ">="),
    (">", "<="),
    ("and", "or"),
    ("&&", "||"),
];

/// A comparison's negation, or the other of "and" and "or".
pub fn opposite(operator: &str) -> Option<&'static str> {
    OPPOSITES
        .iter()
        .find_map(|&(a, b)| (a == operator).then_some(b).or((b == operator).then_some(a)))
}

/// A condition that the analysis understands. `holds` says which answer makes it true.
#[derive(Clone, Copy)]
pub enum Test<'a> {
    HasItems { collection: Node<'a>, holds: bool },
    IsSet { value: Node<'a>, holds: bool },
    Contains { collection: Node<'a>, key: Node<'a>, holds: bool },
}

impl<'a> Node<'a> {
    pub fn is_and(self) -> bool {
        matches!(self.sides(), Some((_, "and" | "&&", _)))
    }

    pub fn is_or(self) -> bool {
        matches!(self.sides(), Some((_, "or" | "||", _)))
    }

    pub fn is_comparison(self) -> bool {
        self.sides().is_some_and(|(_, operator, _)| opposite(operator).is_some())
            && !self.is_and()
            && !self.is_or()
    }

    /// The expression under any negations, and whether their number is even.
    pub fn unnegated(self) -> (Self, bool) {
        match self.bare().as_a(Role::Not).and_then(|not| not.part(Part::Value)).map(Self::unnegated)
        {
            Some((inner, positive)) => (inner, !positive),
            None => (self.bare(), true),
        }
    }

    /// The tests that "and", "or" and "not" join into this condition.
    pub fn atoms(self) -> Vec<Self> {
        let (node, _) = self.unnegated();
        match node.sides().filter(|_| node.is_and() || node.is_or()) {
            Some((left, _, right)) => [left.atoms(), right.atoms()].concat(),
            None => vec![node],
        }
    }

    /// The operands of a chain of "and", or of "or", each with its own negation.
    pub fn clauses(self) -> Vec<Self> {
        let node = self.bare();
        match node.sides().filter(|_| node.is_and() || node.is_or()) {
            Some((left, operator, right)) if left.sides().is_some_and(|it| it.1 == operator) => {
                [left.clauses(), vec![right]].concat()
            }
            Some((left, _, right)) => vec![left, right],
            None => vec![node],
        }
    }

    /// The `if` of which this is the whole condition.
    pub fn tested_by(self) -> Option<Self> {
        self.wrapped().and_ancestors().take(3).find(|node| {
            node.is(Role::If)
                && node.part(Part::Condition).is_some_and(|test| test.bare() == self.bare())
        })
    }

    /// For an `if` without `else`, the statement by which its branch leaves.
    pub fn guard_exit(self, tables: &Tables) -> Option<Self> {
        let last = *self
            .as_a(Role::If)?
            .body(Part::Then)
            .last()
            .filter(|_| self.part(Part::Else).is_none())?;
        (last.effect().is_any(&[Role::Return, Role::Continue, Role::Break])
            || tables.is_failure(last.effect()))
        .then_some(last)
    }

    /// For an `if` without `else`, the statement by which its branch reports an error and leaves.
    pub fn guard_failure(self, tables: &Tables) -> Option<Self> {
        self.guard_exit(tables).filter(|exit| tables.is_failure(exit.effect()))
    }
}

impl Tables {
    /// Whether the node throws, returns an error or aborts.
    pub fn is_failure(&self, node: Node<'_>) -> bool {
        node.is(Role::Throw)
            || (node.is_any(&[Role::Return, Role::Macro, Role::Call])
                && self.failures.matches(node.text()))
    }

    /// Whether a call's error is more than a formality that no input brings about.
    pub fn can_really_fail(&self, call: Node<'_>) -> bool {
        let arguments = call.arguments();
        let is_fixed = !arguments.is_empty() && arguments.iter().all(|it| it.is_literal());
        let is_setup =
            call.last_name().starts_with("New") || self.infallible.matches(call.callee_text());
        self.fallible_verbs.occur_in(call.last_name()) && !is_fixed && !is_setup
    }

    /// The collection whose length this expression is.
    pub fn length_of<'a>(&self, node: Node<'a>) -> Option<Node<'a>> {
        let node = node.bare();
        if !node.is_any(&[Role::Call, Role::Member]) || !self.lengths.has(node.last_name()) {
            return None;
        }
        node.receiver().or(node.part(Part::Object)).or(node.only_argument())
    }
}

impl<'a> Context<'a> {
    pub fn test(&self, condition: Node<'a>) -> Option<Test<'a>> {
        let (node, positive) = condition.unnegated();
        let has_items =
            |collection, holds: bool| Some(Test::HasItems { collection, holds: holds == positive });
        let contains = |collection, key: Node<'a>, holds: bool| {
            Some(Test::Contains { collection, key: key.core(), holds: holds == positive })
        };
        let is_set = |value, holds: bool| Some(Test::IsSet { value, holds: holds == positive });
        if let Some((left, operator, right)) = node.sides() {
            return match (operator, right.text()) {
                ("is" | "==" | "===" | "is not" | "!=" | "!==", _)
                    if right.is(Role::Null) && left.is_place() =>
                {
                    is_set(left, operator.contains(['!', 'n']))
                }
                ("in" | "not in", _) => contains(right, left, operator == "in"),
                (">" | "!=" | "!==", "0") | (">=", "1") => {
                    has_items(self.tables.length_of(left)?, true)
                }
                ("==" | "===", "0") | ("<", "1") => has_items(self.tables.length_of(left)?, false),
                _ => None,
            };
        }
        if let Some(collection) = self.tables.length_of(node) {
            return has_items(collection, true);
        }
        if self.tables.blank_tests.has(node.last_name()) {
            return has_items(node.only_argument()?, false);
        }
        // Some languages test for emptiness with a property.
        if node.is(Role::Member)
            && self.tables.implicit_self
            && self.tables.emptiness_tests.has(node.last_name())
        {
            return has_items(node.part(Part::Object)?, false);
        }
        match node.receiver() {
            Some(collection) if self.tables.emptiness_tests.has(node.last_name()) => {
                has_items(collection, false)
            }
            Some(collection) if self.tables.membership_tests.has(node.last_name()) => {
                contains(collection, node.only_argument()?, true)
            }
            Some(value) if self.tables.presence_tests.has(node.last_name()) => is_set(value, true),
            Some(value) if self.tables.absence_tests.has(node.last_name()) => is_set(value, false),
            _ if !node.is_place() || !self.tables.has_truthiness => None,
            _ => match self.kind_of(node) {
                Some(Kind::List | Kind::Map | Kind::Text) if self.tables.empty_is_false => {
                    has_items(node, true)
                }
                Some(Kind::Bool | Kind::Number) => None,
                _ => is_set(node, true),
            },
        }
    }
}
