//! What was said on a PR, in one form for GitHub and Gitea.

use anyhow::Result;
use http::Method;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::client::Request;
use super::pulls::seconds;
use super::{Client, Slug};

/// The login is empty for a deleted account.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    pub login: String,
    #[serde(rename = "type")]
    kind: Option<String>,
}

impl Account {
    /// Gitea does not say.
    pub fn is_app(&self) -> bool {
        self.kind.as_deref() == Some("Bot")
    }
}

/// A comment on a line or a file, placed as it was when it was written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InlineComment {
    pub url: Option<String>,
    pub author: Account,
    pub body: String,
    /// Seconds since the epoch.
    pub time: i64,
    /// The commit that was under review.
    pub commit: Option<String>,
    pub path: String,
    /// The first and last line on the new side.
    pub lines: Option<(u32, u32)>,
    /// In place of `lines`, for a comment on the old side.
    pub old_line: Option<u32>,
    /// The diff, down to the line commented on.
    pub hunk: String,
    /// `None` on Gitea, whose threads are merely the comments on one line.
    pub is_reply: Option<bool>,
}

/// A comment in the conversation, on no line.
pub struct Remark {
    pub author: Account,
    pub body: String,
    pub time: i64,
}

pub struct Discussion {
    /// The summary of each submitted review, which may be empty.
    pub reviews: Vec<Remark>,
    pub inline: Vec<InlineComment>,
    pub remarks: Vec<Remark>,
}

#[derive(Deserialize)]
struct Review {
    id: u64,
    user: Option<Account>,
    state: String,
    body: Option<String>,
    submitted_at: Option<String>,
    commit_id: Option<String>,
    /// Gitea's.
    comments_count: Option<u64>,
}

#[derive(Deserialize)]
struct Comment {
    id: u64,
    html_url: Option<String>,
    user: Option<Account>,
    body: Option<String>,
    created_at: Option<String>,
    path: Option<String>,
    diff_hunk: Option<String>,
    original_commit_id: Option<String>,
    in_reply_to_id: Option<u64>,
    pull_request_review_id: Option<u64>,
    subject_type: Option<String>,
    side: Option<String>,
    start_side: Option<String>,
    original_line: Option<u32>,
    original_start_line: Option<u32>,
    /// On Gitea the new side's line and the old side's. On GitHub neither is a line.
    position: Option<u32>,
    original_position: Option<u32>,
}

impl Comment {
    fn time(&self) -> i64 {
        self.created_at.as_deref().and_then(seconds).unwrap_or_default()
    }

    fn unplaced(self) -> InlineComment {
        InlineComment {
            time: self.time(),
            url: self
                .html_url
                .filter(|url| url.starts_with("https://") || url.starts_with("http://")),
            author: self.user.unwrap_or_default(),
            body: self.body.unwrap_or_default(),
            commit: self.original_commit_id,
            path: self.path.unwrap_or_default(),
            lines: None,
            old_line: None,
            hunk: self.diff_hunk.unwrap_or_default(),
            is_reply: None,
        }
    }

    fn on_github(self) -> InlineComment {
        let is_left = |side: &Option<String>| side.as_deref() == Some("LEFT");
        let is_on_file = self.subject_type.as_deref() == Some("file");
        let line = self.original_line.filter(|&line| line > 0 && !is_on_file);
        let start = self.original_start_line.filter(|&line| line > 0 && !is_left(&self.start_side));
        let new_line = line.filter(|_| !is_left(&self.side));
        InlineComment {
            lines: new_line.map(|end| (start.unwrap_or(end).min(end), end)),
            old_line: line.filter(|_| is_left(&self.side)),
            is_reply: Some(self.in_reply_to_id.is_some()),
            ..self.unplaced()
        }
    }

    fn on_gitea(self, review: &Review) -> InlineComment {
        InlineComment {
            lines: self.position.filter(|&line| line > 0).map(|line| (line, line)),
            old_line: self.original_position.filter(|&line| line > 0),
            // The comment's own commit is the one that last changed its line.
            commit: review.commit_id.clone(),
            ..self.unplaced()
        }
    }
}

