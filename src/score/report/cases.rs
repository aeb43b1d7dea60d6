//! A case for the HTML report: its diff, with issues and findings at their lines.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use serde_json::{Value, json};

use crate::dataset::{DiffLine, Role, diff_lines};
use crate::score::key::{Key, KeyIssue};
use crate::score::verdict::{Outcome, Verdict};
use crate::score::{Facet, Score};
use crate::support::seed::Seed;

/// A longer diff is shown only around its issues and findings.
const MAX_WHOLE_DIFF: usize = 200;
const CONTEXT_LINES: usize = 6;
const MAX_FINDINGS: usize = 100;
const MAX_LINE_BYTES: usize = 400;
const MAX_MESSAGE_BYTES: usize = 4000;

pub fn case(
    key: &Key<'_>,
    score: &Score<'_>,
    index: usize,
    verdicts: &[Verdict<'_>],
) -> Result<Value> {
    let (case, diff) = (&key.cases[index], key.diff(index)?);
    let mut lines = diff_lines(&diff);
    lines.retain(|line| line.role != Role::Header);
    let rows: HashMap<(&str, u32), usize> = lines
        .iter()
        .enumerate()
        .filter_map(|(row, it)| Some(((&*it.path, it.number?), row)))
        .collect();
    let row_of =
        |file: &Option<String>, line: Option<u32>| rows.get(&(file.as_deref()?, line?)).copied();

    // Notes under each row; those with no row in the diff go outside it.
    let mut notes: HashMap<Option<usize>, Vec<Value>> = HashMap::new();
    let (mut marks, mut states) = (HashMap::new(), Vec::new());
    let ranked = Vec::from_iter(score.ranked().iter().map(|it| it.name));
    for (at, issue) in case.issues.iter().enumerate().filter(|it| it.1.is_of(key.only)) {
        let own: Vec<&Verdict<'_>> =
            verdicts.iter().filter(|it| it.issue_index == Some(at)).collect();
        let state = if own.is_empty() { "missed" } else { "hit" };
        let row = row_of(&issue.file, issue.end_line());
        if let Some((last, span)) = row.zip(issue.lines) {
            let first = row_of(&issue.file, Some(span.start)).unwrap_or(last);
            marks.extend((first..=last).map(|row| (row, state)));
        }
        notes.entry(row).or_default().push(issue_note(&ranked, issue, &own, state));
        states.push(state);
    }
    let strays: Vec<&Verdict<'_>> = verdicts.iter().filter(|it| it.issue_index.is_none()).collect();
    let mut outcomes: BTreeMap<Outcome, usize> = BTreeMap::new();
    strays.iter().for_each(|it| *outcomes.entry(it.outcome).or_default() += 1);
    let (shown, hidden) = fair_share(&strays);
    for verdict in shown {
        let row = row_of(&verdict.finding.file, verdict.finding.end_line);
        notes.entry(row).or_default().push(json!({ "finding": finding_note(&ranked, verdict) }));
    }
    Ok(json!({
        "id": case.id,
        "repo": case.repo,
        "title": case.title,
        "states": states,
        "is_clean": case.is_clean,
        "outcomes": Vec::from_iter(outcomes),
        "hidden": hidden,
        "notes": notes.remove(&None).unwrap_or_default(),
        "files": files(&lines, &marks, notes),
    }))
}

/// The findings to show, and how many of each reviewer's are not. Reviewers take turns, so that a
/// noisy one hides no other.
fn fair_share<'v>(verdicts: &[&'v Verdict<'v>]) -> (Vec<&'v Verdict<'v>>, Vec<String>) {
    let mut turns = Vec::new();
    for own in verdicts.chunk_by(|a, b| a.finding.reviewer == b.finding.reviewer) {
        let mut own = own.to_vec();
        own.sort_by_key(|it| (it.outcome, it.doubt.is_none()));
        turns.extend(own.into_iter().enumerate());
    }
    turns.sort_by_key(|(turn, _)| *turn);
    let mut hidden: BTreeMap<&str, usize> = BTreeMap::new();
    for (_, verdict) in turns.split_off(turns.len().min(MAX_FINDINGS)) {
        *hidden.entry(&verdict.finding.reviewer).or_default() += 1;
    }
    let hidden = hidden.into_iter().map(|(reviewer, count)| format!("{count} of {reviewer}"));
    (turns.into_iter().map(|(_, verdict)| verdict).collect(), hidden.collect())
}

