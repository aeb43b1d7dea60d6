//! Writes a lower bound as an upper one: `Field(ge=1)` becomes `Field(le=1)`.
//!
//! Fires on a bound of 0 or 1 that stands alone, which then rules out every ordinary value.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "flip-bound",
    family: Family::EdgeCase,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::High),
    mechanisms: &[Mechanism::Inversion],
    weight: 0.8,
    tier: Tier::Retired,
    on: &[Role::Keyword],
    propose,
};

const BOUNDS: &[(&str, &str)] = &[("ge", "le"), ("gt", "lt"), ("min_length", "max_length")];

fn propose<'a>(_: Context<'a>, bound: Node<'a>) -> Option<Bug> {
    let (key, limit) = (bound.part(Part::Key)?, bound.part(Part::Value)?);
    let (_, wrong) = BOUNDS.iter().find(|(right, _)| *right == key.text())?;
    let is_upper = |it: Node<'a>| {
        it.part(Part::Key).is_some_and(|key| BOUNDS.iter().any(|(_, upper)| *upper == key.text()))
    };
    if !["0", "1", "0.0"].contains(&limit.text()) || bound.parent()?.children().any(is_upper) {
        return None;
    }
    let field = bound.passed_to()?.destination()?;
    let description = format!(
        "{} is declared with `{wrong}={1}` instead of {2}. The limit is now an upper one, so ordinary values above {1} are rejected and those below it are accepted.",
        code(field),
        limit.text(),
        code(bound)
    );
    Some(
        Bug::new(
            rewrite::replace(key, *wrong),
            format!("{} has an upper bound of {}", code(field), limit.text()),
            description,
        )
        .because(field, "its ordinary values lie above the limit"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"class Settings(BaseModel):
    attempts: int = Field(default=3, «ge→le»=1)",
    ),
    (
        "py",
        r"class Settings(BaseModel):
    share: float = Field(default=0.5, ge=0, le=1)",
    ),
];
