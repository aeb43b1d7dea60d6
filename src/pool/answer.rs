//! Whether a later change answers a finding, rather than merely touching its lines.
//!
//! Any finding and any commit about the same lines share those lines' words. So what counts is what
//! they share beyond them: a rare word for the trigger or the failure, or the code of the remedy.
//! A false finding on the same topic shares rare words too. So an answer must also write the code that
//! the finding proposes, or name the failure that it predicts.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::history::Touch;
use super::terms::{Rarity, Terms};
use crate::edit::{LineSpan, Text};
use crate::support::pattern;

/// The fit from which a change is an answer. Below it, true and false findings are mixed.
const ANSWERS: f64 = 2.5;
/// A change that cannot be made to the PR's code may answer the changes in between instead.
const ANSWERS_FROM_AFAR: f64 = 4.6;
/// The least that must come from terms which the lines and their path do not have.
const MIN_BEYOND_LINES: f64 = 0.6;
/// For code that the finding proposes and the commit writes, and for code that it faults and the
/// commit deletes.
const ADOPTED: f64 = 1.2;
const DELETED: f64 = 0.6;
/// Shorter quotes stand in any change by chance.
const MIN_QUOTE_BYTES: usize = 6;
const NEARBY_LINES: u32 = 8;
const BODY_BYTES: usize = 600;
const MOST_TESTS: usize = 4;
const MOST_SHOWN: usize = 5;

static QUOTE: LazyLock<Regex> = LazyLock::new(|| pattern("`+([^`]+)`+"));
static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)(?://+|#|^\s*\*) (.*)"));
static SCOPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\w+(?:\([^)]*\))?!?: "));
static MENDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b (?: fix\w* | bug | regress\w* | broken | crash\w* | panic\w* | wrong\w* | avoid
        | (?:in)?correct\w* | prevent | ensure | handle | don't | do\ not | only | proper\w*
        | no\ longer | lost | missing ) \b",
    )
});
/// The words within one named group mean one failure.
static FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) \b (?: [A-Z]\w+ (?: Error | Exception | Warning ) | (?i: (?<panic> panic\w* )
        | (?<crash> crash\w* | segfault\w* ) | (?<leak> leak\w* | unclosed ) | (?<race> races? )
        | (?<hang> hang(?:s|ing)? | deadlock\w* | freez\w+ | infinite ) | (?<overflow> overflow\w* ) ) ) \b",
    )
});
static OTHER_WORK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ (?: feat | docs? | chore | style | test | ci | build | perf | revert | merge | deps | wip ) \b
        | \b (?: refactor\w* | renam\w+ | typing | format(?:ting)? | lint\w* | docstrings? | comments?
          | clean\ ?up | simplify ) \b",
    )
});

/// A finding, beside the code of which it speaks.
pub struct Claim<'a> {
    rarity: &'a Rarity,
    said: Terms,
    /// Those that it predicts, and that its lines do not name anyway.
    failures: BTreeMap<&'a str, &'a str>,
    quotes: Vec<&'a str>,
    quoted: Terms,
    lines: String,
    nearby: String,
    of_lines: Terms,
    of_nearby: Terms,
    of_path: Terms,
}

pub struct Fit {
    score: f64,
    /// What the finding and the commit have in common, the most telling first.
    shared: Vec<String>,
    /// What bears the finding out beyond shared words, as the end of a sentence about the commit.
    proof: Option<String>,
}

impl Fit {
    pub fn may_answer(&self) -> bool {
        self.is_answer(true)
    }

    /// `applies` if the commit's change to the file can be made to the PR's version.
    pub fn is_answer(&self, applies: bool) -> bool {
        self.proof.is_some() && self.score >= if applies { ANSWERS } else { ANSWERS_FROM_AFAR }
    }

    /// How near it comes to an answer, from 0 to 1.
    pub fn share(&self) -> f64 {
        (self.score / ANSWERS_FROM_AFAR).min(1.0)
    }

    /// Why the commit is taken for an answer.
    pub fn grounds(&self) -> String {
        let shared =
            Vec::from_iter(self.shared.iter().take(MOST_SHOWN).map(|it| format!("`{it}`")));
        let proof = self.proof.as_ref().map(|it| format!("it {it}, and ")).unwrap_or_default();
        format!("{proof}both speak of {}", shared.join(", "))
    }
}

