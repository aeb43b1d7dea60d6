//! Reads import statements: which names they bring, and from which of the project's modules.

use std::ops::Range;

use super::tokens;
use crate::analysis::{rewrite, words};
use crate::edit::Splice;
use crate::rules::profile::{Modules, Profile};
use crate::rules::rule::{file_name, folder_of};
use crate::syntax::{Node, Role, SourceFile};

/// A statement that takes names from one of the project's own modules.
pub struct Import<'a> {
    pub statement: Node<'a>,
    /// The bytes that name the module.
    pub written: Range<usize>,
    /// The module's path without an extension. That of a folder's index is the folder's.
    pub module: String,
    /// As the module calls them; `*` for all.
    pub names: Vec<&'a str>,
    /// Whether those who import this file get the names too.
    pub is_passed_on: bool,
}

impl<'a> Import<'a> {
    pub fn all_in(file: &'a SourceFile) -> Vec<Self> {
        let Some(modules) = modules(file) else { return Vec::new() };
        let exports = file.root().children().filter(|it| it.text().starts_with("export "));
        file.root()
            .find(Role::Import)
            .chain(exports)
            .filter_map(|statement| Self::of(statement, modules))
            .collect()
    }

    fn of(statement: Node<'a>, modules: &Modules) -> Option<Self> {
        let parts = modules.import().captures(statement.text())?;
        let (module, start) = (parts.name("MODULE")?, statement.range().start);
        let items = parts.name("NAMES")?.as_str().split(',');
        let name = |item: &'a str| item.split_whitespace().find(|word| *word != "type");
        Some(Self {
            statement,
            written: start + module.start()..start + module.end(),
            module: resolve(module.as_str(), statement.file().path(), modules)?,
            names: items.filter_map(name).collect(),
            is_passed_on: parts.name("PUBLIC").is_some(),
        })
    }
}

pub fn modules(file: &SourceFile) -> Option<&'static Modules> {
    Profile::of(file.language().family())?.modules.as_ref()
}

/// The module that a file is.
pub fn module_of<'a>(path: &'a str, modules: &Modules) -> &'a str {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    if modules.index.iter().any(|it| it == file_name(stem)) { parent(path) } else { stem }
}

fn parent(path: &str) -> &str {
    folder_of(path).trim_end_matches('/')
}

fn resolve(written: &str, importer: &str, modules: &Modules) -> Option<String> {
    let (base, rest) = match modules.separator.as_str() {
        "/" => written
            .starts_with('.')
            .then(|| (parent(importer), written.trim_end_matches(".js").trim_end_matches(".ts")))?,
        "." if written.starts_with('.') => {
            let rest = written.trim_start_matches('.');
            ((0..written.len() - rest.len()).fold(importer, |path, _| parent(path)), rest)
        }
        "." => {
            let package = format!("{}/", written.split('.').next()?);
            let starts = importer.match_indices(&package).map(|(at, _)| at);
            let at = starts.filter(|&at| at == 0 || importer[..at].ends_with('/')).last()?;
            (importer[..at].trim_end_matches('/'), written)
        }
        _ => match written.strip_prefix("crate") {
            Some(rest) => (&importer[..importer.rfind("src/")? + 3], rest),
            None => (module_of(importer, modules), written),
        },
    };
    let mut path = base.to_owned();
    for step in rest.split(modules.separator.as_str()) {
        match step {
            ".." | "super" => path.truncate(parent(&path).len()),
            "" | "." | "self" | "index" => {}
            _ if path.is_empty() => path += step,
            _ => path += &format!("/{step}"),
        }
    }
    Some(path)
}

/// Whether the file imports a name for use at run time.
pub fn brings(file: &SourceFile, name: &str) -> bool {
    let is_live = |import: &Node<'_>| {
        import.enclosing(Role::Inert).is_none() && import.enclosing(Role::Function).is_none()
    };
    let binds = |import: Node<'_>| {
        let text = import.text();
        // `from typing import Any` brings no `typing`, nor `use std::fmt::Debug` a `fmt`.
        let names = text.split_once(" import ").map_or(text, |(_, names)| names);
        let names = names.split(" from ").next().unwrap_or(names);
        let ends_there = |at: usize| {
            let rest = &names[at + name.len()..];
            !rest.starts_with([':', '/']) && !rest.starts_with(" as ")
        };
        crate::rules::breaking::words(names, name).any(ends_there)
    };
    file.root().find(Role::Import).filter(is_live).any(binds)
}

/// Takes a name out of the statement that imports it. Nothing is needed if none does.
pub fn removal(file: &SourceFile, name: &str) -> Option<Vec<Splice>> {
    let mut imported =
        tokens(file, name).into_iter().filter(|it| it.enclosing(Role::Import).is_some());
    let Some(token) = imported.next() else { return Some(Vec::new()) };
    let statement = token.enclosing(Role::Import)?;
    if words::mentions(statement.text(), &format!("{name} as"))
        || statement.text().starts_with("pub")
    {
        return None;
    }
    if statement
        .text()
        .trim_end_matches([')', '}', ';', ' ', '\n', '\r'])
        .trim_end_matches(',')
        .contains(',')
    {
        let item = token
            .and_ancestors()
            .take_while(|it| it.text().trim_start_matches("type ") == name)
            .last()?;
        let list = item.parent()?;
        let others: Vec<_> = list.children().filter(|it| *it != item).collect();
        // rustfmt takes the braces off a single name.
        if let ("use_list", [only]) = (list.kind(), &others[..]) {
            return (only.text() != "self").then(|| rewrite::replace(list, only.text()));
        }
        let after_keyword = file.source()[..item.range().start].ends_with("import ");
        // Before the first name stands the module, which is no item of the list.
        let is_item = item.later_siblings().next().is_some() || !after_keyword;
        return rewrite::delete_item(item).filter(|_| is_item);
    }
    rewrite::delete_statement(statement)
}
