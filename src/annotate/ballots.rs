//! The decisions on one subject, and where they leave it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::entry::{Annotator, Changes, Verdict, Vote};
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

    pub fn vote_of(&self, annotator: &Annotator) -> Option<&Vote> {
        self.votes.iter().rfind(|cast| cast.annotator == *annotator).map(|cast| &cast.vote)
    }

    /// Who added the issue first, if anyone did.
    pub fn author(&self) -> Option<&Annotator> {
        self.votes.iter().find(|cast| cast.is_authors).map(|cast| &cast.annotator)
    }

    /// Those of this person's last accept, whatever they have voted since.
    pub fn corrections_by(&self, annotator: &Annotator) -> Changes {
        let own = self.votes.iter().filter(|cast| cast.annotator == *annotator);
        let accept = own.map(|cast| &cast.vote).rfind(|vote| vote.verdict == Verdict::Accept);
        accept.map(|vote| vote.changes.clone()).unwrap_or_default()
    }

    /// The corrections for which nobody has another value.
    pub fn agreed(&self) -> Changes {
        let changes: Vec<_> = self.current().into_values().map(|it| &it.vote.changes).collect();
        Changes::undisputed(&changes)
    }

    /// Whether this person must take the issue as real: they accepted it, or someone added it and
    /// they have not rejected it.
    pub fn binds(&self, annotator: &Annotator) -> bool {
        self.standing() != Standing::Rejected
            && match self.vote_of(annotator) {
                Some(Vote { verdict: Verdict::Accept, same_as, .. }) => same_as.is_none(),
                Some(Vote { verdict: Verdict::Reject, .. }) => false,
                _ => self.author().is_some(),
            }
    }

    pub fn standing(&self) -> Standing {
        match &self.settlement {
            Some(settlement) => standing([&settlement.vote]),
            None => standing(self.current().into_values().map(|cast| &cast.vote)),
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

    /// Whoever settled did not see this vote, so one that contradicts them reopens the matter.
    pub fn is_reopened_by(&self, vote: &Vote) -> bool {
        self.settlement.as_ref().is_some_and(|it| standing([&it.vote, vote]) == Standing::Disputed)
    }

    pub fn count(&mut self, cast: Cast) {
        if self.is_reopened_by(&cast.vote) {
            self.settlement = None;
        }
        self.votes.push(cast);
    }
}

/// An unsure vote takes no side.
fn standing<'a>(votes: impl IntoIterator<Item = &'a Vote>) -> Standing {
    votes.into_iter().fold(Standing::Open, |so_far, vote| {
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
