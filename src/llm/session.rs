//! What a run's models share: the cache, the batch files, the limits and the count of usage.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::batch::{self, Outbox};
use super::store::Store;
use super::wire::{self, Reply, Request};
use crate::support::seed::Seed;
use crate::support::terminal;

pub struct Settings {
    pub timeout: Duration,
    /// The most requests in flight.
    pub jobs: NonZeroUsize,
    /// The most tokens in one reply.
    pub max_output: u32,
    /// The most tokens to spend at servers. Cached replies are free.
    pub budget: Option<u64>,
    pub has_command: bool,
    pub cache: Option<PathBuf>,
    /// With this, no server is asked.
    pub requests: Option<PathBuf>,
    pub replies: Vec<PathBuf>,
}

pub struct Session {
    settings: Settings,
    store: Store,
    state: Mutex<State>,
    turn_ended: Condvar,
    out_of_budget: Once,
    cannot_cache: Once,
}

#[derive(Default)]
struct State {
    in_flight: HashSet<String>,
    outbox: Option<Outbox>,
    /// Replies from batch files that no question has matched yet.
    unclaimed: HashSet<String>,
    /// Why requests in batch files were refused, so that this run does not write them again.
    refused: HashMap<String, String>,
    sent: usize,
    recalled: usize,
    failed: usize,
    input_tokens: u64,
    output_tokens: u64,
    /// The estimated input of the requests in flight.
    reserved_tokens: u64,
}

/// One of the places for a request in flight, freed on drop.
pub(super) struct Turn<'a>(&'a Session, &'a str);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.state().in_flight.remove(self.1);
        self.0.turn_ended.notify_all();
    }
}

impl Session {
    /// Opens the cache, and loads the files of replies into it.
    pub fn open(settings: Settings) -> Result<Self> {
        let store = Store::open(settings.cache.as_deref())?;
        let mut state = State::default();
        for path in &settings.replies {
            for (id, reply) in batch::read_replies(path)? {
                match &reply.refusal {
                    Some(why) => drop(state.refused.insert(id.clone(), refusal(why))),
                    None => store.put(&id, &reply)?,
                }
                state.unclaimed.insert(id);
            }
        }
        state.outbox = settings.requests.as_deref().map(Outbox::open).transpose()?;
        Ok(Self {
            settings,
            store,
            state: Mutex::new(state),
            turn_ended: Condvar::new(),
            out_of_budget: Once::new(),
            cannot_cache: Once::new(),
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Writes the batch file and reports the usage. Call it once, after the last question.
    pub fn finish(&self) -> Result<()> {
        let state = self.state();
        let State { sent, recalled, failed, input_tokens, output_tokens, .. } = *state;
        let answerer = if self.settings.has_command { "the model" } else { "a server" };
        terminal::note(format!(
            "model requests: {sent} answered by {answerer} ({input_tokens} tokens in, \
             {output_tokens} out), {recalled} from the cache, {failed} failed"
        ));
        if !state.unclaimed.is_empty() {
            let count = state.unclaimed.len();
            terminal::warn(format!("loaded replies that match no request of this run: {count}"));
            terminal::hint("use the same input, model and flags as when the requests were written");
        }
        let Some(outbox) = &state.outbox else { return Ok(()) };
        let files = outbox.write()?;
        for (path, count) in &files {
            terminal::note(format!("unanswered requests written to {}: {count}", path.display()));
        }
        if let Some(model) = outbox.models().find(|model| model.starts_with("claude")) {
            terminal::note(format!(
                "the requests for {model} are in OpenAI's shape, which Anthropic's Message Batches \
                 do not take; docs/models.md says how to send them"
            ));
        }
        if files.is_empty() {
            terminal::note("no request is left unanswered");
        } else {
            terminal::hint("run them as a batch, then repeat this command with --model-replies");
        }
        Ok(())
    }

    /// The text that was first given for this occasion, in this run or an earlier one.
    pub fn first_seen(&self, occasion: &str, text: &str) -> String {
        let id = format!("seen-{}", Seed::new(0).with(occasion).hex());
        let keep = || {
            let entry = Reply { text: text.to_owned(), ..Reply::default() };
            self.keep(&id, &entry);
            entry
        };
        self.store.get(&id).unwrap_or_else(keep).text
    }

    /// Waits for a free place. Two equal requests go one after the other, so that both get the
    /// reply that the cache keeps.
    pub(super) fn take_turn<'a>(&'a self, id: &'a str) -> Turn<'a> {
        let is_full = |state: &mut State| {
            state.in_flight.len() >= self.settings.jobs.get() || state.in_flight.contains(id)
        };
        let state = self.turn_ended.wait_while(self.state(), is_full);
        state.unwrap_or_else(PoisonError::into_inner).in_flight.insert(id.to_owned());
        Turn(self, id)
    }

    /// The cached reply, or the refusal in a batch file.
    pub(super) fn recall(&self, id: &str) -> Option<Result<Reply, String>> {
        let cached = self.store.get(id);
        let mut state = self.state();
        state.unclaimed.remove(id);
        if let Some(reply) = cached {
            state.recalled += 1;
            return Some(Ok(reply));
        }
        let cause = state.refused.get(id)?.clone();
        state.failed += 1;
        terminal::warn(&cause);
        Some(Err(cause))
    }

    /// Keeps the request for the batch file, if this run writes one.
    pub(super) fn defer(&self, id: &str, request: &Request<'_>) -> bool {
        self.state().outbox.as_mut().map(|outbox| outbox.add(id, request)).is_some()
    }

    /// Calls `send` if the budget allows it, then counts and caches the reply.
    pub(super) fn spend(
        &self,
        id: &str,
        request: &Request<'_>,
        send: impl FnOnce() -> Result<Reply, String>,
    ) -> Result<Reply, String> {
        let estimate = request.estimated_input();
        self.reserve(estimate)?;
        let result = send();
        let mut state = self.state();
        state.reserved_tokens -= estimate;
        let reply = result.inspect_err(|_| state.failed += 1)?;
        let input = reply.input_tokens.unwrap_or(estimate);
        let output = reply.output_tokens.unwrap_or_else(|| wire::estimate(&reply.text));
        state.input_tokens = state.input_tokens.saturating_add(input);
        state.output_tokens = state.output_tokens.saturating_add(output);
        if let Some(cause) = reply.refusal.as_deref().map(refusal) {
            state.failed += 1;
            terminal::warn(&cause);
            return Err(cause);
        }
        state.sent += 1;
        drop(state);
        self.keep(id, &reply);
        Ok(reply)
    }

    fn keep(&self, id: &str, reply: &Reply) {
        if let Err(error) = self.store.put(id, reply) {
            self.cannot_cache.call_once(|| terminal::warn(format!("replies go uncached: {error}")));
        }
    }

    fn reserve(&self, tokens: u64) -> Result<(), String> {
        let mut state = self.state();
        let parts = [state.input_tokens, state.output_tokens, state.reserved_tokens, tokens];
        let total = parts.into_iter().fold(0, u64::saturating_add);
        if let Some(budget) = self.settings.budget.filter(|&budget| total > budget) {
            let cause = format!("the budget of {budget} tokens has no room for more requests");
            self.out_of_budget.call_once(|| {
                terminal::warn(&cause);
                terminal::hint("run the command again to go on; the replies so far are cached");
            });
            state.failed += 1;
            return Err(cause);
        }
        state.reserved_tokens += tokens;
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn refusal(why: &str) -> String {
    format!("the model refused a request: {why}")
}
