//! How the project words its errors, logs and help texts: their prefix, first letter and last stop.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Convention, Corpus, Departure, MAX_SITES, Target, Text};
use crate::analysis::{Tables, words};
use crate::edit::Splice;
use crate::rules::checker::Side;
use crate::rules::rule::{Kind, Rule, Scope, Tally};
use crate::rules::scoping::{LEARNED, UNCITED};
use crate::syntax::pattern::Match;
use crate::syntax::{Node, Part, Role, SourceFile};

const MAX_RULES: usize = 3;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
enum Purpose {
    Error,
    Log,
    Help,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Habit {
    Prefix(String),
    Capital(bool),
    FullStop(bool),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wording {
    purpose: Purpose,
    /// Narrows it to the messages of one function or class.
    sink: Option<String>,
    habits: Vec<Habit>,
}

struct Message<'a> {
    node: Node<'a>,
    /// Without the quotes.
    bytes: Range<usize>,
    purpose: Purpose,
    sink: &'a str,
}

impl<'a> Message<'a> {
    fn all_in(file: &'a SourceFile) -> Vec<Self> {
        file.root().find(Role::String).filter_map(Self::of).collect()
    }

    fn of(node: Node<'a>) -> Option<Self> {
        let quoted = node.text().trim_start_matches(char::is_alphabetic);
        let text = quoted.strip_prefix(['"', '\'', '`'])?.strip_suffix(['"', '\'', '`'])?;
        if text.split(' ').count() < 3 || text.starts_with('"') || node.lines().count() > 1 {
            return None;
        }
        let (holder, tables) = (node.parent()?, Tables::of(node.file().language()));
        let key = holder.part(Part::Key).filter(|_| holder.part(Part::Value) == Some(node));
        let (purpose, sink) = if let Some(key) = key {
            ["help", "Short"].contains(&key.text()).then_some((Purpose::Help, key.text()))?
        } else {
            let call = holder.parent().filter(|it| it.part(Part::Arguments) == Some(holder))?;
            (holder.children().next() == Some(node)).then_some(())?;
            let (callee, name) = (call.callee_text(), call.part(Part::Callee)?.last_name());
            let is_error = call.held_as(Role::Throw, Part::Value).is_some()
                || ["bail", "anyhow", "context"].contains(&name)
                || ["errors.New", "fmt.Errorf"].contains(&callee);
            let levels =
                ["debug", "info", "warn", "warning", "error", "infof", "warningf", "errorf"];
            let is_log = tables.logging.matches(callee) && words::has_any(name, &levels);
            let sink = if call.receiver().is_some() && !is_log { name } else { callee };
            (is_error || is_log)
                .then_some((if is_error { Purpose::Error } else { Purpose::Log }, sink))?
        };
        let end = node.range().end - 1;
        Some(Self { node, bytes: end - text.len()..end, purpose, sink })
    }

    fn text(&self) -> &'a str {
        &self.node.file().source()[self.bytes.clone()]
    }

    /// Those that it shows. One that opens with a name or ends with a value shows fewer.
    fn habits(&self) -> Vec<Habit> {
        let text = self.text();
        let first = text.split(' ').next().unwrap_or_default();
        let is_tag = first.ends_with(':') || first.starts_with('[') && first.ends_with(']');
        let prefix = if is_tag && !first.contains(['%', '{']) { first } else { "" };
        let is_word = first.len() > 1
            && first.starts_with(|c: char| c.is_ascii_alphabetic())
            && first.chars().skip(1).all(|c| c.is_ascii_lowercase() || c == '\'');
        let last = text.rsplit(' ').next().unwrap_or_default();
        let bare = last.strip_suffix('.').unwrap_or(last);
        let ends_in_word = !bare.is_empty() && bare.chars().all(|c| c.is_ascii_alphabetic());
        let capital = is_word.then(|| Habit::Capital(first.starts_with(char::is_uppercase)));
        let stop = ends_in_word.then_some(Habit::FullStop(bare != last));
        [Some(Habit::Prefix(prefix.to_owned())), capital, stop].into_iter().flatten().collect()
    }

    fn verdict(&self, habit: &Habit) -> Option<Side> {
        let same_matter =
            |own: &Habit| std::mem::discriminant(own) == std::mem::discriminant(habit);
        let own = self.habits().into_iter().find(same_matter)?;
        Some(if own == *habit { Side::Complies } else { Side::Violates })
    }

    fn site(&self, text: &str, habit: &Habit) -> Match {
        Match::at(self.node.range()).with("TEXT", text).with("FAULT", &habit.fault())
    }
}

impl Habit {
    fn demand(&self) -> String {
        match self {
            Self::Prefix(prefix) => format!("start with `{prefix}`"),
            Self::Capital(true) => "start with a capital".to_owned(),
            Self::Capital(false) => "start in lower case".to_owned(),
            Self::FullStop(true) => "end with a full stop".to_owned(),
            Self::FullStop(false) => "end without a full stop".to_owned(),
        }
    }

    fn fault(&self) -> String {
        match self {
            Self::Prefix(prefix) => format!("lacks the prefix `{prefix}`"),
            Self::Capital(has) => Self::Capital(!has).demand().replacen("start", "starts", 1),
            Self::FullStop(has) => Self::FullStop(!has).demand().replacen("end", "ends", 1),
        }
    }

    /// A message that has the habit, without it.
    fn undone(&self, text: &str) -> String {
        match self {
            Self::Prefix(prefix) => text[prefix.len()..].trim_start().to_owned(),
            Self::Capital(true) => text[..1].to_ascii_lowercase() + &text[1..],
            Self::Capital(false) => text[..1].to_ascii_uppercase() + &text[1..],
            Self::FullStop(true) => text[..text.len() - 1].to_owned(),
            Self::FullStop(false) => format!("{text}."),
        }
    }
}

