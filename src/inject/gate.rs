//! The one gate. Whoever proposed an edit, it is planted only if it passes these checks.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

pub use super::candidate::Candidate;
use super::exemptions::Exemptions;
use super::pr_files::{PrFile, PrFiles};
pub use super::refusal::Refusal;
use super::refusal::require;
use super::{layout, location, names};
use crate::analysis::{Change, ChangedSource, Context, Project};
use crate::dataset::{Folders, IssueKind, Proposal};
use crate::edit::{self, Edit, LineMap, LineSpan, Region, Splice, Text};
use crate::git::Repo;
use crate::rules::RuleSet;
use crate::syntax::{Language, Role, SourceFile};

type BreachCounts = BTreeMap<String, usize>;

pub struct Gate<'a> {
    change: &'a Change,
    rules: &'a RuleSet,
    project: Arc<Project<'a>>,
    files: PrFiles<'a>,
    pub(super) exemptions: Exemptions<'a>,
    /// Where a fault may be.
    pub(super) folders: Folders,
    breaches_as_merged: RefCell<HashMap<&'a str, BreachCounts>>,
}

impl<'a> Gate<'a> {
    /// Without `repo`, only the change's sources can be edited or named.
    pub fn new(
        change: &'a Change,
        rules: &'a RuleSet,
        project: Arc<Project<'a>>,
        repo: Option<&'a Repo>,
    ) -> Self {
        Self {
            change,
            rules,
            project,
            files: PrFiles::new(change, repo),
            exemptions: Exemptions::of(change, rules),
            folders: Folders::default(),
            breaches_as_merged: RefCell::default(),
        }
    }

