//! Learns layer boundaries: a folder that its neighbour builds on, and that never imports it back.
//!
//! The template's `violation` matches any import from the project, and captures the `LAYER` that it
//! names and, where imports spell it, the `PACKAGE`.

use std::collections::{BTreeMap, BTreeSet};

use super::checker::Learned;
use super::rule::{Evidence, Rule, Scope, Tally, file_name};
use super::scoping::LEARNED;
use super::survey::Sighting;
use super::template::Template;
use super::tree::Tree;

/// How many of the upper layer's files must import the lower one.
const MIN_DEPENDENTS: usize = 10;

/// Two folders side by side.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Dependency<'a> {
    parent: &'a str,
    upper: &'a str,
    lower: &'a str,
}

pub fn rules(template: &Template, imports: &[Sighting<'_>], tree: &Tree<'_>) -> Vec<Rule> {
    let mut dependents: BTreeMap<Dependency<'_>, BTreeSet<&str>> = BTreeMap::new();
    for import in imports {
        let Some(lower) = import.values.get("LAYER") else { continue };
        let mut start = 0;
        for (slash, _) in import.path.match_indices('/') {
            let (parent, upper) = (&import.path[..start], &import.path[start..slash]);
            let in_package =
                import.values.get("PACKAGE").is_none_or(|name| name == package(parent));
            if in_package && upper != lower && tree.has_source_in(&format!("{parent}{lower}/")) {
                dependents
                    .entry(Dependency { parent, upper, lower })
                    .or_default()
                    .insert(import.path);
            }
            start = slash + 1;
        }
    }
    let mut ranked: Vec<_> =
        dependents.iter().filter(|(_, files)| files.len() >= MIN_DEPENDENTS).collect();
    ranked.sort_by_key(|(_, files)| std::cmp::Reverse(files.len()));
    let mut named = BTreeSet::new();
    ranked
        .into_iter()
        .filter_map(|(dependency, _)| boundary(template, dependency, imports, tree))
        .filter(|rule| named.insert(rule.id.clone()))
        .take(template.learn.as_ref().map_or(1, |learn| learn.at_most))
        .collect()
}

fn package(parent: &str) -> &str {
    file_name(parent.trim_end_matches('/'))
}

fn boundary(
    template: &Template,
    &Dependency { parent, upper, lower }: &Dependency<'_>,
    imports: &[Sighting<'_>],
    tree: &Tree<'_>,
) -> Option<Rule> {
    let folder = format!("{parent}{lower}/");
    // An import of the lower layer's own `upper` could not be told from one of its neighbour.
    let inner_paths: Vec<&str> =
        tree.sources.iter().filter_map(|(file, _)| file.path.strip_prefix(&folder)).collect();
    if inner_paths.iter().any(|path| path.split(['/', '.']).any(|name| name == upper)) {
        return None;
    }
    let values = [("LAYER", upper), ("HOME", lower), ("PACKAGE", package(parent))];
    let learned: Learned = values.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
    let own: Vec<&Sighting<'_>> =
        imports.iter().filter(|it| it.path.starts_with(&folder)).collect();
    let measured = Tally { complying: inner_paths.len() as u32, violating: 0 };
    if !LEARNED.is_met(measured) || own.iter().any(|it| it.verdict(template, &learned).is_some()) {
        return None;
    }
    let upper_folder = format!("{parent}{upper}/");
    let example = imports.iter().find(|import| {
        import.path.starts_with(&upper_folder)
            && import.values.get("LAYER").is_some_and(|it| it == lower)
    });
    let sources = example.map(Sighting::citation).into_iter().collect();
    let evidence = Evidence { measured: Some(measured), sources, ..Evidence::default() };
    Some(template.rule(&learned, Scope { paths: vec![folder], except: Vec::new() }, evidence))
}
