//! The funnel's outcomes, with one small repository for each hazard.

use std::collections::BTreeMap;

use crate::support::{Fixture, json_lines};

/// Repositories this small have no rules to break.
pub const ANY_SIZE: &[&str] =
    &["--min-files=1", "--min-lines=1", "--min-source-lines=1", "--violations=0..3", "--obvious=1"];

pub fn shop() -> Fixture {
    let shop = Fixture::new();
    shop.write("README.md", "A shop.\n").commit("Start");
    shop
}

/// A function in which a bug can be planted. Its name is on most lines, so no two look alike.
pub fn code(name: &str) -> String {
    format!(
        "def {name}(items):\n    {name}_sum = 0\n    for item in items:\n        \
         {name}_sum += item.price\n    return {name}_sum\n"
    )
}

/// Does `work` on a branch, and merges it with this message.
pub fn merge<T>(shop: &Fixture, message: &str, work: impl FnOnce() -> T) -> T {
    let target = shop.git(&["branch", "--show-current"]);
    let branch = format!("{target}-work");
    shop.git(&["switch", "-q", "-C", &branch]);
    let result = work();
    shop.git(&["switch", "-q", &target]);
    shop.git(&["merge", "-q", "--no-ff", "--no-commit", &branch]);
    shop.commit(message);
    result
}

/// Each PR's outcome and detail, by its number.
#[derive(Debug, PartialEq)]
pub struct Outcomes(BTreeMap<u64, [String; 2]>);

impl Outcomes {
    pub fn list(&self) -> String {
        let lines = self.0.iter().map(|(number, [outcome, _])| format!("{number} {outcome}"));
        lines.collect::<Vec<_>>().join(", ")
    }

    #[track_caller]
    pub fn expect(&self, number: u64, outcome: &str, detail: &str) {
        let found = &self.0[&number];
        assert!(found[0] == outcome && found[1].contains(detail), "#{number}: {found:?}");
    }
}

pub fn outcomes_of(shop: &Fixture, source: &str, flags: &[&str]) -> Outcomes {
    let lines = json_lines(&shop.stdout(&[&["prs", source, "--json"], flags].concat()));
    let entry = |line: &serde_json::Value| {
        let text = |field: &str| line[field].as_str().unwrap().to_owned();
        (line["number"].as_u64().unwrap(), [text("outcome"), text("detail")])
    };
    Outcomes(lines.iter().map(entry).collect())
}

fn settle(shop: &Fixture) {
    shop.wait_days(30);
    shop.commit("Release");
}

/// The outcomes at any size, a month after the last commit.
fn settled(shop: &Fixture) -> Outcomes {
    settle(shop);
    outcomes_of(shop, "shop", ANY_SIZE)
}

/// A shop in which PR 1 has added `tax` to cart.py, and that PR's commit.
fn shop_with_tax() -> (Fixture, String) {
    let shop = shop();
    shop.write("cart.py", code("total")).commit("Add a cart");
    let pr = shop.write("cart.py", code("total") + &code("tax")).commit("Add tax (#1)");
    (shop, pr)
}

fn edit(shop: &Fixture, path: &str, old: &str, new: &str) {
    let text = shop.read(&format!("shop/{path}"));
    assert!(text.contains(old), "{path} lacks {old}");
    shop.write(path, text.replacen(old, new, 1));
}

#[test]
fn size_and_age_are_judged_by_default() {
    let shop = shop();
    let pr = |number: u32, files: u32, extension: &str, functions: u32| {
        for file in 0..files {
            let text: String = (0..functions).map(|at| code(&format!("sum{at}"))).collect();
            shop.write(&format!("part{number}_{file}.{extension}"), text);
        }
        shop.commit(&format!("Add a part (#{number})"));
    };
    pr(1, 2, "py", 5);
    pr(2, 3, "py", 3);
    pr(3, 3, "txt", 1001);
    pr(4, 3, "txt", 1000);
    pr(5, 5, "py", 2);
    shop.wait_days(14);
    pr(6, 5, "py", 2);
    assert_eq!(
        outcomes_of(&shop, "shop", &["--obvious=1"]).list(),
        "1 too-small, 2 too-small, 3 too-large, 4 no-source, 5 kept, 6 too-recent"
    );
}

