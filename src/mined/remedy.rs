//! Says in a sentence what a repair changes, quoting only whole statements and conditions.

use crate::syntax::{Node, Part, Role};

/// Longer code is read better in the patch than in a sentence.
const MAX_QUOTE_BYTES: usize = 120;

/// `gone` and `come` are the tokens of a hunk's two sides, and `lost` and `won` those that differ.
pub fn sentence(
    (gone, come): (&[Node<'_>], &[Node<'_>]),
    (lost, won): (&[Node<'_>], &[Node<'_>]),
) -> Option<String> {
    if gone.is_empty() {
        return Some(match step(come)? {
            Step::Check(test) => format!("A check for {test} is missing."),
            Step::Statement(code) => format!("{code} is missing."),
        });
    } else if come.is_empty() {
        return Some(match step(gone)? {
            Step::Check(test) => format!("The check for {test} should not be there."),
            Step::Statement(code) => format!("{code} should not be there."),
        });
    }
    let old = unit(if lost.is_empty() { gone } else { lost });
    // A statement cannot be said to need replacing by one of its calls.
    let new = unit(if won.is_empty() { come } else { won })
        .filter(|&new| old.is_some_and(|old| is_statement(old) == is_statement(new)));
    match (old.and_then(quoted), new.and_then(quoted)) {
        (Some(old), Some(new)) if old != new => Some(format!("{old} should be {new}.")),
        (Some(old), None) if !lost.is_empty() => Some(format!("The fault is in {old}.")),
        _ => match step(won)? {
            Step::Check(test) => Some(format!("A check for {test} is missing.")),
            Step::Statement(_) => None,
        },
    }
}

enum Step {
    Check(String),
    Statement(String),
}

/// The first test that starts among these tokens, or else the one statement or field that they make.
fn step(tokens: &[Node<'_>]) -> Option<Step> {
    let opened = tokens.iter().filter_map(|token| {
        token.parent().filter(|it| it.is(Role::If) && it.range().start == token.range().start)
    });
    match opened.filter_map(|it| it.part(Part::Condition)).next() {
        Some(test) => quoted(test).map(Step::Check),
        None => quoted(
            unit(tokens)
                .filter(|&it| is_statement(it) || it.is_any(&[Role::Pair, Role::Keyword]))?,
        )
        .map(Step::Statement),
    }
}

fn is_statement(node: Node<'_>) -> bool {
    node.parent().is_some_and(|parent| parent.is(Role::Block))
}

/// The smallest statement, condition, field or call that holds all the tokens.
fn unit<'a>(tokens: &[Node<'a>]) -> Option<Node<'a>> {
    let (first, last) = (*tokens.first()?, *tokens.last()?);
    let is_condition = |node: Node<'_>| {
        let test = node.parent().and_then(|parent| parent.part(Part::Condition));
        test.is_some_and(|test| test.range() == node.range())
    };
    let is_whole = |it: Node<'_>| {
        is_statement(it) || is_condition(it) || it.is_any(&[Role::Pair, Role::Keyword, Role::Arm])
    };
    let holders = || first.and_ancestors().filter(|it| it.contains(last));
    let whole = holders().find(|&it| is_whole(it)).filter(|&it| quoted(it).is_some());
    whole.or_else(|| holders().find(|it| it.is(Role::Call)))
}

/// `None` for code that is too long for a sentence, or that a reader would misread on one line.
fn quoted(node: Node<'_>) -> Option<String> {
    let node = node.as_a(Role::Paren).and_then(|it| it.part(Part::Value)).unwrap_or(node);
    let code = Vec::from_iter(node.text().lines().map(str::trim)).join("\n");
    let joints = [
        ("(\n", "("),
        (",\n)", ")"),
        ("\n)", ")"),
        (",\n}", " }"),
        ("\n...", " ..."),
        ("\n.", "."),
        ("\n", " "),
    ];
    let code = joints.iter().fold(code, |code, (broken, joined)| code.replace(broken, joined));
    let code = code.trim_end_matches([';', ',']);
    let is_flat = node.having(&[Role::Block, Role::Comment]).next().is_none();
    let fence = if code.contains('`') { ["`` ", " ``"] } else { ["`", "`"] };
    (is_flat && code.len() <= MAX_QUOTE_BYTES).then(|| format!("{}{code}{}", fence[0], fence[1]))
}
