//! What a PR set out to do, which bears on whether a fault in its lines is its own.

use std::sync::LazyLock;

use regex::Regex;

use crate::dataset::PrInfo;
use crate::select::FileDiff;
use crate::support::pattern;

static LISTED_PR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\* (.*)\(#[0-9]+\)\r?$"));
static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)\b(?:mov(?:e[sd]?|ing)|migrat\w+|vendor\w*|(?:back)?port)\b"));
static LICENCE_PATH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|/)(?:LICEN[CS]E|COPYING)[^/]*$"));
static RESHAPE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix-u) \b (?: refactor\w* | renam\w+ | splits? | extract\w* | reorgani[sz]\w+ | restructur\w+
        | rewrite | rework\w* | reimplement\w* | consolidat\w+ | reformat\w* | lint\w* | typing
        | type\ check\w* | clean\ ?up | sync\ (?:with|from) | merge ) \b
        | ^ (?: chore | style | ci | test | build ) \b",
    )
});
static MEND: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)\b(?:fix(?:e[sd])?|improve\w*|enhance\w*)\b"));

/// Each is likelier than the one before to keep a fault that was there already.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Create,
    Mend,
    Reshape,
    /// The code may come from another repository, and then the diff shows it as all new.
    Import,
}

impl Purpose {
    /// The PRs that it rolls up count too.
    pub fn of(pr: &PrInfo, files: &[FileDiff]) -> Self {
        let adds_licence =
            files.iter().any(|it| it.delta.old.is_none() && LICENCE_PATH.is_match(&it.delta.path));
        if adds_licence {
            return Self::Import;
        }
        let listed = LISTED_PR.captures_iter(&pr.body).map(|found| found.extract::<1>().1[0]);
        // One move among many PRs says little of where the rest came from.
        let listed = listed.map(|title| Self::of_title(title).min(Self::Reshape));
        listed.fold(Self::of_title(&pr.title), Self::max)
    }

    fn of_title(title: &str) -> Self {
        let kinds = [(&IMPORT, Self::Import), (&RESHAPE, Self::Reshape), (&MEND, Self::Mend)];
        kinds.into_iter().find(|(words, _)| words.is_match(title)).map_or(Self::Create, |it| it.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_tells_the_purpose() {
        for (title, purpose) in [
            ("Add carts", Purpose::Create),
            ("fix: round once", Purpose::Mend),
            ("Rewrite carts to fix totals", Purpose::Reshape),
            ("ci: run on a newer Python", Purpose::Reshape),
            ("refactor: port carts", Purpose::Import),
        ] {
            assert_eq!(Purpose::of_title(title), purpose, "{title}");
        }
    }
}
