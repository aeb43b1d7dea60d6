//! What the forge says of a PR becomes the right range of commits.

use std::fs;

use serde_json::{Value, json};

use super::api::Pull;
use super::git_http::TOKEN;
use super::shop::{Shop, Style, funnel, numbers, says};
use crate::support::json_lines;

/// Every PR that qualifies as a clean case, newest first.
fn cases(shop: &Shop, folder: &str, token: &str) -> Vec<Value> {
    let args = ["generate", "acme/shop", "--clean", "1", "-o", folder];
    shop.run(&args).env("GITHUB_TOKEN", token).assert().success();
    json_lines(&shop.fixture.read(&format!("{folder}/cases.jsonl")))
}

fn outcomes(shop: &Shop) -> Vec<String> {
    let outcome =
        |line: &Value| format!("{} {}", line["number"], line["outcome"].as_str().unwrap());
    funnel(&mut shop.prs()).iter().map(outcome).collect()
}

#[test]
fn each_merge_style_gives_the_true_base_through_either_api() {
    let shop = Shop::new();
    let styles = [Style::Merge, Style::Squash, Style::Rebase, Style::FastForward];
    let mut expected = Vec::new();
    for (number, style) in (1..).zip(styles) {
        let base = shop.merge(number, style, 3);
        expected.insert(0, json!([number, base, shop.pull(number).merge_commit]));
    }
    shop.edit(4, |pull| (pull.author, pull.body) = (None, Some("Why, in caf\u{e9}s.")));

    let found = cases(&shop, "by-rest", "");
    let range = |case: &Value| json!([case["pr"]["number"], case["base_sha"], case["merged_sha"]]);
    assert_eq!(found.iter().map(range).collect::<Vec<_>>(), expected);
    assert_eq!(found[0]["pr"]["title"], "Title 4 from the forge");
    assert_eq!(found[0]["pr"]["body"], "Why, in caf\u{e9}s.");
    assert_eq!(found[0]["pr"]["url"], shop.forge.url("/acme/shop/pull/4"));
    assert!(shop.forge.take("/graphql").is_empty());

    assert_eq!(cases(&shop, "by-graphql", TOKEN), found);
    assert_eq!(shop.forge.take("/graphql").len(), 1);
}

#[test]
fn a_pr_whose_start_cannot_be_told_is_not_guessed_at() {
    let shop = Shop::new();
    shop.merge(1, Style::Rebase, 2);
    shop.fixture.git(&["update-ref", "-d", "refs/pull/1/head"]);
    shop.merge(2, Style::Squash, 1);
    shop.edit(2, |pull| pull.merge_commit = None);
    shop.merge(3, Style::Merge, 2);
    shop.merge(5, Style::Merge, 1);
    assert_eq!(outcomes(&shop)[0], "5 kept");
    shop.fixture.git(&["reset", "--hard", "HEAD^"]);

    let lost = |number| format!("{number} missing-objects");
    assert_eq!(outcomes(&shop), [lost(5), "3 kept".to_owned(), lost(2), lost(1)]);
    says(&mut shop.prs(), 0, &["count as missing-objects: 3"]);
}

#[test]
fn each_pr_of_a_stack_is_a_case_of_its_own() {
    let shop = Shop::new();
    shop.merge(2, Style::Merge, 3);
    let commit = |name: &str| shop.fixture.git(&["rev-parse", &format!("refs/pull/2/head{name}")]);
    let lower = Pull { number: 1, head: commit("~2"), ..shop.pull(2) };
    shop.forge.state().pulls.push(lower);
    let range = |case: &Value| json!([case["pr"]["number"], case["base_sha"], case["merged_sha"]]);
    assert_eq!(
        Vec::from_iter(cases(&shop, "data", "").iter().map(range)),
        [json!([2, commit("~2"), commit("")]), json!([1, commit("~3"), commit("~2")])]
    );
}

#[test]
fn only_prs_merged_into_the_default_branch_count() {
    let shop = Shop::with_prs(3);
    shop.edit(1, |pull| pull.base_branch = "master".to_owned());
    shop.edit(2, |pull| pull.merged_at = None);
    shop.fixture.git(&["switch", "-c", "release"]);
    shop.merge(4, Style::Squash, 1);
    shop.fixture.git(&["switch", "main"]);
    for mut prs in shop.prs_by_each_api() {
        assert_eq!(numbers(prs.args(["--max-prs", "2"])), [3, 1]);
        says(&mut prs, 0, &["#4 into release"]);
    }
}

#[test]
fn an_app_is_a_bot_through_either_api() {
    let shop = Shop::with_prs(1);
    shop.edit(1, |pull| pull.author = Some("tidy[bot]"));
    let [rest, graphql] = shop.prs_by_each_api().map(|mut prs| funnel(&mut prs));
    assert_eq!(rest[0]["outcome"], "bot");
    assert_eq!(rest, graphql);
}

#[test]
fn a_dataset_clones_its_source_again_but_cannot_direct_the_token() {
    let shop = Shop::new();
    shop.merge(1, Style::Rebase, 2);
    let id = cases(&shop, "dataset", TOKEN)[0]["id"].as_str().unwrap().to_owned();
    let checkout = |folder| {
        let mut command = shop.fixture.prsmith(&["checkout", "dataset", &id, folder]);
        command.env("PRSMITH_CACHE_DIR", shop.fixture.path(&format!("cache-{folder}")));
        command.env("GITHUB_TOKEN", TOKEN).env("GH_ENTERPRISE_TOKEN", TOKEN);
        command
    };
    checkout("public").assert().success();
    assert!(shop.fixture.path("public/shop/part_1_2.py").is_file());

    shop.forge.state().is_private = true;
    shop.forge.take("/");
    says(&mut checkout("private"), 1, &["cannot fetch"]);
    assert!(shop.forge.take("/").iter().all(|request| request.authorization().is_none()));
    checkout("private")
        .env("GH_HOST", shop.forge.url("").replace("http://", ""))
        .assert()
        .success();

    let manifest = shop.fixture.read("dataset/dataset.json");
    for (location, said) in [
        ("ext::touch marker", "neither a folder here nor a git URL"),
        ("--upload-pack=touch marker", "is no longer at"),
    ] {
        let forged = manifest.replace(&shop.forge.url("/acme/shop.git"), location);
        fs::write(shop.fixture.path("dataset/dataset.json"), forged).unwrap();
        says(&mut checkout("forged"), 1, &[said]);
        assert!(!shop.fixture.path("marker").exists());
    }
}

#[test]
fn commits_that_the_forge_has_lost_are_not_blamed_on_the_clone() {
    let shop = Shop::with_prs(1);
    shop.edit(1, |pull| pull.merge_commit = None);
    let said = says(&mut shop.prs(), 0, &["1 were missing-objects", "try --commits"]);
    assert!(!said.contains("--depth"), "{said}");
}
