//! A dataset away from its sources: `--source`, and `export --format bundle` and `hf`.

use std::fs;

use serde_json::{Value, json};

use super::{everything_in, text, three_repositories, words, write_cases};
use crate::annotate::Served;
use crate::generate::cases;
use crate::support::{Fixture, json_lines};

const REVIEW: &str = r#"grep -Hn -e '-= 1' $(git diff --name-only main pr) | sed 's/$/: the counter is decremented, so the loop never ends; use `+= 1`/'"#;

fn review(fixture: &Fixture, dataset: &str, flags: &str) {
    let call = format!("run {dataset} --name r -o found.jsonl --fresh {flags} -- sh -c");
    assert!(fixture.stdout(&[&words(&call)[..], &[REVIEW]].concat()).contains("6 findings"));
}

fn hits(fixture: &Fixture, dataset: &str) -> Value {
    let score = fixture.stdout(&["score", dataset, "found.jsonl", "--json"]);
    let score: Value = serde_json::from_str(&score).unwrap();
    assert!(!score["warnings"].to_string().contains("version"), "{}", score["warnings"]);
    score["reviewers"][0]["true_positives"].clone()
}

fn remove(fixture: &Fixture, names: &str) {
    words(names).iter().for_each(|name| fs::remove_dir_all(fixture.path(name)).unwrap());
}

