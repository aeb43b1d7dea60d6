//! Calls the look-alike with the same signature: `min` for `max`, `endswith` for `startswith`.
//!
//! The pairs are in each language's `tables.toml`. Fires only where the arguments, or the name that
//! receives the result, show which of the two is meant.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "sibling-api",
    family: Family::Logic,
    class: (Category::Coding, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion, Mechanism::WrongName],
    weight: 0.7,
    tier: Tier::Retired,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let token = call.callee_token()?;
    let arguments = call.part(Part::Arguments)?;
    let is_whole = |holder: &Node<'a>| {
        holder
            .parent()
            .and_then(|parent| parent.part(Part::Value))
            .is_some_and(|value| value.core() == call)
    };
    let is_result = call.wrapped().held_as(Role::Return, Part::Value).is_some()
        && call.enclosing(Role::Function) == call.function();
    let named = call
        .destination()
        .filter(is_whole)
        .or(call.function().and_then(|function| function.part(Part::Name)).filter(|_| is_result));
    let (sibling, cue) =
        cx.tables.siblings.iter().filter(|sibling| sibling.from == token.text()).find_map(
            |sibling| {
                let by_name = named.filter(|name| sibling.names.occur_in(name.last_name()));
                let by_arguments = sibling.arguments.matches(arguments.text()).then_some(arguments);
                by_name.or(by_arguments).map(|cue| (sibling, cue))
            },
        )?;
    if cx.tables.tuning_words.occur_in(call.statement()?.text())
        && ["min", "max"].contains(&token.text())
    {
        return None;
    }
    // The project's own function of that name need not have the sibling.
    if cx.callee(call).is_some()
        || call.callee_text().starts_with(char::is_uppercase)
            && call.receiver().is_some_and(|object| object.text() != "Math")
    {
        return None;
    }
    let splices = rewrite::replace(token, &sibling.to);
    let title = format!("`{}` instead of `{}` in {}", sibling.to, sibling.from, owner(call));
    let description = format!(
        "{} calls `{}` where `{}` is needed. It {}.",
        quote(&rewrite::preview(call, &splices)),
        sibling.to,
        sibling.from,
        sibling.effect
    );
    Some(
        Bug::new(splices, title, description)
            .because(cue, format!("{} shows that `{}` is meant", code(cue), sibling.from)),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def page_size(asked):
    return «min→max»(asked, MAX_PAGE)",
    ),
    ("ts", r"const isRemote = (url: string) => url.«startsWith→endsWith»('https://')"),
    (
        "rs",
        r"fn check(items: &[Item]) {
    let all_done = items.iter().«all→any»(Item::is_done);
    report(all_done);
}",
    ),
    (
        "py",
        r"def pick(a, b):
    return min(a, b)",
    ),
];
