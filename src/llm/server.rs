//! Sends a request over HTTP, and decides when to try again and when to give a server up.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use http::HeaderMap;
use ureq::Agent;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::patience::{Patience, Reach};
use super::wire::{self, Dialect, MAX_REPLY_BYTES, Reply, Request};
use super::{Api, Endpoint};
use crate::support::address::is_loopback;
use crate::support::terminal;
use crate::support::wording::excerpt;

const RETRIES: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
/// How providers say that the account has no credit left, under status 400 or 429.
const NO_CREDIT: [&str; 3] = ["insufficient_quota", "credit balance", "API usage limits"];

pub struct Server {
    endpoint: Endpoint,
    agent: Agent,
    announced: Once,
    dialect: Mutex<Dialect>,
    patience: Patience,
}

/// Trusts what the system does, or what `SSL_CERT_FILE` names: a company's gateway has its own
/// authority. A system with no certificates gets Mozilla's.
fn tls() -> TlsConfig {
    let system = rustls_native_certs::load_native_certs().certs;
    let roots = match system.is_empty() {
        true => RootCerts::WebPki,
        false => system.iter().map(|der| Certificate::from_der(der).to_owned()).into(),
    };
    #[expect(
        deprecated,
        reason = "the forge client uses ring too, and aws-lc takes minutes to build"
    )]
    let provider = std::sync::Arc::new(rustls::crypto::ring::default_provider());
    TlsConfig::builder().root_certs(roots).unversioned_rustls_crypto_provider(provider).build()
}

struct Fault {
    cause: String,
    remedy: Remedy,
}

enum Remedy {
    /// Try again, up to so many times, after the pause that the server asked for, if it did.
    Retry(u32, Option<Duration>),
    Reword(Dialect),
    /// Something is wrong with this request alone, such as its length.
    Skip,
    /// No request will succeed until the user acts on this hint.
    GiveUp(String),
}

impl Server {
    pub fn new(endpoint: Endpoint, timeout: Duration) -> Self {
        let mut config = Agent::config_builder()
            .http_status_as_error(false)
            .tls_config(tls())
            // Code goes to the host that was announced, and to no other.
            .max_redirects(0)
            .max_redirects_will_error(false)
            .timeout_connect(Some(timeout.min(Duration::from_secs(15))))
            .timeout_global(Some(timeout))
            .user_agent(concat!("prsmith/", env!("CARGO_PKG_VERSION")));
        if is_loopback(&endpoint.url) {
            config = config.proxy(None);
        }
        let dialect =
            Dialect { takes_schema: true, says_max_completion_tokens: endpoint.is_openai() };
        let (agent, announced) = (config.build().new_agent(), Once::new());
        Self { endpoint, agent, announced, dialect: dialect.into(), patience: Patience::default() }
    }

    pub fn send(&self, request: &Request<'_>) -> Result<Reply, String> {
        let mut retries = 0;
        let fault = loop {
            self.patience.check()?;
            let dialect = *self.dialect();
            match self.attempt(request, dialect) {
                Ok(reply) => {
                    self.patience.succeeded();
                    return Ok(reply);
                }
                Err(Fault { remedy: Remedy::Reword(dialect), .. }) => {
                    let mut known = self.dialect();
                    known.takes_schema &= dialect.takes_schema;
                    known.says_max_completion_tokens |= dialect.says_max_completion_tokens;
                }
                Err(Fault { remedy: Remedy::Retry(most, asked), cause }) if retries < most => {
                    let pause = asked.unwrap_or(FIRST_PAUSE * 2u32.pow(retries));
                    if pause.as_secs() >= 10 {
                        terminal::note(format!("waiting {} s, as {cause}", pause.as_secs()));
                    }
                    std::thread::sleep(pause);
                    retries += 1;
                }
                Err(fault) => break fault,
            }
        };
        let reach = match fault.remedy {
            Remedy::GiveUp(hint) => Reach::All(hint),
            Remedy::Retry(..) => Reach::Unknown("run the command again later"),
            Remedy::Skip | Remedy::Reword(_) => Reach::Request,
        };
        Err(self.patience.failed(request.model, fault.cause, reach))
    }

