//! `--model-command`

use std::fs;

use super::*;

/// `ask.sh` notes each prompt and the folder's content, then runs `rest`.
fn script(fixture: &Fixture, rest: &str) {
    let head = r#"cat >> "$HOME/prompts"; echo "$PRSMITH_MODEL:$(ls -A)" >> "$HOME/calls""#;
    fs::write(fixture.path("ask.sh"), format!("{head}\n{rest}\n")).unwrap();
    fs::write(fixture.path("answer"), format!("Here:\n```json\n{}\n```", race())).unwrap();
}

const ASK: [&str; 2] = ["--model-command", "sh ask.sh --key hush"];

#[test]
fn a_command_proposes_and_its_replies_are_cached_until_it_changes() {
    let fixture = shop();
    script(&fixture, r#"grep -q proposals "$PRSMITH_SCHEMA" && cat "$HOME/answer""#);
    for output in ["one", "two"] {
        assert!(!said(&mut command(&fixture, output, &ASK)).contains("hush"));
        assert_eq!(only_issue(&fixture, output)["model"], "sh");
    }
    assert_eq!(fixture.read("calls"), "sh:\n");
    assert!(fixture.read("prompts").contains("def reserve"));
    assert!(!fixture.read("one/dataset.json").contains("hush"));

    script(&fixture, r#"cat "$HOME/answer""#);
    said(&mut command(&fixture, "three", &ASK));
    assert_eq!(fixture.read("calls"), "sh:\nsh:\n");
}

#[test]
fn a_command_can_give_the_second_opinion_alone() {
    let fixture = shop();
    script(&fixture, "echo '{}'");
    said(command(&fixture, "out", &ASK).args(["--check-model", "second"]));
    assert!(fixture.read("calls").lines().all(|call| call == "second:"));
    assert_eq!(only_issue(&fixture, "out")["origin"], "operator");
}

#[test]
fn a_failing_command_is_named_and_asked_again_next_time() {
    let fixture = shop();
    for (at, (rest, expected)) in [
        ("echo Please log in", "gave no answer: Please log in"),
        ("echo broken >&2; exit 3", "exited with 3: broken"),
        ("no-such-agent", "cannot be started"),
    ]
    .into_iter()
    .enumerate()
    {
        script(&fixture, rest);
        for round in ["a", "b"] {
            let said = said(&mut command(&fixture, &format!("{round}{at}"), &ASK));
            assert!(said.contains(expected) && said.contains("0 from the cache"), "{said}");
        }
    }
    script(&fixture, "sleep 60");
    let said = said(command(&fixture, "slow", &ASK).args(["--model-timeout", "1"]));
    assert!(said.contains("did not answer within --model-timeout"), "{said}");
}
