//! Never removes an entry from a long-lived collection, which then only grows.
//!
//! Fires on the only statement in the project that takes entries out of a field or global to which other
//! code adds. That addition is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "keep-entry",
    family: Family::ResourceLeak,
    class: (Category::Memory, Impact::Reliability, Severity::Low),
    mechanisms: &[Mechanism::Leak],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, removal: Node<'a>) -> Option<Bug> {
    let statement =
        removal.as_statement().filter(|_| cx.tables.removers.has(removal.last_name()))?;
    let key = *removal.arguments().first().filter(|key| key.core().is_place())?;
    let collection = removal
        .receiver()?
        .descendants()
        .find(|&place| place.is_place() && cx.is_shared_state(place))?;
    let root = cx.file.root();
    let touches = |node: &Node<'a>| {
        cx.changed_by(*node).is_some_and(|changed| {
            changed.text().starts_with(collection.text()) && changed.mentions(collection.text())
        })
    };
    let changes: Vec<_> = root
        .having(&[Role::Call, Role::Assign])
        .filter(touches)
        .filter(|&change| change != removal)
        .collect();
    let adds = |change: &Node<'a>| {
        cx.tables.inserters.has(change.last_name())
            || (change.is(Role::Assign) && cx.is_in_place(*change))
    };
    let addition = *changes.iter().find(|change| adds(change))?;
    let declares = |node: &Node<'a>| {
        node.part(Part::Target)
            .or(node.part(Part::Name))
            .is_some_and(|name| name.last_name() == collection.last_name())
    };
    // A weak collection lets go of its entries by itself.
    if root
        .having(&[Role::Declare, Role::Assign, Role::Field])
        .filter(declares)
        .any(|node| words::has_any(node.text(), &["weak"]))
    {
        return None;
    }
    let is_setup = |change: &Node<'a>| {
        change.is(Role::Assign) && (change.function().is_none() || change.is_in_constructor())
    };
    if !changes.iter().all(|change| adds(change) || is_setup(change))
        || root.text().contains(&format!("del {}", collection.text()))
    {
        return None;
    }
    let is_afar = |change: &Node<'a>| change.file().path() != cx.file.path();
    let mut others = cx.writes(collection.last_name())?.into_iter().filter(is_afar);
    others.all(|change| adds(&change) || is_setup(&change)).then_some(())?;
    let title = format!("Entries are never removed from {}", code(collection));
    let description = format!(
        "Each time that {} adds to {}, the entry stays for good: {} does not remove {}, and nothing else does. Later lookups find that stale entry, and the collection only grows.",
        owner(addition),
        code(collection),
        owner(removal),
        code(key.core())
    );
    Some(
        Bug::new(rewrite::delete_statement(statement)?, title, description)
            .because(addition, "entries are added here"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"class Runner:
    def start(self, id):
        self.running[id] = spawn(id)

    def finish(self, id):
        report(id)«
        self.running.pop(id, None)→»",
    ),
    (
        "ts",
        r"function without(names: Set<string>, name: string) {
  names.delete(name)
  return names
}",
    ),
    (
        "ts",
        r"const seen = new WeakSet()
const add = (node: Node) => seen.add(node)
function drop(node: Node) {
  node.remove()
  seen.delete(node)
}",
    ),
    (
        "py",
        r#"class Runner:
    def start(self, id):
        self.running[id] = spawn(id)

    def finish(self, id):
        report(id)
        self.running.pop(id, None)
---
def sweep(runner):
    runner.running.clear()"#,
    ),
];
