//! The gate's check that an edit leaves no name unused or undefined.

use std::collections::BTreeMap;

use super::refusal::{Refusal, require};
use crate::analysis::{Context, Tables, Variable};
use crate::edit::{self, Splice};
use crate::syntax::{Node, Part, Role, SourceFile};

/// Nothing that the edit takes away may be needed. `splices`, in order, turn `merged` into `edited`.
pub fn check_removed(
    merged: &SourceFile,
    edited: &SourceFile,
    splices: &[Splice],
    may_orphan: bool,
) -> Result<(), Refusal> {
    let tables = Tables::of(merged.language());
    // As when an assigned lambda becomes a function.
    let is_redefined = |name: &str| {
        let count = |file: &SourceFile| {
            let definitions = file.root().having(&[Role::Function, Role::Class]);
            definitions.filter(|it| it.name() == Some(name) && !it.is(Role::Lambda)).count()
        };
        count(edited) > count(merged)
    };
    for splice in splices {
        for (name, at) in
            identifiers(merged.source(), splice).filter(|(name, _)| !tables.self_names.has(name))
        {
            let old = Variable::seen_from(merged.node_at(&(at..at + name.len())), name);
            let start = old.scope.range().start;
            // A function that the edit replaces whole takes its variables with it.
            if old.is_local() && splices.iter().any(|splice| splice.range().contains(&start)) {
                continue;
            }
            let start = edit::moved(start, splices);
            let function = edited
                .node_at(&(start..start + 1))
                .and_ancestors()
                .find(|node| old.is_local() && node.is(Role::Function));
            let (was, is) = (
                Usage::of(old),
                Usage::of(Variable::seen_from(function.unwrap_or(edited.root()), name)),
            );
            require(
                may_orphan || !(is.is_declared && was.reads > 0 && is.reads == 0),
                Refusal::Orphans(name.to_owned()),
            )?;
            require(
                !(was.is_declared && !is.is_declared && is.reads > 0) || is_redefined(name),
                Refusal::Undefined(name.to_owned()),
            )?;
        }
    }
    Ok(())
}

/// Each name that the edit writes must mean something there, and what it imports must be used.
pub fn check_written(
    cx: Context<'_>,
    edited: &SourceFile,
    splices: &[Splice],
) -> Result<(), Refusal> {
    let is_known = |name: &str| {
        cx.file
            .root()
            .find(Role::Name)
            .any(|old| old.text() == name && !Variable::of(old).is_some_and(Variable::is_local))
    };
    // These languages see the rest of a package without an import.
    let is_in_package = |name: &str| {
        let language = cx.file.language();
        cx.tables.block_scoped
            && !(cx.project.functions(language, name).is_empty()
                && cx.project.records(language, name).is_empty())
    };
    for splice in splices {
        let start = edit::moved(splice.start, splices);
        let written = start..start + splice.text.len();
        let names = edited.node_at(&written).find(Role::Name);
        for name in names.filter(|name| written.contains(&name.range().start)) {
            let text = name.text();
            if name.enclosing(Role::Import).is_some() {
                continue;
            }
            let is_defined = Variable::of(name).is_some_and(|it| it.bindings().next().is_some())
                || cx.tables.builtins.has(text)
                || is_known(text)
                || is_declared_around(name)
                || is_in_package(text);
            require(is_defined, Refusal::Undefined(text.to_owned()))?;
        }
        let imports = edited.root().find(Role::Import);
        for import in imports.filter(|import| written.contains(&import.range().start)) {
            let is_used = |word: &str| {
                let mut uses = edited.root().tokens().filter(|token| token.text() == word);
                uses.any(|token| token.enclosing(Role::Import).is_none())
            };
            let is_new = !cx.file.source().contains(import.text());
            let mut words =
                words(import.text()).skip(1).filter(|word| !IMPORT_WORDS.contains(word));
            let last = words.clone().last().unwrap_or_default();
            // A Rust trait is used without being named.
            let is_needed = cx.tables.has_ownership || !is_new || words.any(is_used);
            require(is_needed, Refusal::Orphans(last.to_owned()))?;
        }
    }
    Ok(())
}

const IMPORT_WORDS: [&str; 5] = ["import", "from", "as", "type", "static"];

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Whether an import, a function or a type that can be seen from this name has it.
fn is_declared_around(name: Node<'_>) -> bool {
    let is_visible = |node: &Node<'_>| {
        let outer =
            node.parent().and_then(|it| it.and_ancestors().find(|it| it.is(Role::Function)));
        outer.is_none_or(|function| function.contains(name))
    };
    let declarations = name.file().root().having(&[Role::Import, Role::Function, Role::Class]);
    declarations.filter(is_visible).any(|node| match node.is(Role::Import) {
        true => words(node.text()).any(|word| word == name.text()),
        false => node.name() == Some(name.text()),
    })
}

/// Each distinct word that a splice removes, and where it first stands.
fn identifiers<'a>(source: &'a str, splice: &Splice) -> impl Iterator<Item = (&'a str, usize)> {
    let (mut words, mut at) = (BTreeMap::new(), splice.start);
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    for piece in source[splice.range()].split_inclusive(|c| !is_word(c)) {
        let word = piece.trim_end_matches(|c| !is_word(c));
        if word.starts_with(|c: char| !c.is_ascii_digit()) {
            words.entry(word).or_insert(at);
        }
        at += piece.len();
    }
    words.into_iter()
}

struct Usage {
    is_declared: bool,
    reads: usize,
}

impl Usage {
    fn of(variable: Variable<'_>) -> Self {
        let name = variable.name;
        if variable.is_local() {
            // Rust's format strings read variables by name.
            let in_strings = variable.scope.find(Role::String).filter(|string| {
                string.within(Role::Macro).is_some() && string.text().contains(&format!("{{{name}"))
            });
            return Self {
                is_declared: true,
                reads: variable
                    .reads()
                    .filter(|read| read.held_as(Role::Update, Part::Target).is_none())
                    .count()
                    + in_strings.count(),
            };
        }
        let mut usage = Self { is_declared: false, reads: 0 };
        for token in variable.scope.tokens().filter(|token| token.text() == name) {
            let mut outer = token.and_ancestors();
            let declares = token.is(Role::Binding)
                || outer.clone().any(|node| node.is(Role::Import))
                || outer.clone().skip(1).take(3).any(|node| {
                    node.parts(Part::Name)
                        .chain(node.parts(Part::Variant))
                        .any(|named| named == token)
                });
            let is_other_variable = Variable::of(token).is_some_and(Variable::is_local);
            if is_other_variable || outer.any(|node| node.is_any(&[Role::Inert, Role::Comment])) {
                continue;
            }
            let is_key = [Role::Keyword, Role::Pair].iter().any(|&role| {
                token
                    .held_as(role, Part::Key)
                    .is_some_and(|pair| pair.part(Part::Value) != Some(token))
            });
            usage.is_declared |= declares && !is_offered_to_other_files(token);
            usage.reads += usize::from(!declares && !is_key);
        }
        usage
    }
}

/// Whether other files may use what this token declares, so that it is not dead without uses here.
fn is_offered_to_other_files(token: Node<'_>) -> bool {
    let tables = Tables::of(token.file().language());
    let line = token.file().text().line(token.lines().start);
    token.enclosing(Role::Import).is_none() && tables.exported.matches(line)
}
