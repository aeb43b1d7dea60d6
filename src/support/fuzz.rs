//! What the parsers' `fuzz` tests share. CONTRIBUTING.md says how to make a longer search.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// What trips any parser: ends of lines, wide characters, and numbers at their bounds.
const COMMON_PIECES: &[&str] = &[
    "",
    " ",
    "\n",
    "\r",
    "\t",
    "\0",
    "\"",
    "\\",
    "é",
    "İ",
    "٣",
    "\u{a0}",
    "\u{2028}",
    "\u{feff}",
    "0",
    "-1",
    "4294967295",
    "18446744073709551616",
];

/// Seeded, so that `cargo test` gives the same result every time.
pub fn config() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

/// One or two valid samples, with a few stretches replaced by pieces of their syntax.
pub fn damaged(
    samples: &'static [&'static str],
    pieces: &'static [&'static str],
) -> impl Strategy<Value = String> {
    let change = (any::<Index>(), 0..6usize, select([pieces, COMMON_PIECES].concat()));
    let samples = prop::collection::vec(select(samples), 1..3);
    (samples, prop::collection::vec(change, 0..5)).prop_map(|(samples, changes)| {
        let mut text: Vec<char> = samples.join("\n").chars().collect();
        for (at, removed, piece) in changes {
            let at = at.index(text.len() + 1);
            text.splice(at..text.len().min(at + removed), piece.chars());
        }
        text.into_iter().collect()
    })
}
