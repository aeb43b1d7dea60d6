//! Whether an edit takes the last use from an item that the compiler would then report as dead.

use super::{Context, Tables, words};
use crate::edit::Splice;
use crate::syntax::{Node, Part, Role};

impl<'a> Context<'a> {
    /// Whether the splice replaces the file's only use of a private function, constant or variant,
    /// or of an imported trait. Other files are not searched, so an item that this file uses once
    /// counts as used once.
    pub(super) fn is_last_use(&self, node: Node<'a>, splice: &Splice) -> bool {
        let name = node.as_a(Role::Path).and_then(|it| it.part(Part::Property)).unwrap_or(node);
        let before = &self.file.source()[..name.range().start];
        if node.range() != splice.range() || !before.ends_with([':', '.']) {
            return false;
        }
        let holder = holder_of(name);
        let owner = match holder {
            "Self" => node.enclosing(Role::Class).and_then(Node::name),
            _ => Some(holder).filter(|_| before.ends_with(':')),
        };
        // A module's function may be offered under another name, which no summary holds.
        let is_of_module = owner.is_some_and(|it| it.starts_with(char::is_lowercase))
            && name.text().starts_with(char::is_lowercase)
            && !self.tables.siblings.iter().any(|sibling| sibling.from == name.text());
        let is_private = |item: &str| self.project.has_private(self.file.language(), item);
        let is_use = |other: Node<'a>| {
            let is_idle =
                |outer: Node<'_>| outer.is_any(&[Role::Pattern, Role::Inert, Role::Import]);
            other != name
                && other.text() == name.text()
                && holder_of(other) == holder
                && !other.and_ancestors().any(is_idle)
        };
        // `to_snake_case` is all that uses the import of `ToSnakeCase`.
        let is_its_trait = |imported: Node<'a>| {
            imported.text().starts_with(char::is_uppercase)
                && words::split(imported.text()).len() > 1
                && words::echoes(name.text(), imported.text())
        };
        let mut imports = self.file.root().find(Role::Import).flat_map(|it| it.tokens());
        let needs_import = before.ends_with('.') && imports.any(is_its_trait);
        (needs_import || is_of_module || is_private(name.text()) || owner.is_some_and(is_private))
            && !self.file.root().tokens().any(is_use)
    }
}

/// The word before the `.` or `::` through which a name is reached. In a macro it is only a token.
fn holder_of(name: Node<'_>) -> &str {
    let before = &name.file().source()[..name.range().start];
    let head = before.strip_suffix("::").or(before.strip_suffix('.')).unwrap_or_default();
    head.trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// The name of a function, enum or constant that nothing outside its package can use.
pub(super) fn private_name<'a>(item: Node<'a>, tables: &Tables) -> Option<&'a str> {
    let name = item.part(Part::Name).or(item.part(Part::Target).filter(|it| it.is_constant()))?;
    let line = |node: Node<'a>| node.file().text().line(node.lines().start);
    // A trait's methods are as visible as the trait.
    let is_of_trait = item.within(Role::Class).is_some_and(|class| {
        line(class).starts_with("pub trait ") || line(class).contains(" for ")
    });
    (!is_of_trait && !tables.exported.matches(line(name))).then(|| name.text())
}
