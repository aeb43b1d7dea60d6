//! Randomness by hashing.
//!
//! A choice depends only on the seed and on the name of what is chosen, never on the order of
//! earlier choices. That keeps a case the same at any thread count and among any other PRs.

use sha2::{Digest, Sha256};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed([u8; 32]);

impl Seed {
    pub fn new(seed: u64) -> Self {
        Self(Sha256::digest(seed.to_le_bytes()).into())
    }

    /// An independent seed for the thing called `name`.
    pub fn with(self, name: impl AsRef<[u8]>) -> Self {
        Self(Sha256::new().chain_update(self.0).chain_update(name).finalize().into())
    }

    /// Uniform in the open interval from 0 to 1.
    pub fn fraction(self) -> f64 {
        ((self.bits() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    /// Uniform in `low..=high`.
    pub fn between(self, low: usize, high: usize) -> usize {
        low + (self.bits() % ((high - low) as u64).saturating_add(1)) as usize
    }

    /// Twelve hexadecimal digits, for opaque ids.
    pub fn hex(self) -> String {
        format!("{:012x}", self.bits() >> 16)
    }

    fn bits(self) -> u64 {
        self.0[..8].iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }
}
