//! Refuses a target that is the source, or that would show private code to everyone.

use anyhow::Result;

use super::{Place, Targets};
use crate::dataset::{Dataset, SourceInfo};
use crate::forge::{Client, Host, Repository, Slug};
use crate::git::Repo;
use crate::source::slug_on;
use crate::support::error::problem;
use crate::support::terminal;

/// One of a dataset's sources, with the names that it has on the target's forge.
pub struct Upstream<'a> {
    source: &'a SourceInfo,
    names: Vec<Slug>,
    /// The base of its oldest case, which any copy of it is likeliest to hold.
    old_commit: &'a str,
}

impl<'a> Upstream<'a> {
    /// `None` for a source without cases. `repo` is its clone, if that is open.
    pub fn of(
        dataset: &'a Dataset,
        source: &'a SourceInfo,
        repo: Option<&Repo>,
        host: &Host,
    ) -> Result<Option<Self>> {
        let cases = dataset.cases.iter().filter(|case| case.repo == source.name);
        let mut places = repo.map(Repo::remotes).transpose()?.unwrap_or_default();
        places.extend(source.bundled().is_none().then(|| source.location.clone()));
        places.extend(source.upstream.clone());
        places.extend(cases.clone().filter_map(|case| case.pr.url.clone()));
        let mut names: Vec<_> = places.iter().filter_map(|place| slug_on(host, place)).collect();
        names.sort_by_key(Slug::to_string);
        names.dedup();
        let oldest = cases.min_by_key(|case| &case.pr.merged_at);
        Ok(oldest.map(|case| Self { source, names, old_commit: &case.base_sha }))
    }

    pub fn refuse_name(&self, target: &Slug) -> Result<()> {
        let is_same = |name: &Slug| name.to_string().eq_ignore_ascii_case(&target.to_string());
        if self.names.iter().any(is_same) { Err(self.is_source(target, "is")) } else { Ok(()) }
    }

    /// Also catches the source under another name, and a clone that names no remote.
    fn refuse_history(&self, client: &Client, target: &Repository) -> Result<()> {
        let slug = &target.slug;
        self.refuse_name(slug)?;
        if !client.has_commit(slug, self.old_commit.parse()?)? {
            return Ok(());
        }
        if !target.is_fork {
            return Err(self.is_source(slug, "holds the history of"));
        }
        for name in &self.names {
            if client.find_repository(name)?.is_some_and(|source| source.id == target.id) {
                return Err(self.is_source(slug, "is"));
            }
        }
        terminal::warn(format!(
            "{slug} is a fork, so a reviewer can read each PR as it was merged"
        ));
        terminal::hint("give --to a new name, for a repository that holds only the cases");
        Ok(())
    }

    fn is_source(&self, target: &Slug, relation: &str) -> anyhow::Error {
        problem(
            format!("{target} {relation} the dataset's source, {}", self.source.name),
            "give --to a new name, and a private repository is made for the cases",
        )
    }

    /// Whether anyone can read the very commits. A clone of a public repository may have others.
    fn is_public(&self, host: &Host) -> Result<bool> {
        let (anyone, tip) = (Client::new(host.clone(), None)?, self.source.tip.parse()?);
        Ok(self.names.iter().any(|name| anyone.has_commit(name, tip).unwrap_or(false)))
    }
}

/// Holds each target that exists against the sources. Those yet to be made will be private.
pub fn check(
    targets: &Targets<'_>,
    pending: &[&Place<'_>],
    upstreams: &[Upstream<'_>],
    host: &Host,
    allow_public: bool,
) -> Result<()> {
    let mut existing: Vec<_> = pending.iter().filter_map(|it| targets.repository(it)).collect();
    existing.dedup_by_key(|repository| repository.id);
    for target in &existing {
        upstreams.iter().try_for_each(|it| it.refuse_history(targets.client, target))?;
    }
    let Some(public) = existing.iter().find(|it| !it.is_private && !allow_public) else {
        return Ok(());
    };
    for upstream in upstreams {
        let name = &upstream.source.name;
        if pending.iter().any(|place| place.case.repo == *name) && !upstream.is_public(host)? {
            return Err(problem(
                format!("{} is public, and the code of {name} is not known to be", public.slug),
                "choose a private repository or a new name, or insist with --allow-public",
            ));
        }
    }
    Ok(())
}
