//! `annotate` through its HTTP interface. `tests/browser/` drives the page itself.

mod apply;
mod candidates;
mod page;
mod spanning;
mod wide_edits;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Fixture, json_lines};

/// A fixture with a dataset in `bench`, and its cases.
fn bench() -> (Fixture, Vec<Value>) {
    let fixture = Fixture::new();
    add_dataset(&fixture, "bench");
    let cases = json_lines(&fixture.read("bench/cases.jsonl"));
    (fixture, cases)
}

/// A dataset without votes, whose issues do not change with the operators.
fn add_dataset(fixture: &Fixture, name: &str) {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");
    assert!(
        Command::new("cp").args(["-R", stored]).arg(fixture.path(name)).status().unwrap().success()
    );
    fs::remove_dir_all(fixture.path(name).join("annotations")).unwrap();
}

fn write_cases(fixture: &Fixture, cases: &[Value]) {
    let lines: String = cases.iter().map(|case| format!("{case}\n")).collect();
    fs::write(fixture.path("bench/cases.jsonl"), lines).unwrap();
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn place(issue: &Value, start: u64, end: u64) -> Value {
    json!({"file_path": issue["file_path"], "start_line": start, "end_line": end})
}

/// A running `annotate`, which is killed when this is dropped.
pub struct Served {
    child: Child,
    host: String,
    token: String,
}

impl Served {
    pub fn start(fixture: &Fixture, dataset: &str, annotator: &str, flags: &[&str]) -> Self {
        let args = ["annotate", dataset, "--no-open", "--port", "0", "--annotator", annotator];
        let mut command = fixture.process(&[&args, flags].concat());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let parts: Vec<_> = url.split('/').collect();
        Self { child, host: parts[2].to_owned(), token: parts[3].to_owned() }
    }

    /// The status and the body.
    fn send(&self, request: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn request(&self, method: &str, path: &str, body: &str) -> String {
        let (Self { host, token, .. }, length) = (self, body.len());
        format!(
            "{method} /{token}/{path} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\n\
             Content-Length: {length}\r\n\r\n{body}"
        )
    }

    fn get(&self, path: &str) -> Value {
        let (status, body) = self.send(&self.request("GET", path, ""));
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    /// The one item that has this title or tag: an issue's id, say, or a rule's.
    fn item(&self, queue: &str, name: &Value) -> Value {
        let state = self.get("api/state");
        let is_it = |it: &&Value| it["title"] == *name || list(&it["tags"]).contains(name);
        list(&state["items"]).iter().filter(|it| it["queue"] == queue).find(is_it).unwrap().clone()
    }

    fn record(&self, action: &Value) -> Result<(), String> {
        let (status, body) = self.send(&self.request("POST", "api/decisions", &action.to_string()));
        if status == 200 { Ok(()) } else { Err(body) }
    }

    fn vote(&self, queue: &str, name: &Value, mut vote: Value) -> Result<(), String> {
        vote["action"] = "vote".into();
        vote["subject"] = self.item(queue, name)["subject"].take();
        self.record(&vote)
    }

    pub fn accept(&self, queue: &str, name: &Value) {
        self.vote(queue, name, json!({"verdict": "accept"})).unwrap();
    }

    pub fn reject(&self, queue: &str, name: &Value) {
        self.vote(queue, name, json!({"verdict": "reject", "reason": "It is wrong"})).unwrap();
    }

    fn add(&self, case: &Value, title: &str, place: Value) -> Result<(), String> {
        self.record(&json!({
            "action": "add", "case": case["id"], "place": place,
            "title": title, "description": "It is wrong.", "family": "logic", "severity": "low",
        }))
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}
