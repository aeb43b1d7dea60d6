//! `prsmith collect`

use std::path::PathBuf;

use anyhow::Result;

use super::target::{TargetArgs, parse_slug};
use crate::dataset::Dataset;
use crate::forge::{Client, Slug};
use crate::publish::collect::{self, Collection, Reviews};
use crate::publish::{Standing, Targets, Thread};
use crate::review::Cases;
use crate::support::error::{problem, usage};
use crate::support::terminal;
use crate::support::wording::counted;
use crate::support::wording::shell_word;

const EXAMPLES: &str = "\
Examples:
  prsmith collect bench --from acme/trial -o bots.jsonl
  prsmith collect bench --from acme/trial -o bots.jsonl --bot critic --retrigger '@critic review'";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The dataset's folder
    dataset: PathBuf,
    /// The repository that `publish` was given
    #[arg(long, value_name = "OWNER/REPO", value_parser = parse_slug)]
    from: Slug,
    /// The findings file; one from an earlier `collect` is replaced
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Only these accounts [default: all that reviewed, but for the one that opened the PRs]
    #[arg(long = "bot", value_name = "LOGIN", value_delimiter = ',', value_parser = parse_text)]
    bots: Vec<String>,
    /// Count a PR as reviewed if the bot wrote this in its conversation
    #[arg(long, value_name = "TEXT", value_parser = parse_text)]
    done_when: Vec<String>,
    /// Post this comment on each open PR that the one --bot has not reviewed
    #[arg(long, value_name = "TEXT", value_parser = parse_text)]
    retrigger: Option<String>,
    #[command(flatten)]
    target: TargetArgs,
}

fn parse_text(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or("it is empty")
}

pub fn run(args: Args) -> Result<()> {
    if args.retrigger.is_some() && args.bots.len() != 1 {
        return Err(usage("--retrigger needs exactly one --bot", "name the bot that it is for"));
    }
    collect::check_replaceable(&args.output)?;
    let dataset = Dataset::open_for_review(&args.dataset)?;
    let places = args.target.places(&dataset, &args.from)?;
    let client = args.target.client(args.retrigger.is_some())?;
    let targets = Targets::survey(&client, &places)?;
    let bar = terminal::progress("Reading PRs", places.len());
    let collection = Collection::read(&targets, &places, || bar.inc(1))?;
    drop(bar);
    let published: Vec<_> = collection.published().collect();
    check_published(&args, &client, &published, places.len())?;

    let all = collection.reviews(&args.bots, &args.done_when, &Cases::of(&dataset)?)?;
    collect::write(&all, &args.output)?;
    let mut report: Vec<_> = all.iter().flat_map(|it| describe(it, published.len())).collect();
    if let (Some(text), [reviews]) = (&args.retrigger, &all[..]) {
        let asked = reviews.retrigger(&client, text)?;
        let (prs, others) = (counted(asked, "PR"), reviews.unreviewed().count() - asked);
        report.push(format!("Asked again on {prs}; {others} closed or asked just now"));
    }
    report.iter().try_for_each(|line| terminal::print(terminal::plain(line)))?;
    let [dataset, output] =
        [&args.dataset, &args.output].map(|it| shell_word(&it.to_string_lossy()));
    terminal::print(format!("\nWrote {output}\nNext: prsmith score {dataset} {output}"))
}

fn describe(reviews: &Reviews<'_>, published: usize) -> Vec<String> {
    let waiting = reviews.unreviewed().map(|(thread, standing)| {
        let aside = match standing {
            Standing::Declined(notice) => format!("  (it said: {notice})"),
            Standing::OnlyRemarked => "  (it commented; see --done-when)".to_owned(),
            _ => String::new(),
        };
        format!("  not reviewed: {}{aside}", thread.pull.html_url)
    });
    let (done, all) = (published - reviews.unreviewed().count(), counted(published, "PR"));
    let findings = counted(reviews.findings(), "finding");
    [format!("{} reviewed {done} of {all}: {findings}", reviews.bot)]
        .into_iter()
        .chain(waiting)
        .collect()
}

fn check_published(args: &Args, client: &Client, found: &[&Thread<'_>], all: usize) -> Result<()> {
    let hint =
        "use the flags that `publish` had; a case that has changed since needs publishing again";
    if found.is_empty() {
        let hint = match client.has_token() {
            true => hint.to_owned(),
            false => format!("if it is private, {}", client.how_to_sign_in()),
        };
        return Err(problem(format!("found no PR of these cases at {}", args.from), hint));
    }
    if found.len() < all {
        let cases = counted(all - found.len(), "case");
        terminal::warn(format!("found no PR for {cases}; each counts as a failed review"));
        terminal::hint(hint);
    }
    for thread in found.iter().filter(|thread| thread.on_later_commits > 0) {
        let (comments, url) = (counted(thread.on_later_commits, "comment"), &thread.pull.html_url);
        terminal::warn(format!("left out {comments} on commits that were added to {url}"));
    }
    Ok(())
}
