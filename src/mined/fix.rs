//! A commit that is small, and may mend how the code behaves.

use anyhow::Result;

use super::account;
use super::beside::{Beside, ships};
use super::claim::Claim;
use super::repair::{Repair, Repairs};
use crate::analysis::load_source;
use crate::git::{ObjectId, Repo};
use crate::select::Step;
use crate::source::message::Message;
use crate::syntax::Role;

const MAX_FILES: usize = 4;
/// Lines added plus lines deleted in those files, comments and inline tests included.
const MAX_LINES: usize = 250;
const MAX_REPAIRS: usize = 10;
/// Lines of code that the repairs delete and add, together.
const MAX_CODE_LINES: usize = 60;
/// The commits of a longer branch mostly tell of its own making.
const SHORT_BRANCH: usize = 3;

pub struct Fix {
    pub commit: ObjectId,
    pub parent: ObjectId,
    pub claim: Claim,
    pub files: Vec<FixedFile>,
    pub beside: Beside,
    /// Whether it brings a test, in a file of tests or beside the code.
    pub is_tested: bool,
    /// Whether it changes a parameter, a type or an attribute, where the fault may then lie.
    pub changes_contract: bool,
    /// Whether it changes a file that ships and is no source, such as a manifest.
    pub changes_other_files: bool,
}

pub struct FixedFile {
    /// Its name before the fix.
    pub path: String,
    /// The file as the fix found it, unless the fix added it.
    pub before: Option<ObjectId>,
    pub after: ObjectId,
    pub repairs: Vec<Repair>,
}

impl Fix {
    /// `None` for any other commit, and where the clone lacks part of it.
    pub fn read(repo: &Repo, step: &Step) -> Result<Option<Self>> {
        let Some((diff, parent)) = step.diff(repo)?.zip(step.base) else { return Ok(None) };
        let shipped = Vec::from_iter(diff.files.iter().filter(|it| ships(&it.delta.path)));
        let Some(commit) = repo.commit(step.id)?.filter(|_| shipped.len() <= MAX_FILES) else {
            return Ok(None);
        };
        let mut size = 0;
        for file in &shipped {
            size += file.lines(repo)?.map_or(MAX_LINES + 1, |lines| lines.size());
        }
        let Some(claim) = Claim::of(&commit.message).filter(|_| size <= MAX_LINES) else {
            return Ok(None);
        };
        let mut beside = Beside::read(repo, diff)?;
        let Some(mut claim) = claim.with_note(&beside) else { return Ok(None) };

        let (mut files, mut code_lines) = (Vec::new(), 0);
        let (mut mends_logic, mut changes_contract) = (false, false);
        for file in &shipped {
            let (path, before) = (file.delta.old_path(), file.delta.old_content());
            let Some((after, lines)) = file.delta.new_content().zip(file.lines(repo)?) else {
                return Ok(None);
            };
            let Some(new) = load_source(repo, &file.delta.path, after)? else { continue };
            let added = lines.added();
            let inline = new.root().find(Role::Inert).filter(|it| added.overlaps(it.lines()));
            for tests in inline.filter(|it| it.text().contains("assert")) {
                let own = (tests.lines().start..=tests.lines().end)
                    .filter(|&line| added.covers(crate::edit::LineSpan::line(line)));
                beside.test_code.extend(own.flat_map(|line| [new.text().line(line), "\n"]));
            }
            let old = before.map(|blob| load_source(repo, path, blob)).transpose()?.flatten();
            let found = old.map(|old| Repairs::of(&old, &new, &lines.hunks)).unwrap_or_default();
            code_lines += if before.is_some() { found.code_lines } else { lines.size() };
            mends_logic |= found.mends_logic;
            changes_contract |= found.changes_contract;
            files.push(FixedFile { path: path.to_owned(), before, after, repairs: found.list });
        }
        let repairs: usize = files.iter().map(|file| file.repairs.len()).sum();
        if !mends_logic || repairs > MAX_REPAIRS || code_lines > MAX_CODE_LINES {
            return Ok(None);
        } else if claim.account.is_none() {
            claim.account = account_on_branch(repo, step)?;
        }
        Ok(Some(Self {
            commit: step.id,
            parent,
            claim,
            is_tested: !beside.test_code.trim().is_empty(),
            beside,
            changes_contract,
            changes_other_files: files.len() < shipped.len(),
            files,
        }))
    }
}

/// A merge's message is only a title, so the reason stands in the commits that it brings.
fn account_on_branch(repo: &Repo, merge: &Step) -> Result<Option<String>> {
    let (commits, mut bodies) = (merge.inner(repo)?, Vec::new());
    for commit in commits.iter().filter(|_| commits.len() <= SHORT_BRANCH) {
        bodies.extend(repo.commit(commit.id)?.map(|it| Message::parse(&it.message).body));
    }
    Ok(account::of_messages(bodies.iter().map(String::as_str)))
}
