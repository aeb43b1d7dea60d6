//! Tells the user of a repository's files that are past a limit.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use crate::support::terminal;

const MAX_NAMED: usize = 10;

/// Names a file once, although every stage and many PRs may meet it.
pub fn file(path: &str, why: &str) {
    static NAMED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut named = NAMED.lock().unwrap_or_else(PoisonError::into_inner);
    if named.len() > MAX_NAMED || !named.insert(path.to_owned()) {
        return;
    }
    if named.len() > MAX_NAMED {
        terminal::note("skipped more files that are past a limit; docs/limits.md has them");
    } else {
        terminal::note(format!("skipped {}: {why}", terminal::plain(path)));
    }
}
