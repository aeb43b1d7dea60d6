//! The one gate. Whoever proposed an edit, it is planted only if it passes these checks.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use super::exemptions::Exemptions;
use super::{layout, names};
use crate::analysis::{Change, ChangedSource};
use crate::dataset::Proposal;
use crate::dataset::{IssueKind, MAX_SPAN};
use crate::edit::{CONTEXT, Edit, LineMap, LineSpan, Patch, Region, Splice, Text};
use crate::git;
use crate::rules::RuleSet;
use crate::syntax::{Role, SourceFile};

#[derive(Clone, Debug, PartialEq, strum::Display)]
pub enum Refusal {
    #[strum(to_string = "it is not in a runtime source file to which the PR adds lines")]
    NotSource,
    #[strum(to_string = "it does not apply to the file as the PR merged it")]
    DoesNotFit,
    #[strum(to_string = "it changes nothing but white space or comments")]
    NoChange,
    #[strum(to_string = "it changes lines that the PR did not add")]
    OutsideChange,
    #[strum(to_string = "it is in test code")]
    InTest,
    #[strum(to_string = "the file no longer parses")]
    Syntax,
    #[strum(to_string = "it adds a comment")]
    AddsComment,
    #[strum(to_string = "it changes the file's line ends")]
    LineEnds,
    #[strum(to_string = "a formatter would lay it out differently")]
    Layout,
    #[strum(to_string = "it leaves `{0}` unused")]
    Orphans(String),
    #[strum(to_string = "it leaves `{0}` undefined")]
    Undefined(String),
    #[strum(to_string = "the reviewed diff would not show it")]
    Hidden,
    #[strum(to_string = "it spans more than 15 lines")]
    TooLong,
    #[strum(to_string = "none of its evidence is left in the code")]
    NoEvidence,
    #[strum(to_string = "its fix would fit in more than one place")]
    Ambiguous,
    #[strum(to_string = "it breaks the rule {0}")]
    BreaksRule(String),
    #[strum(to_string = "the checker of the rule {0} does not see it")]
    Unseen(String),
    #[strum(to_string = "it is too close to another issue")]
    TooClose,
    #[strum(to_string = "the file already breaks that rule, so it is exempt from it")]
    Exempt,
}

/// A proposal with the lines that it changes.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub proposal: Proposal,
    pub regions: Vec<Region>,
}

impl Candidate {
    pub fn path(&self) -> &str {
        self.proposal.edit.path()
    }

    pub fn is_bug(&self) -> bool {
        self.proposal.label.kind == IssueKind::Bug
    }

    /// The lines to report, in the text that holds every edit of `map`.
    pub fn span(&self, merged: &Text, edited: &Text, map: &LineMap<'_>) -> Option<LineSpan> {
        match &self.proposal.focus {
            Some(focus) => map.forward(merged.lines_of(focus)),
            None => Some(shown_span(self.regions.first()?, edited, map)),
        }
    }
}

/// A region's new lines or, for a deletion, the code on both sides of the gap.
pub fn shown_span(region: &Region, edited: &Text, map: &LineMap<'_>) -> LineSpan {
    let lines = map.new_lines(region);
    if !lines.is_empty() {
        return LineSpan::new(lines.start + 1, lines.end);
    }
    let has_code = |line: &u32| {
        (1..=edited.line_count()).contains(line) && !edited.line(*line).trim().is_empty()
    };
    let before = [lines.start, lines.start.saturating_sub(1)].into_iter().find(has_code);
    let after = [lines.start + 1, lines.start + 2].into_iter().find(has_code);
    let fallback = lines.start.max(1);
    LineSpan::new(before.or(after).unwrap_or(fallback), after.or(before).unwrap_or(fallback))
}

type BreachCounts = BTreeMap<String, usize>;

pub struct Gate<'a> {
    change: &'a Change,
    rules: &'a RuleSet,
    pub(super) exemptions: Exemptions<'a>,
    breaches_as_merged: RefCell<HashMap<&'a str, BreachCounts>>,
}

impl<'a> Gate<'a> {
    pub fn new(change: &'a Change, rules: &'a RuleSet) -> Self {
        Self {
            change,
            rules,
            exemptions: Exemptions::of(change, rules),
            breaches_as_merged: RefCell::default(),
        }
    }

