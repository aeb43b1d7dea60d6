//! The report for a terminal, and as Markdown.

use console::{Alignment, measure_text_width, pad_str, style};

use super::tables::{self, Table};
use crate::score::{Facet, Score};
use crate::support::terminal::{fit, plain};

const MAX_CELL_WIDTH: usize = 60;

pub fn terminal(score: &Score<'_>, facets: &[Facet]) -> String {
    let mut lines = vec![plain(&tables::summary(score))];
    for table in tables::all(score, facets) {
        lines.extend([String::new(), style(&table.title).bold().to_string()]);
        let mut rows = aligned(&table, |cell| plain(cell).replace('\t', " ")).into_iter();
        lines.extend(
            rows.next().map(|header| style(format!("  {}", header.join("  "))).dim().to_string()),
        );
        lines.extend(rows.map(|row| format!("  {}", row.join("  "))));
        lines.extend(table.note.map(|note| style(format!("  {note}")).dim().to_string()));
    }
    lines.join("\n")
}

/// Each finding with its verdict and the reason for it.
pub fn explained(score: &Score<'_>) -> String {
    let entries = score.verdicts.iter().map(|verdict| {
        let finding = verdict.finding;
        let line = finding.start_line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = format!("{}{line}", finding.file.as_deref().unwrap_or_default());
        let heading = plain(&format!("{} {} {place}", finding.case, finding.reviewer));
        let message = fit(&finding.message.split_whitespace().collect::<Vec<_>>().join(" "), 96);
        let issue = verdict.issue_id.map(|id| format!(" {}", plain(id))).unwrap_or_default();
        let outcome = style(verdict.outcome).bold();
        format!(
            "{}\n  {}\n  {outcome}{issue}: {}\n",
            heading.trim_end(),
            message.trim_end(),
            plain(&verdict.reason)
        )
    });
    entries.collect()
}

pub fn markdown(score: &Score<'_>, facets: &[Facet]) -> String {
    let mut text = format!("# Review scores\n\n{}.\n", escaped(&tables::summary(score)));
    for table in tables::all(score, facets) {
        text += &format!("\n## {}\n\n", table.title);
        for (at, row) in aligned(&table, |cell| escaped(&shortened(cell))).iter().enumerate() {
            text += &format!("| {} |\n", row.join(" | "));
            if at == 0 {
                text += &format!("|---|{}\n", "--:|".repeat(row.len() - 1));
            }
        }
        text.extend(table.note.map(|note| format!("\n{note}\n")));
    }
    if !score.warnings.is_empty() {
        text += "\n## Warnings\n\n";
        text.extend(score.warnings.iter().map(|warning| format!("- {}\n", escaped(warning))));
    }
    text
}

fn shortened(cell: &str) -> String {
    cell.chars().take(MAX_CELL_WIDTH).collect()
}

/// The header and the rows, with names to the left and figures to the right.
fn aligned(table: &Table, show: impl Fn(&str) -> String) -> Vec<Vec<String>> {
    let rows = [&table.header].into_iter().chain(&table.rows);
    let mut rows: Vec<Vec<String>> =
        rows.map(|row| row.iter().map(|it| show(it)).collect()).collect();
    for column in 0..table.header.len() {
        let widths = rows.iter().map(|row| measure_text_width(&row[column]));
        let width = widths.max().unwrap_or_default().min(MAX_CELL_WIDTH);
        let side = if column == 0 { Alignment::Left } else { Alignment::Right };
        for row in &mut rows {
            row[column] = pad_str(&row[column], width, side, None).into_owned();
        }
    }
    rows
}

/// Text that Markdown shows as it is, and that a forge does not turn into a link or a mention.
fn escaped(text: &str) -> String {
    let mut shown = String::new();
    for character in
        plain(text).replace("://", ":\u{200b}//").replace("www.", "www\u{200b}.").chars()
    {
        match character {
            '<' => shown += "&lt;",
            '>' => shown += "&gt;",
            '&' => shown += "&amp;",
            '@' => shown += "@\u{200b}",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => {
                shown.extend(['\\', character])
            }
            _ => shown.push(character),
        }
    }
    shown
}
