//! Disables a control just when it should work: `disabled={isSaving}` gains a `!`.
//!
//! Fires on the boolean attributes of markup whose names say what they mean, such as `disabled` and
//! `checked`, and on an element that is shown only if a list has items.

use super::clause::negated;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "invert-attribute",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 0.6,
    tier: Tier::Obvious,
    on: &[Role::Keyword, Role::Binary],
    propose,
};

const STATES: &[&str] = &["disabled", "checked", "open", "hidden", "readOnly", "loading"];

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    let Some(key) = node.part(Part::Key) else { return shown_if_filled(cx, node) };
    let value = node.part(Part::Value).filter(|it| it.atoms().len() == 1)?;
    let is_selection = key.text() == "selected" && value.is_comparison();
    (STATES.contains(&key.text()) || is_selection || cx.tables.flag_words.occur_in(key.text()))
        .then_some(())?;
    // Without its `!`, another kind of value is no boolean.
    let inner = value.unnegated().0;
    if value.bare().is(Role::Not) && !cx.tables.flag_words.occur_in(inner.last_name()) {
        return None;
    }
    let consequence = format!(
        "When {}, the element in {} lacks {}, and it has that in every other case.",
        when(cx, value, true),
        owner(node),
        code(key)
    );
    let bug = negated(cx, value, &consequence)?;
    Some(bug.because(node, "the attribute and its value name the same state"))
}

/// `{items.length > 0 && <List items={items} />}`
fn shown_if_filled<'a>(cx: Context<'a>, shown: Node<'a>) -> Option<Bug> {
    let (left, _, element) =
        shown.sides().filter(|(.., it)| shown.is_and() && it.bare().text().starts_with('<'))?;
    let test = *left.clauses().last()?;
    let Test::HasItems { collection, holds: true } = cx.test(test)? else { return None };
    (test.is_comparison() && element.mentions(collection.text())).then_some(())?;
    let splices = rewrite::set_operator(test, "===").filter(|_| test.text().ends_with(" 0"))?;
    let description = format!(
        "The markup for {0} is rendered only if {1}, so it is missing whenever {0} has items. The test should be {2}.",
        code(collection),
        quote(&rewrite::preview(test, &splices)),
        code(test)
    );
    let bug = Bug::new(
        splices,
        format!("{} is shown only when it is empty", code(collection)),
        description,
    );
    Some(bug.because(element, "this shows the items"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "tsx",
        r"function Save({ isSaving }: Props) {
  return <button disabled={«→!»isSaving}>Save</button>
}",
    ),
    (
        "tsx",
        r"function Tags({ tags }: Props) {
  return <div>{tags.length «>→===» 0 && <List items={tags} />}</div>
}",
    ),
    (
        "tsx",
        r"function Save({ name }: Props) {
  return <button disabled={!name}>Save</button>
}",
    ),
    (
        "tsx",
        r"function Pick({ selected }: Props) {
  return <Select selected={selected} />
}",
    ),
];
