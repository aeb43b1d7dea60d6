//! Skips what the project does elsewhere in the same situation: a guard, a test, a case, a filter, an argument, a
//! normalising call or a clean-up.
//!
//! Fires where code that the PR did not add has that part beside the same call or test, and neither
//! function calls the other. That code is the evidence.

use crate::inject::operators::omission::{self, Omission};
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "skip-custom",
    family: Family::EdgeCase,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[],
    weight: 2.0,
    tier: Tier::Subtle,
    on: omission::ROLES,
    propose,
};

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    Omission::all_at(cx, node).into_iter().filter(|it| !it.is_safeguard).find_map(|omission| {
        let mut twins = cx.twins_nearby(omission.part);
        let is_old = |twin: &Node<'a>| cx.pr.is_none_or(|pr| !pr.adds(*twin));
        if !twins.iter().any(|twin| is_old(twin) && (omission.serves_alike)(*twin)) {
            twins.extend(cx.twins_afar(omission.part, omission.context));
        }
        omission.precedent(twins.iter().copied())?;
        let twin = omission.precedent(twins.into_iter().filter(is_old))?;
        // A case that older code handles is not the one that the PR is about.
        Some(Omission { is_obvious: false, ..omission }.unlike(cx, twin, "For the same situation,"))
    })
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"class Catalogue:
    def remove(self, sku):
        self.products.pop(sku)«
        self.prices.clear()→»

    def add(self, product):
        self.products[product.sku] = product‹
        self.prices.clear()→›",
    ),
    (
        "go",
        r"package shop

func Offer(items []Item) {
	for _, item := range items {
		if item.InStock« && !item.Recalled→» {
			publish(item)
		}
	}
}
---
package shop

func CanSell(product Item) bool {
	return product.InStock && !product.Recalled
}",
    ),
    (
        "py",
        r#"def is_archive(name):
    if name.endswith(«(".zip", ".whl")→".zip"»):
        unpack(name)
---
def unpack_all(names):
    return [name for name in names if name.endswith((".zip", ".whl"))]"#,
    ),
    (
        "ts",
        r"export function wantsJson(request: Request, method: string) {
  if (method«.toUpperCase()→» === 'POST') {
    parse(request)
  }
}
export function isRead(method: string) {
  return method‹.toUpperCase()→› === 'GET'
}",
    ),
    (
        "py",
        r"def flush(rows):
    if not rows:
        return
    database.write(rows)


def flush_later(rows):
    if not rows:
        return
    database.write(rows, wait=False)",
    ),
    (
        "py",
        r#"class Feed:
    def push(self, event):
«        if self.paused:
            return
→»        self.queue.append(event)

    def is_due(self):
        if self.paused:
            return False
        return self.timer.elapsed()"#,
    ),
];
