//! One HTTP exchange through octocrab, as a blocking call. It never retries or follows a redirect.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use http::header::{ACCEPT, AUTHORIZATION, USER_AGENT};
use http::{HeaderValue, Method};
use octocrab::Octocrab;
use octocrab::service::middleware::retry::RetryConfig;
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};
use url::Url;

use super::reply::Reply;
use super::token::Login;
use crate::support::error::problem;

/// The next version drops `merge_commit_sha`, so the choice is not left to octocrab.
const API_VERSION: &str = "2022-11-28";

pub(super) struct Wire {
    octocrab: Octocrab,
    runtime: Runtime,
    timeout: Duration,
}

impl Wire {
    pub fn new(timeout: Duration) -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let builder = Octocrab::builder()
            // Its own policy ignores `Retry-After` and repeats requests that create things.
            .add_retry_config(RetryConfig::None)
            .add_header(USER_AGENT, concat!("prsmith/", env!("CARGO_PKG_VERSION")).to_owned());
        let octocrab = runtime.block_on(async { builder.build() }).map_err(|error| {
            problem(
                format!("cannot set up https: {}", cause(&error)),
                "install the system's CA certificates, or name a file of them in SSL_CERT_FILE",
            )
        })?;
        Ok(Self { octocrab, runtime, timeout })
    }

    /// An error means that no whole reply came, so the server may or may not have acted.
    pub fn exchange(
        &self,
        method: &Method,
        url: &Url,
        body: Option<&Value>,
        login: Option<&Login>,
    ) -> Result<Reply> {
        let mut request = http::Request::builder()
            .method(method)
            .uri(url.as_str())
            .header(ACCEPT, "application/vnd.github+json")
            .header("x-github-api-version", API_VERSION);
        if let Some(login) = login {
            let mut value = HeaderValue::try_from(format!("Bearer {}", login.secret()))?;
            value.set_sensitive(true);
            request = request.header(AUTHORIZATION, value);
        }
        let exchange = async {
            let response =
                self.octocrab.execute(self.octocrab.build_request(request, body)?).await?;
            let (status, headers) = (response.status(), response.headers().clone());
            let body = self.octocrab.body_to_string(response).await?;
            Ok(Reply { url: url.clone(), status, headers, body })
        };
        self.runtime
            .block_on(async { tokio::time::timeout(self.timeout, exchange).await })
            .ok()
            .with_context(|| format!("no reply in {} s", self.timeout.as_secs_f64()))?
            .map_err(|error| anyhow!(cause(&error)))
    }
}

/// The innermost cause. octocrab's own text names its layers and appends a backtrace.
fn cause(error: &octocrab::Error) -> String {
    let innermost = anyhow::Chain::new(error).last().unwrap_or(error);
    innermost.to_string().lines().next().unwrap_or_default().to_owned()
}
