//! What the server admits, shows and refuses to record.

use std::fs;

use serde_json::json;

use super::{Served, add_dataset, bench, list, place, write_cases};

#[test]
fn a_request_needs_the_token_and_a_local_host_and_origin() {
    let (fixture, _) = bench();
    let served = Served::start(&fixture, "bench", "first", &[]);
    assert!(served.host.starts_with("127.0.0.1:"));
    for (method, path) in [("GET", ""), ("GET", "api/state"), ("POST", "api/decisions")] {
        let good = served.request(method, path, "");
        assert_eq!(served.send(&good).0, if method == "GET" { 200 } else { 400 });
        for bad in [
            good.replace(&served.token, &"0".repeat(32)),
            good.replace(&format!("/{}", served.token), ""),
            good.replace("127.0.0.1", "localhost.example"),
            good.replace("Origin: http://127.0.0.1", "Origin: http://other.example"),
            good.replace(&format!("http://{}", served.host), "null"),
            good.replace("Host:", "Other:"),
        ] {
            assert_eq!(served.send(&bad).0, 403, "{bad}");
        }
    }
    let huge = served.request("POST", "api/decisions", "").replace("th: 0", "th: 99999999999999");
    assert_eq!(served.send(&huge).0, 400);
    assert_eq!(served.send(&served.request("GET", "../dataset.json", "")).0, 404);
}

#[test]
fn a_decision_that_would_make_the_key_false_is_refused() {
    let (fixture, cases) = bench();
    let served = Served::start(&fixture, "bench", "first", &[]);
    let issue = &cases[0]["issues"][0];
    let line = issue["start_line"].as_u64().unwrap();
    let correct = |changes| json!({"verdict": "accept", "changes": changes});
    for (vote, why) in [
        (json!({"verdict": "reject", "reason": " "}), "give a reason"),
        (correct(json!({"title": ""})), "give a title"),
        (correct(json!({"place": place(issue, line - 3, line - 2)})), "not show the planted edit"),
        (correct(json!({"place": place(issue, line, line + 15)})), "at most 15 lines"),
    ] {
        let refusal = served.vote("issue", &issue["id"], vote).unwrap_err();
        assert!(refusal.contains(why), "{refusal}");
    }
    let refusal = served.add(&cases[0], "Far away", place(issue, 9000, 9000)).unwrap_err();
    assert!(refusal.contains("the diff does not show"), "{refusal}");
    assert!(!fixture.path("bench/annotations").exists());
}

#[test]
fn a_changed_issue_asks_again() {
    let (fixture, mut cases) = bench();
    let ids = [0, 1].map(|index| cases[0]["issues"][index]["id"].clone());
    let served = Served::start(&fixture, "bench", "first", &[]);
    ids.iter().for_each(|id| served.accept("issue", id));
    cases[0]["issues"][0]["description"] = "Something else".into();
    write_cases(&fixture, &cases);
    let served = Served::start(&fixture, "bench", "First", &[]);
    assert_eq!(ids.map(|id| served.item("issue", &id)["mine"].is_null()), [true, false]);
}

#[test]
fn a_log_that_is_copied_in_counts_at_once_and_votes_stay_hidden_until_they_clash() {
    let (fixture, cases) = bench();
    add_dataset(&fixture, "elsewhere");
    let id = &cases[0]["issues"][0]["id"];
    Served::start(&fixture, "elsewhere", "second", &[]).reject("issue", id);
    let served = Served::start(&fixture, "bench", "first", &[]);
    fs::create_dir(fixture.path("bench/annotations")).unwrap();
    let log = fixture.read("elsewhere/annotations/second.jsonl");
    fs::write(fixture.path("bench/annotations/second (1).jsonl"), log).unwrap();
    assert!(!served.get("api/state").to_string().contains("It is wrong"));
    served.accept("issue", id);
    assert_eq!(list(&served.item("issue", id)["dispute"]["votes"])[1]["reason"], "It is wrong");
}

#[test]
fn a_correction_that_a_settlement_would_bury_is_refused() {
    let (fixture, cases) = bench();
    let id = &cases[0]["issues"][0]["id"];
    let [first, second] = ["first", "second"].map(|it| Served::start(&fixture, "bench", it, &[]));
    first.accept("issue", id);
    second.reject("issue", id);
    let subject = first.item("issue", id)["subject"].take();
    first.record(&json!({"action": "settle", "subject": subject, "verdict": "accept"})).unwrap();
    let refusal = first.vote("issue", id, json!({"verdict": "accept", "changes": {"title": "T"}}));
    assert!(refusal.unwrap_err().contains("make the correction under Disagreements"));
    second.accept("issue", id);
    assert_eq!(second.item("issue", id)["dispute"]["settlement"]["annotator"], "first");
}

#[cfg(unix)]
#[test]
fn a_dataset_cannot_send_the_log_elsewhere() {
    let (fixture, _) = bench();
    std::os::unix::fs::symlink(fixture.repo(), fixture.path("bench/annotations")).unwrap();
    assert!(fixture.stderr(&["annotate", "bench", "--no-open"], 1).contains("is a link"));
}
