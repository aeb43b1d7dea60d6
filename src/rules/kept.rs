//! Whether the project already kept a rule at some commit. Rules are measured at the tip, and one
//! binds an older PR only if so.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::RuleSet;
use super::checker::Checked;
use super::companion::History;
use super::rule::{Rule, Tally};
use super::scoping::CITED;
use super::template::includes;
use crate::analysis::{Declared, load_source};
use crate::git::{ObjectId, Repo, TreeFile};
use crate::support::seed::Seed;
use crate::syntax::Language;

/// Files are read in a fixed, random order until both of the first two are reached, or the third.
const ENOUGH_SITES: u32 = 100;
const ENOUGH_FILES: usize = 20;
const MAX_FILES: usize = 120;

/// Each rule's tally, by a file's path and version.
pub type TallyCache = Mutex<HashMap<(String, ObjectId), Arc<HashMap<usize, Tally>>>>;

impl RuleSet {
    /// Whether the code of a commit, or for a companion file the history before it, keeps a rule as
    /// well as a written one must be kept. A rule that nothing checks was not.
    pub fn kept_at(&self, repo: &Repo, commit: ObjectId, rule_id: &str) -> Result<bool> {
        let Some((index, rule)) = self.rules().iter().enumerate().find(|(_, it)| it.id == rule_id)
        else {
            return Ok(false);
        };
        if rule.is_companion() {
            return Ok(History::before(repo, commit).keeps(rule));
        }
        let mut files = repo.files(commit)?;
        files.retain(|file| binds(rule, &file.path));
        files.sort_by_cached_key(|file| Seed::new(0).with(&file.path).hex());
        let (mut tally, mut read) = (Tally::default(), 0);
        let mut declared = Declared::at(repo, commit);
        for file in files.iter().take(MAX_FILES) {
            if !declared.is_runtime(&file.path)? {
                continue;
            }
            tally = self.tallies(repo, file)?.get(&index).copied().into_iter().chain([tally]).sum();
            read += 1;
            if tally.sites() >= ENOUGH_SITES && read >= ENOUGH_FILES {
                break;
            }
        }
        // A bare ban has no complying form to count.
        let is_ban =
            rule.checkers().all(|(_, it)| it.complies.is_none() && it.convention.is_none());
        Ok(CITED.is_met(tally) || is_ban && read > 0 && tally.violating == 0)
    }

    fn tallies(&self, repo: &Repo, file: &TreeFile) -> Result<Arc<HashMap<usize, Tally>>> {
        let cache = || self.past_tallies.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (file.path.clone(), file.blob);
        if let Some(known) = cache().get(&key) {
            return Ok(known.clone());
        }
        let mut tallies = HashMap::new();
        if let Some(source) = load_source(repo, &file.path, file.blob)? {
            let checked = Checked::new(&source);
            let checks = self.checks_for(&source);
            tallies.extend(
                checks.map(|(it, _, checker)| (it.rule, it.compiled.tally(checker, &checked))),
            );
        }
        Ok(cache().entry(key).or_insert(Arc::new(tallies)).clone())
    }
}

fn binds(rule: &Rule, path: &str) -> bool {
    let is_checked = |language| rule.checkers().any(|(name, _)| includes(name, language));
    Language::of_runtime_path(path).is_some_and(is_checked) && rule.scope.contains(path)
}
