//! Sources that need a network: git URLs and repositories on a forge.

mod address;
mod forge;
mod landing;
mod mirror;

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use url::Url;

use self::address::GitUrl;
pub use self::forge::Forge;
use self::landing::Mainline;
use self::mirror::Mirror;
use super::{MergedPr, Options, Source, listing};
use crate::dataset::Case;
use crate::forge::{Client, Host, Login, NamedBy, Repository, Slug, Token, Window};
use crate::git::{ObjectId, Repo};
use crate::support::address::is_loopback;
use crate::support::error::problem;
use crate::support::terminal;

/// An older clone may lack the commits of a dataset that was made elsewhere.
const FRESH_FOR: Duration = Duration::from_secs(3600);

/// Opens a git URL or `owner/name`, and brings its cached clone up to date.
pub fn open(spec: &str, options: &Options) -> Result<Source> {
    let host = Host::new(options.api_url.as_deref())?;
    if let Some(slug) = Slug::parse(spec) {
        let token = Token::find(&host.web(), NamedBy::User)?;
        return open_on_forge(host, token, &slug, None, options);
    }
    let (url, login) = GitUrl::parse(spec)?;
    let Some(slug) = host.slug_in(&url.parsed) else {
        return from_history(&fetch(url, login)?, options);
    };
    let token = match login {
        Some(login) if url.parsed.origin() == host.web().origin() => {
            Token::from_url(login, &url.parsed)
        }
        _ => Token::find(&host.web(), NamedBy::User)?,
    };
    match url.parsed.scheme() {
        "http" | "https" => open_on_forge(host, token, &slug, None, options),
        // An ssh key opens a private repository to git, but not to the API.
        _ if token.is_none() => {
            terminal::note(format!("no token for {host}, so PRs are read from commit messages"));
            from_history(&fetch(url, None)?, options)
        }
        _ => open_on_forge(host, token, &slug, Some(url), options),
    }
}

/// Opens the cached clone of a dataset's source, and clones it again if it is gone.
pub fn reopen(location: &str) -> Result<Repo> {
    let url = located(location)?;
    let mirror = Mirror::of(url.clone())?;
    let age = mirror.age();
    if age.is_some_and(|age| age < FRESH_FOR) {
        return mirror.repo();
    }
    let token = Token::find(&url.parsed, NamedBy::Dataset)?;
    let mirror = mirror.with_login(token.map(|token| token.login));
    match mirror.update() {
        Err(error) if age.is_some() => terminal::warn(format!("using the cached clone: {error}")),
        updated => updated?,
    }
    mirror.repo()
}

/// Fetches the commits that these cases need and that the default branch lacks.
pub fn complete(location: &str, cases: &[&Case]) -> Result<()> {
    let url = located(location)?;
    let mirror = Mirror::of(url.clone())?;
    let fixes = cases.iter().flat_map(|case| &case.issues).flat_map(|issue| &issue.fixed_by);
    let commits = cases.iter().map(|case| &case.merged_sha).chain(fixes.map(|fix| &fix.commit));
    let lacking = mirror.lacking(&commits.map(|id| id.parse()).collect::<Result<Vec<_>>>()?)?;
    if lacking.is_empty() {
        return Ok(());
    }
    let login = Token::find(&url.parsed, NamedBy::Dataset)?.map(|token| token.login);
    let pulls: Vec<_> = cases.iter().filter_map(|case| case.pr.number).collect();
    mirror.with_login(login).fetch_commits(&pulls, &lacking)
}

/// A remote's URL as others can use it: without credentials, and not a file of this machine.
pub fn public_url(remote: &str) -> Option<String> {
    let (url, _) = GitUrl::parse(remote).ok()?;
    // One letter is a drive.
    let is_public = url.parsed.scheme() != "file" && url.parsed.host_str()?.len() > 1;
    is_public.then(|| url.as_str().to_owned())
}

pub fn located(location: &str) -> Result<GitUrl> {
    let in_full = Slug::parse(location).map(|slug| format!("https://github.com/{slug}.git"));
    GitUrl::parse(in_full.as_deref().unwrap_or(location)).map(|(url, _)| url).map_err(|_| {
        problem(
            "the dataset's source is neither a folder here nor a git URL",
            "correct its `location` in dataset.json",
        )
    })
}

