//! Puts a finding on lines that the reviewed diff shows, and words it as an issue.

use std::collections::HashMap;
use std::rc::Rc;

use crate::dataset::{Issue, Location, MAX_SPAN, Origin, Role, diff_lines};
use crate::edit::{LineSet, LineSpan};
use crate::mined::classified;
use crate::review::Finding;

const LONGEST_TITLE: usize = 140;
const LONGEST_DESCRIPTION: usize = 1500;

/// The lines of each file that a diff shows, and those among them that it changes.
#[derive(Default)]
pub struct Shown {
    shown: HashMap<Rc<str>, LineSet>,
    changed: HashMap<Rc<str>, LineSet>,
}

impl Shown {
    pub fn of(diff: &str) -> Self {
        let (mut all, mut follows_removal) = (Self::default(), false);
        for line in diff_lines(diff) {
            if let Some(number) = line.number {
                all.shown.entry(Rc::clone(&line.path)).or_default().push(LineSpan::line(number));
                if line.role == Role::Added || follows_removal {
                    all.changed.entry(line.path).or_default().push(LineSpan::line(number));
                }
            }
            follows_removal = line.role == Role::Removed;
        }
        all
    }

    /// The finding's lines, cut to one hunk and to the length of an issue.
    pub fn place(&self, finding: &Finding) -> Option<Location> {
        let path = finding.file.as_deref()?;
        let lines = LineSpan::new(finding.start_line?, finding.end_line?);
        let first = |all: &HashMap<Rc<str>, LineSet>, lines| {
            all.get(path)?.spans().iter().copied().find(|span| span.overlaps(lines))
        };
        let anchor = first(&self.changed, lines).map(|it| it.start.max(lines.start));
        let hunk = first(&self.shown, anchor.map_or(lines, LineSpan::line))?;
        let (start, end) = (lines.start.max(hunk.start), lines.end.min(hunk.end));
        let start = anchor.filter(|_| end - start >= MAX_SPAN).unwrap_or(start);
        Some(Location::new(path, LineSpan::new(start, end.min(start + MAX_SPAN - 1))))
    }

    /// Whether the PR changed one of these lines, or deleted code just above one.
    pub fn changes(&self, at: &Location) -> bool {
        self.changed.get(at.file_path.as_str()).is_some_and(|it| it.overlaps(at.lines()))
    }
}

/// An issue in the reviewer's own words, with no lines yet.
pub fn issue(message: &str, path: &str) -> Issue {
    let words = message.split(|c: char| c.is_whitespace() || c.is_control());
    let text = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    let first = text.match_indices(". ").map(|(at, _)| &text[..at]).find(|it| is_closed(it));
    let first = first.unwrap_or(&text).trim_end_matches('.');
    let cause = first.split_once(", so ").map(|(cause, _)| cause);
    let cause = cause.filter(|it| first.len() > LONGEST_TITLE && is_closed(it));
    let title = shortened(cause.unwrap_or(first), LONGEST_TITLE);
    Issue::new(classified(Origin::Natural, &title, shortened(&text, LONGEST_DESCRIPTION)), path)
}

/// Whether the text ends outside any code, and not at an abbreviation.
fn is_closed(text: &str) -> bool {
    text.matches('`').count().is_multiple_of(2) && !text.ends_with("e.g") && !text.ends_with("i.e")
}

/// Cut between words, and never inside code.
fn shortened(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let head = &text[..text.floor_char_boundary(bytes)];
    let cut = head.rmatch_indices(' ').map(|(at, _)| &head[..at]).find(|it| is_closed(it));
    format!("{}…", cut.unwrap_or(head).trim_end_matches([',', ';', ':']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_title_is_the_first_sentence_and_never_ends_inside_code() {
        let title = |message: &str| issue(message, "a.py").label.title;
        assert_eq!(title("`a. b` fails,\ne.g. on zero. Guard it."), "`a. b` fails, e.g. on zero");
        assert_eq!(title(&format!("It fails in `{}`", "x ".repeat(80))), "It fails in…");
    }
}
