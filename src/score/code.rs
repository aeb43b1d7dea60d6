//! What the offline judge knows of the code: what the reviewer was shown, and what the fix changes.

use std::collections::HashSet;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::words::{self, Token};
use crate::dataset::{Role, diff_lines};

/// This many tokens in a row that are also in the code are a quotation.
const QUOTE_TOKENS: usize = 4;
/// This many tokens in a row around the fix's change are the corrected code.
const OFFER_TOKENS: usize = 3;
/// A longer change is not compared token by token, which takes quadratic time.
const MAX_COMPARED_TOKENS: usize = 1000;

/// Code that the reviewer could copy from.
#[derive(Default)]
pub struct VisibleCode<'a> {
    tokens: Vec<&'a str>,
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
        shown
    }

    pub fn has(&self, stretch: &[&str]) -> bool {
        self.tokens.windows(stretch.len()).any(|it| it == stretch)
    }

    pub fn mark_quotes(&self, tokens: &mut [Token<'_>]) {
        let texts: Vec<&str> = tokens.iter().map(|token| token.text).collect();
        for length in 2..=QUOTE_TOKENS {
            let known = if length == QUOTE_TOKENS { &self.stretches } else { &self.short_lines };
            for (at, stretch) in texts.windows(length).enumerate() {
                if known.contains(&padded(stretch)) {
                    tokens[at..at + length].iter_mut().for_each(|token| token.is_quoted = true);
                }
            }
        }
    }
}

/// The difference between the reviewed code and the right code.
#[derive(Default)]
pub struct Fix<'a> {
    /// The tokens of the lines that the fix replaces.
    pub faulty: HashSet<&'a str>,
    /// Words and operators that only the right code has there.
    pub brings: HashSet<&'a str>,
    /// Stretches that only the right code has there.
    offers: HashSet<[&'a str; QUOTE_TOKENS]>,
}

impl<'a> Fix<'a> {
    pub fn new(patch: &'a str) -> Self {
        let (mut faulty, mut right) = (Vec::new(), Vec::new());
        for line in diff_lines(patch) {
            let side = match line.role {
                Role::Removed => &mut faulty,
                Role::Added => &mut right,
                _ => continue,
            };
            side.extend(words::code(&line.text[1..]).into_iter().chain(["\n"]));
            side.truncate(MAX_COMPARED_TOKENS);
        }
        let mut fix = Self { faulty: faulty.iter().copied().collect(), ..Self::default() };
        let old: HashSet<&[&str]> = faulty.windows(OFFER_TOKENS).collect();
        let changes = capture_diff_slices(Algorithm::Myers, &faulty, &right);
        for new in changes.iter().filter(|it| it.tag() != DiffTag::Equal).map(|it| it.new_range()) {
            let brought = right[new.clone()].iter().filter(|it| !fix.faulty.contains(*it));
            fix.brings.extend(brought.filter(|it| words::is_word(it) || words::is_operator(it)));
            let reach = OFFER_TOKENS - 1;
            let around = &right[new.start.saturating_sub(reach)..right.len().min(new.end + reach)];
            let offers = around.windows(OFFER_TOKENS).filter(|it| {
                !old.contains(it) && !it.contains(&"\n") && it.iter().any(|it| words::is_word(it))
            });
            fix.offers.extend(offers.map(padded));
        }
        fix
    }

    /// The stretches of the right code that these tokens spell out.
    pub fn offered<'t>(&self, tokens: &'t [&'t str]) -> impl Iterator<Item = &'t [&'t str]> {
        tokens.windows(OFFER_TOKENS).filter(|it| self.offers.contains(&padded(it)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fix_that_only_deletes_still_offers_its_code() {
        let fix =
            Fix::new("+++ b/a\n@@ -1 +1 @@\n-if !order.is_empty() {\n+if order.is_empty() {\n");
        assert_eq!(fix.offered(&words::code("write `if order.is_empty()`")).count(), 1);
        assert_eq!(fix.offered(&words::code("`if !order.is_empty() {`")).count(), 0);
        assert!(fix.brings.is_empty());
    }

    #[test]
    fn long_stretches_and_whole_lines_are_quotations() {
        let mut tokens = words::tokens("`break;` after total = size(x) loses total");
        VisibleCode::new(["  total = size(x) + 1", "break;"]).mark_quotes(&mut tokens);
        let own: Vec<_> = tokens.iter().filter(|it| !it.is_quoted).map(|it| it.text).collect();
        assert_eq!(own, ["after", "loses", "total"]);
    }
}
