//! `collect`: bots' comments become findings, and a missing review never reads as a clean one.

use std::fs;

use assert_cmd::Command;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::hosting::account;
use super::publish::{TRIAL, bad_gateway, printed};
use super::shop::{Shop, says};
use crate::generate::cases;
use crate::support::json_lines;

const BOT: &str = "critic[bot]";

impl Shop {
    /// Adds an item by `login` to one of the forge's lists.
    pub fn say(&self, list: &str, login: &str, mut item: Value) {
        let mut state = self.forge.state();
        let list = state.hosting.lists.entry(list.to_owned()).or_default();
        (item["id"], item["user"]) = (json!(list.len() + 1), account(login));
        list.push(item);
    }

    fn collect(&self, args: &[&str]) -> Command {
        let args = [&["--from", TRIAL, "-o", "bots.jsonl"], args].concat();
        Command::from_std(self.on_forge("collect", &args))
    }

    fn collected(&self, field: &str) -> Vec<Value> {
        json_lines(&self.fixture.read("bots.jsonl")).iter().map(|it| it[field].clone()).collect()
    }
}

fn published(count: u64) -> Shop {
    let shop = Shop::with_dataset(count);
    shop.publish(TRIAL, &["--yes"]).assert().success();
    shop.forge.take("");
    shop
}

#[test]
fn comments_are_collected_and_scored() {
    let shop = published(3);
    let issue = cases(&shop.fixture, "data")[2]["issues"][0].clone();
    let comment = json!({
        "path": issue["file_path"], "original_line": issue["end_line"], "body": issue["description"],
    });
    shop.say("acme/trial/pulls/1/comments", BOT, comment.clone());
    shop.say("acme/trial/pulls/1/comments", BOT, comment);
    shop.say("acme/trial/pulls/1/comments", BOT, json!({"body": "Indeed.", "in_reply_to_id": 1}));
    shop.say("acme/trial/pulls/1/comments", "dev", json!({"body": "A note to myself."}));
    shop.say("acme/trial/pulls/2/reviews", BOT, json!({"state": "APPROVED"}));
    shop.say("acme/trial/pulls/3/reviews", BOT, json!({"state": "PENDING"}));
    shop.say("acme/trial/issues/3/comments", BOT, json!({"body": "All looks well."}));
    shop.forge.state().page_cap = Some(2);

    let report = printed(&mut shop.collect(&[]));
    assert!(report.starts_with("critic[bot] reviewed 2 of 3 PRs: 1 finding\n"), "{report}");
    assert!(report.contains("/acme/trial/pull/3  (it commented"), "{report}");
    assert_eq!(shop.collected("status"), [json!(null), json!("no-findings"), json!("failed")]);
    let scores = shop.fixture.stdout(&["score", "data", "bots.jsonl", "--json"]);
    let scores: Value = serde_json::from_str(&scores).unwrap();
    let bot = &scores["reviewers"][0];
    assert_eq!(
        [&bot["true_positives"], &bot["false_positives"], &bot["false_negatives"]],
        [1, 0, 2]
    );
    assert_eq!(bot["failures"][0]["reason"], "it has not reviewed the PR");

    shop.collect(&["--bot", "critic", "--done-when", "LOOKS WELL"]).assert().success();
    assert_eq!(shop.collected("status")[2], "no-findings");
    assert_eq!(shop.collected("reviewer"), [BOT; 3]);
    assert_eq!(shop.writes(""), 0);
}

#[test]
fn copilot_is_one_reviewer_and_its_spent_quota_is_no_review() {
    let (shop, copilot) = (published(3), "copilot-pull-request-reviewer[bot]");
    let review = |number: u64, body: &str| {
        let review = json!({"state": "COMMENTED", "body": body});
        shop.say(&format!("acme/trial/pulls/{number}/reviews"), copilot, review);
    };
    review(1, "## Pull request overview\n\nIt adds a part.");
    let comment =
        json!({"path": "a.py", "original_line": 2, "body": "Lost", "pull_request_review_id": 1});
    shop.say("acme/trial/pulls/1/comments", "Copilot", comment);
    review(2, "## Pull request overview\n\nIt handles the error for a quota exceeded.");
    review(3, "Copilot was unable to review this pull request: the quota limit is reached.");
    for flags in [&[][..], &["--bot", "copilot"]] {
        let report = printed(&mut shop.collect(flags));
        assert!(report.contains("/pull/3  (it said: Copilot was unable"), "{report}");
        assert_eq!(shop.collected("reviewer"), [copilot; 3]);
        assert_eq!(shop.collected("status"), [json!(null), json!("no-findings"), json!("failed")]);
    }
}

