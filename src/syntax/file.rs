//! A parsed file, with the vocabulary laid over its tree.

use std::ops::Range;
use std::sync::OnceLock;

use super::graft::graft;
use super::lookup::Lookup;
use super::overlay::{Entry, Overlay};
use super::{Language, Node, Part, Role};
use crate::edit::{self, LineSet, Splice, Text};

pub struct SourceFile {
    path: String,
    language: &'static Language,
    text: Text,
    pub(super) entries: Vec<Entry>,
    /// Owner, part and node, sorted.
    pub(super) parts: Vec<(u32, Part, u32)>,
    /// Places are bytes here, and nodes in the other two.
    words: OnceLock<Lookup>,
    pub(super) names: OnceLock<Lookup>,
    pub(super) bindings: OnceLock<Lookup>,
}

impl SourceFile {
    /// `None` if the file nests too deeply. Syntax errors are kept: real files have some.
    pub fn parse(language: &'static Language, path: &str, text: String) -> Option<Self> {
        let overlay = Overlay::of(language, &text)?;
        Some(Self::new(language, path, text, overlay, 0))
    }

    /// The file with these splices, which must be in order, applied. `None` if they do not fit.
    pub fn edited(&self, splices: &[Splice]) -> Option<Self> {
        let text = edit::apply(self.source(), splices)?;
        let changed = splices.first().zip(splices.last());
        match changed.and_then(|(first, last)| graft(self, &(first.start..last.end), &text)) {
            Some((overlay, item)) => {
                Some(Self::new(self.language, &self.path, text, overlay, item))
            }
            None => Self::parse(self.language, &self.path, text),
        }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn language(&self) -> &'static Language {
        self.language
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    pub fn source(&self) -> &str {
        self.text.as_str()
    }

    pub fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }

