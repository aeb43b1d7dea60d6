//! A repository on the stand-in, with PRs merged in each of GitHub's ways.

use assert_cmd::Command;
use serde_json::Value;

use super::api::Pull;
use super::git_http::TOKEN;
use super::stand_in::StandIn;
use crate::support::{Fixture, json_lines};

#[derive(Clone, Copy)]
pub enum Style {
    Merge,
    Squash,
    Rebase,
    FastForward,
}

pub struct Shop {
    pub fixture: Fixture,
    pub forge: StandIn,
}

impl Shop {
    pub fn new() -> Self {
        let fixture = Fixture::new();
        fixture.write("README.md", "A shop.\n").commit("Start");
        Self { forge: StandIn::serving(fixture.repo()), fixture }
    }

    /// With PRs 1 to `count`, squashed in that order.
    pub fn with_prs(count: u64) -> Self {
        let shop = Self::new();
        for number in 1..=count {
            shop.merge(number, Style::Squash, 1);
        }
        shop
    }

    /// Merges a PR that adds a file a commit into the current branch, and returns its true base.
    /// No message names the PR, so only the forge knows of it.
    pub fn merge(&self, number: u64, style: Style, commits: usize) -> String {
        let fixture = &self.fixture;
        let branch = fixture.git(&["branch", "--show-current"]);
        let fork = fixture.git(&["rev-parse", "HEAD"]);
        fixture.git(&["switch", "-q", "--detach"]);
        let mut head = String::new();
        for part in 1..=commits {
            let name = format!("part_{number}_{part}");
            head = fixture.write(&format!("shop/{name}.py"), source(&name)).commit("Add a part");
        }
        fixture.git(&["update-ref", &format!("refs/pull/{number}/head"), &head]);
        fixture.git(&["switch", "-q", &branch]);
        let base = match style {
            Style::FastForward => fork.clone(),
            // With the PR's own subject and author, so that it could pass for one of its commits.
            _ => fixture.write(&format!("notes/{number}.txt"), "Pushed.\n").commit("Add a part"),
        };
        match style {
            Style::Merge => fixture.git(&["merge", "--no-ff", "-m", "Join the parts", &head]),
            Style::FastForward => fixture.git(&["merge", "--ff-only", &head]),
            Style::Rebase => fixture.git(&["cherry-pick", &format!("{fork}..{head}")]),
            Style::Squash => {
                fixture.git(&["merge", "--squash", &head]);
                fixture.commit("Add a part")
            }
        };
        let tip = fixture.git(&["log", "-1", "--format=%H %ct"]);
        let (merge_commit, time) = tip.split_once(' ').unwrap();
        let time = time.parse().unwrap();
        self.forge.state().pulls.push(Pull {
            number,
            author: Some("dev"),
            body: None,
            merged_at: Some(time),
            updated_at: time,
            base_branch: branch,
            base: fork,
            head,
            merge_commit: Some(merge_commit.to_owned()),
        });
        base
    }

    /// Changes what the forge says of a PR.
    pub fn edit(&self, number: u64, edit: impl FnOnce(&mut Pull)) {
        edit(self.forge.state().pulls.iter_mut().find(|pull| pull.number == number).unwrap());
    }

    pub fn pull(&self, number: u64) -> Pull {
        self.forge.state().pulls.iter().find(|pull| pull.number == number).unwrap().clone()
    }

    /// The binary, aimed at the stand-in, with a funnel that lets small and recent PRs through.
    pub fn process(&self, args: &[&str]) -> std::process::Command {
        let mut command = self.fixture.process(args);
        command.args(["--api-url", &self.forge.url("/api/v3"), "--settle", "0"]);
        command.args(["--min-files", "1", "--min-lines", "1", "--min-source-lines", "1"]);
        command.args(["--violations=0..3", "--obvious=1"]);
        command.env("PRSMITH_CACHE_DIR", self.fixture.path("cache"));
        command
    }

    pub fn run(&self, args: &[&str]) -> Command {
        Command::from_std(self.process(args))
    }

    /// `prs --json`, without a token and so through REST.
    pub fn prs(&self) -> Command {
        self.run(&["prs", "acme/shop", "--json"])
    }

    /// `prs --json`, with a token and so through GraphQL.
    pub fn prs_signed_in(&self) -> Command {
        let mut command = self.prs();
        command.env("GITHUB_TOKEN", TOKEN);
        command
    }

    pub fn prs_by_each_api(&self) -> [Command; 2] {
        [self.prs(), self.prs_signed_in()]
    }

    /// The number of pages of PRs asked for since the last call, through either API.
    pub fn pages_read(&self) -> usize {
        self.forge.take("/pulls").len() + self.forge.take("/graphql").len()
    }
}

fn source(name: &str) -> String {
    format!(
        "def {name}(prices, limit):
    total = 0
    for price in prices:
        if price is None:
            continue
        total += price
    if total > limit:
        raise ValueError(total)
    return total
"
    )
}

/// The funnel lines of a successful run.
pub fn funnel(command: &mut Command) -> Vec<Value> {
    json_lines(str::from_utf8(&command.assert().success().get_output().stdout).unwrap())
}

pub fn numbers(command: &mut Command) -> Vec<u64> {
    funnel(command).iter().map(|line| line["number"].as_u64().unwrap()).collect()
}

/// Asserts the exit code and that stderr has each phrase, and returns stderr.
#[track_caller]
pub fn says(command: &mut Command, code: i32, phrases: &[&str]) -> String {
    let stderr =
        String::from_utf8(command.assert().code(code).get_output().stderr.clone()).unwrap();
    for phrase in phrases {
        assert!(stderr.contains(phrase), "no `{phrase}` in: {stderr}");
    }
    stderr
}
