//! Takes one reviewer through a dataset.

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use anyhow::Result;

use super::command::Answer;
use super::journal::{Journal, Outcome, raw_folder};
use super::run_file::{self, Identity};
use super::{Attempt, Cases, Failure, ReviewCommand, Usage, Workspaces, baseline};
use crate::dataset::{Case, Dataset, Shard};
use crate::generate::STACK_BYTES;
use crate::llm::Model;
use crate::support::seed::Seed;

pub enum Reviewer<'a> {
    /// Says nothing.
    Silent,
    /// Leaves a vague comment on every hunk.
    Spray,
    /// Runs a stock linter's rules, and guesses at bugs.
    Patterns(baseline::Patterns),
    /// Gets one prompt with the rules and the diff.
    Model(&'a Model),
    Command(Box<ReviewCommand>, Box<Workspaces<'a>>),
}

pub struct Settings {
    pub name: String,
    pub output: PathBuf,
    /// Other reviewers' files, which this one must not see.
    pub others: Vec<PathBuf>,
    pub repeats: u32,
    pub shard: Shard,
    pub jobs: NonZeroUsize,
    /// Forget what an earlier run to the same file has done.
    pub fresh: bool,
}

pub struct Summary {
    pub attempts: usize,
    pub findings: usize,
    pub failures: Vec<Failure>,
    /// Attempts that an earlier run had finished.
    pub resumed: usize,
    /// Attempts whose requests wait in a batch file. While there are any, no file is written.
    pub pending: usize,
    /// The reviewer's time on each attempt, in order of length.
    pub seconds: Vec<f64>,
    /// Of the attempts whose tool gives it.
    pub cost_usd: Option<f64>,
    /// Each case with a part of the output that was not taken for a finding, and the first such.
    pub unread: Vec<(String, String)>,
    pub raw_folder: PathBuf,
}

/// What one attempt gave.
pub(super) struct Review {
    pub comments: Answer,
    pub unread: Vec<String>,
    /// Files to keep, by name.
    pub raw: Vec<(&'static str, Vec<u8>)>,
    pub usage: Usage,
}

impl Reviewer<'_> {
    fn fingerprint(&self) -> Seed {
        match self {
            Self::Silent => Seed::new(1),
            Self::Spray => Seed::new(2),
            Self::Patterns(_) => Seed::new(16),
            Self::Model(model) => Seed::new(3).with(model.identity()),
            Self::Command(command, _) => command.fingerprint(),
        }
    }

    /// `None` while a model's request waits in a batch file.
    fn review(&self, dataset: &Dataset, case: &Case, repeat: u32) -> Result<Option<Review>> {
        let started = Instant::now();
        let diff = || dataset.diff(case).map(|diff| String::from_utf8_lossy(&diff).into_owned());
        let (comments, raw) = match self {
            Self::Silent => (Ok(Vec::new()), Vec::new()),
            Self::Spray => (Ok(baseline::spray(&diff()?)), Vec::new()),
            Self::Patterns(patterns) => (Ok(patterns.review(case, &diff()?)), Vec::new()),
            Self::Model(model) => {
                let agents_md = dataset.agents_md(dataset.source_of(case)?)?;
                let prompt = baseline::prompt(&case.pr, &agents_md, &diff()?, repeat);
                let Some((comments, reply)) = baseline::ask(model, &prompt) else {
                    return Ok(None);
                };
                (comments, vec![("prompt", prompt.into_bytes()), ("reply", reply.into_bytes())])
            }
            Self::Command(command, workspaces) => {
                return command.review(&workspaces.open(case)?, repeat).map(Some);
            }
        };
        let usage = Usage { seconds: started.elapsed().as_secs_f64(), ..Usage::default() };
        Ok(Some(Review { comments, unread: Vec::new(), raw, usage }))
    }
}

/// Makes the attempts that no earlier run has finished, and writes the file of them all.
pub fn run(
    dataset: &Dataset,
    mut reviewer: Reviewer<'_>,
    settings: &Settings,
    on_progress: impl Fn() + Sync,
) -> Result<Summary> {
    let Settings { name, output, repeats, shard, .. } = settings;
    let command = reviewer.fingerprint().with(name).hex();
    let inputs = dataset.cases.iter().map(|case| Ok((case, dataset.fingerprint(case)?)));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let cases = Cases::of(dataset)?;
    if let Reviewer::Command(command, workspaces) = &reviewer {
        workspaces.sandbox().map(|sandbox| command.check_in_sight(sandbox)).transpose()?;
    }
    let journal = Journal::open(output, &command, settings.fresh)?;
    if let Reviewer::Command(_, workspaces) = &mut reviewer {
        for file in settings.others.iter().chain([output]) {
            workspaces.hide(&raw_folder(file));
            workspaces.hide(file);
        }
    }

    let tasks = shard.share_of(&inputs).flat_map(|input| (1..=*repeats).map(move |it| (input, it)));
    let tasks: Vec<_> = tasks.collect();
    let resumed = AtomicUsize::new(0);
    let outcomes = in_parallel(&tasks, settings.jobs, on_progress, |&((case, input), repeat)| {
        let attempt = Attempt { case: case.id.0.clone(), reviewer: name.clone(), repeat };
        let still_holds = |it: &Outcome| it.error.is_none() && it.usage.input == *input;
        if let Some(outcome) = journal.recall(&attempt).filter(still_holds) {
            resumed.fetch_add(1, Ordering::Relaxed);
            return Ok(Some(outcome));
        }
        let Some(review) = reviewer.review(dataset, case, repeat)? else { return Ok(None) };
        let error = review.comments.as_ref().err().cloned();
        let findings = review.comments.into_iter().flatten().map(|it| cases.finding(&attempt, it));
        let outcome = Outcome {
            findings: findings.collect(),
            attempt,
            command: command.clone(),
            usage: Usage { input: input.clone(), ..review.usage },
            unread: review.unread,
            error,
        };
        journal.keep(&outcome, &review.raw)?;
        Ok(Some(outcome))
    })?;

    let outcomes: Vec<Outcome> = outcomes.into_iter().flatten().collect();
    let pending = tasks.len() - outcomes.len();
    if pending == 0 {
        let dataset = inputs.iter().fold(Seed::new(0), |all, (_, input)| all.with(input)).hex();
        let (reviewer, cases) = (name.clone(), inputs.len());
        let identity = Identity { reviewer, command, dataset, cases, repeats: *repeats };
        run_file::replace(output, &run_file::render(&outcomes, *shard, identity)?)?;
    }
    let mut seconds: Vec<f64> = outcomes.iter().map(|outcome| outcome.usage.seconds).collect();
    seconds.sort_by(f64::total_cmp);
    let cost_usd = outcomes.iter().filter_map(|it| it.usage.cost_usd).reduce(|sum, it| sum + it);
    let unread = |it: &Outcome| Some((it.attempt.case.clone(), it.unread.first()?.clone()));
    let unread = outcomes.iter().filter_map(unread).collect();
    let failure = |it: Outcome| Some(Failure { reason: it.error?, attempt: it.attempt });
    Ok(Summary {
        attempts: tasks.len(),
        findings: outcomes.iter().map(|outcome| outcome.findings.len()).sum(),
        failures: outcomes.into_iter().filter_map(failure).collect(),
        resumed: resumed.into_inner(),
        pending,
        seconds,
        cost_usd,
        unread,
        raw_folder: raw_folder(output),
    })
}

/// The results in the items' order. After an error no further item is begun.
///
/// The threads are plain ones, as they mostly wait, and a checkout uses rayon itself.
pub(super) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: NonZeroUsize,
    on_progress: impl Fn() + Sync,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let serve = || -> Result<Vec<(usize, R)>> {
        let mut done = Vec::new();
        loop {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(at) else { return Ok(done) };
            let stop = |_: &anyhow::Error| next.store(items.len(), Ordering::Relaxed);
            done.push((at, work(item).inspect_err(stop)?));
            on_progress();
        }
    };
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, serve);
        let threads: Vec<_> = (0..jobs.get().min(items.len())).map(start).collect();
        let mut done = Vec::new();
        for thread in threads {
            done.extend(thread?.join().unwrap_or_else(|panic| resume_unwind(panic))?);
        }
        done.sort_by_key(|(at, _)| *at);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    })
}
