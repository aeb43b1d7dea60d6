//! Puts a raw value into a URL, pattern, command or page: `escape(text)` becomes `text`.
//!
//! Fires where the escaped value is interpolated or concatenated into a larger string, which is the
//! evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-escaping",
    family: Family::Security,
    class: (Category::Security, Impact::Security, Severity::High),
    mechanisms: &[Mechanism::Injection],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let raw = *call.arguments().first().filter(|raw| {
        cx.tables.escapers.matches(call.callee_text()) && raw.is_place() && !raw.is_constant()
    })?;
    let holder = call.parent()?;
    let whole = if holder.is(Role::Interpolation) {
        holder.enclosing(Role::String)?
    } else {
        Some(holder).filter(|sum| matches!(sum.sides(), Some((_, "+", _))))?
    };
    // Such a call escapes markup for a terminal, which is no security matter.
    if call.callee_text() == "escape" && whole.text().contains("[/") {
        return None;
    }
    let splices = rewrite::replace(call, raw.text());
    let title = format!("{} is not escaped in {}", code(raw), owner(call));
    let description = format!(
        "When {} holds a special character, {} puts it into {} as it is, where it is read as syntax and breaks the result or injects content into it. It needs `{}`.",
        code(raw),
        owner(call),
        quote(&rewrite::preview(whole, &splices)),
        call.callee_text()
    );
    Some(
        Bug::new(splices, title, description).because(whole, "the value becomes part of this text"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    ("ts", r"const link = (query: string) => `/search?q=${«encodeURIComponent(query)→query»}`"),
    ("ts", r"const link = () => `/search?q=${encodeURIComponent(DEFAULT_QUERY)}`"),
];
