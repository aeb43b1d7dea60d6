//! `prsmith sites`, and the flags that choose what `prs` and `generate` plant.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use crate::analysis::Declared;
use crate::dataset::Family;
use crate::inject::{
    self, CountRange, CustomOperator, FamilyWeight, Injector, ManualBug, Share, Site,
};
use crate::rules::RuleSet;
use crate::source;
use crate::support::error::usage;
use crate::support::terminal::{self, plain};

#[derive(clap::Args, Debug)]
#[command(
    after_help = "Examples:\n  prsmith sites ./shop\n  prsmith sites ./shop --families race,security --json"
)]
pub struct Args {
    /// A local path, a git URL, or owner/name on GitHub
    source: String,
    /// Print each site as a line of JSON, with its patch
    #[arg(long)]
    json: bool,
    /// The REST root of GitHub Enterprise, or of another forge with GitHub's API
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,
    #[command(flatten)]
    bugs: BugArgs,
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Issues")]
pub struct InjectArgs {
    /// Bugs in each injected case
    #[arg(long, value_name = "A..B", default_value_t)]
    bugs: CountRange,
    /// Rule violations in each injected case
    #[arg(long, value_name = "A..B", default_value_t)]
    violations: CountRange,
    /// How freely to use bugs that the first run would show, where no other fits; 1 is without limit
    #[arg(long, value_name = "SHARE", default_value_t = Share::OBVIOUS)]
    obvious: Share,
    /// How freely to use violations that a stock linter has; 1 is without limit, 0 is never
    #[arg(long, value_name = "SHARE", default_value_t = Share::LINTABLE)]
    lintable: Share,
    /// Draw some families more or less often, as in race=3,logic=0.5
    #[arg(long, value_name = "WEIGHTS", value_delimiter = ',')]
    family_weights: Vec<FamilyWeight>,
    /// Keep a PR that already breaks a rule, and list that as an issue
    #[arg(long)]
    keep_noncompliant: bool,
    /// Plant your own bug: a patch under a header and a description (repeatable)
    #[arg(long, value_name = "FILE")]
    bug_file: Vec<PathBuf>,
    #[command(flatten)]
    choice: BugArgs,
}

#[derive(clap::Args, Clone, Debug)]
struct BugArgs {
    /// Plant only bugs of these families
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = family())]
    families: Vec<Family>,
    /// Plant no bugs of these families
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = family(), hide_possible_values = true)]
    exclude_families: Vec<Family>,
    /// Use only these operators, by name or as 'invert-*' (`prsmith sites` lists them)
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    operators: Vec<String>,
    /// Do not use these operators
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    exclude_operators: Vec<String>,
    /// Add your own operators: a YAML file of patterns and rewrites (repeatable)
    #[arg(long, value_name = "FILE")]
    operator_file: Vec<PathBuf>,
}

fn family() -> impl TypedValueParser<Value = Family> {
    let families = Family::VARIANTS.iter().filter(|&&family| family != Family::Compliance);
    PossibleValuesParser::new(families.map(Family::to_string))
        .try_map(|name| name.parse::<Family>())
}

impl InjectArgs {
    pub fn settings(&self) -> Result<inject::Settings> {
        if self.bugs.max == 0 && self.violations.max == 0 {
            return Err(usage(
                "--bugs and --violations are both 0",
                "for a dataset of untouched PRs, leave them out and use --clean 1",
            ));
        }
        Ok(inject::Settings {
            bugs: self.bugs,
            violations: self.violations,
            lintable: Some(self.lintable),
            keep_noncompliant: self.keep_noncompliant,
            obvious: Some(self.obvious),
            family_weights: self.family_weights.clone(),
            manual_bugs: self
                .bug_file
                .iter()
                .map(|path| ManualBug::read(path))
                .collect::<Result<_>>()?,
            ..self.choice.settings()?
        })
    }
}

impl BugArgs {
    fn settings(&self) -> Result<inject::Settings> {
        let custom = self.operator_file.iter().map(|path| CustomOperator::read(path));
        let settings = inject::Settings {
            custom_operators: custom.collect::<Result<Vec<_>>>()?.concat(),
            families: self.families.clone(),
            exclude_families: self.exclude_families.clone(),
            operators: self.operators.clone(),
            exclude_operators: self.exclude_operators.clone(),
            ..inject::Settings::default()
        };
        settings.validate()?;
        Ok(settings)
    }
}

pub fn run(args: Args) -> Result<()> {
    let mut settings = args.bugs.settings()?;
    // Nothing is planted here, so the operators that `generate` uses only by name are listed too.
    if settings.operators.is_empty() {
        settings.operators.push("*".to_owned());
    }
    let options = source::Options {
        commits: true,
        api_url: args.api_url,
        max_prs: Some(1),
        ..Default::default()
    };
    let source = source::open(&args.source, &options)?;
    let rules = RuleSet::default();
    let injector = Injector::new(&source.repo, &rules, &settings)?;
    let files = source.repo.files(source.tip)?;
    let files = Declared::at(&source.repo, source.tip).runtime_files(&files)?;

    let mut counts: BTreeMap<(Family, String), usize> =
        settings.chosen_operators().map(|(name, family)| ((family, name.to_owned()), 0)).collect();
    let progress = terminal::progress("Reading files", files.len());
    let searched = injector.sites(source.tip, &files, |sites| {
        for site in sites {
            let operator = site.label.operator.clone().unwrap_or_default();
            *counts.entry((site.label.family, operator)).or_default() += 1;
            progress.suspend(|| {
                if args.json { terminal::print_json(&site) } else { print_site(&site) }
            })?;
        }
        progress.inc(1);
        Ok(())
    })?;
    progress.finish_and_clear();
    if files.is_empty() {
        terminal::warn("the repository has no runtime source in a supported language");
    } else {
        terminal::note(format!("searched {:.2} MB of runtime source", searched as f64 / 1e6));
    }
    if args.json { Ok(()) } else { print_counts(&counts) }
}

fn print_site(site: &Site) -> Result<()> {
    let operator = site.label.operator.as_deref().unwrap_or_default();
    let remark = if site.retired { " (retired)" } else { "" };
    terminal::print(plain(&format!(
        "{}:{}: {operator}: {}{remark}",
        site.file_path, site.start_line, site.label.title
    )))
}

fn print_counts(counts: &BTreeMap<(Family, String), usize>) -> Result<()> {
    terminal::print("")?;
    let rows: Vec<_> = counts.iter().collect();
    for family in rows.chunk_by(|a, b| a.0.0 == b.0.0) {
        terminal::print(format!(
            "{:<30}{:>7}",
            family[0].0.0,
            family.iter().map(|row| row.1).sum::<usize>()
        ))?;
        for ((_, operator), count) in family {
            terminal::print(format!("  {:<28}{count:>7}", plain(operator)))?;
        }
    }
    terminal::print(format!("{:<30}{:>7}", "all", counts.values().sum::<usize>()))
}