/// `url` is where to fetch from, if not from the forge's own choice.
fn open_on_forge(
    host: Host,
    token: Option<Token>,
    slug: &Slug,
    url: Option<GitUrl>,
    options: &Options,
) -> Result<Source> {
    let web = host.web();
    let client = Client::new(host, token.clone())?;
    let repository = client.repository(slug)?;
    if !repository.slug.to_string().eq_ignore_ascii_case(&slug.to_string()) {
        terminal::note(format!("{slug} is now {}", repository.slug));
    }
    let url = url.map_or_else(|| clone_url(&repository, &web), Ok)?;
    let login = token.filter(|_| url.parsed.origin() == web.origin()).map(|token| token.login);
    let mirror = fetch(url, login)?;
    if options.commits {
        return from_history(&mirror, options);
    }
    let mut heads = HashMap::new();
    let source = source(&mirror, options, |repo, tip| {
        let mainline = Mainline::new(
            repo,
            options.branch.as_ref().unwrap_or(&repository.default_branch),
            tip,
        )?;
        listed_prs(&client, &repository, &mainline, &mirror, options, &mut heads)
    })?;
    Ok(Source { forge: Some(Forge { client, repository, mirror, heads }), ..source })
}

fn clone_url(repository: &Repository, web: &Url) -> Result<GitUrl> {
    let given = &repository.clone_url;
    let as_file = Url::from_file_path(Path::new(given)).ok();
    let url = GitUrl::parse(as_file.as_ref().map_or(given, Url::as_str)).ok().map(|(url, _)| url);
    // Only a server on this machine has any business naming its files.
    url.filter(|url| url.parsed.scheme() != "file" || is_loopback(web))
        .with_context(|| format!("{web} gives no usable clone URL for {}", repository.slug))
}

fn fetch(url: GitUrl, login: Option<Login>) -> Result<Mirror> {
    let mirror = Mirror::of(url)?.with_login(login);
    mirror.update()?;
    Ok(mirror)
}

fn source(
    mirror: &Mirror,
    options: &Options,
    find_prs: impl FnOnce(&Repo, ObjectId) -> Result<Vec<MergedPr>>,
) -> Result<Source> {
    let branch = options.branch.as_ref().map(|name| mirror.fetch_branch(name)).transpose()?;
    let repo = mirror.repo()?;
    let tip = branch.map_or_else(|| repo.tip(), |name| repo.branch(&name))?;
    let prs = find_prs(&repo, tip)?;
    Ok(Source {
        name: mirror.url.name(),
        location: mirror.url.as_str().to_owned(),
        repo,
        tip,
        prs,
        forge: None,
    })
}

fn from_history(mirror: &Mirror, options: &Options) -> Result<Source> {
    source(mirror, options, |repo, tip| listing::merged_prs(repo, tip, options))
}

fn listed_prs(
    client: &Client,
    repository: &Repository,
    mainline: &Mainline,
    mirror: &Mirror,
    options: &Options,
    heads: &mut HashMap<u64, ObjectId>,
) -> Result<Vec<MergedPr>> {
    let branch = options.branch.as_ref().unwrap_or(&repository.default_branch);
    let counts = &|pull: &_| mainline.received(pull);
    let window = Window { newest: options.max_prs, since: options.since, counts };
    let known = client.merged_pulls(repository, &window)?;
    let (pulls, elsewhere): (Vec<_>, Vec<_>) = window.select(&known).partition(|pull| counts(pull));
    if let Some(example) = elsewhere.first() {
        terminal::note(format!(
            "PRs merged into branches other than {branch} are left out: {}, such as #{} into {}",
            elsewhere.len(),
            example.number,
            example.base_branch
        ));
    }
    heads.extend(
        pulls
            .iter()
            .filter_map(|it| Some((it.number, it.head.as_ref()?.parse::<ObjectId>().ok()?))),
    );
    let prs = mainline.place(&pulls, &known, mirror)?;
    let unplaced = prs.iter().filter(|pr| pr.base.is_none()).count();
    if unplaced > 0 {
        terminal::note(format!(
            "PRs whose commits cannot be told apart on {branch} count as missing-objects: {unplaced}"
        ));
    }
    Ok(prs)
}
