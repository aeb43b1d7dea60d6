//! `filter`: subsets, and splits in which neither side gives the other away.

use std::fs;

use serde_json::{Value, json};

use super::{everything_in, text, three_repositories, words, write_cases};
use crate::annotate::Served;
use crate::generate::cases;
use crate::support::Fixture;

/// The functions whose PRs a dataset has.
fn names(fixture: &Fixture, dataset: &str) -> String {
    let name = |case: &Value| text(&case["pr"]["title"]).split(' ').nth(1).unwrap().to_owned();
    Vec::from_iter(cases(fixture, dataset).iter().map(name)).join(" ")
}

fn subset(fixture: &Fixture, flags: &str) -> String {
    fixture.stdout(&words(&format!("filter bench -o subset {flags}")));
    let names = names(fixture, "subset");
    fs::remove_dir_all(fixture.path("subset")).unwrap();
    names
}

#[test]
fn each_filter_keeps_its_cases() {
    let fixture = three_repositories();
    let mut all = cases(&fixture, "bench");
    for case in &mut all[..2] {
        case["issues"][0]["behavioural_oracle"] = json!({"tests": [], "shared": false});
    }
    all[2]["issues"][0]["validation"] = json!({"validated": true, "accepted_by": ["first"], "edited": false, "subject": "s", "digest": "d"});
    write_cases(&fixture, "bench", &all);
    let time = |at: usize| text(&all[at]["pr"]["merged_at"]);
    for (flags, expected) in [
        (
            "--repo two,THREE --language python --min-lines 5 --max-files 1",
            "two_2 two_1 three_2 three_1",
        ),
        (&format!("--since {} --before {}", time(0), time(2)), "one_2 two_1"),
        (&format!("--proven --except {}", text(&all[0]["id"])), "one_1"),
        ("--validated", "two_2"),
    ] {
        assert_eq!(subset(&fixture, flags), expected, "{flags}");
    }
    for (flags, code, said) in [
        ("--language rust", 1, "no case passes"),
        ("--max-lines 4", 1, "no case passes"),
        ("--repo four", 2, "name one of one, three, two"),
        ("", 2, "give a filter"),
    ] {
        assert!(
            fixture.stderr(&words(&format!("filter bench -o no {flags}")), code).contains(said),
            "{flags}"
        );
    }
    assert!(!fixture.path("no").exists());
}

#[test]
fn only_a_proven_issue_in_a_review_that_was_made_counts_as_missed() {
    let fixture = three_repositories();
    let mut all = cases(&fixture, "bench");
    let silent =
        |name, case: &Value| json!({"case": case["id"], "reviewer": name, "status": "no-findings"});
    let mut lines =
        Vec::from_iter(all.iter().flat_map(|case| [silent("a", case), silent("b", case)]));
    let issue = &all[0]["issues"][0];
    lines[0] = json!({"case": all[0]["id"], "reviewer": "a", "file": issue["file_path"],
        "start_line": issue["start_line"], "message": issue["description"]});
    lines[2]["status"] = "failed".into();
    fs::write(fixture.path("found"), json!(lines).to_string()).unwrap();
    assert!(
        fixture
            .stderr(&words("filter bench -o no --missed-by found"), 1)
            .contains("no issue of the dataset is proven")
    );

    for case in &mut all[..3] {
        case["issues"][0]["behavioural_oracle"] = json!({"tests": [], "shared": false});
    }
    write_cases(&fixture, "bench", &all);
    assert_eq!(subset(&fixture, "--missed-by found"), "two_2");
    assert_eq!(subset(&fixture, "--missed-by found --missed-by-at-least 1"), "one_2 one_1 two_2");
}

#[test]
fn the_sides_of_a_split_share_no_repository_and_no_decision() {
    let fixture = three_repositories();
    let (all, served) = (cases(&fixture, "bench"), Served::start(&fixture, "bench", "first", &[]));
    all.iter().for_each(|case| served.accept("issue", &case["issues"][0]["id"]));
    let held = |seed: u64| {
        fixture.stdout(&words(&format!("filter bench --hold-back 0.3 --seed {seed} -o {seed}")));
        names(&fixture, &format!("{seed}/held-back"))
    };
    let first = held(0);
    assert!((1..8).any(|seed| held(seed) != first));

    let public = everything_in(&fixture, "0/public");
    assert_eq!(cases(&fixture, "0/public").len(), 4);
    for case in cases(&fixture, "0/held-back") {
        assert!(!public.contains(text(&case["id"])) && !public.contains(text(&case["merged_sha"])));
    }
    assert!(!public.contains("\"seed\""));
    for (side, count) in [("public", 4), ("held-back", 2)] {
        assert_eq!(
            fixture.read(&format!("0/{side}/annotations/first.jsonl")).lines().count(),
            count
        );
        let applied = fixture.stdout(&words(&format!("annotate 0/{side} --apply -o {side}")));
        assert!(applied.contains(&format!("{count} issues validated")), "{applied}");
    }
    assert!(fixture.stderr(&words("generate --update 0/public"), 1).contains("public side"));
}

#[test]
fn one_repository_is_cut_in_time_and_its_bundle_keeps_only_its_own_trees() {
    let fixture = three_repositories();
    fixture.stdout(&words("export bench --format bundle -o packed"));
    let said = fixture.stderr(&words("filter packed --repo one --hold-back 0.5 -o split"), 0);
    assert!(
        said.contains("their trees give away the public ones") && said.contains("easy to guess"),
        "{said}"
    );
    assert_eq!(
        [names(&fixture, "split/public"), names(&fixture, "split/held-back")],
        ["one_1", "one_2"]
    );
    assert!(!everything_in(&fixture, "split/public").contains("one_2"));

    fixture.stdout(&words("merge split/public split/held-back -o joined"));
    for (case, folder) in cases(&fixture, "joined").iter().zip(["a", "b"]) {
        fixture.stdout(&["checkout", "joined", text(&case["id"]), folder]);
    }
    fixture.git_in(&fixture.path("joined/repos/one/source.git"), &["fsck"]);
}
