//! What `prs`, `generate` and `demo` share: the pipeline's flags, and advice on its yield.

use std::num::NonZeroUsize;

use anyhow::Result;
use jiff::tz::Offset;

use super::rules::RuleArgs;
use super::sites::InjectArgs;
use super::{SourceArgs, report};
use crate::dataset::{Folders, FunnelLine, Outcome, Shard};
use crate::generate::{self, MeasuredSource, Settings};
use crate::inject;
use crate::select;
use crate::source;
use crate::support::terminal;

#[derive(clap::Args, Debug)]
pub struct PipelineArgs {
    /// Decides which issues are planted; the same seed gives the same cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Threads to use [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    inject: InjectArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    funnel: FunnelArgs,
}

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Which PRs qualify")]
struct FunnelArgs {
    /// Consider only the newest N merged PRs of each source
    #[arg(long, value_name = "N")]
    max_prs: Option<NonZeroUsize>,
    /// Consider only PRs merged on or after this date, such as 2025-06-30 (UTC)
    #[arg(long, value_name = "DATE", value_parser = parse_time)]
    since: Option<i64>,
    /// Keep to this folder of a monorepo, from the repository's root; may be repeated
    #[arg(long, value_name = "DIR")]
    path: Vec<String>,
    /// The fewest changed files [default: 3; with --historical, 1]
    #[arg(long, value_name = "N")]
    min_files: Option<usize>,
    /// The fewest lines added and deleted [default: 50; with --historical, 1]
    #[arg(long, value_name = "N")]
    min_lines: Option<usize>,
    /// The most lines added and deleted
    #[arg(long, value_name = "N", default_value_t = select::Settings::default().max_lines)]
    max_lines: usize,
    /// The fewest added lines of runtime code in a supported language [default: 10; with
    /// --historical, 1]
    #[arg(long, value_name = "N")]
    min_source_lines: Option<usize>,
    /// The window for follow-up fixes, measured back from the tip's date
    #[arg(long, value_name = "DAYS", default_value_t = select::Settings::default().settle_days)]
    settle: u32,
    /// Plant nothing: take the PRs whose real bugs a later fix reveals
    #[arg(long)]
    historical: bool,
    /// With --historical, how long after a PR its fix may come
    #[arg(long, value_name = "DAYS", default_value_t = crate::mined::USUAL_DAYS)]
    fixed_within: u32,
    /// With --historical, also take the PRs whose defects a test or a person has yet to confirm
    #[arg(long)]
    candidates: bool,
    /// Plant nothing: take the commits in which a reviewer found a fault that the author then
    /// mended. The floors are those of --historical
    #[arg(long, conflicts_with = "commits")]
    review_comments: bool,
}

pub fn parse_time(text: &str) -> Result<i64, &'static str> {
    let in_utc = || Offset::UTC.to_timestamp(text.parse()?);
    let time = text.parse().or_else(|_| in_utc());
    time.map(jiff::Timestamp::as_second).map_err(|_| "expected a date such as 2025-06-30")
}

impl PipelineArgs {
    /// Settings for every PR, with no clean cases. Also sets the process's thread count.
    pub fn resolve(&self) -> Result<Settings> {
        let settings = self.settings()?;
        let pool = rayon::ThreadPoolBuilder::new().stack_size(generate::STACK_BYTES);
        pool.num_threads(settings.jobs).build_global()?;
        Ok(settings)
    }

    /// As if no flag were given.
    pub fn usual() -> Result<Self> {
        let command = <Self as clap::Args>::augment_args(clap::Command::new("usual"));
        Ok(clap::FromArgMatches::from_arg_matches(&command.try_get_matches_from(["usual"])?)?)
    }

    pub fn settings(&self) -> Result<Settings> {
        let (usual, funnel) = (select::Settings::default(), &self.funnel);
        // The floors leave room for planted issues, which a real defect does not need.
        let floor = |given: Option<usize>, usual| {
            given.unwrap_or(if funnel.historical || funnel.review_comments { 1 } else { usual })
        };
        let min_files = floor(funnel.min_files, usual.min_files);
        let (min_lines, max_lines) = (floor(funnel.min_lines, usual.min_lines), funnel.max_lines);
        let min_source_lines = floor(funnel.min_source_lines, usual.min_source_lines);
        if min_lines > max_lines {
            let message = format!("--min-lines {min_lines} is above --max-lines {max_lines}");
            return Err(crate::support::error::usage(
                message,
                "no PR could qualify; change one of them",
            ));
        }
        if funnel.historical && funnel.review_comments {
            let hint = "make a dataset of each kind, and join both with `merge`";
            return Err(crate::support::error::usage(
                "--historical and --review-comments are both set",
                hint,
            ));
        }
        let jobs = self.jobs.or_else(|| std::thread::available_parallelism().ok());
        let jobs = jobs.map_or(1, NonZeroUsize::get).min(generate::MOST_THREADS);
        let settle_days = self.funnel.settle;
        Ok(Settings {
            source: source::Options {
                commits: self.source.commits,
                branch: self.source.branch.clone(),
                api_url: self.source.api_url.clone(),
                max_prs: self.funnel.max_prs.map(NonZeroUsize::get),
                since: self.funnel.since,
            },
            select: select::Settings {
                min_files,
                min_lines,
                max_lines,
                min_source_lines,
                settle_days,
                fixed_within_days: self.funnel.historical.then_some(self.funnel.fixed_within),
                candidates: self.funnel.historical && self.funnel.candidates,
                review_comments: self.funnel.review_comments,
            },
            rules: self.rules.settings()?,
            inject: inject::Settings {
                paths: Folders::new(&funnel.path),
                ..self.inject.settings()?
            },
            assistant: None,
            seed: self.seed,
            clean: 0.0,
            cases: None,
            shard: Shard::WHOLE,
            jobs,
        })
    }
}

/// If the run fell short, names the flags that would help.
pub fn advise(
    measured: &[MeasuredSource],
    settings: &Settings,
    lines: &[FunnelLine],
) -> Result<()> {
    if settings.select.review_comments {
        terminal::note("with --review-comments, no-site means that no comment led to a repair");
        return Ok(());
    } else if settings.select.fixed_within_days.is_none() {
        return report::advise(measured, settings, lines);
    }
    let kept = lines.iter().filter(|line| line.outcome == Outcome::Kept).count();
    terminal::note("with --historical, no-site means that no later fix shows a bug of the PR");
    if kept < settings.cases.unwrap_or(1) && settings.shard == Shard::WHOLE {
        terminal::hint("for more cases, try a longer --fixed-within, or more PRs or sources");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::parse_time;

    #[test]
    fn a_date_means_midnight_in_utc_and_a_time_keeps_its_offset() {
        assert_eq!(parse_time("1970-01-02"), Ok(86_400));
        assert_eq!(parse_time("1970-01-02T02:00:00+01:00"), Ok(90_000));
        assert!(parse_time("01/02/2024").is_err());
    }
}
