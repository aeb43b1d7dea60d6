//! The transport that every API call shares: the token, redirects, rate limits and retries.

use std::collections::HashSet;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, ensure};
use http::{Method, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use super::reply::{RateLimit, Reply};
use super::wire::Wire;
use super::write::Pace;
use super::{Host, Token};
use crate::support::error::{problem, usage};
use crate::support::terminal;
use crate::support::wording::excerpt;

const TIMEOUT_VARIABLE: &str = "PRSMITH_HTTP_TIMEOUT";
const MOST_REDIRECTS: u32 = 5;
const MOST_RETRIES: u32 = 3;
const MOST_RATE_LIMITS: u32 = 5;
const MINUTE: Duration = Duration::from_secs(60);

pub struct Client {
    pub(super) host: Host,
    pub(super) token: Option<Token>,
    pub(super) pace: Pace,
    wire: Wire,
}

pub(super) struct Request {
    pub method: Method,
    pub url: Url,
    pub body: Option<Value>,
}

/// How a request ended, once redirects and rate limits are dealt with.
pub(super) enum Attempt {
    Answered(Reply),
    /// A server error, a time-out or a broken connection. The server may have acted all the same.
    Lost {
        cause: String,
        retry_after: Option<Duration>,
    },
}

impl Client {
    pub fn new(host: Host, token: Option<Token>) -> Result<Self> {
        Ok(Self { host, token, pace: Pace::default(), wire: Wire::new(timeout()?)? })
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    pub(super) fn get(&self, url: Url) -> Result<Reply> {
        self.read(&Request { method: Method::GET, url, body: None })
    }

    /// Every page of a list. `path` may end in a query.
    pub(super) fn get_all<T: DeserializeOwned>(&self, path: &str, what: &str) -> Result<Vec<T>> {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        let size = if self.host.is_gitea() { "limit=50" } else { "per_page=100" };
        let mut next = Some(format!("{query}&{size}").trim_start_matches('&').to_owned());
        let (mut items, mut asked) = (Vec::new(), HashSet::new());
        while let Some(query) = next {
            let mut url = self.host.rest(path);
            url.set_query(Some(&query));
            ensure!(asked.insert(query), "{} repeats a page of {what}", self.host);
            let reply = self.accept(self.get(url)?, what)?;
            // Gitea gives null for an empty list, and for an item that it cannot load.
            items.extend(reply.json::<Option<Vec<Option<T>>>>()?.into_iter().flatten().flatten());
            next = reply.next_page();
        }
        Ok(items)
    }

    /// For a server's words, which may quote the request.
    pub(super) fn redact(&self, text: &str) -> String {
        self.token.as_ref().map_or_else(|| text.to_owned(), |token| token.login.redact(text))
    }

    /// Sends a request that changes nothing, and repeats it if it is lost.
    pub(super) fn read(&self, request: &Request) -> Result<Reply> {
        let mut retries = 0;
        loop {
            let (cause, retry_after) = match self.send_once(request)? {
                Attempt::Answered(reply) => return Ok(reply),
                Attempt::Lost { cause, retry_after } => (cause, retry_after),
            };
            if retries == MOST_RETRIES {
                return Err(problem(
                    format!("no answer from {}: {cause}", self.host),
                    "check the network and --api-url; a rerun goes on from here",
                ));
            }
            let wait = retry_after.unwrap_or(Duration::from_secs(1 << retries)).min(MINUTE);
            terminal::note(format!("{}: {cause}; trying again in {} s", self.host, wait.as_secs()));
            sleep(wait);
            retries += 1;
        }
    }

    /// Sends a request again only if the server declined to act on it, with a redirect or a rate
    /// limit. Anything that creates something must go this way, and not through [`Self::read`].
    pub(super) fn send_once(&self, request: &Request) -> Result<Attempt> {
        let login = self.token.as_ref().map(|token| &token.login);
        let mut url = request.url.clone();
        let (mut redirects, mut limits) = (0, 0);
        loop {
            let reply =
                match self.wire.exchange(&request.method, &url, request.body.as_ref(), login) {
                    Ok(reply) => reply,
                    Err(error) => {
                        return Ok(Attempt::Lost { cause: error.to_string(), retry_after: None });
                    }
                };
            if let Some(target) = reply.redirect() {
                self.check_redirect(request, &reply, &target, redirects)?;
                url = target;
                redirects += 1;
            } else if let Some(limit) = reply.rate_limit() {
                self.wait_out(&limit, limits)?;
                limits += 1;
            } else if reply.status.is_server_error() || reply.status == StatusCode::REQUEST_TIMEOUT
            {
                let cause = format!("HTTP {}", reply.status);
                return Ok(Attempt::Lost { cause, retry_after: reply.retry_after() });
            } else {
                return Ok(Attempt::Answered(reply));
            }
        }
    }

    fn check_redirect(
        &self,
        request: &Request,
        reply: &Reply,
        target: &Url,
        followed: u32,
    ) -> Result<()> {
        let keeps_method =
            request.method == Method::GET || matches!(reply.status.as_u16(), 307 | 308);
        let why = if !self.host.is_api(target) {
            format!("redirects to another host, {}", target.origin().ascii_serialization())
        } else if followed == MOST_REDIRECTS {
            "redirects in a loop".to_owned()
        } else if !keeps_method {
            format!("answers a {} with HTTP {}", request.method, reply.status)
        } else {
            return Ok(());
        };
        Err(problem(
            format!("{} {why}", self.host),
            "if the API has moved, give its new address as --api-url",
        ))
    }

    fn wait_out(&self, limit: &RateLimit, waited_before: u32) -> Result<()> {
        let wait = match limit {
            RateLimit::EndsIn(wait) => *wait,
            RateLimit::Unspecified => MINUTE * (1 << waited_before),
        };
        // Without a token an hour's wait buys only 60 more requests, so it is better to ask for one.
        let patience = MINUTE * if self.has_token() { 65 } else { 2 };
        let span = match wait.as_secs() {
            seconds @ ..120 => format!("{seconds} s"),
            seconds => format!("{} minutes", seconds.div_ceil(60)),
        };
        if wait > patience || waited_before == MOST_RATE_LIMITS {
            let rerun = "run again later, which goes on from here";
            let hint = match self.token {
                Some(_) => rerun.to_owned(),
                None => format!("{} for a higher limit, or {rerun}", self.how_to_sign_in()),
            };
            return Err(problem(format!("{} is rate limited for another {span}", self.host), hint));
        }
        terminal::note(format!("{} is rate limited; waiting {span}", self.host));
        sleep(wait);
        Ok(())
    }

    /// Passes a success on, and explains anything else. `what` is the thing that was asked for.
    pub(super) fn accept(&self, reply: Reply, what: &str) -> Result<Reply> {
        if reply.status.is_success() {
            return Ok(reply);
        }
        let (host, status) = (&self.host, reply.status.as_u16());
        let said = excerpt(&self.redact(&reply.message()));
        let hint = match (status, &self.token) {
            (401, Some(token)) => {
                return Err(problem(
                    format!("{host} does not accept the token from {}: {said}", token.origin),
                    "it may have expired: replace it, or remove it to read public repositories",
                ));
            }
            (401 | 403, None) => self.how_to_sign_in(),
            (404, None) => {
                format!("check the name or path; if it is private, {}", self.how_to_sign_in())
            }
            (403 | 404, Some(token)) => format!(
                "check the name or path, and that the token from {} may read its contents and PRs",
                token.origin
            ),
            _ => "check --api-url, or give the path of a local clone".to_owned(),
        };
        Err(problem(format!("cannot read {what} from {host}: {said} (HTTP {status})"), hint))
    }

    pub fn how_to_sign_in(&self) -> String {
        format!("set {} or run `gh auth login`", Token::variable_for(&self.host.web()))
    }
}

fn timeout() -> Result<Duration> {
    let Ok(text) = std::env::var(TIMEOUT_VARIABLE) else { return Ok(MINUTE) };
    let timeout =
        text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    timeout.filter(|timeout| !timeout.is_zero()).ok_or_else(|| {
        usage(
            format!("{TIMEOUT_VARIABLE} is `{text}`"),
            "set it to a number of seconds, such as 120",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_is_repeated_only_when_the_server_declined_it() {
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let host = Host::new(Some(&format!("http://{}", server.server_addr()))).unwrap();
        let request = Request { method: Method::POST, url: host.rest("old"), body: Some(1.into()) };
        let sender = std::thread::spawn(move || Client::new(host, None)?.send_once(&request));
        let mut seen = Vec::new();
        for (status, header) in
            [(307, "Location: /new"), (429, "Retry-After: 0"), (502, "Retry-After: 0")]
        {
            let request = server.recv_timeout(MINUTE).unwrap().unwrap();
            seen.push(format!("{} {}", request.method(), request.url()));
            let header: tiny_http::Header = header.parse().unwrap();
            request.respond(tiny_http::Response::empty(status).with_header(header)).unwrap();
        }
        let Attempt::Lost { cause, .. } = sender.join().unwrap().unwrap() else {
            panic!("answered")
        };
        assert_eq!(cause, "HTTP 502 Bad Gateway");
        assert_eq!(seen, ["POST /old", "POST /new", "POST /new"]);
        assert!(server.try_recv().unwrap().is_none());
    }
}
