//! The pipeline: each merged PR goes through the funnel and the injector, and may become a case.

mod adopt;
mod measured;
mod part;
mod update;
mod workers;
mod write;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};
use serde_json::{Map, Value, json};

use crate::assist::Assistant;
use crate::dataset::{
    Case, CaseId, CaseKind, CommentTally, FunnelLine, Outcome, Rejection, Shard, draw, pr_name,
};
use crate::inject::{self, Injector, Planting};
use crate::mined::{CommentMiner, Miner, USUAL_DAYS};
use crate::rules::{self, RuleSet};
use crate::select::{self, Funnel};
use crate::source::{self, MergedPr, Source};
use crate::support::seed::Seed;
use crate::support::terminal;

pub use measured::{MeasuredSource, rules_of};
pub use update::find_additions;
pub use workers::STACK_BYTES;
pub use write::{Written, open_sources, write};

pub const MOST_THREADS: usize = 1024;

/// The share of clean cases, unless the user gives one.
pub const USUAL_CLEAN: f64 = 0.1;

pub struct Settings {
    pub source: source::Options,
    pub select: select::Settings,
    pub rules: rules::Settings,
    pub inject: inject::Settings,
    pub assistant: Option<Assistant>,
    pub seed: u64,
    /// The share of cases left untouched, as controls.
    pub clean: f64,
    /// The most cases to make, from all sources together.
    pub cases: Option<usize>,
    pub shard: Shard,
    pub jobs: usize,
}

impl Settings {
    /// Whether nothing is planted.
    pub fn wants_real_defects(&self) -> bool {
        self.select.fixed_within_days.is_some() || self.select.review_comments
    }

    /// Everything that shapes the cases, as `dataset.json` records it.
    pub fn recorded(&self) -> Result<Map<String, Value>> {
        let since = self.source.since.map(jiff::Timestamp::from_second).transpose()?;
        let mut own = json!({
            "seed": self.seed,
            "cases": self.cases.map_or(json!("all"), Value::from),
            "clean": self.clean,
            "commits": self.source.commits,
            "max_prs": self.source.max_prs,
            "since": since.map(|time| time.to_string()),
        });
        if let Some(branch) = &self.source.branch {
            own["branch"] = branch.as_str().into();
        }
        let models = self.assistant.as_ref().map_or(Value::Null, Assistant::recorded);
        let groups = [own, json!(self.select), json!(self.inject), models];
        Ok(groups
            .iter()
            .filter_map(Value::as_object)
            .flatten()
            .map(|(k, v)| (k.clone(), v.clone()))
            .collect())
    }
}

/// What became of one PR.
pub struct Considered<'a> {
    pub pr: &'a MergedPr,
    pub line: FunnelLine,
    pub made: Option<Made>,
    /// It was left out for an error, which the line's detail gives, rather than on its merits.
    pub failed: bool,
}

pub struct Made {
    pub case: Case,
    pub diff: Vec<u8>,
}