    pub fn source(&self, path: &str) -> Option<&'a ChangedSource> {
        self.change.source(path)
    }

    pub(super) fn files(&self) -> &PrFiles<'a> {
        &self.files
    }

    /// Checks a proposal on its own.
    pub fn admit(&self, proposal: Proposal) -> Result<Candidate, Refusal> {
        let (mut paths, mut regions, mut imports) = (BTreeSet::new(), Vec::new(), Vec::new());
        let is_bug = proposal.label.kind == IssueKind::Bug;
        let fault = proposal.fault.as_ref();
        let path = fault.map_or(proposal.edit.path(), |fault| &fault.file_path);
        require(self.folders.hold(path), Refusal::OutsideFolders)?;
        if is_bug {
            require(fault.is_some() || !proposal.edit.is_withholding(), Refusal::NoFault)?;
            self.source(path).ok_or(Refusal::NotSource)?;
        }
        for edit in proposal.edits() {
            require(paths.insert(edit.path()), Refusal::EditedTwice(edit.path().to_owned()))?;
            regions.push(self.regions(&proposal, edit, &mut imports)?);
        }
        let mut candidate = Candidate::new(proposal, regions);
        let rule = candidate.proposal.label.rule_id.as_deref();
        if !rule.is_some_and(|id| self.rules.is_about_imports(id)) {
            candidate.imports = imports;
        }
        location::check_named(&candidate, &self.files)?;
        self.check_together(&[&candidate])?;
        candidate.proposal.edits().try_for_each(|edit| self.check_builds(&candidate, edit))?;
        let is_exempt = self.exemptions.exempts(candidate.fault_path(), &candidate.proposal.label);
        require(!is_exempt, Refusal::Exempt)?;
        Ok(candidate)
    }

    /// The lines that an edit changes, if it may. Those that only import are added to `imports`.
    fn regions(
        &self,
        proposal: &Proposal,
        edit: &Edit,
        imports: &mut Vec<Region>,
    ) -> Result<Vec<Region>, Refusal> {
        let (path, splices) = (edit.path(), edit.splices());
        let is_bug = proposal.label.kind == IssueKind::Bug;
        let file = self.files.get(path).filter(|file| file.is_changed());
        let file = file.ok_or_else(|| Refusal::NotInPr(path.to_owned()))?;
        // A bug that rewrote a test would hide itself. A test file that was never added does not.
        let is_test =
            Language::of_path(path).is_some() && Language::of_runtime_path(path).is_none();
        let vanishes = edit.is_withholding() && file.before.is_none();
        require(!(is_bug && is_test) || vanishes, Refusal::InTest)?;
        if edit.is_withholding() {
            return Ok(Vec::new());
        }
        edit::apply(file.text.as_str(), splices).ok_or(Refusal::DoesNotFit)?;
        let regions = Region::of(&file.text, splices);
        require(!regions.is_empty(), Refusal::NoChange)?;
        let source = self.source(path).map(|source| &source.file);
        let own_imports = source.map_or(Vec::new(), |it| import_regions(it, splices, &regions));
        let is_allowed = |region: &Region| {
            let is_restored = || {
                let is_forgotten = proposal.fault.is_some() || path != proposal.edit.path();
                is_forgotten
                    && file.before.as_ref().is_some_and(|it| it.contains(&region.new.concat()))
            };
            own_imports.contains(region) && regions.len() > own_imports.len()
                || match region.old.is_empty() {
                    true => !is_bug || file.added.overlaps(region.old_lines()) || is_restored(),
                    false => file.added.covers(region.old_lines()),
                }
        };
        require(regions.iter().all(is_allowed), Refusal::OutsideChange)?;
        let is_inert = |splice: &Splice| {
            let node = source.map(|source| source.node_at(&splice.range()));
            node.is_some_and(|node| node.and_ancestors().any(|node| node.is(Role::Inert)))
        };
        require(!splices.iter().any(is_inert), Refusal::InTest)?;
        imports.extend(own_imports);
        Ok(regions)
    }

    fn check_builds(&self, candidate: &Candidate, edit: &Edit) -> Result<(), Refusal> {
        let source = self.source(edit.path()).filter(|_| !candidate.proposal.may_orphan);
        let Some(ChangedSource { file, .. }) = source else { return Ok(()) };
        let cx = Context::new(file, &self.project);
        let mut units: Vec<_> =
            edit.splices().iter().map(|splice| file.node_at(&splice.range()).unit()).collect();
        units.dedup();
        let builds = units.into_iter().all(|unit| cx.still_builds(unit, edit.splices()));
        require(builds, Refusal::DoesNotBuild)
    }

    /// Checks the files of the last candidate, as all of these make them between them.
    pub fn check_together(&self, candidates: &[&Candidate]) -> Result<(), Refusal> {
        for path in candidates.last().into_iter().flat_map(|last| last.paths()) {
            let is_here = |candidate: &&Candidate| candidate.paths().any(|other| other == path);
            let here: Vec<_> = candidates.iter().copied().filter(is_here).collect();
            let file = self.files.get(path).ok_or_else(|| Refusal::NotInPr(path.to_owned()))?;
            self.check_file(&here, path, &file)?;
        }
        Ok(())
    }

    fn check_file(
        &self,
        candidates: &[&Candidate],
        path: &str,
        file: &PrFile,
    ) -> Result<(), Refusal> {
        let edits = || candidates.iter().filter_map(|candidate| candidate.edit_of(path));
        if edits().any(Edit::is_withholding) {
            require(candidates.len() == 1, Refusal::TooClose)?;
            let fault = candidates[0].proposal.fault.as_ref();
            return require(fault.is_none_or(|fault| fault.file_path != path), Refusal::Hidden);
        }
        let mut splices: Vec<Splice> = edits().flat_map(Edit::splices).cloned().collect();
        if splices.is_empty() {
            return location::check(candidates, path, file, &file.text);
        }
        splices.sort_by_key(|splice| (splice.start, splice.end));
        let source = self.source(path).map(|source| &source.file);
        let parse = |language| SourceFile::parse(language, path, file.text.as_str().to_owned());
        let other = Language::of_path(path).filter(|_| source.is_none()).and_then(parse);
        let Some(merged) = source.or(other.as_ref()) else {
            let edited = edit::apply(file.text.as_str(), &splices).ok_or(Refusal::DoesNotFit)?;
            layout::check_line_ends(file.text.as_str(), &edited)?;
            return location::check(candidates, path, file, &Text::new(edited));
        };
        let edited = merged.edited(&splices).ok_or(Refusal::DoesNotFit)?;
        self.check_code(candidates, merged, &edited, &splices)?;
        location::check(candidates, path, file, edited.text())?;
        source.map_or(Ok(()), |merged| self.check_rules(candidates, merged, &edited))
    }

    fn check_code(
        &self,
        candidates: &[&Candidate],
        merged: &SourceFile,
        edited: &SourceFile,
        splices: &[Splice],
    ) -> Result<(), Refusal> {
        require(edited.error_count() <= merged.error_count(), Refusal::Syntax)?;
        layout::check_line_ends(merged.source(), edited.source())?;
        // tree-sitter accepts a block without statements even where the language does not.
        let hollow_blocks = |file: &SourceFile| {
            file.root()
                .find(Role::Block)
                .filter(|block| block.children().next().is_none() && !block.text().starts_with('{'))
                .count()
        };
        require(hollow_blocks(edited) <= hollow_blocks(merged), Refusal::Syntax)?;
        let may_orphan = candidates.iter().any(|candidate| candidate.proposal.may_orphan);
        names::check_removed(merged, edited, splices, may_orphan)?;
        // A rule's template may bring in a global that no table lists.
        if candidates.iter().all(|candidate| candidate.is_bug()) {
            names::check_written(Context::new(merged, &self.project), edited, splices)?;
        }
        if let [bug] = candidates
            && bug.is_bug()
        {
            layout::check_bug(splices, merged, edited, bug.path() == merged.path())?;
        }
        let mut regions = candidates.iter().flat_map(|it| it.regions_in(merged.path()));
        regions.try_for_each(|region| layout::check_width(region, merged))
    }

    /// Each violation must add a breach of its own rule, and nothing may add any other.
    fn check_rules(
        &self,
        candidates: &[&Candidate],
        merged: &'a SourceFile,
        edited: &SourceFile,
    ) -> Result<(), Refusal> {
        let count = |file: &SourceFile| {
            let mut counts = BreachCounts::new();
            self.rules
                .breaches(file)
                .into_iter()
                .for_each(|breach| *counts.entry(breach.rule_id).or_default() += 1);
            counts
        };
        let mut cache = self.breaches_as_merged.borrow_mut();
        let before = cache.entry(merged.path()).or_insert_with(|| count(merged));
        let grown: Vec<String> = count(edited)
            .into_iter()
            .filter(|(rule, now)| now > before.get(rule).unwrap_or(&0))
            .map(|(rule, _)| rule)
            .collect();
        let intended: Vec<&String> = candidates
            .iter()
            .filter_map(|candidate| candidate.proposal.label.rule_id.as_ref())
            .collect();
        if let Some(rule) = grown.iter().find(|rule| !intended.contains(rule)) {
            return Err(Refusal::BreaksRule(rule.clone()));
        }
        // An edit of several files has its breach in the first.
        let first_here = candidates.iter().filter(|candidate| candidate.path() == merged.path());
        first_here
            .filter_map(|candidate| candidate.proposal.label.rule_id.as_ref())
            .find(|rule| !grown.contains(rule) && !self.rules.is_unchecked(rule))
            .map_or(Ok(()), |rule| Err(Refusal::Unseen(rule.clone())))
    }
}

/// The regions that hold nothing but imports, before the edit and after it.
fn import_regions(merged: &SourceFile, splices: &[Splice], regions: &[Region]) -> Vec<Region> {
    let only_imports = |file: &SourceFile, lines: std::ops::Range<u32>| {
        let is_import = |line| {
            let imports = file.root().find(Role::Import);
            imports.map(|import| import.lines()).any(|it| it.overlaps(LineSpan::line(line)))
        };
        lines.map(|line| line + 1).all(|it| file.text().line(it).trim().is_empty() || is_import(it))
    };
    // An edit in one place does more than import, and most are spared the parse.
    let mut found: Vec<_> = regions.iter().filter(|_| regions.len() > 1).cloned().collect();
    found.retain(|region| only_imports(merged, region.old.clone()));
    let edited = if found.is_empty() { None } else { merged.edited(splices) };
    let map = LineMap::new(regions);
    found.retain(|it| edited.as_ref().is_some_and(|file| only_imports(file, map.new_lines(it))));
    found
}
