//! Review comments as GitHub's REST API lists them.

use super::place::{self, Lines};
use super::record::Record;
use super::{Said, bots};
use crate::dataset::{Role, diff_lines};
use crate::edit::LineSpan;

pub fn is_comment(record: &Record<'_>) -> bool {
    let own = ["diffhunk", "side", "originalline", "position", "inreplytoid", "pullrequesturl"];
    record.has(&["body"]) && record.has(&own)
}

/// What a comment in the conversation, or a review's summary, amounts to.
pub fn said_aloud(comment: &Record<'_>) -> Vec<Said> {
    let body = comment.text(&["body"]).unwrap_or_default();
    match bots::review_in(&body) {
        Some(comments) if comments.is_empty() => vec![Said::Nothing],
        Some(comments) => comments.into_iter().map(Said::Comment).collect(),
        None => vec![Said::Remark(body)],
    }
}

/// The lines on the reviewed side. `position` is never one: it counts lines of a diff.
pub fn lines(comment: &Record<'_>) -> Lines {
    if comment.text(&["subjecttype"]).is_some_and(|subject| subject == "file") {
        return Ok(None);
    }
    let number = |name| comment.get(&[name]).map_or(Ok(None), place::number);
    let is_left = |name| comment.text(&[name]).is_some_and(|it| it.eq_ignore_ascii_case("left"));
    let (start, end) = match number("line")? {
        Some(line) => (number("startline")?, Some(line)),
        None => (number("originalstartline")?, number("originalline")?),
    };
    let hunk = comment.text(&["diffhunk"]).unwrap_or_default();
    Ok(match end {
        Some(old_line) if is_left("side") => in_hunk(&hunk, Some(old_line)),
        Some(_) => place::span(start.filter(|_| !is_left("startside")), end),
        None => in_hunk(&hunk, None),
    })
}

/// Where a line of the old side now is, or where it was taken out. A comment's hunk ends at the
/// line commented on, which stands in where no line is given.
pub fn in_hunk(hunk: &str, old_line: Option<u32>) -> Option<LineSpan> {
    let first = |sign| hunk.split_once(sign)?.1.split([',', ' ']).next()?.parse::<u32>().ok();
    let (mut old, mut new) = (first("@@ -")?, first(" +")?.max(1));
    let mut last = None;
    for line in diff_lines(hunk) {
        let is_old = matches!(line.role, Role::Removed | Role::Context);
        if is_old && old_line == Some(old) {
            return Some(LineSpan::line(new));
        }
        if is_old || line.role == Role::Added {
            last = Some(LineSpan::line(new));
        }
        old = old.saturating_add(is_old.into());
        new = new.saturating_add(line.number.is_some().into());
    }
    last.filter(|_| old_line.is_none())
}
