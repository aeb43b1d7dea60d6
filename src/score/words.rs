//! Splits a comment, or code, into tokens, and reduces words to stems.

use std::collections::HashSet;

/// Text beyond this is not read, so that one huge comment cannot take long.
const MAX_BYTES: usize = 16_000;
const OPERATOR_CHARACTERS: &str = "=<>!+-*/&|?%^";

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Empty for punctuation.
    pub stem: String,
    pub in_backticks: bool,
    /// It is part of a stretch copied from the reviewed code.
    pub is_quoted: bool,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        !self.stem.is_empty()
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(is_word_character)
}

pub fn is_operator(token: &str) -> bool {
    token.starts_with(|it| OPERATOR_CHARACTERS.contains(it))
}

/// Whether a comment could name this token of code, as it would not a bracket or a comma.
pub fn is_told(token: &str) -> bool {
    is_word(token) || is_operator(token)
}

/// Words, runs of operator characters, runs of backticks, and single other characters.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = &text[..text.floor_char_boundary(MAX_BYTES)];
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let end = if is_word_character(first) {
            rest.find(|it| !is_word_character(it))
        } else if OPERATOR_CHARACTERS.contains(first) {
            rest.find(|it| !OPERATOR_CHARACTERS.contains(it))
        } else if first == '`' {
            rest.find(|it| it != '`')
        } else {
            Some(first.len_utf8())
        };
        let token;
        (token, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(token)
    })
}

/// As [`split`], without the backticks, which a comment adds to what it quotes.
pub fn code(text: &str) -> Vec<&str> {
    split(text).filter(|token| !token.starts_with('`')).collect()
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut fence) = (Vec::<Token<'_>>::new(), None);
    let lines = text[..text.floor_char_boundary(MAX_BYTES)].lines();
    // The mark of a quoted diff line, or a bullet, is not part of what follows it.
    for text in lines.flat_map(|line| split(line.strip_prefix(['+', '-', '>']).unwrap_or(line))) {
        if text.starts_with('`') {
            fence = if fence == Some(text) { None } else { fence.or(Some(text)) };
            continue;
        }
        let mut stem = if is_word(text) { stem(text) } else { String::new() };
        // "isn't" reads as "is not".
        if let [.., verb, apostrophe] = tokens.as_mut_slice()
            && text == "t"
            && matches!(apostrophe.text, "'" | "’")
            && let Some(bare) = verb.text.strip_suffix('n')
        {
            (verb.stem, stem) = (self::stem(bare), "not".to_owned());
        }
        tokens.push(Token { text, stem, in_backticks: fence.is_some(), is_quoted: false });
    }
    tokens
}

/// The words of `snake_case` or `camelCase`.
pub fn parts(name: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in name.split('_').filter(|piece| !piece.is_empty()) {
        let (bytes, mut start) = (piece.as_bytes(), 0);
        for at in 1..bytes.len() {
            let ends_acronym = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            if bytes[at].is_ascii_uppercase()
                && (!bytes[at - 1].is_ascii_uppercase() || ends_acronym)
            {
                parts.push(&piece[start..at]);
                start = at;
            }
        }
        parts.push(&piece[start..]);
    }
    parts
}

/// The stems of these words, and of the words within names.
pub fn stems<'a>(tokens: impl IntoIterator<Item = &'a str>) -> HashSet<String> {
    tokens.into_iter().filter(|it| is_word(it)).flat_map(parts).map(stem).collect()
}

pub fn contains(tokens: &[&str], stretch: &[&str]) -> bool {
    !stretch.is_empty() && tokens.windows(stretch.len()).any(|it| it == stretch)
}

/// The same for a word's inflections. It need not be a word itself.
pub fn stem(word: &str) -> String {
    let mut word = word.to_lowercase();
    if word.len() <= 3 || !word.is_ascii() {
        return word;
    }
    if word.ends_with("ies") || word.ends_with("ied") {
        word.replace_range(word.len() - 3.., "y");
    } else if word.ends_with('s') && !word.ends_with("ss") {
        word.pop();
    }
    let endings = ["ation", "ing", "ion", "ed", "ly", "ate", "e"];
    if let Some(ending) =
        endings.iter().find(|it| word.ends_with(*it) && word.len() >= it.len() + 3)
    {
        word.truncate(word.len() - ending.len());
    }
    if word.len() > 4 && word.ends_with("at") {
        word.truncate(word.len() - 2);
    }
    if matches!(word.as_bytes(), [_, _, .., a, b] if a == b && a.is_ascii_alphabetic()) {
        word.pop();
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inflections_share_a_stem() {
        for words in [
            ["swap", "swapped", "swaps"],
            ["validate", "validation", "validated"],
            ["negate", "negated", "negation"],
            ["copy", "copied", "copies"],
        ] {
            assert_eq!(words.map(stem), [words[0]; 3].map(stem));
        }
    }

    #[test]
    fn names_split_into_their_words() {
        assert_eq!(parts("_parseHTTPHeader_é"), ["parse", "HTTP", "Header", "é"]);
    }

    #[test]
    fn code_is_told_from_prose() {
        let tokens = tokens("``a `b` += 1`` isn't c");
        let code: Vec<_> = tokens.iter().filter(|it| it.in_backticks).map(|it| it.text).collect();
        assert_eq!(code, ["a", "b", "+=", "1"]);
        let prose = tokens.iter().filter(|it| !it.in_backticks && it.is_word());
        assert_eq!(prose.map(|it| it.stem.as_str()).collect::<Vec<_>>(), ["is", "not", "c"]);
    }
}
