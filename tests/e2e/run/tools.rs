//! `run --reviewer`, against stand-ins that answer in each tool's format.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use assert_cmd::Command;
use serde_json::{Value, json};

use super::demo;
use crate::support::{Fixture, json_lines};

/// Installs `program`. It notes its arguments, and gives the answer that is kept for its case: to
/// the file after `--output-last-message` or `--json-output`, and the rest to stdout.
fn install(fixture: &Fixture, program: &str) {
    let script = r#"#!/bin/sh
        kept="$HOME/answers/$(basename "$0")"
        case $1 in auth | login | models | doctor)
            test -e "$kept.signed-out" && echo 'Not logged in' && exit 1
            echo '{"authenticated":true,"model":"a/b"}'; exit;;
        esac
        printf '%s\0' "$@" > "$kept.arguments"
        while [ $# -gt 0 ]; do
            case $1 in --output-last-message | --json-output) cp "$kept.$PRSMITH_CASE.file" "$2";; esac
            shift
        done
        cat "$kept.$PRSMITH_CASE"
    "#;
    for folder in ["bin", "answers"] {
        fs::create_dir_all(fixture.path(folder)).unwrap();
    }
    let path = fixture.path(&format!("bin/{program}"));
    fs::write(&path, script).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

/// What the tool prints, and what it writes to its file, to report these issues.
fn answer(tool: &str, issues: &[Value]) -> (String, String) {
    let text = |it: &Value| format!("{}. {}", it["title"].as_str().unwrap(), it["description"]);
    let each = |shape: &dyn Fn(&Value) -> Value| Vec::from_iter(issues.iter().map(shape));
    let review = json!({"findings": each(&|it| json!({"file": it["file_path"],
        "start_line": it["start_line"], "end_line": it["end_line"], "message": text(it)}))});
    let fenced = format!("I read the change.\n\n```json\n{review:#}\n```");
    let step = |reason| {
        json!({"type": "step_finish", "part": {"reason": reason, "cost": 0.125,
            "tokens": {"input": 20, "output": 4, "reasoning": 1, "cache": {"read": 30, "write": 0}}}})
    };
    let (events, file) = match tool {
        "claude" => (
            vec![json!({"type": "result", "subtype": "success", "is_error": false, "result": "",
                "total_cost_usd": 0.25, "structured_output": review,
                "usage": {"input_tokens": 10, "cache_read_input_tokens": 90, "output_tokens": 10}})],
            json!(null),
        ),
        "codex" => (
            vec![
                json!({"type": "thread.started", "thread_id": "t"}),
                json!({"type": "item.completed", "item": {"type": "agent_message", "text": review.to_string()}}),
                json!({"type": "turn.completed",
                    "usage": {"input_tokens": 100, "cached_input_tokens": 90, "output_tokens": 10}}),
            ],
            review,
        ),
        "gemini" => {
            let tokens = json!({"input": 40, "prompt": 100, "candidates": 7, "thoughts": 3});
            let reply = json!({"response": fenced, "stats": {"models": {"m": {"tokens": tokens}}}});
            return (format!("{reply:#}"), String::new());
        }
        "opencode" => {
            let [start, said] =
                [json!({"type": "step_start"}), json!({"type": "text", "part": {"text": fenced}})];
            let plan = json!({"type": "text", "part": {"text": "a.py:1: I will read this first."}});
            (vec![start.clone(), plan, step("tool-calls"), start, said, step("stop")], json!(null))
        }
        "coderabbit" => {
            let findings = each(&|it| {
                let (file, line) = (it["file_path"].as_str().unwrap(), &it["start_line"]);
                let prose =
                    format!("Verify each finding.\n\nIn @{file} at line {line}, {}", text(it));
                json!({"type": "finding", "severity": "major", "fileName": file, "codegenInstructions": prose})
            });
            let end =
                json!({"type": "complete", "status": "review_completed", "findings": issues.len()});
            let start = json!({"type": "status", "phase": "analyzing", "message": "Reviewing"});
            ([vec![start], findings, vec![end]].concat(), json!(null))
        }
        "pr-agent" => {
            let found = each(&|it| {
                json!({"relevant_file": it["file_path"], "issue_header": it["title"],
                "issue_content": it["description"], "start_line": it["start_line"], "end_line": it["end_line"]})
            });
            let usage = json!({"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110});
            let file = json!({"review": {"key_issues_to_review": found}, "usage": usage});
            return ("## PR Reviewer Guide".to_owned(), file.to_string());
        }
        _ => return (fenced, String::new()),
    };
    (events.iter().map(|event| format!("{event}\n")).collect(), file.to_string())
}

/// Installs `tool`, to report at most `most` of each case's issues that have lines.
fn prepare(fixture: &Fixture, tool: &str, cases: &[Value], most: usize) -> usize {
    install(fixture, tool);
    let mut reported = 0;
    for case in cases {
        let issues = case["issues"].as_array().unwrap().iter();
        let issues =
            Vec::from_iter(issues.filter(|it| it["start_line"].is_u64()).take(most).cloned());
        let (printed, written) = answer(tool, &issues);
        let kept = format!("answers/{tool}.{}", case["id"].as_str().unwrap());
        fs::write(fixture.path(&kept), printed).unwrap();
        fs::write(fixture.path(&format!("{kept}.file")), written).unwrap();
        reported += issues.len();
    }
    reported
}

/// The binary, with the stand-ins in place of any real tool.
fn prsmith(fixture: &Fixture, line: &str) -> Command {
    let mut command = fixture.prsmith(&Vec::from_iter(line.split(' ')));
    command.env("PATH", format!("{}:/usr/bin:/bin", fixture.path("bin").display()));
    command.env("GEMINI_API_KEY", "k").env("COPILOT_GITHUB_TOKEN", "k");
    command
}

fn said(command: &mut Command, code: i32) -> String {
    let output = command.assert().code(code).get_output().clone();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// The demo with only its first case.
fn one_case() -> (Fixture, Vec<Value>) {
    let (fixture, mut cases) = demo();
    cases.truncate(1);
    fs::write(fixture.path("bench/cases.jsonl"), format!("{}\n", cases[0])).unwrap();
    (fixture, cases)
}

#[test]
fn three_commands_lead_from_a_clone_to_a_leaderboard() {
    let (fixture, _) = demo();
    fs::rename(fixture.path("bench"), fixture.path("demo")).unwrap();
    fixture.git(&["pull", "-q", "../demo/repos/shop/source.git", "main"]);

    said(&mut prsmith(&fixture, "generate ./shop -o bench"), 0);
    let cases = json_lines(&fixture.read("bench/cases.jsonl"));
    let found = [prepare(&fixture, "claude", &cases, 9), prepare(&fixture, "codex", &cases, 1)];
    said(&mut prsmith(&fixture, "run bench --reviewer claude,codex -o reviews"), 0);
    let printed = said(&mut prsmith(&fixture, "score bench reviews --html leaderboard.html"), 0);

    assert!(!printed.contains("left out"), "{printed}");
    let page = fixture.read("leaderboard.html");
    assert!(page.find("claude").unwrap() < page.find("codex").unwrap());
    let score: Value =
        serde_json::from_str(&fixture.stdout(&["score", "bench", "reviews", "--json"])).unwrap();
    assert_eq!(
        Vec::from_iter((0..2).map(|at| &score["reviewers"][at]["true_positives"])),
        [&json!(found[0]), &json!(found[1])]
    );
}

#[test]
fn each_tool_is_called_and_read_with_what_it_spent() {
    let (fixture, cases) = one_case();
    let id = cases[0]["id"].as_str().unwrap();
    for (tool, spent) in [
        ("claude", json!([0.25, 100, 10])),
        ("codex", json!([null, 100, 10])),
        ("gemini", json!([null, 100, 10])),
        ("opencode", json!([0.25, 100, 10])),
        ("coderabbit", json!([null, null, null])),
        ("pr-agent", json!([null, 100, 10])),
        ("copilot", json!([null, null, null])),
    ] {
        prepare(&fixture, tool, &cases, 1);
        said(
            &mut prsmith(
                &fixture,
                &format!("run bench --reviewer {tool} -o {tool}.jsonl -- --deep"),
            ),
            0,
        );
        let [finding] = &json_lines(&fixture.read(&format!("{tool}.jsonl")))[..] else {
            panic!("{tool}")
        };
        let issue = cases[0]["issues"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["start_line"].is_u64())
            .unwrap();
        assert_eq!(
            [&finding["file"], &finding["start_line"]],
            [&issue["file_path"], &issue["start_line"]],
            "{tool}"
        );
        assert!(
            finding["message"].as_str().unwrap().starts_with(issue["title"].as_str().unwrap()),
            "{finding}"
        );
        let outcome =
            &json_lines(&fixture.read(&format!("{tool}.jsonl.raw/{id}-1/outcome.json")))[0];
        assert_eq!(
            json!([outcome["cost_usd"], outcome["input_tokens"], outcome["output_tokens"]]),
            spent,
            "{tool}"
        );

        let arguments = fixture.read(&format!("answers/{tool}.arguments"));
        let is_prompted =
            arguments.contains("Review the pull request") && arguments.contains("/pr.diff");
        assert_eq!(is_prompted, !["coderabbit", "pr-agent"].contains(&tool), "{arguments}");
        assert!(arguments.ends_with("--deep\0") && !arguments.contains("{output}"), "{arguments}");
    }
}

#[test]
fn a_missing_or_signed_out_tool_is_named_before_any_case() {
    let (fixture, cases) = one_case();
    prepare(&fixture, "claude", &cases, 1);
    let run = |names: &str, code| {
        said(&mut prsmith(&fixture, &format!("run bench -o out --reviewer {names}")), code)
    };
    fs::write(fixture.path("own.toml"), "[absent]\ncommand = ['no-such-tool']\ninstall = 'buy it'")
        .unwrap();
    let error = run("claude,absent --reviewer-file own.toml", 1);
    assert!(error.contains("absent is not installed") && error.contains("buy it"), "{error}");
    install(&fixture, "codex");
    fs::write(fixture.path("answers/codex.signed-out"), "").unwrap();
    let error = run("claude,codex", 1);
    assert!(error.contains("codex is not signed in") && error.contains("`codex login`"), "{error}");
    assert!(run("cladue", 2).contains("name one of claude, coderabbit"));
    assert!(!fixture.path("out").exists() && !fixture.path("answers/claude.arguments").exists());
}

#[test]
fn a_tool_that_gives_no_answer_has_failed() {
    let (fixture, cases) = one_case();
    let id = cases[0]["id"].as_str().unwrap();
    for (tool, printed, reason) in [
        ("copilot", "", "it gave no answer"),
        ("pr-agent", "usage: cli.py:1: help", "it gave no answer"),
        ("codex", r#"{"type":"turn.failed","error":{"message":"Quota spent"}}"#, "Quota spent"),
        ("coderabbit", r#"{"type":"heartbeat"}"#, "before the review is complete"),
        (
            "coderabbit",
            r#"{"type":"error","errorType":"rate_limit","message":"Rate limit exceeded"}"#,
            "Rate limit",
        ),
        (
            "opencode",
            r#"{"type":"error","error":{"name":"APIError","data":{"message":"No credit"}}}"#,
            "No credit",
        ),
    ] {
        install(&fixture, tool);
        fs::write(fixture.path(&format!("answers/{tool}.{id}")), printed).unwrap();
        let error =
            said(&mut prsmith(&fixture, &format!("run bench --reviewer {tool} -o {tool}")), 1);
        assert!(error.contains(reason), "{tool}: {error}");
    }
}

#[test]
fn a_user_adds_a_tool_as_data() {
    let (fixture, _) = one_case();
    let run = |text: &str, code| {
        fs::write(fixture.path("own.toml"), text).unwrap();
        said(
            &mut prsmith(
                &fixture,
                "run bench --reviewer mine --reviewer-file own.toml -o out --fresh",
            ),
            code,
        )
    };
    let line = r#"test -s "$0" && echo "a.py:3: ${WORD}" && echo Done"#;
    let text =
        format!("[Mine]\ncommand = ['sh', '-c', '{line}', '{{diff}}']\nenvironment.WORD = 'Lost'");
    assert!(run(&text, 0).contains("a part of 1 review was not read"));
    assert_eq!(json_lines(&fixture.read("out"))[0]["message"], "Lost");
    assert!(run("[mine]\ncommand = ['sh', '{promt}']", 2).contains("`{promt}` is no placeholder"));
    assert!(run("[mine]\n\ncomand = []", 2).contains("own.toml:3: unknown field `comand`"));
}

#[test]
fn a_reviewer_is_stopped_once_it_has_printed_too_much() {
    let (fixture, _) = one_case();
    let error = fixture.stderr(
        &["run", "bench", "-o", "out", "--", "sh", "-c", "head -c 68000000 /dev/zero; sleep 600"],
        1,
    );
    assert!(error.contains("printed more than 64 MB"), "{error}");
}
