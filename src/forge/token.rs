//! Finds a token, and decides which host it may go to.

use std::process::{Command, Stdio};

use anyhow::Result;
use url::{Position, Url};

use crate::support::address::is_loopback;
use crate::support::error::problem;
use crate::support::terminal;
use crate::support::text_file;

/// In the order in which they are tried.
const VARIABLES: [&str; 4] =
    ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GITHUB_TOKEN", "GH_TOKEN"];
const ENTERPRISE: &[&str] = VARIABLES.split_at(2).0;
const GENERAL: &[&str] = VARIABLES.split_at(2).1;

/// Credentials. Without `Debug` or `Display`, they cannot be printed by accident.
#[derive(Clone)]
pub struct Login {
    user: String,
    secret: String,
}

impl Login {
    /// `None` if either part could not be sent as one line.
    pub fn new(user: &str, secret: &str) -> Option<Self> {
        let is_line = |text: &str| !text.contains(char::is_control);
        (is_line(user) && is_line(secret) && !secret.is_empty())
            .then(|| Self { user: user.to_owned(), secret: secret.to_owned() })
    }

    pub fn with_token(token: &str) -> Option<Self> {
        Self::new("x-access-token", token).filter(|_| token.chars().all(|c| c.is_ascii_graphic()))
    }

    pub fn user(&self) -> &str {
        &self.user
    }

    pub fn secret(&self) -> &str {
        &self.secret
    }

    /// For messages from a server, which may quote the request.
    pub fn redact(&self, text: &str) -> String {
        text.replace(&self.secret, "***")
    }
}

#[derive(Clone)]
pub struct Token {
    pub login: Login,
    /// Where it was found, for messages.
    pub origin: &'static str,
}

/// Who chose the host that a token is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum NamedBy {
    User,
    /// A file that may have come from anyone.
    Dataset,
}

impl Token {
    /// The token for the forge whose pages are at `web`.
    pub fn find(web: &Url, named_by: NamedBy) -> Result<Option<Self>> {
        if !web.scheme().starts_with("http") {
            return Ok(None);
        }
        let allowed = variables_for(web, named_by, &own_host());
        for origin in allowed {
            if let Some(token) = Self::read(&variable(origin).unwrap_or_default(), origin)? {
                return Ok(token.if_safe_for(web));
            }
        }
        let host = authority(web);
        if let Some(token) = Self::read(&ask_gh(host).unwrap_or_default(), "`gh auth token`")? {
            return Ok(token.if_safe_for(web));
        }
        let withheld =
            GENERAL.iter().find(|name| !allowed.contains(name) && variable(name).is_some());
        if let Some(name) = withheld.filter(|_| named_by == NamedBy::User) {
            terminal::warn(format!(
                "{name} is taken to be for {}, so {host} does not get it",
                own_host()
            ));
            terminal::hint(format!("if it is for {host}, set GH_HOST={host}"));
        }
        Ok(None)
    }

    /// The credentials that the user wrote into a URL, as a token for that URL's forge.
    pub fn from_url(login: Login, url: &Url) -> Option<Self> {
        Self { login, origin: "the URL" }.if_safe_for(url)
    }

    /// The variable to suggest to a user who has no token for this forge.
    pub(super) fn variable_for(web: &Url) -> &'static str {
        let allowed = variables_for(web, NamedBy::User, &own_host());
        if allowed.contains(&GENERAL[0]) { GENERAL[0] } else { ENTERPRISE[0] }
    }

    fn read(text: &str, origin: &'static str) -> Result<Option<Self>> {
        let text = text_file::without_bom(text).trim().trim_matches(['"', '\'']);
        if text.is_empty() {
            return Ok(None);
        }
        let login = Login::with_token(text).ok_or_else(|| {
            problem(
                format!("the token from {origin} holds a space or a character that no token has"),
                "copy the token again, with nothing around it",
            )
        })?;
        Ok(Some(Self { login, origin }))
    }

    fn if_safe_for(self, web: &Url) -> Option<Self> {
        if web.scheme() == "https" || web.scheme() == "http" && is_loopback(web) {
            return Some(self);
        }
        terminal::warn(format!(
            "not sending the token from {} to {web} without https",
            self.origin
        ));
        None
    }
}

fn variable(name: &str) -> Option<String> {
    Some(std::env::var_os(name)?.to_string_lossy().into_owned()).filter(|value| !value.is_empty())
}

fn authority(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPort]
}

/// The forge that the user's environment is set up for, as gh and GitHub Actions name it.
fn own_host() -> String {
    let of_actions = || Some(authority(&variable("GITHUB_SERVER_URL")?.parse().ok()?).to_owned());
    variable("GH_HOST").or_else(of_actions).unwrap_or_else(|| "github.com".to_owned())
}

/// A variable does not say whose token it holds. The general ones are usually for github.com, and
/// must not follow an `--api-url` to some other company's server.
fn variables_for(web: &Url, named_by: NamedBy, own_host: &str) -> &'static [&'static str] {
    let host = authority(web);
    let is_own = host.eq_ignore_ascii_case(own_host);
    if named_by == NamedBy::Dataset && !is_own {
        &[]
    } else if host == "github.com" {
        GENERAL
    } else if is_own || is_loopback(web) {
        &VARIABLES
    } else {
        ENTERPRISE
    }
}

/// The token of the user's `gh auth login` to this very host.
fn ask_gh(host: &str) -> Option<String> {
    // gh would answer for any subdomain of github.com with github.com's token.
    if host.ends_with(".github.com") {
        return None;
    }
    let mut gh = Command::new("gh");
    // It would also hand these back for any host.
    for variable in VARIABLES {
        gh.env_remove(variable);
    }
    let output =
        gh.args(["auth", "token", "--hostname", host]).stdin(Stdio::null()).output().ok()?;
    String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_serve_only_hosts_that_the_user_chose() {
        for (host, named_by, own_host, expected) in [
            ("github.com", NamedBy::User, "github.com", GENERAL),
            ("github.com", NamedBy::Dataset, "github.com", GENERAL),
            ("example.com", NamedBy::User, "github.com", ENTERPRISE),
            ("example.com", NamedBy::User, "example.com", &VARIABLES),
            ("example.com", NamedBy::Dataset, "example.com", &VARIABLES),
            ("localhost:3000", NamedBy::User, "github.com", &VARIABLES),
            ("localhost:3000", NamedBy::Dataset, "github.com", &[]),
            ("example.com", NamedBy::Dataset, "github.com", &[]),
            ("github.com:8443", NamedBy::Dataset, "github.com", &[]),
            ("github.com", NamedBy::Dataset, "example.com", &[]),
        ] {
            let web = format!("https://{host}").parse().unwrap();
            assert_eq!(variables_for(&web, named_by, own_host), expected, "{host}");
        }
    }

    #[test]
    fn a_token_crosses_no_network_in_clear() {
        let token = Token::read("secret", "a test").unwrap().unwrap();
        let sent = |url: &str| token.clone().if_safe_for(&url.parse().unwrap()).is_some();
        assert!(sent("https://example.com") && sent("http://127.0.0.1:3000"));
        assert!(!sent("http://example.com") && !sent("http://localhost.example.com"));
    }

    #[test]
    fn a_pasted_token_is_trimmed_and_a_broken_one_refused() {
        for text in ["abc\r\n", " abc ", "\"abc\"", "\u{feff}abc"] {
            assert_eq!(Token::read(text, "a test").unwrap().unwrap().login.secret(), "abc");
        }
        assert!(Token::read(" ", "a test").unwrap().is_none());
        assert!(Token::read("abc\ndef", "a test").is_err());
    }
}
