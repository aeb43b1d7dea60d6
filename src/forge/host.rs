//! Where a forge's API and repositories are.

use std::fmt;

use anyhow::Result;
use url::Url;

use crate::support::error::usage;

const GITHUB_API: &str = "https://api.github.com";

/// A forge, known by the root of its REST API.
#[derive(Clone, Debug)]
pub struct Host {
    api: Url,
}

impl Host {
    /// The forge at `--api-url`, or else github.com.
    pub fn new(api_url: Option<&str>) -> Result<Self> {
        let is_plain = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.username().is_empty()
                && url.password().is_none()
                && url.query().is_none()
        };
        let api = Url::parse(api_url.unwrap_or(GITHUB_API)).ok().filter(is_plain);
        let mut api = api.ok_or_else(|| {
            usage(
                "--api-url must be an http or https URL, without credentials or a query",
                "for GitHub Enterprise Server it is https://HOST/api/v3; a token goes in GITHUB_TOKEN",
            )
        })?;
        let root = format!("{}/", api.path().trim_end_matches('/'));
        api.set_path(&root);
        Ok(Self { api })
    }

    /// `path` has no leading slash.
    pub(super) fn rest(&self, path: &str) -> Url {
        let mut url = self.api.clone();
        url.set_path(&format!("{}{path}", self.api.path()));
        url
    }

    pub(super) fn graphql(&self) -> Url {
        let mut url = self.api.clone();
        let root = self.api.path();
        url.set_path(&format!("{}graphql", root.strip_suffix("v3/").unwrap_or(root)));
        url
    }

    /// Gitea and Forgejo have no GraphQL, and their own words for paging and sorting.
    pub(super) fn is_gitea(&self) -> bool {
        self.api.path().ends_with("/api/v1/")
    }

    pub(super) fn is_api(&self, url: &Url) -> bool {
        url.origin() == self.api.origin()
    }

    /// Where its pages and repositories are. Only GitHub's own clouds have an `api.` host.
    pub fn web(&self) -> Url {
        let mut web = self.api.clone();
        // Gitea may be installed under a path.
        web.set_path(self.api.path().strip_suffix("api/v1/").unwrap_or("/"));
        let site = self.api.domain().and_then(|domain| domain.strip_prefix("api."));
        if let Some(site) = site.filter(|site| *site == "github.com" || site.ends_with(".ghe.com"))
        {
            web.set_host(Some(site)).expect("part of a domain is a domain");
        }
        web
    }

    /// The repository that a git URL or a page's URL names, if it is on this forge.
    pub fn slug_in(&self, url: &Url) -> Option<Slug> {
        let web = self.web();
        let is_http = url.scheme().starts_with("http");
        let host = url.host_str()?;
        if host.strip_prefix("www.").unwrap_or(host) != web.host_str()?.trim_start_matches("www.")
            || is_http && url.port() != web.port()
        {
            return None;
        }
        let mut segments =
            url.path().strip_prefix(if is_http { web.path() } else { "/" })?.split('/');
        Slug::parse(&format!("{}/{}", segments.next()?, segments.next()?))
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.api.as_str().trim_end_matches('/'))
    }
}

/// `owner/name`, safe in a URL's path and in a file name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slug {
    pub owner: String,
    pub name: String,
}

impl Slug {
    pub fn parse(text: &str) -> Option<Self> {
        let (owner, name) = text.trim_end_matches('/').split_once('/')?;
        let name = name.strip_suffix(".git").unwrap_or(name);
        let is_name = |part: &str| {
            part.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
                && part.contains(|c| c != '.')
        };
        (is_name(owner) && is_name(name) && !owner.starts_with(['-', '.']))
            .then(|| Self { owner: owner.to_owned(), name: name.to_owned() })
    }
}

impl fmt::Display for Slug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.owner, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_forge_has_its_urls() {
        for (api, rest, graphql, web) in [
            (
                None,
                "https://api.github.com/x",
                "https://api.github.com/graphql",
                "https://github.com/",
            ),
            (
                Some("https://api.example.com/api/v3/"),
                "https://api.example.com/api/v3/x",
                "https://api.example.com/api/graphql",
                "https://api.example.com/",
            ),
            (
                Some("https://api.acme.ghe.com"),
                "https://api.acme.ghe.com/x",
                "https://api.acme.ghe.com/graphql",
                "https://acme.ghe.com/",
            ),
        ] {
            let host = Host::new(api).unwrap();
            assert_eq!(
                [host.rest("x"), host.graphql(), host.web()].map(String::from),
                [rest, graphql, web]
            );
        }
    }

    #[test]
    fn an_api_url_holds_no_credentials() {
        for api in [
            "example.com",
            "ftp://example.com",
            "https://a:b@example.com",
            "https://example.com?k=1",
        ] {
            assert!(Host::new(Some(api)).is_err(), "{api}");
        }
    }

    #[test]
    fn only_the_forges_own_urls_name_its_repositories() {
        let slug = |url: &str| Host::new(None).unwrap().slug_in(&url.parse().unwrap());
        for url in ["https://github.com/acme/shop.git", "https://www.github.com/acme/shop/pulls"] {
            assert_eq!(slug(url).unwrap().to_string(), "acme/shop");
        }
        assert_eq!(slug("https://github.com.example.com/acme/shop"), None);
        assert_eq!(slug("https://github.com/acme"), None);
        assert_eq!(slug("https://github.com:8443/acme/shop"), None);

        let gitea = Host::new(Some("https://example.com:3000/git/api/v1")).unwrap();
        for url in ["https://example.com:3000/git/acme/shop", "ssh://example.com:22/acme/shop.git"]
        {
            assert_eq!(gitea.slug_in(&url.parse().unwrap()).unwrap().to_string(), "acme/shop");
        }
    }

    #[test]
    fn a_slug_cannot_leave_its_place_in_a_url() {
        for text in ["../shop", "acme/..", "acme/shop/pulls", "acme/a?b", "-x/y", "./shop", "acme/"]
        {
            assert_eq!(Slug::parse(text), None, "{text}");
        }
    }
}
