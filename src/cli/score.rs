//! `prsmith score`

use std::collections::HashSet;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use super::model::ModelArgs;
use super::run::fixer::FixerArgs;
use crate::annotate;
use crate::dataset::{Dataset, IssueKind};
use crate::review::{self, run_file};
use crate::score::{self, Facet, Judges, Key, Score, Settings, qodo, report};
use crate::support::error::{problem, usage};
use crate::support::terminal;

#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  prsmith score bench ours.jsonl theirs.jsonl --html report.html
  prsmith score bench ours.jsonl --only bugs --fail-under 0.4
  prsmith score bench last-week.jsonl today.jsonl --missed
  prsmith score qodo/bench.jsonl ours.jsonl --json")]
pub struct Args {
    /// A dataset's folder, or an answer key in Qodo's format
    truth: PathBuf,
    /// Files or folders of findings, in any format
    #[arg(required = true)]
    findings: Vec<PathBuf>,
    /// Print the figures and every verdict as one JSON object
    #[arg(long)]
    json: bool,
    /// Print every finding with its verdict and the reason, above the tables
    #[arg(long, conflicts_with = "json")]
    explain: bool,
    /// Count only this kind of issue, in every figure and for --fail-under
    #[arg(long, value_name = "KIND")]
    only: Option<Only>,
    /// Add a table of the issues that any reviewer missed
    #[arg(long)]
    missed: bool,
    /// Leave out the floor: what `run --baseline patterns`, which understands nothing, scores
    #[arg(long)]
    no_floor: bool,
    /// Also write a report with plots and diffs, as one HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the tables as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Split recall by these [default: those of the first five that show something]
    #[arg(long, value_name = "FACET", value_delimiter = ',', value_parser = facet_parser())]
    by: Vec<Facet>,
    /// Exit with 1 if any reviewer's F1 is below this, given as 0.4 or 40%
    #[arg(long, value_name = "F1", value_parser = parse_rate)]
    fail_under: Option<f64>,
    /// How many lines from an issue a finding may be
    #[arg(long, value_name = "LINES", default_value_t = Settings::default().tolerance)]
    tolerance: u32,
    /// How many lines longer than an issue a finding's range may be
    #[arg(long, value_name = "LINES", default_value_t = Settings::default().max_span)]
    max_span: u32,
    /// How alike a finding and an issue without lines must read, from 0 to 1
    #[arg(long, value_name = "RATE", value_parser = parse_rate, default_value_t = Settings::default().min_likeness)]
    min_likeness: f64,
    /// Let this model judge the findings, and sort the rest into valid and noise
    #[arg(long, value_name = "MODEL")]
    judge_model: Option<String>,
    #[command(flatten)]
    fixer: FixerArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum Only {
    #[value(alias = "bug")]
    Bugs,
    #[value(aliases = ["violation", "rules"])]
    Violations,
}

fn facet_parser() -> impl TypedValueParser<Value = Facet> {
    PossibleValuesParser::new(Facet::VARIANTS.iter().map(Facet::to_string))
        .try_map(|it| it.parse::<Facet>())
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let rate = number.trim().parse::<f64>().ok().map(|number| number / whole);
    rate.filter(|it| (0.0..=1.0).contains(it)).ok_or("expected 0 to 1, or a percentage such as 40%")
}

pub fn run(args: Args) -> Result<()> {
    check_report(args.html.as_deref(), &["html", "htm"])?;
    check_report(args.markdown.as_deref(), &["md", "markdown"])?;
    let dataset = open_dataset(&args.truth)?;
    let mut key = match &dataset {
        Some(dataset) => Key::of(dataset)?,
        None => qodo::read(&args.truth)?,
    };
    key.only = args.only.map(|only| match only {
        Only::Bugs => IssueKind::Bug,
        Only::Violations => IssueKind::Violation,
    });
    if let Some(kind) = key.only.filter(|_| key.issues().next().is_none()) {
        return Err(usage(format!("the answer key has no {kind}s"), "leave out --only"));
    }
    let (found, records) = score::read_runs(&key, &args.findings)?;
    let model = args.model.open("--judge-model", args.judge_model.as_deref())?;
    let settings = Settings {
        tolerance: args.tolerance,
        max_span: args.max_span,
        min_likeness: args.min_likeness.max(0.01),
    };
    let people = dataset.as_ref().map(annotate::rulings).transpose()?.unwrap_or_default();
    let remarks = dataset.as_ref().map(annotate::remarks).transpose()?.unwrap_or_default();
    let judges = Judges { settings, model: model.as_ref(), people };
    let mut score = score::score(&key, &found, &judges)?;
    let finished = model.as_ref().map_or(Ok(()), |model| model.session().finish());
    score.add_reasons(&remarks.reasons);
    score.add_records(&key, &records)?;
    if !args.no_floor
        && let Err(error) = score.add_floor(&key, settings)
    {
        score.warnings.push(format!("there is no floor: {error:#}"));
    }
    if remarks.unapplied > 0 {
        score.warnings.push(format!(
            "annotators' decisions that would change the key are not applied: {}; score the dataset that `prsmith annotate --apply` writes",
            remarks.unapplied
        ));
    }
    score.warnings.iter().for_each(terminal::warn);
    score.pass_rate =
        args.fixer.run(dataset.as_ref(), &found.reviewers, &found.findings, &args.own_files())?;
    if let Some(report) = score.pass_rate.as_mut().filter(|_| key.only.is_some()) {
        let ids: HashSet<&str> = key.issues().map(|issue| issue.id.as_str()).collect();
        report.narrow(|id| ids.contains(id));
    }

    let wanted = report::Wanted { facets: &args.by, missed: args.missed.then_some(&key) };
    if let Some(path) = &args.html {
        write_report(path, &report::html(&key, &score)?)?;
    }
    if let Some(path) = &args.markdown {
        write_report(path, &report::markdown(&score, &wanted))?;
    }
    // A closed pipe must not turn a failed gate into a success.
    let printed = print(&args, &score, &wanted);
    finished?;
    args.fail_under.map_or(Ok(()), |least| gate(&score, least))?;
    printed
}

impl Args {
    /// Other reviewers' findings, an earlier report and a judge's requests all give the key away.
    fn own_files(&self) -> Vec<PathBuf> {
        let raw = self.findings.iter().map(|file| review::raw_folder(file));
        let named = self.findings.iter().chain(&self.html).chain(&self.markdown);
        // The last is where the shell sends the results.
        named.chain(self.model.files()).cloned().chain(raw).chain(["/dev/stdout".into()]).collect()
    }
}

/// `None` for a file in Qodo's format.
fn open_dataset(truth: &Path) -> Result<Option<Dataset>> {
    let folder = truth.parent().filter(|it| it.join("dataset.json").is_file());
    let is_part = ["dataset.json", "cases.jsonl"].iter().any(|name| truth.ends_with(name));
    match folder {
        Some(folder) if is_part => Dataset::open(&Path::new(".").join(folder)).map(Some),
        _ if truth.is_dir() || !truth.exists() => Dataset::open(truth).map(Some),
        _ => Ok(None),
    }
}

/// Keeps `--html ours.jsonl`, with the report's name forgotten, from destroying the findings.
fn check_report(path: Option<&Path>, endings: &[&str]) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    let has_content = path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    let ending = path.extension().map(|it| it.to_string_lossy().to_lowercase());
    if has_content && ending.is_some_and(|it| !endings.contains(&it.as_str())) {
        let hint = format!("give the report a name that ends in .{}", endings[0]);
        return Err(usage(format!("the report would overwrite {}", path.display()), hint));
    }
    Ok(())
}

