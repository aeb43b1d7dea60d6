use super::*;

/// Each sample says `Total is lost` about lines 10 to 12 of `src/a b.py`, and nothing else.
pub const SAMPLES: &[&str] = &[
    r#"{"case":"c","reviewer":"r","file":"src/a b.py","start_line":"10","end_line":12.0,"message":"Total is lost"}"#,
    r#"{"findings":[{"file":"src/a b.py","start_line":12,"end_line":10,"message":"Total is lost"}]}"#,
    r#"[{"path":"src/a b.py","start_line":10,"line":12,"position":3,"side":"RIGHT","body":"Total is lost"},
        {"path":"src/a b.py","line":12,"in_reply_to_id":1,"body":"Thanks"}]"#,
    r#"[[{"path":"src/a b.py","line":null,"original_start_line":10,"original_line":12,"body":"Total is lost"}]]"#,
    r#"{"runs":[{"tool":{"driver":{"rules":[{"id":"R","messageStrings":{"m":{"text":"{0} is lost"}}}]}},
        "originalUriBaseIds":{"SRC":{"uri":"src/","uriBaseId":"ROOT"},"ROOT":{}},
        "artifacts":[{"location":{"uri":"a%20b.py","uriBaseId":"SRC"}}],
        "results":[{"ruleId":"R","message":{"id":"m","arguments":["Total"]},"locations":[{"physicalLocation":
          {"artifactLocation":{"index":0},"region":{"startLine":10,"endLine":13,"endColumn":1}}}]},
         {"kind":"pass","message":{"text":"x"}},{"baselineState":"absent","message":{"text":"x"}},
         {"suppressions":[{"kind":"inSource"}],"message":{"text":"x"}}]}]}"#,
    r#"{"source":{"name":"x"},"diagnostics":[{"message":"Total is lost","location":{"path":"src/a b.py",
        "range":{"start":{"line":10,"column":4},"end":{"line":13,"column":1}}}}]}"#,
    r#"{"message":"Total is lost","location":{"path":"src/a b.py","range":{"start":{"line":10},"end":{"line":12}}}}"#,
    r#"[{"description":"Total is lost","location":{"path":"src/a b.py","lines":{"begin":10,"end":12}}}]"#,
    r#"[{"description":"Total is lost","location":{"path":"src/a b.py","positions":{"begin":{"line":10},"end":{"line":12}}}}]"#,
    r#"{"review":{"key_issues_to_review":[{"relevant_file":"src/a b.py\n","issue_header":"Total","issue_content":"Total is lost\n","start_line":10,"end_line":12}]}}"#,
    "```yaml\nreview:\n  key_issues_to_review:\n    - relevant_file: |\n        src/a b.py\n      issue_content: Total is lost\n      start_line: 10\n      end_line: 12\n```",
    r#"{"findings":[{"title":"Total is lost","code_location":{"absolute_file_path":"src/a b.py","line_range":{"start":10,"end":12}}}],"overall_correctness":"no"}"#,
    r#"[{"filename":"src/a b.py","location":{"row":10,"column":1},"end_location":{"row":12,"column":9},"message":"Total is lost"}]"#,
    r#"[{"filePath":"src/a b.py","messages":[{"line":10,"endLine":12,"message":"Total is lost"}]}]"#,
    "I read it.\n```json\n{\"debug\": true}\n```\n```json\n[\n{\"file\":\"src/a b.py\",\"lines\":\"10-12\",\"comment\":\"Total is lost\"}\n]\n```\nDone.",
    r#"Here: {"findings":[{"file":"src/a b.py:10-12","message":"Total is lost"}]} and no more."#,
    r#"{"type":"system","tools":[]}
       {"type":"result","is_error":false,"result":"So:\n```json\n[{\"file\":\"src/a b.py\",\"lines\":[10,12],\"message\":\"Total is lost\"}]\n```"}"#,
    r#"{"type":"item.completed","item":{"type":"agent_message","text":"src/a b.py:10-12: Total is lost"}}
       {"type":"turn.completed"}"#,
    r#"{"type":"step_start"}
       {"type":"text","part":{"text":"src/a b.py:10-12: Total is lost"}}
       {"type":"step_finish","part":{"cost":0}}"#,
    r#"{"type":"review_context"}
       {"type":"finding","fileName":"src/a b.py","codegenInstructions":"Verify it.\n\nIn @src/a b.py around lines 10 - 12, Total is lost"}
       {"type":"complete","status":"review_completed","findings":1}"#,
    r#"{"file":"\u001b[1msrc/a b.py\u001b[0m","lines":"\u001b[1m10-12\u001b[0m","message":"\u001b[32mTotal is lost\u001b[0m"}"#,
    r#"{"result":"\u001b[1msrc/a b.py\u001b[0m:10-12: Total is lost\r\n"}"#,
    r#"{"findings":[],"comments":[{"file":"src/a b.py","lines":"10-12","message":"Total is lost"}]}"#,
    "It is wrong.\n\nReview comment:\n\n- Total is lost — src/a b.py:10-12\n",
    "[INFO] 12:30:45 start\nsrc/a b.py:10-12: Total is lost\nErrors: 1\n[]\n",
    "1. **`src/a b.py:10-12`** — Total is lost\r\n",
    "Review;;;\r\n;;;\r\nFile Path;Start Line;END_LINE;Comment\r\n\r\nsrc/a b.py;10,0; \"12\";Total is lost\r\n;;;\r\n",
    "```csv\nfile,lines,message\nsrc/a b.py,10-12,Total is lost\n```\n",
    "| file | lines | message |\n|---|---|---|\n| src/a b.py | L10-L12 | Total is lost |\n",
];