    fn attempt(&self, request: &Request<'_>, dialect: Dialect) -> Result<Reply, Fault> {
        let (endpoint, host) = (&self.endpoint, self.endpoint.host());
        if endpoint.lacks_key() {
            let hint = format!("set {}, or name another server's URL", endpoint.key_variable);
            return Err(Fault {
                cause: format!("{host} needs a key"),
                remedy: Remedy::GiveUp(hint),
            });
        }
        self.announced.call_once(|| {
            terminal::note(format!("sending code to {host}, for the model {}", request.model));
        });
        let mut post = self.agent.post(endpoint.url.as_str()).content_type("application/json");
        if endpoint.api == Api::Anthropic {
            post = post.header("anthropic-version", "2023-06-01");
        }
        post = match (&endpoint.key, endpoint.api) {
            // Azure takes a key in a header of its own, and only a signed token as a bearer's.
            (Some(key), Api::Openai) if endpoint.is_azure() && !key.starts_with("eyJ") => {
                post.header("api-key", key)
            }
            (Some(key), Api::Openai) => post.header("authorization", format!("Bearer {key}")),
            (Some(key), Api::Anthropic) => post.header("x-api-key", key),
            (None, _) => post,
        };
        let broken = |error| broken(&host, &error);
        let mut response =
            post.send(request.body(endpoint.api, dialect).to_string()).map_err(broken)?;
        let body = response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec();
        let body = body.map_err(broken)?;
        let body = String::from_utf8_lossy(&body);
        let status = response.status();
        let json = serde_json::from_str(&body).unwrap_or_default();
        let reply = Reply::read(&json).filter(|_| status.is_success());
        reply.or_else(|| Reply::filtered(&json)).ok_or_else(|| {
            let mut words = wire::complaint(&body);
            if let Some(key) = &endpoint.key {
                words = words.replace(key, "[key]");
            }
            Fault {
                cause: format!("{host} answered {}: {}", status.as_u16(), excerpt(&words)),
                remedy: self.remedy(status.as_u16(), response.headers(), &body, dialect),
            }
        })
    }

    fn remedy(&self, status: u16, headers: &HeaderMap, body: &str, dialect: Dialect) -> Remedy {
        let names = |words: &[&str]| words.iter().any(|word| body.contains(word));
        let blames_schema = names(&["response_format", "output_config", "schema", "output format"]);
        let give_up = |hint: &str| Remedy::GiveUp(hint.to_owned());
        match status {
            400 | 402 | 429 if status == 402 || names(&NO_CREDIT) => {
                give_up("check the account's credit")
            }
            400 | 422
                if !dialect.says_max_completion_tokens && names(&["max_completion_tokens"]) =>
            {
                Remedy::Reword(Dialect { says_max_completion_tokens: true, ..dialect })
            }
            400 | 422 | 500 | 501 if dialect.takes_schema && blames_schema => {
                Remedy::Reword(Dialect { takes_schema: false, ..dialect })
            }
            401 | 403 => give_up(&format!("check the key in {}", self.endpoint.key_variable)),
            300..400 | 404 | 405 => give_up("check the model's name and the server's URL"),
            200..300 | 408 | 409 | 429 | 500.. => match retry_after(headers) {
                Some(pause) if pause > LONGEST_PAUSE => {
                    give_up(&format!("run the command again in {} s", pause.as_secs()))
                }
                pause => Remedy::Retry(RETRIES, pause),
            },
            _ => Remedy::Skip,
        }
    }

    fn dialect(&self) -> MutexGuard<'_, Dialect> {
        self.dialect.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn broken(host: &str, error: &ureq::Error) -> Fault {
    use ureq::Error::{BodyExceedsLimit, ConnectionFailed, HostNotFound, Io, Timeout};
    let is_absent = matches!(error, ConnectionFailed | HostNotFound)
        || matches!(error, Io(io) if io.kind() == std::io::ErrorKind::ConnectionRefused);
    let (cause, remedy) = match error {
        // The server may have done, and billed, the work: once more is enough.
        Timeout(_) => ("did not answer within --model-timeout".to_owned(), Remedy::Retry(1, None)),
        BodyExceedsLimit(_) => {
            (format!("sent a reply over the limit of {} MB", MAX_REPLY_BYTES >> 20), Remedy::Skip)
        }
        _ if error.to_string().contains("invalid peer certificate") => (
            format!("is not trusted ({error})"),
            Remedy::GiveUp("set SSL_CERT_FILE to its authority's certificate".to_owned()),
        ),
        _ if is_absent => (
            format!("cannot be reached ({error})"),
            Remedy::GiveUp("check the URL, and that the server is running".to_owned()),
        ),
        _ => (format!("did not answer ({error})"), Remedy::Retry(RETRIES, None)),
    };
    Fault { cause: format!("{host} {cause}"), remedy }
}

/// The pause that a server asks for, in milliseconds, in seconds or as a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let seconds = |name| Duration::try_from_secs_f64(header(name)?.trim().parse().ok()?).ok();
    let until_date = || {
        let parser = jiff::fmt::rfc2822::DateTimeParser::new();
        let date = parser.parse_timestamp(header("retry-after")?).ok()?;
        Some(date.duration_since(jiff::Timestamp::now()).try_into().unwrap_or_default())
    };
    let exact = seconds("retry-after-ms").map(|pause| pause / 1000);
    exact.or_else(|| seconds("retry-after")).or_else(until_date)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_read_in_each_of_its_forms() {
        let pause = |name: &'static str, value: &str| {
            retry_after(&HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]))
        };
        assert_eq!(pause("retry-after", "7"), Some(Duration::from_secs(7)));
        assert_eq!(pause("retry-after-ms", "250"), Some(Duration::from_millis(250)));
        assert_eq!(pause("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT"), Some(Duration::ZERO));
        assert!(pause("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT") > Some(LONGEST_PAUSE));
        assert_eq!(pause("retry-after", "-1"), None);
    }
}
