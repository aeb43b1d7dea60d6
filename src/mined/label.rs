//! Describes a real defect in the words and the code of its fix.

use std::sync::LazyLock;

use regex::Regex;

use super::blame::Defect;
use super::claim::plain_prose;
use super::repair::Repair;
use super::title::{Title, capitalised};
use crate::dataset::{Family, Label, Origin, Severity};
use crate::inject::Classes;
use crate::support::pattern;

const MAX_COMMENT_BYTES: usize = 300;
/// A shorter name of a test tells what it calls, and not what it expects.
const MIN_TEST_WORDS: usize = 5;
/// Texts this alike say the same.
const ALIKE: f64 = 0.75;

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
static GRAVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b (?: crash\w* | panic\w* | segfault\w* | hang(?:s|ing)? | freez\w+ | deadlock\w*
        | infinite | corrupt\w* | data\ loss | stack\ overflow | vulnerab\w+ | injection
        | (?: Attribute | Type | Key | Index | Recursion | UnboundLocal ) Error ) \b",
    )
});
static SLIGHT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b (?: warnings? | warns? | logs? | logging | (?:error|help|usage)\ (?:messages?|text)
        | display\w* | colou?rs? | cosmetic | hints? | indent\w* | align\w* ) \b",
    )
});
static COMMENT_MARKS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^\s*(?://+|#+|/\*+|\*+/?) ?|\*/"));
/// Words by which a comment or a test's name gives a trigger or a consequence.
static EXPLAINS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:when|if|because|since|so|otherwise|may|might|would|cannot|should|without|after)\b",
    )
});
static OPENS_WITH_FIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:this (?:\w+ )?)?fix(?:e[sd])?\b:? (?:(?:an?|the) )?(?:(?:bug|issue|problem) (?:where|that|in which) )?",
    )
});

/// What is wrong, then what the fix says of its trigger and consequence, then the remedy.
pub fn of(defect: &Defect) -> Label {
    let (claim, seat) = (&defect.fix.claim, &defect.repairs[0]);
    let function = seat.function.as_deref();
    let fault = Title::parse(&claim.title).fault(function);
    let mut sentences = vec![match function.filter(|name| !fault.contains(name)) {
        Some(name) => format!("{fault}, in `{name}`."),
        None => format!("{fault}."),
    }];
    let subject = Title::parse(&claim.title).subject.to_lowercase();
    let likeness = |text: &str| strsim::sorensen_dice(&text.to_lowercase(), &subject);
    let account = claim.account.as_ref().filter(|it| likeness(it) < ALIKE);
    sentences.extend(account.map(|account| match OPENS_WITH_FIX.find(account) {
        Some(verb) => format!("Symptom: {}.", &account[verb.end()..]),
        None => format!("The later fix explains: {account}."),
    }));
    let comments = defect.repairs.iter().map(|it| COMMENT_MARKS.replace_all(&it.comment, ""));
    let mut comments = comments.filter_map(|it| plain_prose(&it));
    let comment = comments.find(|it| it.len() <= MAX_COMMENT_BYTES && EXPLAINS.is_match(it));
    sentences.extend(comment.map(|it| format!("A comment in the fix adds: {}.", capitalised(&it))));
    // A fix may bring tests of other things too.
    let tests = defect.fix.beside.test_names();
    let tests =
        tests.filter(|name| name.split(' ').count() >= MIN_TEST_WORDS && EXPLAINS.is_match(name));
    let test = tests.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    sentences.extend(test.map(|name| format!("Expected: \"{name}\".")));
    sentences.extend(remedy(&defect.repairs));
    classified(Origin::History, &fault, sentences.join(" "))
}

/// `fault` is the sentence of a review comment that states it.
pub fn of_comment(fault: &str, comment: &str, repairs: &[Repair]) -> Label {
    let stop = if comment.ends_with(['.', '?', '!', '…']) { "" } else { "." };
    let sentences = [format!("{comment}{stop}")].into_iter().chain(remedy(repairs));
    classified(Origin::History, fault, Vec::from_iter(sentences).join(" "))
}

/// The label of a bug that nobody classified, with the classes that its words suggest.
pub fn classified(origin: Origin, title: &str, description: String) -> Label {
    let family = FAMILIES.iter().find(|(_, words)| words.is_match(title));
    let family = family.map_or(Family::Logic, |&(family, _)| family);
    let severity = if family == Family::Security || GRAVE.is_match(&description) {
        Severity::High
    } else if SLIGHT.is_match(title) {
        Severity::Low
    } else {
        Severity::Medium
    };
    let classes = Classes { family, category: None, impact: None, severity: Some(severity) };
    classes.label(origin, None, title.to_owned(), description)
}

/// The largest repair in words. The lesser ones mostly serve it, and mislead alone.
fn remedy(repairs: &[Repair]) -> Option<String> {
    let seat = repairs.first()?;
    let code = |it: &Repair| {
        if it.is_insertion { it.new.trim().to_owned() } else { it.old.trim().to_owned() }
    };
    let is_moved =
        repairs.iter().any(|it| it.is_insertion != seat.is_insertion && code(it) == code(seat));
    let sentence = seat.remedy.clone()?;
    Some(match is_moved {
        true => sentence
            .replace("is missing", "comes at the wrong point")
            .replace("should not be there", "comes at the wrong point"),
        false => sentence,
    })
}
