//! A repository as its forge describes it today.

use anyhow::{Context, Result};
use http::{Method, StatusCode};
use serde::Deserialize;
use serde_json::json;

use super::client::Request;
use super::reply::Reply;
use super::{Account, Client, Slug};
use crate::git::ObjectId;

pub struct Repository {
    /// Survives a rename, and differs if the repository was deleted and made again.
    pub id: u64,
    /// Its current name, which may not be the one that was asked for.
    pub slug: Slug,
    pub default_branch: String,
    pub clone_url: String,
    pub is_private: bool,
    pub is_fork: bool,
    pub description: String,
}

#[derive(Deserialize)]
struct Described {
    id: u64,
    full_name: String,
    default_branch: String,
    clone_url: String,
    #[serde(default)]
    private: bool,
    #[serde(default)]
    fork: bool,
    description: Option<String>,
}

impl Client {
    pub fn repository(&self, slug: &Slug) -> Result<Repository> {
        self.described(self.get(self.host.rest(&format!("repos/{slug}")))?, slug)
    }

    /// `None` if there is none that this client may see.
    pub fn find_repository(&self, slug: &Slug) -> Result<Option<Repository>> {
        let reply = self.get(self.host.rest(&format!("repos/{slug}")))?;
        (reply.status != StatusCode::NOT_FOUND).then(|| self.described(reply, slug)).transpose()
    }

    pub fn has_commit(&self, slug: &Slug, commit: ObjectId) -> Result<bool> {
        let reply = self.get(self.host.rest(&format!("repos/{slug}/git/commits/{commit}")))?;
        // An empty repository answers 409.
        if matches!(reply.status.as_u16(), 404 | 409 | 422) {
            return Ok(false);
        }
        self.accept(reply, &format!("a commit of {slug}")).map(|_| true)
    }

    /// Makes an empty, private repository for the token's user or for an organisation.
    pub fn create_repository(&self, slug: &Slug, description: &str) -> Result<Repository> {
        let reply = self.get(self.host.rest("user"))?;
        // An app's token has no user, so it can only make an organisation's repository.
        let me: Account = match reply.status {
            StatusCode::FORBIDDEN => Account::default(),
            _ => self.accept(reply, "your account")?.json()?,
        };
        let path = match me.login.eq_ignore_ascii_case(&slug.owner) {
            true => "user/repos".to_owned(),
            false => format!("orgs/{}/repos", slug.owner),
        };
        let body = json!({"name": slug.name, "description": description, "private": true});
        let request =
            Request { method: Method::POST, url: self.host.rest(&path), body: Some(body) };
        let read = |reply| self.described(reply, slug);
        self.create(&request, &format!("create {slug}"), read, || self.find_repository(slug))
    }

    /// Keeps the forge from running the workflows in what is pushed.
    pub fn switch_off_actions(&self, slug: &Slug) -> Result<()> {
        let (method, path, body) = match self.host.is_gitea() {
            true => (Method::PATCH, "", json!({"has_actions": false})),
            false => (Method::PUT, "/actions/permissions", json!({"enabled": false})),
        };
        let url = self.host.rest(&format!("repos/{slug}{path}"));
        let what = format!("switch off Actions in {slug}");
        // Doing it twice does no harm, so there is nothing to look for.
        self.create(&Request { method, url, body: Some(body) }, &what, |_| Ok(()), || Ok(None))
    }

    fn described(&self, reply: Reply, asked: &Slug) -> Result<Repository> {
        let it: Described = self.accept(reply, &asked.to_string())?.json()?;
        let slug = Slug::parse(&it.full_name).with_context(|| {
            format!("{} gives {asked} a name that is not owner/name", self.host)
        })?;
        Ok(Repository {
            id: it.id,
            slug,
            default_branch: it.default_branch,
            clone_url: it.clone_url,
            is_private: it.private,
            is_fork: it.fork,
            description: it.description.unwrap_or_default(),
        })
    }
}
