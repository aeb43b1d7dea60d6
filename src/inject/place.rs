//! Chooses a case's issues among the proposals: seeded, weighted, and kept apart.

use std::collections::HashMap;

use super::Settings;
use super::bug_pool::BugPool;
use super::gate::{Candidate, Gate, Refusal};
use crate::dataset::IssueKind;
use crate::dataset::Proposal;
use crate::rules::ExistingViolation;
use crate::support::seed::Seed;

/// How many proposals of one operator or rule may fail the gate before the rest are passed over.
const MAX_REFUSALS: usize = 12;

/// The operator or rule behind a proposal.
pub fn maker(proposal: &Proposal) -> &str {
    let label = &proposal.label;
    label.operator.as_deref().or(label.rule_id.as_deref()).unwrap_or(&label.title)
}

/// Proposals in the order in which to try them. The gate sees each at most once, and only when
/// its turn comes.
pub struct Queue {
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
    pub fn first_refusal(&self) -> String {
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
    pub fn new(kind: IssueKind, proposals: Vec<Proposal>, seed: Seed) -> Self {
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

    /// Draws issues until the case has its counts, or says what the PR has too little room for.
    pub fn draw(
        &mut self,
        bugs: &mut BugPool<'_>,
        violations: Vec<Proposal>,
        settings: &Settings,
        seed: Seed,
    ) -> Result<(), String> {
        let mut violations = Queue::new(IssueKind::Violation, violations, seed);
        let (least_bugs, least_violations, insisted) =
            (settings.bugs.min, settings.violations.min, self.chosen.len());
        let shortage = |count: usize, what: &str| match count {
            1 => format!("no place for a {what}"),
            _ => format!("fewer than {count} places for a {what}"),
        };
        // Violations go first, unless they take the only room that there is for a bug.
        if !(self.reach(&mut violations, least_violations) && bugs.fill(self, least_bugs)) {
            self.chosen.truncate(insisted);
            if !bugs.fill(self, least_bugs) {
                return Err(shortage(least_bugs, "bug") + &bugs.obstacle(self));
            }
            if !self.reach(&mut violations, least_violations) {
                return Err(shortage(least_violations, "violation") + &violations.first_refusal());
            }
        }
        // Many PRs have room for only one, so the higher of two draws keeps the mean near the middle.
        let [first, second] =
            ["bugs", "more bugs"].map(|it| seed.with(it).between(least_bugs, settings.bugs.max));
        bugs.fill(self, first.max(second));
        let [first, second] = ["violations", "more violations"]
            .map(|it| seed.with(it).between(least_violations, settings.violations.max));
        self.fill(&mut violations, first.max(second), false);
        // With both minimums at 0 the draw may be for nothing, yet an injected case needs an issue.
        let has_issue = !self.chosen.is_empty()
            || settings.bugs.max > 0 && bugs.fill(self, 1)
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

    pub fn count(&self, kind: IssueKind) -> usize {
        self.chosen.iter().filter(|chosen| chosen.proposal.label.kind == kind).count()
    }

    /// Adds the queue's first fit proposal that passes the gate and has room, if there is one.
    pub fn take(&mut self, queue: &mut Queue, is_fit: impl Fn(&Self, &Proposal) -> bool) -> bool {
        let mut refusals: HashMap<&str, usize> = HashMap::new();
        for Entry { proposal, verdict } in &mut queue.entries {
            let refused = refusals.entry(maker(proposal)).or_default();
            if *refused == MAX_REFUSALS {
                continue;
            }
            match verdict.get_or_insert_with(|| self.gate.admit(proposal.clone())) {
                Ok(candidate) if self.has_room_for(candidate).is_ok() && is_fit(self, proposal) => {
                    self.chosen.push(candidate.clone());
                    return true;
                }
                _ => *refused += 1,
            }
        }
        false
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
}
