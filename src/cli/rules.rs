//! `prsmith rules`, and the flags that choose the rules for `prs` and `generate`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::model::{ContextArgs, ModelArgs};
use crate::assist::{Assistant, Use};
use crate::generate;
use crate::review::run_file;
use crate::rules::{self, RuleFile};
use crate::source;
use crate::support::error::problem;
use crate::support::terminal;

const EXAMPLES: &str = "\
Examples:
  prsmith rules ./shop -o rules
  prsmith rules ./shop --rules rules/rules.json -o edited";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A local path, a git URL, or owner/name on GitHub
    source: String,
    /// The folder for AGENTS.md and rules.json
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    rules: RuleArgs,
    /// Let this model suggest rules too; it is sent the guides and a sample of the code
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    access: ModelArgs,
}

#[derive(clap::Args, Clone, Debug, Default)]
pub struct RuleArgs {
    /// An edited rules.json, YAML that drops, rewords or adds rules, or ast-grep rules
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
}

impl RuleArgs {
    pub fn settings(&self) -> Result<rules::Settings> {
        Ok(rules::Settings { file: self.rules.as_deref().map(RuleFile::read).transpose()? })
    }
}

pub fn run(args: Args) -> Result<()> {
    let settings = args.rules.settings()?;
    let [agents, json] = ["AGENTS.md", "rules.json"].map(|name| args.output.join(name));
    let check_free = |path: &Path| match path.symlink_metadata() {
        Ok(_) => Err(problem(
            format!("{} already exists, and may hold your edits", path.display()),
            "name another folder with -o, or delete the file",
        )),
        Err(_) => Ok(()),
    };
    check_free(&agents)?;
    let model = args.access.open("--model", args.model.as_deref())?;
    let assistant = Assistant::new(model, None, &[Use::Rules], args.context.bytes());
    let options = source::Options { commits: true, max_prs: Some(1), ..source::Options::default() };
    let source = source::open(&args.source, &options)?;
    let rule_set = {
        let _spinner = terminal::spinner("Measuring rules");
        generate::rules_of(&source, &settings, assistant.as_ref(), &|_, _| ())?
    };
    assistant.map_or(Ok(()), |assistant| assistant.finish(&[]))?;
    rule_set.warnings().iter().for_each(terminal::warn);
    let rules_json = rule_set.rules_json();
    // A run that was killed between the two files has left this very text.
    if !fs::read(&json).is_ok_and(|left| left == rules_json.as_bytes()) {
        check_free(&json)?;
    }
    run_file::replace(&json, &rules_json)?;
    run_file::replace(&agents, &rule_set.agents_md())
        .inspect_err(|_| drop(fs::remove_file(&json)))?;
    rule_set.report().iter().try_for_each(|line| terminal::print(terminal::plain(line)))?;
    terminal::note(format!("wrote {} and {}", agents.display(), json.display()));
    terminal::hint(format!("to change the rules, edit {0} and pass `--rules {0}`", json.display()));
    Ok(())
}
