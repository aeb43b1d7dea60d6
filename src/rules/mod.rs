//! Finds the rules that a repository really keeps, checks code against them, and breaks them.
//!
//! `extract` measures each [`template`] on the code and weighs it against configuration (`linter`)
//! and `prose`. It learns the project's `own` conventions from the code, `companion` files from
//! history, and the settings of `packages` from their manifests.
//! The result is plain data (`rule`), which a user's `file` may change, which is cut to a
//! `shortlist`, and which the [`RuleSet`] compiles. Its `offers` are a PR's possible violations.

mod breaking;
mod checker;
mod ci;
mod companion;
mod extract;
mod facts;
mod file;
mod kept;
mod label;
mod layers;
mod linter;
mod offers;
mod own;
mod packages;
mod profile;
mod prose;
mod render;
mod rule;
mod rule_set;
mod scoping;
mod shortlist;
mod site;
mod suggested;
mod survey;
mod template;
#[cfg(test)]
mod template_tests;
mod tree;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use file::RuleFile;
pub use rule::Rule;
pub use rule_set::{ExistingViolation, RuleSet};
pub use suggested::{Guidance, Suggestion};
pub use survey::OnParse;
pub use template::Template;

/// A file that broke a rule in this many places before a PR is exempt from it.
const EXEMPTING_BREACHES: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// The content of the user's rule file, if there is one.
    #[serde(default)]
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub file: Option<RuleFile>,
}
