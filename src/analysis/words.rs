//! Identifiers and prose as lower-case words, so that `maxRetries` meets "max retries".

/// The words of a text, split at anything but letters and digits and at camel-case humps.
pub fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty()) {
        let (bytes, mut start) = (run.as_bytes(), 0);
        for at in 1..bytes.len() {
            let ends_acronym = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            if bytes[at].is_ascii_uppercase()
                && (!bytes[at - 1].is_ascii_uppercase() || ends_acronym)
            {
                words.push(run[start..at].to_ascii_lowercase());
                start = at;
            }
        }
        words.push(run[start..].to_ascii_lowercase());
    }
    words
}

/// The words of a text run together, so that `SHA-256` meets `sha256`.
pub fn letters(text: &str) -> String {
    split(text).concat()
}

/// Whether a function's name keeps it to its own file, as `_load` does and `__init__` does not.
pub fn is_private(name: &str) -> bool {
    name.starts_with('_') && !name.ends_with("__")
}

/// Whether the text has any of these words.
pub fn has_any(text: &str, wanted: &[impl AsRef<str>]) -> bool {
    split(text).iter().any(|word| wanted.iter().any(|wanted| wanted.as_ref() == word))
}

/// Whether all of `name`'s words stand in `text`, together and in order.
pub fn echoes(text: &str, name: &str) -> bool {
    let name = split(name);
    !name.is_empty() && split(text).windows(name.len()).any(|run| run == name)
}

/// A word without its ending, so that "cached", "caches" and "caching" meet.
pub fn stem(word: &str) -> &str {
    let endings = ["ation", "ing", "ed", "es", "s", "e"];
    let mut stems = endings.iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.len() > 2 && !word.ends_with("ss")).unwrap_or(word)
}

/// A spelling of a name that someone might misremember: its singular for its plural, or the reverse.
pub fn other_number(name: &str) -> Option<String> {
    let plural = if name.ends_with(char::is_uppercase) { 'S' } else { 's' };
    (name.ends_with(char::is_alphabetic) && !name.ends_with("ss"))
        .then(|| name.strip_suffix(plural).map_or_else(|| format!("{name}{plural}"), str::to_owned))
}

/// Whether two spellings are the same name: `user_id` and `"userId"`.
pub fn same(a: &str, b: &str) -> bool {
    let words = split(a);
    !words.is_empty() && words == split(b)
}

/// Whether `code` stands in `text` as whole tokens, and not as the tail of a longer member chain.
pub fn mentions(text: &str, code: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    !code.is_empty()
        && text.match_indices(code).any(|(at, _)| {
            let before = &text[..at];
            let is_tail =
                before.ends_with(is_word) || (before.ends_with('.') && !before.ends_with(".."));
            !is_tail && !text[at + code.len()..].starts_with(is_word)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_every_naming_style() {
        assert_eq!(
            split("parseHTTPHeader max_age X-Api-Key"),
            ["parse", "http", "header", "max", "age", "x", "api", "key"]
        );
    }

    #[test]
    fn forms_of_a_word_share_a_stem() {
        assert_eq!(["cache", "cached", "caches", "caching"].map(stem), ["cach"; 4]);
        assert_eq!(["use", "class"].map(stem), ["use", "class"]);
    }

    #[test]
    fn a_mention_is_a_whole_name() {
        assert!(
            mentions("f(self.items[0], ...rest)", "self.items") && mentions("[...rest]", "rest")
        );
        assert!(!mentions("self.items", "items") && !mentions("items_left", "items"));
    }
}
