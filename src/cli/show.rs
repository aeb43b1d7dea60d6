//! `prsmith show`

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use console::{Style, style};

use super::report;
use crate::dataset::pr_name;
use crate::dataset::{Case, Dataset, DiffLine, Grounds, Issue, IssueKind, Role, diff_lines};
use crate::support::terminal::{self, fit, plain, print};
use crate::support::wording::counted;

#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:\n  prsmith show bench\n  prsmith show bench c41f | less -R")]
pub struct Args {
    /// The dataset's folder
    dataset: PathBuf,
    /// A case's id, the start of one, or '#N' for its PR
    case: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let dataset = Dataset::open_for_review(&args.dataset)?;
    if dataset.manifest.without_answers {
        terminal::note("the answers are left out, so every case shows as injected, with no issue");
    }
    match &args.case {
        Some(wanted) => show_case(&dataset, dataset.case(wanted)?),
        None => show_summary(&dataset),
    }
}

fn show_summary(dataset: &Dataset) -> Result<()> {
    let (root, manifest) = (dataset.root().display(), &dataset.manifest);
    let shard = manifest.shard.map(|shard| format!(" (shard {shard})")).unwrap_or_default();
    print(style(format!("{root}{shard}: {}", report::contents(&dataset.cases))).bold())?;
    for source in &manifest.sources {
        let cases = dataset.cases.iter().filter(|case| case.repo == source.name).count();
        let (cases, tip) = (counted(cases, "case"), source.newest());
        print(plain(&format!("  {}: {cases} from {} at {tip:.7}", source.name, source.location)))?;
    }
    print("")?;
    report::funnel_table(&manifest.funnel)?;
    let labels = || dataset.cases.iter().flat_map(|case| &case.issues).map(|issue| &issue.label);
    let bugs = labels().filter(|label| label.kind == IssueKind::Bug);
    tally("Bugs by family", bugs.map(|label| label.family.to_string()))?;
    tally("Violations by rule", labels().filter_map(|label| label.rule_name.clone()))?;

    let width = manifest.sources.iter().map(|it| it.name.chars().count()).fold(4, usize::max);
    let row = |[id, repo, pr, kind, bugs, violations, title]: [&str; 7]| {
        let (id, repo, title) = (plain(id), fit(repo, width), fit(title, 60));
        let row =
            format!("{id:<12}  {repo}  {pr:<7}  {kind:<8}  {bugs:>4}  {violations:>10}  {title}");
        row.trim_end().to_owned()
    };
    print("")?;
    print(style(row(["Case", "Repo", "PR", "Kind", "Bugs", "Violations", "Title"])).bold())?;
    for case in &dataset.cases {
        let count =
            |kind| case.issues.iter().filter(|it| it.label.kind == kind).count().to_string();
        let [bugs, violations] = [IssueKind::Bug, IssueKind::Violation].map(count);
        let (pr, kind) = (pr_name(case.pr.number, &case.merged_sha), case.kind.to_string());
        print(row([&case.id.0, &case.repo, &pr, &kind, &bugs, &violations, &case.pr.title]))?;
    }
    match dataset.cases.iter().find(|case| !case.issues.is_empty()) {
        Some(case) => print(plain(&format!("Next: prsmith show {root} {}", case.id))),
        None => Ok(()),
    }
}

fn tally(heading: &str, names: impl Iterator<Item = String>) -> Result<()> {
    let mut counts = BTreeMap::<String, usize>::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut rows = Vec::from_iter(counts);
    rows.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    if !rows.is_empty() {
        print(format!("\n{heading}"))?;
    }
    rows.iter().try_for_each(|(name, count)| print(format!("  {count:>4}  {}", plain(name))))
}

fn show_case(dataset: &Dataset, case: &Case) -> Result<()> {
    let pr = pr_name(case.pr.number, &case.merged_sha);
    print(style(plain(&format!("{} {pr}: {}", case.repo, case.pr.title))).bold())?;
    let issues = counted(case.issues.len(), "issue");
    print(plain(&format!("case {}, {}, {issues}", case.id, case.kind)))?;
    for issue in &case.issues {
        let line = issue.start_line.map(|line| format!(":{line}")).unwrap_or_default();
        let (kind, title) = (issue.label.kind, &issue.label.title);
        print(plain(&format!("  {kind:<9}  {}{line}  {title}", issue.file_path)))?;
    }
    print("")?;

    let diff = dataset.diff(case)?;
    let diff = String::from_utf8_lossy(&diff);
    let lines = diff_lines(&diff);
    // An issue is described under the last of its lines that the diff shows.
    let last_line = |issue: &Issue| lines.iter().rposition(|line| shows(line, issue));
    let places: Vec<_> = case.issues.iter().map(|issue| (last_line(issue), issue)).collect();
    let describe_at = |place| {
        places.iter().filter(|(at, _)| *at == place).try_for_each(|(_, issue)| describe(issue))
    };
    for (index, line) in lines.iter().enumerate() {
        print_line(line, case.issues.iter().any(|issue| shows(line, issue)))?;
        describe_at(Some(index))?;
    }
    describe_at(None)
}

fn shows(line: &DiffLine<'_>, issue: &Issue) -> bool {
    let within =
        |number| issue.lines().is_some_and(|span| (span.start..=span.end).contains(&number));
    line.number.is_some_and(within) && *line.path == issue.file_path
}

fn print_line(line: &DiffLine<'_>, is_marked: bool) -> Result<()> {
    let colour = match line.role {
        Role::Header => Style::new().bold(),
        Role::Hunk => Style::new().cyan(),
        Role::Added => Style::new().green(),
        Role::Removed => Style::new().red(),
        Role::Context => Style::new(),
    };
    let number = line.number.map(|number| number.to_string()).unwrap_or_default();
    let mark = style(if is_marked { "▶" } else { " " }).yellow().bold();
    print(format!("{mark}{:>5} {}", style(number).dim(), colour.apply_to(plain(line.text))))
}

fn describe(issue: &Issue) -> Result<()> {
    let label = &issue.label;
    let cause = label.rule_name.as_ref().or(label.operator.as_ref());
    let cause = cause.map(|cause| format!(", {cause}")).unwrap_or_default();
    let mut lines = vec![format!("{} ({}{cause}): {}", label.kind, label.severity, label.title)];
    lines.extend(label.description.lines().map(str::to_owned));
    let Grounds { grade, reasons, .. } = &issue.grounds;
    lines.extend(grade.map(|grade| format!("{grade}: {}", reasons.join(" "))));
    for evidence in &issue.evidence {
        let at = &evidence.at;
        lines.push(format!("evidence: {}:{}: {}", at.file_path, at.start_line, evidence.note));
    }
    lines.iter().try_for_each(|line| print(style(format!("       ┃ {}", plain(line))).yellow()))
}
