//! Finds the places of one word or name without reading the whole file again.

use std::ops::Range;

/// Each place under the hash of its text, sorted.
pub(super) struct Lookup(Vec<u64>);

impl Lookup {
    pub fn new<'a>(places: impl Iterator<Item = (&'a str, u32)>) -> Self {
        let mut keys: Vec<u64> = places.map(|(text, place)| key(text, place)).collect();
        keys.sort_unstable();
        Self(keys)
    }

    /// The places of `text` in order, and those of any other text with the same hash.
    pub fn places(&self, text: &str, within: Range<u32>) -> impl Iterator<Item = u32> + use<'_> {
        let position = |place| {
            let bound = key(text, place);
            self.0.partition_point(|&other| other < bound)
        };
        self.0[position(within.start)..position(within.end)].iter().map(|&key| key as u32)
    }
}

fn key(text: &str, place: u32) -> u64 {
    u64::from(word_hash(text.as_bytes())) << 32 | u64::from(place)
}

pub fn word_hash(word: &[u8]) -> u32 {
    word.iter().fold(0, |hash: u32, &byte| hash.wrapping_mul(131).wrapping_add(byte.into()))
}
