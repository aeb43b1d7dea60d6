//! The words of a file that has not been parsed. They cost far less than a parse, and often spare one.

use std::ops::Range;

use crate::syntax::word_hash;

/// What may stand before or after a use of a name, and in no language beside its definition.
const BEFORE_A_USE: &[u8] = b".=([<:!|@`'\"";
const AFTER_A_USE: &[u8] = b".,;)]}";
const KEYWORDS_OF_A_USE: [&str; 8] =
    ["return", "await", "import", "raise", "if", "not", "in", "with"];

/// Hashes, sorted.
pub(super) struct FileWords {
    all: Box<[u32]>,
    definable: Box<[u32]>,
}

impl FileWords {
    pub fn of(text: &[u8]) -> Self {
        let (mut all, mut definable) = (Vec::new(), Vec::new());
        for word in words(text) {
            let hash = word_hash(&text[word.clone()]);
            all.push(hash);
            definable.extend(is_definable(text, word).then_some(hash));
        }
        let [all, definable] = [all, definable].map(|mut hashes| {
            hashes.sort_unstable();
            hashes.dedup();
            hashes.into()
        });
        Self { all, definable }
    }

    pub fn may_hold(&self, name: &str) -> bool {
        has_all(&self.all, name.as_bytes())
    }

    pub fn may_define(&self, name: &str) -> bool {
        has_all(&self.definable, name.as_bytes())
    }
}

/// Whether [`FileWords::may_define`] is sure to hold for the name at these bytes.
pub(super) fn is_seen_as_defined(text: &str, name: Range<usize>) -> bool {
    let (text, start) = (text.as_bytes(), name.start);
    words(&text[name]).all(|word| is_definable(text, start + word.start..start + word.end))
}

fn is_definable(text: &[u8], word: Range<usize>) -> bool {
    let before = &text[..word.start];
    let before = before.strip_suffix(b" ").unwrap_or(before);
    let follows = |keyword: &&str| {
        let rest = before.strip_suffix(keyword.as_bytes());
        rest.is_some_and(|rest| rest.last().is_none_or(u8::is_ascii_whitespace))
    };
    !(before.last().is_some_and(|byte| BEFORE_A_USE.contains(byte))
        || text.get(word.end).is_some_and(|byte| AFTER_A_USE.contains(byte))
        || KEYWORDS_OF_A_USE.iter().any(follows))
}

fn has_all(hashes: &[u32], name: &[u8]) -> bool {
    words(name).all(|word| hashes.binary_search(&word_hash(&name[word])).is_ok())
}

fn words(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let pieces = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    pieces.filter(|word| !word.is_empty()).map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{Language, Part, Role, SourceFile};

    #[test]
    fn a_file_that_only_uses_a_name_cannot_define_it() {
        let words = FileWords::of(
            b"from a import load\n\ndef save(x):\n    y = load(x)\n    return x.load()\n",
        );
        assert!(words.may_hold("load") && !words.may_define("load"));
        assert!(words.may_define("save") && !words.may_hold("other"));
    }

    #[test]
    fn every_function_of_the_operators_examples_is_seen() {
        for (path, text) in crate::inject::operator_examples() {
            let file = SourceFile::parse(Language::of_path(&path).unwrap(), &path, text).unwrap();
            for name in file.root().find(Role::Function).filter_map(|it| it.part(Part::Name)) {
                assert!(is_seen_as_defined(file.source(), name.range()), "{name:?} in {path}");
            }
        }
    }
}
