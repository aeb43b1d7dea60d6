//! What the operators that discard an error have in common.

use crate::inject::operators::prelude::*;

/// The bug of an error from `call` that goes nowhere. `instead` says what the function then does.
pub fn lost_error(splices: Vec<Splice>, call: Node<'_>, instead: &str) -> Bug {
    let title = format!("Error from `{}` is discarded in {}", call.last_name(), owner(call));
    let description = format!(
        "When {} fails, {} {instead}. That error never reaches the caller, so the user is not told of the real cause. Pass the error on.",
        code(call),
        owner(call),
    );
    Bug::new(splices, title, description)
}
