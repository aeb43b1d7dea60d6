//! Asks for proposals, and sends the refused ones back with the reason.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::llm::{Model, Question, Unanswered, schema_of};

const TRIES: usize = 3;
const COMMONEST: usize = 5;

#[derive(Deserialize, JsonSchema)]
struct Proposals<T> {
    proposals: Vec<T>,
}

pub struct Task<'a> {
    /// A plural noun, for request ids and the summary.
    pub name: &'static str,
    pub system: &'a str,
    pub material: &'a str,
    pub most: usize,
}

/// A model that proposes, with the count of how its proposals fared.
pub struct Proposer {
    pub model: Model,
    tallies: Mutex<BTreeMap<&'static str, Tally>>,
}

#[derive(Default)]
struct Tally {
    first_tries: usize,
    accepted_at_once: usize,
    accepted: usize,
    refusals: BTreeMap<String, usize>,
    unusable_replies: usize,
}

impl Proposer {
    pub fn new(model: Model) -> Self {
        Self { model, tallies: Mutex::default() }
    }

    /// Shows each proposal to `admit`. False if a question is waiting in the batch file.
    pub fn solicit<T: JsonSchema + DeserializeOwned>(
        &self,
        task: &Task<'_>,
        mut admit: impl FnMut(T) -> Result<(), String>,
    ) -> bool {
        let schema = schema_of::<Proposals<T>>();
        let (mut history, mut wanted) = (String::new(), task.most);
        for attempt in 1..=TRIES {
            let user = format!("{}{history}\nPropose at most {wanted}.", task.material);
            let question =
                Question { name: task.name, system: task.system, user: &user, schema: &schema };
            history += &format!("\nYour try {attempt} of {TRIES}:\n");
            // Each is read by itself, so that one bad proposal does not cost the others.
            let proposals = match self.model.ask::<Proposals<Value>>(&question) {
                Ok(answer) => answer.proposals,
                Err(Unanswered::Malformed(fault)) => {
                    self.tallies().entry(task.name).or_default().unusable_replies += 1;
                    history += &format!("Unusable, as {fault}.\n");
                    continue;
                }
                Err(unanswered) => return unanswered != Unanswered::Pending,
            };
            let mut refused = 0;
            for proposal in proposals.iter().take(wanted) {
                let read = T::deserialize(proposal).map_err(|it| format!("it is malformed: {it}"));
                let verdict = read.and_then(&mut admit);
                history += &match &verdict {
                    Ok(()) => format!("{proposal}\nAccepted; do not repeat it.\n"),
                    Err(reason) => format!("{proposal}\nRefused, as {reason}.\n"),
                };
                refused += usize::from(verdict.is_err());
                self.tallies().entry(task.name).or_default().count(attempt, verdict);
            }
            if refused == 0 {
                break;
            }
            history += "Mend or replace what was refused.\n";
            wanted = refused;
        }
        true
    }

    /// A paragraph for each kind of proposal.
    pub fn summary(&self) -> Vec<String> {
        let describe = |(name, tally): (&&str, &Tally)| {
            let Tally { first_tries, accepted_at_once, accepted, unusable_replies, .. } = tally;
            let all = accepted + tally.refusals.values().sum::<usize>();
            let mut text = format!(
                "{name} from {}: {accepted} of {all} proposals accepted \
                 ({accepted_at_once} of {first_tries} at the first try)",
                self.model.name()
            );
            let mut refusals = Vec::from_iter(&tally.refusals);
            refusals.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            for (reason, count) in refusals.into_iter().take(COMMONEST) {
                text +=
                    &format!("\n{count} refused, as {}", crate::support::wording::excerpt(reason));
            }
            if *unusable_replies > 0 {
                text += &format!("\nreplies cut off or not in the form asked: {unusable_replies}");
            }
            text
        };
        self.tallies().iter().map(describe).collect()
    }

    /// Whether the model replied, and nothing that it proposed was of use.
    pub fn was_useless(&self) -> bool {
        let tallies = self.tallies();
        !tallies.is_empty() && tallies.values().all(|tally| tally.accepted == 0)
    }

    fn tallies(&self) -> MutexGuard<'_, BTreeMap<&'static str, Tally>> {
        self.tallies.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tally {
    fn count(&mut self, attempt: usize, verdict: Result<(), String>) {
        self.first_tries += usize::from(attempt == 1);
        self.accepted_at_once += usize::from(attempt == 1 && verdict.is_ok());
        match verdict {
            Ok(()) => self.accepted += 1,
            Err(reason) => *self.refusals.entry(reason).or_default() += 1,
        }
    }
}
