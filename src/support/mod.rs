//! What any program needs. Nothing here knows of PRs, issues or reviewers.

pub mod address;
pub mod cache;
pub mod error;
#[cfg(test)]
pub mod fuzz;
pub mod process;
pub mod seed;
pub mod skipped;
pub mod terminal;
pub mod text_file;
pub mod wording;

use regex::Regex;

/// Compiles a pattern that is part of the program.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}
