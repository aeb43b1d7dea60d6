//! Says in a sentence what a repair changes, quoting only whole statements and conditions.
//!
//! Where the repair is a test or a handler, the sentence names the case that went wrong.

use crate::syntax::{Node, Part, Role};

/// Longer code is read better in the patch than in a sentence.
const MAX_QUOTE_BYTES: usize = 140;

type Tokens<'t, 'a> = &'t [Node<'a>];

/// `gone` and `come` are the tokens of a hunk's two sides, and `lost` and `won` those that differ.
pub fn sentence<'a>(
    (gone, come): (Tokens<'_, 'a>, Tokens<'_, 'a>),
    (lost, won): (Tokens<'_, 'a>, Tokens<'_, 'a>),
) -> Option<String> {
    if gone.is_empty() {
        let missing = || Some(format!("{} is missing.", step(come)?));
        return unguarded(come).or_else(|| unhandled(come, gone)).or_else(missing);
    } else if come.is_empty() {
        return match opened(gone, Role::If).and_then(|it| it.part(Part::Condition)) {
            Some(test) => Some(format!("The check for {} should not be there.", quoted(test)?)),
            None => Some(format!("{} should not be there.", step(gone)?)),
        };
    }
    // Where tokens were only added or only deleted, a neighbour tells which code they belong to.
    let margins: &[_] =
        if lost.is_empty() || won.is_empty() { &[(1, 0), (0, 1)] } else { &[(0, 0)] };
    let same = gone.iter().take_while(|it| lost.first() != Some(it)).count();
    let same = same.min(come.iter().take_while(|it| won.first() != Some(it)).count());
    let exchanged = margins.iter().find_map(|&(left, right)| {
        let start = same.checked_sub(left)?;
        exchange(
            gone.get(start..same + lost.len() + right)?,
            come.get(start..same + won.len() + right)?,
        )
    });
    exchanged.or_else(|| unguarded(won)).or_else(|| unhandled(won, gone)).or_else(|| {
        let old = unit(lost, |_| true).and_then(quoted);
        match (old, step(won).or_else(|| piece(won))) {
            (Some(old), Some(new)) if old != new => {
                Some(format!("The fault is in {old}, where {new} is needed."))
            }
            (Some(old), _) => Some(format!("The fault is in {old}.")),
            (None, new) => Some(format!("It needs {}.", new?)),
        }
    })
}

/// For tokens that take the place of others within one statement, condition or call.
fn exchange<'a>(lost: Tokens<'_, 'a>, won: Tokens<'_, 'a>) -> Option<String> {
    let old = unit(lost, |_| true)?;
    // A statement cannot be said to need replacing by one of its calls or arguments.
    let new = unit(won, |new| {
        is_statement(old) == is_statement(new) && lead(old, lost[0]) == lead(new, won[0])
    })?;
    let (was, is, case) = (quoted(old)?, quoted(new)?, misjudged(old, new).unwrap_or_default());
    (was != is).then(|| format!("{case}{was} should be {is}."))
}

/// For a `try` that these tokens open.
fn unguarded(tokens: &[Node<'_>]) -> Option<String> {
    let attempt = opened(tokens, Role::Try)?;
    let body = |it: Node<'_>| only_statement(it.part(Part::Body)?);
    let subject = body(attempt).unwrap_or_else(|| "This code".to_owned());
    match attempt.part(Part::Catch) {
        Some(catch) => {
            let error = catch.part(Part::Type).and_then(quoted);
            let error = error.map(|it| format!(" with {it}")).unwrap_or_default();
            Some(format!("{subject} can fail{error}, and nothing here catches that."))
        }
        None => {
            let cleanup = body(attempt.part(Part::Finally)?)?;
            Some(format!("{cleanup} must run however this code ends, a failure included."))
        }
    }
}

/// For an `if` that these tokens open, in place of `gone`.
fn unhandled(tokens: &[Node<'_>], gone: &[Node<'_>]) -> Option<String> {
    let branch = opened(tokens, Role::If)?;
    let test = quoted(branch.part(Part::Condition)?)?;
    let old = unit(gone, is_statement).and_then(quoted);
    Some(match branch.part(Part::Then).and_then(only_statement) {
        Some(code) if old.as_ref() == Some(&code) => {
            format!("{code} always runs, and is right only when {test} holds.")
        }
        Some(code) => format!("The case of {test} is not handled: it needs {code}."),
        None => format!("The case of {test} is not handled."),
    })
}

/// What the condition `old` does in the case that `new` adds a clause for. It opens a sentence.
fn misjudged(old: Node<'_>, new: Node<'_>) -> Option<String> {
    let branch = old.parent().filter(|it| it.is(Role::If))?.part(Part::Then)?;
    let both = bare(new);
    let sides = [quoted(both.part(Part::Left)?)?, quoted(both.part(Part::Right)?)?];
    let clause = &sides[1 - sides.iter().position(|it| Some(it) == quoted(old).as_ref())?];
    let code = only_statement(branch).unwrap_or_else(|| "The branch".to_owned());
    if both.is_and() {
        return Some(format!("{code} runs even when {clause} is false: "));
    }
    both.is_or().then(|| format!("{code} is skipped when only {clause} holds: "))
}

/// The first construct of this role that starts among the tokens.
fn opened<'a>(tokens: &[Node<'a>], role: Role) -> Option<Node<'a>> {
    tokens.iter().find_map(|token| {
        token.parent().filter(|it| it.is(role) && it.range().start == token.range().start)
    })
}

