//! Splices for common edits, laid out as a formatter would leave them.
//!
//! Each gives `None` where the result would leave a tell, such as a comment about deleted code.

use super::{Tables, opposite};
use crate::edit::{LineSpan, Splice};
use crate::syntax::{Node, Part, Role};

pub fn replace(node: Node<'_>, text: impl Into<String>) -> Vec<Splice> {
    vec![Splice::new(node.range(), text)]
}

pub fn swap(a: Node<'_>, b: Node<'_>) -> Vec<Splice> {
    vec![Splice::new(a.range(), b.text()), Splice::new(b.range(), a.text())]
}

/// Replaces a binary expression's operator.
pub fn set_operator(binary: Node<'_>, new: &str) -> Option<Vec<Splice>> {
    let (left, old, right) = binary.sides()?;
    let start = left.range().end
        + binary.file().source()[left.range().end..right.range().start].find(old)?;
    Some(vec![Splice::new(start..start + old.len(), new)])
}

/// Negates a whole condition that is a single test.
pub fn negate(condition: Node<'_>, tables: &Tables) -> Option<Vec<Splice>> {
    let condition = condition.bare();
    if condition.is(Role::Not) {
        return Some(replace(condition, condition.part(Part::Value)?.bare().text()));
    }
    if let Some((_, operator, _)) = condition.sides() {
        return set_operator(condition, opposite(operator).filter(|_| condition.is_comparison())?);
    }
    if let Some(method) = condition.callee_token()
        && let Some(other) = tables.opposite_test(method.text())
    {
        return Some(replace(method, other));
    }
    let is_simple = condition.core().is_any(&[Role::Name, Role::Member, Role::Call, Role::Macro])
        && !condition.is(Role::Await);
    is_simple.then(|| replace(condition, format!("{}{}", tables.not, condition.text())))
}

/// The node's text with these splices, which must lie inside it, applied.
pub fn preview(node: Node<'_>, splices: &[Splice]) -> String {
    let start = node.range().start;
    let moved: Vec<_> = splices
        .iter()
        .map(|splice| {
            Splice::new(
                splice.start.saturating_sub(start)..splice.end.saturating_sub(start),
                &splice.text,
            )
        })
        .collect();
    crate::edit::apply(node.text(), &moved).unwrap_or_default()
}

/// Deletes a statement that is not alone in its block, and a blank line that would be left over.
pub fn delete_statement(statement: Node<'_>) -> Option<Vec<Splice>> {
    statement.comment_above().is_none().then(|| delete_run(statement, statement))?
}

/// Deletes a statement together with the comment that explains it.
pub fn delete_with_comment(statement: Node<'_>) -> Option<Vec<Splice>> {
    delete_run(statement, statement)
}

/// Deletes the statements from `first` to `last` of a block that has others, and their comment.
pub fn delete_run(first: Node<'_>, last: Node<'_>) -> Option<Vec<Splice>> {
    let (block, text) = (first.parent()?.as_a(Role::Block)?, first.file().text());
    let is_other = |it: &Node<'_>| it.precedes(first) || last.precedes(*it);
    let others: Vec<_> =
        block.children().filter(|it| is_other(it) && !it.effect().is_docstring()).collect();
    if others.is_empty() || has_decorator(first) {
        return None;
    }
    let start = first.comment_above().map_or(own_lines(first)?.start, |comment| comment.start);
    let mut lines = LineSpan::new(start, own_lines(last)?.end);
    let is_blank = |line: u32| line <= text.line_count() && text.line(line).trim().is_empty();
    let (is_first, is_last) = (last.precedes(others[0]), others[others.len() - 1].precedes(first));
    if is_last && is_blank(lines.start - 1) {
        lines.start -= 1;
    } else if !is_last && is_blank(lines.end + 1) && (is_first || is_blank(lines.start - 1)) {
        lines.end += 1;
    }
    Some(vec![Splice::new(text.bytes_of(lines), "")])
}

/// Deletes one item of a comma-separated list that has others.
pub fn delete_item(item: Node<'_>) -> Option<Vec<Splice>> {
    let list = item.parent()?;
    if item.comment_above().is_some_and(|comment| comment.start > list.lines().start) {
        return None;
    }
    let (previous, next) = (item.previous_sibling(), item.later_siblings().next());
    let bytes = match (previous, next) {
        (_, Some(next)) => item.range().start..next.range().start,
        (Some(previous), None) => previous.range().end..item.range().end,
        (None, None) => return None,
    };
    let has_comment = list.find(Role::Comment).any(|comment| {
        bytes.contains(&comment.range().start) || comment.lines().start == item.lines().end
    });
    (!has_comment).then(|| vec![Splice::new(bytes, "")])
}

