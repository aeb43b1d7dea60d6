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

/// The most that OpenAI takes in one batch.
const MAX_REQUESTS: usize = 50_000;
const MAX_BYTES: usize = 200_000_000;

/// The requests that wait for a batch, by model and id.
pub struct Outbox {
    path: PathBuf,
    requests: BTreeMap<String, BTreeMap<String, String>>,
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
        let own = self.requests.entry(request.model.to_owned()).or_default();
        own.insert(id.to_owned(), format!("{line}\n"));
    }

    pub fn models(&self) -> impl Iterator<Item = &String> {
        self.requests.keys()
    }

    /// Writes a file for each batch, which may name only one model, and counts their requests.
    pub fn write(&self) -> Result<Vec<(PathBuf, usize)>> {
        if self.requests.is_empty() {
            store::replace(&self.path, b"")?;
        }
        let write = |(path, lines): (PathBuf, Vec<&str>)| {
            check_replaceable(&path)?;
            store::replace(&path, lines.concat().as_bytes()).map(|()| (path, lines.len()))
        };
        let paths = (1..).map(|number| match number {
            1 => self.path.clone(),
            _ => self.path.with_extension(format!("{number}.jsonl")),
        });
        let batches = self.requests.values().flat_map(|it| batches(it.values().map(|it| &**it)));
        paths.zip(batches).map(write).collect()
    }
}

fn batches<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Vec<&'a str>> {
    let (mut batches, mut bytes) = (Vec::<Vec<&str>>::new(), 0);
    for line in lines {
        bytes += line.len();
        match batches.last_mut() {
            Some(last) if last.len() < MAX_REQUESTS && bytes <= MAX_BYTES => last.push(line),
            _ => {
                batches.push(vec![line]);
                bytes = line.len();
            }
        }
    }
    batches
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
        let line = line.map_err(|error| {
            wrong(&format!("this is not JSON: {}", text_file::json_fault(&error)))
        })?;
        if is_request(&line) && line.get("response").is_none() {
            return Err(wrong("this is a request, not a reply"));
        }
        let id = line["custom_id"].as_str().filter(|id| is_id(id));
        let id =
            id.ok_or_else(|| wrong("`custom_id` is missing, or is not from a request file"))?;
        let response = &line["response"];
        let has_failed = !line["error"].is_null()
            || response["status_code"].as_u64().is_some_and(|status| status != 200);
        if let Some(refusal) = Reply::filtered(&response["body"]) {
            replies.push((id.to_owned(), refusal));
            continue;
        } else if has_failed {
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

#[cfg(test)]
mod tests {
    use std::iter::repeat_n;

    use super::*;

    #[test]
    fn a_batch_ends_at_either_of_the_providers_limits() {
        let sizes =
            |line, count| Vec::from_iter(batches(repeat_n(line, count)).iter().map(Vec::len));
        let megabyte = "x".repeat(1_000_000);
        assert_eq!(sizes("x", 50_001), [50_000, 1]);
        assert_eq!(sizes(&megabyte, 401), [200, 200, 1]);
    }
}
