//! Defines another file's shorthand again, in place of importing it.
//!
//! This fits where a call is too long or too tangled to be written out.

use super::inlining::means_the_same;
use super::shorthand::{Definition, Sort, is_table};
use super::{Departure, Target, decorators, imports, tokens};
use crate::analysis::{Variable, words};
use crate::edit::{LineSpan, Splice};
use crate::syntax::pattern::Match;
use crate::syntax::{Node, Part, Role};

const EXPORTING: [&str; 3] = ["export ", "pub ", "pub(crate) "];

pub fn departure(target: &Target<'_>, definition: &Definition<'_>) -> Option<Departure> {
    let (shorthand, file, tables) = (&definition.shorthand, target.cx.file, target.cx.tables);
    let (name, uses) = (shorthand.name.as_str(), shorthand.uses(file));
    let older = target.source.before.as_deref().map(String::from_utf8_lossy).unwrap_or_default();
    // Where fields and traits have a reach of their own, a body may not compile elsewhere.
    let can_move = !definition.is_method()
        && !is_table(definition.value)
        && (tables.narrows || tables.has_ownership && shorthand.sort != Sort::Helper);
    let is_new_here = imports::brings(file, name)
        && !words::mentions(&older, name)
        && tokens(file, name).len() == uses.len() + 1
        && uses.iter().all(|it| it.is(Role::Name));
    (can_move && is_new_here).then_some(())?;
    let user = outermost(*uses.first()?)?;
    let is_free = |it: &Node<'_>| {
        it.text() != name && Variable::of(*it).is_some_and(|it| !definition.node.contains(it.scope))
    };
    let mut free = definition.node.find(Role::Name).filter(is_free);
    free.all(|it| means_the_same(target, it, file.root())).then_some(())?;
    let at = gap_before(user)?;
    let is_spaced = file.source()[..at].ends_with(&file.text().newline().repeat(3));
    let gap = vec![""; if is_spaced { 3 } else { 2 }];
    let copy = [unexported(definition.node)?, gap].concat().join(file.text().newline());
    let mut splices = imports::removal(file, name).filter(|it| !it.is_empty())?;
    splices.iter().all(|it| it.end < at).then_some(())?;
    splices.push(Splice::new(at..at, copy));
    let found = Match::at(at..at).with("CODE", "A second definition").with("NAME", name);
    let note = format!("`{name}` is defined here");
    Some(Departure::new(splices, found).citing(definition.node, note))
}

fn outermost(node: Node<'_>) -> Option<Node<'_>> {
    node.and_ancestors().find(|it| it.parent() == Some(node.file().root()))
}

/// Where an item starts with its comment and attributes, if something may be put before it.
fn gap_before(item: Node<'_>) -> Option<usize> {
    let text = item.file().text();
    let top = decorators(item).last().map_or(item.lines().start, |it| it.lines().start);
    let line = item.comment_above().map_or(top, |comment| comment.start.min(top));
    let is_overloaded = item.previous_sibling().is_some_and(|previous| {
        previous.text().contains("overload")
            || previous.descendants().take(2).any(|it| it.kind() == "function_signature")
    });
    (line > 1 && text.line(line - 1).trim().is_empty() && !is_overloaded)
        .then(|| text.bytes_of(LineSpan::line(line)).start)
}

/// The lines of a definition, without its docstring and the word that exports it.
fn unexported(definition: Node<'_>) -> Option<Vec<&str>> {
    let (whole, text) = (outermost(definition)?, definition.file().text());
    let is_alone = whole.lines() == definition.lines() && decorators(whole).is_empty();
    (is_alone && whole.find(Role::Comment).next().is_none()).then_some(())?;
    let docstring = definition.part(Part::Doc).map(Node::lines);
    let is_code = |line: &u32| {
        let is_gap = text.line(*line).trim().is_empty();
        docstring.is_none_or(|it| !(it.start..=it.end + u32::from(is_gap)).contains(line))
    };
    let lines = (whole.lines().start..=whole.lines().end).filter(is_code);
    let mut lines: Vec<&str> = lines.map(|line| text.line(line)).collect();
    let first: &str = lines.first().copied()?;
    lines[0] = EXPORTING.iter().find_map(|word| first.strip_prefix(*word)).unwrap_or(first);
    Some(lines)
}
