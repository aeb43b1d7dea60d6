//! Counts the logs: where each subject stands.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::ballots::{Ballots, Cast, Standing};
use super::entry::{About, Action, Addition, Annotator, Entry, Finding, Verdict, Vote};
use super::item_id::ItemId;
use crate::score::queue::FindingKey;

#[derive(Default)]
pub struct Tally<'a> {
    pub ballots: BTreeMap<ItemId, Ballots>,
    entries: &'a [Entry],
    /// The entries that were not undone, oldest first.
    live: Vec<&'a Entry>,
}

impl<'a> Tally<'a> {
    pub fn new(entries: &'a [Entry]) -> Self {
        let undone: BTreeSet<_> = (entries.iter())
            .filter_map(|it| match &it.action {
                Action::Undo { entry } => Some((entry, &it.annotator)),
                _ => None,
            })
            .collect();
        let mut tally = Self { entries, ..Self::default() };
        for entry in entries.iter().filter(|it| !undone.contains(&(&it.id, &it.annotator))) {
            let annotator = &entry.annotator;
            let cast = |vote, is_authors| Cast { annotator: annotator.clone(), vote, is_authors };
            match &entry.action {
                Action::Undo { .. } => continue,
                Action::Vote(vote) => tally.count(cast(vote.clone(), false)),
                Action::Settle(vote) => {
                    let ballots = tally.ballots.entry(vote.subject.clone()).or_default();
                    ballots.settlement = Some(cast(vote.clone(), false));
                }
                Action::Add(addition) => {
                    let mut vote = Vote::new(addition.subject(), Verdict::Accept);
                    if tally.on(&vote.subject).author().is_some_and(|first| first != annotator) {
                        vote.changes = addition.changes.clone();
                    }
                    tally.count(cast(vote, true));
                    if let Some(key) = &addition.finding {
                        let vote = Vote::new(ItemId::of_finding(key), Verdict::Accept);
                        tally.count(cast(vote, false));
                    }
                }
            }
            tally.live.push(entry);
        }
        tally
    }

    fn count(&mut self, cast: Cast) {
        self.ballots.entry(cast.vote.subject.clone()).or_default().count(cast);
    }

    pub fn on(&self, subject: &ItemId) -> &Ballots {
        static NONE: Ballots = Ballots { votes: Vec::new(), settlement: None };
        self.ballots.get(subject).unwrap_or(&NONE)
    }

    /// The issues that people raised. One made from a finding lasts while that stands as real.
    pub fn additions(&self) -> Vec<&'a Addition> {
        let is_real = |key| {
            let standing = self.on(&ItemId::of_finding(key)).standing();
            matches!(standing, Standing::Accepted { same_as: None, .. })
        };
        let (mut additions, mut firsts) = (Vec::new(), HashMap::new());
        for (author, addition) in self.added() {
            let first = (author, additions.len());
            let (first_author, index) = *firsts.entry(addition.subject()).or_insert(first);
            if index == additions.len() {
                additions.push(addition);
            } else if addition.replaces && author == first_author {
                additions[index] = addition;
            }
        }
        additions.retain(|&it| it.finding.as_ref().is_none_or(is_real));
        additions
    }

    /// This person's last wording of an issue that they added.
    pub fn addition_by(&self, annotator: &Annotator, subject: &ItemId) -> Option<&'a Addition> {
        let own = self.added().filter(|(author, _)| *author == annotator);
        own.map(|(_, addition)| addition).rfind(|addition| addition.subject() == *subject)
    }

    fn added(&self) -> impl DoubleEndedIterator<Item = (&'a Annotator, &'a Addition)> {
        self.live.iter().filter_map(|&entry| match &entry.action {
            Action::Add(addition) => Some((&entry.annotator, addition)),
            _ => None,
        })
    }

    /// The findings that the logs quote, each with who judged it, even if they undid that.
    pub fn logged_findings(&self) -> impl Iterator<Item = (&'a Annotator, &'a Finding)> {
        self.entries.iter().filter_map(|entry| match &entry.about {
            Some(About::Finding(finding)) => Some((&entry.annotator, &**finding)),
            _ => None,
        })
    }

    /// Each judged finding with the subject that was voted on: its group, or itself. A finding that
    /// was judged both ways comes twice, and the later one counts.
    pub fn rulings(&self) -> impl Iterator<Item = (FindingKey, &ItemId, &Ballots)> {
        let mut judged = BTreeSet::new();
        for entry in &self.live {
            if let (Action::Vote(vote) | Action::Settle(vote), Some(About::Group(keys))) =
                (&entry.action, &entry.about)
            {
                judged.extend(keys.iter().map(|key| (key.clone(), &vote.subject)));
            }
        }
        let alone = self.ballots.keys().filter_map(|subject| Some((subject.finding()?, subject)));
        let judged: Vec<_> = judged.into_iter().chain(alone).collect();
        judged.into_iter().map(|(key, subject)| (key, subject, self.on(subject)))
    }

    /// What this person's next undo takes back.
    pub fn last_by(&self, annotator: &Annotator) -> Option<&'a Entry> {
        self.live.iter().rfind(|entry| entry.annotator == *annotator).copied()
    }
}

