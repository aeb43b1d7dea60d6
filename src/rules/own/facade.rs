//! Import what a package offers from the package, not from the module inside it that defines it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::imports::{self, Import};
use super::{Convention, Corpus, Departure, Target, Text, listed};
use crate::analysis::Tables;
use crate::edit::Splice;
use crate::rules::checker::Side;
use crate::rules::rule::{Kind, Rule, Scope, Tally};
use crate::rules::scoping::{CITED, LEARNED};
use crate::syntax::pattern::Match;
use crate::syntax::{Node, Part, Role, SourceFile};

const MAX_FACADES: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Facades(Vec<Facade>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Facade {
    folder: String,
    /// The file that passes the names on.
    index: String,
    names: BTreeSet<String>,
}

impl Facade {
    fn verdict(&self, import: &Import<'_>) -> Option<Side> {
        let is_inside =
            |path: &str| path.strip_prefix(&self.folder).is_some_and(|it| it.starts_with('/'));
        let side = match &import.module {
            module if *module == self.folder => Side::Complies,
            module => is_inside(module).then_some(Side::Violates)?,
        };
        let importer = import.statement.file().path();
        let is_offered = import.names.iter().any(|name| self.names.contains(*name));
        (is_offered && !is_inside(importer) && importer != self.index).then_some(side)
    }

    fn site(&self, import: &Import<'_>, module: &str) -> Match {
        let name = import.names.iter().find(|name| self.names.contains(**name));
        let found = Match::at(import.written.clone()).with("MODULE", module);
        found.with("NAME", name.unwrap_or(&"")).with("FOLDER", &self.folder)
    }

    /// The same import from the one inner module that has all its names at the PR's commit.
    fn departure(&self, import: &Import<'_>, target: &Target<'_>) -> Option<Departure> {
        let index = target.cx.project.source(&self.index)?;
        let modules = imports::modules(index)?;
        let offers = |inner: &Import<'_>| {
            let is_renamed = inner.statement.text().contains(" as ")
                && !inner.statement.text().starts_with("from");
            let source = |path: &str| target.cx.project.source(path);
            let names = passed_on(inner, &source);
            inner.is_passed_on
                && !is_renamed
                && import.names.iter().all(|name| names.contains(name))
        };
        let inner = Import::all_in(index).into_iter().find(offers)?;
        let rest = inner.module.strip_prefix(&format!("{}/", self.folder))?;
        let is_open =
            |line: &str| line.starts_with("pub") && line.ends_with(&format!("mod {rest};"));
        // Only the compiler knows what a private module lets through.
        if target.cx.tables.has_ownership && !index.source().lines().any(is_open) {
            return None;
        }
        let written = &target.cx.file.source()[import.written.clone()];
        if written.contains("index") || written.ends_with('/') {
            return None;
        }
        let joint = if written.ends_with(&modules.separator) { "" } else { &modules.separator };
        let deep = format!("{written}{joint}{}", rest.replace('/', &modules.separator));
        let splices = vec![Splice::new(import.written.clone(), &deep)];
        let note = "the package offers the name here".to_owned();
        Some(Departure::new(splices, self.site(import, &deep)).citing(inner.statement, note))
    }
}

impl Facades {
    fn sites<'a>(&self, side: Side, file: &'a SourceFile) -> Vec<(&Facade, Import<'a>)> {
        let site = |import: Import<'a>| {
            Some((self.0.iter().find(|it| it.verdict(&import) == Some(side))?, import))
        };
        Import::all_in(file).into_iter().filter_map(site).collect()
    }

    pub fn find(&self, side: Side, file: &SourceFile) -> Vec<Match> {
        let sites = self.sites(side, file);
        sites
            .iter()
            .map(|(it, import)| it.site(import, &file.source()[import.written.clone()]))
            .collect()
    }

    pub fn departures(&self, target: &Target<'_>) -> Vec<Departure> {
        let sites = self.sites(Side::Complies, target.cx.file);
        let added = sites.iter().filter(|(_, import)| target.adds(import.statement));
        added.filter_map(|(facade, import)| facade.departure(import, target)).collect()
    }
}

/// The names that an index passes on with one statement.
fn passed_on<'a>(
    import: &Import<'a>,
    source: &dyn Fn(&str) -> Option<&'a SourceFile>,
) -> Vec<&'a str> {
    if import.names != ["*"] {
        return import.names.clone();
    }
    let extension = import.statement.file().path().rsplit('.').next().unwrap_or_default();
    let Some(file) = source(&format!("{}.{extension}", import.module)) else { return Vec::new() };
    let items =
        file.root().having(&[Role::Function, Role::Class, Role::Alias, Role::Enum, Role::Declare]);
    let names = items.filter_map(|item| item.part(Part::Name).or(item.part(Part::Target)));
    let is_exported = |name: &Node<'_>| {
        let line = file.text().line(name.lines().start);
        !line.starts_with([' ', '\t']) && Tables::of(file.language()).exported.matches(line)
    };
    names.filter(is_exported).map(Node::text).collect()
}

pub fn learn(corpus: &Corpus<'_>) -> Vec<Rule> {
    let by_path: BTreeMap<&str, &SourceFile> =
        corpus.files.iter().map(|it| (it.path(), *it)).collect();
    let imports = corpus.gather(Import::all_in);
    let mut facades: BTreeMap<&str, Facade> = BTreeMap::new();
    for import in imports.iter().filter(|import| import.is_passed_on) {
        let file = import.statement.file();
        let Some(folder) = imports::modules(file).map(|it| imports::module_of(file.path(), it))
        else {
            continue;
        };
        if import.module.starts_with(&format!("{folder}/")) {
            let (folder, index) = (folder.to_owned(), file.path().to_owned());
            let facade = facades.entry(file.path()).or_insert(Facade {
                folder,
                index,
                names: BTreeSet::new(),
            });
            let names = passed_on(import, &|path| by_path.get(path).copied());
            facade.names.extend(names.into_iter().map(str::to_owned));
        }
    }
    let tally = |facade: &Facade| -> Tally {
        imports.iter().filter_map(|it| facade.verdict(it)).map(|side| Tally::of(side, 1)).sum()
    };
    let mut kept: Vec<(Tally, Facade)> = facades.into_values().map(|it| (tally(&it), it)).collect();
    kept.retain(|(tally, _)| CITED.is_met(*tally));
    kept.sort_by_key(|(tally, _)| Reverse(tally.complying));
    let kept: Vec<Facade> = kept.into_iter().take(MAX_FACADES).map(|(_, it)| it).collect();
    let folders = listed(kept.iter().map(|it| &it.folder), "and");
    let text = Text {
        title: match &kept[..] {
            [only] => {
                format!("Import from `{}` itself, not from the modules inside it", only.folder)
            }
            _ => "Import from a package itself, not from the modules inside it".to_owned(),
        },
        objective:
            "A package's inner modules are free to move as long as nothing outside names them."
                .to_owned(),
        success: format!(
            "Outside {folders}, a name that the package re-exports is imported from the package."
        ),
        failure: "Such a name is imported from a module inside the package.".to_owned(),
        finding: "`$NAME` is imported from the inner module `$MODULE`, though `$FOLDER` offers it"
            .to_owned(),
    };
    let convention = Convention::Facades(Facades(kept));
    let seen = corpus.measure(&convention, &Scope::default());
    let is_kept = LEARNED.is_met(seen.tally);
    Vec::from_iter(
        is_kept.then(|| corpus.rule("facades", Kind::ImportBoundary, text, convention, seen)),
    )
}
