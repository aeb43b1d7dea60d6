//! `prsmith publish`

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::source::{self, MovedArgs};
use super::target::{TargetArgs, parse_slug};
use crate::dataset::Dataset;
use crate::forge::Slug;
use crate::git::Repos;
use crate::publish::guard::{self, Upstream};
use crate::publish::{Place, Published, Targets};
use crate::support::cache;
use crate::support::error::problem;
use crate::support::terminal;
use crate::support::wording::counted;
use crate::support::wording::shell_word;

/// So many failures in a row are not the cases' fault.
const MOST_FAILURES_IN_A_ROW: usize = 3;
const WORKFLOWS: [&str; 3] = [".github/workflows/", ".gitea/workflows/", ".forgejo/workflows/"];

const EXAMPLES: &str = "\
Examples:
  prsmith publish bench --to acme/trial
  prsmith publish bench --to acme/trial --repo-per-case --yes";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The dataset's folder
    dataset: PathBuf,
    /// The repository for the PRs; a private one is made if there is none
    #[arg(long, value_name = "OWNER/REPO", value_parser = parse_slug)]
    to: Slug,
    /// Push and open the PRs; without it, only say what would be done
    #[arg(long)]
    yes: bool,
    /// Publish to a public repository although the source is not known to be public
    #[arg(long)]
    allow_public: bool,
    /// Leave Actions on in a new repository: Copilot needs them, but the source's workflows may run
    #[arg(long)]
    keep_actions: bool,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    source: MovedArgs,
}

pub fn run(args: Args) -> Result<()> {
    let dataset = Dataset::open_for_review(&args.dataset)?;
    let (host, places) = (args.target.host()?, args.target.places(&dataset, &args.to)?);
    let client = args.target.client(args.yes)?;
    let repos = source::open_repos(&dataset, places.iter().map(|it| it.case), &args.source)?;
    let mut upstreams = Vec::new();
    for source in &dataset.manifest.sources {
        upstreams.extend(Upstream::of(&dataset, source, repos.get(&source.name), &host)?);
    }
    for place in &places {
        upstreams.iter().try_for_each(|upstream| upstream.refuse_name(&place.repo))?;
    }
    if !client.has_token() {
        terminal::warn("without a token, private repositories look as if they did not exist");
        terminal::hint(client.how_to_sign_in());
    }

    // Two runs at once would both find a case's PR lacking.
    let key = format!("{host} {}", args.to).to_lowercase();
    let lock = || cache::lock(&cache::entry("publish", "target", &key, "lock")?);
    let _lock = args.yes.then(lock).transpose()?;
    let mut targets = Targets::survey(&client, &places)?;
    targets.keeps_actions = args.keep_actions;
    let pending: Vec<_> = places.iter().filter(|place| targets.pull(place).is_none()).collect();
    guard::check(&targets, &pending, &upstreams, &host, args.allow_public)?;
    if !pending.is_empty() {
        warn_of_leaks(&args, &places, &targets, &repos)?;
    }

    for place in &places {
        match targets.pull(place) {
            Some(pull) => row(place, "exists", &pull.html_url)?,
            None if args.yes => {}
            None => row(place, "to open", &format!("{} {}", place.repo, place.head))?,
        }
    }
    let (count, earlier) = (counted(pending.len(), "PR"), places.len() - pending.len());
    if !args.yes && !pending.is_empty() {
        let absent = pending.iter().filter(|place| targets.repository(place).is_none());
        let making = match BTreeSet::from_iter(absent.map(|place| place.repo.to_string())).len() {
            0 => String::new(),
            1 => "make a private repository and ".to_owned(),
            many => format!("make {many} private repositories and "),
        };
        let web = host.web();
        return terminal::print(format!(
            "\nA dry run: nothing was changed. With --yes it would {making}open {count} on {web}"
        ));
    }
    // In the cache, which only its owner can read, and where a rerun clears what a kill left.
    let scratch = cache::entry("publish", "target", &key, "checkouts")?;
    if args.yes && scratch.exists() {
        fs::remove_dir_all(&scratch)?;
    }
    fs::create_dir_all(&scratch)?;
    open_all(&dataset, &repos, &mut targets, &pending, &scratch)?;
    terminal::print(format!(
        "\nOpened {count}, beside {earlier} from before\n\
         Next: prsmith collect {} --from {}{} -o bots.jsonl",
        shell_word(&args.dataset.to_string_lossy()),
        args.to,
        args.target.repeated()
    ))
}