#[test]
fn a_moved_file_adds_only_its_edited_lines() {
    let (shop, _) = shop_with_tax();
    shop.git(&["mv", "cart.py", "the café [1].py"]);
    edit(&shop, "the café [1].py", "tax_sum = 0", "tax_sum = 1");
    shop.commit("Move the cart (#2)");
    let outcomes = outcomes_of(&shop, "shop", &["--settle", "0", "--min-files", "1"]);
    outcomes.expect(2, "too-small", "2 lines");
}

#[test]
fn the_work_trees_attributes_change_no_outcome() {
    let (shop, _) = shop_with_tax();
    shop.write(".gitattributes", "* binary\n");
    assert_eq!(settled(&shop).list(), "1 kept");
}

#[cfg(unix)]
#[test]
fn binaries_links_submodules_and_other_encodings_are_ordinary() {
    let shop = shop();
    shop.write("logo.png", b"\x89PNG\0\n").write("latin.py", b"name = '\xe9'\n");
    shop.write("cart.py", format!("\u{feff}{}", code("total").replace('\n', "\r\n").trim_end()));
    std::os::unix::fs::symlink("cart.py", shop.repo().join("link.py")).unwrap();
    shop.git(&["clone", "-q", ".", "module"]);
    shop.git(&["rm", "-q", "README.md"]);
    shop.write("README.md/now-a-folder", "").commit("Add a cart (#1)");
    assert_eq!(settled(&shop).list(), "1 kept");
}

#[test]
fn a_bot_is_known_by_who_began_the_work_not_by_who_merged_it() {
    let shop = shop();
    let by_bot = |name: &str| {
        shop.write(&format!("{name}.py"), code(name)).commit("Work");
        shop.git(&["commit", "-q", "--amend", "--no-edit", "--author=tidy[bot] <t@example.com>"]);
    };
    merge(&shop, "Merge pull request #1 from acme/one\n\nOne", || by_bot("one"));
    merge(&shop, "Merge pull request #2 from acme/two\n\nTwo", || {
        shop.write("cart.py", code("total")).commit("Add a cart");
        by_bot("two");
    });
    merge(&shop, "Merge pull request #3 from acme/dependabot/pip/x\n\nBump x", || {
        shop.write("three.py", code("three")).commit("Bump x")
    });
    assert_eq!(settled(&shop).list(), "1 bot, 2 kept, 3 bot");
}

#[test]
fn roll_ups_and_merges_from_a_stable_branch_are_left_out() {
    let shop = shop();
    let add =
        |name: &str, message: &str| shop.write(&format!("{name}.py"), code(name)).commit(message);
    merge(&shop, "Merge pull request #3 from acme/next\n\nNext", || {
        add("one", "Add one (#1)");
        add("two", "Add two (#2)")
    });
    merge(&shop, "Merge pull request #4 from acme/stable\n\nSync", || add("four", "Add four"));
    merge(&shop, "Merge pull request #5 from acme/five\n\nFive", || add("five", "Close (#50)"));
    add("six", "Release 2 (#6)\n\n* Add a (#60)\n\n* Add b (#61)");
    let outcomes = settled(&shop);
    outcomes.expect(3, "too-large", "roll-up that holds PR #1");
    outcomes.expect(4, "too-large", "stable");
    outcomes.expect(5, "kept", "");
    outcomes.expect(6, "too-large", "roll-up");
}

