//! Picks from a fix's prose the sentences that tell what was wrong.

use std::sync::LazyLock;

use regex::Regex;

use super::title::states_failure;
use crate::dataset::PrInfo;
use crate::support::pattern;

const MAX_BYTES: usize = 500;
/// Fewer words are a heading or a fragment.
const MIN_WORDS: usize = 6;

/// Words by which a text gives a trigger or a consequence.
static EXPLAINS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b (?: when(?:ever)? | if | because | since | so | otherwise | may | might | would
        | cannot | should | without | after | previously | caus\w+ | le(?:d|ads?)\ to ) \b",
    )
});
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) \s* :(?:issue|pr|pull|ghsa):`[^`]*` | \s* (?:--\ )? by\ :user:.* | :[a-z:]+:
        | \s* \(? \[\#[0-9]+\] (?:\([^)]*\))? \)? | \s* \b (?:See|Fixes) \ (?:https?://|`[^`]*<http).*
        | \s+ <[^\s>]+> | \s* \( (?: \S*\#[0-9]+ | https?://[^\s)]+ )? \) | \s+ \[\]",
    )
});
/// A sentence that is built on one of these makes no sense without it.
static POINTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:in|by|to|of|on|at|from|see|and|for|fix\w*|closes) (?:\S*#[0-9]|https?://|[0-9a-f]{12})",
    )
});

pub fn explains(text: &str) -> bool {
    EXPLAINS.is_match(text)
}

/// The paragraph of these messages that says most of a failure and its trigger.
///
/// A squash's list of commits, a template and a block of code explain nothing.
pub fn of_messages<'a>(bodies: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let prose = bodies.into_iter().flat_map(|body| body.split("```").step_by(2));
    let paragraphs = prose.flat_map(|text| text.split("\n\n")).map(str::trim);
    let paragraphs = paragraphs.filter(|it| !it.starts_with(['#', '*', '-', '<']));
    let worth = |text: &String| 2 * u8::from(states_failure(text)) + u8::from(explains(text));
    paragraphs.filter_map(plain_prose).min_by_key(|it| std::cmp::Reverse(worth(it)))
}

/// As many whole sentences as fit, without markup, thanks and pointers. `None` for a fragment.
pub fn plain_prose(text: &str) -> Option<String> {
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    let text =
        MARKUP.replace_all(&text, "").replace("``", "`").replace("`~", "`").replace("`__", "`");
    let sentences = text.split_inclusive(". ").filter(|it| !POINTER.is_match(it));
    let [_, text] = without_pointers(String::new(), sentences.collect());
    let ends = text.match_indices(". ").map(|(at, _)| at).chain([text.len()]);
    let text = &text[..ends.take_while(|&end| end <= MAX_BYTES).last()?];
    let is_prose = text.starts_with(|first: char| first.is_alphabetic() || first == '`')
        && !text.ends_with([':', ';', '{'])
        && text.matches('`').count().is_multiple_of(2)
        && text.split(' ').count() >= MIN_WORDS;
    is_prose.then(|| text.trim_end_matches(['.', ',', '!', ' ']).to_owned())
}

pub fn without_pointers(title: String, body: String) -> [String; 2] {
    PrInfo { number: None, url: None, title, body, merged_at: String::new() }.for_reviewer()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_paragraph_that_names_the_failure_is_chosen() {
        let told = "Totals were wrong when a cart held a gift";
        let body = format!(
            "* fix totals\n\nThanks to all who sent in their carts.\n\n```\nit fails when run on a gift\n```\n\n{told}."
        );
        assert_eq!(of_messages([&*body]).unwrap(), told);
        assert_eq!(of_messages(["* fix the totals of all carts with gifts"]), None);
    }

    #[test]
    fn a_sentence_that_needs_its_pointer_is_left_out() {
        let text = "Fix a regression brought in by #12 and fix #14. Gifts were taxed twice in a cart (#9).";
        assert_eq!(plain_prose(text).unwrap(), "Gifts were taxed twice in a cart");
    }
}