impl Wording {
    fn covers(&self, message: &Message<'_>) -> bool {
        message.purpose == self.purpose && self.sink.as_ref().is_none_or(|it| it == message.sink)
    }

    pub fn find(&self, side: Side, file: &SourceFile) -> Vec<Match> {
        let site = |message: Message<'_>| {
            let on = |side| self.habits.iter().find(|it| message.verdict(it) == Some(side));
            let habit =
                on(side).filter(|_| side == Side::Violates || on(Side::Violates).is_none())?;
            Some(message.site(message.text(), habit))
        };
        Message::all_in(file).into_iter().filter(|it| self.covers(it)).filter_map(site).collect()
    }

    pub fn departures(&self, target: &Target<'_>) -> Vec<Departure> {
        let mut departures = Vec::new();
        let messages = Message::all_in(target.cx.file).into_iter();
        let added = messages.filter(|it| self.covers(it) && target.adds(it.node)).take(MAX_SITES);
        for message in added.filter(|it| is_unread(it, target)) {
            // A first word that is also a name in the file is code, and keeps its case.
            let first = message.text().split(' ').next().unwrap_or_default();
            let is_code = target.cx.file.root().find(Role::Name).any(|it| it.text() == first);
            let kept = self.habits.iter().filter(|it| message.verdict(it) == Some(Side::Complies));
            for habit in kept.filter(|it| !(is_code && matches!(it, Habit::Capital(_)))) {
                let new = habit.undone(message.text());
                let found = message.site(&new, habit);
                departures
                    .push(Departure::new(vec![Splice::new(message.bytes.clone(), new)], found));
            }
        }
        departures
    }
}

/// Whether no test can read the message: it is new with this PR, which has it nowhere else.
fn is_unread(message: &Message<'_>, target: &Target<'_>) -> bool {
    let words: Vec<&str> = message.text().split(' ').collect();
    let ends = [words[..2].join(" "), words[words.len() - 2..].join(" ")];
    let shares_an_end =
        |text: &str| ends.iter().any(|end| text.contains(end.trim_end_matches('.')));
    let sources = &target.change.sources;
    let mut older = sources.iter().filter_map(|it| std::str::from_utf8(it.before.as_ref()?).ok());
    let inline_tests = message.node.file().root().find(Role::Inert).map(Node::text);
    !older.any(|text| ends.iter().all(|end| text.contains(end)))
        && !inline_tests.into_iter().any(shares_an_end)
        && !target.other_files().iter().any(|(_, text)| shares_an_end(text))
}

pub fn learn(corpus: &Corpus<'_>) -> Vec<Rule> {
    let messages = corpus.gather(Message::all_in);
    let mut groups: BTreeMap<(Option<&str>, Purpose), Vec<&Message<'_>>> = BTreeMap::new();
    for message in &messages {
        for sink in [None, Some(message.sink)] {
            groups.entry((sink, message.purpose)).or_default().push(message);
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
    let mut wordings: Vec<Wording> = Vec::new();
    for ((sink, purpose), members) in groups {
        let is_covered = wordings.iter().any(|it| it.purpose == purpose);
        let mut habits = if is_covered { Vec::new() } else { shared_habits(&members) };
        // The template `go/error-strings` says this.
        habits.retain(|it| !(is_vetted(corpus, purpose) && *it == Habit::Capital(false)));
        if !habits.is_empty() {
            wordings.push(Wording { purpose, sink: sink.map(str::to_owned), habits });
        }
    }
    wordings.into_iter().filter_map(|it| rule(corpus, it)).take(MAX_RULES).collect()
}

/// staticcheck asks Go's errors to be worded in one way.
fn is_vetted(corpus: &Corpus<'_>, purpose: Purpose) -> bool {
    corpus.language == "go" && purpose == Purpose::Error
}

fn shared_habits(messages: &[&Message<'_>]) -> Vec<Habit> {
    let mut habits: Vec<Habit> = messages.iter().flat_map(|it| it.habits()).collect();
    habits.sort();
    habits.dedup();
    habits.retain(|habit| {
        let sides = messages.iter().filter_map(|it| it.verdict(habit));
        let tally: Tally = sides.map(|side| Tally::of(side, 1)).sum();
        *habit != Habit::Prefix(String::new())
            && tally.complying >= UNCITED.complying
            && LEARNED.is_met(tally)
    });
    habits
}

fn rule(corpus: &Corpus<'_>, wording: Wording) -> Option<Rule> {
    let purpose = wording.purpose;
    let subject = match &wording.sink {
        Some(sink) => format!("`{sink}` messages"),
        None => format!("{purpose} messages"),
    };
    let demands: Vec<String> = wording.habits.iter().map(Habit::demand).collect();
    let demands = demands.join(" and ");
    let text = Text {
        title: format!("{}{} {demands}", subject[..1].to_uppercase(), &subject[1..]),
        objective: "Users read these messages side by side, so they are worded alike.".to_owned(),
        success: format!(
            "New {subject} {demands}. A name or a value at either end stays as it is."
        ),
        failure: "Such a message is worded otherwise.".to_owned(),
        finding: "The message \"$TEXT\" $FAULT".to_owned(),
    };
    let convention = Convention::Wording(wording);
    let seen = corpus.measure(&convention, &Scope::default());
    LEARNED.is_met(seen.tally).then_some(())?;
    let mut rule =
        corpus.rule(&format!("messages/{purpose}"), Kind::Message, text, convention, seen);
    rule.checker.as_mut()?.effect = Some("Only the wording of the message differs.".to_owned());
    rule.evidence.lintable = Some(is_vetted(corpus, purpose));
    Some(rule)
}
