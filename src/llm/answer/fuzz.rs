//! Replies that are damaged, wrapped in chatter or cut off.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::{Reply, parse};
use crate::support::fuzz::{config, damaged};

const SAMPLES: &[&str] = &[
    r#"{"findings": [{"file": "a.py", "line": 3, "message": "`{}` is lost"}, {"line": 4}]}"#,
    "Sure {really}!\n```json\n{\"agrees\": true, \"reason\": \"a \\\"b\\\"\"}\n```\nDone.",
    r#"<think>perhaps {"n": 1}</think> {"n": 2}"#,
    r#"{"choices": [{"message": {"content": "{}"}, "finish_reason": "length"}], "usage": {"prompt_tokens": 1}}"#,
    r#"{"content": [{"text": "{"}, {"text": "}"}], "usage": {"input_tokens": 1, "cache_read_input_tokens": 2}}"#,
];

const PIECES: &[&str] =
    &["{", "}", "[", "]", ",", ":", "```", "<think>", "</think>", "\\ud800", "null", "1e999"];

/// How models surround their answers.
const WRAPPINGS: &[(&str, &str)] = &[
    ("", ""),
    ("```json\n", "\n```"),
    ("Here it is {as asked}:\n\n", "\n\nOr else {\"other\": 1}"),
    ("<think>perhaps {\"draft\": 1}</think>\n", ""),
    ("perhaps {\"draft\": 1}\n</think>\n\n```json\n", "\n```"),
];

fn read(text: &str) -> Result<Value, String> {
    parse(&Reply { text: text.to_owned(), ..Reply::default() })
}

fn answer() -> impl Strategy<Value = Value> {
    let finding = damaged(SAMPLES, PIECES).prop_map(|message| json!({"message": message}));
    prop::collection::vec(finding, 1..3).prop_map(|findings| json!({"findings": findings}))
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_reply_gives_an_object_or_a_short_reason(text in damaged(SAMPLES, PIECES)) {
        let in_body = serde_json::from_str(&text).ok().and_then(|body| Reply::read(&body));
        for text in in_body.map(|reply| reply.text).into_iter().chain([text]) {
            prop_assert!(read(&text).map_or_else(|why| why.len() < 1000, |it| it.is_object()));
        }
    }

    #[test]
    fn an_answer_is_found_whatever_it_quotes(answer in answer(), wrapping in select(WRAPPINGS)) {
        prop_assert_eq!(read(&format!("{}{answer:#}{}", wrapping.0, wrapping.1)), Ok(answer));
    }

    #[test]
    fn a_part_never_passes_for_the_answer(answer in answer(), at: Index) {
        let whole = answer.to_string();
        let cut = &whole[..whole.floor_char_boundary(at.index(whole.len()))];
        let trailing_comma = format!("{},]}}", &whole[..whole.len() - 2]);
        let unquoted_key = whole.replacen("\"findings\"", "findings", 1);
        for broken in [cut, &trailing_comma, &unquoted_key] {
            prop_assert!(read(broken).is_err(), "{}", broken);
        }
    }
}
