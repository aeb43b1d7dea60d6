//! Which bugs are drawn: the limit on obvious ones, patterns, weights, and the PR as evidence.

use serde_json::Value;

use super::LOOSE;
use crate::generate::cases;
use crate::support::{Fixture, json_lines};

const OBVIOUS: &str = "def push(args, force: bool):\n    if force:\n        args.append(\"--force\")\n    return args\n";
const SUBTLE: &str = "def stem(name):\n    return name.removesuffix(\".py\")\n";
const HANDLED: &str = "def port(text):\n    try:\n        return int(text)\n    except ValueError:\n        return None\n";

/// Twelve PRs, each of which adds a file for each piece of code.
fn shop(pieces: &[&str]) -> Fixture {
    let fixture = Fixture::new();
    fixture.write("README.md", "shop\n").commit("Start");
    for pr in 1..=12 {
        for (at, code) in pieces.iter().enumerate() {
            fixture.write(&format!("part{pr}_{at}.py"), code);
        }
        fixture.commit(&format!("Add a part (#{pr})"));
    }
    fixture
}

fn bugs(fixture: &Fixture, output: &str, flags: &str) -> Vec<Value> {
    let flags: Vec<_> = flags.split_whitespace().collect();
    fixture.stdout(&[&["generate", "shop", "-o", output], &LOOSE[..12], &flags].concat());
    cases(fixture, output).iter().flat_map(|it| it["issues"].as_array().unwrap().clone()).collect()
}

fn count(bugs: &[Value], key: &str, value: &str) -> usize {
    bugs.iter().filter(|bug| bug[key] == value).count()
}

#[test]
fn obvious_bugs_are_limited_unless_the_limit_is_lifted_or_they_are_named() {
    let fixture = shop(&[OBVIOUS]);
    assert!((1..9).contains(&bugs(&fixture, "some", "--obvious 0.3").len()));
    assert_eq!(bugs(&fixture, "all", "--obvious 1").len(), 12);
    assert_eq!(bugs(&fixture, "named", "--obvious 0 --operators invert-*").len(), 12);
    let error =
        fixture.stderr(&[&["generate", "shop", "--obvious", "0"], &LOOSE[..12]].concat(), 1);
    assert!(error.contains("try --obvious 1"), "{error}");
    let error =
        fixture.stderr(&[&["generate", "shop", "--families", "race"], &LOOSE[..12]].concat(), 1);
    assert!(error.contains("the chosen families or operators are too rare"), "{error}");
    assert!(fixture.stderr(&["generate", "shop", "--obvious", "2"], 2).contains("from 0 to 1"));
}

#[test]
fn a_subtle_bug_comes_first_and_never_twice_and_the_range_is_used() {
    let fixture = shop(&[OBVIOUS, SUBTLE, SUBTLE]);
    let one = bugs(&fixture, "one", "--obvious 1 --bugs 1");
    assert_eq!(count(&one, "operator", "near-equivalent"), 12);
    let more = bugs(&fixture, "more", "--obvious 1 --bugs 1..3");
    assert_eq!(count(&more, "operator", "near-equivalent"), 12);
    assert!(count(&more, "operator", "invert-switch") > 6);
}

#[test]
fn a_family_weight_tilts_the_draw() {
    let fixture = shop(&[SUBTLE, HANDLED]);
    for family in ["edge-case", "error-handling"] {
        let drawn = bugs(&fixture, family, &format!("--bugs 1 --family-weights {family}=1000"));
        assert_eq!(count(&drawn, "family", family), 12);
    }
    let error = fixture.stderr(&["generate", "shop", "--family-weights", "races=2"], 2);
    assert!(error.contains("`races` is none of the families"), "{error}");
}

#[test]
fn a_forgotten_place_is_reported_at_the_change_that_needed_it() {
    let code = |guard: &str| {
        let method = |name: &str| {
            format!("    def {name}(self, data):\n{guard}        self.socket.write(data)\n")
        };
        format!(
            "class Pool:\n{}{}{}",
            method("send"),
            "\n    # More to come.\n".repeat(6),
            method("push")
        )
    };
    let fixture = Fixture::new();
    fixture.write("pool.py", code("")).commit("Start");
    let guard = "        if self.closed:\n            raise OSError(\"the pool is closed\")\n";
    fixture.write("pool.py", code(guard)).commit("Refuse a closed pool (#7)");
    let [bug] = &bugs(&fixture, "out", "")[..] else { panic!("one bug is expected") };
    assert_eq!(bug["operator"], "missed-parallel");
    assert_eq!(bug["problematic_code_snippet"], "        if self.closed:");
    assert_eq!(bug["also_at"].as_array().unwrap().len(), 1);
    let description = bug["description"].as_str().unwrap();
    assert!(description.starts_with("When `self.closed` is set"));
    assert!(description.contains("The missed place is in `pool.py`"), "{description}");
}

#[test]
fn code_that_nothing_calls_takes_no_bug() {
    let fixture = shop(&[&SUBTLE.replace("stem", "_stem")]);
    let listed = fixture.stdout(&[&["prs", "shop", "--json"], &LOOSE[..10]].concat());
    assert!(json_lines(&listed).iter().all(|line| line["outcome"] == "no-site"), "{listed}");
}
