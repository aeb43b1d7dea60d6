//! Leaves out in one place what the PR adds in several: a guard, a test, a case, a filter, an argument, a
//! normalising call or a clean-up.
//!
//! Fires where the PR adds the same code in the same situation somewhere else, and neither function calls
//! the other. That place is the evidence. If the place that is missed then drops out of the diff, the
//! issue is reported at the change that needed it.

use crate::inject::operators::omission::{self, Omission};
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "missed-parallel",
    family: Family::Contract,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[],
    weight: 2.0,
    tier: Tier::Subtle,
    on: omission::ROLES,
    propose,
};

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    let pr = cx.pr?;
    Omission::all_at(cx, node).into_iter().filter(|it| !it.is_safeguard).find_map(|omission| {
        let twins = cx.twins_nearby(omission.part);
        omission.precedent(twins.iter().copied())?;
        let new: Vec<_> = twins
            .into_iter()
            .filter(|&twin| pr.adds(twin) && (omission.serves_alike)(twin))
            .collect();
        // Trying the feature once meets one of its places, and so is likely to miss one of three.
        let omission = Omission { is_obvious: omission.is_obvious && new.len() < 2, ..omission };
        let twin = omission.precedent(new)?;
        let needed_by = Location::new(twin.file().path(), LineSpan::line(twin.lines().start));
        Some(Bug {
            needed_by: Some(needed_by),
            ..omission.unlike(cx, twin, "In this same change,")
        })
    })
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"class Pool:
    def send(self, data):
        ‹if self.closed:
            raise RuntimeError("the pool is closed")
        →›self.socket.write(data)

    def send_all(self, items):
«        if self.closed:
            raise RuntimeError("the pool is closed")
→»        self.socket.write(b"".join(items))
--- before"#,
    ),
    (
        "ts",
        r"export function isAsset(node: Item): boolean {
  return node.kind === 'image'« || node.kind === 'video'→»
}

export function preload(item: Item) {
  if (item.kind === 'image'‹ || item.kind === 'video'→›) {
    fetchEarly(item)
  }
}
--- before",
    ),
    (
        "py",
        r"def fetch(url, verify=True):
    return transport.open(url, verify)


class Client:
    def get(self, url):
        return fetch(url‹, verify=self.verify→›)

    def head(self, url):
        return fetch(url«, verify=self.verify→»).headers
--- before",
    ),
    (
        "rs",
        r"fn icon(kind: Kind) -> char {
    match kind {
        Kind::File« | Kind::Link→» => 'f',
        _ => '?',
    }
}

fn is_leaf(kind: Kind) -> bool {
    match kind {
        Kind::File‹ | Kind::Link→› => true,
        _ => false,
    }
}
--- before",
    ),
    (
        "py",
        r#"def check(port):
    if port > LAST_PORT:
        raise ValueError("the port is too high")
    bind(port)


def serve(port):
    if port > LAST_PORT:
        raise ValueError("the port is too high")
    check(port)
--- before"#,
    ),
    (
        "py",
        r#"class Job:
    def run(self):
        command = [self.program]
«        if self.dry_run:
            command.append("-n")
→»        return execute(command)

    def spawn(self):
        line = [self.program]
‹        if self.dry_run:
            line.append("-n")
→›        return start(line)
--- before"#,
    ),
    (
        "rs",
        r#"fn names(menu: &Menu) -> Vec<String> {
    menu.entries()«.filter(|it| !it.is_hidden())→».map(Entry::name).collect()
}

fn keys(menu: &Menu) -> Vec<char> {
    menu.entries()‹.filter(|it| !it.is_hidden())→›.map(Entry::key).collect()
}
--- before"#,
    ),
    (
        "py",
        r#"def names(menu):
    return [it.name for it in menu« if not it.hidden→»]


def shown(menu):
    return [it for it in menu if not it.hidden]
--- before"#,
    ),
    (
        "ts",
        r#"function format(price: number, locale?: string) {
  return price.toLocaleString(locale)
}

export function line(net: number, tax: number, locale?: string) {
  const left = format(net«, locale→»)
  return left + format(tax‹, locale→›)
}
--- before"#,
    ),
    (
        "py",
        r#"class Store:
    def save(self, row):
«        if self.is_read_replica():
            return
→»        self.table.upsert(row)

    def erase(self, row):
‹        if self.is_read_replica():
            return
→›        self.table.drop(row)
--- before"#,
    ),
    (
        "py",
        r#"def panel(title, on_close=None):
    return Panel(title, on_close)


class View:
    def open(self):
        panel("a", on_close=self.on_close).set_on_close(self.on_close)
        self.window.set_on_close(self.on_close)

    def reopen(self):
        shown = panel("b", on_close=self.on_close)
        shown.set_on_close(self.on_close)
--- before"#,
    ),
];