/// An id from a user's file may hold any character.
pub fn anchor(issue: &KeyIssue) -> String {
    format!("issue-{}", Seed::new(0).with(&issue.id).hex())
}

impl KeyIssue {
    fn end_line(&self) -> Option<u32> {
        self.lines.map(|lines| lines.end)
    }
}

fn files(
    lines: &[DiffLine<'_>],
    marks: &HashMap<usize, &str>,
    mut notes: HashMap<Option<usize>, Vec<Value>>,
) -> Vec<Value> {
    let noted = notes.keys().flatten().chain(marks.keys());
    let near: BTreeSet<usize> =
        noted.flat_map(|row| row.saturating_sub(CONTEXT_LINES)..=row + CONTEXT_LINES).collect();
    let is_shown = |row: usize| lines.len() <= MAX_WHOLE_DIFF || near.contains(&row);
    let numbered: Vec<(usize, &DiffLine<'_>)> = lines.iter().enumerate().collect();
    let files = numbered.chunk_by(|a, b| a.1.path == b.1.path).map(|file| {
        let mut rows = Vec::new();
        for run in file.chunk_by(|a, b| is_shown(a.0) == is_shown(b.0)) {
            if !is_shown(run[0].0) {
                rows.push(json!({ "skipped": run.len() }));
                continue;
            }
            rows.extend(run.iter().map(|(row, line)| {
                let role = match line.role {
                    Role::Added => "added",
                    Role::Removed => "removed",
                    Role::Context => "context",
                    Role::Hunk | Role::Header => "hunk",
                };
                let (text, notes) = (cut(line.text, MAX_LINE_BYTES), notes.remove(&Some(*row)));
                json!({ "role": role, "number": line.number, "text": text, "mark": marks.get(row), "notes": notes })
            }));
        }
        let path = Some(&*file[0].1.path).filter(|path| *path != "/dev/null");
        json!({ "path": path.unwrap_or("deleted files"), "rows": rows })
    });
    files.collect()
}

fn issue_note(ranked: &[&str], issue: &KeyIssue, verdicts: &[&Verdict<'_>], state: &str) -> Value {
    let has_hit = |name: &str| {
        verdicts.iter().any(|it| it.outcome == Outcome::Hit && it.finding.reviewer == name)
    };
    let missed = ranked.iter().filter(|name| !has_hit(name));
    let (shown, hidden) = fair_share(verdicts);
    let facets = [Facet::Origin, Facet::Family, Facet::Severity, Facet::Tier];
    json!({
        "state": state,
        "anchor": anchor(issue),
        "hidden": hidden,
        "title": issue.headline(),
        "description": (!issue.title.is_empty()).then_some(&issue.description),
        "place": place(&issue.file, issue.lines.map(|lines| lines.start)),
        "tags": facets.iter().filter_map(|facet| issue.facets.get(facet)).collect::<Vec<_>>(),
        "missed_by": missed.collect::<Vec<_>>(),
        "findings": shown.iter().map(|it| finding_note(ranked, it)).collect::<Vec<_>>(),
    })
}

fn finding_note(ranked: &[&str], verdict: &Verdict<'_>) -> Value {
    let finding = verdict.finding;
    json!({
        "reviewer": finding.reviewer,
        "rank": ranked.iter().position(|name| *name == finding.reviewer),
        "outcome": verdict.outcome,
        "place": place(&finding.file, finding.start_line),
        "message": cut(&finding.message, MAX_MESSAGE_BYTES),
        "judge": verdict.judge,
        "reason": cut(&verdict.reason, MAX_MESSAGE_BYTES),
    })
}

fn place(file: &Option<String>, line: Option<u32>) -> String {
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("{}{line}", file.as_deref().unwrap_or_default())
}

pub fn cut(text: &str, bytes: usize) -> String {
    let kept = &text[..text.floor_char_boundary(bytes)];
    format!("{kept}{}", if kept.len() < text.len() { "…" } else { "" })
}
