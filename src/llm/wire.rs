//! Requests and replies as OpenAI's Chat Completions and Anthropic's Messages spell them.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Api, Question, schema};
use crate::support::wording::excerpt;

const FILTERED: &str = "the provider's content filter stopped it";
/// Code runs at three to four bytes a token.
const BYTES_PER_TOKEN: usize = 3;
/// 128,000 tokens take a twentieth of it.
pub const MAX_REPLY_BYTES: u64 = 10 << 20;

/// What a server accepts, where servers of one API differ.
#[derive(Clone, Copy, PartialEq)]
pub struct Dialect {
    pub takes_schema: bool,
    /// OpenAI's newer models refuse `max_tokens`, and some other servers know nothing else.
    pub says_max_completion_tokens: bool,
}

impl Dialect {
    pub const OPENAI: Self = Self { takes_schema: true, says_max_completion_tokens: true };
}

pub struct Request<'a> {
    pub model: &'a str,
    name: &'static str,
    system: String,
    user: &'a str,
    pub schema: Value,
    max_output: u32,
}

impl<'a> Request<'a> {
    pub fn new(model: &'a str, question: &Question<'a>, max_output: u32) -> Self {
        let schema = schema::strict(question.schema.clone());
        // Some servers ignore a schema, and others enforce it without showing it to the model.
        let system = format!(
            "{}\n\nReply with one JSON object and nothing else. Its schema:\n{schema}",
            question.system.trim_end()
        );
        Self { model, name: question.name, system, user: question.user, schema, max_output }
    }

    /// Its name in the cache and in batch files. It does not depend on which server has the model.
    pub fn id(&self, identity: &str) -> String {
        let mut body = self.body(Api::Openai, Dialect::OPENAI);
        body["model"] = identity.into();
        let digest = Sha256::digest(body.to_string());
        let hash: String = digest[..12].iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{}-{hash}", self.name)
    }

    /// The whole request as one text.
    pub fn prompt(&self) -> String {
        format!("{}\n\n{}\n", self.system, self.user)
    }

    pub fn estimated_input(&self) -> u64 {
        estimate(&self.system) + estimate(self.user)
    }

    pub fn body(&self, api: Api, dialect: Dialect) -> Value {
        let user = json!({"role": "user", "content": self.user});
        let mut body = json!({"model": self.model});
        let (key, format) = match api {
            Api::Openai => {
                body["messages"] = json!([{"role": "system", "content": self.system}, user]);
                let named = json!({"name": self.name, "strict": true, "schema": self.schema});
                ("response_format", json!({"type": "json_schema", "json_schema": named}))
            }
            Api::Anthropic => {
                body["system"] = json!(self.system);
                body["messages"] = json!([user]);
                ("output_config", json!({"format": {"type": "json_schema", "schema": self.schema}}))
            }
        };
        let is_renamed = api == Api::Openai && dialect.says_max_completion_tokens;
        body[if is_renamed { "max_completion_tokens" } else { "max_tokens" }] =
            self.max_output.into();
        if dialect.takes_schema {
            body[key] = format;
        }
        body
    }
}

pub fn estimate(text: &str) -> u64 {
    text.len().div_ceil(BYTES_PER_TOKEN) as u64
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    pub is_cut_off: bool,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    /// Why the model or its provider's filter would not answer. Such a reply is never cached.
    #[serde(skip)]
    pub refusal: Option<String>,
}

impl Reply {
    /// A whole reply, with the `usage` that `body` reports.
    pub fn new(text: String, body: &Value) -> Self {
        let count = |names: [&str; 2]| names.iter().find_map(|name| body["usage"][name].as_u64());
        // Messages counts the input that it caches apart from the rest.
        let cached = ["cache_read_input_tokens", "cache_creation_input_tokens"]
            .map(|name| body["usage"][name].as_u64().filter(|_| body["choices"].is_null()));
        Self {
            text,
            input_tokens: count(["prompt_tokens", "input_tokens"])
                .map(|fresh| cached.into_iter().flatten().fold(fresh, u64::saturating_add)),
            output_tokens: count(["completion_tokens", "output_tokens"]),
            ..Self::default()
        }
    }

    /// Reads a successful response of either API.
    pub fn read(body: &Value) -> Option<Self> {
        let (message, stop) = match body["choices"].get(0) {
            // A gateway may report its upstream's failure inside a choice, with status 200.
            Some(choice) if choice["finish_reason"] == "error" => return None,
            Some(choice) => (choice.get("message")?, &choice["finish_reason"]),
            None => (body["content"].is_array().then_some(body)?, &body["stop_reason"]),
        };
        let text = match &message["content"] {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            other => other.as_str().unwrap_or_default().to_owned(),
        };
        let refusal = match (message["refusal"].as_str(), stop.as_str()) {
            (Some(words), _) if !words.is_empty() => Some(excerpt(words)),
            (_, Some("content_filter")) => Some(FILTERED.to_owned()),
            (_, Some("refusal")) => Some("it gave no reason".to_owned()),
            _ => None,
        };
        let limits = ["length", "max_tokens", "model_context_window_exceeded"];
        let is_cut_off = limits.iter().any(|limit| stop == limit);
        Some(Self { is_cut_off, refusal, ..Self::new(text, body) })
    }

    /// Azure's filter turns a prompt away with an error.
    pub fn filtered(body: &Value) -> Option<Self> {
        let reply = Self { refusal: Some(FILTERED.to_owned()), ..Self::default() };
        (body["error"]["code"] == "content_filter").then_some(reply)
    }
}

/// The words in an error response.
pub fn complaint(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let places = [&json["error"]["message"], &json["error"], &json["message"]];
    places.into_iter().find_map(Value::as_str).unwrap_or(body).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cached_input_counts_as_input() {
        let usage = json!({"input_tokens": 1, "cache_read_input_tokens": 900, "output_tokens": 2});
        let reply = Reply::read(&json!({"content": [], "usage": usage})).unwrap();
        assert_eq!(reply.input_tokens, Some(901));
    }
}
