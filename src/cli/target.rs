//! What `publish` and `collect` share: the forge, and where on it each case belongs.

use std::time::Duration;

use anyhow::Result;

use crate::dataset::{Case, Dataset};
use crate::forge::{Client, Host, NamedBy, Slug, Token};
use crate::publish::Place;
use crate::support::address::is_loopback;
use crate::support::error::{problem, usage};
use crate::support::wording::shell_word;

/// GitHub's limit of 100 characters, less the tag of a case.
const LONGEST_PREFIX: usize = 87;

#[derive(clap::Args, Debug)]
pub struct TargetArgs {
    /// Give each case a repository of its own, named REPO-<tag>
    #[arg(long)]
    pub repo_per_case: bool,
    /// Only these cases: ids, their starts, or '#N' for a PR [default: all]
    #[arg(long = "case", value_name = "CASE", value_delimiter = ',')]
    cases: Vec<String>,
    /// The forge's API: https://HOST/api/v3 for GitHub Enterprise, or /api/v1 for Gitea
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,
    /// The least time between two writes; raise it for a bot that has an hourly limit
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = parse_seconds)]
    pace: Duration,
}

pub fn parse_slug(text: &str) -> Result<Slug, &'static str> {
    Slug::parse(text).ok_or("expected OWNER/REPO; name a host other than github.com in --api-url")
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds, up to a day")
}

impl TargetArgs {
    pub fn host(&self) -> Result<Host> {
        Host::new(self.api_url.as_deref())
    }

    pub fn client(&self, needs_token: bool) -> Result<Client> {
        let host = self.host()?;
        if self.pace < Duration::from_secs(1) && !is_loopback(&host.web()) {
            return Err(usage("--pace is under a second", "forges ask for 1 or more"));
        }
        let token = Token::find(&host.web(), NamedBy::User)?;
        let client = Client::new(host.clone(), token)?.paced(self.pace);
        if needs_token && !client.has_token() {
            return Err(problem(
                format!("writing to {host} needs a token"),
                client.how_to_sign_in(),
            ));
        }
        Ok(client)
    }

    /// Oldest first: the first base becomes the default branch, and should hold no other case.
    pub fn places<'a>(&self, dataset: &'a Dataset, target: &Slug) -> Result<Vec<Place<'a>>> {
        if self.repo_per_case && target.name.len() > LONGEST_PREFIX {
            let hint = format!("with --repo-per-case it may have {LONGEST_PREFIX} characters");
            return Err(usage(format!("the name {} is too long", target.name), hint));
        }
        let mut cases: Vec<&Case> = match &self.cases[..] {
            [] => dataset.cases.iter().collect(),
            named => named.iter().map(|name| dataset.case(name)).collect::<Result<_>>()?,
        };
        cases.sort_by_key(|case| (&case.pr.merged_at, case.pr.number, &case.id));
        cases.dedup_by_key(|case| case.id.clone());
        cases.into_iter().map(|case| Place::of(dataset, case, target, self.repo_per_case)).collect()
    }

    /// The flags with which another command finds the same PRs.
    pub fn repeated(&self) -> String {
        let mut flags = String::from(if self.repo_per_case { " --repo-per-case" } else { "" });
        flags.extend(self.api_url.iter().map(|url| format!(" --api-url {}", shell_word(url))));
        flags.extend(self.cases.iter().map(|case| format!(" --case {}", shell_word(case))));
        flags
    }
}
