//! The edit of the operators that misspell a string.

use crate::inject::operators::prelude::*;

/// `wrong` in place of the first `right` in a string. `consequence` follows the function's name.
pub fn misspelt(string: Node<'_>, right: &str, wrong: &str, consequence: &str) -> Bug {
    Bug::new(
        rewrite::replace(string, string.text().replacen(right, wrong, 1)),
        format!("`{wrong}` instead of `{right}` in {}", owner(string)),
        format!(
            "{} {consequence}. It has `{wrong}` where the spelling is `{right}`.",
            owner(string)
        ),
    )
}