#[cfg(test)]
pub(super) mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Entries from `(annotator, fields)`; what `fields` leaves out makes an accept of `issue:1`.
    pub fn entries(rows: &[(&str, Value)]) -> Vec<Entry> {
        let entry = |((annotator, fields), at): (&(&str, Value), u64)| {
            let mut entry = json!({
                "id": at.to_string(), "at": at, "annotator": annotator,
                "action": "vote", "subject": "issue:1", "verdict": "accept",
            });
            entry.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
            serde_json::from_value(entry).unwrap()
        };
        rows.iter().zip(0..).map(entry).collect()
    }

    fn outcome(rows: &[(&str, Value)], needed: usize) -> (Standing, bool) {
        let entries = entries(rows);
        let tally = Tally::new(&entries);
        let ballots = tally.on(&ItemId("issue:1".into()));
        (ballots.standing(), ballots.record(needed).validated)
    }

    #[test]
    fn accepts_are_counted_by_person_and_unsure_takes_no_side() {
        let unsure = json!({"verdict": "unsure"});
        let rows = [("a", json!({})), ("A", json!({})), ("b", unsure), ("c", json!({}))];
        assert!(outcome(&rows[..3], 1).1);
        assert!(!outcome(&rows[..3], 2).1);
        assert!(outcome(&rows, 2).1);
    }

    #[test]
    fn corrections_merge_unless_they_clash() {
        let rows = [
            ("a", json!({"changes": {"title": "T"}})),
            ("b", json!({"changes": {"description": "D"}})),
            ("c", json!({"changes": {"title": "U"}})),
        ];
        let changes = serde_json::from_value(json!({"title": "T", "description": "D"})).unwrap();
        assert_eq!(outcome(&rows[..2], 2), (Standing::Accepted { changes, same_as: None }, true));
        assert_eq!(outcome(&rows, 1), (Standing::Disputed, false));
    }

    #[test]
    fn a_settlement_holds_until_a_later_vote_contradicts_it() {
        let rows = [
            ("a", json!({})),
            ("b", json!({"verdict": "reject"})),
            ("a", json!({"action": "settle", "verdict": "reject"})),
            ("c", json!({"verdict": "reject"})),
            ("d", json!({})),
        ];
        assert_eq!(outcome(&rows[..2], 1).0, Standing::Disputed);
        assert_eq!(outcome(&rows[..4], 1).0, Standing::Rejected);
        assert_eq!(outcome(&rows, 1).0, Standing::Disputed);
    }

    #[test]
    fn an_older_log_means_what_it_meant() {
        let add = |title: &str, replaces: bool| {
            json!({
                "action": "add", "case": "c", "finding": "f", "title": title, "description": "D",
                "family": "logic", "severity": "low", "replaces": replaces,
                "place": {"file_path": "f", "start_line": 1, "end_line": 1},
            })
        };
        let rows = [("a", add("A", false)), ("a", add("B", false)), ("a", add("C", true))];
        let title = |rows| Tally::new(&entries(rows)).additions()[0].title.clone();
        assert_eq!([title(&rows[..2]), title(&rows)], ["A", "C"]);

        let rows = [
            ("a", json!({"changes": {"title": "T", "severity": "low"}})),
            ("b", json!({"changes": {"title": "T", "severity": "high"}})),
            ("c", json!({"action": "settle"})),
        ];
        let as_written = Standing::Accepted { changes: Default::default(), same_as: None };
        assert_eq!(outcome(&rows, 1).0, as_written);
    }

    #[test]
    fn only_its_author_undoes_a_decision() {
        let undo = json!({"action": "undo", "entry": "0"});
        let rows = [("a", json!({})), ("b", undo.clone()), ("a", undo)];
        assert!(outcome(&rows[..2], 1).1);
        assert_eq!(outcome(&rows, 1), (Standing::Open, false));
    }
}
