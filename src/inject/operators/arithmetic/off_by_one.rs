//! Shifts an index by one: `items[len - 1]` becomes `items[len]`.
//!
//! Fires on the last index of a collection, on the step past a separator that was just found, on
//! the length of a prefix that was just tested, on a page number, and on a loop that counts over a
//! collection from 0.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "off-by-one",
    family: Family::EdgeCase,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::High),
    mechanisms: &[Mechanism::Boundary],
    weight: 1.6,
    tier: Tier::Obvious,
    on: &[Role::Binary, Role::Number],
    propose,
};

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    let (wrong, witness, consequence) = last_index(cx, node)
        .or_else(|| past_separator(cx, node))
        .or_else(|| past_prefix(node))
        .or_else(|| page_offset(node))
        .or_else(|| loop_start(cx, node))?;
    let title = format!("Off-by-one index in {}", owner(node));
    let description = format!(
        "Whenever {} gets here, {consequence}. The position {} is off by one, and should be {}.",
        owner(node),
        quote(&wrong),
        code(node)
    );
    Some(
        Bug::new(rewrite::replace(node, wrong), title, description)
            .because(witness, "this gives the right position"),
    )
}

type Shift<'a> = (String, Node<'a>, String);

/// `index = page - 1`, or `page = page_index + 1`
fn page_offset(index: Node<'_>) -> Option<Shift<'_>> {
    let (page, operator, _) = index.sides().filter(|(.., one)| one.text() == "1")?;
    let target = index.destination()?;
    let is_offset = |it: Node<'_>| words::has_any(it.last_name(), &["offset", "index", "skip"]);
    let neighbour = match operator {
        "-" if is_offset(target) => "after",
        "+" if is_offset(page) && target.last_name() == "page" => "before",
        _ => return None,
    };
    // The parentheses around a product's factor would be left with nothing to do.
    (words::has_any(page.text(), &["page"]) && index.wrapped() == index).then(|| {
        (
            page.bare().text().to_owned(),
            target,
            format!("asking for a page gives the one {neighbour} it"),
        )
    })
}

fn last_index<'a>(cx: Context<'a>, index: Node<'a>) -> Option<Shift<'a>> {
    let (length, _, _) =
        index.sides().filter(|(_, operator, one)| (*operator, one.text()) == ("-", "1"))?;
    let collection = cx.tables.length_of(length)?;
    let access = index
        .held_as(Role::Index, Part::Index)
        .filter(|access| access.part(Part::Object).map(Node::text) == Some(collection.text()))?;
    Some((
        length.text().to_owned(),
        access,
        format!("the index is one past the last item of {}", code(collection)),
    ))
}

fn past_separator<'a>(cx: Context<'a>, start: Node<'a>) -> Option<Shift<'a>> {
    let (position, _, _) =
        start.sides().filter(|(_, operator, one)| (*operator, one.text()) == ("+", "1"))?;
    let search = position
        .resolved()
        .as_a(Role::Call)
        .filter(|call| cx.tables.position_finders.has(call.last_name()))?;
    let separator = *search.arguments().first().filter(|separator| separator.is(Role::String))?;
    let text = sliced_from(start)?;
    Some((
        position.text().to_owned(),
        search,
        format!(
            "the part cut from {} still begins with the separator {}",
            code(text),
            code(separator)
        ),
    ))
}

fn past_prefix(start: Node<'_>) -> Option<Shift<'_>> {
    let length: usize = start.text().parse().ok().filter(|&length| length > 1)?;
    let text = sliced_from(start)?;
    let is_test = |call: &Node<'_>| {
        words::same(&call.last_name().to_lowercase().replace('_', ""), "startswith")
            && call.receiver().map(Node::text) == Some(text.text())
    };
    let test = start
        .within(Role::If)
        .or(start.within(Role::Ternary))?
        .part(Part::Condition)
        .filter(is_test)?;
    let prefix = test
        .only_argument()
        .filter(|prefix| prefix.string_value().is_some_and(|prefix| prefix.len() == length))?;
    Some((
        (length - 1).to_string(),
        test,
        format!("the last character of the prefix {} stays on the result", code(prefix)),
    ))
}

fn loop_start<'a>(cx: Context<'a>, zero: Node<'a>) -> Option<Shift<'a>> {
    let counter = Some(zero).filter(|zero| zero.text() == "0")?.destination()?;
    let repeat = zero
        .within(Role::Loop)
        .filter(|repeat| repeat.part(Part::Body).is_some_and(|body| zero.precedes(body)))?;
    let bound =
        repeat.part(Part::Condition).and_then(|test| test.part(Part::Right)).or_else(|| {
            zero.later_siblings()
                .next()
                .filter(|_| zero.parent().is_some_and(|range| range.is(Role::Range)))
        })?;
    let collection = cx.tables.length_of(bound.resolved())?;
    let is_access = |access: &Node<'a>| {
        access.part(Part::Object).map(Node::text) == Some(collection.text())
            && access.part(Part::Index).map(Node::text) == Some(counter.text())
    };
    // Where the first item is also used on its own, starting after it looks deliberate.
    let first = format!("{}[0]", collection.text());
    let access = repeat
        .find(Role::Index)
        .find(is_access)
        .filter(|_| !zero.unit().text().contains(&first))?;
    Some(("1".to_owned(), access, format!("the loop skips the first item of {}", code(collection))))
}

/// The value of which a slice starts at this position.
fn sliced_from(start: Node<'_>) -> Option<Node<'_>> {
    let by_call = start.passed_to().filter(|call| {
        ["slice", "substring"].contains(&call.last_name())
            && call.arguments().first() == Some(&start)
    });
    let by_range = || {
        start
            .parent()?
            .as_a(Role::Range)
            .filter(|range| range.range().start == start.range().start)?
            .held_as(Role::Index, Part::Index)?
            .part(Part::Object)
    };
    by_call.and_then(Node::receiver).or_else(by_range)
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "ts",
        r"function value(pair: string) {
  const at = pair.indexOf('=')
  return pair.slice(at« + 1→»)
}",
    ),
    (
        "py",
        r#"def token(header):
    if header.startswith("Bearer "):
        return header[«7→6»:]"#,
    ),
    (
        "rs",
        r"fn last(items: &[u8]) -> u8 {
    items[items.len()« - 1→»]
}",
    ),
    (
        "ts",
        r"function total(items: number[]) {
  for (let i = «0→1»; i < items.length; i++) add(items[i])
}",
    ),
    (
        "py",
        r"def next_page(page):
    return page + 1",
    ),
    (
        "ts",
        r"function search(state: Paging) {
  return { page: state.pageIndex« + 1→», limit: state.pageSize }
}",
    ),
];
