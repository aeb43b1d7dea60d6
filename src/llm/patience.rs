//! When to carry on without a model that keeps failing.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::support::terminal;

/// After so many failed requests in a row, the model is left alone for the rest of the run.
const MAX_IN_A_ROW: u32 = 3;

/// How far a failure reaches.
pub enum Reach {
    /// Something is wrong with this request alone, such as its length.
    Request,
    /// It may pass. If it does not, this is the hint.
    Unknown(&'static str),
    /// No request will succeed until the user acts on this hint.
    All(String),
}

#[derive(Default)]
pub struct Patience(Mutex<State>);

#[derive(Default)]
struct State {
    failures_in_a_row: u32,
    given_up: Option<String>,
}

impl Patience {
    /// Why the model was given up, if it was.
    pub fn check(&self) -> Result<(), String> {
        self.state().given_up.clone().map_or(Ok(()), Err)
    }

    pub fn succeeded(&self) {
        self.state().failures_in_a_row = 0;
    }

    /// Warns the user, and gives the cause back.
    pub fn failed(&self, model: &str, cause: String, reach: Reach) -> String {
        let mut state = self.state();
        if state.given_up.is_some() {
            return cause;
        }
        state.failures_in_a_row += u32::from(matches!(reach, Reach::Unknown(_)));
        let hint = match reach {
            Reach::All(hint) => hint,
            Reach::Unknown(hint) if state.failures_in_a_row >= MAX_IN_A_ROW => {
                format!("{hint}; the replies so far are cached")
            }
            _ => {
                terminal::warn(format!("a request to {model} failed: {cause}"));
                return cause;
            }
        };
        terminal::warn(format!("carrying on without {model}: {cause}"));
        terminal::hint(hint);
        state.given_up.insert(cause).clone()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
