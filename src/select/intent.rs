//! What a commit message claims: that it fixes something or undoes something, and what.

use std::sync::LazyLock;

use regex::Regex;

use super::ids;
use crate::source::message::Message;
use crate::support::pattern;

/// A way to name earlier work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mention {
    /// A PR beyond doubt: `!12`, `PR 12` or a link.
    Pr { number: u64, project: Option<Box<str>> },
    /// `#12`, which on some forges is an issue.
    Number { number: u64, project: Option<Box<str>> },
    /// The start of a commit's id.
    Commit(Box<str>),
    /// A review system's own id for a change.
    Change(Box<str>),
    /// In lower case.
    Title { text: Box<str>, is_cut_off: bool },
}

#[derive(Debug, Default)]
pub struct Intent {
    /// In lower case, without the PR's number.
    pub title: Box<str>,
    /// The commit as a whole is a revert.
    pub is_revert: bool,
    pub undoes: Vec<Mention>,
    pub is_fix: bool,
    /// What it names while fixing.
    pub blames: Vec<Mention>,
}

/// The verb as a title's first word after any scope, and not as the name of a feature.
static REVERT_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?ix) ^ (?: \[[^\]]*\]:?\s* | [^\s:"]+(?:\([^)]*\))?!?:\s* | [^\w\s"]+\s* | [a-z]+-[0-9]+\s+ )*?
        (?: (?: partial(?:ly)? | partly | temporar(?:il)?y | temp | mostly | auto(?:mated|matic)? | g4 | manual ) [\s-]+ )*
        (?: revert(?:s|ed|ing)? (?:\^[0-9]+)? (?:\([^)]*\))? !? (?: :\s* | \s+ | $ ) (?<object>.*)
          | (?: re-?apply | reland | unland | undo | roll(?:s|ed|ing)?[\s-]?back | back(?:s|ed|ing)?[\s-]?out ) :? \s+ (?:of\s+)?
            (?<named> (?: ["“] | (?:(?:PR|MR|pull\srequest)\s*)?[\#!][0-9] | (?:PR|MR|GH-)\s?[0-9] | https?://
              | (?:commit\s|changeset\s)?[0-9a-f]{7,40}\b | (?:D|r|cl[\s/]?|change(?:list)?\s)[0-9]{2} | I[0-9a-f]{7}
              | [0-9]+\schangesets ) .* ) )"#,
    )
});
/// The verb anywhere in a title, followed at once by what it undoes.
static REVERT_ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?ix) (?-u:\b) (?: revert(?:s|ed|ing)? | roll(?:s|ed|ing)?\s?back | back(?:s|ed|ing)?\sout ) \s+
        (?<object> (?: " | (?:(?:(?:most|parts?|some)\s)?of\s)? (?:PR\s*)?[\#!][0-9] ) .* )"#,
    )
});
/// A sentence of a body that states a revert, unlike "we may revert #12".
static REVERT_SENTENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?imx) (?: ^[\s*-]* | \.\s+ ) (?: (?:this|it)\s (?: (?:PR|MR|commit|change|patch)\s )? )?
        (?: (?:partially|partly|also|effectively|mostly)\s )?
        (?: reverts? | reverted\ changes? | (?:is\ an?\ )? (?:automated\ )? (?:revert|rollback)\ of | rolls\ back | undoes
          | back(?:s|ed)\ out | original\ (?:commit\ changeset | phabricator\ diff) ) :?\ (?<object> (?:commit\s+)? (?: [^.\n] | \.\S )* )",
    )
});
/// In "revert the lock file to 7f364c7", that commit stays.
static RETURN_POINT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^| )to (?:commit )?(?:[0-9a-f]{7,40}|#[0-9]+)"));
static REVERT_BRANCH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|/)revert-(?:pr-)?(?<number>[0-9]{1,7})(?:-|$)"));