#[test]
fn each_source_is_found_by_name_by_its_commits_or_upstream() {
    let fixture = three_repositories();
    let manifest = fixture.read("bench/dataset.json");
    assert!(
        manifest.contains(r#""upstream": "https://localhost:1/acme/two.git""#)
            && !manifest.contains("s3cret")
    );
    for (name, place) in [("one", "a"), ("two", "b")] {
        fs::rename(fixture.path(name), fixture.path(place)).unwrap();
    }
    review(&fixture, "bench", "--source one=a --source b");
    let error = fixture.stderr(&words("run bench -o x --source four=a -- true"), 2);
    assert!(error.contains("its sources are one, two, three"), "{error}");

    let (id, upstream) =
        (cases(&fixture, "bench")[0]["id"].clone(), "https://localhost:1/acme/one.git");
    let redirect = format!("url.file://{}.insteadOf", fixture.path("a").display());
    fixture.git(&["config", "--global", &redirect, upstream]);
    let said = fixture.stderr(&["checkout", "bench", text(&id), "case"], 0);
    assert!(said.contains(&format!("one comes from {upstream}")), "{said}");
}

#[test]
fn a_bundle_needs_no_source() {
    let fixture = three_repositories();
    let said = fixture.stderr(&words("export bench --format bundle -o packed"), 0);
    assert!(said.contains("no licence in three") && !said.contains("in one"), "{said}");
    let all = cases(&fixture, "bench");
    remove(&fixture, "one two three bench");
    fs::rename(fixture.path("packed"), fixture.path("moved")).unwrap();
    assert!(!everything_in(&fixture, "moved").contains(fixture.path("").to_str().unwrap()));
    let repo = fixture.path("moved/repos/one/source.git");
    fixture.git_in(&repo, &["fsck", "--strict"]);
    // Three commits, each with two trees of its own, and four files in all.
    assert!(fixture.git_in(&repo, &["count-objects", "-v"]).contains("in-pack: 13\n"));

    fixture.stdout(&["checkout", "moved", text(&all[0]["id"]), "case"]);
    assert!(fixture.read("case/app/one_2.py").contains("-= 1"));
    review(&fixture, "moved", "");
    assert_eq!(hits(&fixture, "moved"), 6);
    fixture.stdout(&["verify", "moved", "--test", "! grep -r -e '-= 1' app"]);
    assert!(
        cases(&fixture, "moved").iter().all(|it| it["issues"][0]["checks"]["tests"] == "failed")
    );
    Served::start(&fixture, "moved", "first", &[]).reject("issue", &all[0]["issues"][0]["id"]);
    assert!(
        fixture.stdout(&words("annotate moved --apply -o checked")).contains("1 issue removed")
    );

    let card = fixture.read("moved/README.md");
    let canary = cases(&fixture, "moved")[0]["canary"].clone();
    for part in [
        text(&canary),
        "| kept | 6 |",
        "| Neither proven nor validated | 6 |",
        "acme/two.git | 2 | licences/two/LICENSE (mit)",
    ] {
        assert!(card.contains(part), "no `{part}` in {card}");
    }
    assert!(fixture.read("moved/licences/one/LICENSE").starts_with("Permission"));
}

#[test]
fn without_answers_nothing_gives_them_away_and_a_run_can_still_be_scored() {
    let fixture = three_repositories();
    let mut all = cases(&fixture, "bench");
    let mut waiting = all[0]["issues"][0].clone();
    (waiting["id"], waiting["edit"], waiting["title"]) =
        (json!("c1"), json!(null), json!("It waits"));
    (all[0]["candidates"], all[0]["withheld_tests"]) = (json!([waiting]), json!("A hidden test"));
    write_cases(&fixture, "bench", &all);
    for format in ["bundle", "hf"] {
        fixture.stdout(&words(&format!("export bench --format {format} -o whole-{format}")));
        fixture.stdout(&words(&format!(
            "export bench --format {format} -o {format} --without-answers"
        )));
        let [whole, blind] =
            [&format!("whole-{format}"), format].map(|name| everything_in(&fixture, name));
        let (case, issue) = (&all[0], &all[0]["issues"][0]);
        let of_issue = ["id", "title", "operator"].map(|field| text(&issue[field]));
        for secret in
            [&of_issue[..], &["It waits", "A hidden test", "one_2_tries += 1", "\"seed\": 4711"]]
                .concat()
        {
            assert!(whole.contains(secret) || secret.contains("seed"), "{format} lacks {secret}");
            assert!(!blind.contains(secret), "{format} has {secret}");
        }
        assert!(
            !blind.contains("| seed")
                && !fixture
                    .read(&format!("{format}/README.md"))
                    .contains(text(&case["merged_sha"]))
        );
    }
    let card = fixture.read("bundle/README.md");
    assert!(card.contains("they were left out of it") && !card.contains("really had"), "{card}");
    assert!(!fixture.read("bundle/cases.jsonl").contains(text(&all[0]["merged_sha"])));
    assert!(fixture.read("bundle/dataset.json").contains(r#""format_version": 2"#));

    remove(&fixture, "one two three");
    review(&fixture, "bundle", "");
    assert_eq!(hits(&fixture, "bench"), 6);
    for call in
        ["score bundle found.jsonl", "verify bundle --test true", "merge bench --into bundle"]
    {
        assert!(fixture.stderr(&words(call), 1).contains("without its answers"), "{call}");
    }
    fixture.stderr(&words("export bench --format csv -o x --without-answers"), 2);
}

#[test]
fn the_hub_export_has_a_row_for_each_case_with_the_columns_that_its_card_declares() {
    let fixture = three_repositories();
    fixture.stdout(&words("export bench --format hf -o hf"));
    let (rows, card) =
        (json_lines(&fixture.read("hf/data/test.jsonl")), fixture.read("hf/README.md"));
    let metadata: Value = serde_saphyr::from_str(card.split("---\n").nth(1).unwrap()).unwrap();
    assert_eq!(metadata["license"], json!(["mit", "other"]));
    let features = &metadata["dataset_info"]["features"];
    let names = |list: &Value| {
        Value::from_iter(list.as_array().unwrap().iter().map(|it| it["name"].clone()))
    };
    let keys = |row: &Value| Value::from_iter(row.as_object().unwrap().keys().cloned());
    let issues = features.as_array().unwrap().iter().find(|it| it["name"] == "issues").unwrap();
    assert_eq!(rows.len(), 6);
    for (row, case) in rows.iter().zip(cases(&fixture, "bench")) {
        assert_eq!([keys(row), keys(&row["issues"][0])], [names(features), names(&issues["list"])]);
        assert_eq!(row["diff"], fixture.read(&format!("bench/{}", text(&case["diff"]))));
        assert_eq!(
            row["rules"],
            fixture.read(&format!("bench/repos/{}/AGENTS.md", text(&case["repo"])))
        );
        assert_eq!(serde_json::from_str::<Value>(text(&row["case_json"])).unwrap(), case);
    }
}
