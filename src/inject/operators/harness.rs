//! Runs every operator's examples through the gate, and keeps `docs/operators.md` in step.
//!
//! An example is a file extension and code. `«old→new»` marks the edit that the operator must
//! make; without a mark it must not fire. A line `---` starts another file of the same project.

use std::fmt::Write;

use strum::VariantArray;

use super::*;
use crate::analysis::{Change, ChangedSource};
use crate::inject::gate::Gate;
use crate::rules::RuleSet;
use crate::syntax::Language;

type Examples = &'static [(&'static str, &'static str)];

/// Each operator with its source and examples, by name.
fn catalogue() -> Vec<(&'static Operator, (&'static str, Examples))> {
    let groups = GROUPS.iter().map(|group| group.operators.iter().zip(group.files));
    let mut all: Vec<_> = groups.flatten().map(|(operator, file)| (*operator, *file)).collect();
    all.sort_by_key(|(operator, _)| operator.name);
    all
}

/// The example's first file before and after the edit, and its other files.
fn versions(example: &str) -> (String, String, Vec<&str>) {
    let mut files = example.split("\n---\n");
    let (mut before, mut after) = (String::new(), String::new());
    for piece in files.next().unwrap().split(['«', '»']) {
        let (old, new) = piece.split_once('→').unwrap_or((piece, piece));
        before += old;
        after += new;
    }
    (before + "\n", after + "\n", files.collect())
}

/// A file name and the code of every example, as samples of each language.
pub fn operator_examples() -> Vec<(String, String)> {
    let examples = catalogue().into_iter().flat_map(|(_, (_, examples))| examples);
    examples.map(|(extension, code)| (format!("example.{extension}"), versions(code).0)).collect()
}

/// What the operator and the gate make of an example: each edited text, or why it was refused.
fn outcomes(
    operator: &Operator,
    extension: &str,
    code: &str,
    others: &[&str],
) -> Vec<Result<String, String>> {
    let parse = |path: String, code: &str| {
        SourceFile::parse(Language::of_path(&path).unwrap(), &path, code.to_owned()).unwrap()
    };
    let main = || parse(format!("main.{extension}"), code);
    let files: Vec<_> = others
        .iter()
        .enumerate()
        .map(|(n, code)| parse(format!("other{n}.{extension}"), code))
        .chain([main()])
        .collect();
    assert!(files.iter().all(|file| file.error_count() == 0), "does not parse:\n{code}");
    let source = ChangedSource { file: main(), added: LineSet::everything(), before: None };
    let proposals = propose(&source.file, &source.added, &Project::of_files(&files), |other| {
        other.name == operator.name
    });
    let change = Change {
        merged: "0".repeat(40).parse().unwrap(),
        files: Vec::new(),
        sources: vec![source],
    };
    let rules = RuleSet::default();
    let gate = Gate::new(&change, &rules, Project::of_files(&files).into(), None);
    let outcome = |proposal: Proposal| {
        assert!(!proposal.evidence.is_empty(), "{} gave no evidence", operator.name);
        assert!(proposal.label.description.contains('`'), "{} names no identifier", operator.name);
        let admitted = gate.admit(proposal).map_err(|refusal| refusal.to_string())?;
        Ok(crate::edit::apply(code, admitted.proposal.edit.splices()).unwrap())
    };
    proposals.into_iter().map(outcome).collect()
}

#[test]
fn operators_fire_where_marked_and_nowhere_in_unmarked_examples() {
    let mut faults = String::new();
    for (operator, (_, examples)) in catalogue() {
        let marked = examples.iter().filter(|(_, code)| code.contains('«')).count();
        assert!(
            0 < marked && marked < examples.len(),
            "{} needs both kinds of example",
            operator.name
        );
        for (extension, example) in examples {
            let (before, after, others) = versions(example);
            for newline in ["\n", "\r\n"] {
                let found = outcomes(operator, extension, &before.replace('\n', newline), &others);
                let is_right = if before == after {
                    found.iter().all(Result::is_err)
                } else {
                    found.contains(&Ok(after.replace('\n', newline)))
                };
                if !is_right {
                    writeln!(
                        faults,
                        "{} ({newline:?}):\n{example}\ngave {found:?}\n",
                        operator.name
                    )
                    .unwrap();
                    break;
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

fn reference() -> String {
    let mut page = String::from(
        "# Bug operators\n\nGenerated from the operators' own files: `UPDATE_DOCS=1 cargo test` rewrites it. \
         [bugs.md](bugs.md) explains how bugs are chosen, and how to add your own.\n",
    );
    for family in Family::VARIANTS.iter().filter(|&&family| family != Family::Compliance) {
        writeln!(page, "\n## {family}").unwrap();
        for (operator, (source, examples)) in
            catalogue().into_iter().filter(|(operator, _)| operator.family == *family)
        {
            writeln!(page, "\n### {}\n", operator.name).unwrap();
            source
                .lines()
                .map_while(|line| line.strip_prefix("//!"))
                .for_each(|line| writeln!(page, "{}", line.trim()).unwrap());
            let (category, impact, severity) = operator.class;
            let resort = if operator.is_last_resort { ", a last resort" } else { "" };
            writeln!(page, "\nCategory {category}, impact {impact}, severity {severity}, weight {}{resort}.\n\n```diff", operator.weight).unwrap();
            let (before, after, _) = versions(examples[0].1);
            for change in similar::TextDiff::from_lines(&before, &after).iter_all_changes() {
                writeln!(page, "{}", format!("{}{change}", change.tag()).trim_end()).unwrap();
            }
            page += "```\n";
        }
    }
    page
}

#[test]
fn the_reference_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/operators.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, reference()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == reference(),
        "run `UPDATE_DOCS=1 cargo test`"
    );
}