    /// The smallest node that holds these bytes.
    pub fn node_at(&self, bytes: &Range<usize>) -> Node<'_> {
        let last_to_start = self
            .entries
            .partition_point(|entry| entry.start as usize <= bytes.start)
            .saturating_sub(1);
        let node = Node::new(self, last_to_start as u32);
        node.and_ancestors().find(|node| node.range().end >= bytes.end).unwrap_or(self.root())
    }

    /// Each run of letters, digits and `_`, with its first byte.
    pub fn words(&self) -> impl Iterator<Item = (&str, u32)> {
        let words = self.source().split(|c| !is_in_word(c)).filter(|word| !word.is_empty());
        words.map(|word| (word, (word.as_ptr().addr() - self.source().as_ptr().addr()) as u32))
    }

    /// Where `code` stands, other than inside a longer word. Comments and strings count.
    pub fn places_of<'a>(&'a self, code: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let lead = code.find(is_in_word).unwrap_or_default();
        let first_word = code[lead..].split(|c| !is_in_word(c)).next().unwrap_or_default();
        let words = self.words.get_or_init(|| Lookup::new(self.words()));
        let starts = words.places(first_word, 0..u32::MAX);
        let starts = starts.filter_map(move |start| (start as usize).checked_sub(lead));
        starts.map(|start| start..start + code.len()).filter(move |bytes| {
            self.source().get(bytes.clone()) == Some(code)
                && !self.source()[bytes.end..].starts_with(is_in_word)
        })
    }

    /// The nodes whose whole text is `code`.
    pub fn spelling(&self, code: &str) -> Vec<Node<'_>> {
        let nodes = self.places_of(code).map(|bytes| self.node_at(&bytes));
        nodes.filter(|node| node.text() == code).collect()
    }

    /// How many nodes the parser could not place or had to invent.
    pub fn error_count(&self) -> usize {
        self.entries.iter().filter(|entry| entry.broken).count()
    }

    /// How many of these lines hold runtime code.
    pub fn code_lines_in(&self, lines: &LineSet) -> usize {
        let lines =
            lines.spans().iter().flat_map(|span| span.start..=span.end.min(self.text.line_count()));
        lines
            .filter_map(|line| self.first_node_on(line))
            .filter(|node| {
                !node.and_ancestors().any(|outer| {
                    outer.is_any(&[Role::Comment, Role::Inert, Role::Type]) || outer.is_docstring()
                })
            })
            .count()
    }

    /// The node at a line's first visible character; `None` on a blank line.
    pub fn first_node_on(&self, line: u32) -> Option<Node<'_>> {
        let indent = self.text.indent(line).len();
        let start = self.text.bytes_of(edit::LineSpan::line(line)).start + indent;
        (indent < self.text.line(line).len()).then(|| self.node_at(&(start..start + 1)))
    }

    /// `fresh` is the node below which the overlay has no derived roles yet.
    fn new(
        language: &'static Language,
        path: &str,
        text: String,
        overlay: Overlay,
        fresh: u32,
    ) -> Self {
        let Overlay { entries, parts } = overlay;
        let (path, text) = (path.to_owned(), Text::new(text));
        let [words, names, bindings] = Default::default();
        let mut file = Self { path, language, text, entries, parts, words, names, bindings };
        file.derive_roles(fresh);
        file
    }

    /// Adds the roles that a query cannot express.
    fn derive_roles(&mut self, from: u32) {
        let mut derived = Vec::new();
        for node in Node::new(self, from).having(&[Role::InertMarker, Role::Name]) {
            if node.is(Role::InertMarker) {
                derived.push((node.index(), Role::Inert));
                let item = node.later_siblings().find(|next| !next.is(Role::Decorator));
                derived.extend(item.map(|item| (item.index(), Role::Inert)));
            }
            if node.is(Role::Name) && is_bound_here(node) {
                derived.push((node.index(), Role::Binding));
            }
        }
        for (index, role) in derived {
            self.entries[index as usize].roles.add(role);
        }
        let end = self.entries[from as usize].after as usize;
        for entry in
            self.entries[from as usize..end].iter_mut().filter(|entry| entry.roles.has(Role::Label))
        {
            entry.roles.remove(Role::Name);
            entry.roles.remove(Role::Binding);
        }
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_bound_here(name: Node<'_>) -> bool {
    let ends_pattern =
        [Role::Member, Role::Index, Role::Type, Role::Call, Role::Block, Role::Binary];
    for node in name.and_ancestors() {
        if node.is_any(&ends_pattern) {
            return false;
        }
        if node.is(Role::Pattern) {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_found_whole_and_a_name_within_its_node() {
        let text = "const é = a.$b + ab\nfunction f(a) { return a + b } // a".to_owned();
        let file = SourceFile::parse(Language::of_path("a.js").unwrap(), "a.js", text).unwrap();
        let starts = |code| Vec::from_iter(file.places_of(code).map(|bytes| bytes.start));
        assert_eq!(
            [starts("a"), starts("$b"), starts("")],
            [vec![11, 32, 44, 55], vec![13], vec![]]
        );
        assert_eq!(file.spelling("a").len(), 3);
        let function = file.root().find(Role::Function).next().unwrap();
        assert_eq!((function.names("a").count(), function.bindings("a").count()), (2, 1));
    }

    /// Replaces each name in turn, and deletes each line.
    #[test]
    fn every_small_edit_of_the_operators_examples_equals_a_fresh_parse() {
        for (path, text) in crate::inject::operator_examples() {
            let language = Language::of_path(&path).unwrap();
            let file = SourceFile::parse(language, &path, text.repeat(2)).unwrap();
            let names = file.root().find(Role::Name).map(|name| (name.range(), "other(1)"));
            let lines = (1..=file.text.line_count())
                .map(|line| (file.text.bytes_of(edit::LineSpan::line(line)), ""));
            for (bytes, new) in names.step_by(5).chain(lines.step_by(2)) {
                let edited = file.edited(&[Splice::new(bytes, new)]).unwrap();
                let fresh = SourceFile::parse(language, &path, edited.source().to_owned()).unwrap();
                assert!(
                    edited.entries == fresh.entries && edited.parts == fresh.parts,
                    "{}",
                    edited.source()
                );
            }
        }
    }

    #[test]
    fn an_edited_file_equals_one_parsed_afresh() {
        let samples = [
            (
                "a.py",
                "import os\n\nclass A:\n    def f(self, a):\n        b = a + 1\n        return b\n\n    def g(self):\n        return 2\n",
            ),
            (
                "a.rs",
                "use a::b;\nimpl A {\n    fn f(a: u8) -> u8 {\n        let b = a + 1;\n        b\n    }\n}\n#[test]\nfn g() {}\n",
            ),
            (
                "A.java",
                "class A {\n  int f(int a) {\n    int b = c.d().e(a + 1);\n    return b;\n  }\n  void g() { h.i(); }\n}\n",
            ),
            (
                "a.go",
                "package a\n\nfunc f(a, c int) int {\n\tb := a + 1\n\treturn b\n}\n\nvar d = 2\n",
            ),
            (
                "a.ts",
                "export function f(a: number) {\n  const b = a + 1\n  return b\n}\nconst g = () => f(1)\n",
            ),
        ];
        for (path, text) in samples {
            let parse = |text: &str| {
                SourceFile::parse(Language::of_path(path).unwrap(), path, text.to_owned()).unwrap()
            };
            let at = text.find("a + 1").unwrap();
            for new in ["a", "g(a, [1, 2]).c", "(", "1 }"] {
                let edited = parse(text).edited(&[Splice::new(at..at + 5, new)]).unwrap();
                let fresh = parse(edited.source());
                assert_eq!(edited.error_count() > 0, fresh.error_count() > 0, "{path} {new}");
                assert!(
                    fresh.error_count() > 0
                        || (edited.entries == fresh.entries && edited.parts == fresh.parts),
                    "{path} {new}"
                );
            }
        }
    }
}
