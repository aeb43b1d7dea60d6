//! Allocates the size of a pointer instead of what it points to.
//!
//! Fires where the function goes on to fill at least three fields of the new struct, which a pointer's
//! size cannot be relied on to hold.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-sizeof",
    family: Family::Logic,
    class: (Category::Memory, Impact::Security, Severity::High),
    mechanisms: &[Mechanism::AllocationSize],
    weight: 3.0,
    tier: Tier::Obvious,
    on: &[Role::Size],
    propose,
};

fn propose<'a>(cx: Context<'a>, size: Node<'a>) -> Option<Bug> {
    let call = size.passed_to().filter(|call| {
        cx.tables.allocators.matches(call.callee_text()) && call.arguments().len() == 1
    })?;
    let pointer = call.destination().filter(|target| target.is(Role::Name))?;
    let measured = size.part(Part::Value)?.bare();
    let fills = call
        .unit()
        .find(Role::Assign)
        .filter(|&fill| call.precedes(fill))
        .filter_map(|fill| fill.part(Part::Target));
    let mut fields: Vec<_> = fills
        .filter(|field| {
            field.is(Role::Member)
                && field.part(Part::Object).map(Node::text) == Some(pointer.text())
        })
        .collect();
    fields.sort_by_key(|field| field.text());
    fields.dedup_by_key(|field| field.text());
    let last = *fields
        .iter()
        .max_by_key(|field| field.range().start)
        .filter(|_| fields.len() >= 3 && !measured.text().ends_with('*'))?;
    let splices = rewrite::replace(measured, pointer.text());
    let title =
        format!("{} gets only a pointer's worth of memory in {}", code(pointer), owner(size));
    let description = format!(
        "{} is the size of the pointer, not of the struct that it points to; it should be {}. The block is too small, so filling in its fields writes past the end.",
        quote(&rewrite::preview(size, &splices)),
        code(size),
    );
    Some(
        Bug::new(splices, title, description).because(last, "the struct's fields are written here"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "c",
        r"struct list *list_new(void) {
    struct list *list = malloc(sizeof(«*list→list»));
    list->head = NULL;
    list->tail = NULL;
    list->length = 0;
    return list;
}",
    ),
    (
        "c",
        r"struct box *box_new(void) {
    struct box *box = malloc(sizeof(*box));
    box->item = NULL;
    return box;
}",
    ),
];
