//! Bugs and rules apart, the floor, and guesses.

use serde_json::{Value, json};

use super::{LEAK, answer_key, comment, demo, reviewer, save, score, verdicts};
use crate::support::Fixture;

fn of_kind(issues: &[Value], kind: &str) -> Vec<Value> {
    issues.iter().filter(|issue| issue["kind"] == kind).cloned().collect()
}

fn counts(figures: &Value) -> [u64; 3] {
    ["true_positives", "false_positives", "false_negatives"].map(|it| figures[it].as_u64().unwrap())
}

#[test]
fn the_reports_rank_by_bugs_and_the_json_keeps_its_order() {
    let (fixture, issues) = demo();
    let [bugs, rules] = ["bug", "violation"].map(|kind| of_kind(&issues, kind));
    let mut findings = answer_key(&bugs[..2], "bugs");
    findings.extend(answer_key(&[&rules[..], &bugs[..1]].concat(), "lint"));
    findings.push(json!({"case": bugs[0]["case"], "reviewer": "lint", "message": "Hello."}));
    save(&fixture, "all.jsonl", &findings);
    let [bug_count, rule_count] = [&bugs, &rules].map(|it| it.len() as u64);

    let scored = score(&fixture, &["bench", "all.jsonl"]);
    let lint = &scored["reviewers"][0];
    assert_eq!(lint["name"], "lint");
    assert_eq!(counts(&lint["by_kind"]["bug"]), [1, 1, bug_count - 1]);
    assert_eq!(counts(&lint["by_kind"]["violation"]), [rule_count, 1, 0]);
    assert_eq!(lint["by_kind"]["bug"]["precision_range"], json!({"low": 0.5, "high": 1.0}));
    assert_eq!(scored["comparisons_by_kind"]["bug"][0]["better"], "bugs");
    let report = fixture.stdout(&["score", "bench", "all.jsonl", "--missed"]);
    assert!(report.find("  bugs ") < report.find("  lint "), "{report}");
    let row = |issue: &Value| report.lines().find(|it| it.contains(issue["id"].as_str().unwrap()));
    assert!(row(&bugs[0]).is_none() && row(&bugs[1]).unwrap().ends_with("hit  missed"), "{report}");

    let narrowed = score(&fixture, &["bench", "all.jsonl", "--only", "bugs"]);
    assert_eq!(counts(reviewer(&narrowed, "lint")), [1, 1, bug_count - 1]);
    assert_eq!(reviewer(&narrowed, "lint")["intervals"], lint["by_kind"]["bug"]["intervals"]);
    assert_eq!((&narrowed["issues"], verdicts(&narrowed, "key").len()), (&json!(bug_count), 4));
    let gate = ["score", "bench", "all.jsonl", "--only", "violations", "--fail-under", "0.5"];
    assert!(fixture.stderr(&gate, 1).contains("under 0.5: `bugs` has 0.000"));
}

#[test]
fn the_floor_lints_and_guesses_and_is_no_reviewer() {
    let (fixture, issues) = demo();
    save(&fixture, "key.jsonl", &answer_key(&issues, "key"));
    fixture.stdout(&["run", "bench", "--baseline", "patterns", "-o", "patterns.jsonl"]);
    let args = ["bench", "key.jsonl", "patterns.jsonl"];
    let scored = score(&fixture, &args);
    let (floor, patterns) =
        (&scored["floor"]["by_kind"], &reviewer(&scored, "patterns")["by_kind"]);
    assert!(floor["bug"]["f1"].as_f64().unwrap() <= 0.1, "{floor:#}");
    assert!(counts(&floor["bug"])[1] > 20 && counts(&floor["violation"])[0] > 0, "{floor:#}");
    assert_eq!(floor["violation"]["recall"], patterns["violation"]["recall"]);
    assert_eq!(reviewer(&scored, "key")["by_kind"]["bug"]["against_floor"], "above");
    let report = fixture.stdout(&[&["score"], &args[..]].concat());
    assert!(report.contains("Not above the floor on bugs: patterns."), "{report}");
    assert!(report.contains("its guesses count against its rule figures"), "{report}");
    let alone = score(&fixture, &["bench", "key.jsonl", "--fail-under", "1", "--no-floor"]);
    assert_eq!(alone["floor"], Value::Null);
}

