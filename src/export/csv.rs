//! The answer key as a table, with a row for each issue.

use anyhow::Result;

use super::printable;
use crate::dataset::{Case, Dataset, Issue};

/// A column's name, and what gives its cell.
type Column = (&'static str, fn(&Case, &Issue) -> String);

const COLUMNS: &[Column] = &[
    ("case", |case, _| case.id.to_string()),
    ("repo", |case, _| case.repo.clone()),
    ("pr_number", |case, _| or_blank(case.pr.number)),
    ("issue_id", |_, issue| issue.id.clone()),
    ("kind", |_, issue| issue.label.kind.to_string()),
    ("origin", |_, issue| issue.label.origin.to_string()),
    ("operator", |_, issue| or_blank(issue.label.operator.as_ref())),
    ("rule_id", |_, issue| or_blank(issue.label.rule_id.as_ref())),
    ("rule_name", |_, issue| or_blank(issue.label.rule_name.as_ref())),
    ("family", |_, issue| issue.label.family.to_string()),
    ("category", |_, issue| issue.label.category.to_string()),
    ("impact", |_, issue| issue.label.impact.to_string()),
    ("severity", |_, issue| issue.label.severity.to_string()),
    ("tier", |_, issue| or_blank(issue.proof.tier)),
    ("file_path", |_, issue| issue.file_path.clone()),
    ("start_line", |_, issue| or_blank(issue.start_line)),
    ("end_line", |_, issue| or_blank(issue.end_line)),
    ("title", |_, issue| issue.label.title.clone()),
    ("description", |_, issue| issue.label.description.clone()),
    ("problematic_code_snippet", |_, issue| or_blank(issue.problematic_code_snippet.as_ref())),
];

pub fn render(dataset: &Dataset) -> Result<String> {
    let mut table = ::csv::Writer::from_writer(Vec::new());
    table.write_record(COLUMNS.iter().map(|(name, _)| name))?;
    for case in &dataset.cases {
        for issue in &case.issues {
            table.write_record(COLUMNS.iter().map(|(_, cell)| as_text(cell(case, issue))))?;
        }
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// An apostrophe keeps a spreadsheet from running the cell as a formula.
fn as_text(cell: String) -> String {
    let cell = printable(&cell);
    let is_formula = cell.starts_with('\t') || cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{cell}") } else { cell }
}
