//! Opens cases as PRs on a forge, and gathers what bots say of them.
//!
//! The forge is the only record. A case's branch is named by a hash of the case, so any later
//! run, on any machine, finds its PR again.

pub mod collect;
pub mod guard;
mod thread;
mod wording;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use tempfile::TempDir;

pub use self::thread::{Standing, Thread};
use crate::dataset::{Case, Dataset, PrInfo};
use crate::forge::{Client, NewPull, Opened, Repository, Slug};
use crate::git::Repo;
use crate::git::write::{LeftOut, replace_lfs_pointers};
use crate::support::error::problem;
use crate::support::seed::Seed;

/// Also marks a repository as one that `publish` made.
const DESCRIPTION: &str = "Proposed changes, for review";

/// Where a case's PR belongs.
pub struct Place<'a> {
    pub case: &'a Case,
    pub repo: Slug,
    pub base: String,
    pub head: String,
}

impl<'a> Place<'a> {
    pub fn of(dataset: &Dataset, case: &'a Case, to: &Slug, is_alone: bool) -> Result<Self> {
        // With the content, so that a case that has changed is never scored by its old PR.
        let content = Seed::new(0).with(&case.id.0).with(&case.base_sha).with(dataset.diff(case)?);
        let tag = content.with(dataset.agents_md(dataset.source_of(case)?)?).hex();
        let (repo, base) = match is_alone {
            true => (Slug { name: format!("{}-{tag}", to.name), ..to.clone() }, "main".to_owned()),
            false => (to.clone(), format!("base-{tag}")),
        };
        Ok(Self { case, repo, base, head: format!("change-{tag}") })
    }
}

/// The repositories that the cases belong in, as far as they exist.
pub struct Targets<'a> {
    pub client: &'a Client,
    /// Whether Actions stay on in a repository that `publish` makes.
    pub keeps_actions: bool,
    /// By the name that was asked for.
    found: BTreeMap<String, Target>,
}

/// A case's new PR, and how its files differ from the case's.
pub struct Published {
    pub pull: Opened,
    pub left_out: Vec<LeftOut>,
    /// The files in Git LFS, which hold a note in place of their pointer.
    pub large_files: BTreeSet<String>,
}

struct Target {
    repository: Repository,
    pulls: Vec<Opened>,
}

impl<'a> Targets<'a> {
    pub fn survey(client: &'a Client, places: &[Place<'_>]) -> Result<Self> {
        let mut slugs: Vec<_> = places.iter().map(|place| &place.repo).collect();
        slugs.dedup();
        let mut found = BTreeMap::new();
        for slug in slugs {
            let Some(repository) = client.find_repository(slug)? else { continue };
            let pulls = client.all_pulls(&repository.slug)?;
            found.insert(slug.to_string(), Target { repository, pulls });
        }
        Ok(Self { client, keeps_actions: false, found })
    }

    pub fn repository(&self, place: &Place<'_>) -> Option<&Repository> {
        self.found.get(&place.repo.to_string()).map(|target| &target.repository)
    }

    /// The case's PR, even if it has been closed.
    pub fn pull(&self, place: &Place<'_>) -> Option<&Opened> {
        Opened::from_branch(&self.found.get(&place.repo.to_string())?.pulls, &place.head)
    }

    /// Whether `publish` made the place's repository or is going to.
    pub fn is_own(&self, place: &Place<'_>) -> bool {
        self.repository(place).is_none_or(|it| it.description == DESCRIPTION)
    }

    /// Does whatever is still to do for one case. Every step is safe to repeat.
    pub fn publish(
        &mut self,
        dataset: &Dataset,
        source: &Repo,
        place: &Place<'_>,
        scratch: &Path,
    ) -> Result<Published> {
        let [title, body] = wording::for_forge(&place.case.pr);
        // The commit's message must name nobody either.
        let pr = PrInfo { title: title.clone(), body: body.clone(), ..place.case.pr.clone() };
        let scratch = TempDir::new_in(scratch)?;
        let folder = scratch.path().join("case");
        let left_out = dataset.check_out(&Case { pr, ..place.case.clone() }, source, &folder)?;
        let large_files = replace_lfs_pointers(&folder)?;

        let client = self.client;
        let Target { repository: Repository { slug, .. }, pulls } = self.prepare(place)?;
        // The base goes first, since the first branch of an empty repository becomes its default.
        client.push(&folder.join(".git"), "main", slug, &place.base)?;
        client.push(&folder.join(".git"), "pr", slug, &place.head)?;
        let new = NewPull { title: &title, body: &body, head: &place.head, base: &place.base };
        let opened = client.open_pull(slug, &new)?;
        pulls.push(opened.clone());
        Ok(Published { pull: opened, left_out, large_files })
    }

    fn prepare(&mut self, place: &Place<'_>) -> Result<&mut Target> {
        let name = place.repo.to_string();
        if !self.found.contains_key(&name) {
            let repository = self.client.create_repository(&place.repo, DESCRIPTION)?;
            // The guards have not seen it, and someone else may have made it meanwhile.
            if !repository.is_private || repository.description != DESCRIPTION {
                let message = format!("{name} is not the private repository that was asked for");
                return Err(problem(message, "run again, which checks it"));
            }
            self.found.insert(name.clone(), Target { repository, pulls: Vec::new() });
        }
        let is_without_actions = self.is_own(place) && !self.keeps_actions;
        let target = self.found.get_mut(&name).expect("it was found or made");
        // Until the first PR, in case a run was killed just after making the repository.
        if is_without_actions && target.pulls.is_empty() {
            self.client.switch_off_actions(&target.repository.slug)?;
        }
        Ok(target)
    }
}
