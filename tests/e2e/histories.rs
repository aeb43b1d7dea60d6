//! Histories and clones as people really have them.

use serde_json::Value;

use crate::funnel::{ANY_SIZE, code, merge, outcomes_of, shop};
use crate::support::{Fixture, json_lines};

fn add(shop: &Fixture, name: &str, message: &str) -> String {
    shop.write(&format!("{name}.py"), code(name)).commit(message)
}

fn flags<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [ANY_SIZE, &["--settle=0", "--bugs=0..3"], more].concat()
}

fn listed(shop: &Fixture, source: &str, more: &[&str]) -> String {
    outcomes_of(shop, source, &flags(more)).list()
}

fn told(shop: &Fixture, source: &str, more: &[&str]) -> String {
    shop.stderr(&[&["prs", source], &flags(more)[..]].concat(), 0)
}

#[test]
fn commits_that_name_one_pr_are_one_case_or_none() {
    let shop = shop();
    shop.git(&["remote", "add", "origin", "https://example.com/acme/shop.git"]);
    let base = shop.git(&["rev-parse", "HEAD"]);
    let trailer = |name| format!("Add {name}\n\nPR-URL: https://example.com/acme/shop/pull/1");
    let [.., last] = ["a", "b", "c"].map(|name| add(&shop, name, &trailer(name)));
    add(&shop, "d", "Start d (#2)");
    add(&shop, "e", "Add e (GH-3)");
    add(&shop, "f", "Finish d (#2)");
    add(&shop, "g", "Copy g\n\nPR-URL: https://example.com/acme/parser/pull/4");
    assert_eq!(listed(&shop, "shop", &[]), "1 kept, 3 kept");
    assert_eq!(listed(&shop, "shop", &["--max-prs=1"]), "3 kept");
    assert!(told(&shop, "shop", &[]).contains("left out: 2, such as those of #2"));

    shop.stdout(&[&["generate", "shop", "-o", "out"], &flags(&[])[..]].concat());
    let case = json_lines(&shop.read("out/cases.jsonl")).pop().unwrap();
    assert_eq!([&case["base_sha"], &case["merged_sha"]], [&Value::from(base), &last.into()]);
    assert_eq!(case["pr"]["url"], "https://example.com/acme/shop/pull/1");
}

#[test]
fn a_pushed_pull_hides_neither_prs_nor_their_reverts() {
    let shop = shop();
    shop.git(&["branch", "mine"]);
    add(&shop, "a", "Add a (#1)");
    let id = shop.write("b.py", code("b")).commit("Add b\n\nPiperOrigin-RevId: 4120\nPR Close #2");
    shop.write("b.py", "").commit("Automated g4 rollback of changelist 4120.");
    shop.git(&["switch", "-q", "mine"]);
    shop.write("README.md", "More.\n").commit("Reword");
    shop.git(&["merge", "-q", "-m", "Merge branch 'main' of example.com:acme/shop", "main"]);
    add(&shop, "c", "Add c (#3)");
    assert!(!shop.git(&["rev-list", "--first-parent", "HEAD"]).contains(&id));
    assert_eq!(listed(&shop, "shop", &[]), "1 kept, 2 reverted, 3 kept");
}

#[test]
fn a_merge_queues_batch_is_a_roll_up() {
    let shop = shop();
    for (name, subject) in [("a", "Merge #1 #2"), ("b", "Merge pull requests #3, #4 (#5)")] {
        merge(&shop, subject, || add(&shop, name, "Add"));
    }
    assert_eq!(listed(&shop, "shop", &[]), "1 too-large, 5 too-large");
}

#[test]
fn git_flow_is_read_from_its_own_branch() {
    let shop = shop();
    merge(&shop, "Merge pull request #9 from acme/develop\n\nRelease", || {
        merge(&shop, "Merge pull request #1 from acme/a\n\nAdd a", || add(&shop, "a", "Add a"))
    });
    let advice = told(&shop, "shop", &[]);
    assert!(advice.contains("--branch") && !advice.contains("--max-lines"), "{advice}");
    shop.git_in(&shop.path(""), &["clone", "-q", "shop", "copy"]);
    let url = format!("file://{}", shop.repo().display());
    for source in ["shop", "copy", &url] {
        assert_eq!(listed(&shop, source, &["--branch=main-work"]), "1 kept", "{source}");
    }
    assert!(shop.stderr(&["prs", "shop", "--branch=none"], 1).contains("no branch `none`"));
}