#[test]
fn pr_agents_reviews_are_read_from_the_conversation() {
    let shop = published(3);
    let path = "shop/part_1_1.py";
    let hash: String = Sha256::digest(path).iter().map(|byte| format!("{byte:02x}")).collect();
    let link = format!("https://example.com/acme/trial/pull/1/files#diff-{hash}");
    let guide = |row: &str| {
        format!("## PR Reviewer Guide 🔍\n\n<table>\n<tr><td>{row}</td></tr>\n</table>\n")
    };
    let areas = format!(
        "⚡&nbsp;<strong>Recommended focus areas for review</strong><br><br>\n\n\
         <details><summary><a href='{link}R3-R6'><strong>Possible Issue</strong></a>\n\n\
         The total is lost.\n</summary>\n\n```python\ntotal = price\n```\n\n</details>\n\n\
         <strong>Tests</strong><br>There are none.\n\n"
    );
    let suggestions = format!(
        "## PR Code Suggestions ✨\n\n<table><tr><td>\n\n<details><summary>Keep the sum</summary>\n\n___\n\n\n\
         **Add to <code>total</code>.**\n\n[{path} [6]]({link}R6)\n\n```diff\n+a\n```\n</details></td></tr></table>"
    );
    for (number, body) in [
        (1, guide(&areas)),
        (1, suggestions),
        (2, guide("⚡&nbsp;<strong>No major issues detected</strong>")),
        (3, "Failed to review PR".to_owned()),
    ] {
        // Under the account that opened the PRs, as with a personal token.
        shop.say(&format!("acme/trial/issues/{number}/comments"), "dev", json!({"body": body}));
    }
    shop.collect(&[]).assert().success();
    assert_eq!(
        json!(shop.collected("message")),
        json!([
            "Tests\nThere are none.",
            "Possible Issue\n\nThe total is lost.",
            "Keep the sum\n\nAdd to `total`.",
            null,
            null
        ])
    );
    assert_eq!(json!(shop.collected("file")), json!([null, path, path, null, null]));
    assert_eq!(json!(shop.collected("start_line")), json!([null, 3, 6, null, null]));
    assert_eq!(shop.collected("status")[3..], ["no-findings", "failed"]);
}

#[test]
fn a_comment_is_placed_on_the_published_commit() {
    let shop = published(1);
    let head = shop.published(TRIAL)[0]["head"]["ref"].as_str().unwrap().to_owned();
    let git = |args: &[&str]| shop.hosted_git(TRIAL, args);
    let (first, tree) = (git(&["rev-parse", &head]), format!("{head}^{{tree}}"));
    let who = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"];
    let later = git(&[&who[..], &["commit-tree", &tree, "-p", &head, "-m", "More"]].concat());
    git(&["branch", "-f", &head, &later]);
    for mut comment in [
        json!({"body": "moved", "line": 9, "original_start_line": 2, "original_line": 4}),
        json!({"body": "file", "subject_type": "file", "original_line": 1}),
        json!({"body": "old", "side": "LEFT", "original_line": 6, "diff_hunk": "@@ -5,2 +7,1 @@\n a\n-b"}),
    ] {
        (comment["path"], comment["original_commit_id"]) = (json!("a.py"), json!(first));
        shop.say("acme/trial/pulls/1/comments", BOT, comment);
    }
    shop.say("acme/trial/pulls/1/comments", BOT, json!({"body": "x", "original_commit_id": later}));
    says(&mut shop.collect(&[]), 0, &["left out 1 comment on commits that were added"]);
    assert_eq!(shop.collected("message"), ["file", "moved", "old"]);
    assert_eq!(shop.collected("start_line"), [json!(null), json!(2), json!(8)]);
    assert_eq!(shop.collected("end_line"), [json!(null), json!(4), json!(8)]);
}

#[test]
fn a_bot_is_asked_again_once_where_it_has_not_reviewed() {
    let shop = published(3);
    shop.say("acme/trial/pulls/1/reviews", BOT, json!({"state": "COMMENTED"}));
    shop.forge.state().hosting.repos.get_mut(TRIAL).unwrap().pulls[2]["state"] = "closed".into();
    says(&mut shop.collect(&["--retrigger", "/review"]), 2, &["exactly one --bot"]);
    shop.forge.lose_post("/comments", bad_gateway());
    for _ in 0..2 {
        shop.collect(&["--bot", "critic", "--retrigger", "/review"]).assert().success();
    }
    assert_eq!(shop.writes(""), 1);
    assert_eq!(
        shop.forge.state().hosting.lists["acme/trial/issues/2/comments"][0]["body"],
        "/review"
    );
}

#[test]
fn what_cannot_be_collected_is_explained_and_nothing_is_lost() {
    let shop = published(2);
    says(&mut shop.collect(&[]), 1, &["nobody has reviewed the 2 PRs"]);
    says(&mut shop.collect(&["--repo-per-case"]), 1, &["found no PR", "flags that `publish` had"]);
    says(shop.collect(&[]).env_remove("GITHUB_TOKEN"), 1, &["if it is private"]);

    let diff = format!("data/{}", cases(&shop.fixture, "data")[0]["diff"].as_str().unwrap());
    fs::write(shop.fixture.path(&diff), shop.fixture.read(&diff) + "+more\n").unwrap();
    says(&mut shop.collect(&["--bot", BOT]), 0, &["found no PR for 1 case"]);
    assert_eq!(
        shop.collected("error"),
        ["it has not reviewed the PR", "the case is not published"]
    );

    fs::write(shop.fixture.path("bots.jsonl"), "my notes").unwrap();
    says(&mut shop.collect(&["--bot", BOT]), 1, &["`collect` did not write it"]);
    assert_eq!(shop.fixture.read("bots.jsonl"), "my notes");
}
