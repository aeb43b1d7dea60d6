//! Finds a dataset's source again: where the user says, where it was, or upstream.

use std::path::{Path, absolute};

use anyhow::Result;

use super::remote::{self, public_url};
use super::{is_remote, reopen};
use crate::dataset::{Case, Dataset, SourceInfo};
use crate::git::Repo;
use crate::support::error::{problem, usage};
use crate::support::terminal;
use crate::support::wording::shell_word;

/// The URL from which others can clone the repository, without credentials.
pub fn upstream(repo: &Repo) -> Result<Option<String>> {
    Ok(repo.origin()?.as_deref().and_then(public_url))
}

/// The place that the user gives for this source, if they give one: as `NAME=PLACE`, or alone.
pub fn given_place<'a>(
    dataset: &Dataset,
    source: &SourceInfo,
    given: &'a [String],
) -> Result<Option<&'a str>> {
    let mut unnamed = Vec::new();
    let mut own = None;
    for text in given {
        match split_name(dataset, text)? {
            (Some(name), place) if name == source.name => own = Some(place),
            (Some(_), _) => {}
            (None, place) => unnamed.push(place),
        }
    }
    if own.is_some() || dataset.manifest.sources.len() == 1 {
        return Ok(own.or(unnamed.pop()));
    }
    let case = dataset.cases.iter().find(|case| case.repo == source.name);
    let commit = case.map_or(&source.tip, |case| &case.base_sha).parse()?;
    for place in unnamed {
        if open_place(place)?.has(commit)? {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

fn split_name<'a>(dataset: &Dataset, text: &'a str) -> Result<(Option<&'a str>, &'a str)> {
    let is_named =
        |(name, _): &(&str, &str)| !name.contains(['/', ':']) && !Path::new(text).exists();
    let Some((name, place)) = text.split_once('=').filter(is_named) else {
        return Ok((None, text));
    };
    let names = Vec::from_iter(dataset.manifest.sources.iter().map(|it| it.name.as_str()));
    if !names.contains(&name) {
        let hint = format!("its sources are {}", names.join(", "));
        return Err(usage(format!("the dataset has no source `{name}`"), hint));
    } else if place.starts_with("~/") && !Path::new(place).exists() {
        let message = format!("the shell leaves `~` as it is after `{name}=`");
        return Err(usage(message, "write $HOME in its place"));
    }
    Ok((Some(name), place))
}

/// Where the dataset says that the source is; upstream, if that is a folder that is gone.
pub fn recorded_place(dataset: &Dataset, source: &SourceInfo) -> Result<String> {
    let place = dataset.location(source)?;
    let is_gone = source.bundled().is_none() && !is_remote(&place) && !Path::new(&place).exists();
    match source.upstream.as_deref().and_then(public_url).filter(|_| is_gone) {
        Some(url) => {
            terminal::note(format!("{place} is gone, so {} comes from {url}", source.name));
            Ok(url)
        }
        None => Ok(place),
    }
}

/// The repository behind a case. `given` are the places that the user names.
pub fn open_for(dataset: &Dataset, case: &Case, given: &[String]) -> Result<Repo> {
    let source = dataset.source_of(case)?;
    let open = |place: &str| {
        let repo = open_place(place)?;
        let cases = Vec::from_iter(dataset.cases.iter().filter(|it| it.repo == source.name));
        // A case's commits may be on another branch than the default, or on none.
        if is_remote(place)
            && let Err(error) = remote::complete(place, &cases)
        {
            terminal::warn(format!("cannot fetch the commits that were reviewed: {error:#}"));
        }
        anyhow::Ok(repo)
    };
    match given_place(dataset, source, given)? {
        Some(place) => open(place),
        None => open(&recorded_place(dataset, source)?).map_err(|error| {
            let name = shell_word(&source.name);
            let hint =
                format!("if the repository has moved, give its place with --source {name}=PATH");
            problem(format!("cannot open the source of {}: {error:#}", source.name), hint)
        }),
    }
}

fn open_place(place: &str) -> Result<Repo> {
    match Path::new(place) {
        path if path.exists() => reopen(&absolute(path)?.to_string_lossy()),
        _ => reopen(place),
    }
}
