//! `prsmith filter`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use super::pipeline::parse_time;
use super::report;
use crate::dataset::{Case, CaseKind, Dataset, Side, Staging};
use crate::filter::{self, Criteria, Split, SplitBy};
use crate::support::error::{problem, usage};
use crate::support::terminal;
use crate::support::wording::counted;

const EXAMPLES: &str = "\
Examples:
  prsmith filter bench --language python --since 2025-06-01 -o recent
  prsmith filter bench --missed-by reviews -o hard
  prsmith filter bench --hold-back 0.3 --seed 7 -o split";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The dataset's folder
    dataset: PathBuf,
    /// A new or empty folder for the subset, or for the two sides of a split
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Only cases of these sources
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    repo: Vec<String>,
    /// Only cases that add most of their runtime code in one of these languages
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    language: Vec<String>,
    /// Only cases of these kinds
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = one_of::<CaseKind>())]
    kind: Vec<CaseKind>,
    /// Only PRs merged on or after this date (UTC)
    #[arg(long, value_name = "DATE", value_parser = parse_time)]
    since: Option<i64>,
    /// Only PRs merged before this date (UTC)
    #[arg(long, value_name = "DATE", value_parser = parse_time)]
    before: Option<i64>,
    /// The fewest lines added and deleted
    #[arg(long, value_name = "N")]
    min_lines: Option<usize>,
    /// The most lines added and deleted
    #[arg(long, value_name = "N")]
    max_lines: Option<usize>,
    /// The fewest changed files
    #[arg(long, value_name = "N")]
    min_files: Option<usize>,
    /// The most changed files
    #[arg(long, value_name = "N")]
    max_files: Option<usize>,
    /// Only cases in which a test proves every bug, and the clean controls
    #[arg(long)]
    proven: bool,
    /// Only cases of which people have validated every issue, or confirmed that they are clean
    #[arg(long)]
    validated: bool,
    /// Only these cases: ids, their starts, or '#N' for a PR
    #[arg(long, value_name = "CASES", value_delimiter = ',')]
    case: Vec<String>,
    /// Not these cases
    #[arg(long, value_name = "CASES", value_delimiter = ',')]
    except: Vec<String>,
    /// Only cases with a proven issue that every reviewer in these files or folders missed
    #[arg(long, value_name = "FINDINGS", num_args = 1..)]
    missed_by: Vec<PathBuf>,
    /// It is enough that so many of them missed it
    #[arg(long, value_name = "N", requires = "missed_by")]
    missed_by_at_least: Option<NonZeroUsize>,

    /// Write DIR/public and DIR/held-back, the latter with about this share of the cases
    #[arg(long, value_name = "SHARE", value_parser = parse_share, help_heading = "Splitting")]
    hold_back: Option<f64>,
    /// Deal out whole repositories, or hold back each one's newest cases [default: repository, if
    /// there are several]
    #[arg(long, value_name = "WAY", value_parser = one_of::<SplitBy>())]
    #[arg(requires = "hold_back", help_heading = "Splitting")]
    split_by: Option<SplitBy>,
    /// Decides which repositories are held back
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Splitting")]
    seed: u64,
}

fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + ToString + std::str::FromStr<Err = strum::ParseError> + Clone + Send + Sync,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string))
        .try_map(|name| name.parse::<T>())
}

fn parse_share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|&share| 0.0 < share && share < 1.0);
    share.ok_or("expected a number between 0 and 1, such as 0.3")
}

pub fn run(args: Args) -> Result<()> {
    let criteria = Criteria {
        repos: args.repo,
        languages: args.language,
        kinds: args.kind,
        since: args.since,
        before: args.before,
        min_lines: args.min_lines,
        max_lines: args.max_lines,
        min_files: args.min_files,
        max_files: args.max_files,
        proven: args.proven,
        validated: args.validated,
        only: args.case,
        except: args.except,
    };
    let mut filters = criteria.described();
    if filters.is_empty() && args.missed_by.is_empty() && args.hold_back.is_none() {
        return Err(usage("nothing says which cases to keep", "give a filter; see --help"));
    }
    let dataset = Dataset::open(&args.dataset)?;
    let staging = Staging::new(&args.output)?;
    let mut cases = criteria.select(&dataset)?;
    if !args.missed_by.is_empty() {
        let least = args.missed_by_at_least.map(NonZeroUsize::get);
        let (hard, reviewers) = filter::missed_by(&dataset, &args.missed_by, least)?;
        cases.retain(|case| hard.contains(&case.id));
        let (how_many, names) =
            (least.unwrap_or(reviewers.len()), Vec::from_iter(reviewers).join(", "));
        filters.push(format!("a proven issue was missed by {how_many} of {names}"));
        terminal::note(
            "these cases are chosen against those reviewers, so compare only others on them",
        );
    }
    if cases.is_empty() {
        let message = format!("no case passes, so nothing was written: {}", filters.join("; "));
        return Err(problem(message, "loosen a filter; `prsmith show` lists the cases"));
    }
    let Some(share) = args.hold_back else {
        filter::write(&dataset, &cases, &filters, None, staging)?;
        return wrote(&args.output, &cases, &dataset);
    };

    let split = Split::new(&dataset, &cases, share, args.split_by, args.seed)?;
    let sides = [(Side::Public, &split.public), (Side::HeldBack, &split.held_back)];
    for (side, cases) in sides {
        let filters =
            [&filters[..], &[format!("the {side} side of a split by {}", split.by)]].concat();
        let folder = Staging::new(&staging.path().join(side.to_string()))?;
        filter::write(&dataset, cases, &filters, Some(side), folder)?;
    }
    staging.finish()?;
    warn_of_leaks(&dataset, &split);
    sides
        .iter()
        .try_for_each(|(side, cases)| wrote(&args.output.join(side.to_string()), cases, &dataset))
}

fn warn_of_leaks(dataset: &Dataset, split: &Split<'_>) {
    if split.by == SplitBy::Time {
        terminal::warn(
            "the newest cases are held back: no public tree gives their answers away, but their trees give away the public ones",
        );
        terminal::hint("only a split between repositories is safe in both directions");
    }
    if split.left_out > 0 {
        let cases = counted(split.left_out, "case");
        terminal::note(format!(
            "left out {cases} in whose key a later fix may show held-back code"
        ));
    }
    let seed = dataset.manifest.settings.get("seed").and_then(|seed| seed.as_u64());
    if let Some(seed) = seed.filter(|&seed| seed < 1 << 32) {
        terminal::warn(format!(
            "the dataset's seed, {seed}, is easy to guess, and with it anyone who has the sources can make the held-back cases"
        ));
        terminal::hint("generate it with a secret --seed of 15 digits or more");
    }
}

fn wrote(folder: &Path, cases: &[&Case], dataset: &Dataset) -> Result<()> {
    let contents = report::contents(&Vec::from_iter(cases.iter().map(|&case| case.clone())));
    terminal::print(format!(
        "Wrote {}: {contents}, of {}",
        folder.display(),
        counted(dataset.cases.len(), "case")
    ))
}
