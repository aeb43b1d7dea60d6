//! The code that the reviewer was shown, and could copy from.

use std::collections::HashSet;

use super::words::{self, Token};

/// This many tokens in a row that are also in the code are a quotation.
const QUOTE_TOKENS: usize = 4;

/// Code that the reviewer could copy from.
#[derive(Default)]
pub struct VisibleCode<'a> {
    tokens: Vec<&'a str>,
    /// The stems of its words, and of the words within its names.
    stems: HashSet<String>,
    /// Every stretch as long as a quotation.
    stretches: HashSet<[&'a str; QUOTE_TOKENS]>,
    /// Lines too short to hold a quotation.
    short_lines: HashSet<[&'a str; QUOTE_TOKENS]>,
}

fn padded<'a>(tokens: &[&'a str]) -> [&'a str; QUOTE_TOKENS] {
    std::array::from_fn(|at| tokens.get(at).copied().unwrap_or_default())
}

impl<'a> VisibleCode<'a> {
    pub fn new(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let mut shown = Self::default();
        for line in lines.into_iter().map(words::code) {
            if (2..QUOTE_TOKENS).contains(&line.len()) {
                shown.short_lines.insert(padded(&line));
            }
            shown.tokens.extend(line);
        }
        shown.stretches.extend(shown.tokens.windows(QUOTE_TOKENS).map(padded));
        shown.stems = words::stems(shown.tokens.iter().copied().collect::<HashSet<_>>());
        shown
    }

    pub fn has_stem(&self, stem: &str) -> bool {
        self.stems.contains(stem)
    }

    pub fn has(&self, stretch: &[&str]) -> bool {
        words::contains(&self.tokens, stretch)
    }

    pub fn mark_quotes(&self, tokens: &mut [Token<'_>]) {
        let texts: Vec<&str> = tokens.iter().map(|token| token.text).collect();
        for length in 2..=QUOTE_TOKENS {
            let known = if length == QUOTE_TOKENS { &self.stretches } else { &self.short_lines };
            for (at, stretch) in texts.windows(length).enumerate() {
                let tokens = &mut tokens[at..at + length];
                // The comma after a quoted name is the sentence's.
                let is_one_piece =
                    tokens.iter().all(|it| it.in_backticks == tokens[0].in_backticks);
                if is_one_piece && known.contains(&padded(stretch)) {
                    tokens.iter_mut().for_each(|token| token.is_quoted = true);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_stretches_and_whole_lines_are_quotations() {
        let mut tokens = words::tokens("`break;` after total = size(x) loses total");
        VisibleCode::new(["  total = size(x) + 1", "break;"]).mark_quotes(&mut tokens);
        let own: Vec<_> = tokens.iter().filter(|it| !it.is_quoted).map(|it| it.text).collect();
        assert_eq!(own, ["after", "loses", "total"]);
    }
}
