//! Makes an optional field required: `Field(default=None)` becomes `Field(default=...)`.
//!
//! Fires on a model that callers fill in, such as a filter, a request or settings, where the
//! field's type and another field's default show that it may be left out.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "require-optional",
    family: Family::Contract,
    class: (Category::Interface, Impact::FunctionalSuitability, Severity::High),
    mechanisms: &[Mechanism::AbsentValue],
    weight: 0.5,
    tier: Tier::Retired,
    on: &[Role::Field],
    propose,
};

const INPUTS: &[&str] = &[
    "filter",
    "create",
    "update",
    "settings",
    "options",
    "request",
    "credentials",
    "config",
    "configuration",
];

fn propose<'a>(cx: Context<'a>, field: Node<'a>) -> Option<Bug> {
    let class = field
        .enclosing(Role::Class)?
        .part(Part::Name)
        .filter(|it| words::has_any(it.text(), INPUTS))?;
    let absent = default_of(cx, field)?;
    let mut fields = cx.file.root().find(Role::Field);
    let twin = fields.find(|&other| other != field && default_of(cx, other).is_some())?;
    // A model is of no use without its only field.
    field.enclosing(Role::Class)?.find(Role::Field).nth(1)?;
    let name = field.part(Part::Name)?;
    let description = format!(
        "{} has an optional type but the default `...`, which makes it required. Every {} that leaves it out now fails validation. The default should be `None`.",
        code(name),
        code(class)
    );
    let bug = Bug::new(
        rewrite::replace(absent, "..."),
        format!("{} is required in {}", code(name), code(class)),
        description,
    );
    Some(bug.because(twin, "the other optional fields default to `None`"))
}

/// The `None` in `name: Optional[T] = Field(default=None)`.
fn default_of<'a>(cx: Context<'a>, field: Node<'a>) -> Option<Node<'a>> {
    let declared = cx.tables.declared_type(field)?;
    let call = field
        .part(Part::Default)
        .filter(|it| it.last_name() == "Field" && cx.tables.is_optional(&declared))?;
    let first = *call.arguments().first()?;
    let is_default = first.part(Part::Key).is_none_or(|key| key.text() == "default");
    first.part(Part::Value).unwrap_or(first).as_a(Role::Null).filter(|_| is_default)
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"class OrderFilter(BaseModel):
    name: str | None = Field(default=‹None→...›)
    tag: str | None = Field(default=«None→...»)",
    ),
    (
        "py",
        r"class OrderRow(BaseModel):
    name: str | None = Field(default=None)
    tag: str | None = Field(default=None)",
    ),
];
