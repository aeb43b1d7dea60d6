//! Describes a real defect in the words and the code of its fix.

use std::sync::LazyLock;

use regex::Regex;

use super::account::{explains, plain_prose};
use super::blame::Defect;
use super::repair::Repair;
use super::title::{Title, capitalised, states_failure};
use crate::dataset::{Family, Label, Origin, Severity};
use crate::inject::Classes;
use crate::support::pattern;

/// A shorter name of a test tells what it calls, and not what it expects.
const MIN_TEST_WORDS: usize = 4;
/// Texts this alike say the same.
const ALIKE: f64 = 0.75;
/// Texts this alike are about one thing.
const RELATED: f64 = 0.35;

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
        | nil\ (?: pointer | dereference ) | (?: unhandled | uncaught ) \ (?: exception | rejection )
        | (?: Attribute | Type | Key | Index | Recursion | UnboundLocal | Overflow | Reference
          | ZeroDivision | Assertion | Runtime ) Error ) \b",
    )
});
static SLIGHT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b (?: warnings? | warns? | logs? | logging | (?:error|help|usage)\ (?:messages?|text) | msg
        | display\w* | colou?rs? | cosmetic | hints? | indent\w* | align\w* ) \b",
    )
});
static COMMENT_MARKS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^\s*(?://+|#+|/\*+|\*+/?) ?|\*/"));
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
    let is_telling = |text: &str| explains(text) || states_failure(text);
    let note = claim.note.as_ref().filter(|it| likeness(it) < ALIKE);
    let account = claim.account.as_ref().filter(|it| match note {
        Some(note) => is_telling(it) && strsim::sorensen_dice(it, note) < ALIKE,
        None => likeness(it) < ALIKE && (is_telling(it) || likeness(it) >= RELATED),
    });
    for (text, teller) in [(note, "The fix's release note says"), (account, "The fix explains")] {
        sentences.extend(text.map(|text| match OPENS_WITH_FIX.find(text) {
            Some(verb) => format!("Symptom: {}.", &text[verb.end()..]),
            None => format!("{teller}: {text}."),
        }));
    }
    let comments = defect.repairs.iter().map(|it| COMMENT_MARKS.replace_all(&it.comment, ""));
    let comment = comments.filter_map(|it| plain_prose(&it)).find(|it| is_telling(it));
    sentences.extend(comment.map(|it| format!("A comment in the fix adds: {}.", capitalised(&it))));
    // A fix may bring tests of other things too.
    let beside = &defect.fix.beside;
    let tests = beside.test_summaries().chain(beside.test_names()).filter(|name| {
        name.split(' ').count() >= MIN_TEST_WORDS && (explains(name) || likeness(name) >= RELATED)
    });
    let test =
        tests.filter(|it| likeness(it) < ALIKE).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    sentences.extend(test.map(|name| format!("The fix's test: \"{name}\".")));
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
