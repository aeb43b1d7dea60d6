//! `publish`: what reaches the forge, what is refused, and that no PR is opened twice.

use std::fs;
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

use assert_cmd::Command;
use serde_json::Value;

use super::git_http::TOKEN;
use super::hosting::{self, Hosted};
use super::shop::{Shop, Style, says};
use super::stand_in::Reply;
use crate::generate::cases;

pub const TRIAL: &str = "acme/trial";

impl Shop {
    /// With the dataset `data`, which has a case with one bug for each of `count` PRs.
    pub fn with_dataset(count: u64) -> Self {
        let shop = Self::with_prs(count);
        shop.edit(1, |pull| pull.body = Some("Thanks @friend, see acme/shop#9 and https://x.test"));
        let flags = ["--clean", "0", "--bugs", "1"];
        shop.run(&["generate", "acme/shop", "-o", "data"]).args(flags).assert().success();
        assert_eq!(cases(&shop.fixture, "data").len() as u64, count);
        shop.forge.take("");
        shop
    }

    /// `publish` or `collect` on `data`, signed in.
    pub fn on_forge(&self, command: &str, args: &[&str]) -> std::process::Command {
        let mut process = self.fixture.process(&[command, "data"]);
        process.args(args).args(["--api-url", &self.forge.url("/api/v3")]);
        process.args(if args.contains(&"--pace") { &[][..] } else { &["--pace", "0"] });
        process.env("GITHUB_TOKEN", TOKEN).env("PRSMITH_CACHE_DIR", self.fixture.path("cache"));
        process
    }

    pub fn publish(&self, to: &str, args: &[&str]) -> Command {
        Command::from_std(self.on_forge("publish", &[&["--to", to], args].concat()))
    }

    pub fn published(&self, name: &str) -> Vec<Value> {
        self.forge.state().hosting.repos.get(name).map(|it| it.pulls.clone()).unwrap_or_default()
    }

    pub fn hosted_git(&self, name: &str, args: &[&str]) -> String {
        hosting::git(&self.forge.state(), name, args).unwrap()
    }

    /// How many requests since the last call, other than GETs, have `in_url` in their URL.
    pub fn writes(&self, in_url: &str) -> usize {
        self.forge.take(in_url).iter().filter(|request| request.method != "GET").count()
    }
}

