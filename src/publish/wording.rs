//! A PR's title and body, such that a forge notifies nobody and links to nothing upstream.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::dataset::PrInfo;
use crate::support::pattern;

/// In characters, just under the forges' limits.
const LONGEST: [usize; 2] = [250, 60_000];

static MARKDOWN_LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"!?\[([^\]\n]*)\]\([^)\n]*\)"));
static OTHER_LINK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi) <!--(?s:.*?)--> | </?(?:a|img|video|source)(?:\s[^>]*)?> | (?m:^\ *\[[^\]\n]+\]:.*)
        | \bwww\.\S+ | \S*/(?:pulls?|issues|discussions|commit)/(?:[0-9]+|[0-9a-f]{7,})\b\S*
        # A PR, on Gitea.
        | [\w./-]*![0-9]+\b
        # Entities that are shown as `@`, or as the sign before a number.
        | &(?:commat|num|\#x[0-9a-f]+|\#[0-9]+);",
    )
});
static MENTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(`?)@([A-Za-z0-9][\w-]*)([/(`]|\.\w)?"));

pub fn for_forge(pr: &PrInfo) -> [String; 2] {
    let mut texts = [pr.title.clone(), pr.body.clone()];
    // Taking one pointer out can join the halves of another, and so can cutting the text short.
    loop {
        let [title, body] = [0, 1].map(|at| {
            let text: String = texts[at].chars().take(LONGEST[at]).collect();
            let text = MARKDOWN_LINK.replace_all(&text, "$1");
            OTHER_LINK.replace_all(&text, "").into_owned()
        });
        let cleaned = PrInfo { title, body, ..pr.clone() }.for_reviewer();
        let cleaned = cleaned.map(|text| MENTION.replace_all(&text, unmention).into_owned());
        if cleaned == texts {
            return texts;
        }
        texts = cleaned;
    }
}

/// A decorator or a package's scope keeps its look, with an invisible joiner that no login has.
fn unmention(found: &Captures<'_>) -> String {
    match (&found[1], found.get(3).map_or("", |after| after.as_str())) {
        ("", "") => "someone".to_owned(),
        (before, after) => format!("{before}@\u{2060}{}{after}", &found[2]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cleaned(text: &str) -> [String; 2] {
        let (title, body) = (text.to_owned(), text.to_owned());
        for_forge(&PrInfo { number: Some(7), url: None, title, body, merged_at: String::new() })
    }

    #[test]
    fn nobody_is_mentioned_and_nothing_is_linked() {
        for (text, expected) in [
            ("Thanks @dev-one. Closes #6", "Thanks someone."),
            ("Use `@cache` and @scope/kit", "Use `@\u{2060}cache` and @\u{2060}scope/kit"),
            ("See [the plan](/acme/shop/wiki) ![](x.png)", "See the plan"),
            ("As in example.com/acme/shop/pull/3#top", "As in"),
            ("A <a href=\"//example.com\">b</a> www.example.com", "A b"),
            ("Hi &commat;dev #<!-- -->12", "Hi dev"),
        ] {
            assert_eq!(cleaned(text)[1], expected);
        }
        assert_eq!(cleaned(&"é".repeat(300))[0].chars().count(), 250);
    }

    proptest! {
        #[test]
        fn no_pointer_forms_from_the_pieces_of_others(
            text in r"(@|#|1|a|`| |/|<!--|-->|\[|\]\(|\)|&num;|https://|\(#1\)){0,200}"
        ) {
            for text in cleaned(&text) {
                prop_assert!(!pattern(r"@[a-z0-9]|#[0-9]+\b|https://\w").is_match(&text), "{text}");
            }
        }
    }
}
