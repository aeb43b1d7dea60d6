//! The gate's checks that an issue can be pointed at, and taken out again.

use super::candidate::{Candidate, shown_span};
use super::pr_files::{PrFile, PrFiles};
use super::refusal::{Refusal, require};
use crate::dataset::MAX_SPAN;
use crate::edit::{CONTEXT, LineMap, Patch, Region, Text};
use crate::git;

/// Each place that the proposal names must be there, once it is planted alone. A long bug must
/// name one.
pub fn check_named(candidate: &Candidate, files: &PrFiles<'_>) -> Result<(), Refusal> {
    let proposal = &candidate.proposal;
    if candidate.is_bug() && proposal.fault.is_none() && proposal.focus.is_none() {
        let mut regions = candidate.paths().flat_map(|path| candidate.regions_in(path));
        require(regions.all(|region| region.new.len() <= MAX_SPAN as usize), Refusal::TooLong)?;
    }
    for at in proposal.fault.iter().chain(&proposal.affected) {
        let edits = Vec::from_iter(candidate.edit_of(&at.file_path));
        let file = files.get(&at.file_path).and_then(|file| file.with(&edits));
        let lines = file.filter(|file| !file.is_gone).map_or(0, |file| file.text.line_count());
        let exists = 0 < at.start_line && at.start_line <= at.end_line && at.end_line <= lines;
        require(exists, Refusal::NoSuchLines(at.to_string()))?;
        require(at.lines().count() <= MAX_SPAN, Refusal::TooLong)?;
    }
    Ok(())
}

/// `edited` is the file at `path` with the edits of all these candidates.
pub fn check(
    candidates: &[&Candidate],
    path: &str,
    file: &PrFile,
    edited: &Text,
) -> Result<(), Refusal> {
    let map = LineMap::new(candidates.iter().flat_map(|candidate| candidate.regions_in(path)));
    let mut spans = Vec::new();
    for candidate in candidates {
        let (proposal, regions) = (&candidate.proposal, candidate.regions_in(path));
        if candidate.fault_path() == path {
            let span = candidate.span(&file.text, edited, &map).ok_or(Refusal::Hidden)?;
            require(span.count() <= MAX_SPAN, Refusal::TooLong)?;
            let is_near = |region: &Region| {
                shown_span(region, edited, &map).widened(CONTEXT - 2).overlaps(span)
            };
            require(proposal.fault.is_some() || regions.iter().any(is_near), Refusal::Hidden)?;
            spans.push(span);
        }
        let survives = proposal.evidence.iter().any(|evidence| {
            evidence.at.file_path != path || map.forward(evidence.at.lines()).is_some()
        });
        require(survives || proposal.evidence.is_empty(), Refusal::NoEvidence)?;
        let fix = Patch::undoing(&file.text, edited, regions, &map);
        require(fix.is_unambiguous(), Refusal::Ambiguous)?;
    }
    // An edit that restores what stood before the PR takes those lines out of the diff.
    let Some(before) = file.before.as_ref().filter(|_| !spans.is_empty()) else { return Ok(()) };
    let added = git::added_lines(before.as_bytes(), edited.as_str().as_bytes());
    let added = added.map_err(|_| Refusal::Hidden)?;
    require(spans.into_iter().all(|span| added.overlaps(span)), Refusal::Hidden)
}
