//! A case as its reviewer gets it.

use std::path::Path;

use anyhow::{Context, Result};

use super::{Case, Dataset, Issue, PrInfo, Staging};
use crate::edit::Text;
use crate::git::Repo;
use crate::git::write::{LeftOut, Reviewed};
use crate::support::error::problem;

impl Case {
    /// The PR with only `issues` planted in it, and without its withheld tests.
    pub fn with_issues(&self, repo: &Repo, issues: &[Issue], agents_md: &str) -> Result<Reviewed> {
        let edits = issues.iter().flat_map(Issue::edits).chain(&self.withheld_edits);
        Reviewed::build(repo, self.base_sha.parse()?, self.merged_sha.parse()?, edits, agents_md)
    }

    /// The same with those tests in it, which no reviewer or fixer may see.
    pub fn with_all_tests(
        &self,
        repo: &Repo,
        issues: &[Issue],
        agents_md: &str,
    ) -> Result<Reviewed> {
        let edits = issues.iter().flat_map(Issue::edits);
        Reviewed::build(repo, self.base_sha.parse()?, self.merged_sha.parse()?, edits, agents_md)
    }
}

impl Dataset {
    /// Makes `folder` a repository that holds the case and no trace of the answer.
    pub fn check_out(&self, case: &Case, repo: &Repo, folder: &Path) -> Result<Vec<LeftOut>> {
        let staging = Staging::new(folder)?;
        let agents_md = self.agents_md(self.source_of(case)?)?;
        let unbuilt = |error: anyhow::Error| {
            problem(
                format!("cannot rebuild case {} from the source: {error:#}", case.id),
                format!("give --source a complete clone that has the commit {}", case.merged_sha),
            )
        };
        let reviewed = case.with_issues(repo, &case.issues, &agents_md).map_err(unbuilt)?;
        let rebuilt = reviewed.diff().map_err(unbuilt)?;
        let disagreement = if readable_lines(&rebuilt).eq(readable_lines(&self.diff(case)?)) {
            misquoted(case, &reviewed)?.map(|issue| format!("the lines of issue {}", issue.id))
        } else {
            Some(format!("the stored diff {}", case.diff))
        };
        if let Some(what) = disagreement {
            return Err(problem(
                format!("{what} and the key's edits no longer agree"),
                "undo any change made by hand to the diff or cases.jsonl, or generate it again",
            ));
        }
        let left_out = reviewed
            .check_out(&staging.path(), &commit_message(&case.pr))
            .with_context(|| format!("cannot check out case {}", case.id))?;
        staging.finish()?;
        Ok(left_out)
    }
}

/// A patch without its binary data, which differs between builds of zlib. The full object ids
/// above that data stand for it.
fn readable_lines(patch: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut in_binary = false;
    patch.split(|&byte| byte == b'\n').filter(move |line| {
        in_binary =
            *line == b"GIT binary patch" || (in_binary && !line.starts_with(b"diff --git "));
        !in_binary
    })
}

fn misquoted<'a>(case: &'a Case, reviewed: &Reviewed) -> Result<Option<&'a Issue>> {
    for issue in &case.issues {
        let Some(lines) = issue.lines() else { continue };
        let file = reviewed.file(&issue.file_path)?.unwrap_or_default();
        let text = Text::new(String::from_utf8_lossy(&file).into_owned());
        let snippet = (lines.end <= text.line_count()).then(|| text.snippet(lines));
        if snippet != issue.problematic_code_snippet {
            return Ok(Some(issue));
        }
    }
    Ok(None)
}

fn commit_message(pr: &PrInfo) -> String {
    pr.for_reviewer().join("\n\n").trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commit_message_does_not_lead_to_the_original() {
        let message = |title: &str, body: &str| {
            let (title, body) = (title.to_owned(), body.to_owned());
            commit_message(&PrInfo {
                number: Some(7),
                url: None,
                title,
                body,
                merged_at: "".into(),
            })
        };
        assert_eq!(message("Add carts (#7)", ""), "Add carts");
        assert_eq!(message("Add carts, closes #6", "Fixes shop#5, Closes GH-4"), "Add carts");
        assert_eq!(
            message(
                "Add @carts (fix: #6)",
                "Undoes 3f2a9c1 of PR 5, for 1000000 https://pr-7.h.test"
            ),
            "Add @carts\n\nUndoes of, for 1000000"
        );
        assert_eq!(message("Merge pull request #7 from dev/carts", ""), "Change");
        assert_eq!(
            message(
                "Add carts",
                "As a/b#7 asks.\nhttps://h.test/a/b/pull/7\nCo-authored-by: x <y>"
            ),
            "Add carts\n\nAs asks."
        );
    }
}
