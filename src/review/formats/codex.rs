//! The text of `codex review`: `- [P1] title — path:10-12`, and an indented body.

use std::sync::LazyLock;

use regex::Regex;

use super::{About, Comment, Parsed, Said, excerpt, place, table};
use crate::support::pattern;

static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)^(?:(?:Full review comments|Review comment): *\n\s*- .* — |- \[P[0-9]\] .* — )")
});
/// The title may hold anything, so the place is what follows the last dash.
static ITEM: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^- (?:\[[ x]\] )?(.*) — (.+):([0-9]+(?:-[0-9]+)?)\s*$"));

/// `None` for any other text.
pub fn read(text: &str) -> Option<Parsed> {
    // Under a table's header, it is the text of a cell.
    let start =
        Some(OPENING.find(text)?.start()).filter(|&at| table::read(&text[..at]).is_none())?;
    let (mut parsed, mut comments, mut is_open) = (Parsed::default(), Vec::<Comment>::new(), false);
    for (line, number) in text[start..].lines().zip(1 + text[..start].lines().count()..) {
        if let Some(found) = ITEM.captures(line) {
            let (file, lines) = (Some(found[2].to_owned()), place::range(&found[3]));
            comments.push(Comment { file, lines, message: format!("{}\n", &found[1]) });
            is_open = true;
        } else if line.starts_with("- ") {
            parsed.damage.push(format!("line {number} has no `path:line`: `{}`", excerpt(line)));
            is_open = false;
        } else if let Some(comment) = comments.last_mut().filter(|_| is_open)
            && (line.is_empty() || line.starts_with([' ', '\t']))
        {
            comment.message += &format!("\n{}", line.strip_prefix("  ").unwrap_or(line));
        } else if !comments.is_empty() && !line.trim().is_empty() {
            parsed.asides.push(format!("line {number} is no finding: `{}`", excerpt(line)));
            is_open = false;
        }
    }
    for comment in comments {
        let message = comment.message.trim().to_owned();
        match message.is_empty() {
            true => parsed.damage.push("left out a place that has no message".to_owned()),
            false => parsed.push(&About::default(), Said::Comment(Comment { message, ..comment })),
        }
    }
    (!parsed.entries.is_empty()).then_some(parsed)
}
