//! Types, as far as declarations and a few library calls give them away.

use super::{Context, Tables, Variable};
use crate::syntax::{Node, Part, Role};

/// Bounds the work spent on one expression.
const MAX_STEPS: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Number,
    Text,
    List,
    Map,
    Path,
    /// Declared to hold anything.
    Any,
    Other,
}

/// A written type, on one line.
pub(super) fn spelled(written: Node<'_>) -> String {
    written.text().trim_matches(['"', '\'']).split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Tables {
    /// The type written on a parameter, field or variable, optional if it can be absent.
    pub fn declared_type(&self, declaration: Node<'_>) -> Option<String> {
        let written = spelled(declaration.part(Part::Type)?);
        if declaration.is(Role::Nullable) {
            let qualifier = if declaration.text().starts_with("const ") { "const " } else { "" };
            return Some(format!("{qualifier}{}", self.optional_template.replace("{}", &written)));
        }
        let can_be_absent = declaration.is(Role::Optional)
            || declaration.part(Part::Default).is_some_and(|value| value.is(Role::Null));
        Some(if can_be_absent && !self.is_optional(&written) {
            self.optional_template.replace("{}", &written)
        } else {
            written
        })
    }

    pub fn is_optional(&self, declared: &str) -> bool {
        self.optional_types.matches(declared)
    }

    /// The type without its optional part.
    pub fn required<'t>(&self, declared: &'t str) -> &'t str {
        self.optional_types.group(declared).unwrap_or(declared)
    }

    /// What awaiting or unwrapping the type gives.
    pub fn unwrapped<'t>(&self, declared: &'t str) -> &'t str {
        self.wrapper_types.group(declared).unwrap_or(declared)
    }

    /// What sort of value the type holds when it holds one.
    pub fn kind(&self, declared: &str) -> Kind {
        let declared = self.required(declared);
        let kinds = [
            (&self.any_types, Kind::Any),
            (&self.text_types, Kind::Text),
            (&self.number_types, Kind::Number),
            (&self.list_types, Kind::List),
            (&self.map_types, Kind::Map),
            (&self.path_types, Kind::Path),
        ];
        let otherwise = if declared == self.bool_type { Kind::Bool } else { Kind::Other };
        kinds
            .iter()
            .find(|(pattern, _)| pattern.matches(declared))
            .map_or(otherwise, |&(_, kind)| kind)
    }
}

impl<'a> Context<'a> {
    pub fn type_of(&self, node: Node<'a>) -> Option<String> {
        self.infer(node, MAX_STEPS)
    }

    /// The sort of a value that is known always to be present.
    pub fn kind_of(&self, node: Node<'a>) -> Option<Kind> {
        match self.type_of(node) {
            Some(declared) => {
                (!self.tables.is_optional(&declared)).then(|| self.tables.kind(&declared))
            }
            None => {
                let value = node.resolved();
                let is_list = value.is_any(&[Role::List, Role::Comprehension])
                    && value.text().starts_with('[');
                is_list
                    .then_some(Kind::List)
                    .or((value.is(Role::Record) && self.tables.loose_keys).then_some(Kind::Map))
            }
        }
    }

    fn infer(&self, node: Node<'a>, steps: u8) -> Option<String> {
        let (tables, node, steps) = (self.tables, node.bare(), steps.checked_sub(1)?);
        let inner = || self.infer(node.part(Part::Value)?, steps);
        if node.is(Role::String) {
            Some(tables.text_type.clone())
        } else if node.is(Role::Number) || tables.length_of(node).is_some() {
            Some(tables.number_type.clone())
        } else if node.is_any(&[Role::True, Role::False, Role::Not]) || node.is_comparison() {
            Some(tables.bool_type.clone())
        } else if node.is_any(&[Role::Await, Role::Propagate]) {
            inner().map(|wrapper| tables.unwrapped(&wrapper).to_owned())
        } else if node.is(Role::Borrow) {
            inner().map(|owned| format!("&{owned}"))
        } else if let Some((left, operator, right)) = node.sides() {
            let same = self
                .infer(left, steps)
                .filter(|left| Some(left) == self.infer(right, steps).as_ref());
            same.filter(|_| ["+", "-", "*", "&&", "||", "and", "or"].contains(&operator))
        } else if node.is(Role::Call) {
            self.returned(node)
        } else if node.is(Role::Member) {
            self.member_type(node, steps)
        } else {
            let variable = Variable::of(node)?;
            // Only ever looking further up the file keeps this from going round in circles.
            let origin = variable.origin().filter(|origin| origin.precedes(node))?;
            let written = tables.declared_type(origin).filter(|_| !origin.is(Role::Variadic));
            // A second `let` of the same name may have any other type.
            let is_shadowed = variable
                .bindings()
                .skip(1)
                .any(|again| again.held_as(Role::Assign, Part::Target).is_none());
            let initial =
                || self.infer(origin.part(Part::Value).or(origin.part(Part::Default))?, steps);
            written.or_else(initial).filter(|_| !is_shadowed)
        }
    }

    fn returned(&self, call: Node<'a>) -> Option<String> {
        let name = call.last_name();
        if self.tables.predicates.has(name)
            || self.tables.membership_tests.has(name)
            || self.tables.emptiness_tests.has(name)
        {
            return Some(self.tables.bool_type.clone());
        }
        if self.tables.narrows_by_literal && self.tables.position_finders.has(name) {
            return Some(self.tables.number_type.clone());
        }
        if self.tables.text_calls.has(name) {
            return Some(self.tables.text_type.clone());
        }
        if call.receiver().is_none()
            && name.starts_with(char::is_uppercase)
            && (!self.tables.constructors.0.is_empty() || call.text().starts_with("new "))
        {
            return Some(name.to_owned());
        }
        let callee = self.callee(call)?.item;
        callee.returns.as_ref().map(|returns| {
            callee.owner.as_ref().filter(|_| returns == "Self").unwrap_or(returns).clone()
        })
    }

    fn member_type(&self, member: Node<'a>, steps: u8) -> Option<String> {
        if let Some(field) = self.field(member) {
            return field.item.declared.clone();
        }
        // A field that is only declared by being assigned in the constructor.
        self.tables.self_names.has(member.part(Part::Object)?.text()).then_some(())?;
        let mut assignments = member.enclosing(Role::Class)?.find(Role::Assign);
        let first = assignments.find(|assign| {
            assign.part(Part::Target).is_some_and(|target| target.text() == member.text())
        })?;
        self.tables.constructors.has(first.function_name()).then_some(())?;
        self.tables.declared_type(first).or_else(|| {
            self.infer(
                first.part(Part::Value).filter(|value| {
                    Variable::of(*value).and_then(Variable::parameter).is_some()
                        || value.is_literal()
                })?,
                steps,
            )
        })
    }
}
