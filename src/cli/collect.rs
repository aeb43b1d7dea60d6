//! `prsmith collect`

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::target::{TargetArgs, parse_slug};
use crate::dataset::{Dataset, json_lines};
use crate::forge::{Client, Slug};
use crate::publish::Targets;
use crate::publish::collect::{self, Standing, Thread};
use crate::review::run_file;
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
    check_replaceable(&args.output)?;
    let dataset = Dataset::open(&args.dataset)?;
    let places = args.target.places(&dataset, &args.from)?;
    let client = args.target.client(args.retrigger.is_some())?;
    let targets = Targets::survey(&client, &places)?;
    let bar = terminal::progress("Reading PRs", places.len());
    let read = bar.wrap_iter(places.iter()).map(|place| Thread::read(&targets, place));
    let threads = read.collect::<Result<Vec<_>>>()?;
    drop(bar);
    let published: Vec<_> = threads.iter().flatten().collect();
    check_published(&args, &client, &published, places.len())?;

    let bots = bots(&args, &published)?;
    let (mut lines, mut report, mut unreviewed) = (Vec::new(), Vec::new(), Vec::new());
    for bot in &bots {
        let (mut findings, mut waiting) = (0, Vec::new());
        for (place, thread) in places.iter().zip(&threads) {
            let seen = thread.as_ref().map(|it| (it, it.standing(bot, &args.done_when)));
            lines.extend(collect::lines(place.case, bot, seen.as_ref().map(|(a, b)| (a.pull, b))));
            let (thread, aside) = match seen {
                None => continue,
                Some((_, Standing::Reviewed(found))) => {
                    findings += found.len();
                    continue;
                }
                Some((thread, Standing::OnlyRemarked)) => {
                    (thread, "  (it commented; see --done-when)")
                }
                Some((thread, Standing::Absent)) => (thread, ""),
            };
            waiting.push(format!("  not reviewed: {}{aside}", thread.pull.html_url));
            unreviewed.push(thread);
        }
        let (done, all) = (published.len() - waiting.len(), counted(published.len(), "PR"));
        report.push(format!("{bot} reviewed {done} of {all}: {}", counted(findings, "finding")));
        report.append(&mut waiting);
    }
    run_file::replace(&args.output, &json_lines(lines)?)?;
    if let Some(text) = &args.retrigger {
        let mut asked = 0;
        for thread in &unreviewed {
            asked += usize::from(thread.retrigger(&client, text)?);
        }
        let (prs, others) = (counted(asked, "PR"), unreviewed.len() - asked);
        report.push(format!("Asked again on {prs}; {others} closed or asked just now"));
    }
    report.iter().try_for_each(|line| terminal::print(terminal::plain(line)))?;
    let [dataset, output] =
        [&args.dataset, &args.output].map(|it| shell_word(&it.to_string_lossy()));
    terminal::print(format!("\nWrote {output}\nNext: prsmith score {dataset} {output}"))
}

fn check_replaceable(path: &Path) -> Result<()> {
    let is_ours = || fs::read_to_string(path).is_ok_and(|text| collect::is_collected(&text));
    if path.exists() && !(path.is_file() && is_ours()) {
        let message = format!("{} exists, and `collect` did not write it", path.display());
        return Err(problem(
            message,
            "name a new file, or move this one away; nothing was changed",
        ));
    }
    Ok(())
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

fn bots(args: &Args, threads: &[&Thread<'_>]) -> Result<Vec<String>> {
    let seen: BTreeSet<_> = threads.iter().flat_map(|thread| thread.voices()).collect();
    let named = args.bots.iter().map(|name| name.trim_start_matches('@'));
    // Under its login where that is known, so that a bot has one name in every file.
    let login =
        |name| seen.iter().copied().find(|it| collect::is_same_login(it, name)).unwrap_or(name);
    let bots = if args.bots.is_empty() { seen.clone() } else { named.map(login).collect() };
    if bots.is_empty() {
        return Err(problem(
            format!("nobody has reviewed the {} yet", counted(threads.len(), "PR")),
            "check that the bot may see them, or ask it with --bot LOGIN --retrigger TEXT",
        ));
    }
    Ok(bots.into_iter().map(str::to_owned).collect())
}
