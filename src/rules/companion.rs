//! Rules that a PR keeps by changing another file too, such as a changelog. They are measured on history.

use std::collections::BTreeSet;

use anyhow::Result;

use super::checker::Learned;
use super::extract::Extracted;
use super::label;
use super::prose::Sentence;
use super::rule::{Basis, Citation, Evidence, Ignored, Rule, Scope, Tally, any_covers, folder_of};
use super::rule_set::ExistingViolation;
use super::scoping::{CITED, UNCITED};
use super::template::Template;
use super::tree::{Tree, names};
use crate::analysis::Change;
use crate::dataset::Proposal;
use crate::dataset::{Label, Origin};
use crate::edit::Edit;
use crate::git::{ChangedFile, ObjectId, Repo};
use crate::syntax::Language;

/// The learned file, or folder of files.
const COMPANION: &str = "COMPANION";
/// A smaller change needs no companion. The templates' text states this number.
const MIN_SOURCE_LINES: u32 = 20;
const MAX_COMMITS: usize = 300;
const ENOUGH_CHANGES: usize = 40;

pub fn measure(
    template: &Template,
    stated: &[&Sentence],
    tree: &Tree<'_>,
    tip: ObjectId,
    found: &mut Extracted,
) -> Result<()> {
    let globs = names(&template.checker.companion);
    let files =
        tree.files.iter().map(|file| file.path.as_str()).filter(|path| globs.is_match(path));
    let places: BTreeSet<&str> =
        files.map(|path| if path.contains('/') { folder_of(path) } else { path }).collect();
    if places.is_empty() {
        return Ok(());
    }
    let changes = recent_changes(tree, tip);
    let tallies = places.into_iter().map(|place| {
        let complying =
            changes.iter().filter(|files| companions(place, files).next().is_some()).count() as u32;
        (place, Tally { complying, violating: changes.len() as u32 - complying })
    });
    let Some((place, measured)) = tallies.max_by_key(|(_, tally)| tally.complying) else {
        return Ok(());
    };
    let written = stated.first().map(|sentence| sentence.citation.clone());
    let example = tree.files.iter().find(|file| file.path.starts_with(place));
    let habit = example.map(|file| Citation {
        basis: Basis::History,
        file_path: file.path.clone(),
        line: 1,
        quote: format!("the last {} commits that add source", measured.sites()),
    });
    let sources = written.iter().cloned().chain(habit).collect();
    let evidence = Evidence { measured: Some(measured), enforced_by: None, sources };
    let learned = Learned::from([(COMPANION.to_owned(), place.to_owned())]);
    let rule = template.rule(&learned, Scope::default(), evidence);
    if (if written.is_some() { CITED } else { UNCITED }).is_met(measured) {
        found.rules.push(rule);
    } else if !measured.reaches(CITED.percent) {
        found.ignored.extend(written.map(|source| Ignored { title: rule.title, source, measured }));
    }
    Ok(())
}

/// A commit that a shallow or partial clone cannot show is no evidence either way.
fn recent_changes(tree: &Tree<'_>, tip: ObjectId) -> Vec<Vec<ChangedFile>> {
    let commits = tree.repo.first_parents(tip).map_while(Result::ok).take(MAX_COMMITS);
    let changes = commits.filter_map(|it| changed_files(tree.repo, *it.parents.first()?, it.id));
    changes.filter(|files| adds_source(&Scope::default(), files)).take(ENOUGH_CHANGES).collect()
}

fn changed_files(repo: &Repo, base: ObjectId, merged: ObjectId) -> Option<Vec<ChangedFile>> {
    let deltas = repo.deltas(base, merged).ok()??;
    let files = deltas.iter().map(|delta| {
        let lines = repo.line_diff(delta.old_content(), delta.new_content()).ok()??;
        Some(ChangedFile::new(delta, &lines))
    });
    files.collect()
}

fn adds_source(scope: &Scope, files: &[ChangedFile]) -> bool {
    let sources = files
        .iter()
        .filter(|it| Language::of_runtime_path(&it.path).is_some() && scope.contains(&it.path));
    sources.map(|file| file.added.count()).sum::<u32>() >= MIN_SOURCE_LINES
}

fn companions<'a>(place: &str, files: &'a [ChangedFile]) -> impl Iterator<Item = &'a ChangedFile> {
    let folder = [place.to_owned()];
    files.iter().filter(move |file| {
        let is_there =
            file.path == folder[0] || folder[0].ends_with('/') && any_covers(&folder, &file.path);
        is_there && file.added.count() > 0
    })
}

/// The file or folder that the rule asks this PR to add to.
fn required<'a>(rule: &'a Rule, change: &Change) -> Option<&'a str> {
    let place = rule.checker.as_ref()?.learned.get(COMPANION)?;
    adds_source(&rule.scope, &change.files).then_some(place)
}

fn absence(rule: &Rule, origin: Origin, place: &str) -> Label {
    label::label(
        rule,
        origin,
        format!("Nothing is added to `{place}`"),
        "In the pull request as a whole",
    )
}

pub fn missing(rule: &Rule, change: &Change) -> Option<ExistingViolation> {
    let place =
        required(rule, change).filter(|it| companions(it, &change.files).next().is_none())?;
    Some(ExistingViolation {
        label: absence(rule, Origin::Natural, place),
        path: place.to_owned(),
        lines: None,
    })
}

pub fn withhold(rule: &Rule, change: &Change) -> Option<Proposal> {
    let place = required(rule, change)?;
    let [only] = companions(place, &change.files).collect::<Vec<_>>()[..] else { return None };
    let edit = Edit::Withhold { path: only.path.clone() };
    Some(label::proposal(rule, absence(rule, Origin::Operator, place), edit))
}
