//! Models under `generate`, against a scripted server.

mod batch;
mod command;
mod faults;
mod issues;
mod rules;
pub mod server;
mod transport;
mod witness;

use serde_json::{Value, json};

use crate::generate::cases;
use crate::support::Fixture;
use server::{Asked, ModelServer, Scripted};

const OLD: &str = "\
import threading

LOCK = threading.Lock()
STOCK = {}


def count(sku):
    return STOCK.get(sku, 0)
";

const NEW: &str = r#"

def reserve(sku, amount):
    """Take the amount out of stock. Any thread may call this."""
    with LOCK:
        left = count(sku) - amount
        STOCK[sku] = left
    return left


def total(skus):
    """Return the stock of all these products."""
    result = 0
    for sku in skus:
        result += count(sku)
    return result
"#;

/// A repository whose one PR adds `NEW` to `stock.py`.
fn shop() -> Fixture {
    let fixture = Fixture::new();
    let guide = "Keep the stock in `STOCK`, and read it only through `count`.\n";
    fixture.write("CONTRIBUTING.md", guide).write("stock.py", OLD).commit("Start");
    fixture.write("stock.py", format!("{OLD}{NEW}")).commit("Reserve stock (#7)");
    fixture
}

fn command(fixture: &Fixture, output: &str, flags: &[&str]) -> assert_cmd::Command {
    let loose = "--min-files 1 --min-lines 1 --min-source-lines 1 --settle 0 --clean 0 --bugs 1";
    let mut command = fixture.prsmith(&["generate", "shop", "-o", output]);
    command.args(loose.split(' ')).arg("--obvious=1").args(flags);
    if !flags.contains(&"--violations") {
        command.args(["--violations", "0", "--model-for", "bugs"]);
    }
    command
}

/// Runs a command that must succeed, and returns what it said on stderr.
fn said(command: &mut assert_cmd::Command) -> String {
    String::from_utf8(command.assert().success().get_output().stderr.clone()).unwrap()
}

fn generate(fixture: &Fixture, server: &ModelServer, output: &str, flags: &[&str]) -> String {
    said(command(fixture, output, flags).args(["--model", "m", "--model-url", &server.url]))
}

fn only_issue(fixture: &Fixture, dataset: &str) -> Value {
    let issues = cases(fixture, dataset)[0]["issues"].clone();
    assert_eq!(issues.as_array().unwrap().len(), 1, "{issues:#}");
    issues[0].clone()
}

fn bug(search: &str, replace: &str) -> Value {
    json!({"proposals": [{
        "file_path": "stock.py", "search": search, "replace": replace, "line": 1,
        "evidence": {"file_path": "stock.py", "quote": "Any thread may call this.", "line": 1},
        "evidence_note": "threads share the stock",
        "family": "race", "severity": "high",
        "title": "`reserve` reads the stock outside the lock",
        "description": "Two threads in `reserve` read the same count, and one update is lost.",
    }]})
}

fn race() -> Value {
    bug(
        "    with LOCK:\n        left = count(sku) - amount\n",
        "    left = count(sku) - amount\n    with LOCK:\n",
    )
}

fn always_race(_: &Asked, _: usize) -> Scripted {
    race().into()
}
