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
    let (block, text) = (statement.parent()?.as_a(Role::Block)?, statement.file().text());
    let others: Vec<_> = block
        .children()
        .filter(|&other| other != statement && !other.effect().is_docstring())
        .collect();
    if others.is_empty() || statement.comment_above().is_some() || has_decorator(statement) {
        return None;
    }
    let mut lines = own_lines(statement)?;
    let is_blank = |line: u32| line <= text.line_count() && text.line(line).trim().is_empty();
    let (is_first, is_last) =
        (statement.precedes(others[0]), others[others.len() - 1].precedes(statement));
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
