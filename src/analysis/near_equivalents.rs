//! A language's `near_equivalents.toml`: library calls that agree on common input and on no other.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::tables::Pattern;
use crate::syntax::Language;

/// In the texts, `{subject}` is the value, `{base}` its receiver, `{0}` an argument and `{q}` the file's quotation mark.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NearEquivalent {
    /// The right call's callee.
    pub call: Pattern,
    /// Its arguments, with their parentheses.
    pub arguments: Option<Pattern>,
    /// Its statement.
    pub cue: Option<Pattern>,
    /// The position of the argument that holds the value. Where absent, the receiver does.
    pub subject: Option<usize>,
    /// A value that is named like a constant may differ all the same, as a file's content does.
    #[serde(default)]
    pub takes_constants: bool,
    /// Other types have a method of this name too.
    #[serde(default)]
    pub needs_text: bool,
    /// The wrong call reads its last argument as a set of characters.
    #[serde(default)]
    pub takes_a_set: bool,
    pub edit: Substitute,
    /// Follows the function's name.
    pub title: String,
    pub when: String,
    /// Follows the wrong call.
    pub effect: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Substitute {
    /// Another name for the callee.
    Rename(String),
    /// Another expression for the whole call.
    Write(String),
    /// Deletes the first group of this pattern from the call.
    Erase(Pattern),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    calls: Vec<NearEquivalent>,
}

impl NearEquivalent {
    pub fn all(language: &Language) -> &'static [Self] {
        type Tables = HashMap<&'static str, std::sync::OnceLock<File>>;
        static ALL: LazyLock<Tables> = LazyLock::new(|| {
            Language::all().iter().map(|it| (it.name(), Default::default())).collect()
        });
        &ALL[language.name()].get_or_init(|| language.table("near_equivalents.toml")).calls
    }
}
