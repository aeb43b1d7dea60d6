//! Tells one person's piece of work from a bot's, and from a bundle of other PRs.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::candidate::Candidate;
use crate::source::message::Message;
use crate::support::pattern;

/// Held against a name or login, and against the part of an address before the `@`.
static BOT_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (?i: \[bot\] | (?:^|[\s._+-]) (?:ro)?bot (?:$|[_-]) ) | [a-z]Bot$
        | (?i: ^(?:[0-9]+\+)? (?: dependabot | renovate(?:bot)? | greenkeeper | github[\ -]actions?
            | pre-commit-ci | imgbot | allcontributors | (?:hosted\ )?weblate | transifex | crowdin
            | copilot | semantic-release | release-please | scala-steward | mergify ) (?:$|[\s-]) )",
    )
});
static BOT_BRANCH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (?:^|[/:]) (?: (?:dependabot|renovate|greenkeeper|depfu|changeset-release)/
        | snyk-(?:fix|upgrade)- | release-please-- | pre-commit-ci-update-config$ )",
    )
});
/// Branches that live beside the main one and are merged into it again and again.
static STABLE_BRANCH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^(?:[^/]+/)?(?:stable|v?[0-9.]+\.x|v?[0-9.]+-(?:stable|maintenance))$")
});
static BRANCH_MERGE_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^merge (?:branch )?['`]?(?<branch>[^\s'`]+)['`]?(?: branch)?(?: (?:in)?to \S+)?\.?$",
    )
});
/// The subject of a merge queue's commit for several PRs.
static BATCH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^(?: merge (?:\ queue:.*? | \ of | \ pull\ requests | \ prs)? | batch(?:\ of)?:? ) \ \[?
        (?<prs> \#[0-9]+ (?: (?:,|\ and|\ \+)? \ \#[0-9]+ )+ )",
    )
});
/// A PR in a squash's list of commits, or in a batch of bors.
static LISTED_PR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)^\* .*\(#(?<number>[0-9]+)\)\r?$|^(?<batched>[0-9]+): .* r=\S+ a=\S+$")
});

/// The bot that wrote the PR.
pub fn bot(pr: &Candidate<'_>) -> Option<String> {
    let author = &pr.pr.author;
    if pr.pr.by_app || is_bot(author) {
        return Some(format!("written by {}", author.split(" <").next().unwrap_or(author)));
    }
    let branch = pr.message.branch.as_ref().filter(|branch| BOT_BRANCH.is_match(branch))?;
    Some(format!("from a bot's branch, {branch}"))
}

pub fn is_bot(author: &str) -> bool {
    let (name, address) = author.split_once(" <").unwrap_or((author, ""));
    BOT_NAME.is_match(name)
        || address.split_once('@').is_some_and(|(user, _)| BOT_NAME.is_match(user))
}

/// Why the PR is a bundle of work that was reviewed elsewhere, if it is one.
pub fn roll_up(pr: &Candidate<'_>) -> Option<String> {
    let titled = BRANCH_MERGE_TITLE.captures(&pr.message.title);
    let branches = pr.message.branch.as_deref().into_iter();
    let mut branches = branches.chain(titled.as_ref().map(|found| &found["branch"]));
    if let Some(branch) = branches.find(|branch| STABLE_BRANCH.is_match(branch)) {
        return Some(format!("a roll-up from the long-lived branch {branch}"));
    }

    let (mut held, mut holds_a_merge) = (BTreeSet::new(), false);
    for commit in &pr.commits {
        if commit.id == pr.pr.merged {
            if commit.parents.len() > 2 {
                return Some(format!(
                    "a roll-up that merges {} branches",
                    commit.parents.len() - 1
                ));
            }
            if let Some(found) = BATCH.captures(commit.subject()) {
                return Some(format!("a roll-up of {}", &found["prs"]));
            }
            held.extend(LISTED_PR.captures_iter(&commit.message).filter_map(|found| {
                found.name("number").or(found.name("batched"))?.as_str().parse::<u64>().ok()
            }));
        } else if let Some(number) = Message::parse(&commit.message).number {
            holds_a_merge |= commit.parents.len() > 1 && Some(number) != pr.pr.info.number;
            held.insert(number);
        }
    }
    held.retain(|&number| Some(number) != pr.pr.info.number);
    // A single `(#12)` at the end of a commit's subject is as likely to be an issue.
    let first = held.first().filter(|_| holds_a_merge || held.len() > 1)?;
    Some(match held.len() - 1 {
        0 => format!("a roll-up that holds PR #{first}"),
        more => format!("a roll-up that holds PR #{first} and {more} more"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bots_are_told_from_people_with_similar_names() {
        for author in [
            "dependabot[bot] <1+dependabot[bot]@example.com>",
            "Renovate Bot <a@example.com>",
            "GitHub Actions <a@example.com>",
            "Releases <release-bot@example.com>",
            "shopBot",
        ] {
            assert!(is_bot(author), "{author}");
        }
        for author in
            ["talbot", "dev <abbot@example.com>", "dev <dev@bot.example.com>", "botany", ""]
        {
            assert!(!is_bot(author), "{author}");
        }
    }
}