static FIX_WORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix-u) \b (?: (?:hot|bug|quick)?fix(?:e[sd]|ing|up)? | bugs? | regressions? | broken | unbreak
        | crash(?:es|ing)? | repairs? | incorrect(?:ly)? | wrong(?:ly)? ) \b
        | (?:^|:\ ) (?: correct(?:s|ed)? | prevent | resolve ) \b",
    )
});
/// Fixes that say nothing of how the code behaves.
static COSMETIC: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix-u) ^(?:docs?|style|tests?|ci) (?:\([\ -(*-~]*\))? : | ^fix\((?:docs?|tests?|lint)\)
        | \b (?:docs?|typo|lint) \ fix(?:es)? $
        | \b fix(?:e[sd])? :? \  (?:(?:a|the|some|few|minor|broken)\ )*
          (?: typos? | spelling | lints? | linting | clippy | format(?:ting)? | docs? | docstrings?
            | comments? | whitespace | changelog ) (?: $ | \ (?:in|and|warnings?)\b )",
    )
});
static FIX_BRANCH: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(?:^|/)(?:hot|bug)?fix[/_-]"));
/// Words that lay a fault at the door of whatever comes next.
static BLAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) (?-u:\b) (?: (?:regression|regressed|bug|broke|broken) (?:\s+(?:was|introduced|caused)){0,2}
            \s+ (?:in|by|from|since|after) | caused\s+by | fix(?:es|ed)?:? (?:\s+for)? )
        \s+ (?<object> (?:(?:PR|MR|commit)\s+)? \S+ )",
    )
});
static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) (?<linked>[a-z0-9_.-]+/[a-z0-9_.-]+) (?:/-)?
            /(?:pulls?|merge_requests|pull-requests|pullrequest)/ (?<link>[0-9]+)
        | (?-u:\b) (?:PR|MR|pull\ request) \ ?[\#!]? (?<pr>[0-9]+) (?-u:\b)
        | (?<project>[a-z0-9_.-]+/[a-z0-9_.-]+)? (?<sign>[\#!] | (?-u:\b)GH-) (?<number>[0-9]+) (?-u:\b)
        | (?-u:\b) (?<commit>[0-9a-f]{7,40}) (?-u:\b)",
    )
});

impl Intent {
    pub fn of(text: &str) -> Self {
        Self::of_message(&Message::parse(text))
    }

    pub fn of_message(message: &Message) -> Self {
        let Message { title, body, .. } = message;
        let branch = message.branch.as_deref().unwrap_or_default();
        let mut intent = Self { title: title.to_lowercase().into(), ..Self::default() };

        if let Some(found) = REVERT_TITLE.captures(title).or_else(|| REVERT_ASIDE.captures(title)) {
            let object = found.name("object").or(found.name("named"));
            intent.is_revert = true;
            intent.undoes = undone(object.map_or("", |object| object.as_str()));
        }
        if let Some(found) = REVERT_BRANCH.captures(branch) {
            intent.is_revert = true;
            let number = found["number"].parse().ok();
            intent.undoes.extend(number.map(|number| Mention::Pr { number, project: None }));
        }
        for found in REVERT_SENTENCE.captures_iter(body) {
            // A squash lists its own commits, whose titles and reverts concern only each other.
            let mut named = undone(&found["object"]);
            named.retain(|mention| !matches!(mention, Mention::Title { .. }));
            let opens_body = found.get_match().start() == 0 && !body.starts_with('*');
            intent.is_revert |= opens_body && !named.is_empty();
            intent.undoes.extend(named);
        }

        intent.is_fix =
            (FIX_WORD.is_match(title) || FIX_BRANCH.is_match(branch)) && !COSMETIC.is_match(title);
        for text in [title, body] {
            if intent.is_fix {
                intent.blames.extend(mentions(text));
            } else if !COSMETIC.is_match(title) {
                for found in BLAME.captures_iter(text) {
                    intent.blames.extend(mentions(&found["object"]));
                }
            }
        }
        intent
    }
}

