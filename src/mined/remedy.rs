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
            Step::Statement(code) => format!("The step {code} is missing."),
        });
    } else if come.is_empty() {
        return Some(match step(gone)? {
            Step::Check(test) => format!("The check for {test} should not be there."),
            Step::Statement(code) => format!("The step {code} should not be there."),
        });
    }
    let quote = |changed: &[Node<'_>], all: &[Node<'_>]| {
        quoted(unit(if changed.is_empty() { all } else { changed })?)
    };
    match (quote(lost, gone), quote(won, come)) {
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

/// The first test that starts among these tokens, or else the one statement that they make.
fn step(tokens: &[Node<'_>]) -> Option<Step> {
    let opened = tokens.iter().filter_map(|token| {
        token.parent().filter(|it| it.is(Role::If) && it.range().start == token.range().start)
    });
    match opened.filter_map(|it| it.part(Part::Condition)).next() {
        Some(test) => quoted(test).map(Step::Check),
        None => quoted(unit(tokens).filter(|&it| is_statement(it))?).map(Step::Statement),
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
    let code = Vec::from_iter(node.text().split_whitespace()).join(" ");
    let code = code.replace("( ", "(").replace(", )", ")").replace(" )", ")").replace(" .", ".");
    let code = code.trim_end_matches([';', ',']);
    let is_flat = node.having(&[Role::Block, Role::Comment]).next().is_none();
    let fence = if code.contains('`') { ["`` ", " ``"] } else { ["`", "`"] };
    (is_flat && code.len() <= MAX_QUOTE_BYTES).then(|| format!("{}{code}{}", fence[0], fence[1]))
}
