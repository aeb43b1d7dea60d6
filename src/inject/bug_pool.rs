//! The bugs that a PR could take, found only when the draw gets to their group.

use super::Settings;
use super::operators::{self, Exposure, GROUPS, Operator};
use super::place::{Plan, Queue, maker};
use crate::analysis::{ChangedSource, Context, Project, PullRequest};
use crate::dataset::{Family, IssueKind, Origin, Proposal};
use crate::support::seed::Seed;

/// Ends the reason of a PR that has a place for a bug, but only for an obvious one.
pub const ONLY_OBVIOUS: &str = "; --obvious holds back the rest";

/// A PR of up to this many source files is searched whole.
const WHOLE_PR: usize = 200;

pub struct BugPool<'a> {
    pr: &'a PullRequest<'a>,
    project: &'a Project<'a>,
    settings: &'a Settings,
    seed: Seed,
    /// A model's proposals. They were paid for, and go first.
    offered: Queue,
    /// In the order of the draw.
    stocks: Vec<Stock>,
}

/// One group's bugs of one exposure, or those of the user's own operators.
struct Stock {
    operators: Vec<&'static Operator>,
    exposure: Exposure,
    /// Where absent, it has not been searched for yet.
    queue: Option<Queue>,
}

impl<'a> BugPool<'a> {
    pub fn new(
        pr: &'a PullRequest<'a>,
        project: &'a Project<'a>,
        settings: &'a Settings,
        seed: Seed,
        offered: Vec<Proposal>,
        custom: Vec<Proposal>,
    ) -> Self {
        let turn =
            |name: &str, weight: f64| -seed.with("group").with(name).fraction().ln() / weight;
        let mut stocks = Vec::new();
        for group in GROUPS {
            let mut operators = group.operators.to_vec();
            operators.retain(|operator| settings.uses(operator));
            let weights = operators.iter().map(|operator| settings.weight_of(operator.family));
            let weight = group.weight * weights.sum::<f64>() / operators.len().max(1) as f64;
            for exposure in [Exposure::Rare, Exposure::Obvious].into_iter().filter(|_| weight > 0.0)
            {
                let stock = Stock { operators: operators.clone(), exposure, queue: None };
                stocks.push((turn(group.name(), weight), stock));
            }
        }
        let custom = weighed(custom, settings);
        if let Some(weight) = custom.iter().map(|proposal| proposal.weight).reduce(f64::max) {
            let queue = Some(Queue::new(IssueKind::Bug, custom, seed));
            let stock = Stock { operators: Vec::new(), exposure: Exposure::Rare, queue };
            stocks.push((turn("custom", weight), stock));
        }
        stocks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let offered = Queue::new(IssueKind::Bug, weighed(offered, settings), seed);
        let stocks = stocks.into_iter().map(|(_, stock)| stock).collect();
        Self { pr, project, settings, seed, offered, stocks }
    }

    /// Adds bugs until the case has `count`, and says whether it does.
    pub fn fill(&mut self, plan: &mut Plan<'_>, count: usize) -> bool {
        while plan.count(IssueKind::Bug) < count {
            let place = plan.count(IssueKind::Bug) as u64;
            let may_be_obvious = self.settings.obvious_share()
                > self.seed.with("obvious").with(place.to_le_bytes()).fraction();
            let has_taken = plan.take(&mut self.offered, |_, _| true)
                || self.take(plan, Exposure::Rare)
                || may_be_obvious && self.take(plan, Exposure::Obvious);
            if !has_taken {
                return false;
            }
        }
        true
    }

