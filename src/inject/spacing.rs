//! Keeps a case's issues apart, so that none masks another or disturbs its fix.

use super::candidate::Candidate;
use super::place::Plan;
use super::refusal::{Refusal, require};
use crate::dataset::Origin;
use crate::edit::{CONTEXT, Edit, LineSpan};
use crate::syntax::{Node, Role};

impl Plan<'_> {
    pub(super) fn has_room_for(&self, candidate: &Candidate) -> Result<(), Refusal> {
        let is_on_existing = self.existing.iter().any(|existing| {
            let lines = existing.lines.map(|lines| lines.widened(CONTEXT));
            lines.is_some_and(|lines| touches(candidate, &existing.path, lines))
        });
        require(!is_on_existing, Refusal::TooClose)?;
        let mut neighbours = Vec::new();
        for other in &self.chosen {
            let clashes = hides_evidence(candidate, other)
                || hides_evidence(other, candidate)
                || self.may_cancel_out(candidate, other);
            require(!clashes, Refusal::TooClose)?;
            let shared: Vec<_> =
                candidate.paths().filter(|path| other.paths().any(|it| it == *path)).collect();
            let is_apart = shared.iter().all(|path| self.are_apart(candidate, other, path));
            require(is_apart, Refusal::TooClose)?;
            neighbours.extend((!shared.is_empty()).then_some(other));
        }
        if neighbours.is_empty() {
            return Ok(());
        }
        neighbours.push(candidate);
        self.gate.check_together(&neighbours)
    }

    /// A bug in a function and one in its caller can undo each other, as two inverted tests do.
    fn may_cancel_out(&self, a: &Candidate, b: &Candidate) -> bool {
        let site = |bug: &Candidate| {
            let splice = bug.proposal.edit.splices().first().filter(|_| bug.is_bug())?;
            Some(self.gate.source(bug.path())?.file.node_at(&splice.range()))
        };
        let calls = |caller: Node<'_>, callee: Node<'_>| {
            let mut calls = caller.unit().find(Role::Call);
            calls.any(|call| call.last_name() == callee.function_name())
        };
        let is_drawn = a.proposal.label.origin == Origin::Operator;
        is_drawn && site(a).zip(site(b)).is_some_and(|(a, b)| calls(a, b) || calls(b, a))
    }

    fn are_apart(&self, a: &Candidate, b: &Candidate, path: &str) -> bool {
        if [a, b].iter().any(|it| it.edit_of(path).is_some_and(Edit::is_withholding)) {
            return false;
        }
        let units = |candidate: &Candidate| -> Vec<_> {
            let splices = candidate.edit_of(path).into_iter().flat_map(Edit::splices);
            let source = self.gate.source(path);
            splices
                .filter_map(|splice| Some(source?.file.node_at(&splice.range()).unit()))
                .collect()
        };
        let share_function = units(a).iter().any(|unit| units(b).contains(unit));
        // An edit in several places, such as a rename, could change the names that the other uses.
        let is_spot = |candidate: &Candidate| candidate.regions_in(path).len() == 1;
        let may_share = is_spot(a) && is_spot(b) && !(a.is_bug() && b.is_bug());
        (may_share || !share_function)
            && !a.lines_in(path).any(|lines| touches(b, path, lines.widened(CONTEXT + 1)))
    }
}

fn touches(candidate: &Candidate, path: &str, lines: LineSpan) -> bool {
    candidate.edit_of(path).is_some_and(Edit::is_withholding)
        || candidate.lines_in(path).any(|own| own.overlaps(lines))
}

fn hides_evidence(editor: &Candidate, other: &Candidate) -> bool {
    let mut evidence = other.proposal.evidence.iter();
    evidence.any(|evidence| touches(editor, &evidence.at.file_path, evidence.at.lines()))
}
