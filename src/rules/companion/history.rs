//! Learns from recent commits which files change together with the source.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{COMPANION, Duty, FileRole, GROWTH, TESTS, TESTS_TEMPLATE, Touch};
use crate::analysis::Declared;
use crate::git::{ChangedFile, FileDelta, ObjectId, Repo};
use crate::rules::checker::{Learned, Side};
use crate::rules::extract::Extracted;
use crate::rules::prose::Sentence;
use crate::rules::rule::{
    Basis, Citation, Evidence, Ignored, Rule, Scope, Tally, file_name, folder_of,
};
use crate::rules::rule_set::Read;
use crate::rules::scoping::{Bar, CITED};
use crate::rules::template::{Template, fill};
use crate::rules::tree::{Tree, names};
use crate::syntax::Language;

const MAX_COMMITS: usize = 300;
const ENOUGH_CHANGES: usize = 60;
/// A larger commit is a release, a move or a reformatting.
const MAX_FILES: usize = 60;
/// A smaller change may need no companion. The least that the history bears out is taken.
const GROWTHS: [i64; 3] = [10, 20, 50];

/// A refactoring needs no test or note whatever its size, so a written rule may have more
/// exceptions than one about code.
const WRITTEN: Bar = Bar { complying: CITED.complying, percent: 80 };
/// For faulting an old PR, which may be one of those exceptions.
const IN_FORCE: Bar = Bar { percent: 90, ..WRITTEN };
const UNWRITTEN: Bar = Bar { complying: 20, percent: 95 };
/// For a part of the source. With so many parts to choose from, a lower bar would be met by chance.
const PARTIAL: Bar = Bar { complying: 10, percent: 95 };

/// The latest commits that make the source grow.
pub struct History(Vec<Vec<Touch>>);

impl History {
    /// A commit that a shallow or partial clone cannot show is no evidence either way.
    pub fn before(repo: &Repo, tip: ObjectId) -> Self {
        let least = Duty { place: None, scope: Scope::default(), growth: Some(GROWTHS[0]) };
        let commits = repo.first_parents(tip).map_while(Result::ok).take(MAX_COMMITS);
        let mut declared = Declared::at(repo, tip);
        let changes =
            commits.filter_map(|it| touches(repo, *it.parents.first()?, it.id, &mut declared));
        Self(changes.filter(|touches| least.binds(touches)).take(ENOUGH_CHANGES).collect())
    }

    pub fn keeps(&self, rule: &Rule) -> bool {
        Duty::of(rule).is_some_and(|duty| IN_FORCE.is_met(self.tally(&duty)))
    }

    fn tally(&self, duty: &Duty) -> Tally {
        let side = |touches: &Vec<Touch>| {
            if duty.is_met(touches) { Side::Complies } else { Side::Violates }
        };
        self.0.iter().filter(|it| duty.binds(it)).map(|it| Tally::of(side(it), 1)).sum()
    }

    /// The folders and files, of those that `is_wanted`, that enough commits add to.
    fn busy(&self, least: u32, is_wanted: impl Fn(&Touch) -> bool) -> Vec<(&str, u32)> {
        let mut counts: BTreeMap<&str, u32> = BTreeMap::new();
        for touches in &self.0 {
            let paths = touches
                .iter()
                .filter(|it| it.added > 0 && is_wanted(it))
                .map(|it| it.path.as_str());
            let places = paths
                .flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..=at]).chain([path]));
            places
                .collect::<BTreeSet<_>>()
                .into_iter()
                .for_each(|it| *counts.entry(it).or_default() += 1);
        }
        counts.into_iter().filter(|(_, count)| *count >= least).collect()
    }

    /// Where a template's companions may be; `None` stands for the tests.
    fn places(&self, template: &Template, tree: &Tree<'_>) -> Vec<Option<String>> {
        if template.id == TESTS_TEMPLATE {
            return vec![None];
        }
        let globs = names(&template.checker.companion);
        let is_log =
            |path: &str| template.learn.is_some() && path.to_lowercase().contains("change");
        let busy = self.busy(1, |it| {
            it.role == FileRole::Other && globs.is_match(&it.path) && !is_log(&it.path)
        });
        let mut places = BTreeSet::new();
        for (place, _) in busy
            .into_iter()
            .filter(|(it, _)| tree.files.iter().any(|file| file.path.starts_with(it)))
        {
            if !place.ends_with('/') && !folder_of(place).is_empty() && template.learn.is_none() {
                places.insert(format!("**/{}", file_name(place)));
            }
            if !place.ends_with('/') || !tree.has_source_in(place) {
                places.insert(place.to_owned());
            }
        }
        // Of equals the last is taken, so the narrowest come last.
        places.into_iter().map(Some).collect()
    }
}

