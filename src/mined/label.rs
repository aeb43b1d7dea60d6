//! Describes a real defect in the words and the code of its fix.

use std::sync::LazyLock;

use regex::Regex;

use super::fix::Fix;
use super::repair::Repair;
use crate::dataset::{Family, Label, Origin};
use crate::inject::Classes;
use crate::support::pattern;

/// The first family whose words are in the fault's title. Any other fault is one of logic.
static FAMILIES: LazyLock<[(Family, Regex); 6]> = LazyLock::new(|| {
    [
        (Family::Security, r"security|vulnerab\w+|xss|traversal|sanitiz\w+|secrets?|bypass\w*"),
        (Family::Race, r"races?|deadlocks?|thread.safe\w*|concurrent\w*"),
        (Family::ResourceLeak, r"leak\w*|unclosed"),
        (Family::EdgeCase, r"empty|none|null|nil|undefined|falsy|zero|negative|trailing|unset"),
        (Family::ErrorHandling, r"exceptions?|swallow\w*|catch|error handling|retry|retries"),
        (Family::Contract, r"arguments?|kwargs?|signature|schema|seriali[sz]\w+"),
    ]
    .map(|(family, words)| (family, pattern(&format!(r"(?i)\b(?:{words})\b"))))
});
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\s(?://|#) .*(?:https?://|#[0-9]).*"));

pub fn of(fix: &Fix) -> Label {
    let fault = &fix.claim.fault;
    let mut sentences = vec![format!("{fault}.")];
    sentences.extend(fix.repairs.iter().map(contrast));
    sentences.extend(fix.claim.account.iter().map(|it| format!("The later fix explains: {it}")));
    classified(fault, &sentences)
}

/// `fault` is the sentence of a review comment that states it.
pub fn of_comment(fault: &str, comment: &str, repairs: &[Repair]) -> Label {
    let stop = if comment.ends_with(['.', '?', '!', '…']) { "" } else { "." };
    let sentences = [format!("{comment}{stop}")].into_iter().chain(repairs.iter().map(contrast));
    classified(fault, &Vec::from_iter(sentences))
}

fn classified(fault: &str, sentences: &[String]) -> Label {
    let family = FAMILIES.iter().find(|(_, words)| words.is_match(fault));
    let family = family.map_or(Family::Logic, |&(family, _)| family);
    let classes = Classes { family, category: None, impact: None, severity: None };
    classes.label(Origin::History, None, fault.to_owned(), sentences.join(" "))
}

/// What the PR has, against what it needed.
fn contrast(repair: &Repair) -> String {
    let place = repair.function.as_ref().map_or("The code".to_owned(), |it| format!("`{it}`"));
    let (old, new) = (quoted(&repair.old), quoted(&repair.new));
    if repair.is_insertion {
        let below = quoted(repair.old.lines().last().unwrap_or_default());
        format!("{place} lacks {new} before {below}.")
    } else if repair.new.is_empty() {
        format!("{place} has {old}, which the fix removed from there.")
    } else {
        format!("{place} has {old} where it needs {new}.")
    }
}

/// Code on one line, without any comment that points to a tracker.
fn quoted(code: &str) -> String {
    format!("`{}`", Vec::from_iter(LINK.replace_all(code, "").split_whitespace()).join(" "))
}
