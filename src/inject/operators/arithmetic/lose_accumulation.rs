//! Turns a running total into the last item's value: `size += n` becomes `size = n`.
//!
//! Fires inside a loop, on a variable that is read after the loop, and on text that is built up in
//! steps. That later read is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "lose-accumulation",
    family: Family::Logic,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Accumulation],
    weight: 1.5,
    tier: Tier::Obvious,
    on: &[Role::Update],
    propose,
};

fn propose<'a>(cx: Context<'a>, update: Node<'a>) -> Option<Bug> {
    // A total that is added to only while it is still zero loses nothing.
    let test = update.within(Role::If).and_then(|branch| branch.part(Part::Condition));
    if test.is_some_and(|test| {
        test.unnegated().0.text() == update.part(Part::Target).map_or("", Node::text)
    }) {
        return None;
    }
    let operator = update.part(Part::Operator).filter(|operator| operator.text() == "+=")?;
    let (total, step) = (update.part(Part::Target)?, update.part(Part::Value)?);
    let variable = Variable::of(total).filter(|variable| variable.is_local())?;
    let start = variable.origin()?.as_a(Role::Declare)?;
    let repeat = update.within(Role::Loop).filter(|&repeat| start.precedes(repeat));
    let is_built_text =
        start.part(Part::Value).is_some_and(|text| text.is(Role::String) && text.text().len() > 4);
    let is_same_type = !cx.tables.has_ownership || cx.kind_of(total) == Some(Kind::Number);
    if !is_same_type
        || (repeat.is_none() && !is_built_text)
        || step.mentions(variable.name)
        || cx.tables.tuning_words.occur_in(variable.name)
    {
        return None;
    }
    let is_result = |read: &Node<'a>| {
        repeat.unwrap_or(update).precedes(*read)
            && read.held_as(Role::Update, Part::Target).is_none()
            && !cx.is_quiet(*read)
    };
    // A count that is only compared with zero works as well as a flag.
    let is_flag = |read: &Node<'a>| {
        read.tested_by().is_some()
            || read.held_as(Role::Not, Part::Value).is_some()
            || read.parent().and_then(Node::sides).is_some_and(|(_, _, zero)| zero.text() == "0")
    };
    let read = variable.reads().filter(is_result).find(|read| !is_flag(read))?;
    let lost = if repeat.is_some() {
        "When the loop adds more than once, each pass discards what the earlier ones added"
    } else {
        "When this line runs, the text built up before it is discarded"
    };
    let title = format!("{} is overwritten instead of added to in {}", code(total), owner(update));
    let description = format!(
        "{lost}, so {} holds only the last {} when {} uses it. The assignment needs `+=`.",
        code(total),
        code(step),
        owner(update)
    );
    Some(
        Bug::new(rewrite::replace(operator, "="), title, description)
            .because(start, "it is built up from here")
            .because(read, "the total is used here"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"fn size(files: &[File]) -> usize {
    let mut total = 0;
    for file in files {
        total «+=→=» file.len();
    }
    total
}",
    ),
    (
        "ts",
        r"function cookie(name: string, path: string) {
  let text = `${name}=1`
  text «+=→=» `; Path=${path}`
  return text
}",
    ),
    (
        "py",
        r"def shift(rows):
    for row in rows:
        x = row.x
        x += 2
        draw(x)",
    ),
    (
        "c",
        r"int has_gap(int *items, int count) {
    int gaps = 0;
    for (int i = 0; i < count; i++) {
        if (!items[i]) gaps += 1;
    }
    return gaps > 0;
}",
    ),
    (
        "py",
        r"def drop(stores, key):
    gone = 0
    for store in stores:
        if not gone:
            gone += store.drop(key)
    return gone",
    ),
    (
        "c",
        r"int any_keys(int *sizes, int n) {
    int total = 0;
    for (int i = 0; i < n; i++) {
        total += sizes[i];
    }
    if (!total) return 0;
    return 1;
}",
    ),
];