/// The one statement or field that these tokens make, or else the two statements.
fn step(tokens: &[Node<'_>]) -> Option<String> {
    let is_step = |it: Node<'_>| is_statement(it) || it.is_any(&[Role::Pair, Role::Keyword]);
    unit(tokens, is_step).and_then(quoted).or_else(|| {
        let [first, last] = [tokens.first()?, tokens.last()?]
            .map(|token| token.and_ancestors().find(|&it| is_statement(it)));
        let next = first?.later_siblings().find(|it| !it.is(Role::Comment));
        Some(format!("{} followed by {}", quoted(first?)?, quoted(last.filter(|_| last == next)?)?))
    })
}

/// The smallest operation that holds all the tokens, for a statement that is too long to quote.
fn piece(tokens: &[Node<'_>]) -> Option<String> {
    let (first, last) = (*tokens.first()?, *tokens.last()?);
    let is_piece = |it: &Node<'_>| it.is_any(&[Role::Binary, Role::Ternary, Role::Call]);
    quoted(first.and_ancestors().filter(is_piece).find(|it| it.contains(last))?)
}

fn only_statement(block: Node<'_>) -> Option<String> {
    if !block.is(Role::Block) {
        return quoted(block);
    }
    let mut statements = block.children().filter(|it| !it.is(Role::Comment));
    statements.next().filter(|_| statements.next().is_none()).and_then(quoted)
}

fn is_statement(node: Node<'_>) -> bool {
    node.parent().is_some_and(|parent| parent.is(Role::Block))
}

/// The code of `whole` before its token `first`, whatever the layout.
fn lead(whole: Node<'_>, first: Node<'_>) -> String {
    let before = &whole.text()[..first.range().start - whole.range().start];
    before.replace(|c: char| c.is_whitespace() || "(),;'\"".contains(c), "")
}

/// The smallest statement, condition, field or call that holds all the tokens, and that `fits`.
fn unit<'a>(tokens: &[Node<'a>], fits: impl Fn(Node<'a>) -> bool) -> Option<Node<'a>> {
    let (first, last) = (*tokens.first()?, *tokens.last()?);
    let is_condition = |node: Node<'_>| {
        let test = node.parent().and_then(|parent| parent.part(Part::Condition));
        test.is_some_and(|test| test.range() == node.range())
    };
    let is_whole = |it: Node<'_>| {
        is_statement(it) || is_condition(it) || it.is_any(&[Role::Pair, Role::Keyword, Role::Arm])
    };
    let holders = || first.and_ancestors().filter(|&it| it.contains(last) && fits(it));
    let whole = holders().find(|&it| is_whole(it)).filter(|&it| quoted(it).is_some());
    whole.or_else(|| holders().find(|it| it.is(Role::Call)))
}

fn bare(node: Node<'_>) -> Node<'_> {
    node.as_a(Role::Paren).and_then(|it| it.part(Part::Value)).unwrap_or(node)
}

/// `None` for code that is too long for a sentence, or that a reader would misread on one line.
fn quoted(node: Node<'_>) -> Option<String> {
    let node = bare(node);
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
