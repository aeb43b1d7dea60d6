//! Copies a tree into a flat list in document order, and lays the vocabulary over it.
//!
//! Parents and descendants are then index arithmetic, where tree-sitter would search from the
//! root, and no walk needs recursion.

use tree_sitter::{Parser, Tree};

use super::reshape::Span;
use super::vocabulary::{Capture, Roles};
use super::{Language, Part, Role};

/// Deeper trees are left alone: analyses that follow an expression recurse along it.
const MAX_DEPTH: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Entry {
    pub start: u32,
    pub end: u32,
    pub parent: u32,
    /// The index after this node's last descendant.
    pub after: u32,
    /// Its number of ancestors in the grammar's own tree.
    pub depth: u16,
    pub kind: u16,
    /// The field of its parent that holds it, or 0.
    pub field: u16,
    pub named: bool,
    pub extra: bool,
    pub broken: bool,
    pub roles: Roles,
}

impl Entry {
    pub fn is_error(&self) -> bool {
        self.kind == u16::MAX
    }
}

pub(super) struct Overlay {
    pub entries: Vec<Entry>,
    /// Owner, part and node, sorted.
    pub parts: Vec<(u32, Part, u32)>,
}

impl Overlay {
    /// `None` if the text nests too deeply.
    pub fn of(language: &Language, text: &str) -> Option<Self> {
        let entries = flatten(parse(language, text)?.root_node())?;
        let mut marks = Marks::default();
        language.vocabulary().run(&entries, text, |found| marks.add(found));
        Some(Self::marked(entries, marks))
    }

    fn marked(mut entries: Vec<Entry>, Marks { roles, parts, spans }: Marks) -> Self {
        for (index, role) in roles {
            let entry = &mut entries[index as usize];
            entry.roles.add(role);
            // Some grammars make a bare keyword of `this`.
            entry.named |= role == Role::Name;
        }
        let mut overlay = Self { entries, parts };
        overlay.reshape(spans);
        overlay
    }
}

/// What the queries captured.
#[derive(Default)]
struct Marks {
    roles: Vec<(u32, Role)>,
    parts: Vec<(u32, Part, u32)>,
    spans: Vec<Span>,
}

impl Marks {
    /// Takes the captures of one match.
    fn add(&mut self, found: &[(Capture, u32)]) {
        let owner =
            |role| found.iter().find(|(capture, _)| *capture == Capture::Role(role)).map(|it| it.1);
        for &(capture, index) in found {
            match capture {
                Capture::Role(role) => self.roles.push((index, role)),
                Capture::Part(role, part) => {
                    self.parts.extend(owner(role).map(|owner| (owner, part, index)));
                }
                Capture::Span(role, part) => {
                    let last = found.iter().find(|it| it.0 == capture && it.1 > index);
                    let span = |(owner, &(_, last))| Span { first: index, last, owner, part };
                    self.spans.extend(owner(role).zip(last).map(span));
                }
                Capture::Ignored => {}
            }
        }
    }
}

fn parse(language: &Language, text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&language.grammar).ok()?;
    parser.parse(&*language.respelled(text), None)
}

/// The nodes in document order.
fn flatten(top: tree_sitter::Node<'_>) -> Option<Vec<Entry>> {
    let mut entries = Vec::<Entry>::with_capacity(top.descendant_count());
    let mut open: Vec<u32> = Vec::new();
    let mut cursor = top.walk();
    loop {
        let node = cursor.node();
        let index = entries.len() as u32;
        entries.push(Entry {
            start: node.start_byte() as u32,
            end: node.end_byte() as u32,
            parent: open.last().copied().unwrap_or(0),
            after: index + 1,
            depth: open.len() as u16,
            kind: node.kind_id(),
            field: cursor.field_id().map_or(0, |field| field.get()),
            named: node.is_named(),
            extra: node.is_extra(),
            broken: node.is_error() || node.is_missing(),
            roles: Roles::default(),
        });
        if cursor.goto_first_child() {
            open.push(index);
            if open.len() > MAX_DEPTH {
                return None;
            }
            continue;
        }
        while !cursor.goto_next_sibling() {
            let Some(closed) = open.pop() else { return Some(entries) };
            entries[closed as usize].after = entries.len() as u32;
            cursor.goto_parent();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use tree_sitter::{Query, QueryCursor, StreamingIterator};

    use super::*;

    /// The overlay as tree-sitter's own engine would make it.
    fn reference(query: &Query, top: tree_sitter::Node<'_>, text: &str) -> Option<Overlay> {
        let (mut places, mut walk) = (HashMap::new(), top.walk());
        for index in 0..top.descendant_count() {
            walk.goto_descendant(index);
            places.insert(walk.node().id(), index as u32);
        }
        let (mut cursor, mut marks) = (QueryCursor::new(), Marks::default());
        let mut matches = cursor.matches(query, top, text.as_bytes());
        while let Some(matched) = matches.next() {
            let found = matched.captures().iter().map(|capture| {
                let name = query.capture_names()[capture.index as usize];
                (name.parse().unwrap(), places[&capture.node.id()])
            });
            marks.add(&found.collect::<Vec<_>>());
        }
        Some(Overlay::marked(flatten(top)?, marks))
    }

    /// `PRSMITH_SAMPLES` may name a file that lists more source files, one a line.
    #[test]
    fn queries_mark_what_tree_sitters_engine_would() {
        let mut samples = crate::inject::operator_examples();
        let list = std::env::var("PRSMITH_SAMPLES").map(|it| std::fs::read_to_string(it).unwrap());
        for path in list.unwrap_or_default().lines() {
            samples.extend(std::fs::read_to_string(path).map(|text| (path.to_owned(), text)));
        }
        let mut faults = Vec::new();
        for language in Language::all() {
            let query = Query::new(&language.grammar, &language.vocabulary_source()).unwrap();
            let is_kin = |path: &str| {
                Language::of_path(path).is_some_and(|it| it.family() == language.family())
            };
            let own: Vec<_> = samples.iter().filter(|(path, _)| is_kin(path)).collect();
            assert!(!own.is_empty(), "no operator has an example in {}", language.name());
            for (path, text) in own {
                let tree = parse(language, text).unwrap();
                let top = tree.root_node();
                let both = Overlay::of(language, text).zip(reference(&query, top, text));
                let Some((ours, theirs)) = both.filter(|_| !top.has_error()) else { continue };
                let node = ours.entries.iter().zip(&theirs.entries).position(|(a, b)| a != b);
                let parts = ours.parts.iter().zip(&theirs.parts).find(|(a, b)| a != b);
                if node.is_some() || ours.parts != theirs.parts {
                    let node = parts.map(|(a, b)| a.0.min(b.0) as usize).or(node).unwrap_or(0);
                    let Entry { start, end, .. } = ours.entries[node];
                    faults.push(format!(
                        "{path}: {parts:?} in {:.80?}",
                        &text[start as usize..end as usize]
                    ));
                }
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