fn touches(
    repo: &Repo,
    base: ObjectId,
    merged: ObjectId,
    declared: &mut Declared<'_>,
) -> Option<Vec<Touch>> {
    let deltas = repo.deltas(base, merged).ok()??;
    let is_source = |delta: &FileDelta| Language::of_runtime_path(&delta.path).is_some();
    (deltas.len() <= MAX_FILES && deltas.iter().any(is_source)).then_some(())?;
    let mut touches = Vec::new();
    for delta in &deltas {
        // Of any other file it is enough that it changed, which spares its diff.
        let mut file = ChangedFile::new(delta, &Default::default());
        let read = |blob| repo.text(blob).ok().flatten();
        let is_runtime = declared.is_runtime(&delta.path).ok()? && !is_generated(&file, &read);
        if is_runtime {
            file = ChangedFile::new(
                delta,
                &repo.line_diff(delta.old_content(), delta.new_content()).ok()??,
            );
        } else if file.new_blob.is_some() {
            file.added.push(crate::edit::LineSpan::line(1));
        }
        touches.extend(Touch::of(&file, is_runtime, &read));
    }
    Some(touches)
}

fn is_generated(file: &ChangedFile, read: Read<'_>) -> bool {
    let source = Language::of_path(&file.path).zip(file.new_blob.and_then(read));
    source.is_some_and(|(language, text)| language.is_generated(&text))
}

pub fn learn(
    template: &Template,
    stated: &[&Sentence],
    tree: &Tree<'_>,
    history: &History,
    found: &mut Extracted,
) {
    let written = stated.iter().find(|sentence| sentence.folder.is_empty()).map(|it| &it.citation);
    let parts = history.busy(PARTIAL.complying, |it| it.role == FileRole::Source);
    let parts = parts.into_iter().map(|(part, _)| (vec![part.to_owned()], PARTIAL));
    let scopes: Vec<_> =
        parts.chain([(Vec::new(), if written.is_some() { WRITTEN } else { UNWRITTEN })]).collect();
    let mut duties = Vec::new();
    for place in history.places(template, tree) {
        for (paths, bar) in &scopes {
            for growth in GROWTHS {
                let scope = Scope { paths: paths.clone(), except: Vec::new() };
                let duty = Duty { place: place.clone(), scope, growth: Some(growth) };
                let tally = history.tally(&duty);
                // Tests and release notes are a matter of policy, which no small part has alone.
                let is_policy = paths.is_empty() || tally.complying >= UNWRITTEN.complying;
                duties.push((
                    bar.is_met(tally) && (is_policy || template.learn.is_some()),
                    tally,
                    duty,
                ));
            }
        }
    }
    duties.reverse();
    duties.sort_by_key(|(is_kept, tally, duty)| {
        Reverse((*is_kept, tally.complying, duty.scope.paths.is_empty()))
    });
    let mut chosen: Vec<&Duty> = Vec::new();
    for (_, tally, duty) in duties.iter().filter(|(is_kept, ..)| *is_kept) {
        let overlaps = |other: &&Duty| {
            let (own, other) = (
                duty.place.as_deref().unwrap_or_default(),
                other.place.as_deref().unwrap_or_default(),
            );
            own.starts_with(other) || other.starts_with(own)
        };
        if chosen.len() < template.learn.as_ref().map_or(1, |it| it.at_most)
            && !chosen.iter().any(overlaps)
        {
            chosen.push(duty);
            found.rules.push(rule(template, duty, *tally, written, history, tree));
        }
    }
    if let (Some(source), Some((false, measured, duty))) = (written, duties.first())
        && !measured.reaches(WRITTEN.percent)
    {
        let title = fill(&template.title, &learned(duty, history));
        found.ignored.push(Ignored { title, source: source.clone(), measured: *measured });
    }
}

fn learned(duty: &Duty, history: &History) -> Learned {
    let place = duty.place.clone().map(|place| (COMPANION, place)).unwrap_or_else(|| {
        let busy = history.busy(1, |it| it.role == FileRole::Test);
        let busiest = busy.into_iter().max_by_key(|(place, count)| (*count, place.len()));
        (TESTS, busiest.map_or("tests/", |(place, _)| place).to_owned())
    });
    let growth = duty.growth.map(|lines| (GROWTH, lines.to_string()));
    [place].into_iter().chain(growth).map(|(name, value)| (name.to_owned(), value)).collect()
}

fn rule(
    template: &Template,
    duty: &Duty,
    measured: Tally,
    written: Option<&Citation>,
    history: &History,
    tree: &Tree<'_>,
) -> Rule {
    let mut touched = history.0.iter().flatten().filter(|it| duty.is_place(it));
    let example = touched.find(|it| tree.files.iter().any(|file| file.path == it.path));
    let habit = example.map(|touch| Citation {
        basis: Basis::History,
        file_path: touch.path.clone(),
        line: 1,
        quote: format!("the last {} such commits", measured.sites()),
    });
    let sources = written.cloned().into_iter().chain(habit).collect();
    let evidence = Evidence { measured: Some(measured), sources, ..Evidence::default() };
    template.rule(&learned(duty, history), duty.scope.clone(), evidence)
}
