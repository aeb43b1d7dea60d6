//! Counts the logs: where each subject stands.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

use super::entry::{Action, Addition, Annotator, Changes, Entry, Verdict, Vote};
use super::item_id::ItemId;
use crate::dataset::Votes;

#[derive(Clone, Debug, Serialize)]
pub struct Cast {
    pub annotator: Annotator,
    #[serde(flatten)]
    pub vote: Vote,
    /// It comes from adding the issue, so it is no independent opinion of it.
    #[serde(skip)]
    pub is_authors: bool,
}

#[derive(Debug, PartialEq)]
pub enum Standing {
    Open,
    Accepted { changes: Changes, same_as: Option<ItemId> },
    Rejected,
    Disputed,
}

/// The decisions on one subject.
#[derive(Default)]
pub struct Ballots {
    /// Oldest first.
    pub votes: Vec<Cast>,
    pub settlement: Option<Cast>,
}

impl Ballots {
    /// Each person's last vote.
    pub fn current(&self) -> BTreeMap<&Annotator, &Cast> {
        self.votes.iter().map(|cast| (&cast.annotator, cast)).collect()
    }

    pub fn standing(&self) -> Standing {
        match &self.settlement {
            Some(settlement) => standing([settlement]),
            None => standing(self.current().into_values()),
        }
    }

    pub fn is_contested(&self) -> bool {
        self.settlement.is_some() || self.standing() == Standing::Disputed
    }

    /// Who said what. A person who settled has that as their last word.
    pub fn record(&self, accepts_needed: usize) -> Votes {
        let mut last_words = self.current();
        last_words.extend(self.settlement.iter().map(|cast| (&cast.annotator, cast)));
        let who = |verdict| -> Vec<String> {
            let casts = last_words.values().filter(|cast| cast.vote.verdict == verdict);
            casts.map(|cast| cast.annotator.to_string()).collect()
        };
        let accepted_by = who(Verdict::Accept);
        Votes {
            validated: matches!(self.standing(), Standing::Accepted { .. })
                && accepted_by.len() >= accepts_needed,
            accepted_by,
            rejected_by: who(Verdict::Reject),
            settled_by: self.settlement.as_ref().map(|cast| cast.annotator.to_string()),
        }
    }

    fn count(&mut self, cast: Cast) {
        // Whoever settled did not see this vote, so one that contradicts them reopens the matter.
        self.settlement.take_if(|settled| standing([&*settled, &cast]) == Standing::Disputed);
        self.votes.push(cast);
    }
}

/// An unsure vote takes no side.
fn standing<'a>(casts: impl IntoIterator<Item = &'a Cast>) -> Standing {
    casts.into_iter().fold(Standing::Open, |so_far, Cast { vote, .. }| {
        let accepted = |changes| Standing::Accepted { changes, same_as: vote.same_as.clone() };
        match (so_far, vote.verdict) {
            (so_far, Verdict::Unsure) => so_far,
            (Standing::Open | Standing::Rejected, Verdict::Reject) => Standing::Rejected,
            (Standing::Open, Verdict::Accept) => accepted(vote.changes.clone()),
            (Standing::Accepted { changes, same_as }, Verdict::Accept)
                if same_as == vote.same_as =>
            {
                changes.with(&vote.changes).map_or(Standing::Disputed, accepted)
            }
            _ => Standing::Disputed,
        }
    })
}

#[derive(Default)]
pub struct Tally<'a> {
    pub ballots: BTreeMap<ItemId, Ballots>,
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
        let mut tally = Self::default();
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
                    tally.count(cast(Vote::new(addition.subject(), Verdict::Accept), true));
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
        let mut seen = HashSet::new();
        let additions = self.live.iter().filter_map(|entry| match &entry.action {
            Action::Add(addition) => Some(addition),
            _ => None,
        });
        additions
            .filter(|it| it.finding.as_ref().is_none_or(is_real) && seen.insert(it.subject()))
            .collect()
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
    fn only_its_author_undoes_a_decision() {
        let undo = json!({"action": "undo", "entry": "0"});
        let rows = [("a", json!({})), ("b", undo.clone()), ("a", undo)];
        assert!(outcome(&rows[..2], 1).1);
        assert_eq!(outcome(&rows, 1), (Standing::Open, false));
    }
}
