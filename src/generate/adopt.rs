//! The settings of an update: the dataset's own, so that its new cases are like its old ones.

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::Settings;
use crate::dataset::Dataset;
use crate::support::error::{problem, usage};
use crate::support::terminal;
use crate::{inject, select};

/// They say which PRs to read or whom to ask, and so each run has its own.
fn is_of_one_run(key: &str) -> bool {
    ["cases", "max_prs", "since", "branch", "manual_bugs"].contains(&key) || key.contains("model")
}

impl Settings {
    /// With what the dataset records in place of the `usual`. A flag against it is refused.
    pub fn adopted_from(mut self, dataset: &Dataset, usual: &Self) -> Result<Self> {
        let (stored, given) = (&dataset.manifest.settings, self.recorded()?);
        let usual = usual.recorded()?;
        for (key, value) in given.iter().filter(|(key, _)| !is_of_one_run(key)) {
            // A setting that is written only when it is on was off if it is absent.
            let old = stored.get(key).or((!usual.contains_key(key)).then_some(&Value::Null));
            if let Some(old) = old.filter(|&old| old != value && usual.get(key) != Some(value)) {
                return Err(usage(
                    format!("the dataset's `{key}` is {old}, and this call's is {value}"),
                    "leave that flag out; or make those cases apart, and add them with `merge --into`",
                ));
            }
        }
        let mut all = given;
        all.extend(stored.clone().into_iter().filter(|(key, _)| !is_of_one_run(key)));
        all.remove("manual_bugs");
        let all = Value::Object(all);
        let unreadable = |error: serde_json::Error| {
            let hint = "undo any change made by hand to dataset.json";
            problem(format!("cannot read the dataset's settings: {error}"), hint)
        };
        self.seed = u64::deserialize(&all["seed"]).map_err(unreadable)?;
        self.clean = f64::deserialize(&all["clean"]).map_err(unreadable)?;
        self.source.commits = all["commits"] == true;
        self.select = select::Settings::deserialize(&all).map_err(unreadable)?;
        let inject = inject::Settings::deserialize(&all).map_err(unreadable)?;
        self.inject = inject::Settings { manual_bugs: self.inject.manual_bugs, ..inject };
        self.inject.validate()?;

        let text = |key| stored.get(key).and_then(Value::as_str);
        let since = text("since").and_then(|time| time.parse::<jiff::Timestamp>().ok());
        self.source.since = self.source.since.or(since.map(jiff::Timestamp::as_second));
        self.source.branch = self.source.branch.or(text("branch").map(str::to_owned));
        if let Some(model) = text("model").filter(|_| self.assistant.is_none()) {
            terminal::note(format!(
                "{model} helped with the old cases; name it to help with the new"
            ));
        }
        Ok(self)
    }
}
