//! The repositories behind a dataset. An annotator may lack them, so each is opened on first need.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::dataset::{Case, Dataset};
use crate::git::Repo;
use crate::support::error::problem;

/// Opening may mean cloning. Only the first caller waits that out, so the page stays usable.
const PATIENCE: Duration = Duration::from_secs(2);

type Opener<'a> = &'a (dyn Fn(&Case) -> Result<Repo> + Sync);

pub struct Sources<'a> {
    open: Opener<'a>,
    slots: HashMap<&'a str, Slot>,
}

#[derive(Default)]
struct Slot {
    is_taken: AtomicBool,
    repo: OnceLock<Result<Repo, String>>,
}

impl<'a> Sources<'a> {
    pub fn new(dataset: &'a Dataset, open: Opener<'a>) -> Self {
        let names = dataset.manifest.sources.iter().map(|source| source.name.as_str());
        Self { open, slots: names.map(|name| (name, Slot::default())).collect() }
    }

    pub fn repo(&self, case: &Case) -> Result<&Repo> {
        let Some(slot) = self.slots.get(case.repo.as_str()) else {
            bail!("the dataset has no source `{}`", case.repo)
        };
        if !slot.is_taken.swap(true, Ordering::Relaxed) {
            slot.repo.get_or_init(|| (self.open)(case).map_err(|error| format!("{error:#}")));
        }
        let start = Instant::now();
        while slot.repo.get().is_none() && start.elapsed() < PATIENCE {
            sleep(Duration::from_millis(10));
        }
        match slot.repo.get() {
            Some(Ok(repo)) => Ok(repo),
            Some(Err(why)) => Err(problem(why, "give a clone of the repository with --source")),
            None => Err(problem(format!("{} is still being fetched", case.repo), "try again soon")),
        }
    }
}
