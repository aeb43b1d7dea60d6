//! Errors that tell the user what to do next.

use std::fmt;

/// The next step on a full disk.
pub const MAKE_ROOM: &str = "make room and repeat the command; what was finished before is whole";

/// A problem and its next step. `cli` prints the hint on a line of its own.
#[derive(Debug)]
pub struct Problem {
    pub message: String,
    pub hint: String,
    /// The command was called wrongly, so the process exits with 2 rather than 1.
    pub is_usage: bool,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}

/// A failure that the user can mend.
pub fn problem(message: impl Into<String>, hint: impl Into<String>) -> anyhow::Error {
    Problem { message: message.into(), hint: hint.into(), is_usage: false }.into()
}

/// A wrong call: a bad flag, value or setting.
pub fn usage(message: impl Into<String>, hint: impl Into<String>) -> anyhow::Error {
    Problem { message: message.into(), hint: hint.into(), is_usage: true }.into()
}
