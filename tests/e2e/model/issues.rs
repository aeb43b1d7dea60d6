//! What becomes of a model's proposals and opinions.

use super::*;
use crate::generate::{SOURCE, snapshot, with_demo};

#[test]
fn a_sound_bug_is_located_by_us_and_made_again_from_the_cache() {
    let (fixture, server) = (shop(), ModelServer::start(always_race));
    let said = generate(&fixture, &server, "one", &[]);
    assert!(said.contains("1 of 1 proposals accepted"), "{said}");
    assert!(said.contains("1 answered by a server (1000 tokens in, 50 out)"), "{said}");
    let issue = only_issue(&fixture, "one");
    assert_eq!([&issue["origin"], &issue["model"], &issue["family"]], ["model", "m", "race"]);
    assert_eq!(issue["problematic_code_snippet"], "    left = count(sku) - amount\n    with LOCK:");
    assert_eq!([&issue["start_line"], &issue["evidence"][0]["start_line"]], [13, 12]);

    generate(&fixture, &server, "two", &["--jobs", "3"]);
    assert_eq!(server.asked().len(), 1);
    assert!(snapshot(&fixture.path("one")) == snapshot(&fixture.path("two")));
    assert!(!fixture.read("one/dataset.json").contains("127.0.0.1"));
}

#[test]
fn a_refused_proposal_goes_back_with_the_reason() {
    let cut_off = race().to_string()[..120].to_owned();
    let mut elsewhere = race();
    elsewhere["proposals"][0]["file_path"] = "../CONTRIBUTING.md".into();
    let faults = [
        (cut_off, "the reply was cut off"),
        (bug("- amount", "-  amount").to_string(), "changes nothing"),
        (bug("- amount", "+ amount  # should subtract").to_string(), "adds a comment"),
        (bug("STOCK.get(sku, 0)", "STOCK[sku]").to_string(), "lines that the PR did not add"),
        (bug("- amount", "- (amount").to_string(), "no longer parses"),
        (bug("- amount", "- amount * rate").to_string(), "`rate` undefined"),
        (elsewhere.to_string(), "not one of the files shown"),
    ];
    for (fault, reason) in faults {
        let server = ModelServer::start(move |_, number| match number {
            0 => Scripted::Text(fault.clone()),
            _ => Scripted::Text(format!("Here:\n```json\n{:#}\n```", race())),
        });
        let fixture = shop();
        generate(&fixture, &server, "out", &[]);
        let asked = server.asked();
        assert_eq!(asked.len(), 2, "{reason}");
        assert!(asked[1].prompt().contains(reason), "{reason}: {}", asked[1].prompt());
        assert_eq!(only_issue(&fixture, "out")["origin"], "model");
    }
}

#[test]
fn a_useless_model_gets_three_tries_and_changes_no_case() {
    let (fixture, server) = (shop(), ModelServer::start(|_, _| bug("left", "left").into()));
    let warnings = generate(&fixture, &server, "with", &[]);
    assert!(warnings.contains("warning: nothing that m proposed was of use"), "{warnings}");
    assert_eq!(server.asked().len(), 3);
    said(&mut command(&fixture, "without", &[]));
    assert_eq!(fixture.read("with/cases.jsonl"), fixture.read("without/cases.jsonl"));
}

#[test]
fn a_model_sees_no_pr_beyond_the_cases_wanted() {
    let (fixture, server) =
        (with_demo(), ModelServer::start(|_, _| json!({"proposals": []}).into()));
    let mut command =
        fixture.prsmith(&["generate", SOURCE, "-o", "out", "--model-url", &server.url]);
    said(command.args("--model m --model-for bugs --cases 2 --clean 0 --jobs 8".split(' ')));
    let funnel = crate::support::json_lines(&fixture.read("out/funnel.jsonl"));
    let is_shown = |line: &&Value| line["outcome"] == "kept" || line["outcome"] == "no-site";
    assert!((2..=funnel.iter().filter(is_shown).count()).contains(&server.asked().len()));
}

