//! The parser on damaged input.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;

use super::tests::SAMPLES;
use super::*;

const PIECES: &[&str] = &[
    "{",
    "}",
    "[",
    "]",
    ",",
    ";",
    ":",
    "```",
    "```json\n",
    "1e99",
    "null",
    "%",
    "%ff",
    "{9}",
    "--> ",
    "\x1b[",
    "\"side\":\"LEFT\",",
    "\"diff_hunk\":\"@@ -0 +4294967295 @@\\n+a\\n+b\",",
    "\"result\":",
    "&a ",
    "*a",
];

fn damaged() -> impl Strategy<Value = String> {
    crate::support::fuzz::damaged(SAMPLES, PIECES)
}

fn messages(text: &str) -> Result<Vec<String>, String> {
    let message = |entry: Entry| match entry.said {
        Said::Comment(comment) => comment.message,
        other => format!("{other:?}"),
    };
    Ok(parse(text)?.entries.into_iter().map(message).collect())
}

proptest! {
    #![proptest_config(crate::support::fuzz::config())]

    #[test]
    fn whatever_is_read_is_well_formed(text in damaged()) {
        for entry in parse(&text).unwrap_or_default().entries {
            if let Said::Comment(Comment { lines, message, .. }) = entry.said {
                prop_assert!(lines.is_none_or(|it| 1 <= it.start && it.start <= it.end));
                prop_assert!(!message.is_empty());
            }
        }
    }

    #[test]
    fn json_that_is_cut_off_never_passes_for_whole(sample in select(SAMPLES), at: Index) {
        if serde_json::from_str::<serde_json::Value>(sample).is_ok() {
            let cut = &sample[..sample.floor_char_boundary(1 + at.index(sample.len() - 1))];
            prop_assert!(parse(cut).is_err());
        }
    }

    #[test]
    fn a_message_stays_text_whatever_it_holds(inner in damaged()) {
        let message = format!("<{}>", inner.replace(['\r', '\x1b', '\u{feff}'], ""));
        let line = json!({"case": "c", "file": "a.py", "message": message}).to_string();
        let table = format!("file,message\na.py,\"{}\"\n", message.replace('"', "\"\""));
        let fenced = format!("Found:\n```json\n[{line}]\n```\n");
        for text in [json!({"result": fenced}).to_string(), line, table, fenced] {
            prop_assert_eq!(messages(&text), Ok(vec![message.clone()]));
        }
    }
}