/// Deletes one clause of a condition, and joins an `if`'s header if it then fits one line.
pub fn delete_clause(joined: Node<'_>, clause: Node<'_>, tables: &Tables) -> Option<Vec<Splice>> {
    let (file, mut kept) = (joined.file(), joined.clauses());
    let at = kept.iter().position(|&it| it == clause)?;
    let gone = match at.checked_sub(1) {
        Some(before) => kept[before].range().end..clause.range().end,
        None => clause.range().start..kept.get(1)?.range().start,
    };
    kept.remove(at);
    joined.wrapped().find(Role::Comment).next().is_none().then_some(())?;
    let rest = match kept[..] {
        [only] => only.bare().text().to_owned(),
        _ => {
            let texts: Vec<_> = kept.iter().map(|it| it.text()).collect();
            texts.join(&format!(" {} ", joined.sides()?.1))
        }
    };
    let branch = joined.tested_by().filter(|it| it.part(Part::Setup).is_none());
    if let Some((branch, then)) = branch.and_then(|it| Some((it, it.part(Part::Then)?)))
        && (joined.wrapped().lines().count() > 1 && !rest.contains('\n'))
    {
        let keyword = branch.tokens().next()?.range();
        let has_braces = then.text().starts_with('{');
        let (header, end) = match (has_braces, joined.wrapped() != joined) {
            (true, true) => (format!(" ({rest}) "), then.range().start),
            (true, false) => (format!(" {rest} "), then.range().start),
            (false, _) => (format!(" {rest}"), joined.wrapped().range().end),
        };
        let column = keyword.end - file.text().bytes_of(LineSpan::line(branch.lines().start)).start;
        let is_indented = file.source()[end..].starts_with(':');
        if column + header.len() < tables.line_width.min(100) && (has_braces || is_indented) {
            return Some(vec![Splice::new(keyword.end..end, header)]);
        }
    }
    match kept[..] {
        // Its parentheses would be left with nothing to do.
        [_] if joined.wrapped().lines().count() > 1 => None,
        [_] => Some(replace(joined, rest)),
        _ => Some(vec![Splice::new(gone, "")]),
    }
}

/// Swaps two neighbouring statements, each with the comment above it.
pub fn swap_statements(first: Node<'_>, second: Node<'_>) -> Option<Vec<Splice>> {
    let text = first.file().text();
    let chunk = |statement: Node<'_>| {
        let lines = own_lines(statement).filter(|_| !has_decorator(statement))?;
        Some(text.bytes_of(LineSpan::new(
            statement.comment_above().map_or(lines.start, |comment| comment.start),
            lines.end,
        )))
    };
    let (a, b, source) = (chunk(first)?, chunk(second)?, text.as_str());
    let gap = source
        .get(a.end..b.start)
        .filter(|gap| gap.trim().is_empty() && source[b.clone()].ends_with('\n'))?;
    Some(vec![Splice::new(a.start..b.end, [&source[b], gap, &source[a]].concat())])
}

/// Replaces a compound statement with the statements of its bodies, one level less indented.
pub fn unwrap(compound: Node<'_>, bodies: &[Vec<Node<'_>>]) -> Option<Vec<Splice>> {
    let text = compound.file().text();
    let whole = own_lines(compound).filter(|_| compound.comment_above().is_none())?;
    let (mut splices, mut next) = (Vec::new(), whole.start);
    let delete = |from: u32, to: u32| {
        (from <= to).then(|| Splice::new(text.bytes_of(LineSpan::new(from, to)), ""))
    };
    for body in bodies {
        let first = body.first()?;
        let kept = LineSpan::new(
            first.comment_above().map_or(first.lines().start, |comment| comment.start),
            body.last()?.lines().end,
        );
        splices.push(delete(next, kept.start - 1)?);
        splices.extend(dedent(compound, kept)?);
        next = kept.end + 1;
    }
    splices.extend(delete(next, whole.end));
    Some(splices)
}

/// Moves lines inside a compound statement out to its own indentation.
pub fn dedent(compound: Node<'_>, lines: LineSpan) -> Option<Vec<Splice>> {
    let text = compound.file().text();
    let step = text
        .indent(lines.start)
        .len()
        .checked_sub(text.indent(compound.lines().start).len())
        .filter(|&step| step > 0)?;
    if compound.find(Role::String).any(|string| string.lines().count() > 1) {
        return None;
    }
    (lines.start..=lines.end)
        .filter(|&line| !text.line(line).trim().is_empty())
        .map(|line| {
            let start = text.bytes_of(LineSpan::line(line)).start;
            (text.indent(line).len() >= step).then(|| Splice::new(start..start + step, ""))
        })
        .collect()
}

/// The node's lines, if nothing else stands on them.
fn own_lines(node: Node<'_>) -> Option<LineSpan> {
    let (lines, source) = (node.lines(), node.file().source());
    let bytes = node.file().text().bytes_of(lines);
    (source[bytes.start..node.range().start].trim().is_empty()
        && source[node.range().end..bytes.end].trim().is_empty())
    .then_some(lines)
}

fn has_decorator(statement: Node<'_>) -> bool {
    statement.previous_sibling().is_some_and(|previous| previous.is(Role::Decorator))
}
