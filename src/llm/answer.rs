//! Finds the answer in a reply that may be fenced, chatty, cut off or empty.

#[cfg(test)]
mod fuzz;

use std::sync::LazyLock;

use regex::Regex;
use serde::de::DeserializeOwned;
use serde_json::{Deserializer, Value};

use super::wire::Reply;
use crate::support::pattern;
use crate::support::wording::excerpt;

/// Strings are matched too, so that what they quote is passed over.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(?:[^"\\\n]|\\.)*"|</?think>|[{}]"#));

/// The first whole JSON object of the right shape, or what is wrong with the reply.
pub fn parse<T: DeserializeOwned>(reply: &Reply) -> Result<T, String> {
    let mut rest = after_thoughts(reply.text.trim());
    let mut fault = None;
    while let Some(start) = rest.find('{') {
        rest = &rest[start..];
        let mut values = Deserializer::from_str(rest).into_iter::<Value>();
        let (cause, skipped) = match values.next() {
            Some(Ok(value)) => match T::deserialize(value) {
                Ok(answer) => return Ok(answer),
                Err(error) => (format!("does not fit the schema: {error}"), values.byte_offset()),
            },
            Some(Err(error)) if !error.is_eof() => {
                (format!("is not valid JSON: {error}"), broken_length(rest))
            }
            // The objects inside an unfinished one must not pass for the answer.
            _ => return Err("the reply was cut off".to_owned()),
        };
        fault.get_or_insert(cause);
        rest = &rest[skipped..];
    }
    Err(match fault {
        _ if reply.is_cut_off => "the reply was cut off".to_owned(),
        Some(fault) => excerpt(&format!("the reply {fault}")),
        None => "the reply holds no JSON object".to_owned(),
    })
}

/// A reasoning model's drafts are not its answer. Some servers leave the opening tag out.
fn after_thoughts(text: &str) -> &str {
    let is_tag = |token: &regex::Match<'_>| token.as_str().starts_with('<');
    let first_tag = TOKEN.find_iter(text).find(is_tag).filter(|_| !text.starts_with('{'));
    let Some(tag) = first_tag else { return text };
    text[tag.start()..].split_once("</think>").map_or("", |(_, answer)| answer)
}

/// How much to skip at a brace that opens no valid JSON. The objects inside a broken one must not
/// pass for the answer, whereas a brace in prose need not close.
fn broken_length(text: &str) -> usize {
    static OBJECT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\{\s*(?:["']|\w+\s*:)"#));
    if !OBJECT.is_match(text) {
        return 1;
    }
    let mut depth = 0;
    let end = TOKEN.find_iter(text).find(|token| {
        depth += i64::from(token.as_str() == "{") - i64::from(token.as_str() == "}");
        depth == 0
    });
    end.map_or(text.len(), |brace| brace.end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(serde::Deserialize)]
    struct Answer {
        n: u8,
    }

    fn number(text: &str) -> Result<u8, String> {
        parse::<Answer>(&Reply { text: text.into(), ..Reply::default() }).map(|answer| answer.n)
    }

    #[test]
    fn the_answer_is_found_in_fences_chatter_and_after_thoughts() {
        for text in [
            r#"{"n": 2, "note": "</think>"}"#,
            "Sure {really}!\n```json\n{\"n\": 2}\n```\nDone.",
            r#"<think>perhaps {"n": 1}</think> {"n": 2}"#,
            "```json\n{\"n\": 2, \"note\": \"<think>\"}\n```",
            r#"After the { of {"n": 1,} comes {"n": 2}"#,
            r#"{"other": {"n": 1}} {"n": 2}"#,
        ] {
            assert_eq!(number(text), Ok(2), "{text}");
        }
    }

    #[test]
    fn part_of_a_reply_is_no_answer() {
        assert_eq!(number(r#"{"all": [{"n": 1}, {"n"#), Err("the reply was cut off".into()));
        assert_eq!(number(r#"<think>{"n": 1}"#), Err("the reply holds no JSON object".into()));
        assert!(number(r#"{"all": [{"n": 1},]}"#).unwrap_err().contains("is not valid JSON"));
        assert!(number(r#"{"n": "two"}"#).unwrap_err().contains("does not fit the schema"));
    }
}
