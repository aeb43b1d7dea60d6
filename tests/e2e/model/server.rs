//! A model server on loopback that answers from a script.

use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Response};

#[derive(Clone, Debug)]
pub struct Asked {
    pub path: String,
    headers: Vec<(String, String)>,
    pub body: Value,
}

impl Asked {
    pub fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// The kind of question, as OpenAI's API is told it.
    pub fn kind(&self) -> &str {
        self.body["response_format"]["json_schema"]["name"].as_str().unwrap_or_default()
    }

    pub fn prompt(&self) -> &str {
        self.body["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
    }
}

pub enum Scripted {
    /// The model's words, in the shape of the API that was called.
    Text(String),
    /// A status and the whole body.
    Body(u16, Value),
    /// A status, an error message, and a header.
    Error(u16, &'static str, Option<(&'static str, String)>),
}

impl From<Value> for Scripted {
    fn from(answer: Value) -> Self {
        Self::Text(answer.to_string())
    }
}

pub struct ModelServer {
    /// What to give `--model-url`.
    pub url: String,
    server: Arc<tiny_http::Server>,
    log: Arc<Mutex<Vec<Asked>>>,
}

impl ModelServer {
    /// `script` gets each request, and the number of requests before it.
    pub fn start(script: impl Fn(&Asked, usize) -> Scripted + Send + 'static) -> Self {
        let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let url = format!("http://{}/v1", server.server_addr());
        let this = Self { url, server, log: Arc::default() };
        let (server, log) = (this.server.clone(), this.log.clone());
        thread::spawn(move || {
            for (number, mut request) in server.incoming_requests().enumerate() {
                let headers = request.headers().iter();
                let asked = Asked {
                    path: request.url().to_owned(),
                    headers: headers
                        .map(|it| (it.field.to_string(), it.value.to_string()))
                        .collect(),
                    body: serde_json::from_reader(request.as_reader()).unwrap(),
                };
                log.lock().unwrap().push(asked.clone());
                let (status, body, header) = match script(&asked, number) {
                    Scripted::Text(text) if asked.path.ends_with("/messages") => {
                        (200, message(&text), None)
                    }
                    Scripted::Text(text) => (200, completion(&text), None),
                    Scripted::Body(status, body) => (status, body, None),
                    Scripted::Error(status, message, header) => {
                        (status, json!({"error": {"message": message}}), header)
                    }
                };
                let mut response = Response::from_string(body.to_string()).with_status_code(status);
                if let Some((name, value)) = header {
                    response.add_header(Header::from_bytes(name, value).unwrap());
                }
                // The client may have timed out.
                let _ = request.respond(response);
            }
        });
        this
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.log.lock().unwrap().clone()
    }
}

impl Drop for ModelServer {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// A response of OpenAI's Chat Completions.
pub fn completion(text: &str) -> Value {
    json!({
        "id": "chatcmpl-1", "object": "chat.completion", "created": 0, "model": "scripted",
        "choices": [{
            "index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text},
        }],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050},
    })
}

/// A response of Anthropic's Messages.
fn message(text: &str) -> Value {
    json!({
        "id": "msg_1", "type": "message", "role": "assistant", "model": "scripted",
        "content": [
            {"type": "thinking", "thinking": "{}", "signature": ""},
            {"type": "text", "text": text},
        ],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 1000, "output_tokens": 50},
    })
}
