//! Everything that reads commit messages, on damaged and on odd but real ones.

use proptest::prelude::*;
use proptest::sample::select;

use super::Intent;
use crate::dataset::PrInfo;
use crate::source::message::Message;
use crate::support::fuzz::{config, damaged};

/// Each forge's message for the PR 4712 with the title `TITLE`.
const STYLES: &[&str] = &[
    "Merge pull request #4712 from acme/tax\n\nTITLE\n\nPer line.",
    "TITLE (#4712)\n\nPer line.\n\n---------\n\nCo-authored-by: dev <dev@example.com>",
    "Merge branch 'tax' into 'main'\n\nTITLE\n\nSee merge request a/b!4712",
    "TITLE (!4712)",
    "Merged in tax (pull request #4712)\n\nTITLE\n\nApproved-by: dev",
    "Pull request #4712: TITLE\n\nMerge in A/b from tax to main\n\n* commit 'abc123':\n  Start",
    "Merged PR 4712: TITLE\n\nRelated work items: #3",
    "Merge pull request 'TITLE' (#4712) from tax into main\n\nReviewed-on: x",
    "Auto merge of #4712 - dev:tax, r=dev\n\nTITLE",
    "Merge #4712\n\n4712: TITLE r=dev a=dev",
];

/// What titles are made of, above all what a forge also writes.
const WORDS: &[&str] = &[
    "tax",
    "É…",
    "Fix",
    "fix(api):",
    "Revert \"Add tax (#3)\"",
    "(#3)",
    "(!3)",
    "#3",
    "[skip ci]",
    "(pull request #3)",
    "'b'",
    "3f2a9c1",
    "regression in",
    "This reverts commit",
    "PR 3",
    "https://h.test/a/b/pull/3",
    "Merge",
    "revert-3-tax",
];

fn title() -> impl Strategy<Value = String> {
    prop::collection::vec(select(WORDS), 1..5).prop_map(|words| words.join(" "))
}

fn for_reviewer(Message { number, title, body, .. }: Message) -> String {
    PrInfo { number, url: None, title, body, merged_at: String::new() }.for_reviewer().join("\n")
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn whatever_is_read_stands_in_the_message(text in damaged(STYLES, WORDS), title in title()) {
        let text = text.replace("TITLE", &title);
        let message = Message::parse(&text);
        prop_assert!(message.number.is_none_or(|number| text.contains(&number.to_string())));
        prop_assert!(text.contains(&message.title) && !message.title.contains('\n'));
        prop_assert!(message.body.lines().all(|line| text.contains(line)));
        prop_assert_eq!(&*Intent::of(&text).title, message.title.to_lowercase());
        prop_assert!(!for_reviewer(message).contains(['\0', '\r']));
    }

    #[test]
    fn line_ends_change_nothing(text in damaged(STYLES, WORDS)) {
        prop_assert_eq!(Message::parse(&text.replace('\n', "\r\n")), Message::parse(&text));
    }

    #[test]
    fn no_title_hides_the_number_or_shows_it_to_a_reviewer(
        style in select(STYLES),
        title in title(),
    ) {
        let message = Message::parse(&style.replace("TITLE", &title));
        prop_assert_eq!((message.number, &message.title), (Some(4712), &title));
        prop_assert!(!for_reviewer(message).contains("4712"));
    }
}
