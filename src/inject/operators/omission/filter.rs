//! The step that leaves out a few items: `.filter(|it| !it.is_hidden())`, or a comprehension's `if`.

use std::ops::Range;

use super::{Omission, specific_word, tests_for_state};
use crate::inject::operators::prelude::*;

/// Steps that take the items with or without the filter, and leave their source as it is.
const READERS: &[&str] =
    &["map", "filter_map", "flat_map", "flatMap", "for_each", "forEach", "collect", "join"];

struct Filter<'a> {
    items: Node<'a>,
    test: Node<'a>,
    bytes: Range<usize>,
}

impl<'a> Filter<'a> {
    fn of(node: Node<'a>) -> Option<Self> {
        if node.is(Role::Comprehension) {
            let test = node.part(Part::Condition)?;
            let clause = test.parent()?;
            let source = clause.previous_sibling().filter(|it| it.text().starts_with("for "))?;
            let bytes = source.range().end..clause.range().end;
            return Some(Self { items: source.children().last()?, test: test.bare(), bytes });
        }
        node.as_a(Role::Call).filter(|it| it.last_name() == "filter")?;
        let (items, lambda) = (node.receiver()?, node.only_argument()?.as_a(Role::Lambda)?);
        let test = lambda.part(Part::Body).filter(|_| lambda.part(Part::Returns).is_none())?.bare();
        Some(Self { items, test, bytes: items.range().end..node.range().end })
    }
}

pub fn at<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Omission<'a>> {
    let Filter { items, test, bytes } = Filter::of(node)?;
    // A comprehension that only filters would be left with nothing to do.
    let has_other_work = match node.is(Role::Comprehension) {
        true => !node.children().next()?.is(Role::Name),
        false => {
            node.method_called().is_some_and(|next| READERS.contains(&next.last_name()))
                || node.held_as(Role::Loop, Part::Iterable).is_some()
        }
    };
    // A test that picks out the wanted items passes over most, and the first run would miss it.
    let differs = test.sides().is_some_and(|(_, sign, _)| ["!=", "not in"].contains(&sign));
    let excludes = test.atoms().len() == 1 && (differs || !test.unnegated().1);
    (has_other_work && excludes && !cx.narrows_items(test)).then_some(())?;
    let (case, function) = (when(cx, test, false), owner(node));
    let is_telling = tests_for_state(cx, test, false) || specific_word(cx, test).is_some();
    Some(Omission {
        part: test,
        context: items,
        splices: vec![Splice::new(bytes, "")],
        title: format!("{function} does not leave out an item when {case}"),
        effect: format!(
            "When {} has an item for which {case}, {function} handles it like the others, so it turns up in a result that should not have it.",
            code(items)
        ),
        missing: format!("the filter {}", code(test)),
        severity: Severity::Medium,
        is_obvious: false,
        is_safeguard: false,
        serves_alike: Box::new(move |twin| {
            let mut filters = twin.and_ancestors().skip(1).take(4).filter_map(Filter::of);
            twin.statement() != test.statement()
                && filters.any(|it| it.test == twin && (is_telling || it.items.is_alike(items)))
        }),
    })
}
