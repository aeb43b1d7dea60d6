//! The model judge and the fixer.

use serde_json::{Value, json};

use super::{LEAK, answer_key, comment, demo, reviewer, save, score, small_key, verdicts};
use crate::model::server::{ModelServer, Scripted};

#[test]
fn a_model_sorts_the_findings_without_knowing_whose_they_are() {
    let fixture = small_key();
    let server = ModelServer::start(|asked, _| {
        let question: Value = serde_json::from_str(asked.prompt()).unwrap();
        let verdict = question["comment"]["text"].as_str().unwrap();
        json!({"reason": "scripted", "verdict": verdict, "issue": 1}).into()
    });
    // Away from the located issue, the first issue that the model is offered is the other one.
    let findings = [(50, "hit"), (60, "hit"), (70, "valid"), (80, "noise")];
    let findings = findings.map(|(line, word)| comment("a", (line, line), word));
    save(&fixture, "acme.jsonl", &findings);
    save(&fixture, "zenith.jsonl", &findings);
    let flags = ["--judge-model", "judge", "--model-url", &server.url];
    let scored =
        score(&fixture, &[&["key.jsonl", "acme.jsonl", "zenith.jsonl"], &flags[..]].concat());
    assert_eq!(verdicts(&scored, "verdict")[..4], ["hit", "hit", "valid", "noise"]);
    assert_eq!(verdicts(&scored, "issue_index")[..2], [0, 1]);
    let acme = reviewer(&scored, "acme");
    assert_eq!([&acme["usefulness"], &acme["signal_to_noise"]], [0.75, 3.0]);
    assert_eq!(server.asked().len(), 4);
    assert!(server.asked().iter().all(|it| !it.body.to_string().contains("acme")));
}

#[test]
fn a_model_sees_the_code_and_a_bad_answer_never_passes_the_gate() {
    let (fixture, issues) = demo();
    let server = ModelServer::start(|_, _| Scripted::Text("I cannot say.".to_owned()));
    save(&fixture, "mine.jsonl", &answer_key(&issues[..1], "mine"));
    let args = ["bench", "mine.jsonl", "--judge-model", "judge", "--model-url", &server.url];
    let scored = score(&fixture, &args);
    assert_eq!(scored["unanswered"], 1);
    assert_eq!(verdicts(&scored, "judge"), ["offline"]);
    let question: Value = serde_json::from_str(server.asked()[0].prompt()).unwrap();
    let line = issues[0]["problematic_code_snippet"].as_str().unwrap().lines().next().unwrap();
    assert!(question["code"].as_str().unwrap().contains(line));
    let table = fixture.stdout(&[&["score"], &args[..]].concat());
    assert!(table.contains("judged by judge, but offline on 1 finding"), "{table}");
    let gated = fixture.stderr(&[&["score", "--fail-under", "0"], &args[..]].concat(), 1);
    assert!(gated.contains("left to judge"), "{gated}");
}

#[test]
fn the_pass_rate_counts_what_the_fixer_mended() {
    let (fixture, issues) = demo();
    let issue = issues.iter().find(|it| it["kind"] == "violation").unwrap();
    save(&fixture, "mine.jsonl", &answer_key(std::slice::from_ref(issue), "mine"));
    std::fs::write(fixture.path("fix.patch"), issue["fix"].as_str().unwrap()).unwrap();
    let fixer = format!("git apply {}", fixture.path("fix.patch").display());
    let args = ["bench", "mine.jsonl", "--sandbox", "never", "--fixer", &fixer];
    let rate = &score(&fixture, &args)["pass_rate"]["reviewers"]["mine"]["structural"];
    assert_eq!(rate["passed"], 1);
    let table = fixture.stdout(&[&["score"], &args[..]].concat());
    assert!(table.contains(&format!("(1/{})", rate["oracles"])), "{table}");

    let fixture = small_key();
    save(&fixture, "mine.jsonl", &[comment("a", (50, 50), LEAK)]);
    let refused = fixture.stderr(&["score", "key.jsonl", "mine.jsonl", "--fixer", "true"], 2);
    assert!(refused.contains("needs a dataset"));
}
