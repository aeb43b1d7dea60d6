//! Files that a rule does not bind yet.
//!
//! Rules are measured at the tip, but most were adopted at some point in the history. A file that
//! ignored a rule before a PR shows that the rule was not in force there, so the PR is neither
//! turned away for breaking it nor given a violation of it. AGENTS.md tells reviewers the same.

use std::cell::OnceCell;

use crate::analysis::{Change, ChangedSource};
use crate::dataset::Label;
use crate::rules::RuleSet;
use crate::syntax::SourceFile;

pub struct Exemptions<'a> {
    rules: &'a RuleSet,
    /// Each file as it stood before the PR, parsed once it is asked about.
    files: Vec<(&'a ChangedSource, OnceCell<Option<SourceFile>>)>,
}

impl<'a> Exemptions<'a> {
    pub fn of(change: &'a Change, rules: &'a RuleSet) -> Self {
        Self {
            rules,
            files: change.sources.iter().map(|source| (source, OnceCell::new())).collect(),
        }
    }

    pub fn exempts(&self, path: &str, label: &Label) -> bool {
        let file = self.files.iter().find(|(source, _)| source.file.path() == path);
        let Some(((source, before), rule)) = file.zip(label.rule_id.as_ref()) else { return false };
        let before = before.get_or_init(|| {
            let text = String::from_utf8(source.before.clone()?).ok()?;
            SourceFile::parse(source.file.language(), path, text)
        });
        before.as_ref().is_some_and(|file| self.rules.is_ignored_in(rule, file))
    }
}