/// Hands each PR considered to `take`, and returns the funnel's lines.
pub fn run(
    measured: &[MeasuredSource],
    settings: &Settings,
    mut take: impl FnMut(Considered<'_>) -> Result<()>,
) -> Result<Vec<FunnelLine>> {
    let total = measured.iter().map(|it| settings.shard.share_of(&it.source.prs).len()).sum();
    let bar = terminal::progress("Reading PRs", total);
    let (mut lines, mut kept) = (Vec::new(), 0);
    consider_all(measured, settings, |considered| {
        let line = considered.line.clone();
        if considered.failed {
            let pr = pr_name(line.number, &line.merged_sha);
            terminal::warn(format!("skipped {pr} of {}: {}", line.repo, line.detail));
        }
        kept += usize::from(considered.made.is_some());
        bar.inc(1);
        bar.set_message(format!("{kept} kept"));
        lines.push(line);
        bar.suspend(|| take(considered))
    })?;
    Ok(lines)
}

/// The order does not depend on the thread count.
fn consider_all(
    measured: &[MeasuredSource],
    settings: &Settings,
    mut take: impl FnMut(Considered<'_>) -> Result<()>,
) -> Result<()> {
    let lines = measured.iter().map(|one| Pipeline::new(one, settings));
    let pipelines = lines.collect::<Result<Vec<_>>>()?;
    let queues = pipelines.iter().map(|pipeline| {
        settings.shard.share_of(&pipeline.source.prs).map(move |pr| (pipeline, pr))
    });
    let consider = |(pipeline, pr)| Pipeline::consider(pipeline, pr);
    let model_jobs = settings.assistant.as_ref().map(Assistant::jobs);
    // A model costs money, so it sees no PR that the run may turn out not to need. Sources take
    // turns, so each is sure to be asked for its share of the cases still wanted.
    let wanted = Cell::new(settings.cases.filter(|_| model_jobs.is_some()));
    let most_ahead = || wanted.get().map_or(usize::MAX, |wanted| wanted / measured.len());
    let threads = settings.jobs.max(model_jobs.unwrap_or(0).min(MOST_THREADS));
    workers::map_ahead(queues, threads, &most_ahead, consider, |streams| {
        draw(streams, settings.cases, |considered| {
            if considered.failed {
                pipelines.iter().flat_map(|it| &it.comments).try_for_each(CommentMiner::check)?;
            }
            let is_case = considered.made.is_some();
            wanted.set(wanted.get().map(|wanted| wanted - usize::from(is_case)));
            take(considered).map(|()| is_case)
        })
    })
}

struct Pipeline<'a> {
    source: &'a Source,
    rules: &'a RuleSet,
    settings: &'a Settings,
    funnel: Funnel<'a>,
    injector: Injector<'a>,
    miner: Miner<'a>,
    /// Present in a run on review comments, where it takes the injector's place.
    comments: Option<CommentMiner<'a>>,
    agents_md: String,
}

impl<'a> Pipeline<'a> {
    fn new(
        MeasuredSource { source, rules, summaries }: &'a MeasuredSource,
        settings: &'a Settings,
    ) -> Result<Self> {
        let funnel = Funnel::new(source, &settings.select)?;
        let days = settings.select.fixed_within_days.unwrap_or(USUAL_DAYS);
        let comments = settings.select.review_comments.then(|| CommentMiner::new(source, rules));
        Ok(Self {
            source,
            rules,
            settings,
            miner: Miner::new(&source.repo, rules, days),
            comments: comments.transpose()?,
            funnel,
            injector: Injector::new(&source.repo, rules, &settings.inject)?.knowing(summaries),
            agents_md: rules.agents_md(),
        })
    }

    fn consider<'p>(&self, pr: &'p MergedPr) -> Considered<'p> {
        // One PR's trouble, even a fault of ours, must not cost the user the rest of a long run.
        let (mut at_stake, mut comments) = (Outcome::MissingObjects, CommentTally::new());
        let result = catch_unwind(AssertUnwindSafe(|| self.make(pr, &mut at_stake, &mut comments)))
            .unwrap_or_else(|_| Err(anyhow!("prsmith itself failed on it")));
        let failed = result.is_err();
        let (made, outcome, detail) = match result {
            Ok(Ok(made)) => {
                let id = made.case.id.to_string();
                (Some(made), Outcome::Kept, id)
            }
            Ok(Err(Rejection { outcome, detail })) => (None, outcome, detail),
            Err(error) => (None, at_stake, format!("{error:#}")),
        };
        // A line finds its case by the commit, which for review comments is not the merged one.
        let merged_sha =
            made.as_ref().map_or(pr.merged.to_string(), |it| it.case.merged_sha.clone());
        let (repo, number) = (self.source.name.clone(), pr.info.number);
        let line = FunnelLine { repo, number, merged_sha, outcome, detail, comments };
        Considered { pr, line, made, failed }
    }

    /// `at_stake` is the outcome that an error would have at the point reached.
    fn make(
        &self,
        pr: &MergedPr,
        at_stake: &mut Outcome,
        tally: &mut CommentTally,
    ) -> Result<Result<Made, Rejection>> {
        let seed = Seed::new(self.settings.seed).with(pr.merged.to_string());
        if self.settings.select.fixed_within_days.is_some() {
            let takes_candidates = self.settings.select.candidates
                || self.settings.assistant.as_ref().is_some_and(Assistant::reads_defects);
            // Its id differs from that of the same PR with planted issues, so that both can merge.
            let fill = |case: &mut Case| self.miner.fill(case, pr, &self.funnel, takes_candidates);
            return self.historical(pr, seed.with("historical"), fill);
        } else if let Some(miner) = &self.comments {
            let fill = |case: &mut Case| miner.fill(case, pr, &self.funnel, tally);
            return self.historical(pr, seed.with("review-comments"), fill);
        }
        let change = match self.funnel.screen(pr)? {
            Ok(change) => change,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let (paths, least) = (&self.settings.inject.paths, self.settings.select.min_source_lines);
        if let Some(rejection) = part::shortage(&change, paths, least) {
            return Ok(Err(rejection));
        }
        let is_clean = seed.with("clean").fraction() < self.settings.clean;
        let mut case = self.blank_case(pr, seed)?;
        let planting = Planting {
            repo: &self.source.repo,
            change: &change,
            rules: self.rules,
            injector: &self.injector,
            settings: &self.settings.inject,
            seed: seed.with("plant"),
            is_clean,
        };

        *at_stake = Outcome::NoSite;
        let planted = match &self.settings.assistant {
            Some(assistant) => assistant.fill(&mut case, &planting)?,
            None => planting.plant(&case, &[])?.map(|issues| case.issues = issues),
        };
        if let Err(rejection) = planted {
            return Ok(Err(rejection));
        }
        *at_stake = Outcome::MissingObjects;
        if case.issues.iter().any(|issue| issue.edit.is_some()) {
            case.kind = CaseKind::Injected;
        }
        self.miner.add_known(&mut case, pr, &self.funnel)?;
        self.with_diff(case).map(Ok)
    }

    /// The PR with nothing planted, and the real defects that `fill` finds in it.
    fn historical(
        &self,
        pr: &MergedPr,
        seed: Seed,
        fill: impl FnOnce(&mut Case) -> Result<Result<(), Rejection>>,
    ) -> Result<Result<Made, Rejection>> {
        if pr.base.is_none() {
            return Ok(Err(Rejection::new(Outcome::MissingObjects, "the clone lacks its base")));
        }
        let mut case = self.blank_case(pr, seed)?;
        let mut verdict = fill(&mut case)?;
        if let (Ok(()), Some(assistant)) = (&verdict, &self.settings.assistant) {
            verdict = assistant.sharpen(&mut case, &self.source.repo, self.rules)?;
            if self.settings.select.candidates && !case.candidates.is_empty() {
                verdict = Ok(());
            }
        }
        match verdict.and(part::elsewhere(&case, &self.settings.inject.paths).map_or(Ok(()), Err)) {
            Ok(()) => self.with_diff(case).map(Ok),
            Err(rejection) => Ok(Err(rejection)),
        }
    }

    fn blank_case(&self, pr: &MergedPr, seed: Seed) -> Result<Case> {
        let base = pr.base.ok_or_else(|| anyhow!("the clone lacks its base"))?;
        // Forks share commits, and so may two PRs, so the commit alone would not make it unique.
        let number = pr.info.number.unwrap_or_default().to_le_bytes();
        let id = CaseId(seed.with("id").with(&self.source.name).with(number).hex());
        Ok(Case::new(
            id,
            &self.source.name,
            pr.info.clone(),
            base.to_string(),
            pr.merged.to_string(),
        ))
    }

    fn with_diff(&self, case: Case) -> Result<Made> {
        let diff = case.with_issues(&self.source.repo, &case.issues, &self.agents_md)?.diff()?;
        Ok(Made { case, diff })
    }
}