    /// Why the PR takes no more bugs, to add to its reason.
    pub fn obstacle(&mut self, plan: &mut Plan<'_>) -> String {
        if self.settings.obvious_share() < 1.0 && self.take(plan, Exposure::Obvious) {
            plan.chosen.pop();
            return ONLY_OBVIOUS.to_owned();
        }
        let queues = self.stocks.iter().filter_map(|stock| stock.queue.as_ref());
        queues.map(Queue::first_refusal).find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// Adds a bug from the first group that has one, and sends that group to the back.
    fn take(&mut self, plan: &mut Plan<'_>, exposure: Exposure) -> bool {
        let Self { pr, project, settings, seed, .. } = *self;
        let context = |source: &'a ChangedSource| Context {
            pr: Some(pr),
            ..Context::new(&source.file, project)
        };
        let is_fit = |plan: &Plan<'_>, proposal: &Proposal| {
            let is_unlimited = settings.obvious_share() >= 1.0;
            let source = pr.change.source(proposal.edit.path());
            (is_unlimited || !proposal.is_last_resort)
                && plan.chosen.iter().all(|it| !is_same_bug(pr, &it.proposal, proposal))
                && (is_unlimited
                    || plan.chosen.iter().all(|it| !is_same_slip(pr, &it.proposal, proposal)))
                && (settings.names(maker(proposal))
                    || source.is_none_or(|it| is_reached(context(it), proposal)))
        };
        let mut stocks = self.stocks.iter_mut();
        let taken = stocks.position(|stock| {
            let search = || {
                let count = operators::searched(pr.change.sources.len(), WHOLE_PR);
                let sources = pr.change.sources.iter().take(count);
                let found = sources.flat_map(|it| {
                    operators::search(context(it), &it.added, &stock.operators, Some(exposure))
                });
                Queue::new(IssueKind::Bug, weighed(found.collect(), settings), seed)
            };
            stock.exposure == exposure && {
                let queue = stock.queue.take().unwrap_or_else(search);
                plan.take(stock.queue.insert(queue), is_fit)
            }
        });
        taken.inspect(|&at| self.stocks[at..].rotate_left(1)).is_some()
    }
}

fn weighed(mut proposals: Vec<Proposal>, settings: &Settings) -> Vec<Proposal> {
    proposals.iter_mut().for_each(|it| it.weight *= settings.weight_of(it.label.family));
    proposals
}

/// Whether one comment would cover both: the same code is changed in the same way.
fn is_same_bug(pr: &PullRequest<'_>, a: &Proposal, b: &Proposal) -> bool {
    let change = |proposal: &Proposal| {
        let (source, splice) =
            (pr.change.source(proposal.edit.path())?, proposal.edit.splices().first()?);
        let text = source.file.text();
        let lines = text.snippet(text.lines_of(&splice.range()));
        let codes = [&lines, &splice.text].map(|code| code.split_whitespace().collect::<String>());
        Some((source.file.language().family(), codes))
    };
    change(a).zip(change(b)).is_some_and(|(own, other)| {
        a.label.kind == IssueKind::Bug
            && own.0 == other.0
            && (own.1 == other.1 || a.label.title == b.label.title)
    })
}

/// Whether both write or delete the same words, which a reviewer who has found one would search for.
fn is_same_slip(pr: &PullRequest<'_>, a: &Proposal, b: &Proposal) -> bool {
    let exchange = |proposal: &Proposal| {
        let (source, splice) =
            (pr.change.source(proposal.edit.path())?, proposal.edit.splices().first()?);
        let written = Some(splice.text.clone()).filter(|text| !text.is_empty());
        Some(written.unwrap_or_else(|| source.file.source()[splice.range()].trim().to_owned()))
    };
    maker(a) == maker(b) && exchange(a) == exchange(b)
}

/// A bug in code that nothing runs is none. Where exporting is a matter of spelling, a leak also needs a caller in sight.
fn is_reached(cx: Context<'_>, proposal: &Proposal) -> bool {
    let site = proposal.edit.splices().first().map(|it| cx.file.node_at(&(it.start..it.start + 1)));
    let function = site.and_then(|it| it.function()).filter(|it| it.name().is_some());
    let Some(function) = function.filter(|_| proposal.label.origin == Origin::Operator) else {
        return true;
    };
    let needs_caller = proposal.label.family == Family::ResourceLeak && cx.tables.global_functions;
    match cx.is_reached(function) {
        Some(is_reached) => is_reached,
        None => !needs_caller || cx.callers(function).is_none_or(|it| !it.is_complete),
    }
}