fn write_report(path: &Path, text: &str) -> Result<()> {
    // A pipe or a device, such as /dev/stdout, cannot be replaced.
    if path.metadata().is_ok_and(|it| !it.is_file()) {
        fs::write(path, text).map_err(|error| {
            problem(format!("cannot write {}: {error}", path.display()), "name another file")
        })?;
    } else {
        run_file::replace(path, text)?;
    }
    terminal::note(format!("wrote {}", path.display()));
    Ok(())
}

fn print(args: &Args, score: &Score<'_>, wanted: &report::Wanted<'_>) -> Result<()> {
    if args.json {
        let mut out = BufWriter::new(io::stdout().lock());
        serde_json::to_writer(&mut out, score)?;
        writeln!(out)?;
        return Ok(out.flush()?);
    }
    if args.explain {
        terminal::print(report::explained(score))?;
    }
    for facet in
        args.by.iter().filter(|it| !score.reviewers.iter().any(|one| one.splits.contains_key(it)))
    {
        terminal::note(format!("no issue of this key has a {facet} to split by"));
    }
    terminal::print(report::terminal(score, wanted))
}

fn gate(score: &Score<'_>, least: f64) -> Result<()> {
    if score.unanswered > 0 {
        return Err(problem(
            "--fail-under cannot pass while the model has findings left to judge",
            "run again once it can answer, or leave out --judge-model",
        ));
    }
    let below = score.reviewers.iter().filter(|it| it.rates.f1 < least);
    let below: Vec<String> =
        below.map(|it| format!("`{}` has {:.3}", it.name, it.rates.f1)).collect();
    if below.is_empty() {
        return Ok(());
    }
    let message = format!("F1 is under {least}: {}", below.join(", "));
    Err(problem(message, "--explain gives the reason for each verdict"))
}
