//! Asks a model to break the rules that no template can break.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::quote;
use super::replacement::Replacement;
use crate::analysis::Change;
use crate::analysis::{Tables, Variable};
use crate::dataset::Proposal;
use crate::inject::Refusal;
use crate::rules::RuleSet;
use crate::syntax::{Role, SourceFile};

pub const TASK: &str = "\
You help to build a benchmark for code reviewers, by making a merged pull request break one of its \
repository's rules. The code must keep the rule before your edit and plainly break it after, and \
match the rule's ast-grep pattern if it has one. It must still build and behave exactly as before, \
use no name that the file lacks, and look like an honest slip, with no new or changed comment and \
no telling name. Propose nothing if no rule fits the added code.";

#[derive(Deserialize, JsonSchema)]
pub struct Violation {
    rule_id: String,
    #[serde(flatten)]
    edit: Replacement,
    /// What breaks the rule, with the real identifiers. Do not mention an edit
    title: String,
}

/// The rules that the model could break in this PR, a line each. Empty if there are none.
pub fn open_rules(rule_set: &RuleSet, change: &Change) -> String {
    let rules = change.sources.iter().flat_map(|source| rule_set.left_to_a_model(&source.file));
    let distinct: BTreeMap<_, _> = rules.map(|rule| (&rule.id, rule)).collect();
    distinct.values().map(|rule| format!("{}\n", rule.brief())).collect()
}

impl Violation {
    pub fn proposal(self, change: &Change, rule_set: &RuleSet) -> Result<Proposal, String> {
        let merged = &quote::source_named(change, &self.edit.file_path)?.file;
        let rule = rule_set.left_to_a_model(merged).find(|rule| rule.id == self.rule_id);
        let rule = rule.ok_or("its rule is not one of those given, or does not bind that file")?;
        let edit = self.edit.place(change)?;
        let edited = merged.edited(edit.splices()).ok_or(Refusal::DoesNotFit.to_string())?;
        check_substance(merged, &edited).map_err(|refusal| refusal.to_string())?;
        Ok(Proposal::new(rule.broken_by_model(quote::title(&self.title)?, merged.path()), edit))
    }
}

/// The gate asks these of bugs alone, since a template may change layout or use any builtin.
fn check_substance(merged: &SourceFile, edited: &SourceFile) -> Result<(), Refusal> {
    let ink = |file: &SourceFile| file.source().replace(char::is_whitespace, "");
    if ink(merged) == ink(edited) {
        return Err(Refusal::NoChange);
    }
    let known = unbound_names(merged);
    let builtins = &Tables::of(merged.language()).builtins;
    let mut new = unbound_names(edited).into_iter().filter(|name| !known.contains(name));
    new.find(|name| !builtins.has(name)).map_or(Ok(()), |name| Err(Refusal::Undefined(name.into())))
}

/// The names that neither a function around them nor an import binds.
fn unbound_names(file: &SourceFile) -> BTreeSet<&str> {
    let variables = file.root().find(Role::Name).filter_map(Variable::of);
    let imports: Vec<_> = file.root().find(Role::Import).collect();
    let names = variables.filter(|variable| !variable.is_local()).map(|variable| variable.name);
    let mut names: BTreeSet<&str> = names.collect();
    names.retain(|name| imports.iter().all(|it| it.tokens().all(|token| token.text() != *name)));
    names
}
