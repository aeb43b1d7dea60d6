//! Batch files, in the JSONL format of OpenAI's Batch API.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Deserializer, Value, json};

use super::wire::{Dialect, Reply, Request};
use super::{Api, store};
use crate::support::error::problem;
use crate::support::terminal;
use crate::support::text_file;

/// The requests that wait for a batch, by model and id.
pub struct Outbox {
    path: PathBuf,
    requests: BTreeMap<String, BTreeMap<String, Value>>,
}

impl Outbox {
    /// Checks now, not after a long run, that the file can be written.
    pub fn open(path: &Path) -> Result<Self> {
        check_replaceable(path)?;
        if !path.exists() {
            store::replace(path, b"")?;
        }
        Ok(Self { path: path.to_owned(), requests: BTreeMap::new() })
    }

    pub fn add(&mut self, id: &str, request: &Request<'_>) {
        let body = request.body(Api::Openai, Dialect::OPENAI);
        let line =
            json!({"custom_id": id, "method": "POST", "url": "/v1/chat/completions", "body": body});
        self.requests.entry(request.model.to_owned()).or_default().insert(id.to_owned(), line);
    }

    /// Writes a file for each model, since a batch may name only one, and counts their requests.
    pub fn write(&self) -> Result<Vec<(PathBuf, usize)>> {
        if self.requests.is_empty() {
            store::replace(&self.path, b"")?;
        }
        let write = |(path, requests): (PathBuf, &BTreeMap<String, Value>)| {
            let text: String = requests.values().map(|line| format!("{line}\n")).collect();
            check_replaceable(&path)?;
            store::replace(&path, text.as_bytes()).map(|()| (path, requests.len()))
        };
        let paths = (1..).map(|number| match number {
            1 => self.path.clone(),
            _ => self.path.with_extension(format!("{number}.jsonl")),
        });
        paths.zip(self.requests.values()).map(write).collect()
    }
}

/// Only an earlier file of requests is overwritten, and never the replies that were paid for.
fn check_replaceable(path: &Path) -> Result<()> {
    let holds_requests = |text: String| values(&text).all(|it| it.is_ok_and(|it| is_request(&it)));
    if !path.exists() || path.is_file() && text_file::read(path).is_ok_and(holds_requests) {
        return Ok(());
    }
    let message = format!("{} exists, and is not a file of requests", path.display());
    Err(problem(message, "give --model-requests another name"))
}

fn values(text: &str) -> serde_json::StreamDeserializer<'_, serde_json::de::StrRead<'_>, Value> {
    Deserializer::from_str(text).into_iter()
}

fn is_request(line: &Value) -> bool {
    line.get("custom_id").is_some() && line.get("method").is_some()
}

/// The replies in a batch's output, by id. Failed requests are left out, to be asked again.
pub fn read_replies(path: &Path) -> Result<Vec<(String, Reply)>> {
    let text = text_file::read(path)?;
    let (mut replies, mut failed) = (Vec::new(), 0);
    let mut lines = values(&text);
    while let Some(line) = lines.next() {
        let wrong = |cause: &str| {
            let number = text[..lines.byte_offset()].matches('\n').count() + 1;
            let hint = "give --model-replies a batch's output file; docs/models.md has the format";
            problem(format!("{}:{number}: {cause}", path.display()), hint)
        };
        let line = line.map_err(|error| wrong(&format!("this is not JSON: {error}")))?;
        if is_request(&line) && line.get("response").is_none() {
            return Err(wrong("this is a request, not a reply"));
        }
        let id = line["custom_id"].as_str().filter(|id| is_id(id));
        let id =
            id.ok_or_else(|| wrong("`custom_id` is missing, or is not from a request file"))?;
        let response = &line["response"];
        let has_failed = !line["error"].is_null()
            || response["status_code"].as_u64().is_some_and(|status| status != 200);
        if has_failed {
            failed += 1;
            continue;
        }
        let reply = Reply::read(&response["body"]);
        let reply = reply.ok_or_else(|| wrong("`response.body.choices[0].message` is missing"))?;
        replies.push((id.to_owned(), reply));
    }
    if failed > 0 {
        terminal::warn(format!("{}: failed requests, to be asked again: {failed}", path.display()));
    }
    Ok(replies)
}

/// An id becomes a file's name in the cache.
fn is_id(text: &str) -> bool {
    (1..=64).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}
