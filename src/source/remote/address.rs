//! Git URLs, checked so that git can only read them as a place to fetch from.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use url::Url;

use crate::forge::Login;
use crate::forge::git_program::PROTOCOLS;
use crate::support::address::percent_decoded;
use crate::support::error::usage;

/// `user@host:path`. The path may not open with a colon, which would name a remote helper.
static SCP_LIKE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:\w[\w.+-]*@)?(\w[\w.-]*):([\w~/][^\s:]*)$").expect("the pattern is valid")
});

/// A git URL without credentials.
#[derive(Clone, Debug)]
pub struct GitUrl {
    text: String,
    /// The same place in URL form, which `user@host:path` is not.
    pub parsed: Url,
}

impl GitUrl {
    /// Also returns the credentials that the text held. An error never repeats the text, for the
    /// sake of those.
    pub fn parse(text: &str) -> Result<(Self, Option<Login>)> {
        Self::read(text).ok_or_else(|| {
            usage(
                "the source is not a folder, `owner/name` or a git URL",
                format!(
                    "a URL is `user@host:path`, or has a scheme among {}",
                    PROTOCOLS.join(", ")
                ),
            )
        })
    }

    fn read(text: &str) -> Option<(Self, Option<Login>)> {
        if text.contains(char::is_control) {
            return None;
        }
        if !text.contains("://") {
            let (_, [host, path]) = SCP_LIKE.captures(text)?.extract();
            let parsed = format!("ssh://{host}/{}", path.trim_start_matches('/')).parse().ok()?;
            return Some((Self { text: text.to_owned(), parsed }, None));
        }
        let mut parsed = Url::parse(text).ok()?;
        let host = parsed.host_str().unwrap_or_default();
        let is_option =
            [host, parsed.username()].iter().any(|part| percent_decoded(part).starts_with('-'));
        if is_option || !PROTOCOLS.contains(&parsed.scheme()) {
            return None;
        }
        let mut login = None;
        if parsed.scheme().starts_with("http") {
            login = login_in(&parsed);
            parsed.set_username("").ok()?;
            parsed.set_query(None);
            parsed.set_fragment(None);
        }
        if parsed.password().is_some() {
            parsed.set_password(None).ok()?;
        }
        Some((Self { text: parsed.to_string(), parsed }, login))
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The same for every usual spelling of one URL.
    pub fn identity(&self) -> &str {
        trim_suffixes(&self.text)
    }

    /// The repository's name, safe as a folder name.
    pub fn name(&self) -> String {
        let last = percent_decoded(
            trim_suffixes(self.parsed.path()).rsplit('/').next().unwrap_or_default(),
        );
        let safe = last.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "-");
        match safe.trim_matches(['.', '-']) {
            "" => "repo".to_owned(),
            name => name.chars().take(60).collect(),
        }
    }
}

fn trim_suffixes(url: &str) -> &str {
    url.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/')
}

fn login_in(url: &Url) -> Option<Login> {
    let user = percent_decoded(url.username());
    match url.password() {
        Some(password) => Login::new(&user, &percent_decoded(password)),
        // GitHub takes a token in the user's place. Any other lone name is left to git's helpers.
        None if user.starts_with("github_pat_") || user.starts_with("gh") && user.len() >= 40 => {
            Login::with_token(&user)
        }
        None => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_urls_give_a_name() {
        for (text, name) in [
            ("https://example.com/group/sub/shop.git/", "shop"),
            ("git@example.com:acme/shop.git", "shop"),
            ("example.com:shop", "shop"),
            ("ssh://git@example.com:2222/acme/shop", "shop"),
            ("file:///srv/my%20shop/.git", "my-shop"),
            ("https://example.com/..", "repo"),
        ] {
            assert_eq!(GitUrl::parse(text).unwrap().0.name(), name, "{text}");
        }
    }

    #[test]
    fn options_and_command_transports_are_refused() {
        for text in [
            "--upload-pack=touch x",
            "-oProxyCommand=x:y",
            "ext::sh -c x",
            "ext::x",
            "fd::3",
            "helper::https://example.com/x",
            "helper://example.com/x",
            "ssh://-oProxyCommand=x/y",
            "ssh://%2doProxyCommand=x/y",
            "git@example.com:-x",
            "https://example.com/a\nb",
            "",
        ] {
            assert!(GitUrl::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn credentials_are_taken_out() {
        let (url, login) = GitUrl::parse("https://dev:a%40+&=b@example.com/shop?key=1").unwrap();
        assert_eq!(url.as_str(), "https://example.com/shop");
        assert_eq!(login.unwrap().secret(), "a@+&=b");
        let (url, login) = GitUrl::parse("https://github_pat_1@example.com/shop").unwrap();
        assert_eq!(url.as_str(), "https://example.com/shop");
        assert_eq!(login.unwrap().secret(), "github_pat_1");
    }
}
