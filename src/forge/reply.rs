//! What a reply says about paging, redirects and rate limits.

use std::time::Duration;

use anyhow::Result;
use http::{HeaderMap, StatusCode};
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use crate::support::error::problem;

pub(super) struct Reply {
    pub url: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: String,
}

/// The server turned the request away, without acting on it, because there were too many.
#[derive(Debug, PartialEq)]
pub(super) enum RateLimit {
    EndsIn(Duration),
    Unspecified,
}

impl Reply {
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.body).map_err(|error| {
            // Not the error's own text, which quotes the reply.
            let (line, column) = (error.line(), error.column());
            problem(
                format!("the reply from {} is not GitHub's JSON (at {line}:{column})", self.url),
                "check --api-url: for GitHub Enterprise Server it is https://HOST/api/v3",
            )
        })
    }

    /// The server's explanation, in REST's form or GraphQL's.
    pub fn message(&self) -> String {
        let body = self.value();
        let message = body["message"].as_str().or(body["errors"][0]["message"].as_str());
        message.or(self.status.canonical_reason()).unwrap_or_default().to_owned()
    }

    /// The explanation with its particulars, which GitHub lists apart when it refuses a change.
    pub fn full_message(&self) -> String {
        let (body, message) = (self.value(), self.message());
        match body["errors"][0]["message"].as_str().filter(|detail| *detail != message) {
            Some(detail) => format!("{message}: {detail}"),
            None => message,
        }
    }

    pub fn redirect(&self) -> Option<Url> {
        self.url.join(self.header("location").filter(|_| self.status.is_redirection())?).ok()
    }

    /// The query that asks for the next page. The link's host is not needed, so it is not trusted.
    pub fn next_page(&self) -> Option<String> {
        let headers = self.headers.get_all("link").iter().filter_map(|value| value.to_str().ok());
        let mut links =
            headers.flat_map(|header| header.split('<')).filter_map(|link| link.split_once('>'));
        let (target, _) = links.find(|(_, about)| about.replace('"', "").contains("rel=next"))?;
        Some(self.url.join(target).ok()?.query()?.to_owned())
    }

    pub fn rate_limit(&self) -> Option<RateLimit> {
        let none_remain = self.header("x-ratelimit-remaining") == Some("0");
        let is_limited = match self.status {
            StatusCode::TOO_MANY_REQUESTS => true,
            // Any other 403 is a lack of permission, which waiting does not mend.
            StatusCode::FORBIDDEN => {
                none_remain || self.header("retry-after").is_some() || self.speaks_of_a_limit()
            }
            // GitHub's answer to content that is created too fast.
            StatusCode::UNPROCESSABLE_ENTITY => self.body.contains("submitted too quickly"),
            StatusCode::OK => self.body.contains(r#""errors""#) && self.speaks_of_a_limit(),
            _ => false,
        };
        if !is_limited {
            return None;
        }
        let reset = || {
            let reset: i64 =
                self.header("x-ratelimit-reset").filter(|_| none_remain)?.parse().ok()?;
            // The reset is rounded down to a second.
            Some(self.until(reset) + Duration::from_secs(1))
        };
        Some(self.retry_after().or_else(reset).map_or(RateLimit::Unspecified, RateLimit::EndsIn))
    }

    pub fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?;
        value.parse().ok().map(Duration::from_secs).or_else(|| Some(self.until(http_date(value)?)))
    }

    fn speaks_of_a_limit(&self) -> bool {
        let body = self.value();
        let mut errors = body["errors"].as_array().into_iter().flatten();
        let message = self.message().to_lowercase();
        errors
            .any(|error| error["type"].as_str().is_some_and(|kind| kind.starts_with("RATE_LIMIT")))
            || message.contains("rate limit")
            || message.contains("abuse detection")
    }

    /// By the server's clock, since ours may be wrong.
    fn until(&self, time: i64) -> Duration {
        let now = self.header("date").and_then(http_date).unwrap_or(Timestamp::now().as_second());
        Duration::from_secs(time.saturating_sub(now).try_into().unwrap_or(0))
    }

    fn value(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    fn header(&self, name: &str) -> Option<&str> {
        Some(self.headers.get(name)?.to_str().ok()?.trim())
    }
}

fn http_date(text: &str) -> Option<i64> {
    Some(DateTimeParser::new().parse_timestamp(text).ok()?.as_second())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply(status: u16, headers: &[(&'static str, &str)], body: &str) -> Reply {
        let date = [("date", "Thu, 01 Jan 1970 00:01:40 GMT")];
        let headers = headers.iter().chain(&date);
        Reply {
            url: "https://example.com/pulls".parse().unwrap(),
            status: status.try_into().unwrap(),
            headers: headers.map(|(k, v)| (k.parse().unwrap(), v.parse().unwrap())).collect(),
            body: body.to_owned(),
        }
    }

    #[test]
    fn each_form_of_rate_limit_gives_its_wait() {
        let spent = [("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "130")];
        let unspent = [("x-ratelimit-remaining", "9"), ("x-ratelimit-reset", "130")];
        let ends_in = |seconds| Some(RateLimit::EndsIn(Duration::from_secs(seconds)));
        let secondary = r#"{"message": "You have exceeded a secondary rate limit."}"#;
        for (reply, expected) in [
            (reply(403, &spent, ""), ends_in(31)),
            (reply(429, &[spent[0], spent[1], ("retry-after", "7")], ""), ends_in(7)),
            (reply(403, &[("retry-after", "Thu, 01 Jan 1970 00:02:00 GMT")], ""), ends_in(20)),
            (reply(403, &[spent[0], ("x-ratelimit-reset", "5")], ""), ends_in(1)),
            (reply(200, &spent, r#"{"errors": [{"type": "RATE_LIMITED"}]}"#), ends_in(31)),
            (reply(403, &unspent, secondary), Some(RateLimit::Unspecified)),
            (reply(429, &[], ""), Some(RateLimit::Unspecified)),
            (reply(403, &unspent, r#"{"message": "Resource not accessible"}"#), None),
            (reply(200, &spent, r#"[{"title": "errors", "message": "rate limit"}]"#), None),
        ] {
            assert_eq!(reply.rate_limit(), expected, "{} {}", reply.status, reply.body);
        }
    }

    #[test]
    fn the_next_page_is_found_among_links() {
        let next = |link| reply(200, &[("link", link)], "").next_page();
        let links = r#"<https://a.example/x?page=1>; rel="prev", <https://a.example/x?k=a,b&page=3>; rel="next""#;
        assert_eq!(next(links).unwrap(), "k=a,b&page=3");
        assert_eq!(next(r#"<https://a.example/x?page=1>; rel="first""#), None);
    }
}
