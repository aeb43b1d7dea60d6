//! Requests that change something: paced, and repeated only once they are known to have failed.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Client;
use super::client::{Attempt, Request};
use super::reply::Reply;
use crate::support::error::problem;
use crate::support::terminal;
use crate::support::wording::excerpt;

const MOST_TRIES: u32 = 4;
const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);
/// GitHub's limit on new content. A second between writes keeps its limit of 80 a minute.
const MOST_AN_HOUR: usize = 500;

#[derive(Default)]
pub(super) struct Pace {
    gap: Duration,
    /// When each of the latest writes ended, oldest first.
    ends: Mutex<VecDeque<Instant>>,
}

impl Pace {
    fn keep<T>(&self, has_hourly_limit: bool, write: impl FnOnce() -> T) -> T {
        let mut ends = self.ends.lock().unwrap_or_else(PoisonError::into_inner);
        let wait = self.wait(&ends, Instant::now(), has_hourly_limit);
        if wait > self.gap.max(MINUTE) {
            let minutes = wait.as_secs().div_ceil(60);
            terminal::note(format!("{MOST_AN_HOUR} writes this hour; waiting {minutes} minutes"));
        }
        sleep(wait);
        let result = write();
        if ends.len() == MOST_AN_HOUR {
            ends.pop_front();
        }
        ends.push_back(Instant::now());
        result
    }

    fn wait(&self, ends: &VecDeque<Instant>, now: Instant, has_hourly_limit: bool) -> Duration {
        let left = |span: Duration, since: &Instant| span.saturating_sub(now - *since);
        let oldest = ends.front().filter(|_| has_hourly_limit && ends.len() == MOST_AN_HOUR);
        let waits = ends.back().map(|it| left(self.gap, it)).max(oldest.map(|it| left(HOUR, it)));
        waits.unwrap_or_default()
    }
}

impl Client {
    /// Leaves at least `gap` between two writes.
    pub fn paced(mut self, gap: Duration) -> Self {
        self.pace.gap = gap;
        self
    }

    /// Makes something at most once. `what` completes "cannot …".
    ///
    /// A lost reply says nothing of what the server did, so `find` looks before another try.
    pub(super) fn create<T>(
        &self,
        request: &Request,
        what: &str,
        read: impl Fn(Reply) -> Result<T>,
        find: impl Fn() -> Result<Option<T>>,
    ) -> Result<T> {
        let mut tries = 0;
        loop {
            tries += 1;
            let attempt = self.pace.keep(!self.host.is_gitea(), || self.send_once(request))?;
            let (cause, retry_after) = match attempt {
                Attempt::Answered(reply) if reply.status.is_success() => return read(reply),
                // Gitea takes a repository for empty until it has worked through the first push.
                Attempt::Answered(reply)
                    if reply.status == 404 && self.awaits_push(request) && tries < MOST_TRIES =>
                {
                    ("the push has yet to show".to_owned(), None)
                }
                Attempt::Answered(reply) => {
                    // These may mean that it exists, made by a request whose reply was lost.
                    let may_exist = matches!(reply.status.as_u16(), 409 | 422);
                    let found = if may_exist { find()? } else { None };
                    return found.ok_or_else(|| self.refusal(&reply, what));
                }
                Attempt::Lost { cause, retry_after } => (cause, retry_after),
            };
            let wait = retry_after.unwrap_or(Duration::from_secs(1 << tries)).min(MINUTE);
            let seconds = wait.as_secs();
            terminal::note(format!("cannot {what} yet ({cause}); looking again in {seconds} s"));
            sleep(wait);
            if let Some(found) = find()? {
                return Ok(found);
            }
            if tries == MOST_TRIES {
                let message = format!("cannot {what}: no answer from {}: {cause}", self.host);
                return Err(problem(message, "run again later, which goes on from here"));
            }
        }
    }

    fn awaits_push(&self, request: &Request) -> bool {
        self.host.is_gitea() && request.url.path().ends_with("/pulls")
    }

    fn refusal(&self, reply: &Reply, what: &str) -> anyhow::Error {
        let (said, status) = (excerpt(&self.redact(&reply.full_message())), reply.status.as_u16());
        let hint = match (status, &self.token) {
            (401 | 403 | 404, Some(token)) => {
                format!("check the name, and that the token from {} may do this", token.origin)
            }
            (_, None) => self.how_to_sign_in(),
            _ => "mend that and run again, which goes on from here".to_owned(),
        };
        problem(format!("cannot {what}: {said} (HTTP {status})"), hint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_keep_a_gap_and_an_hourly_limit() {
        let (start, second) = (Instant::now(), Duration::from_secs(1));
        let pace = Pace { gap: second, ..Pace::default() };
        let wait = |count: u32, has_limit| {
            let ends = (0..count).map(|index| start + second * index).collect();
            pace.wait(&ends, start + second * count.saturating_sub(1), has_limit).as_secs()
        };
        assert_eq!([wait(0, true), wait(1, true), wait(499, true)], [0, 1, 1]);
        assert_eq!([wait(500, true), wait(500, false)], [3600 - 499, 1]);
    }
}
