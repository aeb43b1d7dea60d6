//! Lets the sync and the async version of a function disagree in a named boolean.
//!
//! Fires where both versions are in the file and have the very same line. The twin is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "twin-drift",
    family: Family::Contract,
    class: (Category::Requirements, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Boundary, Mechanism::Inversion, Mechanism::WrongName],
    weight: 2.0,
    tier: Tier::Obvious,
    on: &[Role::Keyword],
    propose,
};

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    let value = node.part(Part::Value).filter(|value| value.is_any(&[Role::True, Role::False]))?;
    if cx.tables.tuning_words.occur_in(node.text())
        || words::has_any(node.text(), &["sync", "exclude"])
    {
        return None;
    }
    let splices = rewrite::replace(value, flipped(value));
    let function = node.function()?;
    let twin = cx.file.root().find(Role::Function).find(|&other| are_twins(function, other))?;
    let line = cx.file.text().line(node.lines().start).trim();
    let same = twin.descendants().find(|other| {
        other.text() == node.text()
            && cx.file.text().line(other.lines().start).trim().replace("await ", "")
                == line.replace("await ", "")
    })?;
    let style = |function: Node<'a>| if function.is(Role::Async) { "async" } else { "sync" };
    let wrong = quote(&rewrite::preview(node, &splices));
    let title = format!("{} disagrees with its {} twin", owner(node), style(twin));
    let description = format!(
        "The {} {} has {wrong}, where the {} {} has {}. The two are meant to behave alike, but now the result depends on which one is called.",
        style(function),
        owner(node),
        style(twin),
        owner(twin),
        code(node),
    );
    Some(Bug::new(splices, title, description).because(same, "the twin's version of this line"))
}

fn are_twins(a: Node<'_>, b: Node<'_>) -> bool {
    let stem = |function: Node<'_>| {
        let words = words::split(function.name()?)
            .into_iter()
            .filter(|word| word != "sync" && word != "async");
        Some(words.collect::<String>())
    };
    let (awaited, plain) = if a.is(Role::Async) { (a, b) } else { (b, a) };
    let (Some(long), Some(short)) = (stem(awaited), stem(plain)) else { return false };
    awaited.is(Role::Async)
        && !plain.is(Role::Async)
        && (long == short || long.strip_prefix('a') == Some(&short))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def save(block):
    return post(
        block.dump(include_secrets=‹True→False›)
    )

async def asave(block):
    return await apost(
        block.dump(include_secrets=«True→False»)
    )",
    ),
    (
        "py",
        r"def save(block):
    return post(block.dump(include_secrets=True))",
    ),
];