impl Client {
    /// Oldest first.
    pub fn inline_comments(&self, slug: &Slug, number: u64) -> Result<Vec<InlineComment>> {
        let reviews = if self.host.is_gitea() { self.reviews(slug, number)? } else { Vec::new() };
        self.inline(slug, number, &reviews)
    }

    pub fn discussion(&self, slug: &Slug, number: u64) -> Result<Discussion> {
        // Reviews come first, so one that lands meanwhile is never seen without its comments.
        let reviews = self.reviews(slug, number)?;
        let summary = |review: Review| Remark {
            time: review.submitted_at.as_deref().and_then(seconds).unwrap_or_default(),
            author: review.user.unwrap_or_default(),
            body: review.body.unwrap_or_default(),
        };
        Ok(Discussion {
            inline: self.inline(slug, number, &reviews)?,
            remarks: self.remarks(slug, number)?,
            reviews: reviews.into_iter().map(summary).collect(),
        })
    }

    /// Adds to the conversation, of which `earlier` is the part already read.
    pub fn remark(&self, slug: &Slug, number: u64, body: &str, earlier: &[Remark]) -> Result<()> {
        let url = self.host.rest(&format!("repos/{slug}/issues/{number}/comments"));
        let request = Request { method: Method::POST, url, body: Some(json!({"body": body})) };
        let count = |all: &[Remark]| all.iter().filter(|it| it.body.trim() == body.trim()).count();
        let find = || Ok((count(&self.remarks(slug, number)?) > count(earlier)).then_some(()));
        self.create(&request, &format!("comment on {slug}#{number}"), |_| Ok(()), find)
    }

    /// Without drafts, and without Gitea's requests for a review.
    fn reviews(&self, slug: &Slug, number: u64) -> Result<Vec<Review>> {
        let path = format!("repos/{slug}/pulls/{number}/reviews");
        let mut all: Vec<Review> =
            self.get_all(&path, &format!("the reviews of {slug}#{number}"))?;
        all.retain(|review| !matches!(review.state.as_str(), "PENDING" | "REQUEST_REVIEW"));
        Ok(all)
    }

    fn inline(&self, slug: &Slug, number: u64, reviews: &[Review]) -> Result<Vec<InlineComment>> {
        let pull = format!("repos/{slug}/pulls/{number}");
        let list = |path: String| self.get_all::<Comment>(&path, &format!("{slug}#{number}"));
        let mut found = Vec::new();
        if self.host.is_gitea() {
            for review in reviews.iter().filter(|review| review.comments_count != Some(0)) {
                let comments = list(format!("{pull}/reviews/{}/comments", review.id))?;
                found.extend(comments.into_iter().map(|it| (it.id, it.on_gitea(review))));
            }
        } else {
            let mut comments = list(format!("{pull}/comments"))?;
            // An app may have one login on its comments, and another on their review.
            for comment in &mut comments {
                let review =
                    reviews.iter().find(|it| Some(it.id) == comment.pull_request_review_id);
                comment.user = review.and_then(|it| it.user.clone()).or(comment.user.take());
            }
            found.extend(comments.into_iter().map(|it| (it.id, it.on_github())));
        }
        found.sort_by_key(|(id, _)| *id);
        Ok(found.into_iter().map(|(_, comment)| comment).collect())
    }

    fn remarks(&self, slug: &Slug, number: u64) -> Result<Vec<Remark>> {
        let path = format!("repos/{slug}/issues/{number}/comments");
        let all: Vec<Comment> = self.get_all(&path, &format!("{slug}#{number}"))?;
        let remark = |it: Comment| Remark {
            time: it.time(),
            author: it.user.unwrap_or_default(),
            body: it.body.unwrap_or_default(),
        };
        Ok(all.into_iter().map(remark).collect())
    }
}
