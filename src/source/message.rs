//! Reads the PR behind a commit from the message that a forge wrote for it.

use std::sync::LazyLock;

use regex::Regex;

use crate::support::pattern;

/// Who wrote the message, as far as its style tells. It decides the shape of the PR's URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forge {
    GitHub,
    GitLab,
    BitbucketCloud,
    BitbucketServer,
    Azure,
    Gitea,
    Gerrit,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    /// `None` for a commit that names no PR.
    pub number: Option<u64>,
    /// `None` where the style is common to several forges.
    pub forge: Option<Forge>,
    /// Empty where the forge recorded none.
    pub title: String,
    pub body: String,
    /// The branch that was merged, with its owner if the message gives one.
    pub branch: Option<String>,
    /// The PR's address, where a trailer gives it.
    pub url: Option<String>,
}

/// Subjects that name a PR. Where one has no `title`, that is the body's first line.
static SUBJECTS: LazyLock<Vec<(Option<Forge>, Regex)>> = LazyLock::new(|| {
    use Forge::*;
    [
        (
            Some(BitbucketServer),
            r"^Merge pull request #(?<number>[0-9]+) in \S+ from (?<branch>\S+)",
        ),
        (Some(BitbucketServer), r"^Pull request #(?<number>[0-9]+): (?<title>.*)"),
        (Some(BitbucketCloud), r"^Merged in (?<branch>\S+) \(pull request #(?<number>[0-9]+)\)"),
        (
            Some(Gitea),
            r"^Merge pull request '(?<title>.*)' \([#!](?<number>[0-9]+)\) from (?<branch>\S+)",
        ),
        (None, r"^Merge pull request #(?<number>[0-9]+)(?: from (?<branch>\S+))?"),
        (Some(Azure), r"^Merged PR (?<number>[0-9]+): ?(?<title>.*)"),
        (Some(Azure), r"^Merge pull request (?<number>[0-9]+) from (?<branch>\S+)"),
        // bors, in its two lineages.
        (Some(GitHub), r"^(?:Auto|Rollup) merge of #(?<number>[0-9]+) - (?<branch>[^\s,]+)"),
        (Some(GitHub), r"^Merge #(?<number>[0-9]+)(?: #[0-9]+)*(?:: (?<title>.*))?$"),
        // Projects' own merge scripts, and Copybara's import.
        (None, r"^Merge (?:[\w.-]+/[\w.-]+)#(?<number>[0-9]+): (?<title>.*)"),
        (None, r"^Merge PR #(?<number>[0-9]+) into \S+$"),
        (None, r"^PR #(?<number>[0-9]+): (?<title>.*)"),
        // A title may end in anything, so the styles that are known by their start come first.
        (Some(BitbucketCloud), r"^(?<title>.*) \(pull request #(?<number>[0-9]+)\)$"),
        (Some(GitLab), r"^(?<title>.*)\(!(?<number>[0-9]+)\)$"),
        (None, r"^(?<title>.*)\((?:#|GH-|gh-)(?<number>[0-9]+)\)\.?(?: \[[^\]]*\])?$"),
    ]
    .map(|(forge, subject)| (forge, pattern(subject)))
    .into()
});

static GITLAB_FOOTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)^See merge request <?\S*(?:!|/merge_requests/)(?<number>[0-9]+)>?\s*$")
});
/// What tools that land a PR by pushing its commits write under each.
static LANDED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?imx-u) ^ (?:
            (?: (?: pr-url | pull[\ -]request (?:[\ -]resolved)? | part-of | reviewed-on ) :\ <?
              | \(merged\ from\  | copybara_integrate_review= )
            (?<url> https?://[!-;=?-~]+? /(?: (?<gerrit> \+/ | (?:r/|c/)? ) | pulls?/ | merge_requests/ ) (?<linked>[0-9]+) ) /?
            (?: [>)] | \ from\ [\ -~]+ )?
          | (?: (?:github-)?pull[\ -]request:\ [\w./-]* | pr\ closes?\  ) \#(?<number>[0-9]+)
          | closes\ \#(?<closed>[0-9]+)\ from\ [!-~]+ ) [\ \r]*$",
    )
});
static PLAIN_MERGE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^Merge (?:remote-tracking )?branch '(?<branch>[^']+)'"));
static BITBUCKET_ROUTE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^Merge in \S+ from (?<branch>\S+) to \S+\s*$"));
static BORS_TITLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[0-9]+: (?<title>.*) r=\S+ a=\S+$"));
/// Lines that a forge or git adds, and that are no part of a description.
static TRAILER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^\s* (?:
            (?: [a-z-]+-by | reviewed-on | change-id | related\ work\ items | pr-url | part-of
              | (?:github-)?pull[\ -]request (?:[\ -]resolved)? ) : \s
          | \(merged\ from\ http | copybara_integrate_review= | pr\ closes?\ \#[0-9]+$
          | see\ merge\ request\ \S+$ | merge\ in\ \S+\ from\ \S+\ to\ \S+$
          | \(cherry\ picked\ from\ commit | -{9}$ )",
    )
});
/// Where a list of commits or of conflicts starts.
static APPENDIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:\* commit '[0-9a-f]+':|Squashed commit of the following:|(?:# )?Conflicts:)$")
});

