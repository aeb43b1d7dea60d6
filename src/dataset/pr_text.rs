//! A PR's title and body as a reviewer gets them: without whatever leads to the original.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::PrInfo;
use crate::support::pattern;

const REFERENCE: &str =
    r"(?:[\w.-]+(?:/[\w.-]+)?)?#\d+\b|\b(?:gh|bpo)-\d+\b|https?://[^\s)>\]]+|\bb/\d{4,}\b";

/// Whole lines that a review system adds. Git's trailers are known by their hyphens.
static TRAILER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?mx-u) ^[\ *]* (?:
            (?: (?i: [a-z-]+-(?:by|id|revid|rev|url|on|ref|review|queue|submit|result|position|from|of)
                  | (?:reviewed|approved|pulled|accepted|authored|tested)\ by | reviewers? | subscribers?
                  | (?:differential|maniphest)\ (?:revision|tasks) | pull[\ -]request(?:[\ -]resolved)?
                  | (?:ghstack|cr|luci|gerrit|run|trybot|github)-[a-z-]+ | llvm-svn | cc | tasks | jira
                  | original\ (?:commit\ changeset|phabricator\ diff) ) :
              | (?:Bug|Fixed|Task-number):\ [\w/:-]*[0-9] | (?:R|TBR|CC|BUG|[A-Z]+_[A-Z_]*(?:REVIEW|REVID))=
              | (?i: see\ merge\ request | \(merged\ from | stack\ from\ \[ghstack\] | imported\ from\ (?:github|oss) )
            ) (?u:.*) ) \n?",
    )
});
static POINTERS: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"^merged? (?:pull request|pr) #?\d+:?(?: from \S+)?",
        r"\(cherry picked from commit \w+\)",
        &format!(r"(?:,? )?\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?):? (?:{REFERENCE})"),
        r" ?\((?:pull request |pr )?[#!]\d+\)",
        // Any link may be a preview of the PR, or the project's own tracker.
        &format!(r" ?(?:{REFERENCE})| !\d+\b"),
        r" ?\b(?:pull request|pr|issue) \d+\b| ?\b(?:bug |cl[ /]|changelist |(?-i:D))\d{4,}\b",
        r" ?[\w.+-]+@[\w-]+\.[a-z]{2,}[\w.]*",
        r"[\x00\r]",
    ];
    pattern(&patterns.map(|it| format!("(?i:{it})")).join("|"))
});
static COMMIT_ID: LazyLock<Regex> = LazyLock::new(|| pattern(r" ?\b[0-9a-f]{7,40}\b"));
/// A tracker's key at either end of a title, and the reviewers' names that some projects add.
static TITLE_TAGS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:\[[A-Z]{2,}-[0-9]+\]|[A-Z]{2,}-[0-9]+[:.])|[(\[][A-Z]{2,}-[0-9]+[)\]]$|[.,]? r=\S+(?: a=\S+)?$",
    )
});
/// Names that look like a tracker's key.
static STANDARD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[(\[]?(?:UTF|SHA|ISO|RFC|PEP|AES|HTTP|TLS)-"));
/// What stood around a pointer.
static LEFTOVER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[\s:,.]|- |\[\]|\(\))+| \(\)| \[\]$"));

impl PrInfo {
    /// The title and the body, without the numbers, links and names that lead to the original.
    pub fn for_reviewer(&self) -> [String; 2] {
        let unless_a_standard = |found: &Captures<'_>| {
            if STANDARD.is_match(&found[0]) { found[0].to_owned() } else { String::new() }
        };
        let title = without_pointers(&self.title);
        let title = TITLE_TAGS.replace_all(&title, unless_a_standard);
        let tidied = LEFTOVER.replace_all(&title, "");
        let title = if title == self.title { &title } else { &tidied };
        let title = Some(title.trim()).filter(|it| !it.is_empty()).unwrap_or("Change");
        [title.to_owned(), without_pointers(&TRAILER.replace_all(&self.body, ""))]
    }
}

fn without_pointers(text: &str) -> String {
    // Digits alone are a number, and letters alone a word.
    let unless_an_id = |found: &Captures<'_>| {
        let has = |kind: fn(char) -> bool| found[0].contains(kind);
        let is_id = has(char::is_numeric) && has(char::is_alphabetic);
        if is_id { String::new() } else { found[0].to_owned() }
    };
    let text = POINTERS.replace_all(text, "");
    COMMIT_ID.replace_all(&text, unless_an_id).replace(" ()", "").trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(title: &str, body: &str) -> [String; 2] {
        let (title, body) = (title.to_owned(), body.to_owned());
        PrInfo { number: Some(7), url: None, title, body, merged_at: String::new() }.for_reviewer()
    }

    #[test]
    fn a_title_loses_its_ids_and_what_held_them() {
        for title in [
            "gh-900: Add e (GH-15)",
            "bpo-900 - Add e",
            "[SHOP-900] Add e",
            "SHOP-900: Add e",
            "Add e (SHOP-900)",
            "Bug 190000 - Add e. r=dev",
            "[#900] Add e",
        ] {
            assert_eq!(shown(title, "")[0], "Add e", "{title}");
        }
        for title in ["UTF-8: read e", ".gitignore: add e", "Cc: is a header"] {
            assert_eq!(shown(title, "")[0], title);
        }
    }

    #[test]
    fn a_body_loses_every_systems_trailers() {
        for trailer in [
            "Reviewed By: dev",
            "Reviewers: dev, lead\nSubscribers: all",
            "Differential Revision: D7012345\nfbshipit-source-id: abc",
            "PiperOrigin-RevId: 412345678",
            "Pull Request resolved: https://h.test/a/b/pull/7\nApproved by: https://h.test/dev",
            "Bug: chromium:4120\nCommit-Queue: Dev\nCr-Commit-Position: refs/heads/main@{#9}",
            "BUG=4120\nR=dev\nTryBot-Result: Robot",
            "(Merged from https://h.test/a/b/pull/7)",
        ] {
            let body = "Summary: Rows went stale.\nBREAKING-CHANGE: none";
            assert_eq!(shown("Add e", &format!("{body}\n\n{trailer}"))[1], body, "{trailer}");
        }
    }
}
