//! Chooses a case's issues among the proposals: seeded, weighted, and kept apart.

use std::collections::HashMap;

use super::Settings;
use super::gate::{Candidate, Gate, Refusal, require};
use crate::dataset::Proposal;
use crate::dataset::{IssueKind, Origin};
use crate::edit::{CONTEXT, LineSpan, Region};
use crate::rules::ExistingViolation;
use crate::support::seed::Seed;
use crate::syntax::{Node, Role};

/// How many proposals of one operator or rule may fail the gate before the rest are passed over.
const MAX_REFUSALS: usize = 12;

/// The operator or rule behind a proposal.
fn maker(proposal: &Proposal) -> &str {
    let label = &proposal.label;
    label.operator.as_deref().or(label.rule_id.as_deref()).unwrap_or(&label.title)
}

/// Proposals in the order in which to try them. The gate sees each at most once, and only when
/// its turn comes.
struct Queue {
    kind: IssueKind,
    entries: Vec<Entry>,
}

struct Entry {
    proposal: Proposal,
    verdict: Option<Result<Candidate, Refusal>>,
}

impl Queue {
    /// The bugs, and then the violations.
    fn by_kind(proposals: Vec<Proposal>, seed: Seed) -> [Self; 2] {
        let (bugs, violations) =
            proposals.into_iter().partition(|proposal| proposal.label.kind == IssueKind::Bug);
        [Self::new(IssueKind::Bug, bugs, seed), Self::new(IssueKind::Violation, violations, seed)]
    }

    /// Why the likeliest proposal was refused, to add to a PR's reason.
    fn first_refusal(&self) -> String {
        let refused = self
            .entries
            .iter()
            .find_map(|entry| Some((&entry.proposal, entry.verdict.as_ref()?.as_ref().err()?)));
        refused
            .map(|(proposal, why)| {
                format!("; {} in {} is refused: {why}", maker(proposal), proposal.edit.path())
            })
            .unwrap_or_default()
    }

    /// Weighted sampling without replacement. An operator's sites share its weight, so that having
    /// many does not crowd out a rarer operator.
    fn new(kind: IssueKind, proposals: Vec<Proposal>, seed: Seed) -> Self {
        let mut sites: HashMap<String, f64> = HashMap::new();
        proposals
            .iter()
            .for_each(|proposal| *sites.entry(maker(proposal).to_owned()).or_default() += 1.0);
        let mut keyed: Vec<_> = proposals
            .into_iter()
            .map(|proposal| {
                let at = proposal.edit.splices().first().map_or(0, |splice| splice.start as u64);
                let draw = seed
                    .with(maker(&proposal))
                    .with(proposal.edit.path())
                    .with(at.to_le_bytes())
                    .fraction();
                (-draw.ln() * sites[maker(&proposal)] / proposal.weight, proposal)
            })
            .collect();
        keyed.sort_by(|a, b| a.1.is_last_resort.cmp(&b.1.is_last_resort).then(a.0.total_cmp(&b.0)));
        Self {
            kind,
            entries: keyed
                .into_iter()
                .map(|(_, proposal)| Entry { proposal, verdict: None })
                .collect(),
        }
    }
}

/// The issues chosen for one PR so far.
pub struct Plan<'a> {
    pub gate: Gate<'a>,
    pub existing: Vec<ExistingViolation>,
    pub chosen: Vec<Candidate>,
}

impl<'a> Plan<'a> {
    pub fn new(gate: Gate<'a>, existing: Vec<ExistingViolation>) -> Self {
        Self { gate, existing, chosen: Vec::new() }
    }

    pub fn insist(&mut self, proposal: Proposal) -> Result<(), Refusal> {
        let candidate = self.gate.admit(proposal)?;
        self.has_room_for(&candidate)?;
        self.chosen.push(candidate);
        Ok(())
    }

    /// Keeps room for an issue that is already planted.
    pub fn reserve(&mut self, proposal: Proposal, regions: Vec<Region>) {
        self.chosen.push(Candidate { proposal, regions });
    }

    /// Draws issues until the case has its counts, or says what the PR has too little room for.
    pub fn draw(
        &mut self,
        proposals: Vec<Proposal>,
        settings: &Settings,
        seed: Seed,
    ) -> Result<(), String> {
        let [mut bugs, mut violations] = Queue::by_kind(proposals, seed);
        let (least_bugs, least_violations, insisted) =
            (settings.bugs.min, settings.violations.min, self.chosen.len());
        let shortage = |count: usize, what: &str| match count {
            1 => format!("no place for a {what}"),
            _ => format!("fewer than {count} places for a {what}"),
        };
        // Violations go first, unless they take the only room that there is for a bug.
        if !(bugs.entries.len() + insisted >= least_bugs
            && self.reach(&mut violations, least_violations)
            && self.reach(&mut bugs, least_bugs))
        {
            self.chosen.truncate(insisted);
            if !self.reach(&mut bugs, least_bugs) {
                return Err(shortage(least_bugs, "bug") + &bugs.first_refusal());
            }
            if !self.reach(&mut violations, least_violations) {
                return Err(shortage(least_violations, "violation") + &violations.first_refusal());
            }
        }
        self.fill(&mut bugs, seed.with("bugs").between(least_bugs, settings.bugs.max), false);
        self.fill(
            &mut violations,
            seed.with("violations").between(least_violations, settings.violations.max),
            false,
        );
        // With both minimums at 0 the draw may be for nothing, yet an injected case needs an issue.
        let has_issue = !self.chosen.is_empty()
            || settings.bugs.max > 0 && self.reach(&mut bugs, 1)
            || settings.violations.max > 0 && self.reach(&mut violations, 1);
        if has_issue { Ok(()) } else { Err(shortage(1, "bug or violation")) }
    }

