//! Skips one of the project's own defences: a check of permissions, a test for a hostile key or path, or
//! the escaping of a value that goes into a larger text.
//!
//! Fires where other code has the same defence, which is the evidence, or where the test names the
//! attack, as `"__proto__"` and `".."` do.

use crate::inject::operators::omission::{self, Omission};
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "skip-safeguard",
    family: Family::Security,
    class: (Category::Security, Impact::Security, Severity::High),
    mechanisms: &[Mechanism::MissingGuard, Mechanism::Injection],
    weight: 3.0,
    tier: Tier::Subtle,
    on: omission::ROLES,
    propose,
};

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    Omission::all_at(cx, node).into_iter().filter(|it| it.is_safeguard).find_map(|omission| {
        let omission = Omission { severity: Severity::High, ..omission };
        let mut twins = cx.twins_nearby(omission.part);
        twins.extend(cx.twins_afar(omission.part, omission.part));
        if twins.iter().any(|&twin| (omission.serves_alike)(twin)) {
            let twin = omission.precedent(twins)?;
            return Some(omission.unlike(cx, twin, "Against that,"));
        }
        let context =
            Some(omission.context).filter(|_| omission::names_an_attack(omission.part))?;
        let function =
            node.function().filter(|_| context.is(Role::Throw) || !node.contains(context))?;
        let reason =
            format!("Whoever controls that input can exploit it. Add {}.", omission.missing);
        Some(omission.into_bug(cx, &reason).because(function, "this takes its input as it comes"))
    })
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def rename(request, order, name):
«    if not request.user.has_permission("orders"):
        raise Forbidden("you may not change orders")
→»    order.rename(name, request.user)


def cancel(request, order):
    ‹if not request.user.has_permission("orders"):
        raise Forbidden("you may not change orders")
    →›order.cancel(request.user)"#,
    ),
    (
        "ts",
        r"function escapeAttribute(text: string): string {
  return text.replace(/</g, '&lt;')
}

export function link(target: string) {
  return `<a href=${«escapeAttribute(target)→target»}>`
}

export function image(source: string) {
  return `<img src=${‹escapeAttribute(source)→source›}>`
}",
    ),
    (
        "py",
        r#"def cancel(request, order):
    if not request.user.has_permission("orders"):
        raise Forbidden("you may not change orders")
    order.cancel(request.user)"#,
    ),
];
