//! Moves a comparison across its boundary: `status >= 500` becomes `status > 500`.
//!
//! Fires only where the code shows which side the boundary is on: an HTTP status class, an index
//! against a length, a search result, a test for "any items", or an error's own wording.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "boundary",
    family: Family::EdgeCase,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Boundary],
    weight: 1.6,
    tier: Tier::Subtle,
    on: &[Role::Binary],
    propose,
};

fn propose<'a>(cx: Context<'a>, comparison: Node<'a>) -> Option<Bug> {
    let (left, operator, right) =
        comparison.sides().filter(|(_, operator, _)| ["<", "<=", ">", ">="].contains(operator))?;
    let shifted =
        if operator.len() == 1 { format!("{operator}=") } else { operator[..1].to_owned() };
    let mut splices = rewrite::set_operator(comparison, &shifted)?;
    let (witness, consequence) = match (operator, right.text()) {
        (">=", "200" | "400" | "500") if words::has_any(left.text(), &["status"]) => {
            (comparison, format!("status {} itself falls outside its own class", right.text()))
        }
        (">=", "0") if cx.tables.position_finders.has(left.resolved().last_name()) => {
            (left.resolved(), "a match at position 0 counts as no match".to_owned())
        }
        (">", "0") if cx.tables.length_of(left).is_some() => {
            let collection = cx.tables.length_of(left)?;
            let branch = comparison.tested_by().filter(|branch| {
                branch.part(Part::Then).is_some_and(|then| then.mentions(collection.text()))
            })?;
            splices = rewrite::replace(right, "1");
            (
                branch,
                format!("the branch is skipped when {} holds exactly one item", code(collection)),
            )
        }
        // A loop that expects missing items takes one more in its stride.
        _ if comparison.within(Role::Loop).is_some_and(|repeat| repeat.mentions("undefined")) => {
            return None;
        }
        _ => past_the_end(cx, comparison).or_else(|| against_message(cx, comparison))?,
    };
    let wrong = quote(&rewrite::preview(comparison, &splices));
    let description = format!(
        "In {}, {consequence}. {wrong} is off by one, and should be {}.",
        owner(comparison),
        code(comparison)
    );
    // A loop meets its end every time, and one item is no rarity.
    let is_obvious =
        comparison.within(Role::Loop).is_some() && witness.is(Role::Index) || witness.is(Role::If);
    let bug =
        Bug { is_obvious, ..Bug::new(splices, format!("Wrong boundary in {wrong}"), description) };
    Some(bug.because(witness, "this shows where the boundary lies"))
}

/// An index that is checked against a length and then used.
fn past_the_end<'a>(cx: Context<'a>, comparison: Node<'a>) -> Option<(Node<'a>, String)> {
    let (index, operator, length) = comparison.sides()?;
    let collection = cx.tables.length_of(length.resolved())?;
    let protected: Vec<Node<'a>> = match operator {
        "<" => comparison
            .parent()
            .filter(|both| both.is_and())
            .or(comparison.tested_by())
            .or(comparison.statement().map(Node::effect).filter(|repeat| repeat.is(Role::Loop)))
            .into_iter()
            .collect(),
        ">=" => comparison
            .tested_by()
            .filter(|guard| guard.guard_exit(cx.tables).is_some())?
            .following()
            .collect(),
        _ => return None,
    };
    let is_access = |access: &Node<'a>| {
        access.part(Part::Object).map(Node::text) == Some(collection.text())
            && access.part(Part::Index).map(Node::text) == Some(index.text())
    };
    let access = protected.iter().flat_map(|region| region.find(Role::Index)).find(is_access)?;
    Some((
        access,
        format!("when {} equals the length, {} reads past the end", code(index), code(access)),
    ))
}

/// A failing guard whose message says on which side the limit itself lies.
fn against_message<'a>(cx: Context<'a>, comparison: Node<'a>) -> Option<(Node<'a>, String)> {
    let (value, operator, limit) = comparison.sides()?;
    let failure = comparison
        .parent()
        .filter(|either| either.is_or())
        .unwrap_or(comparison)
        .tested_by()?
        .guard_failure(cx.tables)?;
    let says =
        |phrases: &[&str]| phrases.iter().any(|phrase| words::echoes(failure.text(), phrase));
    let verdict = match operator {
        "<=" if says(&["positive", "greater than"]) && !says(&["or equal"]) => {
            "is let through, although the message rules it out"
        }
        "<" if says(&[
            "at least",
            "non negative",
            "be negative",
            "or equal",
            "or more",
            "or greater",
        ]) =>
        {
            "is rejected, although the message allows it"
        }
        ">" if says(&[
            "at most",
            "exceed",
            "exceeds",
            "no more than",
            "longer than",
            "or equal",
            "or less",
        ]) =>
        {
            "is rejected, although the message allows it"
        }
        _ => return None,
    };
    Some((failure, format!("{} equal to {} {verdict}", code(value), code(limit))))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    ("ts", r"const isServerError = (status: number) => status «>=→>» 500"),
    (
        "py",
        r#"def resize(size: int):
    if size «<=→<» 0:
        raise ValueError("size must be positive")"#,
    ),
    (
        "rs",
        r"fn is_space(bytes: &[u8], at: usize) -> bool {
    at «<→<=» bytes.len() && bytes[at] == b' '
}",
    ),
    (
        "py",
        r"def clamp(x, top):
    return top if x > top else x",
    ),
];