#[test]
fn a_hint_names_no_flag_that_was_given() {
    let shop = shop();
    shop.write("a.py", "LIMIT = 1\n").commit("Add a limit (#1)");
    let advice = shop.stderr(&[&["prs", "shop", "--settle=0"], ANY_SIZE].concat(), 0);
    assert!(advice.contains("--bugs 0..3") && !advice.contains("--violations"), "{advice}");
}

#[test]
fn the_state_of_a_clones_index_and_work_trees_does_not_matter() {
    let shop = shop();
    shop.write("app/a.py", code("a")).commit("Start a");
    shop.write("app/a.py", code("a") + &code("b")).commit("Add b (#1)");
    let url = format!("file://{}", shop.repo().display());
    for (name, change) in [
        ("sparse", &["sparse-checkout", "set", "--sparse-index", "docs"][..]),
        ("split", &["update-index", "--split-index"]),
    ] {
        shop.git_in(&shop.path(""), &["clone", "-q", &url, name]);
        shop.git_in(&shop.path(name), change);
        assert_eq!(listed(&shop, name, &[]), "1 kept", "{name}");
    }
    shop.git_in(&shop.path(""), &["clone", "-q", "--depth=2", &url, "shallow"]);
    shop.git_in(&shop.path("shallow"), &["worktree", "add", "-q", "../linked"]);
    assert!(told(&shop, "linked", &[]).contains("shallow clone"));
}

#[test]
fn another_users_clone_is_trusted_exactly_where_git_trusts_it() {
    let shop = shop();
    add(&shop, "a", "Add a (#1)");
    if std::os::unix::fs::chown(shop.repo(), Some(65_534), None).is_err() {
        return eprintln!("skipped: only root can give a folder away");
    }
    assert!(shop.stderr(&["prs", "shop"], 1).contains("safe.directory"));
    let setting = [("COUNT", "1"), ("KEY_0", "safe.directory"), ("VALUE_0", "*")];
    let setting = setting.map(|(name, value)| (format!("GIT_CONFIG_{name}"), value));
    shop.prsmith(&["prs", "shop"]).envs(setting).assert().success();
}

#[test]
fn what_a_repository_declares_not_to_be_its_runtime_source_takes_no_issue() {
    let shop = shop();
    let rust = "pub fn is_web(url: &str) -> bool {\n    url.starts_with(\"http:\") || url.starts_with(\"https:\")\n}\n";
    let modules = "#[cfg(test)]\nmod helpers;\n#[cfg(all(unix, test))] pub mod support;\n\
        #[cfg(test)]\n#[path = \"stub.rs\"]\nmod net;\n#[cfg(not(test))]\nmod net;\nmod cart;\n";
    for (path, text) in [
        (".gitattributes", "api/** linguist-generated\n*.out.py linguist-vendored=true\n"),
        ("api/.gitattributes", "own.py -linguist-generated\n"),
        (".editorconfig", "[made/*.py]\ngenerated_code = true\n"),
        ("client/.openapi-generator-ignore", ""),
        ("client/.openapi-generator/FILES", "calls.py\n"),
        ("copied/.gitrepo", ""),
        ("Cargo.toml", "[[test]]\nname = \"all\"\npath = \"src/all.rs\"\n"),
        ("probe/Cargo.toml", "[package.metadata]\ncargo-fuzz = true\n"),
        ("src/lib.rs", modules),
        ("src/cart.rs", "#[cfg(test)]\nmod fake;\n"),
    ] {
        shop.write(path, text);
    }
    shop.commit("Declare");
    let own = ["api/own.py", "client/extra.py", "src/net.rs", "src/fake.rs"];
    let others = [
        "api/calls.py",
        "app/a.out.py",
        "made/a.py",
        "client/calls.py",
        "copied/a.py",
        "src/all.rs",
        "probe/a.rs",
        "src/helpers.rs",
        "src/support/links.rs",
        "src/stub.rs",
        "src/cart/fake.rs",
    ];
    for (path, number) in own.iter().chain(&others).zip(1..) {
        let text = if path.ends_with(".rs") { rust.to_owned() } else { code("total") };
        shop.write(path, text).commit(&format!("Add {path} (#{number})"));
    }
    let outcomes = outcomes_of(&shop, "shop", &flags(&[]));
    assert_eq!(outcomes.list().matches("no-source").count(), others.len());
    for number in own.len() + 1..=own.len() + others.len() {
        outcomes.expect(number as u64, "no-source", "");
    }
    let sites = json_lines(&shop.stdout(&["sites", "shop", "--json"]));
    assert!(
        !sites.is_empty() && sites.iter().all(|site| own.iter().any(|it| site["file_path"] == *it))
    );
}