#[test]
fn a_claim_that_is_made_of_every_condition_is_no_hit() {
    let fixture = Fixture::new();
    let issue = json!({"description": "The test of `ready` is inverted, so no job starts.",
        "file_path": "net.py", "start_line": 50, "problematic_code_snippet": "if not ready:"});
    save(&fixture, "key.jsonl", &[json!({"pr_url_to_review": "a", "issues": [issue]})]);
    let at_the_bug = |others: &[&str]| {
        let said = ["The `ready` check is inverted."].iter().chain(others).zip(5..);
        let findings = said.map(|(text, at)| comment("a", (at * 10, at * 10), text));
        save(&fixture, "mine.jsonl", &Vec::from_iter(findings));
        score(&fixture, &["key.jsonl", "mine.jsonl"])["verdicts"][0].clone()
    };
    let others = ["`a` is negated.", "Backwards.", "The `b` check is inverted.", "Flipped test!"];
    assert_eq!(at_the_bug(&others[..3])["verdict"], "hit");
    assert_eq!(at_the_bug(&["This leaks."; 4])["verdict"], "hit");
    let guess = at_the_bug(&others);
    assert_eq!(guess["verdict"], "unmatched");
    assert!(guess["reason"].as_str().unwrap().contains("the same of 4 places"), "{guess}");
}

#[test]
fn a_long_template_with_the_names_filled_in_is_a_guess_too() {
    let fixture = Fixture::new();
    let issue = json!({"description": LEAK, "file_path": "net.py", "start_line": 50});
    save(&fixture, "key.jsonl", &[json!({"pr_url_to_review": "a", "issues": [issue]})]);
    let said = |(name, line)| {
        let text = format!(
            "The {name} leaks when a later step raises, and soon the process runs out of descriptors."
        );
        comment("a", (line, line), &text)
    };
    let findings = Vec::from_iter(
        ["sock", "reader", "pipe", "log", "cursor"].into_iter().zip([50, 60, 70, 80, 90]).map(said),
    );
    for (count, verdict) in [(2, "hit"), (5, "unmatched")] {
        save(&fixture, "mine.jsonl", &findings[..count]);
        assert_eq!(verdicts(&score(&fixture, &["key.jsonl", "mine.jsonl"]), "verdict")[0], verdict);
    }
}

#[test]
fn recall_is_also_given_without_the_bugs_that_a_reviewer_brought_in() {
    let (fixture, issues) = demo();
    let bugs = of_kind(&issues, "bug");
    let mut findings = answer_key(&bugs[..2], "early");
    findings[0]["message"] = "Words that no judge could place.".into();
    findings.extend(answer_key(&bugs[..1], "late"));
    save(&fixture, "all.jsonl", &findings);
    let scored = score(&fixture, &["bench", "all.jsonl"]);
    let pooled = scored["verdicts"].as_array().unwrap().iter().find(|it| it["verdict"] != "hit");
    let mut cases = crate::generate::cases(&fixture, "bench");
    let all = cases.iter_mut().flat_map(|case| case["issues"].as_array_mut().unwrap());
    let issue = all.into_iter().find(|it| it["id"] == bugs[0]["id"]).unwrap();
    (issue["origin"], issue["grade"]) = ("natural".into(), "model-opinion".into());
    issue["found_by"] = json!(["early"]);
    issue["findings"] = json!([{"key": pooled.unwrap()["key"], "message": ""}]);
    save(&fixture, "bench/cases.jsonl", &cases);

    let scored = score(&fixture, &["bench", "all.jsonl"]);
    let split = |name, part: &str| {
        let split = &reviewer(&scored, name)["by_kind"]["bug"][part];
        ["hits", "issues"].map(|it| split[it].as_u64().unwrap() as usize)
    };
    assert_eq!([split("early", "real"), split("early", "real_without_own")], [[1, 1], [0, 0]]);
    assert_eq!(split("early", "without_own"), [1, bugs.len() - 1]);
    assert_eq!(
        [split("late", "real_without_own"), split("late", "planted")],
        [[1, 1], [0, bugs.len() - 1]]
    );
    assert!(scored["warnings"][0].as_str().unwrap().contains("a model's word alone: 1"));
}