fn said(text: &str) -> Vec<Said> {
    let parsed = parse(text).unwrap_or_else(|why| panic!("{why}: {text}"));
    assert_eq!(parsed.damage, [""; 0], "{text}");
    parsed.entries.into_iter().map(|entry| entry.said).collect()
}

fn lines(text: &str) -> Option<LineSpan> {
    let [Said::Comment(comment)] = &said(text)[..] else { panic!("not one comment: {text}") };
    comment.lines
}

#[test]
fn every_format_gives_the_same_finding() {
    let expected = [Said::Comment(Comment {
        file: Some("src/a b.py".to_owned()),
        lines: Some(LineSpan::new(10, 12)),
        message: "Total is lost".to_owned(),
    })];
    for sample in SAMPLES {
        assert_eq!(said(sample), expected, "{sample}");
    }
}

#[test]
fn compilers_lines_are_read() {
    for text in [
        "a.py:7:3: E1 Bad",
        "a.ts(7,3): error TS1: Bad",
        r"C:\ci\a.py:7: Bad",
        "- Off by one (`src/a.py:7`): the last is lost",
        "2. In src/a.py line 7, the last is lost",
        "\x1b[1ma.py\x1b[0m:7: Bad",
        "warning: Bad\n --> src/a.rs:7:3\n  |\n7 | x\n",
    ] {
        assert_eq!(lines(text), Some(LineSpan::line(7)), "{text}");
    }
}

