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

const MOST_REMEDIES: usize = 2;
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
static OPENS_WITH_FIX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:this (?:\w+ )?)?fix(?:e[sd])?\b:? (?:an? )?"));

/// What is wrong, then what the fix says of its trigger and consequence, then the remedy.
pub fn of(defect: &Defect) -> Label {
    let (claim, seat) = (&defect.fix.claim, &defect.repairs[0]);
    let function = seat.function.as_deref();
    let fault = Title::parse(&claim.title).fault(function);
    let mut sentences = vec![match function.filter(|name| !fault.contains(name)) {
        Some(name) => format!("{fault}, in `{name}`."),
        None => format!("{fault}."),
    }];
    let is_news = |text: &String| {
        let subject = Title::parse(&claim.title).subject.to_lowercase();
        strsim::sorensen_dice(&text.to_lowercase(), &subject) < ALIKE
    };
    if let Some(account) = claim.account.clone().filter(is_news) {
        sentences.push(match OPENS_WITH_FIX.find(&account) {
            Some(verb) => format!("The fault: {}.", &account[verb.end()..]),
            None => format!("The later fix explains: {account}."),
        });
    }
    let comments = defect.repairs.iter().map(|it| COMMENT_MARKS.replace_all(&it.comment, ""));
    let comment = comments.filter_map(|it| plain_prose(&it)).find(is_news);
    sentences.extend(comment.map(|it| format!("A comment in the fix adds: {}.", capitalised(&it))));
    let mut tests = defect.fix.beside.test_names().filter(is_news);
    let test = tests.find(|name| name.split(' ').count() >= MIN_TEST_WORDS);
    sentences.extend(test.map(|name| format!("The fix tests this case: \"{name}\".")));
    sentences.extend(remedies(&defect.repairs));
    classified(Origin::History, &fault, sentences.join(" "))
}

/// `fault` is the sentence of a review comment that states it.
pub fn of_comment(fault: &str, comment: &str, repairs: &[Repair]) -> Label {
    let stop = if comment.ends_with(['.', '?', '!', '…']) { "" } else { "." };
    let sentences = [format!("{comment}{stop}")].into_iter().chain(remedies(repairs));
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

fn remedies(repairs: &[Repair]) -> Vec<String> {
    let mut sentences = Vec::from_iter(repairs.iter().filter_map(|it| it.remedy.clone()));
    sentences.dedup();
    sentences.truncate(MOST_REMEDIES);
    sentences
}
