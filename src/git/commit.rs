//! Commits, and walks over them.

use anyhow::Result;
use git2::{Oid, Repository};

use super::repo::found;
use super::{ObjectId, Repo};
use crate::support::text_file;

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: ObjectId,
    /// As the commit records them. A shallow clone may lack them.
    pub parents: Vec<ObjectId>,
    pub message: String,
    /// `Name <email>`.
    pub author: String,
    /// When it was committed, in seconds since the epoch.
    pub time: i64,
}

impl Commit {
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default().trim()
    }
}

impl Repo {
    /// `None` where the clone lacks the commit.
    pub fn commit(&self, id: ObjectId) -> Result<Option<Commit>> {
        self.with(|git| read(git, id.0))
    }

    /// `tip`, its first parent and so on, as far as the clone goes.
    pub fn first_parents(&self, tip: ObjectId) -> impl Iterator<Item = Result<Commit>> {
        let mut next = Some(tip);
        std::iter::from_fn(move || {
            let commit = self.commit(next.take()?).transpose()?;
            next = commit.as_ref().ok().and_then(|commit| commit.parents.first().copied());
            Some(commit)
        })
    }

    /// The commits that `head` has and `base` lacks, newest first. Empty if the clone lacks either.
    pub fn commits_between(&self, base: ObjectId, head: ObjectId) -> Result<Vec<Commit>> {
        self.with(|git| {
            let mut walk = git.revwalk()?;
            if walk.push(head.0).and_then(|()| walk.hide(base.0)).is_err() {
                return Ok(Vec::new());
            }
            walk.map_while(Result::ok).filter_map(|id| read(git, id).transpose()).collect()
        })
    }

    /// Whether `ancestor` is `commit` or is in its history.
    pub fn reaches(&self, commit: ObjectId, ancestor: ObjectId) -> Result<bool> {
        self.with(|git| {
            Ok(commit == ancestor
                || found(git.graph_descendant_of(commit.0, ancestor.0))?.unwrap_or(false))
        })
    }

    /// The newest commit in the history of both, if there is one.
    pub fn merge_base(&self, one: ObjectId, other: ObjectId) -> Result<Option<ObjectId>> {
        self.with(|git| Ok(found(git.merge_base(one.0, other.0))?.map(ObjectId)))
    }

    /// The one commit whose id starts with these hex digits.
    pub fn commit_by_prefix(&self, prefix: &str) -> Result<Option<ObjectId>> {
        self.with(|git| {
            Ok(git.find_commit_by_prefix(prefix).ok().map(|found| ObjectId(found.id())))
        })
    }
}

fn read(git: &Repository, id: Oid) -> Result<Option<Commit>> {
    let Some(commit) = found(git.find_commit(id))? else { return Ok(None) };
    // libgit2 hides the parents of a shallow clone's oldest commits, which then pass for roots.
    let parents = commit
        .raw_header_bytes()
        .split(|&byte| byte == b'\n')
        .filter_map(|line| str::from_utf8(line.strip_prefix(b"parent ")?).ok()?.parse().ok())
        .collect();
    let author = commit.author();
    let decode = |bytes| text_file::decode_as(commit.message_encoding().ok().flatten(), bytes);
    Ok(Some(Commit {
        id: ObjectId(id),
        parents,
        message: decode(commit.message_bytes()).into_owned(),
        author: format!("{} <{}>", decode(author.name_bytes()), decode(author.email_bytes())),
        time: commit.time().seconds(),
    }))
}
