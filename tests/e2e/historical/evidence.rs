//! The signs for a defect, and the doubts against it.

use super::*;

/// Says nothing that counts for a defect or against one.
const PLAIN: &str = "fix: count each price in cents (#9)";
const WRONG: &str = "fix: totals of cents are wrong (#9)";
const TEST: (&str, &str) = ("tests/test_cart.py", "def test_cents():\n    pass\n");

fn in_cents(cart: &str) -> String {
    cart.replace("+= price", "+= price * 100")
}

/// Commits a fix of the cart and of these other files, and says whether PR `number` is blamed: in
/// the key, or by a candidate against which nothing speaks but that its fix is late or broad.
fn blames(number: u64, fixture: &Fixture, message: &str, files: &[(&str, &str)]) -> bool {
    for (path, text) in files {
        fixture.write(path, text);
    }
    fixture.commit(message);
    let output = fixture.process(&generate(&["--candidates"])).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() || said.contains("no PR made a case"), "{said}");
    let blames = |case: &Value| {
        let is_unsure = case["candidates"].to_string().contains("came late or does more");
        case["pr"]["number"] == number && (case["issues"][0]["origin"] == "history" || is_unsure)
    };
    output.status.success() && json_lines(&fixture.read("out/cases.jsonl")).iter().any(blames)
}

/// Whether a fix that makes the cart `cart` counts. That PR 1 wrote the function is one sign.
fn counts(days: i64, message: &str, cart: &str, files: &[(&str, &str)]) -> bool {
    let fixture = shop();
    fixture.wait_days(days);
    blames(1, fixture.write("shop/cart.py", cart), message, files)
}

#[test]
fn a_fix_needs_a_test_or_a_named_failure() {
    let cart = in_cents(CART);
    assert!(!counts(10, PLAIN, &cart, &[]));
    assert!(counts(40, WRONG, &cart, &[]));
    assert!(counts(40, PLAIN, &cart, &[TEST]));
}

#[test]
fn a_fix_that_blames_another_pr_or_says_nothing_does_not_count() {
    let cart = in_cents(CART);
    assert!(!counts(5, &format!("{WRONG}\n\nIntroduced in #7."), &cart, &[]));
    assert!(!counts(5, "Fix some small bugs (#9)", &cart, &[TEST]));
}

#[test]
fn what_may_be_a_change_of_mind_or_of_wording_needs_another_sign() {
    let shorter = CART.replace("    if amount > limit:\n        amount -= 5\n", "");
    for (message, cart) in [(PLAIN, shorter), ("fix: log each price in cents", in_cents(CART))] {
        assert!(!counts(5, message, &cart, &[]), "{message}");
        assert!(counts(5, message, &cart, &[TEST]), "{message}");
    }
}

#[test]
fn a_reworded_line_is_blamed_if_it_worked_before() {
    let regression = "fix: regression in totals of cents (#9)";
    for (days, message, is_blamed) in
        [(5, WRONG, false), (5, regression, true), (40, regression, false)]
    {
        let fixture = shop();
        let reworded = CART.replace("+= price", "+= price.net");
        fixture.write("shop/cart.py", &reworded).commit("Leave tax out (#2)");
        fixture.wait_days(days);
        fixture.write("shop/cart.py", reworded.replace(".net", ".cents"));
        assert_eq!(blames(2, &fixture, message, &[TEST]), is_blamed, "{days} {message}");
    }
}

#[test]
fn a_flag_set_the_other_way_needs_two_more_signs() {
    for (message, is_blamed) in [(PLAIN, false), (WRONG, true)] {
        let fixture = shop();
        let tax = "def tax(net):\n    return levy(net, False)\n";
        fixture.write("shop/tax.py", tax).commit("Add tax (#2)");
        fixture.wait_days(40);
        fixture.write("shop/tax.py", tax.replace("False", "True"));
        assert_eq!(blames(2, &fixture, message, &[TEST]), is_blamed, "{message}");
    }
}

#[test]
fn a_test_beside_the_code_is_a_sign() {
    let code = "pub fn total(price: u32) -> u32 {\n    price\n}\n";
    let test = "\n#[test]\nfn cents() {\n    assert_eq!(total(1), 100);\n}\n";
    for (tail, is_blamed) in [("", false), (test, true)] {
        let fixture = shop();
        fixture.write("src/cart.rs", code).commit("Add totals (#2)");
        fixture.wait_days(40);
        let fixed = code.replace("price\n", "price * 100\n") + tail;
        assert_eq!(blames(2, &fixture, PLAIN, &[("src/cart.rs", &fixed)]), is_blamed);
    }
}

#[test]
fn a_change_beside_the_fault_is_a_doubt() {
    for (files, is_blamed) in [(&[][..], false), (&[TEST], true)] {
        let fixture = shop();
        let changed = CART.replace("amount = 0", "amount = fee()");
        fixture.write("shop/cart.py", &changed).commit("Add a fee (#2)");
        fixture.wait_days(400);
        fixture.write("shop/cart.py", in_cents(&changed));
        assert_eq!(blames(1, &fixture, WRONG, files), is_blamed);
    }
}

#[test]
fn a_fix_that_only_completes_an_earlier_one_needs_another_sign() {
    let guarded = CART.replace("    return", "    check(prices)\n    return");
    let completed = guarded.replace("check(prices)", "check(prices, limit)");
    for (title, is_blamed) in [("Check carts (#2)", true), ("Fix carts (#2)", false)] {
        let fixture = shop();
        fixture.write("shop/cart.py", &guarded).commit(title);
        assert_eq!(blames(2, &fixture, WRONG, &[("shop/cart.py", &completed)]), is_blamed);
    }
}

