//! Puts configuration, prose and measurement together into a repository's rules.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::checker::{Learned, Side};
use super::ci::Ci;
use super::linter::{Configuration, Level, Setting};
use super::own::Corpus;
use super::profile::Profile;
use super::prose::{self, Sentence};
use super::rule::{Evidence, Ignored, Kind, Rule, Scope, Tally, any_covers};
use super::scoping::{CITED, LEARNED, Measure, UNCITED, is_tolerated};
use super::survey::{OnParse, Sighting, Survey, guesses, survey};
use super::template::Template;
use super::tree::Tree;
use super::{companion, layers, packages};
use crate::git::{ObjectId, Repo};

/// Enough to show where a rule comes from, in a monorepo that repeats its configuration.
const MAX_CITATIONS: usize = 3;

#[derive(Default)]
pub struct Extracted {
    pub rules: Vec<Rule>,
    pub ignored: Vec<Ignored>,
    pub warnings: Vec<String>,
}

/// What is known of the repository for one language.
struct Context {
    configuration: Configuration,
    parts: BTreeSet<String>,
}

impl Context {
    /// Notes where the compiler would refuse code that breaks one of the project's own rules.
    fn completed(&self, mut rule: Rule) -> Rule {
        if let (Kind::DocComment, Some(checker)) = (rule.kind, &mut rule.checker) {
            let lints = [("rustc".to_owned(), vec!["missing_docs".to_owned()])].into();
            let settings = self.configuration.deciding(&lints, &Learned::new());
            let fatal = settings.iter().filter(|setting| setting.level == Level::Fatal);
            checker.fatal_in = fatal.map(|setting| setting.folder.clone()).collect();
        }
        rule
    }
}

pub fn extract(repo: &Repo, tip: ObjectId, on_parse: OnParse<'_>) -> Result<Extracted> {
    let tree = Tree::read(repo, tip)?;
    let sentences = prose::read(&tree)?;
    let Survey { sightings, files } = survey(&tree, on_parse)?;
    let history = companion::History::before(repo, tip);
    let mut found = Extracted::default();
    let mut contexts: BTreeMap<&str, Context> = BTreeMap::new();
    for family in tree.sources.iter().map(|(_, it)| it.family()).collect::<BTreeSet<_>>() {
        let Some(profile) = Profile::of(family) else { continue };
        let configuration = Configuration::read(&profile.linters, &tree, &mut found.warnings)?;
        contexts.insert(family, Context { configuration, parts: tree.parts(profile) });
    }
    let mut measured_quotes = BTreeSet::new();
    for template in Template::all() {
        let sightings = sightings.get(template.id.as_str()).map_or(&[][..], Vec::as_slice);
        if sightings.is_empty() && template.language().is_some() {
            continue;
        }
        let stated = stating(template, &sentences);
        measured_quotes.extend(stated.iter().map(|sentence| &sentence.citation.quote));
        match contexts.get(template.family()) {
            None => companion::learn(template, &stated, &tree, &history, &mut found),
            Some(_) if template.kind == Kind::ImportBoundary => {
                found.rules.extend(layers::rules(template, sightings, &tree));
            }
            Some(context) => instantiate(template, sightings, &stated, context, &mut found),
        }
    }
    for (&language, context) in &contexts {
        let files = files.iter().filter(|file| file.language().family() == language).collect();
        let unmeasured = |it: &&Sentence| !measured_quotes.contains(&it.citation.quote);
        let sentences = sentences.iter().filter(unmeasured).collect();
        let own = Corpus { language, files, sentences, tree: &tree }.learn(&mut found.ignored);
        found.rules.extend(own.into_iter().map(|rule| context.completed(rule)));
    }
    found.rules.extend(packages::learn(&tree)?);
    let ci = Ci::read(&tree)?;
    for Rule { evidence, .. } in &mut found.rules {
        evidence.enforced_in_ci = evidence.enforced_by.as_ref().is_some_and(|tool| ci.runs(tool));
    }
    let is_used = |it: &Sentence| {
        measured_quotes.contains(&it.citation.quote)
            || found.ignored.iter().any(|ignored| ignored.source == it.citation)
            || found.rules.iter().any(|rule| rule.evidence.sources.contains(&it.citation))
    };
    let rest: Vec<&Sentence> = sentences.iter().filter(|it| !is_used(it)).collect();
    found.rules.extend(prose::unchecked(rest.into_iter()));
    found.warnings.sort();
    found.warnings.dedup();
    Ok(found)
}

fn stating<'a>(template: &Template, sentences: &'a [Sentence]) -> Vec<&'a Sentence> {
    let Some(pattern) = template.prose.as_ref().filter(|_| !sentences.is_empty()) else {
        return Vec::new();
    };
    let pattern = crate::support::pattern(&format!("(?i){pattern}"));
    sentences.iter().filter(|sentence| pattern.is_match(&sentence.citation.quote)).collect()
}

