//! The reports for people.

use super::{LEAK, answer_key, at_issue, comment, demo, save, small_key};

#[test]
fn the_page_marks_hits_and_misses_in_the_diff() {
    let (fixture, issues) = demo();
    save(&fixture, "mine.jsonl", &answer_key(&issues[..2], "mine"));
    fixture.stdout(&["score", "bench", "mine.jsonl", "--html", "out/report.html"]);
    let page = fixture.read("out/report.html");
    assert_eq!(page.matches("class=\"note hit\"").count(), 2);
    assert_eq!(page.matches("class=\"note missed\"").count(), issues.len() - 2);
    assert!(page.contains("line added missed") && page.contains("Recall by family"));
}

#[test]
fn a_reviewers_text_stays_text() {
    let (fixture, issues) = demo();
    let text = "<script>x</script>\u{1b}[2J|[a](b)\" onload=\"\u{202e}";
    save(&fixture, "mine.jsonl", &[at_issue(&issues[0], text, text)]);
    let printed = fixture.stdout(&[
        "score",
        "bench",
        "mine.jsonl",
        "--explain",
        "--html",
        "r.html",
        "--markdown",
        "r.md",
    ]);
    let (page, markdown) = (fixture.read("r.html"), fixture.read("r.md"));
    for report in [&printed, &page, &markdown] {
        assert!(report.contains("script") && !report.contains(['\u{1b}', '\u{202e}']));
    }
    assert!(!page.contains("<script") && !page.contains("\" onload"));
    assert!(!markdown.contains("<script") && markdown.contains(r"\|\[a\](b)"), "{markdown}");
}

#[test]
fn a_report_does_not_overwrite_findings() {
    let fixture = small_key();
    for name in ["one.jsonl", "two.jsonl"] {
        save(&fixture, name, &[comment("a", (50, 50), LEAK)]);
    }
    let error = fixture.stderr(&["score", "key.jsonl", "--html", "one.jsonl", "two.jsonl"], 2);
    assert!(error.contains("would overwrite one.jsonl"));
    assert!(fixture.read("one.jsonl").contains(LEAK));
}

#[test]
fn a_noisy_reviewer_hides_no_other() {
    let fixture = small_key();
    let mut findings: Vec<_> = (1..=150).map(|at| comment("b", (at, at), "Noise.")).collect();
    save(&fixture, "aaa.jsonl", &findings);
    findings = vec![comment("b", (900, 900), "A rare remark.")];
    save(&fixture, "zzz.jsonl", &findings);
    fixture.stdout(&["score", "key.jsonl", "aaa.jsonl", "zzz.jsonl", "--html", "r.html"]);
    let page = fixture.read("r.html");
    assert!(page.contains("A rare remark.") && page.contains("not shown: 51 of aaa"));
}
