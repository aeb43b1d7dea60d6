//! Whether a type checker relies on a condition.

use super::{Context, Kind, Variable, words};
use crate::syntax::{Node, Part, Role};

impl<'a> Context<'a> {
    /// Whether later code may only type-check because of what this condition rules out.
    pub fn narrows(&self, condition: Node<'a>) -> bool {
        let binds = condition
            .find(Role::Binding)
            .filter(|name| name.within(Role::Comprehension).is_none())
            .any(|name| name.enclosing(Role::Function) == condition.enclosing(Role::Function));
        binds
            || condition.bare().is(Role::Match) && !self.tables.narrows
            || self.tables.static_tests.matches(condition.text())
            || self.is_type_checked(condition)
                && condition.atoms().into_iter().any(|atom| {
                    self.subjects(atom, true).iter().any(|&it| self.is_relied_on(atom, it))
                })
    }

    /// Whether code that the test governs uses its subject in a way that needs the narrower type.
    fn is_relied_on(&self, test: Node<'a>, subject: Node<'a>) -> bool {
        // `a?.b` and `a.b` are one place to a type checker.
        let place = subject.text().split("?.").next().unwrap_or_default();
        let branch = test
            .and_ancestors()
            .find(|outer| outer.part(Part::Condition).is_some_and(|whole| whole.contains(test)))
            .filter(|branch| branch.is_any(&[Role::If, Role::Ternary]));
        let outlasts_branch = |node: Node<'a>| {
            node.is_any(&[Role::Return, Role::Throw, Role::Break, Role::Continue, Role::Jump])
                || node.part(Part::Target).is_some_and(|target| target.mentions(place))
                || node.is(Role::Call)
                    && words::has_any(
                        node.last_name(),
                        &["exit", "fail", "abort", "raise", "throw"],
                    )
        };
        let governed = match branch {
            Some(ternary) if ternary.is(Role::Ternary) => Some(ternary),
            _ => {
                branch.and_then(Node::statement).filter(|it| !it.descendants().any(outlasts_branch))
            }
        };
        // Python writes a ternary's first branch before its test.
        let first_branch = branch.and_then(|it| it.part(Part::Then));
        governed.unwrap_or(test.unit()).descendants().any(|used| {
            used.text() == place
                && used.parent().is_some_and(|holder| !holder.is(Role::String))
                && (test.precedes(used) || first_branch.is_some_and(|it| it.contains(used)))
                && !self.takes_any_type(used)
        })
    }

    /// Whether this use of a value passes the checker whatever the value's type.
    fn takes_any_type(&self, used: Node<'a>) -> bool {
        let is_mixed = |table: Node<'a>| match self.type_of(table) {
            Some(declared) => declared.contains("Any]"),
            None => table.resolved().as_a(Role::Record).is_some_and(|it| it.children().count() > 2),
        };
        let stored_in = used
            .held_as(Role::Assign, Part::Value)
            .and_then(|store| store.part(Part::Target)?.as_a(Role::Index)?.part(Part::Object));
        used.is(Role::Label)
            || used.held_as(Role::Assign, Part::Target).is_some()
            || self.tables.loose_keys
                && (used.parent().is_some_and(|holder| holder.is(Role::Interpolation))
                    || stored_in.is_some_and(is_mixed))
    }

    /// Python's checkers pass over a function that has no annotation at all.
    fn is_type_checked(&self, node: Node<'a>) -> bool {
        let is_annotated = |function: Node<'a>| {
            function.part(Part::Returns).is_some()
                || function
                    .part(Part::Parameters)
                    .is_some_and(|list| list.find(Role::Type).next().is_some())
        };
        let mut functions =
            node.and_ancestors().filter(|outer| outer.is(Role::Function)).peekable();
        self.tables.narrows
            && (!self.tables.types_are_opt_in
                || functions.peek().is_none()
                || functions.any(is_annotated))
    }

    /// The places whose type a test may narrow.
    fn subjects(&self, atom: Node<'a>, follow_variable: bool) -> Vec<Node<'a>> {
        let tables = self.tables;
        let is_plain = |node: Node<'a>| {
            self.kind_of(node).is_some_and(|kind| kind != Kind::Other)
                && !node.text().contains("?.")
        };
        let with_owner = |node: Node<'a>| {
            [
                Some(node),
                node.part(Part::Object).filter(|owner| {
                    tables.narrows_by_literal && !tables.self_names.has(owner.text())
                }),
            ]
        };
        let places = |node: Node<'a>| {
            node.descendants()
                .filter(|inner| inner.is_place() && !tables.self_names.has(inner.text()))
                .collect()
        };
        if atom.find(Role::Match).next().is_some() || atom.text().contains("?.") {
            return places(atom);
        }
        if atom.is(Role::Call) {
            let is_guard = |returns: &String| {
                returns.contains(" is ")
                    || returns.contains("TypeGuard")
                    || returns.contains("TypeIs")
            };
            let returns = self.callee(atom).and_then(|callee| callee.item.returns.as_ref());
            let narrows =
                returns.map_or(tables.narrowing_calls.matches(atom.callee_text()), is_guard);
            return atom
                .arguments()
                .into_iter()
                .take(1)
                .filter(|_| narrows || tables.blank_tests.has(atom.last_name()))
                .collect();
        }
        if let Some((left, operator, right)) = atom.sides() {
            if ["<", ">", "<=", ">="].contains(&operator) {
                return Vec::new();
            }
            // A length tells one kind of tuple from another.
            if let Some(tuple) =
                tables.length_of(left).filter(|_| tables.narrows_by_literal && right.text() != "0")
            {
                return vec![tuple];
            }
            let may_be_absent = |node: Node<'a>| {
                self.type_of(node).is_some_and(|declared| tables.is_optional(&declared))
            };
            // Even a plain number narrows to a literal, which a later `=== 1` then contradicts.
            let is_compared_again = |side: Node<'a>| {
                atom.unit().find(Role::Binary).any(|other| {
                    atom.precedes(other)
                        && other.sides().is_some_and(|(left, operator, _)| {
                            left.text() == side.text() && operator.contains("==")
                        })
                })
            };
            let narrows = |side: Node<'a>, other: Node<'a>| {
                other.is(Role::Null)
                    || operator.starts_with("is")
                    || may_be_absent(side)
                    || (tables.narrows_by_literal && (!is_plain(side) || is_compared_again(side)))
            };
            let sides = [(left, right), (right, left)]
                .into_iter()
                .filter(|&(side, other)| !side.is_literal() && narrows(side, other));
            return sides.flat_map(|(side, _)| with_owner(side)).flatten().collect();
        }
        // A variable that holds a test narrows as that test does.
        let held = Variable::of(atom)
            .and_then(Variable::value)
            .filter(|_| follow_variable && tables.narrows_by_literal);
        let mut subjects: Vec<_> = held
            .into_iter()
            .flat_map(Node::atoms)
            .flat_map(|inner| self.subjects(inner, false))
            .collect();
        // In `const { done, value } = result`, a test of one narrows the other.
        let pattern = Variable::of(atom)
            .filter(|_| tables.narrows_by_literal)
            .and_then(|it| it.bindings().next()?.enclosing(Role::Declare)?.part(Part::Target));
        subjects.extend(
            pattern
                .filter(|it| it.text() != atom.text() && it.mentions("done"))
                .into_iter()
                .flat_map(|it| it.find(Role::Binding)),
        );
        if !is_plain(atom) {
            subjects.extend(with_owner(atom).into_iter().flatten());
        }
        subjects
    }
}
