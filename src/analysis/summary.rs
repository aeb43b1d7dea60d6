//! What other files need to know about one file: its signatures, fields and string keys.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::Tables;
use super::file_words::is_seen_as_defined;
use crate::edit::LineSpan;
use crate::syntax::{Node, Part, Role, SourceFile};

#[derive(Default)]
pub struct Summary {
    pub functions: Vec<Signature>,
    pub records: Vec<Signature>,
    pub keys: Vec<KeyUse>,
    /// Items that the compiler reports if nothing uses them.
    pub private: Vec<String>,
}

/// A function and its parameters, or a class and its fields.
pub struct Signature {
    pub name: String,
    pub owner: Option<String>,
    /// Without the receiver.
    pub slots: Vec<Slot>,
    pub returns: Option<String>,
    pub is_async: bool,
    /// Whether its own body can end in an error.
    pub can_fail: bool,
    /// A line on which it returns null.
    pub returns_null: Option<u32>,
    pub header: LineSpan,
}

/// A parameter or a field.
pub struct Slot {
    pub name: String,
    pub declared: Option<String>,
    pub may_be_left_out: bool,
    pub is_variadic: bool,
    /// Equal for fields declared alike but for their names. `None` if it may not be compiled.
    pub manner: Option<u64>,
    pub lines: LineSpan,
}

/// A string used to store or look up a value.
pub struct KeyUse {
    pub key: String,
    pub stores: bool,
    /// The last name of what it is stored in or read from; empty in a literal.
    pub container: String,
    pub line: u32,
}

impl Summary {
    pub fn of(file: &SourceFile) -> Self {
        let tables = Tables::of(file.language());
        let mut summary = Self::default();
        let wanted = file
            .root()
            .descendants()
            .filter(|node| node.is_any(&[Role::Function, Role::Class, Role::String]));
        for node in wanted.filter(|node| !node.and_ancestors().any(|outer| outer.is(Role::Inert))) {
            if node.is(Role::String) {
                summary.keys.extend(KeyUse::of(node, tables));
            } else if node.is(Role::Class) {
                summary
                    .records
                    .extend(Signature::of(node, tables).filter(|record| !record.slots.is_empty()));
            } else {
                summary.functions.extend(Signature::of(node, tables));
            }
        }
        if tables.warns_of_dead_code {
            let items = file.root().having(&[Role::Function, Role::Enum, Role::Declare]);
            let names = items.filter_map(|item| super::dead_code::private_name(item, tables));
            summary.private = names.map(str::to_owned).collect();
        }
        summary
    }
}

impl Signature {
    fn of(node: Node<'_>, tables: &Tables) -> Option<Self> {
        let list = node.part(if node.is(Role::Class) { Part::Body } else { Part::Parameters });
        let slots = list.into_iter().flat_map(Node::children).map(Node::effect);
        let slots = slots.filter(|slot| {
            slot.is_any(&[Role::Parameter, Role::Field]) && !slot.is(Role::Receiver)
        });
        // Otherwise it would be found only where its file had been parsed for another reason.
        let name = node
            .part(Part::Name)
            .filter(|it| is_seen_as_defined(it.file().source(), it.range()))?;
        Some(Self {
            name: name.text().to_owned(),
            owner: node
                .within(Role::Class)
                .and_then(Node::name)
                .or(node.part(Part::Owner).map(Node::text))
                .map(str::to_owned),
            slots: slots.map(|slot| Slot::of(slot, tables)).collect(),
            returns: node.part(Part::Returns).map(super::types::spelled),
            is_async: node.is(Role::Async),
            can_fail: node.is(Role::Function)
                && node
                    .descendants()
                    .any(|inner| inner.is(Role::Propagate) || tables.is_failure(inner)),
            returns_null: node
                .own(Role::Return)
                .find(|exit| exit.part(Part::Value).is_some_and(|value| value.is(Role::Null)))
                .map(|exit| exit.lines().start),
            header: node.header(),
        })
    }

    pub fn slot(&self, name: &str) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.name == name)
    }
}

impl Slot {
    fn of(node: Node<'_>, tables: &Tables) -> Self {
        // `x: int = Field(gt=0)` looks like a default but is none.
        let is_default = |value: Node<'_>| {
            !node.is(Role::Field)
                || !value.is(Role::Call)
                || (value.text().contains("default") && !value.text().contains("..."))
        };
        Self {
            name: node.name().unwrap_or_default().to_owned(),
            declared: tables.declared_type(node),
            may_be_left_out: node.is(Role::Optional)
                || (tables.optional_fields && node.is(Role::Field) && !node.mentions("required"))
                || node.part(Part::Default).is_some_and(is_default),
            is_variadic: node.is(Role::Variadic),
            manner: node.as_a(Role::Field).and_then(manner),
            lines: node.lines(),
        }
    }
}

fn manner(field: Node<'_>) -> Option<u64> {
    let (text, name) = (field.file().text(), field.part(Part::Name)?);
    let above = (1..field.lines().start).rev().map(|line| text.line(line).trim_start());
    let mut prelude = above.take_while(|line| line.starts_with(['#', '/', '*', ')', ']', '@']));
    if prelude
        .any(|line| line.contains("cfg") || line.contains("eprecated") || line.starts_with(')'))
    {
        return None;
    }
    let line = text.bytes_of(name.lines());
    let before = field.file().source().get(line.start..name.range().start)?;
    let after = field.file().source().get(name.range().end..line.end)?;
    let is_public =
        name.text().chars().next().map(|first| (first.is_uppercase(), first.is_alphabetic()));
    let words: Vec<_> = before.split_whitespace().chain(after.split_whitespace()).collect();
    Some(hash((words, is_public)))
}

pub(super) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl KeyUse {
    pub fn of(string: Node<'_>, tables: &Tables) -> Option<Self> {
        let key = string.string_value()?;
        if key.len() < 3 || !key.chars().all(|c| c.is_ascii_alphanumeric() || "_-.:".contains(c)) {
            return None;
        }
        let (stores, container) = if let Some(index) =
            string.held_as(Role::Index, Part::Index).filter(|_| tables.loose_keys)
        {
            let name = index.part(Part::Object)?.last_name();
            // In `Optional["Order"]` the string is a type.
            if name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) {
                return None;
            }
            let mut targets = index
                .and_ancestors()
                .take(2)
                .filter(|it| *it == index || !it.is_any(&[Role::Index, Role::Member]));
            (
                targets.any(|it| it.held_as(Role::Assign, Part::Target).is_some()),
                index.part(Part::Object),
            )
        } else if let Some((_, "in" | "not in", table)) = string
            .held_as(Role::Binary, Part::Left)
            .and_then(Node::sides)
            .filter(|_| tables.loose_keys)
        {
            (false, Some(table))
        } else if string.held_as(Role::Pair, Part::Key).is_some() {
            (true, None)
        } else {
            let call =
                string.passed_to().filter(|call| call.arguments().first() == Some(&string))?;
            let stores = tables.key_writers.matches(call.callee_text());
            (stores || tables.key_readers.matches(call.callee_text()))
                .then_some((stores, call.part(Part::Callee)?.part(Part::Object)))?
        };
        let container = container.map_or("", Node::last_name).to_owned();
        Some(Self { key: key.to_owned(), stores, container, line: string.lines().start })
    }
}
