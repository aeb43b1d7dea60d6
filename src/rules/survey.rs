//! Counts every template's sites in every source file, with one parse a file.
//!
//! Sites are counted by the values of the captures to be learned, so that any guess at those values
//! can be measured afterwards without reading the code again.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::checker::{Checked, Compiled, Learned, Side};
use super::rule::{Basis, Citation};
use super::template::Template;
use super::tree::Tree;
use crate::analysis::load_source;
use crate::git::{ObjectId, TreeFile};
use crate::support::seed::Seed;
use crate::syntax::{Language, SourceFile};

/// Is shown each file that is parsed, as parsing is most of a run's cost.
pub type OnParse<'a> = &'a (dyn Fn(ObjectId, &SourceFile) + Sync);

/// How many guesses at a template's values are measured.
const MAX_GUESSES: usize = 12;
/// About how many of a language's files stay parsed for the learners of the project's own rules.
const MAX_KEPT_FILES: usize = 2_000;

/// Like sites of one template in one file.
pub struct Sighting<'a> {
    pub path: &'a str,
    pub side: Side,
    pub values: Learned,
    pub count: u32,
    first_line: u32,
    first_text: String,
}

impl Sighting<'_> {
    pub fn citation(&self) -> Citation {
        let (file_path, quote) = (self.path.to_owned(), self.first_text.clone());
        Citation { basis: Basis::Code, file_path, line: self.first_line, quote }
    }

    pub fn verdict(&self, template: &Template, learned: &Learned) -> Option<Side> {
        template.checker.verdict(learned, self.side, |name| self.values.get(name).map(|v| &**v))
    }
}

pub struct Survey<'a> {
    /// By template id, in the order of their paths.
    pub sightings: BTreeMap<&'static str, Vec<Sighting<'a>>>,
    /// The parsed files, or a sample of them in a very large repository.
    pub files: Vec<SourceFile>,
}

pub fn survey<'a>(tree: &'a Tree<'_>, on_parse: OnParse<'_>) -> Result<Survey<'a>> {
    let mut sightings: BTreeMap<_, Vec<Sighting<'a>>> = BTreeMap::new();
    let mut kept = Vec::new();
    for language in Language::all() {
        let files = tree.sources.iter().filter(|(_, other)| other.name() == language.name());
        let files: Vec<&TreeFile> = files.map(|(file, _)| file).collect();
        if files.is_empty() {
            continue;
        }
        let templates = Template::all().par_iter().filter(|it| it.applies_to(language));
        let checkers: Vec<(&'static Template, Compiled)> = templates
            .map(|it| Ok((it, it.checker.compile(language).with_context(|| it.id.clone())?)))
            .collect::<Result<_>>()?;
        let share = MAX_KEPT_FILES as f64 / files.len() as f64;
        let by_file = files.par_iter().map(|&entry| {
            let Some(file) = load_source(tree.repo, &entry.path, entry.blob)? else {
                return Ok((Vec::new(), None));
            };
            on_parse(entry.blob, &file);
            let checked = Checked::new(&file);
            let found =
                checkers.iter().map(|(it, compiled)| sight(it, compiled, &checked, &entry.path));
            let found: Vec<_> = found.collect();
            drop(checked);
            Ok((found, (Seed::new(0).with(&entry.path).fraction() < share).then_some(file)))
        });
        for (by_template, file) in by_file.collect::<Result<Vec<_>>>()? {
            kept.extend(file);
            for ((template, _), found) in checkers.iter().zip(by_template) {
                sightings.entry(template.id.as_str()).or_default().extend(found);
            }
        }
    }
    sightings.values_mut().for_each(|list| list.sort_by_key(|sighting| sighting.path));
    Ok(Survey { sightings, files: kept })
}

fn sight<'a>(
    template: &Template,
    compiled: &Compiled,
    file: &Checked<'_>,
    path: &'a str,
) -> Vec<Sighting<'a>> {
    let mut alike: BTreeMap<(Side, Learned), Sighting<'a>> = BTreeMap::new();
    for side in [Side::Complies, Side::Violates] {
        for found in compiled.find(side, file) {
            let names = template.learn.iter().flat_map(|learn| &learn.captures);
            let values =
                names.filter_map(|name| Some((name.clone(), found.text(name)?.to_owned())));
            let sighting =
                alike.entry((side, values.collect())).or_insert_with_key(|(_, values)| {
                    let first_line = file.lines(&found).start;
                    let first_text = file.file.text().line(first_line).trim().to_owned();
                    Sighting {
                        path,
                        side,
                        values: values.clone(),
                        count: 0,
                        first_line,
                        first_text,
                    }
                });
            sighting.count += 1;
        }
    }
    alike.into_values().collect()
}

/// The values that complying code uses most. A template that learns nothing has one, empty, guess.
pub fn guesses(template: &Template, sightings: &[Sighting<'_>]) -> Vec<Learned> {
    let Some(learn) = &template.learn else { return vec![Learned::new()] };
    let mut counts: BTreeMap<&Learned, u32> = BTreeMap::new();
    for sighting in sightings {
        if sighting.side == Side::Complies && sighting.values.len() == learn.captures.len() {
            *counts.entry(&sighting.values).or_default() += sighting.count;
        }
    }
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    ranked.into_iter().take(MAX_GUESSES).map(|(values, _)| values.clone()).collect()
}
