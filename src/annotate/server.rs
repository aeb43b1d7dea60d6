//! Serves the page on loopback, to whoever has its URL and to no other site.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;

use anyhow::{Context, Error, Result};
use http::{HeaderValue, Request, Response, StatusCode, header};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::Session;
use super::item_id::ItemId;
use super::log::random_hex;
use crate::support::error::{Problem, problem};

macro_rules! assets {
    ($($name:literal),+ $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),+] };
}

const ASSETS: &[(&str, &str)] = assets![
    "index.html",
    "style.css",
    "code.css",
    "api.js",
    "code.js",
    "compare.js",
    "decisions.js",
    "dialogs.js",
    "dom.js",
    "header.js",
    "highlight.js",
    "lines.js",
    "main.js",
    "pane.js",
    "panel.js",
    "parts.js",
    "proof.js",
    "queues.js",
    "session.js",
    "votes.js",
];

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cache-control", "no-store"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

type Reply = Response<Vec<u8>>;

pub struct Server {
    listener: TcpListener,
    /// The first step of every path, so the page's relative links carry it.
    token: String,
}

impl Server {
    /// Port 0 is any free one.
    pub fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            problem(format!("cannot listen on port {port}: {error}"), "--port 0 picks a free one")
        })?;
        Ok(Self { listener, token: random_hex::<16>()? })
    }

    pub fn url(&self) -> Result<String> {
        Ok(format!("http://{}/{}/", self.listener.local_addr()?, self.token))
    }

    /// Runs until the process ends. Every decision is on disk by then, so a kill loses nothing.
    pub fn serve(&self, session: &Session<'_>) {
        thread::scope(|scope| {
            for stream in self.listener.incoming().flatten() {
                // Without a thread the connection closes, and the page reports that.
                let _ = thread::Builder::new()
                    .spawn_scoped(scope, move || self.converse(&stream, session));
            }
        });
    }

    fn converse(&self, stream: &TcpStream, session: &Session<'_>) {
        let reply = match super::http::read(stream) {
            Ok(None) => return,
            Ok(Some(request)) => match self.admit(&request) {
                Ok(path) => route(path, &request, session).unwrap_or_else(|error| failure(&error)),
                Err(why) => reply(StatusCode::FORBIDDEN, TEXT, why),
            },
            Err(error) => failure(&error),
        };
        // The browser may have left, and nobody else waits for this.
        let _ = super::http::write(stream, &reply);
    }

    /// The path after the token.
    fn admit<'r>(&self, request: &'r Request<Vec<u8>>) -> Result<&'r str, &'static str> {
        let text = |name| request.headers().get(name).map(|it| it.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        // Any port will do, since an SSH tunnel may arrive from another.
        let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        if !matches!(name.map_or(host, |(name, _)| name), "127.0.0.1" | "localhost" | "[::1]") {
            return Err("This page is served to localhost only.");
        }
        if text(header::ORIGIN).is_some_and(|origin| origin != format!("http://{host}")) {
            return Err("Another site may not use this page.");
        }
        let path = request.uri().path().trim_start_matches('/');
        match path.split_once('/') {
            // Comparing hashes lets no timing tell how much of a guess was right.
            Some((token, rest)) if Sha256::digest(token) == Sha256::digest(&self.token) => Ok(rest),
            _ => Err("Open the whole URL that `prsmith annotate` printed. Each run has its own."),
        }
    }
}

const TEXT: &str = "text/plain; charset=utf-8";

fn route(path: &str, request: &Request<Vec<u8>>, session: &Session<'_>) -> Result<Reply> {
    let query = |wanted: &str| {
        let query = request.uri().query().unwrap_or_default();
        let mut pairs = url::form_urlencoded::parse(query.as_bytes());
        let value = pairs.find(|(name, _)| name == wanted).map(|(_, value)| value.into_owned());
        value.with_context(|| format!("the request has no `{wanted}`"))
    };
    match (request.method().as_str(), path) {
        ("GET", "api/state") => json(&session.state()?),
        ("GET", "api/item") => json(&session.detail(&ItemId(query("subject")?))?),
        ("GET", "api/diff") => json(&session.diff(&query("case")?)?),
        ("GET", "api/file") => json(&session.file(&query("case")?, &query("path")?)?),
        ("POST", "api/decisions") => {
            json(&session.record(serde_json::from_slice(request.body())?)?)
        }
        ("GET", "") => Ok(asset("index.html")),
        ("GET", name) => Ok(asset(name)),
        _ => Ok(reply(StatusCode::METHOD_NOT_ALLOWED, TEXT, "This page cannot do that.")),
    }
}

fn asset(wanted: &str) -> Reply {
    let Some(&(name, content)) = ASSETS.iter().find(|(name, _)| *name == wanted) else {
        return reply(StatusCode::NOT_FOUND, TEXT, "There is no such page.");
    };
    let content_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    reply(StatusCode::OK, content_type, content)
}

fn json(value: &impl Serialize) -> Result<Reply> {
    Ok(reply(StatusCode::OK, "application/json", serde_json::to_vec(value)?))
}

fn failure(error: &Error) -> Reply {
    let problem = error.chain().find_map(|cause| cause.downcast_ref::<Problem>());
    let hint = problem.map(|problem| format!("; {}", problem.hint)).unwrap_or_default();
    reply(StatusCode::BAD_REQUEST, TEXT, format!("{error:#}{hint}"))
}

fn reply(status: StatusCode, content_type: &'static str, body: impl Into<Vec<u8>>) -> Reply {
    let mut reply = Response::new(body.into());
    *reply.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([("content-type", content_type)]) {
        reply.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    reply
}