#[test]
fn a_revert_is_known_by_its_message_even_months_later() {
    for message in [
        "Revert \"Add tax (#1)\" (#2)",
        "Revert \"Add tax\"",
        "Revert \"Add tax (#1)",
        "fix(cart): revert PR #1",
        "cart: Revert \"Add tax\"",
        "Partially Revert \"Add tax (#1)\"",
        "Simplify\n\nReverts most of #1",
        "Simplify\n\nReverts acme/shop#1",
        "Revert SHA",
    ] {
        let (shop, pr) = shop_with_tax();
        shop.wait_days(90);
        edit(&shop, "cart.py", "tax_sum = 0", "tax_sum = 1");
        let revert = shop.commit(&message.replace("SHA", &pr[..7]));
        settled(&shop).expect(1, "reverted", &revert[..12]);
    }
}

#[test]
fn a_silent_inverse_is_known_after_other_edits_to_the_file() {
    let (shop, pr) = shop_with_tax();
    edit(&shop, "cart.py", "def total", "import os\ndef total");
    shop.commit("Import os");
    shop.wait_days(90);
    edit(&shop, "cart.py", &code("tax"), "");
    let inverse = shop.write("README.md", "No tax.\n").commit("Simplify the cart (#2)");
    let outcomes = settled(&shop);
    outcomes.expect(1, "reverted", &inverse[..12]);
    outcomes.expect(2, "is-revert", &pr[..12]);
}

#[test]
fn a_revert_is_found_inside_a_later_merge() {
    for message in ["Revert \"Add tax\"", "Simplify"] {
        let (shop, _) = shop_with_tax();
        let revert = merge(&shop, "Merge pull request #2 from acme/fees\n\nAdd fees", || {
            let revert = shop.write("cart.py", code("total")).commit(message);
            shop.write("cart.py", code("total") + &code("fees")).commit("Add fees");
            revert
        });
        settled(&shop).expect(1, "reverted", &revert[..12]);
    }
}

#[test]
fn a_branch_that_catches_up_to_just_before_a_pr_does_not_revert_it() {
    let shop = shop();
    shop.write("cart.py", code("total")).commit("Add a cart");
    shop.git(&["branch", "next"]);
    let before = shop.write("cart.py", code("total") + &code("fees")).commit("Add fees");
    shop.write("cart.py", code("total") + &code("fees") + &code("tax")).commit("Add tax (#1)");
    shop.git(&["switch", "-q", "next"]);
    shop.git(&["merge", "-q", "--no-ff", "-m", "Catch up", &before]);
    shop.git(&["merge", "-q", "--no-ff", "-m", "Catch up", "main"]);
    edit(&shop, "cart.py", "total_sum = 0", "total_sum = 1");
    shop.commit("Start from one");
    shop.git(&["switch", "-q", "main"]);
    shop.git(&["merge", "-q", "--no-ff", "-m", "Merge branch 'next'", "next"]);
    assert_eq!(settled(&shop).list(), "1 kept");
}

#[test]
fn a_revert_of_a_revert_clears_nobody() {
    let (shop, _) = shop_with_tax();
    shop.write("cart.py", code("total")).commit("Revert \"Add tax (#1)\" (#2)");
    shop.write("cart.py", code("total") + &code("tax"));
    shop.commit("Revert \"Revert \"Add tax (#1)\" (#2)\" (#3)");
    assert_eq!(settled(&shop).list(), "1 reverted, 2 is-revert, 3 is-revert");
}

#[test]
fn a_revert_of_other_work_leaves_a_pr_alone() {
    let (shop, _) = shop_with_tax();
    shop.git(&["remote", "add", "origin", "https://github.com/acme/shop"]);
    shop.write("vat.py", code("vat")).commit("Add tax (#12)");
    shop.commit("Revert \"Add tax\"");
    shop.commit("Revert #12");
    shop.commit("Reverts acme/library#1");
    shop.write("undo.py", code("undo")).commit("Add a revert button (#13)\n\nWe may revert #1.");
    assert_eq!(settled(&shop).list(), "1 kept, 12 reverted, 13 kept");
}

