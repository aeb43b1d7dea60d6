//! The habits of bots on a forge: their names, their notices, and reviews in the conversation.

use std::sync::LazyLock;

use regex::Regex;

use super::{Comment, excerpt, place};
use crate::edit::LineSpan;
use crate::support::address::percent_decoded;
use crate::support::pattern;

/// One login for a bot that has several. Copilot comments as `Copilot`, and reviews as this.
pub fn usual_login(login: &str) -> &str {
    let is_copilot = login.trim_end_matches("[bot]").eq_ignore_ascii_case("copilot");
    if is_copilot { "copilot-pull-request-reviewer[bot]" } else { login }
}

/// The words with which a bot says that it has not reviewed, if the text opens with such.
///
/// Only the opening counts: the summary of a PR about quotas speaks of them too.
pub fn notice(body: &str) -> Option<String> {
    static MARKUP: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?s)<!--.*?-->|</?[a-z][^>]*>|\[![A-Z]+\]|[#>*]|:[a-z_]+:"));
    static NOTICE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xi) ^\W* (?: (?:sorry|unfortunately|error|warning) [^a-z@]* (?:@\S+\s+)? )? (?:
                (?:[\w-]+\W+){0,3} (?:unable|\w*n[o'’]t\ able|could\ ?n[o'’]t|cannot|can['’]t|failed)
                    \ (?:to\ )? (?:review|run|generate|complete\ (?:the|this|your)\ review) \b
              | [\w-]+\ encountered\ an\ error
              | (?:you|you['’]ve|your\ \w+|[\w-]+\ has) \ (?:have\ |has\ )?
                    (?:reached|exceeded|hit|used|run\ out\ of) \b .{0,60} (?:quota|limit|credits)
              | (?:[\w-]+\W+){0,3} (?:quota|limits?|credits)\ (?:(?:was|is|has\ been)\ )?
                    (?:exceeded|reached|exhausted) \s* (?:$|[.!:,;(—–-]|for\ )
              | review\ (?:was\ )? (?:skipped|failed|rate.limited)
              | your\ (?:free\ )? trial\ has\ (?:ended|expired)
            )",
        )
    });
    let text = MARKUP.replace_all(body, "");
    let opening = text.lines().map(str::trim).find(|line| line.contains(char::is_alphabetic))?;
    NOTICE.is_match(opening).then(|| excerpt(opening))
}

/// The findings of a review that PR-Agent wrote into the conversation. `None` for any other text.
pub fn review_in(body: &str) -> Option<Vec<Comment>> {
    let has = |signs: &[&str]| signs.iter().any(|sign| body.contains(sign));
    let body = body.replace("\r\n", "\n");
    if body.trim_start().starts_with('>') {
        None
    } else if has(&["<!-- pr-agent:review:", "PR Reviewer Guide"]) {
        Some(focus_areas(&body))
    } else if has(&["<!-- pr-agent:improve:", "## PR Code Suggestions"]) {
        // While it works, it shows the heading alone.
        has(&["<table>", "No code suggestions", "No suggestions"]).then(|| suggestions(&body))
    } else {
        None
    }
}

/// Of its `review` command: a linked header, and text up to the quoted code or the next header.
fn focus_areas(body: &str) -> Vec<Comment> {
    static HEADER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?m)^(?:<details><summary>)?(?:<a href=['"]([^'"]*)['"]>)?<strong>"#)
    });
    let Some((_, list)) = body.split_once("Recommended focus areas for review") else {
        return Vec::new();
    };
    let list = list.rsplit_once("</table>").map_or(list, |(table, _)| table);
    let list = list.split("\n</td></tr>").next().unwrap_or(list);
    let headers: Vec<_> = HEADER.captures_iter(list).collect();
    let ends = headers.iter().skip(1).map(|next| next.get_match().start()).chain([list.len()]);
    let comment = |(header, end): (&regex::Captures<'_>, usize)| {
        let text = &list[header.get_match().end()..end];
        let (file, lines) = header.get(1).and_then(|link| linked(link.as_str())).unzip();
        let message = without_tags(text.split("</summary>").next().unwrap_or(text));
        Comment { file, lines: lines.flatten(), message }
    };
    headers.iter().zip(ends).map(comment).filter(|it| !it.message.is_empty()).collect()
}

/// Of its `improve` command: a summary, the advice in bold, and `[path [3-4]](link)`.
fn suggestions(body: &str) -> Vec<Comment> {
    static ROW: LazyLock<Regex> = LazyLock::new(|| {
        let place = r"\n\[([^\n]+) \[([0-9]+(?:-[0-9]+)?)\]\]\(";
        pattern(&format!(r"(?s)<summary>([^\n]*)</summary>\s*___\s*\*\*(.*?)\*\*\s*{place}"))
    });
    let latest = body.split("#### Previous suggestions").next().unwrap_or(body);
    let comment = |row: regex::Captures<'_>| Comment {
        file: Some(row[3].to_owned()),
        lines: place::range(&row[4]),
        message: without_tags(&format!("{}\n\n{}", &row[1], &row[2])),
    };
    ROW.captures_iter(latest).map(comment).filter(|it| !it.message.is_empty()).collect()
}

/// The file and the lines of a link. GitHub's names the file only as `diff-` and its path's hash.
fn linked(link: &str) -> Option<(String, Option<LineSpan>)> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        let file = r"#(diff-[0-9a-f]{64})|/src/(?:branch|commit)/[^/]+/([^#]+)#?";
        pattern(&format!(r"(?:{file})(?:[RL]([0-9]+)(?:-[RL]([0-9]+))?)?$"))
    });
    let found = PLACE.captures(link)?;
    let line = |group| found.get(group)?.as_str().parse().ok().filter(|&line| line > 0);
    let file = percent_decoded(found.get(1).or(found.get(2))?.as_str());
    Some((file, place::span(line(3), line(4))))
}

fn without_tags(html: &str) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern("</?(?:a|strong|li|details)>"));
    let text = html.replace("<br>", "\n").replace("<code>", "`").replace("</code>", "`");
    let text = TAG.replace_all(&text, "").replace("&lt;", "<").replace("&gt;", ">");
    text.replace("&amp;", "&").trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::notice;

    #[test]
    fn a_notice_is_told_from_a_review_that_speaks_of_limits() {
        for text in [
            "Copilot was unable to review this pull request because the user has no quota.",
            "Copilot wasn't able to review any files in this pull request.",
            "Copilot encountered an error and was unable to review this pull request.",
            "<!-- a bot -->\n> [!WARNING]\n> ## Rate limit exceeded\n> Please wait.",
            "> [!WARNING]\n> You have reached your daily quota limit.",
            "Sorry @dev, you have reached your weekly rate limit",
            "### Bugbot couldn't run - usage limit reached",
            "Monthly quota exceeded.",
            "Failed to review PR\n\n**Reason:** no key",
        ] {
            assert!(notice(text).is_some(), "{text}");
        }
        for text in [
            "",
            "## Pull request overview\n\nQuota exceeded errors are now retried.",
            "The client now waits when the rate limit is exceeded. No issues found.",
            "Quota exceeded errors are handled well.",
            "I could not find any issue.",
        ] {
            assert_eq!(notice(text), None, "{text}");
        }
    }
}