impl Message {
    pub fn parse(text: &str) -> Self {
        let (subject, rest) = split(text);
        let mut message = Self::of_pr(subject, rest).unwrap_or_else(|| Self {
            title: subject.to_owned(),
            branch: branch_in(&PLAIN_MERGE, subject),
            ..Self::default()
        });
        if message.forge == Some(Forge::BitbucketServer) {
            message.branch = message.branch.or_else(|| branch_in(&BITBUCKET_ROUTE, rest));
        }
        message.body = description(rest);
        if message.title.is_empty() {
            let (first, body) = message.body.split_once('\n').unwrap_or((&message.body, ""));
            let title = BORS_TITLE.captures(first).and_then(|found| found.name("title"));
            message.title = title.map_or(first, |title| title.as_str()).trim().to_owned();
            message.body = body.trim().to_owned();
        }
        // Azure DevOps, for one, repeats the title.
        let (first, body) = message.body.split_once('\n').unwrap_or((&message.body, ""));
        if first == message.title {
            message.body = body.trim().to_owned();
        }
        message
    }

    /// As [`Self::parse`], without the cost of the body. `None` for a commit that names no PR.
    pub fn heading(text: &str) -> Option<Self> {
        let (subject, rest) = split(text);
        Self::of_pr(subject, rest)
    }

    /// A copied commit keeps its old trailers, so the subject outranks them.
    fn of_pr(subject: &str, rest: &str) -> Option<Self> {
        Self::from_gitlab_footer(subject, rest)
            .or_else(|| Self::from_subject(subject))
            .or_else(|| Self::from_trailer(subject, rest))
    }

    fn from_trailer(subject: &str, rest: &str) -> Option<Self> {
        let found = LANDED.captures_iter(rest).last()?;
        let number = ["linked", "number", "closed"].iter().find_map(|name| found.name(name))?;
        let url = found.name("url").map(|url| url.as_str().to_owned());
        let forge = match &url {
            Some(_) if found.name("gerrit").is_some() => {
                // Any other trailer with such a link may point to an issue.
                found[0].to_lowercase().starts_with("reviewed-on").then_some(Some(Forge::Gerrit))?
            }
            Some(url) if url.contains("/merge_requests/") => Some(Forge::GitLab),
            _ => None,
        };
        let (number, title) = (Some(number.as_str().parse().ok()?), subject.to_owned());
        Some(Self { number, forge, title, url, ..Self::default() })
    }

    fn from_gitlab_footer(subject: &str, rest: &str) -> Option<Self> {
        let number = GITLAB_FOOTER.captures_iter(rest).last()?["number"].parse().ok()?;
        let branch = branch_in(&PLAIN_MERGE, subject);
        let title = if branch.is_some() { "" } else { subject };
        Some(Self {
            number: Some(number),
            forge: Some(Forge::GitLab),
            title: title.trim_end_matches(&format!(" (!{number})")).to_owned(),
            branch,
            ..Self::default()
        })
    }

    fn from_subject(subject: &str) -> Option<Self> {
        let (forge, style) = SUBJECTS.iter().find(|(_, style)| style.is_match(subject))?;
        let found = style.captures(subject)?;
        let title = found.name("title").map_or("", |title| title.as_str().trim());
        // In `Revert "title (#12)`, cut off by length, the number is the reverted PR's.
        if forge.is_none() && title.contains("Revert \"") && title.matches('"').count() % 2 == 1 {
            let reverted = title.split_once('"').map_or("", |(_, reverted)| reverted);
            if !reverted.contains("(#") && !reverted.ends_with(['…', '.']) {
                return None;
            }
        }
        Some(Self {
            number: Some(found["number"].parse().ok()?),
            forge: *forge,
            title: title.to_owned(),
            branch: found.name("branch").map(|branch| branch.as_str().to_owned()),
            ..Self::default()
        })
    }
}

