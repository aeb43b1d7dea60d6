//! Takes a node out of a file so that no gap shows, and then what only it needed.

use std::ops::Range;

use super::find;
use super::style::{Style, attributes, is_of, is_statement, statement};
use crate::edit::{LineSpan, Splice};
use crate::syntax::{Language, Node, Role, SourceFile};

/// The splice that takes out a statement or a list's item, with the comments above it.
pub fn removal(node: Node<'_>) -> Splice {
    let (file, text) = (node.file(), node.file().text());
    let first = attributes(node).last().unwrap_or(node);
    let (previous, next) = (first.previous_sibling(), node.later_siblings().next());
    let mut lines = LineSpan::new(first.lines().start, node.lines().end);
    let whole = text.bytes_of(lines);
    let rest =
        file.source()[node.range().end..whole.end].trim_start_matches([',', ';', ' ']).trim();
    let is_alone = file.source()[whole.start..first.range().start].trim().is_empty()
        && (rest.is_empty() || rest.starts_with("//") || rest.starts_with('#'));
    if !is_alone {
        let bytes = match (previous, next) {
            (_, Some(next)) => first.range().start..next.range().start,
            (Some(previous), None) => previous.range().end..node.range().end,
            (None, None) => node.range(),
        };
        return Splice::new(bytes, "");
    }
    let is_blank = |line: &u32| text.line(*line).trim().is_empty();
    let is_comment = |line: &u32| {
        let start = text.bytes_of(LineSpan::line(*line)).start + text.indent(*line).len();
        let mut around = file.node_at(&(start..start + 1)).and_ancestors();
        !is_blank(line) && around.any(|it| it.is(Role::Comment))
    };
    lines.start -= (1..lines.start).rev().take_while(is_comment).count() as u32;
    let above = (1..lines.start).rev().take_while(is_blank).count() as u32;
    let below = (lines.end + 1..=text.line_count()).take_while(is_blank).count() as u32;
    // The first and the last of a block leave the block's own margin, and others the wider gap.
    if next.is_some() && (previous.is_none() || below <= above) {
        lines.end += below;
    } else {
        lines.start -= above;
    }
    Splice::new(text.bytes_of(lines), "")
}

/// Something that a test file imports or defines.
pub struct Definition<'a> {
    pub name: &'a str,
    pub node: Node<'a>,
    pub is_import: bool,
}

pub fn definitions(file: &SourceFile) -> Vec<Definition<'_>> {
    let (style, tests) = (Style::of(file.root()), find::tests(file));
    let is_runtime = Language::of_runtime_path(file.path()).is_some();
    let statements = file.root().descendants().filter(|it| is_statement(*it));
    let mut found = Vec::new();
    for node in
        statements.filter(|it| !is_runtime || it.and_ancestors().any(|it| it.is(Role::Inert)))
    {
        if node.is(Role::Import) {
            let lists = node.descendants().filter(|it| is_of(*it, &style.import_lists));
            let items = lists.flat_map(Node::children).filter(|it| is_imported_item(*it));
            let named =
                |node| Some(Definition { name: imported_name(node)?, node, is_import: true });
            found.extend(items.filter_map(named));
        } else if tests.iter().all(|test| !node.contains(test.node)) {
            let name = style.declaration.name_in(node.text());
            found.extend(name.map(|name| Definition { name, node, is_import: false }));
        }
    }
    found
}

fn is_imported_item(node: Node<'_>) -> bool {
    let is_module = node.file().source()[..node.range().start].trim_end().ends_with("from");
    !is_module && !node.descendants().any(|it| is_of(it, &Style::of(node).import_lists))
}

fn imported_name(item: Node<'_>) -> Option<&str> {
    let text = item.text();
    let is_version =
        |part: &&str| part.strip_prefix('v').is_some_and(|it| it.parse::<u8>().is_ok());
    let (text, is_first) = match text.strip_prefix('"') {
        Some(path) => (path.trim_end_matches('"').rsplit('/').find(|it| !is_version(it))?, true),
        None => (text, text.contains(['"', '.']) && !text.contains(" as ")),
    };
    let mut words = text.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c));
    let name = if is_first { words.next() } else { words.next_back() };
    name.filter(|name| !["", "_", "self", "pub"].contains(name))
}

/// How often a file uses a name, apart from importing and defining it.
pub fn uses(file: &SourceFile, definitions: &[Definition<'_>], name: &str) -> usize {
    let own: Vec<Range<usize>> =
        definitions.iter().filter(|it| it.name == name).map(|it| it.node.range()).collect();
    let tokens = file.root().tokens().filter(|token| token.text() == name);
    let is_use = |token: &Node<'_>| !own.iter().any(|it| it.contains(&token.range().start));
    tokens.filter(is_use).count()
}

/// The splice that takes out an imported name. `before` is the file before the PR, whose own
/// spelling of what is left is the one that a formatter would choose.
pub fn import_removal(item: Node<'_>, before: Option<&SourceFile>) -> Splice {
    let import = statement(item);
    let is_only = |node: &Node<'_>| {
        node.descendants()
            .filter(|it| is_of(*it, &Style::of(item).import_lists))
            .flat_map(Node::children)
            .filter(|it| is_imported_item(*it))
            .all(|it| it == item)
    };
    let outer = item.and_ancestors().take_while(|it| import.contains(*it)).take_while(is_only);
    let gone = outer.last().unwrap_or(item);
    let splice = removal(gone);
    let words = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| c.is_whitespace() || "(){},;".contains(c) || c == ':');
        words.filter(|it| !it.is_empty()).map(str::to_owned).collect()
    };
    if gone == import {
        return splice;
    }
    let source = item.file().source();
    let left = [import.range().start..gone.range().start, gone.range().end..import.range().end];
    let left = words(&left.map(|bytes| &source[bytes]).join(" "));
    let mut old = before.into_iter().flat_map(|file| file.root().find(Role::Import));
    old.find(|old| words(old.text()) == left)
        .map_or(splice, |old| Splice::new(import.range(), old.text()))
}