/// What a commit says and does at a finding's lines.
struct Reply {
    title: Terms,
    /// From its body, its release note, its tests' names and its new comments.
    told: Terms,
    /// The lines that it adds, without comments.
    code: String,
    gained: Terms,
    lost: Terms,
}

impl Reply {
    fn of(touch: &Touch<'_>) -> Self {
        let removed = Terms::of(&touch.removed);
        let comments = COMMENT.captures_iter(&touch.added).map(|it| it.extract::<1>().1[0]);
        let comments = Terms::of(&Vec::from_iter(comments).join(" ")).without(&removed);
        let body = touch.body[..touch.body.floor_char_boundary(BODY_BYTES)].to_owned();
        let tests = touch.beside.test_names().take(MOST_TESTS);
        let told = Vec::from_iter(tests.chain(touch.beside.note.clone()).chain([body])).join(" ");
        let code = COMMENT.replace_all(&touch.added, "").into_owned();
        Self {
            title: Terms::of(&SCOPE.replace(&touch.title, "")),
            told: Terms::of(&told).with(comments),
            gained: Terms::of(&code).without(&removed),
            lost: removed.without(&Terms::of(&touch.added)),
            code,
        }
    }
}

impl<'a> Claim<'a> {
    /// `text` is the file at `path` as the PR left it.
    pub fn new(
        message: &'a str,
        (path, text): (&str, &Text),
        lines: LineSpan,
        rarity: &'a Rarity,
    ) -> Self {
        let quotes = Vec::from_iter(QUOTE.captures_iter(message).map(|it| it.extract::<1>().1[0]));
        let (lines, nearby) = (text.snippet(lines), text.snippet(lines.widened(NEARBY_LINES)));
        let mut failures = failures(message);
        failures.retain(|_, word| !lines.contains(*word));
        Self {
            rarity,
            failures,
            said: Terms::of(message),
            quoted: Terms::of(&quotes.join(" ")),
            quotes,
            of_lines: Terms::of(&lines),
            of_nearby: Terms::of(&nearby),
            of_path: Terms::of(path),
            lines,
            nearby,
        }
    }

    pub fn fit(&self, touch: &Touch<'_>) -> Fit {
        let reply = Reply::of(touch);
        let weighed = self.said.iter().map(|(stem, word)| (self.weight(stem, &reply), stem, word));
        let mut shared = Vec::from_iter(weighed.filter(|it| it.0 > 0.0));
        shared.sort_by(|a, b| b.0.total_cmp(&a.0));
        let sum = |counts: &dyn Fn(&str) -> bool| -> f64 {
            shared.iter().filter(|it| counts(it.1)).map(|it| it.0).sum()
        };
        let beyond_lines = sum(&|stem| {
            let is_new = !self.of_lines.has(stem) && !self.of_path.has(stem);
            (is_new && (reply.title.has(stem) || reply.gained.has(stem)))
                || (self.of_lines.has(stem) && reply.lost.has(stem) && self.quoted.has(stem))
        });
        let is_in_code = sum(&|stem| reply.gained.has(stem) || reply.lost.has(stem)) > 0.0;
        // A commit that found other code here says little of the PR's.
        let intact = self.of_lines.overlap(&Terms::of(&touch.found));
        let standing = (0.3 + intact).min(1.0);
        let mends =
            [&touch.title].into_iter().chain(&touch.beside.note).any(|it| MENDS.is_match(it));

        let mut score = sum(&|_| true)
            * diluted(&self.said, 22)
            * (0.7 + 0.6 * self.share_of_title(&reply))
            * standing
            * likelihood(touch, mends)
            * if is_in_code { 1.0 } else { 0.8 }
            * if beyond_lines >= MIN_BEYOND_LINES { 1.0 } else { 0.5 };
        let shared = Vec::from_iter(shared.iter().map(|it| it.2.to_owned()));
        let adopted = self.adopted(&reply, touch);
        if adopted.is_some() {
            score += ADOPTED * standing;
        }
        let proof = adopted.map(|code| format!("writes `{code}`, as the finding proposes"));
        let proof = proof.or_else(|| {
            let told = [&touch.title].into_iter().chain(&touch.beside.note);
            let mut named = told.flat_map(|text| failures(text));
            let (_, word) = named.find(|(kind, _)| self.failures.contains_key(kind))?;
            Some(format!("names the failure that the finding predicts ({word})"))
        });
        let quotes = || self.quotes.iter().map(|it| it.trim_end_matches("()"));
        let is_deleted = |code| {
            holds(&self.lines, code) && holds(&touch.removed, code) && !holds(&touch.added, code)
        };
        if mends && touch.size <= 40 && intact > 0.6 && quotes().any(is_deleted) {
            score += DELETED;
        }
        Fit { score, shared, proof }
    }