/// What the words after "revert" name.
fn undone(object: &str) -> Vec<Mention> {
    let title =
        |text: &str, is_cut_off| Mention::Title { text: text.to_lowercase().into(), is_cut_off };
    let Some(quoted) = object.strip_prefix(['"', '“']) else {
        let named = RETURN_POINT.replace_all(object, "");
        return mentions(&named).chain([title(object.trim(), false)]).collect();
    };
    let closed = quoted.rsplit_once(['"', '”']).filter(|(inside, _)| {
        // The last quote may close a pair inside a title that was cut off.
        inside.matches(['"', '“', '”']).count() % 2 == 0
    });
    let (subject, rest) = closed.unwrap_or((quoted, ""));
    // Other numbers inside the quotes are those that the reverted PR itself mentioned.
    let reverted = Message::parse(subject);
    let text = reverted.title.trim_end_matches('…').trim_end_matches("...");
    let mut named: Vec<_> = mentions(rest).collect();
    named.extend(reverted.number.map(|number| Mention::Pr { number, project: None }));
    // After a title that was cut off, a number may be the revert's own.
    if closed.is_none() || reverted.number.is_none() {
        named.push(title(text, closed.is_none() || text != reverted.title));
    }
    named
}

fn mentions(text: &str) -> impl Iterator<Item = Mention> {
    let on_forge = MENTION.captures_iter(text).filter_map(|found| {
        if let Some(commit) = found.name("commit") {
            return Some(Mention::Commit(commit.as_str().to_lowercase().into()));
        }
        let first = |names: &[&str]| names.iter().find_map(|name| Some(found.name(name)?.as_str()));
        let number = first(&["link", "pr", "number"])?.parse().ok()?;
        let project = first(&["linked", "project"]).map(|project| project.to_lowercase().into());
        Some(match first(&["sign"]) {
            Some("#") => Mention::Number { number, project },
            _ => Mention::Pr { number, project },
        })
    });
    on_forge.chain(ids::named_in(text).map(Mention::Change))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::select::seeded;

    fn shown(mentions: &[Mention]) -> String {
        let show = |mention: &Mention| match mention {
            Mention::Pr { number, .. } | Mention::Number { number, .. } => number.to_string(),
            Mention::Commit(id) | Mention::Change(id) => id.to_string(),
            Mention::Title { text, is_cut_off } => {
                format!("'{text}{}'", if *is_cut_off { "*" } else { "" })
            }
        };
        mentions.iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn reverts_name_what_they_undo() {
        for (message, undoes) in [
            ("Revert \"Add tax, closes #3 (#12)\" (#15)", "12"),
            ("Revert \"Add tax\"", "'add tax'"),
            ("Revert \"Add tax (#12)", "12 'add tax*'"),
            ("Revert \"Add \"net\" tax (#15)", "15 'add \"net\" tax*'"),
            ("Revert \"Add tax to every li… (#15)", "'add tax to every li*'"),
            ("fix(core): revert PR #12", "12 'pr #12'"),
            ("cart: Revert \"Add tax\"", "'add tax'"),
            ("[2.x] ⏪ Revert \"Add tax\"", "'add tax'"),
            ("revert: feat: add tax", "'feat: add tax'"),
            ("Partially Revert \"Add tax (#12)\" (#15)", "12"),
            ("Tidy up (#15)\n\nReverts most of #12. See #13.", "12"),
            ("Tidy up\n\nReverts acme/shop#12", "12"),
            ("Revert 7f364c7", "7f364c7 '7f364c7'"),
            ("Revert the lock to 7f364c7", "'the lock to 7f364c7'"),
            ("Unbreak totals by reverting #12", "12 '#12'"),
            ("Revert \"Revert \"Add tax (#12)\" (#15)\" (#16)", "15"),
            ("Reapply \"Add tax (#12)\"", "12"),
            ("Revert \"Merge pull request #12 from a/tax\"", "12"),
            ("Merge pull request #15 from acme/revert-12-tax", "12"),
            ("Tidy up\n\nThis reverts commit\n7f364c7aa.", "7f364c7aa"),
        ] {
            let intent = Intent::of(message);
            assert!(intent.is_revert, "{message}");
            assert_eq!(shown(&intent.undoes), undoes, "{message}");
        }
    }

    #[test]
    fn each_review_system_has_its_own_words_and_ids() {
        for (trailer, revert) in [
            ("Differential Revision: D7012345", "Revert D7012345: Add tax"),
            (
                "Differential Revision: https://h.test/D701",
                "Back out \"Tax\"\n\nOriginal Phabricator Diff: D701",
            ),
            ("PiperOrigin-RevId: 412345678", "Automated g4 rollback of changelist 412345678."),
            ("PiperOrigin-RevId: 412345678", "Tidy up\n\nReverts changelist 412345678"),
            ("PiperOrigin-RevId: 412345678", "Roll back cl/412345678"),
            ("Reviewed-on: https://h.test/c/shop/+/4120", "Tidy up\n\nThis reverts CL 4120."),
            (
                "Change-Id: I3f2a9c1aa00",
                "Revert submission 9\n\nReverted changes: I3f2a9c1aa:Add tax",
            ),
            ("llvm-svn: 31200", "Revert r31200, it broke the build"),
        ] {
            let id = ids::own(&format!("Add tax\n\n{trailer}")).next().unwrap();
            let intent = Intent::of(revert);
            assert!(intent.is_revert && intent.undoes.contains(&Mention::Change(id)), "{revert}");
        }
        for (revert, named) in [
            ("Automated rollback of commit 7f364c7.", "7f364c7"),
            ("Rollback of PR #12 (#14)", "12"),
            ("Rolling back #12", "12"),
            ("Unbreak totals by rolling back #12", "12"),
            ("Revert GH-12", "12"),
            ("Revert^2 \"Add tax (#12)\"", "12"),
            ("Tidy up\n\nThis rolls back commit 7f364c7.", "7f364c7"),
            ("Backed out 2 changesets\n\nBacked out changeset 7f364c7aa", "7f364c7aa"),
        ] {
            let intent = Intent::of(revert);
            let undoes = shown(&intent.undoes);
            assert!(intent.is_revert && undoes.split(' ').any(|it| it == named), "{revert}");
        }
    }

    #[test]
    fn talk_of_reverting_is_no_revert() {
        for message in [
            "Add a revert button (#15)",
            "feat(revert): show progress",
            "Undo history survives a reload",
            "Rollback transactions on error",
            "Automatic rollback of failed deployments",
            "Add tax\n\nWe may revert #12 later.",
            "Add tax (#15)\n\n* Try\n\n* Revert \"Try\"\n\nThis reverts commit 7f364c7.",
        ] {
            assert!(!Intent::of(message).is_revert, "{message}");
        }
    }

    #[test]
    fn fixes_are_told_from_other_work() {
        for (message, is_fix, blames) in [
            ("fix(cart): round once (#15)\n\nSince #12 we round twice.", true, "12"),
            ("Fix formatting of dates", true, ""),
            ("Merge pull request #15 from a/fix-total\n\nRound once", true, ""),
            ("Round once\n\nA regression from #12; see also #13.", false, "12"),
            ("Add prefix and fixtures\n\nBuilds on #12.", false, ""),
            ("docs: fix the example of #12", false, ""),
            ("Fix typo in a comment", false, ""),
            ("Changelog and doc fixes", false, ""),
            ("fix(tests): wait longer", false, ""),
        ] {
            let intent = Intent::of(message);
            assert_eq!(
                (intent.is_fix, shown(&intent.blames).as_str()),
                (is_fix, blames),
                "{message}"
            );
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_message_is_read(
            text in "(Revert |Merge pull request |Merged PR |See merge request |This reverts commit |fix|\
                     [\"“”…'#!():*\r\n ]|\\(#[0-9]{1,22}\\)|[0-9]{1,22}|\\PC|\\x00){0,14}"
        ) {
            let intent = Intent::of(&text);
            prop_assert!(!intent.title.contains('\n'));
        }
    }
}
