//! `prsmith annotate`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::report::{self};
use super::source::MovedArgs;
use crate::annotate::{self, Agreement, Annotator, Policy, Server, Session, Sources, Summary};
use crate::dataset::{Case, Dataset, unused_folder};
use crate::score::queue;
use crate::support::terminal;
use crate::support::wording::counted;

const EXAMPLES: &str = "\
Examples:
  prsmith annotate bench --annotator first
  prsmith annotate bench --findings findings.jsonl
  prsmith annotate bench --apply --accepts 2 -o validated";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The dataset's folder
    dataset: PathBuf,
    /// Whose decisions these are [default: your login name]
    #[arg(long, value_name = "NAME")]
    annotator: Option<Annotator>,
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// Print the URL without opening a browser
    #[arg(long)]
    no_open: bool,
    /// Queue the unmatched and doubtful findings of these files, or of `score --json` results
    #[arg(long, value_name = "FILE", num_args = 1..)]
    findings: Vec<PathBuf>,
    #[command(flatten)]
    source: MovedArgs,

    /// Write the validated dataset instead of serving the page
    #[arg(long, help_heading = "Applying")]
    apply: bool,
    /// A new or empty folder for it [default: a new folder under output/]
    #[arg(short, long, value_name = "DIR", requires = "apply", help_heading = "Applying")]
    output: Option<PathBuf>,
    /// How many people must accept an issue to validate it
    #[arg(long, value_name = "N", default_value = "1", requires = "apply")]
    #[arg(help_heading = "Applying")]
    accepts: NonZeroUsize,
    /// Also take out the issues and clean cases that are not validated
    #[arg(long, requires = "apply", help_heading = "Applying")]
    only_validated: bool,
}

pub fn run(args: Args) -> Result<()> {
    let dataset = Dataset::open(&args.dataset)?;
    let open = |case: &Case| super::source::open_for(&dataset, case, &args.source);
    let sources = Sources::new(&dataset, &open);
    if !args.apply {
        return serve(&args, &dataset, sources);
    }
    let output = args.output.clone().unwrap_or_else(|| unused_folder("validated"));
    let policy = Policy { accepts: args.accepts.get(), only_validated: args.only_validated };
    let spinner = terminal::spinner("Applying decisions");
    let summary = annotate::apply(&dataset, &sources, policy, &output)?;
    drop(spinner);
    print(&summary, &output)
}

fn serve<'a>(args: &Args, dataset: &'a Dataset, sources: Sources<'a>) -> Result<()> {
    let annotator = args.annotator.clone().map_or_else(login_name, Ok)?;
    let queue = queue::wanted(dataset, &args.findings)?;
    let session = Session::new(dataset, sources, annotator.clone(), queue.findings)?;
    queue.problems.iter().chain(&session.warnings()?).for_each(terminal::warn);
    let server = Server::bind(args.port)?;
    let url = server.url()?;
    terminal::print(&url)?;
    terminal::note(format!(
        "annotating as {annotator}; each decision is saved at once; Ctrl-C stops"
    ));
    if !args.no_open
        && let Err(error) = open::that_detached(&url)
    {
        terminal::warn(format!("cannot open a browser: {error}"));
        terminal::hint("open the URL above yourself");
    }
    server.serve(&session);
    Ok(())
}

fn login_name() -> Result<Annotator> {
    let named = |variable| std::env::var(variable).ok()?.parse().ok();
    ["USER", "USERNAME", "LOGNAME"].into_iter().find_map(named).map(Ok).unwrap_or_else(|| {
        terminal::warn("you have no login name; give --annotator NAME if others annotate too");
        "anonymous".parse().map_err(anyhow::Error::msg)
    })
}

fn print(summary: &Summary, output: &Path) -> Result<()> {
    summary.warnings.iter().for_each(terminal::warn);
    let contents = report::contents(&Dataset::open(output)?.cases);
    terminal::print(format!("Wrote {}: {contents}", output.display()))?;
    for (count, noun, what) in [
        (summary.validated, "issue", "validated"),
        (summary.edited, "issue", "corrected"),
        (summary.added, "issue", "added"),
        (summary.removed, "issue", "removed"),
        (summary.unvalidated, "issue", "kept, marked as not validated"),
        (summary.waiting, "issue", "raised, but without the accepts to join the key"),
        (summary.candidates_removed, "candidate", "dismissed"),
        (summary.rules_removed, "rule", "removed"),
        (summary.confirmed_clean, "case", "confirmed as clean"),
        (summary.cases_emptied, "case", "left with no issue, and now clean"),
        (summary.cases_removed, "case", "removed"),
    ] {
        if count > 0 {
            terminal::print(format!("  {} {what}", counted(count, noun)))?;
        }
    }
    summary.agreement.iter().map(agreement).try_for_each(terminal::print)?;
    if summary.disputes > 0 {
        terminal::warn(format!("{} not settled", counted(summary.disputes, "disagreement")));
        terminal::hint("settle them under Disagreements on the page, and apply again");
        if summary.unquoted_disputes > 0 {
            terminal::hint("start the page with --findings FILE, as some are about findings");
        }
    }
    if summary.cases_changed > 0 {
        let cases = counted(summary.cases_changed, "case");
        terminal::note(format!("the code of {cases} changed: run reviewers again before scoring"));
    }
    Ok(())
}

fn agreement(Agreement { queue, annotators: [a, b], shared, raw, kappa }: &Agreement) -> String {
    let kappa = kappa.map_or("undefined".to_owned(), |kappa| format!("{kappa:.2}"));
    let (votes, percent) = (counted(*shared, &format!("{queue} vote")), 100.0 * raw);
    terminal::plain(&format!("{a} and {b} agree on {percent:.0}% of {votes}; kappa {kappa}"))
}