/// Keeps the template's rule for each guess at its values that the code bears out.
fn instantiate(
    template: &Template,
    sightings: &[Sighting<'_>],
    stated: &[&Sentence],
    context: &Context,
    found: &mut Extracted,
) {
    let mut room = template.learn.as_ref().map_or(1, |learn| learn.at_most);
    for (rank, learned) in guesses(template, sightings).iter().enumerate() {
        let settings = context.configuration.deciding(&template.lints, learned);
        let compiler = context.configuration.deciding(&template.compile_errors, learned);
        let fatal = settings.iter().chain(&compiler).filter(|it| it.level == Level::Fatal);
        let fatal_in = fatal.map(|it| it.folder.clone()).collect();
        let candidate = Candidate { template, learned, sightings, stated, settings, fatal_in };
        let measure = candidate.measure();
        let is_kept = |scope: &Scope| !template.lintable || !is_tolerated(measure.within(scope));
        match measure.scope(&context.parts).filter(is_kept) {
            Some(scope) => {
                let rule = candidate.rule(&measure, scope);
                if room > 0 && found.rules.iter().all(|other| other.id != rule.id) {
                    found.rules.push(rule);
                    room -= 1;
                }
            }
            None if rank == 0 => found.ignored.extend(candidate.ignored(&measure)),
            None => {}
        }
    }
}

/// A template with one guess at its values.
struct Candidate<'a> {
    template: &'a Template,
    learned: &'a Learned,
    sightings: &'a [Sighting<'a>],
    stated: &'a [&'a Sentence],
    settings: Vec<&'a Setting>,
    fatal_in: Vec<String>,
}

impl Candidate<'_> {
    fn asking(&self) -> impl Iterator<Item = &Setting> {
        self.settings.iter().copied().filter(|setting| setting.level != Level::Off)
    }

    fn measure(&self) -> Measure<'_> {
        let tallies = self.sightings.iter().filter_map(|sighting| {
            Some((
                sighting.path,
                Tally::of(sighting.verdict(self.template, self.learned)?, sighting.count),
            ))
        });
        let written = self.stated.iter().map(|sentence| &sentence.folder);
        let cited: Vec<String> =
            self.asking().map(|it| &it.folder).chain(written).cloned().collect();
        let off =
            self.settings.iter().filter(|it| it.level == Level::Off && !cited.contains(&it.folder));
        let waived = off.map(|it| it.folder.clone()).collect();
        Measure {
            tallies: tallies.collect(),
            cited,
            waived,
            habit: (!self.template.only_if_cited).then_some(if self.learned.is_empty() {
                UNCITED
            } else {
                LEARNED
            }),
        }
    }

    fn rule(&self, measure: &Measure<'_>, scope: Scope) -> Rule {
        let complying: Vec<&Sighting<'_>> = (self.sightings.iter())
            .filter(|it| scope.contains(it.path))
            .filter(|it| it.verdict(self.template, self.learned) == Some(Side::Complies))
            .collect();
        let reaches = |folder: &str| complying.iter().any(|it| it.path.starts_with(folder));
        let linted: Vec<&Setting> = self.asking().filter(|it| reaches(&it.folder)).collect();
        let folders: Vec<String> = linted.iter().map(|it| it.folder.clone()).collect();
        let covered = complying.iter().filter(|it| any_covers(&folders, it.path)).count();
        let written = self.stated.iter().filter(|it| reaches(&it.folder)).map(|it| &it.citation);
        let configured = linted.iter().map(|it| &it.citation);
        let cited = written.take(MAX_CITATIONS).chain(configured.take(MAX_CITATIONS)).cloned();
        let example = complying.iter().max_by_key(|it| it.count).map(|it| it.citation());
        let evidence = Evidence {
            measured: Some(measure.within(&scope)),
            enforced_by: linted
                .iter()
                .min_by_key(|it| it.rank)
                .filter(|_| covered * 2 > complying.len())
                .map(|it| it.tool.to_owned()),
            sources: cited.chain(example).collect(),
            ..Evidence::default()
        };
        let mut rule = self.template.rule(self.learned, scope, evidence);
        rule.checker.iter_mut().for_each(|checker| checker.fatal_in = self.fatal_in.clone());
        rule
    }

    /// The rule, if the repository asks for it in so many words and the code says otherwise.
    fn ignored(&self, measure: &Measure<'_>) -> Option<Ignored> {
        let written = self.stated.iter().map(|it| (&it.folder, &it.citation));
        let configured = self.asking().filter(|it| it.level != Level::Preset);
        let mut sources = written.chain(configured.map(|it| (&it.folder, &it.citation)));
        let (folder, source) =
            sources.find(|(folder, _)| !measure.under(folder).reaches(CITED.percent))?;
        let title = super::template::fill(&self.template.title, self.learned);
        Some(Ignored { title, source: source.clone(), measured: measure.under(folder) })
    }
}