pub fn printed(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

pub fn bad_gateway() -> Option<Reply> {
    Some(Reply::error(502, "Bad Gateway").with("Retry-After", 0))
}

#[test]
fn nothing_is_written_without_yes() {
    let shop = Shop::with_dataset(2);
    let plan = printed(&mut shop.publish(TRIAL, &[]));
    assert!(plan.contains("would make a private repository and open 2 PRs"), "{plan}");
    says(&mut shop.publish(TRIAL, &[]), 0, &["earlier case's clean code", "--repo-per-case"]);
    says(shop.publish(TRIAL, &["--yes"]).env_remove("GITHUB_TOKEN"), 1, &["needs a token"]);
    fs::write(shop.fixture.path("prsmith.toml"), "yes = true").unwrap();
    says(&mut shop.publish(TRIAL, &[]), 2, &["`yes` is only read from a file that you name"]);
    assert_eq!(shop.writes(""), 0);
}

#[test]
fn each_pr_shows_its_case_and_gives_nothing_away() {
    let shop = Shop::with_dataset(2);
    let said = says(&mut shop.publish(TRIAL, &["--yes"]), 0, &[]);
    let pulls = shop.published(TRIAL);
    assert_eq!(pulls.len(), 2);
    assert_eq!(pulls[0]["body"], "Thanks someone, see and");
    for (pull, case) in pulls.iter().zip(cases(&shop.fixture, "data").iter().rev()) {
        let [base, head] = ["base", "head"].map(|end| pull[end]["ref"].as_str().unwrap());
        let git = |args: &[&str]| shop.hosted_git(TRIAL, args);
        let diff = shop.fixture.read(&format!("data/{}", case["diff"].as_str().unwrap()));
        let added = |diff: &str| diff.lines().filter(|it| it.starts_with('+')).collect::<String>();
        assert_eq!(added(&git(&["diff", base, head])), added(&diff));
        assert_eq!(git(&["rev-list", "--count", head]), "2");
        git(&["cat-file", "-e", &format!("{base}:AGENTS.md")]);
        let shown = format!("{pull}{}", git(&["log", "--format=%B", head]));
        for secret in ["friend", "#9", "x.test", case["id"].as_str().unwrap(), "injected"] {
            assert!(!shown.contains(secret), "{shown}");
        }
    }
    let state = shop.forge.state();
    let made = &state.hosting.repos[TRIAL];
    assert!(made.is_private && !made.runs_actions && !said.contains(TOKEN));
}

#[test]
fn a_rerun_opens_nothing_even_for_a_closed_pr() {
    let shop = Shop::with_dataset(3);
    shop.forge.state().page_cap = Some(1);
    shop.publish(TRIAL, &["--yes", "--case", "#1,#3"]).assert().success();
    shop.forge.state().hosting.repos.get_mut(TRIAL).unwrap().pulls[1]["state"] = "closed".into();
    assert!(printed(&mut shop.publish(TRIAL, &["--yes"])).contains("Opened 1 PR, beside 2"));
    shop.forge.take("");
    assert!(printed(&mut shop.publish(TRIAL, &["--yes"])).contains("Opened 0 PRs, beside 3"));
    assert_eq!((shop.writes(""), shop.published(TRIAL).len()), (0, 3));
}

#[test]
fn a_502_after_a_successful_create_repeats_nothing() {
    let shop = Shop::with_dataset(2);
    shop.forge.lose_post("/orgs/acme/repos", bad_gateway());
    shop.forge.lose_post("/pulls", bad_gateway());
    says(&mut shop.publish(TRIAL, &["--yes"]), 0, &["502"]);
    assert_eq!(
        [shop.writes("/orgs/"), shop.writes("/pulls"), shop.published(TRIAL).len()],
        [1, 2, 2]
    );
}

#[test]
fn a_create_that_was_lost_or_rate_limited_is_sent_again() {
    let shop = Shop::with_dataset(1);
    let secondary = Reply::error(403, "You have exceeded a secondary rate limit");
    let spent = Reply::error(429, "API rate limit exceeded").with("X-RateLimit-Remaining", 0);
    shop.forge.refuse_post("/pulls", secondary.with("Retry-After", 1));
    shop.forge.refuse_post("/pulls", spent.with("X-RateLimit-Reset", 0));
    shop.forge.refuse_post("/pulls", bad_gateway().unwrap());
    let start = Instant::now();
    says(&mut shop.publish(TRIAL, &["--yes"]), 0, &["rate limited; waiting 1 s", "502"]);
    assert!(start.elapsed() >= Duration::from_secs(2));
    assert_eq!([shop.writes("/pulls"), shop.published(TRIAL).len()], [4, 1]);
}

#[test]
fn writes_keep_their_pace() {
    let shop = Shop::with_dataset(1);
    let start = Instant::now();
    shop.publish(TRIAL, &["--yes", "--pace", "1.5"]).assert().success();
    assert_eq!(shop.writes("/api/"), 3);
    assert!(start.elapsed() >= Duration::from_secs(3));
}

#[test]
fn a_run_that_is_killed_while_it_waits_for_a_reply_is_resumed() {
    let shop = Shop::with_dataset(3);
    shop.forge.lose_post("/pulls", None);
    let mut process = shop.on_forge("publish", &["--to", TRIAL, "--yes"]);
    let mut child = process.stderr(Stdio::null()).spawn().unwrap();
    while shop.published(TRIAL).is_empty() {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(printed(&mut shop.publish(TRIAL, &["--yes"])).contains("Opened 2 PRs, beside 1"));
    assert_eq!([shop.writes("/pulls"), shop.published(TRIAL).len()], [3, 3]);
}

#[test]
fn one_refused_case_does_not_stop_the_others() {
    let shop = Shop::with_dataset(2);
    shop.forge.refuse_post("/pulls", Reply::error(403, &format!("Not for {TOKEN}")));
    let phrases = ["Not for ***", "1 case still to publish", "GITHUB_TOKEN may do this"];
    says(&mut shop.publish(TRIAL, &["--yes"]), 1, &phrases);
    assert_eq!(shop.published(TRIAL).len(), 1);
    shop.publish(TRIAL, &["--yes"]).assert().success();
    assert_eq!(shop.published(TRIAL).len(), 2);
}

#[test]
fn the_source_is_refused_under_any_name() {
    let shop = Shop::with_dataset(1);
    for (name, is_fork) in [("acme/copy", false), ("dev/shop", true)] {
        let hosted = Hosted { is_private: true, is_fork, ..Hosted::default() };
        hosting::host(&mut shop.forge.state(), name, hosted);
        shop.hosted_git(name, &["fetch", shop.fixture.repo().to_str().unwrap(), "main:main"]);
    }
    for name in ["acme/shop", "ACME/Shop", "acme/old-name"] {
        says(&mut shop.publish(name, &["--yes", "--allow-public"]), 1, &["the dataset's source"]);
    }
    says(&mut shop.publish("acme/copy", &["--yes"]), 1, &["holds the history of"]);
    says(&mut shop.publish("dev/shop", &[]), 0, &["is a fork"]);
    assert_eq!(shop.writes(""), 0);
}

#[test]
fn a_public_target_needs_a_public_source_or_insistence() {
    let shop = Shop::with_dataset(2);
    hosting::host(&mut shop.forge.state(), TRIAL, Hosted::default());
    shop.publish(TRIAL, &["--yes", "--case", "#1"]).assert().success();
    shop.forge.state().is_private = true;
    shop.forge.take("");
    says(&mut shop.publish(TRIAL, &["--yes"]), 1, &["is public", "--allow-public"]);
    assert_eq!(shop.writes(""), 0);
    shop.publish(TRIAL, &["--yes", "--allow-public"]).assert().success();
    assert_eq!(shop.published(TRIAL).len(), 2);
    assert!(shop.forge.state().hosting.repos[TRIAL].runs_actions);
}

#[test]
fn each_case_can_have_a_repository_of_its_own() {
    let shop = Shop::with_dataset(2);
    for _ in 0..2 {
        let said = says(&mut shop.publish("dev/trial", &["--yes", "--repo-per-case"]), 0, &[]);
        assert!(!said.contains("clean code"), "{said}");
    }
    let names: Vec<_> = shop.forge.state().hosting.repos.keys().cloned().collect();
    assert_eq!(names.len(), 2);
    for name in names {
        let [pull] = &shop.published(&name)[..] else { panic!("not one PR in {name}") };
        assert_eq!(pull["base"]["ref"], "main");
        assert_eq!(shop.hosted_git(&name, &["rev-list", "--all", "--count"]), "2");
    }
}

#[test]
fn an_apps_token_makes_the_repository_and_every_call_names_the_api_version() {
    let shop = Shop::with_dataset(1);
    shop.forge.state().hosting.is_app = true;
    shop.publish(TRIAL, &["--yes"]).assert().success();
    assert_eq!(shop.published(TRIAL).len(), 1);
    let calls = shop.forge.take("/api/");
    assert!(
        calls.len() > 3
            && calls.iter().all(|it| it.headers["x-github-api-version"] == "2022-11-28")
    );
}

#[test]
fn switching_actions_off_is_said_and_can_be_declined() {
    let shop = Shop::with_dataset(1);
    says(&mut shop.publish(TRIAL, &[]), 0, &["Copilot reviews only the diff", "--keep-actions"]);
    let said = says(&mut shop.publish(TRIAL, &["--yes", "--keep-actions"]), 0, &[]);
    assert!(!said.contains("Copilot") && shop.forge.state().hosting.repos[TRIAL].runs_actions);
}

#[test]
fn a_source_with_git_lfs_is_pushed_without_its_pointers() {
    let shop = Shop::new();
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n",
        "a".repeat(64)
    );
    shop.fixture.write("art/logo.png", pointer).commit("Add a logo");
    shop.merge(1, Style::Squash, 1);
    shop.run(&["generate", "acme/shop", "-o", "data", "--clean", "1"]).assert().success();
    // The first run pushes and then fails, so the second must make the very same commits.
    shop.forge.refuse_post("/pulls", Reply::error(403, "Not now"));
    shop.publish(TRIAL, &["--yes"]).assert().failure();
    says(&mut shop.publish(TRIAL, &["--yes"]), 0, &["1 Git LFS file, such as art/logo.png"]);
    let pull = &shop.published(TRIAL)[0];
    let [base, head] = ["base", "head"].map(|end| pull[end]["ref"].as_str().unwrap());
    assert_eq!(shop.hosted_git(TRIAL, &["diff", "--name-only", base, head]), "shop/part_1_1.py");
}

#[test]
fn a_push_that_a_rule_refuses_is_not_left_to_a_rerun() {
    let shop = Shop::with_dataset(1);
    hosting::host(&mut shop.forge.state(), TRIAL, Hosted { is_private: true, ..Hosted::default() });
    hosting::before_a_push(&shop.forge.state(), TRIAL, "echo 'GH013: rule violations' >&2; exit 1");
    let said = says(&mut shop.publish(TRIAL, &["--yes"]), 1, &["push protection or a ruleset"]);
    assert!(!said.contains("rerun"), "{said}");
}
