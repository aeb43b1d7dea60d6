//! Derives a PR's web address from the `origin` remote.

use url::Url;

use super::message::Forge;

/// A repository's place on the web, without credentials.
pub struct Origin {
    /// Scheme, host and port.
    site: String,
    /// Without `.git` or outer slashes.
    path: String,
}

impl Origin {
    /// `None` for a remote that is a local path.
    pub fn parse(remote: &str) -> Option<Self> {
        let url = if remote.contains("://") {
            Url::parse(remote).ok()?
        } else {
            // git's `user@host:path`.
            let (host, path) = remote.split_once(':').filter(|(host, _)| !host.contains('/'))?;
            Url::parse(&format!("ssh://{host}/{path}")).ok()?
        };
        // A name without a dot is a drive letter or an alias from ssh's configuration.
        let site = match url.scheme() {
            "http" | "https" => url.origin().ascii_serialization(),
            "ssh" | "git" | "git+ssh" => {
                let host = url.host_str().filter(|host| host.contains('.'))?;
                format!("https://{}", host.trim_start_matches("ssh."))
            }
            _ => return None,
        };
        let path = url.path().trim_matches('/').trim_end_matches(".git").to_owned();
        path.contains('/').then_some(Self { site, path })
    }

    /// `None` where neither the host nor the message's style tells the forge.
    pub fn pr_url(&self, style: Option<Forge>, number: u64) -> Option<String> {
        let Self { site, path } = self;
        let segments: Vec<&str> = path.split('/').collect();
        let known = self.forge();
        // A history that moved between forges has numbers that mean nothing on this one.
        if known.is_some_and(|known| !is_written_by(style, known)) {
            return None;
        }
        Some(match (known.or(style)?, segments.as_slice()) {
            (Forge::GitHub, _) => format!("{site}/{path}/pull/{number}"),
            (Forge::Gitea, _) => format!("{site}/{path}/pulls/{number}"),
            (Forge::GitLab, _) => format!("{site}/{path}/-/merge_requests/{number}"),
            (Forge::BitbucketCloud, _) => format!("{site}/{path}/pull-requests/{number}"),
            (Forge::BitbucketServer, [context @ .., project, name]) => {
                let context = context.strip_suffix(&["scm"]).unwrap_or(context);
                let context: String = context.iter().map(|part| format!("/{part}")).collect();
                let project = project.to_uppercase();
                format!("{site}{context}/projects/{project}/repos/{name}/pull-requests/{number}")
            }
            (Forge::Azure, ["v3", organisation, project, name]) => format!(
                "https://dev.azure.com/{organisation}/{project}/_git/{name}/pullrequest/{number}"
            ),
            (Forge::Azure, [.., "_git", _]) => format!("{site}/{path}/pullrequest/{number}"),
            _ => return None,
        })
    }

    /// Whether a PR's address is of this repository. A fork or a transfer changes all but the name.
    pub fn owns(&self, url: &str) -> bool {
        let name = self.path.rsplit('/').next().unwrap_or_default().to_lowercase();
        url.to_lowercase().contains(&format!("/{name}/"))
    }

    fn forge(&self) -> Option<Forge> {
        [
            ("github", Forge::GitHub),
            ("gitlab", Forge::GitLab),
            ("bitbucket.org", Forge::BitbucketCloud),
            ("dev.azure.com", Forge::Azure),
            ("visualstudio.com", Forge::Azure),
            ("gitea", Forge::Gitea),
            ("codeberg.org", Forge::Gitea),
        ]
        .into_iter()
        .find_map(|(name, forge)| self.site.contains(name).then_some(forge))
    }
}

fn is_written_by(style: Option<Forge>, forge: Forge) -> bool {
    style.map_or(matches!(forge, Forge::GitHub | Forge::Gitea), |style| style == forge)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(remote: &str, style: Option<Forge>) -> Option<String> {
        Origin::parse(remote)?.pr_url(style, 7)
    }

    #[test]
    fn each_forge_has_its_own_address_and_none_keeps_credentials() {
        use Forge::*;
        for (remote, style, expected) in [
            ("https://x:secret@github.com/a/b.git?t=secret", None, "github.com/a/b/pull/7"),
            ("git@github.com:a/b.git", None, "github.com/a/b/pull/7"),
            ("ssh://git@ssh.github.com:443/a/b", None, "github.com/a/b/pull/7"),
            ("git@example.com:a/b/c.git", Some(GitLab), "example.com/a/b/c/-/merge_requests/7"),
            ("git@bitbucket.org:a/b", Some(BitbucketCloud), "bitbucket.org/a/b/pull-requests/7"),
            (
                "https://example.com/git/scm/a/b.git",
                Some(BitbucketServer),
                "example.com/git/projects/A/repos/b/pull-requests/7",
            ),
            (
                "git@ssh.dev.azure.com:v3/o/p/r",
                Some(Azure),
                "dev.azure.com/o/p/_git/r/pullrequest/7",
            ),
            (
                "https://o@dev.azure.com/o/p/_git/r",
                Some(Azure),
                "dev.azure.com/o/p/_git/r/pullrequest/7",
            ),
            ("https://codeberg.org/a/b/", None, "codeberg.org/a/b/pulls/7"),
        ] {
            assert_eq!(url(remote, style), Some(format!("https://{expected}")), "{remote}");
        }
    }

    #[test]
    fn an_address_is_never_guessed() {
        for remote in ["/srv/a/b", "../a/b", "C:/a/b", "file:///a/b", "git@example.com:a/b", ""] {
            assert_eq!(url(remote, None), None, "{remote}");
        }
        assert_eq!(url("git@github.com:a/b", Some(Forge::GitLab)), None);
    }
}