fn checker(agrees: bool) -> ModelServer {
    let suspect = |quote: &str| {
        json!({
            "file_path": "stock.py", "quote": quote, "line": 1, "family": "edge-case",
            "title": "Stock can go negative", "description": "Nothing checks `left`.",
        })
    };
    ModelServer::start(move |asked, _| match asked.kind() {
        "opinion" => json!({"reason": "I looked.", "agrees": agrees}).into(),
        _ => json!({"bugs": [suspect("STOCK[sku] = left"), suspect("import threading")]}).into(),
    })
}

#[test]
fn a_second_opinion_is_recorded_and_suspects_stay_out_of_the_key() {
    let (fixture, server, checker) = (shop(), ModelServer::start(always_race), checker(true));
    let flags = ["--check-model", "m", "--check-model-url", &checker.url];
    let said = generate(&fixture, &server, "out", &flags);
    assert!(said.contains("--check-model is the same as --model"), "{said}");
    let opinion = json!({"model": "m", "agrees": true, "reason": "I looked."});
    assert_eq!(only_issue(&fixture, "out")["second_opinion"], opinion);
    let suspects = &cases(&fixture, "out")[0]["suspects"];
    assert_eq!(suspects.as_array().unwrap().len(), 1);
    assert_eq!(suspects[0]["as_merged"]["start_line"], 15);
}

#[test]
fn a_disputed_proposal_is_withdrawn_and_a_disputed_operator_is_marked() {
    let (fixture, server, checker) = (shop(), ModelServer::start(always_race), checker(false));
    generate(&fixture, &server, "out", &["--check-model", "c", "--check-model-url", &checker.url]);
    let issue = only_issue(&fixture, "out");
    assert_eq!(issue["origin"], "operator");
    assert_eq!(issue["second_opinion"]["agrees"], false);
}

#[test]
fn a_model_is_shown_unchanged_callees_and_the_tests_and_may_cite_them() {
    let fixture = Fixture::new();
    let store = "def count(sku):\n    return SHELVES[sku].units\n";
    fixture.write("store.py", store).commit("Start");
    let code = "from store import count\n\n\ndef left(sku):\n    return count(sku.upper())\n";
    fixture.write("stock.py", code).write("tests/test_stock.py", "assert left('mug') == 3\n");
    fixture.commit("Count stock (#7)");
    let mut answer = bug("sku.upper()", "sku");
    answer["proposals"][0]["evidence"] = json!({"file_path": "store.py", "quote": "SHELVES[sku]"});
    answer["proposals"][0]["affected"] = json!([{"file_path": "store.py", "text": "def count"}]);
    let server = ModelServer::start(move |_, _| answer.clone().into());
    generate(&fixture, &server, "out", &[]);
    let prompt = server.asked()[0].prompt().to_owned();
    assert!(
        prompt.contains("2 |    return SHELVES") && prompt.contains("|assert left("),
        "{prompt}"
    );
    let issue = only_issue(&fixture, "out");
    assert_eq!(
        [&issue["evidence"][0]["file_path"], &issue["also_at"][0]["file_path"]],
        ["store.py"; 2]
    );
}

#[test]
fn a_model_rewords_a_description_unless_it_invents_a_name() {
    for (text, is_taken) in
        [("`result` holds only the last count.", true), ("`result` breaks `ship`.", false)]
    {
        let (fixture, server) =
            (shop(), ModelServer::start(move |_, _| json!({"description": text}).into()));
        let flags = [
            "--violations",
            "0",
            "--model-for",
            "descriptions",
            "--operators",
            "lose-accumulation",
        ];
        generate(&fixture, &server, "out", &flags);
        let issue = only_issue(&fixture, "out");
        assert_eq!((issue["description"] == text, issue["model"] == "m"), (is_taken, is_taken));
    }
}
