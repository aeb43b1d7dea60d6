//! Finds the definition behind a call or a field, in this file or another.

use super::project::Found;
use super::summary::{Signature, Slot};
use super::{Context, Tables, Variable, words};
use crate::syntax::{Node, Part, Role};

impl<'a> Context<'a> {
    /// The one function, or class with fields, that a call can mean.
    pub fn callee(&self, call: Node<'a>) -> Option<Found<'a, Signature>> {
        let callee = call.as_a(Role::Call)?.part(Part::Callee)?;
        let name = call.callee_token()?.text();
        // Looking a common name up would parse most files, so what rules it out comes first.
        let language = self.file.language();
        let functions = || self.project.functions(language, name);
        let Some(object) = callee.part(Part::Object) else {
            if Variable::of(callee)?.parameter().is_some() {
                return None;
            }
            let class = call
                .enclosing(Role::Class)
                .and_then(Node::name)
                .filter(|_| self.tables.implicit_self);
            let in_reach = |found: &Found<'a, Signature>| {
                found.item.owner.is_none() || found.item.owner.as_deref() == class
            };
            let free = functions().into_iter().filter(in_reach).collect();
            return self.visible(name, free).or_else(|| self.constructor(name));
        };
        let is_module = names_module(object);
        let is_long = words::split(name).len() >= 3;
        match self.class_of(object) {
            Some(class) => self.nearest(
                (self.project.functions_beside(language, name, &class).into_iter())
                    .filter(|found| found.item.owner.as_ref() == Some(&class))
                    .collect(),
            ),
            // With the receiver unknown, only a long name is unlikely to be some library's.
            None if !is_long && !self.project.paths(language).any(&is_module) => None,
            None => {
                // A function of this very file would be called without a module before it.
                let is_own = |it: &Found<'a, Signature>| {
                    it.path == self.file.path() && it.item.owner.is_none()
                };
                self.nearest(functions().into_iter().filter(|found| !is_own(found)).collect())
                    .filter(|found| is_long || is_module(found.path))
            }
        }
    }

    pub fn record(&self, name: &str) -> Option<Found<'a, Signature>> {
        self.nearest(self.project.records(self.file.language(), name))
    }

    /// The declaration of the field that a member expression reads.
    pub fn field(&self, member: Node<'a>) -> Option<Found<'a, Slot>> {
        let record =
            self.record(&self.class_of(member.as_a(Role::Member)?.part(Part::Object)?)?)?;
        Some(Found { path: record.path, item: record.item.slot(member.last_name())? })
    }

    /// The other fields of the member's class that have its type and modifiers, nearest first.
    pub fn fields_like(&self, member: Node<'a>) -> Vec<Found<'a, Slot>> {
        let class = member.part(Part::Object).and_then(|object| self.class_of(object));
        let Some((record, own)) =
            class.and_then(|class| self.record(&class)).zip(self.field(member))
        else {
            return Vec::new();
        };
        let Slot { name, manner, declared, lines, .. } = own.item;
        let mut alike: Vec<_> = (record.item.slots.iter())
            .filter(|other| other.name != *name && manner.is_some() && declared.is_some())
            .filter(|other| (&other.manner, &other.declared) == (manner, declared))
            .map(|item| Found { path: record.path, item })
            .collect();
        alike.sort_by_key(|other| other.item.lines.start.abs_diff(lines.start));
        alike
    }

    /// The declaration that a keyword argument or a literal's pair fills in.
    pub fn slot_filled_by(&self, pair: Node<'a>) -> Option<Found<'a, Slot>> {
        let owner = match pair.passed_to() {
            Some(call) => self.callee(call)?,
            None => self.record(&self.class_of_literal(pair.parent()?.as_a(Role::Record)?)?)?,
        };
        Some(Found { path: owner.path, item: owner.item.slot(pair.part(Part::Key)?.text())? })
    }

    fn class_of_literal(&self, record: Node<'a>) -> Option<String> {
        let declared = if let Some(written) = record.part(Part::Type) {
            written.text().to_owned()
        } else if let Some(call) = record.passed_to() {
            let position = call.arguments().iter().position(|&argument| argument == record)?;
            self.callee(call)?.item.slots.get(position)?.declared.clone()?
        } else if record.held_as(Role::Return, Part::Value).is_some() {
            self.tables
                .unwrapped(record.enclosing(Role::Function)?.part(Part::Returns)?.text())
                .to_owned()
        } else {
            record.held_as(Role::Declare, Part::Value)?.part(Part::Type)?.text().to_owned()
        };
        self.class_named(&declared, record)
    }

    fn class_of(&self, object: Node<'a>) -> Option<String> {
        if self.tables.self_names.has(object.text())
            || (object.is(Role::Name) && object.is_constant() && self.type_of(object).is_none())
        {
            return self.class_named(object.text(), object);
        }
        self.class_named(&self.type_of(object)?, object)
    }

    /// `Cart` from `&mut shop::Cart<T>`, or from `self` inside that class.
    fn class_named(&self, declared: &str, place: Node<'a>) -> Option<String> {
        let head = self
            .tables
            .required(declared)
            .split(['<', '['])
            .next()
            .filter(|head| !head.contains(['|', '(', '{']))?;
        let name = head
            .rsplit(|c: char| !c.is_alphanumeric() && c != '_')
            .find(|name| !name.is_empty())?;
        let name = if self.tables.self_names.has(name) {
            place.enclosing(Role::Class)?.name()?
        } else {
            name
        };
        Some(name.to_owned())
    }

    fn constructor(&self, class: &str) -> Option<Found<'a, Signature>> {
        if !class.starts_with(char::is_uppercase) {
            return None;
        }
        let language = self.file.language();
        let all = self
            .tables
            .constructors
            .0
            .iter()
            .map(String::as_str)
            .chain([class])
            .flat_map(|name| self.project.functions(language, name));
        let own: Vec<_> = all.filter(|found| found.item.owner.as_deref() == Some(class)).collect();
        self.visible(
            class,
            if own.is_empty() && !self.tables.implicit_self {
                self.project.records(language, class)
            } else {
                own
            },
        )
    }

    /// The nearest candidate, if it is in this file or this file imports its name.
    fn visible(
        &self,
        name: &str,
        candidates: Vec<Found<'a, Signature>>,
    ) -> Option<Found<'a, Signature>> {
        let is_imported =
            || self.file.root().find(Role::Import).any(|import| import.mentions(name));
        self.nearest(candidates).filter(|found| {
            found.path == self.file.path() || self.tables.global_functions || is_imported()
        })
    }

    /// The only candidate in this file, or else the only one anywhere.
    fn nearest(&self, mut candidates: Vec<Found<'a, Signature>>) -> Option<Found<'a, Signature>> {
        if candidates.iter().any(|found| found.path == self.file.path()) {
            candidates.retain(|found| found.path == self.file.path());
        }
        candidates.pop().filter(|_| candidates.is_empty())
    }
}

/// Tests whether the object is the name of the module or package at a path.
fn names_module(object: Node<'_>) -> impl Fn(&str) -> bool {
    let (stem, has_packages) =
        (object.last_name(), Tables::of(object.file().language()).global_functions);
    move |path| {
        let mut parts = path.rsplit('/');
        parts.next().and_then(|file| file.split('.').next()) == Some(stem)
            || has_packages && parts.next() == Some(object.text())
    }
}