    /// Adds up to one issue for each kind in `wanted`.
    pub fn top_up(&mut self, proposals: Vec<Proposal>, wanted: &[IssueKind], seed: Seed) {
        for mut queue in Queue::by_kind(proposals, seed) {
            let count =
                self.count(queue.kind) + wanted.iter().filter(|&&kind| kind == queue.kind).count();
            self.reach(&mut queue, count);
        }
    }

    fn count(&self, kind: IssueKind) -> usize {
        self.chosen.iter().filter(|chosen| chosen.proposal.label.kind == kind).count()
    }

    /// Repeats an operator or rule, or takes a last resort, only if nothing else reaches the count.
    fn reach(&mut self, queue: &mut Queue, count: usize) -> bool {
        self.fill(queue, count, false) || self.fill(queue, count, true)
    }

    /// Adds issues until the case has `count` of the queue's kind, and says whether it does.
    fn fill(&mut self, queue: &mut Queue, count: usize, is_needed: bool) -> bool {
        let mut refusals: HashMap<String, usize> = HashMap::new();
        for entry in &mut queue.entries {
            if self.count(queue.kind) >= count {
                break;
            }
            let name = maker(&entry.proposal);
            let is_repeat = self.chosen.iter().any(|chosen| maker(&chosen.proposal) == name);
            if ((is_repeat || entry.proposal.is_last_resort) && !is_needed)
                || refusals.get(name) == Some(&MAX_REFUSALS)
            {
                continue;
            }
            match entry.verdict.get_or_insert_with(|| self.gate.admit(entry.proposal.clone())) {
                Ok(candidate) if self.has_room_for(candidate).is_ok() => {
                    self.chosen.push(candidate.clone())
                }
                _ => *refusals.entry(name.to_owned()).or_default() += 1,
            }
        }
        self.count(queue.kind) >= count
    }

    fn has_room_for(&self, candidate: &Candidate) -> Result<(), Refusal> {
        let existing = self.existing.iter().filter(|existing| existing.path == candidate.path());
        require(
            !existing
                .filter_map(|existing| existing.lines)
                .any(|lines| touches(candidate, lines.widened(CONTEXT))),
            Refusal::TooClose,
        )?;
        for other in &self.chosen {
            require(
                !hides_evidence(candidate, other) && !hides_evidence(other, candidate),
                Refusal::TooClose,
            )?;
            require(!self.may_cancel_out(candidate, other), Refusal::TooClose)?;
        }
        let mut neighbours: Vec<&Candidate> =
            self.chosen.iter().filter(|other| other.path() == candidate.path()).collect();
        if neighbours.is_empty() {
            return Ok(());
        }
        require(
            neighbours.iter().all(|other| self.are_apart(candidate, other)),
            Refusal::TooClose,
        )?;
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

    /// Whether two edits of one file can neither mask each other nor disturb each other's fix.
    fn are_apart(&self, a: &Candidate, b: &Candidate) -> bool {
        let Some(source) =
            self.gate.source(a.path()).filter(|_| !a.regions.is_empty() && !b.regions.is_empty())
        else {
            return false;
        };
        let units = |candidate: &Candidate| -> Vec<_> {
            let splices = candidate.proposal.edit.splices().iter();
            splices.map(|splice| source.file.node_at(&splice.range()).unit()).collect()
        };
        let share_function = units(a).iter().any(|unit| units(b).contains(unit));
        // An edit in several places, such as a rename, could change the names that the other uses.
        let is_spot_violation = |candidate: &Candidate| {
            candidate.proposal.label.kind == IssueKind::Violation && candidate.regions.len() == 1
        };
        let may_share = (is_spot_violation(a) && b.regions.len() == 1)
            || (is_spot_violation(b) && a.regions.len() == 1);
        (may_share || !share_function)
            && !a.regions.iter().any(|region| touches(b, region.old_lines().widened(CONTEXT + 1)))
    }
}

fn touches(candidate: &Candidate, lines: LineSpan) -> bool {
    candidate.regions.iter().map(Region::old_lines).any(|changed| changed.overlaps(lines))
}

fn hides_evidence(editor: &Candidate, other: &Candidate) -> bool {
    other.proposal.evidence.iter().any(|evidence| {
        evidence.at.file_path == editor.path() && touches(editor, evidence.at.lines())
    })
}
