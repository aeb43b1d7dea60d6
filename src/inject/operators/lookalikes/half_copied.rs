//! Copies a line or argument and changes it only in part: `Size(s.width, s.height)` gets `s.width`
//! twice.
//!
//! Fires on two neighbours that are the same but for a pair of opposites, such as `x` and `y` or
//! `allow` and `deny`. The first of them is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "half-copied",
    family: Family::Logic,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 2.0,
    tier: Tier::Obvious,
    on: &[Role::Member],
    propose,
};

/// Opposites that nearly always have one type.
const ALIKE: &[(&str, &str)] = &[
    ("width", "height"),
    ("x", "y"),
    ("min", "max"),
    ("start", "end"),
    ("left", "right"),
    ("top", "bottom"),
    ("allow", "deny"),
    ("allowed", "denied"),
    ("include", "exclude"),
    ("before", "after"),
    ("major", "minor"),
];

fn propose<'a>(cx: Context<'a>, member: Node<'a>) -> Option<Bug> {
    let property = member.part(Part::Property).filter(|_| !member.is(Role::Path))?;
    let own = words::split(property.text());
    let &(first, second) =
        ALIKE.iter().find(|(_, second)| own.iter().any(|word| word == second))?;
    let spelled = |item: Node<'a>, from: &str| -> Vec<String> {
        let parts = item.tokens().flat_map(|token| words::split(token.text()));
        parts.map(|word| if word == from { first.to_owned() } else { word }).collect()
    };
    let (item, twin) =
        member.and_ancestors().take_while(|it| !it.is(Role::Function)).find_map(|item| {
            item.parent().filter(|it| {
                it.is_any(&[Role::Block, Role::Record, Role::List]) || item.passed_to().is_some()
            })?;
            let twin = item.previous_sibling()?;
            (item.lines().count() <= 8
                && spelled(item, second) == spelled(twin, "")
                && !words::has_any(twin.text(), &[second]))
            .then_some((item, twin))
        })?;
    let at = item.tokens().position(|token| token == property)?;
    let wrong = twin.tokens().nth(at)?;
    let is_other_use = |it: Node<'a>| {
        it != property
            && it.text() == property.text()
            && it.held_as(Role::Member, Part::Property).is_some()
    };
    let is_later =
        |token: Node<'a>| property.precedes(token) && words::has_any(token.text(), &[second]);
    let is_number = ["width", "x", "left", "top", "major"].contains(&first)
        || member.held_as(Role::Call, Part::Callee).is_some();
    // A test of the member may be what makes its type right.
    let is_tested = member
        .and_ancestors()
        .filter_map(|it| it.part(Part::Condition))
        .any(|it| cx.tables.narrows && it.mentions(member.text()));
    if item.tokens().any(is_later)
        || is_tested
        || member.held_as(Role::Assign, Part::Target).is_some()
        || !is_number && cx.consumes(member)
        || cx.tables.warns_of_dead_code
            && cx.field(member).is_some()
            && !cx.file.root().tokens().any(is_other_use)
    {
        return None;
    }
    let splices = rewrite::replace(property, wrong.text());
    let description = format!(
        "Whenever {1} and {2} differ, {0} gets a wrong result: it uses {1} for both of a pair, where the second needs {2}.",
        owner(member),
        quote(&rewrite::preview(member, &splices)),
        code(member)
    );
    let title =
        format!("{} is used in place of {} in {}", code(wrong), code(property), owner(member));
    Some(Bug::new(splices, title, description).because(twin, "the other half of the pair"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"fn scale(size: Size) -> Size {
    Size::new(size.width * 2, size.«height→width» * 2)
}",
    ),
    (
        "py",
        r"def merge(total, scope):
    total.allow.extend(scope.allow)
    total.deny.extend(scope.«deny→allow»)",
    ),
    (
        "py",
        r"def area(size):
    return scale(size.height)",
    ),
];
