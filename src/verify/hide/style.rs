//! How a language's tests are written: its `tests.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::syntax::{Language, Node, Role};

/// Patterns are tried on a node's text. Lists hold the grammar's own names for nodes.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Style {
    /// A function that is a test, with its `name`.
    pub test: Pattern,
    /// If given, such a function needs this among its `attributes`.
    pub test_attribute: Pattern,
    /// A class or module around tests, with its `name`.
    pub suite: Pattern,
    /// The callee of a call that is a test, or holds some. Its first argument is the title.
    pub test_call: Pattern,
    pub suite_call: Pattern,
    /// What stands before an item as a sibling, and belongs to it.
    pub attributes: Vec<String>,
    /// What holds statements, besides blocks.
    pub bodies: Vec<String>,
    /// A statement that defines a `name` or `variable`.
    pub declaration: Pattern,
    /// What a table of rows may be.
    pub lists: Vec<String>,
    /// What a statement has before a list whose items are rows.
    pub before_rows: Pattern,
    /// An attribute or statement that is a row.
    pub row: Pattern,
    /// The parts of an import whose children each bring in a name.
    pub import_lists: Vec<String>,
}

/// Matches nothing unless it is given.
#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(Option<Regex>);

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        Regex::new(&pattern).map(Some).map(Self)
    }
}

impl Pattern {
    pub fn is_given(&self) -> bool {
        self.0.is_some()
    }

    pub fn matches(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|pattern| pattern.is_match(text))
    }

    pub fn name_in<'t>(&self, text: &'t str) -> Option<&'t str> {
        let found = self.0.as_ref()?.captures(text)?;
        Some(found.name("name").or(found.name("variable"))?.as_str())
    }
}

impl Style {
    pub fn of(node: Node<'_>) -> &'static Self {
        static ALL: LazyLock<HashMap<&str, Style>> = LazyLock::new(|| {
            Language::all().iter().map(|it| (it.name(), it.table("tests.toml"))).collect()
        });
        &ALL[node.file().language().name()]
    }
}

pub fn is_of(node: Node<'_>, kinds: &[String]) -> bool {
    kinds.iter().any(|kind| kind == node.kind())
}

pub fn is_statement(node: Node<'_>) -> bool {
    let holds_statements = |it: Node<'_>| {
        it.parent().is_none() || it.is(Role::Block) || is_of(it, &Style::of(it).bodies)
    };
    node.parent().is_some_and(holds_statements)
        && !node.is(Role::Comment)
        && !holds_statements(node)
}

/// The innermost statement that is or holds this node.
pub fn statement(node: Node<'_>) -> Node<'_> {
    node.and_ancestors().find(|it| is_statement(*it)).unwrap_or(node)
}

/// The attributes that stand before an item, the nearest first.
pub fn attributes(item: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let kinds = &Style::of(item).attributes;
    let first = (!kinds.is_empty() && !is_of(item, kinds)).then(|| item.previous_sibling());
    std::iter::successors(first.flatten(), |it| it.previous_sibling())
        .take_while(|it| is_of(*it, kinds))
}