#[test]
fn a_comment_on_the_old_side_or_a_diff_offset_is_not_taken_for_a_line() {
    let comment = |fields: &str| lines(&format!(r#"{{"path":"a.py","body":"x",{fields}}}"#));
    let hunk = r#""diff_hunk":"@@ -5,3 +20,2 @@\n a\n-b""#;
    assert_eq!(comment(r#""side":"LEFT","line":6"#), None);
    assert_eq!(comment(r#""position":6"#), None);
    assert_eq!(comment(&format!(r#""side":"LEFT","line":6,{hunk}"#)), Some(LineSpan::line(21)));
    assert_eq!(comment(&format!(r#""position":2,{hunk}"#)), Some(LineSpan::line(21)));
}

#[test]
fn column_names_inside_a_message_make_no_table() {
    for text in [
        "a.py:7: swaps two of case, file, message",
        "Found:\n[{\"line\":7,\"message\":\"| file | message |\"}]\n",
    ] {
        assert_eq!(lines(text), Some(LineSpan::line(7)), "{text}");
    }
}

#[test]
fn finding_nothing_is_told_from_failing() {
    for text in ["", " \n", "[]", r#"{"findings":[]}"#, "No issues found.", "file,line,message\n"] {
        assert_eq!(said(text), [], "{text}");
    }
    for none in ["[]", "null", r#""No\n""#] {
        let review = format!(r#"{{"review":{{"score":90,"key_issues_to_review":{none}}}}}"#);
        assert_eq!(said(&review), [], "{review}");
    }
    for text in [
        r#"{"type":"complete","status":"review_completed","findings":0,"outcome":"failed"}"#,
        r#"{"type":"complete","status":"review_completed","findings":0,"unreviewedFileCount":2}"#,
        r#"{"error":{"message":"quota"}}"#,
        r#"{"type":"result","is_error":true,"result":"quota"}"#,
        r#"{"message":"Not Found","documentation_url":"x"}"#,
        r#"{"runs":[{"tool":{}}]}"#,
    ] {
        assert!(matches!(said(text)[..], [Said::Failed(_)]), "{text}");
    }
}

#[test]
fn what_cannot_be_read_names_its_cause() {
    let deep = "[".repeat(10_000);
    for (text, cause) in [
        ("Segmentation fault", "it starts `Segmentation fault`"),
        ("{}", "no text in `message`"),
        (r#"{"case":"c","msg":"x"}"#, "its fields: case, msg"),
        ("[\n{\"message\":\"a\"},\n{\"message\":", "line 3 is cut off"),
        ("[\n{\"message\":\"a\",},\n{\"message\":\"b\"}\n]", "line 2 is not valid"),
        ("See a.py:1: x\n```json\n[{\"file\":", "is cut off"),
        ("file,message\na.py,\"open\nb.py,next\n", "opens on line 2 never closes"),
        (
            "Found:\n```json\n{\"file\":\"a.py\",\"line\":1,\"msg\":\"x\"}\n```\n```json\n[]\n```",
            "no text",
        ),
        ("file,Message,message\n", "two columns"),
        (&deep, "more than 127 deep"),
    ] {
        let why = parse(text).unwrap_err();
        assert!(why.contains(cause), "{why}");
    }
}

#[test]
fn a_damaged_line_is_named_and_the_others_are_kept() {
    let text = "{\"message\":\"a\"}\n{\"message\":\n{\"message\":\"b\",\"line\":\"ten\"}\n";
    let parsed = parse(text).unwrap();
    assert_eq!(parsed.entries.len(), 2);
    assert!(parsed.damage[0].contains("line 2"), "{parsed:?}");
    assert!(parsed.damage[1].contains("line 3: \"ten\" is not a line number"), "{parsed:?}");
}

fn messages(text: &str) -> Vec<String> {
    let message = |said| if let Said::Comment(it) = said { it.message } else { panic!("{text}") };
    said(text).into_iter().map(message).collect()
}

#[test]
fn a_codex_item_keeps_any_title_and_its_whole_body() {
    let text = "Full review comments:\n\n- [P1] Use `a: b` — not c — /x/a.py:4-4\n  See\n\n  b.py:3: here\n  ```json\n  [1]\n  ```\n\n- [P2] Next — /x/a.py:5-6\n";
    assert_eq!(
        messages(text),
        ["[P1] Use `a: b` — not c\n\nSee\n\nb.py:3: here\n```json\n[1]\n```", "[P2] Next"]
    );
    let damage = parse(&format!("{text}- [P3] No place\n")).unwrap().damage;
    assert!(damage[0].contains("[P3] No place"), "{damage:?}");
}

#[test]
fn every_part_of_an_explanation_is_kept() {
    let text =
        r#"[{"file":"a.py","line":7,"summary":"Lost","failure_scenario":"Two items give one"}]"#;
    assert_eq!(messages(text), ["Lost\n\nTwo items give one"]);
}

#[test]
fn an_empty_answer_outranks_the_places_in_the_words_around_it() {
    assert_eq!(said("- I checked a.py:3, which is sound\n\n{\"findings\": []}"), []);
}
