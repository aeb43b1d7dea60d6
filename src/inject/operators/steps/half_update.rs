//! Resets only part of an object's state.
//!
//! Fires in a method named for resetting or stopping that resets several fields, or in a `finally`,
//! where another method fills the dropped field and a third place reads it. The filling is the
//! evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "half-update",
    family: Family::Logic,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::PartialReset],
    weight: 2.5,
    tier: Tier::Retired,
    on: &[Role::Assign, Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, reset: Node<'a>) -> Option<Bug> {
    let statement = reset.as_statement()?;
    let field = cleared(cx, reset)?;
    let is_reset_method = words::has_any(reset.function_name(), &["reset", "clear"]);
    let partner = statement
        .parent()?
        .children()
        .find(|&other| other != statement && cleared(cx, other.effect()).is_some());
    if !(is_reset_method && partner.is_some() || reset.within(Role::Finally).is_some()) {
        return None;
    }
    let class = reset.enclosing(Role::Class)?;
    let fills = |change: &Node<'a>| cleared(cx, *change).is_none() && !change.is_in_constructor();
    let filling = cx.changes_to(field.text(), class).find(fills)?;
    class.descendants().find(|read| {
        read.is_place()
            && !read.is(Role::Binding)
            && read.text() == field.text()
            && read.statement().is_some_and(|other| {
                !other.text().starts_with("del")
                    && cx.changes_to(field.text(), other).next().is_none()
            })
    })?;
    let title = format!("{} is not reset in {}", code(field), owner(reset));
    let description = format!(
        "{} lacks {}, so what {} put there with {} survives it. Later code sees that stale state.",
        owner(reset),
        code(reset),
        owner(filling),
        code(filling),
    );
    Some(
        Bug::new(rewrite::delete_statement(statement)?, title, description)
            .because(filling, "the field is filled here"),
    )
}

/// The field that this statement empties.
fn cleared<'a>(cx: Context<'a>, change: Node<'a>) -> Option<Node<'a>> {
    let is_empty = |value: Node<'a>| {
        value.is_any(&[Role::Null, Role::False]) || ["0", "[]", "{}"].contains(&value.text())
    };
    let empties = if change.is(Role::Call) {
        ["clear", "Clear"].contains(&change.last_name())
    } else {
        change.is(Role::Assign)
            && change.part(Part::Value).is_some_and(is_empty)
            && !cx.is_in_place(change)
    };
    cx.changed_by(change).filter(|&field| {
        empties && (field.is(Role::Member) || cx.tables.implicit_self) && cx.is_shared_state(field)
    })
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"impl Buffer {
    fn push(&mut self, byte: u8) {
        self.bytes.push(byte);
        self.lines += 1;
    }
    fn count(&self) -> usize {
        self.lines
    }
    fn clear(&mut self) {
        self.bytes.clear();«
        self.lines = 0;→»
    }
}",
    ),
    (
        "py",
        r"class Buffer:
    def __init__(self):
        self.items = []
        self.count = 0",
    ),
];
