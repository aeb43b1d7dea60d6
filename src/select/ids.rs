//! The ids that review systems other than forges give a change, and by which a revert names it.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::support::pattern;

/// Each group is a system. Case matters, since `d7012345` is a commit.
const NAMED: &str = r"(?x-u)
      \b D (?<phabricator>[0-9]{2,}) \b
    | (?: \b (?i: cl[\ /:]? | changelist\ | change\  ) | /\+/ | crrev\.com/c/ ) (?<change>[0-9]{2,}) \b
    | \b I (?<gerrit>[0-9a-f]{7}) [0-9a-f]* \b
    | \b r (?<subversion>[0-9]{3,}) \b";

const OWN: &str = r"(?mx-u) ^ (?:
      Differential\ Revision:\ [!-~]*? D (?<phabricator>[0-9]+)
    | (?: PiperOrigin-RevId:\  | MOE_MIGRATED_REVID= | Reviewed-on:\ [!-~]*/ ) (?<change>[0-9]+)
    | Change-Id:\ I (?<gerrit>[0-9a-f]{7})
    | (?: git-svn-id:\ [!-~]*@ | llvm-svn:\  ) (?<subversion>[0-9]+) )";

/// The ids in the words of a revert or a fix.
pub fn named_in(text: &str) -> impl Iterator<Item = Box<str>> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(NAMED));
    PATTERN.captures_iter(text).filter_map(id)
}

/// The ids that a commit's trailers give it.
pub fn own(message: &str) -> impl Iterator<Item = Box<str>> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(OWN));
    PATTERN.captures_iter(message).filter_map(id)
}

/// The commit's ids in the repository from which it was copied, where reverts are written too.
pub fn original_commits(message: &str) -> impl Iterator<Item = &str> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?m)^(?:GitOrigin-RevId|fbshipit-source-id|Former-commit-id): ([0-9a-f]{7,40})")
    });
    PATTERN.captures_iter(message).filter_map(|found| Some(found.get(1)?.as_str()))
}

fn id(found: Captures<'_>) -> Option<Box<str>> {
    let named = |system| Some(format!("{system} {}", found.name(system)?.as_str()).into());
    ["phabricator", "change", "gerrit", "subversion"].into_iter().find_map(named)
}
