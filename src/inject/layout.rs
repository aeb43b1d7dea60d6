//! The gate's checks that an edit looks like the code around it.

use std::ops::Range;

use super::refusal::{Refusal, require};
use crate::analysis::Tables;
use crate::edit::{LineSpan, Region, Splice};
use crate::syntax::{Node, Role, SourceFile};

/// The widest line that formatters are commonly set to.
const WIDEST_USUAL: usize = 100;

pub fn check_line_ends(merged: &str, edited: &str) -> Result<(), Refusal> {
    require(line_ends(edited) == line_ends(merged), Refusal::LineEnds)
}

/// Whether the text has CRLF line ends, and whether it has bare LF ones.
fn line_ends(text: &str) -> (bool, bool) {
    let crlf = memchr::memmem::find_iter(text.as_bytes(), "\r\n").count();
    (crlf > 0, memchr::memchr_iter(b'\n', text.as_bytes()).count() > crlf)
}

/// A bug must add no comment, leave a layout that a formatter would keep, and change the code of
/// its first file.
pub fn check_bug(
    splices: &[Splice],
    merged: &SourceFile,
    edited: &SourceFile,
    is_first: bool,
) -> Result<(), Refusal> {
    // Only the edited lines can differ, and they hold the same text outside the splices.
    let old_bytes = splices[0].start..splices[splices.len() - 1].end;
    let new_bytes = old_bytes.start..old_bytes.end + edited.source().len() - merged.source().len();
    let (old, new) = (leaves_around(merged, &old_bytes), leaves_around(edited, &new_bytes));
    let comments = |leaves: &[Node<'_>]| -> Vec<String> {
        leaves
            .iter()
            .filter(|leaf| leaf.is(Role::Comment))
            .map(|comment| comment.text().trim().to_owned())
            .collect()
    };
    let mut old_comments = comments(&old);
    for comment in comments(&new) {
        let known =
            old_comments.iter().position(|old| *old == comment).ok_or(Refusal::AddsComment)?;
        old_comments.remove(known);
    }
    // Depth counts, because indentation alone can move a statement out of its block.
    fn code<'a>(leaves: &[Node<'a>]) -> Vec<(&'a str, usize)> {
        leaves
            .iter()
            .filter(|leaf| !leaf.is(Role::Comment))
            .map(|leaf| (leaf.text(), leaf.and_ancestors().count()))
            .collect()
    }
    let is_in_string = splices.iter().any(|splice| {
        merged.node_at(&splice.range()).and_ancestors().take(2).any(|node| node.is(Role::String))
    });
    require(!is_first || is_in_string || code(&old) != code(&new), Refusal::NoChange)?;
    require(!would_be_rejoined(splices, merged), Refusal::Layout)
}

/// The tokens on the lines of these bytes, with each comment as one token.
fn leaves_around<'a>(file: &'a SourceFile, bytes: &Range<usize>) -> Vec<Node<'a>> {
    let text = file.text();
    let lines = text.bytes_of(LineSpan::new(text.line_of(bytes.start), text.line_of(bytes.end)));
    let tokens = file
        .node_at(&lines)
        .tokens()
        .filter(|token| token.range().end > lines.start && token.range().start < lines.end);
    let mut leaves: Vec<_> = tokens
        .map(|token| {
            token.and_ancestors().take(3).find(|outer| outer.is(Role::Comment)).unwrap_or(token)
        })
        .collect();
    leaves.dedup();
    leaves
}

/// Whether the edit shortens or outdents a wrapped expression so that it may fit on one line.
fn would_be_rejoined(splices: &[Splice], merged: &SourceFile) -> bool {
    let (tables, text) = (Tables::of(merged.language()), merged.text());
    let flat_width =
        |text: &str| text.split_whitespace().map(|word| word.chars().count() + 1).sum::<usize>();
    let is_joinable = |node: &Node<'_>| {
        let ends_with_comma =
            node.text().trim_end_matches([')', ']', '}']).trim_end().ends_with(',');
        let is_held = |inner: Node<'_>| {
            inner.lines().count() > 1
                && (inner.is_any(&[Role::Block, Role::Comment])
                    || inner.is(Role::Record)
                        && !tables.joins_records
                        && !tables.trailing_comma_holds)
        };
        node.lines().count() > 1
            && !(tables.trailing_comma_holds && ends_with_comma)
            && !node.descendants().any(is_held)
            && node.having(&[Role::Block, Role::Arm]).next().is_none()
    };
    splices.iter().any(|splice| {
        let removed = &merged.source()[splice.range()];
        let outdent =
            if removed.trim().is_empty() && !removed.contains('\n') { removed.len() } else { 0 };
        let saved = outdent + flat_width(removed).saturating_sub(flat_width(&splice.text));
        let at = if outdent > 0 { splice.end..splice.end + 1 } else { splice.range() };
        let around = merged.node_at(&at).and_ancestors().take_while(|node| !node.is(Role::Block));
        saved > 0
            && around.filter(|node| node.range() != splice.range()).filter(is_joinable).any(
                |outer| {
                    // Joining drops a space inside each bracket, and the last comma.
                    let joined = text.indent(outer.lines().start).len()
                        + flat_width(&merged.source()[text.bytes_of(outer.lines())])
                            .saturating_sub(4);
                    // The project's width is not known, so a real saving must stay clear of any usual one.
                    let width = if saved > 3 {
                        tables.line_width.max(WIDEST_USUAL)
                    } else {
                        tables.line_width
                    };
                    (saved > 3 || joined > width) && joined.saturating_sub(saved) <= width
                },
            )
    })
}

/// No line may grow past the formatter's width, or past what this file's code shows it to be.
pub fn check_width(region: &Region, merged: &SourceFile) -> Result<(), Refusal> {
    let width = |line: &str| line.trim_end().chars().count();
    let text = merged.text();
    let usual = Tables::of(merged.language()).line_width;
    let widest = region.new.iter().map(|line| width(line)).max().unwrap_or(0);
    if widest > usual && region.old.clone().all(|line| width(text.line(line + 1)) < widest) {
        let is_wider_code = |line: &&str| {
            width(line) >= widest
                && !line.contains(['"', '\'', '`', '#'])
                && !line.trim_start().starts_with(['/', '*'])
        };
        require(text.as_str().lines().filter(is_wider_code).count() >= 2, Refusal::Layout)?;
    }
    Ok(())
}
