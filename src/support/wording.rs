//! Small pieces of messages.

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Quotes text for a command that the user may paste into a shell.
pub fn shell_word(text: &str) -> String {
    if text.chars().all(|letter| letter.is_alphanumeric() || "/._-+".contains(letter)) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// A server's or a model's words as one short line.
pub fn excerpt(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(400).collect()
}
