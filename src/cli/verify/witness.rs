//! `prsmith verify --witness-model`

use std::path::Path;

use anyhow::Result;

use crate::cli::model::ModelArgs;
use crate::cli::source;
use crate::cli::source::MovedArgs;
use crate::dataset::Dataset;
use crate::llm::{Model, Unanswered};
use crate::support::error::usage;
use crate::support::terminal;
use crate::verify::{self, Commands, Settings};

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Tests from a model")]
pub struct WitnessArgs {
    /// Have this model write a test for each bug that lacks one; its code runs on this machine
    #[arg(long, value_name = "NAME")]
    witness_model: Option<String>,
    #[command(flatten)]
    access: ModelArgs,
}

impl WitnessArgs {
    pub fn open(&self, commands: &Commands) -> Result<Option<Model>> {
        if self.access.name(self.witness_model.as_deref()).is_some() && commands.test.is_none() {
            return Err(usage(
                "--witness-model needs --test",
                "give the command that runs the tests",
            ));
        }
        self.access.open("--witness-model", self.witness_model.as_deref())
    }
}

pub fn run(root: &Path, moved: &MovedArgs, settings: &Settings, model: &Model) -> Result<()> {
    let dataset = Dataset::open(root)?;
    let cases = settings.shard.share_of(&dataset.cases);
    let cases: Vec<_> = cases.filter(|it| it.issues.iter().any(verify::wants_witness)).collect();
    let bar = terminal::progress("Trying the model's tests", cases.len());
    let (mut wanted, mut kept) = (0, 0);
    for case in bar.wrap_iter(cases.into_iter()) {
        let repo = source::open_for(&dataset, case, moved)?;
        let outcomes = verify::add_witnesses(&dataset, case, &repo, settings, model);
        let warn =
            |error: &anyhow::Error| terminal::warn(format!("skipped {}: {error:#}", case.id));
        for (issue, lack) in outcomes.inspect_err(warn).unwrap_or_default() {
            wanted += 1;
            match lack {
                None => kept += 1,
                Some(Unanswered::Pending) => {}
                Some(why) => terminal::note(format!("no witness test for {}: {why}", issue.id)),
            }
        }
    }
    drop(bar);
    model.session().finish()?;
    terminal::print(format!("Witness tests: kept {kept} for the {wanted} bugs that lacked a test"))
}
