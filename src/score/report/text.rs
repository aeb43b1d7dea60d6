//! The report for a terminal, and as Markdown.

use console::{Alignment, measure_text_width, pad_str, style};

use super::tables::{self, Table};
use super::{details, leaders, missed};
use crate::score::{Facet, Key, Score};
use crate::support::terminal::{fit, plain};

const MAX_CELL_WIDTH: usize = 54;

/// The tables that the user asked for, beside the usual ones.
pub struct Wanted<'a> {
    /// Without any, recall is split by the main facets that show something.
    pub facets: &'a [Facet],
    /// The key, for a table of its missed issues.
    pub missed: Option<&'a Key<'a>>,
}

fn all_tables(score: &Score<'_>, Wanted { facets, missed }: &Wanted<'_>) -> Vec<Table> {
    let main = [Facet::Origin, Facet::Family, Facet::Tier, Facet::Linter].into_iter();
    let main = main.filter(|it| facets.is_empty() && tables::is_informative(score, *it));
    let splits = main.chain(facets.iter().copied()).filter_map(|it| tables::split(score, it));
    let missed = missed.map(|key| missed::table(key, score));
    let tables = [leaders::leaderboard(score)].into_iter().chain(details::all(score));
    tables.chain(splits).chain(missed).collect()
}

pub fn terminal(score: &Score<'_>, wanted: &Wanted<'_>) -> String {
    let mut lines = vec![plain(&tables::summary(score))];
    for table in all_tables(score, wanted) {
        lines.extend([String::new(), style(&table.title).bold().to_string()]);
        // Intervals go under their rates, so that the leaderboard fits a terminal.
        let mut rows = vec![(&table.header, true)];
        for (at, row) in table.rows.iter().enumerate() {
            let ranges = table.ranges.get(at).filter(|it| !it.concat().is_empty());
            rows.extend([(row, false)].into_iter().chain(ranges.map(|it| (it, true))));
        }
        let show = |cell: &String| shortened(&plain(cell).replace('\t', " "));
        let cells = aligned(rows.iter().map(|it| it.0.iter().map(show).collect()).collect());
        for (row, (_, is_dim)) in cells.iter().zip(rows) {
            let line = format!("  {}", row.join("  ").trim_end());
            lines.push(if is_dim { style(line).dim().to_string() } else { line });
        }
        let notes = table.notes.iter().map(|note| format!("  {}", plain(note)));
        lines.extend(notes.map(|note| style(note).dim().to_string()));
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

pub fn markdown(score: &Score<'_>, wanted: &Wanted<'_>) -> String {
    let mut text = format!("# Review scores\n\n{}.\n", escaped(&tables::summary(score)));
    for table in all_tables(score, wanted) {
        text += &format!("\n## {}\n\n", table.title);
        let show = |cell: &String| escaped(&shortened(cell));
        let rows = [&table.header].into_iter().chain(&table.rows);
        let mut rows: Vec<Vec<String>> = rows.map(|row| row.iter().map(show).collect()).collect();
        let ranged = rows.iter_mut().skip(1).flatten().zip(table.ranges.iter().flatten());
        for (cell, range) in ranged.filter(|(_, range)| !range.is_empty()) {
            *cell += &format!(" ({range})");
        }
        for (at, row) in aligned(rows).iter().enumerate() {
            text += &format!("| {} |\n", row.join(" | "));
            if at == 0 {
                text += &format!("|---|{}\n", "--:|".repeat(row.len() - 1));
            }
        }
        text.extend(table.notes.iter().map(|note| format!("\n{}\n", escaped(note))));
    }
    if !score.warnings.is_empty() {
        text += "\n## Warnings\n\n";
        text.extend(score.warnings.iter().map(|warning| format!("- {}\n", escaped(warning))));
    }
    text
}

/// Keeps the end too, which is where two runs' names differ.
fn shortened(cell: &str) -> String {
    let characters: Vec<char> = cell.chars().collect();
    if characters.len() <= MAX_CELL_WIDTH {
        return cell.to_owned();
    }
    let (head, tail) = (MAX_CELL_WIDTH * 2 / 3, characters.len() + 1 - MAX_CELL_WIDTH / 3);
    characters[..head].iter().chain(&['…']).chain(&characters[tail..]).collect()
}

/// Names go to the left, and figures to the right.
fn aligned(mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    for column in 0..rows[0].len() {
        let widths = rows.iter().map(|row| measure_text_width(&row[column]));
        let width = widths.max().unwrap_or_default();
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