fn open_all(
    dataset: &Dataset,
    repos: &Repos,
    targets: &mut Targets<'_>,
    pending: &[&Place<'_>],
    scratch: &Path,
) -> Result<()> {
    let bar = terminal::progress("Publishing", pending.len());
    let (mut lacking, mut in_a_row, mut last_error) = (pending.len(), 0, None);
    for place in bar.wrap_iter(pending.iter()) {
        let id = &place.case.id;
        match targets.publish(dataset, &repos[&place.case.repo], place, scratch) {
            Ok(Published { pull, left_out, large_files }) => {
                (lacking, in_a_row) = (lacking - 1, 0);
                if let Some(first) = left_out.first() {
                    let (files, path) = (counted(left_out.len(), "file"), &first.path);
                    terminal::warn(format!("{id} lacks {files}, such as {path}: {}", first.reason));
                }
                if let Some(path) = large_files.first() {
                    let files = counted(large_files.len(), "Git LFS file");
                    terminal::note(format!("{id} has a note in place of {files}, such as {path}"));
                }
                // A closed pipe would end the run as a success, with the work half done.
                bar.suspend(|| row(place, "opened", &pull.html_url)).ok();
            }
            Err(error) => {
                terminal::warn(format!("{id}: {error:#}"));
                (in_a_row, last_error) = (in_a_row + 1, Some(error));
                if in_a_row == MOST_FAILURES_IN_A_ROW {
                    break;
                }
            }
        }
    }
    let Some(error) = last_error else { return Ok(()) };
    let cause =
        error.chain().find_map(|cause| cause.downcast_ref::<crate::support::error::Problem>());
    let hint = cause.map_or("a rerun goes on from here", |problem| &problem.hint);
    Err(problem(format!("{} still to publish", counted(lacking, "case")), hint))
}

fn row(place: &Place<'_>, state: &str, detail: &str) -> Result<()> {
    terminal::print(terminal::plain(&format!("{}  {state:<7}  {detail}", place.case.id)))
}

fn warn_of_leaks(
    args: &Args,
    places: &[Place<'_>],
    targets: &Targets<'_>,
    repos: &Repos,
) -> Result<()> {
    if !args.target.repo_per_case && places.len() > repos.len() {
        terminal::warn(
            "a later case's base holds an earlier case's clean code, for a reviewer that reads other branches",
        );
        terminal::hint("--repo-per-case keeps the cases apart");
    }
    let may_run_actions = |place: &&Place<'_>| args.keep_actions || !targets.is_own(place);
    if !places.iter().all(|place| may_run_actions(&place)) {
        terminal::note(
            "Actions are switched off there, and without them Copilot reviews only the diff, not the project",
        );
        terminal::hint("to test Copilot, give --to a new name and pass --keep-actions");
    }
    let Some(newest) = places.iter().rfind(may_run_actions) else { return Ok(()) };
    let files = repos[&newest.case.repo].files(newest.case.merged_sha.parse()?)?;
    if files.iter().any(|file| WORKFLOWS.iter().any(|folder| file.path.starts_with(folder))) {
        terminal::warn(format!(
            "{} may run the source's workflows, with its secrets; failing tests also point at the bugs",
            newest.repo
        ));
        terminal::hint(match args.keep_actions {
            true => "allow there only the actions that the reviewer needs",
            false => "switch Actions off there first, or give --to a new name",
        });
    }
    Ok(())
}
