//! What models do for `generate`: propose rules and issues, and give a second opinion.
//!
//! A model only ever proposes. Places are computed from its quotes, its rules are measured on the
//! code, and its edits go through the gate.

mod attempts;
mod bugs;
mod case;
mod check;
mod defects;
mod finding;
mod listing;
mod quote;
mod related;
mod replacement;
mod reword;
mod rules;
mod violations;
mod witness;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

pub use check::opinion;
pub use finding::{Trial, setting_of_findings};
pub use witness::{Unfit, Witness};

use crate::dataset::{Case, Origin};
use crate::llm::{Model, Session};
use crate::support::terminal;
use attempts::Proposer;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Use {
    Rules,
    Violations,
    Bugs,
    Descriptions,
}

/// A run's models: a proposer, a checker or both.
pub struct Assistant {
    session: Arc<Session>,
    proposer: Option<Proposer>,
    checker: Option<Model>,
    uses: Vec<Use>,
    /// The most bytes of code in one prompt.
    context: usize,
    withdrawn: AtomicUsize,
    dropped_defects: AtomicUsize,
    unusable_checks: AtomicUsize,
}

impl Assistant {
    /// `None` without any model.
    pub fn new(
        model: Option<Model>,
        checker: Option<Model>,
        uses: &[Use],
        context: usize,
    ) -> Option<Self> {
        Some(Self {
            session: model.as_ref().or(checker.as_ref())?.session().clone(),
            proposer: model.map(Proposer::new),
            checker,
            uses: uses.to_vec(),
            context,
            withdrawn: AtomicUsize::new(0),
            dropped_defects: AtomicUsize::new(0),
            unusable_checks: AtomicUsize::new(0),
        })
    }

    /// How many requests may be in flight.
    pub fn jobs(&self) -> usize {
        self.session.settings().jobs.get()
    }

    /// What `dataset.json` records: names, and nothing about where they are served.
    pub fn recorded(&self) -> Value {
        json!({
            "model": self.proposer.as_ref().map(|proposer| proposer.model.name()),
            "check_model": self.checker.as_ref().map(Model::name),
            "model_for": self.uses,
            "model_context": self.context,
            "model_max_output": self.session.settings().max_output,
        })
    }

    /// Reports what the models did for these cases, and writes the batch file.
    pub fn finish(&self, cases: &[Case]) -> Result<()> {
        let issues = || cases.iter().flat_map(|case| &case.issues);
        if let Some(proposer) = &self.proposer {
            let name = proposer.model.name();
            proposer.summary().iter().for_each(terminal::note);
            let planted = issues().filter(|issue| issue.label.origin == Origin::Model).count();
            let real = || issues().filter(|issue| issue.label.origin == Origin::History);
            let (kept, dropped) = (real().count(), self.dropped_defects.load(Ordering::Relaxed));
            if planted == 0 && dropped + real().filter(|it| it.opinion.model.is_some()).count() > 0
            {
                let described = real().filter(|issue| issue.opinion.model.is_some()).count();
                terminal::note(format!(
                    "{name} dropped {dropped} real defects, and described {described} of the {kept} kept"
                ));
            } else if planted > 0 {
                terminal::note(format!("issues planted from {name}: {planted}"));
                terminal::hint("they parse; `prsmith verify` shows whether they also build");
            } else if proposer.was_useless() {
                terminal::warn(format!("nothing that {name} proposed was of use"));
            }
        }
        if let Some(checker) = &self.checker {
            let opinions = || issues().filter_map(|issue| issue.opinion.second_opinion.as_ref());
            let (given, disputed) =
                (opinions().count(), opinions().filter(|it| !it.agrees).count());
            terminal::note(format!(
                "{} gave an opinion on {given} of {} issues, and disputes {disputed}\n\
                 a model's proposals withdrawn on its word: {}\n\
                 bugs that it suspects in the PRs as merged, for a person to confirm: {}",
                checker.name(),
                issues().count(),
                self.withdrawn.load(Ordering::Relaxed),
                cases.iter().map(|case| case.opinion.suspects.len()).sum::<usize>(),
            ));
            if let count @ 1.. = self.unusable_checks.load(Ordering::Relaxed) {
                terminal::warn(format!("unusable replies from {}: {count}", checker.name()));
            }
        }
        self.session.finish()
    }

    fn proposer_of(&self, wanted: Use) -> Option<&Proposer> {
        self.proposer.as_ref().filter(|_| self.uses.contains(&wanted))
    }
}
