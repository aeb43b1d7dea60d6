//! `prsmith languages`.

use anyhow::Result;
use serde::Serialize;

use crate::analysis::Tables;
use crate::rules::Template;
use crate::support::terminal;
use crate::syntax::Language;

#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:\n  prsmith languages\n  prsmith languages --json")]
pub struct Args {
    /// Print each language as a line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Support {
    name: &'static str,
    title: &'static str,
    extensions: &'static [String],
    rule_templates: usize,
    /// The operators that it has beyond those that all languages share.
    own_operators: &'static [String],
}

impl Support {
    fn of(language: &'static Language) -> Self {
        Self {
            name: language.name(),
            title: language.title(),
            extensions: language.extensions(),
            rule_templates: Template::all().iter().filter(|it| it.applies_to(language)).count(),
            own_operators: &Tables::of(language).operators_on.0,
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let mut languages = Language::all().iter().map(Support::of);
    if args.json {
        return languages.try_for_each(|support| terminal::print_json(&support));
    }
    print_row("language", "extensions", "rule templates", "operators beyond the shared ones")?;
    languages.try_for_each(|support| {
        let (extensions, own) = (support.extensions.join(" "), support.own_operators.join(", "));
        print_row(support.name, &extensions, &support.rule_templates.to_string(), &own)
    })
}

fn print_row(name: &str, extensions: &str, templates: &str, operators: &str) -> Result<()> {
    terminal::print(format!("{name:<12}{extensions:<16}{templates:>14}  {operators}").trim_end())
}
