//! One node of a parsed file, seen through the vocabulary.

use std::fmt;
use std::iter;
use std::ops::Range;
use std::sync::OnceLock;

use super::lookup::Lookup;
use super::overlay::Entry;
use super::vocabulary::Roles;
use super::{Part, Role, SourceFile};
use crate::edit::LineSpan;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    file: &'a SourceFile,
    index: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.file, other.file)
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.kind(), self.text())
    }
}

impl<'a> Node<'a> {
    pub(super) fn new(file: &'a SourceFile, index: u32) -> Self {
        Self { file, index }
    }

    pub(super) fn index(self) -> u32 {
        self.index
    }

    fn entry(self) -> &'a Entry {
        &self.file.entries[self.index as usize]
    }

    pub fn file(self) -> &'a SourceFile {
        self.file
    }

    /// The grammar's own name for the node.
    pub fn kind(self) -> &'a str {
        self.file.language().grammar.node_kind_for_id(self.entry().kind).unwrap_or_default()
    }

    pub fn is(self, role: Role) -> bool {
        self.entry().roles.has(role)
    }

    pub fn is_any(self, roles: &[Role]) -> bool {
        roles.iter().any(|&role| self.is(role))
    }

    /// This node, if it has the role.
    pub fn as_a(self, role: Role) -> Option<Self> {
        self.is(role).then_some(self)
    }

    /// Whether the parser failed anywhere inside.
    pub fn is_broken(self) -> bool {
        self.file.entries[self.index as usize..self.entry().after as usize]
            .iter()
            .any(|entry| entry.broken)
    }

    /// A string that stands alone as a statement.
    pub fn is_docstring(self) -> bool {
        self.is(Role::String) && self.parent().is_some_and(|parent| parent.is(Role::Effect))
    }

    pub fn range(self) -> Range<usize> {
        self.entry().start as usize..self.entry().end as usize
    }

    pub fn text(self) -> &'a str {
        self.file.source().get(self.range()).unwrap_or_default()
    }

    pub fn lines(self) -> LineSpan {
        self.file.text().lines_of(&self.range())
    }

    /// Whether `other` is this node or lies inside it.
    pub fn contains(self, other: Self) -> bool {
        (self.index..self.entry().after).contains(&other.index)
    }

    /// Whether this node ends before `other` starts.
    pub fn precedes(self, other: Self) -> bool {
        self.entry().after <= other.index
    }

    pub fn part(self, part: Part) -> Option<Self> {
        self.parts(part).next()
    }

    pub fn parts(self, part: Part) -> impl Iterator<Item = Self> {
        let parts = &self.file.parts;
        let first = parts.partition_point(|&(owner, other, _)| (owner, other) < (self.index, part));
        parts[first..]
            .iter()
            .take_while(move |&&(owner, other, _)| (owner, other) == (self.index, part))
            .map(move |&(_, _, index)| Self::new(self.file, index))
    }

    pub fn parent(self) -> Option<Self> {
        (self.index != 0).then(|| Self::new(self.file, self.entry().parent))
    }

    /// This node, then its ancestors from the nearest.
    pub fn and_ancestors(self) -> impl Iterator<Item = Self> + Clone {
        iter::successors(Some(self), |node| node.parent())
    }

    /// The nearest ancestor with the role.
    pub fn enclosing(self, role: Role) -> Option<Self> {
        self.and_ancestors().skip(1).find(|node| node.is(role))
    }

    /// The children, without punctuation, keywords and comments.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.siblings_from(self.index + 1, self.entry().after)
    }

    pub fn previous_sibling(self) -> Option<Self> {
        let parent = self.parent()?;
        let before = |node: &Self| {
            Self::new(self.file, node.index - 1)
                .and_ancestors()
                .find(|it| it.parent() == Some(parent))
        };
        iter::successors(before(&self), before).find(|it| it.entry().named && !it.is(Role::Comment))
    }

    pub fn later_siblings(self) -> impl Iterator<Item = Self> {
        self.siblings_from(
            self.entry().after,
            self.parent().map_or(0, |parent| parent.entry().after),
        )
    }

    /// This node and everything inside it, in document order, without punctuation and keywords.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.index..self.entry().after)
            .map(move |index| Self::new(self.file, index))
            .filter(|node| node.entry().named)
    }

    /// This node and those inside it that have the role.
    pub fn find(self, role: Role) -> impl DoubleEndedIterator<Item = Self> {
        (self.index..self.entry().after)
            .map(move |index| Self::new(self.file, index))
            .filter(move |node| node.is(role))
    }

    /// This node and those inside it that have any of the roles.
    pub fn having(self, roles: &[Role]) -> impl Iterator<Item = Self> + use<'a> {
        let wanted = Roles::of(roles);
        (self.index..self.entry().after)
            .map(move |index| Self::new(self.file, index))
            .filter(move |node| node.entry().roles.meets(wanted))
    }

    /// The names with this text, inside this node.
    pub fn names(self, text: &str) -> impl Iterator<Item = Self> {
        self.look_up(&self.file.names, Role::Name, text)
    }

    /// Those of [`Self::names`] that bind it.
    pub fn bindings(self, text: &str) -> impl Iterator<Item = Self> {
        self.look_up(&self.file.bindings, Role::Binding, text)
    }

    fn look_up(
        self,
        lookup: &'a OnceLock<Lookup>,
        role: Role,
        text: &str,
    ) -> impl Iterator<Item = Self> {
        let all = || self.file.root().find(role).map(|node| (node.text(), node.index));
        let lookup = lookup.get_or_init(|| Lookup::new(all()));
        let places = lookup.places(text, self.index..self.entry().after);
        places.map(move |index| Self::new(self.file, index)).filter(move |it| it.text() == text)
    }

    /// The leaves under this node, punctuation and keywords included.
    pub fn tokens(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().after)
            .map(move |index| Self::new(self.file, index))
            .filter(|node| node.entry().after == node.index + 1 && !node.is(Role::Wrapper))
    }

    fn siblings_from(self, first: u32, end: u32) -> impl Iterator<Item = Self> {
        let at = move |index: u32| (index < end).then(|| Self::new(self.file, index));
        iter::successors(at(first), move |node| at(node.entry().after))
            .filter(|node| node.entry().named && !node.is(Role::Comment))
    }
}