    /// Code that the finding quotes, that was not there, and that the commit writes.
    fn adopted(&self, reply: &Reply, touch: &Touch<'_>) -> Option<&'a str> {
        self.quotes.iter().copied().find(|quote| {
            let call = quote.strip_suffix("()").map(|callee| format!("{}(", last_name(callee)));
            let code = call.as_deref().unwrap_or_else(|| last_name(quote));
            holds(&reply.code, code) && !holds(&touch.removed, code) && !holds(&self.nearby, code)
        })
    }

    /// What one of the finding's terms counts for. A second place in the commit adds a little.
    fn weight(&self, stem: &str, reply: &Reply) -> f64 {
        let is_quoted = self.quoted.has(stem);
        let known = [(&self.of_path, 0.25), (&self.of_lines, 0.35), (&self.of_nearby, 0.6)];
        let novelty: f64 = known.iter().find(|(terms, _)| terms.has(stem)).map_or(1.0, |it| it.1);
        let as_remedy = if is_quoted { 1.5 * novelty.max(0.6) } else { novelty };
        let as_fault = if is_quoted { 0.8 } else { 0.5 };
        let places = [
            (reply.title.has(stem), 1.2 * novelty),
            (reply.told.has(stem), 0.6 * novelty * diluted(&reply.told, 15)),
            (reply.gained.has(stem), as_remedy * diluted(&reply.gained, 6)),
            (reply.lost.has(stem) && self.of_lines.has(stem), as_fault * diluted(&reply.lost, 3)),
        ];
        let weights = places.into_iter().filter(|it| it.0).map(|it| it.1);
        self.rarity.of_term(stem)
            * weights.fold(0.0, |sum: f64, it| sum.max(it) + 0.3 * sum.min(it))
    }

    /// How much of the commit's title the finding accounts for.
    fn share_of_title(&self, reply: &Reply) -> f64 {
        let rarities = || reply.title.iter().map(|(stem, _)| (stem, self.rarity.of_term(stem)));
        let said: f64 = rarities().filter(|it| self.said.has(it.0)).map(|it| it.1).sum();
        said / rarities().map(|it| it.1).sum::<f64>().max(1.0)
    }
}

/// Each kind of failure that the text names, with its word there.
fn failures(text: &str) -> BTreeMap<&str, &str> {
    let kinds = FAILURE.captures_iter(text).map(|found| {
        let word = found.get_match().as_str();
        let kind = FAILURE.capture_names().flatten().find(|name| found.name(name).is_some());
        (kind.unwrap_or(word), word)
    });
    kinds.collect()
}

/// How likely such a commit is to answer any finding, against a small fix of the very lines.
fn likelihood(touch: &Touch<'_>, mends: bool) -> f64 {
    let is_other_work =
        OTHER_WORK.is_match(&touch.title) && !touch.title.to_lowercase().starts_with("fix");
    let by_title = match (is_other_work, mends) {
        (true, _) => 0.5,
        (false, false) => 0.9,
        (false, true) => 1.0,
    };
    let by_size = match touch.size {
        0..=12 => 1.2,
        13..=100 => 1.0,
        101..=400 => 0.75,
        _ => 0.45,
    };
    by_title * by_size * if touch.is_on_lines { 1.0 } else { 0.7 }
}

/// The more terms a text has beyond the usual number, the likelier that one is shared by chance.
fn diluted(terms: &Terms, usual: u32) -> f64 {
    (f64::from(usual) / terms.count().max(1) as f64).sqrt().min(1.0)
}

/// A remedy's `url.to_file_path` may be written on another receiver.
fn last_name(code: &str) -> &str {
    let is_path = code.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    code.rsplit('.').next().filter(|it| is_path && it.len() >= MIN_QUOTE_BYTES).unwrap_or(code)
}

/// Whether the text has this name as a whole word, or this code in any layout.
fn holds(text: &str, code: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let packed = |text: &str| text.replace(char::is_whitespace, "").replace('"', "'");
    code.len() >= MIN_QUOTE_BYTES
        && match code.chars().all(is_in_name) {
            true => text.split(|c| !is_in_name(c)).any(|word| word == code),
            false => packed(text).contains(&packed(code)),
        }
}