fn split(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (subject, rest) = text.split_once('\n').unwrap_or((text, ""));
    (subject.trim(), rest)
}

fn branch_in(style: &Regex, text: &str) -> Option<String> {
    Some(style.captures(text)?["branch"].to_owned())
}

/// The body without trailers, and without the gaps that they leave.
fn description(body: &str) -> String {
    let mut lines: Vec<&str> = Vec::new();
    for line in body.lines().map(str::trim_end).take_while(|line| !APPENDIX.is_match(line)) {
        let repeats_a_gap = line.is_empty() && lines.last().is_none_or(|last| last.is_empty());
        if !repeats_a_gap && !TRAILER.is_match(line) {
            lines.push(line);
        }
    }
    lines.join("\n").trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_forge_gives_the_same_number_title_and_body() {
        for text in [
            "Merge pull request #12 from acme/tax\n\nAdd tax\n\nPer line.",
            "Add tax (#12)\n\nPer line.\n\n---------\n\nCo-authored-by: dev <dev@example.com>",
            "Add tax  (#12) [skip ci]\r\n\r\nPer line.\r\nSigned-off-by: dev\r\n",
            "Merge branch 'tax' into 'main'\n\nAdd tax\n\nPer line.\n\nSee merge request a/b/c!12",
            "Add tax\n\nPer line.\n\nSee merge request https://gitlab.com/a/b/-/merge_requests/12",
            "Add tax (!12)\n\nPer line.",
            "Merged in tax (pull request #12)\n\nAdd tax\n\nPer line.\n\nApproved-by: dev",
            "Pull request #12: Add tax\n\nMerge in A/b from tax to main\n\nPer line.\n\n\
             * commit 'abc123':\n  Start",
            "Merge pull request #12 in A/b from tax to main\n\nAdd tax\nPer line.",
            "Merged PR 12: Add tax\n\nAdd tax\n\nPer line.\n\nRelated work items: #3",
            "Merge pull request 'Add tax' (#12) from tax into main\n\nPer line.\nReviewed-on: x",
            "Auto merge of #12 - dev:tax, r=dev\n\nAdd tax\n\nPer line.",
            "Merge #12\n\n12: Add tax r=dev a=dev\n\nPer line.",
            "Merge acme/shop#12: Add tax\n\nPer line.",
            "Add tax (GH-12)\n\nPer line.",
            "Add tax\n\nPer line.\n\nPR-URL: https://h.test/a/b/pull/12\nReviewed-By: dev",
            "Add tax\n\nPer line.\nPull Request resolved: https://h.test/a/b/pull/12\r\n",
            "Add tax\n\nPer line.\n\n(Merged from https://h.test/a/b/pull/12)",
            "Add tax\n\nPer line.\n\nPart-of: <https://h.test/a/b/-/merge_requests/12>",
            "Add tax\n\nPer line.\n\nChange-Id: I12\nReviewed-on: https://h.test/c/shop/+/12",
            "Add tax\n\nPer line.\n\nReviewed-on: https://h.test/12",
            "Add tax\n\nPer line.\nCOPYBARA_INTEGRATE_REVIEW=https://h.test/a/b/pull/12 from dev:tax 3f2a9c1",
            "Add tax\n\nPer line.\n\nPR Close #12",
        ] {
            let Message { number, title, body, .. } = Message::parse(text);
            assert_eq!((number, &*title, &*body), (Some(12), "Add tax", "Per line."), "{text}");
        }
    }

    #[test]
    fn the_number_is_the_commits_own() {
        for (text, number) in [
            ("Add tax (#12) (#15)", Some(15)),
            ("Revert \"Add tax (#12)\" (#15)", Some(15)),
            ("Revert \"Add tax to every li… (#15)", Some(15)),
            ("Support 5\" labels (#15)", Some(15)),
            ("Revert \"Add tax (#12)\"", None),
            ("Revert \"Add tax (#12)", None),
            ("Merged PR 15: Add tax (pull request #12)", Some(15)),
            ("Add tax (fixes #12)", None),
            ("Add tax (#15)\n\nPR-URL: https://h.test/a/b/pull/12", Some(15)),
            ("Add tax\n\nRefs: https://h.test/a/b/pull/12", None),
            ("Add tax\n\nPart-of: https://h.test/a/b/issues/12", None),
            ("Merge branch 'stable'", None),
            ("Add tax (#99999999999999999999999)", None),
            ("", None),
        ] {
            assert_eq!(Message::parse(text).number, number, "{text}");
        }
    }
}