#[test]
fn a_faint_likeness_to_deleted_code_is_a_doubt_and_clears_a_refactoring() {
    for (title, files, is_blamed) in [
        ("Add sums (#2)", &[][..], false),
        ("Add sums (#2)", &[TEST], true),
        ("Refactor sums (#2)", &[TEST], false),
    ] {
        let fixture = shop();
        fixture.write("shop/sums.py", "print([rate])\n").commit("Show the rate");
        let sums = "def sums(table, rate):\n    return table.rows()[rate]\n";
        fixture.write("shop/sums.py", sums).commit(title);
        fixture.wait_days(5);
        fixture.write("shop/sums.py", sums.replace("[rate]", "[rate - 1]"));
        assert_eq!(blames(2, &fixture, PLAIN, files), is_blamed, "{title}");
    }
}

#[test]
fn a_fault_that_was_copied_is_blamed_only_by_a_prompt_fix_of_a_feature() {
    let sums = "def sums(prices):\n    return sum(price for price in prices)\n";
    for (title, days, is_blamed) in [
        ("Add a till (#2)", 1, true),
        ("Add a till (#2)", 40, false),
        ("Extract a till (#2)", 1, false),
    ] {
        let fixture = shop();
        fixture.write("shop/old.py", sums).commit("Sum prices");
        fixture.write("shop/new.py", sums).commit(title);
        fixture.wait_days(days);
        fixture.write("shop/new.py", sums.replace("(price for", "(price * 100 for"));
        assert_eq!(blames(2, &fixture, WRONG, &[TEST]), is_blamed);
    }
}

#[test]
fn a_fix_that_needs_later_code_serves_that_code() {
    for (later, is_blamed) in [("other_rate", true), ("exchange_rate", false)] {
        let fixture = shop();
        fixture.write("shop/money.py", format!("{later} = 2\n")).commit("Add currencies (#2)");
        fixture.wait_days(40);
        fixture.write("shop/cart.py", CART.replace("+= price", "+= price * price.exchange_rate"));
        assert_eq!(blames(1, &fixture, WRONG, &[TEST]), is_blamed);
    }
}

#[test]
fn code_that_came_with_a_licence_may_be_anothers() {
    for (days, message, is_blamed) in [(5, WRONG, false), (5, "fix: wrong totals since #1", true)] {
        let fixture = Fixture::new();
        fixture.write("README.md", "A shop\n").commit("Start");
        fixture
            .write("shop/LICENSE", "Free\n")
            .write("shop/cart.py", CART)
            .commit("Add carts (#1)");
        fixture.wait_days(days);
        fixture.write("shop/cart.py", in_cents(CART));
        assert_eq!(blames(1, &fixture, message, &[]), is_blamed, "{days} {message}");
    }
}

#[test]
fn a_file_is_followed_to_another_folder_but_not_to_a_copy() {
    let fixture = shop();
    fixture.write("till/cart.py", CART).commit("Copy carts");
    assert!(!blames(1, &fixture, FIX, &[("till/cart.py", &mended(CART))]));

    let fixture = shop();
    fixture.git(&["mv", "shop", "till"]);
    fixture.commit("Rename the shop");
    assert!(blames(1, &fixture, FIX, &[("till/cart.py", &mended(CART))]));
    let issue = first_issue(&fixture, "out");
    assert_eq!(issue["file_path"], "shop/cart.py");
    assert!(issue["fix"].as_str().unwrap().contains("+++ b/shop/cart.py"));
}

#[test]
fn a_fix_may_change_sixty_lines() {
    let longer =
        |lines| CART.replace("    return", &("    check()\n".repeat(lines) + "    return"));
    assert!(counts(5, WRONG, &longer(60), &[]));
    assert!(!counts(5, WRONG, &longer(61), &[]));
}

#[test]
fn a_test_alone_does_not_tell_a_fault_from_a_new_ability() {
    let cart = in_cents(CART);
    for message in ["fix: accept prices in cents (#9)", "Check for prices in cents (#9)"] {
        assert!(!counts(5, message, &cart, &[TEST]), "{message}");
        assert!(counts(5, &format!("{message}\n\nThey crashed."), &cart, &[TEST]), "{message}");
    }
}

#[test]
fn a_file_that_the_project_declares_generated_has_no_defect() {
    for (mark, is_blamed) in [("linguist-generated", false), ("-linguist-generated", true)] {
        let fixture = Fixture::new();
        fixture.write(".gitattributes", format!("shop/cart.py {mark}\n")).commit("Start");
        fixture.write("shop/cart.py", CART).write("shop/tax.py", "def tax():\n    levy()\n");
        fixture.commit("Add carts (#1)");
        let fixed = in_cents(CART);
        assert_eq!(blames(1, &fixture, WRONG, &[("shop/cart.py", &fixed)]), is_blamed, "{mark}");
    }
}

#[test]
fn only_a_prompt_and_plain_fix_or_one_that_cites_the_pr_signs_a_defect() {
    let manifest = [TEST, ("shop/rates.toml", "cents = 100\n")];
    for (days, message, files, is_signed) in [
        (20, WRONG, &[TEST][..], true),
        (40, WRONG, &[TEST], false),
        (20, WRONG, &manifest, false),
        (40, "fix: wrong totals since #1", &manifest, true),
    ] {
        let fixture = shop();
        fixture.wait_days(days);
        assert!(blames(1, fixture.write("shop/cart.py", in_cents(CART)), message, files));
        let grade = &first_issue(&fixture, "out")["grade"];
        assert_eq!(grade == "signed", is_signed, "{days} {message} {files:?}");
    }
}