#[test]
fn a_follow_up_fix_is_judged_by_lines_words_and_days() {
    for (days, old, new, message, outcome) in [
        (13, "tax_sum = 0", "tax_sum = 1", "Fix the tax", "follow-up-fix"),
        (1, "    return tax", "    log()\n    return tax", "fix: log the tax", "follow-up-fix"),
        (1, "total_sum = 0", "total_sum = 1", "Fix a regression from #1", "follow-up-fix"),
        (1, "total_sum = 0", "total_sum = 1", "Fix the total", "kept"),
        (1, "def tax", "RATE = 1\ndef tax", "Fix the rate", "kept"),
        (1, "tax_sum = 0", "tax_sum = 1", "Add a flat fee", "kept"),
        (15, "tax_sum = 0", "tax_sum = 1", "Fix the tax", "kept"),
    ] {
        let (shop, _) = shop_with_tax();
        shop.wait_days(days);
        edit(&shop, "cart.py", old, new);
        let fix = shop.commit(message);
        settled(&shop).expect(1, outcome, if outcome == "kept" { "" } else { &fix[..12] });
    }
}

#[test]
fn only_a_fix_to_code_that_people_wrote_counts() {
    for (path, header, outcome) in [
        ("tests/test_tax.py", "", "kept"),
        ("client.py", "# @generated\n", "kept"),
        ("CHANGES.md", "", "kept"),
        ("tax.go", "", "follow-up-fix"),
    ] {
        let shop = shop();
        shop.write(path, format!("{header}one\n"));
        shop.write("tax.py", code("tax")).commit("Add tax (#1)");
        shop.write(path, format!("{header}two\n")).commit("Fix the count");
        settled(&shop).expect(1, outcome, "");
    }
}

#[test]
fn lines_are_followed_through_shifts_and_renames() {
    for (old, outcome, detail) in
        [("tax_sum = 0", "follow-up-fix", "basket.py:12"), ("total_sum = 0", "kept", "")]
    {
        let (shop, _) = shop_with_tax();
        shop.write("cart.py", code("fees") + &code("total") + &code("tax")).commit("Add fees");
        shop.git(&["mv", "cart.py", "basket.py"]);
        shop.commit("Rename the cart");
        edit(&shop, "basket.py", old, "start()");
        shop.commit("Fix the start");
        settled(&shop).expect(1, outcome, detail);
    }
}

#[test]
fn inside_a_merge_only_the_fixs_own_lines_count() {
    for (messages, outcome) in
        [(["Fix it", "Tune it"], "follow-up-fix"), (["Tune it", "Fix it"], "kept")]
    {
        let (shop, _) = shop_with_tax();
        merge(&shop, "Merge branch 'stable'", || {
            for (old, message) in ["tax_sum = 0", "total_sum = 0"].into_iter().zip(messages) {
                edit(&shop, "cart.py", old, &old.replace('0', "1"));
                shop.commit(message);
            }
        });
        settled(&shop).expect(1, outcome, "");
    }
}

#[test]
fn a_fix_that_cannot_be_read_does_not_pass_for_harmless() {
    let (shop, _) = shop_with_tax();
    edit(&shop, "cart.py", "total_sum = 0", "total_sum = 1");
    let fix = shop.commit("Fix the total");
    let blob = shop.git(&["rev-parse", "HEAD:cart.py"]);
    shop.write("cart.py", code("fees"));
    settle(&shop);
    let object = shop.repo().join(".git/objects").join(&blob[..2]).join(&blob[2..]);
    std::fs::remove_file(object).unwrap();
    outcomes_of(&shop, "shop", ANY_SIZE).expect(1, "missing-objects", &fix[..12]);
}

#[test]
fn an_outcome_does_not_depend_on_which_prs_are_considered() {
    let (shop, _) = shop_with_tax();
    shop.write("cart.py", code("total")).commit("Simplify (#2)");
    shop.write("fees.py", code("fees")).commit("Add fees (#3)");
    let mut all = settled(&shop);
    all.expect(2, "is-revert", "inverse");
    all.0.remove(&1);
    assert_eq!(outcomes_of(&shop, "shop", &[ANY_SIZE, &["--max-prs", "2"]].concat()), all);
}