    pub fn source(&self, path: &str) -> Option<&'a ChangedSource> {
        self.change.source(path)
    }

    /// Checks a proposal on its own.
    pub fn admit(&self, proposal: Proposal) -> Result<Candidate, Refusal> {
        let Edit::Rewrite { path, splices } = &proposal.edit else {
            let is_changed = self.change.files.iter().any(|file| file.path == proposal.edit.path());
            let may_be_withheld = is_changed && proposal.label.kind == IssueKind::Violation;
            return may_be_withheld
                .then_some(Candidate { proposal, regions: Vec::new() })
                .ok_or(Refusal::OutsideChange);
        };
        let source = self.source(path).ok_or(Refusal::NotSource)?;
        crate::edit::apply(source.file.source(), splices).ok_or(Refusal::DoesNotFit)?;
        let candidate = Candidate { regions: Region::of(source.file.text(), splices), proposal };
        require(!candidate.regions.is_empty(), Refusal::NoChange)?;
        for region in &candidate.regions {
            // A violation may need an import; a bug stays among the PR's own lines.
            let is_allowed = if region.old.is_empty() {
                !candidate.is_bug() || source.added.overlaps(region.old_lines())
            } else {
                source.added.covers(region.old_lines())
            };
            require(is_allowed, Refusal::OutsideChange)?;
        }
        let is_inert = |splice: &Splice| {
            source.file.node_at(&splice.range()).and_ancestors().any(|node| node.is(Role::Inert))
        };
        require(!candidate.proposal.edit.splices().iter().any(is_inert), Refusal::InTest)?;
        self.check_together(&[&candidate])?;
        require(
            !self.exemptions.exempts(candidate.path(), &candidate.proposal.label),
            Refusal::Exempt,
        )?;
        Ok(candidate)
    }

    /// Checks the file that these candidates, which all edit it, make between them.
    pub fn check_together(&self, candidates: &[&Candidate]) -> Result<(), Refusal> {
        let Some(source) = candidates.first().and_then(|first| self.source(first.path())) else {
            return Ok(());
        };
        let merged = &source.file;
        let mut splices: Vec<Splice> = candidates
            .iter()
            .flat_map(|candidate| candidate.proposal.edit.splices())
            .cloned()
            .collect();
        splices.sort_by_key(|splice| (splice.start, splice.end));
        let edited = merged.edited(&splices).ok_or(Refusal::DoesNotFit)?;
        require(edited.error_count() <= merged.error_count(), Refusal::Syntax)?;
        require(
            layout::line_ends(edited.source()) == layout::line_ends(merged.source()),
            Refusal::LineEnds,
        )?;
        // tree-sitter accepts a block without statements even where the language does not.
        let hollow_blocks = |file: &SourceFile| {
            file.root()
                .find(Role::Block)
                .filter(|block| block.children().next().is_none() && !block.text().starts_with('{'))
                .count()
        };
        require(hollow_blocks(&edited) <= hollow_blocks(merged), Refusal::Syntax)?;

        let map = LineMap::new(candidates.iter().flat_map(|candidate| &candidate.regions));
        let tolerated = candidates.iter().any(|candidate| candidate.proposal.may_orphan);
        names::check(
            merged,
            &edited,
            &splices,
            tolerated,
            candidates.iter().all(|candidate| candidate.is_bug()),
        )?;
        if let [bug] = candidates
            && bug.is_bug()
        {
            layout::check_bug(bug, merged, &edited)?;
        }
        for candidate in candidates {
            layout::check_width(candidate, merged)?;
            check_location(candidate, merged.text(), edited.text(), &map)?;
        }
        check_visible(candidates, source, edited.text(), &map)?;
        self.check_rules(candidates, merged, &edited)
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
        intended
            .into_iter()
            .find(|rule| !grown.contains(rule) && !self.rules.is_unchecked(rule))
            .map_or(Ok(()), |rule| Err(Refusal::Unseen(rule.clone())))
    }
}

pub(super) fn require(holds: bool, refusal: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal) }
}

fn check_location(
    candidate: &Candidate,
    merged: &Text,
    edited: &Text,
    map: &LineMap<'_>,
) -> Result<(), Refusal> {
    let span = candidate.span(merged, edited, map).ok_or(Refusal::Hidden)?;
    require(span.count() <= MAX_SPAN, Refusal::TooLong)?;
    let is_near =
        |region: &Region| shown_span(region, edited, map).widened(CONTEXT - 2).overlaps(span);
    require(candidate.regions.iter().any(is_near), Refusal::Hidden)?;
    let evidence = &candidate.proposal.evidence;
    let survives = evidence.iter().any(|evidence| {
        evidence.at.file_path != candidate.path() || map.forward(evidence.at.lines()).is_some()
    });
    require(survives || evidence.is_empty(), Refusal::NoEvidence)?;
    require(
        Patch::undoing(merged, edited, &candidate.regions, map).is_unambiguous(),
        Refusal::Ambiguous,
    )
}

/// An edit that restores what stood before the PR takes those lines out of the diff.
fn check_visible(
    candidates: &[&Candidate],
    source: &ChangedSource,
    edited: &Text,
    map: &LineMap<'_>,
) -> Result<(), Refusal> {
    let Some(before) = &source.before else { return Ok(()) };
    let added =
        git::added_lines(before, edited.as_str().as_bytes()).map_err(|_| Refusal::Hidden)?;
    let is_shown = |candidate: &&Candidate| {
        candidate.span(source.file.text(), edited, map).is_some_and(|span| added.overlaps(span))
    };
    require(candidates.iter().all(is_shown), Refusal::Hidden)
}
