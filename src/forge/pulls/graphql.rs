//! Pages of merged PRs from the GraphQL API, which needs a token and sends far less than REST.

use std::fmt;

use anyhow::Result;
use http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Page, Pull, seconds};
use crate::forge::client::{Attempt, Request};
use crate::forge::{Client, Slug};
use crate::support::terminal;

const QUERY: &str = include_str!("merged.graphql");
const LARGEST_PAGE: u32 = 100;
const SMALLEST_PAGE: u32 = 6;

/// The server has no GraphQL, or will not answer this query.
#[derive(Debug)]
pub(super) struct Unavailable;

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the GraphQL API is unavailable")
    }
}

impl std::error::Error for Unavailable {}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Connection {
    page_info: PageInfo,
    nodes: Vec<Option<Node>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    number: u64,
    url: Option<String>,
    title: String,
    body: String,
    author: Option<Author>,
    updated_at: String,
    merged_at: Option<String>,
    base_ref_name: String,
    base_ref_oid: Option<String>,
    head_ref_oid: Option<String>,
    merge_commit: Option<Commit>,
}

#[derive(Deserialize)]
struct Author {
    #[serde(rename = "__typename")]
    kind: String,
    login: String,
}

#[derive(Deserialize)]
struct Commit {
    oid: String,
}

pub(super) struct Pages<'a> {
    client: &'a Client,
    slug: &'a Slug,
    size: u32,
}

impl<'a> Pages<'a> {
    pub fn new(client: &'a Client, slug: &'a Slug) -> Self {
        Self { client, slug, size: LARGEST_PAGE }
    }

    /// GitHub gives up on a query that takes too long, so a failed page is asked for again at half
    /// the size. Where that does not help, REST may still work, and explains a refusal better.
    pub fn read(&mut self, after: Option<&str>) -> Result<Page> {
        let Slug { owner, name } = self.slug;
        loop {
            let variables =
                json!({"owner": owner, "name": name, "size": self.size, "after": after});
            let request = Request {
                method: Method::POST,
                url: self.client.host.graphql(),
                body: Some(json!({"query": QUERY, "variables": variables})),
            };
            if let Attempt::Answered(reply) = self.client.send_once(&request)? {
                let body: Value = reply.json().unwrap_or_default();
                if let Some(page) = page(&body) {
                    return Ok(page);
                }
                if !reply.status.is_success() || !ran_out_of_time(&body) {
                    return Err(Unavailable.into());
                }
            }
            if self.size == SMALLEST_PAGE {
                terminal::note("GraphQL fails even on small pages; trying the REST API");
                return Err(Unavailable.into());
            }
            self.size = SMALLEST_PAGE.max(self.size / 2);
        }
    }
}

/// A time-out within a 200 is an error with no type and no place in the query.
fn ran_out_of_time(body: &Value) -> bool {
    body["errors"].as_array().into_iter().flatten().any(|error| match error["type"].as_str() {
        Some(kind) => kind == "RESOURCE_LIMITS_EXCEEDED",
        None => error["locations"].is_null(),
    })
}

/// `None` for partial data too: an error nulls a field or a PR, which the cache would then keep.
fn page(body: &Value) -> Option<Page> {
    if !body["errors"][0].is_null() {
        return None;
    }
    let Connection { page_info, nodes } =
        Connection::deserialize(&body["data"]["repository"]["pullRequests"]).ok()?;
    Some(Page {
        updates: nodes.iter().flatten().filter_map(|node| seconds(&node.updated_at)).collect(),
        pulls: nodes.into_iter().flatten().filter_map(merged).collect(),
        next: page_info.end_cursor.filter(|_| page_info.has_next_page),
    })
}

fn merged(node: Node) -> Option<Pull> {
    let by_app = node.author.as_ref().is_some_and(|author| author.kind == "Bot");
    let login = node.author.map(|author| author.login).unwrap_or_default();
    Some(Pull {
        number: node.number,
        url: node.url,
        title: node.title,
        body: node.body,
        // As REST spells it, so that a token does not change the result.
        author: if by_app { format!("{}[bot]", login.trim_end_matches("[bot]")) } else { login },
        by_app,
        merged_at: seconds(&node.merged_at?)?,
        base_branch: node.base_ref_name,
        merge_commit: node.merge_commit.map(|commit| commit.oid),
        head: node.head_ref_oid,
        compared_with: node.base_ref_oid,
    })
}
